//! The body's weight on a dynamic body that it stands on or hangs from.
//!
//! A rider goes wherever its support does, so its whole weight would fling a light plank faster than it could fall. The force is
//! found as a warm-started contact's is: each frame corrects it by how the support did accelerate.

use crate::query::SurfaceId;

/// The most that a rider presses with, in its own weights, as when its support is brought up short.
const MAX_WEIGHTS: f32 = 3.0;
/// The most speed that a frame's weight gives a stacked support, in the speed of a second's fall. An iterative solver can't take more out
/// of a light box in a stack, and squirts it sideways.
const MAX_KICK: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Load {
    pub surface: SurfaceId,
    force: f32,
    /// How fast the support was going down under the body, after any landing.
    sinking: f32,
}

/// Speeds are downward.
#[derive(Clone, Copy, Debug)]
pub(super) struct Support {
    pub surface: SurfaceId,
    pub mass: f32,
    /// One over its effective mass.
    pub compliance: f32,
    pub sinking: f32,
    pub gravity: f32,
    /// Whether it is light, and rests on something that the host's solver must pass the load on to.
    pub is_stacked: bool,
}

impl Load {
    /// The next frame's load, and the impulse down on the support. `falling` is the body's speed before this frame.
    pub(super) fn advance(last: Option<Self>, support: &Support, mass: f32, falling: f32, dt: f32) -> (Self, f32) {
        let &Support { surface, compliance, sinking, gravity, .. } = support;
        let reduced = 1.0 / (compliance + 1.0 / mass);
        let landing = if last.is_some() { 0.0 } else { reduced * (falling - sinking).max(0.0) };
        let last = last.unwrap_or(Self { surface, force: 0.0, sinking });
        let unborne = gravity - (sinking - last.sinking) / dt - last.force / mass;
        let bearable = if support.is_stacked { MAX_KICK * support.mass / dt } else { f32::MAX };
        let force = (last.force + reduced * unborne).min(gravity * (MAX_WEIGHTS * mass).min(bearable)).max(0.0);
        (Self { surface, force, sinking: sinking + landing * compliance }, landing + force * dt)
    }
}
