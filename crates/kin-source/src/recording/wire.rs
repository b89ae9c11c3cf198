//! An object's record, spelled as Kubernetes spells metadata.

use std::collections::BTreeMap;

use jiff::Timestamp;
use kin_core::{Catalog, GroupKind, Object, OwnerRef, Pairs, Ref, Str, Uid, shared};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct WireObject {
    api_version: Str,
    kind: Str,
    metadata: Metadata,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    name: Str,
    #[serde(default, skip_serializing_if = "Str::is_empty")]
    namespace: Str,
    #[serde(skip_serializing_if = "Option::is_none")]
    uid: Option<Uid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resource_version: Option<Str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    creation_timestamp: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deletion_timestamp: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    labels: BTreeMap<Str, Str>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    annotations: BTreeMap<Str, Str>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    owner_references: Vec<Owner>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    finalizers: Vec<Str>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    managed_fields: Vec<Writer>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Owner {
    api_version: Str,
    kind: Str,
    name: Str,
    #[serde(skip_serializing_if = "Option::is_none")]
    uid: Option<Uid>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    controller: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    block_owner_deletion: bool,
}

#[derive(Serialize, Deserialize)]
struct Writer {
    manager: Str,
}

impl WireObject {
    /// The coordinates alone.
    pub(super) fn naming(id: &Ref, catalog: &Catalog) -> Self {
        let unserved = || if id.kind.group.is_empty() { "v1".into() } else { format!("{}/v1", id.kind.group) };
        Self {
            api_version: catalog.get(&id.kind).map_or_else(unserved, |info| info.api_version()).into(),
            kind: id.kind.kind.clone(),
            metadata: Metadata { name: id.name.clone(), namespace: id.namespace.clone(), ..Metadata::default() },
        }
    }

    pub(super) fn new(object: &Object, catalog: &Catalog) -> Self {
        let map = |pairs: &Pairs| pairs.iter().map(|(key, value)| (key.into(), value.into())).collect();
        let named = Self::naming(&object.id, catalog);
        let metadata = Metadata {
            uid: object.uid.clone(),
            resource_version: (object.resource_version != 0).then(|| object.resource_version.to_string().into()),
            creation_timestamp: object.created,
            deletion_timestamp: object.deleted,
            labels: map(&object.labels),
            annotations: map(&object.marks),
            owner_references: object.owners.iter().cloned().map(Owner::from).collect(),
            finalizers: object.finalizers.to_vec(),
            managed_fields: object.writers.iter().cloned().map(|manager| Writer { manager }).collect(),
            ..named.metadata
        };
        Self { metadata, ..named }
    }
}

impl From<WireObject> for Object {
    fn from(WireObject { api_version, kind, metadata }: WireObject) -> Self {
        let mut object = Self::default();
        object.id = GroupKind::from_api_version(&api_version, kind).at(metadata.namespace, metadata.name);
        object.uid = metadata.uid;
        object.resource_version = metadata.resource_version.and_then(|version| version.parse().ok()).unwrap_or(0);
        object.created = metadata.creation_timestamp;
        object.deleted = metadata.deletion_timestamp;
        object.labels = Vec::from_iter(metadata.labels).into();
        object.marks = Vec::from_iter(metadata.annotations).into();
        object.owners = shared(metadata.owner_references.into_iter().map(OwnerRef::from).collect());
        object.finalizers = shared(metadata.finalizers);
        object.writers = shared(metadata.managed_fields.into_iter().map(|writer| writer.manager).collect());
        object
    }
}

impl From<OwnerRef> for Owner {
    fn from(OwnerRef { api_version, kind, name, uid, controller, blocks }: OwnerRef) -> Self {
        Self { api_version, kind, name, uid, controller, block_owner_deletion: blocks }
    }
}

impl From<Owner> for OwnerRef {
    fn from(Owner { api_version, kind, name, uid, controller, block_owner_deletion }: Owner) -> Self {
        Self { api_version, kind, name, uid, controller, blocks: block_owner_deletion }
    }
}
