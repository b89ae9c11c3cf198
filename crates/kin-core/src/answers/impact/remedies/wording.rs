//! Turns the chosen ways into remedies: their commands, what each keeps, and who may undo it.

use std::collections::BTreeSet;

use hashbrown::{HashMap, HashSet};
use serde_json::Value;

use super::search::Chosen;
use crate::answers::command::Kubectl;
use crate::answers::impact::advice::{Remedy, SourceChange, Step};
use crate::answers::impact::answer::Impact;
use crate::base::Ref;
use crate::deletion::{Context, Way};
use crate::record::{By, Effect, Object};
use crate::view::View;

/// Like ways are one remedy, unless that would put an object's patches out of order: each is made from those before.
pub(super) fn remedies(
    view: &View<'_>,
    chosen: Vec<Chosen>,
    original: &Impact,
    remedied: &Impact,
    wanted: &BTreeSet<Ref>,
    kubectl: &Kubectl,
) -> Vec<Remedy> {
    let writer = Writer { context: Context::new(view, By::Kubectl, HashSet::new()), kubectl };
    let (mut remedies, mut places, mut credits) = (Vec::<Remedy>::new(), HashMap::new(), HashMap::new());
    let mut last_patched_in: HashMap<Ref, usize> = HashMap::new();
    for Chosen { way, goals, cuts_at, .. } in chosen {
        let reverted_by = way.undone_by.clone().or_else(|| writer.enforcer(&way));
        let like = places.entry((way.summary.clone(), reverted_by.clone())).or_insert(remedies.len());
        if way.patches.iter().any(|(object, _)| last_patched_in.get(&object.id).is_some_and(|last| *last > *like)) {
            *like = remedies.len();
        }
        let place = *like;
        last_patched_in.extend(way.patches.iter().map(|(object, _)| (object.id.clone(), place)));
        if place == remedies.len() {
            remedies.push(empty(&way, reverted_by));
        }
        for id in cuts_at.into_iter().chain(way.patches.iter().map(|(object, _)| object.id.clone())) {
            credits.entry(id).or_insert(Some(place));
        }
        remedies[place].keeps.extend(goals.iter().map(|goal| goal.object().clone()));
        writer.add(way, &mut remedies[place]);
    }
    // Only another policy can save what has no edit above it.
    let otherwise = remedies.iter().position(|remedy| remedy.cascade.is_some()).unwrap_or(0);
    for effect in original.effects.iter().filter(|effect| is_saved(effect, remedied)) {
        let remedy = &mut remedies[credit(original, effect, &mut credits).unwrap_or(otherwise)];
        let is_goal = effect.is_loss() || wanted.contains(&effect.object);
        if is_goal { &mut remedy.keeps } else { &mut remedy.also_keeps }.push(effect.object.clone());
    }
    for remedy in &mut remedies {
        remedy.keeps.sort();
        remedy.keeps.dedup();
    }
    remedies
}

fn is_saved(effect: &Effect, remedied: &Impact) -> bool {
    let after = remedied.effect_on(&effect.object);
    let stays = effect.fate.may_go() && !after.is_some_and(|after| after.fate.may_go());
    (stays || effect.is_loss()) && !after.is_some_and(Effect::is_loss)
}

/// The place of the remedy that acts nearest above an effect. Each answer is noted for the whole route.
fn credit(impact: &Impact, effect: &Effect, credits: &mut HashMap<Ref, Option<usize>>) -> Option<usize> {
    let route = || impact.route_to(effect).map(|above| &above.object);
    let unknown: Vec<&Ref> = route().take_while(|id| !credits.contains_key(*id)).collect();
    let place = route().nth(unknown.len()).and_then(|known| credits[known]);
    credits.extend(unknown.into_iter().map(|id| (id.clone(), place)));
    place
}

fn empty(way: &Way, reverted_by: Option<Ref>) -> Remedy {
    let (keeps, also_keeps, steps, in_source, ways) = Default::default();
    let (summary, cascade, needs_source) = (way.summary.clone(), way.cascade, way.chart.is_some());
    Remedy { summary, keeps, also_keeps, steps, cascade, reverted_by, in_source, needs_source, ways }
}

struct Writer<'a> {
    context: Context<'a>,
    kubectl: &'a Kubectl,
}

impl Writer<'_> {
    /// What would bring a patched object back by itself also holds it to its source, and no source has owners.
    fn enforcer(&self, way: &Way) -> Option<Ref> {
        let (object, _) = way.patches.first().filter(|(_, patch)| way.chart.is_none() && !is_of_owners(patch))?;
        self.recreator(object)
    }

    fn recreator(&self, object: &Object) -> Option<Ref> {
        let mechanisms = self.context.view.rules().mechanisms();
        let mut recreators = mechanisms.filter_map(|mechanism| mechanism.recreator(&self.context, object));
        recreators.find(|found| !found.by.is(&crate::base::kinds::NAMESPACE)).map(|found| found.by)
    }

    fn add(&self, way: Way, remedy: &mut Remedy) {
        let manager = way.chart.as_ref().map(|chart| chart.release.clone()).or(remedy.reverted_by.clone());
        for (object, patch) in &way.patches {
            let manager = manager.clone().filter(|_| !is_of_owners(patch));
            if way.chart.is_none() {
                let flag = manager.as_ref().and_then(|manager| self.field_manager(manager));
                let command = self.kubectl.patch([&object.id], patch) + &flag.unwrap_or_default();
                remedy.steps.push(Step { object: object.id.clone(), patch: patch.clone(), command });
            }
            remedy.in_source.extend(manager.map(|manager| SourceChange {
                manager,
                object: object.id.clone(),
                change: serde_saphyr::to_string(patch).expect("a patch is plain data"),
            }));
        }
        remedy.ways.push(way);
    }

    fn field_manager(&self, manager: &Ref) -> Option<String> {
        let view = self.context.view;
        let manager = view.get(manager).found()?;
        let name = view.rules().deleter_of(&manager)?.tolerated_writer()?;
        Some(format!(" --field-manager={name}"))
    }
}

fn is_of_owners(patch: &Value) -> bool {
    !patch["metadata"]["ownerReferences"].is_null()
}
