//! Flux Kustomizations and HelmReleases.

mod body;

use super::provenance::address;
use super::{Claim, Manager, MembershipState, Provenance, Roster, Tool, helm};
use crate::extract::{Gathering, text};
use crate::{GroupKind, Object, Ref, View};

static KINDS: [GroupKind; 2] = [
    GroupKind::known("kustomize.toolkit.fluxcd.io", "Kustomization"),
    GroupKind::known("helm.toolkit.fluxcd.io", "HelmRelease"),
];
static HELM_RELEASE: &GroupKind = &KINDS[1];

const SOURCE_GROUP: &str = "source.toolkit.fluxcd.io";
const URL: &str = "spec.url";

pub(super) struct Flux;

impl Manager for Flux {
    fn tool(&self) -> Tool {
        Tool::Flux
    }

    fn reads(&self) -> &'static [&'static str] {
        body::READS
    }

    fn gather(&self, object: &Object, facts: &mut Gathering<'_>) {
        if self.is_manager(object) {
            body::gather(object, facts);
        } else if object.id.kind.group == SOURCE_GROUP {
            facts.values.extend(address(text(facts.body, URL)).map(|url| (URL.into(), url)));
        }
    }

    fn list_kinds(&self) -> &'static [GroupKind] {
        &KINDS
    }

    fn claims(&self, _: &View<'_>, object: &Object) -> Vec<Claim> {
        let claim = |kind: &GroupKind| {
            let manager = labelled_for(object, kind)?;
            Some(Claim::new(Some(manager), format!("label {}/name", kind.group)))
        };
        KINDS.iter().filter_map(claim).collect()
    }

    /// A HelmRelease has an inventory only from Flux 2.8. Before that, Helm's record is its list.
    fn roster(&self, view: &View<'_>, manager: &Object) -> Roster {
        match (view.listed_by(manager), view.member_list(manager).and_then(|list| list.release.clone())) {
            (Err(MembershipState::Unreadable), Some(release)) => helm::roster(view, &release),
            (roster, _) => roster,
        }
    }

    fn sources(&self, view: &View<'_>, manager: &Object) -> Vec<Provenance> {
        let stated = view.member_list(manager).and_then(|list| list.sources.first().cloned()).unwrap_or_default();
        let Some(source) = view.facts(manager).and_then(|facts| body::source(&manager.id, &facts)) else {
            return stated.if_any();
        };
        let facts = view.get(&source).found().and_then(|source| view.facts(&source));
        let url = facts.and_then(|facts| facts.values.get(URL).map(Into::into));
        Provenance { repository: url.or_else(|| Some(source.to_string().into())), ..stated }.if_any()
    }
}

/// The manager of this kind that the object's labels name.
fn labelled_for(object: &Object, kind: &GroupKind) -> Option<Ref> {
    let label = |suffix| {
        let is_key = |key: &str| key.strip_prefix(kind.group.as_str()) == Some(suffix);
        object.labels.iter().find(|(key, value)| is_key(key) && !value.is_empty()).map(|(_, value)| value)
    };
    Some(kind.at(label("/namespace")?, label("/name")?))
}
