//! What an AppProject permits. Argo CD does not delete what it does not.

use std::sync::Arc;

use serde_json::Value;
use wildmatch::WildMatch;

use super::application::{OWN_CLUSTER, OWN_NAME, PROJECT_NAME, controller_namespace};
use crate::extract::{Gathering, at, text};
use crate::{Facts, GroupKind, Lookup, Object, Ref, View};

pub(super) static PROJECT: GroupKind = GroupKind::known("argoproj.io", "AppProject");

pub(super) const DESTINATIONS: &str = "spec.destinations";
pub(super) const CLUSTER_ALLOWED: &str = "spec.clusterResourceWhitelist";
pub(super) const CLUSTER_DENIED: &str = "spec.clusterResourceBlacklist";
pub(super) const NAMESPACED_ALLOWED: &str = "spec.namespaceResourceWhitelist";
pub(super) const NAMESPACED_DENIED: &str = "spec.namespaceResourceBlacklist";
/// The namespace patterns of the destinations that include Argo CD's own cluster.
const OWN_DESTINATIONS: &str = "spec.destinations.own";

/// Each rule is kept as a pattern for `<group> <Kind> <name>`, or for a namespace.
pub(super) fn gather(facts: &mut Gathering<'_>) {
    let body = facts.body;
    let items = |path| at(body, path).as_array().into_iter().flatten();
    for path in [CLUSTER_ALLOWED, CLUSTER_DENIED, NAMESPACED_ALLOWED, NAMESPACED_DENIED] {
        let pattern = |rule: &Value| {
            let name = Some(text(rule, "name")).filter(|name| !name.is_empty()).unwrap_or("*");
            format!("{} {} {name}", text(rule, "group"), text(rule, "kind"))
        };
        facts.values.extend(items(path).map(|rule| (path.into(), pattern(rule).into())));
    }
    if at(body, NAMESPACED_ALLOWED).is_null() {
        facts.values.push((NAMESPACED_ALLOWED.into(), "*".into()));
    }
    for destination in items(DESTINATIONS) {
        let namespace = text(destination, "namespace");
        let is_own = fits(text(destination, "server"), OWN_CLUSTER) || fits(text(destination, "name"), OWN_NAME);
        facts.values.push((DESTINATIONS.into(), namespace.into()));
        facts.values.extend(is_own.then(|| (OWN_DESTINATIONS.into(), namespace.into())));
    }
}

pub(super) struct Project {
    pub(super) id: Ref,
    pub(super) is_absent: bool,
    rules: Option<Arc<Facts>>,
    /// A spoke is known by a name or by an address and never by both, so there every destination counts.
    destinations: &'static str,
}

impl Project {
    pub(super) fn of(view: &View<'_>, application: &Object) -> Self {
        let facts = view.facts(application).unwrap_or_default();
        let name = facts.values.get(PROJECT_NAME).filter(|name| !name.is_empty()).unwrap_or("default");
        let id = PROJECT.at(controller_namespace(view, application), name);
        let (lookup, _) = view.apart(|| view.beside(application, &id));
        let is_absent = matches!(lookup, Lookup::Absent);
        let (rules, _) = view.apart(|| view.facts(&*lookup.found()?));
        let is_here = facts.members.as_ref().is_some_and(|list| list.destination.is_none());
        Self { id, is_absent, rules, destinations: if is_here { OWN_DESTINATIONS } else { DESTINATIONS } }
    }

    pub(super) fn is_assumed(&self) -> bool {
        self.rules.is_none() && !self.is_absent
    }

    pub(super) fn permits(&self, id: &Ref) -> bool {
        let Some(rules) = &self.rules else { return true };
        let written = format!("{} {} {}", id.kind.group, id.kind.kind, id.name);
        let is_in = |list| rules.values.all(list).any(|pattern| fits(pattern, &written));
        if id.namespace.is_empty() {
            return is_in(CLUSTER_ALLOWED) && !is_in(CLUSTER_DENIED);
        }
        let namespaces = || rules.values.all(self.destinations);
        let is_denied = namespaces().any(|pattern| pattern.starts_with('!') && !fits(pattern, &id.namespace));
        let is_destination = !is_denied && namespaces().any(|pattern| fits(pattern, &id.namespace));
        is_destination && is_in(NAMESPACED_ALLOWED) && !is_in(NAMESPACED_DENIED)
    }
}

/// A glob, or with a leading `!` its opposite.
pub(super) fn fits(pattern: &str, text: &str) -> bool {
    match pattern.strip_prefix('!') {
        Some(denied) => !WildMatch::new(denied).matches(text),
        None => WildMatch::new(pattern).matches(text),
    }
}
