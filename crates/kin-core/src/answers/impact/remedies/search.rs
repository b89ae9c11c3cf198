//! Tries ways until every goal is reached or has none left, then drops those that turn out not to be needed.
//!
//! In a round every open goal adds its best way, and one simulation judges them all. So the number of simulations
//! depends on how many obstacles stand in a row, and not on how many goals there are.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::{HashMap, HashSet};

use super::candidates::{self, Candidate};
use super::{Goal, IN_A_NAMESPACE, Replay};
use crate::answers::impact::advice::Unkeepable;
use crate::answers::impact::answer::Impact;
use crate::base::{Ref, kinds};
use crate::deletion::{Context, Way, edits_of};
use crate::graph::Lookup;
use crate::record::{Effect, MechanismKind};
use crate::view::View;

const MOST_ROUNDS: usize = 24;
const TOO_MANY_ROUNDS: &str = "it would take more edits in a row than kin tries";
/// Up to this many ways are each tested for need. Of more, those with one summary are tested together.
const MOST_TESTED_SINGLY: usize = 12;

pub(super) struct Found {
    pub(super) chosen: Vec<Chosen>,
    /// The deletion with exactly these ways, if there are any.
    pub(super) remedied: Option<Impact>,
    pub(super) unkeepable: Vec<Unkeepable>,
}

pub(super) struct Chosen {
    pub(super) way: Way,
    pub(super) goals: BTreeSet<Goal>,
    /// The objects from which on it stops the deletion.
    pub(super) cuts_at: BTreeSet<Ref>,
    round: usize,
    /// The earlier ways whose work its patch does too. While it is advised, so are they.
    builds_on: Vec<Key>,
}

/// Tells a way from others: its summary, and the first object that it patches.
type Key = (String, Option<Ref>);

fn key_of(way: &Way) -> Key {
    (way.summary.clone(), way.patches.first().map(|(object, _)| object.id.clone()))
}

struct Search<'a> {
    view: &'a View<'a>,
    wanted: &'a BTreeSet<Ref>,
    replay: Replay<'a>,
    chosen: BTreeMap<Key, Chosen>,
    /// With the reason.
    given_up: BTreeMap<Goal, String>,
}

pub(super) fn run(view: &View<'_>, impact: &Impact, wanted: &BTreeSet<Ref>, replay: Replay<'_>) -> Found {
    let (chosen, given_up) = Default::default();
    let mut search = Search { view, wanted, replay, chosen, given_up };
    let mut remedied: Option<Impact> = None;
    for round in 0.. {
        let current = remedied.as_ref().unwrap_or(impact);
        let open = search.open_goals(current);
        if open.is_empty() || view.is_waiting() {
            break;
        }
        if search.advance(current, open, round) {
            remedied = (!search.chosen.is_empty()).then(|| search.simulate(|_| true));
        }
    }
    let remedied = search.drop_needless().or(remedied);
    let unkeepable = |(goal, reason): (Goal, String)| Unkeepable {
        object: goal.object().clone(),
        reason,
        asked: matches!(goal, Goal::Object(_)),
    };
    let mut chosen: Vec<Chosen> = search.chosen.into_values().collect();
    chosen.sort_by_key(|one| one.round);
    Found { chosen, remedied, unkeepable: search.given_up.into_iter().map(unkeepable).collect() }
}

impl Search<'_> {
    /// To keep an object keeps its contents too, so the losses wait for the objects.
    fn open_goals(&self, impact: &Impact) -> Vec<Goal> {
        let is_open = |goal: &Goal| !self.given_up.contains_key(goal);
        let at_stake = self.wanted.iter().filter(|id| impact.effect_on(id).is_some_and(Effect::is_at_stake));
        let objects: Vec<Goal> = at_stake.cloned().map(Goal::Object).filter(is_open).collect();
        if !objects.is_empty() {
            return objects;
        }
        let losses = impact.effects.iter().filter(|effect| effect.is_loss());
        losses.map(|effect| Goal::Contents(effect.object.clone())).filter(is_open).collect()
    }

    /// Gives each goal one more way, or gives it up. Says whether the ways have changed.
    fn advance(&mut self, current: &Impact, open: Vec<Goal>, round: usize) -> bool {
        let view = self.view.with(&edits_of(self.view, self.in_order(|_| true).iter().map(|one| &one.way)));
        let subjects = current.effects.iter().filter(|effect| effect.mechanism == MechanismKind::Subject);
        let context = Context::new(&view, current.by, subjects.map(|effect| effect.object.clone()).collect());
        let mut patched: HashSet<Ref> = HashSet::new();
        let before = self.chosen.len();
        let mut earlier: HashMap<Ref, Vec<Key>> = HashMap::new();
        for (key, one) in &self.chosen {
            one.way
                .patches
                .iter()
                .for_each(|(object, _)| earlier.entry(object.id.clone()).or_default().push(key.clone()));
        }
        for goal in open {
            let is_untried = |way: &Way| {
                (way.cascade.is_none() || self.replay.has_choice_of_policy)
                    && self.chosen.get(&key_of(way)).is_none_or(|known| known.round == round)
            };
            let best = (round < MOST_ROUNDS).then(|| candidates::best(&context, current, &goal, is_untried)).flatten();
            let Some(Candidate { way, cuts_at }) = best else {
                let reason =
                    if round < MOST_ROUNDS { obstacle(self.view, current, &goal) } else { TOO_MANY_ROUNDS.into() };
                self.given_up.insert(goal, reason);
                continue;
            };
            let key = key_of(&way);
            if !self.chosen.contains_key(&key) {
                let way = candidates::completed(&context, current, way);
                // A patch replaces a whole list, so a second one for an object must be made from the first's result.
                if way.patches.iter().any(|(object, _)| patched.contains(&object.id)) {
                    continue;
                }
                patched.extend(way.patches.iter().map(|(object, _)| object.id.clone()));
                let of_its_object = key.1.as_ref().and_then(|object| earlier.get(object)).into_iter().flatten();
                let builds_on = of_its_object.filter(|key| way.builds_on(&self.chosen[*key].way)).cloned().collect();
                let (goals, cuts_at) = Default::default();
                self.chosen.insert(key.clone(), Chosen { way, goals, cuts_at, round, builds_on });
            }
            let chosen = self.chosen.get_mut(&key).expect("it is chosen by now");
            chosen.goals.insert(goal);
            chosen.cuts_at.extend(cuts_at);
        }
        let most = self.chosen.len();
        self.chosen.values_mut().for_each(|chosen| chosen.goals.retain(|goal| !self.given_up.contains_key(goal)));
        self.hand_goals_down();
        self.chosen.retain(|_, chosen| !chosen.goals.is_empty());
        most > before || self.chosen.len() < most
    }

    /// A way serves the goals of those that build on it.
    fn hand_goals_down(&mut self) {
        let debts =
            self.chosen.values().flat_map(|one| one.builds_on.iter().map(|key| (key.clone(), one.goals.clone())));
        for (key, goals) in debts.collect::<Vec<_>>() {
            self.chosen.entry(key).and_modify(|earlier| earlier.goals.extend(goals));
        }
    }

    /// Returns the deletion with the ways that are left, if any was dropped.
    fn drop_needless(&mut self) -> Option<Impact> {
        // An object's own policy keeps nothing else, so those are all needed unless one goal has tried several.
        let mut goals = BTreeSet::new();
        let is_plain = |one: &Chosen| one.cuts_at.is_empty() && one.goals.iter().all(|goal| goals.insert(goal.clone()));
        if self.chosen.values().all(is_plain) {
            return None;
        }
        let is_singly = self.chosen.len() <= MOST_TESTED_SINGLY;
        let batch_of = |key: &Key| (key.0.clone(), key.1.clone().filter(|_| is_singly));
        let batches: BTreeSet<_> = self.chosen.iter().map(|(key, one)| (one.way.intrusion, batch_of(key))).collect();
        let mut remedied = None;
        for (_, batch) in batches.into_iter().rev() {
            let is_other = |key: &Key| batch_of(key) != batch;
            let mut others = self.chosen.iter().filter(|(key, _)| is_other(key)).peekable();
            let is_needed = others.peek().is_none() || others.any(|(_, other)| !other.builds_on.iter().all(is_other));
            if is_needed || self.view.is_waiting() {
                continue;
            }
            let without = self.simulate(is_other);
            if self.open_goals(&without).is_empty() {
                self.chosen.retain(|key, _| is_other(key));
                remedied = Some(without);
            }
        }
        remedied
    }

    fn in_order(&self, is_included: impl Fn(&Key) -> bool) -> Vec<&Chosen> {
        let mut chosen: Vec<&Chosen> =
            self.chosen.iter().filter(|(key, _)| is_included(key)).map(|(_, one)| one).collect();
        chosen.sort_by_key(|one| one.round);
        chosen
    }

    fn simulate(&self, is_included: impl Fn(&Key) -> bool) -> Impact {
        let ways: Vec<&Way> = self.in_order(is_included).into_iter().map(|one| &one.way).collect();
        let cascade = ways.iter().find_map(|way| way.cascade);
        (self.replay.run)(&self.view.with(&edits_of(self.view, ways)), cascade)
    }
}

/// Why no way is left for a goal.
fn obstacle(view: &View<'_>, impact: &Impact, goal: &Goal) -> String {
    let id = goal.object();
    let effect = impact.effect_on(id).expect("an open goal is among the effects");
    if kinds::is_resource(&id.kind) {
        return "its tool destroys it: take it out of the state first, or have the program retain it".into();
    } else if matches!(view.subject(id), Lookup::Unseen(_)) {
        return "it could not be read, so kin can prove no remedy: ask someone who may read it to run this".into();
    }
    let container = |mechanism| match mechanism {
        MechanismKind::Namespace => Some(IN_A_NAMESPACE),
        MechanismKind::Crd => Some("no instance outlives its CRD"),
        _ => None,
    };
    let is_in_going_namespace = impact.may_take(&kinds::NAMESPACE.at("", id.namespace.clone()));
    let mechanism = if is_in_going_namespace { MechanismKind::Namespace } else { effect.mechanism };
    match (goal, container(mechanism)) {
        (Goal::Object(_), _) if effect.mechanism == MechanismKind::Subject => "it is what you delete".into(),
        (Goal::Object(_), Some(rule)) => format!("{rule}: save a copy first, or delete the other objects one by one"),
        (Goal::Object(_), None) => format!("kin knows no edit that keeps it ({})", effect.reason),
        (Goal::Contents(_), Some(rule)) => format!("kin knows no edit that keeps what it destroys, and {rule}"),
        (Goal::Contents(_), None) => "kin knows no edit that keeps what it destroys".into(),
    }
}
