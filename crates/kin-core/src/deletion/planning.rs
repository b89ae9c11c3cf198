//! What a plan has to know of a tool: how it treats hooks, and what it deletes when one of its objects is edited.

use serde_json::Value;

use crate::base::Ref;
use crate::record::Object;
use crate::view::View;

pub(crate) trait Planning: Sync {
    /// The command with which a person has the tool apply and prune, if there is one.
    fn command(&self) -> Option<&'static str> {
        None
    }

    /// The rules of a return to an earlier revision, if the tool has any of its own.
    fn rollback(&self) -> Option<&'static dyn Planning> {
        None
    }

    /// `None` for a manifest that the tool applies like any other. `live` is null unless its object was read.
    fn hook(&self, _view: &View<'_>, _manager: Option<&Object>, _manifest: &Value, _live: &Value) -> Option<HookRules> {
        None
    }

    /// What the tool deletes in answer to an update of any object.
    fn fallout(&self, _view: &View<'_>, edit: &Edit<'_>) -> Option<Fallout> {
        edit.is_of_manager.then(|| edit.may_prune(&[]))?
    }
}

/// For a tool with no rules of its own.
pub(crate) struct Plain;

impl Planning for Plain {}

/// When a tool creates a hook, and when it deletes it.
#[derive(Clone, Copy, Default)]
pub(crate) struct HookRules {
    pub(crate) runs_before_pruning: bool,
    pub(crate) runs_after_pruning: bool,
    pub(crate) is_deleted_first: bool,
    pub(crate) is_deleted_on_success: bool,
    /// Pruning spares it if it was an ordinary member until now.
    pub(crate) escapes_pruning: bool,
}

/// An update of one object. It holds Secret values.
pub(crate) struct Edit<'a> {
    pub(crate) id: &'a Ref,
    /// The object is a manager of the tool that is asked.
    pub(crate) is_of_manager: bool,
    pub(crate) before: &'a Value,
    pub(crate) after: &'a Value,
}

pub(crate) struct Fallout {
    pub(crate) deletes: Vec<Ref>,
    /// They go as members do that leave the source.
    pub(crate) is_prune: bool,
    /// Reads on from the edited object's name.
    pub(crate) reason: String,
    /// Otherwise less may go, or more.
    pub(crate) is_certain: bool,
}

impl Edit<'_> {
    /// kin renders no source, so an edit of any but these keys of `spec` may leave a member out.
    pub(crate) fn may_prune(&self, harmless: &[&str]) -> Option<Fallout> {
        let (old, new) = (&self.before["spec"], &self.after["spec"]);
        let keys = [old, new].into_iter().filter_map(Value::as_object).flat_map(|spec| spec.keys());
        let key = keys.filter(|key| !harmless.contains(&key.as_str())).find(|key| old[*key] != new[*key])?;
        let reason = format!("changes spec.{key}, and kin cannot tell what is pruned after that");
        Some(Fallout { deletes: Vec::new(), is_prune: false, reason, is_certain: false })
    }
}

/// The items of an annotation that is a list with commas.
pub(crate) fn items<'a>(manifest: &'a Value, annotation: &str) -> Option<Vec<&'a str>> {
    Some(manifest["metadata"]["annotations"][annotation].as_str()?.split(',').map(str::trim).collect())
}
