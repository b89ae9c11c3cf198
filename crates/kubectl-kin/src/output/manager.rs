//! The verdict on who manages an object, as text.

use std::io::{self, Write};

use kin_core::{Evidence, Node, Presence, Ref, Verdict, VerdictState};

use super::Names;
use super::style::{BAD, CAUTION, FAINT, PLAIN, paint, some_of};

/// A line for each manager, then whatever qualifies them all.
pub(super) fn lines(verdict: &Verdict, names: &Names, home: &str) -> Vec<String> {
    let mut lines: Vec<String> = verdict.managers.iter().map(|evidence| line(evidence, names, home)).collect();
    let installers = verdict.managers.iter().flat_map(|evidence| &evidence.installed_by);
    let is_news = |installer: &&Ref| !verdict.managers.iter().any(|other| other.object.as_ref() == Some(installer));
    let installer_line = |installer| format!("{} {}", paint(FAINT, "installed by"), names.painted(installer, home));
    lines.extend(installers.filter(is_news).map(installer_line));
    lines.extend(verdict.via.iter().map(|via| format!("{} {}", paint(FAINT, "through"), names.painted(via, home))));
    let denied = || format!("you may not list {}", some_of(verdict.denied.iter().map(|kind| &kind.kind), 3));
    let cause = || if verdict.denied.is_empty() { "not everything could be read".into() } else { denied() };
    lines.extend(match verdict.state {
        VerdictState::Shared => Some(paint(BAD, "shared: each of these can overwrite or delete it")),
        VerdictState::Disagree => Some(paint(BAD, "disagree: one manager lists it, and its marks name another")),
        VerdictState::None => Some(paint(FAINT, "nothing")),
        VerdictState::Unknown if lines.is_empty() => Some(paint(CAUTION, &format!("unknown: {}", cause()))),
        VerdictState::Unknown => Some(paint(CAUTION, &format!("there may be others: {}", cause()))),
        _ => None,
    });
    lines
}

pub(super) fn sources(verdict: &Verdict) -> Vec<String> {
    let sources = verdict.managers.iter().flat_map(|evidence| &evidence.sources);
    sources.map(|source| paint(PLAIN, &source.to_string())).collect()
}

/// The verdicts of a tree's subjects, to go under it.
pub(super) fn write_verdicts(out: &mut dyn Write, nodes: &[Node], names: &Names) -> io::Result<()> {
    for (node, verdict) in nodes.iter().filter_map(|node| Some((node, node.manager.as_ref()?))) {
        if verdict.state == VerdictState::None {
            continue;
        }
        let home = &node.object.namespace;
        writeln!(out, "\nManager of {}", names.painted(&node.object, home))?;
        for line in lines(verdict, names, home) {
            writeln!(out, "  {line}")?;
        }
        for source in sources(verdict) {
            writeln!(out, "  {} {source}", paint(FAINT, "from"))?;
        }
    }
    Ok(())
}

fn line(evidence: &Evidence, names: &Names, home: &str) -> String {
    let mut line = evidence.tool.title().to_owned();
    if let Some(manager) = &evidence.object {
        line += &format!(" {}", names.painted(manager, home));
    }
    let mut remark = evidence.describe().to_owned();
    if let Some(mark) = evidence.mark.as_ref().filter(|_| !evidence.listed) {
        remark += &format!(" ({mark})");
    }
    let is_plain =
        evidence.listed || (evidence.list.is_none() && evidence.presence.is_none_or(|is| is == Presence::Present));
    format!("{line}  {}", paint(if is_plain { FAINT } else { CAUTION }, &remark))
}
