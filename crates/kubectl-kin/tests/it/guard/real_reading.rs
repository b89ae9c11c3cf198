//! Gives each line to the guard and to the real tool, and compares what the one names with what the other deletes.
//!
//! A rule makes every ConfigMap here a loss, so that the verdict names it. A proxy notes each DELETE, and refuses it.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use kin_testbed::build::{config_map, namespace, pod};
use kin_testbed::{Build, Cluster, Fault, Proxy, User};
use serde_json::{Value, json};

use super::{shell, write};
use crate::support::{Run, run};

const FINALIZER: &str = "example.com/precious";

/// `@` stands where the guard goes. Each line comes with how many objects it deletes.
const KUBECTL: &[(&str, usize)] = &[
    ("@kubectl delete cm one", 1),
    ("@kubectl -n b delete cm/one cm/two cm/none", 2),
    ("@kubectl delete -nb configmaps,secrets one two -n=a --ignore-not-found", 2),
    ("@kubectl --context other delete cm one --wait=false --grace_period -1", 1),
    ("@kubectl delete --context=other --namespace= cm -- one", 1),
    ("@kubectl --force cm delete one", 1),
    ("@kubectl delete cm --all --field-selector= -n b", 4),
    ("@kubectl delete cm -Al tier=back", 2),
    ("@kubectl delete cm -l tier=back -l 'tier in (front, none)' -A=false", 1),
    ("@kubectl delete cm --field-selector metadata.name!=one,metadata.namespace==b -A", 3),
    ("@kubectl delete cm one --cascade=orphan", 1),
    ("@kubectl delete cm one --cascade=f", 1),
    ("@kubectl delete cm one --cascade=orphan --cascade two", 2),
    ("@kubectl delete cm one --cascade=foreground --dry-run=false", 1),
    ("@kubectl delete cm one --dry-run", 0),
    ("@kubectl delete cm -A", 0),
    ("@kubectl delete cm -l ''", 0),
    ("@kubectl delete -l tier=back", 0),
    ("@kubectl delete -f files", 2),
    ("@kubectl delete -Rf files", 3),
    ("@kubectl delete -f 'files/*.json' -n b", 1),
    ("@kubectl delete -f 'files/[^o]*.yaml'", 1),
    ("@kubectl delete -f files/one.json,files/below/three.yml", 2),
    ("@kubectl delete -Rf files -l written=yes", 1),
    ("@kubectl delete -f files/.two.yaml -f plain-two.json -l written=yes", 1),
    ("@kubectl delete -f $URL", 2),
    ("@kubectl delete -k overlay", 1),
    ("@kubectl delete -f - < files/one.json", 1),
    ("cat files/one.json | @kubectl delete -f /dev/stdin -f files/below", 2),
    ("@kubectl replace --force -f files --cascade=orphan", 2),
    ("HOME=home @kubectl delete cm one", 1),
    ("KUBERC=kuberc @kubectl delete cm one", 1),
    ("HOME=home KUBERC=/dev/null @kubectl delete cm one", 1),
    ("HOME=home KUBERC=off @kubectl delete cm one", 1),
    ("@kubectl delete cm one --kuberc kuberc -n a --cascade=background", 1),
    ("HOME=home KUBECTL_KUBERC=false @kubectl delete cm one", 1),
    ("HOME=home @kubectl nuke one", 2),
    ("HOME=home @kubectl sweep", 1),
    ("HOME=home @kubectl sweep --all -nlive", 4),
];

const HELM: &[(&str, usize)] = &[
    ("@helm uninstall shop", 2),
    ("@helm --kube-context other un shop --no-hooks --timeout 5s", 2),
    ("HELM_NAMESPACE=b @helm del shop --cascade foreground", 2),
    ("HELM_NAMESPACE=b HELM_KUBECONTEXT=other @helm -n a delete shop --keep-history", 2),
    ("@helm uninstall shop --dry-run", 0),
];

#[test]
#[ignore = "needs a control plane"]
fn a_line_is_read_as_the_real_tool_reads_it() {
    let cluster = Cluster::start();
    let proxy = cluster.proxy();
    let bench = Bench {
        cluster: &cluster,
        proxy: &proxy,
        url: serve(format!("{}\n---\n{}", manifest("one"), manifest("two"))),
    };
    bench.prepare();
    proxy.set_rule(|request| match request.method.as_str() {
        "DELETE" => Fault::Respond { status: 403, body: "noted".into(), retry_after_seconds: None },
        _ => Fault::Pass,
    });
    KUBECTL.iter().for_each(|(line, count)| bench.compare(line, *count));

    // kubectl wants a string there, and so passes over the file and deletes.
    let faulty = "apiVersion: kubectl.config.k8s.io/v1beta1\nkind: Preference\n\
        defaults: [{command: delete, options: [{name: dry-run, default: true}]}]";
    write(cluster.folder(), "faulty/.kube/kuberc", faulty);
    let stopped = bench.run("HOME=faulty kin guard -- kubectl delete cm one");
    assert!(stopped.status == 3 && stopped.stderr.contains("kuberc file cannot be read"), "{}", stopped.stderr);

    for namespace in ["a", "b"] {
        bench.succeed(&format!("helm install shop chart -n {namespace}"));
    }
    HELM.iter().for_each(|(line, count)| bench.compare(line, *count));

    proxy.clear_rule();
    bench.succeed("helm install web chart -n live && kubectl apply -n live -f applied");
    for (line, gone) in [
        ("@helm upgrade web chart -n live --set second=true", None),
        ("echo 'second: false' | @helm upgrade -i web chart -n live -f -", Some("web-second")),
        ("@helm upgrade -i fresh chart -n live --set second=false", None),
        ("@helm upgrade fresh chart -n live --set second=true", None),
        ("@helm rollback fresh -n live", Some("fresh-second")),
        ("@helm upgrade -i new chart -n new --create-namespace --rollback-on-failure", None),
        ("@helm upgrade -i bare bare -n live", None),
        ("@helm upgrade -i early bare -n live --set needy=true", None),
        ("@helm upgrade fresh bare -n live", Some("fresh-first")),
        ("@kubectl apply -n live -f applied --force", None),
        ("@kubectl apply -n live -f applied/kept.json --prune -l set=x", Some("pruned")),
        (
            "@kubectl apply -n live -f applied/kept.json --prune --all --prune-allowlist core/v1/ConfigMap",
            Some("stray"),
        ),
    ] {
        bench.compare_with_what_goes(line, gone);
    }
    a_rollback_prunes_what_a_failed_upgrade_made(&bench);
    the_hooks_of_an_install_and_of_a_rollback_count(&bench);
}

fn a_rollback_prunes_what_a_failed_upgrade_made(bench: &Bench<'_>) {
    bench.succeed("helm install failing chart -n live --set second=false");
    bench.succeed("! helm upgrade failing chart -n live --set second=true,refused=true");
    bench.compare_with_what_goes("@helm rollback failing -n live", Some("failing-second"));
}

fn the_hooks_of_an_install_and_of_a_rollback_count(bench: &Bench<'_>) {
    let stops = |line: &str| {
        let ran = bench.run(&format!("kin guard -- helm {line} -n live"));
        assert_eq!((ran.status, named_in(&ran.stderr)), (3, ["live/one".to_owned()].into()), "{}", ran.stderr);
    };
    stops("upgrade -i hooked chart --set hook=pre-install");
    bench.succeed("helm install hooked chart -n live --set hook=pre-rollback");
    bench.succeed("kin guard -- helm upgrade hooked chart -n live --set hook=pre-rollback");
    stops("rollback hooked");
    stops("upgrade hooked chart --rollback-on-failure");
    bench.succeed("kin guard -- helm rollback hooked -n live --no-hooks");
}

struct Bench<'a> {
    cluster: &'a Cluster,
    proxy: &'a Proxy,
    url: String,
}

impl Bench<'_> {
    fn prepare(&self) {
        let (api, folder) = (self.cluster.api(), self.cluster.folder());
        for name in ["a", "b", "live"] {
            api.create(&namespace(name));
            for (map, tier) in [("one", "front"), ("two", "back"), ("three", ""), ("four", "")] {
                let tier = if name == "live" { "" } else { tier };
                api.create(&config_map(name, map).with_label("tier", tier).with_finalizer(FINALIZER));
            }
        }
        let mut kubeconfig: Value =
            serde_json::from_slice(&fs::read(self.proxy.kubeconfig(User::Admin)).unwrap()).unwrap();
        let context = |name, namespace| json!({"name": name, "context": {"cluster": "testbed", "user": "testbed", "namespace": namespace}});
        kubeconfig["contexts"] = json!([context("testbed", "a"), context("other", "b")]);
        write(folder, "two-contexts", kubeconfig);
        write(folder, "rules.yaml", format!("- finalizer: {FINALIZER}\n  outside: data\n"));
        write(folder, "files/one.json", manifest("one"));
        write(folder, "files/.two.yaml", manifest("two").with_label("written", "yes"));
        write(folder, "plain-two.json", manifest("two"));
        write(folder, "files/four.txt", manifest("four"));
        write(folder, "files/below/three.yml", manifest("three"));
        write(folder, "overlay/four.yaml", manifest("ur"));
        write(folder, "overlay/kustomization.yaml", "{namespace: b, namePrefix: fo, resources: [four.yaml]}");
        for (name, set) in [("kept", "x"), ("pruned", "x"), ("stray", "y")] {
            write(
                folder,
                &format!("applied/{name}.json"),
                manifest(name).with_label("set", set).with_finalizer(FINALIZER),
            );
        }
        let option = |name, default| json!({"name": name, "default": default});
        let kuberc = json!({
            "apiVersion": "kubectl.config.k8s.io/v1beta1",
            "kind": "Preference",
            "defaults": [{"command": "delete", "options": [option("cascade", "orphan"), option("namespace", "b")]}],
            "aliases": [
                {"name": "nuke", "command": "delete", "prependArgs": ["cm"], "appendArgs": ["two"]},
                {"name": "sweep", "command": "delete", "appendArgs": ["cm"], "options": [option("selector", "tier=back")]},
            ],
        });
        write(folder, "kuberc", &kuberc);
        write(folder, "home/.kube/kuberc", kuberc);
        let template = |name: &str| manifest(&format!("{{{{ .Release.Name }}}}-{name}")).with_finalizer(FINALIZER);
        write(folder, "chart/Chart.yaml", "{apiVersion: v2, name: chart, version: 1.0.0}");
        write(folder, "chart/values.yaml", "second: true");
        write(folder, "chart/templates/first.yaml", template("first"));
        let only_if = |value: &str, manifest: Value| format!("{{{{ if .Values.{value} }}}}\n{manifest}\n{{{{ end }}}}");
        let hook = manifest("one").with_annotation("helm.sh/hook", "{{ .Values.hook }}");
        let volumes = json!({"metadata": {"uid": null}, "spec": {"volumes": [{"name": "a", "secret": {"secretName": "made-later"}}]}});
        write(folder, "bare/Chart.yaml", "{apiVersion: v2, name: bare, version: 1.0.0}");
        write(folder, "bare/templates/needy.yaml", only_if("needy", pod("live", "needy").with(volumes)));
        write(folder, "chart/templates/hook.yaml", only_if("hook", hook));
        write(folder, "chart/templates/third.yaml", only_if("refused", manifest("No_Name")));
        write(folder, "chart/templates/second.yaml", only_if("second", template("second")));
    }

    fn run(&self, line: &str) -> Run {
        let mut shell = shell(self.cluster, "/bin/sh");
        shell.env("KUBECONFIG", "two-contexts").env("KIN_RULES", "rules.yaml").env("URL", &self.url);
        run(shell.args(["-c", line]), b"")
    }

    fn succeed(&self, line: &str) {
        let ran = self.run(line);
        assert_eq!(ran.status, 0, "{line}: {}", ran.stderr);
    }

    /// The ConfigMaps that the tool has asked to delete since the last call.
    fn deleted(&self) -> BTreeSet<String> {
        let deletes = self.proxy.take_requests().into_iter().filter(|request| request.method == "DELETE");
        let name = |path: &str| Some(path.strip_prefix("/api/v1/namespaces/")?.replace("/configmaps", ""));
        deletes
            .filter(|request| request.path.contains("/configmaps/"))
            .filter_map(|request| name(&request.path))
            .collect()
    }

    fn compare(&self, line: &str, count: usize) {
        let guarded = self.run(&line.replace('@', "kin guard -- "));
        assert!(self.deleted().is_empty(), "{line} was run: {}", guarded.stderr);
        // At this level kubectl logs the body of each request.
        let real = self.run(&line.replace("@kubectl", "kubectl -v=8").replace('@', ""));
        let mut deleted = self.deleted();
        deleted.retain(|name| !name.ends_with("/none"));
        assert_eq!(deleted.len(), count, "{line}: {deleted:?} {}", real.stderr);
        assert_eq!(named_in(&guarded.stderr), deleted, "{line}: {}", guarded.stderr);
        assert_eq!(guarded.status, if count == 0 { real.status } else { 3 }, "{line}");
        for policy in ["Orphan", "Foreground"].iter().filter(|_| line.contains("@kubectl")) {
            let is_assumed = guarded
                .stderr
                .lines()
                .take(3)
                .any(|line| line.contains(&format!("with --cascade={}", policy.to_lowercase())));
            let is_sent = real.stderr.replace('\\', "").contains(&format!(r#""propagationPolicy":"{policy}""#));
            assert_eq!(is_assumed, is_sent, "{line}: {}", guarded.stderr);
        }
    }

    /// For a command that stops at the first refusal. A line that deletes nothing must pass without `--yes`.
    fn compare_with_what_goes(&self, line: &str, gone: Option<&str>) {
        self.deleted();
        let ran = self.run(&line.replace('@', if gone.is_some() { "kin guard --yes -- " } else { "kin guard -- " }));
        assert_eq!(ran.status, 0, "{line}: {}", ran.stderr);
        let deleted = self.deleted();
        assert_eq!(deleted, gone.iter().map(|name| format!("live/{name}")).collect(), "{line}");
        assert_eq!(named_in(&ran.stderr), deleted, "{line}: {}", ran.stderr);
        // Or the next line would find it still there.
        if let Some(name) = gone {
            self.cluster.api().merge_patch(&config_map("live", name), json!({"metadata": {"finalizers": null}}));
        }
    }
}

fn manifest(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}})
}

/// Each `ConfigMap/NAME in NAMESPACE` of a verdict, as `NAMESPACE/NAME`.
fn named_in(verdict: &str) -> BTreeSet<String> {
    let name = |rest: &str| match rest.split([' ', ':', ',', '\n']).collect::<Vec<_>>()[..] {
        [name, "in", namespace, ..] => Some(format!("{}/{name}", namespace.trim_end_matches('.'))),
        _ => None,
    };
    verdict.split("ConfigMap/").skip(1).filter_map(name).collect()
}

/// Answers every request with this text, for as long as the tests run.
fn serve(text: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/all.yaml", listener.local_addr().unwrap());
    let text = format!("---\n{text}");
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).for_each(drop);
            write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{text}", text.len())
                .unwrap();
        }
    });
    url
}
