//! Aligns columns of painted text.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

/// One very long cell pushes only its own row out of line.
const MAX_COLUMN_WIDTH: usize = 100;

pub(crate) fn write(out: &mut dyn Write, rows: &[Vec<String>]) -> io::Result<()> {
    let mut widths: Vec<usize> = Vec::new();
    for row in rows {
        widths.resize(widths.len().max(row.len()), 0);
        // The last cell is never padded, so a remark that spans the row widens no column.
        for (widest, cell) in widths.iter_mut().zip(&row[..row.len().saturating_sub(1)]) {
            *widest = width(cell).min(MAX_COLUMN_WIDTH).max(*widest);
        }
    }
    for row in rows {
        let used = row.iter().rposition(|cell| width(cell) > 0).unwrap_or(0);
        for (cell, widest) in row[..used].iter().zip(&widths) {
            write!(out, "{cell}{:1$}", "", widest.saturating_sub(width(cell)) + 2)?;
        }
        writeln!(out, "{}", row.get(used).map_or("", String::as_str))?;
    }
    Ok(())
}

fn width(cell: &str) -> usize {
    anstream::adapter::strip_str(cell).map(UnicodeWidthStr::width).sum()
}
