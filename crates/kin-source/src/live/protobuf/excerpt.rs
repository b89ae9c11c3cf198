//! Takes the facts of an object that came in protobuf.
//!
//! The fields that a [`Layout`] names are written out as JSON, so that they are read just as any other body is.

use kin_core::{Extractor, KindInfo, Object};
use serde::de::DeserializeSeed;

use super::layouts::{Field, Form, Layout};
use crate::live::list::{self, Detail};
use crate::live::request::{Failure, garbled};

/// It has no facts if they take more than an excerpt.
pub(super) fn record(item: &[u8], layout: Layout, info: &KindInfo, extractor: &Extractor) -> Result<Object, Failure> {
    let mut json = Json::default();
    json.message(item, layout.fields()).ok_or_else(|| garbled(()))?;
    let document = extractor.decode(|seed| seed.deserialize(&mut serde_json::Deserializer::from_slice(&json.0)));
    let document = document.map_err(garbled)?;
    let detail = if extractor.needs_manifest(&document) { Detail::Metadata } else { Detail::Facts };
    Ok(list::record(document, info, extractor, detail))
}

#[derive(Clone, Copy)]
enum Wire<'a> {
    Number(usize),
    Bytes(&'a [u8]),
}

/// The fields of a message, each with its number. `None` if it is malformed.
fn split(mut message: &[u8]) -> Option<Vec<(usize, Wire<'_>)>> {
    let varint = |bytes: &mut &[u8]| prost::decode_length_delimiter(bytes).ok();
    let mut fields = Vec::new();
    while !message.is_empty() {
        let key = varint(&mut message)?;
        let length = match key & 7 {
            0 => {
                fields.push((key >> 3, Wire::Number(varint(&mut message)?)));
                continue;
            }
            1 => 8,
            2 => varint(&mut message)?,
            5 => 4,
            _ => return None,
        };
        fields.push((key >> 3, Wire::Bytes(message.split_off(..length)?)));
    }
    Some(fields)
}

fn numbered<'a>(fields: &[(usize, Wire<'a>)], wanted: usize) -> impl Iterator<Item = Wire<'a>> {
    fields.iter().filter(move |(number, _)| *number == wanted).map(|(_, value)| *value)
}

/// Each method gives `None` for a value that does not have the form that it should.
#[derive(Default)]
struct Json(Vec<u8>);

impl Json {
    fn message(&mut self, message: &[u8], layout: &[Field]) -> Option<()> {
        self.0.push(b'{');
        self.members(message, layout)?;
        self.0.push(b'}');
        Some(())
    }

    fn members(&mut self, message: &[u8], layout: &[Field]) -> Option<()> {
        let fields = split(message)?;
        for &(number, name, form) in layout {
            let Some(last) = numbered(&fields, number).last() else { continue };
            match (form, last) {
                (Form::Text | Form::Time, Wire::Bytes([])) | (Form::Count, Wire::Number(0)) => {}
                (Form::Inline(inner), Wire::Bytes(message)) => self.members(message, inner)?,
                (Form::List(item), _) => {
                    self.key(Wire::Bytes(name.as_bytes()))?;
                    self.0.push(b'[');
                    for value in numbered(&fields, number) {
                        self.separate();
                        self.value(*item, value)?;
                    }
                    self.0.push(b']');
                }
                (Form::Map, _) => {
                    self.key(Wire::Bytes(name.as_bytes()))?;
                    self.0.push(b'{');
                    numbered(&fields, number).try_for_each(|entry| self.entry(entry))?;
                    self.0.push(b'}');
                }
                _ => {
                    self.key(Wire::Bytes(name.as_bytes()))?;
                    self.value(form, last)?;
                }
            }
        }
        Some(())
    }

    fn entry(&mut self, entry: Wire<'_>) -> Option<()> {
        let Wire::Bytes(entry) = entry else { return None };
        let fields = split(entry)?;
        let [key, value] = [1, 2].map(|number| numbered(&fields, number).last().unwrap_or(Wire::Bytes(&[])));
        self.key(key)?;
        self.value(Form::Text, value)
    }

    fn key(&mut self, key: Wire<'_>) -> Option<()> {
        self.separate();
        self.value(Form::Text, key)?;
        self.0.push(b':');
        Some(())
    }

    fn separate(&mut self) {
        if !matches!(self.0.last(), Some(b'{' | b'[')) {
            self.0.push(b',');
        }
    }

    fn value(&mut self, form: Form, value: Wire<'_>) -> Option<()> {
        match (form, value) {
            // The server stores any bytes that a protobuf client sends as text.
            (Form::Text, Wire::Bytes(text)) => self.scalar(String::from_utf8_lossy(text)),
            (Form::Number | Form::Count, Wire::Number(number)) => self.scalar(number as i64),
            (Form::Flag, Wire::Number(flag)) => self.scalar(flag != 0),
            (Form::Time, Wire::Bytes(time)) => {
                let Wire::Number(seconds) = numbered(&split(time)?, 1).last()? else { return None };
                self.scalar(jiff::Timestamp::from_second(seconds as i64).ok()?)
            }
            (Form::Message(layout), Wire::Bytes(message)) => self.message(message, layout),
            _ => None,
        }
    }

    fn scalar(&mut self, value: impl serde::Serialize) -> Option<()> {
        serde_json::to_writer(&mut self.0, &value).ok()
    }
}
