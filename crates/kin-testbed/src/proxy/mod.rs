//! A proxy that stands between a client and the real API server, logs requests, and misbehaves on demand.
//!
//! ```text
//! client ── link (delay, drops) ── TLS, HTTP/2 or HTTP/1.1 ── rule ── API server
//! ```

mod body;
mod fault;
mod link;
mod serve;

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;
use tokio::net::TcpListener;
use tokio::task::{JoinHandle, JoinSet};

pub use fault::{Fault, Request};

use crate::pki::Authority;
use crate::transport::{self, RUNTIME, block_on};
use crate::{Api, Cluster, User, kubeconfig};

/// A proxy on loopback with a certificate of its own. Tokens pass through it, so each user keeps their rights.
pub struct Proxy {
    shared: Arc<Shared>,
    listener: JoinHandle<()>,
    apis: [Api; User::ALL.len()],
    folder: TempDir,
}

type Rule = Box<dyn FnMut(&Request) -> Fault + Send>;

struct Shared {
    upstream: Api,
    rule: Mutex<Rule>,
    requests: Mutex<Vec<Request>>,
    round_trip: Mutex<Duration>,
    connections: Mutex<Connections>,
}

#[derive(Default)]
struct Connections {
    open: JoinSet<()>,
    accepted: usize,
}

impl Cluster {
    /// Starts a proxy that passes everything, until it is given a rule.
    pub fn proxy(&self) -> Proxy {
        let socket = block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))).expect("a loopback port is free");
        let url = format!("https://{}", socket.local_addr().expect("the socket is bound"));
        let authority = Authority::new();
        let folder = TempDir::with_prefix("kin-proxy-").expect("the temporary folder is writable");
        for user in User::ALL {
            kubeconfig::write(&user.kubeconfig_in(folder.path()), &url, &authority, json!({"token": self.token(user)}));
        }
        let client = transport::client(&authority);
        let api = |user| Api { client: client.clone(), server: url.clone(), token: self.token(user).to_owned() };
        let shared = Arc::new(Shared {
            upstream: self.api(),
            rule: Mutex::new(Box::new(|_| Fault::Pass)),
            requests: Mutex::default(),
            round_trip: Mutex::default(),
            connections: Mutex::default(),
        });
        let listener = RUNTIME.spawn(serve::listen(socket, authority.loopback_server(), shared.clone()));
        Proxy { shared, listener, apis: User::ALL.map(api), folder }
    }
}

impl Proxy {
    /// A kubeconfig that leads through the proxy.
    pub fn kubeconfig(&self, user: User) -> PathBuf {
        user.kubeconfig_in(self.folder.path())
    }

    /// A client that goes through the proxy.
    pub fn api_as(&self, user: User) -> Api {
        self.apis[user as usize].clone()
    }

    /// Decides the fate of each request from now on. The rule sees one request at a time, and should not block.
    pub fn set_rule(&self, rule: impl FnMut(&Request) -> Fault + Send + 'static) {
        *lock(&self.shared.rule) = Box::new(rule);
    }

    /// Passes new requests again. Stalled ones stay stalled until [`Proxy::drop_connections`].
    pub fn clear_rule(&self) {
        self.set_rule(|_| Fault::Pass);
    }

    /// Adds `delay` to every round trip, those of the TCP and TLS handshakes included. Bandwidth is not limited.
    pub fn set_round_trip_delay(&self, delay: Duration) {
        *lock(&self.shared.round_trip) = delay;
    }

    /// The logged requests, as the clients sent them, in order of arrival.
    pub fn requests(&self) -> Vec<Request> {
        lock(&self.shared.requests).clone()
    }

    /// [`Proxy::requests`], leaving the log empty.
    pub fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut lock(&self.shared.requests))
    }

    /// How many TCP connections clients have made so far.
    pub fn connections_accepted(&self) -> usize {
        lock(&self.shared.connections).accepted
    }

    /// Closes every open connection with no goodbye in HTTP or TLS. New ones are still accepted.
    pub fn drop_connections(&self) {
        let mut open = std::mem::take(&mut lock(&self.shared.connections).open);
        block_on(async move { open.shutdown().await });
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.listener.abort();
        self.drop_connections();
    }
}

/// A rule that panics must not keep the test from reading the log or cleaning up.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
