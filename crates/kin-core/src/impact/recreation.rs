//! Works out what comes back, and who brings it back.

use hashbrown::HashMap;

use super::mechanism::{Context, Recreator};
use super::mechanisms::MECHANISMS;
use super::{Effect, Fate, ImpactOptions};
use crate::{Ref, kinds};

/// An object comes back if its recreator stays or comes back too, and so do its Namespace and its CRD.
pub(super) fn mark(context: &Context<'_>, effects: &mut [Effect], options: &ImpactOptions) {
    let may_return = |effect: &Effect| can_be_gone(effect) && !options.retired.contains(&effect.object);
    for effect in effects.iter_mut().filter(|effect| may_return(effect)) {
        effect.recreated_by = options.returning.get(&effect.object).cloned();
        effect.replaced = effect.recreated_by.is_some();
    }
    let going: HashMap<Ref, usize> = effects
        .iter()
        .enumerate()
        .filter(|(_, effect)| effect.fate.may_go())
        .map(|(at, effect)| (effect.object.clone(), at))
        .collect();
    let mut recreators: HashMap<usize, Vec<Recreator>> = HashMap::new();
    let has_containers = going.keys().any(|id| id.is(&kinds::NAMESPACE) || id.is(&kinds::DEFINITION));
    // Each effect is tried once, and again whenever something that it lacked turns out to come back.
    let mut waiting: HashMap<usize, Vec<usize>> = HashMap::new();
    let mut queue: Vec<usize> = (0..effects.len()).rev().filter(|&at| may_return(&effects[at])).collect();
    while let Some(at) = queue.pop() {
        if effects[at].recreated_by.is_some() {
            continue;
        }
        let is_lost = |other: &usize| effects[*other].recreated_by.is_none();
        let containers = if has_containers { containers(context, &effects[at].object) } else { Vec::new() };
        if let Some(container) = containers.iter().filter_map(|id| going.get(id).copied()).find(is_lost) {
            waiting.entry(container).or_default().push(at);
            continue;
        }
        let mut found = None;
        for recreator in recreators.entry(at).or_insert_with(|| recreators_of(context, &effects[at])) {
            match going.get(&recreator.by).map(|&other| (other, &effects[other])) {
                // What is deferred is still at work for now, but that is no comfort for what is deferred with it.
                Some((_, by)) if by.fate == Fate::Deferred && effects[at].fate != Fate::Deferred => {
                    found = Some((recreator.by.clone(), false));
                }
                Some((other, by)) => match &by.recreated_by {
                    Some(root) => found = Some((root.clone(), recreator.is_certain && !by.recreation_assumed)),
                    None => waiting.entry(other).or_default().push(at),
                },
                None => found = Some((recreator.by.clone(), recreator.is_certain)),
            }
            if found.is_some() {
                break;
            }
        }
        if let Some((by, is_certain)) = found {
            effects[at].recreated_by = Some(by);
            effects[at].recreation_assumed = !is_certain;
            queue.extend(waiting.remove(&at).into_iter().flatten());
        }
    }
    // What a plan replaces stood as its own recreator only for the sake of what it controls.
    effects.iter_mut().filter(|effect| effect.replaced).for_each(|effect| effect.recreated_by = None);
}

fn can_be_gone(effect: &Effect) -> bool {
    effect.fate.may_go() && effect.fate != Fate::Stuck
}

fn recreators_of(context: &Context<'_>, effect: &Effect) -> Vec<Recreator> {
    MECHANISMS.iter().filter_map(|mechanism| mechanism.recreator(context, &effect.record)).collect()
}

/// The Namespace and the CRD without which an object cannot exist.
fn containers(context: &Context<'_>, id: &Ref) -> Vec<Ref> {
    let namespace = (!id.namespace.is_empty()).then(|| kinds::NAMESPACE.at("", id.namespace.clone()));
    let info = context.view.catalog().get(&id.kind).filter(|_| id.kind.group.contains('.'));
    let definition = info.map(|info| kinds::DEFINITION.at("", format!("{}.{}", info.plural, id.kind.group)));
    namespace.into_iter().chain(definition).collect()
}
