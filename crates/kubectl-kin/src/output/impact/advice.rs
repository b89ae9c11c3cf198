//! Remedies and the order of steps, with each command on a line of its own so that it can be copied.

use std::collections::BTreeMap;
use std::io::{self, Write};

use kin_core::{Advice, Catalog, Procedure, Ref, Remedy, SourceChange};

use super::verdict::Pen;
use crate::output::style::{CAUTION, FAINT, GOOD, STRONG, counted, paint, plain, some_of};
use crate::output::{markdown, write_yaml};

/// A remedy with more steps shows only the first few.
const MOST_COMMANDS: usize = 20;
const NAMED: usize = 3;

/// A title, and numbered items below it.
struct Chapter {
    title: &'static str,
    items: Vec<Vec<Part>>,
}

enum Part {
    /// Written with a pen already.
    Line(String),
    Code {
        language: &'static str,
        lines: Vec<String>,
    },
}

pub(super) fn write(out: &mut dyn Write, advice: &Advice, pen: &Pen<'_>, unfolded: bool) -> io::Result<()> {
    let items = advice.remedies.iter().map(|one| remedy(one, pen, unfolded)).collect();
    let remedies = Chapter { title: "To keep it, first", items };
    let chapters = [remedies].into_iter().chain(advice.order.iter().map(|one| procedure(one, pen)));
    chapters
        .filter(|chapter| !chapter.items.is_empty())
        .try_for_each(|chapter| if pen.is_markdown { write_markdown(out, &chapter) } else { write_text(out, &chapter) })
}

fn remedy(remedy: &Remedy, pen: &Pen<'_>, unfolded: bool) -> Vec<Part> {
    let list = |objects: &[Ref]| {
        some_of(objects.iter().map(|object| pen.name(object)), if unfolded { objects.len() } else { NAMED })
    };
    let mut parts = vec![Part::Line(format!("{}, for {}", pen.text(&remedy.summary), list(&remedy.keeps)))];
    let count = remedy.steps.len();
    let shown = if unfolded || count <= MOST_COMMANDS { count } else { NAMED };
    if count > 0 {
        let lines = remedy.steps[..shown].iter().map(|step| step.command.clone()).collect();
        parts.push(Part::Code { language: "sh", lines });
    }
    if shown < count {
        let more = counted(count - shown, "more command");
        parts.push(Part::Line(format!("and {more}: kin impact -o commands prints them all")));
    }
    let mut changes: BTreeMap<(&Ref, &str), Vec<Ref>> = BTreeMap::new();
    for SourceChange { manager, object, change, .. } in &remedy.in_source {
        changes.entry((manager, change.as_str())).or_default().push(object.clone());
    }
    if let Some(controller) = remedy.reverted_by.as_ref().filter(|_| changes.is_empty()) {
        parts.push(Part::Line(format!("{} may undo this: stop its controller first", pen.name(controller))));
    }
    for ((manager, change), objects) in changes {
        let (manager, objects) = (pen.name(manager), list(&objects));
        parts.push(Part::Line(match remedy.steps.is_empty() {
            true => format!("On the live object it does not count. In the chart of {manager}, give {objects}:"),
            false => format!("{manager} may undo this. To make it last, in its source give {objects}:"),
        }));
        parts.push(Part::Code { language: "yaml", lines: change.lines().map(String::from).collect() });
    }
    if !remedy.also_keeps.is_empty() {
        parts.push(Part::Line(format!("This also keeps {}", list(&remedy.also_keeps))));
    }
    parts
}

fn procedure(procedure: &Procedure, pen: &Pen<'_>) -> Chapter {
    let items = procedure.steps.iter().map(|step| {
        let code = |command: &String| Part::Code { language: "sh", lines: command.lines().map(String::from).collect() };
        [Part::Line(pen.text(&step.text))].into_iter().chain(step.command.as_ref().map(code)).collect()
    });
    Chapter { title: procedure.title, items: items.collect() }
}

fn write_text(out: &mut dyn Write, chapter: &Chapter) -> io::Result<()> {
    writeln!(out, "\n{}", paint(STRONG, &format!("{}:", chapter.title)))?;
    for (parts, number) in chapter.items.iter().zip(1..) {
        let mut label = Some(paint(FAINT, &format!("{number:>3}.")));
        for part in parts {
            match part {
                Part::Line(line) => writeln!(out, "{:4} {line}", label.take().unwrap_or_default())?,
                Part::Code { language, lines } => {
                    let style = if *language == "sh" { GOOD } else { CAUTION };
                    lines.iter().try_for_each(|line| writeln!(out, "       {}", paint(style, line)))?;
                }
            }
        }
    }
    Ok(())
}

fn write_markdown(out: &mut dyn Write, chapter: &Chapter) -> io::Result<()> {
    writeln!(out, "**{}**\n", chapter.title)?;
    for (parts, number) in chapter.items.iter().zip(1..) {
        let mut label = Some(format!("{number}."));
        for part in parts {
            let text = match part {
                Part::Line(line) => line.clone(),
                Part::Code { language, lines } => {
                    markdown::block_of(language, &lines.iter().map(|line| plain(line) + "\n").collect::<String>())
                }
            };
            text.lines().try_for_each(|line| writeln!(out, "{:4}{line}", label.take().unwrap_or_default()))?;
            writeln!(out)?;
        }
    }
    Ok(())
}

/// Every step as a shell script, which stops at the first that fails.
pub(super) fn write_commands(out: &mut dyn Write, advice: &Advice) -> io::Result<()> {
    write_shortfalls(out, advice)?;
    let steps = advice.remedies.iter().flat_map(|remedy| &remedy.steps);
    let commands: Vec<&str> = steps.map(|step| step.command.as_str()).collect();
    if commands.is_empty() { Ok(()) } else { writeln!(out, "{}", commands.join(" &&\n")) }
}

/// Every step as a manifest for `--assume`.
pub(super) fn write_patches(out: &mut dyn Write, advice: &Advice, catalog: &Catalog) -> io::Result<()> {
    write_shortfalls(out, advice)?;
    advice.patches(catalog).iter().try_for_each(|patch| {
        writeln!(out, "---")?;
        write_yaml(out, patch)
    })
}

/// What the steps alone do not achieve, as comments.
fn write_shortfalls(out: &mut dyn Write, advice: &Advice) -> io::Result<()> {
    let by_hand = advice.remedies.iter().filter(|remedy| remedy.steps.is_empty() || remedy.needs_source);
    let by_hand = by_hand.map(|one| format!("Also {}, for {}", one.summary, some_of(one.keeps.iter(), NAMED)));
    let undone = advice
        .remedies
        .iter()
        .filter_map(|remedy| Some(format!("{} may undo the step to {}", remedy.reverted_by.as_ref()?, remedy.summary)));
    let lost = advice.unkeepable.iter().map(|one| format!("Not kept: {}: {}", one.object, one.reason));
    by_hand.chain(undone).chain(lost).try_for_each(|line| writeln!(out, "# {}", plain(&line)))
}
