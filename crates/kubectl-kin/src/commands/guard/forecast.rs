//! What the guarded command would do, and how that is told.

use std::io::{self, Write};

use anyhow::Result;
use kin_ask::line::{Act, Aim, Deletion, parse};
use kin_ask::questions::{Delete, Plan, Prediction};
use kin_ask::{Asker, Question};
use kin_core::{Answer, Concerns, Gates, Subject, Verdict};
use kin_source::Handed;

use super::GuardArgs;
use super::command::Guarded;
use super::helm::Release;
use crate::args::SourceArgs;
use crate::output::impact::{Heading, Pen};
use crate::output::style::{BAD, FAINT, GOOD, paint, plain};
use crate::output::{self, Names, footer};

pub(super) enum Forecast {
    Made(Box<Made>),
    /// Completes "kin cannot tell, because".
    Unknown(String),
}

pub(super) struct Made {
    pub(super) answer: Answer<Prediction>,
    pub(super) names: Names,
    pub(super) asker: Asker,
    pub(super) aim: Aim,
    concerns: Concerns,
}

impl Forecast {
    /// Whatever fails here is an unknown.
    pub(super) async fn of(command: &Guarded, reading: Result<&Deletion, &String>, args: &GuardArgs) -> Self {
        match reading {
            Ok(deletion) => {
                predict(command, deletion, args).await.unwrap_or_else(|why| Self::Unknown(format!("{why:#}")))
            }
            Err(why) => Self::Unknown(why.clone()),
        }
    }

    pub(super) fn is_safe(&self) -> bool {
        match self {
            Self::Made(made) => made.concerns.is_empty(),
            Self::Unknown(_) => false,
        }
    }

    /// That of the subject which takes data with it, if one does.
    pub(super) fn name_to_type(&self) -> Option<&str> {
        let Self::Made(made) = self else { return None };
        Some(&made.concerns.cause_of_loss.as_ref()?.name)
    }

    /// Whoever agreed to the earlier one has agreed to this.
    pub(super) fn is_covered_by(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Made(now), Self::Made(then)) => now.concerns.are_among(&then.concerns),
            (Self::Unknown(_), Self::Unknown(_)) => true,
            _ => self.is_safe(),
        }
    }

    /// Everything goes to standard error, for the output is the command's.
    pub(super) fn show(&self) -> io::Result<()> {
        output::to_stdout(anstream::stderr(), |out| match self {
            Self::Made(made) => {
                let Made { answer, names, .. } = &**made;
                if answer.body.impact.effects.is_empty() {
                    writeln!(out, "kin sees nothing that this command deletes, but:")?;
                    output::impact::write_text(out, &made.heading(), &answer.body.impact, names, false)?;
                } else {
                    output::impact::write_verdict(out, answer, names)?;
                }
                writeln!(out, "\n{}", paint(FAINT, &footer::source(answer)))
            }
            Self::Unknown(why) => {
                writeln!(
                    out,
                    "{} kin cannot tell what this command deletes: {}",
                    paint(BAD.bold(), "Unknown:"),
                    plain(why)
                )
            }
        })
    }

    /// One line, and any warnings.
    pub(super) fn reassure(&self) -> io::Result<()> {
        let Self::Made(made) = self else { return Ok(()) };
        let line = made.in_a_line();
        output::to_stdout(anstream::stderr(), |out| writeln!(out, "{}: {line}", paint(GOOD.bold(), "kin")))?;
        output::warn(&made.answer.warnings);
        Ok(())
    }
}

impl Made {
    fn heading(&self) -> Heading {
        Heading::of(&self.answer, &self.answer.body.impact, &Pen { names: &self.names, is_markdown: false }, false)
    }

    fn in_a_line(&self) -> String {
        let impact = &self.answer.body.impact;
        // With --except or --allow-unknown, kin has only the user's word for it.
        let is_proved = Gates::default().concerns(impact, &self.answer.warnings).is_empty();
        match (impact.effects.is_empty(), is_proved) {
            (true, true) => "Nothing is deleted.".into(),
            (true, false) => "Nothing is seen to be deleted, and you have allowed the risks.".into(),
            (false, true) => format!("{} Nothing is lost, and nothing breaks.", self.heading().headline),
            (false, false) => format!("{} You have allowed its risks.", self.heading().headline),
        }
    }
}

async fn predict(command: &Guarded, deletion: &Deletion, args: &GuardArgs) -> Result<Forecast> {
    let (aim, mut handed) = (&deletion.aim, command.handed());
    let release = match &deletion.act {
        Act::Delete => return ask(parse::<Delete>(&deletion.arguments)?, aim, handed, args, |answer| answer).await,
        Act::Apply => return ask(parse::<Plan>(&deletion.arguments)?, aim, handed, args, impact_of).await,
        Act::Upgrade => Release::after_upgrade(command)?,
        Act::Rollback { release, revision, globals } => Release::after_rollback(command, release, *revision, globals)?,
    };
    (handed.stdin, handed.may_be_empty) = (Some(release.manifests(deletion.skips_hooks).into()), true);
    ask(parse::<Plan>(&[release.arguments(), deletion.arguments.clone()].concat())?, aim, handed, args, impact_of).await
}

async fn ask<Q: Question>(
    question: Q,
    aim: &Aim,
    handed: Handed,
    args: &GuardArgs,
    prediction: fn(Answer<Q::Body>) -> Answer<Prediction>,
) -> Result<Forecast> {
    let source = SourceArgs::aimed(aim.clone());
    let mut setting = source.setting(args.links.load_for(&question)?)?;
    setting.handed = handed;
    let (asked, asker) = source.ask_in(setting, question).await?;
    let (gates, names) = (args.leniency.load(&asked)?, asked.names());
    let answer = prediction(asked.answer);
    let impact = &answer.body.impact;
    if let Some(complaint) = impact.unresolved.iter().find_map(Subject::complaint).filter(|_| impact.effects.is_empty())
    {
        return Ok(Forecast::Unknown(complaint));
    }
    let concerns = gates.concerns(impact, &answer.warnings);
    Ok(Forecast::Made(Box::new(Made { answer, names, asker, aim: aim.clone(), concerns })))
}

fn impact_of(plan: Answer<kin_core::Plan>) -> Answer<Prediction> {
    let envelope = plan.with(());
    let impact = plan.body.impact_on_what_exists();
    envelope.with(Prediction { verdict: Verdict::of(&impact, &envelope.warnings), impact })
}
