//! Files as text, whatever their byte order mark and line ends.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::Error;

const MAX_MEBIBYTES: usize = 256;

/// The path that stands for standard input.
pub(crate) const STDIN: &str = "-";

pub(crate) fn read_text(path: &Path) -> Result<String, Error> {
    let text = if path == Path::new(STDIN) { decode(io::stdin()) } else { File::open(path).and_then(decode) };
    text.map_err(unreadable(path))
}

pub(crate) fn unreadable(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |source| Error::Read { path: path.to_owned(), source }
}

/// A path as reports show it: with forward slashes and no leading `./`.
pub(crate) fn shown(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn decode(reader: impl Read) -> io::Result<String> {
    let limit = MAX_MEBIBYTES << 20;
    let mut bytes = Vec::new();
    DecodeReaderBytesBuilder::new().strip_bom(true).build(reader).take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Err(io::Error::other(format!("it is over the limit of {MAX_MEBIBYTES} MiB")));
    }
    let text = String::from_utf8_lossy(&bytes);
    // Among line feeds, a carriage return of its own ends no line of Go.
    Ok(if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") })
}
