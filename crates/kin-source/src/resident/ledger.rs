//! The shared state, and the one way in which it is changed.

use std::collections::BTreeSet;

use jiff::Timestamp;
use kin_core::{Change, Gap, Graph, Place, Reading, Update};

pub(super) struct State {
    pub(super) graph: Graph,
    pub(super) is_synced: bool,
    /// The gaps that subscribers have been told of.
    pub(super) announced: BTreeSet<Gap>,
    /// The time of the batch that is being applied.
    pub(super) now: Timestamp,
    /// What the batch has changed so far.
    pub(super) lines: Vec<Change>,
    pub(super) is_touched: bool,
}

impl State {
    pub(super) fn new(graph: Graph) -> Self {
        let now = Timestamp::now();
        Self { graph, is_synced: false, announced: BTreeSet::new(), now, lines: Vec::new(), is_touched: false }
    }

    /// Applies an update and, once the first load is done, notes what it changes.
    pub(super) fn apply(&mut self, update: Update) {
        if !self.is_synced {
            return self.apply_quietly(update);
        }
        self.is_touched = true;
        let put = if let Update::Put(object) = &update { Some(object.id.clone()) } else { None };
        let lines_before = self.lines.len();
        self.graph.apply_noting(update, Some(self.now), &mut self.lines);
        if self.lines.len() == lines_before {
            self.lines.extend(put.map(|object| Change::modified(object, Some(self.now))));
        }
    }

    /// For what is new to kin, but not to the cluster.
    pub(super) fn apply_quietly(&mut self, update: Update) {
        self.is_touched = true;
        self.graph.apply(update);
    }

    pub(super) fn cover(&mut self, place: &Place, reading: Option<Reading>) {
        if self.graph.coverage.own_reading(place) != reading {
            self.apply(Update::Coverage(place.clone(), reading));
        }
    }

    /// Drops a place's objects without calling them deleted, and says whether it had any.
    pub(super) fn forget(&mut self, place: &Place) -> bool {
        let ids: Vec<_> = self.graph.objects(&place.kind, &place.namespace).map(|object| object.id.clone()).collect();
        let had_any = !ids.is_empty();
        ids.into_iter().for_each(|id| self.apply(Update::Forget(id)));
        had_any
    }

    /// What a subscriber has missed that still matters.
    pub(super) fn opening_lines(&self) -> Vec<Change> {
        let now = Some(Timestamp::now());
        let gaps = self.announced.iter().map(|gap| Change::gap(gap.clone(), now));
        gaps.chain(self.is_synced.then(|| Change::synced(None, now))).collect()
    }
}
