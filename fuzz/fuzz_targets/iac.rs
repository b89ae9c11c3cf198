//! Any Pulumi or Terraform file is refused, or can be asked about.
#![no_main]

use kin_iac::{Input, State, TypeTable};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let types = TypeTable::default();
    match kin_iac::read(bytes) {
        Ok(Some(Input::Plan(plan))) => drop(plan.review(&State::merge([]), &types)),
        Ok(Some(Input::State(state))) => {
            for resource in state.resources() {
                assert!(state.get(&resource.id).is_some());
                state.parents(resource);
                state.children(resource);
                state.destroy(&[resource], &types);
            }
        }
        _ => {}
    }
});
