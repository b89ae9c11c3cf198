//! `kin impact` as text and Markdown: the verdict, then the tree.

mod tree;
mod verdict;

use std::io::{self, Write};

use kin_core::{Answer, Impact};

use super::style::{FAINT, STRONG, paint};
use super::{Format, Names, footer, markdown, table};
pub(crate) use verdict::{Pen, Verdict};

pub(crate) fn print(answer: &Answer<Impact>, names: &Names, format: Format, unfolded: bool) -> io::Result<()> {
    if format.is_data() {
        return super::print(answer, format, |_| Ok(()));
    } else if answer.body.effects.is_empty() && !answer.body.unresolved.is_empty() {
        return Ok(());
    }
    // Warnings are part of the verdict, and belong with it wherever it is sent.
    super::to_stdout(anstream::stdout(), |out| {
        let pen = Pen { names, is_markdown: format == Format::Markdown };
        let verdict = Verdict::of(answer, &answer.body, &pen, unfolded);
        if pen.is_markdown {
            writeln!(out, "### {}\n", verdict.headline)?;
            write_markdown(out, &verdict, &answer.body, names, unfolded)?;
            writeln!(out, "\n{}", markdown::code(&footer::source(answer)))
        } else {
            writeln!(out, "{}", verdict.headline)?;
            write_text(out, &verdict, &answer.body, names, unfolded)?;
            writeln!(out, "\n{}", paint(FAINT, &footer::source(answer)))
        }
    })
}

/// The verdict's sections and the tree.
pub(crate) fn write_text(
    out: &mut dyn Write,
    verdict: &Verdict,
    impact: &Impact,
    names: &Names,
    unfolded: bool,
) -> io::Result<()> {
    let mut rows = Vec::new();
    for section in &verdict.sections {
        let mut title = Some(paint(section.style.effects(STRONG.get_effects()), section.title));
        rows.extend(
            section.lines.iter().map(|line| vec![format!("  {}", title.take().unwrap_or_default()), line.clone()]),
        );
    }
    if !rows.is_empty() {
        writeln!(out)?;
        table::write(out, &rows)?;
    }
    if !impact.effects.is_empty() {
        writeln!(out)?;
        tree::write(out, impact, names, unfolded)?;
    }
    Ok(())
}

/// The verdict's sections, and the tree in a block that a reader unfolds.
pub(crate) fn write_markdown(
    out: &mut dyn Write,
    verdict: &Verdict,
    impact: &Impact,
    names: &Names,
    unfolded: bool,
) -> io::Result<()> {
    for section in &verdict.sections {
        writeln!(out, "**{}**\n", section.title)?;
        section.lines.iter().try_for_each(|line| writeln!(out, "- {line}"))?;
        writeln!(out)?;
    }
    if impact.effects.is_empty() {
        return Ok(());
    }
    let mut painted = Vec::new();
    tree::write(&mut painted, impact, names, unfolded)?;
    let lines = anstream::adapter::strip_str(&String::from_utf8_lossy(&painted)).to_string();
    writeln!(out, "<details><summary>Each object, and why</summary>\n\n{}\n\n</details>", markdown::block(&lines))
}
