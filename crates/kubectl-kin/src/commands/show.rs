use anyhow::Result;
use kin_ask::questions::Show;

use crate::args::{RuleArgs, SourceArgs};
use crate::exit::Outcome;
use crate::output::{self, Format, card};

/// Say who owns an object, and what it owns
///
/// With no subject, every object in the namespace.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  kin show pod/web-5d8f7-x2x9k -n shop\n  kin show -A --from dump/ -o json")]
pub(crate) struct ShowArgs {
    #[command(flatten)]
    question: Show,
    /// List every child and member, however many
    #[arg(long)]
    all: bool,
    #[arg(short, long, value_name = "FORMAT", default_value = "text", help = Format::HELP)]
    #[arg(value_parser = Format::among(&[Format::Text, Format::Wide, Format::Json, Format::Yaml, Format::Name]))]
    output: Format,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    source: SourceArgs,
}

pub(crate) async fn run(args: ShowArgs) -> Result<Outcome> {
    let asked = args.source.ask(args.question, &args.rules.into()).await?;
    if args.output == Format::Name {
        let present = asked.answer.body.items.iter().filter(|item| item.subject.record.is_some());
        output::name_list::print(&asked, present.map(|item| &item.subject.object))?;
        return Ok(asked.report_missing());
    }
    let unfolded = args.all || args.output == Format::Wide;
    output::print(&asked.answer, args.output, |out| card::write(out, &asked.answer, &asked.names(), unfolded))?;
    Ok(asked.report_missing())
}
