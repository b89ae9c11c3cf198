//! Giving rights to a test user, and taking them back.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::build::object;
use crate::{Api, Build, Cluster, Propagation, User, until};

/// The verbs of a reader.
pub const READ: &[&str] = &["get", "list", "watch"];

const RBAC: &str = "rbac.authorization.k8s.io/v1";
/// Each grant allows one made-up resource in this group, so that a review tells when that very grant is in force.
const MARKER_GROUP: &str = "grants.example.com";

/// An RBAC rule. The core group is `""`, and `"*"` matches anything.
pub fn rule(groups: &[&str], resources: &[&str], verbs: &[&str]) -> Value {
    json!({"apiGroups": groups, "resources": resources, "verbs": verbs})
}

/// Rights that a user has been given. Dropping this value leaves them in force.
pub struct Grant {
    api: Api,
    binding: Value,
    review: Value,
}

impl Cluster {
    /// Gives `user` the `rules` in one namespace, and waits until they are in force.
    pub fn grant_in(&self, namespace: &str, user: User, rules: &[Value]) -> Grant {
        Grant::new(self.api(), "Role", namespace, user, rules)
    }

    /// Gives `user` the `rules` everywhere, and waits until they are in force.
    pub fn grant_cluster_wide(&self, user: User, rules: &[Value]) -> Grant {
        Grant::new(self.api(), "ClusterRole", "", user, rules)
    }
}

impl Grant {
    fn new(api: Api, role_kind: &str, namespace: &str, user: User, rules: &[Value]) -> Self {
        static SERIAL: AtomicUsize = AtomicUsize::new(1);
        let name = format!("{}-{}", user.name(), SERIAL.fetch_add(1, Ordering::Relaxed));
        let rules = [rules, &[rule(&[MARKER_GROUP], &[&name], &["use"])]].concat();
        api.create(&object(RBAC, role_kind, namespace, &name).with(json!({"rules": rules})));
        let binding = api.create(&object(RBAC, &format!("{role_kind}Binding"), namespace, &name).with(json!({
            "roleRef": {"kind": role_kind, "name": name},
            "subjects": [{"kind": "User", "name": user.name()}],
        })));
        let marker = json!({"namespace": namespace, "group": MARKER_GROUP, "resource": name, "verb": "use"});
        let review = json!({
            "apiVersion": "authorization.k8s.io/v1",
            "kind": "SubjectAccessReview",
            "spec": {"user": user.name(), "resourceAttributes": marker},
        });
        let grant = Self { api, binding, review };
        until("the grant is in force", || grant.is_in_force());
        grant
    }

    /// Takes the rights away, and waits until they are gone.
    pub fn revoke(self) {
        self.api.delete(&self.binding, Propagation::Background);
        until("the grant is revoked", || !self.is_in_force());
    }

    fn is_in_force(&self) -> bool {
        self.api.create(&self.review)["status"]["allowed"] == true
    }
}
