//! Ranking lists by who writes them.

use kin_lint::{Lint, lint_crds};
use serde_json::{Value, json};

use crate::project::{warning_codes, widget_crd};

/// A Widget in which each manager owns these fields of `spec`.
fn widget(owners: &[(&str, Value)]) -> Value {
    let entries = owners.iter().map(|(manager, fields)| json!({"manager": manager, "fieldsV1": {"f:spec": fields}}));
    json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"managedFields": Value::from_iter(entries)}})
}

fn ranked(objects: &[Value]) -> Lint {
    let array = json!({"type": "array"});
    let mut lint = lint_crds([&widget_crd(json!({
        "a": array, "b": array, "c": array,
        "chosen": {"type": "array", "x-kubernetes-list-type": "atomic"},
        "keyed": {"type": "array", "x-kubernetes-list-type": "map", "items": {"properties": {"inner": array}}},
    }))]);
    assert_eq!(Vec::from_iter(lint.kinds_to_rank()), [("example.com", "Widget")]);
    lint.rank_by_writers(objects);
    lint
}

#[test]
fn shared_lists_come_first_then_those_with_a_different_writer_in_each_object() {
    let lint = ranked(&[
        widget(&[("helm", json!({"f:a": {}, "f:b": {}, "f:c": {}})), ("operator", json!({"f:c": {}}))]),
        widget(&[("flux", json!({"f:b": {}})), ("helm", json!({"f:a": {}}))]),
    ]);
    let order: Vec<_> = lint.violations.iter().map(|violation| violation.field.as_str()).collect();
    assert_eq!(order, [".spec.c", ".spec.b", ".spec.a", ".spec.keyed[*].inner"]);
    assert_eq!(
        json!(lint.violations[0].writers),
        json!({"managers": ["helm", "operator"], "objects": 1, "sharedObjects": 1})
    );
    assert_eq!(
        json!(lint.violations[1].writers),
        json!({"managers": ["flux", "helm"], "objects": 2, "sharedObjects": 0})
    );
    assert!(
        lint.text()
            .starts_with("Atomic lists with several writers:\nexample.com/v1: list_type_missing: Widget.spec.c ")
    );
    assert!(lint.report().lines().is_sorted());
}

#[test]
fn lists_in_different_entries_are_not_shared() {
    let entry = |name: &str| json!({"f:keyed": {format!("k:{{\"name\":\"{name}\"}}"): {"f:inner": {}}}});
    let shared = |other| {
        let lint = ranked(&[widget(&[("helm", entry("x")), ("flux", entry(other))])]);
        lint.violations[0].writers.as_ref().unwrap().shared_objects
    };
    assert_eq!([shared("y"), shared("x")], [0, 1]);
}

#[test]
fn repeated_and_synthetic_managers_and_other_kinds_are_no_second_writer() {
    let owns = |manager| (manager, json!({"f:a": {}}));
    let mut gadget = widget(&[owns("flux")]);
    gadget["kind"] = json!("Gadget");
    let lint = ranked(&[widget(&[owns("helm"), owns("helm"), owns("before-first-apply")]), gadget, json!(null)]);
    assert!(lint.violations.iter().all(|violation| violation.writers.is_none()));
}

#[test]
fn a_list_that_is_atomic_by_choice_is_a_warning_when_shared() {
    let lint = ranked(&[widget(&[("helm", json!({"f:chosen": {}})), ("flux", json!({"f:chosen": {}}))])]);
    assert_eq!(warning_codes(&lint), ["shared_atomic_list"]);
}
