//! What a proxy's rule sees, and what it may answer.

use std::fmt;

use hyper::header::{ACCEPT, HeaderName};
use hyper::http::request::Parts;
use hyper::{HeaderMap, StatusCode, Version};
use serde_json::json;

/// A request without its body. It displays as `GET /api/v1/pods?limit=1`.
#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub path: String,
    /// As sent, without the `?`. Empty if there is none.
    pub query: String,
    pub http2: bool,
    pub(super) headers: HeaderMap,
}

/// What to do with one request. Byte counts are of the body as the API server sends it, compressed or not.
#[derive(Clone, Debug)]
pub enum Fault {
    Pass,
    /// Answers without asking the API server. The body is typed as JSON if it is JSON, and else as plain text.
    Respond {
        status: u16,
        body: String,
        retry_after_seconds: Option<u32>,
    },
    /// Never answers.
    Stall,
    /// Sends so many bytes, and then stays silent. A shorter body is untouched, here and below.
    StallAfter(usize),
    /// Sends so many bytes, and then breaks the stream or the connection.
    CutAfter(usize),
    /// Sends so many bytes as if they were the whole body, so that only its parser can notice.
    EndAfter(usize),
    /// Sends so many bytes, and the rest with every bit flipped.
    GarbleAfter(usize),
    /// Forwards this request in place of the client's, with the client's body.
    Rewrite(Request),
}

impl Request {
    pub(super) fn new(head: Parts) -> Self {
        Self {
            method: head.method.to_string(),
            path: head.uri.path().to_owned(),
            query: head.uri.query().unwrap_or_default().to_owned(),
            http2: head.version == Version::HTTP_2,
            headers: head.headers,
        }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The `Accept` header, or `""`.
    pub fn accept(&self) -> &str {
        self.header(ACCEPT.as_str()).unwrap_or_default()
    }

    /// The value of a query parameter, still percent-encoded.
    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    pub fn is_watch(&self) -> bool {
        matches!(self.parameter("watch"), Some("true" | "1"))
    }

    /// A copy with another path and query, for [`Fault::Rewrite`].
    pub fn with_target(&self, path_and_query: &str) -> Self {
        let (path, query) = path_and_query.split_once('?').unwrap_or((path_and_query, ""));
        Self { path: path.to_owned(), query: query.to_owned(), ..self.clone() }
    }

    /// A copy with one header set, for [`Fault::Rewrite`].
    pub fn with_header(&self, name: &str, value: &str) -> Self {
        let mut copy = self.clone();
        let name: HeaderName = name.parse().expect("the header's name is valid");
        copy.headers.insert(name, value.parse().expect("the header's value is valid"));
        copy
    }

    pub(super) fn target(&self) -> String {
        if self.query.is_empty() { self.path.clone() } else { format!("{}?{}", self.path, self.query) }
    }
}

impl fmt::Display for Request {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.method, self.target())
    }
}

impl Fault {
    /// A refusal with the `Status` body that an API server gives with this code.
    pub fn status(status: u16) -> Self {
        Self::refusal(status, None)
    }

    /// A 429 with a `Retry-After` header.
    pub fn throttle(retry_after_seconds: u32) -> Self {
        Self::refusal(429, Some(retry_after_seconds))
    }

    /// A rule that makes the server look older than aggregated discovery: `proxy.set_rule(Fault::legacy_discovery)`.
    pub fn legacy_discovery(request: &Request) -> Self {
        if request.accept().contains("apidiscovery.k8s.io") {
            Self::Rewrite(request.with_header("accept", "application/json"))
        } else {
            Self::Pass
        }
    }

    fn refusal(status: u16, retry_after_seconds: Option<u32>) -> Self {
        let phrase = StatusCode::from_u16(status).ok().and_then(|code| code.canonical_reason()).unwrap_or_default();
        let reason = match status {
            410 => "Expired",
            422 => "Invalid",
            500 => "InternalError",
            504 => "Timeout",
            _ => &phrase.replace(' ', ""),
        };
        let body = json!({
            "apiVersion": "v1",
            "kind": "Status",
            "metadata": {},
            "status": "Failure",
            "code": status,
            "reason": reason,
            "message": "refused by the fault proxy",
        });
        Self::Respond { status, body: body.to_string(), retry_after_seconds }
    }
}
