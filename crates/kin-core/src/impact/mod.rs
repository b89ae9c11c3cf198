//! What a deletion takes.
//!
//! `model` numbers the objects involved, `world` plays the deletion out as the collector and the `mechanisms` would,
//! and `verdicts` does that in many orders: where the worlds disagree, the fate is `possible`.

mod alternatives;
mod answer;
mod breaks;
mod collateral;
mod effects;
mod gates;
pub(crate) mod mechanism;
mod mechanisms;
pub(crate) mod model;
mod operators;
mod reasons;
mod recreation;
mod verdicts;
mod world;

use std::sync::Arc;

use crate::{Links, Subject, View};
pub use answer::{Alternative, Break, By, Cascade, Effect, Fate, Impact, MechanismKind};
pub(crate) use breaks::is_idle;
pub use gates::{Exceptions, ExceptionsError, Gate, Gates};
use mechanism::Context;
use model::Model;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImpactOptions {
    pub cascade: Cascade,
    pub by: By,
    /// The rules that the graph's facts were extracted with.
    pub links: Arc<Links>,
}

impl ImpactOptions {
    /// As plain `kubectl delete`.
    pub fn new(links: Arc<Links>) -> Self {
        Self { cascade: Cascade::Background, by: By::Kubectl, links }
    }
}

/// Predicts what deleting the subjects, all at once, would do.
pub fn impact(view: &View<'_>, subjects: Vec<Subject>, options: &ImpactOptions) -> Impact {
    subjects.iter().for_each(|subject| subject.prefetch(view));
    let (present, unresolved): (Vec<_>, Vec<_>) = subjects.into_iter().partition(|subject| subject.record.is_some());
    let named = present.iter().map(|subject| subject.object.clone()).collect();
    let mut model = Model::new(Context::new(view, options.by, named).with_cascade(options.cascade));
    let records: Vec<_> = present.iter().filter_map(|subject| subject.record.clone()).collect();
    let roots: Vec<_> = records.iter().map(|record| model.node(record)).collect();

    let verdicts = verdicts::simulate(&mut model, &roots, options.cascade);
    let effects::Listing { mut effects, is_incomplete } = effects::list(&mut model, &verdicts, &roots);
    let effects_complete = view.has_seen_all() && !is_incomplete;
    recreation::mark(&model.context, &mut effects);
    operators::warn(view, &effects);
    collateral::warn(view, &effects);
    let (alternatives, _) = view.apart(|| alternatives::find(&model, &verdicts, &records));
    let breaks = breaks::find(&model.context, &options.links, &effects);
    let complete = effects_complete && view.has_seen_all();
    Impact {
        cascade: options.cascade,
        by: options.by,
        complete,
        effects,
        breaks,
        alternatives,
        unresolved,
        effects_complete,
    }
}
