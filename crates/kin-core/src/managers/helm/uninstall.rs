//! What `helm uninstall` deletes: the newest stored manifest, whatever the live objects say.

use std::sync::Arc;

use hashbrown::HashSet;

use super::{Helm, KEEP, POLICY_MARK, in_force, marked_release, records};
use crate::impact::Cascade;
use crate::impact::mechanism::{Prerequisite, Removal, Take};
use crate::managers::removal::{Listed, listed, no_protection, perhaps_take, spare, take};
use crate::managers::{Entry, MemberList, MembershipState, Role};
use crate::view::Area;
use crate::{GapReason, Object, Ref, View, Warning};

/// One uninstall, by a person or by a controller.
pub(in crate::managers) struct Uninstall<'a> {
    pub(in crate::managers) release: &'a Ref,
    pub(in crate::managers) policy: Cascade,
    pub(in crate::managers) keeps_history: bool,
    /// The installer's own list, which stands in for a record that cannot be read.
    pub(in crate::managers) inventory: &'a [Entry],
}

impl<'a> Uninstall<'a> {
    pub(in crate::managers) fn of(release: &'a Ref) -> Self {
        Self { release, policy: Cascade::Background, keeps_history: false, inventory: &[] }
    }

    pub(in crate::managers) fn describe(&self, view: &View<'_>, removal: &mut Removal) {
        let (records, reach) = view.tracking(|| records(view, self.release));
        if !self.keeps_history {
            let reason = "it is a record of the release";
            removal.takes.extend(records.iter().map(|record| take(record.clone(), Cascade::Background, reason)));
        }
        let mut current = in_force(&records);
        let Some(newest) = current.next() else {
            if records.is_empty() && (!reach.is_whole() || !self.inventory.is_empty()) {
                self.without_record(view, removal);
            }
            return;
        };
        let Some(list) = view.member_list(newest).filter(|list| list.state == MembershipState::Recorded) else {
            return self.without_record(view, removal);
        };
        removal.prerequisites.push(Prerequisite { object: newest.clone(), stalls: false });
        self.manifest(view, &list, removal);
        self.extras(view, &list, removal);
        if let Some(deployed) = current.next().and_then(|record| view.member_list(record)) {
            let reason = "only an earlier revision lists it, and Helm uninstalls the newest, which did not deploy";
            let dropped =
                listed(view, &deployed.entries).into_iter().filter(|old| list.entry(&old.object.id).is_none());
            removal.spares.extend(dropped.filter(|old| old.is_seen).map(|old| spare(old.object, reason)));
        }
    }

    fn manifest(&self, view: &View<'_>, list: &MemberList, removal: &mut Removal) {
        // Helm builds every object before it deletes any.
        let is_unserved = |entry: &&Entry| {
            entry.role != Some(Role::Kept)
                && view.watchable(&entry.id.kind, "").is_err_and(|gap| gap.reason == GapReason::KindUnknown)
        };
        let unserved = list.entries.iter().find(is_unserved).map(|entry| &entry.id.kind);
        if let Some(kind) = unserved {
            let message = format!(
                "the cluster no longer serves {kind}, so uninstalling {} fails and deletes nothing, unless Helm still \
                 has that kind in its cache",
                self.release
            );
            removal.warnings.push(Warning::about(self.release, "uninstall_fails", message));
        }
        let first = removal.takes.len();
        for Listed { entry, object, is_seen } in listed(view, &list.entries) {
            if entry.role == Some(Role::Kept) {
                removal.spares.extend(is_seen.then(|| spare(object, format!("its stored manifest has {KEEP}"))));
            } else if is_seen {
                removal.warnings.extend(self.surprises(&object));
                removal.takes.push(take(object, self.policy, "it is in the release's manifest"));
            } else {
                removal.takes.push(perhaps_take(object, self.policy, "it is in the manifest, but could not be read"));
            }
        }
        if unserved.is_some() {
            for take in &mut removal.takes[first..] {
                take.is_certain = false;
                take.reached.reason = "it goes unless the uninstall fails".into();
            }
        }
    }

    fn surprises(&self, member: &Object) -> Option<Warning> {
        if member.marks.get(POLICY_MARK).is_some() {
            return Some(no_protection(
                &member.id,
                KEEP,
                "an uninstall honours it only in the stored manifest, and there not on an item of a List",
            ));
        }
        let other = marked_release(member).filter(|other| other.name != self.release.name)?;
        let message = format!("{} is now marked for {other}, and Helm up to 4.2 deletes it all the same", member.id);
        Some(Warning::about(&member.id, "marked_for_another", message))
    }

    fn extras(&self, view: &View<'_>, list: &MemberList, removal: &mut Removal) {
        if let Some(hook) = list.extras.iter().find(|extra| extra.role == Some(Role::DeleteHook)) {
            let message =
                format!("{} runs hooks on uninstall, such as {}, which can do anything", self.release, hook.id);
            removal.warnings.push(Warning::about(self.release, "delete_hooks", message));
        }
        let (extras, _) = view.apart(|| listed(view, &list.extras));
        for Listed { entry, object, .. } in extras.into_iter().filter(|extra| extra.is_seen) {
            match entry.role {
                Some(Role::DeleteHook) => {
                    removal.takes.push(perhaps_take(object, Cascade::Background, "it is a hook that runs again"));
                }
                Some(Role::Definition) => removal.spares.push(spare(object, "Helm leaves the CRDs of a chart's crds/")),
                _ => removal.spares.push(spare(object, "it is a hook, which Helm leaves behind")),
            }
        }
    }

    /// The installer's list and the objects' marks are all there is to go by.
    fn without_record(&self, view: &View<'_>, removal: &mut Removal) {
        removal.is_incomplete = true;
        let message = format!("the record of {} cannot be read, so kin goes by the marks on objects", self.release);
        removal.warnings.push(Warning::about(self.release, "unreadable_list", message));
        let mut judged = HashSet::new();
        for Listed { object, is_seen, .. } in listed(view, self.inventory) {
            judged.insert(object.id.clone());
            if is_seen && marked_release(&object).is_some() && object.marks.get(POLICY_MARK).is_none() {
                removal.takes.push(take(object, self.policy, "it is part of the release"));
            } else {
                removal.takes.push(self.guess(object));
            }
        }
        let marked = marked_for(view, self.release).into_iter().filter(|object| !judged.contains(&object.id));
        removal.takes.extend(marked.map(|object| self.guess(object)));
    }

    fn guess(&self, object: Arc<Object>) -> Take {
        perhaps_take(object, self.policy, "it belongs to the release, whose stored manifest decides and was not read")
    }
}

/// The objects whose own marks name a release, in its namespace and wherever else has been read.
pub(in crate::managers) fn marked_for(view: &View<'_>, release: &Ref) -> Vec<Arc<Object>> {
    view.sweep(&Area::of(&release.namespace));
    view.claimants(&Helm, release)
}
