//! The two rules that a schema can show: lists without a list type, and the JSON half of `names_match`.

use super::DeclaredAtomic;
use super::node::Node;
use crate::advice::{Entries, Spelling, conventional_key};
use crate::{Lint, Rule, Violation};

const LIST_TYPE: &str = "x-kubernetes-list-type";

/// One step from a schema to a part of it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Step {
    Property(String),
    AnyEntry,
    AnyKey,
}

/// One version of a CRD, or one definition of an OpenAPI document.
pub(super) struct Schema<'a> {
    pub package: &'a str,
    pub type_name: &'a str,
    pub file: Option<&'a str>,
    /// What `$ref` points into. A CRD has none.
    pub definitions: Option<&'a Node>,
}

impl<'a> Schema<'a> {
    pub(super) fn check(&self, root: &'a Node, lint: &mut Lint) {
        lint.checked.schemas += 1;
        Walk { schema: self, is_list_kind: self.is_list_kind(root), steps: Vec::new(), lint }.visit(root, false);
    }

    /// A CRD's own schema is never that of its list kind, whatever it is called.
    fn is_list_kind(&self, root: &Node) -> bool {
        let metadata = root.at(&["properties", "metadata"]);
        self.definitions.is_some()
            && match metadata.and_then(reference) {
                Some(name) => name.ends_with("ListMeta"),
                None => self.type_name.ends_with("List"),
            }
    }

    fn resolve(&self, node: &'a Node) -> &'a Node {
        reference(node).and_then(|name| self.definitions?.get(name)).unwrap_or(node)
    }

    fn is_scalar(&self, node: &'a Node) -> bool {
        matches!(self.resolve(node).text_at("type"), Some("string" | "integer" | "number" | "boolean"))
    }

    /// Suggests a key only if the API server would accept it: a scalar that is required or has a default.
    fn entries(&self, list: &'a Node, name: &str) -> Entries {
        if is_merged_by_patch_strategy(list) {
            let key = list.text_at("x-kubernetes-patch-merge-key");
            return key.map_or(Entries::MergedScalars, |key| Entries::MergedOn(key.into()));
        }
        let Some(entry) = list.get("items").map(|entry| self.resolve(entry)) else { return Entries::Other };
        let has = |name: &str| entry.at(&["properties", name]).is_some();
        let Some(key) = conventional_key(name, has) else { return Entries::Other };
        let is_required = entry.elements_at("required").iter().any(|name| name.text() == Some(key));
        match entry.at(&["properties", key]) {
            _ if entry.get("nullable").is_some() => Entries::Other,
            Some(field) if field.get("nullable").is_some() => Entries::Other,
            Some(field) if self.is_scalar(field) && (is_required || field.get("default").is_some()) => {
                Entries::IdentifiedBy(key)
            }
            _ if self.is_scalar(entry) => Entries::Scalars,
            _ => Entries::Other,
        }
    }
}

/// The definition that a node refers to. OpenAPI 3 wraps a reference in `allOf` to give it a description.
fn reference(node: &Node) -> Option<&str> {
    node.elements_at("allOf").first().unwrap_or(node).text_at("$ref")?.rsplit('/').next()
}

fn is_merged_by_patch_strategy(list: &Node) -> bool {
    list.text_at("x-kubernetes-patch-strategy").is_some_and(|strategy| strategy.contains("merge"))
}

struct Walk<'a, 'b> {
    schema: &'b Schema<'a>,
    is_list_kind: bool,
    steps: Vec<Step>,
    lint: &'b mut Lint,
}

impl<'a> Walk<'a, '_> {
    fn visit(&mut self, node: &'a Node, inside_atomic: bool) {
        let is_list = node.text_at("type") == Some("array");
        let list_type = node.text_at(LIST_TYPE);
        let name = if let Some(Step::Property(name)) = self.steps.last() { name.as_str() } else { "" };
        let is_items_of_list_kind = self.is_list_kind && self.steps.len() == 1 && name == "items";
        if is_list && list_type.is_none() && !is_items_of_list_kind {
            let entries = if inside_atomic { Entries::InsideAtomic } else { self.schema.entries(node, name) };
            self.report(Rule::ListTypeMissing, node, "has no list type", entries.fix(Spelling::SchemaExtension));
        }
        if let (Some("atomic"), false, Some((group, _))) =
            (list_type, inside_atomic, self.schema.package.split_once('/'))
        {
            let (group, kind) = (group.into(), self.schema.type_name.into());
            self.lint.declared_atomic.insert(DeclaredAtomic { group, kind, steps: self.steps.clone() });
        }

        let is_atomic = match list_type {
            _ if !is_list => node.text_at("x-kubernetes-map-type") == Some("atomic"),
            Some(list_type) => list_type == "atomic",
            None => !is_merged_by_patch_strategy(node),
        };
        let inside_atomic = inside_atomic || is_atomic;
        for (name, property) in node.get("properties").into_iter().flat_map(Node::entries) {
            self.steps.push(Step::Property(name.clone()));
            if name.starts_with(|c: char| c.is_ascii_uppercase()) || name.contains(['_', '-']) {
                let fix = format!("if the API is unreleased, rename it to \"{}\"", camel_case(name));
                self.report(Rule::NamesMatch, property, "is not camelCase", fix);
            }
            self.visit(property, inside_atomic);
            self.steps.pop();
        }
        for (key, step) in [("items", Step::AnyEntry), ("additionalProperties", Step::AnyKey)] {
            if let Some(inner) = node.get(key) {
                self.steps.push(step);
                self.visit(inner, inside_atomic);
                self.steps.pop();
            }
        }
        // In a CRD these hold validations of fields that are declared outside them.
        if self.schema.definitions.is_some() {
            for alternative in ["allOf", "anyOf", "oneOf"].iter().flat_map(|key| node.elements_at(key)) {
                self.visit(alternative, inside_atomic);
            }
        }
    }

    fn report(&mut self, rule: Rule, node: &Node, problem: &str, fix: String) {
        let Schema { package, type_name, file, .. } = *self.schema;
        let field: String = self.steps.iter().map(Step::written).collect();
        self.lint.violations.push(Violation {
            rule,
            package: package.into(),
            type_name: type_name.into(),
            message: format!("{type_name}{field} {problem}"),
            field,
            file: file.map(String::from),
            line: node.line,
            fix,
            writers: None,
            steps: Some(self.steps.clone()),
        });
    }
}

impl Step {
    pub(super) fn written(&self) -> String {
        match self {
            Self::Property(name) if name.is_empty() || name.contains(['.', '[', '*', ' ']) => format!("[{name:?}]"),
            Self::Property(name) => format!(".{name}"),
            Self::AnyEntry => "[*]".into(),
            Self::AnyKey => ".*".into(),
        }
    }
}

/// `max_size` becomes `maxSize`, `URL` `url` and `TLSConfig` `tlsConfig`.
fn camel_case(name: &str) -> String {
    let mut camel = String::new();
    for word in name.split(['_', '-']).filter(|word| !word.is_empty()) {
        if camel.is_empty() {
            let capitals = word.bytes().take_while(u8::is_ascii_uppercase).count();
            let starts_next_word = capitals > 1 && word[capitals..].starts_with(|c: char| c.is_ascii_lowercase());
            let (head, tail) = word.split_at(capitals - usize::from(starts_next_word && &word[capitals..] != "s"));
            camel = head.to_ascii_lowercase() + tail;
        } else {
            let mut characters = word.chars();
            camel.extend(characters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(characters));
        }
    }
    camel
}
