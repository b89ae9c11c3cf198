//! What `impact` advises: how to keep things, in which order to work, and what is left to clear up.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::base::{Ref, Str};
use crate::deletion::Way;
use crate::record::{Cascade, Unknown};

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Advice {
    /// The edits that prevent the losses and keep what was asked for. A simulation has proved them, taken together.
    pub remedies: Vec<Remedy>,
    /// The losses, and the objects asked for, that no remedy keeps.
    pub unkeepable: Vec<Unkeepable>,
    /// What to do before and after the deletion, where the order matters. It assumes the remedies.
    pub order: Vec<Procedure>,
    /// What stays, with no user or owner left.
    pub left_behind: Vec<Leftover>,
    /// The objects asked for that stay without any remedy.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stays: Vec<Ref>,
    /// If anything was asked for, what may still destroy it once the remedies are in place.
    #[serde(skip)]
    pub(super) threats: Option<Vec<Unknown>>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Remedy {
    /// What to do, such as `set the reclaim policy to Retain`.
    pub summary: String,
    /// The objects that it is for: they stay, or what they hold does.
    pub keeps: Vec<Ref>,
    /// What else no longer goes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also_keeps: Vec<Ref>,
    /// To be run in this order, before the deletion. There are none with `cascade`, or for a chart.
    pub steps: Vec<Step>,
    /// Delete with this policy instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cascade: Option<Cascade>,
    /// The manager or controller that may undo the steps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reverted_by: Option<Ref>,
    /// The same edits, for where the manifests come from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub in_source: Vec<SourceChange>,
    /// Commands are not enough: it counts only once the source has it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub needs_source: bool,
    #[serde(skip)]
    pub(super) ways: Vec<Way>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Step {
    pub object: Ref,
    /// A JSON merge patch.
    pub patch: Value,
    /// For a POSIX shell.
    pub command: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SourceChange {
    /// Whose source it is.
    pub manager: Ref,
    pub object: Ref,
    /// YAML to merge into the object's manifest.
    pub change: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Unkeepable {
    pub object: Ref,
    /// Reads on from "OBJECT: ".
    pub reason: String,
    /// It was asked for, and is not only a loss.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub asked: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Procedure {
    pub title: &'static str,
    pub steps: Vec<Instruction>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Instruction {
    pub text: String,
    /// For a POSIX shell. It can have several lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Leftover {
    pub object: Ref,
    /// Reads on from "OBJECT: ".
    pub reason: String,
    /// Of a claim or a volume, such as `10Gi`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<Str>,
}
