//! Turns a request into a response.

use std::sync::Arc;
use std::time::Instant;

use hyper::body::Bytes;
use hyper::http::request::Parts;
use hyper::{Method, StatusCode, header};
use kin_core::Origin;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;
use tokio::sync::{Semaphore, watch};
use tokio::time::timeout;

use super::metrics::Metrics;
use super::page::Asset;
use super::reply::{self, JSON, Reply};
use super::{openapi, stream};
use crate::Backend;
use crate::auth::Gate;
use crate::backend::Asker;
use crate::fault::Fault;
use crate::questions::{Entry, TIME_LIMIT, Workers, too_slow};

/// Those that wait for a worker included.
pub(crate) const MAX_REQUESTS: usize = 256;
pub(crate) const MAX_STREAMS: usize = 500;

pub(crate) struct App {
    pub(super) backend: Arc<Backend>,
    pub(super) gate: Gate,
    pub(super) streams: Arc<Semaphore>,
    pub(super) stopping: watch::Sender<bool>,
    requests: Semaphore,
    workers: Workers,
    metrics: Metrics,
    openapi: Bytes,
}

/// Who is asking, and of what.
#[derive(Serialize, JsonSchema)]
pub(super) struct Session {
    /// With `--auth kubernetes`, the name that the cluster knows the caller by.
    #[serde(skip_serializing_if = "Option::is_none")]
    user: Option<String>,
    /// False for files, which never change.
    live: bool,
    source: Origin,
}

#[derive(Clone, Copy)]
enum Route {
    Open(OpenRoute),
    Guarded(GuardedRoute),
}

/// These hold nothing of the cluster's, and need no token.
#[derive(Clone, Copy)]
enum OpenRoute {
    Page(Asset),
    Health,
    Readiness,
    OpenApi,
    Unknown,
}

#[derive(Clone, Copy)]
enum GuardedRoute {
    Question(&'static Entry),
    Watch,
    Session,
    Metrics,
}

impl Route {
    /// With its name in the metrics, which is never text from the request.
    fn of(path: &str) -> (Self, &'static str) {
        if let Some(entry) = path.strip_prefix("/api/v1/").and_then(Entry::named) {
            return (Self::Guarded(GuardedRoute::Question(entry)), entry.name);
        }
        match (path, Asset::at(path)) {
            (_, Some(asset)) => (Self::Open(OpenRoute::Page(asset)), "page"),
            ("/healthz", _) => (Self::Open(OpenRoute::Health), "healthz"),
            ("/readyz", _) => (Self::Open(OpenRoute::Readiness), "readyz"),
            ("/api/v1/openapi.json", _) => (Self::Open(OpenRoute::OpenApi), "openapi"),
            ("/api/v1/watch", _) => (Self::Guarded(GuardedRoute::Watch), "watch"),
            ("/api/v1/session", _) => (Self::Guarded(GuardedRoute::Session), "session"),
            ("/metrics", _) => (Self::Guarded(GuardedRoute::Metrics), "metrics"),
            _ => (Self::Open(OpenRoute::Unknown), "unknown"),
        }
    }
}

impl App {
    pub(crate) fn new(backend: Backend, gate: Gate) -> Self {
        Self {
            backend: Arc::new(backend),
            gate,
            streams: Arc::new(Semaphore::new(MAX_STREAMS)),
            stopping: watch::Sender::new(false),
            requests: Semaphore::new(MAX_REQUESTS),
            workers: Workers::default(),
            metrics: Metrics::default(),
            openapi: openapi::document().to_string().into(),
        }
    }

    pub(crate) async fn respond(self: Arc<Self>, request: Parts) -> Reply {
        let (began, (route, name)) = (Instant::now(), Route::of(request.uri.path()));
        let reply = self.dispatch(route, &request).await.unwrap_or_else(reply::failure);
        self.metrics.record(name, reply.status(), began.elapsed());
        reply
    }

    pub(super) async fn stopped(&self) {
        // The sender is this value's own.
        let _ = self.stopping.subscribe().wait_for(|is_stopping| *is_stopping).await;
    }

    pub(crate) async fn admit(&self, token: &str) -> Result<Asker, Fault> {
        Ok(Asker { backend: self.backend.clone(), caller: self.gate.admit(token).await? })
    }

    async fn dispatch(self: &Arc<Self>, route: Route, request: &Parts) -> Result<Reply, Fault> {
        self.gate.check_site(request)?;
        check_shape(request)?;
        match route {
            Route::Open(route) => self.open(route),
            Route::Guarded(route) => {
                let _place = self.requests.try_acquire().map_err(|_| too_many("requests", MAX_REQUESTS))?;
                timeout(TIME_LIMIT, self.guarded(route, request)).await.map_err(|_| too_slow())?
            }
        }
    }

    fn open(&self, route: OpenRoute) -> Result<Reply, Fault> {
        match route {
            OpenRoute::Page(asset) => Ok(reply::whole(asset.media_type(), asset.content)),
            OpenRoute::Readiness if !self.backend.is_synced() => {
                Err(Fault::unavailable("not_ready", "the first load of the cluster is not done"))
            }
            OpenRoute::Health | OpenRoute::Readiness => Ok(reply::json(&json!({"status": "ok"}))),
            OpenRoute::OpenApi => Ok(reply::whole(JSON, self.openapi.clone())),
            OpenRoute::Unknown => {
                Err(Fault::new(StatusCode::NOT_FOUND, "no_such_route", "no such route: see /api/v1/openapi.json"))
            }
        }
    }

    async fn guarded(self: &Arc<Self>, route: GuardedRoute, request: &Parts) -> Result<Reply, Fault> {
        let token = self.gate.token_of(request);
        let asker = self.admit(&token).await?;
        let query = request.uri.query().unwrap_or("");
        match route {
            GuardedRoute::Question(entry) => {
                let arguments = entry.parameters.read_query(query)?;
                Ok(reply::whole(JSON, self.workers.answer(entry, asker, arguments).await?.json))
            }
            GuardedRoute::Watch => stream::open(self.clone(), &asker, token, query).await,
            GuardedRoute::Session => Ok(reply::json(&Session {
                user: asker.caller.map(|caller| caller.name().into()),
                live: self.backend.resident().is_some(),
                source: self.backend.read(|graph| graph.origin.clone()).await,
            })),
            GuardedRoute::Metrics => self.report_metrics(&asker).await,
        }
    }

    async fn report_metrics(&self, asker: &Asker) -> Result<Reply, Fault> {
        let streams = MAX_STREAMS - self.streams.available_permits();
        let mut gauges = vec![
            ("kin_synced", "Whether the first load is done.", usize::from(self.backend.is_synced())),
            ("kin_streams", "Open change streams.", streams),
        ];
        // A count of all objects would tell a caller of those that they may not list.
        if asker.caller.is_none() || !asker.ask(|_| Ok(())).await?.narrowed {
            gauges.push(("kin_objects", "Objects in the graph.", self.backend.read(|graph| graph.len()).await));
        }
        Ok(reply::whole("text/plain; version=0.0.4; charset=utf-8", self.metrics.text(&gauges)))
    }
}

fn check_shape(request: &Parts) -> Result<(), Fault> {
    let length = request.headers.get(header::CONTENT_LENGTH);
    if ![Method::GET, Method::HEAD].contains(&request.method) {
        Err(Fault::new(StatusCode::METHOD_NOT_ALLOWED, "read_only", "kin only reads: use GET"))
    } else if length.is_some_and(|length| length != "0") || request.headers.contains_key(header::TRANSFER_ENCODING) {
        Err(Fault::new(StatusCode::PAYLOAD_TOO_LARGE, "unexpected_body", "no request takes a body"))
    } else {
        Ok(())
    }
}

pub(super) fn too_many(what: &str, limit: usize) -> Fault {
    Fault::new(StatusCode::TOO_MANY_REQUESTS, "busy", format!("the limit of {limit} {what} at once is reached"))
}
