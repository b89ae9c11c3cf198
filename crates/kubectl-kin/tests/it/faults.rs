//! Whatever goes wrong on the way to the API server, the answer is right or names a gap.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use kin_testbed::build::{Scope, config_map, crd, object, pod};
use kin_testbed::{Build, Cluster, Fault, Propagation, Proxy, Request, User, until};
use serde_json::{Value, json};

use crate::support::{Run, command, kin_at, run};

const CONFIG_MAPS: &str = "/api/v1/namespaces/default/configmaps";
/// Long enough for every healthy request on a busy machine.
const SHORT_WAIT: &str = "--request-timeout 8s";

#[test]
#[ignore = "needs a control plane"]
fn faults_give_the_right_answer_or_a_gap() {
    let cluster = Cluster::start();
    let (api, proxy) = (cluster.api(), cluster.proxy());
    let owner = api.create(&config_map("default", "owner"));
    let subject = api.create(&pod("default", "subject").controlled_by(&owner));
    for name in ["one", "two", "three"] {
        api.create(&config_map("default", name).owned_by(&subject));
    }
    api.create(&object("v1", "Secret", "default", "other").owned_by(&subject));
    let right = show(&proxy, "--consistent").json()["items"].take();
    assert_eq!(right[0]["children"].as_array().unwrap().len(), 4);

    a_passing_fault_is_retried(&proxy, &right);
    a_lasting_fault_is_a_gap(&proxy);
    a_fault_in_one_read_is_never_absence(&proxy);
    a_stale_cache_does_not_make_an_owner_gone(&proxy);
    a_long_list_comes_from_the_cache_only_if_that_is_current(&cluster, &proxy, &right);
    an_expired_continue_token_restarts_the_list(&proxy, &right);
    a_token_that_expires_leaves_gaps(&proxy);
    without_discovery_there_is_no_answer(&proxy);
    many_bodies_come_from_one_list_unless_it_is_stale(&proxy);
}

#[test]
#[ignore = "needs a control plane"]
fn a_dry_run_takes_proof_that_its_api_is_not_aggregated() {
    let cluster = Cluster::start();
    cluster.api().create(&crd("example.io", "Widget", Scope::Namespaced));
    let proxy = cluster.proxy();
    let manifests = json!([object("example.io/v1", "Widget", "default", "new"), config_map("default", "new")]);
    let tried = || {
        proxy.take_requests();
        let mut plan = command("plan -f - -o json --kubeconfig");
        run(plan.arg(proxy.kubeconfig(User::Admin)), manifests.to_string().as_bytes());
        let dry_runs: Vec<_> = proxy.requests().into_iter().filter(|sent| sent.parameter("dryRun").is_some()).collect();
        ["/widgets", "/configmaps"].map(|plural| dry_runs.iter().any(|sent| sent.path.contains(plural)))
    };
    until("both kinds get a dry run", || tried() == [true, true]);
    for fault in
        [Fault::status(403), Fault::status(500), Fault::CutAfter(3), respond(404, "no route"), respond(200, "{}")]
    {
        break_path(&proxy, "/apis/apiregistration.k8s.io/v1/apiservices/v1.example.io", &fault);
        assert_eq!(tried(), [false, true], "{fault:?}");
    }
}

fn show(proxy: &Proxy, flags: &str) -> Run {
    kin_at(proxy.kubeconfig(User::Admin), &format!("show pod/subject -o json {flags}"))
}

fn break_path(proxy: &Proxy, path: &str, fault: &Fault) {
    let (path, fault) = (path.to_owned(), fault.clone());
    proxy.set_rule(move |request| if request.path == path { fault.clone() } else { Fault::Pass });
}

fn respond(status: u16, body: &str) -> Fault {
    Fault::Respond { status, body: body.into(), retry_after_seconds: None }
}

fn damaged_replies() -> Vec<Fault> {
    let cuts = [0, 3, 60, 150].map(|bytes| [Fault::CutAfter(bytes), Fault::EndAfter(bytes), Fault::GarbleAfter(bytes)]);
    let others = [Fault::status(500), Fault::status(503), Fault::status(401), respond(200, "<html>Sign in</html>")];
    cuts.into_iter().flatten().chain(others).collect()
}

fn a_passing_fault_is_retried(proxy: &Proxy, right: &Value) {
    for fault in damaged_replies().into_iter().chain([Fault::throttle(1)]) {
        let (mut failed, name) = (Vec::new(), format!("{fault:?}"));
        proxy.set_rule(move |request| {
            let is_first = !failed.contains(&request.path);
            failed.push(request.path.clone());
            if is_first { fault.clone() } else { Fault::Pass }
        });
        assert_eq!(show(proxy, "").json()["items"], *right, "{name}");
    }
}

fn a_lasting_fault_is_a_gap(proxy: &Proxy) {
    let refusals =
        [Fault::throttle(3600), Fault::status(404), respond(200, "{}"), respond(200, r#"{"kind": "Status"}"#)];
    let prompt = damaged_replies().into_iter().chain(refusals).map(|fault| (fault, ""));
    // The first of these shows that there is a deadline without the flag too.
    let slow = [(Fault::Stall, ""), (Fault::StallAfter(150), SHORT_WAIT), (Fault::throttle(3), SHORT_WAIT)];
    for (fault, flags) in prompt.chain(slow) {
        break_path(proxy, CONFIG_MAPS, &fault);
        let run = show(proxy, flags);
        let (answer, context) = (run.json(), format!("{fault:?}: {}", run.stdout));
        let item = &answer["items"][0];
        assert_eq!((run.status, item["children"].as_array().unwrap().len()), (0, 1), "{context}");
        assert_eq!(item["references"][0]["state"], "unknown", "{context}");
        assert_eq!([&item["gaps"][0]["kind"], &answer["gaps"][0]["kind"]], ["ConfigMap"; 2], "{context}");
    }
}

fn a_fault_in_one_read_is_never_absence(proxy: &Proxy) {
    for fault in damaged_replies().into_iter().chain([respond(404, "no route"), respond(200, "{}")]) {
        break_path(proxy, "/api/v1/namespaces/default/pods/subject", &fault);
        assert_eq!(show(proxy, "").json()["items"][0]["state"], "unavailable", "{fault:?}");
    }
    proxy.set_rule(|request| match request.accept() {
        "application/json" if request.method == "GET" => Fault::status(500),
        _ => Fault::Pass,
    });
    let tree = kin_at(proxy.kubeconfig(User::Admin), "tree pod/subject -o json").json();
    assert_eq!((&tree["nodes"][0]["health"], &tree["gaps"][0]["kind"]), (&Value::Null, &json!("Pod")));
}

fn a_stale_cache_does_not_make_an_owner_gone(proxy: &Proxy) {
    break_path(proxy, CONFIG_MAPS, &respond(200, r#"{"kind": "PartialObjectMetadataList", "items": null}"#));
    assert_eq!(show(proxy, "").json()["items"][0]["references"][0]["state"], "found");
}

fn in_small_pages(request: &Request) -> Fault {
    Fault::Rewrite(request.with_target(&format!("{}?{}", request.path, request.query.replace("limit=5000", "limit=1"))))
}

fn a_long_list_comes_from_the_cache_only_if_that_is_current(cluster: &Cluster, proxy: &Proxy, right: &Value) {
    let is_paged = || {
        proxy.take_requests();
        assert_eq!(show(proxy, "--consistent").json()["items"], *right);
        proxy.take_requests().iter().any(|one| one.path == CONFIG_MAPS && one.parameter("continue").is_some())
    };
    proxy.set_rule(in_small_pages);
    // With an old etcd, a cache is only known to be current if the cluster's last write was to its kind.
    until("the cache is used", || {
        cluster.api().delete(&cluster.api().create(&config_map("default", "passing")), Propagation::Background);
        !is_paged()
    });
    let list = |version| format!(r#"{{"kind": "List", "metadata": {{"resourceVersion": "{version}"}}, "items": []}}"#);
    // The second time, one server says that its cache is current, and another answers from one that is not.
    for claimed in [1, u64::MAX] {
        proxy.set_rule(move |request| match request.parameter("resourceVersion") {
            Some(_) if request.parameter("fieldSelector").is_some() => respond(200, &list(claimed)),
            Some(_) => respond(200, &list(1)),
            None => in_small_pages(request),
        });
        assert!(is_paged());
    }
}

fn an_expired_continue_token_restarts_the_list(proxy: &Proxy, right: &Value) {
    let expired = Arc::new(AtomicBool::new(false));
    let noted = expired.clone();
    proxy.set_rule(move |request| match request.parameter("continue") {
        Some(_) => {
            noted.store(true, Relaxed);
            Fault::status(410)
        }
        None if request.parameter("resourceVersion").is_some() => Fault::status(400),
        None => in_small_pages(request),
    });
    assert_eq!(show(proxy, "--consistent").json()["items"], *right);
    assert!(expired.load(Relaxed));
}

fn a_token_that_expires_leaves_gaps(proxy: &Proxy) {
    proxy.set_rule(|request| match request.parameter("resourceVersion") {
        Some(_) => Fault::Rewrite(request.with_header("authorization", "Bearer expired")),
        None => Fault::Pass,
    });
    let answer = show(proxy, "").json();
    assert_eq!((&answer["gaps"][0]["reason"], &answer["denied"]), (&json!("read_error"), &json!([])));
    assert!(answer["warnings"][0]["message"].as_str().unwrap().contains("credentials"), "{answer}");
}

fn without_discovery_there_is_no_answer(proxy: &Proxy) {
    for fault in damaged_replies().into_iter().chain([respond(200, "{}"), Fault::Stall]) {
        break_path(proxy, "/apis", &fault);
        let run = show(proxy, SHORT_WAIT);
        assert_eq!((run.status, run.stdout.as_str()), (1, ""), "{fault:?}");
        assert!(run.stderr.contains("cannot read the cluster at"), "{fault:?}: {}", run.stderr);
    }
}

fn many_bodies_come_from_one_list_unless_it_is_stale(proxy: &Proxy) {
    proxy.clear_rule();
    for at in 0..100 {
        proxy.api_as(User::Admin).create(&pod("default", &format!("p{at}")));
    }
    let single_reads = || {
        proxy.take_requests();
        let tree = kin_at(proxy.kubeconfig(User::Admin), "tree pods --all --consistent").stdout;
        assert_eq!(tree.matches("InProgress").count(), 101, "{tree}");
        proxy.requests().iter().filter(|request| request.path.contains("/pods/")).count()
    };
    assert_eq!(single_reads(), 0);
    proxy.set_rule(|request| match request.path.ends_with("/pods") && !request.accept().contains("Metadata") {
        true => respond(200, r#"{"kind": "PodList", "items": []}"#),
        false => Fault::Pass,
    });
    assert_eq!(single_reads(), 101);
}
