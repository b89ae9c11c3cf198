use anyhow::{Result, bail};
use kin_source::Following;

use super::serve::GraphArgs;
use crate::args::Globals;
use crate::exit::{Outcome, Usage};

/// Give an agent kin's answers as read-only tools, over the Model Context Protocol
///
/// The agent's program starts this command, and speaks to it on standard input and output.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  kin mcp --context staging\n  kin mcp --from dump/")]
pub(crate) struct McpArgs {
    #[command(flatten)]
    graph: GraphArgs,
}

pub(crate) async fn run(args: McpArgs, globals: &Globals) -> Result<Outcome> {
    if globals.reads_stdin() {
        bail!(Usage("standard input carries the protocol, so --from cannot read it".into()));
    }
    let mut connection = globals.connection();
    connection.stdin_is_taken = true;
    // An agent may never ask, so other namespaces are followed only once a question needs them.
    let mut following = Following::default();
    following.namespace = globals.namespace.as_deref().map(Into::into);
    kin_server::serve_mcp(args.graph.open(globals, &connection, following).await?).await?;
    Ok(Outcome::Answered)
}
