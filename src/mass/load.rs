//! The body's weight on a dynamic body that it stands on or hangs from.
//!
//! A rider follows its support exactly, so applying its whole weight would fling a light plank faster than free fall.
//! The force is solved like a warm-started contact: each frame corrects the last by the support's measured
//! acceleration.

use crate::query::SurfaceId;

/// The largest force, as a multiple of the rider's weight, as when its support stops suddenly.
const MAX_LOAD_FACTOR: f32 = 3.0;
/// The most speed that one frame's load gives a stacked support, as seconds of free fall. An iterative solver can't
/// absorb more through a light box in a stack, and squirts it sideways.
const MAX_STACKED_SPEED_GAIN: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Load {
    pub surface: SurfaceId,
    force: f32,
    /// The support's downward speed under the body, after any landing impulse.
    sinking: f32,
}

/// The dynamic body that bears the load. Speeds are positive downward.
#[derive(Clone, Copy, Debug)]
pub(super) struct Support {
    pub surface: SurfaceId,
    pub mass: f32,
    /// 1 / its effective mass at the contact.
    pub inverse_mass: f32,
    pub sinking: f32,
    pub gravity: f32,
    /// Whether it is light, and rests on something that the host's solver must pass the load on to.
    pub is_stacked: bool,
}

impl Load {
    /// The next frame's load, and the downward impulse on the support. `fall_speed` is the body's, before this frame.
    pub(super) fn advance(last: Option<Self>, support: &Support, mass: f32, fall_speed: f32, dt: f32) -> (Self, f32) {
        let &Support { surface, inverse_mass, sinking, gravity, .. } = support;
        let reduced_mass = 1.0 / (inverse_mass + 1.0 / mass);
        let landing = if last.is_some() { 0.0 } else { reduced_mass * (fall_speed - sinking).max(0.0) };
        let last = last.unwrap_or(Self { surface, force: 0.0, sinking });
        let acceleration_error = gravity - (sinking - last.sinking) / dt - last.force / mass;
        let max_borne_mass = if support.is_stacked { MAX_STACKED_SPEED_GAIN * support.mass / dt } else { f32::MAX };
        let force = (last.force + reduced_mass * acceleration_error)
            .min(gravity * (MAX_LOAD_FACTOR * mass).min(max_borne_mass))
            .max(0.0);
        (Self { surface, force, sinking: sinking + landing * inverse_mass }, landing + force * dt)
    }
}
