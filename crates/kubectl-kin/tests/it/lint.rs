use std::fs;

use kin_testbed::build::{Scope, crd, object};
use kin_testbed::{Build, Cluster, READ, User, path_of, rule};
use serde_json::{Value, json};

use crate::support::{Run, command, kin, kin_at, kin_on, run};

const REPORT: &str = "\
API rule violation: list_type_missing,example.com/gateway/api/v1,GatewaySpec,Routes
API rule violation: names_match,example.com/gateway/api/v1,Route,BackendURL
API rule violation: omitempty_match_case,example.com/gateway/api/v1,GatewaySpec,Hosts
";

fn widget_crd() -> Value {
    let list = json!({"type": "array", "items": {"type": "string"}});
    let spec = json!({"type": "object", "properties": {"args": list, "hosts": list}});
    let mut crd = crd("example.com", "Widget", Scope::Namespaced);
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = json!({"type": "object", "properties": {"spec": spec}});
    crd
}

fn widget(name: &str) -> Value {
    object("example.com/v1", "Widget", "default", name)
}

/// Each violation's field, with its writers.
fn ranking(run: &Run) -> Value {
    run.json()["violations"].as_array().unwrap().iter().map(|v| json!([v["field"], v["writers"]["managers"]])).collect()
}

#[test]
fn text_gives_the_place_the_fix_and_the_reason() {
    let run = kin("lint examples/lint");
    assert_eq!((run.status, run.stderr.as_str()), (3, ""));
    assert!(run.stdout.starts_with(
        "examples/lint/api/v1/types.go:17: list_type_missing: GatewaySpec.Routes has no list type\n  \
         fix: add `// +listType=map` and `// +listMapKey=name`"
    ));
    assert!(run.stdout.ends_with("Checked 3 structs in 1 Go package: 3 violations.\n"));
}

#[test]
fn report_json_and_sarif_name_the_same_violations() {
    assert_eq!(kin("lint ./examples/lint/... --rules 1.31 -o report").stdout, REPORT);

    let answer = kin("lint examples/lint -o json").json();
    assert_eq!([&answer["apiVersion"], &answer["source"]["files"][0]], ["kin/v1", "examples/lint"]);
    assert_eq!((&answer["gaps"], &answer["narrowed"], &answer["warnings"]), (&json!([]), &json!(false), &json!([])));
    let first = &answer["violations"][0];
    assert_eq!(
        [&first["type"], &first["field"], &first["file"]],
        ["GatewaySpec", "Routes", "examples/lint/api/v1/types.go"]
    );

    let log = kin("lint examples/lint -o sarif").json();
    let place = json!({"artifactLocation": {"uri": "examples/lint/api/v1/types.go"}, "region": {"startLine": 17}});
    assert_eq!(log["runs"][0]["results"][0]["locations"][0]["physicalLocation"], place);
}

#[test]
fn sarif_locates_by_file_or_by_name_and_has_the_stale_exceptions() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("my crd#1.json"), widget_crd().to_string()).unwrap();
    fs::write(folder.path().join("known.list"), REPORT).unwrap();
    let mut lint = command("lint -o sarif --exceptions known.list");
    let log = run(lint.arg("my crd#1.json").current_dir(folder.path()), b"").json();
    let (results, rules) = (&log["runs"][0]["results"], &log["runs"][0]["tool"]["driver"]["rules"]);
    let place = json!({"artifactLocation": {"uri": "my%20crd%231.json"}, "region": {"startLine": 1}});
    assert_eq!(results[0]["locations"][0]["physicalLocation"], place);
    assert_eq!([&rules[0]["id"], &rules[1]["id"]], ["list_type_missing", "stale_exception"]);

    let log = kin_on(&[widget_crd()], "lint -o sarif").json();
    let name = json!({"logicalLocations": [{"fullyQualifiedName": "example.com/v1/Widget.spec.args"}]});
    assert_eq!(log["runs"][0]["results"][0]["locations"][0], name);
}

#[test]
fn exceptions_pass_only_while_they_match() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("known.list");
    let lint = |flags: &str| run(command(&format!("lint examples/lint {flags} --exceptions")).arg(&file), b"");

    assert_eq!(lint("").status, 3);
    assert_eq!(lint("--update").status, 0);
    assert_eq!(fs::read_to_string(&file).unwrap(), REPORT);
    assert_eq!(lint("").status, 0);

    fs::write(&file, format!("{REPORT}API rule violation: zzz,a,B,C\n")).unwrap();
    let stale = lint("-o json");
    assert_eq!(
        (stale.status, &stale.json()["violations"], &stale.json()["stale"][0]["line"]),
        (3, &json!([]), &json!(4))
    );
}

#[test]
fn misuse_exits_2_and_nothing_to_check_exits_1() {
    let status = |args| kin(args).status;
    assert_eq!(["lint . --rules 1.2", "lint . --update", "lint . --from examples"].map(status), [2; 3]);
    assert_eq!(["lint no/such/path", "lint docs"].map(status), [1; 2]);
    let no_crds = kin_on(&[widget("a")], "lint");
    assert_eq!((no_crds.status, no_crds.stderr.as_str()), (1, "error: the files hold no CustomResourceDefinition\n"));
}

#[test]
fn schemas_come_on_standard_input() {
    let run = run(&mut command("lint -"), widget_crd().to_string().as_bytes());
    assert!(run.stdout.starts_with("<stdin>:1: list_type_missing: Widget.spec.args has no list type\n"));
}

#[test]
fn a_dump_ranks_lists_by_their_writers() {
    let owned_by = |name: &str, manager: &str| {
        let entry = json!({"manager": manager, "fieldsV1": {"f:spec": {"f:hosts": {}}}});
        widget(name).with(json!({"metadata": {"managedFields": [entry]}}))
    };
    let run = kin_on(&[widget_crd(), owned_by("a", "helm"), owned_by("b", "flux")], "lint -o json");
    assert_eq!(ranking(&run), json!([[".spec.hosts", ["flux", "helm"]], [".spec.args", null]]));

    let stripped = kin_on(&[widget_crd(), widget("a")], "lint -o json");
    assert_eq!(stripped.json()["warnings"][0]["code"], "no_managed_fields");
}

#[test]
#[ignore = "needs a control plane"]
fn a_cluster_ranks_first_the_list_that_two_managers_apply() {
    let cluster = Cluster::start();
    let lint = |user| kin_at(cluster.kubeconfig(user), "lint -o json");
    let empty = lint(User::Admin);
    assert_eq!((empty.status, ranking(&empty)), (0, json!([])));

    let api = cluster.api();
    api.create(&widget_crd());
    let apply = |manager: &str, spec: Value| {
        // An apply that names a UID cannot create.
        let applied = widget("a").with(json!({"metadata": {"uid": null}, "spec": spec}));
        let path = format!("{}?fieldManager={manager}", path_of(&applied));
        api.call("PATCH", &path, &[("content-type", "application/apply-patch+yaml")], Some(&applied)).status
    };
    assert_eq!(apply("helm", json!({"args": ["-v"], "hosts": ["a"]})), 201);
    assert_eq!(apply("operator", json!({"hosts": ["b"]})), 409, "the fight that the rule warns of");
    assert_eq!(apply("operator", json!({"hosts": ["a"]})), 200);

    let run = lint(User::Admin);
    assert_eq!((run.status, ranking(&run)), (3, json!([[".spec.hosts", ["helm", "operator"]], [".spec.args", null]])));
    assert_eq!(run.json()["violations"][0]["writers"]["sharedObjects"], 1);

    let refused = lint(User::Tenant);
    assert!(refused.status == 1 && refused.stderr.contains("you may not list"), "{}", refused.stderr);

    cluster.grant_cluster_wide(User::Tenant, &[rule(&["apiextensions.k8s.io"], &["customresourcedefinitions"], READ)]);
    let narrowed = lint(User::Tenant);
    assert_eq!(ranking(&narrowed), json!([[".spec.args", null], [".spec.hosts", null]]));
    assert_eq!(narrowed.json()["denied"], json!([{"group": "example.com", "kind": "Widget"}]));

    for number in 0..250 {
        api.create(&widget(&format!("w{number}")).with(json!({"spec": {"hosts": ["a"]}})));
    }
    let namespace = widget("a")["metadata"]["namespace"].as_str().unwrap().to_owned();
    cluster.grant_in(&namespace, User::Tenant, &[rule(&["example.com"], &["widgets"], &["list"])]);
    for user in [User::Admin, User::Tenant] {
        assert_eq!(lint(user).json()["violations"][0]["writers"]["objects"], 251, "every object counts, with no `get`");
    }
}
