//! Finds the resource that a user means.

use std::collections::HashSet;

use crate::terraform::address;
use crate::{Id, Resource, State};

/// Why a subject names no single resource.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum LookupError {
    /// Nothing has that URN, address or name.
    #[error("no resource in the state has that URN, address or name")]
    NotFound,
    /// These all fit, and the user has to choose.
    #[error("{} resources in the state fit that name", .0.len())]
    Ambiguous(Vec<Id>),
}

impl State {
    /// Finds a subject by its URN or address, else by its [short form](Id::short), else by its name.
    ///
    /// The result is one resource, except that an address without its last instance key gives every instance, as it
    /// does for Terraform's `-target`.
    pub fn find(&self, subject: &str) -> Result<Vec<&Resource>, LookupError> {
        let matching = |fits: &dyn Fn(&Resource) -> bool| {
            Some(self.all.iter().filter(|resource| fits(resource)).collect::<Vec<_>>()).filter(|all| !all.is_empty())
        };
        let ambiguous = |found: &[&Resource]| LookupError::Ambiguous(found.iter().map(|one| one.id.clone()).collect());

        let is_instance =
            |one: &Resource| matches!(&one.id, Id::Address(at) if address::without_last_key(at) == subject);
        if let Some(found) = matching(&|one| one.id.as_str() == subject || is_instance(one)) {
            let distinct: HashSet<_> = found.iter().map(|one| &one.id).collect();
            return if distinct.len() == found.len() { Ok(found) } else { Err(ambiguous(&found)) };
        }
        let found = matching(&|one| one.id.short() == subject)
            .or_else(|| matching(&|one| one.name == subject))
            .ok_or(LookupError::NotFound)?;
        if found.len() == 1 { Ok(found) } else { Err(ambiguous(&found)) }
    }
}
