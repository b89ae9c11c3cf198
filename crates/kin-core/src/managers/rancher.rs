//! Object sets of Rancher's wrangler library, with k3s's Addons and HelmCharts. A set has marks and no list.

use sha1::{Digest, Sha1};

use super::{Claim, Manager, MemberList, Provenance, Roster, Tag, Tool};
use crate::extract::{Gathering, text};
use crate::view::Area;
use crate::{GroupKind, Object, Ref, View, kinds};

static ADDON: GroupKind = GroupKind::known("k3s.cattle.io", "Addon");
static HELM_CHART: GroupKind = GroupKind::known("helm.cattle.io", "HelmChart");
static CLUSTER_ROLE_BINDING: GroupKind = GroupKind::known("rbac.authorization.k8s.io", "ClusterRoleBinding");

const HASH: &str = "objectset.rio.cattle.io/hash";
const ID: &str = "objectset.rio.cattle.io/id";
const OWNER_KIND: &str = "objectset.rio.cattle.io/owner-gvk";
const OWNER_NAME: &str = "objectset.rio.cattle.io/owner-name";
const OWNER_NAMESPACE: &str = "objectset.rio.cattle.io/owner-namespace";
const MEMBER_KINDS: &str = "addon.k3s.cattle.io/gvks";

pub(super) struct Rancher;

impl Manager for Rancher {
    fn tool(&self) -> Tool {
        Tool::Rancher
    }

    fn marks(&self) -> &'static [&'static str] {
        &[ID, OWNER_KIND, OWNER_NAME, OWNER_NAMESPACE, MEMBER_KINDS]
    }

    fn reads(&self) -> &'static [&'static str] {
        &["spec.chart", "spec.repo", "spec.source", "spec.targetNamespace", "spec.version"]
    }

    fn gather(&self, object: &Object, facts: &mut Gathering<'_>) {
        let (id, spec) = (&object.id, &facts.body["spec"]);
        if id.is(&ADDON) {
            let sources = Provenance::folder("", text(spec, "source"), "").if_any();
            facts.members = Some(MemberList { sources, ..MemberList::unreadable() });
        } else if id.is(&HELM_CHART) {
            let namespace = Some(text(spec, "targetNamespace")).filter(|own| !own.is_empty()).unwrap_or(&id.namespace);
            facts.members = Some(MemberList {
                release: Some(kinds::RELEASE.at(namespace, id.name.clone())),
                sources: Provenance::chart(text(spec, "repo"), text(spec, "chart"), text(spec, "version")).if_any(),
                ..MemberList::unreadable()
            });
        }
    }

    fn tags(&self, object: &Object, tags: &mut Vec<Tag>) {
        tags.extend(set_claim(object).and_then(|claim| claim.manager).map(Tag::Claims));
    }

    fn is_manager(&self, object: &Object) -> bool {
        object.id.is(&ADDON) || object.id.is(&HELM_CHART)
    }

    fn keeps_list(&self, _: &Object) -> bool {
        false
    }

    fn claims(&self, view: &View<'_>, object: &Object) -> Vec<Claim> {
        if object.id.is(&kinds::RELEASE) {
            // A release bears no mark of its HelmChart. Reading the charts lets their lists speak.
            let namesakes = view.list(&HELM_CHART, "").into_iter().filter(|chart| chart.id.name == object.id.name);
            namesakes.for_each(|chart| drop(view.facts(&chart)));
        }
        set_claim(object).into_iter().collect()
    }

    fn roster(&self, view: &View<'_>, manager: &Object) -> Roster {
        let mut release = None;
        if manager.id.is(&HELM_CHART) {
            view.sweep(&Area::of(&manager.id.namespace));
            view.cover(&CLUSTER_ROLE_BINDING, "");
            release = view.member_list(manager).and_then(|list| list.release.clone());
        } else if let Some(kinds) = manager.marks.get(MEMBER_KINDS) {
            kinds.split(';').filter_map(kind).for_each(|kind| view.cover(&kind, ""));
        } else {
            view.sweep(&Area::Everywhere);
        }
        Ok(view.claimants(self, manager).iter().map(|member| member.id.clone()).chain(release).collect())
    }
}

/// A member has the hash label and the annotations that it is the hash of. Copies have one or the other.
fn set_claim(object: &Object) -> Option<Claim> {
    if object.marks.is_empty() {
        return None;
    }
    let hash = object.labels.get(HASH)?;
    let parts = [ID, OWNER_KIND, OWNER_NAME, OWNER_NAMESPACE].map(|key| object.marks.get(key).unwrap_or(""));
    if format!("{:x}", Sha1::digest(parts.concat())) != hash {
        return None;
    }
    let [id, owner_kind, name, namespace] = parts;
    let owner: Option<Ref> = kind(owner_kind).filter(|_| !name.is_empty()).map(|kind| kind.at(namespace, name));
    Some(match owner {
        // wrangler applies a controller's own CRDs with each as its own owner.
        Some(owner) if owner != object.id => Claim::new(Some(owner), "label objectset.rio.cattle.io/hash"),
        _ if id.is_empty() => Claim::new(None, "label objectset.rio.cattle.io/hash"),
        _ => Claim::new(None, format!("object set {id}")),
    })
}

/// Reads `<group>/<version>, Kind=<Kind>`.
fn kind(written: &str) -> Option<GroupKind> {
    let (api_version, kind) = written.trim().split_once(", Kind=")?;
    Some(GroupKind::from_api_version(api_version, kind))
}
