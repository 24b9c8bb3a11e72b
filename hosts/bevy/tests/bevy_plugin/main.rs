//! The plugin's tests, in one binary, so that Bevy is linked once.

mod actors;
mod animations;
mod bones;
mod camera;
mod common;
mod conformance;
mod level_edits;
mod mass;
mod model;
mod monkey;
mod moves;
mod pauses;
mod plugin;
mod ragdoll;
mod routes;
mod scenarios;
mod transform_writes;
