//! Small random clusters in which much refers to much else, and random rights to them.

use kin_testbed::Build;
use kin_testbed::build::{Scope, crd, object};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::Rbac;

/// Names and namespaces are the same few words, so that Namespace objects and Helm releases fit in too.
pub(super) const NAMES: &[&str] = &["a", "b", "argocd"];

#[derive(Clone, Copy, Debug)]
pub(super) struct Kind {
    api_version: &'static str,
    name: &'static str,
    pub(super) resource: &'static str,
    is_namespaced: bool,
}

const fn kind(api_version: &'static str, name: &'static str, resource: &'static str, is_namespaced: bool) -> Kind {
    Kind { api_version, name, resource, is_namespaced }
}

const KINDS: &[Kind] = &[
    kind("apps/v1", "Deployment", "deployments", true),
    kind("v1", "Pod", "pods", true),
    kind("v1", "ConfigMap", "configmaps", true),
    kind("v1", "Secret", "secrets", true),
    kind("v1", "Service", "services", true),
    kind("v1", "PersistentVolumeClaim", "persistentvolumeclaims", true),
    kind("autoscaling/v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers", true),
    kind("argoproj.io/v1", "Application", "applications", true),
    kind("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "kustomizations", true),
    kind("v1", "PersistentVolume", "persistentvolumes", false),
    kind("v1", "Namespace", "namespaces", false),
    kind("v1", "Node", "nodes", false),
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Id {
    pub(super) kind: Kind,
    pub(super) namespace: &'static str,
    pub(super) name: &'static str,
}

#[derive(Clone, Debug)]
pub(super) struct Sketch {
    pub(super) id: Id,
    /// Each with whether it bears the right UID.
    owners: Vec<(Id, bool)>,
    /// What its body and its marks refer to.
    others: Vec<Id>,
    finalizer: Option<&'static str>,
    is_terminating: bool,
    mark: usize,
}

pub(super) fn id() -> impl Strategy<Value = Id> {
    (select(KINDS), select(NAMES), select(NAMES)).prop_map(|(kind, namespace, name)| Id {
        kind,
        namespace: if kind.is_namespaced { namespace } else { "" },
        name,
    })
}

pub(super) fn sketches() -> impl Strategy<Value = Vec<Sketch>> {
    let finalizers = &["example.com/hold", "foregroundDeletion", "resources-finalizer.argocd.argoproj.io"];
    let owners = vec((id(), prop::bool::weighted(0.85)), 0..3);
    let parts =
        (id(), owners, vec(id(), 6), prop::option::of(select(finalizers)), prop::bool::weighted(0.2), 0..6usize);
    let sketch = parts.prop_map(|(id, owners, others, finalizer, is_terminating, mark)| Sketch {
        id,
        owners,
        others,
        finalizer,
        is_terminating,
        mark,
    });
    vec(sketch, 30..90)
}

pub(super) fn rbac() -> impl Strategy<Value = Rbac> {
    let resources: Vec<_> = KINDS.iter().map(|kind| kind.resource).chain(["*"]).collect();
    let list = (select(resources), select(&["", "", "a", "a", "b", "argocd"]));
    let lists = btree_set(list.prop_filter("some is hidden", |grant| *grant != ("*", "")), 0..20);
    let get = id().prop_map(|id| (id.kind.resource, id.namespace_in_reviews(), id.name.to_owned()));
    (lists, btree_set(get, 0..4)).prop_map(|(lists, gets)| Rbac { lists, gets })
}

/// Discovery is open to every caller, so two clusters that are to look alike serve the same kinds.
pub(super) fn definitions() -> [Value; 2] {
    [
        crd("argoproj.io", "Application", Scope::Namespaced),
        crd("kustomize.toolkit.fluxcd.io", "Kustomization", Scope::Namespaced),
    ]
}

impl Id {
    fn namespace_in_reviews(self) -> &'static str {
        if self.kind.name == "Namespace" { self.name } else { self.namespace }
    }

    pub(super) fn is_listable(self, rbac: &Rbac) -> bool {
        rbac.lists(self.kind.resource, self.namespace)
    }

    pub(super) fn is_readable(self, rbac: &Rbac) -> bool {
        self.is_listable(rbac) || rbac.gets(self.kind.resource, self.namespace_in_reviews(), self.name)
    }

    fn uid(self) -> String {
        format!("{}-{}-{}", self.kind.name, self.namespace, self.name)
    }

    fn group(self) -> &'static str {
        kin_core::split_api_version(self.kind.api_version).0
    }
}

impl Sketch {
    pub(super) fn manifest(&self) -> Value {
        let Id { kind, namespace, name } = self.id;
        let mut manifest = object(kind.api_version, kind.name, namespace, name).with_uid(&self.id.uid());
        for (at, (owner, is_right)) in self.owners.iter().enumerate() {
            let nearby = Id { namespace: if owner.kind.is_namespaced { namespace } else { "" }, ..*owner };
            manifest = manifest.with_reference(json!({
                "apiVersion": owner.kind.api_version, "kind": owner.kind.name, "name": owner.name,
                "uid": if *is_right { nearby.uid() } else { owner.uid() },
                "controller": at == 0, "blockOwnerDeletion": true,
            }));
        }
        if let Some(finalizer) = self.finalizer {
            manifest = manifest.with_finalizer(finalizer);
        }
        if self.is_terminating {
            manifest["metadata"]["deletionTimestamp"] = "2020-01-01T00:00:00Z".into();
        }
        self.marked(manifest.with_label("app", self.others[0].name)).with(self.body())
    }

    fn marked(&self, manifest: Value) -> Value {
        let (id, first, second) = (self.id, self.others[0].name, self.others[1].name);
        match self.mark {
            0 => {
                let tracking = format!("{first}:{}/{}:{}/{}", id.group(), id.kind.name, id.namespace, id.name);
                manifest.with_annotation("argocd.argoproj.io/tracking-id", &tracking)
            }
            1 => manifest
                .with_label("kustomize.toolkit.fluxcd.io/name", first)
                .with_label("kustomize.toolkit.fluxcd.io/namespace", second),
            2 => manifest
                .with_label("app.kubernetes.io/managed-by", "Helm")
                .with_annotation("meta.helm.sh/release-name", first)
                .with_annotation("meta.helm.sh/release-namespace", second),
            3 => manifest.with_label("owner", "helm").with_label("name", first).with_label("version", "1"),
            _ => manifest,
        }
    }

    fn body(&self) -> Value {
        let [first, second, third] = [0, 1, 2].map(|at| self.others[at].name);
        let volumes = json!([
            {"name": "a", "secret": {"secretName": first}},
            {"name": "b", "configMap": {"name": second}},
            {"name": "c", "persistentVolumeClaim": {"claimName": third}},
        ]);
        let listed =
            |id: &Id| json!({"group": id.group(), "kind": id.kind.name, "namespace": id.namespace, "name": id.name});
        let entry = |id: &Id| json!({"id": format!("{}_{}_{}_{}", id.namespace, id.name, id.group(), id.kind.name)});
        match self.id.kind.name {
            "Deployment" => json!({"spec": {"replicas": 2, "template": {"spec": {"volumes": volumes}}}}),
            "Pod" => json!({"spec": {"nodeName": first, "volumes": volumes}, "status": {"phase": "Running"}}),
            "Service" => json!({"spec": {"selector": {"app": first}}}),
            "PersistentVolumeClaim" => json!({"spec": {"volumeName": first}, "status": {"phase": "Bound"}}),
            "PersistentVolume" => json!({"spec": {
                "persistentVolumeReclaimPolicy": "Delete",
                "claimRef": {"namespace": first, "name": second, "uid": format!("PersistentVolumeClaim-{first}-{second}")},
            }}),
            "HorizontalPodAutoscaler" => {
                json!({"spec": {"scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": first}}})
            }
            "Application" => json!({
                "spec": {"destination": {"server": "https://kubernetes.default.svc", "namespace": first}},
                "status": {"resources": self.others.iter().map(listed).collect::<Vec<_>>()},
            }),
            "Kustomization" => json!({
                "spec": {"prune": true},
                "status": {"inventory": {"entries": self.others.iter().map(entry).collect::<Vec<_>>()}},
            }),
            _ => json!({}),
        }
    }
}
