//! The gates on a plan's actions. Like those on its impact, they fail closed.

use super::{Action, Basis, Plan, PlannedChange};
use crate::{Gates, Ref, kinds};

impl Gates {
    /// One sentence for each gate that trips: those on these actions, and then those on the impact.
    pub fn check_plan(&self, plan: &Plan, actions: &[Action]) -> Vec<String> {
        let mut tripped = Vec::new();
        for &action in actions {
            let found = self.first_with(plan, action).map(|object| match action {
                Action::Delete => format!("{object} is deleted"),
                Action::Replace => format!("{object} is replaced"),
                Action::Conflict => format!("{object} has a conflict"),
                _ => format!("{object} is {action}"),
            });
            let is_decided = plan.all_listed && self.counted(plan).all(|change| rules_out(change, action));
            tripped.extend(self.judge(&format!("--fail-on {action}"), found, is_decided));
        }
        tripped.extend(self.check(&plan.impact));
        tripped
    }

    fn counted<'a>(&'a self, plan: &'a Plan) -> impl Iterator<Item = &'a PlannedChange> {
        plan.changes.iter().filter(|change| !self.except.covers(&change.object))
    }

    fn first_with<'a>(&'a self, plan: &'a Plan, action: Action) -> Option<&'a Ref> {
        let has_it = |change: &&PlannedChange| {
            change.action == action || (action == Action::Conflict && !change.conflicts.is_empty())
        };
        // A state shows replaces of which a preview has no step.
        let implied =
            plan.impact.effects.iter().filter(|effect| {
                action == Action::Replace && effect.replaced && kinds::is_resource(&effect.object.kind)
            });
        let implied = implied.map(|effect| &effect.object).filter(|object| !self.except.covers(object));
        self.counted(plan).filter(has_it).map(|change| &change.object).chain(implied).next()
    }
}

/// The change is known not to turn out as this action.
fn rules_out(change: &PlannedChange, action: Action) -> bool {
    match action {
        _ if kinds::is_resource(&change.object.kind) => change.certain,
        Action::Invalid if matches!(change.action, Action::Delete | Action::Forget) => true,
        Action::Invalid => change.basis == Basis::Server && change.certain,
        Action::Conflict => change.basis != Basis::Table || (change.action == Action::Create && change.certain),
        // An update can delete too, as when it scales a StatefulSet down.
        _ => change.certain,
    }
}
