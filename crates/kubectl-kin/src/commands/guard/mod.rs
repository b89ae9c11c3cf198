//! Stands before kubectl or helm: predicts, asks, runs, and compares.

mod command;
mod forecast;
mod helm;
mod prompt;
mod report;

use std::ffi::OsString;

use anyhow::Result;
use kin_ask::line::Reading;

use crate::args::{LeniencyArgs, LinkArgs, SourceArgs};
use crate::exit::Outcome;
use crate::output::complain;
use command::Guarded;
use forecast::Forecast;
use prompt::Terminal;

/// Run kubectl or helm, but ask first if that would lose data, break something, or do what kin cannot tell
///
/// A command that deletes nothing runs at once. Exits as the command does, or with 3 if it was not run.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  alias kubectl='kin guard -- kubectl'\n  alias helm='kin guard -- helm'\n  \
    kin guard --yes -- kubectl delete ns/preview-42")]
pub(crate) struct GuardArgs {
    /// Show the verdict, and run the command whatever it is
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    links: LinkArgs,
    #[command(flatten)]
    leniency: LeniencyArgs,
    // It takes the place of the global flag, which the guard cannot honour.
    #[arg(long = "offline", id = "offline", hide = true, conflicts_with = "command")]
    _offline: bool,
    /// A command line of kubectl or helm, which is run as it stands
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

/// Becomes the guarded command if that deletes nothing. It comes before all else, for every `kubectl get` waits for it.
pub(crate) fn pass_if_harmless(words: &[OsString]) {
    let Some((_, words)) = words.get(1..).and_then(<[_]>::split_first).filter(|(name, _)| *name == "guard") else {
        return;
    };
    let is_own_flag =
        |word: &&OsString| word.as_encoded_bytes().starts_with(b"--") && *word != "--" && *word != "--help";
    let (_, rest) = words.split_at(words.iter().take_while(is_own_flag).count());
    if let [dashes, line @ ..] = rest
        && dashes == "--"
        && !line.is_empty()
    {
        let command = Guarded::new(line);
        if command.is_surely_harmless() {
            command.become_it();
        }
    }
}

pub(crate) async fn run(args: GuardArgs) -> Result<Outcome> {
    let mut command = Guarded::new(&args.command);
    let reading = match command.read() {
        Reading::Harmless => command.become_it(),
        Reading::Deletes(deletion) => command.take_input(&deletion).map(|()| deletion),
        Reading::Unknown(why) => Err(why),
    };
    let predict = async || Forecast::of(&command, reading.as_deref(), &args).await;
    // Of a line that cannot be read, kin can only watch the current context.
    let connection = reading
        .as_ref()
        .map(|deletion| SourceArgs::aimed(deletion.aim.clone()).objects.connection())
        .unwrap_or_default();
    let target = connection.target();
    let mut forecast = predict().await;
    while !forecast.is_safe() {
        forecast.show()?;
        if args.yes {
            break;
        }
        let Some(mut terminal) = Terminal::open() else {
            complain("kin", "not run, for there is no terminal to ask on; kin guard --yes runs it anyway");
            return Ok(Outcome::GateTripped);
        };
        if !terminal.confirms(forecast.name_to_type())? {
            complain("kin", "not run");
            return Ok(Outcome::GateTripped);
        }
        // A person can take minutes, in which the cluster may change, or the current context.
        let agreed = std::mem::replace(&mut forecast, predict().await);
        if connection.target() != target {
            complain("kin", "not run, for the context or its namespace changed while you were asked");
            return Ok(Outcome::GateTripped);
        } else if forecast.is_covered_by(&agreed) {
            return report::run(command, forecast).await;
        }
        complain("kin", "while you were asked, the prediction changed");
    }
    if forecast.is_safe() {
        forecast.reassure()?;
    }
    report::run(command, forecast).await
}
