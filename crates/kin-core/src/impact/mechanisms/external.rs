//! A custom resource that stands for something outside the cluster, such as a database or a snapshot.

use crate::extract::kept::{DELETION_POLICY, MANAGEMENT_POLICIES};
use crate::impact::mechanism::{Context, Mechanism, Removal};
use crate::{Catalog, Object};

pub(super) struct ExternalResources;

impl Mechanism for ExternalResources {
    fn describe(&self, context: &Context<'_>, object: &Object, removal: &mut Removal) {
        // Without a finalizer its controller has no chance to delete anything.
        if object.finalizers.is_empty() || Catalog::is_builtin(&object.id.kind) {
            return;
        }
        let Some(facts) = context.view.facts(object) else { return };
        let actions: Vec<&str> = facts.values.all(MANAGEMENT_POLICIES).collect();
        let is_narrowed = !actions.is_empty() && !actions.contains(&"*");
        let deletes = match facts.values.get(DELETION_POLICY) {
            _ if is_narrowed => actions.contains(&"Delete"),
            Some(policy) if policy.eq_ignore_ascii_case("Delete") => true,
            Some(_) => false,
            None if actions.is_empty() => return,
            None => true,
        };
        if deletes {
            removal.data = Some("what it stands for outside the cluster, by its deletion policy".into());
        } else {
            removal.note = Some("what it stands for outside the cluster stays, by its deletion policy".into());
        }
    }
}
