//! What earlier replaces left behind. An old copy is a real thing of its own, with its own name and fate.

use std::collections::{HashMap, HashSet};

use kin_core::PlannedChange;

use super::outcomes::Outcomes;
use crate::plan::Step;
use crate::resource::{LinkKind, Presence};
use crate::{Plan, State};

impl Plan {
    /// Adds each old copy as a resource to which nothing links. Also gives the position of what each step acts on.
    pub(super) fn with_old_copies(&self, graph: State) -> (State, Vec<Option<usize>>) {
        let olds = || self.steps.iter().filter_map(|step| step.old_copy.as_ref());
        let with_copies: HashSet<_> = olds().map(|old| old.id.name.as_str()).collect();
        let mut counts = HashMap::new();
        let mut copies = Vec::new();
        for old in olds() {
            let mut copy = old.clone();
            // Terraform deletes it through the provider that the resource has now.
            if let Some(current) = graph.get(&old.id).filter(|_| !old.is_pulumi()) {
                copy.links.clone_from(&current.links);
                copy.connection.clone_from(&current.connection);
            }
            // An old copy of its provider may lead to another cluster than the current one does.
            copy.links.retain(|link| link.kind == LinkKind::Provider && !with_copies.contains(link.target.as_str()));
            copy.presence = Presence::OldCopy;
            let count = *counts.entry(&old.id).and_modify(|count| *count += 1).or_insert(1_usize);
            let number = if count == 1 { String::new() } else { count.to_string() };
            copy.rename(&format!("{}#old{number}", old.id.name));
            copies.push(copy);
        }
        let added = copies.len();
        let graph = if copies.is_empty() {
            graph
        } else {
            let mut all = graph.all;
            all.retain(|one| one.presence != Presence::OldCopy || !with_copies.contains(one.id.name.as_str()));
            all.extend(copies);
            State::index(all, graph.warnings)
        };
        let mut places = graph.all.len() - added..graph.all.len();
        let position =
            |step: &Step| if step.old_copy.is_some() { places.next() } else { graph.position(&step.change.object) };
        let positions = self.steps.iter().map(position).collect();
        (graph, positions)
    }
}

impl Outcomes<'_> {
    /// An old copy goes by the id of its resource, unless another copy has an effect under it. Returns the changes,
    /// named to match.
    pub(super) fn name_old_copies(&mut self, steps: &[Step], positions: &[Option<usize>]) -> Vec<PlannedChange> {
        let mut taken = HashSet::new();
        let mut changes = Vec::new();
        for (step, &index) in steps.iter().zip(positions) {
            let mut change = step.change.clone();
            if let (Some(old), Some(index)) = (&step.old_copy, index) {
                let is_free = self.state.position(&old.id).is_none_or(|current| self.of[current].is_none());
                if is_free && taken.insert(&old.id) {
                    self.shown_as.insert(index, old.id.clone());
                }
                change.object = self.id(index);
            }
            changes.push(change);
        }
        changes
    }
}
