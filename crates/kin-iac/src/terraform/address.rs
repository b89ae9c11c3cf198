//! Addresses such as `module.net["eu.1"].aws_subnet.private[0]`, whose quoted keys may hold any character.

/// Splits at the dots outside quotes. Each step keeps its instance key.
pub(super) fn steps(address: &str) -> Vec<&str> {
    let (mut quoted, mut escaped) = (false, false);
    let is_separator = |character| {
        quoted ^= character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
        character == '.' && !quoted
    };
    address.split(is_separator).collect()
}

pub(super) fn without_key(step: &str) -> &str {
    step.split_once('[').map_or(step, |(name, _)| name)
}

/// The address in the configuration, which all instances share.
pub(super) fn without_keys(address: &str) -> String {
    steps(address).into_iter().map(without_key).collect::<Vec<_>>().join(".")
}

pub(crate) fn without_last_key(address: &str) -> &str {
    let last = steps(address).pop().unwrap_or_default();
    &address[..address.len() - last.len() + without_key(last).len()]
}

/// The addresses of the modules that lead to this one, outermost first. A module's list ends with itself.
pub(super) fn modules(address: &str) -> impl Iterator<Item = &str> {
    let steps = steps(address);
    let mut end = 0;
    (0..steps.len() / 2).map_while(move |depth| {
        let (keyword, name) = (steps[2 * depth], steps[2 * depth + 1]);
        end += keyword.len() + name.len() + 2;
        (keyword == "module").then(|| &address[..end - 1])
    })
}

/// The address of the innermost module, empty for the root, and the rest.
pub(super) fn split_module(address: &str) -> (&str, &str) {
    let module = modules(address).last().unwrap_or_default();
    (module, address[module.len()..].trim_start_matches('.'))
}

pub(super) fn join(module: &str, rest: &str) -> String {
    if module.is_empty() { rest.to_owned() } else { format!("{module}.{rest}") }
}
