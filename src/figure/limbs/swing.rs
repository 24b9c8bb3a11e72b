//! One limb's swing from hold to hold.

use super::context::LimbContext;
use super::goals::{Hold, LimbGoal, find_hold};
use crate::math::sin;
use crate::math::smoothing::{approach, decay, smoothstep};
use crate::moves::Contact;
use core::f32::consts::PI;
use glam::Vec3;

/// How far the body goes during a step, in strides.
const MOVE_LENGTH: f32 = 0.29;
/// How far a foot pulls back from a ladder, as a multiple of the config's `lift`.
const PAST_RUNGS: f32 = 2.0;
/// The half-life of a free limb's smoothing, as a fraction of the fade time.
pub(super) const SETTLE_HALF_LIFE: f32 = 0.2;
/// How far back from a lip a hand is kept, for each unit that it is still under the top.
const RISES_FIRST: f32 = 4.0;
/// A swing's progress is capped at this while the speed limit keeps the limb from arriving in time.
const LATE_PROGRESS: f32 = 0.5;
/// The progress at which a limb that was already held out for its hold joins the swing: on the way down.
pub(super) const REJOIN_PROGRESS: f32 = 0.85;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct LimbState {
    pub position: Vec3,
    pub normal: Vec3,
    /// The direction of its fingers or toes, and its pole vector.
    pub pointing: Vec3,
    pub bend: Vec3,
    /// Its aim at the last hold search. It steps again once the current aim is far from this.
    pub aimed_at: Vec3,
    /// Its offset from the straight line to that hold.
    pub arc: Vec3,
    pub weight: f32,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum Action {
    #[default]
    Loose,
    /// Swinging to a hold, with its progress from 0 to 1.
    Moving(f32),
    Gripping,
}

pub(super) fn move_limb(context: &LimbContext, limb: &mut LimbState, goal: &LimbGoal, has_its_turn: bool, dt: f32) {
    if limb.weight == 0.0 {
        let normal = match goal.hold {
            Some(Hold::Lip(lip)) => lip.normal,
            Some(Hold::Air(normal) | Hold::Near(normal) | Hold::PushOff(normal)) => normal,
            Some(Hold::At(at)) => at.normal,
            _ => -context.basis.forward,
        };
        (limb.position, limb.normal, limb.action) = (goal.aim, normal, Action::Loose);
    }
    let is_strained = matches!(goal.hold, Some(Hold::Wall)) && goal.is_strained(limb.position);
    let is_overstretched = limb.position.distance(goal.joint) > goal.length || is_strained;
    match goal.hold {
        Some(Hold::PushOff(_)) if limb.action == Action::Gripping && !is_overstretched => {}
        None | Some(Hold::Air(_) | Hold::PushOff(_)) => limb.action = Action::Loose,
        Some(Hold::At(at)) => track_contact(context, limb, goal, at, dt),
        Some(_) if limb.action == Action::Gripping && !has_its_turn && !is_overstretched => {}
        Some(_) => {
            let found = find_hold(context, goal);
            // A lip may be only just out of reach, so it is tried again.
            if found.is_some() || !matches!(goal.hold, Some(Hold::Lip(_))) {
                limb.aimed_at = goal.aim;
            }
            match (found, limb.action) {
                (Some(found), Action::Moving(progress)) => step_toward(context, limb, goal, found, progress, dt),
                // A hold that has not moved needs no step.
                (Some((point, _)), Action::Gripping)
                    if point.distance(limb.position) < context.fist_radius() && !is_overstretched => {}
                // A hand that is already out has no step to take.
                (Some(found), Action::Loose) if limb.weight > 0.0 => {
                    step_toward(context, limb, goal, found, REJOIN_PROGRESS, dt)
                }
                (Some(found), _) => step_toward(context, limb, goal, found, 0.0, dt),
                (None, Action::Gripping) if !is_overstretched => {}
                (None, _) => limb.action = Action::Loose,
            }
        }
    }
    // A hand reaches out for a wall, or for a lip that it is under or coming to, so that it is there as soon as it can
    // touch.
    let is_ahead = [context.velocity, context.up].iter().any(|direction| (goal.aim - goal.joint).dot(*direction) > 0.0);
    let awaited = match goal.hold {
        Some(Hold::Lip(lip)) if goal.is_hand && is_ahead => Some(lip.normal),
        Some(Hold::Wall) if goal.is_hand => Some(-context.basis.forward),
        Some(Hold::Air(normal) | Hold::Near(normal) | Hold::PushOff(normal)) => Some(normal),
        _ => None,
    };
    if limb.action == Action::Loose && limb.weight > 0.0 {
        follow_body(context, limb, goal, awaited, dt);
    }
    if limb.action != Action::Gripping {
        limb.position = goal.clamp_to_range(limb.position);
    }
    let is_posed = limb.action != Action::Loose || awaited.is_some();
    limb.weight = approach(limb.weight, f32::from(is_posed), dt / context.sizes.fade_time);
}

/// The contact may move with the body, so the speed limit only applies to motion beyond the body's own.
fn track_contact(context: &LimbContext, limb: &mut LimbState, goal: &LimbGoal, at: Contact, dt: f32) {
    let max_step = context.moved.length() + context.max_speed * dt;
    let step = at.point - limb.position;
    limb.position += step.clamp_length_max(max_step);
    let has_arrived = step.length() <= max_step && at.point.distance(goal.joint) <= goal.length;
    limb.normal =
        limb.normal.lerp(at.normal, decay(SETTLE_HALF_LIFE * context.sizes.fade_time, dt)).normalize_or(at.normal);
    (limb.aimed_at, limb.action) =
        (at.point, if has_arrived { Action::Gripping } else { Action::Moving(LATE_PROGRESS) });
}

/// A limb that holds nothing moves with the body, and eases toward its goal if it is waiting for a hold.
fn follow_body(context: &LimbContext, limb: &mut LimbState, goal: &LimbGoal, awaited: Option<Vec3>, dt: f32) {
    let mut settling = Vec3::ZERO;
    if let Some(normal) = awaited {
        let t = decay(SETTLE_HALF_LIFE * context.sizes.fade_time, dt);
        settling = (goal.clamp_to_range(goal.aim) - limb.position - context.moved) * t;
        limb.normal = limb.normal.lerp(normal, t).normalize_or(normal);
    }
    limb.position += context.moved + settling.clamp_length_max(context.max_speed * dt);
}

/// Advances a swing toward a hold, at a rate that follows the body's speed.
fn step_toward(context: &LimbContext, limb: &mut LimbState, goal: &LimbGoal, hold: (Vec3, Vec3), before: f32, dt: f32) {
    let rate = (context.velocity.length() / (MOVE_LENGTH * context.stride())).max(1.0 / context.sizes.move_time);
    let after = (before + rate * dt).min(1.0);
    swing(context, limb, goal, hold, [before, after], swing_arc(context, limb, goal.is_hand, after), dt);
}

/// A swing's offset from the straight line: along the surface's normal, or on a ladder backward, to clear the rungs
/// between.
pub(super) fn swing_arc(context: &LimbContext, limb: &LimbState, is_hand: bool, progress: f32) -> Vec3 {
    let height = sin(PI * progress);
    context.sizes.lift
        * if context.is_on_a_ladder {
            context.basis.forward * -if is_hand { height * height } else { PAST_RUNGS * height }
        } else {
            limb.normal * (height * height)
        }
}

/// The hold is probed again each frame. The limb covers (smoothstep(after) - smoothstep(before)) / (1 - smoothstep(before)) of the
/// remaining distance, and so arrives on time even if the hold moves.
pub(super) fn swing(
    context: &LimbContext,
    limb: &mut LimbState,
    goal: &LimbGoal,
    (point, normal): (Vec3, Vec3),
    [before, after]: [f32; 2],
    arc: Vec3,
    dt: f32,
) {
    let t = 1.0 - (1.0 - smoothstep(after)) / (1.0 - smoothstep(before)).max(f32::EPSILON);
    let last_arc = core::mem::replace(&mut limb.arc, arc) * f32::from(matches!(limb.action, Action::Moving(_)));
    let mut next = (limb.position - last_arc).lerp(point, t) + arc;
    limb.normal = limb.normal.lerp(normal, t).normalize_or(normal);
    if let Some(Hold::Lip(lip)) = goal.hold {
        // The straight line from the face to the top goes through the edge, so rise first.
        let (under, past) = ((point - next).dot(normal), (next - lip.point).dot(lip.inward));
        next -= lip.inward * past.min(RISES_FIRST * under).max(0.0);
    }
    let (step, max_step) = (next - limb.position, context.max_speed * dt);
    (limb.position, limb.action) = match step.length() > max_step {
        // The hold has moved far off, so arrive late and do not pop.
        true => (limb.position + step.clamp_length_max(max_step), Action::Moving(before.max(after.min(LATE_PROGRESS)))),
        false if after >= 1.0 => (point, Action::Gripping),
        false => (next, Action::Moving(after)),
    };
}
