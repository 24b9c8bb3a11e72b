//! The LZMA decoder for the modules that `../bindgen` compresses.

#![forbid(unsafe_code)]

use std::io::Read;
use wasm_bindgen::prelude::wasm_bindgen;

/// Corrupt input gives a module that does not compile.
#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Vec<u8> {
    let mut module = Vec::new();
    let read =
        lzma_rust2::LzmaReader::new_mem_limit(packed, u32::MAX, None).and_then(|mut it| it.read_to_end(&mut module));
    read.map(|_| module).unwrap_or_default()
}
