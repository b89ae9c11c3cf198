//! Has helm say what an upgrade or a rollback would apply.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use kin_source::gist_of_failure;
use serde::Deserialize;

use super::command::Guarded;

/// A release as helm prints it. Its manifests hold Secret values.
#[derive(Deserialize)]
pub(super) struct Release {
    name: String,
    #[serde(default)]
    namespace: String,
    #[serde(default)]
    manifest: String,
    #[serde(default)]
    hooks: Vec<Hook>,
    /// Its revision.
    version: u64,
}

#[derive(Deserialize)]
struct Hook {
    manifest: String,
}

impl Release {
    /// From the user's own line. The flag comes first, where no other can take it for its value.
    pub(super) fn after_upgrade(helm: &Guarded) -> Result<Self> {
        let mut dry_run = helm.program();
        dry_run.arg("--dry-run=server").args(helm.arguments()).arg("--output=json");
        Self::printed_by(helm, &mut dry_run).context("helm's dry run failed")
    }

    /// Without a revision, the one before the last.
    pub(super) fn after_rollback(
        helm: &Guarded,
        name: &str,
        revision: Option<u64>,
        globals: &[String],
    ) -> Result<Self> {
        let at = |revision: u64| {
            let mut status = helm.program();
            status
                .args(["status", "--output=json", &format!("--revision={revision}")])
                .args(globals)
                .args(["--", name]);
            Self::printed_by(helm, &mut status).context("helm status failed")
        };
        // To helm, 0 is the last.
        let revision = match revision {
            Some(revision) => revision,
            None => at(0)?.version.saturating_sub(1),
        };
        ensure!(revision > 0, "the release has no earlier revision");
        at(revision)
    }

    fn printed_by(helm: &Guarded, command: &mut Command) -> Result<Self> {
        let command = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let output = helm.spawn(command)?.wait_with_output()?;
        ensure!(output.status.success(), gist_of_failure(&output.stderr));
        // A pull from a registry is reported before it. The parser's error could quote a Secret.
        let mut lines = output.stdout.split(|&byte| byte == b'\n').rev();
        lines.find_map(|line| serde_json::from_slice(line).ok()).context("it printed no release")
    }

    /// For `plan`, which is given the manifests as its standard input.
    pub(super) fn arguments(&self) -> Vec<String> {
        vec!["--filename=-".into(), format!("--prune=releases.helm.sh/{}/{}", self.namespace, self.name)]
    }

    pub(super) fn manifests(&self, skips_hooks: bool) -> Vec<u8> {
        let hooks = self.hooks.iter().filter(|_| !skips_hooks).map(|hook| hook.manifest.as_str());
        [self.manifest.as_str()].into_iter().chain(hooks).collect::<Vec<_>>().join("\n---\n").into()
    }
}
