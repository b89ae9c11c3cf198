//! Decodes a list in protobuf as it arrives, one item at a time.
//!
//! The reply is `k8s\0` and then a `runtime.Unknown`, whose field 2 is the list. In the list, field 1 is the list's
//! own metadata and field 2 is an item. Every field at those two levels is length-delimited.

mod excerpt;
mod layouts;
mod metadata;
#[cfg(test)]
mod tests;

use bytes::{Buf, Bytes, BytesMut};
use kin_core::{Extractor, KindInfo};
use prost::Message;

use super::list::Page;
use super::request::{Decoder, Failure, garbled};
pub(super) use layouts::Layout;

const MAGIC: &[u8] = b"k8s\0";
const MAX_FIELD_BYTES: usize = 64 << 20;

pub(super) struct ProtobufList<'a> {
    info: &'a KindInfo,
    extractor: &'a Extractor,
    /// Without one, the items are metadata alone.
    layout: Option<Layout>,
    buffer: BytesMut,
    position: Position,
    page: Page,
}

enum Position {
    Start,
    BeforeList,
    InList { remaining: usize },
    AfterList,
}

impl<'a> ProtobufList<'a> {
    pub(super) fn new(info: &'a KindInfo, extractor: &'a Extractor, layout: Option<Layout>) -> Self {
        Self { info, extractor, layout, buffer: BytesMut::new(), position: Position::Start, page: Page::default() }
    }

    /// Takes one field, or returns false until more has arrived.
    fn step(&mut self) -> Result<bool, Failure> {
        if let Position::Start = self.position {
            if self.buffer.len() < MAGIC.len() {
                return Ok(false);
            } else if self.buffer.split_to(MAGIC.len()) != MAGIC {
                return Err(garbled(()));
            }
            self.position = Position::BeforeList;
        }
        let Some((field, header, length)) = field_header(&self.buffer)? else { return Ok(false) };
        if let (Position::BeforeList, 2) = (&self.position, field) {
            self.buffer.advance(header);
            self.position = if length == 0 { Position::AfterList } else { Position::InList { remaining: length } };
            return Ok(true);
        } else if length > MAX_FIELD_BYTES {
            return Err(garbled(()));
        } else if self.buffer.len() < header + length {
            return Ok(false);
        }
        self.buffer.advance(header);
        let content = self.buffer.split_to(length).freeze();
        match (&self.position, field) {
            (Position::BeforeList, 1) if self.is_expected(&TypeMeta::decode(content.clone()).map_err(garbled)?) => {}
            (Position::InList { remaining }, 1 | 2) => {
                let remaining = remaining.checked_sub(header + length).ok_or_else(|| garbled(()))?;
                self.position = if remaining == 0 { Position::AfterList } else { Position::InList { remaining } };
                self.list_field(field, content)?;
            }
            (Position::AfterList, 3 | 4) => {}
            _ => return Err(garbled(())),
        }
        Ok(true)
    }

    fn is_expected(&self, list: &TypeMeta) -> bool {
        let item = if self.layout.is_some() { &self.info.kind.kind } else { "PartialObjectMetadata" };
        list.kind.strip_suffix("List") == Some(item)
    }

    fn list_field(&mut self, field: u8, content: Bytes) -> Result<(), Failure> {
        if field == 1 {
            let list = ListMeta::decode(content).map_err(garbled)?;
            self.page.resource_version = list.resource_version.parse().unwrap_or(0);
            self.page.continue_token = Some(list.continue_token).filter(|token| !token.is_empty());
        } else {
            self.page.push(match self.layout {
                Some(layout) => excerpt::record(&content, layout, self.info, self.extractor)?,
                None => metadata::record(content, &self.info.kind, self.extractor.rules())?,
            });
        }
        Ok(())
    }
}

impl Decoder for ProtobufList<'_> {
    type Output = Page;

    fn feed(&mut self, chunk: Bytes) -> Result<(), Failure> {
        self.buffer.extend_from_slice(&chunk);
        while self.step()? {}
        Ok(())
    }

    fn finish(self) -> Result<Page, Failure> {
        if matches!(self.position, Position::AfterList) && self.buffer.is_empty() {
            Ok(self.page)
        } else {
            Err(garbled(()))
        }
    }
}

/// The field's number, the size of its header, and the size of its content.
fn field_header(bytes: &[u8]) -> Result<Option<(u8, usize, usize)>, Failure> {
    const LENGTH_DELIMITED: u8 = 2;
    const MAX_VARINT_BYTES: usize = 10;
    let Some((key, mut rest)) = bytes.split_first() else { return Ok(None) };
    if key & 0x87 != LENGTH_DELIMITED {
        return Err(garbled(()));
    } else if rest.len() < MAX_VARINT_BYTES && rest.iter().all(|byte| byte & 0x80 != 0) {
        return Ok(None);
    }
    let length = prost::decode_length_delimiter(&mut rest).map_err(garbled)?;
    Ok(Some((key >> 3, bytes.len() - rest.len(), length)))
}

#[derive(Message)]
struct TypeMeta {
    #[prost(string, tag = "2")]
    kind: String,
}

#[derive(Message)]
struct ListMeta {
    #[prost(string, tag = "2")]
    resource_version: String,
    #[prost(string, tag = "3")]
    continue_token: String,
}
