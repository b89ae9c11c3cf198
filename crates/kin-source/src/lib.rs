//! Turns Kubernetes clusters and dumps into kin's graph.

mod discovery;
mod files;
mod json;
mod live;
mod resident;
mod source;
mod syntax;

pub use files::{FileError, Files, Keep, open_text};
pub use live::{ConnectError, Connection, Progress};
pub use resident::{Changes, Following, Resident, ReviewError};
pub use source::{ManifestError, Source};
