//! A C ABI for clamber. `include/clamber.h` and `csharp/Native.cs` are generated from this crate.
//!
//! # Safety
//!
//! Every function checks its pointers for null, and may be given any alignment. Otherwise a pointer must be valid for
//! as many bytes as its struct's `size`, or its `clamber_*_size` function, says, and strings must be null-terminated.
//! Callbacks must not throw or `longjmp`. One object must not be used by two threads at once.

#![deny(unsafe_op_in_unsafe_fn)]
#![allow(clippy::missing_safety_doc, reason = "the rules are the same for all, and stand above")]

mod animations;
mod camera;
mod character;
mod climber;
mod codes;
mod config;
mod conformance;
mod custom;
mod custom_io;
mod figure;
mod figure_io;
mod foot_ik;
mod gather;
mod level_of_detail;
mod links;
mod memory;
mod neighbor;
mod one_shot;
mod pace;
mod packet;
mod pilot;
mod ragdoll;
mod recording;
mod saves;
mod status;
mod turn;
mod two_bone;
mod values;
mod wall_stick;
mod world;

pub use {
    animations::*, camera::*, character::*, climber::*, codes::*, config::*, conformance::*, custom_io::*, figure::*,
    figure_io::*, foot_ik::*, gather::*, level_of_detail::*, links::*, neighbor::*, one_shot::*, pace::*, packet::*,
    pilot::*, ragdoll::*, recording::*, saves::*, status::*, turn::*, two_bone::*, values::*, wall_stick::*, world::*,
};
