use std::collections::BTreeSet;
use std::fs;

use kin_testbed::build::{Scope, config_map, crd, deployment, namespace, object, owner_reference, pod};
use kin_testbed::{ALL_CONTROLLERS, Build, Cluster, READ, User, rule, until};
use serde_json::{Value, json};

use crate::fields::{apply, autoscaler, kubectl_apply};
use crate::support::{Run, command, kin, kin_at, kin_on, label, run};

const LONG_AGO: &str = "2020-01-01T00:00:00Z";

/// Each finding as `severity rule Kind/name`.
fn found(run: &Run) -> Vec<String> {
    let line = |f: &Value| format!("{} {} {}", f["severity"], f["rule"], label(&f["object"])).replace('"', "");
    run.json()["findings"].as_array().unwrap().iter().map(line).collect()
}

fn audit(objects: &[Value]) -> Vec<String> {
    found(&kin_on(objects, "audit --complete -o json"))
}

fn map(name: &str) -> Value {
    config_map("a", name)
}

fn application(name: &str, members: &[&str]) -> Value {
    let entry = |name: &&str| json!({"version": "v1", "kind": "ConfigMap", "namespace": "a", "name": name});
    let spec = json!({"destination": {"server": "https://kubernetes.default.svc", "namespace": "a"}});
    let status = json!({"resources": Value::from_iter(members.iter().map(entry))});
    object("argoproj.io/v1alpha1", "Application", "argocd", name).with(json!({"spec": spec, "status": status}))
}

fn tracked(name: &str, application: &str) -> Value {
    map(name).with_annotation("argocd.argoproj.io/tracking-id", &format!("{application}:/ConfigMap:a/{name}"))
}

fn mounting(secret: &str, optional: bool) -> Value {
    json!({"volumes": [{"name": "v", "secret": {"secretName": secret, "optional": optional}}]})
}

fn broken_references() -> Vec<Value> {
    let (owner, elsewhere) = (map("owner"), config_map("b", "elsewhere"));
    vec![
        map("dangles").owned_by(&map("gone")),
        map("kept").owned_by(&map("gone")).owned_by(&owner),
        map("restored").owned_by(&owner.clone().with_uid("earlier")),
        map("copied").owned_by(&elsewhere),
        object("rbac.authorization.k8s.io/v1", "ClusterRole", "", "global").owned_by(&owner),
        owner,
        elsewhere,
    ]
}

#[test]
fn each_broken_reference_has_its_rule_and_the_worst_come_first() {
    assert_eq!(
        audit(&broken_references()),
        [
            "error cross_namespace_owner ConfigMap/copied",
            "error dangling_owner ConfigMap/dangles",
            "error replaced_owner ConfigMap/restored",
            "warning dangling_owner ConfigMap/kept",
            "warning unresolvable_owner ClusterRole/global",
        ]
    );
    let one_namespace = kin_on(&broken_references(), "audit -n a --complete -o json");
    assert_eq!(found(&one_namespace), audit(&broken_references())[..4]);
}

#[test]
fn a_cycle_is_reported_once_and_a_diamond_never() {
    let cycle = [map("a").owned_by(&map("b")), map("b").owned_by(&map("a")), map("tail").owned_by(&map("b"))];
    let diamond = [map("p"), map("r").owned_by(&map("p")), map("c").owned_by(&map("p")).owned_by(&map("r"))];
    let own = [map("own").owned_by(&map("own"))];
    assert_eq!(
        audit(&[&cycle[..], &diamond, &own].concat()),
        ["warning ownership_cycle ConfigMap/a", "warning ownership_cycle ConfigMap/own"]
    );
}

#[test]
fn a_long_cycle_overflows_no_stack() {
    let link = |at: usize| map(&format!("m{at}")).owned_by(&map(&format!("m{}", (at + 1) % 20_000)));
    assert_eq!(audit(&(0..20_000).map(link).collect::<Vec<_>>()), ["warning ownership_cycle ConfigMap/m0"]);
}

#[test]
fn only_what_has_been_terminating_for_long_is_stuck() {
    let deleted =
        |name, at| map(name).with_finalizer("example.com/hold").with(json!({"metadata": {"deletionTimestamp": at}}));
    let run = kin_on(&[deleted("old", LONG_AGO), deleted("new", "2999-01-01T00:00:00Z")], "audit --complete -o json");
    assert_eq!(found(&run), ["error stuck_terminating ConfigMap/old"]);
    let message = run.json()["findings"][0]["message"].to_string();
    assert!(message.contains(LONG_AGO) && message.contains("example.com/hold"), "{message}");
}

#[test]
fn doubtful_managers_and_missing_members_are_found() {
    let objects = [
        namespace("argocd"),
        crd("argoproj.io", "Application", Scope::Namespaced),
        application("one", &["fine", "both", "stolen", "lost"]),
        application("two", &["both"]),
        tracked("fine", "one"),
        tracked("both", "one"),
        tracked("stolen", "two"),
        tracked("stray", "one"),
        tracked("left", "deleted"),
    ];
    assert_eq!(
        audit(&objects),
        [
            "error shared_object ConfigMap/both",
            "warning disagreeing_managers ConfigMap/stolen",
            "warning missing_member Application/one",
            "warning vanished_manager ConfigMap/left",
            "info unconfirmed_claim ConfigMap/stray",
        ]
    );
}

#[test]
fn a_replaced_volume_and_a_load_balancer_action_are_no_dependencies() {
    let set = |name, template| {
        let volumes = json!([{"name": "data", "persistentVolumeClaim": {"claimName": "gone"}}]);
        let claims = json!([{"metadata": {"name": template}}]);
        let spec = json!({"template": {"spec": {"volumes": volumes}}, "volumeClaimTemplates": claims});
        object("apps/v1", "StatefulSet", "a", name).with(json!({"spec": spec}))
    };
    let ingress = |name, port| {
        let backend = json!({"service": {"name": "gone", "port": {"name": port}}});
        object("networking.k8s.io/v1", "Ingress", "a", name).with(json!({"spec": {"defaultBackend": backend}}))
    };
    assert_eq!(
        audit(&[
            set("replaced", "data"),
            set("own", "logs"),
            ingress("action", "use-annotation"),
            ingress("web", "http")
        ]),
        ["error missing_dependency StatefulSet/own", "warning missing_dependency Ingress/web"]
    );
}

#[test]
fn a_manager_that_may_live_on_a_hub_has_not_vanished() {
    let flux = map("flux")
        .with_label("kustomize.toolkit.fluxcd.io/name", "apps")
        .with_label("kustomize.toolkit.fluxcd.io/namespace", "hub-tenant");
    let helm = map("helm")
        .with_label("app.kubernetes.io/managed-by", "Helm")
        .with_annotation("meta.helm.sh/release-name", "gone")
        .with_annotation("meta.helm.sh/release-namespace", "a");
    let flux_runs_here = crd("kustomize.toolkit.fluxcd.io", "Kustomization", Scope::Namespaced);
    let objects = [namespace("argocd"), tracked("argo", "hub"), flux, flux_runs_here, helm];
    assert_eq!(audit(&objects), ["warning vanished_manager ConfigMap/helm"]);
}

#[test]
fn a_required_dependency_is_reported_on_the_workload_that_needs_it() {
    let web = deployment("a", "web", 1).with(json!({"spec": {"template": {"spec": mounting("gone", false)}}}));
    let objects = [
        pod("a", "web-1").with(json!({"spec": mounting("gone", false)})).controlled_by(&web),
        pod("a", "optional").with(json!({"spec": mounting("gone", true)})),
        pod("a", "finished").with(json!({"spec": mounting("gone", false), "status": {"phase": "Succeeded"}})),
        autoscaler("a", "renamed"),
        object("storage.k8s.io/v1", "StorageClass", "", "local").with(json!({"provisioner": "example.com/no-csi"})),
        web,
    ];
    assert_eq!(
        audit(&objects),
        ["error missing_dependency Deployment/web", "warning missing_dependency HorizontalPodAutoscaler/renamed"]
    );
}

#[test]
fn a_gap_is_no_finding_and_leaves_a_gate_undecided() {
    let objects = [
        map("dangles").owned_by(&map("gone")),
        map("foreign").owned_by(&object("example.com/v1", "Unserved", "a", "x")),
        pod("a", "web").with(json!({"spec": mounting("gone", false)})),
        application("one", &["lost"]),
        tracked("left", "deleted"),
    ];
    let partial = kin_on(&objects, "audit -o json --fail-on error");
    assert_eq!((found(&partial), &partial.json()["complete"], partial.status), (vec![], &json!(false), 3));
    assert_eq!(kin_on(&objects, "audit --fail-on info --allow-unknown").status, 0);

    let unserved = kin_on(&objects[1..2], "audit --complete -o json");
    assert_eq!((found(&unserved), &unserved.json()["gaps"][0]["reason"]), (vec![], &json!("kind_unknown")));

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("whole.json"), json!(objects).to_string()).unwrap();
    fs::write(folder.path().join("cut.json"), r#"{"kind": "List", "items": [{"#).unwrap();
    assert_eq!(found(&run(command("audit --complete -o json --from").arg(folder.path()), b"")), [""; 0]);
}

#[test]
fn the_gate_goes_by_severity_and_exceptions() {
    let objects = [map("own").owned_by(&map("own"))];
    let status = |flags: &str| kin_on(&objects, &format!("audit --complete {flags}")).status;
    assert_eq!(["", "--fail-on error", "--fail-on warning", "--fail-on info"].map(status), [0, 0, 3, 3]);
    let reviewed = tempfile::NamedTempFile::new().unwrap();
    fs::write(&reviewed, "cm/own -n a\nrelease/reviewed -n a\n").unwrap();
    assert_eq!(status(&format!("--fail-on info --except {}", reviewed.path().display())), 0);
    assert_eq!(status("-n typo --fail-on info"), 1, "an empty audit of the wrong namespace must not pass");
}

#[test]
fn a_snapshot_keeps_the_contests_of_its_source() {
    let source = "--from examples/audit.yaml --complete";
    let snapshot = kin(&format!("snapshot -A - {source}")).stdout;
    let saved = run(&mut command("audit -o json --from -"), snapshot.as_bytes());
    assert_eq!(found(&saved), found(&kin(&format!("audit -o json {source}"))));
    assert!(found(&saved).contains(&"warning contested_field Deployment/api".into()));
}

#[test]
fn sarif_has_a_result_for_each_finding() {
    let log = kin_on(&broken_references(), "audit --complete -o sarif").json();
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert_eq!(
        (results.len(), &results[0]["ruleId"], &results[0]["level"]),
        (5, &json!("cross_namespace_owner"), &json!("error"))
    );
    assert_eq!(results[0]["locations"][0]["logicalLocations"][0]["fullyQualifiedName"], "ConfigMap/a/copied");
}

#[test]
#[ignore = "needs a control plane"]
fn a_real_cluster_is_clean_until_it_is_broken() {
    let cluster = Cluster::start();
    cluster.start_controllers(ALL_CONTROLLERS);
    a_fresh_cluster_has_no_findings(&cluster);
    writers_contest_fields(&cluster);
    cluster.stop_controllers();
    what_is_denied_is_no_finding(&cluster);
}

fn a_fresh_cluster_has_no_findings(cluster: &Cluster) {
    let api = cluster.api();
    kubectl_apply(cluster, &deployment("default", "web", 2));
    let ports = json!({"spec": {"selector": {"app": "web"}, "ports": [{"port": 80}]}});
    kubectl_apply(cluster, &object("v1", "Service", "default", "web").with(ports));
    until("the Pods exist", || api.list("v1", "Pod", "default").len() == 2);
    until("the Service has Endpoints", || api.get(&object("v1", "Endpoints", "default", "web")).is_some());
    let run = kin_at(cluster.kubeconfig(User::Admin), "audit -A -o json --fail-on info");
    assert_eq!((found(&run), &run.json()["complete"], run.status), (vec![], &json!(true), 0), "{}", run.stdout);
}

fn writers_contest_fields(cluster: &Cluster) {
    let api = cluster.api();
    api.create(&autoscaler("default", "web"));
    until("the autoscaler scales", || api.get(&deployment("default", "web", 2)).unwrap()["spec"]["replicas"] == 4);
    let silent = deployment("default", "silent", 1).with(json!({"spec": {"replicas": null}}));
    kubectl_apply(cluster, &silent);
    api.create(&autoscaler("default", "silent"));

    let data = |name, data: Value| config_map("default", name).with(json!({"data": data}));
    for name in ["edited", "extended"] {
        kubectl_apply(cluster, &data(name, json!({"level": "info"})));
    }
    api.merge_patch(&config_map("default", "edited"), json!({"data": {"level": "debug"}}));
    api.merge_patch(&config_map("default", "extended"), json!({"data": {"other": "key"}}));
    for manager in ["one", "two"] {
        apply(&api, manager, &data("together", json!({"level": "info"})));
        apply(&api, manager, &data("apart", json!({manager: "own"})));
    }
    assert_eq!(
        found(&kin_at(cluster.kubeconfig(User::Admin), "audit -n default -o json")),
        [
            "warning contested_field ConfigMap/edited",
            "warning contested_replicas Deployment/web",
            "info co_owned_field ConfigMap/together",
        ]
    );
}

fn what_is_denied_is_no_finding(cluster: &Cluster) {
    let api = cluster.api();
    api.create(&namespace("a"));
    api.create(&object("v1", "ServiceAccount", "a", "default"));
    api.create(&map("dangles").with_reference(owner_reference(&object("v1", "Secret", "a", "gone"))));
    api.create(&pod("a", "web").with(json!({"spec": mounting("gone", false)})));
    let rules = |user| {
        let answer = kin_at(cluster.kubeconfig(user), "audit -n a -o json").json();
        let findings = answer["findings"].as_array().unwrap().iter();
        findings.map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect::<BTreeSet<_>>()
    };
    assert_eq!(rules(User::Admin), ["dangling_owner".into(), "missing_dependency".into()].into());
    cluster.grant_in("a", User::Tenant, &[rule(&[""], &["configmaps", "pods"], READ)]);
    assert_eq!(rules(User::Tenant), BTreeSet::new());
    assert_eq!(kin_at(cluster.kubeconfig(User::Tenant), "audit -n a --fail-on error").status, 3);
}
