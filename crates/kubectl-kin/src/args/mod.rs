//! Flags that several commands share.

mod assume;
mod gates;
mod globals;
mod links;
mod saving;
mod subjects;

pub(crate) use assume::AssumeArgs;
pub(crate) use gates::{GateArgs, LeniencyArgs};
pub(crate) use globals::{Flags, Globals};
pub(crate) use links::LinkArgs;
pub(crate) use saving::SavingArgs;
pub(crate) use subjects::SubjectArgs;

/// A parser for one of the core's sets of words, which lists them in help and completion.
pub(crate) fn one_of<T>(words: &'static [&'static str]) -> impl clap::builder::TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = String> + Clone + Send + Sync + 'static,
{
    use clap::builder::TypedValueParser;
    clap::builder::PossibleValuesParser::new(words).try_map(|word| word.parse::<T>())
}
