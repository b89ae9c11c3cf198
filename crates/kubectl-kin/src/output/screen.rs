//! Redraws a frame in place on a terminal. Anywhere else, frames follow one another.

use std::io::{self, IsTerminal, Write};

use terminal_size::{Height, Width, terminal_size};

/// With wrapping off, a line takes one row however long it is, so rows can be counted.
const STOP_WRAPPING: &str = "\x1b[?7l";
const WRAP_AGAIN: &str = "\x1b[?7h";
const CLEAR_TO_THE_RIGHT: &str = "\x1b[K";
const CLEAR_BELOW: &str = "\x1b[J";
const TO_THE_TOP: &str = "\x1b[H";
/// The end of a frame says what could not be seen, and is never cut.
const LINES_KEPT_AT_THE_END: usize = 4;

#[derive(Default)]
pub(crate) struct Screen {
    frame: String,
    rows: usize,
    size: Option<(Width, Height)>,
}

impl Screen {
    pub(crate) fn is_in_place(&self) -> bool {
        io::stdout().is_terminal()
    }

    /// Does nothing when the frame is the one that is shown, in a window of the same size.
    pub(crate) fn draw(&mut self, frame: String) -> io::Result<()> {
        let size = terminal_size().filter(|_| self.is_in_place());
        if frame == self.frame && size == self.size {
            return Ok(());
        }
        let is_first = std::mem::replace(&mut self.frame, frame).is_empty();
        if !self.is_in_place() {
            let mut out = anstream::stdout();
            write!(out, "{}{}", if is_first { "" } else { "\n" }, self.frame)?;
            return out.flush();
        }
        let mut coloured = anstream::AutoStream::new(Vec::new(), anstream::AutoStream::choice(&io::stdout()));
        coloured.write_all(self.frame.as_bytes())?;
        let text = self.over_the_last(&String::from_utf8_lossy(&coloured.into_inner()), size);
        let mut out = io::stdout().lock();
        out.write_all(text.as_bytes())?;
        out.flush()
    }

    fn over_the_last(&mut self, frame: &str, size: Option<(Width, Height)>) -> String {
        let lines = fit(frame, size.map_or(usize::MAX, |(_, Height(rows))| usize::from(rows) - 1));
        let up = match self.rows {
            0 => String::new(),
            // A terminal that is resized may wrap or scroll what it shows, so the rows can no longer be counted.
            _ if size != self.size => TO_THE_TOP.into(),
            rows => format!("\x1b[{rows}F"),
        };
        let body: String = lines.iter().map(|line| format!("{CLEAR_TO_THE_RIGHT}{line}\n")).collect();
        (self.rows, self.size) = (lines.len(), size);
        format!("{up}{STOP_WRAPPING}{body}{CLEAR_BELOW}{WRAP_AGAIN}")
    }
}

/// The cursor cannot go back to a row that has scrolled away.
fn fit(frame: &str, height: usize) -> Vec<String> {
    let mut lines: Vec<String> = frame.lines().map(String::from).collect();
    if lines.len() > height.max(LINES_KEPT_AT_THE_END + 2) {
        let hidden = height.saturating_sub(LINES_KEPT_AT_THE_END + 1).max(1)..lines.len() - LINES_KEPT_AT_THE_END;
        let note = format!("… {} more rows than the window holds", hidden.len());
        lines.splice(hidden, [note]);
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::{Height, Screen, TO_THE_TOP, Width};

    #[test]
    fn a_resized_window_is_drawn_from_its_top() {
        let (mut screen, frame) = (Screen::default(), "row\n".repeat(20));
        let mut draw = |rows| screen.over_the_last(&frame, Some((Width(80), Height(rows))));
        assert!(draw(10).contains("more rows") && draw(10).starts_with("\x1b[9F"));
        let grown = draw(40);
        assert!(grown.starts_with(TO_THE_TOP) && !grown.contains("more rows"));
    }

    #[test]
    fn a_tall_frame_keeps_its_start_and_its_end() {
        let frame: String = (1..=20).map(|row| format!("{row}\n")).collect();
        assert_eq!(super::fit(&frame, 7), ["1", "2", "… 14 more rows than the window holds", "17", "18", "19", "20"]);
        assert_eq!(super::fit(&frame, 20).len(), 20);
    }
}
