//! Hooks, `crds/` and adoption in a Helm upgrade.

use kin_testbed::Build;
use kin_testbed::build::{Scope, config_map, crd, object, pod};
use serde_json::{Value, json};

use super::upgrade::{breaks, cluster, marked, plan, plan_text, upgrade};
use super::{change, outcome};
use crate::impact::objects::{claim, volume, widget};
use crate::impact::{effect, fates};
use crate::managers::fixtures::record;
use crate::support::label;

const DATA: &str = "PersistentVolumeClaim/data";

fn hook(object: &Value, events: &str) -> Value {
    object.clone().with_annotation("helm.sh/hook", events)
}

fn job(image: &str, events: &str) -> Value {
    let volumes = json!([{"name": "a", "configMap": {"name": "cfg"}}]);
    let spec = json!({"containers": [{"name": "a", "image": image}], "volumes": volumes});
    hook(&object("batch/v1", "Job", "n", "migrate").with(json!({"spec": {"template": {"spec": spec}}})), events)
}

#[test]
fn a_member_that_becomes_a_hook_is_pruned() {
    let data = claim("n", "data", "pv");
    for (events, action) in [("pre-install", "delete"), ("pre-upgrade", "delete"), ("post-upgrade", "replace")] {
        let run = upgrade(&[&data], &[&volume(&data, "Delete")], &[&hook(&data, events)], "--fail-on data-loss");
        assert_eq!((outcome(&run.json(), DATA).as_str(), run.status), (action, 3), "{events}");
    }
}

#[test]
fn a_hook_that_exists_goes_by_its_delete_policy() {
    let (data, config) = (hook(&claim("n", "data", "pv"), "pre-install, Pre-Upgrade"), config_map("n", "cfg"));
    let after = |hook: &Value| upgrade(&[&config], &[hook, &volume(hook, "Delete")], &[&config, hook], "").json();
    let with = |policy| after(&data.clone().with_annotation("helm.sh/hook-delete-policy", policy));
    assert_eq!(
        (outcome(&after(&data), DATA).as_str(), &change(&after(&data), DATA)["dataLoss"]),
        ("replace", &json!(true))
    );
    assert_eq!(outcome(&with("before-hook-creation,hook-succeeded"), DATA), "delete");
    assert_eq!(outcome(&with("hook-failed"), DATA), "unchanged?");
    assert_eq!(outcome(&plan(std::slice::from_ref(&data), &[&data], "").json(), DATA), "unchanged");
}

#[test]
fn a_job_that_runs_again_is_routine() {
    let (config, new) = (config_map("n", "cfg"), job("m:2", "pre-upgrade"));
    let gates = "--fail-on replace,delete,data-loss,breaks,incomplete";
    let run = upgrade(&[&config], &[&job("m:1", "pre-upgrade")], &[&config, &new], gates);
    assert_eq!((outcome(&run.json(), "Job/migrate").as_str(), run.status), ("create", 0), "{}", run.stderr);
    assert_eq!(effect(&run.json()["impact"], "Job/migrate")["replaced"], true);
}

#[test]
fn only_a_hook_after_the_upgrade_misses_what_is_pruned() {
    let after = |events| breaks(&upgrade(&[&config_map("n", "cfg")], &[], &[&job("m:1", events)], ""));
    assert_eq!(after("pre-upgrade"), [""; 0]);
    assert_eq!(after("post-upgrade"), ["Job/migrate>ConfigMap/cfg"]);
}

#[test]
fn other_hooks_are_no_change() {
    let config = config_map("n", "cfg");
    for events in ["test", "pre-install,post-install", "pre-delete", "post-rollback"] {
        let answer = upgrade(&[&config], &[], &[&config, &hook(&pod("n", "check"), events)], "").json();
        assert_eq!(answer["changes"].as_array().unwrap().len(), 1, "{events}");
    }
}

#[test]
fn a_definition_that_moves_to_crds_is_pruned() {
    let [first, definition] = ["Gadget", "Widget"].map(|kind| crd("example.io", kind, Scope::Namespaced));
    let one = widget("n", "w");
    let after = |sources: &[&str]| {
        let files = sources.iter().map(|source| format!("---\n# Source: {source}\n{first}\n---\n{definition}\n"));
        let input = format!("{}---\n# Source: c/templates/w.yaml\n{one}\n", files.collect::<String>());
        fates(&plan_text(&cluster(&[&definition, &one], &[]), &input, "--prune release/r -o json").json()["impact"])
    };
    assert_eq!(after(&["c/crds/all.yaml"]), "w=deleted widgets.example.io=deleted");
    assert_eq!(after(&["c/templates/crds/all.yaml"]), "");
    assert_eq!(after(&["c/crds/all.yaml", "c/templates/all.yaml"]), "");
}

#[test]
fn a_new_member_that_exists_needs_the_marks_of_the_release() {
    let (config, new) = (config_map("n", "cfg"), config_map("n", "new"));
    let after = |live: &Value| outcome(&upgrade(&[&config], &[live], &[&config, &new], "").json(), "ConfigMap/new");
    assert!(after(&new).starts_with("conflict"));
    assert_eq!(after(&marked(&new, "other")), r#"conflict metadata.annotations["meta.helm.sh/release-name"]"#);
    assert_eq!(after(&marked(&new, "r")), "unchanged");
}

#[test]
fn what_only_a_failed_revision_made_is_not_pruned() {
    let [old, stray, new] = ["old", "stray", "new"].map(|name| config_map("n", name));
    let dump = cluster(&[&old], &[&marked(&stray, "r"), &record("r", 2, "failed", &[&old, &stray])]);
    let answer = plan(&dump, &[&new], "--prune release/r").json();
    assert_eq!(["ConfigMap/old", "ConfigMap/stray"].map(|name| outcome(&answer, name)), ["delete", "forget"]);
}

#[test]
fn a_definition_may_have_moved_to_crds_if_the_comments_are_gone() {
    let definition = crd("example.io", "Widget", Scope::Namespaced);
    assert_eq!(upgrade(&[&definition], &[], &[&definition], "--fail-on data-loss").status, 3);
}

#[test]
fn a_rollback_compares_with_the_newest_revision_even_if_that_failed() {
    let [both, old, new] = ["both", "old", "new"].map(|name| config_map("n", name));
    let mut dump = cluster(&[&both, &old], &[&marked(&new, "r")]);
    dump.push(record("r", 2, "failed", &[&both, &new]));
    let goes = |flags: &str| {
        let plan = plan(&dump, &[&both], &format!("--prune release/r {flags}")).json();
        let effects = plan["impact"]["effects"].as_array().unwrap().iter();
        effects.filter(|effect| effect["fate"] == "deleted").map(|effect| label(&effect["object"])).collect::<Vec<_>>()
    };
    assert_eq!([goes(""), goes("--rollback")], [["ConfigMap/old"], ["ConfigMap/new"]]);
}

#[test]
fn to_undo_a_failed_run_helm_may_delete_what_it_has_adopted() {
    let [member, adopted, new] = ["member", "adopted", "new"].map(|name| config_map("n", name));
    let unknown = |flags| {
        let plan = upgrade(&[&member], &[&marked(&adopted, "r")], &[&member, &adopted, &new], flags).json();
        plan["impact"]["unknowns"].as_array().unwrap().iter().map(|one| label(&one["object"])).collect::<Vec<_>>()
    };
    assert!(unknown("").is_empty());
    assert_eq!(unknown("--rollback-on-failure"), ["ConfigMap/adopted"]);
}

#[test]
fn a_failed_install_is_undone_by_an_uninstall() {
    let kept = config_map("n", "kept").with_annotation("helm.sh/resource-policy", "keep");
    let [backup, other] = ["backup", "other"].map(|name| config_map("n", name));
    let manifests = [&kept, &hook(&backup, "pre-delete"), &hook(&other, "pre-rollback")];
    let plan = plan(&[marked(&kept, "r"), backup, other], &manifests, "--prune release/r --rollback-on-failure").json();
    let unknowns = plan["impact"]["unknowns"].as_array().unwrap().iter();
    assert_eq!(unknowns.map(|one| label(&one["object"])).collect::<Vec<_>>(), ["ConfigMap/backup"]);
}

#[test]
fn a_release_with_a_history_in_each_driver_passes_no_gate() {
    let member = config_map("n", "member");
    let other = record("r", 1, "deployed", &[]).with(json!({"kind": "ConfigMap", "metadata": {"uid": "other"}}));
    let run = upgrade(&[&member], &[&other], &[&member], "--fail-on data-loss");
    assert!(run.status != 0 && run.stdout.contains("another in ConfigMaps"), "{}", run.stdout);
}
