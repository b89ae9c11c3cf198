//! What helm may delete when it undoes a failed run, of the objects that were there before it.

use super::hook::is_task;
use super::rollout::Rollout;
use super::trial::{Current, Trial};
use crate::base::Ref;
use crate::graph::Lookup;
use crate::record::Unknown;
use crate::tools::helm::{asks_to_be_kept, is_delete_hook, rollback_hooks};
use crate::view::View;

const AT_RISK: &str = "it is there already, and helm may delete it to undo the run if that fails";
const HOOKS_UNREAD: &str = "the revision that a failed upgrade returns to cannot be read, and so neither can its hooks";

/// An install is undone by an uninstall, and an upgrade by a rollback with the hooks of the earlier revision.
pub(super) fn unknowns(view: &View<'_>, rollout: &Rollout<'_>, trials: &[Trial]) -> Vec<Unknown> {
    let mut unknowns = Vec::new();
    let mut at_risk: Vec<Ref> = Vec::new();
    for trial in trials.iter().filter(|trial| !matches!(trial.current, Current::Absent)) {
        let is_adopted = rollout.is_new_member(trial) && !asks_to_be_kept(&trial.manifest);
        let runs_again = rollout.is_install && is_delete_hook(&trial.manifest) && !is_task(&trial.object);
        at_risk.extend((is_adopted || runs_again).then(|| trial.object.clone()));
    }
    for &release in &rollout.releases {
        let exists = |hook: &Ref| !is_task(hook) && !matches!(view.get(hook), Lookup::Absent);
        match rollback_hooks(view, release) {
            Some(hooks) => at_risk.extend(hooks.into_iter().filter(exists)),
            None => unknowns.push(Unknown::about(release, HOOKS_UNREAD)),
        }
    }
    unknowns.extend(at_risk.iter().map(|object| Unknown::about(object, AT_RISK)));
    unknowns
}
