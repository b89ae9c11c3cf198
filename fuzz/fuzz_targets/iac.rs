//! Any Pulumi or Terraform file is refused, or can be asked about.
#![no_main]

use kin_core::Stacks;
use kin_iac::{Input, State};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match kin_iac::read(bytes) {
        Ok(Some(Input::Plan(plan))) => drop(plan.review(&State::merge([]))),
        Ok(Some(Input::State(state))) => {
            for id in state.all() {
                assert!(state.resource(&id).is_some());
                state.parents(&id);
                state.children(&id);
                state.destroy(&[id]);
            }
        }
        _ => {}
    }
});
