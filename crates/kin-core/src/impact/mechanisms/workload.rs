//! Controllers bring back what they control.

use crate::extract::kept::{PHASE, REPLICAS, REVISION_MARK};
use crate::impact::mechanism::{Context, Mechanism, Recreator};
use crate::{Catalog, Object};

pub(super) struct Workloads;

impl Mechanism for Workloads {
    fn recreator(&self, context: &Context<'_>, object: &Object) -> Option<Recreator> {
        let (reference, _) = context.view.apart(|| Some(context.view.resolve(object, object.controller()?)));
        let controller = reference?.owner.filter(|controller| controller.deleted.is_none())?;
        let is_certain = Catalog::is_builtin(&controller.id.kind);
        (!is_certain || recreates(context, &controller, object))
            .then(|| Recreator { by: controller.id.clone(), is_certain })
    }
}

fn recreates(context: &Context<'_>, controller: &Object, object: &Object) -> bool {
    match (controller.id.kind.kind.as_str(), object.id.kind.kind.as_str()) {
        ("ReplicaSet" | "ReplicationController" | "StatefulSet", "Pod") => object.deleted.is_none(),
        // A DaemonSet has nowhere to put a Pod whose Node goes.
        ("DaemonSet", "Pod") => !runs_on_subject(context, object),
        ("Job", "Pod") => !has_finished(context, object),
        ("Deployment", "ReplicaSet") => is_current(context, controller, object),
        ("Service", "EndpointSlice") | ("Node", "Pod") => true,
        _ => false,
    }
}

fn runs_on_subject(context: &Context<'_>, pod: &Object) -> bool {
    let node = context.value(pod, crate::extract::kept::NODE_NAME);
    node.is_some_and(|node| context.is_subject(&crate::kinds::NODE.at("", node)))
}

/// An old revision is only history.
fn is_current(context: &Context<'_>, deployment: &Object, replica_set: &Object) -> bool {
    match (deployment.marks.get(REVISION_MARK), replica_set.marks.get(REVISION_MARK)) {
        (Some(current), Some(own)) => current == own,
        _ => !is_scaled_to_zero(context, replica_set),
    }
}

pub(in crate::impact) fn has_finished(context: &Context<'_>, pod: &Object) -> bool {
    matches!(context.value(pod, PHASE).as_deref(), Some("Succeeded" | "Failed"))
}

pub(in crate::impact) fn is_scaled_to_zero(context: &Context<'_>, replica_set: &Object) -> bool {
    context.value(replica_set, REPLICAS).is_some_and(|replicas| replicas == "0")
}
