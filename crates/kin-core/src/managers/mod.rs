//! The tools that manage objects without owning them. Each is one module behind [`Manager`].

mod argocd;
mod flux;
mod membership;

use crate::Object;
use crate::extract::Gathering;
pub(crate) use membership::{Entry, MemberList};
pub use membership::{Membership, MembershipState};

pub(crate) static MANAGERS: &[&dyn Manager] = &[&argocd::ArgoCd, &flux::Flux];

pub(crate) trait Manager: Sync {
    /// The annotations that it reads. No others are kept.
    fn marks(&self) -> &'static [&'static str] {
        &[]
    }

    /// The paths that `gather` reads. No others are decoded.
    fn reads(&self) -> &'static [&'static str];

    /// Whether this object is one of the tool's managers, and so has members.
    fn is_manager(&self, object: &Object) -> bool;

    /// Takes what the tool's rules need from the body of any object.
    fn gather(&self, object: &Object, facts: &mut Gathering<'_>);
}
