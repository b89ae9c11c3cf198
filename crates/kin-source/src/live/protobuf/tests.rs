//! The layouts, against the rules and against a real server.

use kin_core::{Extractor, GroupKind, KindInfo, Rules, kinds};
use kin_testbed::build::{namespace, object};
use kin_testbed::{Build, User};
use serde_json::{Value, json};

use super::Layout;
use crate::live::{Cluster, Connection, Detail};

fn laid_out() -> [KindInfo; 2] {
    [(kinds::POD.clone(), "pods"), (GroupKind::new("apps", "ReplicaSet"), "replicasets")].map(|(kind, plural)| {
        let mut info = KindInfo::new(kind, "v1", true);
        info.plural = plural.into();
        info
    })
}

#[test]
fn the_layouts_have_all_that_the_built_in_rules_read() {
    let extractor = Extractor::new(Rules::builtin());
    for (info, layout) in laid_out().into_iter().zip([Layout::Pod, Layout::ReplicaSet]) {
        let lacking: Vec<_> = extractor.paths_of(&info.kind).into_iter().filter(|path| !layout.has(path)).collect();
        assert_eq!(Layout::of(&info, &extractor), Some(layout), "it lacks {lacking:?}");
    }
}

fn pod_spec() -> Value {
    let named = |name: &str| json!({"name": name, "optional": true});
    let key = |name: &str| named(name).with(json!({"key": "k"}));
    let container = |name: &str| {
        json!({
            "name": name,
            "image": "none",
            "env": [
                {"name": "PLAIN", "value": "x"},
                {"name": "A", "valueFrom": {"configMapKeyRef": key(&format!("{name}-a"))}},
                {"name": "B", "valueFrom": {"secretKeyRef": key(&format!("{name}-b"))}},
                {"name": "C", "valueFrom": {"secretKeyRef": {"name": "needed", "key": "k"}}},
            ],
            "envFrom": [{"configMapRef": named(&format!("{name}-c"))}, {"secretRef": named(&format!("{name}-d"))}],
        })
    };
    json!({
        "containers": [container("main")],
        "initContainers": [container("first")],
        "serviceAccountName": "account",
        "nodeName": "node",
        "imagePullSecrets": [{"name": "pull"}],
        "priorityClassName": "system-node-critical",
        "runtimeClassName": "sandbox",
        "resourceClaims": [{"name": "a", "resourceClaimName": "gpu"}, {"name": "b", "resourceClaimTemplateName": "gpus"}],
        "volumes": [
            {"name": "a", "secret": {"secretName": "e", "optional": true}},
            {"name": "b", "persistentVolumeClaim": {"claimName": "f"}},
            {"name": "c", "configMap": named("g")},
            {"name": "d", "projected": {"sources": [{"secret": named("h")}, {"configMap": named("i")}]}},
            {"name": "e", "csi": {"driver": "j.example.io", "nodePublishSecretRef": {"name": "k"}}},
            {"name": "f", "emptyDir": {}},
        ],
    })
}

fn pod_statuses() -> Vec<Value> {
    let container = |name: &str, state: Value| {
        let last = json!({"terminated": {"reason": "OOMKilled", "exitCode": 137}});
        json!([{"name": name, "image": "none", "imageID": "", "ready": false, "restartCount": 3, "state": state, "lastState": last}])
    };
    let waiting = || json!({"waiting": {"reason": "CrashLoopBackOff", "message": "a \"quoted\" cause"}});
    let ended = || json!({"terminated": {"reason": "Error", "exitCode": 1}});
    let condition = |name, status| json!([{"type": name, "status": status, "reason": "Because", "message": "of ü"}]);
    vec![
        json!({"phase": "Running", "conditions": condition("Ready", "True"), "observedGeneration": 1}),
        json!({"phase": "Running", "containerStatuses": container("main", waiting())}),
        json!({"phase": "Failed", "containerStatuses": container("main", ended())}),
        json!({"phase": "Pending", "initContainerStatuses": container("first", waiting())}),
        json!({"phase": "Failed", "initContainerStatuses": container("first", ended())}),
        json!({"phase": "Pending", "conditions": condition("PodScheduled", "False")}),
        json!({"phase": "Failed", "reason": "Evicted"}),
    ]
}

fn populate(cluster: &kin_testbed::Cluster) {
    let api = cluster.api();
    let owner = api.create(&namespace("n"));
    api.create(&object("node.k8s.io/v1", "RuntimeClass", "", "sandbox").with(json!({"handler": "sandbox"})));
    let patch = |path: String, patch: Value| {
        let reply = api.call("PATCH", &path, &[("Content-Type", "application/merge-patch+json")], Some(&patch));
        assert_eq!(reply.status, 200, "{}", reply.text());
    };
    let marked = |object: Value| {
        let object = object.controlled_by(&owner).with_finalizer("example.io/hold").with_label("empty", "");
        object.with_annotation("meta.helm.sh/release-name", "web")
    };
    let pod = |name: &str| api.create(&marked(object("v1", "Pod", "n", name)).with(json!({"spec": pod_spec()})));
    for (at, status) in pod_statuses().into_iter().enumerate() {
        pod(&format!("p{at}"));
        patch(format!("/api/v1/namespaces/n/pods/p{at}/status"), json!({"status": status}));
    }
    let debugger = json!([{"name": "debug", "image": "none", "envFrom": [{"secretRef": {"name": "debug"}}]}]);
    patch(
        "/api/v1/namespaces/n/pods/p0/ephemeralcontainers".into(),
        json!({"spec": {"ephemeralContainers": debugger}}),
    );
    api.delete(&pod("held"), kin_testbed::Propagation::Background);

    let failure = json!([{"type": "ReplicaFailure", "status": "True", "reason": "FailedCreate", "message": "quota"}]);
    let statuses = [
        (0, json!({"replicas": 0, "observedGeneration": 1})),
        (3, json!({"replicas": 3, "readyReplicas": 2, "observedGeneration": 1})),
        (3, json!({"replicas": 1, "conditions": failure})),
    ];
    for (at, (replicas, status)) in statuses.into_iter().enumerate() {
        let labels = json!({"app": "web"});
        let template = json!({"metadata": {"labels": labels}, "spec": pod_spec()});
        let spec = json!({"replicas": replicas, "selector": {"matchLabels": labels}, "template": template});
        api.create(&marked(object("apps/v1", "ReplicaSet", "n", &format!("r{at}"))).with(json!({"spec": spec})));
        patch(format!("/apis/apps/v1/namespaces/n/replicasets/r{at}/status"), json!({"status": status}));
    }
}

#[tokio::test]
#[ignore = "needs a control plane"]
async fn an_excerpt_gives_the_record_that_json_does() {
    let server = kin_testbed::Cluster::start();
    populate(&server);
    let connection =
        Connection { kubeconfig: Some(server.kubeconfig(User::Admin)), consistent: true, ..Connection::default() };
    let extractor = Extractor::new(Rules::builtin());
    let cluster = Cluster::new(&connection, extractor.clone(), Default::default()).await.unwrap();
    for (info, count) in laid_out().into_iter().zip([8, 3]) {
        let list = async |detail| cluster.list(&info, "n", detail).await.unwrap().objects;
        let mut expected = list(Detail::Facts).await;
        // Who added its finalizer is in no excerpt.
        expected.iter_mut().filter(|object| object.id.name == "held").for_each(|held| held.facts = None);
        assert_eq!(expected.len(), count);
        assert_eq!(list(Detail::Excerpt(Layout::of(&info, &extractor).unwrap())).await, expected);
    }
}
