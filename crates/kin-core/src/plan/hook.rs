//! What a Helm upgrade does with a manifest that is a hook.

use serde_json::Value;

use super::deletions::Cause;
use super::trial::{Current, Trial, Verdict};
use super::{Action, PlannedChange, ReplaceOrder};
use crate::kinds;

pub(super) struct Hook<'a> {
    trial: &'a Trial,
    /// The release lists it as an ordinary manifest, so the upgrade prunes it between the two rounds of hooks.
    is_member: bool,
    events: Vec<String>,
    policies: Vec<String>,
}

impl<'a> Hook<'a> {
    pub(super) fn of(trial: &'a Trial, is_member: bool) -> Option<Self> {
        let words = |key| {
            let list = annotation(&trial.manifest, key)?;
            Some(list.split(',').map(|word| word.trim().to_lowercase()).collect())
        };
        let policies = words("helm.sh/hook-delete-policy").unwrap_or_else(|| vec!["before-hook-creation".into()]);
        Some(Self { trial, is_member, events: words("helm.sh/hook")?, policies })
    }

    /// It does not run, or only pruning decides what becomes of it.
    pub(super) fn is_left_out(&self) -> bool {
        let counts_before =
            !self.is_member || self.is_deleted("before-hook-creation") || self.is_deleted("hook-succeeded");
        !(self.runs("post-upgrade") || (self.runs("pre-upgrade") && counts_before))
    }

    /// It has done its work before anything is pruned.
    pub(super) fn is_over_early(&self) -> bool {
        self.is_task() && !self.runs("post-upgrade")
    }

    /// Corrects the change that a plain apply would be, and says why the object that exists goes.
    pub(super) fn revise(&self, change: &mut PlannedChange) -> Option<Cause> {
        if !matches!(self.trial.current, Current::Found(_)) {
            if change.action != Action::Create {
                change.certain &= change.action == Action::Invalid;
            }
            change.reason.get_or_insert_with(|| "it is a hook".into());
            return None;
        }
        let is_pruned_first = self.is_member && self.runs("post-upgrade");
        let is_kept = annotation(&self.trial.manifest, "helm.sh/resource-policy") == Some("keep");
        let is_pruned_after = self.is_member && !is_pruned_first && !is_kept;
        let goes_first = is_pruned_first || self.is_deleted("before-hook-creation");
        if change.action == Action::Invalid && !matches!(self.trial.verdict(), Verdict::BadMerge(_)) {
            return goes_first.then_some(Cause::HookEnded);
        }
        let (action, cause, reason) = if is_pruned_after {
            (Action::Delete, Cause::HookEnded, "it has become a hook, so the upgrade runs it and then prunes it")
        } else if self.is_deleted("hook-succeeded") {
            (Action::Delete, Cause::HookEnded, "it is a hook, which Helm deletes once it has succeeded")
        } else if goes_first {
            (Action::Replace, Cause::HookRerun, "it is a hook, which Helm deletes and creates anew")
        } else {
            let reason = "it is a hook that exists, and that Helm does not delete first, so creating it may fail";
            *change = change.clone().in_doubt(reason);
            return None;
        };
        let action = if self.is_task() && !self.is_member { Action::Create } else { action };
        let order = (action == Action::Replace).then_some(ReplaceOrder::DeleteFirst);
        let revised = PlannedChange::new(change.object.clone(), action, change.basis).because(reason);
        *change = PlannedChange { order, ..revised };
        Some(cause)
    }

    fn runs(&self, event: &str) -> bool {
        self.events.iter().any(|own| own == event)
    }

    /// No policy makes Helm delete a CRD.
    fn is_deleted(&self, policy: &str) -> bool {
        !self.trial.object.is(&kinds::DEFINITION) && self.policies.iter().any(|own| own == policy)
    }

    /// To run it again is what it is for.
    fn is_task(&self) -> bool {
        let kind = &self.trial.object.kind;
        *kind == kinds::POD || (kind.group == "batch" && kind.kind == "Job")
    }
}

fn annotation<'a>(manifest: &'a Value, key: &str) -> Option<&'a str> {
    manifest["metadata"]["annotations"][key].as_str()
}
