//! A selector that is written twice must select what it did once.
#![no_main]

use kin_core::{Pairs, Selector};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(once) = text.parse::<Selector>() else { return };
    if !text.trim().is_empty() {
        let twice: Selector = format!("{text},{text}").parse().unwrap();
        let labels = Pairs::from(vec![("app".into(), "web".into()), ("tier".into(), "".into())]);
        assert_eq!(once.matches(&labels), twice.matches(&labels));
    }
});
