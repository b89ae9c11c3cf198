//! The flags of the commands that write a snapshot or a recording, and what they say of it.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use kin_core::{Answer, Scope};
use kin_source::{Bodies, Destination, Written};

use super::LinkArgs;
use crate::output::style::{counted, plain};
use crate::output::{self, footer};

#[derive(clap::Args)]
pub(crate) struct SavingArgs {
    /// Also store whole manifests, with Secrets masked. Env values and ConfigMap data are then in the file
    #[arg(long)]
    pub(crate) bodies: bool,
    /// Replace the file if it exists
    #[arg(long, visible_alias = "overwrite")]
    force: bool,
    #[command(flatten)]
    pub(crate) links: LinkArgs,
}

impl SavingArgs {
    pub(crate) fn is_given(&self) -> bool {
        self.bodies || self.force || self.links.is_given()
    }

    pub(crate) fn destination(&self, path: &Path) -> Result<Destination> {
        Ok(Destination::new(path, self.force)?)
    }

    pub(crate) fn watched_bodies(&self) -> Bodies {
        if self.bodies { Bodies::Manifests } else { Bodies::All }
    }

    /// Says on standard error what the file holds, so that its owner can judge who may have it.
    pub(crate) fn describe(&self, verb: &str, path: &Path, written: &Written, scope: &Scope, seen: &Answer<()>) {
        output::warn(&seen.warnings);
        let reach = match scope.namespace() {
            "" => format!("in {}", counted(written.namespaces.len(), "namespace")),
            name => format!("for namespace {name}, with what answers need from outside it (-A takes all)"),
        };
        let (objects, kinds) = (counted(written.objects, "object"), counted(written.kinds, "kind"));
        let mut lines = vec![
            format!("{verb} {}: {objects} of {kinds} {reach}.", path.display()),
            format!("Objects by namespace: {}.", holdings(written)),
            "It holds names, labels, owners, finalizers, health, and what each object uses and manages.".into(),
            match written.manifests {
                0 => "It holds no manifests: no Secret values, env values, ConfigMap data or Helm values.".into(),
                count => format!(
                    "It also holds {}, with env values, ConfigMap data and inline Helm values. Secrets are masked.",
                    counted(count, "manifest")
                ),
            },
        ];
        lines.extend(footer::blind_spots(seen));
        // With standard error closed there is nowhere left to say anything.
        let _ = lines.iter().try_for_each(|line| writeln!(std::io::stderr(), "{}", plain(line)));
    }
}

/// Never cut short: any one of the names could be what keeps the file from being handed on.
fn holdings(written: &Written) -> String {
    let named = written.namespaces.iter().map(|(name, count)| format!("{name} {count}"));
    let rest = written.objects - written.namespaces.values().sum::<usize>();
    named.chain([format!("cluster-scoped {rest}")]).collect::<Vec<_>>().join(", ")
}
