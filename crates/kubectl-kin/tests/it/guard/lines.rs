//! What a line is read as. `real_reading` holds the same grammar against the real tools.

use kin_ask::line::{Act, Kuberc, Reading, read};

/// The arguments of the question, then the flags that aim it.
fn reading_with(line: &str, variables: &[(&str, &str)], kuberc: &Kuberc) -> String {
    let words: Vec<String> = line.split(' ').map(String::from).collect();
    let variable = |name: &str| variables.iter().find(|(own, _)| *own == name).map(|(_, value)| value.to_string());
    let deletion = match read(&words, &variable, kuberc) {
        Reading::Harmless => return "harmless".into(),
        Reading::Unknown(why) => return format!("unknown: {why}"),
        Reading::Deletes(deletion) => deletion,
    };
    let act = match deletion.act {
        Act::Delete => "delete".into(),
        Act::Apply => "apply".into(),
        Act::Upgrade => "upgrade".into(),
        Act::Rollback { release, revision, .. } => format!("rollback {release} {revision:?}"),
    };
    let aim = deletion.aim;
    let place = aim.place.namespace.iter().map(|namespace| format!("in {namespace}"));
    let context = aim.identity.context.iter().map(|context| format!("at {context}"));
    let words = [act].into_iter().chain(deletion.arguments).chain(place).chain(context);
    words.chain(aim.identity.kubectl_flags(&aim.transport)).collect::<Vec<_>>().join(" ")
}

fn reading(line: &str) -> String {
    reading_with(line, &[], &Kuberc::default())
}

#[test]
fn what_deletes_nothing_is_harmless() {
    for line in [
        "kubectl",
        "kubectl get pods",
        "kubectl -n delete get pods",
        "kubectl exec web -- kubectl delete ns prod",
        "kubectl auth can-i delete pods",
        "kubectl config delete-context old",
        "kubectl __complete delete pod ",
        "kubectl help delete",
        "kubectl delete --help",
        "kubectl delete pods",
        "kubectl delete pods --all --all=false",
        "kubectl delete ns/prod --dry-run=client",
        "kubectl delete ns/prod --dry-run",
        "kubectl apply -f x --newfangled --server-side --force-conflicts",
        "kubectl apply -f x --prune=false",
        "kubectl replace -f x",
        "kubectl debug web --image=busybox",
        "/opt/kubectl-1.34 some-plugin delete",
        "helm list",
        "helm install shop ./chart",
        "helm repo remove old",
        "helm plugin uninstall diff",
        "helm uninstall shop --dry-run",
        "helm3 upgrade --install shop ./chart --dry-run=server",
    ] {
        assert_eq!(reading(line), "harmless", "{line}");
    }
}

#[test]
fn a_deleting_line_becomes_a_question() {
    for (line, expected) in [
        ("kubectl -nshop delete po a --context=prod b --wait=false", "delete -- po a b in shop at prod"),
        ("kubectl.exe delete ns/a --dry-run=client --dry-run=none", "delete -- ns/a"),
        ("kubectl delete po a --cascade orphan", "delete -- po a orphan"),
        ("kubectl delete po a --cascade=false", "delete --cascade=orphan -- po a"),
        ("kubectl delete -Rfdir", "delete --filename=dir --recursive --"),
        ("kubectl delete po -n --help a", "delete -- po a in --help"),
        ("kubectl delete po -- --dry-run", "delete -- po --dry-run"),
        ("kubectl delete po a -s=https://u:p@b --token t --as me", "delete -- po a --server=https://b --as=me"),
        ("kubectl replace --force -k dir", "delete --kustomize=dir --recreate"),
        ("kubectl apply --force -f x", "apply --filename=x --no-prune"),
        ("kubectl apply --prune -l a=b -f x", "apply --filename=x --prune --selector=a=b"),
        ("kubectl apply --prune --applyset set -f x", "apply --filename=x --prune=secret/set"),
        (
            "helm -n shop un a b --cascade orphan",
            "delete --cascade=orphan releases.helm.sh/a releases.helm.sh/b in shop",
        ),
        ("helm delete a --cascade Orphan --dry-run=false", "delete releases.helm.sh/a"),
        ("helm upgrade a ./chart --description --dry-run --atomic", "upgrade --rollback-on-failure"),
        ("helm rollback a 0", "rollback a None --rollback"),
        ("helm rollback a 3 --kube-context prod", "rollback a Some(3) --rollback at prod"),
    ] {
        assert_eq!(reading(line), expected, "{line}");
    }
}

#[test]
fn a_deleting_line_that_cannot_be_read_is_unknown() {
    for (line, cause) in [
        ("kubectl delete ns/a --newfangled=secret", "the flag --newfangled"),
        ("kubectl delete ns/a --newfangled --dry-run", "the flag --newfangled"),
        ("kubectl --newfangled delete ns a", "the flag before delete"),
        ("kubectl delete ns/a -n", "--namespace has no valid value"),
        ("kubectl delete --raw /api/v1/namespaces/a --dry-run=client", "--raw"),
        ("kubectl drain node-1 --ignore-daemonsets", "drain"),
        ("kubectl debug web --copy-to=copy --replace", "--replace"),
        ("helm uninstall a --newfangled", "the flag --newfangled"),
        ("helm upgrade a ./chart --dry-run=none", "--dry-run"),
        ("helm upgrade a ./chart --dry-run=", "--dry-run"),
        ("sudo kubectl delete ns a", "only the lines of kubectl and helm"),
        ("helmfile destroy", "only the lines of kubectl and helm"),
    ] {
        let reading = reading(line);
        assert!(reading.starts_with("unknown") && reading.contains(cause), "{line}: {reading}");
        assert!(!reading.contains("secret"), "{reading}");
    }
}

#[test]
fn helm_s_variables_are_its_defaults() {
    let variables = [("HELM_NAMESPACE", "shop"), ("HELM_KUBECONTEXT", "prod"), ("HELM_KUBEASGROUPS", "a,b")];
    let reading = |line| reading_with(line, &variables, &Kuberc::default());
    assert_eq!(reading("helm un x"), "delete releases.helm.sh/x in shop at prod --as-group=a --as-group=b");
    assert_eq!(
        reading("helm un x -n web --kube-context= --kube-as-group c"),
        "delete releases.helm.sh/x in web --as-group=c"
    );
    assert!(reading_with("helm un x", &[("HELM_DRIVER", "sql")], &Kuberc::default()).starts_with("unknown"));
}

#[test]
fn a_kuberc_can_make_a_line_delete_and_one_that_cannot_be_read_leaves_it_unknown() {
    let kuberc = Kuberc::parse(
        "apiVersion: kubectl.config.k8s.io/v1alpha1\nkind: Preference\n\
         overrides: [{command: apply, flags: [{name: force, default: 'true'}]}]\n\
         aliases: [{name: nuke, command: delete, prependArgs: [ns]}, {name: delete, command: get}]\n",
    );
    let reading = |line| reading_with(line, &[], &kuberc);
    assert_eq!(reading("kubectl apply -f x"), "apply --filename=x --no-prune");
    assert_eq!(reading("kubectl apply -f x --force=false"), "harmless");
    assert_eq!(reading("kubectl nuke a"), "delete -- ns a");
    assert_eq!(reading("kubectl delete ns a"), "delete -- ns a");

    for text in ["aliases: [", "apiVersion: kubectl.config.k8s.io/v9"] {
        let reading = |line| reading_with(line, &[], &Kuberc::parse(text));
        assert_eq!(reading("kubectl get pods"), "harmless");
        assert!(reading("kubectl nuke a").contains("kuberc") && reading("kubectl apply -f x").contains("kuberc"));
    }
}
