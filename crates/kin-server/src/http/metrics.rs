//! Counts requests, and writes the counts in Prometheus's text format.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use hyper::StatusCode;

/// The upper bounds of the histogram's buckets, in seconds.
const BOUNDS: [f64; 9] = [0.001, 0.005, 0.025, 0.1, 0.25, 1.0, 2.5, 10.0, 30.0];

#[derive(Default)]
pub(super) struct Metrics(Mutex<BTreeMap<&'static str, Requests>>);

#[derive(Default)]
struct Requests {
    by_status: BTreeMap<u16, u64>,
    /// How many took at most each bound.
    within: [u64; BOUNDS.len()],
    seconds: f64,
}

impl Metrics {
    pub(super) fn record(&self, route: &'static str, status: StatusCode, took: Duration) {
        let mut routes = self.routes();
        let requests = routes.entry(route).or_default();
        *requests.by_status.entry(status.as_u16()).or_default() += 1;
        requests.seconds += took.as_secs_f64();
        for (count, bound) in requests.within.iter_mut().zip(BOUNDS) {
            *count += u64::from(took.as_secs_f64() <= bound);
        }
    }

    /// Each gauge is a name, what it measures, and its value.
    pub(super) fn text(&self, gauges: &[(&str, &str, usize)]) -> String {
        let (routes, mut text) = (self.routes(), String::new());
        for (name, help, value) in gauges {
            text += &format!("{}{name} {value}\n", heading(name, "gauge", help));
        }
        let name = "kin_http_requests_total";
        text += &heading(name, "counter", "Requests by route and status code.");
        for (route, requests) in routes.iter() {
            for (code, count) in &requests.by_status {
                text += &format!("{name}{{route=\"{route}\",code=\"{code}\"}} {count}\n");
            }
        }
        let name = "kin_http_request_duration_seconds";
        text += &heading(name, "histogram", "Time until a response begins.");
        routes.iter().for_each(|(route, requests)| text += &requests.histogram(name, route));
        text
    }

    fn routes(&self) -> MutexGuard<'_, BTreeMap<&'static str, Requests>> {
        self.0.lock().expect("nothing panics under this lock")
    }
}

impl Requests {
    fn histogram(&self, name: &str, route: &str) -> String {
        let total: u64 = self.by_status.values().sum();
        let bucket = |bound: &str, count| format!("{name}_bucket{{route=\"{route}\",le=\"{bound}\"}} {count}\n");
        let mut text: String = BOUNDS.iter().zip(self.within).map(|(bound, n)| bucket(&bound.to_string(), n)).collect();
        text += &bucket("+Inf", total);
        text += &format!("{name}_sum{{route=\"{route}\"}} {}\n", self.seconds);
        text + &format!("{name}_count{{route=\"{route}\"}} {total}\n")
    }
}

fn heading(name: &str, kind: &str, help: &str) -> String {
    format!("# HELP {name} {help}\n# TYPE {name} {kind}\n")
}
