//! YAML and JSON as a tree that remembers on which line each key stands.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Read};
use std::thread;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy, Spanned};

/// The depth at which serde_json stops. A CRD that embeds a Pod template is about 40 deep.
const MAX_DEPTH: usize = 128;
const YAML_STACK_BYTES: usize = 32 << 20;

#[derive(Default)]
pub(super) struct Node {
    /// The line of the key that leads here.
    pub line: Option<usize>,
    content: Content,
}

#[derive(Default)]
enum Content {
    Map(BTreeMap<String, Node>),
    List(Vec<Node>),
    Text(String),
    /// No rule looks at numbers, booleans or null.
    #[default]
    Other,
}

impl Node {
    pub(super) fn get(&self, key: &str) -> Option<&Node> {
        let Content::Map(entries) = &self.content else { return None };
        entries.get(key)
    }

    pub(super) fn at(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Content::Text(text) = &self.content { Some(text) } else { None }
    }

    pub(super) fn text_at(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (&String, &Node)> {
        if let Content::Map(entries) = &self.content { Some(entries) } else { None }.into_iter().flatten()
    }

    pub(super) fn elements(&self) -> &[Node] {
        if let Content::List(elements) = &self.content { elements } else { &[] }
    }

    pub(super) fn elements_at(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Node::elements)
    }

    pub(super) fn from_value(value: &serde_json::Value) -> Self {
        Lines::Unknown.deserialize(value).expect("any JSON value is a node")
    }

    /// The documents of a JSON or YAML stream. The error names the line.
    pub(super) fn parse(text: &str) -> Result<Vec<Self>, String> {
        if !text.trim_start().starts_with(['{', '[']) {
            return parse_yaml(text);
        }
        // YAML's flow style starts as JSON does.
        parse_json(text).or_else(|error| parse_yaml(text).map_err(|_| error.to_string()))
    }
}

fn parse_json(text: &str) -> serde_json::Result<Vec<Node>> {
    let (line, unread) = (Cell::new(1), Cell::new(text.trim_end().as_bytes()));
    let mut deserializer = serde_json::Deserializer::from_reader(LineCounter { line: &line, unread: &unread });
    let mut documents = Vec::new();
    while !unread.get().is_empty() {
        documents.push(Lines::Counted(&line).deserialize(&mut deserializer)?);
    }
    Ok(documents)
}

/// The YAML reader's frames are large enough that `MAX_DEPTH` of them may not fit the caller's stack.
fn parse_yaml(text: &str) -> Result<Vec<Node>, String> {
    thread::scope(|scope| {
        let reader = thread::Builder::new().stack_size(YAML_STACK_BYTES).spawn_scoped(scope, || read_yaml(text));
        reader.map_err(|error| error.to_string())?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn read_yaml(text: &str) -> Result<Vec<Node>, String> {
    // The file's size is already limited; the limits on aliases stay as they are.
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_documents: usize::MAX,
            max_events: usize::MAX,
            max_nodes: usize::MAX,
            max_total_scalar_bytes: usize::MAX,
        },
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        with_snippet: false,
    };
    let documents = serde_saphyr::from_multiple_with_options(text, options).map_err(|error| error.to_string())?;
    Ok(documents.into_iter().map(|YamlDocument(node)| node).collect())
}

struct YamlDocument(Node);

impl<'de> Deserialize<'de> for YamlDocument {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Lines::Spans.deserialize(deserializer).map(Self)
    }
}

/// serde_json tells no positions, but it reads no further than it must, so its reader knows them.
struct LineCounter<'a> {
    line: &'a Cell<usize>,
    unread: &'a Cell<&'a [u8]>,
}

impl Read for LineCounter<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut unread = self.unread.get();
        let length = unread.read(buffer)?;
        self.unread.set(unread);
        self.line.set(self.line.get() + buffer[..length].iter().filter(|byte| **byte == b'\n').count());
        Ok(length)
    }
}

/// Builds nodes, given where line numbers come from.
#[derive(Clone, Copy)]
enum Lines<'a> {
    Spans,
    Counted(&'a Cell<usize>),
    Unknown,
}

impl<'de> DeserializeSeed<'de> for Lines<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        Ok(Node { line: None, content: deserializer.deserialize_any(self)? })
    }
}

impl Lines<'_> {
    fn next_key<'de, A: MapAccess<'de>>(self, map: &mut A) -> Result<Option<(String, Option<usize>)>, A::Error> {
        Ok(match self {
            Self::Spans => map.next_key::<Spanned<String>>()?.map(|key| {
                let line = usize::try_from(key.defined.line()).ok().filter(|line| *line > 0);
                (key.value, line)
            }),
            Self::Counted(line) => map.next_key()?.map(|key| (key, Some(line.get()))),
            Self::Unknown => map.next_key()?.map(|key| (key, None)),
        })
    }
}

impl<'de> Visitor<'de> for Lines<'_> {
    type Value = Content;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Content, A::Error> {
        let mut entries = BTreeMap::new();
        while let Some((key, line)) = self.next_key(&mut map)? {
            entries.insert(key, Node { line, ..map.next_value_seed(self)? });
        }
        Ok(Content::Map(entries))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Content, A::Error> {
        std::iter::from_fn(|| list.next_element_seed(self).transpose()).collect::<Result<_, _>>().map(Content::List)
    }

    fn visit_str<E>(self, text: &str) -> Result<Content, E> {
        Ok(Content::Text(text.to_owned()))
    }

    fn visit_bool<E>(self, _: bool) -> Result<Content, E> {
        Ok(Content::Other)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Content, E> {
        Ok(Content::Other)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Content, E> {
        Ok(Content::Other)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Content, E> {
        Ok(Content::Other)
    }

    fn visit_unit<E>(self) -> Result<Content, E> {
        Ok(Content::Other)
    }
}
