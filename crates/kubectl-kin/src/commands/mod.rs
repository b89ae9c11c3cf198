//! One file for each command: its arguments, and a function that asks the core and prints.

mod audit;
mod completion;
mod diff;
mod fields;
mod impact;
mod lint;
mod man;
mod mcp;
mod plan;
mod schema;
mod serve;
mod show;
mod snapshot;
mod tree;
mod watch;
mod why;

use anyhow::Result;

use crate::args::{Flags, Globals};
use crate::exit::{Outcome, Usage};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Show(show::ShowArgs),
    Tree(tree::TreeArgs),
    Impact(impact::ImpactArgs),
    Plan(plan::PlanArgs),
    Why(why::WhyArgs),
    Fields(fields::FieldsArgs),
    Audit(audit::AuditArgs),
    Watch(watch::WatchArgs),
    Snapshot(snapshot::SnapshotArgs),
    Diff(diff::DiffArgs),
    Lint(lint::LintArgs),
    Serve(serve::ServeArgs),
    Mcp(mcp::McpArgs),
    Schema(schema::SchemaArgs),
    Completion(completion::CompletionArgs),
    Man(man::ManArgs),
    #[command(name = "__complete", hide = true)]
    Complete(completion::CompleteArgs),
}

/// Takes out of each command's help the global flags that [`Command::check_globals`] always refuses.
pub(crate) fn hide_refused_flags(root: clap::Command) -> clap::Command {
    let globals: Vec<_> = root.get_arguments().filter(|flag| flag.get_id() != "color").cloned().collect();
    root.mut_subcommands(|command| {
        let is_refused = |flag: &&clap::Arg| match (command.get_name(), flag.get_long().unwrap_or_default()) {
            ("watch" | "snapshot" | "diff" | "lint", "state" | "stateful-types" | "hub" | "hub-destination") => true,
            (name, flag) => matches!((name, flag), ("watch", "complete") | ("schema" | "completion" | "man", _)),
        };
        // clap does not hand a global flag down to a command that has one of that name.
        let hidden: Vec<_> = globals.iter().filter(is_refused).map(|flag| flag.clone().hide(true)).collect();
        command.args(hidden)
    })
}

impl Command {
    /// It answers many callers at once, and so needs more than one thread.
    pub(crate) fn is_server(&self) -> bool {
        matches!(self, Self::Serve(_) | Self::Mcp(_))
    }

    /// clap offers every global flag to every command, so each must say here which it cannot honour.
    fn check_globals(&self, globals: &Globals) -> Result<(), Usage> {
        let beside = |why| globals.refuse(&[Flags::StateAndHub], why);
        match self {
            Self::Tree(args) if args.watch => beside("--watch follows the cluster alone"),
            Self::Show(_) | Self::Tree(_) | Self::Impact(_) | Self::Plan(_) | Self::Why(_) => Ok(()),
            Self::Fields(_) | Self::Audit(_) | Self::Serve(_) | Self::Mcp(_) | Self::Complete(_) => Ok(()),
            Self::Watch(_) => beside("kin watch follows the cluster or a recording alone")
                .and_then(|()| globals.refuse(&[Flags::Complete], "kin watch tells only what it sees happen")),
            Self::Snapshot(_) => beside("a snapshot holds one cluster, so give it when you read the file"),
            Self::Diff(args) => {
                beside("kin diff compares the objects alone").and_then(|()| args.check_globals(globals))
            }
            Self::Lint(args) if args.paths.is_empty() => beside("kin lint checks CRDs alone"),
            Self::Lint(_) => globals.refuse(Flags::ALL, "given paths, kin lint reads nothing else"),
            Self::Schema(_) | Self::Completion(_) | Self::Man(_) => {
                globals.refuse(Flags::ALL, "this command reads nothing")
            }
        }?;
        globals.check_combination(matches!(self, Self::Plan(_)))
    }

    pub(crate) async fn run(self, globals: &Globals) -> Result<Outcome> {
        self.check_globals(globals)?;
        match self {
            Self::Show(args) => show::run(args, globals).await,
            Self::Tree(args) => tree::run(args, globals).await,
            Self::Fields(args) => fields::run(args, globals).await,
            Self::Impact(args) => impact::run(args, globals).await,
            Self::Plan(args) => plan::run(args, globals).await,
            Self::Why(args) => why::run(args, globals).await,
            Self::Audit(args) => audit::run(args, globals).await,
            Self::Watch(args) => watch::run(args, globals).await,
            Self::Snapshot(args) => snapshot::run(args, globals).await,
            Self::Diff(args) => diff::run(args, globals).await,
            Self::Lint(args) => lint::run(args, globals).await,
            Self::Serve(args) => serve::run(args, globals).await,
            Self::Mcp(args) => mcp::run(args, globals).await,
            Self::Schema(args) => schema::run(&args),
            Self::Completion(args) => completion::print_script(&args),
            Self::Man(args) => man::run(&args),
            Self::Complete(args) => completion::complete(&args).await,
        }
    }
}
