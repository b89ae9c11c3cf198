//! Finds the manifests that kubectl's `-f` and `-k` name.

use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use walkdir::WalkDir;

use super::{FileError, Files};

/// What the guard hands on from the command that it stands before.
#[derive(Clone, Default)]
pub struct Handed {
    /// That command's kubectl. A folder then means just the files that kubectl would take from it.
    pub kubectl: Option<PathBuf>,
    /// Standard input, which has been read already.
    pub stdin: Option<Arc<[u8]>>,
    /// It is what helm has rendered, so to find no object in it is no mistake.
    pub may_be_empty: bool,
}

pub fn is_stdin(path: &Path) -> bool {
    ["-", "/dev/stdin", "/dev/fd/0"].iter().any(|name| path == Path::new(name))
}

impl Files {
    /// Each name is a file, a folder, `-`, a pattern or a URL, or several of these with commas between.
    pub fn of_manifests(names: &[PathBuf], is_recursive: bool, handed: &Handed) -> Result<Self, FileError> {
        let mut files = Self { may_be_empty: handed.may_be_empty, ..Self::default() };
        for name in names.iter().flat_map(|name| split_at_commas(name)) {
            if let Some(stdin) = handed.stdin.as_ref().filter(|_| is_stdin(&name)) {
                files.add_text(name, stdin)?;
            } else if name.to_str().is_some_and(|name| name.starts_with("http://") || name.starts_with("https://")) {
                // kin talks to nothing but the cluster. An empty patch makes kubectl print what it has fetched.
                let fetch = ["patch", "--local", "--type=merge", "--patch={}", "--output=json", "--filename"];
                let text = printed_by(handed.kubectl(), &fetch, &name).map_err(|error| FileError::new(&name, error))?;
                files.add_text(name, &text)?;
            } else {
                for path in matches_of(name)? {
                    let is_picked = handed.kubectl.is_some() && path.is_dir();
                    files.paths.extend(if is_picked { picked_by_kubectl(&path, is_recursive)? } else { vec![path] });
                }
            }
        }
        Ok(files)
    }

    /// Rendered by the user's own kubectl, or if there is none, their kustomize.
    pub fn of_kustomization(folder: &Path, handed: &Handed) -> Result<Self, FileError> {
        let is_missing = |error: &io::Error| error.kind() == io::ErrorKind::NotFound;
        let rendered = match printed_by(handed.kubectl(), &["kustomize", "--"], folder) {
            Err(error) if is_missing(&error) => printed_by("kustomize".as_ref(), &["build", "--"], folder),
            rendered => rendered,
        };
        let text = rendered.map_err(|error| match is_missing(&error) {
            true => FileError::new(folder, "-k needs kubectl or kustomize on the PATH"),
            false => FileError::new(folder, error),
        })?;
        let mut files = Self::default();
        files.add_text(format!("{} (rendered)", folder.display()).into(), &text)?;
        Ok(files)
    }

    fn add_text(&mut self, name: PathBuf, bytes: &[u8]) -> Result<(), FileError> {
        let mut text = Vec::new();
        let mut decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        decoder.read_to_end(&mut text).map_err(|error| FileError::new(&name, error))?;
        self.texts.insert(name.clone(), text.into());
        self.paths.push(name);
        Ok(())
    }
}

impl Handed {
    fn kubectl(&self) -> &OsStr {
        self.kubectl.as_deref().map_or("kubectl".as_ref(), Path::as_os_str)
    }
}

fn split_at_commas(name: &Path) -> Vec<PathBuf> {
    match name.to_str().filter(|_| !name.exists()) {
        Some(names) => names.split(',').map(PathBuf::from).collect(),
        None => vec![name.into()],
    }
}

/// A name that fits nothing is left for the reader to complain of.
fn matches_of(name: PathBuf) -> Result<Vec<PathBuf>, FileError> {
    let Some(pattern) = name.to_str().filter(|_| !name.exists()) else { return Ok(vec![name]) };
    // Go's patterns negate with ^, and have no wildcard for several folders.
    let pattern = pattern.replace("[^", "[!").replace("**", "*");
    let found: Result<Vec<_>, _> = glob::glob(&pattern).into_iter().flatten().collect();
    let found = found.map_err(|error| FileError::new(error.path(), error.error()))?;
    Ok(if found.is_empty() { vec![name] } else { found })
}

/// Unlike a dump, it includes hidden files.
fn picked_by_kubectl(folder: &Path, is_recursive: bool) -> Result<Vec<PathBuf>, FileError> {
    let mut picked = Vec::new();
    for entry in WalkDir::new(folder).max_depth(if is_recursive { usize::MAX } else { 1 }).sort_by_file_name() {
        let entry = entry.map_err(|error| FileError::new(folder, error))?;
        let name = entry.file_name().as_encoded_bytes();
        if [".json", ".yaml", ".yml"].iter().any(|ending| name.ends_with(ending.as_bytes())) && !entry.path().is_dir() {
            picked.push(entry.into_path());
        }
    }
    if picked.is_empty() { Err(FileError::new(folder, "there are no manifests here")) } else { Ok(picked) }
}

fn printed_by(program: &OsStr, arguments: &[&str], last: &Path) -> io::Result<Vec<u8>> {
    let mut command = Command::new(program);
    // The user's defaults for these commands do not apply to -f and -k.
    let output = command.args(arguments).arg(last).env("KUBERC", "off").stdin(Stdio::null()).output();
    let name = program.display();
    let output = output.map_err(|error| io::Error::new(error.kind(), format!("cannot run {name}: {error}")))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(io::Error::other(format!("{name} failed: {}", gist_of_failure(&output.stderr)))),
    }
}

/// A tool's error, up to where it may begin to quote a manifest, and with that a Secret.
pub fn gist_of_failure(stderr: &[u8]) -> String {
    let said = String::from_utf8_lossy(stderr);
    let error = said.lines().find_map(|line| line.strip_prefix("error: ").or(line.strip_prefix("Error: ")));
    let error = error.or(said.lines().next()).unwrap_or("it gave no reason");
    // Go's YAML parser quotes in several ways, so only the line is kept of what it says.
    let of_parser = format!(" {error}").find(" yaml: ").map(|at| at + "yaml: ".len());
    let of_parser = of_parser.map(|at| match error[at..].split_once(':') {
        Some((line, _)) if line.strip_prefix("line ").is_some_and(|line| line.parse::<u64>().is_ok()) => {
            at + line.len()
        }
        _ => at,
    });
    let end = of_parser.into_iter().chain(error.find(['{', '[', '`'])).min();
    end.map_or(error.into(), |end| format!("{}…", &error[..end]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_s_error_ends_before_it_quotes_a_manifest() {
        for (said, gist) in [
            ("Error: release: not found", "release: not found"),
            ("error: s.yaml: bad: yaml: unknown anchor 'hunter2' referenced", "s.yaml: bad: yaml: …"),
            ("Error: in s.yaml: yaml: line 7: key \"hunter2\" already set", "in s.yaml: yaml: line 7…"),
            ("yaml: unknown anchor 'hunter2' referenced", "yaml: …"),
            ("error: no kind in {\"data\": \"hunter2\"}: yaml: line 1: x", "no kind in …"),
        ] {
            assert_eq!(gist_of_failure(said.as_bytes()), gist);
        }
    }
}
