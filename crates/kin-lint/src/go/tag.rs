//! Go string literals and struct tags.

/// The value of `key` in a struct tag. Mirrors `reflect.StructTag.Lookup`: reading stops at the first malformed pair.
pub(super) fn lookup(mut tag: &str, key: &str) -> Option<String> {
    loop {
        let (name, rest) = tag.trim_start_matches(' ').split_once(':')?;
        if name.is_empty() || name.contains(|c: char| c <= ' ' || c == '"' || c == '\x7f') {
            return None;
        }
        let mut escaped = false;
        let length = rest.strip_prefix('"')?.find(|c| {
            let closes = c == '"' && !escaped;
            escaped = c == '\\' && !escaped;
            closes
        })?;
        let (quoted, rest) = rest.split_at(length + 2);
        if name == key {
            return unquote(quoted);
        }
        tag = rest;
    }
}

/// The text of a raw or interpreted string literal.
pub(super) fn unquote(literal: &str) -> Option<String> {
    if let Some(raw) = literal.strip_prefix('`') {
        return Some(raw.strip_suffix('`')?.replace('\r', ""));
    }
    let mut rest = literal.strip_prefix('"')?.strip_suffix('"')?;
    let mut text = String::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        let code = |digits: std::ops::Range<usize>, radix| {
            let code = u32::from_str_radix(escape.get(digits.clone())?, radix).ok()?;
            Some((char::from_u32(code)?, digits.end))
        };
        let (character, length) = match escape.chars().next()? {
            'x' => code(1..3, 16)?,
            'u' => code(1..5, 16)?,
            'U' => code(1..9, 16)?,
            '0'..='7' => code(0..3, 8)?,
            letter => (char::from(b"\x07\x08\x0c\n\r\t\x0b\\\""["abfnrtv\\\"".find(letter)?]), 1),
        };
        text.push_str(plain);
        text.push(character);
        rest = &escape[length..];
    }
    Some(text + rest)
}
