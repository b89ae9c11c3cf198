//! Decodes a release record. It holds values and whole Secrets, of which only identities and policies leave here.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::Value;
use serde_saphyr::{Budget, DuplicateKeyPolicy, NonFiniteFloatPolicy, Options};

use crate::base::{GroupKind, kinds};
use crate::record::{Entry, EntryRole, MemberList, Object, Provenance};

/// A record is at most 1 MiB, and real ones unpack to about 20 times their size.
const MAX_UNPACKED_BYTES: u64 = 64 << 20;
/// The schemas in CRDs take two levels for each level of the object that they describe.
const MAX_DEPTH: usize = 200;

#[derive(Deserialize)]
struct Release {
    name: String,
    namespace: Option<String>,
    manifest: Option<String>,
    hooks: Option<Vec<Hook>>,
    chart: Option<Chart>,
}

#[derive(Deserialize)]
struct Hook {
    manifest: Option<String>,
    events: Option<Vec<String>>,
}

#[derive(Default, Deserialize)]
struct Chart {
    metadata: Option<ChartName>,
    files: Option<Vec<ChartFile>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ChartName {
    name: String,
    version: String,
}

#[derive(Deserialize)]
struct ChartFile {
    name: String,
    data: Option<String>,
}

/// What kin reads of one document of a manifest.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Head {
    api_version: Option<String>,
    kind: Option<String>,
    metadata: Option<HeadMetadata>,
    items: Option<Vec<Head>>,
}

#[derive(Default, Deserialize)]
struct HeadMetadata {
    name: Option<String>,
    namespace: Option<String>,
    annotations: Option<Annotations>,
}

#[derive(Deserialize)]
struct Annotations {
    #[serde(rename = "helm.sh/resource-policy")]
    policy: Option<String>,
}

/// `None` when the record cannot be decoded.
pub(super) fn member_list(record: &Object, body: &Value) -> Option<MemberList> {
    let release = decode(record, body).filter(|release| !release.name.is_empty())?;
    let namespace = release.namespace.as_deref().filter(|own| !own.is_empty()).unwrap_or(&record.id.namespace);
    let mut list = MemberList::of(entries(release.manifest.as_deref().unwrap_or(""), namespace).into_iter());
    let mut add_extras = |manifest: &str, role, on_rollback| {
        let entries = entries(manifest, namespace).into_iter().flatten();
        list.extras.extend(entries.map(|entry| Entry { role: Some(role), on_rollback, ..entry }));
    };
    for hook in release.hooks.iter().flatten() {
        let runs_on = |operation: &str| hook.events.iter().flatten().any(|event| event.ends_with(operation));
        let role = if runs_on("-delete") { EntryRole::DeleteHook } else { EntryRole::Hook };
        add_extras(hook.manifest.as_deref().unwrap_or(""), role, runs_on("-rollback"));
    }
    let chart = release.chart.unwrap_or_default();
    for file in chart.files.iter().flatten().filter(|file| file.name.starts_with("crds/")) {
        let bytes = file.data.as_ref().and_then(|data| STANDARD.decode(data).ok()).unwrap_or_default();
        add_extras(&String::from_utf8_lossy(&bytes), EntryRole::Definition, false);
    }
    let ChartName { name, version } = chart.metadata.unwrap_or_default();
    list.sources = Provenance::chart("", &name, &version).if_any();
    Some(list)
}

fn decode(record: &Object, body: &Value) -> Option<Release> {
    let base64 = |text: &[u8]| {
        // A saved file may have its long lines folded.
        STANDARD.decode(text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>()).ok()
    };
    let stored = match (body["data"]["release"].as_str(), record.id.is(&kinds::SECRET)) {
        (Some(data), true) => base64(&base64(data.as_bytes())?)?,
        (Some(data), false) => base64(data.as_bytes())?,
        (None, _) => base64(body["stringData"]["release"].as_str()?.as_bytes())?,
    };
    if !stored.starts_with(&[0x1f, 0x8b, 0x08]) {
        return serde_json::from_slice(&stored).ok();
    }
    let mut json = Vec::new();
    let length = GzDecoder::new(&stored[..]).take(MAX_UNPACKED_BYTES + 1).read_to_end(&mut json).ok()?;
    (length as u64 <= MAX_UNPACKED_BYTES).then(|| serde_json::from_slice(&json).ok())?
}

/// The objects of a manifest, with `None` for each document that cannot be read.
fn entries(manifest: &str, namespace: &str) -> Vec<Option<Entry>> {
    let mut entries = Vec::new();
    // Helm splits a manifest like this before it parses it.
    for document in manifest.strip_prefix("---").unwrap_or(manifest).split("\n---") {
        if document.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#')) {
            continue;
        }
        let parse = |text: &str| serde_saphyr::from_str_with_options::<Option<Head>>(text, options());
        // The metadata can use an anchor that is defined in the bulk.
        match parse(&without_bulk(document)).or_else(|_| parse(document)) {
            Ok(Some(head)) => {
                // Helm looks for the policy on the document, and so not on the items of a list.
                let annotations = head.metadata.as_ref().and_then(|metadata| metadata.annotations.as_ref());
                let role = annotations.is_some_and(|found| found.policy.is_some()).then_some(EntryRole::Kept);
                add_objects(head, namespace, role, &mut entries);
            }
            Ok(None) => {}
            Err(_) => entries.push(None),
        }
    }
    entries
}

/// A document without the top-level blocks that make up nearly all of it, and that would only be parsed to be skipped.
fn without_bulk(document: &str) -> String {
    const BULK: [&str; 6] = ["spec:", "data:", "stringData:", "binaryData:", "rules:", "webhooks:"];
    let mut is_in_bulk = false;
    let is_kept = |line: &&str| {
        if !line.starts_with([' ', '\t', '-', '#', '\r', '\n']) {
            is_in_bulk = BULK.iter().any(|key| line.starts_with(key));
        }
        !is_in_bulk
    };
    document.split_inclusive('\n').filter(is_kept).collect()
}

fn add_objects(head: Head, namespace: &str, role: Option<EntryRole>, entries: &mut Vec<Option<Entry>>) {
    let (kind, metadata) = (head.kind.unwrap_or_default(), head.metadata.unwrap_or_default());
    if kind.ends_with("List") && (head.items.is_some() || metadata.name.is_none()) {
        head.items.into_iter().flatten().for_each(|item| add_objects(item, namespace, role, entries));
    } else if !kind.is_empty() || metadata.name.is_some() {
        let kind = GroupKind::from_api_version(&head.api_version.unwrap_or_default(), kind);
        let namespace = metadata.namespace.as_deref().filter(|own| !own.is_empty()).unwrap_or(namespace);
        entries.push(Entry::new(kind.at(namespace, metadata.name.unwrap_or_default()), role));
    }
}

/// Templates repeat keys, and Helm lets the last one win. The limits on aliases stay.
fn options() -> Options {
    let mut budget = Budget::default();
    budget.max_events = usize::MAX;
    budget.max_nodes = usize::MAX;
    budget.max_total_scalar_bytes = usize::MAX;
    budget.max_depth = MAX_DEPTH;
    budget.enforce_alias_anchor_ratio = false;
    let mut options = Options::default();
    options.budget = Some(budget);
    options.duplicate_keys = DuplicateKeyPolicy::LastWins;
    options.non_finite_float_policy = NonFiniteFloatPolicy::AsString;
    options.with_snippet = false;
    options
}
