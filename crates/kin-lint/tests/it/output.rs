//! The report, text and JSON.

use kin_lint::{Exceptions, lint_crds};
use serde_json::json;

use crate::project::{Project, SWITCHED_ON, widget_crd};

#[test]
fn the_report_sorts_by_four_keys_with_capitals_first() {
    // As whole lines, `v1+x,` would come before `v1,`.
    let project = Project::with_types("type t struct{ A int }\ntype U struct{ a, Z int; L []int `json:\"l\"` }")
        .file("op/api/v1+x/doc.go", format!("{SWITCHED_ON}type A struct{{ A int }}"));
    assert_eq!(
        project.lint("op").report(),
        "API rule violation: list_type_missing,example.com/op/api/v1,U,L
API rule violation: names_match,example.com/op/api/v1,U,Z
API rule violation: names_match,example.com/op/api/v1,U,a
API rule violation: names_match,example.com/op/api/v1,t,A
API rule violation: names_match,example.com/op/api/v1+x,A,A
"
    );
}

#[test]
fn text_gives_the_place_the_fix_and_the_reason_and_sets_stale_exceptions_apart() {
    let project = Project::with_types("type T struct {\nHosts []string `json:\"hosts\"`\n}")
        .file("known.list", "API rule violation: names_match,example.com/op/api/v1,T,Old\n");
    let mut lint = project.lint("op");
    lint.apply_exceptions(&Exceptions::read(&project.path("known.list")).unwrap());
    assert_eq!(
        project.relative(&lint.text()),
        "New violations:
op/api/v1/types.go:4: list_type_missing: T.Hosts has no list type
  fix: add `// +listType=set` if values are unique and unordered, else `atomic`

Why it matters:
  list_type_missing: A list with no list type is atomic: two writers cannot share it, and each apply replaces the \
other's entries.

Stale exceptions, which match no violation:
known.list:1: names_match,example.com/op/api/v1,T,Old

Checked 1 struct in 1 Go package: 1 new violation, 1 stale exception, 0 excepted.
"
    );
}

#[test]
fn json_has_the_promised_keys() {
    let lint = lint_crds([&widget_crd(json!({"max_size": {"type": "integer"}}))]);
    let violation = json!({
        "rule": "names_match", "package": "example.com/v1", "type": "Widget", "field": ".spec.max_size",
        "message": "Widget.spec.max_size is not camelCase", "fix": "if the API is unreleased, rename it to \"maxSize\"",
    });
    let checked = json!({"packages": 0, "structs": 0, "schemas": 1});
    assert_eq!(json!(lint), json!({"violations": [violation], "excepted": [], "stale": [], "checked": checked}));
}

#[test]
fn names_cannot_drive_the_terminal_or_add_lines() {
    let lint = lint_crds([&widget_crd(json!({"a\u{1b}c\nb": {"type": "array"}}))]);
    assert_eq!(lint.report(), "API rule violation: list_type_missing,example.com/v1,Widget,.spec.a\\u{1b}c\\nb\n");
    assert!(!lint.text().contains('\u{1b}'));
}
