//! A Secret's value, planted in every place where one hides, reaches no output.

use std::fs;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, Engine};
use kin_testbed::build::{config_map, object};
use kin_testbed::{Build, Cluster, User};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::dumps::gzip;
use crate::support::{command, run};

const VALUE: &str = "planted-secret-value!";

/// Each question, with the formats that it is asked in.
const QUESTIONS: &[(&str, &str)] = &[
    ("show --state pulumi.json --state terraform.json", "wide json yaml"),
    ("show release/shop", "wide json"),
    ("tree --uses --show-labels", "wide json dot mermaid"),
    ("impact secret/db release/shop --state pulumi.json --state terraform.json", "wide json markdown"),
    ("why secret/db", "wide json"),
    ("fields secret/db", "text wide json"),
    ("fields secret/sh.helm.release.v1.shop.v1", "wide json"),
    ("fields cm/shop.v1", "wide json"),
    ("audit --state pulumi.json", "wide json sarif"),
    ("plan -f changed.json", "wide json markdown"),
];

struct Planted {
    objects: Vec<Value>,
    /// The value, in each encoding that it was planted in.
    traces: Vec<String>,
    folder: TempDir,
}

fn plant() -> Planted {
    let encoded = BASE64_STANDARD.encode(VALUE);
    let secret = object("v1", "Secret", "default", "db").with(json!({"data": {"password": encoded}}));
    let applied = secret.clone().with(json!({"stringData": {"token": VALUE}})).to_string();
    let wrangled = BASE64_STANDARD_NO_PAD.encode(gzip(applied.as_bytes()));
    let release = json!({"name": "shop", "namespace": "default", "version": 1, "info": {"status": "deployed", "notes": VALUE},
        "config": {"password": VALUE}, "manifest": format!("---\n{applied}\n")});
    let record = BASE64_STANDARD.encode(gzip(release.to_string().as_bytes()));
    let stored = BASE64_STANDARD.encode(&record);
    let labels =
        json!({"metadata": {"labels": {"owner": "helm", "name": "shop", "status": "deployed", "version": "1"}}});
    let objects = vec![
        secret
            .clone()
            .with_annotation("kubectl.kubernetes.io/last-applied-configuration", &applied)
            .with_annotation("objectset.rio.cattle.io/applied", &wrangled),
        object("v1", "Secret", "default", "sh.helm.release.v1.shop.v1")
            .with(labels.clone())
            .with(json!({"type": "helm.sh/release.v1", "data": {"release": stored}})),
        config_map("default", "shop.v1").with(labels).with(json!({"data": {"release": record}})),
    ];

    let pulumi = json!({"urn": "urn:pulumi:prod::shop::kubernetes:core/v1:Secret::db", "type": "kubernetes:core/v1:Secret",
        "custom": true, "id": "default/db", "inputs": objects[0], "outputs": objects[0]});
    let attributes = json!({"metadata": [{"name": "db", "namespace": "default"}], "data": {"password": VALUE}});
    let terraform = json!({"mode": "managed", "type": "kubernetes_secret_v1", "name": "db", "instances": [{"attributes": attributes}]});
    let files = [
        ("pulumi.json", json!({"version": 3, "deployment": {"resources": [pulumi]}})),
        ("terraform.json", json!({"version": 4, "terraform_version": "1.9.0", "resources": [terraform]})),
        ("changed.json", secret.with(json!({"metadata": {"uid": null}, "stringData": {"new": VALUE}}))),
    ];
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, content)| fs::write(folder.path().join(name), content.to_string()).unwrap());
    // An output may cut a long value short, so its start is enough to count.
    let traces = [VALUE, &encoded, &wrangled, &record, &stored].map(|trace| trace.chars().take(32).collect()).into();
    Planted { objects, traces, folder }
}

impl Planted {
    fn assert_unseen(&self, flag: &str, source: &Path) {
        let in_each_format = QUESTIONS
            .iter()
            .flat_map(|(question, formats)| formats.split(' ').map(move |format| format!("{question} -o {format}")));
        for question in in_each_format {
            let mut kin = command(&format!("{question} -n default {flag}"));
            let answer = run(kin.arg(source).current_dir(&self.folder), b"");
            assert!(answer.status == 0 && !answer.stdout.is_empty(), "{question}: {}", answer.stderr);
            let printed = answer.stdout + &answer.stderr;
            assert!(!self.traces.iter().any(|trace| printed.contains(trace)), "{question}: {printed}");
        }
    }
}

#[test]
fn no_answer_from_a_dump_holds_a_secret_value() {
    let planted = plant();
    let set = json!({"f:data": {"f:password": {}, "f:release": {}}, "f:metadata": {"f:annotations": {
        "f:kubectl.kubernetes.io/last-applied-configuration": {}, "f:objectset.rio.cattle.io/applied": {}}}});
    let written = json!({"metadata": {"managedFields": [{"manager": "a", "operation": "Update", "fieldsV1": set}]}});
    let objects: Value = planted.objects.iter().map(|object| object.clone().with(written.clone())).collect();
    let dump = planted.folder.path().join("dump.json");
    fs::write(&dump, objects.to_string()).unwrap();
    planted.assert_unseen("--complete --from", &dump);
}

#[test]
#[ignore = "needs a control plane"]
fn no_answer_from_a_cluster_holds_a_secret_value() {
    let (planted, cluster) = (plant(), Cluster::start());
    planted.objects.iter().for_each(|object| drop(cluster.api().create(object)));
    planted.assert_unseen("--kubeconfig", &cluster.kubeconfig(User::Admin));
}
