use kin_iac::State;
use serde_json::json;

use crate::fixtures::*;

fn objects(state: &State) -> Vec<String> {
    let line = |object: &kin_iac::KubernetesObject| {
        let (name, uid) = (object.name.as_deref().unwrap_or("?"), object.uid.as_deref().unwrap_or("?"));
        let patch = if object.patch_only { " patch" } else { "" };
        format!("{}/{} {}/{name} {uid} {:?}{patch}", object.group, object.kind, object.namespace, object.cascade)
    };
    state.resources().filter_map(|resource| resource.kubernetes.as_ref()).map(line).collect()
}

#[test]
fn pulumi_resources_name_their_objects() {
    let metadata = json!({"uid": "u1", "annotations": {"pulumi.com/deletionPropagationPolicy": "orphan"}});
    let state = export(&[
        resource("kubernetes:apps/v1:Deployment", "a", json!({"id": "shop/a-1f", "outputs": {"metadata": metadata}})),
        resource("kubernetes:core/v1:NodePatch", "b", json!({"outputs": {"kind": "Node", "metadata": "[secret]"}})),
        resource("kubernetes:example.io/v1:OsPatch", "c", json!({"outputs": {"kind": "OsPatch"}})),
        resource("kubernetes:helm.sh/v3:Release", "d", json!({"id": "ingress/nginx"})),
        resource("kubernetes:helm.sh/v4:Chart", "chart", json!({"custom": false})),
        resource(PROVIDER, "files", json!({"inputs": {"renderYamlToDirectory": "out"}})),
        resource(MAP, "rendered", json!({"provider": on("files")})),
    ]);
    let expected = [
        "apps/Deployment shop/a-1f u1 Some(Orphan)",
        "/Node /b ? Some(Foreground) patch",
        "example.io/OsPatch /c ? Some(Foreground)",
        "helm.sh/Release ingress/nginx ? Some(Background)",
    ];
    assert_eq!(objects(&state), expected);
}

#[test]
fn terraform_resources_name_their_objects() {
    let block = |type_name, attributes| json!({"mode": "managed", "type": type_name, "name": "x", "instances": [{"attributes": attributes}]});
    let metadata = json!({"name": "a", "namespace": "shop"});
    let widget = json!({"apiVersion": "example.io/v1", "kind": "Widget", "metadata": metadata});
    let state = state(json!({"version": 4, "resources": [
        block("kubernetes_daemonset", json!({"metadata": [{"name": "a", "namespace": "shop", "uid": "u1"}]})),
        block("kubernetes_persistent_volume", json!({"metadata": [{"name": "a"}]})),
        block("kubernetes_horizontal_pod_autoscaler_v2beta2", json!({"metadata": [metadata]})),
        block("kubernetes_manifest", json!({"object": {"value": widget, "type": []}})),
        block("kubernetes_labels", json!({"api_version": "v1", "kind": "Secret", "metadata": [metadata]})),
        block("helm_release", metadata.clone()),
        block("kubernetes_token_request_v1", json!({"metadata": [metadata]})),
    ]}));
    let expected = [
        "apps/DaemonSet shop/a u1 None",
        "/PersistentVolume /a ? None",
        "autoscaling/HorizontalPodAutoscaler shop/a ? None",
        "example.io/Widget shop/a ? None",
        "/Secret shop/a ? None patch",
        "helm.sh/Release shop/a ? Some(Background)",
    ];
    assert_eq!(objects(&state), expected);
}
