//! Splits a recording into its header and records, and notices where it was cut off.

use std::io::{BufRead, BufReader, ErrorKind, Read};

use super::format::{Header, Record, RecordType, VERSION, Versioned};
use crate::syntax::{SyntaxError, without_values};

const MAX_LINE_BYTES: u64 = 64 << 20;

pub(super) struct Lines<R> {
    text: BufReader<R>,
    line: Vec<u8>,
    number: usize,
    /// The `END` record has come.
    pub(super) is_whole: bool,
}

impl<R: Read> Lines<R> {
    pub(super) fn open(text: R) -> Result<(Header, Self), SyntaxError> {
        let mut lines =
            Self { text: BufReader::with_capacity(256 << 10, text), line: vec![], number: 0, is_whole: false };
        lines.advance()?;
        let Ok(Versioned { kin_recording: version }) = serde_json::from_slice(&lines.line) else {
            return Err(lines.fault("its header is not one line of JSON: was the recording reformatted, or cut off?"));
        };
        if !(1..=VERSION).contains(&version) {
            return Err(lines.fault(&format!("it has format version {version}, and this kin reads up to {VERSION}")));
        }
        let header = serde_json::from_slice(&lines.line).map_err(|error| lines.invalid(&error))?;
        Ok((header, lines))
    }

    /// `None` at the end of the last whole record.
    pub(super) fn next(&mut self) -> Result<Option<Record<'static>>, SyntaxError> {
        if !self.advance()? {
            return Ok(None);
        } else if self.is_whole {
            return Err(self.fault("something follows the end of the recording"));
        }
        match serde_json::from_slice::<Record<'_>>(&self.line) {
            Ok(record) => {
                self.is_whole = record.what == RecordType::End;
                Ok(Some(record))
            }
            // An editor may have added a line break to a line that was cut off.
            Err(error) => {
                let (was_torn, fault) = (!self.line.ends_with(b"\n") || error.is_eof(), self.invalid(&error));
                if was_torn && !self.advance()? { Ok(None) } else { Err(fault) }
            }
        }
    }

    /// Reads the next line that is not blank, if there is one.
    fn advance(&mut self) -> Result<bool, SyntaxError> {
        loop {
            self.line.clear();
            self.number += 1;
            match (&mut self.text).take(MAX_LINE_BYTES).read_until(b'\n', &mut self.line) {
                // gzip that was never finished.
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => {}
                Err(error) => return Err(error.into()),
                Ok(size) if size as u64 == MAX_LINE_BYTES => {
                    return Err(self.fault("a line is longer than the limit of 64 MiB"));
                }
                Ok(_) => {}
            }
            let is_blank = self.line.trim_ascii().is_empty();
            if !is_blank || !self.line.ends_with(b"\n") {
                return Ok(!is_blank);
            }
        }
    }

    pub(super) fn fault(&self, message: &str) -> SyntaxError {
        SyntaxError { line: Some(self.number), message: message.into() }
    }

    fn invalid(&self, error: &serde_json::Error) -> SyntaxError {
        self.fault(&without_values(&error.to_string()))
    }
}
