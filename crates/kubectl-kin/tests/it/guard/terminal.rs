//! The prompt, the progress line and the report, through a pseudo-terminal that util-linux's `script` provides.

use std::io::{Read, Write};
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex};

use kin_testbed::build::{config_map, namespace};
use kin_testbed::objects::{claim, volume};
use kin_testbed::{Build, Cluster, GARBAGE_COLLECTOR, Propagation, User, until};
use serde_json::{Value, json};

use super::{shell, write};

struct Terminal {
    script: Child,
    /// What has been shown, and not yet awaited.
    unread: Arc<Mutex<String>>,
}

impl Terminal {
    /// The line's status is shown after it.
    fn run(cluster: &Cluster, line: &str) -> Self {
        let mut script = shell(cluster, "env");
        // Tests that run in the background would hand on that Ctrl-C is ignored.
        script.args(["--default-signal=INT", "script"]);
        script.args(["-qc", &format!("trap : INT; {line}; echo \"[status $?]\""), "/dev/null"]);
        let mut script = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("script is installed");
        let (mut screen, unread) = (script.stdout.take().unwrap(), Arc::<Mutex<String>>::default());
        let shown = unread.clone();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(size @ 1..) = screen.read(&mut buffer) {
                let text = String::from_utf8_lossy(&buffer[..size]);
                print!("{text}");
                shown.lock().unwrap().push_str(&text);
            }
        });
        Self { script, unread }
    }

    /// Gives what was shown before it.
    fn expect(&self, text: &str) -> String {
        until(&format!("the terminal shows {text:?}"), || self.unread.lock().unwrap().contains(text));
        let mut unread = self.unread.lock().unwrap();
        let (before, after) = unread.split_once(text).map(|(before, after)| (before.into(), after.into())).unwrap();
        *unread = after;
        before
    }

    fn answer(&mut self, prompt: &str, keys: &str) -> String {
        let before = self.expect(prompt);
        self.script.stdin.as_mut().unwrap().write_all(keys.as_bytes()).unwrap();
        before
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.script.kill();
        let _ = self.script.wait();
    }
}

#[test]
#[ignore = "needs a control plane"]
fn the_person_at_the_terminal_decides() {
    let cluster = Cluster::start();
    cluster.start_controllers(&[GARBAGE_COLLECTOR]);
    cluster.api().create(&namespace("shop"));
    cluster.wait_for_collector();
    a_safe_deletion_gets_one_line(&cluster);
    only_an_unknown_that_is_allowed_passes(&cluster);
    a_loss_takes_the_name(&cluster);
    what_changes_during_the_question_is_asked_again(&cluster);
    another_context_during_the_question_stops_it(&cluster);
    a_wait_shows_progress_and_ctrl_c_says_why(&cluster);
    what_goes_unpredicted_is_reported(&cluster);
}

fn is_untouched(cluster: &Cluster, object: &Value) -> bool {
    cluster.api().get(object).is_some_and(|found| found["metadata"]["deletionTimestamp"].is_null())
}

/// A claim and its volume.
fn storage(cluster: &Cluster, name: &str, policy: &str) -> (Value, Value) {
    let claim = cluster.api().create(&claim("shop", name, &format!("pv-{name}")));
    let volume = cluster.api().create(&volume(&claim, policy));
    (claim, volume)
}

fn held(cluster: &Cluster, name: &str) -> Value {
    cluster.api().create(&config_map("shop", name).with_finalizer("example.com/hold"))
}

fn a_safe_deletion_gets_one_line(cluster: &Cluster) {
    cluster.api().create(&config_map("shop", "plain"));
    let shown = Terminal::run(cluster, "kin guard -- kubectl delete cm plain -n shop").expect("[status 0]");
    let lines: Vec<_> =
        shown.lines().map(|line| line.rsplit('\r').next().unwrap()).filter(|line| !line.is_empty()).collect();
    assert!(
        matches!(lines[..], [own, kubectl] if own.contains("Nothing is lost") && kubectl.contains("deleted")),
        "{shown}"
    );
}

fn only_an_unknown_that_is_allowed_passes(cluster: &Cluster) {
    held(cluster, "allowed");
    let shown = |flag: &str, subject: &str| {
        let line = format!("kin guard {flag} -- kubectl delete {subject} -n shop --wait=false 2>&1 | cat");
        Terminal::run(cluster, &line).expect("[status")
    };
    let mistyped = shown("--allow-unknown", "configmpa/allowed");
    assert!(mistyped.contains("no kind called configmpa") && mistyped.contains("not run"), "{mistyped}");
    assert!(shown("--allow-unknown=example.com/other", "cm/allowed").contains("not run"));
    assert!(shown("--allow-unknown=example.com/hold", "cm/allowed").contains("You have allowed its risks"));
}

fn a_loss_takes_the_name(cluster: &Cluster) {
    let (claim, _) = storage(cluster, "data", "Delete");
    write(cluster.folder(), "claim.json", &claim);
    // The answer comes from the terminal, while the manifest comes from standard input.
    let line = "cat claim.json | kin guard -- kubectl delete -f - --wait=false";
    for (keys, status) in [("y\n", 3), ("\n", 3), ("\x04", 3), ("\x03", 130), ("data\n", 0)] {
        assert!(is_untouched(cluster, &claim));
        let mut terminal = Terminal::run(cluster, line);
        assert!(terminal.answer("type data: ", keys).contains("PersistentVolume/pv-data"));
        terminal.expect(&format!("[status {status}]"));
    }
    assert!(!is_untouched(cluster, &claim));

    let (claim, _) = storage(cluster, "ahead", "Delete");
    let line = "echo ready; read -r first; kin guard -- kubectl delete pvc ahead -n shop";
    let mut terminal = Terminal::run(cluster, line);
    terminal.answer("ready", "go\nahead\n");
    terminal.answer("type ahead: ", "\n");
    terminal.expect("[status 3]");
    Terminal::run(cluster, "kin guard -- kubectl delete pvc ahead -n shop 2>log").expect("[status 3]");
    assert!(is_untouched(cluster, &claim));
}

fn what_changes_during_the_question_is_asked_again(cluster: &Cluster) {
    let (map, (_, volume)) = (held(cluster, "later"), storage(cluster, "later", "Retain"));
    let mut terminal = Terminal::run(cluster, "kin guard -- kubectl delete cm,pvc later -n shop");
    terminal.expect("[y/N]");
    cluster.api().merge_patch(&volume, json!({"spec": {"persistentVolumeReclaimPolicy": "Delete"}}));
    terminal.answer("", "y\n");
    assert!(terminal.answer("type later: ", "no\n").contains("the prediction changed"));
    terminal.expect("[status 3]");
    assert!(is_untouched(cluster, &map));
}

fn another_context_during_the_question_stops_it(cluster: &Cluster) {
    let (map, kubeconfig) = (held(cluster, "moved"), std::fs::read_to_string(cluster.kubeconfig(User::Admin)).unwrap());
    // kin cannot read the second line.
    for words in ["cm moved", "cm moved --no-such-flag"] {
        write(cluster.folder(), "moving", &kubeconfig);
        let line = format!("KUBECONFIG=moving kin guard -- kubectl delete {words} -n shop");
        let mut terminal = Terminal::run(cluster, &line);
        terminal.expect("[y/N]");
        write(cluster.folder(), "moving", kubeconfig.replace("testbed", "production"));
        terminal.answer("", "y\n");
        assert!(terminal.expect("[status 3]").contains("changed while you were asked"), "{words}");
    }
    assert!(is_untouched(cluster, &map));
}

fn a_wait_shows_progress_and_ctrl_c_says_why(cluster: &Cluster) {
    held(cluster, "slow");
    cluster.api().create(&config_map("shop", "quick"));
    let mut terminal = Terminal::run(cluster, "kin guard -- kubectl delete cm slow quick -n shop");
    terminal.answer("[y/N]", "y\n");
    terminal.answer("kin: 1/2 gone", "\x03");
    // kubectl catches the signal while it waits, and fails.
    let report = terminal.expect("[status 1]");
    assert!(
        report.contains("ConfigMap/slow in shop is terminating") && report.contains("example.com/hold"),
        "{report}"
    );
}

/// The test plays an operator that deletes an object which another owner should have saved.
fn what_goes_unpredicted_is_reported(cluster: &Cluster) {
    let (api, owner) = (cluster.api(), held(cluster, "owner"));
    let other = api.create(&config_map("shop", "other"));
    let shared = api.create(&config_map("shop", "shared").owned_by(&owner).owned_by(&other));
    let mut terminal = Terminal::run(cluster, "kin guard -- kubectl delete cm owner -n shop");
    terminal.answer("[y/N]", "y\n");
    terminal.expect("kin: 0/1 gone");
    api.delete(&shared, Propagation::Background);
    api.merge_patch(&owner, json!({"metadata": {"finalizers": null}}));
    let report = terminal.expect("[status 0]");
    assert!(report.contains("1 surprise") && report.contains("ConfigMap/shared"), "{report}");
}
