//! The error message of the last call that failed, which returned `false` or `undefined`.

use std::cell::Cell;
use wasm_bindgen::prelude::*;

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

thread_local! {
    static LAST: Cell<String> = Cell::default();
}

#[wasm_bindgen]
pub fn last_refusal() -> String {
    LAST.take()
}

/// Runs `work`, and stores any error's message for [`last_refusal`].
pub fn attempt<T>(work: impl FnOnce() -> Outcome<T>) -> Option<T> {
    work().map_err(|error| LAST.set(error.to_string())).ok()
}

pub fn succeeds(work: impl FnOnce() -> Outcome) -> bool {
    attempt(work).is_some()
}
