//! How a Helm upgrade, install and rollback differ, above all in their hooks.

use serde_json::{Value, json};

use super::{POLICY_MARK, is_uninstalled, records, status};
use crate::base::{Ref, kinds};
use crate::deletion::{HookRules, Planning, items};
use crate::record::{MembershipState, Object};
use crate::view::{Edit, View};

pub(crate) const HOOK: &str = "helm.sh/hook";
pub(crate) const HOOK_POLICY: &str = "helm.sh/hook-delete-policy";
pub(crate) const BEFORE_CREATION: &str = "before-hook-creation";
pub(crate) const ON_SUCCESS: &str = "hook-succeeded";

pub(super) struct Upgrade;

impl Planning for Upgrade {
    fn command(&self) -> Option<&'static str> {
        Some("helm upgrade")
    }

    fn rollback(&self) -> Option<&'static dyn Planning> {
        Some(&Rollback)
    }

    fn hook(&self, view: &View<'_>, manager: Option<&Object>, manifest: &Value, _: &Value) -> Option<HookRules> {
        let is_install = manager.is_some_and(|manager| is_uninstalled(view, manager));
        hook_of(if is_install { "install" } else { "upgrade" }, manifest)
    }
}

struct Rollback;

impl Planning for Rollback {
    fn command(&self) -> Option<&'static str> {
        Some("helm rollback")
    }

    fn hook(&self, _: &View<'_>, _: Option<&Object>, manifest: &Value, _: &Value) -> Option<HookRules> {
        hook_of("rollback", manifest)
    }
}

fn hook_of(operation: &str, manifest: &Value) -> Option<HookRules> {
    let events = items(manifest, HOOK)?;
    let policies = items(manifest, HOOK_POLICY).unwrap_or_else(|| vec![BEFORE_CREATION]);
    let has = |list: &[&str], word: &str| list.iter().any(|own| own.eq_ignore_ascii_case(word));
    // No policy makes Helm delete a CRD.
    let is_deletable = manifest["kind"] != kinds::DEFINITION.kind.as_str();
    Some(HookRules {
        runs_before_pruning: has(&events, &format!("pre-{operation}")),
        runs_after_pruning: has(&events, &format!("post-{operation}")),
        is_deleted_first: is_deletable && has(&policies, BEFORE_CREATION),
        is_deleted_on_success: is_deletable && has(&policies, ON_SUCCESS),
        escapes_pruning: asks_to_be_kept(manifest),
    })
}

pub(crate) fn asks_to_be_kept(manifest: &Value) -> bool {
    manifest["metadata"]["annotations"][POLICY_MARK] == "keep"
}

pub(crate) fn is_delete_hook(manifest: &Value) -> bool {
    hook_of("delete", manifest).is_some_and(|rules| rules.runs_before_pruning || rules.runs_after_pruning)
}

/// Those of the last revision that succeeded. `None` if its record cannot be read.
pub(crate) fn rollback_hooks(view: &View<'_>, release: &Ref) -> Option<Vec<Ref>> {
    let records = records(view, release);
    let Some(target) = records.iter().find(|record| matches!(status(record), "deployed" | "superseded")) else {
        return Some(Vec::new());
    };
    let list = view.member_list(target).filter(|list| list.state == MembershipState::Recorded)?;
    Some(list.extras.iter().filter(|extra| extra.on_rollback).map(|hook| view.coordinates(hook)).collect())
}

/// A rollback compares with the newest revision whatever became of it, just as an upgrade does with a deployed one.
pub(crate) fn as_if_deployed(view: &View<'_>, release: &Ref) -> Option<Edit> {
    let newest = records(view, release).into_iter().next().filter(|newest| status(newest) != "deployed")?;
    let mut record = Object { facts: view.facts(&newest), ..Object::clone(&newest) };
    record.patch(&json!({"metadata": {"labels": {"status": "deployed"}}}));
    Some(Edit::Put(record))
}
