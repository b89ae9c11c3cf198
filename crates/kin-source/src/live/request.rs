//! Sends one request under a deadline, with retries, and decodes the reply as it arrives.

use std::time::Duration;

use bytes::Bytes;
use http::{Request, Response, StatusCode, header};
use http_body_util::BodyExt;
use kin_core::GroupKind;
use kube::client::Body;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout};

use super::Cluster;
use super::conversion::failed_conversion;
use super::transport::describe;

/// Without `--request-timeout`: how long a server may stay silent, or keep asking kin to come back later.
const PATIENCE: Duration = Duration::from_secs(20);
/// Without `--request-timeout`: how long a reply may trickle in. An API server gives up well before.
const DEADLINE: Duration = Duration::from_secs(300);
const FOREVER: Duration = Duration::from_secs(365 * 24 * 3600);
const MAX_ATTEMPTS: u32 = 3;
/// For a reply that is held whole: discovery, a review, or one object.
const MAX_REPLY_BYTES: usize = 64 << 20;

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("the server refused the request")]
    Forbidden,
    #[error("the server did not accept the credentials")]
    Unauthorized,
    /// The API server itself says that the named object does not exist.
    #[error("it does not exist")]
    NotFound,
    #[error("the server is limiting requests")]
    Throttled(Duration),
    /// A moment is enough to fill the cache of most kinds, and no wait helps behind a dead conversion webhook.
    #[error("the server has not filled its cache")]
    CacheUnready(Duration),
    #[error("the conversion webhook of {0} is not working")]
    Conversion(GroupKind),
    #[error("the conversion webhook of {0} does not answer in time; with --request-timeout kin waits longer")]
    SlowConversion(GroupKind),
    #[error("the server answered {0}")]
    Status(StatusCode),
    #[error("no answer in time")]
    TimedOut,
    #[error("{0}")]
    Broken(String),
}

/// Turns the body of a successful reply into a value. Each attempt gets a new one.
pub(crate) trait Decoder {
    type Output;

    fn feed(&mut self, chunk: Bytes) -> Result<(), Failure>;
    fn finish(self) -> Result<Self::Output, Failure>;
}

impl Decoder for Vec<u8> {
    type Output = Self;

    fn feed(&mut self, chunk: Bytes) -> Result<(), Failure> {
        self.extend_from_slice(&chunk);
        if self.len() > MAX_REPLY_BYTES {
            Err(Failure::Broken("the reply is over the limit of 64 MiB".into()))
        } else {
            Ok(())
        }
    }

    fn finish(self) -> Result<Self, Failure> {
        Ok(self)
    }
}

/// Parses a reply once all of it is in. That is part of the attempt, so a garbled reply is asked for again.
pub(crate) struct Whole<F>(Vec<u8>, F);

impl<T, F: FnOnce(&[u8]) -> serde_json::Result<T>> Whole<F> {
    pub(crate) fn new(parse: F) -> Self {
        Self(Vec::new(), parse)
    }
}

impl<T, F: FnOnce(&[u8]) -> serde_json::Result<T>> Decoder for Whole<F> {
    type Output = T;

    fn feed(&mut self, chunk: Bytes) -> Result<(), Failure> {
        self.0.feed(chunk)
    }

    fn finish(self) -> Result<T, Failure> {
        self.1(&self.0).map_err(garbled)
    }
}

/// A GET, or with a body a POST, which kin sends only for reviews.
pub(crate) struct Call<'a> {
    pub(crate) path: &'a str,
    pub(crate) accept: &'static str,
    pub(crate) body: Option<&'a Value>,
}

impl<'a> Call<'a> {
    pub(crate) fn get(path: &'a str, accept: &'static str) -> Self {
        Self { path, accept, body: None }
    }
}

/// Something to send.
pub(crate) trait Outgoing {
    fn request(&self) -> Result<Request<Body>, Failure>;

    /// The body of a reply with this status is an answer, for the decoder.
    fn is_answer(&self, status: StatusCode) -> bool {
        status.is_success()
    }
}

impl Outgoing for Call<'_> {
    fn request(&self) -> Result<Request<Body>, Failure> {
        let request = Request::builder().uri(self.path).header(header::ACCEPT, self.accept);
        let request = match self.body {
            Some(body) => {
                request.method("POST").header(header::CONTENT_TYPE, JSON).body(body.to_string().into_bytes().into())
            }
            None => request.body(Body::empty()),
        };
        request.map_err(|error| Failure::Broken(error.to_string()))
    }
}

pub(crate) const JSON: &str = "application/json";
/// For one object or a watch. An aggregated API may offer only whole objects.
pub(super) const METADATA: &str = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json";

pub(crate) fn garbled<E>(_: E) -> Failure {
    Failure::Broken("the reply is garbled or cut off".into())
}

impl Cluster {
    pub(crate) async fn json<T: DeserializeOwned>(&self, call: Call<'_>) -> Result<T, Failure> {
        self.send(&call, |_| Whole::new(|reply| serde_json::from_slice(reply))).await
    }

    /// `decoder` is given the reply's content type.
    pub(crate) async fn send<D: Decoder>(
        &self,
        call: &impl Outgoing,
        decoder: impl Fn(&str) -> D,
    ) -> Result<D::Output, Failure> {
        let (patience, deadline) = match self.request_timeout {
            None => (PATIENCE, DEADLINE),
            Some(Duration::ZERO) => (FOREVER, FOREVER),
            Some(limit) => (limit.min(FOREVER), limit.min(FOREVER)),
        };
        let _counted = self.progress.begin();
        let (mut started, mut attempts) = (None, 0);
        loop {
            let outcome = {
                let queued = Instant::now();
                let _slot = self.slots.acquire().await;
                // A long queue for a silent server would otherwise wait out one timeout after another.
                if queued.elapsed().min(self.progress.silence()) > patience / 2 {
                    return Err(Failure::TimedOut);
                }
                // Time in kin's own queue is not the server's fault.
                let left = deadline.saturating_sub(started.get_or_insert_with(Instant::now).elapsed());
                let outcome = timeout(left, self.attempt(call, &decoder, patience)).await;
                let outcome = outcome.unwrap_or(Err(Failure::TimedOut));
                if !matches!(outcome, Err(Failure::TimedOut)) {
                    self.progress.note_reply();
                }
                outcome
            };
            attempts += u32::from(!matches!(outcome, Err(Failure::Throttled(_))));
            let pause = match &outcome {
                Err(Failure::Throttled(pause) | Failure::CacheUnready(pause)) => *pause,
                Err(Failure::Status(status)) if status.is_server_error() => Duration::from_millis(50) * attempts,
                Err(Failure::Broken(_) | Failure::Conversion(_) | Failure::Unauthorized) => {
                    Duration::from_millis(50) * attempts
                }
                _ => return outcome,
            };
            if attempts >= MAX_ATTEMPTS || started.is_some_and(|started| started.elapsed() + pause > patience) {
                return outcome;
            }
            sleep(pause).await;
        }
    }

    async fn attempt<D: Decoder>(
        &self,
        call: &impl Outgoing,
        decoder: impl Fn(&str) -> D,
        patience: Duration,
    ) -> Result<D::Output, Failure> {
        let request = self.compression.applied_to(call.request()?);
        let response = timeout(patience, self.client.send(request)).await.map_err(|_| Failure::TimedOut)?;
        let response = response.map_err(|error| Failure::Broken(describe(&error)))?;
        let headers = response.headers();
        let header = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or("");
        match response.status() {
            status if call.is_answer(status) => {
                let decoder = decoder(header(header::CONTENT_TYPE));
                decode(response, decoder, patience).await
            }
            StatusCode::FORBIDDEN => Err(Failure::Forbidden),
            StatusCode::UNAUTHORIZED => Err(Failure::Unauthorized),
            StatusCode::TOO_MANY_REQUESTS => {
                let seconds = header(header::RETRY_AFTER).parse::<u32>().unwrap_or(1);
                let pause = Duration::from_secs(seconds.into()).max(Duration::from_millis(100));
                let message = status_message(response, patience).await;
                let is_unready = message.contains("storage is (re)initializing");
                let failure = if is_unready { Failure::CacheUnready(pause) } else { Failure::Throttled(pause) };
                Err(failed_conversion(&message).unwrap_or(failure))
            }
            status @ StatusCode::INTERNAL_SERVER_ERROR => {
                Err(failed_conversion(&status_message(response, patience).await).unwrap_or(Failure::Status(status)))
            }
            StatusCode::NOT_FOUND => {
                // A proxy, or a path that is no longer served, also answers 404, and that proves nothing.
                let status: Value =
                    serde_json::from_slice(&decode(response, Vec::new(), patience).await?).unwrap_or_default();
                let names_it = status["reason"] == "NotFound" && status["details"]["name"].is_string();
                Err(if names_it { Failure::NotFound } else { Failure::Status(StatusCode::NOT_FOUND) })
            }
            status => Err(Failure::Status(status)),
        }
    }
}

/// The whole `Status`, in JSON or protobuf. It can quote an object, so it is only searched, and never shown.
async fn status_message(response: Response<Body>, patience: Duration) -> String {
    String::from_utf8_lossy(&decode(response, Vec::new(), patience).await.unwrap_or_default()).into()
}

async fn decode<D: Decoder>(
    response: Response<Body>,
    mut decoder: D,
    patience: Duration,
) -> Result<D::Output, Failure> {
    let mut body = response.into_body();
    while let Some(frame) = timeout(patience, body.frame()).await.map_err(|_| Failure::TimedOut)? {
        if let Ok(chunk) = frame.map_err(garbled)?.into_data() {
            decoder.feed(chunk)?;
        }
    }
    decoder.finish()
}
