//! One file for each command: its arguments, and a function that asks the core and prints.

mod fields;
mod lint;
mod show;
mod tree;

use anyhow::Result;

use crate::args::Globals;
use crate::exit::Outcome;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Show(show::ShowArgs),
    Tree(tree::TreeArgs),
    Fields(fields::FieldsArgs),
    Lint(lint::LintArgs),
}

impl Command {
    pub(crate) async fn run(self, globals: &Globals) -> Result<Outcome> {
        match self {
            Self::Show(args) => show::run(args, globals).await,
            Self::Tree(args) => tree::run(args, globals).await,
            Self::Fields(args) => fields::run(args, globals).await,
            Self::Lint(args) => lint::run(args, globals).await,
        }
    }
}
