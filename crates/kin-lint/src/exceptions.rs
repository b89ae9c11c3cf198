//! Upstream's report format, which is also its list of known violations.

use std::collections::{HashMap, HashSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use crate::answer::{Key, Undecided};
use crate::files::{read_text, shown};
use crate::render::printable;
use crate::{Error, Lint, Violation};

const PREFIX: &str = "API rule violation: ";
const MISSING: &str = "exceptions_missing";
const UNSORTED: &str = "exceptions_unsorted";

/// A file of known violations: a report that was committed.
#[derive(Clone, Debug)]
pub struct Exceptions {
    path: PathBuf,
    /// `None` when the file does not exist.
    entries: Option<Vec<Exception>>,
}

/// One line of an exceptions file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Exception {
    pub rule: String,
    pub package: String,
    #[serde(rename = "type")]
    pub type_name: String,
    pub field: String,
    /// The exceptions file.
    pub file: String,
    pub line: usize,
}

impl Exceptions {
    /// Reads the file. As upstream, a missing one is empty. Any line that is not an exception is an error, so that an
    /// update never overwrites some other file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = match read_text(path) {
            Err(Error::Read { source, .. }) if source.kind() == ErrorKind::NotFound => {
                return Ok(Self { path: path.to_owned(), entries: None });
            }
            text => text?,
        };
        let lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, text)| !text.is_empty());
        let entries = lines.map(|(line, text)| {
            Exception::parse(text, path, line).ok_or_else(|| Error::Malformed {
                path: path.to_owned(),
                line: Some(line),
                message: format!("expected \"{PREFIX}RULE,PACKAGE,TYPE,FIELD\""),
            })
        });
        Ok(Self { path: path.to_owned(), entries: Some(entries.collect::<Result<_, _>>()?) })
    }

    /// Rewrites the file to list exactly the violations of `lint`, to which it must already have been applied.
    /// Exceptions that could not be verified stay. Afterwards `lint` passes.
    pub fn update(&self, lint: &mut Lint) -> Result<(), Error> {
        let keys = lint.found().chain(lint.unverified.iter().map(Exception::key));
        std::fs::write(&self.path, lines(keys)).map_err(|source| Error::Write { path: self.path.clone(), source })?;
        lint.excepted.append(&mut lint.violations);
        lint.excepted.sort_by(|a, b| a.key().cmp(&b.key()));
        lint.stale.clear();
        lint.warnings.retain(|warning| !matches!(warning.code, MISSING | UNSORTED));
        Ok(())
    }
}

impl Exception {
    fn parse(text: &str, path: &Path, line: usize) -> Option<Self> {
        let (rule, rest) = text.strip_prefix(PREFIX)?.split_once(',')?;
        let (package, rest) = rest.split_once(',')?;
        // The name of a generic type holds commas of its own: `Pair[K,V]`.
        let name_end = if rest.split(',').next()?.contains('[') { rest.find(']')? } else { 0 };
        let comma = name_end + rest[name_end..].find(',')?;
        let (type_name, field) = (rest[..comma].into(), rest[comma + 1..].into());
        Some(Self { rule: rule.into(), package: package.into(), type_name, field, file: shown(path), line })
    }

    pub(crate) fn key(&self) -> Key<'_> {
        [&self.rule, &self.package, &self.type_name, &self.field]
    }
}

impl Lint {
    /// Upstream's report: every violation, excepted or not, one a line and in upstream's order.
    pub fn report(&self) -> String {
        lines(self.found())
    }

    /// Moves the listed violations to `excepted`, and fills `stale`. One line excuses one violation.
    pub fn apply_exceptions(&mut self, exceptions: &Exceptions) {
        let file = shown(&exceptions.path);
        let entries = exceptions.entries.as_deref().unwrap_or_default();
        if exceptions.entries.is_none() {
            self.warn(MISSING, format!("{file} does not exist, so nothing is excepted"));
        } else if !entries.is_sorted_by_key(Exception::key) {
            self.warn(UNSORTED, format!("{file} is out of order, which Kubernetes' own check rejects"));
        }
        self.exceptions_file = Some(file);

        let mut unused: HashMap<String, Vec<&Exception>> = HashMap::new();
        for entry in entries.iter().rev() {
            unused.entry(line(entry.key())).or_default().push(entry);
        }
        let listed = |violation: &mut Violation| unused.get_mut(&line(violation.key())).and_then(Vec::pop).is_some();
        self.excepted.extend(self.violations.extract_if(.., listed));

        let mut unused: Vec<Exception> = unused.into_values().flatten().cloned().collect();
        unused.sort_by_key(|entry| entry.line);
        let undecided: HashSet<_> = self.undecided.iter().map(Undecided::place).collect();
        (self.unverified, self.stale) = unused.into_iter().partition(|entry| {
            let [rule, package, type_name, field] = entry.key();
            [None, Some((rule, field))].iter().any(|field| undecided.contains(&(package, type_name, *field)))
        });
    }

    fn found(&self) -> impl Iterator<Item = Key<'_>> {
        self.violations.iter().chain(&self.excepted).map(Violation::key)
    }
}

impl Undecided {
    fn place(&self) -> (&str, &str, Option<(&str, &str)>) {
        (&self.package, &self.type_name, self.field.as_ref().map(|(rule, field)| (*rule, field.as_str())))
    }
}

fn lines<'a>(keys: impl Iterator<Item = Key<'a>>) -> String {
    let mut keys: Vec<_> = keys.collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| line(key) + "\n").collect()
}

fn line(key: Key<'_>) -> String {
    format!("{PREFIX}{}", printable(&key.join(",")))
}
