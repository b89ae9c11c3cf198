//! Member lists as managers write them. They are stored in snapshots, so they hold identities and policies only.

use serde::{Deserialize, Serialize};

use super::provenance::Provenance;
use crate::base::{GroupKind, Ref, Str, words};

/// Which entries have a namespace depends on the catalog, and is settled when the list is read.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct MemberList {
    pub(crate) state: MembershipState,
    /// Sorted by kind, name and namespace. A remote list keeps its entries, for the cluster that it applies to.
    pub(crate) entries: Vec<Entry>,
    /// What the manager created and does not count as members.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) extras: Vec<Entry>,
    /// For a remote list, and one brought in from a hub, the name or address of its cluster.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) destination: Option<Str>,
    /// For a remote list, the state that it has in its own cluster.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) there: Option<MembershipState>,
    /// The Helm release that the manager installs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) release: Option<Ref>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) sources: Vec<Provenance>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) id: Ref,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) role: Option<EntryRole>,
    /// The manager deletes it only after a person approves.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) confirm: bool,
    /// Argo CD did not find it live and in sync, so the entry does not show that Argo CD can see it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) unsynced: bool,
    /// It is a hook that Helm runs when it rolls back to this revision.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) on_rollback: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EntryRole {
    Hook,
    /// A hook that runs when its manager is removed.
    DeleteHook,
    /// It is live, and no longer in the manager's source.
    Stale,
    /// Its stored manifest has a resource policy, so Helm does not delete it.
    Kept,
    /// A CRD from a chart's `crds/` folder.
    Definition,
}

impl Entry {
    /// `None` without a kind and a name.
    pub(crate) fn new(id: Ref, role: Option<EntryRole>) -> Option<Self> {
        (!id.kind.kind.is_empty() && !id.name.is_empty()).then_some(Self {
            id,
            role,
            confirm: false,
            unsynced: false,
            on_rollback: false,
        })
    }
}

impl MemberList {
    /// `None` for an entry makes the whole list unreadable: part of a list would pass for all of it.
    pub(crate) fn of(entries: impl Iterator<Item = Option<Entry>>) -> Self {
        let Some(mut entries) = entries.collect::<Option<Vec<_>>>() else { return Self::unreadable() };
        entries.sort_by(|a, b| order(&a.id).cmp(&order(&b.id)));
        Self { state: MembershipState::Recorded, entries, ..Self::unreadable() }
    }

    /// The entry for an object. One for a cluster-scoped object can have any namespace.
    pub(crate) fn entry(&self, id: &Ref) -> Option<&Entry> {
        let found = self.entries.get(self.entries.partition_point(|entry| order(&entry.id) < order(id)))?;
        let is_in_place = id.namespace.is_empty() || found.id.namespace == id.namespace;
        (is_in_place && found.id.kind == id.kind && found.id.name == id.name).then_some(found)
    }

    pub(crate) fn unreadable() -> Self {
        let (entries, extras, destination, there, release, sources) = Default::default();
        Self { state: MembershipState::Unreadable, entries, extras, destination, there, release, sources }
    }

    pub(crate) fn remote(self, destination: Str) -> Self {
        Self { state: MembershipState::Remote, there: Some(self.state), destination: Some(destination), ..self }
    }
}

fn order(id: &Ref) -> (&GroupKind, &Str, &Str) {
    (&id.kind, &id.name, &id.namespace)
}

words!(MembershipState {
    Recorded = "recorded",
    /// The list applies to another cluster.
    Remote = "remote",
    /// kin cannot trust it: it is missing, partly invalid, or does not say which cluster it is for.
    Unreadable = "unreadable",
});
