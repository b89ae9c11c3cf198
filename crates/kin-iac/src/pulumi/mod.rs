//! Readers for Pulumi's formats.

pub(crate) mod about;
mod kubernetes;
pub(crate) mod plan;
pub(crate) mod state;
pub(crate) mod urn;
