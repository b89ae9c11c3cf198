//! Member lists: as a manager writes them, and as they stand against the cluster.

use std::collections::BTreeSet;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::MANAGERS;
use crate::words::words;
use crate::{Blind, Gap, Lookup, Object, Ref, View, kinds};

words!(MembershipState {
    Recorded = "recorded",
    /// The list applies to another cluster.
    Remote = "remote",
    /// The list was never written, has a malformed entry, or has no destination.
    Unreadable = "unreadable",
});

/// A list as written. Which entries have a namespace depends on the catalog, and is settled when it is read.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct MemberList {
    pub(crate) state: MembershipState,
    pub(crate) entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) id: Ref,
}

impl MemberList {
    /// `None` for an entry makes the whole list unreadable: part of a list would pass for all of it.
    pub(crate) fn of(entries: impl Iterator<Item = Option<Entry>>) -> Self {
        let recorded = |entries| Self { state: MembershipState::Recorded, entries };
        entries.collect::<Option<_>>().map_or(Self::without_entries(MembershipState::Unreadable), recorded)
    }

    pub(crate) fn without_entries(state: MembershipState) -> Self {
        Self { state, entries: Vec::new() }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Membership {
    pub state: MembershipState,
    /// Listed, and there.
    pub members: Vec<Ref>,
    /// Listed, and not there.
    pub missing: Vec<Ref>,
    /// Listed, in a place that the caller may not read.
    pub withheld: Vec<Ref>,
    /// Listed, in a place that could not be read or of a kind that is not served.
    pub unknown: Vec<Ref>,
    pub gaps: Vec<Gap>,
    #[serde(skip)]
    pub(crate) found: Vec<Arc<Object>>,
}

impl View<'_> {
    /// `None` when the object is no manager.
    pub(crate) fn membership(&self, manager: &Object) -> Option<Membership> {
        if !MANAGERS.iter().any(|tool| tool.is_manager(manager)) {
            return None;
        }
        let (mut membership, reach) = self.tracking(|| {
            let facts = self.facts(manager);
            let list = facts.as_ref().and_then(|facts| facts.members.as_deref());
            match list.map(|list| (list.state, self.coordinates(list))) {
                Some((MembershipState::Recorded, Some(ids))) => self.look_up_members(ids),
                Some((MembershipState::Remote, _)) => Membership::empty(MembershipState::Remote),
                _ => Membership::empty(MembershipState::Unreadable),
            }
        });
        membership.gaps = reach.widest_gaps();
        Some(membership)
    }

    /// `None` when a namespaced entry has no namespace.
    fn coordinates(&self, list: &MemberList) -> Option<BTreeSet<Ref>> {
        let place = |Entry { id, .. }: &Entry| match self.catalog().get(&id.kind) {
            Some(info) if !info.namespaced => Some(id.kind.at("", id.name.clone())),
            Some(_) if id.namespace.is_empty() => None,
            _ => Some(id.clone()),
        };
        list.entries.iter().filter(|entry| !kinds::is_event(&entry.id.kind)).map(place).collect()
    }

    fn look_up_members(&self, ids: BTreeSet<Ref>) -> Membership {
        let mut membership = Membership::empty(MembershipState::Recorded);
        for id in ids {
            let lookup = self.get_confirmed(&id, |_| true);
            membership.add(id, lookup);
        }
        membership
    }
}

impl Membership {
    pub(crate) fn add(&mut self, id: Ref, lookup: Lookup) {
        match lookup {
            Lookup::Found(member) => {
                self.members.push(id);
                self.found.push(member);
            }
            Lookup::Absent => self.missing.push(id),
            Lookup::Unseen(Blind::Denied) => self.withheld.push(id),
            Lookup::Unseen(Blind::Gap(_)) => self.unknown.push(id),
        }
    }

    pub(crate) fn empty(state: MembershipState) -> Self {
        let (members, missing, withheld, unknown, gaps, found) = Default::default();
        Self { state, members, missing, withheld, unknown, gaps, found }
    }
}
