use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::exit::Outcome;

/// Write a man page for kin and for each of its commands
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  kin man ~/.local/share/man/man1")]
pub(crate) struct ManArgs {
    /// Where to write them
    folder: PathBuf,
}

pub(crate) fn run(args: &ManArgs) -> Result<Outcome> {
    fs::create_dir_all(&args.folder)
        .and_then(|()| clap_mangen::generate_to(crate::command(), &args.folder))
        .with_context(|| args.folder.display().to_string())?;
    Ok(Outcome::Answered)
}
