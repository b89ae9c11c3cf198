//! The order in which one world does its work, and how it settles what kin could not see.
//!
//! Controllers work concurrently, so any order can happen. The first worlds take the extremes, and the rest are
//! shuffled by a hash of the world's number, which keeps the answer the same from run to run.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::impact::Cascade;
use crate::impact::model::NodeId;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Task {
    /// A DELETE from the user or a controller.
    Request { policy: Option<Cascade>, cause: Option<NodeId> },
    /// The collector examines the node's references.
    Collect { cause: Option<NodeId> },
    /// The collector strips the references to the node, then its `orphan` finalizer.
    Orphan,
    /// The collector removes `foregroundDeletion`, if nothing blocks any more.
    Unblock,
    /// The node's controller gets to its removal, and looks for the prerequisites.
    Start,
    /// The node was terminating already, or something that it waits for has ended.
    Resume,
    /// Its foreign finalizers are released.
    Release,
}

pub(super) struct Schedule {
    world: u64,
    pushed: u64,
    queue: BinaryHeap<Reverse<(u64, u64, NodeId, Task)>>,
}

impl Schedule {
    pub(super) fn new(world: usize) -> Self {
        Self { world: world as u64, pushed: 0, queue: BinaryHeap::new() }
    }

    pub(super) fn push(&mut self, node: NodeId, task: Task) {
        self.pushed += 1;
        let is_finalizer_work = matches!(task, Task::Orphan | Task::Unblock | Task::Start);
        let rank = match self.world {
            0 => 0,
            1 => !self.pushed,
            2 => u64::from(is_finalizer_work),
            3 => u64::from(!is_finalizer_work),
            // Some nodes are slow throughout.
            world if world % 2 == 0 => mix(world, node as u64 * 2 + u64::from(is_finalizer_work)),
            world => mix(world, self.pushed),
        };
        self.queue.push(Reverse((rank, self.pushed, node, task)));
    }

    pub(super) fn pop(&mut self) -> Option<(NodeId, Task)> {
        self.queue.pop().map(|Reverse((_, _, node, task))| (node, task))
    }

    pub(super) fn tasks_done(&self) -> usize {
        self.pushed as usize
    }

    /// Settles one open question. True is the case in which more is deleted.
    pub(super) fn decide(&self, question: usize) -> bool {
        match self.world {
            0 => true,
            1 => false,
            world => mix(!world, question as u64).is_multiple_of(2),
        }
    }
}

/// The finalizer of SplitMix64. A library's hasher may change between versions, and the answer with it.
fn mix(seed: u64, value: u64) -> u64 {
    let mut bits = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(value);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
