//! The impact of a plan goes by what the plan itself applies first.

use kin_testbed::Build;
use kin_testbed::build::{Scope, config_map, crd, deployment, namespace, object, pod};
use serde_json::{Value, json};

use super::outcome;
use super::upgrade::{breaks, plan, upgrade};
use crate::impact::effect;
use crate::impact::objects::{claim, service, volume, widget};

fn reading(config: &str) -> Value {
    let volumes = json!([{"name": "a", "configMap": {"name": config}}]);
    deployment("n", "web", 1).with(json!({"spec": {"template": {"spec": {"volumes": volumes}}}}))
}

/// Its ReplicaSet and its Pod.
fn rolled_out(deployment: &Value) -> [Value; 2] {
    let set = object("apps/v1", "ReplicaSet", "n", "web-1").with(json!({"spec": deployment["spec"]}));
    let pod = pod("n", "web-1-a").with(deployment["spec"]["template"].clone()).controlled_by(&set);
    [set.controlled_by(deployment), pod]
}

fn labelled(name: &str, app: &str) -> Value {
    let labels = json!({"app": app});
    let spec = json!({"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}}});
    deployment("n", name, 1).with(json!({"spec": spec}))
}

fn selecting(app: &str) -> Value {
    service("n", "web").with(json!({"spec": {"selector": {"app": app}}}))
}

#[test]
fn a_pruned_claim_meets_the_new_reclaim_policy() {
    let data = claim("n", "data", "pv");
    let after = |old, new| upgrade(&[&data, &volume(&data, old)], &[], &[&volume(&data, new)], "--fail-on data-loss");
    let lost = after("Retain", "Delete");
    assert_eq!((&effect(&lost.json()["impact"], "PersistentVolume/pv")["replaced"], lost.status), (&Value::Null, 3));
    assert_eq!(after("Delete", "Retain").status, 0);
}

#[test]
fn a_replaced_claim_may_meet_either_policy() {
    let data = claim("n", "data", "pv");
    let wider = data.clone().with(json!({"spec": {"accessModes": ["ReadWriteMany"]}}));
    for (old, new) in [("Delete", "Retain"), ("Retain", "Delete")] {
        let run = plan(&[data.clone(), volume(&data, old)], &[&wider, &volume(&data, new)], "");
        assert_eq!(effect(&run.json()["impact"], "PersistentVolume/pv")["dataLoss"], true, "{old}");
    }
}

#[test]
fn a_released_volume_goes_once_its_policy_is_delete() {
    let data = claim("n", "data", "pv");
    let released = volume(&data, "Retain").with(json!({"status": {"phase": "Released"}}));
    let run = plan(&[released], &[&volume(&data, "Delete")], "");
    assert_eq!(effect(&run.json()["impact"], "PersistentVolume/pv")["dataLoss"], true);
}

#[test]
fn a_renamed_config_map_breaks_only_what_still_needs_the_old_one() {
    let (old, new, web) = (config_map("n", "cfg-1"), config_map("n", "cfg-2"), reading("cfg-1"));
    let [set, pod] = rolled_out(&web);
    let after = |web_after: Value| upgrade(&[&old, &web], &[&set, &pod], &[&new, &web_after], "--fail-on breaks");
    let rolling = after(reading("cfg-2"));
    assert_eq!(breaks(&rolling), ["Pod/web-1-a>ConfigMap/cfg-1", "ReplicaSet/web-1>ConfigMap/cfg-1"]);
    assert_eq!(rolling.json()["impact"]["breaks"][0]["possible"], true);
    assert_eq!(after(reading("cfg-2").with(json!({"spec": {"strategy": {"type": "Recreate"}}}))).status, 0);
    assert_eq!(breaks(&after(reading("cfg-1"))).len(), 3);
    let paused = after(reading("cfg-2").with(json!({"spec": {"paused": true}})));
    assert!(breaks(&paused).contains(&"Pod/web-1-a>ConfigMap/cfg-1".into()) && paused.status == 3);
}

#[test]
fn a_new_user_of_what_is_pruned_breaks() {
    let (config, expected) = (config_map("n", "cfg"), ["Deployment/web>ConfigMap/cfg"]);
    assert_eq!(breaks(&upgrade(&[&config], &[], &[&reading("cfg")], "")), expected);
    assert_eq!(breaks(&upgrade(&[&config, &reading("other")], &[], &[&reading("cfg")], "")), expected);
    let replaced = reading("cfg").with(labelled("web", "new"));
    assert_eq!(breaks(&upgrade(&[&config, &reading("other")], &[], &[&replaced], "")), expected);
}

#[test]
fn a_service_follows_the_labels_that_pods_will_have() {
    let (web, front) = (labelled("web", "a"), selecting("a"));
    let [set, running] = rolled_out(&web);
    let after = |manifests: &[&Value]| breaks(&upgrade(&[&web, &front], &[&set, &running], manifests, ""));
    assert_eq!(after(&[&labelled("web", "b"), &front]), ["Service/web>Deployment/web"]);
    assert_eq!(after(&[&front]), ["Service/web>Pod/web-1-a"]);
    assert_eq!(after(&[&labelled("web", "b"), &selecting("b")]), [""; 0]);
    assert_eq!(after(&[&labelled("renamed", "a"), &front]), [""; 0]);
    let other = pod("n", "other").with_label("app", "a");
    assert_eq!(breaks(&upgrade(&[&web, &front], &[&other], &[&labelled("web", "b"), &front], "")), [""; 0]);
}

#[test]
fn what_a_pruned_container_takes_does_not_come_back() {
    let sealed = |value| config_map("m", "cfg").with(json!({"immutable": true, "data": {"a": value}}));
    let (definition, one) = (crd("example.io", "Widget", Scope::Namespaced), widget("n", "w"));
    let members = [&namespace("m"), &sealed("1"), &definition, &one];
    for config in [sealed("1"), sealed("2")] {
        let answer = upgrade(&members, &[], &[&config, &one], "").json();
        for object in ["ConfigMap/cfg", "Widget/w"] {
            let effect = effect(&answer["impact"], object);
            assert_eq!((&effect["fate"], &effect["replaced"]), (&json!("deleted"), &Value::Null));
        }
    }
}

#[test]
fn new_owners_are_a_doubt() {
    let (owner, child) = (config_map("n", "owner"), config_map("n", "child"));
    let run = upgrade(&[&owner, &child], &[], &[&child.clone().owned_by(&owner)], "");
    assert!(outcome(&run.json(), "ConfigMap/child").starts_with("update?"));
}

#[test]
fn a_new_reference_that_leads_nowhere_breaks() {
    let dump = [reading("cfg"), config_map("n", "cfg"), config_map("n", "other")];
    assert_eq!(breaks(&plan(&dump, &[&reading("typo")], "")), ["Deployment/web>ConfigMap/typo"]);
    assert_eq!(breaks(&plan(&dump, &[&reading("other")], "")), [""; 0]);
}

#[test]
fn a_new_object_that_points_at_nothing_breaks() {
    let dump = [namespace("n")];
    assert_eq!(breaks(&plan(&dump, &[&reading("typo")], "")), ["Deployment/web>ConfigMap/typo"]);
    assert_eq!(breaks(&plan(&dump, &[&reading("cfg"), &config_map("n", "cfg")], "")), [""; 0]);
    assert_eq!(breaks(&plan(&dump, &[&reading("kube-root-ca.crt")], "")), [""; 0]);
}

#[test]
fn a_secret_that_the_input_has_issued_is_not_missing() {
    let ingress = object("networking.k8s.io/v1", "Ingress", "n", "web");
    let ingress = ingress.with(json!({"spec": {"tls": [{"secretName": "tls"}]}}));
    let external = object("external-secrets.io/v1", "ExternalSecret", "n", "tls");
    let elsewhere = external.clone().with(json!({"spec": {"target": {"name": "other"}}}));
    let after = |manifests: &[&Value]| {
        breaks(&plan(&[external.clone().with(json!({"metadata": {"name": "a"}}))], manifests, ""))
    };
    assert_eq!(after(&[&ingress, &elsewhere]), ["Ingress/web>Secret/tls"]);
    assert_eq!(after(&[&ingress, &external]), [""; 0]);
    assert_eq!(after(&[&ingress.with_annotation("cert-manager.io/issuer", "a")]), [""; 0]);
}

#[test]
fn a_new_selector_that_finds_no_pod_breaks() {
    let dump = [selecting("a"), pod("n", "one").with_label("app", "a"), pod("n", "two").with_label("app", "b")];
    assert_eq!(breaks(&plan(&dump, &[&selecting("typo")], "")), ["Service/web>Pod/one"]);
    assert_eq!(breaks(&plan(&dump, &[&selecting("b")], "")), [""; 0]);
}

#[test]
fn a_remedy_that_the_manifests_would_undo_asks_for_them_to_change() {
    let data = claim("n", "data", "pv");
    let doomed = volume(&data, "Delete");
    let remedy =
        |manifest: &Value| upgrade(&[&data], &[&doomed], &[manifest], "").json()["impact"]["remedies"][0].clone();
    let undone = remedy(&doomed);
    assert_eq!(undone["summary"], "set the reclaim policy to Retain, in the manifests too, or they undo it");
    assert_eq!((&undone["needsSource"], undone["steps"].as_array().unwrap().len()), (&json!(true), 1));
    assert_eq!(remedy(&config_map("n", "other"))["summary"], "set the reclaim policy to Retain");
}
