//! One sub-step off the ground.

use super::force::{outside_velocity, pursue, stop_forces_at};
use super::frame::{MoverFrame, Orders};
use super::splash::{is_afloat, share_until_afloat};
use super::state::{Footing, MoverState};
use super::steep::{Descent, SteepContact};
use super::walk::{cross_ground, would_slip_off};
use crate::frame::event::Event;
use crate::frame::time::count_down;
use crate::math::flatten;
use crate::math::smoothing::accelerate;
use crate::motion::{Ground, Guide, Stuck, along, try_slide};
use glam::Vec3;

/// Ground within this of the least `normal · up`, about 10 degrees, may be a sliver of a slope that is too steep.
const MARGINAL: f32 = 0.12;

pub(super) fn fall(mover: &mut MoverFrame, orders: &Orders) -> Result<(), Stuck> {
    let MoverState { up, center: start, .. } = *mover.state;
    if let Footing::Air { coyote_left } = &mut mover.state.footing {
        count_down(coyote_left, orders.dt);
    }
    let (level, upward, travel) = descend_slope(mover, orders).unwrap_or_else(|| fly(mover, orders));
    let (mut shape, delta) = (mover.query_capsule(), travel + orders.extra);
    let until_afloat = share_until_afloat(mover, delta);
    let delta = delta * until_afloat.unwrap_or(1.0);

    let slid = try_slide(mover.scene, &mut shape, delta, Guide::Fall);
    mover.state.center = shape.center;
    let slid = slid?;
    stop_forces_at(mover, &slid.limits, level + upward);
    mover.is_afloat = (until_afloat.is_some() || slid.floor.is_some()) && is_afloat(mover, Vec3::ZERO);
    let Some((hit, normal)) = slid.floor.filter(|_| !mover.is_afloat) else {
        mover.state.velocity = slid.limits.clip_fall(level + upward, outside_velocity(mover), up);
        let slope = slid.wall.filter(|_| mover.state.velocity.dot(up) < 0.0);
        mover.state.steep_contact = SteepContact::after(mover.state.steep_contact, slope, up, orders.dt);
        return Ok(());
    };
    mover.state.velocity = slid.limits.clip_part(level, outside_velocity(mover)) + upward;
    let ground = Ground::new(&hit, normal);
    let (floor_velocity, rest) = (mover.carried_by(&ground), flatten(delta - (shape.center - start), up));
    // A floor can't end a rise, or hold a body that a force is lifting.
    let rising = (upward + mover.state.carried_velocity - floor_velocity).dot(up);
    if rising > 0.0 || orders.gravity < 0.0 {
        mover.state.velocity -= up * rising.min(0.0);
        return skim(mover, normal, rest);
    }
    mover.rebase(floor_velocity);
    if normal.dot(up) < mover.scene.floor_cos + MARGINAL && would_slip_off(mover, &ground, orders.wanted) {
        // It slides on, but could jump from here.
        mover.state.velocity -= normal * mover.state.velocity.dot(normal).min(0.0);
        mover.state.footing = Footing::Air { coyote_left: mover.config.coyote_time };
        return skim(mover, normal, rest);
    }
    mover.events.push(Event::Landed { speed: (-mover.state.velocity.dot(up)).max(0.0) });
    mover.stand_on(ground);
    cross_ground(mover, &ground, rest)
}

/// Goes the `rest` of the level way over the floor with this normal, still in the air.
fn skim(mover: &mut MoverFrame, normal: Vec3, rest: Vec3) -> Result<(), Stuck> {
    let mut shape = mover.query_capsule();
    let slid = try_slide(mover.scene, &mut shape, rest, along(mover.scene, normal));
    mover.state.center = shape.center;
    mover.state.velocity = slid?.limits.clip_fall(mover.state.velocity, outside_velocity(mover), mover.state.up);
    Ok(())
}

/// The level and the upward velocity after a step of free flight, and the travel.
fn fly(mover: &mut MoverFrame, &Orders { wanted, gravity, dt, .. }: &Orders) -> (Vec3, Vec3, Vec3) {
    let MoverState { up, velocity, .. } = *mover.state;
    let control = if wanted == Vec3::ZERO { 0.0 } else { mover.config.air_acceleration };
    let (level, across) = pursue(mover, flatten(velocity, up), wanted, control, dt);
    let terminal = up * -mover.config.max_fall_speed.copysign(gravity);
    let (upward, rise) = accelerate(up * velocity.dot(up), terminal, gravity.abs(), dt);
    (level, upward, across + rise)
}

/// The same for a controlled slide, if the config has one and the body lies on a steep slope.
fn descend_slope(mover: &MoverFrame, &Orders { wanted, gravity, dt, .. }: &Orders) -> Option<(Vec3, Vec3, Vec3)> {
    let (MoverState { up, velocity, .. }, speed) = (*mover.state, mover.config.slide_speed?);
    let slide = mover.state.steep_contact.filter(|contact| contact.apart_for == 0.0)?.slide;
    // It leaves the slope if gravity can't hold it there for this step, as after an impulse.
    if velocity.dot(slide.normal) > gravity * slide.normal.dot(up) * dt {
        return None;
    }
    let friction = mover.scene.scout.friction(slide.surface, slide.tag);
    let top_speed = (speed / friction).min(mover.config.max_fall_speed.max(speed));
    let descent = Descent { gravity, top_speed, wanted, steering: mover.config.slide_acceleration * friction.min(1.0) };
    let (velocity, travel) = descent.step(velocity, slide.normal, up, dt)?;
    // Pressing on the slope keeps it in touch, and follows it over the edges of its facets.
    Some((flatten(velocity, up), up * velocity.dot(up), travel - slide.normal * (2.0 * mover.scene.slop)))
}
