//! SARIF 2.1.0 logs, the format that code scanning services read, for any of kin's checks.

use std::collections::BTreeMap;

use serde_json::{Value, json};

/// One result of a check.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The rule's stable id.
    pub rule: String,
    /// What the rule is about. A rule takes the description of its first finding.
    pub description: String,
    pub level: Level,
    /// Plain text about this one finding.
    pub message: String,
    pub location: Location,
}

/// How serious a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Error,
    Warning,
    Note,
}

/// Where a finding is.
#[derive(Clone, Debug)]
pub enum Location {
    /// A path with forward slashes, best relative to the repository's root, and a line counted from 1.
    File { path: String, line: Option<usize> },
    /// The full name of something that is in no file, such as an object in a cluster.
    Logical(String),
}

/// A log of one run of kin. `warnings` say what the run could not see.
pub fn document(findings: &[Finding], warnings: &[String]) -> Value {
    let mut descriptions = BTreeMap::new();
    for finding in findings {
        descriptions.entry(&finding.rule).or_insert(&finding.description);
    }
    let rules = descriptions.iter().map(|(id, text)| {
        let text = json!({"text": text});
        json!({"id": id, "shortDescription": {"text": id}, "fullDescription": text, "help": text})
    });
    let notifications = warnings.iter().map(|text| json!({"level": "warning", "message": {"text": text}}));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "kin", "version": env!("CARGO_PKG_VERSION"), "rules": Value::from_iter(rules)}},
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": Value::from_iter(notifications),
            }],
            "results": Value::from_iter(findings.iter().map(result)),
        }],
    })
}

fn result(finding: &Finding) -> Value {
    let level = match finding.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "note",
    };
    let location = match &finding.location {
        Location::File { path, line } => {
            let mut physical = json!({"artifactLocation": {"uri": uri(path)}});
            if let Some(line) = line {
                physical["region"] = json!({"startLine": line});
            }
            json!({"physicalLocation": physical})
        }
        Location::Logical(name) => json!({"logicalLocations": [{"fullyQualifiedName": name}]}),
    };
    json!({"ruleId": finding.rule, "level": level, "message": {"text": finding.message}, "locations": [location]})
}

fn uri(path: &str) -> String {
    let encoded = path.bytes().map(|byte| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    format!("{scheme}{}", encoded.collect::<String>())
}
