//! Finds what stays, but needs something that goes.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashSet;

use super::mechanism::Context;
use super::mechanisms::{has_finished, is_scaled_to_zero};
use super::{Break, Effect};
use crate::links::{Follower, Use};
use crate::{Links, Object, Ref, Str, kinds};

pub(super) fn find(context: &Context<'_>, links: &Links, effects: &[Effect]) -> Vec<Break> {
    let is_leaving = |effect: &&Effect| effect.surely_goes() && !returns_as_it_was(effect);
    let leaving: HashSet<&Ref> = effects.iter().filter(is_leaving).map(|effect| &effect.object).collect();
    let lost: HashSet<&Ref> = effects.iter().filter(|e| is_lost(e)).map(|effect| &effect.object).collect();
    let doubtful: HashSet<&Ref> = effects.iter().filter(|e| is_doubtful(e)).map(|effect| &effect.object).collect();
    let stays = |user: &Object| !leaving.contains(&user.id);
    let mut finder =
        Finder { context, follower: Follower::new(context.view, links).among(&stays), found: BTreeMap::new() };
    let mut selectors_seen = HashSet::new();
    for effect in effects.iter().filter(|effect| is_lost(effect)) {
        for (user, link) in finder.follower.users(&effect.record) {
            if link.optional || is_idle(context, &user) {
                continue;
            } else if link.selector.is_none() {
                finder.add(user, &link, &effect.object, is_doubtful(effect));
            } else if is_at_work(context, &effect.record) && selectors_seen.insert((user.id.clone(), link.clone())) {
                let targets = finder.follower.targets(&link).into_iter().filter_map(|(_, found)| found.found());
                let working: Vec<_> = targets.filter(|selected| is_at_work(context, selected)).collect();
                if working.iter().all(|selected| lost.contains(&selected.id)) {
                    let possible = working.iter().any(|selected| doubtful.contains(&selected.id));
                    finder.add_emptied(user, &link, &effect.object, possible);
                }
            }
        }
    }
    finder.finish(|user| doubtful.contains(user))
}

/// A claim that comes back is an empty one.
fn is_lost(effect: &Effect) -> bool {
    effect.fate.may_go() && (!effect.surely_returns() || effect.object.is(&kinds::CLAIM))
}

/// It may be lost, and may just as well stay or come back.
pub(crate) fn is_doubtful(effect: &Effect) -> bool {
    is_lost(effect) && (!effect.surely_goes() || (effect.recreation_assumed && !effect.object.is(&kinds::CLAIM)))
}

/// A manager applies the same manifest again, with the same needs. Kubernetes makes its own afresh.
fn returns_as_it_was(effect: &Effect) -> bool {
    let is_placed_anew = [&kinds::POD, &kinds::CLAIM, &kinds::VOLUME].contains(&&effect.object.kind);
    let is_made_blank = effect.object.is(&kinds::SERVICE_ACCOUNT) && effect.object.name == "default";
    effect.recreated_by.is_some() && effect.record.owners.is_empty() && !is_placed_anew && !is_made_blank
}

/// A Pod that has finished, or is terminating already, serves nobody that selects it.
fn is_at_work(context: &Context<'_>, selected: &Object) -> bool {
    selected.deleted.is_none() && !is_idle(context, selected)
}

pub(crate) fn is_idle(context: &Context<'_>, user: &Object) -> bool {
    match user.id.kind.kind.as_str() {
        "Pod" => has_finished(context, user),
        "ReplicaSet" => is_scaled_to_zero(context, user),
        "Job" => context.view.facts(user).is_some_and(|facts| {
            facts.conditions.iter().any(|c| matches!(c.name.as_str(), "Complete" | "Failed") && c.status == "True")
        }),
        _ => false,
    }
}

struct Finder<'a> {
    context: &'a Context<'a>,
    follower: Follower<'a>,
    /// By user, what it needs, and how.
    found: BTreeMap<(Ref, Ref, Str), Found>,
}

struct Found {
    user: Arc<Object>,
    critical: bool,
    possible: bool,
}

impl Finder<'_> {
    fn add(&mut self, user: Arc<Object>, link: &Use, needs: &Ref, possible: bool) {
        let key = (user.id.clone(), needs.clone(), link.how.clone());
        // Of two ways to the same break, the surer one counts.
        self.found.entry(key).or_insert(Found { user, critical: link.critical, possible }).possible &= possible;
    }

    /// A Service that has lost every Pod is as good as gone to the API server that calls it.
    fn add_emptied(&mut self, user: Arc<Object>, link: &Use, needs: &Ref, possible: bool) {
        for (caller, call) in self.follower.users(&user).into_iter().filter(|(_, call)| call.critical) {
            self.add(caller, &call, &user.id, possible);
        }
        self.add(user, link, needs, possible);
    }

    fn finish(self, may_go: impl Fn(&Ref) -> bool) -> Vec<Break> {
        let view = self.context.view;
        let describe = |((object, needs, how), found): (&(Ref, Ref, Str), &Found)| {
            let (controller, _) = view.apart(|| view.resolve(&found.user, found.user.controller()?).target);
            Break {
                object: object.clone(),
                needs: needs.clone(),
                how: how.clone(),
                critical: found.critical,
                possible: found.possible || may_go(object),
                part_of: controller.filter(|id| self.found.contains_key(&(id.clone(), needs.clone(), how.clone()))),
            }
        };
        self.found.iter().map(describe).collect()
    }
}
