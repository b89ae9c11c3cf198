//! Reads each node's fate off a world that has run.

use super::{Life, World};
use crate::impact::mechanism::When;
use crate::impact::model::{EdgeId, NodeId};
use crate::impact::{Cascade, Fate};

/// What explains a fate, beyond the way in which the node was reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::impact) enum Because {
    OtherOwner(EdgeId),
    Unresolvable(EdgeId),
    Finalizers,
    /// A dependent blocks its foreground deletion.
    Blocker(NodeId),
    /// Something that it takes has not gone.
    Awaited(NodeId),
    Hold(usize),
    /// A prerequisite of this manager's removal went first.
    Lacks {
        manager: NodeId,
        needed: NodeId,
    },
    UnseenOwner(EdgeId),
    Stranded,
    UnsureTake,
    UnsureHold(usize),
}

impl Because {
    pub(in crate::impact) fn is_doubt(self) -> bool {
        matches!(self, Self::UnseenOwner(_) | Self::Stranded | Self::UnsureTake | Self::UnsureHold(_))
    }
}

#[derive(Clone, Copy)]
pub(in crate::impact) struct Outcome {
    pub(in crate::impact) fate: Fate,
    pub(in crate::impact) cause: Option<NodeId>,
    pub(in crate::impact) because: Option<Because>,
    /// What could not be known about it.
    pub(in crate::impact) doubt: Option<Because>,
}

impl World<'_, '_> {
    pub(super) fn explain(&mut self, node: NodeId, because: Because) {
        let state = &mut self.states[node];
        *(if because.is_doubt() { &mut state.doubt } else { &mut state.because }) = Some(because);
    }

    /// Where each node stands, and what it waits for if it is terminating.
    pub(super) fn survey(&mut self) -> Vec<(Life, Option<Because>)> {
        let nodes = 0..self.states.len();
        let stand = |node: NodeId| match self.states[node].life {
            Life::Terminating => (Life::Terminating, Some(self.waits_for(node))),
            life => (life, None),
        };
        nodes.map(stand).collect()
    }

    fn waits_for(&mut self, node: NodeId) -> Because {
        let steps = self.model.steps(node);
        if !self.states[node].is_released && !steps.foreign_finalizers.is_empty() {
            return Because::Finalizers;
        }
        if let Some(needed) = self.states[node].lacks.filter(|_| !self.states[node].is_released) {
            return Because::Lacks { manager: node, needed };
        }
        if self.states[node].finalizer == Some(Cascade::Foreground) {
            let dependents = self.live_dependents(node);
            if let Some(&(_, blocker)) = dependents.iter().find(|(edge, _)| self.blocks(*edge)) {
                return Because::Blocker(blocker);
            }
        }
        let made = steps.removal.takes.iter().zip(&steps.takes).take(self.states[node].next_take);
        let mut awaited =
            made.filter(|(take, _)| take.is_awaited && take.when != When::Gone).map(|(_, &target)| target);
        match awaited.find(|&target| self.states[target].waiters.contains(&(node, true))) {
            Some(target) => Because::Awaited(target),
            None => self.hold(node, &steps).map_or(Because::Finalizers, Because::Hold),
        }
    }

    pub(super) fn outcomes(&mut self, settled: &[(Life, Option<Because>)]) -> Vec<Option<Outcome>> {
        let released = self.survey();
        let outcome = |(node, &(last, last_wait)): (NodeId, &(Life, Option<Because>))| {
            let state = &self.states[node];
            let (mut first, first_wait) = settled.get(node).copied().unwrap_or_default();
            if first == Life::Unmet && self.model.object(node).deleted.is_some() {
                first = Life::Terminating;
            }
            let (fate, because) = match (first, last) {
                (_, Life::Unmet) => return None,
                (Life::Gone, _) => (Fate::Deleted, None),
                (Life::Terminating, Life::Gone) => (Fate::Held, first_wait),
                (Life::Terminating, _) => (Fate::Stuck, last_wait),
                (_, Life::Gone | Life::Terminating) => (Fate::Deferred, state.because),
                _ if state.is_refused => (Fate::Refused, None),
                _ if state.is_orphaned => (Fate::Orphaned, None),
                _ => (Fate::Kept, state.because),
            };
            Some(Outcome { fate, cause: state.cause, because, doubt: state.doubt })
        };
        released.iter().enumerate().map(outcome).collect()
    }
}
