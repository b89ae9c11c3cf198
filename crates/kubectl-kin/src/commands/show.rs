use anyhow::Result;

use crate::args::{Globals, SubjectArgs};
use crate::exit::Outcome;
use crate::output::{self, Format, card};
use crate::session::{Session, Wants};

/// Say who owns an object, and what it owns
///
/// With no subject, every object in the namespace.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  kin show pod/web-5d8f7-x2x9k -n shop\n  kin show -A --from dump/ -o json")]
pub(crate) struct ShowArgs {
    #[command(flatten)]
    subjects: SubjectArgs,
    /// List every child and member, however many
    #[arg(long)]
    all: bool,
    #[arg(short, long, value_name = "FORMAT", default_value = "text", help = Format::HELP)]
    #[arg(value_parser = Format::among(&[Format::Text, Format::Wide, Format::Json, Format::Yaml]))]
    output: Format,
}

pub(crate) async fn run(args: ShowArgs, globals: &Globals) -> Result<Outcome> {
    let mut subjects = args.subjects.parse(globals)?;
    let mut session = Session::open(globals, Wants::default()).await?;
    subjects.scope = session.scope.clone();
    let answer = session.ask(|view| Ok(kin_core::show(view, subjects.find(view)?))).await?;
    let names = session.names();
    let unfolded = args.all || args.output == Format::Wide;
    output::print(&answer, args.output, |out| card::write(out, &answer, &names, unfolded))?;
    Ok(output::report_missing(&answer, answer.body.items.iter().map(|item| &item.subject)))
}
