//! The rules on schemas: finding them in CRDs and OpenAPI documents.

mod node;
mod rules;
mod writers;

use std::path::Path;

use serde_json::Value;

use self::node::Node;
use self::rules::Schema;
pub(crate) use self::rules::Step;
pub(crate) use self::writers::DeclaredAtomic;
use crate::files::{STDIN, read_text, shown};
use crate::{Error, Lint};

const CRD: &str = "CustomResourceDefinition";

/// Checks every version of each CustomResourceDefinition. The values need no `kind`, as the items of a list have none.
pub fn lint_crds<'a>(crds: impl IntoIterator<Item = &'a Value>) -> Lint {
    let mut lint = Lint::default();
    for crd in crds {
        lint_crd(&Node::from_value(crd), None, &mut lint);
    }
    lint.sort();
    lint
}

/// A file that the user named is expected to hold schemas.
pub(crate) fn lint_named_file(path: &Path, lint: &mut Lint) -> Result<(), Error> {
    let schemas_before = lint.checked.schemas;
    lint_text(path, &read_text(path)?, lint)?;
    if lint.checked.schemas == schemas_before {
        lint.warn("no_schema", format!("{} holds no CRD schema or OpenAPI definition", shown(path)));
    }
    Ok(())
}

/// A file found in a folder may be anything, so only one that looks like a schema has to parse.
pub(crate) fn lint_found_file(path: &Path, lint: &mut Lint) -> Result<(), Error> {
    let text = read_text(path)?;
    let mentions = |words: [&str; 2]| words.iter().all(|word| text.contains(word));
    if ![[CRD, "openAPIV3Schema"], ["swagger", "definitions"], ["openapi", "schemas"]].into_iter().any(mentions) {
        return Ok(());
    }
    let is_template = text.contains("{{") && path.iter().any(|part| part == "templates");
    match lint_text(path, &text, lint) {
        Err(_) if is_template => {
            let message = format!("{} is a template and was not checked; render it first", shown(path));
            lint.warn("template_skipped", message);
            Ok(())
        }
        result => result,
    }
}

fn lint_text(path: &Path, text: &str, lint: &mut Lint) -> Result<(), Error> {
    let file = if path == Path::new(STDIN) { "<stdin>".to_owned() } else { shown(path) };
    let documents =
        Node::parse(text).map_err(|message| Error::Malformed { path: file.clone().into(), line: None, message })?;
    for document in &documents {
        lint_document(document, &file, lint);
    }
    Ok(())
}

fn lint_document(document: &Node, file: &str, lint: &mut Lint) {
    let kind = document.text_at("kind").unwrap_or_default();
    if kind == CRD {
        lint_crd(document, Some(file), lint);
    } else if kind.strip_suffix("List") == Some(CRD) {
        document.elements_at("items").iter().for_each(|crd| lint_crd(crd, Some(file), lint));
    } else if document.get("swagger").or(document.get("openapi")).is_some() {
        lint_openapi(document, file, lint);
    } else {
        for item in document.elements().iter().chain(document.elements_at("items")) {
            lint_document(item, file, lint);
        }
    }
}

fn lint_crd(crd: &Node, file: Option<&str>, lint: &mut Lint) {
    let text = |keys: &[&str]| crd.at(keys).and_then(Node::text);
    let Some(spec) = crd.get("spec") else { return };
    // In apiextensions.k8s.io/v1beta1 one schema could serve all versions, and one version needed no list.
    let common = spec.at(&["validation", "openAPIV3Schema"]);
    let versions: Vec<_> = match spec.elements_at("versions") {
        [] => vec![(spec.text_at("version"), common)],
        list => list.iter().map(|v| (v.text_at("name"), v.at(&["schema", "openAPIV3Schema"]).or(common))).collect(),
    };
    for (version, root) in versions {
        let Some(root) = root else { continue };
        if let (Some(group), Some(version), Some(kind)) =
            (spec.text_at("group"), version, text(&["spec", "names", "kind"]))
        {
            let package = format!("{group}/{version}");
            Schema { package: &package, type_name: kind, file, definitions: None }.check(root, lint);
        } else {
            let (place, name) = (file.unwrap_or("the source"), text(&["metadata", "name"]).unwrap_or("with no name"));
            let message = format!("the CRD {name} in {place} lacks a group, version or kind, and was not checked");
            lint.warn("incomplete_crd", message);
        }
    }
}

fn lint_openapi(document: &Node, file: &str, lint: &mut Lint) {
    let definitions = document.get("definitions").or(document.at(&["components", "schemas"]));
    for (name, root) in definitions.into_iter().flat_map(Node::entries) {
        let (package, type_name) = name.rsplit_once('.').unwrap_or(("", name));
        Schema { package, type_name, file: Some(file), definitions }.check(root, lint);
    }
}
