//! Edits of objects, and what an API server makes of each.

use kin_testbed::Build;
use kin_testbed::build::{Scope, config_map, crd, deployment, object, pod};
use serde_json::{Value, json};

pub(super) const NAMESPACE: &str = "cases";

pub(super) struct Case {
    pub(super) before: Value,
    pub(super) after: Value,
    /// As [`super::outcome`] writes it.
    pub(super) expected: &'static str,
    /// The table of immutable fields comes to the same result.
    pub(super) is_in_table: bool,
}

fn case(name: &str, before: &Value, edit: Value, expected: &'static str) -> Case {
    let before = before.clone().with(json!({"metadata": {"name": name, "uid": null}}));
    Case { after: before.clone().with(edit), before, expected, is_in_table: true }
}

fn server_only(case: Case) -> Case {
    Case { is_in_table: false, ..case }
}

fn of(api_version: &str, kind: &str, body: Value) -> Value {
    object(api_version, kind, NAMESPACE, "").with(body)
}

/// `spec.size` is immutable with no message, `spec.tier` with one that does not say so, and `spec.count` has a minimum.
pub(super) fn widget_definition() -> Value {
    let rule = |rule: Value| json!({"type": "string", "x-kubernetes-validations": [rule]});
    let spec = json!({"type": "object", "properties": {
        "size": rule(json!({"rule": "self == oldSelf"})),
        "tier": rule(json!({"rule": "self == oldSelf", "message": "ask the platform team"})),
        "note": rule(json!({"rule": "self != 'x'", "message": "field is immutable"})),
        "count": {"type": "integer", "minimum": 0},
    }});
    let mut definition = crd("example.io", "Widget", Scope::Namespaced).with(json!({"metadata": {"uid": null}}));
    definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"] =
        json!({"type": "object", "properties": {"spec": spec}});
    definition
}

pub(super) fn all() -> Vec<Case> {
    [workloads(), storage(), zeroes(), others()].into_iter().flatten().collect()
}

fn workloads() -> Vec<Case> {
    let web = deployment(NAMESPACE, "web", 1);
    let labels = json!({"app": "other"});
    let reselect = json!({"spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}}}});
    let containers = |container: Value| json!({"spec": {"containers": [container]}});
    let image = containers(json!({"name": "app", "image": "registry.example.com/app:2"}));
    let command = containers(json!({"name": "app", "image": "registry.example.com/app:1", "command": ["sh"]}));
    let daemon = web.clone().with(json!({"kind": "DaemonSet", "spec": {"replicas": null}}));
    let claims =
        |size| json!({"spec": {"volumeClaimTemplates": [{"metadata": {"name": "data"}, "spec": claim_spec(size)}]}});
    let set = web.clone().with(json!({"kind": "StatefulSet", "spec": {"serviceName": "a"}})).with(claims("1Gi"));
    let template = json!({"spec": pod("", "")["spec"].clone().with(json!({"restartPolicy": "Never"}))});
    let job = of("batch/v1", "Job", json!({"spec": {"completions": 1, "template": template}}));
    let replicas = |count: i64| json!({"spec": {"replicas": count}});
    let recreate = json!({"spec": {"strategy": {"type": "Recreate"}}});
    let mut classless = claims("1Gi");
    classless["spec"]["volumeClaimTemplates"][0]["spec"].as_object_mut().unwrap().remove("storageClassName");
    let steps = |names: [&str; 2]| {
        let steps = names.map(|name| json!({"name": name, "image": "step"}));
        json!({"spec": {"template": {"spec": {"initContainers": steps}}}})
    };
    let staged = web.clone().with(steps(["a", "b"]));
    vec![
        case("same", &web, json!({}), "unchanged"),
        case("order", &staged, steps(["b", "a"]), "update spec.template.spec.initContainers"),
        case("scaled", &web, replicas(2), "update spec.replicas"),
        case("selector", &web, reselect.clone(), "replace spec.selector"),
        case("selector", &daemon, reselect.clone(), "replace spec.selector"),
        case("template", &job, json!({"spec": {"template": image}}), "replace spec.template"),
        case("completions", &job, json!({"spec": {"completions": 2}}), "replace spec.completions"),
        case("service", &set, json!({"spec": {"serviceName": "b"}}), "replace spec.serviceName"),
        case("claims", &set, claims("2Gi"), "replace spec.volumeClaimTemplates"),
        case("classless", &set, classless, "replace spec.volumeClaimTemplates"),
        case("respelled", &set, claims("1024Mi"), "unchanged"),
        case("command", &pod(NAMESPACE, ""), command, r#"replace spec.containers[name="app"].command"#),
        case("image", &pod(NAMESPACE, ""), image, r#"update spec.containers[name="app"].image"#),
        server_only(case("negative", &web, replicas(-1), "invalid spec.replicas")),
        server_only(case("both", &web, reselect.with(replicas(-1)), "invalid spec.replicas")),
        server_only(case("typo", &web, json!({"spec": {"replica": 2}}), "invalid")),
        server_only(case("merge", &web, recreate, "invalid? spec.strategy.rollingUpdate")),
    ]
}

fn claim_spec(size: &str) -> Value {
    json!({"accessModes": ["ReadWriteOnce"], "storageClassName": "a", "resources": {"requests": {"storage": size}}})
}

/// A claim whose name starts with `bound` is to be given the status of one.
fn storage() -> Vec<Case> {
    let claim = of("v1", "PersistentVolumeClaim", json!({"spec": claim_spec("2Gi")}));
    let size = |size| json!({"spec": claim_spec(size)});
    let resize = "replace spec.resources.requests.storage";
    let volume = object("v1", "PersistentVolume", "", "").with(json!({"spec": {
        "accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1Gi"}, "hostPath": {"path": "/a"},
    }}));
    let class = object("storage.k8s.io/v1", "StorageClass", "", "")
        .with(json!({"provisioner": "example.io/a", "parameters": {"type": "a", "zone": "a"}}));
    vec![
        case("class", &claim, json!({"spec": {"storageClassName": "b"}}), "replace spec.storageClassName"),
        case("modes", &claim, json!({"spec": {"accessModes": ["ReadWriteMany"]}}), "replace spec.accessModes"),
        case("unbound", &claim, size("3Gi"), resize),
        case("bound-shrinks", &claim, size("1Gi"), resize),
        server_only(case("bound-grows", &claim, size("3Gi"), resize)),
        case("source", &volume, json!({"spec": {"hostPath": {"path": "/b"}}}), "replace spec.hostPath.path"),
        case("parameters", &class, json!({"parameters": {"zone": null}}), "replace parameters"),
        case("provisioner", &class, json!({"provisioner": "example.io/b"}), "replace provisioner"),
    ]
}

/// Empty and zero values, of which some say much and some nothing.
fn zeroes() -> Vec<Case> {
    let peer = |peer: Value| json!({"spec": {"ingress": [{"from": [peer], "ports": [{"port": 80}]}]}});
    let policy =
        |from| of("networking.k8s.io/v1", "NetworkPolicy", json!({"spec": {"podSelector": {}}})).with(peer(from));
    let (pods, both) = (json!({"podSelector": {}}), json!({"podSelector": {}, "namespaceSelector": {}}));
    let opened = "update spec.ingress[0].from[0].namespaceSelector";
    let swapped = "update spec.ingress[0].from[0].namespaceSelector,spec.ingress[0].from[0].podSelector";
    let budget = of("policy/v1", "PodDisruptionBudget", json!({"spec": {"minAvailable": 1}}));
    let web = deployment(NAMESPACE, "web", 1);
    let template = |spec: Value| json!({"spec": {"template": {"spec": spec}}});
    let mut padded = template(json!({"securityContext": {}, "nodeSelector": {}, "hostNetwork": false, "containers": [
        {"name": "app", "image": "registry.example.com/app:1", "resources": {"limits": {}}, "env": []},
    ]}));
    padded["spec"]["strategy"] = json!({});
    padded["spec"]["template"]["metadata"] = json!({"annotations": {}});
    let root = template(json!({"securityContext": {"runAsUser": 0}}));
    vec![
        case("same", &policy(both.clone()), json!({}), "unchanged"),
        case("swapped", &policy(pods.clone()), peer(json!({"namespaceSelector": {}})), swapped),
        case("opened", &policy(pods.clone()), peer(both.clone()), opened),
        case("closed", &policy(both), peer(pods), opened),
        case("all", &budget, json!({"spec": {"selector": {}}}), "update spec.selector"),
        case("padded", &web, padded, "unchanged"),
        case("root", &web, root, "update spec.template.spec.securityContext.runAsUser"),
        case("blank", &config_map(NAMESPACE, ""), json!({"data": {"blank": ""}}), "update data.blank"),
    ]
}

fn others() -> Vec<Case> {
    let secret = of("v1", "Secret", json!({"type": "Opaque", "stringData": {"password": "hunter2"}}));
    let sealed = config_map(NAMESPACE, "").with(json!({"immutable": true, "data": {"a": "1"}}));
    let service = of("v1", "Service", json!({"spec": {"ports": [{"port": 80}]}}));
    let role =
        |name| json!({"roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": name}});
    let binding = of("rbac.authorization.k8s.io/v1", "RoleBinding", role("view"));
    let widget = of("example.io/v1", "Widget", json!({"spec": {"size": "a", "tier": "a", "count": 1}}));
    let node_port =
        service.clone().with(json!({"spec": {"type": "NodePort", "ports": [{"port": 80, "nodePort": 30080}]}}));
    let narrow = service.clone().with(json!({"spec": {"selector": {"a": "1", "b": "1"}}}));
    let headless = service.clone().with(json!({"spec": {"clusterIP": "None"}}));
    let address = |address| json!({"spec": {"clusterIP": address}});
    let gadgets = crd("example.io", "Gadget", Scope::Namespaced);
    vec![
        case("same", &secret, json!({}), "unchanged"),
        case("rotated", &secret, json!({"stringData": {"password": "hunter3"}}), "update data.password"),
        case("type", &secret, json!({"type": "example.io/other"}), "replace type"),
        server_only(case("number", &secret, json!({"stringData": {"pin": 918273645}}), "invalid")),
        server_only(case("base64", &secret, json!({"data": {"pin": "hunter4!"}}), "invalid")),
        case("data", &sealed, json!({"data": {"a": "2"}}), "replace data"),
        case("unsealed", &sealed, json!({"immutable": false}), "replace immutable"),
        case("headless", &service, address("None"), "replace spec.clusterIP"),
        case("address", &headless, address("127.100.0.77"), "replace spec.clusterIP"),
        case("node-port", &node_port, address("127.100.0.78"), "replace spec.clusterIP"),
        case("wider", &narrow, json!({"spec": {"selector": {"b": null}}}), "update spec.selector.b"),
        case("groupless", &binding, json!({"roleRef": {"apiGroup": ""}}), "unchanged"),
        case("role", &binding, role("edit"), "replace roleRef"),
        case("gadgets.example.io", &gadgets, json!({"spec": {"scope": "Cluster"}}), "replace spec.scope"),
        server_only(case("size", &widget, json!({"spec": {"size": "b"}}), "replace spec.size")),
        server_only(case("tier", &widget, json!({"spec": {"tier": "b"}}), "replace spec.tier")),
        server_only(case("note", &widget, json!({"spec": {"note": "x"}}), "invalid spec.note")),
        server_only(case("count", &widget, json!({"spec": {"count": -1}}), "invalid spec.count")),
    ]
}
