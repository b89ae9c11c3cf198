//! The rules on Go sources: which packages and types are checked. Mirrors kube-openapi's `apiTypeFilterFunc`.

mod build;
mod comments;
mod modules;
mod names;
mod resolve;
mod rules;
mod syntax;
mod tag;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use self::modules::Modules;
use self::resolve::{Package, Shape, Universe};
use self::rules::{Outcome, Struct};
use self::syntax::{Declaration, Field};
use crate::answer::Undecided;
use crate::files::{shown, unreadable};
use crate::render::count;
use crate::{Error, Lint, Options, Violation};

const OPENAPI_GEN: &str = "k8s:openapi-gen";

/// Markers that only API packages carry: controllers and webhooks have `+kubebuilder:` markers too.
const KUBEBUILDER_API_MARKERS: [&str; 4] =
    ["+kubebuilder:object:", "+kubebuilder:resource", "+kubebuilder:subresource:", "+kubebuilder:validation:"];

/// A folder of Go files, or one file in it.
pub(crate) struct Target {
    pub dir: PathBuf,
    pub file: Option<OsString>,
}

/// A package that may hold API types.
struct Candidate<'a> {
    targets: Vec<&'a Target>,
    dir: PathBuf,
    mentions_openapi_gen: bool,
    is_kubebuilder: bool,
}

/// Checks the API types among `targets`, and returns the canonical folders that had any.
pub(crate) fn lint(targets: &[Target], options: &Options, lint: &mut Lint) -> Result<Vec<PathBuf>, Error> {
    let candidates = candidates(targets)?;
    let modules = Modules::around(candidates.iter().map(|found| found.dir.as_path()), options.module_cache.clone())?;
    let mut run = Run { universe: Universe::new(modules), options, lint, missing: BTreeMap::new() };
    let mut api_dirs = run.packages(&candidates, options.kubebuilder)?;
    if api_dirs.is_empty() && !options.kubebuilder {
        api_dirs = run.packages(&candidates, true)?;
    } else if !options.kubebuilder {
        for skipped in candidates.iter().filter(|found| found.is_kubebuilder && !api_dirs.contains(&found.dir)) {
            let dir = skipped.targets[0].dir.display();
            run.lint
                .warn("kubebuilder_skipped", format!("{dir} is a kubebuilder package; --kubebuilder checks it too"));
        }
    }
    run.lint.checked.packages = api_dirs.len();
    for (package, fields) in run.missing {
        let message = format!(
            "package {package} was not found, so an alias of a slice would be missed in {} of its types; \
             run `go mod download`, or add its module to the paths",
            count(fields, "field")
        );
        run.lint.warn("unresolved_package", message);
    }
    Ok(api_dirs)
}

/// Looks at the text alone, so that only API packages and their imports are ever parsed.
fn candidates(targets: &[Target]) -> Result<Vec<Candidate<'_>>, Error> {
    let mut by_dir: BTreeMap<PathBuf, Vec<&Target>> = BTreeMap::new();
    for target in targets {
        by_dir.entry(target.dir.canonicalize().map_err(unreadable(&target.dir))?).or_default().push(target);
    }
    let candidates = by_dir.into_iter().map(|(dir, targets)| {
        let sources = build::sources(&targets[0].dir)?;
        let mentions = |marker: &str| sources.iter().any(|source| source.text.contains(marker));
        let mentions_openapi_gen = mentions(&format!("+{OPENAPI_GEN}=true"));
        Ok(Candidate {
            targets,
            dir,
            mentions_openapi_gen,
            is_kubebuilder: KUBEBUILDER_API_MARKERS.into_iter().any(mentions),
        })
    });
    candidates.collect()
}

struct Run<'a> {
    universe: Universe,
    options: &'a Options,
    lint: &'a mut Lint,
    /// For each import that was not found, how many fields depend on it.
    missing: BTreeMap<String, usize>,
}

/// A type being checked, and where to say it is.
struct Subject<'a> {
    package: &'a Rc<Package>,
    declaration: &'a Declaration,
    shown_dir: &'a Path,
}

impl Run<'_> {
    fn packages(&mut self, candidates: &[Candidate<'_>], kubebuilder: bool) -> Result<Vec<PathBuf>, Error> {
        let mut api_dirs = Vec::new();
        for candidate in candidates {
            let kubebuilder = kubebuilder && candidate.is_kubebuilder;
            if (kubebuilder || candidate.mentions_openapi_gen) && self.package(candidate, kubebuilder)? {
                api_dirs.push(candidate.dir.clone());
            }
        }
        Ok(api_dirs)
    }

    /// Returns whether the package had a struct to check.
    fn package(&mut self, candidate: &Candidate<'_>, kubebuilder: bool) -> Result<bool, Error> {
        let shown_dir = candidate.targets[0].dir.as_path();
        let import_path = self.universe.modules.import_path(&candidate.dir);
        let package = self.universe.load(&candidate.dir, import_path.as_deref().unwrap_or(&shown(shown_dir)))?;
        if let Some((file, line)) = &package.syntax_error {
            let message = "this is not valid Go".into();
            return Err(Error::Malformed { path: shown(&shown_dir.join(file)).into(), line: Some(*line), message });
        }

        let structs_before = self.lint.checked.structs;
        let files: Option<BTreeSet<_>> = candidate.targets.iter().map(|target| target.file.as_ref()).collect();
        for declaration in package.types.values() {
            let is_named = files.as_ref().is_none_or(|files| files.contains(&declaration.file.name));
            if is_named && !declaration.is_alias && !declaration.name.starts_with("codecSelfer") {
                self.declaration(&Subject { package: &package, declaration, shown_dir }, kubebuilder);
            }
        }
        let has_structs = self.lint.checked.structs > structs_before;
        if has_structs && import_path.is_none() {
            let message = format!("{} has no go.mod above it, so its import path is unknown", shown_dir.display());
            self.lint.warn("no_module", message);
        }
        Ok(has_structs)
    }

    fn declaration(&mut self, subject: &Subject<'_>, kubebuilder: bool) {
        let Subject { package, declaration, .. } = *subject;
        let says = |value| declaration.markers.values(OPENAPI_GEN).any(|found| found == value);
        let chosen = if package.is_switched_on { !says("false") } else { says("true") };
        if !chosen && (!kubebuilder || says("false")) {
            return;
        }
        let body = match self.universe.underlying(package, declaration) {
            Shape::Struct { body: Some(body), .. } => body,
            Shape::Struct { name, body: None } => return self.undecided(subject, None, &name.unwrap_or_default()),
            Shape::Unknown(unknown) => return self.undecided(subject, None, &unknown.name),
            _ => return,
        };
        // controller-gen sees only what is serialized; validators and other helpers in the package have no tags.
        if !chosen && body.fields.iter().all(|field| tag::lookup(&field.tag, "json").is_none()) {
            return;
        }

        self.lint.checked.structs += 1;
        let checked = Struct { body: &body, release: self.options.rules, kubebuilder };
        for (field, outcome) in checked.check(&mut self.universe) {
            match outcome {
                Outcome::Violation { rule, problem, fix } => {
                    // A field taken from another package has no line here: the declaration that takes it does.
                    let is_local = Rc::ptr_eq(&body.package, package);
                    let (file, line) =
                        if is_local { (&body.file, field.line) } else { (&declaration.file, declaration.line) };
                    self.lint.violations.push(Violation {
                        rule,
                        package: package.path.clone(),
                        type_name: declaration.reported_name(),
                        field: field.name.clone(),
                        file: Some(shown(&subject.shown_dir.join(&file.name))),
                        line: Some(line),
                        message: format!("{}.{} {problem}", declaration.name, field.name),
                        fix: if is_local { fix } else { format!("in {}, {fix}", body.package.path) },
                        writers: None,
                        steps: None,
                    });
                }
                Outcome::Undecided { rule, missing_type } => {
                    self.undecided(subject, Some((rule.name(), field)), &missing_type);
                }
                Outcome::MaybeSlice { missing_package } => {
                    *self.missing.entry(missing_package).or_default() += 1;
                    self.lint.undecided.push(subject.undecided(Some((crate::Rule::ListTypeMissing.name(), field))));
                }
            }
        }
    }

    fn undecided(&mut self, subject: &Subject<'_>, field: Option<(&'static str, &Field)>, missing_type: &str) {
        let Declaration { name, file, line, .. } = subject.declaration;
        let what = match field {
            Some((rule, field)) => format!("{rule} was not checked on {name}.{}", field.name),
            None => format!("{name} was not checked"),
        };
        let file = shown(&subject.shown_dir.join(&file.name));
        self.lint.warn("unresolved_type", format!("{file}:{line}: {what}, as {missing_type} could not be resolved"));
        self.lint.undecided.push(subject.undecided(field));
    }
}

impl Subject<'_> {
    fn undecided(&self, field: Option<(&'static str, &Field)>) -> Undecided {
        Undecided {
            package: self.package.path.clone(),
            type_name: self.declaration.reported_name(),
            field: field.map(|(rule, field)| (rule, field.name.clone())),
        }
    }
}
