//! A lint as text for people.

use std::collections::BTreeSet;
use std::fmt;

use crate::{Checked, Lint, Violation, Writers};

impl Lint {
    /// New violations with their fixes, why each rule matters, stale exceptions, and a summary. Warnings are left to
    /// the caller, as they belong on standard error.
    pub fn text(&self) -> String {
        let mut sections: Vec<Vec<String>> = Vec::new();
        let (contested, mut others): (Vec<_>, Vec<_>) = self.violations.iter().partition(|v| v.writers.is_some());
        others.sort_by_key(|violation| (&violation.file, violation.line));
        let heading = match (self.exceptions_file.is_some(), contested.is_empty()) {
            (true, true) => Some("New violations:"),
            (true, false) => Some("Other new violations:"),
            (false, false) => Some("Other violations:"),
            (false, true) => None,
        };
        sections.push(section(Some("Atomic lists with several writers:"), contested.into_iter().flat_map(describe)));
        sections.push(section(heading, others.into_iter().flat_map(describe)));

        let rules: BTreeSet<_> = self.violations.iter().map(|violation| violation.rule).collect();
        let reasons = rules.iter().map(|rule| format!("  {}: {}", rule.name(), rule.why()));
        sections.push(section(Some("Why it matters:"), reasons));

        let stale = self.stale.iter().map(|entry| format!("{}:{}: {}", entry.file, entry.line, entry.key().join(",")));
        sections.push(section(Some("Stale exceptions, which match no violation:"), stale));
        sections.push(vec![self.summary()]);

        let sections = sections.iter().filter(|lines| !lines.is_empty());
        let sections = sections.map(|lines| lines.iter().map(|line| printable(line) + "\n").collect::<String>());
        sections.collect::<Vec<_>>().join("\n")
    }

    fn summary(&self) -> String {
        let Checked { packages, structs, schemas } = self.checked;
        let go = format!("{} in {}", count(structs, "struct"), count(packages, "Go package"));
        let checked = match (structs, schemas) {
            (0, _) => count(schemas, "schema"),
            (_, 0) => go,
            _ => format!("{go} and {}", count(schemas, "schema")),
        };
        let mut found = match self.exceptions_file {
            None => count(self.violations.len(), "violation"),
            Some(_) => format!(
                "{}, {}, {} excepted",
                count(self.violations.len(), "new violation"),
                count(self.stale.len(), "stale exception"),
                self.excepted.len()
            ),
        };
        if !self.warnings.is_empty() {
            found += &format!(", {}", count(self.warnings.len(), "warning"));
        }
        format!("Checked {checked}: {found}.")
    }
}

fn section(heading: Option<&str>, lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines = lines.peekable();
    heading.filter(|_| lines.peek().is_some()).map(String::from).into_iter().chain(lines).collect()
}

fn describe(violation: &Violation) -> Vec<String> {
    let place = match (&violation.file, violation.line) {
        (Some(file), Some(line)) => format!("{file}:{line}"),
        (Some(file), None) => file.clone(),
        (None, _) => violation.package.clone(),
    };
    let mut lines = vec![format!("{place}: {}: {}", violation.rule.name(), violation.message)];
    lines.extend(violation.writers.iter().map(|writers| format!("  written by: {writers}")));
    lines.push(format!("  fix: {}", violation.fix));
    lines
}

impl fmt::Display for Writers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let managers = self.managers.join(", ");
        match self.shared_objects {
            0 => write!(f, "{managers} (each in different objects, {} in all)", self.objects),
            shared => write!(f, "{managers} (several at once in {shared} of {})", count(self.objects, "object")),
        }
    }
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Names come from files and clusters, and must not be able to start a line or drive the terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control()
            || matches!(character, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}
