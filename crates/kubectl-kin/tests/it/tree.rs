use crate::support::{EXAMPLE, kin, label};

#[test]
fn a_deployment_leads_to_its_pods() {
    let tree = kin(&format!("tree deploy/web -o json {EXAMPLE}")).json();
    let rows: Vec<_> =
        tree["nodes"].as_array().unwrap().iter().map(|n| format!("{} {}", n["depth"], label(&n["object"]))).collect();
    assert_eq!(
        rows[..4],
        [
            "0 Deployment/web",
            "1 ReplicaSet/web-5f6b8d7c94",
            "1 ReplicaSet/web-7d9c6b5f48",
            "2 Pod/web-7d9c6b5f48-4xk2p"
        ]
    );
}
