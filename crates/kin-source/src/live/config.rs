//! Finds the cluster and the credentials as kubectl does.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use kin_core::{Origin, Str};
use kube::Config;
use kube::config::{AuthInfo, ExecInteractiveMode, KubeConfigOptions, Kubeconfig, KubeconfigError};

use super::ConnectError;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Connection {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    /// The namespace that was asked about, which is searched too by a user who cannot list namespaces.
    pub namespace: Option<String>,
    pub impersonate: Option<String>,
    pub impersonate_groups: Vec<String>,
    /// For one request with its retries; zero waits for ever. Without it, only silence ends a request.
    pub request_timeout: Option<Duration>,
    /// List from etcd's current state instead of the watch cache.
    pub consistent: bool,
    /// Standard input carries something else, so a credential plugin must not prompt on it.
    pub stdin_is_taken: bool,
}

impl Connection {
    /// The names of the kubeconfig's contexts.
    pub fn contexts(&self) -> Result<Vec<String>, ConnectError> {
        let contexts = merged_kubeconfig(self)?.into_iter().flat_map(|kubeconfig| kubeconfig.contexts);
        Ok(contexts.map(|context| context.name).collect())
    }
}

pub(super) struct Loaded {
    pub(super) config: Config,
    pub(super) origin: Origin,
    /// The namespaces of the contexts for this cluster, where a user who cannot list namespaces may have rights.
    pub(super) known_namespaces: Vec<Str>,
}

pub(super) async fn load(connection: &Connection) -> Result<Loaded, ConnectError> {
    let mut origin = Origin::default();
    let (mut known_namespaces, mut own_proxy) = (Vec::new(), None);
    let mut config = match merged_kubeconfig(connection)? {
        Some(kubeconfig) => {
            let name =
                connection.context.clone().filter(|name| !name.is_empty()).or(kubeconfig.current_context.clone());
            let name = name.ok_or(ConnectError::NoContext)?;
            let Some(chosen) = kubeconfig.contexts.iter().find(|context| context.name == name) else {
                let known = kubeconfig.contexts.iter().map(|context| context.name.clone()).collect();
                return Err(ConnectError::UnknownContext { name, known });
            };
            let cluster = chosen.context.as_ref().map(|context| &context.cluster);
            let siblings =
                kubeconfig.contexts.iter().flat_map(|named| &named.context).filter(|c| Some(&c.cluster) == cluster);
            known_namespaces.extend(siblings.flat_map(|context| &context.namespace).map(Str::from));
            let entry = kubeconfig.clusters.iter().find(|named| Some(&named.name) == cluster);
            own_proxy = entry.and_then(|named| named.cluster.as_ref()?.proxy_url.as_ref()?.parse().ok());
            origin.context = Some(name.clone());
            let options = KubeConfigOptions { context: Some(name), ..KubeConfigOptions::default() };
            Config::from_custom_kubeconfig(kubeconfig, &options)
                .await
                .map_err(|e| ConnectError::Kubeconfig(e.to_string()))?
        }
        None if connection.context.is_some() => return Err(ConnectError::NoKubeconfig),
        None => Config::incluster().map_err(|_| ConnectError::NoKubeconfig)?,
    };
    known_namespaces.push(config.default_namespace.as_str().into());
    known_namespaces.extend(connection.namespace.iter().filter(|name| !name.is_empty()).map(Str::from));
    origin.server = Some(without_credentials(&config.cluster_url));
    // As in kubectl: NO_PROXY does not override `proxy-url`, and HTTPS_PROXY does not apply to this machine.
    if own_proxy.is_some() || is_loopback(&config.cluster_url) {
        config.proxy_url = own_proxy;
    }
    if connection.impersonate.is_some() {
        config.auth_info.impersonate = connection.impersonate.clone();
    }
    if !connection.impersonate_groups.is_empty() {
        if config.auth_info.impersonate.is_none() {
            return Err(ConnectError::Credentials("a group cannot be impersonated without a user: add --as".into()));
        }
        config.auth_info.impersonate_groups = Some(connection.impersonate_groups.clone());
    }
    if let Some(plugin) = config.auth_info.exec.as_mut().filter(|_| connection.stdin_is_taken) {
        plugin.interactive_mode = Some(ExecInteractiveMode::Never);
    }
    prefer_token_file(&mut config.auth_info);
    // kube would retry a dead API for minutes. kin retries under its own deadline.
    config.default_retry = false;
    let agent = http::HeaderValue::from_static(concat!("kin/", env!("CARGO_PKG_VERSION")));
    config.headers.push((http::header::USER_AGENT, agent));
    Ok(Loaded { config, origin, known_namespaces })
}

fn merged_kubeconfig(connection: &Connection) -> Result<Option<Kubeconfig>, ConnectError> {
    match &connection.kubeconfig {
        Some(path) => read(path).map(Some),
        None => search(std::env::var_os("KUBECONFIG"), std::env::home_dir()),
    }
}

/// `None` only when there is no file at all: a faulty one must not send kin to the cluster that it runs in.
fn search(listed: Option<OsString>, home: Option<PathBuf>) -> Result<Option<Kubeconfig>, ConnectError> {
    let listed = listed.filter(|paths| !paths.is_empty());
    let paths: Vec<PathBuf> = match &listed {
        Some(paths) => std::env::split_paths(paths).collect(),
        None => home.map(|home| home.join(".kube").join("config")).into_iter().collect(),
    };
    let mut merged: Option<Kubeconfig> = None;
    let is_absent = |path: &Path| path.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound);
    for path in paths.iter().filter(|path| !is_absent(path)) {
        let next = merged.unwrap_or_default().merge(read(path)?);
        merged = Some(next.map_err(|error| ConnectError::Kubeconfig(error.to_string()))?);
    }
    match (merged, listed) {
        (None, Some(paths)) => Err(ConnectError::Kubeconfig(format!("KUBECONFIG names no file: {}", paths.display()))),
        (merged, _) => Ok(merged),
    }
}

fn read(path: &Path) -> Result<Kubeconfig, ConnectError> {
    let mut kubeconfig = Kubeconfig::read_from(path).map_err(|error| {
        ConnectError::Kubeconfig(match error {
            // The parser's own message quotes the neighbouring lines, which hold credentials.
            KubeconfigError::Parse(fault) => {
                let line = fault.location().map(|place| format!(":{}", place.line())).unwrap_or_default();
                format!("{}{line} is not a valid kubeconfig", path.display())
            }
            KubeconfigError::ReadConfig(cause, _) => format!("{}: {cause}", path.display()),
            other => format!("{}: {other}", path.display()),
        })
    })?;
    // kubectl writes an empty name for none, and that must not win a merge.
    kubeconfig.current_context.take_if(|name| name.is_empty());
    Ok(kubeconfig)
}

/// As in kubectl, a token file outranks a token, and may end with a newline. kube, which rereads such a file as it
/// rotates, would send the newline too, so it is left only the files that have none.
fn prefer_token_file(user: &mut AuthInfo) {
    if let Some(content) = user.token_file.as_ref().and_then(|path| std::fs::read_to_string(path).ok()) {
        user.token = (content.trim() != content).then(|| content.trim().into());
    }
}

fn is_loopback(url: &http::Uri) -> bool {
    let host = url.host().unwrap_or("").trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

fn without_credentials(url: &http::Uri) -> String {
    let authority = url.authority().map_or("", |authority| authority.as_str());
    let host = authority.rsplit('@').next().unwrap_or("");
    format!("{}://{host}{}", url.scheme_str().unwrap_or("https"), url.path().trim_end_matches('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_lack_of_any_kubeconfig_leaves_the_way_to_in_cluster_credentials() {
        let home = tempfile::TempDir::new().unwrap();
        let own = home.path().join(".kube/config");
        let search = |listed: Option<&Path>| search(listed.map(OsString::from), Some(home.path().into()));
        assert!(search(None).unwrap().is_none());
        assert!(search(Some(Path::new(""))).unwrap().is_none());
        assert!(search(Some(&home.path().join("mistyped"))).is_err());

        std::fs::create_dir(own.parent().unwrap()).unwrap();
        std::fs::write(&own, "").unwrap();
        assert!(search(None).unwrap().is_some());
        std::fs::write(&own, "contexts: [").unwrap();
        assert!(search(None).is_err());
        std::fs::write(&own, "current-context: own").unwrap();
        assert_eq!(search(None).unwrap().unwrap().current_context.unwrap(), "own");
    }
}
