//! The WebAssembly half of the npm package. `js` wraps it, and is what users see.
//!
//! So that a frame allocates no JavaScript object, arguments and results are passed in a shared buffer, the [`tape`],
//! and a failed call returns `false` and leaves its message in [`error`].

#![forbid(unsafe_code)]

mod animations;
mod callbacks;
mod camera;
mod character;
mod config;
mod conformance;
mod error;
mod figure;
mod message;
mod moves;
mod skeleton;
mod tape;
mod world;
