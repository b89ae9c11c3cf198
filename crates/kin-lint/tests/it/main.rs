//! kin-lint through its public API, on small projects written to temporary folders.

mod exceptions;
mod go_resolution;
mod go_rules;
mod go_selection;
mod output;
mod project;
mod schemas;
mod writers;
