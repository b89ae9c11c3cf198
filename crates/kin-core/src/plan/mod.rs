//! What applying manifests, or a Pulumi or Terraform plan, would change.

mod change;
mod diff;
mod immutable;
mod manifests;
mod quantity;
mod refusal;
mod trial;

pub use change::{Action, Basis, Conflict, PlannedChange, ReplaceOrder};
pub use trial::{Current, Probe, Trial};

pub fn plan_manifests(view: &crate::View<'_>, trials: &[Trial]) -> Vec<PlannedChange> {
    manifests::changes(view, trials)
}
