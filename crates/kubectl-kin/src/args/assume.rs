//! The flag that tries a change before it is made.

use std::path::PathBuf;

use anyhow::Result;
use kin_source::Assumptions;

#[derive(clap::Args)]
pub(crate) struct AssumeArgs {
    /// Answer as if these edited manifests had been applied; repeatable
    ///
    /// A manifest with a UID replaces its object. One without is merged into it, as a JSON merge patch.
    #[arg(long, value_name = "PATH")]
    assume: Vec<PathBuf>,
}

impl AssumeArgs {
    pub(crate) fn load(&self) -> Result<Option<Assumptions>> {
        Ok((!self.assume.is_empty()).then(|| Assumptions::read(self.assume.clone())).transpose()?)
    }
}
