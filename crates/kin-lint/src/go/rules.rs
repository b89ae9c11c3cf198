//! The rules on one struct. Each mirrors the `Validate` of its namesake in kube-openapi's `pkg/generators/rules`.

use super::names::{go_name_for, json_name_for, names_match};
use super::resolve::{Body, META_V1, Shape, Universe};
use super::syntax::Field;
use super::tag;
use crate::advice::{Entries, Spelling, conventional_key};
use crate::{Release, Rule};

/// The fields of a list kind in their order, each with its JSON and protobuf tag.
const LIST_FIELDS: [(&str, &str, &str); 3] = [
    ("TypeMeta", ",inline", ""),
    ("ListMeta", "metadata,omitempty", "bytes,1,opt,name=metadata"),
    ("Items", "items", "bytes,2,rep,name=items"),
];

pub(super) struct Struct<'a> {
    pub body: &'a Body,
    pub release: Release,
    /// Whether markers are read as controller-gen reads them.
    pub kubebuilder: bool,
}

pub(super) enum Outcome {
    /// `problem` continues a sentence that starts with the field's name.
    Violation {
        rule: Rule,
        problem: String,
        fix: String,
    },
    Undecided {
        rule: Rule,
        missing_type: String,
    },
    /// An unmarked field whose type is in a missing package, where it could be an alias of a slice.
    MaybeSlice {
        missing_package: String,
    },
}

fn violation(rule: Rule, problem: impl Into<String>, fix: impl Into<String>) -> Option<Outcome> {
    Some(Outcome::Violation { rule, problem: problem.into(), fix: fix.into() })
}

impl<'a> Struct<'a> {
    pub(super) fn check(&self, universe: &mut Universe) -> Vec<(&'a Field, Outcome)> {
        let has_list_meta = self.has_field("ListMeta");
        let is_streamed = self.release.has_streaming_rules()
            && self.body.fields.len() == LIST_FIELDS.len()
            && LIST_FIELDS.iter().all(|(name, ..)| self.has_field(name));
        let mut outcomes = Vec::new();
        for (position, field) in self.body.fields.iter().enumerate() {
            let shape = universe.field_shape(self.body, field);
            let mut found =
                vec![self.names_match(field, &shape), self.list_type(field, &shape, has_list_meta, universe)];
            found.extend(omitempty_match_case(field));
            if is_streamed {
                found.extend(self.streaming(field, position));
            }
            outcomes.extend(found.into_iter().flatten().map(|outcome| (field, outcome)));
        }
        outcomes
    }

    fn has_field(&self, name: &str) -> bool {
        self.body.fields.iter().any(|field| field.name == name)
    }

    fn names_match(&self, field: &Field, shape: &Shape) -> Option<Outcome> {
        let rule = Rule::NamesMatch;
        let go = &field.name;
        let is_metadata = is_meta(shape, "ObjectMeta") || is_meta(shape, "ListMeta");
        let wanted = if is_metadata { Some("metadata".into()) } else { json_name_for(go) };
        let add_tag = || match &wanted {
            _ if field.is_embedded && !is_metadata => "tag it `json:\",inline\"`".to_owned(),
            Some(name) => format!("tag it `json:\"{name}\"`"),
            None => "give it a CamelCase name and a json tag to match".to_owned(),
        };
        let Some(tag) = tag::lookup(&field.tag, "json") else {
            let problem = if field.tag.contains("json:") { "has a malformed json tag" } else { "has no json tag" };
            return violation(rule, problem, format!("{}, or `json:\"-\"` if it is never serialized", add_tag()));
        };
        let json = json_name(&tag);
        if tag == "-" || !self.release.names_depend_on_types() && matches!(json, "" | "metadata") {
            return None;
        }
        if json.is_empty() {
            return match if let Shape::Pointer(target) = shape { target } else { shape } {
                Shape::Struct { .. } => None,
                Shape::Unknown(unknown) => Some(Outcome::Undecided { rule, missing_type: unknown.name.clone() }),
                _ => {
                    let fix = format!("name it in the tag: `json:\"{}{tag}\"`", wanted.as_deref().unwrap_or("name"));
                    violation(rule, "has an empty JSON name, but only a struct can be inlined", fix)
                }
            };
        }
        let problem = format!("has the JSON name \"{json}\"");
        if is_metadata && self.release.names_depend_on_types() {
            return if json == "metadata" { None } else { violation(rule, problem, add_tag()) };
        }
        if names_match(go, json) {
            return None;
        }
        if let (Shape::Unknown(unknown), "metadata") = (shape, json)
            && !unknown.is_defined
        {
            return Some(Outcome::Undecided { rule, missing_type: unknown.name.clone() });
        }
        // Renaming in Go leaves stored objects and other clients alone, so it comes first.
        let fix = match (go_name_for(json), wanted) {
            (Some(go), Some(json)) => {
                format!("rename the field to {go} or, if unreleased, the JSON name to \"{json}\"")
            }
            (Some(go), None) => format!("rename the field to {go}"),
            (None, Some(json)) => format!("if the API is unreleased, change the JSON name to \"{json}\""),
            (None, None) => "use CamelCase in Go and the same name in camelCase in JSON".to_owned(),
        };
        violation(rule, problem, fix)
    }

    fn list_type(&self, field: &Field, shape: &Shape, has_list_meta: bool, universe: &mut Universe) -> Option<Outcome> {
        let rule = Rule::ListTypeMissing;
        let is_detached = field.detached_markers.has("listType");
        let is_marked =
            field.markers.has("listType") || self.kubebuilder && (is_detached || field.markers.has("listType:"));
        let is_items = field.name == "Items" && has_list_meta;
        match shape {
            _ if is_marked != is_items => None,
            Shape::Unknown(unknown) => Some(match unknown.missing_package.clone() {
                Some(missing_package) => Outcome::MaybeSlice { missing_package },
                None if unknown.is_defined => return None,
                None => Outcome::Undecided { rule, missing_type: unknown.name.clone() },
            }),
            Shape::Slice(_) if is_items => {
                violation(rule, "has a list type, but the items of a list kind are never merged", "remove `+listType`")
            }
            Shape::Slice(element) if matches!(**element, Shape::Byte) => None,
            Shape::Slice(_) if is_detached => {
                violation(rule, "has no list type", "remove the blank line that parts `+listType` from the field")
            }
            Shape::Slice(element) => {
                violation(rule, "has no list type", entries(field, element, universe).fix(Spelling::GoMarker))
            }
            _ => None,
        }
    }

    fn streaming(&self, field: &Field, position: usize) -> Vec<Option<Outcome>> {
        let Some(place) = LIST_FIELDS.iter().position(|(name, ..)| *name == field.name) else { return Vec::new() };
        let (name, wanted_json, wanted_protobuf) = LIST_FIELDS[place];
        let mut found = Vec::new();
        if place != position {
            let fix = "order the fields TypeMeta, ListMeta, Items";
            found.push(violation(Rule::StreamingListTypeFieldOrder, "is out of order", fix));
        }

        let json = tag::lookup(&field.tag, "json");
        let may_be_empty = name == "TypeMeta" && self.release.accepts_empty_type_meta_tag();
        let rule = Rule::StreamingListTypeJsonTags;
        if may_be_empty && !field.is_embedded {
            found.push(violation(rule, "is not embedded", "embed it: metav1.TypeMeta `json:\",inline\"`"));
        } else if !json.is_some_and(|tag| tag == wanted_json || may_be_empty && tag.is_empty()) {
            found.push(violation(rule, "lacks the standard json tag", format!("tag it `json:\"{wanted_json}\"`")));
        }

        if tag::lookup(&field.tag, "protobuf").is_some_and(|tag| !tag.is_empty() && tag != wanted_protobuf) {
            let fix = match wanted_protobuf {
                "" => "remove the protobuf tag".to_owned(),
                wanted => format!("tag it `protobuf:\"{wanted}\"`"),
            };
            found.push(violation(Rule::StreamingListTypeProtoTags, "has a non-standard protobuf tag", fix));
        }
        found
    }
}

fn omitempty_match_case(field: &Field) -> Vec<Option<Outcome>> {
    let tag = tag::lookup(&field.tag, "json").filter(|tag| json_name(tag) != "-").unwrap_or_default();
    let options = tag.split(',').skip(1);
    let misspelled = options.filter(|option| option.eq_ignore_ascii_case("omitempty") && *option != "omitempty");
    let report = |option| violation(Rule::OmitemptyMatchCase, format!("is tagged \"{option}\""), "write `omitempty`");
    misspelled.map(report).collect()
}

/// What a list holds, as far as it suggests a list type.
fn entries(list: &Field, element: &Shape, universe: &mut Universe) -> Entries {
    let setting = |key| list.markers.values(key).next().map(String::from).or_else(|| tag::lookup(&list.tag, key));
    if setting("patchStrategy").is_some_and(|strategy| strategy.contains("merge")) {
        return setting("patchMergeKey").map_or(Entries::MergedScalars, Entries::MergedOn);
    }
    match if let Shape::Pointer(target) = element { target } else { element } {
        Shape::Scalar => Entries::Scalars,
        shape if is_meta(shape, "Condition") => Entries::IdentifiedBy("type"),
        Shape::Struct { body: Some(body), .. } => {
            let has = |name: &str| body.fields.iter().any(|field| field.name.eq_ignore_ascii_case(name));
            let Some(key) = conventional_key(&list.name, has) else { return Entries::Other };
            let mut keys = body.fields.iter().filter(|field| is_required_as(field, key));
            let has_key = keys.any(|field| matches!(universe.field_shape(body, field), Shape::Scalar));
            if has_key { Entries::IdentifiedBy(key) } else { Entries::Other }
        }
        _ => Entries::Other,
    }
}

fn is_required_as(field: &Field, name: &str) -> bool {
    let tag = tag::lookup(&field.tag, "json").unwrap_or_default();
    let says = |keys: [&str; 2]| keys.iter().any(|key| field.markers.has(key));
    let is_optional = tag.contains(",omit") || says(["optional", "kubebuilder:validation:Optional"]);
    json_name(&tag) == name && (!is_optional || says(["required", "kubebuilder:validation:Required"]))
}

fn json_name(tag: &str) -> &str {
    tag.split_once(',').map_or(tag, |(name, _)| name)
}

fn is_meta(shape: &Shape, type_name: &str) -> bool {
    matches!(shape, Shape::Struct { name: Some(name), .. } if name.rsplit_once('.') == Some((META_V1, type_name)))
}
