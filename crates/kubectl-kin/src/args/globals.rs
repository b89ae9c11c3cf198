//! The flags that choose a cluster or files, and a namespace. As in kubectl, they can come before the command.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use kin_core::Scope;
use kin_iac::State;
use kin_source::{Connection, Files, Moment};

use crate::exit::Usage;

#[derive(clap::Args)]
#[command(next_help_heading = "Where to look")]
pub(crate) struct Globals {
    /// The namespace [default: the context's; in files, any]
    #[arg(short, long, global = true)]
    pub(crate) namespace: Option<String>,
    /// Look in every namespace
    #[arg(short = 'A', long, global = true)]
    pub(crate) all_namespaces: bool,
    /// Read a file, a folder or `-` instead of a cluster; repeatable
    #[arg(long, global = true, value_name = "PATH")]
    pub(crate) from: Vec<PathBuf>,
    /// The files hold every object of the cluster, so what is not in them does not exist
    #[arg(long, global = true)]
    pub(crate) complete: bool,
    /// Read a recording as of this time: 2026-03-02T09:00:00Z, or 10m before its end
    #[arg(long, global = true, value_name = "TIME", allow_hyphen_values = true)]
    pub(crate) at: Option<Moment>,
    /// Pulumi or Terraform state, beside the cluster or files; repeatable
    #[arg(long = "state", global = true, value_name = "FILE")]
    pub(crate) states: Vec<PathBuf>,
    /// More Pulumi and Terraform types that hold data; repeatable
    #[arg(long, global = true, value_name = "FILE")]
    stateful_types: Vec<PathBuf>,
    #[arg(skip)]
    state: OnceCell<Arc<State>>,
    /// The cluster, or a dump of it, in which Argo CD, Flux or Fleet runs for this one
    #[arg(long, global = true, value_name = "CONTEXT|FILE", requires = "hub_destinations")]
    pub(crate) hub: Option<String>,
    /// What the hub calls this cluster; repeatable
    #[arg(long = "hub-destination", global = true, value_name = "NAME|URL", requires = "hub")]
    pub(crate) hub_destinations: Vec<String>,
    /// Use no cluster
    #[arg(long, global = true)]
    pub(crate) offline: bool,
    /// The kubeconfig file [default: KUBECONFIG, else ~/.kube/config]
    #[arg(long, global = true, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The kubeconfig context
    #[arg(long, global = true, value_name = "NAME")]
    context: Option<String>,
    /// A user to impersonate
    #[arg(long = "as", global = true, value_name = "USER")]
    impersonate: Option<String>,
    /// A group to impersonate; repeatable
    #[arg(long = "as-group", global = true, value_name = "GROUP")]
    impersonate_groups: Vec<String>,
    /// Give up on a request after this long, such as 5s; 0 never does [default: after 20s of silence]
    #[arg(long, global = true, value_name = "DURATION", value_parser = duration)]
    request_timeout: Option<Duration>,
    /// List the cluster's current state, not the API server's cache of it
    #[arg(long, global = true)]
    consistent: bool,
}

/// The global flags, in the groups in which commands honour them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flags {
    Namespace,
    From,
    Complete,
    At,
    /// What is laid beside the objects.
    StateAndHub,
    /// Which cluster, and as whom.
    Identity,
    /// How a cluster is reached, if one is.
    Transport,
}

impl Flags {
    pub(crate) const ALL: &[Self] =
        &[Self::Namespace, Self::From, Self::Complete, Self::At, Self::StateAndHub, Self::Identity, Self::Transport];
}

impl Globals {
    /// To pass over a flag would answer another question than the one that was put.
    pub(crate) fn refuse(&self, groups: &[Flags], why: &str) -> Result<(), Usage> {
        // Taken apart in full, so that a new flag cannot be left out.
        let Self {
            namespace,
            all_namespaces,
            from,
            complete,
            at,
            states,
            stateful_types,
            state: _,
            hub,
            // It comes only with --hub.
            hub_destinations: _,
            // Whatever uses no cluster honours it.
            offline: _,
            kubeconfig,
            context,
            impersonate,
            impersonate_groups,
            request_timeout,
            consistent,
        } = self;
        let flags = [
            ("--namespace", Flags::Namespace, namespace.is_some()),
            ("--all-namespaces", Flags::Namespace, *all_namespaces),
            ("--from", Flags::From, !from.is_empty()),
            ("--complete", Flags::Complete, *complete),
            ("--at", Flags::At, at.is_some()),
            ("--state", Flags::StateAndHub, !states.is_empty()),
            ("--stateful-types", Flags::StateAndHub, !stateful_types.is_empty()),
            ("--hub", Flags::StateAndHub, hub.is_some()),
            ("--context", Flags::Identity, context.is_some()),
            ("--as", Flags::Identity, impersonate.is_some()),
            ("--as-group", Flags::Identity, !impersonate_groups.is_empty()),
            ("--kubeconfig", Flags::Transport, kubeconfig.is_some()),
            ("--request-timeout", Flags::Transport, request_timeout.is_some()),
            ("--consistent", Flags::Transport, *consistent),
        ];
        match flags.into_iter().find(|(_, group, is_given)| *is_given && groups.contains(group)) {
            Some((flag, ..)) => Err(Usage(format!("{flag} does not apply: {why}"))),
            None => Ok(()),
        }
    }

    /// Refuses flags that others make void. A plan has resources of its own, without `--state`.
    pub(crate) fn check_combination(&self, takes_plans: bool) -> Result<(), Usage> {
        if !self.stateful_types.is_empty() && self.states.is_empty() && !takes_plans {
            return Err(Usage("--stateful-types is about a state: name it with --state".into()));
        }
        // A hub that is a context is read as the user of --as, but has a context of its own.
        let reads_hub = self.hub.as_ref().is_some_and(|hub| !Path::new(hub).exists()) && self.context.is_none();
        if (self.offline || !self.from.is_empty()) && !reads_hub {
            self.refuse(&[Flags::Identity], "with --from or --offline, no cluster is asked")?;
        }
        Ok(())
    }

    pub(crate) fn connection(&self) -> Connection {
        let mut connection = Connection::default();
        connection.kubeconfig = self.kubeconfig.clone();
        connection.context = self.context.clone();
        connection.namespace = self.namespace.clone();
        connection.impersonate = self.impersonate.clone();
        connection.impersonate_groups = self.impersonate_groups.clone();
        connection.request_timeout = self.request_timeout;
        connection.consistent = self.consistent;
        connection
    }

    pub(crate) fn files(&self, paths: Vec<PathBuf>) -> Files {
        let mut files = Files::new(paths);
        (files.complete, files.at) = (self.complete, self.at);
        files
    }

    /// clap cannot require `--from` for these, because `kin diff` names its files without it.
    pub(crate) fn check_flags_for_files(&self) -> Result<(), Usage> {
        let given = [("--complete", self.complete), ("--at", self.at.is_some())];
        match given.into_iter().find(|(_, is_given)| *is_given && self.from.is_empty()) {
            Some((flag, _)) => Err(Usage(format!("{flag} is about files: name them with --from"))),
            None => Ok(()),
        }
    }

    pub(crate) fn scope(&self, default_namespace: Option<&str>) -> Scope {
        match self.namespace.as_deref().filter(|name| !name.is_empty()).or(default_namespace) {
            _ if self.all_namespaces => Scope::All,
            Some(namespace) => Scope::Namespace(namespace.into()),
            None => Scope::Unstated,
        }
    }

    pub(crate) fn reads_stdin(&self) -> bool {
        self.from.iter().chain(&self.states).any(|path| path == Path::new("-"))
    }

    /// `filenames` are those of `-f`.
    pub(crate) fn check_stdin_is_free_for(&self, filenames: &[PathBuf]) -> Result<(), Usage> {
        if self.reads_stdin() && filenames.iter().any(|path| path == Path::new("-")) {
            return Err(Usage("only one of -f, --from and --state can read standard input".into()));
        }
        Ok(())
    }

    /// What `--state` names, read once. Without the flag it is empty.
    pub(crate) fn state(&self) -> anyhow::Result<&Arc<State>> {
        if let Some(state) = self.state.get() {
            return Ok(state);
        } else if [&self.from, &self.states].iter().all(|paths| paths.iter().any(|path| path == Path::new("-"))) {
            return Err(Usage("--state and --from cannot both read standard input".into()).into());
        }
        let state = kin_source::read_state(&self.states)?.with_types(kin_source::read_types(&self.stateful_types)?);
        Ok(self.state.get_or_init(|| Arc::new(state)))
    }
}

/// As kubectl takes it: a bare number is seconds.
fn duration(text: &str) -> Result<Duration, String> {
    let signed = || text.parse::<jiff::SignedDuration>().ok()?.try_into().ok();
    text.parse()
        .map(Duration::from_secs)
        .ok()
        .or_else(signed)
        .ok_or("expected a duration such as 500ms, 5s or 2m".into())
}
