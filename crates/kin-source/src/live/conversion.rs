//! Finds out that a list fails because of its kind's conversion webhook.

use std::future::pending;
use std::time::Duration;

use kin_core::{GroupKind, KindInfo, kinds};
use tokio::time::{sleep, timeout};

use super::Cluster;
use super::list::Detail;
use super::request::Failure;

/// How long no request may have been answered before the lists that are left are looked into.
const QUIET: Duration = Duration::from_secs(1);
/// A webhook that works converts one object in milliseconds.
const TO_CONVERT_ONE: Duration = Duration::from_secs(5);

/// The server words it as `conversion webhook for example.io/v1, Kind=Widget failed: …`.
pub(super) fn failed_conversion(message: &str) -> Option<Failure> {
    let (api_version, rest) = message.split_once("conversion webhook for ")?.1.split_once(", Kind=")?;
    Some(Failure::Conversion(GroupKind::from_api_version(api_version, rest.split_once(' ')?.0)))
}

impl Cluster {
    /// Ends only if the kind has a conversion webhook, and a server that answers for its definition cannot list even
    /// one object. The server itself would wait half a minute for such a webhook.
    pub(super) async fn hung_conversion(&self, info: &KindInfo, namespace: &str) -> Failure {
        // Whoever sets `--request-timeout` has said how long to wait.
        if self.request_timeout.is_none() && info.kind.group.contains('.') {
            let mut pause = QUIET;
            while !pause.is_zero() {
                sleep(pause).await;
                pause = QUIET.saturating_sub(self.progress.silence());
            }
            let one = self.page(info, namespace, Detail::Metadata, "?limit=1".into());
            if self.has_conversion_webhook(info).await && timeout(TO_CONVERT_ONE, one).await.is_err() {
                return Failure::SlowConversion(info.kind.clone());
            }
        }
        pending().await
    }

    async fn has_conversion_webhook(&self, info: &KindInfo) -> bool {
        let definitions = KindInfo::new(kinds::DEFINITION.clone(), "v1", false);
        let definition = self.manifest(&definitions, &info.definition()).await;
        definition.is_ok_and(|definition| definition["spec"]["conversion"]["strategy"] == "Webhook")
    }
}
