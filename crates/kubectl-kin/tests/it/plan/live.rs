//! Manifests against a real API server.

use std::path::Path;

use kin_testbed::build::{Scope, config_map, crd, deployment, namespace, object, pod};
use kin_testbed::{Api, Build, Cluster, Fault, READ, User, rule};
use serde_json::{Value, json};

use super::cases::{self, Case, NAMESPACE, widget_definition};
use super::{change, label_of, outcome};
use crate::support::{Run, command, run};

#[test]
#[ignore = "needs a control plane"]
fn manifests_are_judged_by_the_server() {
    let cluster = Cluster::start();
    let api = cluster.api();
    api.create(&namespace(NAMESPACE));
    api.create(&object("v1", "ServiceAccount", NAMESPACE, "default"));
    api.create(&widget_definition());
    let cases = cases::all();
    cases.iter().for_each(|case| set_up(&api, case));

    every_edit_is_classified_and_nothing_is_written(&cluster, &cases);
    the_table_agrees_for_a_reader_and_on_a_dump(&cluster, &cases);
    a_conflict_names_the_manager_and_hides_nothing(&cluster);
    what_needs_another_part_of_the_input_is_a_create(&cluster);
    a_full_quota_does_not_make_a_replace_invalid(&cluster);
    a_failing_server_leaves_the_table(&cluster, &cases);
    pruning_agrees_with_a_helm_upgrade(&cluster);
    an_aggregated_api_gets_no_dry_run(&cluster);
}

fn apply(api: &Api, manifest: &Value, manager: &str) {
    let reply = crate::fields::apply(api, manager, manifest);
    assert!(reply.status < 300, "{}", reply.text());
}

fn set_up(api: &Api, case: &Case) {
    apply(api, &case.before, "kubectl");
    if label_of(&case.before).starts_with("PersistentVolumeClaim/bound") {
        api.patch_status(&case.before, json!({"phase": "Bound", "capacity": {"storage": "2Gi"}}));
    }
}

fn plan(kubeconfig: &Path, manifests: &[Value], flags: &str) -> Run {
    let mut command = command(&format!("plan -f - -o json {flags}"));
    run(command.arg("--kubeconfig").arg(kubeconfig), &serde_json::to_vec(manifests).unwrap())
}

fn edits(cases: &[Case]) -> Vec<Value> {
    cases.iter().map(|case| case.after.clone()).collect()
}

#[track_caller]
fn assert_classified<'a>(plan: &Value, cases: impl Iterator<Item = &'a Case>, basis: &str) {
    let mut wrong = Vec::new();
    for case in cases {
        let label = label_of(&case.after);
        if outcome(plan, &label) != case.expected || change(plan, &label)["basis"] != basis {
            wrong.push(format!("expected {}: {}", case.expected, change(plan, &label)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn every_edit_is_classified_and_nothing_is_written(cluster: &Cluster, cases: &[Case]) {
    let (api, proxy) = (cluster.api(), cluster.proxy());
    let mut manifests = edits(cases);
    manifests.extend([config_map(NAMESPACE, "new"), namespace("new")]);
    // The server's own controller is still writing the status of a new definition.
    let stored = || -> Vec<_> {
        let settled = manifests.iter().filter(|manifest| manifest["kind"] != "CustomResourceDefinition");
        settled.map(|manifest| api.get(manifest)).collect()
    };
    let before = stored();

    let run = plan(&proxy.kubeconfig(User::Admin), &manifests, "--fail-on replace");
    assert_classified(&run.json(), cases.iter(), "server");
    assert_eq!(outcome(&run.json(), "ConfigMap/new"), "create");
    assert_eq!(run.status, 3);
    assert!(
        ["hunter", "aHVudGVy", "918273645"].iter().all(|value| !(run.stdout.clone() + &run.stderr).contains(value))
    );

    assert_eq!(stored(), before);
    assert_eq!(api.get(&crd("example.io", "Gadget", Scope::Namespaced)).unwrap()["metadata"]["generation"], 1);
    let requests = proxy.requests();
    let writes: Vec<_> = requests.iter().filter(|r| r.method != "GET" && !r.path.ends_with("reviews")).collect();
    assert!(writes.len() > cases.len());
    assert!(writes.iter().all(|write| write.query.split('&').any(|pair| pair == "dryRun=All")));
}

fn the_table_agrees_for_a_reader_and_on_a_dump(cluster: &Cluster, cases: &[Case]) {
    let known = || cases.iter().filter(|case| case.is_in_table);
    let unseen = plan(&cluster.kubeconfig(User::Tenant), &edits(cases), "--fail-on replace");
    assert_eq!((outcome(&unseen.json(), "Deployment/selector").as_str(), unseen.status), ("unknown?", 3));

    cluster.grant_cluster_wide(User::Tenant, &[rule(&["*"], &["*"], READ)]);
    let read = plan(&cluster.kubeconfig(User::Tenant), &edits(cases), "").json();
    assert_classified(&read, known(), "table");
    assert_eq!(outcome(&read, "Widget/size"), "update? spec.size");
    assert!(read["warnings"].as_array().unwrap().iter().any(|warning| warning["code"] == "no_dry_run"));

    let dump = cluster.folder().join("dump.json");
    let objects: Vec<_> = cases.iter().map(|case| cluster.api().get(&case.before)).collect();
    std::fs::write(&dump, serde_json::to_vec(&objects).unwrap()).unwrap();
    let dumped = plan(Path::new("unused"), &edits(cases), &format!("--from {}", dump.display())).json();
    assert_classified(&dumped, known(), "table");
}

fn a_conflict_names_the_manager_and_hides_nothing(cluster: &Cluster) {
    let (web, kubeconfig) = (deployment(NAMESPACE, "contested", 1), cluster.kubeconfig(User::Admin));
    apply(&cluster.api(), &web, "flux");
    let judged = |edit: Value, flags| {
        let plan = plan(&kubeconfig, &[web.clone().with(edit)], flags).json();
        (outcome(&plan, "Deployment/contested"), plan["changes"][0]["conflicts"][0]["manager"].clone())
    };
    let labels = json!({"app": "other"});
    let reselect = json!({"spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}}}});
    let scale = |count: i64| json!({"spec": {"replicas": count}});
    assert_eq!(judged(scale(2), ""), ("conflict spec.replicas".into(), json!("flux")));
    assert_eq!(judged(scale(2), "--field-manager flux"), ("update spec.replicas".into(), Value::Null));
    assert_eq!(judged(reselect.clone(), ""), ("replace spec.selector".into(), json!("flux")));
    assert_eq!(judged(reselect.with(scale(-1)), "").0, "invalid spec.replicas");
}

fn what_needs_another_part_of_the_input_is_a_create(cluster: &Cluster) {
    let mut wider = widget_definition();
    let schema = &mut wider["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
    schema["properties"]["spec"]["properties"]["colour"] = json!({"type": "string"});
    let coloured = |name| object("example.io/v1", "Widget", NAMESPACE, name).with(json!({"spec": {"colour": "red"}}));
    let manifests = [
        namespace("fresh"),
        config_map("fresh", "inside"),
        config_map("nowhere", "lost"),
        crd("example.io", "Gizmo", Scope::Cluster),
        object("example.io/v1", "Gizmo", "", "defined"),
        object("example.io/v1", "Doodad", "", "undefined"),
        object("v1", "ServiceAccount", NAMESPACE, "runner"),
        pod(NAMESPACE, "runs").with(json!({"spec": {"serviceAccountName": "runner"}})),
        object("batch/v1beta1", "CronJob", NAMESPACE, "old"),
        wider,
        coloured("new"),
        coloured("size"),
    ];
    let plan = plan(&cluster.kubeconfig(User::Admin), &manifests, "").json();
    for created in ["ConfigMap/inside", "Gizmo/defined", "Pod/runs", "Widget/new"] {
        assert_eq!(outcome(&plan, created), "create", "{created}");
    }
    for refused in ["ConfigMap/lost", "Doodad/undefined", "CronJob/old"] {
        assert_eq!(outcome(&plan, refused), "invalid", "{refused}");
    }
    assert_eq!(outcome(&plan, "Widget/size"), "update? spec.colour,spec.count,spec.size,spec.tier");
}

fn a_full_quota_does_not_make_a_replace_invalid(cluster: &Cluster) {
    let api = cluster.api();
    api.create(&namespace("full"));
    let sealed = config_map("full", "sealed").with(json!({"immutable": true, "data": {"a": "1"}}));
    apply(&api, &sealed, "kubectl");
    let one = json!({"configmaps": "1"});
    let quota = api.create(&object("v1", "ResourceQuota", "full", "quota").with(json!({"spec": {"hard": one}})));
    api.patch_status(&quota, json!({"hard": one, "used": one}));
    let manifests = [sealed.with(json!({"data": {"a": "2"}})), config_map("full", "extra")];
    let judged = || plan(&cluster.kubeconfig(User::Admin), &manifests, "").json();
    kin_testbed::until("the quota is in force", || outcome(&judged(), "ConfigMap/extra") == "invalid");
    assert_eq!(outcome(&judged(), "ConfigMap/sealed"), "replace data");
}

fn a_failing_server_leaves_the_table(cluster: &Cluster, cases: &[Case]) {
    let proxy = cluster.proxy();
    let webhook = json!({"kind": "Status", "status": "Failure", "code": 500, "message": "failed calling webhook"});
    for (status, body) in [(500, webhook.to_string()), (403, r#"{"error": "blocked"}"#.into())] {
        proxy.set_rule(move |request| match request.method.as_str() {
            "PATCH" => Fault::Respond { status, body: body.clone(), retry_after_seconds: None },
            _ => Fault::Pass,
        });
        let plan = plan(&proxy.kubeconfig(User::Admin), &edits(cases), "").json();
        assert_classified(&plan, cases.iter().filter(|case| case.is_in_table), "table");
    }
}

fn pruning_agrees_with_a_helm_upgrade(cluster: &Cluster) {
    let chart = cluster.folder().join("chart");
    std::fs::create_dir_all(chart.join("templates")).unwrap();
    std::fs::write(chart.join("Chart.yaml"), "{apiVersion: v2, name: app, version: 1.0.0}").unwrap();
    let map = |name| config_map("default", name).with(json!({"metadata": {"uid": null, "namespace": null}}));
    let helm = |verb: &str, maps: &[Value]| {
        let documents: Vec<_> = maps.iter().map(Value::to_string).collect();
        std::fs::write(chart.join("templates/maps.yaml"), documents.join("\n---\n")).unwrap();
        let output = cluster.helm().args([verb, "app"]).arg(&chart).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    helm("install", &[map("stays"), map("goes"), map("kept").with_annotation("helm.sh/resource-policy", "keep")]);

    let mut command = command("plan -f - -o json --prune release/app --kubeconfig");
    let plan = run(command.arg(cluster.kubeconfig(User::Admin)), &helm("template", &[map("stays")])).json();
    helm("upgrade", &[map("stays")]);
    for (name, action, remains) in [("stays", "unchanged", true), ("goes", "delete", false), ("kept", "forget", true)] {
        assert_eq!(outcome(&plan, &format!("ConfigMap/{name}")), action);
        assert_eq!(cluster.api().get(&config_map("default", name)).is_some(), remains);
    }
}

fn an_aggregated_api_gets_no_dry_run(cluster: &Cluster) {
    let proxy = cluster.proxy();
    let body = json!({"spec": {"service": {"namespace": "a", "name": "b"}}}).to_string();
    proxy.set_rule(move |request| match request.path.ends_with("/apiservices/v1.example.io") {
        true => Fault::Respond { status: 200, body: body.clone(), retry_after_seconds: None },
        false => Fault::Pass,
    });
    let plan = plan(&proxy.kubeconfig(User::Admin), &[object("example.io/v1", "Widget", NAMESPACE, "new")], "").json();
    assert_eq!(change(&plan, "Widget/new")["basis"], "table");
    assert!(proxy.requests().iter().all(|request| request.method == "GET" || request.path.ends_with("reviews")));
}
