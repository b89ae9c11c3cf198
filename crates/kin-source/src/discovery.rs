//! Reads discovery documents, from a cluster or a dump, into kinds.

use kin_core::{Catalog, GroupKind, KindInfo, Str, split_api_version};
use serde::Deserialize;

/// An `APIResourceList`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ResourceList {
    group_version: String,
    resources: Option<Vec<Resource>>,
}

/// One of `versions` in an `APIGroupDiscovery`.
#[derive(Deserialize)]
pub(crate) struct GroupVersion {
    version: String,
    freshness: Option<String>,
    resources: Option<Vec<Resource>>,
}

/// A resource in either form of discovery.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Resource {
    #[serde(alias = "resource")]
    name: Str,
    #[serde(alias = "singularResource")]
    singular_name: Option<Str>,
    short_names: Option<Vec<Str>>,
    categories: Option<Vec<Str>>,
    verbs: Option<Vec<Str>>,
    kind: Option<Str>,
    response_kind: Option<ResponseKind>,
    namespaced: Option<bool>,
    scope: Option<Str>,
}

#[derive(Deserialize)]
struct ResponseKind {
    kind: Option<Str>,
}

impl ResourceList {
    pub(crate) fn add_to(self, catalog: &mut Catalog) {
        let (group, version) = split_api_version(&self.group_version);
        add_resources(catalog, group, version, self.resources);
    }
}

impl GroupVersion {
    pub(crate) fn add_to(self, catalog: &mut Catalog, group: &str) {
        if self.freshness.as_deref() == Some("Stale") {
            catalog.mark_unavailable(group, &self.version);
        } else {
            add_resources(catalog, group, &self.version, self.resources);
        }
    }
}

fn add_resources(catalog: &mut Catalog, group: &str, version: &str, resources: Option<Vec<Resource>>) {
    for resource in resources.into_iter().flatten().filter(|resource| !resource.name.contains('/')) {
        let Some(kind) = resource.kind.or(resource.response_kind.and_then(|response| response.kind)) else { continue };
        let namespaced = resource.namespaced.unwrap_or(resource.scope.as_deref() == Some("Namespaced"));
        let has = |verb: &str| resource.verbs.iter().flatten().any(|own| own == verb);
        let mut info = KindInfo::new(GroupKind::new(group, kind), version, namespaced);
        info.watchable = has("list") && has("watch");
        info.plural = resource.name;
        info.singular = resource.singular_name.filter(|name| !name.is_empty()).unwrap_or(info.singular);
        info.short_names = resource.short_names.unwrap_or_default();
        info.categories = resource.categories.unwrap_or_default();
        // Two resources can answer with one kind, and the one that stores it is the one that can be watched.
        if info.watchable && catalog.get(&info.kind).is_some_and(|known| !known.watchable) {
            catalog.insert(info);
        } else {
            catalog.merge(info);
        }
    }
}
