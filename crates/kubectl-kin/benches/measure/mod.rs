//! Times whole commands, as a user runs them.

use std::fmt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

/// The median of several runs.
#[derive(Clone, Copy)]
pub(crate) struct Cost {
    pub(crate) time: Duration,
    pub(crate) peak_mib: f64,
}

impl Cost {
    #[allow(dead_code, reason = "not every benchmark compares sizes")]
    pub(crate) fn growth_from(self, small: Self) -> String {
        format!("time ×{:.1}, memory ×{:.1}", self.time.div_duration_f64(small.time), self.peak_mib / small.peak_mib)
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:7.3} s {:6.0} MiB", self.time.as_secs_f64(), self.peak_mib)
    }
}

/// kin with these arguments, split at spaces, and cut off from any cluster.
pub(crate) fn kin(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kin"));
    kin_testbed::isolate(&mut command).args(args.split(' '));
    command
}

pub(crate) fn cost(command: &mut Command, runs: usize) -> Cost {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let run = |_| {
        let started = Instant::now();
        let ended = command.spawn().and_then(|child| child.wait4()).expect("the command can be run");
        assert!(ended.status.success(), "{command:?} failed");
        Cost { time: started.elapsed(), peak_mib: ended.rusage.maxrss as f64 / f64::from(1 << 20) }
    };
    let mut costs: Vec<Cost> = (0..runs).map(run).collect();
    costs.sort_by_key(|cost| cost.time);
    costs[runs / 2]
}
