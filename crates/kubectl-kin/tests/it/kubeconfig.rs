//! Finding the cluster and the credentials as kubectl does.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use base64::prelude::{BASE64_STANDARD, Engine};
use kin_testbed::build::{config_map, namespace};
use kin_testbed::{Build, Cluster, User};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Run, command, kin_at, run};

const SHOW: &str = "show cm/mark -o json";

#[test]
fn a_faulty_kubeconfig_is_named_and_never_quoted() {
    let folder = TempDir::new().unwrap();
    let cases = [
        ("users:\n- name: a\n  user: {token: hunter2\n", "", "is not a valid kubeconfig"),
        ("", "", "no current context"),
        ("contexts: [{name: staging, context: {cluster: c}}]", "--context stagign", "it has: staging"),
        ("contexts: [{name: staging, context: {cluster: lost}}]", "--context staging", "lost"),
    ];
    for (content, flags, cause) in cases {
        fs::write(folder.path().join("config"), content).unwrap();
        let refusal = kin_at(folder.path().join("config"), &format!("{SHOW} {flags}"));
        assert_eq!(refusal.status, 1);
        assert!(refusal.stderr.contains(cause) && !refusal.stderr.contains("hunter2"), "{cause}: {}", refusal.stderr);
    }
}

#[test]
#[ignore = "needs a control plane"]
fn every_form_of_kubeconfig_reaches_the_cluster() {
    let cluster = Cluster::start();
    cluster.api().create(&namespace("other"));
    for namespace in ["default", "other"] {
        cluster.api().create(&config_map(namespace, "mark"));
    }
    files_merge_and_the_first_wins(&cluster);
    credentials_come_in_every_form(&cluster);
    a_plugin_runs_once_and_again_when_its_token_expires(&cluster);
    a_failing_plugin_is_not_quoted(&cluster);
    a_user_can_be_impersonated(&cluster);
    the_server_s_certificate_is_checked(&cluster);
    only_the_kubeconfig_s_proxy_applies_to_this_machine(&cluster);
}

fn write(cluster: &Cluster, name: &str, content: &str) -> PathBuf {
    let path = cluster.folder().join(name);
    fs::write(&path, content).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o700)).unwrap();
    path
}

fn read(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// The administrator's kubeconfig with patches to its `cluster` and its `user`.
fn patched(cluster: &Cluster, server: Value, user: Value) -> PathBuf {
    let mut config = read(&cluster.kubeconfig(User::Admin));
    for (pointer, patch) in [("/clusters/0/cluster", server), ("/users/0/user", user)] {
        let entry = config.pointer_mut(pointer).unwrap();
        *entry = entry.take().with(patch);
    }
    write(cluster, "patched.kubeconfig", &config.to_string())
}

/// A `user` whose plugin is this script, at a path relative to the kubeconfig.
fn plugin(cluster: &Cluster, script: &str) -> Value {
    write(cluster, "plugin", &format!("#!/bin/sh\n{script}\n"));
    let env = json!([{"name": "TOKEN", "value": cluster.token(User::Admin)}]);
    let exec = json!({"apiVersion": "client.authentication.k8s.io/v1", "command": "./plugin", "env": env, "interactiveMode": "Never"});
    json!({"token": null, "exec": exec})
}

fn print_credential(status: Value) -> String {
    let credential =
        json!({"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": status});
    format!("/bin/cat <<END\n{credential}\nEND")
}

#[track_caller]
fn state(run: &Run) -> Value {
    run.json()["items"][0]["state"].take()
}

fn files_merge_and_the_first_wins(cluster: &Cluster) {
    let context = "{name: second, context: {cluster: testbed, user: testbed, namespace: other}}";
    let first = write(cluster, "first.kubeconfig", &format!("current-context: second\ncontexts: [{context}]\n"));
    let paths =
        [first, cluster.folder().join("absent"), cluster.kubeconfig(User::Admin), cluster.kubeconfig(User::Visitor)];
    let cases =
        [("", "second", "other"), ("--context testbed", "testbed", "default"), ("-n default", "second", "default")];
    for (flags, context, namespace) in cases {
        let mut show = command(&format!("{SHOW} {flags}"));
        let answer = run(show.env("KUBECONFIG", std::env::join_paths(&paths).unwrap()), b"").json();
        let item = &answer["items"][0];
        assert_eq!(
            [&answer["source"]["context"], &item["object"]["namespace"], &item["state"]],
            [context, namespace, "present"]
        );
    }
}

fn credentials_come_in_every_form(cluster: &Cluster) {
    let inline = read(&cluster.certificate_kubeconfig(User::Admin))["users"][0]["user"].take();
    let pem = |key: &str| String::from_utf8(BASE64_STANDARD.decode(inline[key].as_str().unwrap()).unwrap()).unwrap();
    let (certificate, key) = (pem("client-certificate-data"), pem("client-key-data"));
    write(cluster, "client.crt", &certificate);
    write(cluster, "client.key", &key);
    write(cluster, "token", &format!("{}\n", cluster.token(User::Admin)));
    write(cluster, "bare-token", cluster.token(User::Admin));
    let users = [
        inline.clone(),
        json!({"client-certificate": "client.crt", "client-key": "client.key"}),
        json!({"tokenFile": "token"}),
        json!({"tokenFile": "bare-token", "token": "outdated"}),
        plugin(cluster, &print_credential(json!({"clientCertificateData": certificate, "clientKeyData": key}))),
    ];
    for (at, mut user) in users.into_iter().enumerate() {
        // Without a token of its own, the form must not inherit the administrator's.
        user["token"] = user["token"].take();
        let server = json!({"certificate-authority-data": null, "certificate-authority": "ca.crt"});
        assert_eq!(state(&kin_at(patched(cluster, server, user), SHOW)), "present", "form {at}");
    }
}

fn a_plugin_runs_once_and_again_when_its_token_expires(cluster: &Cluster) {
    let log = cluster.folder().join("runs");
    let runs = |first: Value| {
        fs::write(&log, "").unwrap();
        let later = print_credential(json!({"token": "$TOKEN", "expirationTimestamp": "2999-01-01T00:00:00Z"}));
        let script =
            format!("if [ -s {0} ]; then\n{later}\nelse\n{1}\nfi\necho >> {0}", log.display(), print_credential(first));
        assert_eq!(state(&kin_at(patched(cluster, json!({}), plugin(cluster, &script)), SHOW)), "present");
        fs::read_to_string(&log).unwrap().lines().count()
    };
    assert_eq!(runs(json!({"token": "$TOKEN"})), 1);
    assert_eq!(runs(json!({"token": "expired", "expirationTimestamp": "2001-01-01T00:00:00Z"})), 2);
}

fn a_failing_plugin_is_not_quoted(cluster: &Cluster) {
    for (script, cause) in
        [("echo $TOKEN; echo 'log in first' >&2; exit 1", "log in first"), ("echo $TOKEN", "ExecCredential")]
    {
        let refusal = kin_at(patched(cluster, json!({}), plugin(cluster, script)), SHOW);
        assert!(refusal.status == 1 && refusal.stderr.contains(cause), "{}", refusal.stderr);
        assert!(!refusal.stderr.contains(cluster.token(User::Admin)), "{}", refusal.stderr);
    }
}

fn a_user_can_be_impersonated(cluster: &Cluster) {
    let as_admin = |flags: &str| kin_at(cluster.kubeconfig(User::Admin), &format!("{SHOW} {flags}"));
    assert_eq!(state(&as_admin("--as visitor")), "denied");
    assert_eq!(state(&as_admin("--as visitor --as-group people --as-group system:masters")), "present");
    assert!(as_admin("--as-group people").stderr.contains("add --as"));
    assert_eq!(state(&kin_at(patched(cluster, json!({}), json!({"as": "visitor"})), SHOW)), "denied");
    let refused = kin_at(cluster.kubeconfig(User::Visitor), &format!("{SHOW} --as admin"));
    assert_eq!((refused.status, refused.stdout.as_str()), (1, ""));
}

fn the_server_s_certificate_is_checked(cluster: &Cluster) {
    let stranger =
        read(&cluster.proxy().kubeconfig(User::Admin))["clusters"][0]["cluster"]["certificate-authority-data"].take();
    let cases = [
        (json!({"certificate-authority-data": stranger}), 1),
        (json!({"certificate-authority-data": null, "insecure-skip-tls-verify": true}), 0),
        (json!({"tls-server-name": "localhost"}), 0),
        (json!({"tls-server-name": "another-name"}), 1),
    ];
    for (server, status) in cases {
        let run = kin_at(patched(cluster, server.clone(), json!({})), SHOW);
        assert_eq!(run.status, status, "{server}: {}", run.stderr);
    }
}

fn only_the_kubeconfig_s_proxy_applies_to_this_machine(cluster: &Cluster) {
    let (url, tunnels) = tunnel_to(cluster.url().replace("https://", ""));
    let mut direct = command(SHOW);
    assert_eq!(state(&run(cluster.isolate(&mut direct).env("HTTPS_PROXY", &url), b"")), "present");
    assert!(tunnels.try_recv().is_err());

    let mut proxied = command(SHOW);
    proxied.env("KUBECONFIG", patched(cluster, json!({"proxy-url": url}), json!({}))).env("NO_PROXY", "127.0.0.1");
    assert_eq!(state(&run(&mut proxied, b"")), "present");
    assert!(tunnels.try_recv().unwrap().starts_with("CONNECT 127.0.0.1:"));
}

/// An HTTP proxy that leads only to `server`: its URL, and the first line of each request.
fn tunnel_to(server: String) -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, (log, requests)) = (format!("http://{}", listener.local_addr().unwrap()), channel());
    let pipe = |mut from: TcpStream, mut to: TcpStream| {
        thread::spawn(move || io::copy(&mut from, &mut to).and_then(|_| to.shutdown(Shutdown::Write)))
    };
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let lines = BufReader::new(&client).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            // A client may open a connection and then find that it does not need it.
            if !head.is_empty() && client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").is_ok() {
                log.send(head[0].clone()).ok();
                let upstream = TcpStream::connect(&server).unwrap();
                pipe(client.try_clone().unwrap(), upstream.try_clone().unwrap());
                pipe(upstream, client);
            }
        }
    });
    (url, requests)
}
