//! Finds the Kubernetes programs, and installs them on first use.

use std::env;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

const KUBERNETES: &str = "1.34";
const REMEDY: &str = "Put micromamba on PATH (https://mamba.readthedocs.io), or set KUBEBUILDER_ASSETS to a folder \
                      that holds etcd, kube-apiserver, kube-controller-manager, kubectl and helm.";

/// A failure is remembered too, so that each test reports it without trying again.
static INSTALLED: LazyLock<Result<PathBuf, String>> = LazyLock::new(install);

pub(crate) fn find(program: &str) -> PathBuf {
    let provided = env::var_os("KUBEBUILDER_ASSETS").filter(|folder| !folder.is_empty());
    if let Some(path) = provided.map(|folder| PathBuf::from(folder).join(program)).filter(|path| path.is_file()) {
        return path;
    }
    match &*INSTALLED {
        Ok(folder) => folder.join(program),
        Err(cause) => panic!("this test needs {program}, and installing it failed: {cause}\n{REMEDY}"),
    }
}

/// The folder that all of a user's test processes share.
pub(crate) fn cache() -> PathBuf {
    let base = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let base = base.or_else(|| Some(env::home_dir()?.join(".cache"))).expect("set HOME or XDG_CACHE_HOME");
    let folder = base.join("kin-testbed");
    fs::create_dir_all(&folder).unwrap_or_else(|error| panic!("cannot create {}: {error}", folder.display()));
    folder
}

fn install() -> Result<PathBuf, String> {
    let prefix = cache().join(format!("kubernetes-{KUBERNETES}"));
    let in_cache = |error| format!("{}: {error}", prefix.display());
    let lock = File::create(cache().join("install.lock")).map_err(in_cache)?;
    lock.lock().map_err(in_cache)?;

    let finished = prefix.join("installed");
    if !finished.exists() {
        // An interrupted installation leaves a folder that micromamba will not write into.
        if prefix.exists() {
            fs::remove_dir_all(&prefix).map_err(in_cache)?;
        }
        let output = Command::new("micromamba")
            .args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"])
            .arg(&prefix)
            .args([format!("kubernetes-server={KUBERNETES}"), format!("kubernetes-client={KUBERNETES}")])
            .args(["etcd", "kubernetes-helm"])
            .output()
            .map_err(|error| format!("cannot run micromamba: {error}"))?;
        if !output.status.success() {
            return Err(format!("micromamba: {}", String::from_utf8_lossy(&output.stderr)));
        }
        File::create(finished).map_err(in_cache)?;
    }
    Ok(prefix.join("bin"))
}
