//! The rules, and which Kubernetes release has which.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::Serialize;

/// One of kube-openapi's API rules. Declared in the order of their names, which is the order of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "LintRule")]
#[non_exhaustive]
pub enum Rule {
    /// A list says how it merges.
    ListTypeMissing,
    /// A field's JSON name is its Go name in camelCase.
    NamesMatch,
    /// `omitempty` is spelled in lower case.
    OmitemptyMatchCase,
    /// A list kind's fields are `TypeMeta`, `ListMeta` and `Items`, in that order.
    StreamingListTypeFieldOrder,
    /// A list kind has the standard JSON tags.
    StreamingListTypeJsonTags,
    /// A list kind has the standard protobuf tags, or none.
    StreamingListTypeProtoTags,
}

impl Rule {
    /// The name that reports and exceptions files use.
    pub fn name(self) -> &'static str {
        match self {
            Self::ListTypeMissing => "list_type_missing",
            Self::NamesMatch => "names_match",
            Self::OmitemptyMatchCase => "omitempty_match_case",
            Self::StreamingListTypeFieldOrder => "streaming_list_type_field_order",
            Self::StreamingListTypeJsonTags => "streaming_list_type_json_tags",
            Self::StreamingListTypeProtoTags => "streaming_list_type_proto_tags",
        }
    }

    /// Why breaking the rule matters.
    pub fn why(self) -> &'static str {
        match self {
            Self::ListTypeMissing => {
                "A list with no list type is atomic: two writers cannot share it, and each apply replaces the \
                 other's entries."
            }
            Self::NamesMatch => {
                "People and generators derive one name from the other, and a JSON name cannot change once the API \
                 is released."
            }
            Self::OmitemptyMatchCase => {
                "Go ignores any other spelling, so clients send the empty value and become owners of a field they \
                 never set."
            }
            Self::StreamingListTypeFieldOrder | Self::StreamingListTypeJsonTags | Self::StreamingListTypeProtoTags => {
                "The API server streams a list only if it has the standard shape, and encodes any other whole in \
                 memory."
            }
        }
    }
}

/// The Kubernetes release whose rules apply, parsed from `1.31`, `v1.31.4` or `latest`. The default is the newest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release {
    minor: u16,
}

impl Release {
    const OLDEST: Self = Self { minor: 31 };
    const NEWEST: Self = Self { minor: 37 };

    /// Whether an empty JSON name and the name `metadata` depend on the field's type.
    pub(crate) fn names_depend_on_types(self) -> bool {
        self.minor >= 32
    }

    pub(crate) fn has_streaming_rules(self) -> bool {
        self.minor >= 33
    }

    /// Whether an embedded `TypeMeta` may be tagged `json:""`.
    pub(crate) fn accepts_empty_type_meta_tag(self) -> bool {
        self.minor >= 37
    }
}

impl Default for Release {
    fn default() -> Self {
        Self::NEWEST
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.minor)
    }
}

/// The text names no release whose rules are known.
#[derive(Debug, thiserror::Error)]
#[error("expected a Kubernetes release from {} to {}, or latest", Release::OLDEST, Release::NEWEST)]
pub struct UnknownRelease;

impl FromStr for Release {
    type Err = UnknownRelease;

    fn from_str(text: &str) -> Result<Self, UnknownRelease> {
        let text = text.to_ascii_lowercase();
        if text == "latest" {
            return Ok(Self::NEWEST);
        }
        let rest = text.trim_start_matches('v').strip_prefix("1.").ok_or(UnknownRelease)?;
        let minor = rest.split_once('.').map_or(rest, |(minor, _patch)| minor);
        let release = Self { minor: minor.parse().map_err(|_| UnknownRelease)? };
        (Self::OLDEST..=Self::NEWEST).contains(&release).then_some(release).ok_or(UnknownRelease)
    }
}
