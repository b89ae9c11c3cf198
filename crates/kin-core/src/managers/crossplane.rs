//! Crossplane. A claim lists its composite, and a composite lists and owns what it composes. Their kinds are the user's.

use serde_json::Value;

use super::{Claim, Entry, Manager, MemberList, Tool};
use crate::extract::{Gathering, at, text};
use crate::{GroupKind, Object, Ref, View};

const COMPOSITE_FINALIZER: &str = "composite.apiextensions.crossplane.io";
const CLAIM_FINALIZER: &str = "finalizer.apiextensions.crossplane.io";

const COMPOSITE_LABEL: &str = "crossplane.io/composite";
const CLAIM_LABEL: &str = "crossplane.io/claim-name";
const RESOURCE_NAME_MARK: &str = "crossplane.io/composition-resource-name";

const COMPOSED: [&str; 2] = ["spec.resourceRefs", "spec.crossplane.resourceRefs"];
const COMPOSITE: &str = "spec.resourceRef";
const CLAIM: [&str; 4] =
    ["spec.claimRef.apiVersion", "spec.claimRef.kind", "spec.claimRef.namespace", "spec.claimRef.name"];

pub(super) struct Crossplane;

impl Manager for Crossplane {
    fn tool(&self) -> Tool {
        Tool::Crossplane
    }

    fn marks(&self) -> &'static [&'static str] {
        &[RESOURCE_NAME_MARK]
    }

    fn reads(&self) -> &'static [&'static str] {
        &[COMPOSED[0], COMPOSED[1], COMPOSITE, "spec.claimRef", "spec.compositionRef", "spec.compositeDeletePolicy"]
    }

    fn gather(&self, object: &Object, facts: &mut Gathering<'_>) {
        let body = facts.body;
        if !object.id.kind.group.contains('.') {
            return;
        }
        let composed = COMPOSED.iter().find_map(|path| at(body, path).as_array());
        let is_composite = object.has_finalizer(COMPOSITE_FINALIZER);
        // Other projects have a `resourceRef` too.
        let is_claim = object.has_finalizer(CLAIM_FINALIZER)
            || (at(body, COMPOSITE).is_object()
                && ["spec.compositionRef", "spec.compositeDeletePolicy"].iter().any(|path| !at(body, path).is_null()));
        if is_composite || composed.is_some() {
            let named = composed.into_iter().flatten().filter(|reference| !text(reference, "name").is_empty());
            facts.members = Some(MemberList::of(named.map(|reference| entry(reference, &object.id.namespace))));
            CLAIM.into_iter().for_each(|path| facts.keep(path));
        } else if is_claim {
            let bound = Some(at(body, COMPOSITE)).filter(|reference| reference.is_object());
            facts.members = Some(MemberList::of(bound.into_iter().map(|reference| entry(reference, ""))));
        } else {
            return;
        }
        facts.values.push((COMPOSITE_LABEL.into(), if is_claim { "claim" } else { "composite" }.into()));
    }

    fn is_manager(&self, object: &Object) -> bool {
        object.has_finalizer(COMPOSITE_FINALIZER)
            || object.has_finalizer(CLAIM_FINALIZER)
            || object
                .facts
                .as_ref()
                .is_some_and(|facts| facts.members.is_some() && facts.values.get(COMPOSITE_LABEL).is_some())
    }

    /// The labels pass down through nested composites and name the top one, so the controller tells which composed it.
    fn claims(&self, view: &View<'_>, object: &Object) -> Vec<Claim> {
        let is_marked = object.marks.get(RESOURCE_NAME_MARK).is_some() || object.labels.get(COMPOSITE_LABEL).is_some();
        let claim = match object.controller() {
            Some(written) if is_marked => {
                let reference = view.resolve(object, written);
                // Kubernetes' own controllers copy the marks, and no composite is of one of its kinds.
                let may_compose = reference.owner.as_ref().map_or_else(
                    || object.marks.get(RESOURCE_NAME_MARK).is_some() && written.api_version.contains('.'),
                    |owner| self.is_manager(owner),
                );
                let composite = reference.target.unwrap_or_else(|| written.as_written());
                may_compose.then(|| Claim::new(Some(composite), format!("label {COMPOSITE_LABEL}")))
            }
            None if object.labels.get(CLAIM_LABEL).is_some() && self.is_manager(object) => {
                claim_of(view, object).map(|claim| Claim::new(Some(claim), "field spec.claimRef"))
            }
            _ => None,
        };
        claim.map(Claim::verified).into_iter().collect()
    }
}

fn claim_of(view: &View<'_>, composite: &Object) -> Option<Ref> {
    let facts = view.facts(composite)?;
    let [api_version, kind, namespace, name] = CLAIM.map(|path| facts.values.get(path));
    Some(GroupKind::from_api_version(api_version?, kind?).at(namespace?, name?))
}

fn entry(reference: &Value, default_namespace: &str) -> Option<Entry> {
    let namespace = Some(text(reference, "namespace")).filter(|own| !own.is_empty()).unwrap_or(default_namespace);
    let kind = GroupKind::from_api_version(text(reference, "apiVersion"), text(reference, "kind"));
    Entry::new(kind.at(namespace, text(reference, "name")), None)
}
