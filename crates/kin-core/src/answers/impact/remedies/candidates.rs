//! The ways that might reach one goal: the object's own policy, or a cut anywhere on the route by which it is taken.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Goal;
use crate::answers::impact::answer::Impact;
use crate::base::{Catalog, Ref, STATEFUL_SET, kinds};
use crate::deletion::{Context, Intrusion, Stake, Way};
use crate::record::{By, Cascade, Effect, MechanismKind, Object};

/// Of the objects above a goal, only the nearest are looked at.
const LONGEST_ROUTE: usize = 32;
/// Their controllers find them by labels, and so adopt or replace one that has lost its reference.
const FOUND_BY_LABELS: [&str; 4] = ["ControllerRevision", "EndpointSlice", "Pod", "ReplicaSet"];

const RETAIN_CLAIMS: &str = "set whenDeleted to Retain, and free the claims from their owner";

pub(super) struct Candidate {
    pub(super) way: Way,
    /// The object from which on it stops the deletion. With none, it is the goal's own policy.
    pub(super) cuts_at: Option<Ref>,
}

/// The least intrusive one that `is_untried`, and of those the nearest to the goal.
pub(super) fn best(
    context: &Context<'_>,
    impact: &Impact,
    goal: &Goal,
    is_untried: impl Fn(&Way) -> bool,
) -> Option<Candidate> {
    let effect = impact.effect_on(goal.object())?;
    // A hub's objects are out of the reach of commands for this cluster.
    let is_here = |way: &Way| way.patches.iter().all(|(object, _)| context.view.on_hub(&object.id).is_none());
    let choose = |candidates: Vec<Candidate>| {
        candidates
            .into_iter()
            .filter(|one| is_untried(&one.way) && is_here(&one.way))
            .min_by_key(|one| one.way.intrusion)
    };
    let own = match goal {
        Goal::Contents(_) => offered(context, &effect.record, Stake::Contents),
        Goal::Object(_) => Vec::new(),
    };
    match choose(own.into_iter().map(|way| Candidate { way, cuts_at: None }).collect()) {
        Some(own) if own.way.intrusion == Intrusion::Policy => Some(own),
        own => choose(own.into_iter().chain(cuts(context, impact, effect)).collect()),
    }
}

fn cuts(context: &Context<'_>, impact: &Impact, effect: &Effect) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    // What is terminating already goes on, whatever is done above it.
    for below in impact.route_to(effect).take(LONGEST_ROUTE).take_while(|below| below.record.deleted.is_none()) {
        let ways = match (below.via.as_ref().and_then(|via| impact.effect_on(via)), below.mechanism) {
            (None, _) => offered(context, &below.record, Stake::Itself),
            (Some(_), MechanismKind::Owner) => {
                untying(context, impact, &below.record).into_iter().chain(orphaning(impact)).collect()
            }
            (Some(above), mechanism) => {
                let mut ways = offered(context, &above.record, Stake::Taken(&below.record));
                if mechanism == MechanismKind::Manager && impact.by == By::ArgoCd {
                    ways.extend(orphaning(impact));
                }
                ways
            }
        };
        candidates.extend(ways.into_iter().map(|way| Candidate { way, cuts_at: Some(below.object.clone()) }));
    }
    candidates
}

fn offered(context: &Context<'_>, object: &Arc<Object>, stake: Stake<'_>) -> Vec<Way> {
    context.view.rules().mechanisms().flat_map(|mechanism| mechanism.ways(context, object, stake)).collect()
}

/// An object that the collector takes has no owner that stays, and any reference that was left would doom it.
fn no_owners() -> Value {
    json!({"metadata": {"ownerReferences": []}})
}

fn untying(context: &Context<'_>, impact: &Impact, dependent: &Arc<Object>) -> Option<Way> {
    let set = dependent.owners.iter().find(|written| written.as_written().is(&STATEFUL_SET));
    let set = set
        .and_then(|written| impact.effect_on(&STATEFUL_SET.at(dependent.id.namespace.clone(), written.name.clone())));
    if let Some(set) = set.filter(|_| dependent.id.is(&kinds::CLAIM)) {
        let policy = json!({"spec": {"persistentVolumeClaimRetentionPolicy": {"whenDeleted": "Retain"}}});
        return Some(Way::patch(Intrusion::Untying, RETAIN_CLAIMS, &set.record, policy));
    }
    let way = Way::patch(Intrusion::Untying, "remove the owner references", dependent, no_owners());
    let Some(written) = dependent.controller() else { return Some(way) };
    if Catalog::is_builtin(&written.as_written().kind) {
        return (!FOUND_BY_LABELS.contains(&dependent.id.kind.kind.as_str())).then_some(way);
    }
    let controller = context.view.resolve(dependent, written).owner.filter(|found| found.deleted.is_none());
    Some(match controller {
        Some(controller) => Way { intrusion: Intrusion::Fragile, undone_by: Some(controller.id.clone()), ..way },
        None => way,
    })
}

/// Adds what would cost too much to work out for each goal that may use the way: the claims of a StatefulSet.
///
/// Under `Delete` the controller puts a reference back. Under `Retain` it removes them, but stops at the first Pod that
/// is not ready and never gets to the claim of a replica that was scaled away.
pub(super) fn completed(context: &Context<'_>, impact: &Impact, mut way: Way) -> Way {
    if way.summary == RETAIN_CLAIMS {
        let mut claims = context.view.referring_to(&way.patches[0].0);
        claims.retain(|claim| claim.id.is(&kinds::CLAIM) && claim.deleted.is_none() && impact.may_take(&claim.id));
        way.patches.extend(claims.into_iter().map(|claim| (claim, no_owners())));
    }
    way
}

fn orphaning(impact: &Impact) -> Option<Way> {
    let summary = match impact.by {
        By::Kubectl => "delete with --cascade=orphan",
        By::ArgoCd => "delete with argocd app delete --cascade=false",
        _ => return None,
    };
    let way = Way { cascade: Some(Cascade::Orphan), ..Way::new(Intrusion::Cascade, summary, Vec::new()) };
    (impact.cascade != Cascade::Orphan).then_some(way)
}
