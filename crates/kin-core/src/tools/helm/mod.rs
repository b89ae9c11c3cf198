//! Helm 3 and 4. A release is no object: kin makes one from its records, which are Secrets or ConfigMaps.

mod planning;
mod record;
mod uninstall;
mod ways;

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;

use crate::base::{GroupKind, Place, Ref, kinds};
use crate::deletion::{Comeback, Context, Deleter, Pruning, Removal, Way};
use crate::extract::{Decoded, Keeping, Reader};
use crate::graph::Lookup;
use crate::record::{Facts, Health, HealthStatus, MemberList, MembershipState, Object, Tag, Tool};
use crate::relations::{Claim, Members, Roster};
use crate::view::{Releases, Sighting, View};
pub(crate) use planning::{
    BEFORE_CREATION, HOOK, HOOK_POLICY, ON_SUCCESS, as_if_deployed, asks_to_be_kept, is_delete_hook, rollback_hooks,
};
pub(crate) use uninstall::{Uninstall, marked_for};

const NAME_MARK: &str = "meta.helm.sh/release-name";
const NAMESPACE_MARK: &str = "meta.helm.sh/release-namespace";
const MANAGED_BY_LABEL: &str = "app.kubernetes.io/managed-by";
const POLICY_MARK: &str = "helm.sh/resource-policy";
pub(super) const KEEP: &str = "helm.sh/resource-policy: keep";
pub(crate) const TWO_HISTORIES: &str =
    "it has one history in Secrets and another in ConfigMaps, and kin cannot tell which of them helm goes by";

/// In the order that they are tried: Secrets are Helm's default.
static DRIVERS: [&GroupKind; 2] = [&kinds::SECRET, &kinds::CONFIG_MAP];

pub(crate) struct Helm;

impl Reader for Helm {
    fn declare(&self, keeping: &mut Keeping) {
        keeping.basic_marks(&[NAME_MARK, NAMESPACE_MARK, POLICY_MARK]);
        keeping.decode(&["data.release", "stringData.release"]);
    }

    fn members(&self, decoded: &Decoded<'_>) -> Option<MemberList> {
        is_record(decoded.object).then(|| {
            let is_skipped = decoded.skips_history && status(decoded.object) == "superseded";
            let list = if is_skipped { None } else { record::member_list(decoded.object, decoded.body) };
            list.unwrap_or_else(MemberList::unreadable)
        })
    }

    fn tags(&self, object: &Object, tags: &mut Vec<Tag>) {
        tags.extend(marked_release(object).map(Tag::Claims));
        let Some(release) = release_of(object) else { return };
        tags.push(Tag::RecordOf(release));
        if object.facts.is_none() {
            tags.extend(
                [&object.id.namespace, ""].map(|namespace| Tag::Unread(Place::new(&kinds::RELEASE, namespace))),
            );
        }
    }
}

impl Releases for Helm {
    fn get(&self, view: &View<'_>, id: &Ref) -> Lookup {
        release(view, id)
    }

    fn list(&self, view: &View<'_>, namespace: &str) -> Vec<Arc<Object>> {
        let stored = DRIVERS.iter().flat_map(|driver| view.list(driver, namespace));
        let ids: BTreeSet<Ref> = stored.filter_map(|record| release_of(&record)).collect();
        ids.iter().filter_map(|id| release(view, id).found()).collect()
    }

    /// A release has the facts of its newest record, and is as healthy as that says.
    fn facts(&self, view: &View<'_>, release: &Ref) -> Option<Arc<Facts>> {
        let records = records(view, release);
        let newest = records.first()?;
        let health = match status(newest) {
            "deployed" => HealthStatus::Current,
            "failed" => HealthStatus::Failed,
            "uninstalling" | "uninstalled" => HealthStatus::Terminating,
            _ => HealthStatus::InProgress,
        };
        let health = Some(Health::new(health, status(newest)));
        Some(Arc::new(Facts { health, members: view.facts(newest)?.members.clone(), ..Facts::default() }))
    }
}

impl Members for Helm {
    fn tool(&self) -> Tool {
        Tool::Helm
    }

    fn decides_attributions(&self, object: &Object) -> bool {
        is_record(object) && status(object) != "superseded"
    }

    fn is_manager(&self, object: &Object) -> bool {
        object.id.is(&kinds::RELEASE)
    }

    /// The label `app.kubernetes.io/managed-by` is no claim: charts write it themselves, also under `helm template`.
    fn claims(&self, _: &View<'_>, object: &Object) -> Vec<Claim> {
        let claim = |release| Claim::new(Some(release), "annotation meta.helm.sh/release-name");
        marked_release(object).map(claim).into_iter().collect()
    }

    fn roster(&self, view: &View<'_>, release: &Object) -> Roster {
        let records = records(view, &release.id);
        let rosters: Vec<Roster> = in_force(&records).map(|record| view.listed_by(record)).collect();
        Ok(rosters.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    /// Reads the bodies of the records in force in a namespace, or in all when it is empty.
    fn read_lists(&self, view: &View<'_>, namespace: &str) {
        DRIVERS.iter().for_each(|driver| view.cover(driver, namespace));
        let unread = view.tagged(&Tag::Unread(Place::new(&kinds::RELEASE, namespace)));
        for release in unread.iter().filter_map(|record| release_of(record)).collect::<BTreeSet<_>>() {
            in_force(&records(view, &release)).for_each(|record| drop(view.facts(record)));
        }
    }

    /// The release of a record, unless a later revision has taken the record's place.
    fn manager_behind(&self, view: &View<'_>, record: &Arc<Object>) -> Option<Arc<Object>> {
        let id = release_of(record)?;
        let is_in_force = in_force(&records(view, &id)).any(|current| current.id == record.id);
        is_in_force.then(|| release(view, &id).found())?
    }
}

impl Deleter for Helm {
    /// A release can only be deleted by `helm uninstall`, which passes its `--cascade` on to each member.
    fn remove(&self, context: &Context<'_>, release: &Object, removal: &mut Removal) {
        (removal.owns_nothing, removal.ignores_policy) = (true, true);
        // One that no command names goes because a plan edits its installer.
        let view = context.view;
        let installer = (!context.is_subject(&release.id)).then(|| view.installer_of(&release.id)).flatten();
        let tool = installer.as_deref().and_then(|installer| view.rules().deleter_of(installer));
        if !tool.zip(installer).is_some_and(|(tool, installer)| tool.uninstall(context, &installer, removal)) {
            removal.add_note("kin assumes helm uninstall");
            Uninstall { policy: context.cascade, ..Uninstall::of(&release.id) }.describe(view, removal);
        }
        if has_two_histories(view, &release.id) {
            removal.unknown(TWO_HISTORIES);
        }
        // A command reads the record at once. Only a controller can come too late for it.
        removal.prerequisites.clear();
    }

    fn comeback(&self, _: &Context<'_>, _: &Object, _: &Object) -> Comeback {
        Comeback::Only("at the next upgrade or rollback")
    }

    fn pruning(&self, context: &Context<'_>, release: &Object, member: &Object) -> Pruning {
        let (view, lists_it) = (context.view, Tag::Lists(member.id.clone()));
        // After a failed upgrade, Helm compares with the revision that is still deployed.
        let records = records(view, &release.id);
        let deployed = in_force(&records).nth(1).filter(|deployed| view.listed_by(deployed).is_ok());
        if deployed.is_some_and(|deployed| view.tagged(&lists_it).iter().all(|record| record.id != deployed.id)) {
            return Pruning::Keeps("only a revision that was never deployed lists it");
        }
        pruning(member)
    }

    fn planning(&self) -> &'static dyn crate::deletion::Planning {
        &planning::Upgrade
    }

    fn opt_out(&self, object: &Object) -> Option<&'static str> {
        is_marked_to_keep(object).then_some(KEEP)
    }

    fn ways_to_spare(&self, view: &View<'_>, manager: &Arc<Object>, member: &Arc<Object>) -> Vec<Way> {
        ways::to_spare(view, manager, member).into_iter().collect()
    }

    fn way_not_to_prune(&self, _: &Object, member: &Arc<Object>) -> Option<Way> {
        Some(ways::opt_out(member))
    }
}

pub(crate) fn is_marked_to_keep(object: &Object) -> bool {
    object.marks.get(POLICY_MARK) == Some("keep")
}

/// An upgrade, unlike an uninstall, looks for the policy on the live object.
pub(super) fn pruning(member: &Object) -> Pruning {
    if is_marked_to_keep(member) { Pruning::Keeps(KEEP) } else { Pruning::Deletes }
}

/// The release that Helm forgets when this object, its newest record, is deleted.
pub(crate) fn abandoned_release(view: &View<'_>, record: &Object) -> Option<Arc<Object>> {
    let id = release_of(record)?;
    (records(view, &id).first()?.id == record.id).then(|| release(view, &id).found())?
}

/// The paths at which an object differs from one that Helm would adopt into this release.
pub(crate) fn lacking_marks(live: &Value, release: &Ref) -> Vec<String> {
    let marks = [
        ("annotations", NAME_MARK, release.name.as_str()),
        ("annotations", NAMESPACE_MARK, release.namespace.as_str()),
        ("labels", MANAGED_BY_LABEL, "Helm"),
    ];
    let lacking = marks.into_iter().filter(|(map, key, value)| live["metadata"][map][key] != *value);
    lacking.map(|(map, key, _)| format!("metadata.{map}[{key:?}]")).collect()
}

pub(crate) fn marked_release(object: &Object) -> Option<Ref> {
    let mark = |key| object.marks.get(key).filter(|value| !value.is_empty());
    Some(kinds::RELEASE.at(mark(NAMESPACE_MARK)?, mark(NAME_MARK)?))
}

pub(crate) fn is_record(object: &Object) -> bool {
    release_of(object).is_some()
}

/// `helm uninstall` marks the newest record before it deletes any member.
pub(crate) fn uninstalled_release(record: &Object) -> Option<Ref> {
    release_of(record).filter(|_| matches!(status(record), "uninstalling" | "uninstalled"))
}

/// The release that an object is a record of. Names can hold dots, so the labels tell.
fn release_of(record: &Object) -> Option<Ref> {
    let is_stored = DRIVERS.contains(&&record.id.kind) && record.labels.get("owner") == Some("helm");
    let name = is_stored.then(|| record.labels.get("name").filter(|_| revision(record).is_some()))??;
    Some(kinds::RELEASE.at(record.id.namespace.clone(), name))
}

fn revision(record: &Object) -> Option<u64> {
    record.labels.get("version")?.parse().ok()
}

fn status(record: &Object) -> &str {
    record.labels.get("status").unwrap_or("")
}

/// The records of a release, newest first. Two drivers hold two separate histories.
fn records(view: &View<'_>, release: &Ref) -> Vec<Arc<Object>> {
    let stored = view.tagged(&Tag::RecordOf(release.clone()));
    let reaches = DRIVERS.map(|driver| view.uncharged(|| view.cover(driver, &release.namespace)).reach);
    for (driver, reach) in DRIVERS.into_iter().zip(&reaches) {
        view.charge(reach);
        let mut records: Vec<_> = stored.iter().filter(|record| record.id.is(driver)).cloned().collect();
        if !records.is_empty() {
            records.sort_by_key(|record| std::cmp::Reverse(revision(record)));
            return records;
        }
    }
    Vec::new()
}

/// kin goes by the one in Secrets, and helm by `HELM_DRIVER`.
pub(crate) fn has_two_histories(view: &View<'_>, release: &Ref) -> bool {
    let stored = view.tagged(&Tag::RecordOf(release.clone()));
    DRIVERS.iter().all(|driver| stored.iter().any(|record| record.id.is(driver)))
}

/// The newest record, and after a failed upgrade the last deployed one too, since objects of both can be live.
fn in_force(records: &[Arc<Object>]) -> impl Iterator<Item = &Arc<Object>> {
    let newest = records.first().filter(|newest| status(newest) != "uninstalled");
    let is_unsettled = newest.is_some_and(|newest| status(newest) != "deployed");
    let deployed = records.iter().find(|record| is_unsettled && status(record) == "deployed");
    newest.into_iter().chain(deployed)
}

/// The release that has these coordinates. It has the labels of its newest record.
pub(crate) fn release(view: &View<'_>, id: &Ref) -> Lookup {
    let Sighting { value: records, reach } = view.tracking(|| records(view, id));
    let Some(newest) = records.first() else { return reach.nothing_found() };
    Lookup::Found(Arc::new(Object {
        id: id.clone(),
        created: records.last().and_then(|oldest| oldest.created),
        labels: newest.labels.clone(),
        ..Object::default()
    }))
}

/// It stands for a release that has no record, as before its first install.
pub(crate) fn is_uninstalled(view: &View<'_>, manager: &Object) -> bool {
    manager.id.is(&kinds::RELEASE) && matches!(release(view, &manager.id), Lookup::Absent)
}

/// Whether the manifests in force were read, and none has the object.
pub(crate) fn is_outside_manifest(view: &View<'_>, release: &Ref, id: &Ref) -> bool {
    let records = records(view, release);
    let lacks_it = |record: &Arc<Object>| {
        view.member_list(record).is_some_and(|list| list.state == MembershipState::Recorded && list.entry(id).is_none())
    };
    in_force(&records).next().is_some() && in_force(&records).all(lacks_it)
}

/// The members of the release that a manager installs.
pub(super) fn roster(view: &View<'_>, id: &Ref) -> Roster {
    release(view, id).found().map_or(Err(MembershipState::Unreadable), |release| Helm.roster(view, &release))
}
