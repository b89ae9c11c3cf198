//! Follows kinds as they come and go.

use std::collections::HashMap;
use std::time::Duration;

use jiff::Timestamp;
use kin_core::{Catalog, Gap, GapReason, Graph, GroupKind, Place, Reading, Ref, Update, kinds};
use tokio::time::Instant;

use super::Keeper;
use crate::resident::ledger::State;

/// A CRD may also serve no version, or never be accepted.
const PATIENCE_WITH_A_DEFINITION: Duration = Duration::from_secs(10);

impl Keeper {
    pub(super) fn take_discovery(&mut self, state: &mut State, found: Option<Box<Graph>>) {
        self.is_discovery_failing = found.is_none();
        if let Some(found) = found {
            self.take_catalog(state, &found);
            self.retire_missing_kinds(state);
        }
        self.note_unheard_kinds(state);
    }

    /// Objects of a new CRD can exist before discovery shows it.
    pub(super) fn expect_kind(&mut self, state: &mut State, definition: &Ref) {
        if state.is_synced && state.graph.get(definition).is_none() {
            self.promised.insert(definition.name.clone(), Instant::now() + PATIENCE_WITH_A_DEFINITION);
            self.note_unheard_kinds(state);
        }
    }

    /// Gives every answer a gap while there may be kinds that the catalog lacks.
    pub(super) fn note_unheard_kinds(&mut self, state: &mut State) {
        let catalog = &state.graph.catalog;
        let has_come = |(plural, group): (&str, &str)| {
            catalog.iter().any(|info| info.plural == plural && info.kind.group == group)
        };
        self.promised.retain(|name, until| Instant::now() < *until && !name.split_once('.').is_some_and(has_come));
        let groups = self.promised.keys().filter_map(|name| Some(name.split_once('.')?.1));
        let groups = groups.chain(self.is_discovery_failing.then_some(""));
        let gap = |group| Gap::new(GapReason::SyncPending, &GroupKind::new(group, ""), "");
        state.graph.coverage.flaws = groups.map(gap).collect();
    }

    fn take_catalog(&mut self, state: &mut State, found: &Graph) {
        state.graph.coverage.narrowed = found.coverage.narrowed;
        if found.catalog == state.graph.catalog {
            return;
        }
        let earlier = state.graph.catalog.clone();
        state.apply(Update::Catalog(Box::new(found.catalog.clone())));
        for place in self.roster.dismiss_outdated(&state.graph) {
            state.cover(&place, Some(Reading::Failed(GapReason::SyncPending)));
        }
        self.missing.retain(|kind, _| !is_served(&found.catalog, kind));
        for info in earlier.iter().filter(|info| info.watchable && !is_served(&found.catalog, &info.kind)) {
            let definition = kinds::DEFINITION.at("", format!("{}.{}", info.plural, info.kind.group));
            // An API server that is starting leaves kinds out of discovery for a moment.
            if is_defined(&state.graph, &definition) || state.graph.objects(&info.kind, "").next().is_some() {
                self.promised.insert(definition.name.clone(), Instant::now() + PATIENCE_WITH_A_DEFINITION);
            }
            self.missing.insert(info.kind.clone(), definition);
        }
        for info in found.catalog.iter().filter(|info| earlier.get(&info.kind).is_none()) {
            if !is_unavailable(&earlier, &info.kind) {
                self.unseen_since.entry(info.kind.clone()).or_insert(Timestamp::MIN);
            }
        }
        self.await_standing_places(state);
    }

    /// While a kind may yet come back, its objects stay out of sight, to be compared with its next list.
    fn retire_missing_kinds(&mut self, state: &mut State) {
        let may_return = |kind: &GroupKind, definition: &Ref| {
            is_unavailable(&state.graph.catalog, kind) || self.promised.contains_key(&definition.name)
        };
        let gone: HashMap<_, _> = self.missing.extract_if(|kind, definition| !may_return(kind, definition)).collect();
        for place in state.graph.coverage.all().into_keys() {
            gone.get(&place.kind).into_iter().for_each(|definition| self.retire(state, &place, definition));
        }
    }

    fn retire(&mut self, state: &mut State, place: &Place, definition: &Ref) {
        let knows_definitions = state.graph.coverage.reading(&kinds::DEFINITION, "") == Some(Reading::Listed);
        // A CRD that serves no version still stores its objects.
        if !knows_definitions || is_defined(&state.graph, definition) {
            state.forget(place);
            self.unseen_since.insert(place.kind.clone(), state.now);
        } else {
            state.graph.updates_to(place, Vec::new()).into_iter().for_each(|update| state.apply(update));
            self.unseen_since.remove(&place.kind);
        }
        state.cover(place, None);
        self.known.remove(place);
        self.lost.remove(place);
        self.roster.refused.remove(place);
        self.roster.wide.remove(&place.kind);
    }
}

fn is_unavailable(catalog: &Catalog, kind: &GroupKind) -> bool {
    catalog.unavailable().any(|(group, _)| group == kind.group)
}

fn is_served(catalog: &Catalog, kind: &GroupKind) -> bool {
    catalog.get(kind).is_some_and(|info| info.watchable)
}

fn is_defined(graph: &Graph, definition: &Ref) -> bool {
    graph.get(definition).is_some_and(|definition| definition.deleted.is_none())
}
