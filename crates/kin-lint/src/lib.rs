//! The Kubernetes API rules, checked on Go types, CRDs and OpenAPI documents.
//!
//! [`lint_paths`] reads files and [`lint_crds`] takes CRDs already in memory. Both give a [`Lint`], which can be
//! ranked by who writes each list, compared with [`Exceptions`], and rendered. Nothing here talks to a cluster.

mod advice;
mod answer;
mod error;
mod exceptions;
mod files;
mod go;
mod paths;
mod render;
mod rule;
mod schema;

pub use answer::{Checked, Lint, Violation, Warning, Writers};
pub use error::Error;
pub use exceptions::{Exception, Exceptions};
pub use paths::{Options, lint_paths};
pub use rule::{Release, Rule, UnknownRelease};
pub use schema::lint_crds;
