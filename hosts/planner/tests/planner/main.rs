//! The planner's tests, in one binary.

mod bakes;
mod common;
mod levels;
mod routes;
