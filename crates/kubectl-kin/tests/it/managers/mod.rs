//! Managers: verdicts, member lists, and what removing one takes.

mod argocd;
pub(crate) mod fixtures;
mod flux;
mod helm;
mod hub;
mod incidents;
mod others;
mod real;
mod verdicts;
