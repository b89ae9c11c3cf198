//! `kin why` as text.

use std::io::{self, Write};

use kin_core::{Answer, Blocker, Why};

use super::style::{BAD, CAUTION, FAINT, GOOD, PLAIN, age, counted, now, paint, some_of};
use super::{Names, footer, table};

/// Causes of one sort beyond this many are only named.
const SHOWN_OF_A_SORT: usize = 2;

pub(crate) fn write(out: &mut dyn Write, answer: &Answer<Why>, names: &Names, unfolded: bool) -> io::Result<()> {
    let why = &answer.body;
    let causes = counted(why.blockers.len(), "root cause");
    match &why.terminating[..] {
        [] if !why.unresolved.is_empty() => return Ok(()),
        [] => writeln!(out, "Nothing here is terminating.")?,
        [only] => writeln!(out, "{} is terminating, with {causes}.", names.painted(only, ""))?,
        all => writeln!(out, "{} objects are terminating, with {causes}.", all.len())?,
    }
    let sort = |blocker: &&Blocker| (blocker.obstacle, blocker.object.kind.clone(), blocker.finalizer.clone());
    let mut blockers: Vec<&Blocker> = why.blockers.iter().collect();
    blockers.sort_by_key(sort);
    for alike in blockers.chunk_by(|a, b| sort(a) == sort(b)) {
        let is_whole = unfolded || alike.len() <= SHOWN_OF_A_SORT + 1;
        let (shown, folded) = alike.split_at(if is_whole { alike.len() } else { SHOWN_OF_A_SORT });
        shown.iter().try_for_each(|blocker| write_blocker(out, answer, blocker, names))?;
        if !folded.is_empty() {
            let others = some_of(folded.iter().map(|blocker| names.short(&blocker.object)), 3);
            writeln!(out, "\n{}", paint(FAINT, &format!("… and likewise {others} (--all shows them)")))?;
        }
    }
    footer::write(out, answer)
}

fn write_blocker(out: &mut dyn Write, answer: &Answer<Why>, blocker: &Blocker, names: &Names) -> io::Result<()> {
    let duration = blocker.since.map(|since| format!(", for {}", age(since, now(&answer.source))));
    writeln!(out, "\n{}{}", names.painted(&blocker.object, ""), duration.unwrap_or_default())?;
    let mut rows = Vec::new();
    let mut row = |style, title: &str, text: String| rows.push(vec![format!("  {}", paint(style, title)), text]);
    row(FAINT, "Cause", paint(PLAIN, &blocker.reason));
    if let Some(writer) = &blocker.added_by {
        row(FAINT, "Added by", paint(PLAIN, writer));
    }
    if blocker.blocks != blocker.object && answer.body.terminating.len() > 1 {
        row(FAINT, "Holds up", names.painted(&blocker.blocks, ""));
    }
    row(GOOD, "Next step", paint(PLAIN, &blocker.next_step));
    if let Some(force) = &blocker.last_resort {
        row(CAUTION, "Last resort", paint(PLAIN, &force.command));
        row(BAD, "Its price", paint(PLAIN, &force.leaks));
    }
    table::write(out, &rows)
}
