//! The command line of kin, shared by the binaries `kin` and `kubectl-kin`.

mod args;
mod commands;
mod exit;
mod output;
mod resident;
mod session;
mod signals;

use std::process::ExitCode;

use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser};
use tokio::runtime::Builder;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// See what a deletion would take before you run it, and trace the owners and managers of any Kubernetes object.
///
/// kin only reads, and always says what it could not see.
#[derive(Parser)]
#[command(name = "kin", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    globals: args::Globals,
    /// When to use colour
    #[arg(short, long, global = true, value_name = "WHEN", default_value = "auto", help_heading = None)]
    color: ColorChoice,
}

/// The command line as it is shown to people.
fn command() -> clap::Command {
    commands::hide_refused_flags(Cli::command())
}

/// Runs kin with the arguments of the process.
pub fn main() -> ExitCode {
    let cli = Cli::from_arg_matches(&command().get_matches()).unwrap_or_else(|error| error.exit());
    match cli.color {
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        ColorChoice::Auto => {}
    }
    exit::code(run(cli))
}

fn run(cli: Cli) -> anyhow::Result<exit::Outcome> {
    let mut builder = if cli.command.is_server() { Builder::new_multi_thread() } else { Builder::new_current_thread() };
    let runtime = builder.enable_all().build()?;
    let outcome = runtime.block_on(cli.command.run(&cli.globals));
    // Dropping it would wait for questions that nobody is left to hear.
    runtime.shutdown_background();
    outcome
}
