//! Decides whether to ask for gzip. It shrinks a list of Pods 25 times, but within one machine it only costs time.

use std::net::IpAddr;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use http::{HeaderValue, Request, Uri, header};

/// A tunnel has a loopback address too. Its first reply takes three round trips, so this allows a few milliseconds each.
const QUICK_FIRST_REPLY: Duration = Duration::from_millis(25);

pub(super) struct Compression {
    is_loopback: bool,
    is_quick: OnceLock<bool>,
}

impl Compression {
    pub(super) fn towards(server: &Uri) -> Self {
        let host = server.host().unwrap_or_default().trim_matches(['[', ']']);
        let is_loopback = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
        Self { is_loopback, is_quick: OnceLock::new() }
    }

    /// Times the first request, which has to connect.
    pub(super) async fn deciding_by<T>(&self, first_request: impl Future<Output = T>) -> T {
        let started = Instant::now();
        let reply = first_request.await;
        self.note_first_reply(started.elapsed());
        reply
    }

    fn note_first_reply(&self, took: Duration) {
        self.is_quick.get_or_init(|| took < QUICK_FIRST_REPLY);
    }

    /// The transport asks for gzip wherever this header is absent.
    pub(super) fn applied_to<B>(&self, mut request: Request<B>) -> Request<B> {
        if self.is_loopback && self.is_quick.get() == Some(&true) {
            request.headers_mut().insert(header::ACCEPT_ENCODING, HeaderValue::from_static("identity"));
        }
        request
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_cluster_on_this_machine_is_read_without_gzip() {
        for (server, milliseconds, is_plain) in [
            ("https://127.0.0.1:6443", 5, true),
            ("https://[::1]:6443", 5, true),
            ("https://localhost", 5, true),
            ("https://127.0.0.1:6443", 90, false),
            ("https://cluster.example", 5, false),
        ] {
            let compression = Compression::towards(&Uri::from_static(server));
            compression.note_first_reply(Duration::from_millis(milliseconds));
            let request = compression.applied_to(Request::new(()));
            assert_eq!(request.headers().contains_key(header::ACCEPT_ENCODING), is_plain, "{server}");
        }
    }
}
