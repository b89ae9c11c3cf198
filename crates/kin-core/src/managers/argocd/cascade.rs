//! What deleting an Application takes: every root that bears its mark. Its list plays no part in that.

use std::rc::Rc;
use std::sync::Arc;

use hashbrown::HashSet;

use super::application;
use super::pattern::Truth;
use super::project::Project;
use super::tracking::{TrackingId, is_root};
use super::{APPLICATION, APPROVED_MARK, HOOK_WEIGHT_MARK, SKIP_MARK, Settings, WAVE_MARK, sync_option};
use crate::impact::mechanism::{Context, Groups, Hold, Removal, Take, When};
use crate::impact::{By, Cascade};
use crate::managers::removal::{
    Listed, is_remote, listed, no_protection, perhaps_take, require, spare, spare_members, stall, take,
};
use crate::managers::{MemberList, Role, helm};
use crate::view::Area;
use crate::{Facts, Object, Ref, Str, View, Warning, kinds};

pub(super) const FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";
const HOOK_FINALIZERS: [&str; 2] =
    ["pre-delete-finalizer.argocd.argoproj.io", "post-delete-finalizer.argocd.argoproj.io"];

pub(super) fn describe(context: &Context<'_>, application: &Object, removal: &mut Removal) {
    let view = context.view;
    let runs_hooks = |finalizer: &str| HOOK_FINALIZERS.iter().any(|hook| finalizer.starts_with(hook));
    let own = application.finalizers.iter().filter(|name| policy_of(name).is_some() || runs_hooks(name));
    removal.own_finalizers.extend(own.cloned());
    if application.finalizers.iter().any(|finalizer| runs_hooks(finalizer)) {
        let message = format!("{} runs hooks when it is deleted, which can do anything", application.id);
        removal.warnings.push(Warning::about(&application.id, "delete_hooks", message));
    }
    let facts = view.facts(application);
    let Some((facts, list)) = facts.as_ref().and_then(|facts| Some((facts, facts.members.as_ref()?))) else {
        removal.is_incomplete = true;
        return;
    };
    let is_remote = is_remote(application, list, removal);
    match policy(context, application) {
        Err(why) => spare_members(view, application, why, removal),
        Ok(_) if !application::has_destination(facts) => {
            removal.note = Some("it has no valid destination, so Argo CD drops its finalizer".into());
        }
        Ok(policy) => {
            let (settings, project) = (Settings::of(view, application), Project::of(view, application));
            Deletion { view, application, facts, list, settings, project, policy, is_remote }.describe(removal);
        }
    }
    let is_waited_for = !removal.own_finalizers.is_empty() || policy(context, application).is_ok();
    if application.marks.get(SKIP_MARK) == Some("true") && is_waited_for {
        let reason = format!("Argo CD does nothing while it has annotation {SKIP_MARK}");
        stall(removal, FINALIZER, reason, "remove that annotation".into());
    }
}

/// Follows `finalizeProjectDeletion`: with the finalizer, an AppProject stays while an Application beside it names it.
pub(super) fn describe_project(context: &Context<'_>, project: &Object, removal: &mut Removal) {
    if !project.has_finalizer(FINALIZER) {
        return;
    }
    removal.own_finalizers.push(FINALIZER.into());
    let named = |user: &Object| vec![context.value(user, application::PROJECT_NAME).unwrap_or("default".into())];
    let users = context.grouped(&APPLICATION, &project.id.namespace, "project", named);
    for user in users.get(&project.id.name).into_iter().flatten() {
        let (reason, next_step) =
            (format!("{} still uses it", user.id), format!("delete {}, or move it to another project", user.id));
        removal.holds.push(Hold::new(Some(user.clone()), FINALIZER, reason, next_step));
    }
}

/// How the members are deleted, or why they are not.
fn policy(context: &Context<'_>, application: &Object) -> Result<Cascade, &'static str> {
    let asked = application.finalizers.iter().find_map(|finalizer| policy_of(finalizer));
    match (context.by, context.cascade) {
        (By::ArgoCd, cascade) if context.is_subject(&application.id) => match cascade {
            Cascade::Orphan => Err("argocd app delete --cascade=false removes the finalizer"),
            _ => Ok(asked.unwrap_or(Cascade::Foreground)),
        },
        _ => asked.ok_or("the Application has no resources finalizer"),
    }
}

fn policy_of(finalizer: &str) -> Option<Cascade> {
    match finalizer.strip_prefix(FINALIZER)? {
        "" | "/foreground" => Some(Cascade::Foreground),
        "/background" => Some(Cascade::Background),
        _ => None,
    }
}

/// Follows `finalizeApplicationDeletion` and `shouldBeDeleted` in Argo CD's application controller.
struct Deletion<'a> {
    view: &'a View<'a>,
    application: &'a Object,
    facts: &'a Facts,
    list: &'a MemberList,
    settings: Rc<Settings>,
    project: Project,
    policy: Cascade,
    is_remote: bool,
}

impl Deletion<'_> {
    fn describe(&self, removal: &mut Removal) {
        let marked = self.marked();
        if self.is_remote {
            let reason = "it is marked for the Application, whose destination may be another address of this cluster";
            let own =
                marked.into_iter().filter(|root| TrackingId::of(root).is_some() && self.exemption(root).is_none());
            return removal.takes.extend(own.map(|root| perhaps_take(root, self.policy, reason)));
        }
        for root in &marked {
            match self.exemption(root) {
                Some(why) => removal.spares.push(spare(root.clone(), why)),
                None => self.take(root, removal),
            }
        }
        let judged: HashSet<_> = marked.iter().map(|root| &root.id).collect();
        for member in listed(self.view, &self.list.entries) {
            if !judged.contains(&member.object.id) && member.object.id != self.application.id {
                self.unmarked(member, removal);
            }
        }
        removal.warnings.extend(self.assumptions());
        require(self.view, self.application, &self.project.id, true, removal);
        if self.project.is_absent {
            let reason = format!("Argo CD deletes nothing while {} does not exist", self.project.id);
            stall(removal, FINALIZER, reason, "create that AppProject again".into());
        } else if let Some(asking) = self.unconfirmed(&removal.takes) {
            let reason = format!("{asking} asks for confirmation, and nothing goes until that is given");
            stall(removal, FINALIZER, reason, format!("argocd app confirm-deletion {}", self.application.id.name));
        }
    }

    fn marked(&self) -> Vec<Arc<Object>> {
        self.view.sweep(&Area::Everywhere);
        let label = &self.settings.label;
        let roots = self.view.memo.argo_roots.get_or(label, || Rc::new(roots_by_instance(self.view, label.as_deref())));
        let mut marked = roots.get(&self.settings.instance).cloned().unwrap_or_default();
        marked.retain(|root| {
            root.id != self.application.id && (label.is_some() || self.settings.is_installation_of(root))
        });
        marked
    }

    fn exemption(&self, root: &Object) -> Option<&'static str> {
        if root.id.is(&kinds::DEFINITION) {
            Some("Argo CD never deletes a CRD with its Application")
        } else if sync_option(root, self.facts, "Delete") == Some("false") {
            Some("it has the sync option Delete=false")
        } else if helm::is_marked_to_keep(root) {
            Some("it has helm.sh/resource-policy: keep")
        } else if self.is_synced(&root.id) {
            None
        } else if self.project.permits(&root.id, &self.settings) == Truth::No {
            Some("the AppProject does not permit it, so Argo CD leaves it alone")
        } else if self.settings.watches(&root.id.kind) == Truth::No {
            Some("Argo CD is set not to watch its kind")
        } else {
            None
        }
    }

    /// Why a root with no exemption may still stay. Its sync status settles what the rules leave open.
    fn doubt(&self, id: &Ref) -> Option<&'static str> {
        let enough = if self.is_synced(id) { Truth::Maybe } else { Truth::Yes };
        if self.project.permits(id, &self.settings) < enough {
            Some("it goes if the AppProject permits it, which kin cannot tell")
        } else if self.settings.watches(&id.kind) < enough {
            Some("it goes if Argo CD watches its kind in this cluster, which kin cannot tell")
        } else {
            None
        }
    }

    /// At its last comparison Argo CD saw the live object, so it was permitted and watched then.
    fn is_synced(&self, id: &Ref) -> bool {
        self.list.entry(id).is_some_and(|entry| !entry.unsynced)
    }

    fn take(&self, root: &Arc<Object>, removal: &mut Removal) {
        let role = self.list.entry(&root.id).map(|entry| entry.role);
        let is_copy = self.settings.label.is_none() && TrackingId::of(root).is_some_and(|id| !id.is_own);
        let reason = match role {
            _ if is_copy => "it bears a copy of the Application's mark, which is enough for the cascade",
            Some(None) => "the Application manages it",
            Some(Some(Role::Hook)) => "it is a hook of the Application",
            _ => "it bears the Application's mark, though no source declares it",
        };
        if sync_option(root, self.facts, "Prune") == Some("false") {
            removal.warnings.push(no_protection(&root.id, "Prune=false", "it stops only a sync; Delete=false would"));
        }
        let wave = [WAVE_MARK, HOOK_WEIGHT_MARK].iter().find_map(|key| root.marks.get(key)?.parse::<i32>().ok());
        let when = When::Stage(-i64::from(wave.unwrap_or(0)));
        let taken = match self.doubt(&root.id) {
            Some(doubt) => perhaps_take(root.clone(), self.policy, doubt),
            None => take(root.clone(), self.policy, reason),
        };
        removal.takes.push(Take { when, is_awaited: true, ..taken });
    }

    fn unmarked(&self, Listed { object, is_seen, .. }: Listed<'_>, removal: &mut Removal) {
        match self.exemption(&object) {
            Some(why) => removal.spares.extend(is_seen.then(|| spare(object, why))),
            None if !is_seen => {
                removal.takes.push(perhaps_take(
                    object,
                    self.policy,
                    "the Application lists it, but it could not be read",
                ));
            }
            None if !is_root(&object) => removal.spares.push(spare(object, "it has an owner, so Argo CD leaves it")),
            None => removal.spares.push(spare(object, "it is listed, but does not bear the Application's mark")),
        }
    }

    /// A member that stops the whole cascade until a person approves it.
    fn unconfirmed(&self, takes: &[Take]) -> Option<Ref> {
        let approved = self.application.marks.get(APPROVED_MARK).and_then(|time| time.parse::<jiff::Timestamp>().ok());
        if approved.zip(self.application.deleted).is_some_and(|(approved, deleted)| approved >= deleted) {
            return None;
        }
        let asks = |root: &&Arc<Object>| {
            sync_option(root, self.facts, "Delete") == Some("confirm")
                || self.list.entry(&root.id).is_some_and(|entry| entry.confirm)
        };
        takes.iter().map(|take| &take.reached.object).find(asks).map(|asking| asking.id.clone())
    }

    fn assumptions(&self) -> Option<Warning> {
        let method = self.settings.label.as_ref().map_or("annotation".into(), |key| format!("label {key}"));
        let assumed = [
            self.settings
                .config
                .is_none()
                .then(|| format!("argocd-cm was not read, so kin assumes tracking by {method}")),
            self.project
                .is_assumed()
                .then(|| format!("{} was not read, so kin assumes it permits all", self.project.id)),
        ];
        let assumed: Vec<String> = assumed.into_iter().flatten().collect();
        (!assumed.is_empty()).then(|| Warning::new("argocd_defaults_assumed", assumed.join("; ")))
    }
}

/// Every root in the cluster, under the instance that its label, or else its tracking id, names.
fn roots_by_instance(view: &View<'_>, label: Option<&str>) -> Groups {
    let mut groups = Groups::new();
    for object in view.everything(&Area::Everywhere).into_iter().filter(|object| is_root(object)) {
        let instance = match label {
            Some(key) => object.labels.get(key),
            None => TrackingId::of(&object).map(|id| id.instance),
        };
        if let Some(instance) = instance.map(Str::from) {
            groups.entry(instance).or_default().push(object);
        }
    }
    groups
}
