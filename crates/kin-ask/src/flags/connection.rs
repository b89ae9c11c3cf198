//! The flags that say which cluster is asked, by whom, and how.

use std::path::PathBuf;
use std::time::Duration;

use kin_source::{Connection, Overrides};

use crate::Error;

/// The flags that hold a credential.
const SECRET_FLAGS: [&str; 2] = ["token", "password"];

/// It has no `Debug`, for it can hold a token.
#[derive(Clone, clap::Args)]
pub struct IdentityArgs {
    /// The kubeconfig context
    #[arg(long, value_name = "NAME")]
    pub context: Option<String>,
    /// A user to impersonate
    #[arg(long = "as", value_name = "USER")]
    impersonate: Option<String>,
    /// A group to impersonate; repeatable
    #[arg(long = "as-group", value_name = "GROUP")]
    impersonate_groups: Vec<String>,
    /// A UID to impersonate
    #[arg(long = "as-uid", value_name = "UID", hide_short_help = true)]
    impersonate_uid: Option<String>,
    /// The kubeconfig's cluster to use, in place of the context's
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    cluster: Option<String>,
    /// The kubeconfig's user to use, in place of the context's
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    user: Option<String>,
    /// The address of the API server
    #[arg(short, long, value_name = "URL", hide_short_help = true)]
    server: Option<String>,
    /// A bearer token for the API server
    #[arg(long, allow_hyphen_values = true, hide_short_help = true)]
    token: Option<String>,
    /// The certificate authority to trust
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::AnyPath, hide_short_help = true)]
    certificate_authority: Option<String>,
    /// A client certificate
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::AnyPath, hide_short_help = true)]
    client_certificate: Option<String>,
    /// The key of the client certificate
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::AnyPath, hide_short_help = true)]
    client_key: Option<String>,
    /// The name to expect in the server's certificate
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    tls_server_name: Option<String>,
    /// Do not check the server's certificate
    #[arg(long, hide_short_help = true)]
    insecure_skip_tls_verify: bool,
    #[arg(long, hide = true)]
    username: Option<String>,
    #[arg(long, allow_hyphen_values = true, hide = true)]
    password: Option<String>,
}

#[derive(Clone, clap::Args)]
pub struct TransportArgs {
    /// The kubeconfig file [default: KUBECONFIG, else ~/.kube/config]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// Give up on a request after this long, such as 5s; 0 never does [default: after 20s of silence]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    request_timeout: Option<Duration>,
    /// List the cluster's current state, not the API server's cache of it; a prediction always does
    #[arg(long)]
    consistent: bool,
    #[arg(long, hide = true)]
    disable_compression: bool,
}

impl IdentityArgs {
    pub fn connection(&self, transport: &TransportArgs) -> Connection {
        // As in kubectl, an empty value is none.
        let set = |value: &Option<String>| value.clone().filter(|value| !value.is_empty());
        let mut connection = Connection::default();
        connection.context = self.context.clone();
        connection.impersonate = self.impersonate.clone();
        connection.impersonate_groups = self.impersonate_groups.clone();
        connection.impersonate_uid = set(&self.impersonate_uid);
        connection.kubeconfig = transport.kubeconfig.clone();
        connection.request_timeout = transport.request_timeout;
        connection.consistent = transport.consistent;
        connection.overrides = Overrides {
            cluster: set(&self.cluster),
            user: set(&self.user),
            server: set(&self.server),
            certificate_authority: set(&self.certificate_authority),
            skips_tls_verification: self.insecure_skip_tls_verify,
            tls_server_name: set(&self.tls_server_name),
            disables_compression: transport.disable_compression,
            client_certificate: set(&self.client_certificate),
            client_key: set(&self.client_key),
            token: set(&self.token).map(Into::into),
            username: set(&self.username),
            password: set(&self.password).map(Into::into),
        };
        connection
    }

    /// The words that aim a kubectl command as kin was aimed, beside its `--context`. They hold no credential.
    pub fn kubectl_flags(&self, transport: &TransportArgs) -> Vec<String> {
        let kubeconfig = transport.kubeconfig.iter().map(|file| format!("--kubeconfig={}", file.display()));
        let shown = self.given().filter(|(name, _)| *name != "context" && !SECRET_FLAGS.contains(name));
        let word = |(name, value): (&str, &str)| match name {
            "server" => format!("--server={}", without_login(value)),
            _ => format!("--{name}={value}"),
        };
        kubeconfig.chain(shown.map(word)).collect()
    }

    /// Whether a flag chooses the cluster or the account, and not only whom to impersonate.
    pub fn chooses_cluster(&self) -> bool {
        self.given().any(|(name, _)| !name.starts_with("as"))
    }

    pub fn refuse(&self, why: &str) -> Result<(), Error> {
        refuse(self.given().next().map(|(name, _)| name), why)
    }

    fn given(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let single = [
            ("context", self.context.as_deref()),
            ("cluster", self.cluster.as_deref()),
            ("user", self.user.as_deref()),
            ("server", self.server.as_deref()),
            ("token", self.token.as_deref()),
            ("certificate-authority", self.certificate_authority.as_deref()),
            ("client-certificate", self.client_certificate.as_deref()),
            ("client-key", self.client_key.as_deref()),
            ("tls-server-name", self.tls_server_name.as_deref()),
            ("insecure-skip-tls-verify", self.insecure_skip_tls_verify.then_some("true")),
            ("username", self.username.as_deref()),
            ("password", self.password.as_deref()),
            ("as", self.impersonate.as_deref()),
            ("as-uid", self.impersonate_uid.as_deref()),
        ];
        let groups = self.impersonate_groups.iter().map(|group| ("as-group", group.as_str()));
        single.into_iter().filter_map(|(name, value)| Some((name, value?))).chain(groups)
    }
}

impl TransportArgs {
    /// The variable `KUBECONFIG`, if kin goes by it. It may have been set for this one command.
    pub fn kubeconfigs(&self) -> Option<String> {
        std::env::var("KUBECONFIG").ok().filter(|files| !files.is_empty() && self.kubeconfig.is_none())
    }

    pub fn refuse(&self, why: &str) -> Result<(), Error> {
        let flags = [
            ("kubeconfig", self.kubeconfig.is_some()),
            ("request-timeout", self.request_timeout.is_some()),
            ("consistent", self.consistent),
            ("disable-compression", self.disable_compression),
        ];
        refuse(flags.into_iter().find(|(_, is_given)| *is_given).map(|(name, _)| name), why)
    }
}

fn refuse(given: Option<&str>, why: &str) -> Result<(), Error> {
    given.map_or(Ok(()), |name| Err(Error::Usage(format!("--{name} does not apply: {why}"))))
}

fn without_login(url: &str) -> String {
    let (scheme, rest) = url.split_at(url.find("://").map_or(0, |at| at + "://".len()));
    format!("{scheme}{}", rest.rsplit('@').next().unwrap_or(rest))
}

/// As kubectl takes it: a bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let signed = || text.parse::<jiff::SignedDuration>().ok()?.try_into().ok();
    text.parse()
        .map(Duration::from_secs)
        .ok()
        .or_else(signed)
        .ok_or("expected a duration such as 500ms, 5s or 2m".into())
}
