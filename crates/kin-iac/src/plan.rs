//! What a preview or plan says will change.

use crate::{Id, Impact, KubernetesObject, Resource, Warning};

/// A Pulumi preview or event log, or a Terraform plan. [`Plan::review`] gives its changes.
#[derive(Debug, Clone)]
pub struct Plan {
    pub(crate) source: Source,
    pub(crate) steps: Vec<Step>,
    /// The resources that the plan shows as they are now: all for Terraform, those with a step for Pulumi.
    pub(crate) before: Vec<Resource>,
    pub(crate) warnings: Vec<Warning>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    PulumiPreview,
    PulumiEvents,
    Terraform,
}

impl Plan {
    /// `pulumi`, or `terraform`, which covers OpenTofu.
    pub fn tool(&self) -> &'static str {
        if self.source == Source::Terraform { "terraform" } else { "pulumi" }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Step {
    pub(crate) change: Change,
    /// What the step acts on, when that is a copy left by an earlier replace and not the current resource.
    pub(crate) old_copy: Option<Resource>,
    /// The new state drops `protect`, which lets a replace through.
    pub(crate) unprotects: bool,
    /// The old object is forgotten, not deleted.
    pub(crate) forgets: bool,
}

impl Step {
    pub(crate) fn new(resource: &Resource, action: Action) -> Self {
        let change = Change {
            object: resource.id.clone(),
            type_name: resource.type_name.clone(),
            action,
            fields: Vec::new(),
            order: None,
            cause: None,
            kubernetes: resource.kubernetes.clone(),
            takes: 0,
            data_loss: false,
        };
        Self { change, old_copy: None, unprotects: false, forgets: action == Action::Forget }
    }
}

/// A plan's changes and what they add up to.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Review {
    /// Worst first: deletes and replaces that lose data or a cluster, then by how much they take, then the rest.
    pub changes: Vec<Change>,
    /// The combined impact of all deletes and replaces.
    pub impact: Impact,
}

/// One change. The halves of a replace are one change; the delete of an earlier replace's old copy is its own.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The resource.
    pub object: Id,
    /// Its type.
    pub type_name: String,
    /// What happens to it.
    pub action: Action,
    /// For a replace, the fields that force it; for an update, those that differ. Sorted, and empty if not given.
    pub fields: Vec<String>,
    /// For a replace, which half comes first, if the plan says.
    pub order: Option<ReplaceOrder>,
    /// A cause other than a field, in words, such as "it is tainted".
    pub cause: Option<&'static str>,
    /// The Kubernetes object behind it: the existing one, or for a create the new one.
    pub kubernetes: Option<KubernetesObject>,
    /// How many other resources go, or may go, because of this change.
    pub takes: usize,
    /// It, or something that it takes, holds data.
    pub data_loss: bool,
}

/// What a plan does to a resource, worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    /// Deleted.
    Delete,
    /// Deleted and created anew, in either order.
    Replace,
    /// Dropped from the state, and left in place.
    Forget,
    /// Changed in place.
    Update,
    /// Adopted into the state.
    Import,
    /// Created.
    Create,
    /// Looked up.
    Read,
    /// Left as it is. A Pulumi preview lists few of these.
    Unchanged,
}

impl Action {
    /// The word for it in kin's JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Delete => "delete",
            Self::Replace => "replace",
            Self::Forget => "forget",
            Self::Update => "update",
            Self::Import => "import",
            Self::Create => "create",
            Self::Read => "read",
            Self::Unchanged => "unchanged",
        }
    }

    pub(crate) fn destroys(self) -> bool {
        matches!(self, Self::Delete | Self::Replace)
    }
}

/// Which half of a replace comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReplaceOrder {
    /// The new one exists before the old one goes.
    CreateFirst,
    /// For a while there is neither.
    DeleteFirst,
}

pub(crate) const OLD_COPY: &str = "it is the old copy from an earlier replace";

pub(crate) fn unknown_action(object: &Id) -> Warning {
    Warning::gap("unknown_action", "kin does not know this step's action, and shows it as an update").about(object)
}
