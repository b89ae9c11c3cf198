//! CRDs and OpenAPI documents.

use kin_lint::{Lint, lint_crds};
use serde_json::{Value, json};

use crate::project::{Project, found, warning_codes, widget_crd};

const CRD: &str = "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  names: {kind: Widget}
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          on:
            type: array
";

fn fields(lint: &Lint) -> Vec<&str> {
    lint.violations.iter().map(|violation| violation.field.as_str()).collect()
}

fn lint_file(content: impl AsRef<[u8]>) -> Lint {
    Project::empty().file("schema.yaml", content).lint("schema.yaml")
}

#[test]
fn only_the_json_half_of_a_name_shows() {
    let lint = lint_crds([&widget_crd(json!({"TLSConfig": {}, "a_b": {}, "a-b.c": {}, "caBundle": {}, "cidrs": {}}))]);
    assert_eq!(fields(&lint), [".spec.TLSConfig", ".spec.a_b", ".spec[\"a-b.c\"]"]);
    assert!(lint.violations[0].fix.ends_with("\"tlsConfig\""));
}

#[test]
fn every_array_needs_a_list_type() {
    let array = json!({"type": "array"});
    let crd = widget_crd(json!({
        "bytes": {"type": "string", "format": "byte"},
        "byKey": {"type": "object", "additionalProperties": array},
        "defaulted": {"type": "object", "default": array, "additionalProperties": true},
        "items": array,
        "typed": {"type": "array", "x-kubernetes-list-type": "map", "items": {"properties": {"inner": array}}},
    }));
    assert_eq!(fields(&lint_crds([&crd])), [".spec.byKey.*", ".spec.items", ".spec.typed[*].inner"]);
}

#[test]
fn a_key_is_suggested_only_where_the_api_server_would_accept_it() {
    let fix = |items: Value| {
        let lint = lint_crds([&widget_crd(json!({"list": {"type": "array", "items": items}}))]);
        lint.violations.last().unwrap().fix.clone()
    };
    let name = json!({"type": "string"});
    let keyed = "x-kubernetes-list-map-keys: [name]";
    assert!(fix(json!({"required": ["name"], "properties": {"name": name}})).contains(keyed));
    assert!(fix(json!({"properties": {"name": {"type": "string", "default": ""}}})).contains(keyed));
    assert!(!fix(json!({"properties": {"name": name}})).contains(keyed));
    assert!(!fix(json!({"required": ["name"], "properties": {"name": {"type": "object"}}})).contains(keyed));
    assert!(!fix(json!({"required": ["name"], "properties": {"name": name, "namespace": name}})).contains(keyed));
    assert!(fix(name).contains("x-kubernetes-list-type: set"));
    assert!(fix(json!({"properties": {"inner": {"type": "array"}}})).contains("what holds it is atomic"));
}

#[test]
fn openapi_documents_of_both_versions_spare_the_items_of_list_kinds() {
    let merged = json!({"type": "array", "x-kubernetes-patch-strategy": "merge", "x-kubernetes-patch-merge-key": "ip"});
    let kind =
        |meta: &str| json!({"properties": {"metadata": {"allOf": [{"$ref": meta}]}, "items": {"type": "array"}}});
    let definitions = json!({
        "io.k8s.v1.PodList": kind("#/definitions/io.k8s.v1.ListMeta"),
        "io.k8s.v1.AllowList": kind("#/definitions/io.k8s.v1.ObjectMeta"),
        "io.k8s.v1.Pod": {"properties": {"ips": merged}},
    });
    let v2 = json!({"swagger": "2.0", "definitions": definitions});
    for document in [v2, json!({"openapi": "3.0.0", "components": {"schemas": definitions}})] {
        let lint = lint_file(document.to_string());
        assert_eq!(found(&lint), ["list_type_missing AllowList .items", "list_type_missing Pod .ips"]);
        assert_eq!(lint.violations[1].package, "io.k8s.v1");
        assert!(lint.violations[1].fix.ends_with("[ip]`, to match its patch strategy"));
    }
}

#[test]
fn a_v1beta1_schema_serves_every_version() {
    let spec = json!({
        "group": "example.com", "names": {"kind": "Widget"}, "versions": [{"name": "v1"}, {"name": "v2"}],
        "validation": {"openAPIV3Schema": {"properties": {"a": {"type": "array"}}}},
    });
    let lint = lint_crds([&json!({"spec": spec})]);
    assert_eq!(lint.violations.iter().map(|v| &v.package).collect::<Vec<_>>(), ["example.com/v1", "example.com/v2"]);
}

#[test]
fn yaml_gives_the_line_however_it_was_saved() {
    let utf16: Vec<u8> = format!("\u{feff}{CRD}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let stream = format!("{CRD}---\n---\nkind: ConfigMap\nhash: 123e4567\n1: ~\n---\n{CRD}");
    for content in [CRD.into(), CRD.replace('\n', "\r\n").into(), format!("\u{feff}{CRD}").into(), utf16, stream.into()]
    {
        let lint = lint_file(content);
        assert_eq!((fields(&lint), lint.violations[0].line), (vec![".on"], Some(11)));
    }
}

#[test]
fn json_gives_the_line_in_lists_and_streams() {
    let crd = widget_crd(json!({"hosts": {"type": "array"}}));
    let typed_list = json!({"kind": "CustomResourceDefinitionList", "items": [{"spec": crd["spec"]}]});
    let list = json!({"kind": "List", "items": [crd]});
    for text in
        [format!("{list:#}"), format!("{typed_list:#}"), format!("{:#}", json!([crd])), format!("{{}}\n{crd:#}\n")]
    {
        let line = text.lines().position(|line| line.contains("\"hosts\"")).unwrap() + 1;
        assert_eq!(lint_file(text).violations[0].line, Some(line));
    }
}

#[test]
fn a_folder_may_hold_other_files_and_templates_but_no_broken_crd() {
    let project = Project::empty()
        .file("chart/crds/widget.YML", CRD)
        .file("chart/values.yaml", "{{ not yaml")
        .file("chart/templates/crd.yaml", format!("{{{{- if .Values.crds }}}}\n{CRD}{{{{- end }}}}\n"));
    let lint = project.lint("chart");
    assert_eq!((fields(&lint), warning_codes(&lint)), (vec![".on"], vec!["template_skipped"]));

    let error = project.file("chart/crds/broken.yaml", format!("{CRD}   secret: [hunter2\n")).error("chart");
    assert!(error.starts_with("chart/crds/broken.yaml: ") && error.contains("line 13"), "{error}");
    assert!(!error.contains("hunter2"));
}

#[test]
fn a_crd_that_cannot_be_named_is_a_warning() {
    let mut crd = widget_crd(json!({}));
    crd["spec"]["names"] = json!({});
    assert_eq!(warning_codes(&lint_crds([&crd])), ["incomplete_crd"]);
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let yaml: String = (0..200).map(|depth| format!("{}a:\n", " ".repeat(depth))).collect();
    for text in ["[".repeat(100_000), yaml] {
        assert!(Project::empty().file("deep.yaml", text).error("deep.yaml").starts_with("deep.yaml: "));
    }
}
