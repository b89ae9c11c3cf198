//! Comparing with a list of known violations, and updating it.

use std::fs;

use kin_lint::{Exceptions, Lint};

use crate::project::{Project, found, warning_codes};

fn listing(entries: &[&str]) -> String {
    entries
        .iter()
        .map(|entry| format!("API rule violation: {}\n", entry.replace('@', ",example.com/op/api/v1,")))
        .collect()
}

fn compared(project: &Project) -> (Lint, Exceptions) {
    let (mut lint, exceptions) = (project.lint("op"), Exceptions::read(&project.path("known.list")).unwrap());
    lint.apply_exceptions(&exceptions);
    (lint, exceptions)
}

fn updated(project: &Project) -> String {
    let (mut lint, exceptions) = compared(project);
    exceptions.update(&mut lint).unwrap();
    assert!(lint.passes() && compared(project).0.passes());
    fs::read_to_string(project.path("known.list")).unwrap()
}

#[test]
fn new_and_stale_are_told_apart_and_an_update_settles_both() {
    let project = Project::with_types("type T struct{ Known, New int }")
        .file("known.list", listing(&["names_match@T,Fixed", "names_match@T,Known"]));
    let (lint, _) = compared(&project);
    assert_eq!(found(&lint), ["names_match T New"]);
    assert_eq!(lint.stale.iter().map(|entry| (entry.field.as_str(), entry.line)).collect::<Vec<_>>(), [("Fixed", 1)]);
    assert_eq!(lint.report(), listing(&["names_match@T,Known", "names_match@T,New"]));
    assert_eq!(updated(&project), lint.report());
}

#[test]
fn a_stale_exception_alone_fails() {
    let project = Project::with_types("type T struct{}").file("known.list", listing(&["names_match@T,Fixed"]));
    assert!(!compared(&project).0.passes());
    assert_eq!(updated(&project), "");
}

#[test]
fn one_line_excuses_one_violation() {
    let project = Project::with_types("type T struct{ A int `json:\"a,omitEmpty,omitEmpty\"` }");
    let project = project.file("known.list", listing(&["omitempty_match_case@T,A"]));
    assert_eq!(found(&compared(&project).0), ["omitempty_match_case T A"]);
}

#[test]
fn a_missing_file_is_empty() {
    let project = Project::with_types("type P[K, V any] struct{ A int }");
    assert_eq!(warning_codes(&compared(&project).0), ["exceptions_missing"]);
    assert_eq!(updated(&project), listing(&["names_match@P[K,V],A"]));
}

#[test]
fn order_and_line_ends_do_not_fail() {
    for end in ["\r\n", "\r"] {
        let text = format!("\u{feff}{}\n", listing(&["names_match@T,B", "names_match@T,A"])).replace('\n', end);
        let (lint, _) = compared(&Project::with_types("type T struct{ A, B int }").file("known.list", text));
        assert_eq!((lint.passes(), warning_codes(&lint)), (true, vec!["exceptions_unsorted"]));
    }
}

#[test]
fn an_exception_that_cannot_be_verified_is_neither_stale_nor_dropped() {
    let known = listing(&["names_match@Copy,Object", "names_match@T,Kind"]);
    let types = "import \"example.com/lib\"\ntype Copy lib.Event\ntype T struct{ lib.Kind `json:\",inline\"` }";
    let project = Project::with_types(types).file("known.list", &known);
    assert_eq!(compared(&project).0.stale, []);
    assert_eq!(updated(&project), known);
}

#[test]
fn any_other_file_is_refused() {
    let project = Project::empty().file("README", listing(&["names_match@T,A"]) + "Hello\n");
    assert_eq!(
        project.relative(&Exceptions::read(&project.path("README")).unwrap_err().to_string()),
        "README:2: expected \"API rule violation: RULE,PACKAGE,TYPE,FIELD\""
    );
}
