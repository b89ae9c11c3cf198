//! Counts requests, for a progress bar.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Debug, Default)]
pub struct Progress {
    begun: AtomicU64,
    ended: AtomicU64,
}

impl Progress {
    /// The requests that have ended, and those that have begun.
    pub fn counts(&self) -> (u64, u64) {
        (self.ended.load(Relaxed), self.begun.load(Relaxed))
    }

    /// The request ends when the result is dropped.
    pub(super) fn begin(&self) -> impl Drop {
        struct Counted<'a>(&'a Progress);

        impl Drop for Counted<'_> {
            fn drop(&mut self) {
                self.0.ended.fetch_add(1, Relaxed);
            }
        }

        self.begun.fetch_add(1, Relaxed);
        Counted(self)
    }
}
