//! What a delete or a replace takes with it.
//!
//! [`destroy`] and [`review`] work out what the tool would delete, [`outcomes`] applies the options that stop it, and
//! [`contents`] adds what vanishes without the tool knowing.

mod contents;
mod destroy;
mod outcomes;
mod replace;
mod review;

use kin_core::{Ref, Warning};

use crate::KubernetesObject;

/// The outcome of a destroy or a plan, as far as state can tell.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Impact {
    /// The command assumed.
    pub by: &'static str,
    /// Nothing that the answer needed from the state or plan was missing. It says nothing of objects in a cluster.
    pub complete: bool,
    /// Each resource once, subjects included: data loss first, then by fate, then by URN or address.
    pub effects: Vec<Effect>,
    /// What else the reader should know, including each reason why the answer is not complete.
    pub warnings: Vec<Warning>,
}

/// What happens to one resource.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// The resource.
    pub object: Ref,
    /// What becomes of the thing that exists now. One that is replaced is `Deleted`.
    pub fate: Fate,
    /// Why, in words. It does not repeat `via`.
    pub reason: String,
    /// The resource whose fate leads to this one. It has an effect too, and following `via` always ends.
    pub via: Option<Ref>,
    /// What carries the deletion here.
    pub mechanism: Mechanism,
    /// It holds data, and is `Deleted` or `Possible`.
    pub data_loss: bool,
    /// The tool creates a new one in its place.
    pub replaced: bool,
    /// It is a Kubernetes cluster, so everything on it shares its fate, whether or not a state knows of it.
    pub is_cluster: bool,
    /// The Kubernetes object behind it. Unless that is `patch_only`, it shares the fate.
    pub kubernetes: Option<KubernetesObject>,
}

/// What becomes of a resource, worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// It goes.
    Deleted,
    /// Something that the state does not hold decides.
    Possible,
    /// It is protected, and stays.
    Refused,
    /// It leaves the state, but the real thing stays.
    Kept,
}

impl Fate {
    /// The word for it in kin's JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Deleted => "deleted",
            Self::Possible => "possible",
            Self::Refused => "refused",
            Self::Kept => "kept",
        }
    }

    fn may_go(self) -> bool {
        self <= Self::Possible
    }
}

/// What carries a deletion to a resource.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mechanism {
    /// It was named, or the plan changes it for a reason of its own.
    Subject,
    /// A link in the state, or the cluster that it is on.
    State,
    /// Its Namespace goes.
    Namespace,
    /// Its CustomResourceDefinition goes.
    Crd,
}

impl Mechanism {
    /// The word for it in kin's JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Subject => "subject",
            Self::State => "state",
            Self::Namespace => "namespace",
            Self::Crd => "crd",
        }
    }
}
