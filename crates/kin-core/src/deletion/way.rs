//! Edits that may keep something from a deletion. Whoever offers one only guesses: a simulation decides.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::base::{GroupKind, Ref, Str};
use crate::record::{Cascade, EntryRole, Object};
use crate::view::{Edit, View};

/// What deleting an object should leave alone.
#[derive(Clone, Copy)]
pub(crate) enum Stake<'a> {
    /// The object itself, which is a subject.
    Itself,
    /// What it holds, or stands for outside the cluster.
    Contents,
    /// Another object that it takes.
    Taken(&'a Arc<Object>),
}

impl<'a> Stake<'a> {
    /// The object of the kind `held` that is at stake, for its contents or because one of the kind `taker` takes it.
    pub(crate) fn holder(
        self,
        deleted: &'a Arc<Object>,
        taker: &GroupKind,
        held: &GroupKind,
    ) -> Option<&'a Arc<Object>> {
        match self {
            Self::Contents => Some(deleted),
            Self::Taken(taken) if deleted.id.is(taker) => Some(taken),
            _ => None,
        }
        .filter(|object| object.id.is(held))
    }
}

/// How far a way reaches beyond what is to be kept, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Intrusion {
    /// A field that exists for this purpose.
    Policy,
    /// A mark with which one object asks its manager to leave it.
    OptOut,
    /// It removes a reference or a finalizer that something else put there.
    Untying,
    /// It takes a change to a chart, and an upgrade.
    Chart,
    /// A setting that holds for many objects.
    Setting,
    /// Another propagation policy, which leaves every dependent.
    Cascade,
    /// A controller may undo it, and there is no source in which to make it last.
    Fragile,
}

#[derive(Clone, Debug)]
pub(crate) struct Way {
    /// An instruction that names no object, so that like ways read as one.
    pub(crate) summary: String,
    pub(crate) intrusion: Intrusion,
    /// JSON merge patches, in order.
    pub(crate) patches: Vec<(Arc<Object>, Value)>,
    /// The patches count only in this chart.
    pub(crate) chart: Option<Chart>,
    pub(crate) cascade: Option<Cascade>,
    /// The controller that made what the patches remove.
    pub(crate) undone_by: Option<Ref>,
}

#[derive(Clone, Debug)]
pub(crate) struct Chart {
    pub(crate) release: Ref,
    /// Its newest record, in whose stored manifest an upgrade marks the patched objects as kept.
    pub(crate) record: Arc<Object>,
}

impl Way {
    pub(crate) fn new(intrusion: Intrusion, summary: impl Into<String>, patches: Vec<(Arc<Object>, Value)>) -> Self {
        Self { summary: summary.into(), intrusion, patches, chart: None, cascade: None, undone_by: None }
    }

    pub(crate) fn patch(intrusion: Intrusion, summary: impl Into<String>, object: &Arc<Object>, patch: Value) -> Self {
        Self::new(intrusion, summary, vec![(object.clone(), patch)])
    }

    pub(crate) fn annotate(object: &Arc<Object>, key: &str, value: &str) -> Self {
        let patch = json!({"metadata": {"annotations": {key: value}}});
        Self::patch(Intrusion::OptOut, format!("annotate with {key}: {value}"), object, patch)
    }

    pub(crate) fn remove_finalizers(intrusion: Intrusion, object: &Arc<Object>, unwanted: &[Str]) -> Self {
        let others: Vec<&Str> = object.finalizers.iter().filter(|own| !unwanted.contains(own)).collect();
        let summary = format!("remove finalizer {}", unwanted.join(", "));
        Self::patch(intrusion, summary, object, json!({"metadata": {"finalizers": others}}))
    }

    /// A patch replaces a whole list, in an array or a text, so one made from another's result does the work of both.
    pub(crate) fn builds_on(&self, earlier: &Self) -> bool {
        let includes = |patch: &Value, other: &Value| {
            fields_set_by(other).into_iter().any(|(pointer, then)| match (patch.pointer(&pointer), then) {
                (Some(Value::String(now)), Value::String(then)) => now.contains(then),
                (now, _) => now.is_some_and(Value::is_array),
            })
        };
        let [(object, patch), ..] = &self.patches[..] else { return false };
        earlier.patches.iter().any(|(same, other)| same.id == object.id && includes(patch, other))
    }
}

/// Each value of a merge patch, with its JSON pointer.
pub(crate) fn fields_set_by(patch: &Value) -> Vec<(String, &Value)> {
    let Value::Object(fields) = patch else { return vec![(String::new(), patch)] };
    let below = fields.iter().flat_map(|(key, inner)| {
        let key = key.replace('~', "~0").replace('/', "~1");
        fields_set_by(inner).into_iter().map(move |(rest, value)| (format!("/{key}{rest}"), value))
    });
    below.collect()
}

/// The records as they would be after these ways, for [`View::with`].
pub(crate) fn edits_of<'w>(view: &View<'_>, ways: impl IntoIterator<Item = &'w Way>) -> Vec<Edit> {
    let mut edited: BTreeMap<Ref, Object> = BTreeMap::new();
    // A way may have been found among records that other ways had edited.
    let unedited = |seen: &Arc<Object>| {
        let known = view.get(&seen.id).found().unwrap_or_else(|| seen.clone());
        Object { facts: view.facts(&known), ..Object::clone(&known) }
    };
    for way in ways {
        for (object, patch) in &way.patches {
            edited.entry(object.id.clone()).or_insert_with(|| unedited(object)).patch(patch);
            if let Some(Chart { record, .. }) = &way.chart {
                mark_as_kept(edited.entry(record.id.clone()).or_insert_with(|| unedited(record)), &object.id);
            }
        }
    }
    edited.into_values().map(Edit::Put).collect()
}

fn mark_as_kept(record: &mut Object, member: &Ref) {
    let list = record.facts.as_mut().and_then(|facts| Arc::make_mut(facts).members.as_mut()).map(Arc::make_mut);
    let Some(list) = list else { return };
    if let Some(at) = list.entry(member).and_then(|found| list.entries.iter().position(|one| std::ptr::eq(one, found)))
    {
        list.entries[at].role = Some(EntryRole::Kept);
    }
}
