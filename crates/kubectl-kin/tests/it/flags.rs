//! The global flags, which clap offers to every command.

use crate::support::kin;

#[test]
fn a_flag_that_cannot_be_honoured_is_a_usage_error() {
    let (dump, recording) = ("examples/shop.yaml", "examples/rollout.jsonl");
    let beside = ["--state /nonexistent", "--stateful-types /nonexistent", "--hub h --hub-destination d"];
    let identity = ["--context c", "--as u", "--as-group g"];
    let transport = ["--kubeconfig /nonexistent", "--request-timeout 1s", "--consistent"];
    let rest = ["--namespace a", "--all-namespaces", "--from /nonexistent", "--complete", "--at 1m"];
    let all = [&beside[..], &identity, &transport, &rest].concat();
    for (arguments, flags) in [
        (format!("diff {dump} {dump}"), [&beside[..], &identity, &transport, &["--from x", "--at 1m"]].concat()),
        (format!("diff {dump} --from {dump}"), [beside, identity].concat()),
        (format!("watch --from {recording}"), [&beside[..], &identity, &["--complete"]].concat()),
        (format!("snapshot - --from {dump}"), [beside, identity].concat()),
        (format!("lint --from {dump}"), [beside, identity].concat()),
        (format!("audit --from {dump}"), [&identity[..], &["--stateful-types /nonexistent"]].concat()),
        ("show --offline --state examples/pulumi/stack.json".into(), identity.into()),
        ("tree --watch".into(), beside.into()),
        ("lint examples/lint".into(), all.clone()),
        ("schema show".into(), all.clone()),
        ("completion bash".into(), all.clone()),
        ("man /dev/null/man".into(), all.clone()),
    ] {
        for flag in flags {
            let refused = kin(&format!("{arguments} {flag}"));
            let is_named = refused.stderr.starts_with(&format!("error: {} ", flag.split(' ').next().unwrap()));
            assert!(refused.status == 2 && is_named, "{arguments} {flag}: {}", refused.stderr);
        }
    }
}
