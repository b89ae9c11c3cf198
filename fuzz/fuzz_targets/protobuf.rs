//! Where the bytes are cut must not change a list, and a list that ends early must not lose objects.
#![no_main]

use kin_source::fuzzing::decode_protobuf;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let whole = decode_protobuf([bytes].into_iter());
    assert_eq!(decode_protobuf(bytes.chunks(3)), whole);
    if whole.is_some() {
        for end in 0..bytes.len() {
            let start = decode_protobuf([&bytes[..end]].into_iter());
            assert!(start.is_none() || start == whole, "ended after {end} bytes");
        }
    }
});
