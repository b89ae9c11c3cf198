//! Decodes one `PartialObjectMetadata` straight into a record.

use bytes::Bytes;
use jiff::Timestamp;
use kin_core::{GroupKind, Object, OwnerRef, Pairs, Rules, Str, Uid, shared};
use prost::Message;

use crate::live::request::{Failure, garbled};

pub(super) fn record(item: Bytes, kind: &GroupKind, rules: &Rules) -> Result<Object, Failure> {
    let metadata = Item::decode(item).map_err(garbled)?.metadata.ok_or_else(|| garbled(()))?;
    metadata.into_object(kind, rules).map_err(garbled)
}

#[derive(Message)]
struct Item {
    #[prost(message, tag = "1")]
    metadata: Option<ObjectMeta>,
}

/// Strings are declared as bytes, which borrow from the buffer, because most are dropped or fit in a `Str`.
#[derive(Message)]
struct ObjectMeta {
    #[prost(bytes = "bytes", tag = "1")]
    name: Bytes,
    #[prost(bytes = "bytes", tag = "3")]
    namespace: Bytes,
    #[prost(bytes = "bytes", tag = "5")]
    uid: Bytes,
    #[prost(bytes = "bytes", tag = "6")]
    resource_version: Bytes,
    #[prost(message, tag = "8")]
    created: Option<Time>,
    #[prost(message, tag = "9")]
    deleted: Option<Time>,
    #[prost(message, repeated, tag = "11")]
    labels: Vec<MapEntry>,
    #[prost(message, repeated, tag = "12")]
    annotations: Vec<MapEntry>,
    #[prost(message, repeated, tag = "13")]
    owners: Vec<OwnerReference>,
    #[prost(bytes = "bytes", repeated, tag = "14")]
    finalizers: Vec<Bytes>,
    #[prost(message, repeated, tag = "17")]
    managed_fields: Vec<ManagedFieldsEntry>,
}

#[derive(Message)]
struct Time {
    #[prost(int64, optional, tag = "1")]
    seconds: Option<i64>,
}

#[derive(Message)]
struct MapEntry {
    #[prost(bytes = "bytes", tag = "1")]
    key: Bytes,
    #[prost(bytes = "bytes", tag = "2")]
    value: Bytes,
}

#[derive(Message)]
struct OwnerReference {
    #[prost(bytes = "bytes", tag = "1")]
    kind: Bytes,
    #[prost(bytes = "bytes", tag = "3")]
    name: Bytes,
    #[prost(bytes = "bytes", tag = "4")]
    uid: Bytes,
    #[prost(bytes = "bytes", tag = "5")]
    api_version: Bytes,
    #[prost(bool, tag = "6")]
    controller: bool,
    #[prost(bool, tag = "7")]
    blocks: bool,
}

#[derive(Message)]
struct ManagedFieldsEntry {
    #[prost(bytes = "bytes", tag = "1")]
    manager: Bytes,
}

impl ObjectMeta {
    fn into_object(self, kind: &GroupKind, rules: &Rules) -> Result<Object, std::str::Utf8Error> {
        let time = |time: Option<Time>| Timestamp::from_second(time?.seconds?).ok();
        let mut object = Object::default();
        object.id = kind.at(str::from_utf8(&self.namespace)?, str::from_utf8(&self.name)?);
        object.uid = Uid::parse(str::from_utf8(&self.uid)?);
        object.resource_version = str::from_utf8(&self.resource_version)?.parse().unwrap_or(0);
        object.created = time(self.created);
        object.deleted = time(self.deleted);
        object.labels = pairs(self.labels.iter());
        object.marks = pairs(
            self.annotations.iter().filter(|entry| str::from_utf8(&entry.key).is_ok_and(|key| rules.is_mark(key))),
        );
        object.owners = shared(self.owners.iter().map(OwnerReference::to_owner).collect::<Result<_, _>>()?);
        object.finalizers = shared(self.finalizers.iter().map(lossy).collect());
        object.writers = shared(self.managed_fields.iter().map(|entry| lossy(&entry.manager)).collect());
        Ok(object)
    }
}

impl OwnerReference {
    fn to_owner(&self) -> Result<OwnerRef, std::str::Utf8Error> {
        Ok(OwnerRef {
            api_version: str::from_utf8(&self.api_version)?.into(),
            kind: str::from_utf8(&self.kind)?.into(),
            name: str::from_utf8(&self.name)?.into(),
            uid: Uid::parse(str::from_utf8(&self.uid)?),
            controller: self.controller,
            blocks: self.blocks,
        })
    }
}

fn pairs<'a>(entries: impl Iterator<Item = &'a MapEntry>) -> Pairs {
    entries.map(|entry| (lossy(&entry.key), lossy(&entry.value))).collect::<Vec<_>>().into()
}

/// The server stores any bytes that a protobuf client sends as an annotation.
fn lossy(bytes: &Bytes) -> Str {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into(), Str::new)
}
