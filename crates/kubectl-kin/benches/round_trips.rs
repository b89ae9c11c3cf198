//! How an answer's time depends on the distance to the cluster: `cargo bench --bench round_trips`.

use std::process::Command;
use std::time::{Duration, Instant};

use kin_testbed::{Cluster, Synthetic, User};

/// So long that the work between round trips counts for little.
const FAR: Duration = Duration::from_secs(1);

fn main() {
    let cluster = Cluster::start();
    Synthetic::new(50).create_in(&cluster.api());
    let proxy = cluster.proxy();
    for question in ["tree deploy/app-0 -n team-0", "tree -n team-0", "impact deploy/app-0 -n team-0"] {
        let time = |delay| {
            proxy.set_round_trip_delay(delay);
            proxy.take_requests();
            let mut kin = Command::new(env!("CARGO_BIN_EXE_kin"));
            kin_testbed::isolate(&mut kin).env("KUBECONFIG", proxy.kubeconfig(User::Admin));
            let started = Instant::now();
            assert!(kin.args(question.split(' ')).output().expect("kin was built").status.success());
            started.elapsed()
        };
        let best = |delay, runs| (0..runs).map(|_| time(delay)).min().unwrap_or_default();
        // The requests are those of the last run. In a far one, kin also looks into the silence.
        let (far, near, typical) = (best(FAR, 1), best(Duration::ZERO, 5), best(Duration::from_millis(50), 5));
        let (requests, round_trips) = (proxy.requests().len(), far.saturating_sub(near).div_duration_f64(FAR));
        println!(
            "{question}: {requests} requests in {round_trips:.1} round trips; {near:.2?}, or {typical:.2?} at 50 ms"
        );
    }
}
