//! Splits JSON into documents as it arrives, holding one object at a time however long a list is.

use kin_core::{Document, Extractor};
use serde::de::{DeserializeSeed, IgnoredAny};

use crate::parallel;
use crate::syntax::{MAX_OBJECT_BYTES, OBJECT_TOO_LARGE, SyntaxError, without_values};

/// Parsing waits for this much, so that little is lost to an object that is cut off at the end.
/// A fuzzer's inputs are small, and must be cut too.
const WINDOW_BYTES: usize = if cfg!(fuzzing) { 1 } else { 256 << 10 };
const TOO_DEEP: &str = "it nests deeper than the limit of 128 levels";
const END_OF_LOGS: &[u8] = b"==== END logs";

pub(crate) enum Piece {
    /// An entry of the list that the next `Document` ends.
    Item(Document),
    Document(Document),
}

#[derive(Default)]
pub(crate) struct JsonStream {
    buffer: Vec<u8>,
    /// How much to gather before the next attempt.
    wanted: usize,
    lines_consumed: usize,
    position: Position,
    /// The members of a large document other than `items`, as JSON without the closing brace.
    other_members: Vec<u8>,
    /// Set while entries are decoded on every core. Each is handed to it there.
    sharing: Option<Prepare>,
}

type Prepare = fn(&Extractor, &mut Document);

#[derive(Clone, Copy, Default)]
enum Position {
    #[default]
    BetweenDocuments,
    /// `kubectl cluster-info dump` puts container logs between its lists.
    InLogs,
    InObject {
        first: bool,
    },
    InArray {
        first: bool,
        is_items: bool,
    },
}

enum Stop {
    NeedMore,
    Fault { offset: usize, message: String },
}

impl JsonStream {
    /// For a caller that has a thread to itself, and one stream to read.
    pub(crate) fn on_every_core(prepare: Prepare) -> Self {
        Self { sharing: Some(prepare), ..Self::default() }
    }

    pub(crate) fn feed(
        &mut self,
        bytes: &[u8],
        extractor: &Extractor,
        sink: &mut impl FnMut(Piece),
    ) -> Result<(), SyntaxError> {
        self.buffer.extend_from_slice(bytes);
        let window = if self.can_share_out() { parallel::WINDOW_BYTES } else { WINDOW_BYTES };
        if self.buffer.len() < self.wanted.max(window) {
            return Ok(());
        }
        self.feed_eagerly(&[], extractor, sink)
    }

    /// Like [`feed`](Self::feed), but hands on a small document as soon as it is whole.
    pub(crate) fn feed_eagerly(
        &mut self,
        bytes: &[u8],
        extractor: &Extractor,
        sink: &mut impl FnMut(Piece),
    ) -> Result<(), SyntaxError> {
        self.buffer.extend_from_slice(bytes);
        if (WINDOW_BYTES..self.wanted).contains(&self.buffer.len()) {
            return Ok(());
        }
        self.drain(extractor, sink)?;
        if self.buffer.len() + self.other_members.len() > MAX_OBJECT_BYTES {
            return Err(self.fault(0, OBJECT_TOO_LARGE.into()));
        }
        // Doubling keeps the work on one large object linear.
        self.wanted = (self.buffer.len() * 2).min(MAX_OBJECT_BYTES + 1);
        Ok(())
    }

    pub(crate) fn finish(mut self, extractor: &Extractor, sink: &mut impl FnMut(Piece)) -> Result<(), SyntaxError> {
        self.drain(extractor, sink)?;
        match self.position {
            Position::InLogs if memchr::memmem::find(&self.buffer, END_OF_LOGS).is_some() => Ok(()),
            Position::BetweenDocuments if self.buffer.trim_ascii().is_empty() => Ok(()),
            _ => Err(self.fault(self.buffer.trim_ascii_end().len(), "the JSON is cut off".into())),
        }
    }

    fn drain(&mut self, extractor: &Extractor, sink: &mut impl FnMut(Piece)) -> Result<(), SyntaxError> {
        let buffer = std::mem::take(&mut self.buffer);
        let mut done = if self.can_share_out() { self.take_runs(&buffer, extractor, sink) } else { 0 };
        let stop = loop {
            done = buffer.len() - buffer[done..].trim_ascii_start().len();
            let mut cursor = Cursor { bytes: &buffer, at: done };
            match self.step(&mut cursor, extractor, sink) {
                Ok(()) => done = cursor.at,
                Err(stop) => break stop,
            }
        };
        self.buffer = buffer;
        if let Stop::Fault { offset, message } = stop {
            return Err(self.fault(offset, message));
        }
        self.lines_consumed += newlines(&self.buffer[..done]);
        self.buffer.drain(..done);
        Ok(())
    }

    fn can_share_out(&self) -> bool {
        self.sharing.is_some() && matches!(self.position, Position::InArray { first: false, .. })
    }

    /// Decodes the next entries of an array on every core, and returns how many bytes they took. It guesses that they
    /// all start as the first does, up to its first key, and stops short of a wrong guess, a fault or the array's end.
    fn take_runs(&mut self, bytes: &[u8], extractor: &Extractor, sink: &mut impl FnMut(Piece)) -> usize {
        let Some((prepare, key_end)) = self.sharing.zip(memchr::memchr_iter(b'"', bytes).nth(1)) else { return 0 };
        let runs = parallel::runs(bytes, &bytes[..=key_end], 0);
        let decode = |run: &[u8]| {
            // To check the whole run once is quicker than to check each string in it.
            let (mut rest, mut items) = (str::from_utf8(run).ok()?.trim_ascii_start(), Vec::new());
            while !rest.is_empty() {
                let text = rest.strip_prefix(',')?;
                let item = extractor.decode(|seed| {
                    let mut deserializer = serde_json::Deserializer::from_str(text);
                    let item = seed.deserialize(&mut deserializer)?;
                    rest = text[deserializer.into_iter::<IgnoredAny>().byte_offset()..].trim_ascii_start();
                    Ok::<_, serde_json::Error>(item)
                });
                let mut item = item.ok()?;
                prepare(extractor, &mut item);
                // What siblings have in common is cheapest to free on the thread that made it.
                items.last().into_iter().for_each(|neighbour| item.share_with(neighbour));
                items.push(item);
            }
            Some(items)
        };
        let mut taken = 0;
        for (run, items) in runs.iter().zip(parallel::decode_each(&runs, decode)) {
            let Some(items) = items else {
                // Without indentation, an entry of `managedFields` starts as an object does. It would happen again.
                self.sharing = None;
                break;
            };
            items.into_iter().for_each(|item| sink(Piece::Item(item)));
            taken += run.len();
        }
        taken
    }

    /// Takes one value or bracket, or changes nothing.
    fn step(
        &mut self,
        cursor: &mut Cursor<'_>,
        extractor: &Extractor,
        sink: &mut impl FnMut(Piece),
    ) -> Result<(), Stop> {
        let next = cursor.peek()?;
        match self.position {
            Position::BetweenDocuments if cursor.take(b"---") => {}
            Position::BetweenDocuments if cursor.take(b"==== START logs") => self.position = Position::InLogs,
            Position::BetweenDocuments if cursor.take(b"[") => {
                self.position = Position::InArray { first: true, is_items: false };
            }
            Position::BetweenDocuments => match cursor.document(extractor) {
                // A number may go on in the next bytes.
                Ok(_) if matches!(next, b'-' | b'0'..=b'9') && cursor.rest().is_empty() => return Err(Stop::NeedMore),
                Ok(document) => sink(Piece::Document(document)),
                Err(Stop::NeedMore) if cursor.at == 0 && cursor.take(b"{") => {
                    self.other_members = b"{".to_vec();
                    self.position = Position::InObject { first: true };
                }
                Err(Stop::Fault { .. }) if next != b'{' && !cursor.rest().contains(&b'\n') => {
                    return Err(Stop::NeedMore);
                }
                Err(stop) => return Err(stop),
            },
            Position::InLogs => {
                let line = &cursor.rest()[..=memchr::memchr(b'\n', cursor.rest()).ok_or(Stop::NeedMore)?];
                if memchr::memmem::find(line, END_OF_LOGS).is_some() {
                    self.position = Position::BetweenDocuments;
                }
                cursor.at += line.len();
            }
            Position::InObject { .. } if cursor.take(b"}") => {
                self.other_members.push(b'}');
                let members = std::mem::take(&mut self.other_members);
                let document =
                    Cursor { bytes: &members, at: 0 }.value(extractor.seed()).map_err(|stop| match stop {
                        Stop::Fault { message, .. } => Stop::Fault { offset: cursor.at, message },
                        Stop::NeedMore => Stop::NeedMore,
                    })?;
                sink(Piece::Document(document));
                self.position = Position::BetweenDocuments;
            }
            Position::InObject { first } => self.member(cursor, first)?,
            Position::InArray { is_items: true, .. } if cursor.take(b"]") => {
                self.position = Position::InObject { first: false };
            }
            Position::InArray { .. } if cursor.take(b"]") => {
                let mut array = Document::default();
                array.is_list = true;
                sink(Piece::Document(array));
                self.position = Position::BetweenDocuments;
            }
            Position::InArray { first, is_items } => {
                if !first {
                    cursor.expect(b',')?;
                }
                let item = cursor.document(extractor)?;
                cursor.peek()?;
                sink(Piece::Item(item));
                self.position = Position::InArray { first: false, is_items };
            }
        }
        Ok(())
    }

    fn member(&mut self, cursor: &mut Cursor<'_>, first: bool) -> Result<(), Stop> {
        let start = cursor.at;
        if !first {
            cursor.expect(b',')?;
        }
        let key = cursor.value(std::marker::PhantomData::<String>)?;
        cursor.expect(b':')?;
        if key == "items" && cursor.peek()? == b'[' {
            cursor.at += 1;
            self.other_members.extend_from_slice(&cursor.bytes[start..cursor.at]);
            self.other_members.push(b']');
            self.position = Position::InArray { first: true, is_items: true };
        } else {
            cursor.value(std::marker::PhantomData::<IgnoredAny>)?;
            // A number is only known to be whole once something follows it.
            cursor.peek()?;
            self.other_members.extend_from_slice(&cursor.bytes[start..cursor.at]);
            self.position = Position::InObject { first: false };
        }
        Ok(())
    }

    fn fault(&self, offset: usize, message: String) -> SyntaxError {
        SyntaxError { line: Some(self.lines_consumed + newlines(&self.buffer[..offset]) + 1), message }
    }
}

fn newlines(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    fn peek(&mut self) -> Result<u8, Stop> {
        self.at = self.bytes.len() - self.rest().trim_ascii_start().len();
        self.rest().first().copied().ok_or(Stop::NeedMore)
    }

    fn take(&mut self, text: &[u8]) -> bool {
        let found = self.rest().starts_with(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    fn expect(&mut self, byte: u8) -> Result<(), Stop> {
        if self.peek()? != byte {
            return Err(Stop::Fault { offset: self.at, message: format!("expected `{}`", char::from(byte)) });
        }
        self.at += 1;
        Ok(())
    }

    fn document(&mut self, extractor: &Extractor) -> Result<Document, Stop> {
        let start = self.at;
        extractor.decode(|seed| {
            self.at = start;
            self.value(seed)
        })
    }

    fn value<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        let mut deserializer = serde_json::Deserializer::from_slice(self.rest());
        let outcome = seed.deserialize(&mut deserializer);
        let end = self.at + deserializer.into_iter::<IgnoredAny>().byte_offset();
        match outcome {
            Ok(value) => {
                self.at = end;
                Ok(value)
            }
            // A number that is cut off at the end of the window reads as an invalid one.
            Err(error) if error.is_eof() || (error.is_syntax() && end >= self.bytes.len()) => Err(Stop::NeedMore),
            Err(error) => {
                let line_start =
                    error.line().checked_sub(2).and_then(|n| memchr::memchr_iter(b'\n', self.rest()).nth(n));
                Err(Stop::Fault {
                    offset: self.at + line_start.map_or(0, |at| at + 1),
                    message: without_values(&error.to_string()).replace("recursion limit exceeded", TOO_DEEP),
                })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use kin_core::Rules;
    use serde_json::{Value, json};

    use super::*;

    /// Each piece, and then the fault.
    fn read(mut stream: JsonStream, text: &str, extractor: &Extractor) -> Vec<String> {
        let mut pieces = Vec::new();
        let mut sink =
            |(Piece::Item(document) | Piece::Document(document)): Piece| pieces.push(format!("{document:?}"));
        let fed = text.as_bytes().chunks(700).try_for_each(|chunk| stream.feed_eagerly(chunk, extractor, &mut sink));
        let outcome = fed.and_then(|()| stream.finish(extractor, &mut sink));
        pieces.push(format!("{outcome:?}"));
        pieces
    }

    #[test]
    fn a_number_that_is_cut_in_two_is_one_document() {
        let text = format!("{}-3.3\n", " ".repeat(698));
        let read = read(JsonStream::default(), &text, &Extractor::new(Rules::unlinked()));
        assert_eq!(read[1..], ["Ok(())"]);
    }

    #[test]
    fn a_list_that_is_shared_out_reads_the_same() {
        let extractor = Extractor::new(Rules::unlinked());
        let item = |at: usize| {
            // These start as the entries do, and so draw wrong guesses.
            let owners = vec![json!({"apiVersion": "v1", "name": "owner"}); at % 7 / 2];
            json!({"apiVersion": "v1", "metadata": {"name": format!("p{at}"), "ownerReferences": owners}})
        };
        let list = json!({"items": Value::from_iter((0..60).map(item)), "kind": "PodList"});
        for whole in [list.to_string(), format!("{list:#}"), format!("{list}{list}"), list["items"].to_string()] {
            assert!(read(JsonStream::on_every_core(|_, _| ()), &whole, &extractor).len() > 60);
            for text in [whole.replace("\"p41\"", "p41"), whole[..whole.len() / 2].to_owned(), whole] {
                let alone = read(JsonStream::default(), &text, &extractor);
                assert_eq!(read(JsonStream::on_every_core(|_, _| ()), &text, &extractor), alone);
            }
        }
    }
}
