//! Where a Helm upgrade differs from applying all that `helm template` prints.

use hashbrown::HashSet;

use super::deletions::Cause;
use super::hook::Hook;
use super::trial::{Current, Trial};
use super::{Action, Conflict, PlannedChange};
use crate::managers::{installs_release, lacking_marks};
use crate::{MembershipState, Ref, Subject, View};

/// Unless one of the managers to prune is a release or installs one, it changes nothing.
#[derive(Default)]
pub(super) struct Upgrade {
    is_helm: bool,
    members: HashSet<Ref>,
    /// Those that the `helm` command upgrades, if all the managers are. A controller has its own rules for adoption.
    releases: Vec<Ref>,
}

impl Upgrade {
    pub(super) fn of(view: &View<'_>, pruning: &[Subject]) -> Self {
        let mut upgrade = Self::default();
        for manager in pruning.iter().filter_map(|subject| subject.record.as_deref()) {
            if !installs_release(view, manager) {
                continue;
            }
            upgrade.is_helm = true;
            let Some(list) = view.membership(manager).filter(|list| list.state == MembershipState::Recorded) else {
                continue;
            };
            upgrade.members.extend([list.members, list.missing, list.withheld, list.unknown].into_iter().flatten());
            upgrade.releases.extend(manager.id.is(&crate::kinds::RELEASE).then(|| manager.id.clone()));
        }
        if upgrade.releases.len() < pruning.len() {
            upgrade.releases.clear();
        }
        upgrade
    }

    /// The upgrade acts as if the input did not have it.
    pub(super) fn leaves_out(&self, trial: &Trial) -> bool {
        (self.is_helm && trial.is_install_only) || self.hook(trial).is_some_and(|hook| hook.is_left_out())
    }

    /// What it needs may be pruned without harm.
    pub(super) fn is_over_early(&self, trial: &Trial) -> bool {
        self.hook(trial).is_some_and(|hook| hook.is_over_early())
    }

    /// Corrects the change of each trial, and returns the hooks that are deleted.
    pub(super) fn revise(&self, trials: &[&Trial], changes: &mut [PlannedChange]) -> Vec<(Ref, Cause)> {
        let mut deleted = Vec::new();
        for (trial, change) in trials.iter().zip(changes) {
            match self.hook(trial) {
                Some(hook) => deleted.extend(hook.revise(change).map(|cause| (trial.object.clone(), cause))),
                None => self.check_ownership(trial, change),
            }
        }
        deleted
    }

    fn hook<'a>(&self, trial: &'a Trial) -> Option<Hook<'a>> {
        Hook::of(trial, self.members.contains(&trial.object)).filter(|_| self.is_helm)
    }

    /// Helm takes an object that exists into a release only if it bears that release's marks.
    fn check_ownership(&self, trial: &Trial, change: &mut PlannedChange) {
        let Current::Found(live) = &trial.current else { return };
        let lacks = self.releases.iter().map(|release| (release, lacking_marks(live, release)));
        let Some((release, marks)) = lacks.min_by_key(|(_, marks)| marks.len()) else { return };
        if marks.is_empty() || self.members.contains(&trial.object) {
            return;
        }
        let refusal = format!("it exists without the marks of {release}, so Helm refuses it unless --take-ownership");
        change.reason = Some(change.reason.take().map_or(refusal.clone(), |other| format!("{other}; {refusal}")));
        if change.action > Action::Conflict {
            (change.action, change.fields) = (Action::Conflict, marks);
        } else if change.conflicts.is_empty() {
            change.conflicts.push(Conflict { field: "metadata".into(), manager: "someone else".into() });
        }
    }
}
