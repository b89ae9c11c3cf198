use anyhow::Result;
use kin_ask::flags::{Housekeeping, Manner};
use kin_ask::one_of;
use kin_ask::questions::Impact;
use kin_core::Gate;

use crate::args::{GateArgs, LinkArgs, SourceArgs};
use crate::exit::Outcome;
use crate::output::{self, Format};

/// Predict what a deletion takes, what is lost for good and how to keep it; nothing is deleted
///
/// It takes the words of a kubectl delete, also the flags that change nothing here, such as --force and --wait.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  kin impact ns/shop\n  kin impact release/db --keep pvc/data\n  kin impact sts/postgres -n shop --cascade=foreground\n  \
    kin impact -f old.yaml --fail-on data-loss,breaks -o markdown"
)]
pub(crate) struct ImpactArgs {
    #[command(flatten)]
    question: Impact,
    #[command(flatten)]
    _manner: Manner,
    #[command(flatten)]
    _housekeeping: Housekeeping,
    #[command(flatten)]
    links: LinkArgs,
    /// List every object, however many
    #[arg(long)]
    all: bool,
    #[arg(short, long, value_name = "FORMAT", default_value = "text", help = Format::HELP)]
    #[arg(value_parser = Format::among(&[Format::Text, Format::Wide, Format::Json, Format::Yaml, Format::Name, Format::Markdown, Format::Commands, Format::Patches]))]
    output: Format,
    /// Exit 3 on any of these, or if it cannot be ruled out
    #[arg(long, value_name = "CONDITIONS", value_delimiter = ',', help_heading = "Gates")]
    #[arg(value_parser = one_of::<Gate>(Gate::WORDS))]
    fail_on: Vec<Gate>,
    #[command(flatten)]
    gates: GateArgs,
    #[command(flatten)]
    source: SourceArgs,
}

pub(crate) async fn run(args: ImpactArgs) -> Result<Outcome> {
    let asked = args.source.ask(args.question, &args.links).await?;
    let mut gates = args.gates.load(&asked)?;
    gates.fail_on = args.fail_on;
    if args.output == Format::Name {
        let going = asked.answer.body.impact.effects.iter().filter(|effect| effect.fate.may_go());
        output::name_list::print(&asked, going.map(|effect| &effect.object))?;
    } else {
        output::impact::print(&asked.answer, &asked.catalog, args.output, args.all || args.output == Format::Wide)?;
    }
    Ok(GateArgs::report(&gates.check(&asked.answer.body.impact), asked.report_missing()))
}
