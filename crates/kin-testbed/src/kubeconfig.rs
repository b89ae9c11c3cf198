//! The users of a test cluster, their kubeconfigs, and keeping programs away from any other cluster.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::pki::{Authority, Identity};

/// Who a request comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum User {
    /// May do anything.
    Admin,
    /// Has no rights until they are granted.
    Tenant,
    /// A second user without rights.
    Visitor,
}

impl User {
    pub(crate) const ALL: [Self; 3] = [Self::Admin, Self::Tenant, Self::Visitor];

    /// The name that the API server knows the user by.
    pub fn name(self) -> &'static str {
        match self {
            Self::Admin => "admin",
            Self::Tenant => "tenant",
            Self::Visitor => "visitor",
        }
    }

    pub(crate) fn group(self) -> &'static str {
        match self {
            Self::Admin => "system:masters",
            Self::Tenant | Self::Visitor => "people",
        }
    }

    pub(crate) fn kubeconfig_in(self, folder: &Path) -> PathBuf {
        folder.join(format!("{}.kubeconfig", self.name()))
    }
}

/// Leaves `command` with no cluster to reach: an empty kubeconfig, no in-cluster settings and no proxy.
///
/// [`Cluster::isolate`](crate::Cluster::isolate) does the same and then names its own cluster.
pub fn isolate(command: &mut Command) -> &mut Command {
    for proxy in ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"] {
        command.env_remove(proxy).env_remove(proxy.to_lowercase());
    }
    for address in ["KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT", "KUBERNETES_MASTER"] {
        command.env_remove(address);
    }
    command.env("KUBECONFIG", "/dev/null")
}

/// Writes a kubeconfig whose one context is named `testbed`. `credentials` is its `user` entry.
pub(crate) fn write(path: &Path, server: &str, authority: &Authority, credentials: Value) {
    let trusted = BASE64_STANDARD.encode(authority.certificate().pem());
    let config = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "testbed",
        "contexts": [{"name": "testbed", "context": {"cluster": "testbed", "user": "testbed"}}],
        "clusters": [{"name": "testbed", "cluster": {"server": server, "certificate-authority-data": trusted}}],
        "users": [{"name": "testbed", "user": credentials}],
    });
    fs::write(path, format!("{config:#}\n")).expect("the folder is writable");
}

pub(crate) fn certificate_credentials(identity: &Identity) -> Value {
    json!({
        "client-certificate-data": BASE64_STANDARD.encode(identity.certificate.pem()),
        "client-key-data": BASE64_STANDARD.encode(identity.key.serialize_pem()),
    })
}
