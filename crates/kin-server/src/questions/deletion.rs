//! Questions about deleting.

use kin_core::{Answer, By, Cascade, ImpactOptions};
use schemars::JsonSchema;
use serde::Deserialize;

use super::subjects::Which;
use super::{Question, complaints};
use crate::backend::Asker;
use crate::fault::Fault;

/// Predicts what deleting the subjects would do, and deletes nothing: the fate of every object that it reaches, the
/// data that is lost, and what stays but breaks. Unless `complete` is true, more may go than is listed.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Impact {
    #[serde(flatten)]
    which: Which,
    /// As kubectl's --cascade: background (the default), foreground or orphan.
    cascade: Option<Cascade>,
    /// The command that would delete. kubectl by default.
    by: Option<By>,
}

impl Question for Impact {
    const NAME: &str = "impact";
    type Body = kin_core::Impact;

    async fn ask(self, asker: &Asker) -> Result<Answer<Self::Body>, Fault> {
        let subjects = self.which.parse_named(&asker.backend)?;
        let mut options = ImpactOptions::new(asker.backend.links.clone());
        options.cascade = self.cascade.unwrap_or(options.cascade);
        options.by = self.by.unwrap_or(options.by);
        asker.ask(|view| Ok(kin_core::impact(view, subjects.find(view)?, &options))).await
    }

    fn missing(answer: &Answer<Self::Body>) -> Vec<String> {
        match &answer.body {
            body if body.effects.is_empty() && body.unresolved.is_empty() => vec!["no object that was seen fits".into()],
            body => complaints(&body.unresolved),
        }
    }
}

/// The root causes that keep an object or a namespace terminating, each with a safe next step. With no subject,
/// everything that is stuck in the namespace.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Why {
    #[serde(flatten)]
    which: Which,
}

impl Question for Why {
    const NAME: &str = "why";
    type Body = kin_core::Why;

    async fn ask(self, asker: &Asker) -> Result<Answer<Self::Body>, Fault> {
        let subjects = self.which.parse(&asker.backend)?;
        asker.ask(|view| Ok(kin_core::why(view, &subjects)?)).await
    }

    fn missing(answer: &Answer<Self::Body>) -> Vec<String> {
        complaints(&answer.body.unresolved)
    }
}
