use std::collections::HashSet;
use std::fs;

use kin_testbed::{Cluster, Synthetic};
use serde_json::{Value, json};

const SMALL: Synthetic = Synthetic { applications: 5, applications_per_namespace: 2, custom_kinds: 7 };

/// Checks that UIDs are distinct and that owners come first, and counts the references.
fn resolved_references(objects: &[Value]) -> usize {
    let mut seen = HashSet::new();
    let mut count = 0;
    for metadata in objects.iter().map(|object| &object["metadata"]) {
        for reference in metadata["ownerReferences"].as_array().into_iter().flatten() {
            assert!(seen.contains(&reference["uid"]), "{reference}");
            count += 1;
        }
        assert!(seen.insert(&metadata["uid"]));
    }
    count
}

#[test]
fn every_owner_and_custom_kind_is_there() {
    let objects: Vec<_> = SMALL.objects().collect();
    assert_eq!(objects.len(), 7 + 3 + 5 * Synthetic::OBJECTS_PER_APPLICATION);
    assert_eq!(resolved_references(&objects), 5 * 15);

    let namespaced = objects.iter().filter(|object| object["spec"]["scope"] == "Namespaced");
    let defined: HashSet<_> = namespaced.map(|crd| &crd["spec"]["names"]["kind"]).collect();
    let instances = objects.iter().filter(|object| object["apiVersion"].as_str().unwrap().contains("example.com"));
    assert_eq!(instances.map(|object| &object["kind"]).collect::<HashSet<_>>(), defined);
}

#[test]
fn both_files_hold_the_same_list() {
    let folder = tempfile::tempdir().unwrap();
    let (json, yaml) = (folder.path().join("list.json"), folder.path().join("list.yaml"));
    SMALL.write_json(&json).unwrap();
    SMALL.write_yaml(&yaml).unwrap();

    let expected = json!({"apiVersion": "v1", "kind": "List", "items": SMALL.objects().collect::<Vec<_>>()});
    assert_eq!(serde_json::from_slice::<Value>(&fs::read(json).unwrap()).unwrap(), expected);
    assert_eq!(serde_saphyr::from_slice::<Value>(&fs::read(yaml).unwrap()).unwrap(), expected);
}

#[test]
#[ignore = "needs a control plane"]
fn a_real_server_accepts_it() {
    let cluster = Cluster::start();
    let api = cluster.api();
    SMALL.create_in(&api);

    let kinds = [("apps/v1", "Deployment"), ("apps/v1", "ReplicaSet"), ("v1", "Pod")];
    let workloads = kinds.map(|(api_version, kind)| api.list(api_version, kind, "")).concat();
    assert_eq!(resolved_references(&workloads), 5 * 12);
    assert_eq!(api.list("operator0.example.com/v1", "Gadget0", "").len(), 2);
}
