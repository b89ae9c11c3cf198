//! A long wire: bytes arrive late, but any number can be on their way at once.

use std::io;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, DuplexStream};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::Instant;

pub(super) const CHUNK_BYTES: usize = 64 * 1024;
/// Bounded, so that a client that stops reading slows the server down as it would on a network.
const CHUNKS_IN_FLIGHT: usize = 1024;

/// Carries bytes both ways until both sides have closed, or one fails.
pub(super) async fn relay(
    client: TcpStream,
    server: DuplexStream,
    round_trip: impl Fn() -> Duration,
) -> io::Result<()> {
    client.set_nodelay(true)?;
    // The kernel has already finished the TCP handshake, so its round trip is paid here.
    wait_until(Instant::now() + round_trip()).await;
    let (from_client, to_client) = client.into_split();
    let (from_server, to_server) = tokio::io::split(server);
    let one_way = || round_trip() / 2;
    tokio::try_join!(carry(from_client, to_server, &one_way), carry(from_server, to_client, &one_way)).map(drop)
}

async fn carry(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    delay: impl Fn() -> Duration,
) -> io::Result<()> {
    let (wire, mut arrivals) = mpsc::channel(CHUNKS_IN_FLIGHT);
    let send = async move {
        let mut buffer = vec![0; CHUNK_BYTES];
        // A failed read ends the stream like a closed one, so that what is on the wire is still delivered.
        while let Ok(length @ 1..) = from.read(&mut buffer).await {
            wire.send((Instant::now() + delay(), buffer[..length].to_vec())).await.map_err(io::Error::other)?;
        }
        Ok(())
    };
    let deliver = async {
        while let Some((due, chunk)) = arrivals.recv().await {
            wait_until(due).await;
            to.write_all(&chunk).await?;
        }
        to.shutdown().await
    };
    tokio::try_join!(send, deliver).map(drop)
}

/// tokio rounds a sleep up to its next millisecond, even one that is already over.
async fn wait_until(due: Instant) {
    if due > Instant::now() {
        tokio::time::sleep_until(due).await;
    }
}
