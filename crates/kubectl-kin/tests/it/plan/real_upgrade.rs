//! What a plan says goes, against what the real `helm upgrade` and the controllers then delete.

use std::collections::BTreeSet;
use std::fs;

use kin_testbed::build::{Scope, config_map, crd, object};
use kin_testbed::{Build, Cluster, GARBAGE_COLLECTOR, User, until};
use serde_json::{Value, json};

use super::outcome;
use crate::impact::objects::{claim, stateful_set};
use crate::support::{command, label, run};

const KINDS: [(&str, &str); 4] = [
    ("v1", "ConfigMap"),
    ("v1", "PersistentVolumeClaim"),
    ("v1", "Pod"),
    ("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
];

fn hook(name: &str, events: &str) -> Value {
    config_map("default", name).with_annotation("helm.sh/hook", events)
}

fn database(replicas: u32) -> Value {
    let spec = json!({"replicas": replicas, "persistentVolumeClaimRetentionPolicy": {"whenScaled": "Delete"}});
    stateful_set("default", "db", "Retain").with(json!({"spec": spec}))
}

/// The label and the UID of each object.
fn everything(cluster: &Cluster) -> BTreeSet<(String, String)> {
    let objects = KINDS.iter().flat_map(|(api_version, kind)| cluster.api().list(api_version, kind, ""));
    objects.map(|one| (super::label_of(&one), one["metadata"]["uid"].to_string())).collect()
}

#[test]
#[ignore = "needs a control plane"]
fn an_upgrade_takes_what_was_planned() {
    let cluster = Cluster::start();
    cluster.api().create(&object("v1", "ServiceAccount", "default", "default"));
    cluster.start_controllers(&[
        GARBAGE_COLLECTOR,
        "statefulset-controller",
        "persistentvolumeclaim-protection-controller",
    ]);
    cluster.wait_for_collector();
    let chart = cluster.folder().join("chart");
    let write = |folder: &str, objects: &[Value]| {
        let document = |one: &Value| format!("---\n{}\n", one.clone().with(json!({"metadata": {"uid": null}})));
        fs::create_dir_all(chart.join(folder)).unwrap();
        fs::write(chart.join(folder).join("all.yaml"), objects.iter().map(document).collect::<String>()).unwrap();
        fs::write(chart.join("Chart.yaml"), "{apiVersion: v2, name: app, version: 1.0.0}").unwrap();
    };
    let helm = |args: &[&str]| cluster.helm().args(args).args(["-n", "default", "r"]).arg(&chart).output().unwrap();
    let plan = || {
        let mut kin = command("plan -f - -n default --prune release/r -o json --kubeconfig");
        run(kin.arg(cluster.kubeconfig(User::Admin)), &helm(&["template", "--include-crds"]).stdout).json()
    };

    let definition = crd("example.io", "Widget", Scope::Namespaced);
    let hooks = [hook("again", "pre-install,pre-upgrade"), hook("once", "pre-install"), hook("check", "test")];
    let members = ["to-install", "to-pre", "to-post"].map(|name| config_map("default", name));
    write("templates", &[&hooks[..], &members, &[database(2), definition.clone()]].concat());
    assert!(helm(&["install"]).status.success());
    until("the Pods are there", || cluster.api().list("v1", "Pod", "default").len() == 2);

    let foreign = claim("default", "foreign", "pv");
    cluster.api().create(&foreign);
    let turned = [hook("to-install", "pre-install"), hook("to-pre", "pre-upgrade"), hook("to-post", "post-upgrade")];
    let next = [&hooks[..], &turned, &[database(1)]].concat();
    write("templates", &[foreign]);
    assert!(outcome(&plan(), "PersistentVolumeClaim/foreign").starts_with("conflict"));
    assert!(String::from_utf8_lossy(&helm(&["upgrade"]).stderr).contains("invalid ownership metadata"));

    write("templates", &next);
    write("crds", &[definition]);
    let (before, planned) = (everything(&cluster), plan());
    let effects = planned["impact"]["effects"].as_array().unwrap();
    let going: BTreeSet<_> = effects.iter().map(|effect| label(&effect["object"])).collect();
    assert_eq!(going.len(), 7, "{going:?}");
    assert!(helm(&["upgrade"]).status.success());
    until("what was planned has gone", || before.difference(&everything(&cluster)).map(|(label, _)| label).eq(&going));
    let present: BTreeSet<_> = everything(&cluster).into_iter().map(|(label, _)| label).collect();
    for effect in effects {
        assert_eq!(present.contains(&label(&effect["object"])), effect["replaced"] == true, "{effect}");
    }
}
