//! The rapier adapter's tests, in one binary.

mod adapter;
mod common;
mod junk;
mod mass;
mod scenarios;
