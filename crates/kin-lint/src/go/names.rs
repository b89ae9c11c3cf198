//! How a Go name and a JSON name correspond.

/// Mirrors kube-openapi's `namesMatch`.
pub(super) fn names_match(go: &str, json: &str) -> bool {
    if go.contains(['_', '-']) || json.contains(['_', '-']) || go.to_lowercase() != json.to_lowercase() {
        return false;
    }
    let (go, json) = (go.as_bytes(), json.as_bytes());
    if !go.first().is_some_and(u8::is_ascii_uppercase) || json.first().is_some_and(u8::is_ascii_uppercase) {
        return false;
    }
    // Up to the first common byte is the leading word or acronym; a new word must start there.
    let common = go.iter().zip(json).position(|(a, b)| a == b);
    common.is_none_or(|at| go[at..] == json[at..] && (at == 1 || go[at].is_ascii_uppercase()))
}

/// A JSON name that matches the Go name, if any can. Every capital of a leading acronym is lowered but one that starts
/// the next word.
pub(super) fn json_name_for(go: &str) -> Option<String> {
    let capitals = go.bytes().take_while(u8::is_ascii_uppercase).count();
    // `CIDRs` would pass as `cidRs`, which nobody wants.
    let is_plural_acronym = capitals > 1 && &go[capitals..] == "s";
    let lowered = if capitals > 1 && capitals < go.len() { capitals - 1 } else { capitals };
    let starts_with_word = capitals <= 1 || !go[capitals..].starts_with(|c: char| c.is_ascii_digit());
    let json = go[..lowered].to_ascii_lowercase() + &go[lowered..];
    (starts_with_word && !is_plural_acronym && names_match(go, &json)).then_some(json)
}

/// A Go name that matches the JSON name, if any can.
pub(super) fn go_name_for(json: &str) -> Option<String> {
    let go = json.get(..1)?.to_ascii_uppercase() + &json[1..];
    names_match(&go, json).then_some(go)
}
