//! Reads the `managedFields` of every object of a kind, which the graph does not keep.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use futures_util::future::try_join_all;
use kin_core::{GroupKind, KindInfo, Reading};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::Source;
use crate::live::Cluster;
use crate::live::paths;
use crate::live::request::{Call, Failure, garbled};
use crate::source::Backing;

const METADATA_LIST: &str = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";
const PAGE_SIZE: usize = 2000;

#[derive(Debug, thiserror::Error)]
#[error("cannot read the managedFields of {kind}: {cause}")]
pub struct ManagedFieldsError {
    kind: GroupKind,
    cause: String,
}

#[derive(Deserialize)]
struct Page {
    metadata: PageMetadata,
    items: Option<Vec<Item>>,
}

#[derive(Deserialize)]
struct PageMetadata {
    #[serde(default, rename = "continue")]
    token: String,
}

#[derive(Deserialize)]
struct Item {
    metadata: Metadata,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    managed_fields: Option<Vec<Entry>>,
}

/// Without its time, which is all that tells most objects of a kind apart.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    manager: Option<String>,
    fields_v1: Option<Box<RawValue>>,
}

impl Source {
    /// For each object of a kind that has been listed, in a namespace or in all when it is empty: its `apiVersion`,
    /// `kind`, and the managers and fields of its `managedFields`. Files have only those that they were told to keep.
    pub async fn managed_fields(
        &self,
        kind: &GroupKind,
        namespace: &str,
    ) -> Result<Vec<Arc<Value>>, ManagedFieldsError> {
        let Some(info) = self.graph.catalog.get(kind) else { return Ok(Vec::new()) };
        let namespace = if info.namespaced { namespace } else { "" };
        let objects = self.graph.objects(kind, namespace);
        match &self.backing {
            Backing::Files(kept) => {
                let items = objects.filter_map(|object| serde_json::from_str(kept.get(&object.id)?).ok());
                let mut outlines = Outlines::new(info);
                Ok(items.map(|item| outlines.of(&item)).collect())
            }
            Backing::Cluster(cluster) => {
                let is_listable = self.graph.coverage.reading(kind, namespace) == Some(Reading::Listed);
                let places: BTreeSet<&str> =
                    objects.map(|o| if is_listable { namespace } else { &o.id.namespace }).collect();
                let lists = try_join_all(places.into_iter().map(|namespace| list(cluster, info, namespace))).await;
                let error = |failure: Failure| ManagedFieldsError { kind: kind.clone(), cause: failure.to_string() };
                Ok(lists.map_err(error)?.concat())
            }
        }
    }
}

async fn list(cluster: &Cluster, info: &KindInfo, namespace: &str) -> Result<Vec<Arc<Value>>, Failure> {
    let first = format!("{}?limit={PAGE_SIZE}", paths::collection(info, namespace));
    let (mut all, mut outlines, mut used) = (Vec::new(), Outlines::new(info), HashSet::new());
    let mut path = first.clone();
    loop {
        let page: Page = cluster.json(Call::get(&path, METADATA_LIST)).await?;
        all.extend(page.items.iter().flatten().map(|item| outlines.of(item)));
        if page.metadata.token.is_empty() {
            return Ok(all);
        }
        path = format!("{first}&continue={}", paths::escaped(&page.metadata.token));
        if !used.insert(page.metadata.token) {
            return Err(garbled(()));
        }
    }
}

/// Objects that are written alike share one value, so that memory follows the variety of a kind and not its size.
struct Outlines<'a> {
    info: &'a KindInfo,
    by_text: HashMap<String, Arc<Value>>,
}

impl<'a> Outlines<'a> {
    fn new(info: &'a KindInfo) -> Self {
        Self { info, by_text: HashMap::new() }
    }

    fn of(&mut self, item: &Item) -> Arc<Value> {
        let outline = |text: &String| {
            let metadata: Value = serde_json::from_str(text).unwrap_or_default();
            Arc::new(json!({"apiVersion": self.info.api_version(), "kind": self.info.kind.kind, "metadata": metadata}))
        };
        let text = serde_json::to_string(&item.metadata).expect("names and raw JSON can always be written");
        self.by_text.entry(text).or_insert_with_key(outline).clone()
    }
}
