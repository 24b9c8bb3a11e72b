//! The C ABI's tests, in one binary.

mod bindings;
mod common;
mod custom_moves;
mod figure;
mod gather;
mod misuse;
mod saves;
