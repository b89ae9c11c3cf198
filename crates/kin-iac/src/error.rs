//! What can go wrong with an input. Nothing here quotes it, because any part of a state may be a credential.

use serde_json::error::Category;

/// Why an input cannot be used. The caller adds the file's name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is past [`crate::MAX_INPUT_BYTES`].
    #[error("the input is larger than the limit of {} MiB", crate::MAX_INPUT_BYTES >> 20)]
    TooLarge,
    /// The input comes from Pulumi or Terraform, but is not the form that the question needs.
    #[error("this is {found}; use the output of {command}")]
    WrongForm {
        /// What the input is.
        found: &'static str,
        /// The command that writes the right form, in backticks.
        command: &'static str,
    },
    /// The format's version is one whose meaning kin does not know.
    #[error("this version of {format} is not supported; kin reads {supported}")]
    Version {
        /// What the input is.
        format: &'static str,
        /// The versions that can be read.
        supported: &'static str,
    },
    /// The input is damaged.
    #[error("{place}: {problem}")]
    Malformed {
        /// A line and column, or the number of an entry.
        place: String,
        /// What is wrong there.
        problem: String,
    },
}

impl Error {
    pub(crate) fn malformed(place: impl Into<String>, problem: impl Into<String>) -> Self {
        Self::Malformed { place: place.into(), problem: problem.into() }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        let problem = match error.classify() {
            Category::Eof => "the JSON ends early; is the file cut short?".to_owned(),
            Category::Syntax => format!("invalid JSON: {message}"),
            _ if message.starts_with("missing field") || message.starts_with("duplicate field") => message.to_owned(),
            // serde's other messages quote the value.
            _ => "a value has the wrong type".to_owned(),
        };
        Self::malformed(format!("line {}, column {}", error.line(), error.column()), problem)
    }
}
