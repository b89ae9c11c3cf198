//! From the paths a user names to the Go packages and schema files in them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::files::{STDIN, unreadable};
use crate::go::{self, Target};
use crate::{Checked, Error, Lint, Release, schema};

/// How to check Go sources. Schemas have no options.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    pub rules: Release,
    /// Check kubebuilder API packages even when some package asks for openapi-gen.
    pub kubebuilder: bool,
    /// Go's module cache, in which the modules that `go.mod` requires are looked up.
    pub module_cache: Option<PathBuf>,
}

/// Checks Go packages, CRDs and OpenAPI documents. A path is a file, a folder with all below it, or `-` for schemas on
/// standard input.
///
/// A folder that holds Go API types is not searched for schemas: they are generated from those types, and would report
/// each fault again.
pub fn lint_paths(paths: &[PathBuf], options: &Options) -> Result<Lint, Error> {
    let mut targets = Vec::new();
    let mut folders = Vec::new();
    let mut lint = Lint::default();
    for path in paths {
        let path = without_go_wildcard(path);
        if path != Path::new(STDIN) && path.metadata().map_err(unreadable(path))?.is_dir() {
            let files = files_below(path)?;
            let mut dirs: Vec<_> = files.iter().filter(|file| is_go(file)).filter_map(|file| file.parent()).collect();
            dirs.sort();
            dirs.dedup();
            targets.extend(dirs.into_iter().map(|dir| Target { dir: dir.to_owned(), file: None }));
            folders.push((path, files));
        } else if is_go(path) {
            targets.push(Target { dir: folder_of(path).to_owned(), file: path.file_name().map(OsStr::to_owned) });
        } else {
            schema::lint_named_file(path, &mut lint)?;
        }
    }

    let api_dirs = go::lint(&targets, options, &mut lint)?;
    for (folder, files) in folders {
        let canonical = folder.canonicalize().map_err(unreadable(folder))?;
        if !api_dirs.iter().any(|dir| dir.starts_with(&canonical)) {
            for file in files.iter().filter(|file| is_yaml_or_json(file)) {
                schema::lint_found_file(file, &mut lint)?;
            }
        }
    }
    if lint.checked == Checked::default() {
        return Err(Error::NothingToCheck);
    }
    lint.sort();
    Ok(lint)
}

/// Go users write `./...` for a folder and all below it.
fn without_go_wildcard(path: &Path) -> &Path {
    if path.ends_with("...") { folder_of(path) } else { path }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn files_below(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| !is_skipped(entry)) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            Error::Read { path, source: error.into() }
        })?;
        if entry.path().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// What the go command leaves out of `./...`.
fn is_skipped(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let skipped_folder =
        entry.file_type().is_dir() && (name.starts_with('_') || name == "vendor" || name == "testdata");
    entry.depth() > 0 && (name.starts_with('.') || skipped_folder)
}

fn is_go(path: &Path) -> bool {
    path.extension() == Some(OsStr::new("go"))
}

fn is_yaml_or_json(path: &Path) -> bool {
    path.extension().is_some_and(|found| ["yaml", "yml", "json"].iter().any(|known| found.eq_ignore_ascii_case(known)))
}
