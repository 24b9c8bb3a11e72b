//! The velocity that comes from outside: impulses, and sustained forces.

use super::frame::MoverFrame;
use super::state::MoverState;
use crate::math::smoothing::accelerate;
use crate::math::{exp2, flatten};
use crate::motion::Planes;
use core::f32::consts::LN_2;
use glam::Vec3;

/// How far a level `force` takes the body in `dt`. Its velocity follows `dv/dt = force - drag v`.
pub(super) fn yield_to(mover: &mut MoverFrame, force: Vec3, dt: f32) -> Vec3 {
    let before = mover.state.forced_velocity;
    if force == Vec3::ZERO && before.length() <= mover.scene.slop {
        mover.state.forced_velocity = Vec3::ZERO;
        return Vec3::ZERO;
    }
    let half_lives = match mover.state.ground() {
        Some(_) => dt * mover.friction / mover.config.force_half_life,
        None => dt / mover.config.air_force_half_life,
    };
    let kept = exp2(-half_lives);
    // (1 - e^-x) / x, whose limit is 1 - x / 2 where the difference would round away.
    let exponent = half_lives * LN_2;
    let gained = if exponent > 0.01 { (1.0 - kept) / exponent } else { 1.0 - 0.5 * exponent };
    mover.state.forced_velocity = before * kept + force * (dt * gained);
    (before + mover.state.forced_velocity) * (0.5 * dt)
}

/// Moves a level `velocity` toward `wanted`, as [`accelerate`] does. A knock-back fades as the gap closes.
#[inline]
pub(super) fn pursue(mover: &mut MoverFrame, velocity: Vec3, wanted: Vec3, rate: f32, dt: f32) -> (Vec3, Vec3) {
    let (reached, travel) = accelerate(velocity, wanted, rate, dt);
    if mover.state.knock_back != Vec3::ZERO {
        mover.state.knock_back *= reached.distance(wanted) / velocity.distance(wanted).max(f32::MIN_POSITIVE);
    }
    (reached, travel)
}

/// The velocity that the body has on top of its own.
#[inline]
pub(super) fn outside_velocity(mover: &MoverFrame) -> Vec3 {
    mover.state.forced_velocity + mover.state.added_velocity
}

/// Takes out of each what goes into the walls that were met, beyond what the body's `own` velocity cancels.
#[inline]
pub(super) fn stop_forces_at(mover: &mut MoverFrame, limits: &Planes, own: Vec3) {
    let MoverState { up, added_velocity: added, forced_velocity: forced, knock_back, .. } = *mover.state;
    if added != Vec3::ZERO {
        mover.state.added_velocity = limits.clip_fall(added, own + forced, up);
    }
    if forced != Vec3::ZERO {
        mover.state.forced_velocity = flatten(limits.clip_part(forced, own + added), up);
    }
    if knock_back != Vec3::ZERO {
        mover.state.knock_back = flatten(limits.clip(knock_back), up);
    }
}

/// Stops a walker. As much of a force as it was leaning against stays, so that it does not then blow back.
pub(super) fn stand_still(mover: &mut MoverFrame) {
    let (way, strength) = mover.state.forced_velocity.normalize_and_length();
    let resisted = way * (-mover.state.velocity.dot(way)).clamp(0.0, strength);
    (mover.state.velocity, mover.state.forced_velocity) = (-resisted, resisted);
    (mover.state.added_velocity, mover.state.knock_back) = (Vec3::ZERO, Vec3::ZERO);
}
