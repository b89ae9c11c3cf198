//! The objects of one synthetic application, sized like those of a typical web service.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::Synthetic;
use crate::Build;
use crate::build::{noise, object};

const REPLICAS: usize = 10;
const CONFIG_BYTES: usize = 3000;
const SECRET_BYTES: usize = 2000;

/// Owners come before their dependents.
pub(super) fn objects(cluster: Synthetic, index: usize) -> Vec<Value> {
    let (namespace, app) = (cluster.namespace_of(index), format!("app-{index}"));
    let labels = json!({"app.kubernetes.io/name": app, "app.kubernetes.io/part-of": namespace, "track": "stable"});
    let pod_spec = pod_spec(&app);
    let part = |api_version: &str, kind: &str, suffix: &str, body: Value| {
        let mut part = body.with(object(api_version, kind, &namespace, &format!("{app}{suffix}")));
        part["metadata"]["labels"] = labels.clone();
        part
    };
    let workload = |kind, suffix, replicas: usize| {
        let template = json!({"metadata": {"labels": labels}, "spec": pod_spec});
        let spec = json!({"replicas": replicas, "selector": {"matchLabels": labels}, "template": template});
        part("apps/v1", kind, suffix, json!({"spec": spec}))
    };
    let custom = |serial, owner| {
        let (group, kind) = cluster.kind_of_instance(serial);
        part(&format!("{group}/v1"), &kind, "", json!({"spec": {"application": app}})).owned_by(owner)
    };

    let mut words = noise(&app);
    let config: String = words.by_ref().take(CONFIG_BYTES / 16).map(|word| format!("{word:016x}")).collect();
    let secret: Vec<u8> = words.flat_map(u64::to_le_bytes).take(SECRET_BYTES).collect();
    let deployment = workload("Deployment", "", REPLICAS);
    let current = workload("ReplicaSet", "-new", REPLICAS).controlled_by(&deployment);
    let headless = json!({"clusterIP": "None", "selector": labels, "ports": [{"port": 80}]});
    let service = part("v1", "Service", "", json!({"spec": headless}));
    let endpoints = json!({"addressType": "IPv4", "endpoints": []});

    let mut objects = vec![
        part("v1", "ServiceAccount", "", json!({})),
        part("v1", "ConfigMap", "", json!({"data": {"settings": config}})),
        part("v1", "Secret", "", json!({"data": {"credentials": BASE64_STANDARD.encode(secret)}})),
        deployment.clone(),
        workload("ReplicaSet", "-old", 0).controlled_by(&deployment),
        current.clone(),
        service.clone(),
        part("discovery.k8s.io/v1", "EndpointSlice", "", endpoints).controlled_by(&service),
        custom(2 * index, &deployment),
        custom(2 * index + 1, &service),
    ];
    let pod = |replica| part("v1", "Pod", &format!("-new-{replica}"), json!({"spec": pod_spec}));
    objects.extend((0..REPLICAS).map(|replica| pod(replica).controlled_by(&current)));
    objects
}

fn pod_spec(app: &str) -> Value {
    let probe = |path| json!({"httpGet": {"path": path, "port": "http"}, "timeoutSeconds": 3});
    let variable = |index| json!({"name": format!("FEATURE_{index}"), "value": format!("level-{index}")});
    json!({
        "serviceAccountName": app,
        "volumes": [{"name": "settings", "configMap": {"name": app}}],
        "containers": [{
            "name": "app",
            "image": format!("registry.example.com/{app}:2.7.0"),
            "env": (0..8).map(variable).collect::<Vec<_>>(),
            "envFrom": [{"secretRef": {"name": app}}],
            "volumeMounts": [{"name": "settings", "mountPath": "/settings"}],
            "ports": [{"name": "http", "containerPort": 3000}],
            "livenessProbe": probe("/live"),
            "readinessProbe": probe("/ready"),
            "resources": {"limits": {"memory": "512Mi"}, "requests": {"cpu": "250m", "memory": "256Mi"}},
        }],
    })
}
