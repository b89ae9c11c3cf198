//! `--state` and `--offline` on `show`, `tree` and `impact`.

use kin_testbed::Build;
use kin_testbed::build::{config_map, deployment, namespace, object};
use serde_json::{Value, json};

use crate::support::{EXAMPLE, Run, command, gzip, kin, kin_on, run};

const STACK: &str = "--state examples/pulumi/stack.json";
const CLUSTER: &str = "aws:eks/cluster:Cluster";

fn urn(types: &str, name: &str) -> String {
    format!("urn:pulumi:dev::app::{types}::{name}")
}

/// The last part of a URN, an address, or `Kind/name`.
fn name(object: &Value) -> String {
    match object["urn"].as_str().or(object["address"].as_str()) {
        Some(id) => id.rsplit("::").next().unwrap().into(),
        None => crate::support::label(object),
    }
}

fn fates(run: &Run) -> Vec<String> {
    let line = |effect: &Value| format!("{} {}", effect["fate"].as_str().unwrap(), name(&effect["object"]));
    let mut fates: Vec<_> = run.json()["effects"].as_array().unwrap().iter().map(line).collect();
    fates.sort();
    fates
}

/// The resource named `name` that manages `live`, on the cluster `eks`.
fn managing(name: &str, live: &Value) -> Value {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let version = text(&live["apiVersion"]);
    let group = if version.contains('/') { "" } else { "core/" };
    json!({
        "urn": urn(&format!("kubernetes:{group}{version}:{}", text(&live["kind"])), name),
        "custom": true,
        "provider": format!("{}::id", urn("pulumi:providers:kubernetes", "k8s")),
        "outputs": live,
    })
}

fn with_state(dump: &[Value], resources: &[Value], args: &str) -> Run {
    let provider = urn("pulumi:providers:kubernetes", "k8s");
    let mut all = vec![
        json!({"urn": urn(CLUSTER, "eks"), "custom": true}),
        json!({"urn": provider, "custom": true, "propertyDependencies": {"kubeconfig": [urn(CLUSTER, "eks")]}}),
    ];
    all.extend_from_slice(resources);
    let file = tempfile::NamedTempFile::new().unwrap();
    serde_json::to_writer(&file, &json!({"version": 3, "deployment": {"resources": all}})).unwrap();
    kin_on(dump, &format!("{args} --complete -o json --state {}", file.path().display()))
}

#[test]
fn a_pod_leads_up_to_its_stack() {
    let pod = "pod/web-7d9c6b5f48-4xk2p";
    let tree = kin(&format!("tree --up {pod} -o json {STACK} {EXAMPLE}")).json();
    assert!(tree["nodes"].as_array().unwrap().iter().any(|node| name(&node["object"]) == "platform-prod"));
    let verdict = &kin(&format!("show {pod} -o json {STACK} {EXAMPLE}")).json()["items"][0]["manager"];
    let pulumi = verdict["managers"].as_array().unwrap().iter().find(|manager| manager["tool"] == "pulumi").unwrap();
    assert_eq!((name(&pulumi["object"]).as_str(), &verdict["state"]), ("platform-prod", &json!("shared")));
}

#[test]
fn a_subject_is_a_urn_an_address_or_a_unique_name() {
    let show = |subject| kin(&format!("show {subject} -o json --offline {STACK} --state examples/terraform/plan.json"));
    for subject in ["prod-eksCluster", "kubernetes:apps/v1:Deployment::web", "aws_db_instance.orders"] {
        assert_eq!(show(subject).json()["items"][0]["state"], "present", "{subject}");
    }
    for subject in ["urn:pulumi:a::b::c::d", "aws_db_instance.typo", "typo"] {
        assert!(show(subject).status == 1 && show(subject).stderr.contains("is not in the state"), "{subject}");
    }
    assert!(show("web").status == 2 && show("web").stderr.contains("fits 5 resources"));
    assert_eq!(name(&show("deployment web -n shop").json()["items"][0]["object"]), "Deployment/web");
    assert!(kin(&format!("show urn:pulumi:a::b::c::d {EXAMPLE}")).stderr.contains("--state"));
    assert_eq!(kin("show deploy/web --offline").status, 2);
}

#[test]
fn a_table_lists_every_candidate_for_a_parent() {
    let rows = [("a:b:A", "first"), ("a:b:A", "second"), ("a:b:A$a:b:B", "child")];
    let table: String =
        rows.iter().map(|(types, name)| format!("{}  {}\n", &types[types.len() - 5..], urn(types, name))).collect();
    let pasted = format!("It happened again:\n\nTYPE   URN\n{table}\nThanks!");
    let ask = |args| run(&mut command(&format!("{args} --offline -o json --state -")), pasted.as_bytes());
    let items = ask("show child first").json()["items"].take();
    assert_eq!(items[0]["parents"].as_array().unwrap().iter().map(name).collect::<Vec<_>>(), ["first", "second"]);
    assert_eq!((&items[1]["children"], name(&items[1]["possibleChildren"][0])), (&json!([]), "child".into()));
    assert_eq!(fates(&ask("impact first")), ["deleted first", "possible child"]);
}

#[test]
fn a_state_is_read_gzipped_or_in_utf16() {
    let text = include_str!("../../../../examples/pulumi/stack.json");
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [gzip(text.as_bytes()), utf16] {
        let shown = run(&mut command("show -A --offline -o json --state -"), &bytes).json();
        assert_eq!(shown["items"].as_array().unwrap().len(), 68);
    }
}

#[test]
fn a_namespace_takes_what_the_state_never_heard_of_but_only_by_the_right_uid() {
    let (shop, stranger) = (namespace("shop"), config_map("shop", "stranger"));
    let state = [managing("shop", &shop)];
    let same = with_state(&[shop.clone(), stranger.clone()], &state, "impact shop");
    assert_eq!(fates(&same), ["deleted ConfigMap/stranger", "deleted Namespace/shop", "deleted shop"]);
    assert_eq!(same.json()["complete"], true);

    let other = with_state(&[shop.with_uid("another"), stranger], &state, "impact shop");
    assert_eq!((fates(&other), &other.json()["complete"]), (vec!["deleted shop".to_owned()], &json!(false)));
}

#[test]
fn each_object_goes_by_its_own_policy_and_options() {
    let policy = "pulumi.com/deletionPropagationPolicy";
    let owners = [
        deployment("shop", "a", 1),
        deployment("shop", "b", 1).with_annotation(policy, "orphan"),
        deployment("shop", "c", 1),
    ];
    let mut dump = owners.to_vec();
    dump.extend(["a", "b", "c"].iter().zip(&owners).map(|(name, owner)| config_map("shop", name).owned_by(owner)));
    let state = [
        managing("a", &owners[0]),
        managing("b", &owners[1]),
        managing("c", &owners[2]).with(json!({"retainOnDelete": true})),
    ];
    let expected = "deleted ConfigMap/a, deleted Deployment/a, deleted Deployment/b, deleted a, deleted b, kept c, orphaned ConfigMap/b";
    assert_eq!(fates(&with_state(&dump, &state, "impact a b c")).join(", "), expected);
}

#[test]
fn behind_a_protected_resource_everything_is_only_possible() {
    let (shop, guarded) = (namespace("shop"), config_map("other", "guarded"));
    let after = json!({"protect": true, "dependencies": [urn("kubernetes:core/v1:Namespace", "shop")]});
    let state = [managing("shop", &shop), managing("guarded", &guarded).with(after)];
    let impact = with_state(&[shop, guarded, config_map("shop", "inside")], &state, "impact shop");
    assert_eq!(
        fates(&impact),
        ["possible ConfigMap/inside", "possible Namespace/shop", "possible shop", "refused guarded"]
    );
}

#[test]
fn a_cluster_that_a_uid_proves_takes_everything_on_it() {
    let (known, stranger) = (config_map("shop", "known"), object("v1", "PersistentVolume", "", "stranger"));
    let dump = [known.clone(), stranger];
    let proven = with_state(&dump, &[managing("known", &known)], "impact eks --fail-on data-loss --allow-unknown");
    assert!(fates(&proven).contains(&"deleted PersistentVolume/stranger".into()));
    assert_eq!((proven.status, &proven.json()["complete"]), (3, &json!(true)));

    let by_name =
        with_state(&dump, &[managing("known", &known.with(json!({"metadata": {"uid": null}})))], "impact eks");
    assert_eq!(fates(&by_name), ["deleted ConfigMap/known", "deleted eks", "deleted k8s", "deleted known"]);
    assert_eq!(by_name.json()["complete"], false);
}

#[test]
fn a_release_that_cannot_be_seen_has_the_objects_that_the_state_lists() {
    let outputs = json!({"resourceNames": {"PersistentVolumeClaim/v1": ["data"]}});
    let release =
        json!({"urn": urn("kubernetes:helm.sh/v3:Release", "db"), "custom": true, "id": "shop/db", "outputs": outputs});
    let state = json!({"deployment": {"resources": [release]}}).to_string();
    let impact = run(&mut command("impact db --offline -o json --state -"), state.as_bytes());
    assert_eq!(fates(&impact), ["deleted db", "possible PersistentVolumeClaim/data"]);
    assert_eq!(impact.json()["effects"][0]["object"]["namespace"], "shop");
}
