//! Follows kinds as they come and go.

use jiff::Timestamp;
use kin_core::{Catalog, Gap, GapReason, Graph, GroupKind, Place, Reading, Update, kinds};

use super::Keeper;
use crate::resident::ledger::State;

impl Keeper {
    pub(super) fn take_catalog(&mut self, state: &mut State, found: Option<Box<Graph>>) {
        // Without discovery, there may be kinds that kin has not heard of.
        let unheard_of = Gap::everything(GapReason::SyncPending);
        let Some(found) = found else {
            state.graph.coverage.flaws.insert(unheard_of);
            return;
        };
        state.graph.coverage.flaws.remove(&unheard_of);
        if found.coverage.narrowed != state.graph.coverage.narrowed {
            state.apply(Update::Narrowed(found.coverage.narrowed));
        }
        if found.catalog == state.graph.catalog {
            return;
        }
        let earlier = state.graph.catalog.clone();
        state.apply(Update::Catalog(Box::new(found.catalog.clone())));
        for place in self.roster.dismiss_outdated(&state.graph) {
            state.cover(&place, Some(Reading::Failed(GapReason::SyncPending)));
        }
        for place in state.graph.coverage.all().into_keys() {
            // The objects of an unavailable API stay out of sight, to be compared with its next list.
            let is_served = found.catalog.get(&place.kind).is_some_and(|info| info.watchable);
            if !is_served && !is_unavailable(&found.catalog, &place.kind) {
                self.retire(state, &place, &earlier);
            }
        }
        for info in found.catalog.iter().filter(|info| earlier.get(&info.kind).is_none()) {
            if !is_unavailable(&earlier, &info.kind) {
                self.unseen_since.entry(info.kind.clone()).or_insert(Timestamp::MIN);
            }
        }
        self.await_standing_places(state);
    }

    fn retire(&mut self, state: &mut State, place: &Place, earlier: &Catalog) {
        let name = earlier.get(&place.kind).map(|info| format!("{}.{}", info.plural, info.kind.group));
        let definition = name.and_then(|name| state.graph.get(&kinds::DEFINITION.at("", name)));
        // A CRD that serves no version still stores its objects.
        if definition.is_some_and(|definition| definition.deleted.is_none()) {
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
