//! Loopback ports that stay ours while a server starts or restarts.

use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener};
use std::process;

use crate::binaries;

// Below the range from which the kernel picks ports, so that no outgoing connection takes one while its server is down.
const FIRST: u16 = 20_000;
const COUNT: u16 = 2_000;

/// A free port. A file lock keeps other tests off it, in this process and in others, until it is dropped.
pub(crate) struct Port {
    pub(crate) number: u16,
    _lock: File,
}

impl Port {
    pub(crate) fn reserve() -> Self {
        let folder = binaries::cache().join("ports");
        fs::create_dir_all(&folder).expect("the cache folder is writable");
        // Other users do not see our locks, so each process starts looking somewhere else.
        let start = (process::id() % u32::from(COUNT)) as u16;
        let claim = |number: u16| {
            let lock = File::create(folder.join(number.to_string())).expect("the cache folder is writable");
            lock.try_lock().ok()?;
            TcpListener::bind((Ipv4Addr::LOCALHOST, number)).ok()?;
            Some(Self { number, _lock: lock })
        };
        (start..start + COUNT).map(|offset| FIRST + offset % COUNT).find_map(claim).expect("a loopback port is free")
    }

    pub(crate) fn url(&self, scheme: &str) -> String {
        format!("{scheme}://127.0.0.1:{}", self.number)
    }
}
