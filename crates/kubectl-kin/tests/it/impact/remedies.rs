//! Remedies as they are printed, and fed back.

use std::process::Command;

use kin_testbed::Build;
use kin_testbed::build::{config_map, namespace, pod};
use kin_testbed::managers::{application, tracked};
use serde_json::Value;

use super::objects::{claim, volume};
use crate::support::{EXAMPLE, command, kin, kin_on, run};

const GATE: &str = "--fail-on data-loss";

fn with_volumes(count: usize) -> Vec<Value> {
    let claims = (0..count).map(|at| claim("n", &format!("c{at}"), &format!("v{at}")));
    claims.flat_map(|claim| [volume(&claim, "Delete"), claim]).chain([namespace("n")]).collect()
}

#[test]
fn each_way_of_assuming_the_remedies_passes_the_gate() {
    for keep in ["", "--keep pvc/data-postgres-0"] {
        let asked = format!("impact sts/postgres {keep} {EXAMPLE}");
        assert_eq!(kin(&format!("{asked} {GATE}")).status, 3);
        let patches = kin(&format!("{asked} -o patches")).stdout;
        let asked = format!("{asked} {GATE} -o json");
        let runs = [
            kin(&format!("{asked} --with-remedy all")),
            run(&mut command(&format!("{asked} --assume -")), patches.as_bytes()),
            run(command(&asked).arg(format!("--assume-text={patches}")), b""),
        ];
        for run in &runs {
            assert_eq!((run.status, &run.json()["effects"]), (0, &runs[0].json()["effects"]), "{}", run.stderr);
        }
    }
}

#[test]
fn a_plan_has_remedies_too() {
    let plan = kin(&format!("plan -f examples/manifests --no-prune {EXAMPLE} -o json")).json();
    assert_eq!(plan["impact"]["remedies"][0]["summary"], "set the reclaim policy to Retain");
}

#[test]
fn what_cannot_be_kept_found_or_assumed_has_its_exit_status() {
    let status = |flags: &str| kin(&format!("impact ns/shop {flags} {EXAMPLE}")).status;
    let flags =
        ["--keep deploy/web", "--keep deploy/nothing", "--keep a/b/c", "--with-remedy 9", "--assume-text Cargo.toml"];
    assert_eq!(flags.map(status), [3, 1, 2, 2, 2]);
}

#[test]
fn many_commands_fold_and_a_script_has_them_all() {
    let retains = |flags: &str| kin_on(&with_volumes(40), &format!("impact ns/n --complete {flags}")).stdout;
    let count = |flags| retains(flags).matches(r#"Policy":"Retain""#).count();
    assert_eq!(["", "--all", "-o commands"].map(count), [3, 40, 40]);
    assert!(retains("").contains("and 37 more commands: kin impact -o commands prints them all"));
    assert!(retains("-o markdown").contains("\n    ```sh\n    kubectl patch persistentvolume/v0 "));
}

#[test]
fn a_shell_reads_a_hostile_name_as_one_word() {
    let hostile = "a'b $(echo no) `echo no`;\"c";
    let data = claim("n", "data", hostile);
    let script = kin_on(&[volume(&data, "Delete"), data], "impact pvc/data --complete -o commands").stdout;
    let shown = Command::new("/bin/sh").args(["-c", &format!("kubectl() {{ printf %s \"$2\"; }}\n{script}")]).output();
    assert_eq!(String::from_utf8(shown.unwrap().stdout).unwrap(), format!("persistentvolume/{hostile}"));
}

#[test]
fn a_large_namespace_shows_what_matters_and_counts_the_rest() {
    let theirs = tracked(config_map("n", "theirs"), "team");
    let mut objects = with_volumes(1);
    objects.extend((0..8).flat_map(|at| [pod("n", &format!("p{at}")), config_map("n", &format!("m{at}"))]));
    objects.extend([application("team", &[&theirs]), theirs, pod("n", "slow").with_finalizer("example.io/slow")]);
    let text = kin_on(&objects, "impact ns/n --complete").stdout;
    for row in ["PersistentVolume/v0", "it belongs to Application/team", "─Pod/slow", "─8 × Pod", "─8 × ConfigMap"]
    {
        assert!(text.contains(row), "{row}: {text}");
    }
    assert!(!text.contains("Pod/p0") && kin_on(&objects, "impact ns/n --complete --all").stdout.contains("Pod/p0"));
}

#[test]
fn each_of_two_patches_to_one_list_is_named_and_they_keep_their_order() {
    let rules = tempfile::NamedTempFile::new().unwrap();
    let rule = |name| format!("- {{finalizer: example.io/{name}, outside: data, removable: true}}\n");
    std::fs::write(&rules, rule("z") + &rule("a")).unwrap();
    let one = config_map("n", "one").with_finalizer("example.io/a");
    let both =
        config_map("n", "both").with(serde_json::json!({"metadata": {"finalizers": ["example.io/a", "example.io/z"]}}));
    let answer = kin_on(&[one, both], &format!("impact cm one both -o json --rules {}", rules.path().display())).json();
    let mut steps = Vec::new();
    for remedy in answer["remedies"].as_array().unwrap() {
        let of_both = remedy["steps"].as_array().unwrap().iter().filter(|step| step["object"]["name"] == "both");
        steps.extend(of_both.map(|step| format!("{} {}", remedy["summary"], step["patch"]["metadata"]["finalizers"])));
    }
    assert_eq!(steps, [r#""remove finalizer example.io/z" ["example.io/a"]"#, r#""remove finalizer example.io/a" []"#]);
}
