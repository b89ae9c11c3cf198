//! Finds what stays, but needs something that goes.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::mechanism::Context;
use super::mechanisms::{has_finished, is_scaled_to_zero};
use super::{Break, Effect};
use crate::links::{Follower, Use};
use crate::{Links, Object, Ref, Str, kinds};

pub(super) fn find(context: &Context<'_>, links: &Links, effects: &[Effect]) -> Vec<Break> {
    let leaving: HashSet<&Ref> = effects.iter().filter(|e| e.surely_goes()).map(|effect| &effect.object).collect();
    let lost: HashMap<&Ref, &Effect> = effects.iter().filter(|e| is_lost(e)).map(|e| (&e.object, e)).collect();
    let stays = |user: &Object| !leaving.contains(&user.id);
    let mut finder =
        Finder { context, follower: Follower::new(context.view, links).among(&stays), found: BTreeMap::new() };
    let mut selectors_seen = HashSet::new();
    for effect in effects.iter().filter(|effect| is_lost(effect)) {
        for (user, link) in finder.follower.users(&effect.record) {
            if link.optional || is_idle(context, &user) {
                continue;
            } else if link.selector.is_none() {
                finder.add(user, &link, &effect.object);
            } else if selectors_seen.insert((user.id.clone(), link.clone()))
                && finder.follower.targets(&link).iter().all(|(id, _)| lost.contains_key(id))
            {
                finder.add_emptied(user, &link, &effect.object);
            }
        }
    }
    finder.finish()
}

/// A claim that comes back is an empty one.
fn is_lost(effect: &Effect) -> bool {
    effect.fate.may_go() && (!effect.surely_returns() || effect.object.is(&kinds::CLAIM))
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
    found: BTreeMap<(Ref, Ref, Str), (Arc<Object>, bool)>,
}

impl Finder<'_> {
    fn add(&mut self, user: Arc<Object>, link: &Use, needs: &Ref) {
        self.found.insert((user.id.clone(), needs.clone(), link.how.clone()), (user, link.critical));
    }

    /// A Service that has lost every Pod is as good as gone to the API server that calls it.
    fn add_emptied(&mut self, user: Arc<Object>, link: &Use, needs: &Ref) {
        for (caller, call) in self.follower.users(&user).into_iter().filter(|(_, call)| call.critical) {
            self.add(caller, &call, &user.id);
        }
        self.add(user, link, needs);
    }

    fn finish(self) -> Vec<Break> {
        let view = self.context.view;
        let describe = |((object, needs, how), (user, critical)): (&(Ref, Ref, Str), &(Arc<Object>, bool))| {
            let (controller, _) = view.apart(|| view.resolve(user, user.controller()?).target);
            let part_of = controller.filter(|id| self.found.contains_key(&(id.clone(), needs.clone(), how.clone())));
            Break { object: object.clone(), needs: needs.clone(), how: how.clone(), critical: *critical, part_of }
        };
        self.found.iter().map(describe).collect()
    }
}
