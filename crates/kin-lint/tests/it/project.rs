//! A folder of files to lint.

use std::fs;
use std::path::PathBuf;

use kin_lint::{Error, Lint, Options, lint_paths};
use tempfile::TempDir;

pub(crate) const META_IMPORT: &str = r#"import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1""#;
pub(crate) const SWITCHED_ON: &str = "// +k8s:openapi-gen=true\npackage v1\n";

pub(crate) struct Project(TempDir);

impl Project {
    pub(crate) fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// The module `example.com/op`, with these declarations in the switched-on package `api/v1`.
    pub(crate) fn with_types(types: &str) -> Self {
        Self::empty()
            .file("op/go.mod", "module example.com/op\n")
            .file("op/api/v1/doc.go", SWITCHED_ON)
            .file("op/api/v1/types.go", format!("package v1\n{META_IMPORT}\n{types}"))
    }

    pub(crate) fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn try_lint(&self, names: &[&str], options: &Options) -> Result<Lint, Error> {
        lint_paths(&names.iter().map(|name| self.path(name)).collect::<Vec<_>>(), options)
    }

    pub(crate) fn lint(&self, name: &str) -> Lint {
        self.try_lint(&[name], &Options::default()).unwrap()
    }

    pub(crate) fn error(&self, name: &str) -> String {
        self.relative(&self.try_lint(&[name], &Options::default()).unwrap_err().to_string())
    }

    pub(crate) fn relative(&self, text: &str) -> String {
        text.replace(&format!("{}/", self.0.path().display()), "")
    }
}

/// Each violation as `rule Type Field`.
pub(crate) fn found(lint: &Lint) -> Vec<String> {
    lint.violations.iter().map(|v| format!("{} {} {}", v.rule.name(), v.type_name, v.field)).collect()
}

pub(crate) fn warning_codes(lint: &Lint) -> Vec<&str> {
    lint.warnings.iter().map(|warning| warning.code).collect()
}

/// A CRD of the kind Widget whose `spec` has these properties.
pub(crate) fn widget_crd(properties: serde_json::Value) -> serde_json::Value {
    let schema =
        serde_json::json!({"type": "object", "properties": {"spec": {"type": "object", "properties": properties}}});
    serde_json::json!({
        "kind": "CustomResourceDefinition",
        "spec": {
            "group": "example.com",
            "names": {"kind": "Widget"},
            "versions": [{"name": "v1", "schema": {"openAPIV3Schema": schema}}],
        },
    })
}
