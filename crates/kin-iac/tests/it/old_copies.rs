use kin_iac::State;
use serde_json::{Value, json};

use crate::fixtures::*;

fn change(address: &str, deposed: Option<&str>, action: &str, before: Value) -> Value {
    json!({"address": address, "deposed": deposed, "change": {"actions": [action], "before": before}})
}

fn plan(changes: &[Value]) -> Review {
    review(json!({"format_version": "1.2", "resource_changes": changes}), &State::default())
}

fn cleanup(types: &str, name: &str, id: &str) -> Value {
    let old = resource(types, name, json!({"id": id, "delete": true, "provider": on("p")}));
    json!({"op": "delete", "urn": urn(types, name), "oldState": old})
}

#[test]
fn each_deposed_copy_leads_to_its_own_object() {
    let copy = |key, action, name| change("kubernetes_namespace.n", key, action, json!({"metadata": [{"name": name}]}));
    let review = plan(&[copy(None, "no-op", "now"), copy(Some("1"), "delete", "a"), copy(Some("2"), "delete", "b")]);
    assert_eq!(fates(&review.impact), ["deleted kubernetes_namespace.n", "deleted kubernetes_namespace.n#old2"]);
    assert_eq!(targets(&review.impact), ["/a", "/b"]);
}

#[test]
fn an_old_copy_goes_though_the_current_one_is_kept() {
    let copy = |key, action| change("aws_s3_bucket.b", key, action, json!({}));
    let review = plan(&[copy(None, "forget"), copy(Some("1"), "delete")]);
    assert_eq!(fates(&review.impact), ["deleted aws_s3_bucket.b#old!", "kept aws_s3_bucket.b"]);
    assert!(review.changes[0].data_loss);
}

#[test]
fn an_old_copy_is_not_taken_for_half_of_a_new_replace() {
    let current = resource(MAP, "m", json!({"id": "ns/now"}));
    let replace = json!({"op": "replace", "urn": urn(MAP, "m"), "oldState": current});
    let steps = [cleanup(MAP, "m", "ns/a"), cleanup(MAP, "m", "ns/a"), replace, cleanup(MAP, "m", "ns/b")];
    assert_eq!(targets(&review(json!({"steps": steps}), &export(&[current])).impact), ["ns/now", "ns/a", "ns/b"]);
}

#[test]
fn an_old_cluster_is_lost_without_what_is_on_the_new_one() {
    let map = resource(MAP, "m", json!({"provider": on("p")}));
    let state = export(&[resource(CLUSTER, "c", json!({})), provider("p", &["c"]), map]);
    let review = review(json!({"steps": [cleanup(CLUSTER, "c", "old")]}), &state);
    assert_eq!(fates(&review.impact), ["deleted c"]);
    assert!(review.changes[0].cluster_loss);
}

#[test]
fn an_old_namespace_takes_its_contents_for_certain_only_through_the_current_provider() {
    let state = export(&[provider("p", &[]), resource(MAP, "m", json!({"id": "ns/m", "provider": on("p")}))]);
    let steps = [cleanup("kubernetes:core/v1:Namespace", "n", "ns"), cleanup(PROVIDER, "p", "old")];
    assert_eq!(fates(&review(json!({"steps": steps[..1]}), &state).impact), ["deleted m<n", "deleted n"]);
    assert_eq!(fates(&review(json!({"steps": steps}), &state).impact), ["deleted n", "deleted p", "possible m<n"]);
}
