//! Decodes one JSON or YAML document: an object, a list of them, a watch event, or something else entirely.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::keeping::Keeping;
use super::metadata::{Metadata, MetadataSeed};
use super::shape::{Shape, Text, pass_over_scalars};
use super::whole_metadata::WholeMetadata;
use crate::base::{GroupKind, Str};
use crate::record::Object;

/// An entry takes hundreds of bytes however short its text is, so a list that is not streamed needs a bound.
const MAX_HELD_ENTRIES: usize = 250_000;
const RUN_TOGETHER: &str = "two objects run together here: is a `---` line missing between them?";

#[derive(Debug, Default)]
pub struct Document {
    pub api_version: Str,
    pub kind: Str,
    /// The parts of the body that the extractor reads, or all of it when it keeps manifests.
    pub body: Value,
    /// The entries of an array or of `items`, unless they were streamed.
    pub items: Vec<Document>,
    /// It is an array, or has `items`.
    pub is_list: bool,
    /// It is plain text, or has a key that is a program's message: `error: …` is valid YAML.
    pub has_prose: bool,
    /// The `object` of a watch event.
    pub event_object: Option<Box<Document>>,
    pub(super) metadata: Metadata,
    /// The entries in `items`, at any depth.
    held: usize,
}

impl Document {
    /// The record of its metadata. The kind is filled in by [`Extractor::object`](super::Extractor::object).
    pub fn metadata(&self) -> &Object {
        &self.metadata.object
    }

    /// As [`Object::share_with`].
    pub fn share_with(&mut self, other: &Self) {
        self.metadata.object.share_with(other.metadata());
    }

    pub fn continue_token(&self) -> Option<&str> {
        self.metadata.continue_token.as_deref()
    }

    /// The body with its `apiVersion` and `kind`. It is whole if the extractor keeps manifests.
    pub fn manifest(&self) -> Value {
        let mut manifest = self.body.clone();
        manifest["apiVersion"] = self.api_version.as_str().into();
        manifest["kind"] = self.kind.as_str().into();
        manifest
    }

    pub fn group_kind(&self) -> GroupKind {
        GroupKind::from_api_version(&self.api_version, self.kind.clone())
    }

    pub(super) fn holds_anything_applied(&self) -> bool {
        self.metadata.is_applied
            || self.items.iter().chain(self.event_object.as_deref()).any(Self::holds_anything_applied)
    }

    /// Appending one YAML file to another repeats the keys, and the last would silently win.
    fn set_metadata<E: Error>(&mut self, metadata: Metadata) -> Result<(), E> {
        let earlier = std::mem::replace(&mut self.metadata, metadata).object.id;
        if earlier.name.is_empty() || earlier == self.metadata.object.id {
            Ok(())
        } else {
            Err(E::custom(RUN_TOGETHER))
        }
    }
}

/// All that is read of one kind.
#[derive(Clone, Debug)]
pub(super) struct NarrowShape {
    pub(super) api_version: &'static str,
    pub(super) kind: &'static str,
    pub(super) shape: Shape,
}

/// Decodes a [`Document`].
pub struct DocumentSeed<'a> {
    /// `None` keeps the whole manifest.
    pub(super) shape: Option<&'a Shape>,
    /// One of them takes the place of `shape`, from where a document has said that it is of that kind.
    pub(super) narrow_shapes: &'a [NarrowShape],
    pub(super) keeping: &'a Keeping,
    pub(super) sink: Option<&'a mut dyn FnMut(Document)>,
}

impl<'a> DocumentSeed<'a> {
    /// Hands over each entry of a list as it is decoded, so that a large list is never held whole.
    pub fn streaming_to(self, sink: &'a mut dyn FnMut(Document)) -> Self {
        Self { sink: Some(sink), ..self }
    }

    fn nested(&self) -> Self {
        Self { sink: None, ..*self }
    }
}

impl<'de> DeserializeSeed<'de> for DocumentSeed<'_> {
    type Value = Document;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Document, D::Error> {
        deserializer.deserialize_any(self)
    }
}

enum Key<'s> {
    ApiVersion,
    Kind,
    Metadata,
    Items,
    Object,
    Wanted(&'s str, &'s Shape),
    Kept(String),
    Other,
}

fn is_prose(key: &str) -> bool {
    key.contains(' ') || key.eq_ignore_ascii_case("error") || key == "errors"
}

impl<'de, 'a> Visitor<'de> for DocumentSeed<'a> {
    type Value = Document;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a Kubernetes object")
    }

    pass_over_scalars!(@but_text);

    fn visit_str<E>(self, text: &str) -> Result<Document, E> {
        Ok(Document { has_prose: !text.is_empty(), ..Document::default() })
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut sequence: A) -> Result<Document, A::Error> {
        let mut list = Document { is_list: true, ..Document::default() };
        while let Some(item) = sequence.next_element_seed(self.nested())? {
            match &mut self.sink {
                Some(sink) => sink(item),
                None => {
                    list.held += 1 + item.held;
                    list.items.push(item);
                }
            }
            if list.held > MAX_HELD_ENTRIES {
                return Err(A::Error::custom("a list inside a list is longer than the limit of 250,000 entries"));
            }
        }
        Ok(list)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Document, A::Error> {
        let (mut document, mut body, mut shape) = (Document::default(), Map::new(), self.shape);
        let classify = |key: &str, shape: Option<&'a Shape>| match (key, shape) {
            ("apiVersion", _) => Key::ApiVersion,
            ("kind", _) => Key::Kind,
            ("metadata", _) => Key::Metadata,
            ("items", _) => Key::Items,
            ("object", _) => Key::Object,
            (_, Some(shape)) => shape.child(key).map_or(Key::Other, |(key, shape)| Key::Wanted(key, shape)),
            (_, None) => Key::Kept(key.into()),
        };
        let metadata_seed = MetadataSeed(self.keeping);
        let word = |value: Value| Str::from(value.as_str().unwrap_or(""));
        while let Some((key, is_prose)) = map.next_key_seed(Text(|key: &str| (classify(key, shape), is_prose(key))))? {
            document.has_prose |= is_prose;
            match key {
                Key::ApiVersion => document.api_version = word(map.next_value()?),
                Key::Kind => {
                    let earlier = std::mem::replace(&mut document.kind, word(map.next_value()?));
                    if !earlier.is_empty() && earlier != document.kind {
                        return Err(A::Error::custom(RUN_TOGETHER));
                    }
                    let fits =
                        |one: &&NarrowShape| one.kind == document.kind && one.api_version == document.api_version;
                    shape = shape.map(|wide| self.narrow_shapes.iter().find(fits).map_or(wide, |one| &one.shape));
                }
                Key::Metadata if shape.is_some() => document.set_metadata(map.next_value_seed(metadata_seed)?)?,
                Key::Metadata => {
                    let WholeMetadata(metadata) = map.next_value()?;
                    document.set_metadata(metadata_seed.deserialize(&metadata).map_err(A::Error::custom)?)?;
                    body.insert("metadata".into(), metadata);
                }
                Key::Items => {
                    let nested = self.nested();
                    let sink = self.sink.as_mut().map(|sink| &mut **sink as &mut dyn FnMut(Document));
                    let mut list = map.next_value_seed(DocumentSeed { sink, ..nested })?;
                    document.items.append(&mut list.items);
                    document.held += list.held;
                    document.is_list = true;
                }
                Key::Object => {
                    let object = map.next_value_seed(self.nested())?;
                    document.held += object.held;
                    document.event_object = Some(Box::new(object));
                }
                Key::Wanted(key, shape) => drop(body.insert(key.into(), map.next_value_seed(shape)?)),
                Key::Kept(key) => drop(body.insert(key, map.next_value()?)),
                Key::Other => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        document.body = Value::Object(body);
        Ok(document)
    }
}
