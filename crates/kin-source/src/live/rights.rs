//! Creates reviews, and finds out with them what kin's own account may list.

use futures_util::future::join_all;
use kin_core::{Catalog, KindInfo, Str};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Cluster;
use super::request::{Call, Failure, JSON, garbled};

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Rules {
    resource_rules: Option<Vec<Rule>>,
    /// An authorizer other than RBAC, as on managed clusters, may allow more.
    incomplete: bool,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Rule {
    verbs: Vec<Str>,
    api_groups: Vec<Str>,
    resources: Vec<Str>,
    resource_names: Vec<Str>,
}

impl Rule {
    fn allows_listing(&self, info: &KindInfo) -> bool {
        let has = |words: &[Str], word: &str| words.iter().any(|own| own == word || own == "*");
        self.resource_names.is_empty()
            && has(&self.verbs, "list")
            && has(&self.api_groups, &info.kind.group)
            && has(&self.resources, &info.plural)
    }
}

impl Cluster {
    /// A review that fails counts as a refusal. `*` stands for every group or resource.
    pub(super) async fn may_list(&self, group: &str, resource: &str, namespace: &str) -> bool {
        self.review_listing(group, resource, namespace).await.unwrap_or(false)
    }

    async fn review_listing(&self, group: &str, resource: &str, namespace: &str) -> Result<bool, Failure> {
        let attributes = json!({"verb": "list", "group": group, "resource": resource, "namespace": namespace});
        let status = self.review("SelfSubjectAccessReview", json!({"resourceAttributes": attributes})).await;
        status.map(|status| status["allowed"] == true)
    }

    /// For an account without a wildcard right, which can still have been given every kind by name.
    pub(super) async fn lacks_some_kind(&self, catalog: &Catalog) -> bool {
        if !self.may_list("", "secrets", "").await {
            return true;
        }
        let kinds = catalog.iter().filter(|info| info.is_tracked());
        join_all(kinds.map(|info| self.may_list(&info.kind.group, &info.plural, ""))).await.contains(&false)
    }

    /// Which of these kinds are worth trying to list in a namespace.
    pub(crate) async fn listable<'a>(&self, namespace: &str, wanted: &'a [KindInfo]) -> Vec<&'a KindInfo> {
        let status = self.review("SelfSubjectRulesReview", json!({"namespace": namespace})).await;
        // A review that failed is no refusal, and only the lists themselves can tell.
        let Some(rules) = status.ok().and_then(|status| Rules::deserialize(status).ok()) else {
            return wanted.iter().collect();
        };
        let by_rule = |info: &&KindInfo| rules.resource_rules.iter().flatten().any(|rule| rule.allows_listing(info));
        // Trying every kind in every namespace would take thousands of requests, so Pods stand for the rest.
        let may_have_more = rules.incomplete && self.review_listing("", "pods", namespace).await.unwrap_or(true);
        wanted.iter().filter(|info| may_have_more || by_rule(info)).collect()
    }

    pub(super) async fn review(&self, kind: &str, spec: Value) -> Result<Value, Failure> {
        self.create_review("authorization.k8s.io", kind, &spec).await
    }

    /// Creates a review, which the server answers and does not store, and returns its status.
    pub(crate) async fn create_review(&self, group: &str, kind: &str, spec: &Value) -> Result<Value, Failure> {
        let path = format!("/apis/{group}/v1/{}s", kind.to_lowercase());
        let review = json!({"apiVersion": format!("{group}/v1"), "kind": kind, "spec": spec});
        let reply: Value = self.json(Call { path: &path, accept: JSON, body: Some(&review) }).await?;
        reply.get("status").cloned().ok_or_else(|| garbled(()))
    }
}
