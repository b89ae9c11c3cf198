//! Types from other packages, and what is said when they cannot be found.

use kin_lint::Options;

use crate::project::{Project, SWITCHED_ON, found, warning_codes};

const USES_LIB: &str = r#"import "example.com/Lib/go-events"
type Copy events.Event
type T struct {
    events.Event `json:",inline"`
    events.Kind `json:",inline"`
    Tags events.Tags `json:"tags"`
}"#;
const LIB: &str = "package events\ntype Event struct{ Object int }\ntype Kind string\ntype Tags = []string";
const RESOLVED: [&str; 3] = ["list_type_missing T Tags", "names_match Copy Object", "names_match T Kind"];

fn assert_resolved(project: &Project, paths: &[&str]) {
    let mut options = Options::default();
    options.module_cache = Some(project.path("cache"));
    let lint = project.try_lint(paths, &options).unwrap();
    assert_eq!(found(&lint), RESOLVED);
    assert_eq!(lint.warnings, []);
}

fn with_lib_module() -> Project {
    Project::with_types(USES_LIB).file("lib/go.mod", "module example.com/Lib").file("lib/go-events/e.go", LIB)
}

#[test]
fn from_another_module_given() {
    assert_resolved(&with_lib_module(), &["op", "lib"]);
}

#[test]
fn from_the_vendor_folder() {
    let project = Project::with_types(USES_LIB).file("op/vendor/example.com/Lib/go-events/e.go", LIB);
    assert_resolved(&project, &["op/api"]);
}

#[test]
fn from_a_replacement_folder() {
    let go_mod = "module example.com/op\nreplace (\n\texample.com/Lib v1.0.0 => ../lib\n)";
    assert_resolved(&with_lib_module().file("op/go.mod", go_mod), &["op"]);
}

#[test]
fn from_a_workspace() {
    assert_resolved(&with_lib_module().file("go.work", "use (\n./op\n./lib\n)"), &["op"]);
}

#[test]
fn from_the_module_cache_at_the_required_version() {
    let project = Project::with_types(USES_LIB)
        .file("op/go.mod", "module example.com/op\nrequire example.com/Lib v1.2.0 // indirect")
        .file("cache/example.com/!lib@v1.1.0/go-events/e.go", "package events")
        .file("cache/example.com/!lib@v1.2.0/go-events/e.go", LIB);
    assert_resolved(&project, &["op"]);
}

#[test]
fn through_a_dot_import_from_the_same_module() {
    let project =
        Project::with_types("import . \"example.com/op/events\"\ntype Copy Event").file("op/events/e.go", LIB);
    let violation = project.lint("op/api").violations.remove(0);
    assert_eq!((violation.field.as_str(), violation.line), ("Object", Some(4)));
    assert!(violation.fix.starts_with("in example.com/op/events, "));
}

#[test]
fn an_imported_package_is_not_itself_checked() {
    let project = with_lib_module().file("lib/go-events/doc.go", SWITCHED_ON.replace("v1", "events"));
    assert_resolved(&project.file("go.work", "use ./lib"), &["op"]);
}

#[test]
fn what_is_not_found_is_a_warning_and_no_violation() {
    let project = Project::with_types(&USES_LIB.replace("import ", "import events "));
    let lint = project.lint("op");
    assert_eq!(lint.violations, []);
    assert_eq!(warning_codes(&lint), ["unresolved_type", "unresolved_type", "unresolved_type", "unresolved_package"]);
    assert_eq!(
        project.relative(&lint.warnings[0].message),
        "op/api/v1/types.go:4: Copy was not checked, as example.com/Lib/go-events.Event could not be resolved"
    );
}

#[test]
fn standard_library_fields_need_no_source() {
    let lint = Project::with_types("import \"time\"\ntype T struct{ At time.Time `json:\"at\"` }").lint("op");
    assert_eq!((lint.violations, lint.warnings), (vec![], vec![]));
}

#[test]
fn cycles_end() {
    let lint = Project::with_types("type A B\ntype B A\ntype L []L\ntype T struct{ L L `json:\"l\"` }").lint("op");
    assert_eq!((found(&lint).len(), warning_codes(&lint)), (0, vec!["unresolved_type"; 2]));
}

#[test]
fn a_package_outside_any_module_is_checked_with_a_warning() {
    let project = Project::empty().file("v1/doc.go", format!("{SWITCHED_ON}type T struct{{ A int }}"));
    let lint = project.lint("v1");
    assert_eq!((found(&lint).len(), warning_codes(&lint)), (1, vec!["no_module"]));
}

#[test]
fn nested_modules_and_vendored_packages_have_their_own_import_paths() {
    let source = format!("{SWITCHED_ON}type T struct{{ A int }}");
    let project = Project::with_types("")
        .file("op/sub/go.mod", "module other.io/sub/v2")
        .file("op/sub/doc.go", &source)
        .file("op/vendor/k8s.io/x/doc.go", &source);
    let lint = project.try_lint(&["op", "op/vendor/k8s.io/x"], &Options::default()).unwrap();
    assert_eq!(lint.violations.iter().map(|v| &v.package).collect::<Vec<_>>(), ["k8s.io/x", "other.io/sub/v2"]);
}
