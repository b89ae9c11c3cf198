//! Lists one place.

use std::collections::HashSet;

use bytes::Bytes;
use http::StatusCode;
use kin_core::{Document, Extractor, KindInfo, Object, Ref};
use serde_json::value::RawValue;

use super::protobuf::{Layout, ProtobufList};
use super::request::{Call, Decoder, Failure, JSON, garbled};
use super::{Cluster, paths};
use crate::json::{JsonStream, Piece};
use crate::recording::{Masked, masked};

/// Aggregated APIs may offer neither protobuf nor metadata alone.
const METADATA_LIST: &str = "application/vnd.kubernetes.protobuf;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,\
    application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";
const PROTOBUF: &str = "application/vnd.kubernetes.protobuf,application/json";

/// A consistent list can go to etcd, and pages bound what the server holds for it.
const PAGE_SIZE: usize = 5000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    Metadata,
    /// The facts, from the fields that a layout names. An object whose facts take more comes without any.
    Excerpt(Layout),
    Facts,
    /// The facts, and the manifest with its Secrets masked. The extractor must keep manifests.
    Manifest,
}

#[derive(Default)]
pub(crate) struct Page {
    pub(crate) objects: Vec<Object>,
    pub(crate) manifests: Masked,
    pub(crate) resource_version: u64,
    pub(super) continue_token: Option<String>,
}

impl Page {
    /// A list is sorted by name, so siblings are neighbours, and most of their metadata is the same.
    pub(super) fn push(&mut self, mut object: Object) {
        if let Some(neighbour) = self.objects.last() {
            object.share_with(neighbour);
        }
        self.objects.push(object);
    }
}

impl Cluster {
    /// All of a place, or a failure: never a part.
    pub(crate) async fn list(&self, info: &KindInfo, namespace: &str, detail: Detail) -> Result<Page, Failure> {
        self.list_with(info, namespace, detail, self.consistent).await
    }

    pub(crate) async fn list_with(
        &self,
        info: &KindInfo,
        namespace: &str,
        detail: Detail,
        consistent: bool,
    ) -> Result<Page, Failure> {
        tokio::select! {
            outcome = self.all_pages(info, namespace, detail, consistent) => outcome,
            failure = self.hung_conversion(info, namespace) => Err(failure),
        }
    }

    async fn all_pages(
        &self,
        info: &KindInfo,
        namespace: &str,
        detail: Detail,
        consistent: bool,
    ) -> Result<Page, Failure> {
        let page = |query: String| self.page(info, namespace, detail, query);
        let limit = format!("?limit={PAGE_SIZE}");
        let mut all = match page(if consistent { limit.clone() } else { "?resourceVersion=0".into() }).await {
            // Without its cache the server can still answer from etcd, or say what is wrong there now.
            Err(Failure::CacheUnready(_) | Failure::Conversion(_)) if !consistent => page(limit.clone()).await?,
            first => first?,
        };
        if all.continue_token.is_some()
            && let Some(whole) = self.cached_since(all.resource_version, info, namespace, detail).await
        {
            return Ok(whole);
        }
        let mut used = HashSet::new();
        while let Some(token) = all.continue_token.take() {
            if !used.insert(token.clone()) {
                return Err(garbled(()));
            }
            match page(format!("{limit}&continue={}", paths::escaped(&token))).await {
                Ok(next) => {
                    all.objects.extend(next.objects);
                    all.manifests.extend(next.manifests);
                    all.continue_token = next.continue_token;
                }
                // The token in the refusal would resume at a later version, and mix two states of the cluster.
                Err(Failure::Status(StatusCode::GONE)) => {
                    let whole = page(String::new()).await?;
                    return if whole.continue_token.is_none() { Ok(whole) } else { Err(garbled(())) };
                }
                Err(failure) => return Err(failure),
            }
        }
        Ok(all)
    }

    /// All of a place, no older than `version`, if the server's cache has got that far. Most servers that serve the
    /// first page of a consistent list from there still read the further ones from etcd, at several times the cost.
    async fn cached_since(&self, version: u64, info: &KindInfo, namespace: &str, detail: Detail) -> Option<Page> {
        // To ask for a version that the cache lacks would cost seconds. No object has this name.
        let nothing = "?resourceVersion=0&fieldSelector=metadata.name%3D.";
        let cache = self.page(info, namespace, Detail::Metadata, nothing.into()).await.ok()?;
        if version == 0 || cache.resource_version < version {
            return None;
        }
        let query = format!("?resourceVersion={version}&resourceVersionMatch=NotOlderThan");
        let whole = self.page(info, namespace, detail, query).await.ok()?;
        (whole.resource_version >= version && whole.continue_token.is_none()).then_some(whole)
    }

    /// A consistent read of one object that takes the right to list, instead of the right to get.
    pub(super) async fn list_one(&self, info: &KindInfo, id: &Ref, detail: Detail) -> Result<Object, Failure> {
        let name = id.name.replace('\\', r"\\").replace(',', r"\,").replace('=', r"\=");
        let query = format!("?fieldSelector=metadata.name%3D{}", paths::escaped(&name));
        let page = self.page(info, &id.namespace, detail, query).await?;
        let failure = if page.continue_token.is_some() { garbled(()) } else { Failure::NotFound };
        page.objects.into_iter().find(|object| object.id == *id).ok_or(failure)
    }

    /// The objects that fit a field selector.
    pub(super) async fn select(&self, info: &KindInfo, namespace: &str, fields: &str) -> Result<Vec<Ref>, Failure> {
        let page =
            self.page(info, namespace, Detail::Metadata, format!("?fieldSelector={}", paths::escaped(fields))).await?;
        let is_whole = page.continue_token.is_none();
        if is_whole { Ok(page.objects.into_iter().map(|object| object.id).collect()) } else { Err(garbled(())) }
    }

    pub(super) async fn page(
        &self,
        info: &KindInfo,
        namespace: &str,
        detail: Detail,
        query: String,
    ) -> Result<Page, Failure> {
        let (accept, layout) = match detail {
            Detail::Metadata => (METADATA_LIST, None),
            Detail::Excerpt(layout) => (PROTOBUF, Some(layout)),
            Detail::Facts | Detail::Manifest => (JSON, None),
        };
        let decoder = |content_type: &str| match content_type.contains("protobuf") {
            true => ListDecoder::Protobuf(ProtobufList::new(info, &self.extractor, layout)),
            false => ListDecoder::Json(JsonStream::default(), JsonList::new(info, &self.extractor, detail)),
        };
        self.send(&Call::get(&(paths::collection(info, namespace) + &query), accept), decoder).await
    }
}

/// The record of an object that the cluster sent. It has the kind that was asked for, whatever it calls itself.
pub(crate) fn record(mut document: Document, info: &KindInfo, extractor: &Extractor, detail: Detail) -> Object {
    if detail != Detail::Metadata {
        (document.api_version, document.kind) = (info.api_version().into(), info.kind.kind.clone());
        return extractor.object(document);
    }
    let mut object = document.metadata().clone();
    object.id.kind = info.kind.clone();
    object
}

pub(super) fn manifest(document: &Document, info: &KindInfo, detail: Detail) -> Option<(Ref, Box<RawValue>)> {
    let mut manifest = (detail == Detail::Manifest && document.body.is_object()).then(|| document.body.clone())?;
    manifest["apiVersion"] = info.api_version().into();
    manifest["kind"] = info.kind.kind.as_str().into();
    Some((Ref { kind: info.kind.clone(), ..document.metadata().id.clone() }, masked(manifest)))
}

enum ListDecoder<'a> {
    Protobuf(ProtobufList<'a>),
    Json(JsonStream, JsonList<'a>),
}

struct JsonList<'a> {
    info: &'a KindInfo,
    extractor: &'a Extractor,
    detail: Detail,
    page: Page,
    is_whole: bool,
}

impl<'a> JsonList<'a> {
    fn new(info: &'a KindInfo, extractor: &'a Extractor, detail: Detail) -> Self {
        Self { info, extractor, detail, page: Page::default(), is_whole: false }
    }

    fn add(&mut self, piece: Piece) {
        match piece {
            Piece::Item(item) => {
                self.page.manifests.extend(manifest(&item, self.info, self.detail));
                self.page.push(record(item, self.info, self.extractor, self.detail));
            }
            Piece::Document(list) => {
                self.is_whole = list.is_list && list.kind.ends_with("List");
                self.page.resource_version = list.metadata().resource_version;
                self.page.continue_token = list.continue_token().map(String::from);
                list.items.into_iter().for_each(|item| self.add(Piece::Item(item)));
            }
        }
    }
}

impl Decoder for ListDecoder<'_> {
    type Output = Page;

    fn feed(&mut self, chunk: Bytes) -> Result<(), Failure> {
        match self {
            Self::Protobuf(list) => list.feed(chunk),
            Self::Json(stream, list) => {
                stream.feed(&chunk, list.extractor, &mut |piece| list.add(piece)).map_err(garbled)
            }
        }
    }

    fn finish(self) -> Result<Page, Failure> {
        let page = match self {
            Self::Protobuf(list) => list.finish()?,
            Self::Json(stream, mut list) => {
                stream.finish(list.extractor, &mut |piece| list.add(piece)).map_err(garbled)?;
                list.is_whole.then_some(list.page).ok_or_else(|| garbled(()))?
            }
        };
        if page.objects.iter().any(|object| object.id.name.is_empty()) { Err(garbled(())) } else { Ok(page) }
    }
}
