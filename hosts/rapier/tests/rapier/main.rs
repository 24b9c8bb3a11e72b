//! The rapier adapter's tests, in one binary.

mod adapter;
mod common;
mod mass;
mod scenarios;
