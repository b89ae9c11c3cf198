//! Finds the edits that keep things from a deletion, and proves them.
//!
//! `candidates` asks the mechanisms what might help, `search` simulates until it has enough, and `wording` turns the
//! ways that it chose into remedies.

mod candidates;
mod search;
mod wording;

use std::collections::BTreeSet;

use super::advice::{Advice, Remedy};
use super::answer::Impact;
use crate::answers::command::Kubectl;
use crate::base::Ref;
use crate::record::{Cascade, Effect};
use crate::view::View;

pub(super) const IN_A_NAMESPACE: &str = "nothing in a Namespace outlives it";

#[derive(Clone, Copy)]
pub(super) struct Replay<'a> {
    /// Predicts the same deletion's effects in another view, and perhaps with another policy.
    pub(super) run: &'a dyn Fn(&View<'_>, Option<Cascade>) -> Impact,
    /// The user sends the deletes, and no tool does.
    pub(super) has_choice_of_policy: bool,
}

/// Something to save.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Goal {
    /// The object itself.
    Object(Ref),
    /// What it holds, or stands for outside the cluster.
    Contents(Ref),
}

impl Goal {
    fn object(&self) -> &Ref {
        let (Self::Object(id) | Self::Contents(id)) = self;
        id
    }
}

/// Adds the remedies for every loss and for the `wanted` objects. With any, it returns the deletion as they leave it.
pub(super) fn find(
    view: &View<'_>,
    impact: &Impact,
    wanted: &BTreeSet<Ref>,
    replay: Replay<'_>,
    kubectl: &Kubectl,
    advice: &mut Advice,
) -> Option<Impact> {
    let found = search::run(view, impact, wanted, replay);
    advice.unkeepable.extend(found.unkeepable);
    let remedied = found.remedied?;
    advice.remedies = wording::remedies(view, found.chosen, impact, &remedied, wanted, kubectl);
    Some(remedied)
}

impl Effect {
    /// Something that cannot be made again from a manifest goes with it.
    pub fn is_loss(&self) -> bool {
        self.data_loss || self.cluster_loss || self.outside.is_some()
    }

    /// It may go, or lose what it holds.
    pub(super) fn is_at_stake(&self) -> bool {
        self.fate.may_go() || self.is_loss()
    }
}

impl Impact {
    pub(crate) fn effect_on(&self, id: &Ref) -> Option<&Effect> {
        self.effects.binary_search_by(|effect| effect.object.cmp(id)).ok().map(|at| &self.effects[at])
    }

    pub(crate) fn may_take(&self, id: &Ref) -> bool {
        self.effect_on(id).is_some_and(|effect| effect.fate.may_go())
    }

    /// The effect and those through which it is reached, up to a subject.
    pub(crate) fn route_to<'a>(&'a self, effect: &'a Effect) -> impl Iterator<Item = &'a Effect> {
        std::iter::successors(Some(effect), |below| self.effect_on(below.via.as_ref()?))
    }

    /// The first remedy, for a message that has room for no more.
    pub fn remedy_in_a_line(&self) -> Option<String> {
        let remedies = &self.advice.remedies;
        let first = remedies.first()?;
        let what = first.steps.first().map_or(first.summary.clone(), |step| format!("first run: {}", step.command));
        let actions: usize = remedies.iter().map(|remedy: &Remedy| remedy.steps.len().max(1)).sum();
        let more = if actions > 1 { format!(" (and {} more: kin impact lists them)", actions - 1) } else { "".into() };
        Some(format!("to keep it, {what}{more}"))
    }
}
