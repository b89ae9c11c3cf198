//! The claims that a StatefulSet deletes when it is scaled down.

use kin_testbed::Build;
use kin_testbed::build::object;
use serde_json::{Value, json};

use super::outcome;
use super::upgrade::{plan, plan_text};
use crate::impact::objects::{claim, mounting, scheduled_pod, stateful_set, volume};
use crate::impact::{effect, fates};
use crate::support::{command, run};

fn set(replicas: Value, when_scaled: &str) -> Value {
    let policy = json!({"whenScaled": when_scaled});
    let spec = json!({"replicas": replicas, "persistentVolumeClaimRetentionPolicy": policy});
    stateful_set("n", "db", "Retain").with(json!({"spec": spec}))
}

/// Two replicas, and the claim of a third that was scaled away earlier.
fn running(set: Value) -> Vec<Value> {
    let mut dump = Vec::new();
    for ordinal in 0..3 {
        let name = format!("data-db-{ordinal}");
        let data = claim("n", &name, &format!("pv-{ordinal}"));
        let pod = mounting(scheduled_pod("n", &format!("db-{ordinal}"), "node"), &name).controlled_by(&set);
        dump.extend([volume(&data, "Delete"), data].into_iter().chain((ordinal < 2).then_some(pod)));
    }
    dump.push(set);
    dump
}

#[test]
fn the_dropped_replicas_lose_their_claims() {
    let dump = running(set(json!(2), "Delete"));
    let run = plan(&dump, &[&set(json!(1), "Delete")], "--fail-on data-loss");
    let answer = run.json();
    assert_eq!((fates(&answer["impact"]).as_str(), run.status), ("data-db-1=deleted db-1=deleted pv-1=deleted", 3));
    assert_eq!(outcome(&answer, "PersistentVolumeClaim/data-db-1"), "delete");
    assert_eq!(effect(&answer["impact"], "Pod/db-1")["recreatedBy"], Value::Null);

    let shifted = set(json!(2), "Delete").with(json!({"spec": {"ordinals": {"start": 1}}}));
    assert_eq!(fates(&plan(&dump, &[&shifted], "").json()["impact"]), "data-db-0=deleted db-0=deleted pv-0=deleted");
}

#[test]
fn the_new_policy_decides() {
    let status = |old, replicas: u32, new| {
        plan(&running(set(json!(2), old)), &[&set(json!(replicas), new)], "--fail-on data-loss,delete").status
    };
    assert_eq!(status("Retain", 0, "Delete"), 3);
    assert_eq!([status("Delete", 0, "Retain"), status("Retain", 2, "Delete"), status("Delete", 3, "Delete")], [0; 3]);
}

#[test]
fn a_manifest_without_replicas_scales_to_one_if_its_applier_set_them() {
    let (two, unstated) = (set(json!(2), "Delete"), set(Value::Null, "Delete"));
    let after = |live: Value| plan(&running(live), &[&unstated], "--fail-on data-loss");
    let applied = |copy: &Value| {
        two.clone().with_annotation("kubectl.kubernetes.io/last-applied-configuration", &copy.to_string())
    };
    assert_eq!(effect(&after(applied(&two)).json()["impact"], "PersistentVolume/pv-1")["dataLoss"], true);
    assert_eq!(after(applied(&unstated)).status, 0);
    let untold = after(two.clone());
    assert_eq!((outcome(&untold.json(), "StatefulSet/db").as_str(), untold.status), ("unchanged?", 3));
    assert!(plan_text(&running(two.clone()), &unstated.to_string(), "").stdout.contains("leaves out spec.replicas"));
}

#[test]
fn a_scale_down_whose_claims_are_unseen_passes_no_gate() {
    let dump = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&dump, set(json!(2), "Delete").to_string()).unwrap();
    let mut partial = command("plan -f - -n n --fail-on delete --from");
    assert_eq!(run(partial.arg(dump.path()), set(json!(1), "Delete").to_string().as_bytes()).status, 3);
}

#[test]
fn an_autoscaler_that_would_scale_claims_away_passes_no_gate() {
    let status = |when_scaled, most: u32| {
        let target = json!({"apiVersion": "apps/v1", "kind": "StatefulSet", "name": "db"});
        let autoscaler = object("autoscaling/v2", "HorizontalPodAutoscaler", "n", "db")
            .with(json!({"spec": {"scaleTargetRef": target, "maxReplicas": most}}));
        plan(&running(set(json!(2), when_scaled)), &[&autoscaler], "--fail-on data-loss").status
    };
    assert_eq!([status("Delete", 1), status("Delete", 2), status("Retain", 1)], [3, 0, 0]);
}
