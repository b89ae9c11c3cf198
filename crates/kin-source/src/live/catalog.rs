//! Asks the cluster which kinds it serves.

use futures_util::future::{join_all, try_join};
use kin_core::{Catalog, Str, split_api_version};
use serde::Deserialize;

use super::Cluster;
use super::request::{Call, Failure, JSON, garbled};
use crate::discovery::{GroupVersion, ResourceList};

const AGGREGATED: &str = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,\
    application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList,application/json";

/// The reply to `/api` or `/apis`: `items` when it is aggregated, else `versions` or `groups`.
#[derive(Deserialize)]
struct Root {
    kind: String,
    items: Option<Vec<AggregatedGroup>>,
    versions: Option<Vec<String>>,
    groups: Option<Vec<LegacyGroup>>,
}

#[derive(Deserialize)]
struct AggregatedGroup {
    #[serde(default)]
    metadata: Named,
    versions: Option<Vec<GroupVersion>>,
}

#[derive(Default, Deserialize)]
struct Named {
    #[serde(default)]
    name: Str,
}

#[derive(Deserialize)]
struct LegacyGroup {
    /// The preferred version comes first.
    versions: Vec<LegacyVersion>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LegacyVersion {
    group_version: String,
}

impl Cluster {
    pub(crate) async fn discover(&self) -> Result<Catalog, Failure> {
        let root = |path| self.json::<Root>(Call::get(path, AGGREGATED));
        let (core, others) = try_join(root("/api"), root("/apis")).await?;
        let mut found = Catalog::default();
        for root in [core, others] {
            if !["APIGroupDiscoveryList", "APIVersions", "APIGroupList"].contains(&root.kind.as_str()) {
                return Err(garbled(()));
            }
            for group in root.items.into_iter().flatten() {
                group.versions.into_iter().flatten().for_each(|v| v.add_to(&mut found, &group.metadata.name));
            }
            let of_groups = root.groups.into_iter().flatten().flat_map(|group| group.versions).map(|v| v.group_version);
            self.discover_one_by_one(root.versions.into_iter().flatten().chain(of_groups).collect(), &mut found).await;
        }
        let mut catalog = found.clone();
        for mut info in found.iter().cloned() {
            info.versions_known = true;
            catalog.insert(info);
        }
        catalog.close();
        Ok(catalog)
    }

    /// For servers before Kubernetes 1.27.
    async fn discover_one_by_one(&self, api_versions: Vec<String>, catalog: &mut Catalog) {
        let lists = api_versions.iter().map(|api_version| async move {
            self.json::<ResourceList>(Call::get(&super::paths::api(api_version), JSON)).await
        });
        for (api_version, list) in api_versions.iter().zip(join_all(lists).await) {
            let (group, version) = split_api_version(api_version);
            match list {
                Ok(list) => list.add_to(catalog),
                Err(_) => catalog.mark_unavailable(group, version),
            }
        }
    }
}
