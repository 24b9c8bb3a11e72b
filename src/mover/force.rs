//! External velocity: impulses, and sustained forces.

use super::frame::MoverFrame;
use super::state::MoverState;
use crate::math::smoothing::accelerate;
use crate::math::{exp2, flatten};
use crate::motion::Planes;
use core::f32::consts::LN_2;
use glam::Vec3;

/// Integrates `dv/dt = force - drag * v` for a horizontal `force`, and returns the displacement over `dt`.
pub(super) fn integrate_force(mover: &mut MoverFrame, force: Vec3, dt: f32) -> Vec3 {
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

/// Moves a horizontal `velocity` toward `wanted`, as [`accelerate`] does. The knock-back shrinks in proportion to
/// `|wanted - velocity|`.
#[inline]
pub(super) fn accelerate_toward(
    mover: &mut MoverFrame,
    velocity: Vec3,
    wanted: Vec3,
    rate: f32,
    dt: f32,
) -> (Vec3, Vec3) {
    let (reached, travel) = accelerate(velocity, wanted, rate, dt);
    if mover.state.knock_back != Vec3::ZERO {
        mover.state.knock_back *= reached.distance(wanted) / velocity.distance(wanted).max(f32::MIN_POSITIVE);
    }
    (reached, travel)
}

/// The velocity that is added to the body's own.
#[inline]
pub(super) fn external_velocity(mover: &MoverFrame) -> Vec3 {
    mover.state.forced_velocity + mover.state.added_velocity
}

/// Clips the external velocities and the knock-back against the walls hit, except what the body's `own` velocity
/// cancels.
#[inline]
pub(super) fn clip_external_velocities(mover: &mut MoverFrame, limits: &Planes, own: Vec3) {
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

/// Stops a walker. The forced velocity that it was walking against is kept, balanced by its own, so that it is not then
/// blown back.
pub(super) fn stand_still(mover: &mut MoverFrame) {
    let (direction, strength) = mover.state.forced_velocity.normalize_and_length();
    let resisted = direction * (-mover.state.velocity.dot(direction)).clamp(0.0, strength);
    (mover.state.velocity, mover.state.forced_velocity) = (-resisted, resisted);
    (mover.state.added_velocity, mover.state.knock_back) = (Vec3::ZERO, Vec3::ZERO);
}
