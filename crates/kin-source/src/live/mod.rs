//! Reads a live cluster. It sends gets, lists, watches, reviews and dry runs, and nothing else.

mod admission;
mod catalog;
mod compression;
mod config;
mod conversion;
mod dry_run;
#[cfg(fuzzing)]
pub mod fuzzing;
mod kubeconfig;
mod list;
mod meet;
mod objects;
mod oidc;
mod overrides;
pub(crate) mod paths;
mod progress;
mod protobuf;
mod renewal;
pub(crate) mod request;
mod revisit;
mod rights;
mod tls;
mod token;
mod transport;
mod watch;

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join;
use jiff::Timestamp;
use kin_core::{Extent, Extractor, Graph, Origin, Str};
use tokio::sync::Semaphore;

use compression::Compression;
pub use config::{Connection, Target};
pub(crate) use list::{Detail, Page};
pub(crate) use meet::sort_needs;
pub use overrides::Overrides;
pub use progress::Progress;
use renewal::Renewing;
pub(crate) use request::Failure;
pub(crate) use watch::{Event, Lanes, Stream};

/// An API server allows 100 streams on one HTTP/2 connection.
const MAX_CONCURRENT_REQUESTS: usize = 96;

pub(crate) struct Cluster {
    client: Renewing,
    default_namespace: String,
    extractor: Extractor,
    pub(crate) origin: Origin,
    pub(crate) known_namespaces: Vec<Str>,
    request_timeout: Option<Duration>,
    consistent: bool,
    compression: Compression,
    slots: Semaphore,
    progress: Arc<Progress>,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ConnectError {
    #[error("no kubeconfig was found: name one with --kubeconfig, or read files with --from")]
    NoKubeconfig,
    #[error("the kubeconfig has no current context: name one with --context, or read files with --from")]
    NoContext,
    #[error("the kubeconfig has no context {name:?}; it has: {}", known.join(", "))]
    UnknownContext { name: String, known: Vec<String> },
    #[error("{0}")]
    Kubeconfig(String),
    #[error("cannot get credentials: {0}")]
    Credentials(String),
    #[error("cannot read the cluster at {server}: {cause}")]
    Unreachable { server: String, cause: String },
}

impl Cluster {
    /// Loads credentials, which can run a plugin, and sends nothing.
    pub(crate) async fn new(
        connection: &Connection,
        extractor: Extractor,
        progress: Arc<Progress>,
    ) -> Result<Self, ConnectError> {
        let config::Loaded { config, token_source, origin, mut known_namespaces } = config::load(connection).await?;
        known_namespaces.sort();
        known_namespaces.dedup();
        Ok(Self {
            compression: Compression::towards(&config.cluster_url),
            default_namespace: config.default_namespace.clone(),
            client: Renewing::new(transport::client(config, token_source)?, connection, &origin),
            extractor,
            origin,
            known_namespaces,
            request_timeout: connection.request_timeout,
            consistent: connection.consistent,
            slots: Semaphore::new(MAX_CONCURRENT_REQUESTS),
            progress,
        })
    }

    /// A graph that knows the cluster's kinds, and none of its objects yet.
    pub(crate) async fn empty_graph(&self) -> Result<Graph, ConnectError> {
        let has_wildcard = self.compression.deciding_by(self.may_list("*", "*", ""));
        let (has_wildcard, catalog) = join(has_wildcard, self.discover()).await;
        let server = self.origin.server.clone().unwrap_or_default();
        let mut graph = Graph::new(self.extractor.rules().clone());
        graph.catalog = catalog.map_err(|failure| ConnectError::Unreachable { server, cause: failure.to_string() })?;
        graph.coverage.extent = Extent::Live;
        graph.coverage.narrowed = !has_wildcard && self.lacks_some_kind(&graph.catalog).await;
        graph.origin = self.origin.clone();
        graph.origin.observed_at = Timestamp::from_second(Timestamp::now().as_second()).ok();
        Ok(graph)
    }

    pub(crate) fn default_namespace(&self) -> &str {
        &self.default_namespace
    }
}
