//! Turns Kubernetes clusters and dumps into kin's graph.

mod assume;
mod chart_crds;
mod discovery;
mod files;
mod json;
mod live;
mod managed_fields;
mod parallel;
mod plan;
mod recording;
mod resident;
mod source;
mod state;
mod syntax;

pub use assume::Assumptions;
pub use files::{FileError, Files, Keep, open_text};
pub use files::{Handed, gist_of_failure, is_stdin};
#[cfg(fuzzing)]
pub use live::fuzzing;
pub use live::{ConnectError, Connection, Overrides, Progress, Target};
pub use managed_fields::ManagedFieldsError;
pub use plan::{Manifests, PlanInput, is_kustomization};
pub use recording::{
    Destination, Moment, WriteError, Written, read_history, read_prediction, write_history, write_prediction,
};
pub use resident::{Bodies, Changes, Following, Resident, ReviewError, Unconfirmed};
pub use source::{ManifestError, Source};
pub use state::{read_state, read_types, revised_by};
