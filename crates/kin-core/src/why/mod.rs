//! Why an object is still terminating: follows what each one waits for, down to the root causes.

mod advice;
mod deadlock;
mod namespace;
mod search;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::words::words;
use crate::{Ref, Str, Subject, SubjectError, Subjects, View, kinds};

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Why {
    /// The root causes only, sorted.
    pub blockers: Vec<Blocker>,
    /// The subjects that are terminating.
    pub terminating: Vec<Ref>,
    /// The subjects that are not present.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unresolved: Vec<Subject>,
}

words!(Obstacle {
    /// A finalizer that its controller has not released.
    Finalizer = "finalizer",
    /// A Pod that its kubelet has not confirmed as stopped.
    Kubelet = "kubelet",
    /// A claim or volume that is still in use.
    InUse = "in_use",
    UnavailableApi = "unavailable_api",
    ConversionWebhook = "conversion_webhook",
    /// A blocking dependent with a reference that the collector cannot resolve.
    BadReference = "bad_reference",
    /// An object that may not be deleted.
    Refused = "refused",
    /// An object that was created after the deletion began.
    Recreated = "recreated",
    Deadlock = "deadlock",
    /// Nothing is in the way, and a controller has yet to act.
    Pending = "pending",
    /// What is in the way could not be seen, or is known only from a Namespace's conditions.
    Unseen = "unseen",
});

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Blocker {
    pub object: Ref,
    pub obstacle: Obstacle,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finalizer: Option<Str>,
    /// The field manager that added the finalizer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub added_by: Option<Str>,
    /// When the object, or else what it holds up, was deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<Timestamp>,
    pub reason: String,
    /// The safe thing to do.
    pub next_step: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_resort: Option<LastResort>,
    /// The first subject that was found to wait for it.
    pub blocks: Ref,
}

/// A command that ends the wait by force.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LastResort {
    /// For a POSIX shell.
    pub command: String,
    /// What running it leaves behind or puts at risk.
    pub leaks: String,
}

/// Explains those of the subjects that are terminating. Everything in a namespace includes the Namespace itself.
pub fn why(view: &View<'_>, subjects: &Subjects) -> Result<Why, SubjectError> {
    let mut found = subjects.find(view)?;
    if subjects.is_everything() && !subjects.scope.namespace().is_empty() {
        let namespace = Subject::at(view, kinds::NAMESPACE.at("", subjects.scope.namespace()));
        found.extend(namespace.record.is_some().then_some(namespace));
    }
    Ok(explain(view, found))
}

pub(crate) fn explain(view: &View<'_>, subjects: Vec<Subject>) -> Why {
    let (present, unresolved): (Vec<_>, Vec<_>) = subjects.into_iter().partition(|subject| subject.record.is_some());
    let mut stuck: Vec<_> = present.into_iter().filter_map(|s| s.record).filter(|o| o.deleted.is_some()).collect();
    // Whatever holds up a Namespace is best told as holding up that, and not merely itself.
    stuck.sort_by(|a, b| (!a.id.namespace.is_empty(), &a.id).cmp(&(!b.id.namespace.is_empty(), &b.id)));
    let mut blockers = search::root_causes(view, &stuck);
    blockers.sort();
    blockers.dedup_by(|a, b| (&a.object, &a.finalizer, &a.reason) == (&b.object, &b.finalizer, &b.reason));
    let mut terminating: Vec<Ref> = stuck.iter().map(|object| object.id.clone()).collect();
    terminating.sort();
    Why { blockers, terminating, unresolved }
}
