//! One sub-step off the ground.

use super::force::{accelerate_toward, clip_external_velocities, external_velocity};
use super::frame::{MoverFrame, StepInput};
use super::state::{Footing, MoverState};
use super::steep::{Descent, SteepContact};
use super::walk::{cross_ground, would_slip_off};
use super::water::{fraction_until_afloat, is_afloat};
use crate::frame::event::Event;
use crate::frame::time::count_down;
use crate::math::flatten;
use crate::math::smoothing::accelerate;
use crate::motion::{Ground, Guide, Stuck, along, try_slide};
use glam::Vec3;

/// Ground whose `normal · up` is within this of the walkable limit (about 10 degrees) may be one facet of a slope that
/// is too steep.
const NEAR_SLOPE_LIMIT: f32 = 0.12;

pub(super) fn fall(mover: &mut MoverFrame, step_input: &StepInput) -> Result<(), Stuck> {
    let MoverState { up, center: start, .. } = *mover.state;
    if let Footing::Air { coyote_left } = &mut mover.state.footing {
        count_down(coyote_left, step_input.dt);
    }
    let (level, upward, travel) = descend_slope(mover, step_input).unwrap_or_else(|| fly(mover, step_input));
    let (mut shape, delta) = (mover.query_capsule(), travel + step_input.extra_motion);
    let until_afloat = fraction_until_afloat(mover, delta);
    let delta = delta * until_afloat.unwrap_or(1.0);

    let slid = try_slide(mover.scene, &mut shape, delta, Guide::Fall);
    mover.state.center = shape.center;
    let slid = slid?;
    clip_external_velocities(mover, &slid.limits, level + upward);
    mover.is_afloat = (until_afloat.is_some() || slid.floor.is_some()) && is_afloat(mover, Vec3::ZERO);
    let Some((hit, normal)) = slid.floor.filter(|_| !mover.is_afloat) else {
        mover.state.velocity = slid.limits.clip_fall(level + upward, external_velocity(mover), up);
        let slope = slid.wall.filter(|_| mover.state.velocity.dot(up) < 0.0);
        mover.state.steep_contact = SteepContact::after(mover.state.steep_contact, slope, up, step_input.dt);
        return Ok(());
    };
    mover.state.velocity = slid.limits.clip_part(level, external_velocity(mover)) + upward;
    let ground = Ground::new(&hit, normal);
    let (floor_velocity, remaining) = (mover.carried_by(&ground), flatten(delta - (shape.center - start), up));
    // A floor can't end a rise, or hold a body that a force is lifting.
    let rising = (upward + mover.state.carried_velocity - floor_velocity).dot(up);
    if rising > 0.0 || step_input.gravity < 0.0 {
        mover.state.velocity -= up * rising.min(0.0);
        return skim(mover, normal, remaining);
    }
    mover.rebase(floor_velocity);
    if normal.dot(up) < mover.scene.floor_cos + NEAR_SLOPE_LIMIT && would_slip_off(mover, &ground, step_input.wanted) {
        // Keep sliding, but allow a jump.
        mover.state.velocity -= normal * mover.state.velocity.dot(normal).min(0.0);
        mover.state.footing = Footing::Air { coyote_left: mover.config.coyote_time };
        return skim(mover, normal, remaining);
    }
    mover.events.push(Event::Landed { speed: (-mover.state.velocity.dot(up)).max(0.0) });
    mover.stand_on(ground);
    cross_ground(mover, &ground, remaining)
}

/// Slides the `remaining` horizontal motion along the floor with this normal, without landing.
fn skim(mover: &mut MoverFrame, normal: Vec3, remaining: Vec3) -> Result<(), Stuck> {
    let mut shape = mover.query_capsule();
    let slid = try_slide(mover.scene, &mut shape, remaining, along(mover.scene, normal));
    mover.state.center = shape.center;
    mover.state.velocity = slid?.limits.clip_fall(mover.state.velocity, external_velocity(mover), mover.state.up);
    Ok(())
}

/// One step of free flight. Returns (horizontal velocity, vertical velocity, displacement).
fn fly(mover: &mut MoverFrame, &StepInput { wanted, gravity, dt, .. }: &StepInput) -> (Vec3, Vec3, Vec3) {
    let MoverState { up, velocity, .. } = *mover.state;
    let control = if wanted == Vec3::ZERO { 0.0 } else { mover.config.air_acceleration };
    let (level, across) = accelerate_toward(mover, flatten(velocity, up), wanted, control, dt);
    let terminal = up * -mover.config.max_fall_speed.copysign(gravity);
    let (upward, rise) = accelerate(up * velocity.dot(up), terminal, gravity.abs(), dt);
    (level, upward, across + rise)
}

/// Like [`fly`], for a controlled slide. `None` unless the config has a `slide_speed` and the body is on a steep slope.
fn descend_slope(mover: &MoverFrame, &StepInput { wanted, gravity, dt, .. }: &StepInput) -> Option<(Vec3, Vec3, Vec3)> {
    let (MoverState { up, velocity, .. }, speed) = (*mover.state, mover.config.slide_speed?);
    let slide = mover.state.steep_contact.filter(|contact| contact.apart_for == 0.0)?.slide;
    // It leaves the slope if gravity can't hold it there for this step, as after an impulse.
    if velocity.dot(slide.normal) > gravity * slide.normal.dot(up) * dt {
        return None;
    }
    let friction = mover.scene.queries.friction(slide.surface, slide.tag);
    let top_speed = (speed / friction).min(mover.config.max_fall_speed.max(speed));
    let descent = Descent { gravity, top_speed, wanted, steering: mover.config.slide_acceleration * friction.min(1.0) };
    let (velocity, travel) = descent.step(velocity, slide.normal, up, dt)?;
    // A small push into the slope keeps contact, including over the edges between its facets.
    Some((flatten(velocity, up), up * velocity.dot(up), travel - slide.normal * (2.0 * mover.scene.slop)))
}
