//! An upgrade of the Helm release `r` in namespace `n`, on a dump.

use kin_testbed::Build;
use serde_json::{Value, json};

use crate::managers::fixtures::{installed, record};
use crate::support::{Run, command, label, run};

pub(super) fn plan_text(dump: &[Value], input: &str, flags: &str) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    serde_json::to_writer(&file, dump).unwrap();
    run(command(&format!("plan -f - -n n --complete {flags} --from")).arg(file.path()), input.as_bytes())
}

pub(super) fn plan(dump: &[Value], manifests: &[&Value], flags: &str) -> Run {
    plan_text(dump, &json!(manifests).to_string(), &format!("-o json {flags}"))
}

/// As Helm leaves it after a server-side apply.
pub(super) fn marked(member: &Value, release: &str) -> Value {
    let entry = json!({"manager": "helm", "operation": "Apply", "fieldsType": "FieldsV1", "fieldsV1": {}});
    let member = installed(member, release).with_label("app.kubernetes.io/managed-by", "Helm");
    member.with(json!({"metadata": {"managedFields": [entry]}}))
}

pub(super) fn cluster(members: &[&Value], others: &[&Value]) -> Vec<Value> {
    let live = members.iter().map(|member| marked(member, "r")).chain(others.iter().copied().cloned());
    live.chain([record("r", 1, "deployed", members)]).collect()
}

pub(super) fn upgrade(members: &[&Value], others: &[&Value], manifests: &[&Value], flags: &str) -> Run {
    plan(&cluster(members, others), manifests, &format!("--prune release/r {flags}"))
}

/// `user>needed` for each break.
pub(super) fn breaks(run: &Run) -> Vec<String> {
    let pair = |broken: &Value| format!("{}>{}", label(&broken["object"]), label(&broken["needs"]));
    run.json()["impact"]["breaks"].as_array().unwrap().iter().map(pair).collect()
}
