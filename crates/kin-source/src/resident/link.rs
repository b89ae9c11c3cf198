//! The way to the cluster, renewed when its credentials expire.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use kin_core::Extractor;

use crate::live::{Cluster, Failure, Lanes};
use crate::{ConnectError, Connection, Progress};

/// Hundreds of watches fail together, and a credential plugin should run once for them all.
const MIN_BETWEEN_RENEWALS: Duration = Duration::from_secs(5);

pub(super) struct Link {
    pub(super) connection: Connection,
    pub(super) extractor: Extractor,
    progress: Arc<Progress>,
    cluster: Mutex<Arc<Cluster>>,
    renewed: tokio::sync::Mutex<Option<Instant>>,
    pub(super) lanes: Lanes,
}

impl Link {
    pub(super) async fn new(
        connection: &Connection,
        extractor: Extractor,
        progress: Arc<Progress>,
    ) -> Result<Self, ConnectError> {
        let cluster = Cluster::new(connection, extractor.clone(), progress.clone()).await?;
        // `kubectl config use-context` must not move a running watch to another cluster.
        let connection = Connection { context: cluster.origin.context.clone(), ..connection.clone() };
        let cluster = Mutex::new(Arc::new(cluster));
        Ok(Self { connection, extractor, progress, cluster, renewed: Default::default(), lanes: Lanes::default() })
    }

    pub(super) fn cluster(&self) -> Arc<Cluster> {
        self.cluster.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Reads the kubeconfig again, and runs its plugin, if that could cure the failure.
    pub(super) async fn recover_from(&self, failure: &Failure) {
        if !matches!(failure, Failure::Unauthorized) {
            return;
        }
        let mut renewed = self.renewed.lock().await;
        if renewed.is_some_and(|at| at.elapsed() < MIN_BETWEEN_RENEWALS) {
            return;
        }
        let fresh = Cluster::new(&self.connection, self.extractor.clone(), self.progress.clone()).await;
        *renewed = Some(Instant::now());
        if let Some(fresh) = fresh.ok().filter(|fresh| fresh.origin == self.cluster().origin) {
            *self.cluster.lock().unwrap_or_else(PoisonError::into_inner) = Arc::new(fresh);
        }
    }
}
