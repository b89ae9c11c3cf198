//! Flags that several commands share.

mod globals;
mod links;
mod subjects;

pub(crate) use globals::Globals;
pub(crate) use links::LinkArgs;
pub(crate) use subjects::SubjectArgs;
