//! `kin tree` as DOT and Mermaid. Arrows point from owner to child, manager to member, and user to used.

use std::collections::HashMap;
use std::io::{self, Write};

use kin_core::{Answer, HealthStatus, Link, Tree};

use super::style::plain;
use super::tree::Row;
use super::{Names, footer};

struct Diagram {
    /// The lines of each box, and the colour of its border.
    boxes: Vec<(Vec<String>, Option<&'static str>)>,
    arrows: Vec<Arrow>,
    caption: Vec<String>,
}

struct Arrow {
    from: usize,
    to: usize,
    /// `None` for ownership.
    label: Option<String>,
}

impl Diagram {
    fn new(answer: &Answer<&Tree>, rows: &[Row], names: &Names, up: bool) -> Self {
        let caption = [footer::source(answer)].into_iter().chain(footer::blind_spots(answer)).collect();
        let mut diagram = Self { boxes: Vec::new(), arrows: Vec::new(), caption };
        let (mut drawn, mut path) = (HashMap::new(), Vec::new());
        for row in rows {
            let node = &answer.body.nodes[row.node];
            let next = diagram.boxes.len();
            let here = if row.folded > 0 { next } else { *drawn.entry(&node.object).or_insert(next) };
            if row.folded > 0 {
                diagram
                    .boxes
                    .push((vec![format!("{} more of kind {}", row.folded, names.sort_of(&node.object))], None));
            } else if here == next {
                let remark =
                    node.state.map(|state| state.as_str()).or(node.health.as_ref().and_then(|h| h.reason.as_deref()));
                let lines = [&names.short(&node.object), node.object.namespace.as_str(), remark.unwrap_or("")];
                let colour = node.health.as_ref().map(|health| match health.status {
                    HealthStatus::Current => "#2e7d32",
                    HealthStatus::Failed => "#c62828",
                    _ => "#ef6c00",
                });
                diagram
                    .boxes
                    .push((lines.into_iter().filter(|line| !line.is_empty()).map(String::from).collect(), colour));
            }
            path.truncate(node.depth);
            if let (Some(&above), Some(link)) = (path.last(), node.link) {
                let is_reversed = link == Link::UsedBy || (up && link != Link::Uses);
                let (from, to) = if is_reversed { (here, above) } else { (above, here) };
                let label = (link != Link::Owner).then(|| node.how.as_deref().unwrap_or(link.as_str()).into());
                diagram.arrows.push(Arrow { from, to, label });
            }
            path.push(here);
        }
        diagram
    }
}

pub(crate) fn dot(
    out: &mut dyn Write,
    answer: &Answer<&Tree>,
    rows: &[Row],
    names: &Names,
    up: bool,
) -> io::Result<()> {
    let quote = |lines: &[String]| {
        let escape = |line: &String| plain(line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
        format!("\"{}\"", lines.iter().map(escape).collect::<Vec<_>>().join("\\n"))
    };
    let diagram = Diagram::new(answer, rows, names, up);
    writeln!(out, "digraph kin {{\n  rankdir=LR\n  label={}", quote(&diagram.caption))?;
    writeln!(out, "  node [shape=box, style=rounded, fontname=\"sans-serif\"]")?;
    for (at, (lines, colour)) in diagram.boxes.iter().enumerate() {
        writeln!(
            out,
            "  n{at} [label={}{}]",
            quote(lines),
            colour.map(|c| format!(", color=\"{c}\"")).unwrap_or_default()
        )?;
    }
    for Arrow { from, to, label } in diagram.arrows {
        let style = label.map(|label| format!(" [style=dashed, label={}]", quote(&[label])));
        writeln!(out, "  n{from} -> n{to}{}", style.unwrap_or_default())?;
    }
    writeln!(out, "}}")
}

pub(crate) fn mermaid(
    out: &mut dyn Write,
    answer: &Answer<&Tree>,
    rows: &[Row],
    names: &Names,
    up: bool,
) -> io::Result<()> {
    // Mermaid reads HTML, Markdown and its own directives inside a label, so all but the plainest text is an entity.
    let escape =
        |c: char| if c.is_alphanumeric() || " -./,".contains(c) { c.into() } else { format!("#{};", u32::from(c)) };
    let quote = |lines: &[String]| {
        let lines: Vec<String> = lines.iter().map(|line| plain(line).chars().map(escape).collect()).collect();
        // Markdown would also make a link of a name that starts like a web address.
        format!("\"{}\"", lines.join("<br>").replace("www.", "www#46;"))
    };
    let diagram = Diagram::new(answer, rows, names, up);
    writeln!(out, "flowchart LR")?;
    for (at, (lines, colour)) in diagram.boxes.iter().enumerate() {
        writeln!(out, "  n{at}[{}]", quote(lines))?;
        colour.map_or(Ok(()), |colour| writeln!(out, "  style n{at} stroke:{colour}"))?;
    }
    for Arrow { from, to, label } in diagram.arrows {
        writeln!(out, "  n{from} {} n{to}", label.map_or("-->".into(), |label| format!("-.->|{}|", quote(&[label]))))?;
    }
    writeln!(out, "  caption>{}]", quote(&diagram.caption))
}
