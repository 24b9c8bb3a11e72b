//! The plugin's tests, in one binary, so that Bevy is linked once.

mod bones;
mod common;
mod conformance;
mod moves;
mod plugin;
mod routes;
mod scenarios;
