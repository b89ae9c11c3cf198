//! A user's own operator rules: `--rules`, `KIN_RULES`, `kin rules`, and the rule that kin prints.

use std::fs;

use tempfile::TempDir;

use crate::support::{EXAMPLE, Run, command, kin, run};

const BUCKET: &str = "impact bucket/uploads -n shop --fail-on data-loss";
const HARMLESS: &str = "- finalizer: storage.example.com/empty-bucket\r\n  harmless: true\r\n";

/// `FILE` in the arguments stands for a file with this text.
fn with_file(text: &str, args: &str) -> Run {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("ours.yaml");
    fs::write(&path, text).unwrap();
    let mut kin = command(&args.replace("FILE", path.to_str().unwrap()));
    if !args.contains("FILE") {
        kin.env("KIN_RULES", &path);
    }
    run(&mut kin, b"")
}

#[test]
fn the_rule_that_kin_prints_settles_the_finalizer() {
    let printed = kin(&format!("{BUCKET} {EXAMPLE}")).stdout;
    let mut lines = printed.lines().skip_while(|line| !line.contains("- finalizer:"));
    let first = lines.next().unwrap();
    let indent = first.find("- finalizer:").unwrap();
    let rule = format!("{}\n{}", &first[indent..], &lines.next().unwrap()[indent..]);
    let settled = with_file(&rule, &format!("{BUCKET} {EXAMPLE} --rules FILE"));
    assert!(settled.status == 3 && settled.stdout.contains("Destroyed outside"), "{}", settled.stdout);
    assert!(!settled.stdout.contains("Unknown"), "{}", settled.stdout);
}

#[test]
fn the_variable_names_a_file_too() {
    assert_eq!(with_file(&format!("\u{feff}{HARMLESS}"), &format!("{BUCKET} {EXAMPLE}")).status, 0);
}

#[test]
fn show_goes_by_the_same_rules() {
    let question = format!("show bucket/uploads -n shop {EXAMPLE}");
    let runs =
        [kin(&question), with_file(HARMLESS, &question), with_file(HARMLESS, &format!("{question} --rules FILE"))];
    assert_eq!(runs.map(|run| (run.status, run.stdout.contains("no rule"))), [(0, true), (0, false), (0, false)]);
}

#[test]
fn a_rule_for_a_finalizer_takes_the_place_of_the_built_in_one() {
    let question = "impact svc/api -n billing --fail-on outside --from examples/operators.yaml --complete";
    let rule = "- {finalizer: service.kubernetes.io/load-balancer-cleanup, harmless: true}";
    assert_eq!([kin(question).status, with_file(rule, question).status], [3, 0]);
}

#[test]
fn a_mistake_names_its_file_and_line() {
    let failed = with_file("- finalizer: a/b\n  harmles: true\n", "rules --rules FILE");
    assert!(
        failed.status == 1 && failed.stderr.contains("ours.yaml") && failed.stderr.contains("line 2"),
        "{}",
        failed.stderr
    );
}

#[test]
fn the_list_gives_each_rule_its_evidence() {
    let rules = with_file(HARMLESS, "rules -o json").json()["rules"].as_array().unwrap().clone();
    let (own, builtin) = rules.split_last().unwrap();
    assert!(own["from"].as_str().unwrap().ends_with("ours.yaml:1"));
    assert!(builtin.iter().all(|rule| rule["source"].is_string() && rule["evidence"] != "none given"));
}

#[test]
fn the_schema_describes_a_file_of_rules() {
    assert!(kin("schema rules").json()["$defs"]["Rule"]["properties"]["harmless"].is_object());
}
