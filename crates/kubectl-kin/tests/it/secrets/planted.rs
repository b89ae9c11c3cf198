//! One value, planted everywhere that a Secret's can hide, and a search that sees through base64 and gzip.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use kin_testbed::Build;
use kin_testbed::build::{Scope, crd, object};
use serde_json::{Value, json};

use crate::support::gzip;

const VALUE: &str = "plantedSecretValue";
pub(super) const URN: &str = "urn:pulumi:dev::app::kubernetes:core/v1:Secret::plain";
pub(super) const ADDRESS: &str = "kubernetes_secret_v1.plain";

pub(super) fn is_in(bytes: &[u8]) -> bool {
    if bytes.windows(VALUE.len()).any(|window| window == VALUE.as_bytes()) {
        return true;
    }
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let mut unpacked = Vec::new();
        // A line that was cut short still gives its start away.
        let _ = flate2::read::MultiGzDecoder::new(bytes).read_to_end(&mut unpacked);
        return is_in(&unpacked);
    }
    let words = bytes.split(|byte| !byte.is_ascii_alphanumeric() && !b"+/".contains(byte));
    let mut alignments =
        words.filter(|word| word.len() > VALUE.len()).flat_map(|word| (0..4).map(move |at| &word[at..]));
    alignments.any(|word| STANDARD.decode(&word[..word.len() / 4 * 4]).is_ok_and(|decoded| is_in(&decoded)))
}

fn named(kind: &str, name: &str) -> Value {
    object("v1", kind, "default", name)
}

/// A manifest, as its author wrote it.
fn secret(name: &str) -> Value {
    let content = json!({"data": {"token": STANDARD.encode(VALUE)}, "stringData": {"password": VALUE}});
    named("Secret", name).with(content).with(json!({"metadata": {"uid": null}}))
}

/// Its own data has moved on, so the value is in the copy alone, and there is drift to show.
fn with_copy(name: &str, annotation: &str, copy: &str) -> Value {
    let entry = |manager, fields| json!({"manager": manager, "operation": "Update", "apiVersion": "v1", "fieldsType": "FieldsV1", "fieldsV1": fields});
    let applier = entry("applier", json!({"f:metadata": {"f:annotations": {format!("f:{annotation}"): {}}}}));
    let editor = entry("editor", json!({"f:data": {"f:token": {}}}));
    let changed = json!({"metadata": {"managedFields": [applier, editor]}, "data": {"token": "bmV3"}});
    named("Secret", name).with(changed).with_annotation(annotation, copy)
}

fn helm_record(kind: &str, release: &str) -> Value {
    let manifest = secret("plain").to_string();
    let chart = json!({"metadata": {"name": "chart", "version": "1.0.0"}, "values": {"password": VALUE}});
    let content = json!({
        "name": release, "namespace": "default", "version": 1, "info": {"status": "deployed", "notes": VALUE},
        "chart": chart, "config": {"password": VALUE}, "manifest": manifest,
        "hooks": [{"manifest": secret("hook").to_string(), "events": ["pre-delete"]}],
    });
    let stored = STANDARD.encode(gzip(content.to_string().as_bytes()));
    let body = match kind {
        "Secret" => json!({"type": "helm.sh/release.v1", "data": {"release": STANDARD.encode(stored)}}),
        _ => json!({"data": {"release": stored}}),
    };
    let labels = json!({"owner": "helm", "name": release, "status": "deployed", "version": "1"});
    named(kind, &format!("sh.helm.release.v1.{release}.v1")).with(body).with(json!({"metadata": {"labels": labels}}))
}

/// Objects as a cluster holds them. Each has the value in one place.
pub(super) fn objects() -> Vec<Value> {
    let last_applied = "kubectl.kubernetes.io/last-applied-configuration";
    let applied = "objectset.rio.cattle.io/applied";
    let holder =
        object("example.com/v1", "Holder", "default", "holder").with(json!({"spec": {"manifest": secret("inner")}}));
    vec![
        named("Secret", "plain")
            .with(json!({"data": {"token": STANDARD.encode(VALUE)}}))
            .with_finalizer("example.com/hold"),
        with_copy("kubectl", last_applied, &secret("kubectl").to_string()),
        with_copy("wrangler", applied, &STANDARD_NO_PAD.encode(gzip(secret("wrangler").to_string().as_bytes()))),
        with_copy("cut", last_applied, secret("cut").to_string().trim_end_matches('}')),
        helm_record("Secret", "app"),
        helm_record("ConfigMap", "legacy"),
        holder.clone().with(json!({"spec": null})).with_annotation(last_applied, &holder.to_string()),
    ]
}

/// Each of [`objects`] as a subject.
pub(super) fn subjects() -> Vec<String> {
    let subject = |o: &Value| format!("{}/{}", o["kind"].as_str().unwrap(), o["metadata"]["name"].as_str().unwrap());
    objects().iter().map(subject).collect()
}

pub(super) fn definition() -> Value {
    let mut definition = crd("example.com", "Holder", Scope::Namespaced);
    definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"] =
        json!({"hosts": {"type": "array", "items": {"type": "string"}}});
    definition
}

/// Each file by its name.
pub(super) fn files() -> Vec<(&'static str, String)> {
    let dump = json!({"apiVersion": "v1", "kind": "List", "items": ([definition()].into_iter().chain(objects()).collect::<Vec<_>>())});
    let mistyped = secret("mistyped").with(json!({"data": {"token": format!("{VALUE}!")}, "immutable": VALUE}));
    let manifests =
        [secret("plain").with(json!({"type": "example.com/other"})), secret("kubectl"), secret("new"), mistyped];
    let yaml =
        format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\nstringData:\n  a: {VALUE}\n b: \"{VALUE}\n");
    let misplaced = secret("misplaced").with(json!({"metadata": {"annotations": secret("misplaced").to_string()}}));
    let mut files = vec![
        ("dump.json", dump.to_string()),
        ("manifests.json", json!({"apiVersion": "v1", "kind": "List", "items": manifests}).to_string()),
        ("broken.yaml", yaml),
        ("broken.json", secret("broken").to_string().replace(r#""password":"#, "")),
        ("misplaced.json", misplaced.to_string()),
    ];
    files.extend(pulumi().into_iter().chain(terraform()).map(|(name, content)| (name, content.to_string())));
    files
}

fn pulumi() -> [(&'static str, Value); 2] {
    let wrapped = json!({"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", "plaintext": VALUE});
    let properties = secret("plain").with(json!({"wrapped": wrapped}));
    let resource = json!({
        "urn": URN, "type": "kubernetes:core/v1:Secret", "custom": true, "id": "default/plain",
        "inputs": properties, "outputs": properties,
    });
    // The id of a random password or string can be the value itself.
    let random = "random:index/randomString:RandomString";
    let password =
        json!({"urn": format!("urn:pulumi:dev::app::{random}::pw"), "type": random, "custom": true, "id": VALUE});
    let step = json!({
        "op": "replace", "urn": URN, "oldState": resource, "newState": resource, "replaceReasons": ["data"],
        "detailedDiff": {"data.token": {"kind": "update-replace"}},
    });
    [
        ("stack.json", json!({"version": 3, "deployment": {"resources": [resource, password]}})),
        ("preview.json", json!({"config": {"app:password": VALUE}, "steps": [step], "changeSummary": {"replace": 1}})),
    ]
}

fn terraform() -> [(&'static str, Value); 2] {
    let values = json!({"id": "default/plain", "metadata": [{"name": "plain", "namespace": "default"}], "data": {"token": VALUE}});
    let block = |type_name, attributes| json!({"mode": "managed", "type": type_name, "name": "plain", "instances": [{"attributes": attributes}]});
    let resources = [block("kubernetes_secret_v1", values.clone()), block("random_string", json!({"id": VALUE}))];
    let after = values.clone().with(json!({"data": {"token": format!("{VALUE}2")}}));
    let change = json!({"actions": ["delete", "create"], "before": values, "after": after, "replace_paths": [["data", "token"]]});
    let change = json!({"address": ADDRESS, "mode": "managed", "type": "kubernetes_secret_v1", "name": "plain", "change": change});
    [
        ("terraform.tfstate", json!({"version": 4, "outputs": {"password": {"value": VALUE}}, "resources": resources})),
        (
            "tfplan.json",
            json!({"format_version": "1.2", "variables": {"password": {"value": VALUE}}, "resource_changes": [change]}),
        ),
    ]
}
