//! Picks single values out of resource properties, whose shape is up to each provider, without decoding the rest.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

/// Undecoded JSON, or nothing. Asking for the wrong shape gives nothing.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(transparent)]
pub(crate) struct Json<'a>(#[serde(borrow)] Option<&'a RawValue>);

impl<'a> Json<'a> {
    pub(crate) fn get(self, key: &str) -> Self {
        self.entries().remove(key).unwrap_or_default()
    }

    pub(crate) fn entries(self) -> BTreeMap<String, Self> {
        self.decode().unwrap_or_default()
    }

    pub(crate) fn items(self) -> Vec<Self> {
        self.decode().unwrap_or_default()
    }

    /// A string that is not empty.
    pub(crate) fn text(self) -> Option<String> {
        self.decode().filter(|text: &String| !text.is_empty())
    }

    pub(crate) fn decode<T: Deserialize<'a>>(self) -> Option<T> {
        serde_json::from_str(self.0?.get()).ok()
    }

    pub(crate) fn exists(self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn or(self, other: Self) -> Self {
        Self(self.0.or(other.0))
    }

    pub(crate) fn source(self) -> &'a str {
        self.0.map_or("null", RawValue::get)
    }
}
