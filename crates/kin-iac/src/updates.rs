//! The updates that are known to delete things, though a plan does not say which.

use kin_core::Warning;

use crate::Resource;
use crate::json::Json;
use crate::resource::KubernetesObject;

/// `after` is the resource's object as the update leaves it.
pub(crate) fn warning(resource: &Resource, after: Option<KubernetesObject>) -> Option<Warning> {
    let (before, after) = (resource.kubernetes.as_ref()?, after.unwrap_or_default());
    let may_shrink = match (before.replicas, after.replicas) {
        (Some(before), Some(after)) => after < before,
        (before, after) => before != after,
    };
    let danger = if before.is("helm.sh", "Release") {
        "upgrades a Helm release, which deletes what its chart no longer renders"
    } else if may_shrink && (before.deletes_scaled_claims || after.deletes_scaled_claims) {
        "may scale down a StatefulSet with whenScaled: Delete, which deletes claims"
    } else {
        return None;
    };
    let message = format!("the update of {} {danger}; plan the manifests to see what goes", resource.id);
    Some(Warning::about(&resource.id, "update_may_delete", message))
}

/// Reads the `spec` of a StatefulSet's manifest.
pub(crate) fn deletes_scaled_claims(spec: Json) -> bool {
    spec.get("persistentVolumeClaimRetentionPolicy").get("whenScaled").text().as_deref() == Some("Delete")
}
