//! One reader's place in the stream of changes.

use std::sync::Arc;

use jiff::Timestamp;
use kin_core::{Change, ChangeType, Gap, GapReason};
use tokio::sync::broadcast::{Receiver, error::RecvError};

pub(super) type Batch = Arc<[Change]>;

pub struct Changes {
    opening: Vec<Change>,
    receiver: Option<Receiver<Batch>>,
    wants_modifications: bool,
}

impl Changes {
    pub(super) fn new(opening: Vec<Change>, receiver: Option<Receiver<Batch>>) -> Self {
        Self { opening, receiver, wants_modifications: false }
    }

    /// Also tells of changes that leave ownership alone.
    pub fn with_modifications(self) -> Self {
        Self { wants_modifications: true, ..self }
    }

    /// The changes that came together, or `None` once the graph is dropped. It is safe to cancel.
    ///
    /// The graph never waits for a reader. One that falls far behind gets a gap in place of what it missed.
    pub async fn next(&mut self) -> Option<Arc<[Change]>> {
        let is_of_ownership = |change: &&Change| change.what != ChangeType::Modified;
        loop {
            let batch = self.next_batch().await?;
            if self.wants_modifications || batch.iter().all(|change| is_of_ownership(&change)) {
                return Some(batch);
            } else if batch.iter().any(|change| is_of_ownership(&change)) {
                return Some(batch.iter().filter(is_of_ownership).cloned().collect());
            }
        }
    }

    async fn next_batch(&mut self) -> Option<Batch> {
        if !self.opening.is_empty() {
            return Some(std::mem::take(&mut self.opening).into());
        }
        match self.receiver.as_mut()?.recv().await {
            Ok(batch) => Some(batch),
            Err(RecvError::Lagged(_)) => {
                let (gap, now) = (Gap::everything(GapReason::ReadError), Some(Timestamp::now()));
                Some([Change::gap(gap.clone(), now), Change::synced(Some(gap), now)].into())
            }
            Err(RecvError::Closed) => None,
        }
    }
}
