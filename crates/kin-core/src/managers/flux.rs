//! Flux Kustomizations and HelmReleases.

use serde_json::Value;

use super::{Entry, Manager, MemberList, MembershipState};
use crate::extract::{Gathering, at, text};
use crate::{GroupKind, Object};

static KUSTOMIZATION: GroupKind = GroupKind::known("kustomize.toolkit.fluxcd.io", "Kustomization");
static HELM_RELEASE: GroupKind = GroupKind::known("helm.toolkit.fluxcd.io", "HelmRelease");

pub(super) struct Flux;

impl Manager for Flux {
    fn reads(&self) -> &'static [&'static str] {
        &["spec.kubeConfig", "status.inventory"]
    }

    fn is_manager(&self, object: &Object) -> bool {
        object.id.is(&KUSTOMIZATION) || object.id.is(&HELM_RELEASE)
    }

    fn gather(&self, object: &Object, facts: &mut Gathering<'_>) {
        if self.is_manager(object) {
            facts.members = Some(member_list(facts.body));
        }
    }
}

fn member_list(manager: &Value) -> MemberList {
    if !at(manager, "spec.kubeConfig").is_null() {
        return MemberList::without_entries(MembershipState::Remote);
    }
    let inventory = at(manager, "status.inventory");
    match &inventory["entries"] {
        Value::Array(entries) => MemberList::of(entries.iter().map(|written| entry(text(written, "id")))),
        Value::Null if inventory.is_object() => MemberList::of(std::iter::empty()),
        _ => MemberList::without_entries(MembershipState::Unreadable),
    }
}

/// Reads `<namespace>_<name>_<group>_<Kind>`. Only the name can hold an underscore, and there `__` is a colon.
fn entry(id: &str) -> Option<Entry> {
    let (namespace, rest) = id.split_once('_')?;
    let (rest, kind) = rest.rsplit_once('_')?;
    let (name, group) = rest.rsplit_once('_')?;
    let id = GroupKind::new(group, kind).at(namespace, name.replace("__", ":"));
    (!kind.is_empty() && !name.is_empty()).then_some(Entry { id })
}
