use std::process::Command;
use std::time::Duration;

use kin_testbed::build::{Scope, config_map, crd, deployment, namespace, object, pod};
use kin_testbed::{ALL_CONTROLLERS, Build, Cluster, Propagation, READ, User, isolate, rule, until, until_within};
use serde_json::json;

use crate::stdout;

#[test]
#[ignore = "needs a control plane"]
fn controllers_create_and_collect_dependents() {
    let cluster = Cluster::start();
    let api = cluster.api();
    api.create(&crd("example.com", "Widget", Scope::Namespaced));
    cluster.start_controllers(ALL_CONTROLLERS);
    cluster.wait_for_collector();
    cluster.wait_for_collector_of(&object("example.com/v1", "Widget", "default", "probe"));

    let widget = api.create(&object("example.com/v1", "Widget", "default", "shop"));
    let web = api.create(&deployment("default", "web", 2).controlled_by(&widget));
    until("the Deployment has its Pods", || api.list("v1", "Pod", "default").len() == 2);

    api.delete(&widget, Propagation::Orphan);
    until("the Widget is gone", || api.get(&widget).is_none());
    assert_eq!(api.get(&web).unwrap()["metadata"].get("ownerReferences"), None);

    api.delete(&web, Propagation::Foreground);
    until("the Deployment is gone", || api.get(&web).is_none());
    until("its Pods are gone", || api.list("v1", "Pod", "").is_empty());
}

#[test]
#[ignore = "needs a control plane"]
fn edits_survive_a_restart_and_nothing_survives_the_drop() {
    let cluster = Cluster::start();
    let api = cluster.api();
    let web = api.create(&pod("default", "web"));
    api.merge_patch(&web, json!({"metadata": {"labels": {"a": "1"}}}));
    api.json_patch(&web, json!([{"op": "move", "from": "/metadata/labels/a", "path": "/metadata/labels/b"}]));
    api.patch_status(&web, json!({"phase": "Running"}));

    cluster.stop_api_server();
    assert!(api.try_call("GET", "/version", &[], None).is_err());
    cluster.restart_api_server();
    let web = api.get(&web).unwrap();
    assert_eq!(web["metadata"]["labels"], json!({"b": "1"}));
    assert_eq!(web["status"]["phase"], "Running");

    let folder = cluster.folder().to_owned();
    drop(cluster);
    assert!(!folder.exists());
    assert!(api.try_call("GET", "/version", &[], None).is_err());
}

#[test]
#[ignore = "needs a control plane"]
fn users_have_only_the_rights_they_are_granted() {
    let cluster = Cluster::start();
    cluster.api().create(&namespace("shop"));
    cluster.api().create(&config_map("shop", "settings"));
    let statuses = |user| {
        ["/api/v1/namespaces/shop/configmaps", "/api/v1/configmaps"]
            .map(|path| cluster.api_as(user).call("GET", path, &[], None).status)
    };
    let readers = [rule(&[""], &["configmaps"], READ)];

    let grant = cluster.grant_in("shop", User::Tenant, &readers);
    assert_eq!((statuses(User::Tenant), statuses(User::Visitor)), ([200, 403], [403, 403]));
    cluster.grant_cluster_wide(User::Visitor, &readers);
    grant.revoke();
    assert_eq!((statuses(User::Tenant), statuses(User::Visitor)), ([403, 403], [200, 200]));

    for kubeconfig in [cluster.kubeconfig(User::Tenant), cluster.certificate_kubeconfig(User::Tenant)] {
        let whoami = ["auth", "whoami", "--output=jsonpath={.status.userInfo.username}"];
        assert_eq!(stdout(cluster.kubectl().env("KUBECONFIG", kubeconfig).args(whoami)), "tenant");
    }
    assert_eq!(stdout(cluster.helm().args(["list", "--output=json"])).trim(), "[]");
}

#[test]
#[ignore = "needs a control plane"]
#[should_panic(expected = "unknown flag: --no-such-flag")]
fn a_server_that_cannot_start_shows_its_log() {
    Cluster::start_with(&["--no-such-flag"]);
}

#[test]
fn an_isolated_command_finds_no_cluster() {
    let mut command = Command::new("/usr/bin/env");
    command.env_clear().envs([("KUBERNETES_SERVICE_HOST", "127.0.0.1"), ("https_proxy", "a"), ("KUBECONFIG", "b")]);
    assert_eq!(stdout(isolate(&mut command)), "KUBECONFIG=/dev/null\n");
}

#[test]
#[should_panic(expected = "waiting until pigs fly")]
fn a_wait_that_fails_says_what_it_was_for() {
    until_within(Duration::ZERO, "pigs fly", || false);
}
