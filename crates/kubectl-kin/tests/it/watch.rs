//! `kin watch`, `kin tree --watch` and `kin snapshot` against a real control plane.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command};

use kin_testbed::build::{Scope, config_map, crd, crd_with_versions, deployment, namespace, object};
use kin_testbed::{Build, Cluster, Propagation, User, until};
use serde_json::{Value, json};

use crate::recordings::{assert_lacks, json_lines, planted, story, substance};
use crate::support::{Run, command, kin, kin_at, run};

pub(crate) struct Running {
    child: Child,
    stdout: PathBuf,
}

impl Running {
    pub(crate) fn start(cluster: &Cluster, name: &str, args: &str) -> Self {
        let stdout = cluster.folder().join(name);
        let mut kin = command(args);
        kin.arg("--kubeconfig").arg(cluster.kubeconfig(User::Admin)).current_dir(cluster.folder());
        let running = Self { child: kin.stdout(File::create(&stdout).unwrap()).spawn().unwrap(), stdout };
        until(&format!("`kin {args}` has begun"), || !running.lines().is_empty());
        running
    }

    pub(crate) fn lines(&self) -> Vec<Value> {
        let text = fs::read_to_string(&self.stdout).unwrap();
        json_lines(&text[..text.rfind('\n').unwrap_or(0)])
    }

    #[track_caller]
    fn tells(&self, line: &str) {
        until(&format!("kin has printed {line:?}"), || story(&self.lines()).iter().any(|told| told == line));
    }

    fn interrupt(&mut self) {
        Command::new("/bin/sh").args(["-c", &format!("kill -INT {}", self.child.id())]).status().unwrap();
        assert!(self.child.wait().unwrap().success());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
#[ignore = "needs a control plane"]
fn a_cluster_is_watched_recorded_and_saved() {
    let cluster = Cluster::start();
    let api = cluster.api();
    api.create(&crd_with_versions("argoproj.io", "Application", Scope::Namespaced, &["v1alpha1"]));
    api.create(&crd_with_versions("helm.toolkit.fluxcd.io", "HelmRelease", Scope::Namespaced, &["v2"]));
    api.create(&crd("source.toolkit.fluxcd.io", "GitRepository", Scope::Namespaced));
    api.create(&crd("helm.cattle.io", "HelmChart", Scope::Namespaced));
    api.create(&namespace("shop"));
    cluster.start_controllers(&["garbage-collector-controller", "deployment-controller", "replicaset-controller"]);
    cluster.wait_for_collector();
    a_teardown_is_told_drawn_and_recorded(&cluster);
    a_helm_release_is_followed(&cluster);
    a_snapshot_answers_as_the_cluster_does(&cluster);
    a_snapshot_of_a_manager_leaves_other_namespaces_out(&cluster);
    an_uninstall_is_told(&cluster);
}

fn a_teardown_is_told_drawn_and_recorded(cluster: &Cluster) {
    let api = cluster.api();
    let mut whole = Running::start(cluster, "whole.out", "watch -n shop -o json --record whole.jsonl");
    let killed = Running::start(cluster, "killed.out", "watch -A -o json --record killed.jsonl.gz --bodies");
    let family = Running::start(cluster, "family.out", "watch deploy/web -n shop -o json");
    let tree = Running::start(cluster, "tree.out", "tree deploy/web -n shop -o json --watch");
    assert_eq!(whole.lines()[0]["type"], "synced");
    let rows = || tree.lines().pop().unwrap()["nodes"].as_array().unwrap().len();

    planted("shop").iter().for_each(|object| drop(api.create(object)));
    let web = api.create(&deployment("shop", "web", 2));
    api.create(&config_map("shop", "held").controlled_by(&web).with_finalizer("example.com/hold"));
    until("the tree has the Pods", || rows() == 5);
    api.delete(&web, Propagation::Background);
    until("only what is held is left of the tree", || rows() == 1);
    let pods_deleted = || story(&family.lines()).iter().filter(|line| line.starts_with("deleted Pod/")).count();
    until("the Pods of the deleted Deployment are told of", || pods_deleted() == 2);
    [&family, &whole, &killed].iter().for_each(|watch| watch.tells("terminating ConfigMap/held"));
    assert!(story(&family.lines()).iter().all(|line| line.contains("/web") || line.contains("/held")));

    let replay = |args: &str| kin(&format!("watch -o json --from {}/{args}", cluster.folder().display()));
    whole.tells("added HelmChart/app");
    whole.interrupt();
    assert_eq!(
        (json_lines(&replay("whole.jsonl -n shop").stdout), replay("whole.jsonl").stderr),
        (whole.lines(), "".into())
    );
    assert_lacks(&fs::read_to_string(cluster.folder().join("whole.jsonl")).unwrap(), "PLANTED");

    killed.tells("added HelmChart/app");
    let printed = killed.lines();
    drop(killed);
    let replayed = replay("killed.jsonl.gz");
    assert!(json_lines(&replayed.stdout).starts_with(&printed) && replayed.stderr.contains("cut off"));
    let again = kin(&format!("snapshot - --bodies --from {}/killed.jsonl.gz", cluster.folder().display())).stdout;
    assert!(again.contains("PLANTED-env"));
}

fn a_helm_release_is_followed(cluster: &Cluster) {
    let helm = |args: &str| {
        assert!(cluster.helm().current_dir(cluster.folder()).args(args.split(' ')).output().unwrap().status.success())
    };
    let family = Running::start(cluster, "release.out", "watch release/store -n shop -o json");
    helm("create chart");
    helm("install store chart -n shop --set note=PLANTED-values");
    family.tells("added Release/store");
    family.tells("added Deployment/store-chart");
    let unmarked = json!({"metadata": {"annotations": {"meta.helm.sh/release-name": null}}});
    cluster.api().merge_patch(&object("v1", "ServiceAccount", "shop", "store-chart"), unmarked);
    // An account that is heard of before the release's record is only claimed until then, which adds a line.
    let verdicts = || -> Vec<Value> {
        let is_verdict = |line: &Value| line["type"] == "manager" && line["object"]["kind"] == "ServiceAccount";
        family.lines().into_iter().filter(is_verdict).map(|line| line["manager"]["state"].clone()).collect()
    };
    until("the account's loss of its mark is told", || verdicts().iter().any(|state| state != "agree"));
    assert!(verdicts() == ["listed"] || verdicts() == ["agree", "listed"], "{:?}", verdicts());
    until("the release has its Pod", || story(&family.lines()).iter().any(|line| line.starts_with("added Pod/")));
}

fn a_snapshot_answers_as_the_cluster_does(cluster: &Cluster) {
    cluster.stop_controllers();
    // The printed commands repeat it, and a snapshot knows of none.
    let kubeconfig = format!(" --kubeconfig={}", cluster.kubeconfig(User::Admin).display());
    let live = |args: &str| {
        let ran = run(cluster.isolate(&mut command(args)), b"");
        Run { stdout: ran.stdout.replace(&kubeconfig, ""), ..ran }
    };
    assert_lacks(&live("snapshot -A -").stdout, "PLANTED");
    assert_lacks(&live("snapshot -A --bodies -").stdout, "PLANTED-secret");
    let local =
        ["show", "tree", "tree cm/settings --used-by", "impact deploy/store-chart", "impact secret/key", "why cm/held"];
    let wide = ["impact ns/shop", "impact release/store", "why"];
    for (name, scope, questions) in
        [("shop.jsonl", "-n shop", local.to_vec()), ("all.jsonl", "-A", [&local[..], &wide].concat())]
    {
        let file = cluster.folder().join(name).display().to_string();
        assert_eq!(live(&format!("snapshot {file} {scope}")).status, 0);
        for question in questions.iter().map(|question| format!("{question} -n shop -o json")) {
            let recorded = substance(kin(&format!("{question} --from {file}")));
            assert_eq!(recorded, substance(live(&question)), "{question} from {name}");
        }
    }
    cluster.api().create(&config_map("shop", "late"));
    let diff = live(&format!("diff {}/shop.jsonl -n shop -o json", cluster.folder().display())).json();
    assert_eq!(story(diff["changes"].as_array().unwrap()), ["added ConfigMap/late"]);
}

fn a_snapshot_of_a_manager_leaves_other_namespaces_out(cluster: &Cluster) {
    let api = cluster.api();
    let [_, team, _] = ["argocd", "team", "private"].map(|name| api.create(&namespace(name)));
    let member = api.create(&config_map("team", "member"));
    api.create(&config_map("team", "child").controlled_by(&member));
    api.create(&config_map("private", "bystander").controlled_by(&team));
    let resources = json!([
        {"version": "v1", "kind": "Namespace", "name": "team"},
        {"version": "v1", "kind": "ConfigMap", "namespace": "team", "name": "member"},
        {"group": "rbac.authorization.k8s.io", "version": "v1", "kind": "ClusterRole", "name": "view"},
    ]);
    let spec = json!({"destination": {"name": "in-cluster", "namespace": "team"}});
    let body = json!({"spec": spec, "status": {"resources": resources}});
    api.create(&object("argoproj.io/v1alpha1", "Application", "argocd", "team").with(body));

    let file = kin_at(cluster.kubeconfig(User::Admin), "snapshot - -n argocd");
    let held = file.stderr.lines().find(|line| line.starts_with("Objects by namespace")).unwrap();
    assert!(held.contains("argocd 1, ") && held.contains("team 2, "), "{held}");
    assert!(!held.contains("kube-system") && !file.stdout.contains("bystander"), "{held}");
    let tree = run(&mut command("tree application/team -n argocd -o json --from -"), file.stdout.as_bytes()).json();
    assert!(tree["nodes"].as_array().unwrap().iter().any(|node| node["object"]["name"] == "child"));
    assert_eq!(tree["gaps"][0]["reason"], "not_in_source");
}

fn an_uninstall_is_told(cluster: &Cluster) {
    let helm = |args: &str| {
        assert!(cluster.helm().current_dir(cluster.folder()).args(args.split(' ')).output().unwrap().status.success())
    };
    let kept = json!({
        "apiVersion": "v1", "kind": "ConfigMap",
        "metadata": {"name": "rel-keep", "annotations": {"helm.sh/resource-policy": "keep"}},
    });
    fs::write(cluster.folder().join("chart/templates/kept.yaml"), kept.to_string()).unwrap();
    helm("install rel chart -n team");
    let mut family = Running::start(cluster, "rel.out", "watch release/rel -n team -o json --record rel.jsonl");
    helm("upgrade rel chart -n team");
    helm("uninstall rel -n team");
    family.tells("deleted Release/rel");
    family.interrupt();
    assert_eq!(story(&family.lines()).iter().filter(|line| line.contains("Release/")).count(), 1);

    let file = format!("{}/rel.jsonl", cluster.folder().display());
    let text = kin(&format!("watch release/rel -n team --from {file}")).stdout;
    assert!(text.contains("deleted      Release/rel") && !text.contains("now Helm Release/rel (claimed)"), "{text}");
    let start = json_lines(&fs::read_to_string(&file).unwrap())[0]["time"].clone();
    let diff = kin(&format!("diff --from {file} {} -n team", start.as_str().unwrap())).stdout;
    assert!(diff.contains("deleted      Release/rel") && diff.contains("left with the marks of Helm"), "{diff}");
}
