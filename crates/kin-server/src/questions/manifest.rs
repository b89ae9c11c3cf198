//! Questions that need an object's whole manifest.

use hyper::StatusCode;
use kin_core::{Answer, Drift, FieldFilter, ManifestLine, Subject, applied_copies};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::subjects::{Which, only};
use super::{Question, complaints};
use crate::backend::Asker;
use crate::fault::Fault;

/// Which field manager wrote each field of one object, and where the object has drifted from what was applied.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Fields {
    #[serde(flatten)]
    which: Which,
    /// Only the fields at or below this one, such as .spec.replicas.
    path: String,
    /// Only the fields that these managers hold.
    manager: Vec<String>,
}

impl Question for Fields {
    const NAME: &str = "fields";
    type Body = kin_core::Fields;

    async fn ask(self, asker: &Asker) -> Result<Answer<Self::Body>, Fault> {
        let mut filter = FieldFilter::default();
        filter.path = (!self.path.is_empty()).then_some(self.path);
        filter.managers = self.manager;
        Ok(blame(asker, &self.which, &filter, LeftOut::IsGap).await?.0)
    }

    fn missing(answer: &Answer<Self::Body>) -> Vec<String> {
        complaints([&answer.body.subject])
    }
}

/// One object as lines of YAML, each with the managers of its field. Secret values are masked.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Manifest {
    #[serde(flatten)]
    which: Which,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Listing {
    #[serde(flatten)]
    subject: Subject,
    lines: Vec<ManifestLine>,
    drift: Vec<Drift>,
    /// What the next apply will run into, as sentences.
    notes: Vec<String>,
    copies: Vec<DecodedCopy>,
}

/// What a tool last applied, from the annotation in which it keeps that.
#[derive(Serialize, JsonSchema)]
struct DecodedCopy {
    annotation: &'static str,
    /// Null when it cannot be decoded.
    yaml: Option<String>,
}

impl Question for Manifest {
    const NAME: &str = "manifest";
    // The data of ConfigMaps and the values of environment variables should not reach a model unasked.
    const IS_TOOL: bool = false;
    type Body = Listing;

    async fn ask(self, asker: &Asker) -> Result<Answer<Self::Body>, Fault> {
        let (answer, manifest) = blame(asker, &self.which, &FieldFilter::default(), LeftOut::IsError).await?;
        let envelope = answer.with(());
        let kin_core::Fields { subject, lines, drift, notes, .. } = answer.body;
        let copies = applied_copies(manifest).into_iter().map(|(annotation, content)| DecodedCopy {
            annotation,
            yaml: content.and_then(|content| serde_saphyr::to_string(&content).ok()),
        });
        Ok(envelope.with(Listing { subject, lines, drift, notes, copies: copies.collect() }))
    }

    fn missing(answer: &Answer<Self::Body>) -> Vec<String> {
        complaints([&answer.body.subject])
    }
}

/// What it means that the files have an object, and not its manifest.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LeftOut {
    IsGap,
    IsError,
}

/// Also returns the manifest, Secret values included.
async fn blame(
    asker: &Asker,
    which: &Which,
    filter: &FieldFilter,
    left_out: LeftOut,
) -> Result<(Answer<kin_core::Fields>, Value), Fault> {
    let subjects = which.parse_named(&asker.backend)?;
    let subject = asker.ask(|view| only(&subjects, view)).await?.body;
    if let Some(why) = subject.why_no_fields() {
        return Err(Fault::bad_request(why));
    }
    let manifest = if subject.record.is_some() { asker.manifest(&subject.object).await } else { Ok(Value::Null) };
    let is_left_out = manifest.is_err() && left_out == LeftOut::IsGap && asker.backend.resident().is_none();
    let manifest = if is_left_out { Value::Null } else { manifest? };
    let too_large = |error| Fault::new(StatusCode::UNPROCESSABLE_ENTITY, "manifest_too_large", error);
    let answer = asker
        .ask(|view| {
            let now = only(&subjects, view)?;
            let now = if is_left_out && now.record.is_some() { now.without_manifest(view) } else { now };
            // The manifest is shown only if the caller may still read it, and it is still the one that is meant.
            let is_same = now.record.is_some() && now.object == subject.object;
            kin_core::fields(view, now, if is_same { &manifest } else { &Value::Null }, filter).map_err(too_large)
        })
        .await?;
    let is_shown = !answer.body.lines.is_empty();
    Ok((answer, if is_shown { manifest } else { Value::Null }))
}
