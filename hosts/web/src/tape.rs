//! The tape: a buffer of `f64` in WebAssembly memory, through which Rust and JavaScript pass arguments and results
//! without allocating. Both sides read and write it in the same order. `js/tape.ts` is the other end.

use clamber::{Pose, Quat, SurfaceId, Vec3};
use std::cell::Cell;
use wasm_bindgen::prelude::*;

/// `scripts/messages.js` checks that every message fits.
const LENGTH: usize = 512;

thread_local! {
    static TAPE: [Cell<f64>; LENGTH] = const { [const { Cell::new(0.0) }; LENGTH] };
}

/// The tape's address and length.
#[wasm_bindgen]
pub fn tape_span() -> Vec<usize> {
    vec![TAPE.with(|tape| tape.as_ptr() as usize), LENGTH]
}

/// A cursor into the tape, by default at its start. Read a whole message before any callback, which overwrites it.
#[derive(Debug, Default)]
pub struct Tape(usize);

impl Tape {
    pub fn double(&mut self) -> f64 {
        self.0 += 1;
        TAPE.with(|tape| tape[self.0 - 1].get())
    }

    pub fn number(&mut self) -> f32 {
        self.double() as f32
    }

    pub fn flag(&mut self) -> bool {
        self.double() != 0.0
    }

    pub fn vector(&mut self) -> Vec3 {
        Vec3::new(self.number(), self.number(), self.number())
    }

    pub fn pose(&mut self) -> Pose {
        Pose::new(self.vector(), Quat::from_vec4(self.vector().extend(self.number())))
    }

    pub fn id(&mut self) -> SurfaceId {
        id_of(self.double())
    }

    pub fn put(&mut self, number: impl Into<f64>) -> &mut Self {
        TAPE.with(|tape| tape[self.0].set(number.into()));
        self.0 += 1;
        self
    }

    pub fn put_vector(&mut self, vector: Vec3) -> &mut Self {
        self.put(vector.x).put(vector.y).put(vector.z)
    }

    pub fn put_pose(&mut self, pose: Pose) -> &mut Self {
        self.put_vector(pose.position).put_vector(pose.rotation.xyz()).put(pose.rotation.w)
    }

    /// NaN stands for none.
    pub fn put_id(&mut self, id: impl Into<Option<SurfaceId>>) -> &mut Self {
        self.put(id.into().map_or(f64::NAN, |id| f64::from_bits(id.0)))
    }

    /// Writes the index of `one` in `all`, or -1.
    pub fn put_index<T: PartialEq>(&mut self, all: &[T], one: impl Into<Option<T>>) -> &mut Self {
        let one = one.into();
        self.put(all.iter().position(|it| Some(it) == one.as_ref()).map_or(-1, |at| at as i32))
    }
}

/// An id is the `f64`'s bit pattern, as rapier.js's handles are not integers.
pub fn id_of(number: f64) -> SurfaceId {
    SurfaceId(number.to_bits())
}
