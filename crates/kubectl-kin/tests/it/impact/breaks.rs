use kin_testbed::Build;
use kin_testbed::build::{config_map, deployment, object, pod};
use serde_json::{Value, json};

use super::impact;
use super::objects::{service, terminating, widget};
use crate::support::{EXAMPLE, kin, kin_on, label};

fn breaks(answer: &Value) -> Vec<String> {
    let line = |b: &Value| format!("{} {} {}", label(&b["object"]), b["how"].as_str().unwrap(), label(&b["needs"]));
    answer["breaks"].as_array().unwrap().iter().map(line).collect()
}

fn with_volume(user: Value, optional: bool) -> Value {
    user.with(json!({"spec": {"volumes": [{"name": "v", "configMap": {"name": "settings", "optional": optional}}]}}))
}

#[test]
fn only_a_running_survivor_with_a_required_link_breaks() {
    let settings = config_map("a", "settings");
    let objects = [
        with_volume(pod("a", "needy"), false),
        with_volume(pod("a", "relaxed"), true),
        with_volume(pod("a", "finished"), false).with(json!({"status": {"phase": "Succeeded"}})),
        with_volume(pod("a", "goes-too"), false).owned_by(&settings),
        with_volume(pod("b", "elsewhere"), false),
        settings,
    ];
    assert_eq!(breaks(&impact(&objects, "cm/settings")), ["Pod/needy mounts ConfigMap/settings"]);
}

#[test]
fn a_service_breaks_only_when_all_its_pods_go() {
    let web = |name| pod("a", name).with_label("app", "web");
    let objects = [web("one"), web("two"), service("a", "web").with(json!({"spec": {"selector": {"app": "web"}}}))];
    assert!(breaks(&impact(&objects, "pod/one")).is_empty());
    assert_eq!(breaks(&impact(&objects, "pods -l app=web")), ["Service/web routes to Pod/one"]);
}

#[test]
fn a_break_is_only_as_sure_as_the_fates_of_its_two_ends() {
    // The dump is partial, so whatever has this owner too may stay.
    let (root, unseen) = (config_map("a", "root"), widget("a", "unseen"));
    let (settings, user) = (config_map("a", "settings").owned_by(&root), with_volume(pod("a", "user"), false));
    for (settings, user, title) in [
        (settings.clone(), user.clone(), "Breaks"),
        (settings.clone().owned_by(&unseen), user.clone(), "May break"),
        (settings, user.owned_by(&root).owned_by(&unseen), "May break"),
    ] {
        let text = kin_on(&[root.clone(), settings, user], "impact cm/root").stdout;
        assert!(text.lines().any(|line| line.trim().starts_with(title) && line.contains("Pod/user")), "{text}");
    }
}

#[test]
fn a_mistyped_namespace_passes_no_gate() {
    assert_eq!(kin(&format!("impact -l app=web -n shpo --fail-on breaks {EXAMPLE}")).status, 1);
    assert_eq!(kin(&format!("impact -l app=none -n shop --fail-on breaks {EXAMPLE}")).status, 0);
}

#[test]
fn what_comes_back_breaks_nothing() {
    assert!(breaks(&kin(&format!("impact rs/web-7d9c6b5f48 -o json {EXAMPLE}")).json()).is_empty());
}

#[test]
fn a_webhook_that_loses_its_service_or_every_pod_behind_it_is_critical() {
    for subject in ["svc/image-policy", "deploy/image-policy"] {
        let answer = kin(&format!("impact {subject} -o json {EXAMPLE}")).json();
        let critical: Vec<_> = answer["breaks"].as_array().unwrap().iter().filter(|b| b["critical"] == true).collect();
        assert_eq!(label(&critical[0]["object"]), "ValidatingWebhookConfiguration/image-policy");
        assert!(kin(&format!("impact {subject} {EXAMPLE}")).stdout.contains("BREAKS THE CLUSTER"));
    }
}

#[test]
fn shipped_rules_cover_cert_manager_and_external_secrets() {
    let store = object("external-secrets.io/v1", "SecretStore", "a", "vault");
    let issuer = object("cert-manager.io/v1", "Issuer", "a", "ca");
    let objects = [
        object("external-secrets.io/v1", "ExternalSecret", "a", "db")
            .with(json!({"spec": {"secretStoreRef": {"name": "vault"}}})),
        object("cert-manager.io/v1", "Certificate", "a", "tls").with(json!({"spec": {"issuerRef": {"name": "ca"}}})),
        store,
        issuer,
    ];
    assert_eq!(
        breaks(&impact(&objects, "secretstore/vault issuer/ca")),
        ["Certificate/tls is issued by Issuer/ca", "ExternalSecret/db reads from SecretStore/vault"]
    );
}

#[test]
fn users_add_links_for_their_own_kinds() {
    let folder = tempfile::tempdir().unwrap();
    let rules = folder.path().join("links.yaml");
    std::fs::write(&rules, "links:\n- {from: Widget.example.io, at: spec.backend, to: Deployment.apps, how: calls}\n")
        .unwrap();
    let objects = [deployment("a", "web", 1), widget("a", "w").with(json!({"spec": {"backend": "web"}}))];
    assert!(breaks(&impact(&objects, "deploy/web")).is_empty());
    let answer = impact(&objects, &format!("deploy/web --links {}", rules.display()));
    assert_eq!(breaks(&answer), ["Widget/w calls Deployment/web"]);
}

#[test]
fn a_rule_whose_kind_lacks_its_group_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let rules = folder.path().join("links.yaml");
    for (from, to, hint) in [("Widget", "Secret", "Widget.example.io"), ("Pod", "Deployment", "Deployment.apps")] {
        std::fs::write(&rules, format!("links:\n- {{from: {from}, at: spec.backend, to: {to}}}\n")).unwrap();
        let run = kin(&format!("impact deploy/web --links {} {EXAMPLE}", rules.display()));
        assert_eq!(run.status, 1);
        assert!(run.stderr.contains(&format!("with its whole group, as {hint}")), "{}", run.stderr);
    }
}

#[test]
fn a_pod_that_serves_nobody_neither_saves_a_service_nor_breaks_it() {
    let web = |name| pod("a", name).with_label("app", "web");
    let front = service("a", "web").with(json!({"spec": {"selector": {"app": "web"}}}));
    for idle in [web("idle").with(json!({"status": {"phase": "Failed"}})), terminating(web("idle"))] {
        let answer = impact(&[web("busy"), idle.clone(), front.clone()], "pod/busy");
        assert_eq!(breaks(&answer), ["Service/web routes to Pod/busy"]);
        assert!(breaks(&impact(&[idle, front.clone()], "pod/idle")).is_empty());
    }
}
