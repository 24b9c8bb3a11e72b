//! Falling after a move, while pitch and roll ease out.

use super::situation::Situation;
use crate::math::flatten;
use crate::math::smoothing::{accelerate, smoothstep};
use crate::motion::{Guide, Stuck, SweptBody, along, try_slide};
use glam::{Quat, Vec3};

/// Fractions of a step's largest turn, tried in order. In a wedge, even a small turn depenetrates at `max_speed`.
const TURN_FRACTIONS: [f32; 2] = [1.0, 0.1];

/// Whether there has been no room to stand for so long that the player must be able to crawl, rest or climb out.
pub(super) fn is_wedged(now: &Situation, elapsed: f32) -> bool {
    elapsed > now.senses.tuning.wall.upright_time + now.senses.tuning.entry.regrab_delay
}

/// One step of the fall. It ends `elapsed` seconds after the body let go with the rotation `from`.
pub(super) fn fall_upright(body: &mut SweptBody, now: &Situation, from: Quat, elapsed: f32) -> Result<(), Stuck> {
    let (senses, dt) = (&now.senses, now.dt);
    let (tuning, up, gravity) = (senses.tuning, senses.up, senses.body.gravity);
    let wanted = from.slerp(body.upright(from), smoothstep(elapsed / tuning.wall.upright_time)).normalize();
    let before = body.rotation();
    for fraction in TURN_FRACTIONS {
        body.turn(wanted, fraction * tuning.max_turn_rate * dt, tuning.max_speed * dt);
        if body.rotation() != before {
            break;
        }
    }

    let is_wedged = is_wedged(now, elapsed);
    if is_wedged {
        // With no room to stand there may be room to crouch.
        let duck = |min_height: f32| body.tuck((body.capsule().height - tuning.wall.speed * dt).max(min_height));
        now.input.tuck_height.into_iter().for_each(duck);
        let crawl = flatten(now.input.wanted_velocity, up).clamp_length_max(tuning.wall.speed);
        body.velocity = crawl + up * body.velocity.dot(up);
    }
    let (velocity, fall) = accelerate(body.velocity, body.velocity - up * (gravity * dt), gravity, dt);
    let (mut shape, delta) = (body.query_capsule(), fall + body.carried_velocity * dt);
    let slid = try_slide(senses, &mut shape, delta, if is_wedged { Guide::Free } else { Guide::Fall });
    let remainder = flatten(body.center() + delta - shape.center, up);
    body.place.center = shape.center;
    let slid = slid?;
    body.velocity = slid.limits.clip_fall(velocity, Vec3::ZERO, up);
    if let Some((_, normal)) = slid.floor {
        let skidded = try_slide(senses, &mut shape, remainder, along(senses, normal));
        body.place.center = shape.center;
        body.velocity = skidded?.limits.clip(flatten(velocity, up));
    }
    Ok(())
}
