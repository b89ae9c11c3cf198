//! Finding the cluster and the credentials as kubectl does.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use kin_testbed::build::{config_map, namespace, object};
use kin_testbed::objects::{claim, volume};
use kin_testbed::{Build, Cluster, Fault, Proxy, User, path_of};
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
    let cluster = Cluster::shared();
    cluster.api().create(&namespace("other"));
    for namespace in ["default", "other"] {
        cluster.api().create(&config_map(namespace, "mark"));
    }
    files_merge_and_the_first_wins(cluster);
    a_printed_command_keeps_the_variable(cluster);
    credentials_come_in_every_form(cluster);
    empty_strings_are_unset(cluster);
    a_version_1_certificate_works_through_a_proxy_too(cluster);
    an_oidc_login_is_renewed_once_and_saved(cluster);
    an_oidc_login_is_not_spent_when_its_successor_would_be_lost(cluster);
    a_plugin_runs_once_and_again_when_its_token_expires(cluster);
    a_failing_plugin_is_not_quoted(cluster);
    a_user_can_be_impersonated(cluster);
    the_server_s_certificate_is_checked(cluster);
    only_the_kubeconfig_s_proxy_applies_to_this_machine(cluster);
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

/// The variable may be set for kin alone, and the shell's own kubeconfig may have a context of the same name.
fn a_printed_command_keeps_the_variable(cluster: &Cluster) {
    let claim = cluster.api().create(&claim("default", "printed", "pv-printed"));
    cluster.api().create(&volume(&claim, "Delete"));
    let file = cluster.kubeconfig(User::Admin).display().to_string();
    let printed =
        |files: &str| run(command("impact pvc/printed -n default -o commands").env("KUBECONFIG", files), b"").stdout;
    assert!(printed(&file).starts_with("kubectl ") && printed(&file).contains(&format!(" --kubeconfig={file} ")));
    assert!(printed(&format!("{file}:other")).starts_with(&format!("KUBECONFIG={file}:other kubectl patch ")));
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

#[track_caller]
fn assert_kubectl_accepts(cluster: &Cluster, kubeconfig: &Path) {
    let output = cluster.kubectl().args(["get", "--raw=/api", "--kubeconfig"]).arg(kubeconfig).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn empty_strings_are_unset(cluster: &Cluster) {
    let empty = |keys: &str| Value::from_iter(keys.split(' ').map(|key| (key, "")));
    let user = plugin(cluster, &print_credential(json!({"token": "$TOKEN"}))).with(empty(
        "token tokenFile username password as as-uid client-certificate client-key client-certificate-data client-key-data",
    ));
    let by_data = empty("certificate-authority tls-server-name proxy-url");
    for server in [by_data, json!({"certificate-authority-data": "", "certificate-authority": "ca.crt"})] {
        let kubeconfig = patched(cluster, server, user.clone());
        let mut config = read(&kubeconfig);
        config["contexts"][0]["context"]["namespace"] = "".into();
        fs::write(&kubeconfig, config.to_string()).unwrap();
        assert_kubectl_accepts(cluster, &kubeconfig);
        assert_eq!(state(&kin_at(kubeconfig, SHOW)), "present");
    }
}

fn a_version_1_certificate_works_through_a_proxy_too(cluster: &Cluster) {
    let (certificate, key) = cluster.version_1_certificate(User::Admin);
    let user = json!({
        "token": null,
        "client-certificate": write(cluster, "v1.crt", &certificate),
        "client-key-data": BASE64_STANDARD.encode(key) + "\n",
    });
    let (url, _tunnels) = tunnel_to(cluster.url().replace("https://", ""));
    for server in [json!({}), json!({"proxy-url": url})] {
        let kubeconfig = patched(cluster, server, user.clone());
        assert_kubectl_accepts(cluster, &kubeconfig);
        assert_eq!(state(&kin_at(kubeconfig, SHOW)), "present");
    }
}

/// An identity provider with an authority of its own, which rotates refresh tokens, and an expired login there.
fn expired_login(cluster: &Cluster, account: &str) -> (Proxy, PathBuf) {
    // A ServiceAccount's token is a JWT that the API server accepts.
    let account = cluster.api().create(&object("v1", "ServiceAccount", "default", account));
    let request = json!({"apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest", "spec": {}});
    let issued = cluster.api().call("POST", &format!("{}/token", path_of(&account)), &[], Some(&request)).json();

    let provider = cluster.proxy();
    let entry = read(&provider.kubeconfig(User::Admin))["clusters"][0]["cluster"].take();
    let discovery = json!({"token_endpoint": format!("{}/token", entry["server"].as_str().unwrap())});
    let mut tokens =
        Some(json!({"access_token": "a", "id_token": issued["status"]["token"], "refresh_token": "second"}));
    provider.set_rule(move |request| {
        let reply = if request.path == "/token" { tokens.take() } else { Some(discovery.clone()) };
        let (status, body) = reply.map_or((400, json!({"error": "invalid_grant"})), |body| (200, body));
        Fault::Respond { status, body: body.to_string(), retry_after_seconds: None }
    });
    let authority = BASE64_STANDARD.decode(entry["certificate-authority-data"].as_str().unwrap()).unwrap();
    let config = json!({
        "idp-issuer-url": entry["server"],
        "idp-certificate-authority": write(cluster, "provider.crt", &String::from_utf8(authority).unwrap()),
        "client-id": "kubernetes",
        "id-token": format!("e30.{}.e30", BASE64_URL_SAFE_NO_PAD.encode(r#"{"exp": 1}"#)),
        "refresh-token": "first",
    });
    (provider, patched(cluster, json!({}), json!({"token": null, "auth-provider": {"name": "oidc", "config": config}})))
}

fn show_beside_kubectl(cluster: &Cluster, kubeconfig: &Path) -> Run {
    let kubectl = PathBuf::from(cluster.kubectl().get_program());
    let mut show = command(SHOW);
    show.env("PATH", kubectl.parent().unwrap()).env("HOME", cluster.folder());
    run(show.arg("--kubeconfig").arg(kubeconfig), b"")
}

fn an_oidc_login_is_renewed_once_and_saved(cluster: &Cluster) {
    let (provider, kubeconfig) = expired_login(cluster, "renewed");
    for _ in 0..2 {
        // The account is known to the server, and has no rights.
        assert_eq!(state(&show_beside_kubectl(cluster, &kubeconfig)), "denied");
    }
    assert!(fs::read_to_string(&kubeconfig).unwrap().contains("refresh-token: second"));
    assert_kubectl_accepts(cluster, &kubeconfig);
    assert_eq!(provider.requests().iter().filter(|request| request.path == "/token").count(), 1);
}

fn an_oidc_login_is_not_spent_when_its_successor_would_be_lost(cluster: &Cluster) {
    let (provider, kubeconfig) = expired_login(cluster, "spared");
    let without_kubectl = run(command(SHOW).env("PATH", cluster.folder()).env("KUBECONFIG", &kubeconfig), b"");
    let lock = write(cluster, "patched.kubeconfig.lock", "");
    let locked = show_beside_kubectl(cluster, &kubeconfig);
    fs::remove_file(lock).unwrap();
    for (refusal, cause) in [(without_kubectl, "kubectl, which renews it"), (locked, "could not be saved")] {
        assert!(refusal.status == 1 && refusal.stderr.contains(cause), "{}", refusal.stderr);
    }
    assert!(provider.requests().is_empty());
    assert_kubectl_accepts(cluster, &kubeconfig);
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
