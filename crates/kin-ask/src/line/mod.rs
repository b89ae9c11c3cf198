//! Reads a command line of kubectl or helm as that tool does, and says what it deletes. Nothing here does any I/O.
//!
//! A line that deletes is turned into the flags of one of kin's own questions. What cannot be is unknown.

mod grammar;
mod helm;
mod kubectl;
mod kuberc;

use std::path::Path;

use clap::{Args, Command, FromArgMatches};

use crate::flags::{IdentityArgs, TransportArgs};
use crate::{Error, Where};
pub use grammar::respell;
use grammar::{Parts, Table};
pub use kuberc::Kuberc;

/// Looks up a variable of the environment.
pub type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Program {
    Kubectl,
    Helm,
}

pub enum Reading {
    /// It deletes nothing.
    Harmless,
    Deletes(Box<Deletion>),
    /// It may delete, and kin cannot tell what. The text completes "kin cannot tell, because".
    Unknown(String),
}

pub struct Deletion {
    pub act: Act,
    /// Those of the question that predicts it.
    pub arguments: Vec<String>,
    pub aim: Aim,
    /// All that may name a file for the command to read.
    pub inputs: Vec<String>,
    /// It is helm's, with `--no-hooks`.
    pub skips_hooks: bool,
}

pub enum Act {
    /// The arguments are those of [`Delete`](crate::questions::Delete).
    Delete,
    /// The arguments are those of [`Plan`](crate::questions::Plan).
    Apply,
    /// Only a dry run of helm can tell the manifests, and so the rest of the arguments of a plan.
    Upgrade,
    /// `globals` aim another command of helm at the same cluster, and so can hold a token.
    Rollback { release: String, revision: Option<u64>, globals: Vec<String> },
}

/// Where a command is sent, and as whom.
#[derive(Clone, clap::Args)]
pub struct Aim {
    #[command(flatten)]
    pub place: Where,
    #[command(flatten)]
    pub identity: IdentityArgs,
    #[command(flatten)]
    pub transport: TransportArgs,
}

impl Program {
    /// By its file's name, which may end in a version: `kubectl-1.34`, `helm3`.
    pub fn named(path: &str) -> Option<Self> {
        let name = Path::new(path).file_name()?.to_str()?.to_ascii_lowercase();
        let name = name.strip_suffix(".exe").unwrap_or(&name);
        match name.trim_end_matches(|letter: char| letter.is_ascii_digit() || "-_.v".contains(letter)) {
            "kubectl" | "kubecolor" => Some(Self::Kubectl),
            "helm" => Some(Self::Helm),
            _ => None,
        }
    }
}

/// The first word is the program.
pub fn read(words: &[String], variables: Variables<'_>, kuberc: &Kuberc) -> Reading {
    let outcome = match words.split_first().and_then(|(program, rest)| Some((Program::named(program)?, rest))) {
        Some((Program::Kubectl, rest)) => kubectl::read(rest, kuberc),
        Some((Program::Helm, rest)) => helm::read(rest, variables),
        None => Err("it reads only the lines of kubectl and helm".into()),
    };
    match outcome {
        Ok(None) => Reading::Harmless,
        Ok(Some(deletion)) => Reading::Deletes(Box::new(deletion)),
        Err(why) => Reading::Unknown(why),
    }
}

/// Reads words as the flags of a question, or of a group of them.
pub fn parse<A: Args + FromArgMatches>(arguments: &[String]) -> Result<A, Error> {
    let parser = A::augment_args(Command::new("kin")).no_binary_name(true).disable_help_flag(true);
    parser.try_get_matches_from(arguments).and_then(|matches| A::from_arg_matches(&matches)).map_err(|error| {
        let message = error.to_string();
        Error::usage(message.lines().next().unwrap_or_default().trim_start_matches("error: "))
    })
}

/// `None` for a line that deletes nothing.
type Outcome = Result<Option<Deletion>, String>;

impl Aim {
    /// From flags that have kubectl's names.
    fn of(parts: &Parts) -> Result<Self, String> {
        parse(&Table::default().with::<Self>().words_from(parts)).map_err(|error| error.to_string())
    }
}

/// The command, with its place. `deleting` are the commands that can delete.
fn find_command(globals: &Table, words: &[String], deleting: &[&str]) -> Result<Option<(usize, String)>, String> {
    let found = globals.find_command(words);
    if found.is_none_or(|at| !deleting.contains(&words[at].as_str())) {
        // A later release may have a global switch, which kin would think is followed by its value.
        for pair in words[..found.unwrap_or(words.len())].windows(2) {
            let is_stranger = pair[0].starts_with('-') && !pair[0].contains('=') && !globals.knows(&pair[0]);
            if is_stranger && deleting.contains(&pair[1].as_str()) {
                return Err(format!("it does not know the flag before {}", pair[1]));
            }
        }
    }
    Ok(found.map(|at| (at, words[at].clone())))
}
