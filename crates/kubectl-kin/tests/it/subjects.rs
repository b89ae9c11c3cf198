//! Naming the objects that a question is about.

use kin_testbed::Build;
use kin_testbed::build::{Scope, config_map, crd, deployment, namespace, object, pod};
use serde_json::{Value, json};

use crate::support::{EXAMPLE, Run, command, kin_on, run};

fn on_cluster(args: &str) -> Run {
    let objects = [
        namespace("shop"),
        namespace("test"),
        deployment("shop", "web", 1).with_label("tier", "front"),
        deployment("shop", "api", 1),
        deployment("test", "api", 1),
        pod("shop", "web").with_label("tier", "front"),
        config_map("shop", "settings"),
        crd("example.com", "Pod", Scope::Namespaced),
        object("example.com/v1", "Pod", "shop", "custom"),
    ];
    kin_on(&objects, &format!("show {args}"))
}

fn subjects(run: &Run) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let name = |item: &Value| ["kind", "namespace", "name"].map(|key| text(&item["object"][key])).join("/");
    run.json()["items"].as_array().unwrap().iter().map(name).collect()
}

#[test]
fn subjects_are_typed_as_in_kubectl() {
    let web = "Deployment/shop/web";
    let cases: [(&str, &[&str]); 14] = [
        ("deploy/web", &[web]),
        ("deployment web", &[web]),
        ("DEPLOYMENTS.apps/web", &[web]),
        ("Deployment.v1.apps/web", &[web]),
        ("deploy/web deployment/web", &[web]),
        ("po/web deploy/web", &["Pod/shop/web", web]),
        ("deploy,po web", &[web, "Pod/shop/web"]),
        ("deploy web api -n shop", &[web, "Deployment/shop/api"]),
        ("deploy/api -A", &["Deployment/shop/api", "Deployment/test/api"]),
        ("deploy -n test", &["Deployment/test/api"]),
        ("-l tier=front", &["Pod/shop/web", web]),
        ("all -n shop", &["Pod/shop/web", "Deployment/shop/api", web]),
        ("pods.example.com/custom", &["Pod/shop/custom"]),
        ("ns/shop -n test", &["Namespace//shop"]),
    ];
    for (typed, expected) in cases {
        let run = on_cluster(&format!("{typed} -o json"));
        assert_eq!(subjects(&run), expected, "{typed}");
        assert_eq!(run.status, 0, "{typed}");
    }
}

#[test]
fn a_subject_that_is_not_present_says_why_and_fails() {
    let cases = [
        ("deploy/none --complete", "absent", None),
        ("deploy/web -n test --complete", "absent", None),
        ("deploy/none", "unavailable", Some("not_in_source")),
        ("gadget/none --complete", "unavailable", Some("kind_unknown")),
        ("event/any -n shop --complete", "excluded", None),
    ];
    for (typed, state, reason) in cases {
        let run = on_cluster(&format!("{typed} -o json"));
        let item = &run.json()["items"][0];
        assert_eq!((run.status, &item["state"], item["gap"]["reason"].as_str()), (1, &json!(state), reason), "{typed}");
    }
}

#[test]
fn a_slip_gets_a_suggestion() {
    let cases = [
        ("deploymnet/web", "did you mean deployment?"),
        ("deploy/wbe", "did you mean web?"),
        ("cm/sett", "did you mean settings?"),
        ("deploy/web -n shpo", r#"there is no namespace "shpo": did you mean shop?"#),
        ("deploy -n shpo", "did you mean shop?"),
        ("-n shpo", "did you mean shop?"),
        ("pod/web", "it also fits pods.example.com"),
        ("deploy/api", "several namespaces (shop, test)"),
    ];
    for (typed, hint) in cases {
        let stderr = on_cluster(&format!("{typed} --complete")).stderr;
        assert!(stderr.contains(hint), "{typed}: {stderr}");
    }
}

#[test]
fn a_malformed_subject_is_a_usage_error() {
    for typed in
        ["deploy/", "/web", "deploy/a/b", "deploy web pod/web", "pod/web web", "pod/..", "pod/web -l a=b", "-l =b"]
    {
        assert_eq!(on_cluster(typed).status, 2, "{typed}");
    }
}

#[test]
fn manifests_name_subjects() {
    let given = |manifests: &str| run(&mut command(&format!("show -R -f - -o json {EXAMPLE}")), manifests.as_bytes());
    let web = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n";
    let namespace = "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop, namespace: stray}\n";
    assert_eq!(subjects(&given(&format!("{web}---\n{namespace}"))), ["Namespace//shop", "Deployment/shop/web"]);

    let partly_read = given(&format!("{web}---\nkind: Service\nmetadata: {{name: web}}\n"));
    assert_eq!((partly_read.status, partly_read.stdout.as_str()), (1, ""));
    assert!(partly_read.stderr.contains("has no apiVersion"), "{}", partly_read.stderr);
}
