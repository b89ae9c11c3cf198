//! Decodes all of `metadata`, for a manifest that is kept.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value, json};

use super::shape::pass_over_scalars;

/// Names and labels are read as strings, as they are for a record: YAML takes `1.10` or `123e4` for a number otherwise.
#[derive(Default)]
pub(super) struct WholeMetadata(pub(super) Value);

impl<'de> Deserialize<'de> for WholeMetadata {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for WholeMetadata {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("metadata")
    }

    pass_over_scalars!();

    fn visit_seq<A: SeqAccess<'de>>(self, sequence: A) -> Result<Self, A::Error> {
        IgnoredAny.visit_seq(sequence).map(|_| self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
        let mut fields = Map::new();
        while let Some(key) = map.next_key::<String>()? {
            let mut value = match key.as_str() {
                "name" | "namespace" | "uid" | "resourceVersion" => map.next_value::<Option<String>>()?.into(),
                "labels" => json!(map.next_value::<Option<BTreeMap<String, Option<String>>>>()?),
                _ => map.next_value()?,
            };
            match (key.as_str(), &mut value) {
                ("annotations", Value::Object(annotations)) => annotations.values_mut().for_each(make_text),
                ("ownerReferences", Value::Array(owners)) => {
                    let parts = owners.iter_mut().filter_map(Value::as_object_mut).flatten();
                    parts.filter(|(_, part)| part.is_number()).for_each(|(_, part)| make_text(part));
                }
                _ => {}
            }
            fields.insert(key, value);
        }
        Ok(Self(fields.into()))
    }
}

fn make_text(value: &mut Value) {
    if value.is_number() || value.is_boolean() {
        *value = value.to_string().into();
    }
}
