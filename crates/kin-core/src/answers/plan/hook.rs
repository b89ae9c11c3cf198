//! What becomes of a manifest that its tool does not simply apply, and of the object that exists.

use super::change::{Action, PlannedChange, ReplaceOrder};
use super::deletions::Cause;
use super::trial::{Current, Ruling, Trial};
use crate::base::{Ref, kinds};
use crate::deletion::HookRules;
use crate::record::Tool;

pub(super) struct Hook<'a> {
    pub(super) trial: &'a Trial,
    pub(super) tool: Tool,
    pub(super) rules: HookRules,
    /// The manager lists it as an ordinary manifest, and so prunes it between the two rounds of hooks.
    pub(super) is_member: bool,
}

impl Hook<'_> {
    /// It does not run, or only pruning decides what becomes of it.
    pub(super) fn is_left_out(&self) -> bool {
        let rules = self.rules;
        let counts_before = !self.is_member || rules.is_deleted_first || rules.is_deleted_on_success;
        !(rules.runs_after_pruning || (rules.runs_before_pruning && counts_before))
    }

    /// It needs nothing, and is there for no one, once the plan has run.
    pub(super) fn is_passing(&self) -> bool {
        if self.is_task() { !self.rules.runs_after_pruning } else { self.rules.is_deleted_on_success }
    }

    /// It runs, and an object that is more than a past run is in its way.
    pub(super) fn may_recreate(&self) -> bool {
        matches!(self.trial.current, Current::Found(_)) && !self.is_left_out() && !self.is_task()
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
        let (rules, tool) = (self.rules, self.tool.title());
        let is_pruned_first = self.is_member && rules.runs_after_pruning;
        let is_pruned_after = self.is_member && !is_pruned_first && !rules.escapes_pruning;
        let goes_first = is_pruned_first || rules.is_deleted_first;
        if change.action == Action::Invalid && !matches!(self.trial.ruling(), Ruling::BadMerge(_)) {
            return goes_first.then_some(Cause::HookEnded);
        }
        let (action, cause, reason) = if is_pruned_after {
            (Action::Delete, Cause::HookEnded, format!("it has become a hook, so {tool} runs it and then prunes it"))
        } else if rules.is_deleted_on_success {
            (Action::Delete, Cause::HookEnded, format!("it is a hook, which {tool} deletes once it has succeeded"))
        } else if goes_first {
            (Action::Replace, Cause::HookRerun, format!("its annotations have {tool} delete it and create it anew"))
        } else {
            let reason = format!("it is a hook that exists, and that {tool} does not delete first, so it may fail");
            *change = change.clone().in_doubt(reason);
            return None;
        };
        let action = if self.is_task() && !self.is_member { Action::Create } else { action };
        let order = (action == Action::Replace).then_some(ReplaceOrder::DeleteFirst);
        let revised = PlannedChange::new(change.object.clone(), action, change.basis).because(reason);
        *change = PlannedChange { order, ..revised };
        Some(cause)
    }

    fn is_task(&self) -> bool {
        is_task(&self.trial.object)
    }
}

/// To run it again is what it is for.
pub(super) fn is_task(hook: &Ref) -> bool {
    hook.is(&kinds::POD) || (hook.kind.group == "batch" && hook.kind.kind == "Job")
}
