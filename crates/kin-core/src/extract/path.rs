//! Paths into a body, such as `spec.volumes.secret`. Lists are passed through, and `\.` is a dot within a key.

use serde_json::Value;

use crate::Str;

pub(crate) fn segments(path: &str) -> Vec<String> {
    let mut segments = vec![String::new()];
    let mut letters = path.chars();
    while let Some(letter) = letters.next() {
        let last = segments.last_mut().expect("the list starts with one segment");
        match letter {
            '.' => segments.push(String::new()),
            '\\' => last.extend(letters.next()),
            _ => last.push(letter),
        }
    }
    segments.retain(|segment| !segment.is_empty());
    segments
}

/// Calls `visit` with every value at a path.
pub(crate) fn each<'v>(value: &'v Value, segments: &[impl AsRef<str>], visit: &mut impl FnMut(&'v Value)) {
    match (value, segments.split_first()) {
        (Value::Null, _) => {}
        (Value::Array(items), _) => items.iter().for_each(|item| each(item, segments, visit)),
        (_, Some((key, rest))) => each(&value[key.as_ref()], rest, visit),
        (_, None) => visit(value),
    }
}

/// The value at a path of plain keys, or null.
pub(crate) fn at<'v>(value: &'v Value, path: &str) -> &'v Value {
    path.split('.').fold(value, |value, key| &value[key])
}

/// The string at a path of plain keys, or the empty one.
pub(crate) fn text<'v>(value: &'v Value, path: &str) -> &'v str {
    at(value, path).as_str().unwrap_or("")
}

/// A string, number or boolean as text.
pub(crate) fn scalar(value: &Value) -> Option<Str> {
    match value {
        Value::String(text) => Some(text.into()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string().into()),
        _ => None,
    }
}
