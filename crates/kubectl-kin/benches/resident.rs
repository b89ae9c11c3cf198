//! How fast a resident graph takes watch events, and how much memory it holds, on a synthetic cluster.
//!
//! `cargo bench -p kubectl-kin --bench resident [OBJECTS]`. It reads its memory and CPU time from `/proc`.

use std::fs;

use kin_core::{Catalog, Extractor, Graph, Rules, Update};
use kin_testbed::Synthetic;
// For the allocator that kin runs with.
use kubectl_kin as _;
use serde::de::DeserializeSeed;
use serde_json::{Value, json};

/// So many applications use every custom kind. The rest are copies, since building each would take minutes.
const PATTERNS: usize = 60;
const CHURNED_APPLICATIONS: usize = 1000;
const ROUNDS: usize = 10;

fn main() {
    let objects = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(1_000_000);
    let applications = objects / Synthetic::OBJECTS_PER_APPLICATION;
    println!("graph       objects  bytes/object  events  events/CPU second  bytes/object after  bytes/event");
    // Both stay alive, or the second would reuse the memory of the first.
    let _graphs = [false, true].map(|with_facts| measure(applications, with_facts));
}

fn measure(applications: usize, with_facts: bool) -> Graph {
    let mut watch =
        Watch { extractor: Extractor::new(Rules::builtin()), with_facts, graph: Graph::new(Rules::builtin()) };
    watch.graph.catalog = Catalog::builtin();
    let patterns = watch.patterns();
    let added: Vec<Vec<_>> =
        patterns.iter().map(|objects| objects.iter().map(|o| event("ADDED", o)).collect()).collect();
    let mut script = Vec::new();
    for index in 0..applications.min(CHURNED_APPLICATIONS) {
        let pods = patterns[index % PATTERNS].iter().filter(|object| object["kind"] == "Pod");
        script.extend(pods.flat_map(replacement).map(|line| filled(&line, index)));
    }
    let mut events = script.clone();
    let empty = resident_bytes();
    for index in 0..applications {
        added[index % PATTERNS].iter().for_each(|line| watch.take(&filled(line, index)));
    }
    let (loaded, mut seconds) = (resident_bytes() - empty, 0.0);
    for round in 0..ROUNDS {
        let old = if round == 0 { "new".into() } else { format!("{:03}", round - 1) };
        for (event, line) in events.iter_mut().zip(&script) {
            event.clone_from(&line.replace("OLD", &old).replace("NEW", &format!("{round:03}")));
        }
        let started = cpu_seconds();
        events.iter().for_each(|event| watch.take(event));
        seconds += cpu_seconds() - started;
    }
    let (objects, count) = (watch.graph.len(), events.len() * ROUNDS);
    println!(
        "{:10} {objects:8} {:13} {count:7} {:18.0} {:19} {:12}",
        if with_facts { "with facts" } else { "metadata" },
        loaded / objects,
        count as f64 / seconds,
        (resident_bytes() - empty) / objects,
        events.iter().map(String::len).sum::<usize>() / events.len(),
    );
    watch.graph
}

/// What a resident graph does with each line of a watch: decode it, apply it, and note the changes.
struct Watch {
    extractor: Extractor,
    with_facts: bool,
    graph: Graph,
}

impl Watch {
    fn take(&mut self, line: &str) {
        let event =
            self.extractor.seed().deserialize(&mut serde_json::Deserializer::from_slice(line.as_bytes())).unwrap();
        let (document, is_deleted) = (*event.event_object.unwrap(), event.body["type"] == "DELETED");
        let object = if self.with_facts && !is_deleted {
            self.extractor.object(document)
        } else {
            let mut object = document.metadata().clone();
            object.id.kind = document.group_kind();
            object
        };
        let update = if is_deleted { Update::Delete(object.id) } else { Update::Put(object) };
        let mut changes = Vec::new();
        self.graph.apply_noting(update, None, &mut changes);
        std::hint::black_box(changes);
    }

    /// The objects of each pattern, with blanks for what tells one application from another.
    fn patterns(&self) -> Vec<Vec<Value>> {
        let cluster = Synthetic { applications_per_namespace: PATTERNS, ..Synthetic::new(PATTERNS) };
        let objects: Vec<_> = cluster.objects().filter(|object| object["metadata"]["namespace"].is_string()).collect();
        let pattern = |(index, objects): (usize, &[Value])| {
            let mut text = json!(objects.iter().map(|o| self.as_served(o.clone())).collect::<Vec<_>>()).to_string();
            for uid in objects.iter().filter_map(|object| object["metadata"]["uid"].as_str()) {
                text = text.replace(uid, &format!("SERIAL{}", &uid[8..]));
            }
            serde_json::from_str(&text.replace(&format!("app-{index}"), "APP").replace("team-0", "TEAM")).unwrap()
        };
        objects.chunks(Synthetic::OBJECTS_PER_APPLICATION).enumerate().map(pattern).collect()
    }

    /// An API server adds `managedFields`, which are most of an object's metadata.
    fn as_served(&self, mut object: Value) -> Value {
        let fields = json!({"f:metadata": field_set(&object["metadata"]), "f:spec": field_set(&object["spec"])});
        let entry = json!({"manager": "kube-controller-manager", "operation": "Update", "fieldsV1": fields});
        object["metadata"]["managedFields"] = json!([entry]);
        object["metadata"]["resourceVersion"] = "48213377".into();
        let is_metadata = |key: &str| ["apiVersion", "kind", "metadata"].contains(&key);
        object.as_object_mut().unwrap().retain(|key, _| self.with_facts || is_metadata(key));
        object
    }
}

fn filled(line: &str, index: usize) -> String {
    let named = line.replace("APP", &format!("app-{index}")).replace("TEAM", &format!("team-{}", index / 50));
    named.replace("SERIAL", &format!("{index:08x}"))
}

fn field_set(value: &Value) -> Value {
    match value {
        Value::Object(fields) => fields.iter().map(|(key, value)| (format!("f:{key}"), field_set(value))).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(at, item)| (format!("k:{at}"), field_set(item))).collect()
        }
        _ => json!({}),
    }
}

/// A Pod terminates and goes, and another is created and changes.
fn replacement(pod: &Value) -> [String; 4] {
    let renamed = |generation| {
        let mut pod = pod.clone();
        pod["metadata"]["name"] = pod["metadata"]["name"].as_str().unwrap().replace("new", generation).into();
        pod
    };
    let (mut old, new) = (renamed("OLD"), renamed("NEW"));
    old["metadata"]["deletionTimestamp"] = "2026-03-02T10:00:00Z".into();
    [event("MODIFIED", &old), event("DELETED", &old), event("ADDED", &new), event("MODIFIED", &new)]
}

fn event(what: &str, object: &Value) -> String {
    format!(r#"{{"type":"{what}","object":{object}}}"#)
}

fn resident_bytes() -> usize {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim().trim_end_matches(" kB").parse::<usize>().unwrap() * 1024
}

fn cpu_seconds() -> f64 {
    let times = fs::read_to_string("/proc/self/schedstat").unwrap();
    times.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e9
}
