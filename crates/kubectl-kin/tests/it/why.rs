use std::net::TcpListener;

use kin_testbed::answers::{causes, warnings};
use kin_testbed::build::{Scope, config_map, crd, crd_with_versions, deployment, namespace, object};
use kin_testbed::{ALL_CONTROLLERS, Build, Cluster, Propagation, User, rule, until};
use serde_json::{Value, json};

use crate::impact::effect;
use crate::impact::objects::{FOREIGN, api_service, claim, terminating, volume, widget};
use crate::support::{command, kin_at, kin_on, run};

#[test]
fn a_subject_that_is_not_terminating_is_said_not_to_be() {
    let objects = [terminating(config_map("b", "held").with_finalizer(FOREIGN)), config_map("b", "fine")];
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
fn a_dead_api_is_one_cause_and_as_old_as_its_outage() {
    let outage = json!({"type": "Available", "status": "False", "lastTransitionTime": "2026-05-31T23:00:00Z"});
    let dead = api_service("metrics.example.io", "default", "absent").with(json!({"status": {"conditions": [outage]}}));
    let dump = tempfile::NamedTempFile::new().unwrap();
    serde_json::to_writer(&dump, &[dead, terminating(namespace("a")), terminating(namespace("b"))]).unwrap();
    let answer = run(command("why --complete -o json --from").arg(dump.path()), b"").json();
    assert_eq!(causes(&answer), ["APIService/v1.metrics.example.io unavailable_api"]);
    let blocker = &answer["blockers"][0];
    assert_eq!([&blocker["blocks"]["name"], &blocker["alsoBlocks"][0]["name"]], ["a", "b"]);
    assert_eq!(blocker["since"], "2026-05-31T23:00:00Z");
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

fn held_widget(name: &str) -> Value {
    terminating(widget("a", name).with_finalizer(FOREIGN))
}

#[test]
fn the_data_that_a_last_resort_destroys_is_printed() {
    let data = claim("a", "data", "disk").owned_by(&held_widget("w"));
    let objects = [held_widget("w"), volume(&data, "Delete"), data];
    let text = kin_on(&objects, "why widget/w --complete").stdout;
    assert!(text.contains("DATA LOSS    PersistentVolume/disk: 1Gi of claim a/data"), "{text}");
}

#[test]
fn a_last_resort_admits_what_it_cannot_see() {
    let text = kin_on(&[held_widget("w")], "why widget/w").stdout;
    assert!(text.contains("It releases  perhaps objects or data that kin cannot see"), "{text}");
}

#[test]
fn a_cause_whose_last_resort_loses_data_is_never_folded() {
    let mut objects: Vec<_> = (0..9).map(|at| held_widget(&format!("w{at}"))).collect();
    let data = claim("a", "data", "disk").owned_by(&objects[8]);
    objects.extend([volume(&data, "Delete"), data]);
    let text = kin_on(&objects, "why --complete").stdout;
    assert!(text.contains("… and likewise") && text.contains("PersistentVolume/disk"), "{text}");
}

#[test]
fn a_managers_controller_is_called_gone_or_down_only_on_proof() {
    let inventory = json!({"entries": [{"id": "a_member__ConfigMap", "v": "v1"}]});
    let manager = object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "a", "k")
        .with_finalizer("finalizers.fluxcd.io")
        .with(json!({"spec": {"prune": true}, "status": {"inventory": inventory}}));
    let stuck = [terminating(manager), config_map("a", "member")];
    let with_ready = |ready: u32| {
        let status = json!({"status": {"replicas": 1, "readyReplicas": ready}});
        [&stuck[..], &[deployment("flux-system", "kustomize-controller", 1).with(status)]].concat()
    };
    let text = |objects: &[Value], flags: &str| kin_on(objects, &format!("why kustomization/k {flags}")).stdout;
    let gone = text(&stuck, "--complete");
    assert!(gone.contains("no Deployment or StatefulSet named kustomize-controller"), "{gone}");
    assert!(gone.contains("Last resort") && !gone.contains("wait a moment") && !gone.contains("It releases"), "{gone}");
    assert!(text(&with_ready(0), "--complete").contains("no Pod of "));
    assert!(!text(&with_ready(1), "--complete").contains("kustomize-controller"));
    assert!(!text(&stuck, "").contains("kustomize-controller"));
}

fn converted_through(client: Value) -> Value {
    let webhook = json!({"conversionReviewVersions": ["v1"], "clientConfig": client});
    crd_with_versions("example.io", "Widget", Scope::Namespaced, &["v1", "v2"])
        .with(json!({"spec": {"conversion": {"strategy": "Webhook", "webhook": webhook}}}))
}

#[test]
#[ignore = "needs a control plane"]
fn a_real_namespace_never_finishes_behind_a_dead_conversion_webhook() {
    let cluster = Cluster::start();
    let api = cluster.api();
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let stuck = api.create(&namespace("stuck"));
    let definition = api.create(&crd("example.io", "Widget", Scope::Namespaced));
    api.create(&widget("stuck", "w"));
    // The instance stays stored as v1, and v2 becomes the preferred version.
    let converted = converted_through(json!({"url": format!("https://{closed}/convert")}));
    api.merge_patch(&definition, json!({"spec": converted["spec"]}));
    let list = || api.call("GET", "/apis/example.io/v2/namespaces/stuck/widgets", &[], None);
    until("the conversion fails", || list().text().contains("conversion webhook"));
    // These read from the cache, which the server can no longer fill.
    for question in ["tree -n stuck -o json", "audit -n stuck -o json"] {
        let said = warnings(&kin_at(cluster.kubeconfig(User::Admin), question).json(), "list_failed");
        assert_eq!(said, "a list failed: the conversion webhook of Widget.example.io is not working", "{question}");
    }
    // One that takes the call and never answers keeps the server itself waiting.
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let hanging = converted_through(json!({"url": format!("https://{}/convert", silent.local_addr().unwrap())}));
    api.merge_patch(&definition, json!({"spec": hanging["spec"]}));
    let said = warnings(&kin_at(cluster.kubeconfig(User::Admin), "tree -n stuck -o json").json(), "list_failed");
    assert!(said.contains("the conversion webhook of Widget.example.io does not answer in time"), "{said}");
    api.merge_patch(&definition, json!({"spec": converted["spec"]}));
    drop(silent);

    cluster.start_controllers(ALL_CONTROLLERS);
    let ask = |question: &str| kin_at(cluster.kubeconfig(User::Admin), &format!("{question} ns/stuck -o json")).json();

    let predicted = ask("impact");
    assert_eq!(effect(&predicted, "Namespace/stuck")["fate"], "stuck", "{predicted}");
    api.delete(&stuck, Propagation::Background);
    until("the controller fails", || api.get(&stuck).unwrap().to_string().contains("ContentDeletionFailed"));
    let answer = ask("why");
    assert_eq!(causes(&answer), ["CustomResourceDefinition/widgets.example.io conversion_webhook"], "{answer}");

    api.merge_patch(&definition, json!({"spec": {"conversion": {"strategy": "None", "webhook": null}}}));
    until("the namespace is gone", || api.get(&stuck).is_none());
}
