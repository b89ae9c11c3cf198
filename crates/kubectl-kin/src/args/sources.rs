//! The flags that choose a cluster or files, in groups, of which each command flattens those that it honours.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use kin_ask::flags::{IdentityArgs, TransportArgs};
use kin_ask::line::Aim;
use kin_ask::{Setting, Where};
use kin_core::Rules;
use kin_source::{Connection, Files, Moment, Progress};

use crate::exit::Usage;
use crate::output;

pub(crate) const SOURCE_HEADING: &str = "Where to look";

/// The objects, and what is laid beside them.
#[derive(clap::Args)]
pub(crate) struct SourceArgs {
    #[command(flatten)]
    pub(crate) objects: ObjectArgs,
    #[command(flatten)]
    pub(crate) beside: BesideArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = SOURCE_HEADING)]
pub(crate) struct ObjectArgs {
    #[command(flatten)]
    pub(crate) place: Where,
    #[command(flatten)]
    pub(crate) files: FileArgs,
    /// Use no cluster
    // Global, because a command that reads nothing honours it too.
    #[arg(long, global = true)]
    pub(crate) offline: bool,
    #[command(flatten)]
    pub(crate) identity: IdentityArgs,
    #[command(flatten)]
    pub(crate) transport: TransportArgs,
    #[arg(skip)]
    pub(crate) progress: Arc<Progress>,
}

#[derive(Default, clap::Args)]
pub(crate) struct FileArgs {
    /// Read a file, a folder, a tar or zip archive, or `-` instead of a cluster; repeatable
    #[arg(long, value_name = "PATH")]
    pub(crate) from: Vec<PathBuf>,
    /// The files hold every object of the cluster, so what is not in them does not exist
    #[arg(long)]
    pub(crate) complete: bool,
    /// Read a recording as of this time: 2026-03-02T09:00:00Z, or 10m before its end
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    pub(crate) at: Option<Moment>,
}

#[derive(Default, clap::Args)]
#[command(next_help_heading = SOURCE_HEADING)]
pub(crate) struct BesideArgs {
    /// Pulumi or Terraform state, beside the cluster or files; repeatable
    #[arg(long = "state", value_name = "FILE")]
    pub(crate) states: Vec<PathBuf>,
    /// More Pulumi and Terraform types that hold data; repeatable
    #[arg(long, value_name = "FILE", requires = "states")]
    stateful_types: Vec<PathBuf>,
    /// The cluster, or a dump of it, in which Argo CD, Flux or Fleet runs for this one
    #[arg(long, value_name = "CONTEXT|FILE", requires = "hub_destinations")]
    pub(crate) hub: Option<String>,
    /// What the hub calls this cluster; repeatable
    #[arg(long = "hub-destination", value_name = "NAME|URL", requires = "hub")]
    pub(crate) hub_destinations: Vec<String>,
}

impl SourceArgs {
    /// The cluster that a guarded command goes to.
    pub(crate) fn aimed(Aim { place, identity, transport }: Aim) -> Self {
        let (files, offline, progress, beside) = Default::default();
        Self { objects: ObjectArgs { place, files, offline, identity, transport, progress }, beside }
    }

    /// Reads the state.
    pub(crate) fn setting(&self, rules: Rules) -> Result<Setting> {
        let Self { objects, beside } = self;
        // A hub that is a context is read as the user of --as, but has a context of its own.
        let asks_hub = beside.hub.as_ref().is_some_and(|hub| !Path::new(hub).exists());
        if !asks_hub || objects.identity.chooses_cluster() {
            objects.check_identity()?;
        }
        if names_stdin(&objects.files.from) && names_stdin(&beside.states) {
            return Err(Usage("--state and --from cannot both read standard input".into()).into());
        }
        let state = kin_source::read_state(&beside.states)?.with_types(kin_source::read_types(&beside.stateful_types)?);
        let (has_state, reads_stdin) = (!beside.states.is_empty(), self.reads_stdin());
        Ok(Setting { state: Arc::new(state), has_state, reads_stdin, ..objects.unchecked_setting(rules) })
    }

    pub(crate) fn reads_stdin(&self) -> bool {
        names_stdin(&self.objects.files.from) || names_stdin(&self.beside.states)
    }
}

impl ObjectArgs {
    pub(crate) fn setting(&self, rules: Rules) -> Result<Setting> {
        self.check_identity().map(|()| self.unchecked_setting(rules))
    }

    fn unchecked_setting(&self, rules: Rules) -> Setting {
        Setting {
            place: self.place.clone(),
            reads_files: self.reads_files(),
            is_offline: self.offline,
            reads_stdin: names_stdin(&self.files.from),
            kubectl_flags: self.identity.kubectl_flags(&self.transport),
            kubeconfigs: self.transport.kubeconfigs().filter(|_| !self.offline && !self.reads_files()),
            warn: |warning| output::warn([warning]),
            ..Setting::new(rules)
        }
    }

    fn check_identity(&self) -> Result<()> {
        let asks_cluster = !self.offline && !self.reads_files();
        if asks_cluster { Ok(()) } else { Ok(self.identity.refuse("with --from or --offline, no cluster is asked")?) }
    }

    pub(crate) fn reads_files(&self) -> bool {
        !self.files.from.is_empty()
    }

    pub(crate) fn connection(&self) -> Connection {
        let mut connection = self.identity.connection(&self.transport);
        connection.namespace = self.place.namespace.clone();
        connection
    }
}

impl FileArgs {
    pub(crate) fn named(&self, paths: Vec<PathBuf>) -> Files {
        let mut files = Files::new(paths);
        (files.complete, files.at) = (self.complete, self.at);
        files
    }

    /// For when a cluster is read. clap cannot require `--from`, because `kin diff` names its files without it.
    pub(crate) fn refuse(&self) -> Result<()> {
        refuse([("--complete", self.complete), ("--at", self.at.is_some())], "it is about files; name them with --from")
    }
}

/// For flags that other arguments make void, each with whether it was given. To pass over one would answer another
/// question than the one that was put.
pub(crate) fn refuse<const N: usize>(flags: [(&str, bool); N], why: &str) -> Result<()> {
    let given = flags.into_iter().find(|(_, is_given)| *is_given);
    given.map_or(Ok(()), |(flag, _)| Err(Usage(format!("{flag} does not apply: {why}")).into()))
}

pub(crate) fn names_stdin(paths: &[PathBuf]) -> bool {
    paths.iter().any(|path| path == Path::new("-"))
}
