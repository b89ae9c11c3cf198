use kin_testbed::build::{Scope, config_map, crd, namespace, object, pod};
use kin_testbed::{ALL_CONTROLLERS, Build, Cluster, Propagation, User, rule, until};
use serde_json::{Value, json};

use crate::impact::collector::graph;
use crate::impact::objects::{FOREIGN, api_service, claim, mounting, scheduled_pod, terminating, widget};
use crate::support::{kin_at, kin_on, label};

fn why(objects: &[Value], args: &str) -> Value {
    kin_on(objects, &format!("why {args} --complete -o json")).json()
}

fn causes(answer: &Value) -> Vec<String> {
    let cause = |blocker: &Value| format!("{} {}", label(&blocker["object"]), blocker["obstacle"].as_str().unwrap());
    answer["blockers"].as_array().unwrap().iter().map(cause).collect()
}

#[test]
fn only_root_causes_are_named() {
    for (text, expected) in [
        ("a", &[][..]),
        (
            "a foregroundDeletion dying; b<a foregroundDeletion dying; c<b fin dying; d<a~ fin dying",
            &["ConfigMap/c finalizer"],
        ),
        ("a foregroundDeletion dying; b<a?", &["ConfigMap/b bad_reference"]),
        ("a foregroundDeletion dying; B<a", &["ClusterRole/B bad_reference"]),
        ("a foregroundDeletion dying; b<a", &["ConfigMap/b pending"]),
        ("a foregroundDeletion dying", &["ConfigMap/a pending"]),
        ("a<a foregroundDeletion dying", &["ConfigMap/a deadlock"]),
        ("a<b foregroundDeletion dying; b<a foregroundDeletion dying", &["ConfigMap/a deadlock"]),
        ("a foregroundDeletion dying; b<a foregroundDeletion dying; c<a,b fin dying", &["ConfigMap/c finalizer"]),
    ] {
        assert_eq!(causes(&why(&graph(text), "cm/a")), expected, "{text}");
    }
}

#[test]
fn a_blocker_younger_than_the_deletion_is_being_recreated() {
    let mut objects = graph("a foregroundDeletion dying; b<a");
    objects[1]["metadata"]["creationTimestamp"] = "2026-03-02T00:00:00Z".into();
    let answer = why(&objects, "cm/a");
    assert_eq!(causes(&answer), ["ConfigMap/b recreated"]);
    assert!(answer["blockers"][0]["reason"].as_str().unwrap().contains("is recreating it"));
}

#[test]
fn a_pod_does_not_hold_a_claim_that_has_lost_its_protection() {
    let data = terminating(claim("a", "data", "").with_finalizer(FOREIGN));
    let user = mounting(scheduled_pod("a", "user", "n1"), "data");
    assert_eq!(causes(&why(&[data, user], "pvc/data")), ["PersistentVolumeClaim/data finalizer"]);
}

#[test]
fn a_manager_of_another_cluster_may_wait_for_something_there() {
    let application = object("argoproj.io/v1alpha1", "Application", "argocd", "app")
        .with_finalizer("resources-finalizer.argocd.argoproj.io")
        .with(json!({"spec": {"destination": {"name": "spoke"}}}));
    let answer = why(&[terminating(application)], "application/app");
    assert_eq!(causes(&answer), ["Application/app unseen"]);
    assert_eq!(answer["warnings"][0]["code"], "remote_manager");
}

#[test]
fn a_claim_waits_for_its_pod_and_a_pod_for_its_kubelet() {
    let data = terminating(claim("a", "data", "").with_finalizer("kubernetes.io/pvc-protection"));
    let user = mounting(scheduled_pod("a", "user", "n1"), "data");
    assert_eq!(causes(&why(&[data.clone(), user.clone()], "pvc/data")), ["Pod/user in_use"]);
    assert_eq!(causes(&why(&[data, terminating(user)], "pvc/data")), ["Pod/user kubelet"]);
}

#[test]
fn what_waits_behind_a_namespaces_pods_is_no_cause() {
    let objects =
        [terminating(namespace("a")), terminating(pod("a", "slow").with_finalizer(FOREIGN)), config_map("a", "next")];
    assert_eq!(causes(&why(&objects, "ns/a")), ["Pod/slow finalizer"]);
}

fn reporting(message: &str) -> Value {
    let condition = json!({"type": "NamespaceDeletionContentFailure", "status": "True", "message": message});
    terminating(namespace("a")).with(json!({"status": {"conditions": [condition]}}))
}

#[test]
fn a_refusal_by_admission_is_a_cause() {
    let message = "Failed to delete all resource types, 1 remaining: ValidatingAdmissionPolicy 'p' denied request: no";
    let answer = why(&[reporting(message), config_map("a", "locked")], "ns/a");
    assert_eq!(causes(&answer), ["ConfigMap/locked pending", "Namespace/a refused"]);
}

#[test]
fn with_no_subject_everything_stuck_is_explained() {
    let held = |namespace| terminating(config_map(namespace, "held").with_finalizer(FOREIGN));
    let objects = [held("a"), held("b"), terminating(namespace("a")), config_map("b", "fine")];
    assert_eq!(why(&objects, "")["terminating"].as_array().unwrap().len(), 3);
    assert_eq!(causes(&why(&objects, "")).len(), 2);
    assert_eq!(label(&why(&objects, "-n a")["blockers"][0]["blocks"]), "Namespace/a");
    assert!(kin_on(&objects, "why cm/fine").stdout.starts_with("Nothing here is terminating."));
}

#[test]
fn the_forcible_command_comes_last_with_its_price_and_is_safe_to_paste() {
    let held = terminating(config_map("a", "held").with_finalizer("x'; rm -r $HOME #"));
    let text = kin_on(&[held], "why cm/held").stdout;
    let at = |part| text.find(part).unwrap_or_else(|| panic!("no {part} in {text}"));
    assert!(at("Next step") < at("Last resort") && at("Last resort") < at("Its price"));
    assert!(text.contains(r#""x'\''; rm -r $HOME #""#), "{text}");
}

#[test]
#[ignore = "needs a control plane"]
fn a_real_namespace_is_explained_and_the_command_frees_it() {
    let cluster = Cluster::start();
    let api = cluster.api();
    api.create(&crd("example.io", "Widget", Scope::Namespaced));
    let stuck = api.create(&namespace("stuck"));
    // The server tracks no later writer of an object that was created without any field.
    let held = api.create(&widget("stuck", "w").with(json!({"spec": {"size": 1}})));
    let finalizers = json!({"metadata": {"finalizers": [FOREIGN]}}).to_string();
    let patch =
        ["patch", "widget/w", "-n", "stuck", "--type=merge", "--field-manager=widget-operator", "-p", &finalizers];
    assert!(cluster.kubectl().args(patch).output().unwrap().status.success());
    cluster.grant_cluster_wide(User::Tenant, &[rule(&[""], &["namespaces"], &["get"])]);
    cluster.start_controllers(ALL_CONTROLLERS);
    api.delete(&stuck, Propagation::Background);
    until("the controller reports", || api.get(&stuck).unwrap().to_string().contains("finalizers remaining"));
    let ask = |user| kin_at(cluster.kubeconfig(user), "why ns/stuck -o json").json();

    let answer = ask(User::Admin);
    assert_eq!(causes(&answer), ["Widget/w finalizer"]);
    let blocker = &answer["blockers"][0];
    assert_eq!((&blocker["finalizer"], &blocker["addedBy"]), (&json!(FOREIGN), &json!("widget-operator")));
    assert_eq!(blocker["since"], api.get(&held).unwrap()["metadata"]["deletionTimestamp"]);
    assert!(ask(User::Tenant)["blockers"].as_array().unwrap().iter().any(|blocker| blocker["finalizer"] == FOREIGN));

    let dead = api.create(&api_service("metrics.example.io", "default", "absent"));
    until("the API is unavailable", || {
        causes(&ask(User::Admin)).contains(&"APIService/v1.metrics.example.io unavailable_api".into())
    });
    assert_eq!(causes(&ask(User::Admin)).len(), 2, "the Namespace's conditions only repeat the Widget");
    api.delete(&dead, Propagation::Background);

    let command = blocker["lastResort"]["command"].as_str().unwrap().replace('\'', "");
    assert!(cluster.kubectl().args(command.split(' ').skip(1)).output().unwrap().status.success());
    until("the namespace is gone", || api.get(&stuck).is_none());
}

#[test]
fn a_dead_conversion_webhook_is_named() {
    let message =
        "Failed to delete all resource types, 1 remaining: conversion webhook for example.io/v1, Kind=Widget failed";
    let stuck = terminating(namespace("a")).with(json!({"status": {"conditions": [{"type": "NamespaceDeletionContentFailure", "status": "True", "message": message}]}}));
    let webhook = json!({"spec": {"conversion": {"webhook": {"clientConfig": {"service": {"namespace": "ops", "name": "convert"}}}}}});
    let objects =
        [stuck, crd("example.io", "Widget", Scope::Namespaced).with(webhook), object("v1", "Service", "ops", "other")];
    let answer = why(&objects, "ns/a");
    assert_eq!(causes(&answer), ["CustomResourceDefinition/widgets.example.io conversion_webhook"]);
    assert!(answer["blockers"][0]["reason"].as_str().unwrap().ends_with("Service ops/convert, no longer exists"));
}
