//! The planner's tests, in one binary.

mod bakes;
mod budget;
mod common;
mod crowds;
mod ladders;
mod levels;
mod routes;
mod storeys;
mod water;
