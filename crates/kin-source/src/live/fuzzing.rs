//! The streaming decoders, for the targets in `fuzz/`. No other build has this module.

use bytes::Bytes;
use kin_core::{Extractor, KindInfo, Object, kinds};

use super::protobuf::{Layout, ProtobufList};
use super::request::Decoder;
use crate::json::{JsonStream, Piece};

/// The metadata of each named document and list entry, sorted, or `None` if the JSON is refused.
pub fn split_json<'a>(mut chunks: impl Iterator<Item = &'a [u8]>, extractor: &Extractor) -> Option<Vec<String>> {
    let (mut stream, mut documents) = (JsonStream::default(), Vec::new());
    let mut sink = |piece| match piece {
        Piece::Item(item) => documents.push(item),
        Piece::Document(mut document) => {
            documents.append(&mut document.items);
            documents.push(document);
        }
    };
    chunks.try_for_each(|chunk| stream.feed(chunk, extractor, &mut sink)).ok()?;
    stream.finish(extractor, &mut sink).ok()?;
    let named = documents.iter().filter(|document| !document.metadata().id.name.is_empty());
    let mut records: Vec<_> = named.map(|document| format!("{:?}", document.metadata())).collect();
    records.sort();
    Some(records)
}

/// The objects of a list of Pods or of their metadata, or `None` if it is refused.
pub fn decode_protobuf<'a>(
    mut chunks: impl Iterator<Item = &'a [u8]>,
    extractor: &Extractor,
    has_bodies: bool,
) -> Option<Vec<Object>> {
    let pods = KindInfo::new(kinds::POD.clone(), "v1", true);
    let mut list = ProtobufList::new(&pods, extractor, Layout::of(&pods, extractor).filter(|_| has_bodies));
    chunks.try_for_each(|chunk| list.feed(Bytes::copy_from_slice(chunk))).ok()?;
    Some(list.finish().ok()?.objects)
}
