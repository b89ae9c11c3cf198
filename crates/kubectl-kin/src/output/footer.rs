//! The lines under an answer: what answered, and what could not be seen.

use std::collections::BTreeMap;
use std::io::{self, Write};

use kin_core::{Answer, Gap, GapReason};

use super::style::{CAUTION, FAINT, paint, some_of};

pub(crate) fn write<T>(out: &mut dyn Write, answer: &Answer<T>) -> io::Result<()> {
    writeln!(out, "\n{}", paint(FAINT, &source(answer)))?;
    blind_spots(answer).map_or(Ok(()), |line| writeln!(out, "{}", paint(CAUTION, &line)))
}

/// Not escaped.
pub(crate) fn source<T>(answer: &Answer<T>) -> String {
    let source = &answer.source;
    let objects = match (&source.context, &source.server) {
        _ if !source.files.is_empty() => {
            let time = source.observed_at.map(|time| format!(" as of {time:.0}")).unwrap_or_default();
            Some(some_of(source.files.iter(), 3) + &time)
        }
        (Some(context), Some(server)) => Some(format!("cluster {context} ({server})")),
        (_, server) => server.as_ref().map(|server| format!("cluster {server}")),
    };
    let states = (!source.states.is_empty()).then(|| some_of(source.states.iter(), 3));
    format!("From {}", objects.into_iter().chain(states).collect::<Vec<_>>().join(", with "))
}

/// Not escaped.
pub(crate) fn blind_spots<T>(answer: &Answer<T>) -> Option<String> {
    unseen(answer).map(|unseen| format!("Not seen: {unseen}"))
}

/// What could not be seen, as one short phrase. Not escaped.
pub(crate) fn unseen<T>(answer: &Answer<T>) -> Option<String> {
    if answer.source.files.is_empty() && answer.source.server.is_none() && !answer.gaps.is_empty() {
        return Some("the objects in the cluster (none was read)".into());
    }
    let mut by_reason: BTreeMap<GapReason, Vec<&Gap>> = BTreeMap::new();
    answer.gaps.iter().for_each(|gap| by_reason.entry(gap.reason).or_default().push(gap));
    let mut parts: Vec<String> = by_reason.into_iter().map(|(reason, gaps)| phrase(reason, &gaps)).collect();
    if !answer.denied.is_empty() {
        // Beyond one namespace, the answer can still hold such objects from the namespaces that are allowed.
        let extent = if answer.scope.as_ref().is_some_and(|searched| searched.len() == 1) { "" } else { " everywhere" };
        parts.push(format!("{} (you may not list them{extent})", some_of(answer.denied.iter(), 3)));
    }
    (!parts.is_empty()).then(|| parts.join("; "))
}

fn phrase(reason: GapReason, gaps: &[&Gap]) -> String {
    match (reason, gaps.contains(&&Gap::everything(reason))) {
        (GapReason::NotInSource, true) => {
            "whatever the files leave out (--complete says they leave out nothing)".into()
        }
        (GapReason::ReadError, true) => "whatever is in the files that could not be read".into(),
        (GapReason::GroupUnavailable, _) => format!("{} (API unavailable)", some_of(gaps.iter(), 3)),
        _ => format!("{} ({})", some_of(gaps.iter(), 3), reason.describe()),
    }
}
