//! Reads a YAML stream, handing over each entry of a list as it is decoded.

use std::cell::RefCell;
use std::io::Read;

use kin_core::{Document, Extractor};
use serde::de::{Deserialize, DeserializeSeed, Deserializer};
use serde_saphyr::{Budget, DuplicateKeyPolicy, NonFiniteFloatPolicy, Options};

use super::parse::Outbox;
use crate::json::Piece;
use crate::syntax::{SyntaxError, without_values};

/// The schemas in CRDs take two levels for each level of the object that they describe.
const MAX_DEPTH: usize = 200;

thread_local! {
    /// The YAML library reads a stream into plain `Deserialize` types only, which leaves no other way to pass these.
    static CONTEXT: RefCell<Option<(Extractor, Outbox)>> = const { RefCell::new(None) };
}

pub(super) fn read(mut text: impl Read, extractor: &Extractor, outbox: &Outbox) -> Result<(), SyntaxError> {
    CONTEXT.set(Some((extractor.clone(), outbox.clone())));
    let outcome = serde_saphyr::read_with_options::<_, Sent>(&mut text, options()).try_for_each(|sent| sent.map(drop));
    CONTEXT.set(None);
    outcome.map_err(|error| {
        let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
        let line = error.location().map(|place| place.line() as usize).filter(|&line| line > 0);
        SyntaxError { line, message: without_values(&message) }
    })
}

/// A document that has gone to the outbox.
struct Sent;

impl<'de> Deserialize<'de> for Sent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        CONTEXT.with_borrow(|context| {
            let (extractor, outbox) = context.as_ref().expect("only `read` decodes this type");
            let mut sink = |item: Document| outbox.send(Piece::Item(item));
            let document = extractor.seed().streaming_to(&mut sink).deserialize(deserializer)?;
            outbox.send(Piece::Document(document));
            Ok(Self)
        })
    }
}

/// As close to kubectl's reading as the library comes. Its limits on aliases stay, and stop alias bombs.
fn options() -> Options {
    let mut budget = Budget::default();
    // A whole cluster can be one `List`, and so one document.
    budget.max_reader_input_bytes = None;
    budget.max_documents = usize::MAX;
    budget.max_events = usize::MAX;
    budget.max_nodes = usize::MAX;
    budget.max_total_scalar_bytes = usize::MAX;
    budget.max_depth = MAX_DEPTH;
    budget.enforce_alias_anchor_ratio = false;
    let mut options = Options::default();
    options.budget = Some(budget);
    options.duplicate_keys = DuplicateKeyPolicy::PassThrough;
    options.legacy_octal_numbers = true;
    options.non_finite_float_policy = NonFiniteFloatPolicy::AsString;
    // A snippet of the neighbouring lines could show a Secret's data.
    options.with_snippet = false;
    options
}
