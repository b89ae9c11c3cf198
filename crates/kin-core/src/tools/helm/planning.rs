//! The hooks of a Helm upgrade, install or rollback.

use serde_json::Value;

use super::{POLICY_MARK, is_uninstalled};
use crate::base::kinds;
use crate::deletion::{HookRules, Planning, items};
use crate::record::Object;
use crate::view::View;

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
        escapes_pruning: manifest["metadata"]["annotations"][POLICY_MARK] == "keep",
    })
}
