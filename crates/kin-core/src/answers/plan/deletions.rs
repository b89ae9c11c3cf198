//! Everything that a plan of manifests deletes, played out in its order: replaces and updates first, pruning last.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};

use super::applied::Applied;
use super::change::{Action, Basis, PlannedChange};
use super::{dangling, needs, routing};
use crate::answers::impact::{Hides, Impact, ImpactOptions, Remedy, Step, Wishes, add_advice, carry_on, impact};
use crate::base::Ref;
use crate::extract::Extractor;
use crate::record::{Cascade, Destruction, Effect};
use crate::relations::Subject;
use crate::view::View;

/// Why the plan deletes a subject.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    Replaced,
    Pruned,
    ScaledDown,
    Reclaimed,
    HookRerun,
    HookEnded,
    Invalid,
    ManagerEdited,
}

impl Cause {
    fn words(self) -> &'static str {
        match self {
            Self::Replaced => "it is replaced",
            Self::Pruned => "it is pruned",
            Self::ScaledDown => "its StatefulSet is scaled down",
            Self::Reclaimed => "its new reclaim policy deletes it",
            Self::HookRerun => "it is a hook that runs again",
            Self::HookEnded => "it is a hook that is deleted",
            Self::Invalid => "a forced apply deletes it and cannot create the new one",
            Self::ManagerEdited => "the edit of its manager removes it",
        }
    }

    fn is_for_good(self) -> bool {
        !matches!(self, Self::Replaced | Self::HookRerun)
    }

    /// It can happen while other manifests are still to be applied.
    fn is_early(self) -> bool {
        !matches!(self, Self::Pruned | Self::Reclaimed)
    }
}

pub(super) struct Deletions {
    changes: BTreeMap<Ref, PlannedChange>,
    causes: BTreeMap<Ref, Cause>,
    /// What a manager prunes because it is edited.
    pub(super) pruned: HashSet<Ref>,
    /// What Pulumi or Terraform destroys in the same run, perhaps before any update.
    destruction: Option<Destruction>,
}

impl Deletions {
    pub(super) fn new(changes: Vec<PlannedChange>) -> Self {
        let cause = |change: &PlannedChange| match change.action {
            Action::Replace => Some((change.object.clone(), Cause::Replaced)),
            Action::Delete => Some((change.object.clone(), Cause::Pruned)),
            _ => change.deleted_by_force.then(|| (change.object.clone(), Cause::Invalid)),
        };
        let causes = changes.iter().filter_map(cause).collect();
        Self {
            causes,
            pruned: HashSet::new(),
            destruction: None,
            changes: changes.into_iter().map(|change| (change.object.clone(), change)).collect(),
        }
    }

    pub(super) fn beside(self, destruction: &Destruction) -> Self {
        Self { destruction: Some(destruction.clone()), ..self }
    }

    fn impact(&self, view: &View<'_>, subjects: Vec<Subject>, options: &ImpactOptions) -> Impact {
        match &self.destruction {
            Some(destruction) => carry_on(view, destruction, subjects, options),
            None => impact(view, subjects, options),
        }
    }

    /// Adds a subject, with no change of its own.
    pub(super) fn include(&mut self, object: &Ref, cause: Cause) {
        self.causes.insert(object.clone(), cause);
    }

    /// Adds a subject, with a `delete` in place of any other action.
    pub(super) fn delete(&mut self, object: &Ref, cause: Cause, reason: impl Into<String>) {
        self.include(object, cause);
        let new = || PlannedChange::new(object.clone(), Action::Delete, Basis::Input);
        let change = self.changes.entry(object.clone()).or_insert_with(new);
        (change.action, change.reason) = (Action::Delete, Some(reason.into()));
    }

    pub(super) fn doubt(&mut self, object: &Ref, reason: &str) {
        if let Some(change) = self.changes.get_mut(object) {
            (change.certain, change.reason) = (false, Some(reason.into()));
        }
    }

    pub(super) fn play(
        mut self,
        view: &View<'_>,
        applied: &[Applied<'_>],
        mut options: ImpactOptions,
    ) -> (Vec<PlannedChange>, Impact) {
        let subjects: Vec<_> = self.causes.keys().map(|object| Subject::at(view, object.clone())).collect();
        for (object, cause) in self.causes.iter().filter(|(_, cause)| **cause != Cause::Pruned) {
            options.retired.insert(object.clone());
            let is_own_request = matches!(cause, Cause::Replaced | Cause::Invalid);
            options.cascades.extend((!is_own_request).then(|| (object.clone(), Cascade::Background)));
        }
        options.pruned.clone_from(&self.pruned);
        let deletes = !subjects.is_empty() || self.destruction.is_some();
        let updates: Vec<_> = applied.iter().filter(|one| one.action == Action::Update && deletes).collect();

        // An update cannot be counted on to save what may be gone before its turn.
        let overtaken = self.taken_by(view, &subjects, &options, |cause| cause.is_early() && !updates.is_empty());
        let extractor = Extractor::new(view.rules().clone());
        let in_time = updates.iter().filter(|one| !overtaken.contains(one.object));
        let edits: Vec<_> = in_time.filter_map(|one| one.edit(&extractor)).collect();

        let updated = &view.with(&edits);
        self.settle_returns(updated, &subjects, applied, &mut options);
        let mut impact = self.impact(updated, subjects.clone(), &options);
        needs::add(&mut impact, dangling::find(updated, applied));
        needs::revise(updated, applied, &mut impact);
        routing::revise(updated, applied, &options, &mut impact);
        impact.add_blind_spots(view, Hides::OnlyBreaks);
        for effect in &mut impact.effects {
            self.causes.get(&effect.object).into_iter().for_each(|cause| effect.blame(cause.words()));
        }
        let predict = |view: &View<'_>, subjects, options: &ImpactOptions| self.impact(view, subjects, options);
        add_advice(updated, &mut impact, &subjects, &options, &Wishes::default(), &predict);
        note_undone(&mut impact.advice.remedies, applied);
        self.note_losses(applied, &impact);
        self.doubt_metadata(&updates, &impact.effects);
        (self.changes.into_values().collect(), impact)
    }

    /// What goes with a replace is applied again. What goes with anything else has been applied by then.
    fn settle_returns(
        &self,
        view: &View<'_>,
        subjects: &[Subject],
        applied: &[Applied<'_>],
        options: &mut ImpactOptions,
    ) {
        if self.causes.values().all(|cause| cause.is_for_good()) {
            return;
        }
        let lost = self.taken_by(view, subjects, options, Cause::is_for_good);
        let replaced = self.causes.iter().filter(|(_, cause)| !cause.is_for_good()).map(|(object, _)| object);
        for object in applied.iter().map(|one| one.object).chain(replaced).filter(|object| !lost.contains(*object)) {
            options.retired.remove(object);
            options.returning.insert(object.clone());
        }
    }

    /// What may go with some of the subjects. The impact of them all does the fetching and the warning.
    fn taken_by(
        &self,
        view: &View<'_>,
        subjects: &[Subject],
        options: &ImpactOptions,
        counts: impl Fn(Cause) -> bool,
    ) -> HashSet<Ref> {
        let counted = subjects.iter().filter(|subject| self.causes.get(&subject.object).copied().is_some_and(&counts));
        let effects = view.without_fetching(|view| self.impact(view, counted.cloned().collect(), options).effects);
        effects.into_iter().filter(|effect| effect.fate.may_go()).map(|effect| effect.object).collect()
    }

    fn note_losses(&mut self, applied: &[Applied<'_>], impact: &Impact) {
        let lost = needs::lost(impact);
        for one in applied.iter().filter(|one| !needs::stays(one.object, &lost)) {
            if let Some(change) = self.changes.get_mut(one.object) {
                change.reason.get_or_insert_with(|| "it goes with something that the plan deletes".into());
            }
        }
    }

    /// The simulation takes owners and finalizers as they are now.
    fn doubt_metadata(&mut self, updates: &[&Applied<'_>], effects: &[Effect]) {
        let reached: HashSet<_> = effects.iter().map(|effect| &effect.object).collect();
        for one in updates {
            let differs = |key: &str| one.before["metadata"][key] != one.after["metadata"][key];
            if differs("ownerReferences") || (differs("finalizers") && reached.contains(one.object)) {
                self.doubt(one.object, "its owners or finalizers change, and the impact goes by the present ones");
            }
        }
    }
}

/// A remedy's steps come before the plan, which may write the same fields.
fn note_undone(remedies: &mut [Remedy], applied: &[Applied<'_>]) {
    let applied: HashMap<&Ref, &Applied<'_>> = applied.iter().map(|one| (one.object, one)).collect();
    let is_undone = |step: &Step| applied.get(&step.object).is_some_and(|one| one.undoes(&step.patch));
    for remedy in remedies.iter_mut().filter(|remedy| remedy.steps.iter().any(is_undone)) {
        remedy.summary.push_str(", in the manifests too, or they undo it");
        remedy.needs_source = true;
    }
}
