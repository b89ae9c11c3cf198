//! What a lint found.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use crate::render::printable;
use crate::schema::{DeclaredAtomic, Step};
use crate::{Exception, Rule};

/// The violations in some Go types or schemas, and what could not be decided.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Lint {
    /// Violations that no exception covers: lists with several writers first, then in the order of a report.
    pub violations: Vec<Violation>,
    /// Violations that the exceptions file lists.
    pub(crate) excepted: Vec<Violation>,
    /// Exceptions that match no violation.
    pub stale: Vec<Exception>,
    /// How much the rules were applied to.
    pub checked: Checked,
    /// What could not be decided, and what else deserves a look. A front end shows them among its own.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
    /// Places where a violation can be neither shown nor ruled out.
    #[serde(skip)]
    pub(crate) undecided: Vec<Undecided>,
    /// Exceptions for undecided places: neither stale nor to be dropped by an update.
    #[serde(skip)]
    pub(crate) unverified: Vec<Exception>,
    /// Lists that say they are atomic. They break no rule, but can still be fought over.
    #[serde(skip)]
    pub(crate) declared_atomic: BTreeSet<DeclaredAtomic>,
    /// The exceptions file that was applied, as reports show it.
    #[serde(skip)]
    pub(crate) exceptions_file: Option<String>,
}

impl Lint {
    /// Whether there is no new violation and no stale exception.
    pub fn passes(&self) -> bool {
        self.violations.is_empty() && self.stale.is_empty()
    }

    pub(crate) fn warn(&mut self, code: &'static str, message: String) {
        self.warnings.push(Warning { code, message: printable(&message) });
    }

    /// Puts the violations in upstream's order. A schema that was given twice counts once, while Go violations
    /// repeat as they do upstream.
    pub(crate) fn sort(&mut self) {
        self.violations.sort_by(|a, b| a.key().cmp(&b.key()));
        self.violations.dedup_by(|a, b| a.steps.is_some() && a.key() == b.key());
    }
}

/// One field that breaks one rule.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Violation {
    pub rule: Rule,
    /// The Go import path, a CRD's `group/version`, or an OpenAPI definition's name up to its last dot.
    pub package: String,
    /// The Go type, the CRD's kind, or the rest of the definition's name.
    #[serde(rename = "type")]
    pub type_name: String,
    /// The Go field, or a path in the schema such as `.spec.rules[*].hosts`.
    pub field: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// What is wrong, as a sentence about the field.
    pub message: String,
    /// The marker to add or the change to make.
    pub fix: String,
    /// Present for an atomic list that more than one field manager writes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writers: Option<Writers>,
    /// The way to the field, for a violation in a schema.
    #[serde(skip)]
    pub(crate) steps: Option<Vec<Step>>,
}

/// Rule, package, type and field: what a report line says, and what it is sorted by.
pub(crate) type Key<'a> = [&'a str; 4];

impl Violation {
    pub(crate) fn key(&self) -> Key<'_> {
        [self.rule.name(), &self.package, &self.type_name, &self.field]
    }
}

/// Who writes a list, according to the `managedFields` of the objects seen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Writers {
    /// The field managers that own the list in at least one object, sorted.
    pub(crate) managers: Vec<String>,
    /// In how many objects the list has an owner.
    pub(crate) objects: usize,
    /// In how many it has several at once, so that the next change by one conflicts or overwrites.
    pub shared_objects: usize,
}

/// How much was checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Checked {
    /// Go packages with at least one checked struct.
    pub(crate) packages: usize,
    /// Go structs.
    pub(crate) structs: usize,
    /// CRD versions and OpenAPI definitions.
    pub schemas: usize,
}

/// Something that limits the answer without being a violation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// A stable word for the kind of warning.
    pub code: &'static str,
    pub message: String,
}

/// A Go field, or with no field a whole type, whose result depends on a type that was not found.
#[derive(Clone, Debug)]
pub(crate) struct Undecided {
    pub package: String,
    pub type_name: String,
    pub field: Option<(&'static str, String)>,
}
