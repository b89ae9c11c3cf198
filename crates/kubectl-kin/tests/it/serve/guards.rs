//! Who gets in, and how the server starts and stops.

use std::sync::Arc;

use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

use super::{Response, Served};
use crate::support::{EXAMPLE, command, kin};

#[test]
fn only_the_page_and_the_probes_need_no_token() {
    let server = Served::example();
    assert_ne!(server.token, Served::example().token);
    for path in ["/", "/object/Pod/shop/postgres-0", "/healthz", "/readyz"] {
        assert_eq!(server.get_as("", path).status, 200, "{path}");
    }
    let document = server.get("/api/v1/openapi.json").json();
    let paths = document["paths"].as_object().unwrap().keys();
    for path in paths.filter(|path| !["/healthz", "/readyz"].contains(&path.as_str())) {
        for token in ["", &server.token[1..]] {
            assert_eq!(server.get_as(token, path).refusal(), "401 launch_token_required", "{path}");
        }
    }
    let in_the_url = format!("GET /api/v1/overview?token={} HTTP/1.0\r\nHost: localhost\r\n\r\n", server.token);
    assert_eq!(server.send(&in_the_url).status, 200);
}

#[test]
fn other_sites_are_refused_even_with_the_token() {
    let server = Served::example();
    for (headers, expected) in [
        ("Host: localhost:9000\r\nOrigin: http://localhost:9000", "200 none"),
        ("Host: [::1]:9000", "200 none"),
        ("Host: rebound.example.com", "403 wrong_host"),
        ("Host: localhost.example.com", "403 wrong_host"),
        ("Host: example.com@localhost", "403 wrong_host"),
        ("Accept: */*", "403 wrong_host"),
        ("Host: localhost:9000\r\nOrigin: http://localhost:9001", "403 wrong_origin"),
        ("Host: localhost:9000\r\nOrigin: null", "403 wrong_origin"),
    ] {
        let request = format!("GET /api/v1/session?token={} HTTP/1.0\r\n{headers}\r\n\r\n", server.token);
        assert_eq!(server.send(&request).refusal(), expected, "{headers}");
    }
}

#[test]
fn writes_bodies_and_large_heads_are_refused() {
    let server = Served::example();
    let request = server.request(&server.token, "/api/v1/show");
    let with_header = |header: &str| server.send(&request.replace("\r\n\r\n", &format!("\r\n{header}\r\n\r\n")));
    assert_eq!(server.send(&request.replace("GET", "DELETE")).refusal(), "405 read_only");
    assert_eq!(with_header("Content-Length: 1000000000").refusal(), "413 unexpected_body");
    assert_eq!(with_header(&format!("Padding: {}", "a".repeat(140_000))).status, 431);
}

#[test]
fn unsafe_settings_are_refused_before_anything_is_read() {
    for (flags, advice) in [
        ("--listen 0.0.0.0:0", "add --auth kubernetes"),
        ("--listen [::]:0 --tls-cert a --tls-key b", "add --auth kubernetes"),
        ("--behind-tls-proxy", "add --auth kubernetes"),
        ("--listen 0.0.0.0:0 --auth kubernetes", "--tls-cert"),
        ("--auth kubernetes --from examples/shop.yaml", "needs a cluster"),
        ("--audience kin", "needs --auth kubernetes"),
        ("--listen somewhere", "expected a port"),
    ] {
        let run = kin(&format!("serve {flags}"));
        assert!(run.status == 2 && run.stderr.contains(advice), "{flags}: {}", run.stderr);
    }
}

#[test]
fn a_port_in_use_is_explained() {
    let server = Served::example();
    let run = kin(&format!("serve --listen {} {EXAMPLE}", server.address));
    assert!(run.status == 1 && run.stderr.contains("--listen 0"), "{}", run.stderr);
}

#[test]
fn a_signal_ends_open_streams_and_then_the_process() {
    let mut server = Served::example();
    let mut events = server.watch_as(&server.token, "");
    assert_eq!(events.next().unwrap()["type"], "synced");
    assert!(server.terminate().success());
    assert_eq!(events.next(), None);
}

#[test]
#[allow(deprecated, reason = "ring is the only provider here")]
fn tls_is_served_from_pem_files() {
    let folder = tempfile::tempdir().unwrap();
    let (chain, key) = (folder.path().join("tls.crt"), folder.path().join("tls.key"));
    let identity = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    std::fs::write(&chain, identity.cert.pem()).unwrap();
    std::fs::write(&key, identity.signing_key.serialize_pem()).unwrap();
    let flags = |chain: &std::path::Path| {
        format!("serve --listen 0 {EXAMPLE} --tls-cert {} --tls-key {}", chain.display(), key.display())
    };
    assert!(kin(&flags(&key)).stderr.contains("tls.key: no certificate in PEM form"));

    let server = Served::start(&mut command(&flags(&chain)));
    let mut roots = RootCertStore::empty();
    roots.add(identity.cert.der().clone()).unwrap();
    let config = ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
    let session = ClientConnection::new(Arc::new(config), "localhost".try_into().unwrap()).unwrap();
    let request = server.request(&server.token, "/api/v1/session");
    assert_eq!(Response::exchange(StreamOwned::new(session, server.connect()), &request).json()["live"], false);
}
