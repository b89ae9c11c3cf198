//! Reads single objects, and the bodies of many.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use futures_util::future::join_all;
use kin_core::{Fetched, Graph, KindInfo, Object, Reading, Ref, Str};
use serde::de::DeserializeSeed;
use serde_json::Value;

use super::list::{Detail, record};
use super::protobuf::Layout;
use super::request::{Call, Failure, JSON, METADATA, Whole};
use super::{Cluster, MAX_CONCURRENT_REQUESTS, paths};

/// A list is worth it when at least one in so many of its objects is wanted.
const LIST_WHEN_ONE_IN: usize = 10;

/// Objects of one kind whose bodies are wanted.
pub(crate) struct BodyBatch {
    info: KindInfo,
    ids: Vec<Ref>,
    /// The namespace to list, empty for all, when that is cheaper than reading each.
    list: Option<Str>,
}

/// Groups the wanted bodies into the fewest requests that do not fetch much else.
pub(crate) fn batches(graph: &Graph, ids: Vec<Ref>) -> Vec<BodyBatch> {
    // Single reads that all go out at once take no longer than one, so then a list must fetch nothing else.
    let one_in = if ids.len() <= MAX_CONCURRENT_REQUESTS { 1 } else { LIST_WHEN_ONE_IN };
    let mut by_kind: BTreeMap<_, BTreeMap<Str, Vec<Ref>>> = BTreeMap::new();
    for id in ids {
        by_kind.entry(id.kind.clone()).or_default().entry(id.namespace.clone()).or_default().push(id);
    }
    let mut batches = Vec::new();
    for (kind, by_namespace) in by_kind {
        let info = graph.catalog.get(&kind).cloned().unwrap_or_default();
        let batch = |ids: Vec<Ref>, namespace: Str| {
            let pays = ids.len() > 1
                && graph.coverage.reading(&kind, &namespace) == Some(Reading::Listed)
                && graph.objects(&kind, &namespace).nth(ids.len() * one_in).is_none();
            BodyBatch { info: info.clone(), ids, list: pays.then_some(namespace) }
        };
        let everywhere = batch(by_namespace.values().flatten().cloned().collect(), Str::default());
        if by_namespace.len() > 1 && everywhere.list.is_some() {
            batches.push(everywhere);
        } else {
            batches.extend(by_namespace.into_iter().map(|(namespace, ids)| batch(ids, namespace)));
        }
    }
    batches
}

impl Cluster {
    /// A consistent read of one object.
    pub(crate) async fn get(&self, info: &KindInfo, id: &Ref, detail: Detail) -> Fetched {
        let Some(path) = paths::object(info, &id.namespace, &id.name) else { return Fetched::Absent };
        let call = Call::get(&path, if detail == Detail::Metadata { METADATA } else { JSON });
        let parse = |reply: &[u8]| self.extractor.seed().deserialize(&mut serde_json::Deserializer::from_slice(reply));
        let outcome = match self.send(&call, |_| Whole::new(parse)).await {
            // A role can allow `list` without `get`.
            Err(Failure::Forbidden) => self.list_one(info, id, detail).await,
            reply => reply.map(|document| record(document, info, &self.extractor, detail)),
        };
        match outcome {
            Ok(object) if object.id == *id => Fetched::Found(Arc::new(object)),
            Err(Failure::NotFound) => Fetched::Absent,
            Err(Failure::Forbidden) => Fetched::Denied,
            _ => Fetched::Failed,
        }
    }

    pub(crate) async fn bodies(&self, batch: BodyBatch) -> Vec<(Ref, Fetched)> {
        let BodyBatch { info, ids, list } = batch;
        let listed = match list {
            Some(namespace) => self.list_bodies(&info, &namespace).await,
            None => Ok(Vec::new()),
        };
        let mut listed: HashMap<_, _> = match listed {
            Ok(objects) => objects.into_iter().map(|object| (object.id.clone(), object)).collect(),
            Err(Failure::Forbidden) => return ids.into_iter().map(|id| (id, Fetched::Denied)).collect(),
            Err(_) => return ids.into_iter().map(|id| (id, Fetched::Failed)).collect(),
        };
        let (mut bodies, mut unlisted) = (Vec::new(), Vec::new());
        for id in ids {
            match listed.remove(&id) {
                Some(object) => bodies.push((id, Fetched::Found(Arc::new(object)))),
                // A list can come from a cache that is behind, so it does not prove that an object went.
                None => unlisted.push(id),
            }
        }
        let fetched = join_all(unlisted.iter().map(|id| self.get(&info, id, Detail::Facts))).await;
        bodies.extend(unlisted.into_iter().zip(fetched));
        bodies
    }

    /// The objects of a place with their facts, but for a few that are better read singly.
    async fn list_bodies(&self, info: &KindInfo, namespace: &str) -> Result<Vec<Object>, Failure> {
        if let Some(layout) = Layout::of(info, &self.extractor) {
            let mut objects = self.list(info, namespace, Detail::Excerpt(layout)).await?.objects;
            let all = objects.len();
            objects.retain(|object| object.facts.is_some());
            if all - objects.len() <= all / LIST_WHEN_ONE_IN {
                return Ok(objects);
            }
        }
        Ok(self.list(info, namespace, Detail::Facts).await?.objects)
    }

    /// The whole manifest, Secret values included.
    pub(crate) async fn manifest(&self, info: &KindInfo, id: &Ref) -> Result<Value, Failure> {
        let path = paths::object(info, &id.namespace, &id.name).ok_or(Failure::NotFound)?;
        self.json(Call::get(&path, JSON)).await
    }
}
