//! One limb's way from hold to hold.

use super::places::{Hold, LimbPlace, find_hold};
use super::poser::Poser;
use crate::math::sin;
use crate::math::smoothing::{approach, decay, ease};
use crate::moves::Contact;
use core::f32::consts::PI;
use glam::Vec3;

/// How far the body goes during a step, in strides.
const MOVE_LENGTH: f32 = 0.29;
/// How far a foot comes back from a ladder, in lifts.
const PAST_RUNGS: f32 = 2.0;
/// The half-life of a free limb's settling, as a share of the fade time.
pub(super) const SETTLING: f32 = 0.2;
/// How far back from a lip a hand is kept, for each unit that it is still under the top.
const RISES_FIRST: f32 = 4.0;
/// The most of its move that a limb counts as made, while its hold is too far to get to in time.
const LATE_PROGRESS: f32 = 0.5;
/// The progress at which a limb that was waiting for its hold joins its move: on the way down.
pub(super) const ALREADY_OUT: f32 = 0.85;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct LimbState {
    pub position: Vec3,
    pub normal: Vec3,
    /// The ways that its fingers or toes, and its elbow or knee, point.
    pub pointing: Vec3,
    pub bend: Vec3,
    /// Where it last looked for a hold. It moves again once its natural place is far from there.
    pub aimed_at: Vec3,
    /// Its offset from the straight way to that hold.
    pub arc: Vec3,
    pub weight: f32,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum Action {
    #[default]
    Loose,
    /// On its way to a hold, this far through the move.
    Moving(f32),
    Gripping,
}

pub(super) fn move_limb(poser: &Poser, limb: &mut LimbState, place: &LimbPlace, has_its_turn: bool, dt: f32) {
    if limb.weight == 0.0 {
        let normal = match place.hold {
            Some(Hold::Lip(lip)) => lip.normal,
            Some(Hold::Air(normal) | Hold::Near(normal) | Hold::PushOff(normal)) => normal,
            Some(Hold::At(at)) => at.normal,
            _ => -poser.basis.forward,
        };
        (limb.position, limb.normal, limb.action) = (place.aim, normal, Action::Loose);
    }
    let is_strained = matches!(place.hold, Some(Hold::Wall)) && place.is_strained(limb.position);
    let is_overstretched = limb.position.distance(place.joint) > place.reach || is_strained;
    match place.hold {
        Some(Hold::PushOff(_)) if limb.action == Action::Gripping && !is_overstretched => {}
        None | Some(Hold::Air(_) | Hold::PushOff(_)) => limb.action = Action::Loose,
        Some(Hold::At(at)) => keep_to(poser, limb, place, at, dt),
        Some(_) if limb.action == Action::Gripping && !has_its_turn && !is_overstretched => {}
        Some(_) => {
            let found = find_hold(poser, place);
            // A lip may be only just out of reach, so it is tried again.
            if found.is_some() || !matches!(place.hold, Some(Hold::Lip(_))) {
                limb.aimed_at = place.aim;
            }
            match (found, limb.action) {
                (Some(found), Action::Moving(progress)) => reach_for(poser, limb, place, found, progress, dt),
                // A hold that has not moved needs no step.
                (Some((point, _)), Action::Gripping)
                    if point.distance(limb.position) < poser.fist() && !is_overstretched => {}
                // A hand that is already out has no step to take.
                (Some(found), Action::Loose) if limb.weight > 0.0 => {
                    reach_for(poser, limb, place, found, ALREADY_OUT, dt)
                }
                (Some(found), _) => reach_for(poser, limb, place, found, 0.0, dt),
                (None, Action::Gripping) if !is_overstretched => {}
                (None, _) => limb.action = Action::Loose,
            }
        }
    }
    // A hand reaches out for a wall, or for a lip that it is under or coming to, so that it is there as soon as it can touch.
    let is_ahead = [poser.velocity, poser.up].iter().any(|way| (place.aim - place.joint).dot(*way) > 0.0);
    let awaited = match place.hold {
        Some(Hold::Lip(lip)) if place.is_hand && is_ahead => Some(lip.normal),
        Some(Hold::Wall) if place.is_hand => Some(-poser.basis.forward),
        Some(Hold::Air(normal) | Hold::Near(normal) | Hold::PushOff(normal)) => Some(normal),
        _ => None,
    };
    if limb.action == Action::Loose && limb.weight > 0.0 {
        go_with_body(poser, limb, place, awaited, dt);
    }
    if limb.action != Action::Gripping {
        limb.position = place.confine(limb.position);
    }
    let is_posed = limb.action != Action::Loose || awaited.is_some();
    limb.weight = approach(limb.weight, f32::from(is_posed), dt / poser.sizes.fade_time);
}

/// The place may move with the body, so only the limb's motion beyond the body's own is limited.
fn keep_to(poser: &Poser, limb: &mut LimbState, place: &LimbPlace, at: Contact, dt: f32) {
    let max_step = poser.moved.length() + poser.max_speed * dt;
    let step = at.point - limb.position;
    limb.position += step.clamp_length_max(max_step);
    let has_arrived = step.length() <= max_step && at.point.distance(place.joint) <= place.reach;
    limb.normal = limb.normal.lerp(at.normal, decay(SETTLING * poser.sizes.fade_time, dt)).normalize_or(at.normal);
    (limb.aimed_at, limb.action) =
        (at.point, if has_arrived { Action::Gripping } else { Action::Moving(LATE_PROGRESS) });
}

/// A limb that holds nothing is not left behind, and settles into its place if it has one.
fn go_with_body(poser: &Poser, limb: &mut LimbState, place: &LimbPlace, awaited: Option<Vec3>, dt: f32) {
    let mut settling = Vec3::ZERO;
    if let Some(normal) = awaited {
        let share = decay(SETTLING * poser.sizes.fade_time, dt);
        settling = (place.confine(place.aim) - limb.position - poser.moved) * share;
        limb.normal = limb.normal.lerp(normal, share).normalize_or(normal);
    }
    limb.position += poser.moved + settling.clamp_length_max(poser.max_speed * dt);
}

/// Moves toward a hold, at the body's pace.
fn reach_for(poser: &Poser, limb: &mut LimbState, place: &LimbPlace, hold: (Vec3, Vec3), before: f32, dt: f32) {
    let rate = (poser.velocity.length() / (MOVE_LENGTH * poser.stride())).max(1.0 / poser.sizes.move_time);
    let after = (before + rate * dt).min(1.0);
    swing(poser, limb, place, hold, [before, after], lifted(poser, limb, place.is_hand, after), dt);
}

/// On a ladder a limb comes back to pass the rungs between.
pub(super) fn lifted(poser: &Poser, limb: &LimbState, is_hand: bool, progress: f32) -> Vec3 {
    let height = sin(PI * progress);
    poser.sizes.lift
        * if poser.is_on_a_ladder {
            poser.basis.forward * -if is_hand { height * height } else { PAST_RUNGS * height }
        } else {
            limb.normal * (height * height)
        }
}

/// The hold is probed again each frame. The limb covers (ease(after) - ease(before)) / (1 - ease(before)) of the remaining
/// distance, and so arrives on time even if the hold moves.
pub(super) fn swing(
    poser: &Poser,
    limb: &mut LimbState,
    place: &LimbPlace,
    (point, normal): (Vec3, Vec3),
    [before, after]: [f32; 2],
    arc: Vec3,
    dt: f32,
) {
    let share = 1.0 - (1.0 - ease(after)) / (1.0 - ease(before)).max(f32::EPSILON);
    let last_arc = core::mem::replace(&mut limb.arc, arc) * f32::from(matches!(limb.action, Action::Moving(_)));
    let mut next = (limb.position - last_arc).lerp(point, share) + arc;
    limb.normal = limb.normal.lerp(normal, share).normalize_or(normal);
    if let Some(Hold::Lip(lip)) = place.hold {
        // The straight way from the face to the top is through the edge, so it rises first.
        let (under, past) = ((point - next).dot(normal), (next - lip.point).dot(lip.inward));
        next -= lip.inward * past.min(RISES_FIRST * under).max(0.0);
    }
    let (step, max_step) = (next - limb.position, poser.max_speed * dt);
    (limb.position, limb.action) = match step.length() > max_step {
        // The hold has changed to one far off, so it arrives late rather than jump.
        true => (limb.position + step.clamp_length_max(max_step), Action::Moving(before.max(after.min(LATE_PROGRESS)))),
        false if after >= 1.0 => (point, Action::Gripping),
        false => (next, Action::Moving(after)),
    };
}
