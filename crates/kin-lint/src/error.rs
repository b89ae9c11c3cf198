//! Why a lint could not be made.

use std::io;
use std::path::PathBuf;

/// A failure that leaves no trustworthy answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read, or is over the size limit.
    #[error("cannot read {}", path.display())]
    Read { path: PathBuf, source: io::Error },
    /// The exceptions file could not be written.
    #[error("cannot write {}", path.display())]
    Write { path: PathBuf, source: io::Error },
    /// A file that was to be checked is not valid Go, YAML or JSON, or is not an exceptions list.
    #[error("{}{}: {message}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    Malformed { path: PathBuf, line: Option<usize>, message: String },
    /// No path holds anything that the rules apply to. Passing would hide a mistyped path.
    #[error("found no Go API type, CRD schema or OpenAPI definition to check")]
    NothingToCheck,
}
