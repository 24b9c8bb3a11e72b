//! The WebAssembly half of the npm package. `js` wraps it, and is what users see.
//!
//! Vectors cross on the [`tape`], and a refusal is a `false` with its message left in [`refusal`], so that a frame makes
//! no JavaScript object.

#![forbid(unsafe_code)]

mod animations;
mod camera;
mod character;
mod config;
mod figure;
mod kit;
mod message;
mod moves;
mod refusal;
mod scripted;
mod skeleton;
mod tape;
mod world;
