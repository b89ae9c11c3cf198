//! Polling for what a cluster does in its own time.

use std::thread::sleep;
use std::time::{Duration, Instant};

/// Long enough for the collector's 30-second discovery poll, several times over, on a busy machine.
const PATIENCE: Duration = Duration::from_secs(120);

/// Polls until `condition` holds, and panics with `description` if it does not within two minutes.
#[track_caller]
pub fn until(description: &str, condition: impl FnMut() -> bool) {
    until_within(PATIENCE, description, condition);
}

/// [`until`] with a limit of the caller's own.
#[track_caller]
pub fn until_within(limit: Duration, description: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < limit, "gave up after {limit:?} waiting until {description}");
        sleep((start.elapsed() / 10).clamp(Duration::from_millis(10), Duration::from_millis(250)));
    }
}
