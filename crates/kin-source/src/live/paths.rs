//! The URLs of the API. Names come from users and from objects, so each is escaped.

use kin_core::KindInfo;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

pub(crate) fn escaped(text: &str) -> impl std::fmt::Display {
    utf8_percent_encode(text, RESERVED)
}

pub(crate) fn api(api_version: &str) -> String {
    match api_version.split_once('/') {
        Some((group, version)) => format!("/apis/{}/{}", escaped(group), escaped(version)),
        None => format!("/api/{}", escaped(api_version)),
    }
}

pub(crate) fn collection(info: &KindInfo, namespace: &str) -> String {
    let (api, plural) = (api(&info.api_version()), escaped(&info.plural));
    if namespace.is_empty() {
        format!("{api}/{plural}")
    } else {
        format!("{api}/namespaces/{}/{plural}", escaped(namespace))
    }
}

/// `None` for a name that no object can have, and that the server would read as another path.
pub(crate) fn object(info: &KindInfo, namespace: &str, name: &str) -> Option<String> {
    let is_segment = |text: &str| !["", ".", ".."].contains(&text) && !text.contains(['/', '%']);
    let is_valid = is_segment(name) && (!info.namespaced || is_segment(namespace));
    is_valid.then(|| format!("{}/{}", collection(info, namespace), escaped(name)))
}
