//! A response body that streams through intact up to a point, and is damaged from there.

use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use hyper::body::{Body, Bytes, Frame, Incoming};
use tokio::time::{Sleep, sleep};

use crate::transport::Error;

/// hyper discards what it has not yet written when a body fails, so a cut first gives it time to write.
const FLUSH_TIME: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub(super) enum Damage {
    Stall,
    Cut,
    End,
    Garble,
}

pub(super) struct DamagedBody {
    source: Incoming,
    damage: Damage,
    intact_bytes_left: usize,
    /// Set once the source has gone past the intact part, unless the damage is to carry on garbled.
    stopped: Option<Pin<Box<Sleep>>>,
}

impl DamagedBody {
    pub(super) fn new(source: Incoming, damage: Damage, intact_bytes: usize) -> Self {
        Self { source, damage, intact_bytes_left: intact_bytes, stopped: None }
    }

    fn pass(&mut self, chunk: Bytes) -> Bytes {
        let intact = chunk.len().min(self.intact_bytes_left);
        self.intact_bytes_left -= intact;
        match self.damage {
            _ if intact == chunk.len() => chunk,
            Damage::Garble => chunk[..intact].iter().copied().chain(chunk[intact..].iter().map(|byte| !byte)).collect(),
            Damage::Stall | Damage::Cut | Damage::End => {
                self.stopped = Some(Box::pin(sleep(FLUSH_TIME)));
                chunk.slice(..intact)
            }
        }
    }
}

impl Body for DamagedBody {
    type Data = Bytes;
    type Error = Error;

    fn poll_frame(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>, Error>>> {
        let this = self.get_mut();
        match (&mut this.stopped, this.damage) {
            (None, _) | (_, Damage::Garble) => {
                let frame = ready!(Pin::new(&mut this.source).poll_frame(context));
                Poll::Ready(frame.map(|frame| Ok(frame?.map_data(|chunk| this.pass(chunk)))))
            }
            (Some(_), Damage::Stall) => Poll::Pending,
            (Some(_), Damage::End) => Poll::Ready(None),
            (Some(flushed), Damage::Cut) => flushed.as_mut().poll(context).map(|()| Some(Err("cut by a rule".into()))),
        }
    }
}
