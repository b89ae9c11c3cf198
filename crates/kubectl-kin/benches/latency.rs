//! The time from request to whole response over loopback, on a synthetic cluster of 1,000,000 objects.
//!
//! `cargo bench -p kubectl-kin --bench latency`. `KIN_BENCH_OBJECTS` sets another size.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use kin_ask::{Session, Setting};
use kin_core::{Extractor, Rules};
use kin_server::{Config, Server};
use kin_source::{Files, Source};
use kin_testbed::Synthetic;
// For the allocator that kin runs with.
use kubectl_kin as _;
use serde_json::Value;

const REQUESTS: usize = 3000;
const SURVEYS: usize = 10;
/// A prime, so that each request is about another application, and none finds its objects in a CPU cache.
const STRIDE: usize = 7919;

fn main() {
    let objects = std::env::var("KIN_BENCH_OBJECTS").map_or(1_000_000, |count| count.parse().expect("a number"));
    let cluster = Synthetic::new(objects / Synthetic::OBJECTS_PER_APPLICATION);
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let server = runtime.block_on(Server::bind(load(cluster), Config::default())).unwrap();
    let mut client = Client::connect(&server.url());
    runtime.spawn(server.run(std::future::pending()));

    println!("{objects} objects\n{:<44}{:>10}{:>10}{:>10}", "milliseconds", "median", "p99", "worst");
    for (question, list, least) in [
        ("show?subject=deploy/APP", "/items/0/children", 3),
        ("show?subject=pod/APP-new-3", "/items/0/chain/objects", 3),
        ("tree?subject=deploy/APP", "/nodes", 14),
        ("tree?up&subject=pod/APP-new-3", "/nodes", 3),
        ("tree?uses&subject=deploy/APP", "/nodes", 17),
    ] {
        let times = (0..REQUESTS).map(|serial| {
            let index = serial * STRIDE % cluster.applications;
            let question = question.replace("APP", &format!("app-{index}"));
            client.time(
                &format!("{question}&namespace=team-{}", index / cluster.applications_per_namespace),
                list,
                least,
            )
        });
        report(question, times.collect());
    }
    for (question, list, least) in [
        ("impact?subject=deploy/app-1&namespace=team-0", "/effects", 14),
        ("search?q=app-1", "/matches", 20),
        ("search?q=kind:pod", "/matches", 20),
        ("search?q=app.kubernetes.io/name=app-1", "/matches", 20),
        ("overview", "/namespaces", 1),
        ("audit", "/findings", 0),
    ] {
        report(question, (0..SURVEYS).map(|_| client.time(question, list, least)).collect());
    }
}

fn load(cluster: Synthetic) -> Session {
    let dump = tempfile::NamedTempFile::new().unwrap();
    cluster.write_json(dump.path()).unwrap();
    let mut files = Files::new(vec![dump.path().into()]);
    files.complete = true;
    let setting = Setting { reads_files: true, is_served: true, ..Setting::new(Rules::builtin()) };
    Session::of(Source::read(&files, &Extractor::new(setting.rules.clone()).examining_writers()).unwrap(), setting)
}

fn report(question: &str, mut times: Vec<Duration>) {
    times.sort();
    let at = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1000.0;
    println!("{question:<44}{:>10.2}{:>10.2}{:>10.2}", at(50), at(99), at(100));
}

/// One connection, kept open.
struct Client {
    socket: BufReader<TcpStream>,
    token: String,
}

impl Client {
    fn connect(url: &str) -> Self {
        let (address, token) = url.trim_start_matches("http://").split_once("/?token=").unwrap();
        Self { socket: BufReader::new(TcpStream::connect(address).unwrap()), token: token.into() }
    }

    /// Also checks that the answer has at least so many items in a list, so that no error passes for a quick answer.
    fn time(&mut self, question: &str, list: &str, least: usize) -> Duration {
        let head = format!("Host: localhost\r\nAuthorization: Bearer {}\r\n", self.token);
        let request = format!("GET /api/v1/{question} HTTP/1.1\r\n{head}\r\n");
        let began = Instant::now();
        self.socket.get_mut().write_all(request.as_bytes()).unwrap();
        let headers = self.socket.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let length = headers.filter_map(|line| line.strip_prefix("content-length: ")?.parse().ok()).last();
        let mut body = vec![0; length.unwrap()];
        self.socket.read_exact(&mut body).unwrap();
        let took = began.elapsed();
        let answer: Value = serde_json::from_slice(&body).unwrap();
        assert!(answer.pointer(list).and_then(Value::as_array).is_some_and(|items| items.len() >= least), "{answer}");
        took
    }
}
