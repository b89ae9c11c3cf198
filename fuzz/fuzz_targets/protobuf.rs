//! Where the bytes are cut must not change a list, and a list that ends early must not lose objects.
#![no_main]

use std::sync::LazyLock;

use kin_core::{Extractor, Rules};
use kin_source::fuzzing::decode_protobuf;

static EXTRACTOR: LazyLock<Extractor> = LazyLock::new(|| Extractor::new(Rules::builtin()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for has_bodies in [false, true] {
        let whole = decode_protobuf([bytes].into_iter(), &EXTRACTOR, has_bodies);
        assert_eq!(decode_protobuf(bytes.chunks(3), &EXTRACTOR, has_bodies), whole);
        if whole.is_some() {
            for end in 0..bytes.len() {
                let start = decode_protobuf([&bytes[..end]].into_iter(), &EXTRACTOR, has_bodies);
                assert!(start.is_none() || start == whole, "ended after {end} bytes");
            }
        }
    }
});
