//! Builds the HTTP client from kube's layers.
//!
//! kube's own connector speaks HTTP/1.1 with Nagle's algorithm on. One HTTP/2 connection without it saves a TLS
//! handshake for each concurrent list.

use std::collections::HashMap;
use std::time::Duration;

use hyper_rustls::{FixedServerNameResolver, HttpsConnectorBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use kube::client::{AuthError, Body, ConfigExt};
use kube::{Client, Config};
use tower::{BoxError, ServiceBuilder};
use tower_http::decompression::DecompressionLayer;

use super::ConnectError;

/// Pings tell a dead connection from a quiet watch.
const PING_AFTER: Duration = Duration::from_secs(10);

/// As an extension of a request, chooses a connection other than the usual one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Lane(pub(super) usize);

pub(super) fn client(mut config: Config) -> Result<Client, ConnectError> {
    if config.proxy_url.is_some() {
        return Client::try_from(config).map_err(credentials_error);
    }
    let auth = config.auth_layer().map_err(credentials_error)?;
    if auth.is_some() {
        // The plugin has given a token, and kube would run it again to see whether it gives a certificate.
        config.auth_info.exec = None;
    }
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    let mut tls = HttpsConnectorBuilder::new()
        .with_tls_config(config.rustls_client_config().map_err(credentials_error)?)
        .https_or_http();
    if let Some(name) = config.tls_server_name.clone() {
        let invalid = |_| ConnectError::Kubeconfig("tls-server-name is not a host name".into());
        tls = tls.with_server_name_resolver(FixedServerNameResolver::new(name.try_into().map_err(invalid)?));
    }
    let connector = tls.enable_http1().enable_http2().wrap_connector(tcp);
    let mut builder = hyper_util::client::legacy::Builder::new(TokioExecutor::new());
    builder.pool_timer(TokioTimer::new()).timer(TokioTimer::new());
    builder.http2_keep_alive_interval(PING_AFTER).http2_keep_alive_timeout(PING_AFTER);
    let mut by_lane = HashMap::new();
    let http = tower::service_fn(move |request: http::Request<Body>| {
        let lane = request.extensions().get::<Lane>().copied();
        by_lane.entry(lane).or_insert_with(|| builder.build::<_, Body>(connector.clone())).request(request)
    });
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .layer(DecompressionLayer::new().gzip(!config.disable_compression))
        .option_layer(auth)
        .layer(config.extra_headers_layer().map_err(credentials_error)?)
        .map_err(BoxError::from)
        .service(http);
    Ok(Client::new(service, config.default_namespace))
}

fn credentials_error(error: kube::Error) -> ConnectError {
    ConnectError::Credentials(describe(&error))
}

/// The root cause, which is the part that a user can act on.
pub(super) fn describe(error: &kube::Error) -> String {
    let mut cause: &dyn std::error::Error = error;
    while let Some(deeper) = cause.source() {
        cause = deeper;
    }
    match error {
        // kube's own messages for these two quote the plugin's output, and so perhaps a credential.
        kube::Error::Auth(AuthError::AuthExecRun { cmd, out }) => {
            format!("{cmd} failed ({}) {}", out.status, String::from_utf8_lossy(&out.stderr)).trim_end().into()
        }
        kube::Error::Auth(AuthError::AuthExecParse(_)) => "the plugin did not print an ExecCredential".into(),
        kube::Error::Auth(AuthError::AuthExecStart(_)) => format!("cannot run the plugin: {cause}"),
        _ => cause.to_string(),
    }
}
