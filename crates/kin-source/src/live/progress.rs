//! Counts requests, for a progress bar and to tell a silent server from a busy one.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

#[derive(Debug, Default)]
pub struct Progress {
    begun: AtomicU64,
    ended: AtomicU64,
    last_reply: Mutex<Option<Instant>>,
}

impl Progress {
    /// The requests that have ended, and those that have begun.
    pub fn counts(&self) -> (u64, u64) {
        (self.ended.load(Relaxed), self.begun.load(Relaxed))
    }

    /// How long it is since an attempt ended in anything but a timeout.
    pub(super) fn silence(&self) -> Duration {
        self.last_reply.lock().unwrap_or_else(PoisonError::into_inner).map_or(Duration::MAX, |at| at.elapsed())
    }

    pub(super) fn note_reply(&self) {
        *self.last_reply.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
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
