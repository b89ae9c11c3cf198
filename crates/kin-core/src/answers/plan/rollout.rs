//! Where a tool's way of applying manifests differs from applying each as it stands.

use hashbrown::HashSet;

use super::Prune;
use super::change::{Action, Conflict, PlannedChange};
use super::deletions::Cause;
use super::hook::Hook;
use super::trial::{ChartPart, Current, Trial};
use crate::base::{Ref, kinds};
use crate::deletion::{Deleter, Planning, applier_for};
use crate::record::{EntryRole, MembershipState, Object, Unknown};
use crate::relations::installs_release;
use crate::tools::helm::{TWO_HISTORIES, has_two_histories, is_uninstalled, lacking_marks};
use crate::view::View;

/// Which of helm's ways to apply manifests is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HelmRun {
    /// Or an install, if the release is new.
    Upgrade,
    /// One that helm undoes if it fails: by a rollback, or for a new release by an uninstall.
    AtomicUpgrade,
    Rollback,
}

/// The managers to prune say which tool applies the manifests, and else the field manager does.
pub(super) struct Rollout<'a> {
    view: &'a View<'a>,
    managers: Vec<&'a Object>,
    is_helm: bool,
    run: HelmRun,
    /// The managers are releases that do not exist yet.
    pub(super) is_install: bool,
    /// Without the hooks.
    members: HashSet<Ref>,
    /// Those that the `helm` command upgrades, if all the managers are. A controller has its own rules for adoption.
    pub(super) releases: Vec<&'a Ref>,
}

impl<'a> Rollout<'a> {
    pub(super) fn of(view: &'a View<'a>, managers: Vec<&'a Object>) -> Self {
        let (mut members, mut releases) = (HashSet::new(), Vec::new());
        for &manager in &managers {
            let Some(list) = view.membership(manager).filter(|list| list.state == MembershipState::Recorded) else {
                continue;
            };
            let hooks = listed_hooks(view, manager);
            let listed = [list.members, list.missing, list.withheld, list.unknown].into_iter().flatten();
            members.extend(listed.filter(|member| !hooks.contains(member)));
            releases.extend(manager.id.is(&kinds::RELEASE).then_some(&manager.id));
        }
        if releases.len() < managers.len() {
            releases.clear();
        }
        let is_helm = managers.iter().any(|manager| installs_release(view, manager));
        let is_install = is_helm && managers.iter().all(|manager| is_uninstalled(view, manager));
        Self { view, managers, is_helm, run: HelmRun::Upgrade, is_install, members, releases }
    }

    pub(super) fn run_as(self, run: HelmRun) -> Self {
        Self { run, ..self }
    }

    fn planning(&self, tool: &dyn Deleter) -> &'static dyn Planning {
        tool.planning().rollback().filter(|_| self.run == HelmRun::Rollback).unwrap_or(tool.planning())
    }

    /// What the plan assumes is run, in words.
    pub(super) fn command(&self, trials: &[&Trial], prune: Prune<'_>) -> String {
        let of_manager = |manager: &&Object| match self
            .view
            .rules()
            .deleter_of(manager)
            .and_then(|tool| self.planning(tool).command())
        {
            _ if is_uninstalled(self.view, manager) => format!("helm install of {}, which is new", manager.id),
            Some(command) => format!("{command} of {}", manager.id),
            None => format!("an apply that prunes the members of {}", manager.id),
        };
        if !self.managers.is_empty() {
            return self.managers.iter().map(of_manager).collect::<Vec<_>>().join(", and ");
        }
        let pruning = match prune {
            Prune::Labelled(_) => return "kubectl apply --prune".into(),
            Prune::Since(..) => "and that what has left the base is deleted",
            Prune::By(_) | Prune::Nothing => "with no pruning",
        };
        match trials.iter().find(|trial| !trial.history.is_kubectl()) {
            Some(trial) => format!("a forced apply as field manager {}, {pruning}", trial.field_manager()),
            None => format!("kubectl apply --force, {pruning}"),
        }
    }

    pub(super) fn prunes(&self, id: &Ref) -> bool {
        self.managers.iter().any(|manager| manager.id == *id)
    }

    /// The tool acts as if the input did not have it.
    pub(super) fn leaves_out(&self, trial: &Trial) -> bool {
        let is_installed_now = self.is_install && !matches!(trial.current, Current::Found(_));
        (self.is_helm && trial.chart_part == Some(ChartPart::Crds) && !is_installed_now)
            || self.hook(trial).is_some_and(|hook| hook.is_left_out())
    }

    pub(super) fn is_passing(&self, trial: &Trial) -> bool {
        self.hook(trial).is_some_and(|hook| hook.is_passing())
    }

    pub(super) fn may_recreate(&self, trial: &Trial) -> bool {
        self.hook(trial).is_some_and(|hook| hook.may_recreate())
    }

    /// Corrects the change of each trial, and returns the hooks that are deleted.
    pub(super) fn revise(&self, trials: &[&Trial], changes: &mut [PlannedChange]) -> Vec<(Ref, Cause)> {
        let mut deleted = Vec::new();
        for (trial, change) in trials.iter().zip(changes) {
            match self.hook(trial) {
                Some(hook) => deleted.extend(hook.revise(change).map(|cause| (trial.object.clone(), cause))),
                None => self.check_ownership(trial, change),
            }
            let is_member_definition = trial.object.is(&kinds::DEFINITION) && self.members.contains(&trial.object);
            if self.is_helm && is_member_definition && trial.chart_part.is_none() {
                *change = change.clone().in_doubt(
                    "the input has lost the `# Source:` comments of helm template, and if this has moved to crds/, \
                     the upgrade deletes it",
                );
            }
        }
        deleted
    }

    pub(super) fn unknowns(&self) -> Vec<Unknown> {
        let ambiguous = self.releases.iter().filter(|release| has_two_histories(self.view, release));
        ambiguous.map(|release| Unknown::about(release, TWO_HISTORIES)).collect()
    }

    pub(super) fn is_new_member(&self, trial: &Trial) -> bool {
        !self.members.contains(&trial.object) && self.hook(trial).is_none() && !self.leaves_out(trial)
    }

    fn hook<'t>(&self, trial: &'t Trial) -> Option<Hook<'t>> {
        let by = |tool: &dyn Deleter, manager| {
            let rules = self.planning(tool).hook(self.view, manager, &trial.manifest, trial.current.live())?;
            Some(Hook { trial, tool: tool.tool(), rules, is_member: self.members.contains(&trial.object) })
        };
        if self.managers.is_empty() {
            return by(self.view.rules().deleter_named(trial.history.tool()?)?, None);
        }
        self.managers.iter().find_map(|&manager| by(applier_for(self.view, manager)?, Some(manager)))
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

/// Argo CD lists its hooks with its members, and never prunes them.
pub(super) fn listed_hooks(view: &View<'_>, manager: &Object) -> HashSet<Ref> {
    let Some(list) = view.aside(|| view.member_list(manager)) else { return HashSet::new() };
    list.entries
        .iter()
        .filter(|entry| entry.role == Some(EntryRole::Hook))
        .map(|entry| view.coordinates(entry))
        .collect()
}
