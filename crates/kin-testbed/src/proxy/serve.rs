//! Accepts connections, and carries out the rule's verdict on each request.

use std::future::pending;
use std::sync::Arc;

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::Response;
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONNECTION, CONTENT_LENGTH, CONTENT_TYPE, HOST, RETRY_AFTER, TRANSFER_ENCODING};
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto;
use rustls::ServerConfig;
use rustls::pki_types::PrivateKeyDer;
use tokio::io::DuplexStream;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;

use super::body::{Damage, DamagedBody};
use super::{Fault, Request, Shared, link, lock};
use crate::Api;
use crate::pki::{self, Identity};
use crate::transport::Error;

/// The API server's own limit. A client that puts more watches on one connection must starve here as it would there.
const MAX_STREAMS: u32 = 100;

type Answer = Result<Response<BoxBody<Bytes, Error>>, Error>;

pub(super) async fn listen(socket: TcpListener, identity: Identity, shared: Arc<Shared>) {
    let tls = acceptor(&identity).expect("the certificate matches its key");
    loop {
        let (client, _) = socket.accept().await.expect("the proxy can accept a connection");
        let mut connections = lock(&shared.connections);
        while connections.open.try_join_next().is_some() {}
        connections.accepted += 1;
        connections.open.spawn(connect(client, tls.clone(), shared.clone()));
    }
}

fn acceptor(identity: &Identity) -> Result<TlsAcceptor, rustls::Error> {
    let key = PrivateKeyDer::Pkcs8(identity.key.serialize_der().into());
    let mut config = ServerConfig::builder_with_provider(pki::crypto())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(vec![identity.certificate.der().clone()], key)?;
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    Ok(Arc::new(config).into())
}

async fn connect(client: TcpStream, tls: TlsAcceptor, shared: Arc<Shared>) {
    let (near, far) = tokio::io::duplex(link::CHUNK_BYTES);
    // Broken connections are what this proxy is for, so neither error is news.
    let _ = tokio::join!(link::relay(client, near, || *lock(&shared.round_trip)), speak_http(far, tls, shared.clone()));
}

async fn speak_http(stream: DuplexStream, tls: TlsAcceptor, shared: Arc<Shared>) -> Result<(), Error> {
    let stream = TokioIo::new(tls.accept(stream).await?);
    let service = service_fn(move |request| answer(request, shared.clone()));
    auto::Builder::new(TokioExecutor::new())
        .http2()
        .max_concurrent_streams(MAX_STREAMS)
        .serve_connection(stream, service)
        .await
}

/// An error, as when the API server is down, reaches the client as a broken stream or connection.
async fn answer(request: hyper::Request<Incoming>, shared: Arc<Shared>) -> Answer {
    let (head, body) = request.into_parts();
    let request = Request::new(head);
    lock(&shared.requests).push(request.clone());
    let fault = lock(&shared.rule)(&request);
    let body = body.collect().await?.to_bytes();

    let (request, damage) = match fault {
        Fault::Respond { status, body, retry_after_seconds } => return respond(status, body, retry_after_seconds),
        Fault::Stall => return pending().await,
        Fault::Pass => (request, None),
        Fault::Rewrite(other) => (other, None),
        Fault::StallAfter(bytes) => (request, Some((Damage::Stall, bytes))),
        Fault::CutAfter(bytes) => (request, Some((Damage::Cut, bytes))),
        Fault::EndAfter(bytes) => (request, Some((Damage::End, bytes))),
        Fault::GarbleAfter(bytes) => (request, Some((Damage::Garble, bytes))),
    };
    let mut response = forward(&shared.upstream, request, body).await?;
    // Framing is chosen afresh for the client's connection and for what is left of the body.
    for name in [CONNECTION, CONTENT_LENGTH, TRANSFER_ENCODING] {
        response.headers_mut().remove(name);
    }
    Ok(response.map(|body| match damage {
        Some((damage, bytes)) => DamagedBody::new(body, damage, bytes).boxed(),
        None => body.map_err(Error::from).boxed(),
    }))
}

async fn forward(upstream: &Api, request: Request, body: Bytes) -> Result<Response<Incoming>, Error> {
    let mut forwarded = hyper::Request::builder()
        .method(request.method.as_str())
        .uri(format!("{}/{}", upstream.server, request.target().trim_start_matches('/')))
        .body(Full::new(body))?;
    *forwarded.headers_mut() = request.headers;
    for name in [CONNECTION, HOST, TRANSFER_ENCODING] {
        forwarded.headers_mut().remove(name);
    }
    Ok(upstream.client.request(forwarded).await?)
}

fn respond(status: u16, body: String, retry_after_seconds: Option<u32>) -> Answer {
    let is_json = serde_json::from_str::<serde_json::Value>(&body).is_ok();
    let content_type = if is_json { "application/json" } else { "text/plain" };
    let mut response = Response::builder().status(status).header(CONTENT_TYPE, content_type);
    if let Some(seconds) = retry_after_seconds {
        response = response.header(RETRY_AFTER, seconds);
    }
    Ok(response.body(Full::from(body).map_err(Error::from).boxed())?)
}
