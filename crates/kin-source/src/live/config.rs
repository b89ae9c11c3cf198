//! Finds the cluster and the credentials as kubectl does.

use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use kin_core::{Origin, Str};
use kube::Config;
use kube::config::{AuthInfo, ExecInteractiveMode, KubeConfigOptions, Kubeconfig};

use super::oidc::Login;
use super::overrides::{Overrides, namespace_of_own_pod};
use super::token::TokenSource;
use super::{ConnectError, kubeconfig};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Connection {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    /// The namespace that was asked about, which is searched too by a user who cannot list namespaces.
    pub namespace: Option<String>,
    pub impersonate: Option<String>,
    pub impersonate_groups: Vec<String>,
    pub impersonate_uid: Option<String>,
    pub overrides: Overrides,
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
        let contexts =
            kubeconfig::find(self.kubeconfig.as_deref())?.into_iter().flat_map(|merged| merged.kubeconfig.contexts);
        Ok(contexts.map(|context| context.name).collect())
    }

    /// Where the kubeconfig sends a command at this moment. `None` if it names no context that it has.
    pub fn target(&self) -> Option<Target> {
        let kubeconfig = self.find_kubeconfig().ok()??.kubeconfig;
        let name = self.context_in(&kubeconfig)?;
        let context = kubeconfig.contexts.into_iter().find(|named| named.name == name)?.context?;
        let cluster = kubeconfig.clusters.into_iter().find(|named| named.name == context.cluster);
        let server = cluster.and_then(|named| named.cluster?.server);
        let namespace = self.namespace.clone().filter(|name| !name.is_empty()).or(context.namespace);
        Some(Target { context: name, server, namespace })
    }

    /// With what the flags override.
    fn find_kubeconfig(&self) -> Result<Option<kubeconfig::Merged>, ConnectError> {
        self.overrides.edit(kubeconfig::find(self.kubeconfig.as_deref())?, self.context.as_deref())
    }

    fn context_in(&self, kubeconfig: &Kubeconfig) -> Option<String> {
        self.context.clone().filter(|name| !name.is_empty()).or(kubeconfig.current_context.clone())
    }
}

/// It has no `Debug`, for an address can hold a login.
#[derive(PartialEq, Eq)]
pub struct Target {
    context: String,
    server: Option<String>,
    namespace: Option<String>,
}

pub(super) struct Loaded {
    pub(super) config: Config,
    pub(super) token_source: Option<TokenSource>,
    pub(super) origin: Origin,
    /// The namespaces of the contexts for this cluster, where a user who cannot list namespaces may have rights.
    pub(super) known_namespaces: Vec<Str>,
}

pub(super) async fn load(connection: &Connection) -> Result<Loaded, ConnectError> {
    let mut origin = Origin::default();
    let (mut known_namespaces, mut own_proxy, mut login) = (Vec::new(), None, None);
    let mut config = match connection.find_kubeconfig()? {
        Some(kubeconfig::Merged { kubeconfig, mut user_files }) => {
            let name = connection.context_in(&kubeconfig).ok_or(ConnectError::NoContext)?;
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
            let user = chosen.context.as_ref().and_then(|context| user_files.remove_entry(context.user.as_ref()?));
            let (named_file, context) = (connection.kubeconfig.clone(), name.clone());
            login = user.map(|(user, file)| Login { named_file, file, context, user, first: None });
            origin.context = Some(name.clone()).filter(|name| !name.is_empty());
            let options = KubeConfigOptions { context: Some(name), ..KubeConfigOptions::default() };
            Config::from_custom_kubeconfig(kubeconfig, &options)
                .await
                .map_err(|e| ConnectError::Kubeconfig(e.to_string()))?
        }
        None if connection.context.is_some() => return Err(ConnectError::NoKubeconfig),
        None => {
            let mut config = Config::incluster().map_err(|_| ConnectError::NoKubeconfig)?;
            config.default_namespace = namespace_of_own_pod().unwrap_or(config.default_namespace);
            config
        }
    };
    connection.overrides.edit_credentials(&mut config);
    known_namespaces.push(config.default_namespace.as_str().into());
    known_namespaces.extend(connection.namespace.iter().filter(|name| !name.is_empty()).map(Str::from));
    origin.server = Some(without_credentials(&config.cluster_url));
    // As in kubectl: NO_PROXY does not override `proxy-url`, and HTTPS_PROXY does not apply to this machine.
    if own_proxy.is_some() || is_loopback(&config.cluster_url) {
        config.proxy_url = own_proxy;
    }
    if let Some(user) = connection.impersonate.as_ref().filter(|user| !user.is_empty()) {
        config.auth_info.impersonate = Some(user.clone());
    }
    if !connection.impersonate_groups.is_empty() {
        if config.auth_info.impersonate.is_none() {
            return Err(ConnectError::Credentials("a group cannot be impersonated without a user: add --as".into()));
        }
        config.auth_info.impersonate_groups = Some(connection.impersonate_groups.clone());
    }
    if connection.impersonate_uid.is_some() {
        if config.auth_info.impersonate.is_none() {
            return Err(ConnectError::Credentials("a UID cannot be impersonated without a user: add --as".into()));
        }
        config.auth_info.impersonate_uid.clone_from(&connection.impersonate_uid);
    }
    if let Some(plugin) = config.auth_info.exec.as_mut().filter(|_| connection.stdin_is_taken) {
        plugin.interactive_mode = Some(ExecInteractiveMode::Never);
    }
    let token_source = take_token_source(&mut config.auth_info, login);
    let agent = http::HeaderValue::from_static(concat!("kin/", env!("CARGO_PKG_VERSION")));
    config.headers.push((http::header::USER_AGENT, agent));
    Ok(Loaded { config, token_source, origin, known_namespaces })
}

/// Takes from `user` the credentials that kube would get wrong, in kubectl's order: token file, token, OIDC.
fn take_token_source(user: &mut AuthInfo, login: Option<Login>) -> Option<TokenSource> {
    let file = user.token_file.take().filter(|path| user.token.is_none() || Path::new(path).exists());
    let oidc = user.auth_provider.take_if(|provider| provider.name == "oidc");
    match (file, &user.token) {
        (Some(file), _) => Some(TokenSource::File(file.into())),
        (None, Some(_)) => None,
        (None, None) => Some(TokenSource::Oidc(Login { first: oidc?.config.remove("id-token"), ..login? })),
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
