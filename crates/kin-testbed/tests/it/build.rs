use kin_testbed::build::{config_map, deployment, object};
use kin_testbed::{Build, path_of};
use serde_json::json;

#[test]
fn a_uid_depends_on_the_coordinates_but_not_the_version() {
    let uid = |api_version, name| object(api_version, "Widget", "shop", name)["metadata"]["uid"].clone();
    assert_eq!(uid("example.com/v1", "a"), uid("example.com/v2", "a"));
    assert_ne!(uid("example.com/v1", "a"), uid("example.com/v1", "b"));
    assert_ne!(uid("example.com/v1", "a"), uid("other.example.com/v1", "a"));
}

#[test]
fn edits_accumulate() {
    let built = config_map("shop", "settings")
        .controlled_by(&deployment("shop", "web", 1).with_uid("1"))
        .owned_by(&config_map("shop", "base").with_uid("2"))
        .with_label("a", "b")
        .with_label("c", "d")
        .with_finalizer("example.com/hold")
        .with(json!({"metadata": {"uid": null}}));
    let expected = json!({
        "name": "settings",
        "namespace": "shop",
        "labels": {"a": "b", "c": "d"},
        "finalizers": ["example.com/hold"],
        "ownerReferences": [
            {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web", "uid": "1",
             "controller": true, "blockOwnerDeletion": true},
            {"apiVersion": "v1", "kind": "ConfigMap", "name": "base", "uid": "2"},
        ],
    });
    assert_eq!(built["metadata"], expected);
}

#[test]
fn paths_use_the_plural_of_the_kind() {
    assert_eq!(path_of(&object("v1", "Endpoints", "shop", "web")), "/api/v1/namespaces/shop/endpoints/web");
    for (kind, plural) in [("Ingress", "ingresses"), ("Policy", "policies"), ("Gateway", "gateways")] {
        assert_eq!(path_of(&object("example.com/v1", kind, "", "a")), format!("/apis/example.com/v1/{plural}/a"));
    }
}
