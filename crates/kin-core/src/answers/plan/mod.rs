//! What applying manifests, or a Pulumi or Terraform plan, would change, and what that takes with it.

mod applied;
mod applier;
mod base;
mod change;
mod dangling;
mod defaults;
mod deletions;
mod diff;
mod field_path;
mod gates;
mod hook;
mod immutable;
mod install;
mod labelled;
mod manifests;
mod needs;
mod prune;
mod reactions;
mod refusal;
mod resources;
mod revision;
mod rollout;
mod routing;
mod trial;
mod undoing;
mod unvalidated;
mod zeroes;

use std::cmp::Reverse;

use hashbrown::{HashMap, HashSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::impact::{Impact, ImpactOptions};
use crate::base::{Ref, WarningCode, kinds};
use crate::extract::Extractor;
use crate::record::{By, Unknown};
use crate::relations::Subject;
use crate::tools::helm::as_if_deployed;
use crate::view::View;
use applied::Applied;
pub use applier::Applier;
pub use change::{Action, Basis, Conflict, PlannedChange, ReplaceOrder};
use deletions::Deletions;
pub use labelled::LabelPruning;
pub use resources::{Review, plan_resources};
pub use revision::Revision;
pub use rollout::HelmRun;
use rollout::Rollout;
pub use trial::{ChartPart, Current, Probe, Trial};

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Plan {
    /// For manifests, what kin takes to apply them, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assumes: Option<String>,
    /// Worst first: what loses data or a cluster, then by how much it takes, then by action.
    pub changes: Vec<PlannedChange>,
    /// False when the plan failed or is cut short, or the members to prune cannot be told.
    pub all_listed: bool,
    /// Of all deletes and replaces together.
    pub impact: Impact,
    /// The managers to prune that are not present.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unresolved: Vec<Subject>,
    /// Those of the impact's unknowns that are managers which may prune, and were not named.
    #[serde(skip)]
    unasked: Vec<Unknown>,
}

/// What becomes of the objects that a set of manifests leaves out.
#[derive(Clone, Copy)]
pub enum Prune<'a> {
    /// These managers delete their members. What any other manager of the manifests would delete is undecided.
    By(&'a [Subject]),
    /// What these managers list is deleted, and so is whatever these objects, the manifests before the change, had.
    Since(&'a [Ref], &'a [Subject]),
    /// kubectl deletes what it has applied, and what bears some labels.
    Labelled(&'a LabelPruning),
    /// They stay: the manifests are only a part.
    Nothing,
}

/// The plan of a set of manifests.
pub fn plan_manifests(
    view: &View<'_>,
    trials: &[Trial],
    prune: Prune<'_>,
    run: HelmRun,
    options: &ImpactOptions,
) -> Plan {
    let extractor = Extractor::new(view.rules().clone());
    let named = if let Prune::By(managers) | Prune::Since(_, managers) = prune { managers } else { &[] };
    let rolled_back = named.iter().filter(|_| run == HelmRun::Rollback);
    let view = &view.with(&rolled_back.filter_map(|release| as_if_deployed(view, &release.object)).collect::<Vec<_>>());
    let pruning: Vec<_> = named.iter().map(|manager| install::settled(view, manager, trials, &extractor)).collect();
    let rollout = Rollout::of(view, pruning.iter().filter_map(|subject| subject.record.as_deref()).collect());
    let rollout = rollout.run_as(run);
    let mut beside = rollout.unknowns();
    if run == HelmRun::AtomicUpgrade {
        beside.extend(undoing::unknowns(view, &rollout, trials));
    }
    let trials: Vec<_> = trials.iter().filter(|trial| !rollout.leaves_out(trial)).collect();
    let mut changes = manifests::changes(view, &trials);
    let hooks = rollout.revise(&trials, &mut changes);
    let mut all_listed = prune::add(view, &pruning, &mut changes);
    match prune {
        Prune::Since(base, _) => base::add(view, base, &mut changes),
        Prune::Labelled(selection) => all_listed &= selection.add(view, &mut changes),
        Prune::By(_) | Prune::Nothing => {}
    }
    let has_base = matches!(prune, Prune::Since(..));
    let unasked = match prune {
        Prune::By(_) | Prune::Since(..) => prune::unasked(view, &rollout, &trials, &changes, &extractor, has_base),
        Prune::Labelled(_) | Prune::Nothing => Vec::new(),
    };
    let applied = Applied::all(trials.iter().copied().filter(|trial| !rollout.is_passing(trial)), &changes);
    let mut deletions = Deletions::new(changes);
    hooks.iter().for_each(|(hook, cause)| deletions.include(hook, *cause));
    reactions::add(view, &applied, options.cascade, &mut deletions);
    let by = if pruning.is_empty() && !has_base { By::Kubectl } else { By::Prune };
    let options = ImpactOptions { by, has_alternatives: false, ..options.clone() };
    let (changes, mut impact) = deletions.play(view, &applied, options);
    if has_base {
        view.withdraw(WarningCode::NoPruner);
    }
    let doubts = changes.iter().filter_map(PlannedChange::doubt);
    let unlisted = (!all_listed).then(|| Unknown::overall("kin cannot tell every member that would be pruned"));
    // The effects say all there is to say of an object that the run itself deletes.
    let is_taken = |id: &Ref| !id.is(&kinds::RELEASE) && impact.may_take(id);
    beside.retain(|unknown| !unknown.object.as_ref().is_some_and(is_taken));
    impact.add_unknowns(doubts.chain(unlisted).chain(beside).chain(unasked.iter().cloned()));
    let unresolved = pruning.iter().filter(|manager| manager.record.is_none()).cloned().collect();
    Plan {
        assumes: Some(rollout.command(&trials, prune)),
        unresolved,
        unasked,
        ..Plan::ranked(changes, all_listed, impact)
    }
}

/// An effect together with everything whose `via` leads to it.
#[derive(Clone, Copy, Default)]
struct Toll {
    others: usize,
    data_loss: bool,
    cluster_loss: bool,
}

impl Plan {
    /// Without what an object that is only being created lacks: a hook or a controller often makes that later.
    pub fn impact_on_what_exists(mut self) -> Impact {
        let new = self.changes.iter().filter(|change| change.action == Action::Create);
        let new: HashSet<&Ref> = new.map(|change| &change.object).collect();
        let mut breaks = std::mem::take(&mut self.impact.breaks);
        breaks.retain(|broken| !new.contains(&broken.object) || self.impact.effect_on(&broken.needs).is_some());
        self.impact.breaks = breaks;
        self.impact
    }

    fn ranked(mut changes: Vec<PlannedChange>, all_listed: bool, impact: Impact) -> Self {
        let tolls = tolls(&impact);
        for change in changes.iter_mut().filter(|change| change.action.destroys() || change.deleted_by_force) {
            let toll = tolls.get(&change.object).copied().unwrap_or_default();
            change.takes = toll.others;
            change.data_loss = toll.data_loss;
            change.cluster_loss = toll.cluster_loss;
        }
        let rank = |change: &PlannedChange| {
            let harm = (change.data_loss || change.cluster_loss, change.takes, change.data_loss);
            (Reverse(harm), change.action, change.certain)
        };
        changes.sort_by(|a, b| (rank(a), &a.object).cmp(&(rank(b), &b.object)));
        Self { assumes: None, changes, all_listed, impact, unresolved: Vec::new(), unasked: Vec::new() }
    }
}

/// Sums from the leaves up, so that a long chain costs no more than its length.
fn tolls(impact: &Impact) -> HashMap<Ref, Toll> {
    let effects = &impact.effects;
    let positions: HashMap<&Ref, usize> = effects.iter().enumerate().map(|(at, effect)| (&effect.object, at)).collect();
    let causes: Vec<_> = effects.iter().map(|effect| positions.get(effect.via.as_ref()?).copied()).collect();
    let own = |effect: &crate::record::Effect| Toll {
        others: 0,
        data_loss: effect.data_loss,
        cluster_loss: effect.cluster_loss,
    };
    let mut tolls: Vec<_> = effects.iter().map(own).collect();
    let mut waiting = vec![0_usize; effects.len()];
    causes.iter().flatten().for_each(|&cause| waiting[cause] += 1);
    let mut ready: Vec<_> = (0..effects.len()).filter(|&at| waiting[at] == 0).collect();
    while let Some(at) = ready.pop() {
        let Some(cause) = causes[at] else { continue };
        let toll = tolls[at];
        tolls[cause].others += toll.others + usize::from(effects[at].fate.may_go());
        tolls[cause].data_loss |= toll.data_loss;
        tolls[cause].cluster_loss |= toll.cluster_loss;
        waiting[cause] -= 1;
        ready.extend((waiting[cause] == 0).then_some(cause));
    }
    effects.iter().map(|effect| effect.object.clone()).zip(tolls).collect()
}
