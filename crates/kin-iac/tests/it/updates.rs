use kin_iac::State;
use serde_json::{Value, json};

use crate::fixtures::*;

fn is_doubted(plan: Value) -> bool {
    let impact = review(plan, &State::default()).impact;
    assert_eq!(codes(&impact) == ["update_may_delete"], !impact.complete);
    !impact.complete
}

fn terraform(address: &str, before: Value, after: Value) -> bool {
    let change = json!({"actions": ["update"], "before": before, "after": after});
    is_doubted(json!({"format_version": "1.2", "resource_changes": [{"address": address, "change": change}]}))
}

fn pulumi(types: &str, before: Value, after: Value) -> bool {
    let [old, new] = [before, after].map(|inputs| resource(types, "x", json!({"inputs": inputs})));
    is_doubted(json!({"steps": [{"op": "update", "urn": urn(types, "x"), "oldState": old, "newState": new}]}))
}

#[test]
fn a_scale_down_that_deletes_claims_is_not_complete() {
    for (replicas, policy, expected) in [(1, "Delete", true), (2, "Delete", false), (1, "Retain", false)] {
        let typed = |count: u8| {
            let policy = json!([{"when_scaled": policy}]);
            json!({"spec": [{"replicas": count.to_string(), "persistent_volume_claim_retention_policy": policy}]})
        };
        let body = |count: u8| {
            let spec = json!({"replicas": count, "persistentVolumeClaimRetentionPolicy": {"whenScaled": policy}});
            json!({"apiVersion": "apps/v1", "kind": "StatefulSet", "spec": spec})
        };
        let wrapped = |count| json!({"manifest": body(count)});
        assert_eq!(terraform("kubernetes_stateful_set_v1.s", typed(2), typed(replicas)), expected);
        assert_eq!(terraform("kubernetes_manifest.s", wrapped(2), wrapped(replicas)), expected);
        assert_eq!(pulumi("kubernetes:apps/v1:StatefulSet", body(2), body(replicas)), expected);
    }
}

#[test]
fn a_helm_upgrade_is_not_complete() {
    assert!(terraform("helm_release.r", json!({"version": "1"}), json!({"version": "2"})));
    assert!(pulumi("kubernetes:helm.sh/v3:Release", json!({"version": "1"}), json!({"version": "2"})));
    assert!(!pulumi(MAP, json!({}), json!({})));
}
