//! `examples/shop.yaml` claims to be a complete dump of a cluster that could exist.

use std::collections::HashMap;

use kin_testbed::{Build, Cluster, path_of};
use serde_json::{Value, json};

fn shop() -> Vec<Value> {
    serde_saphyr::from_multiple(include_str!("../../../../examples/shop.yaml")).unwrap()
}

/// Every map in `value` that names an object by UID.
fn references(value: &Value) -> Vec<&Value> {
    match value {
        Value::Object(fields) if fields.contains_key("uid") && fields.contains_key("kind") => vec![value],
        Value::Object(fields) => fields.values().flat_map(references).collect(),
        Value::Array(items) => items.iter().flat_map(references).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn every_uid_in_the_example_names_the_right_object() {
    let shop = shop();
    let by_uid: HashMap<_, _> = shop.iter().map(|object| (&object["metadata"]["uid"], object)).collect();
    assert_eq!(by_uid.len(), shop.len());

    let references: Vec<_> = shop.iter().flat_map(references).collect();
    assert!(!references.is_empty());
    for reference in references {
        let target = by_uid[&reference["uid"]];
        assert_eq!((&target["kind"], &target["metadata"]["name"]), (&reference["kind"], &reference["name"]));
    }
}

#[test]
#[ignore = "needs a control plane"]
fn a_real_server_finds_the_example_valid() {
    let cluster = Cluster::start();
    let api = cluster.api();
    let (prerequisites, others): (Vec<_>, Vec<_>) = shop()
        .into_iter()
        .partition(|object| object["kind"] == "Namespace" || object["kind"] == "CustomResourceDefinition");
    for object in prerequisites.iter().filter(|object| api.get(object).is_none()) {
        api.create(object);
    }

    for mut object in others {
        if object["kind"] == "Service" {
            // The test cluster's Services have another address range.
            object = object.with(json!({"spec": {"clusterIP": null}}));
        } else if object["kind"] == "Job" {
            // The selector holds the Job's UID, which a create replaces.
            object["spec"]["manualSelector"] = true.into();
        }
        let path = path_of(&object);
        let (collection, _) = path.rsplit_once('/').unwrap();
        let reply = api.call("POST", &format!("{collection}?dryRun=All&fieldValidation=Strict"), &[], Some(&object));
        assert_eq!(reply.status, 201, "{path}: {}", reply.text());
    }
}
