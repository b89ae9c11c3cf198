use kin_core::Stacks;
use kin_iac::State;
use serde_json::{Value, json};

use crate::fixtures::*;

fn raw(module: &str, name: &str, instances: Value) -> Value {
    json!({"module": module, "mode": "managed", "type": "t", "name": name, "instances": instances})
}

fn modules() -> State {
    let (x, y) = (r#"module.m["x.1"]"#, r#"module.m["y\"]z"]"#);
    let after = |address| json!([{"dependencies": [address]}]);
    let resources = [
        raw("", "root", json!([{"index_key": 0}, {"index_key": 1}, {"index_key": 1, "deposed": "00ff"}])),
        raw(x, "a", after("t.root")),
        raw(y, "a", json!([{}])),
        raw(x, "b", after("module.m.t.a")),
        raw(y, "b", after("module.m.t.a")),
        raw("", "top", after("module.m.t.b")),
    ];
    state(json!({"version": 4, "lineage": "", "resources": resources}))
}

#[test]
fn a_dependency_names_all_instances_but_stays_in_its_module_instance() {
    let mut taken: Vec<_> =
        destroy(&modules(), "t.root[1]").effects.into_iter().map(|one| one.object.to_string()).collect();
    taken.sort();
    assert_eq!(taken, [r#"module.m["x.1"].t.a"#, r#"module.m["x.1"].t.b"#, "t.root[1]", "t.top"]);
}

#[test]
fn modules_are_parents_and_subjects() {
    let state = modules();
    assert_eq!((state.all().len(), state.named("t.root").unwrap().len()), (7, 2));
    let module = &state.parents(&one(&state, r#"module.m["y\"]z"].t.a"#))[0];
    assert_eq!((module.name.as_str(), state.children(module).len()), (r#"module.m["y\"]z"]"#, 2));
    assert_eq!(destroy(&state, "module.m").effects.len(), 7);
}

#[test]
fn merged_states_keep_their_addresses_apart() {
    let file = |name| {
        let resources = [raw("", "shared", json!([{}])), raw("", name, json!([{"dependencies": ["t.only"]}]))];
        state(json!({"version": 4, "resources": resources}))
    };
    let both = State::merge([file("only"), file("stranger")]);
    assert_eq!(both.named("t.shared").unwrap_err().len(), 2);
    assert_eq!(fates(&destroy(&both, "t.only")), ["deleted t.only"]);
}

#[test]
fn each_action_is_read_with_its_fields() {
    let change = |address: &str, change: Value| json!({"address": address, "change": change});
    let paths = json!([["vpc_config", 0, "subnet_ids"], ["tags", "a/b"], ["rule", {"token": "hunter2"}, "port"]]);
    let update = json!({"actions": ["update"], "before": {"a": 1, "b": 1}, "after": {"a": 1, "b": 2}, "after_unknown": {"c": true}});
    let plan = json!({"format_version": "1.2", "errored": true, "resource_changes": [
        change("t.same", json!({"actions": ["no-op"]})),
        change("t.adopted", json!({"actions": ["no-op"], "importing": {"id": "hunter2"}})),
        change("t.edited", update),
        change("t.new", json!({"actions": ["create", "delete"], "replace_paths": paths})),
        change("aws_s3_bucket.left", json!({"actions": ["forget"]})),
        {"address": "aws_s3_bucket.old", "deposed": "00ff", "change": {"actions": ["delete"]}},
    ]});
    let review = review(plan, &State::default());
    let expected = [
        "delete aws_s3_bucket.old",
        r#"replace t.new rule,tags["a/b"],vpc_config[0].subnet_ids"#,
        "forget aws_s3_bucket.left",
        "update t.edited b,c",
        "import t.adopted",
        "unchanged t.same",
    ];
    assert_eq!(changes(&review), expected);
    assert_eq!(fates(&review.impact), ["deleted aws_s3_bucket.old!", "deleted t.new", "kept aws_s3_bucket.left"]);
    assert_eq!(codes(&review.impact), ["plan_failed"]);
}

#[test]
fn a_provider_is_traced_to_its_cluster_through_outputs_and_data_sources() {
    let refers = |to: &str| json!({"references": [to]});
    let names = ["lost", "safe", "unknown"];
    let stored = names.map(|name| json!({"address": format!("helm_release.{name}")}));
    let mut blocks =
        names.map(|name| json!({"address": format!("helm_release.{name}"), "provider_config_key": name})).to_vec();
    blocks.push(json!({"address": "aws_eks_cluster.other"}));
    blocks.push(json!({"address": "data.aws_eks_cluster.c", "expressions": {"name": refers("module.eks.name")}}));
    let plan = json!({
        "resource_changes": [{"address": "module.eks.aws_eks_cluster.c[0]", "change": {"actions": ["delete", "create"]}}],
        "prior_state": {"values": {"root_module": {
            "resources": [{"address": "aws_eks_cluster.other"}, stored[0], stored[1], stored[2]],
        }}},
        "configuration": {
            "provider_config": {
                "lost": {"expressions": {"kubernetes": [{"host": refers("data.aws_eks_cluster.c.endpoint")}]}},
                "safe": {"expressions": {"kubernetes": refers("aws_eks_cluster.other.endpoint")}},
                "unknown": {"expressions": {"kubernetes": [{"host": refers("local.host")}]}},
            },
            "root_module": {"resources": blocks, "module_calls": {"eks": {"module": {
                "resources": [{"address": "aws_eks_cluster.c"}],
                "outputs": {"name": {"expression": refers("aws_eks_cluster.c[0].name")}},
            }}}},
        },
    });
    let cluster = "module.eks.aws_eks_cluster.c[0]";
    let expected =
        format!("deleted helm_release.lost<{cluster}, deleted {cluster}, possible helm_release.unknown<{cluster}");
    assert_eq!(fates(&review(plan, &State::default()).impact).join(", "), expected);
}

#[test]
fn a_kustomization_resource_is_known_by_its_manifest_or_its_id() {
    let manifest = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "team"}}).to_string();
    for before in [json!({"manifest": manifest}), json!({"id": "_/Namespace/_/team"})] {
        let change =
            json!({"address": "kustomization_resource.n", "change": {"actions": ["delete"], "before": before}});
        let review = review(json!({"format_version": "1.2", "resource_changes": [change]}), &State::default());
        assert_eq!(targets(&review.impact), ["/team"]);
    }
}
