//! The verdict in words, above the tree, for a reader who goes no further.

use std::collections::{BTreeMap, BTreeSet};

use anstyle::Style;
use kin_core::{Alternative, Answer, Break, By, Cascade, Effect, Fate, Impact, MechanismKind, Ref, Unknown, Verdict};

use crate::output::style::{BAD, CAUTION, GOOD, PLAIN, STRONG, counted, paint, some_of};
use crate::output::{Names, footer, is_hint, markdown};

const LINES_SHOWN: usize = 8;
const CLUSTER_LOSS: &str = "WHOLE CLUSTER";
const SURE_LOSS: &str = "Lost for good";
const POSSIBLE_LOSS: &str = "May be lost";
const OUTSIDE: &str = "Destroyed outside";
const NEVER_CUT: [&str; 4] = [CLUSTER_LOSS, SURE_LOSS, POSSIBLE_LOSS, OUTSIDE];
const RULES_SHOWN: usize = 3;
/// Where only a few objects can be named, these come first.
const TELLING_KINDS: [&str; 5] =
    ["Namespace", "PersistentVolume", "CustomResourceDefinition", "StatefulSet", "Deployment"];

/// Writes cluster text for a terminal or for Markdown.
pub(crate) struct Pen<'a> {
    pub(crate) names: &'a Names,
    pub(crate) is_markdown: bool,
}

impl Pen<'_> {
    pub(crate) fn name(&self, object: &Ref) -> String {
        let painted = self.names.painted(object, "");
        if self.is_markdown { markdown::code(&anstream::adapter::strip_str(&painted).to_string()) } else { painted }
    }

    pub(crate) fn text(&self, text: &str) -> String {
        if self.is_markdown { markdown::code(text) } else { paint(PLAIN, text) }
    }
}

pub(crate) struct Heading {
    pub(crate) headline: String,
    /// The end of the headline: how many go.
    pub(crate) toll: String,
    pub(crate) sections: Vec<Section>,
}

pub(crate) struct Section {
    pub(crate) title: &'static str,
    pub(crate) style: Style,
    pub(crate) lines: Vec<String>,
}

impl Heading {
    pub(crate) fn of<T>(answer: &Answer<T>, impact: &Impact, pen: &Pen<'_>, unfolded: bool) -> Self {
        let mut sections = Vec::new();
        let mut add = |title, style, mut lines: Vec<String>| {
            if !unfolded && !NEVER_CUT.contains(&title) && lines.len() > LINES_SHOWN {
                let hidden = lines.split_off(LINES_SHOWN - 1).len();
                lines.push(format!("and {hidden} more (--all shows them)"));
            }
            sections.extend((!lines.is_empty()).then_some(Section { title, style, lines }));
        };
        let breaks = |critical, possible| {
            let tops = impact.breaks.iter().filter(|broken| broken.part_of.is_none());
            let chosen = tops.filter(|broken| (broken.critical, broken.possible) == (critical, possible));
            chosen.map(|broken| break_line(broken, pen)).collect()
        };
        let warnings = answer.warnings.iter().filter(|warning| !is_hint(warning));
        let clusters = impact.effects.iter().filter(|effect| effect.cluster_loss);
        add(CLUSTER_LOSS, BAD, clusters.map(|cluster| pen.name(&cluster.object)).collect());
        add(SURE_LOSS, BAD, losses(impact, pen, true));
        add(POSSIBLE_LOSS, BAD, losses(impact, pen, false));
        add(OUTSIDE, BAD, destroyed_outside(impact, pen));
        add("No remedy", BAD, unkeepable(impact, pen));
        add("Unknown", BAD, unknowns(impact, pen));
        add("For --rules", CAUTION, rules(impact, pen));
        add("BREAKS THE CLUSTER", BAD, breaks(true, false));
        add("MAY BREAK THE CLUSTER", BAD, breaks(true, true));
        add("Breaks", BAD, breaks(false, false));
        add("May break", BAD, breaks(false, true));
        add("Refused", CAUTION, with_reasons(impact, pen, Fate::Refused));
        add("May be refused", CAUTION, guards(impact, pen));
        add("Never finishes", CAUTION, with_reasons(impact, pen, Fate::Stuck));
        add("Otherwise", CAUTION, impact.alternatives.iter().map(|other| alternative(other, impact, pen)).collect());
        add("Comes back", GOOD, returns(impact, pen));
        add("Stays", GOOD, impact.advice.stays.iter().map(|object| staying(object, impact, pen)).collect());
        add("Left behind", CAUTION, leftovers(impact, pen));
        add("Warning", CAUTION, warnings.map(|warning| pen.text(&warning.message)).collect());
        add("Not seen", CAUTION, blind_spots(answer, impact, pen));
        let toll = toll(&Verdict::of(impact, &answer.warnings), impact.complete, pen);
        Self { headline: headline(impact, &toll, pen), toll, sections }
    }
}

fn headline(impact: &Impact, toll: &str, pen: &Pen<'_>) -> String {
    let subjects: Vec<&Effect> = impact.effects.iter().filter(|e| e.mechanism == MechanismKind::Subject).collect();
    let what = match subjects[..] {
        [] => return "Nothing matches, so nothing would be deleted.".into(),
        [only] => pen.name(&only.object),
        _ => counted(subjects.len(), "object"),
    };
    let mut manner = String::new();
    if impact.cascade != Cascade::Background {
        manner += &format!(" with --cascade={}", impact.cascade);
    }
    if impact.by != By::Kubectl {
        manner += &format!(" by {}", impact.by);
    }
    format!("Deleting {what}{manner} takes {toll}.")
}

fn toll(verdict: &Verdict, is_complete: bool, pen: &Pen<'_>) -> String {
    let Verdict { going, perhaps, .. } = *verdict;
    let least = if is_complete { "" } else { "at least " };
    let mut toll = if going == 0 { "nothing".into() } else { format!("{least}{}", counted(going, "object")) };
    if perhaps > 0 {
        toll += &format!(", and perhaps {perhaps} more");
    }
    let toll = if pen.is_markdown { toll } else { paint(STRONG, &toll) };
    toll + &breakdown(&verdict.counts.fates)
}

/// The count of each fate, unless all are plainly deleted.
fn breakdown(counts: &BTreeMap<Fate, usize>) -> String {
    if counts.keys().all(|fate| *fate == Fate::Deleted) {
        return String::new();
    }
    // What stays is not part of the number before it.
    let more = |fate: &Fate| if !fate.may_go() && counts.keys().any(|other| other.may_go()) { " more" } else { "" };
    let parts: Vec<String> = counts.iter().map(|(fate, count)| format!("{count}{} {fate}", more(fate))).collect();
    format!(" ({})", parts.join(", "))
}

fn losses(impact: &Impact, pen: &Pen<'_>, certain: bool) -> Vec<String> {
    let lost = impact.effects.iter().filter(|effect| effect.data_loss && effect.perhaps_goes() != certain);
    lost.map(|effect| {
        format!("{}: {}", pen.name(&effect.object), pen.text(effect.data.as_deref().unwrap_or("its data")))
    })
    .collect()
}

fn destroyed_outside(impact: &Impact, pen: &Pen<'_>) -> Vec<String> {
    let line = |effect: &Effect| {
        let (outside, doubt) = (effect.outside.as_ref()?, if effect.perhaps_goes() { ", perhaps" } else { "" });
        Some(format!("{}: {} ({}{doubt})", pen.name(&effect.object), pen.text(&outside.what), outside.kind))
    };
    impact.effects.iter().filter_map(line).collect()
}

fn unkeepable(impact: &Impact, pen: &Pen<'_>) -> Vec<String> {
    by_reason(impact.advice.unkeepable.iter().map(|one| (one.reason.as_str(), Some(&one.object))), pen)
}

fn staying(object: &Ref, impact: &Impact, pen: &Pen<'_>) -> String {
    let how_sure = if impact.complete { "it needs no remedy" } else { "nothing that kin can see takes it" };
    format!("{}: {how_sure}", pen.name(object))
}

/// What has a size costs money, and comes first.
fn leftovers(impact: &Impact, pen: &Pen<'_>) -> Vec<String> {
    let left = &impact.advice.left_behind;
    let sized = left.iter().filter_map(|one| {
        Some(format!("{} ({}): {}", pen.name(&one.object), pen.text(one.size.as_ref()?), pen.text(&one.reason)))
    });
    let others = left.iter().filter(|one| one.size.is_none()).map(|one| (one.reason.as_str(), Some(&one.object)));
    sized.chain(by_reason(others, pen)).collect()
}

/// What would settle the first few finalizers that have no rule.
fn rules(impact: &Impact, pen: &Pen<'_>) -> Vec<String> {
    let rules: BTreeSet<[String; 2]> = impact.unknowns.iter().filter_map(Unknown::rule).collect();
    rules.iter().take(RULES_SHOWN).flatten().map(|line| pen.text(line)).collect()
}

fn unknowns(impact: &Impact, pen: &Pen<'_>) -> Vec<String> {
    by_reason(impact.unknowns.iter().map(|unknown| (unknown.reason.as_str(), unknown.object.as_ref())), pen)
}

/// One line for each reason, however many objects share it.
fn by_reason<'a>(items: impl Iterator<Item = (&'a str, Option<&'a Ref>)>, pen: &Pen<'_>) -> Vec<String> {
    let mut by_reason: BTreeMap<&str, Vec<&Ref>> = BTreeMap::new();
    items.for_each(|(reason, object)| by_reason.entry(reason).or_default().extend(object));
    let line = |(reason, objects): (&str, Vec<&Ref>)| match objects[..] {
        [] => pen.text(reason),
        _ => format!("{}: {}", some_of(objects.iter().map(|object| pen.name(object)), 3), pen.text(reason)),
    };
    by_reason.into_iter().map(line).collect()
}

/// One line for each policy or webhook configuration, however many objects it guards.
fn guards(impact: &Impact, pen: &Pen<'_>) -> Vec<String> {
    let mut by_guard: BTreeMap<&Ref, Vec<&Ref>> = BTreeMap::new();
    for effect in &impact.effects {
        effect.guarded_by.iter().for_each(|guard| by_guard.entry(guard).or_default().push(&effect.object));
    }
    let line = |(guard, objects): (&Ref, Vec<&Ref>)| {
        format!("{} is asked about {}", pen.name(guard), some_of(objects.iter().map(|object| pen.name(object)), 3))
    };
    by_guard.into_iter().map(line).collect()
}

fn break_line(broken: &Break, pen: &Pen<'_>) -> String {
    format!("{} {} {}", pen.name(&broken.object), pen.text(&broken.how), pen.name(&broken.needs))
}

fn alternative(other: &Alternative, impact: &Impact, pen: &Pen<'_>) -> String {
    let command = match other.by {
        By::ArgoCd => "argocd app delete",
        By::Prune => "a prune",
        _ => "kubectl delete",
    };
    let modal = if impact.complete { "would" } else { "could" };
    let differences = [("also take", &other.takes), ("leave", &other.spares)];
    let differences = differences.iter().filter(|(_, objects)| !objects.is_empty()).map(|(verb, objects)| {
        let mut objects: Vec<&Ref> = objects.iter().collect();
        objects.sort_by_key(|object| {
            TELLING_KINDS.iter().position(|kind| object.kind.kind == *kind).unwrap_or(usize::MAX)
        });
        format!("{verb} {}", some_of(objects.iter().map(|object| pen.name(object)), 3))
    });
    format!("{command} (--by {}) {modal} {}", other.by, differences.collect::<Vec<_>>().join(", and "))
}

fn with_reasons(impact: &Impact, pen: &Pen<'_>, fate: Fate) -> Vec<String> {
    let chosen = impact.effects.iter().filter(|effect| effect.fate == fate);
    chosen.map(|effect| format!("{}: {}", pen.name(&effect.object), pen.text(&effect.reason))).collect()
}

fn returns(impact: &Impact, pen: &Pen<'_>) -> Vec<String> {
    let mut counts: BTreeMap<(&Ref, bool), usize> = BTreeMap::new();
    for effect in &impact.effects {
        if let Some(by) = &effect.recreated_by {
            *counts.entry((by, effect.recreation_assumed)).or_default() += 1;
        }
    }
    let line = |((by, is_assumed), count)| {
        let verb = if is_assumed { "probably recreates" } else { "recreates" };
        format!("{} {verb} {}", pen.name(by), counted(count, "object"))
    };
    counts.into_iter().map(line).collect()
}

fn blind_spots<T>(answer: &Answer<T>, impact: &Impact, pen: &Pen<'_>) -> Vec<String> {
    let mut lines: Vec<String> = footer::unseen(answer).iter().map(|unseen| pen.text(unseen)).collect();
    if !impact.complete && !lines.is_empty() {
        lines.push("The fates hold for the objects seen; more may go or break.".into());
    }
    lines
}
