//! The objects of the input as they will be once it is applied.

use std::borrow::Cow;

use hashbrown::HashMap;
use serde::de::DeserializeSeed;
use serde_json::Value;

use super::applier::has_any_record;
use super::change::{Action, PlannedChange};
use super::trial::{Ruling, Trial};
use crate::base::Ref;
use crate::deletion::fields_set_by;
use crate::extract::Extractor;
use crate::record::Object;
use crate::view::Edit;

/// It holds Secret values.
pub(super) struct Applied<'a> {
    pub(super) object: &'a Ref,
    /// `Create`, `Replace`, `Update` or `Unchanged`. A conflict is taken to be forced.
    pub(super) action: Action,
    /// Null unless the object was read.
    pub(super) before: &'a Value,
    pub(super) after: Cow<'a, Value>,
    trial: &'a Trial,
}

impl<'a> Applied<'a> {
    pub(super) fn all(trials: impl IntoIterator<Item = &'a Trial>, changes: &[PlannedChange]) -> Vec<Self> {
        let actions: HashMap<_, _> = changes.iter().map(|change| (&change.object, change.action)).collect();
        trials.into_iter().filter_map(|trial| Self::of(trial, *actions.get(&trial.object)?)).collect()
    }

    fn of(trial: &'a Trial, action: Action) -> Option<Self> {
        let before = trial.current.live();
        let (action, after) = match (action, trial.ruling()) {
            (Action::Create | Action::Replace, _) => (action, Cow::Borrowed(&trial.manifest)),
            (Action::Unchanged, _) => (action, Cow::Borrowed(before)),
            (Action::Update | Action::Conflict, Ruling::Accepted(stored, _)) => (Action::Update, Cow::Borrowed(stored)),
            (Action::Update | Action::Conflict, _) => (Action::Update, Cow::Owned(merged(trial))),
            _ => return None,
        };
        Some(Self { object: &trial.object, action, before, after, trial })
    }

    pub(super) fn edit(&self, extractor: &Extractor) -> Option<Edit> {
        Some(Edit::Facts(self.object.clone(), record_of(extractor, &self.after)?.facts?))
    }

    /// It gives another value to a field that a merge patch has set beforehand, or removes that field.
    pub(super) fn undoes(&self, patch: &Value) -> bool {
        fields_set_by(patch).into_iter().any(|(pointer, wanted)| match self.trial.manifest.pointer(&pointer) {
            Some(given) => given != wanted,
            None => self.before.pointer(&pointer) != self.after.pointer(&pointer),
        })
    }

    /// The manifest lacks this field of the object, and nothing tells whether the applier set it and so removes it.
    pub(super) fn may_drop(&self, pointer: &str) -> bool {
        let history = &self.trial.history;
        (!has_any_record(self.before) || history.why_lost().is_some() || history.goes_by_entry())
            && self.trial.manifest.pointer(pointer).is_none()
            && self.before.pointer(pointer).is_some()
    }
}

pub(super) fn record_of(extractor: &Extractor, manifest: &Value) -> Option<Object> {
    Some(extractor.object(extractor.seed().deserialize(manifest).ok()?))
}

/// What the server would have answered, but for its defaults.
fn merged(trial: &Trial) -> Value {
    let (live, manifest) = (trial.current.live(), &trial.manifest);
    let rest = trial.history.trimmed_by_server(live, manifest).unwrap_or_else(|| live.clone());
    let mut object = trial.history.trimmed(&rest, manifest).unwrap_or(rest);
    json_patch::merge(&mut object, manifest);
    object
}
