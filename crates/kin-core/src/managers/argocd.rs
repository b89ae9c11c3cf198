//! Argo CD Applications.

use serde_json::Value;

use super::{Entry, Manager, MemberList, MembershipState};
use crate::extract::{Gathering, at, text};
use crate::{GroupKind, Object};

static APPLICATION: GroupKind = GroupKind::known("argoproj.io", "Application");

pub(super) struct ArgoCd;

impl Manager for ArgoCd {
    fn reads(&self) -> &'static [&'static str] {
        &["spec.destination", "status.reconciledAt", "status.resources"]
    }

    fn is_manager(&self, object: &Object) -> bool {
        object.id.is(&APPLICATION)
    }

    fn gather(&self, object: &Object, facts: &mut Gathering<'_>) {
        if self.is_manager(object) {
            facts.members = Some(member_list(facts.body));
        }
    }
}

fn member_list(application: &Value) -> MemberList {
    let destination = at(application, "spec.destination");
    let is_local = match (text(destination, "server"), text(destination, "name")) {
        ("", "") => return MemberList::without_entries(MembershipState::Unreadable),
        (server, "") => server.trim_end_matches('/') == "https://kubernetes.default.svc",
        ("", name) => name == "in-cluster",
        // Argo CD rejects a destination that has both.
        _ => return MemberList::without_entries(MembershipState::Unreadable),
    };
    if !is_local {
        return MemberList::without_entries(MembershipState::Remote);
    }
    match at(application, "status.resources") {
        Value::Array(resources) => MemberList::of(resources.iter().map(|r| entry(r, text(destination, "namespace")))),
        // An empty list is omitted, so only a past comparison tells it from one that was never written.
        Value::Null if !text(application, "status.reconciledAt").is_empty() => MemberList::of(std::iter::empty()),
        _ => MemberList::without_entries(MembershipState::Unreadable),
    }
}

fn entry(resource: &Value, default_namespace: &str) -> Option<Entry> {
    let (kind, name) = (text(resource, "kind"), text(resource, "name"));
    let namespace = Some(text(resource, "namespace")).filter(|own| !own.is_empty()).unwrap_or(default_namespace);
    let id = GroupKind::new(text(resource, "group"), kind).at(namespace, name);
    (!kind.is_empty() && !name.is_empty()).then_some(Entry { id })
}
