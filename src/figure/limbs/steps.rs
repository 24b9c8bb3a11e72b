//! Where hands and feet go. They move one after another, leading the body, and stay put while they grip.

use super::cycle::Cue;
use super::mark::Mark;
use super::places::{Hold, LimbPlace, find_hold, place, side_of};
use super::poser::Poser;
use super::posture::{Carriage, Trunk};
use crate::figure::targets::LimbTarget;
use crate::math::smoothing::{approach, decay, ease};
use crate::math::{heading, sin};
use crate::motion::{Carried, Motion};
use crate::moves::Contact;
use core::f32::consts::PI;
use glam::Vec3;

/// An elbow's pole, as parts outward, back and down. It points less far back by the last, as the hand pulls.
const ELBOW: [f32; 4] = [0.7, 0.6, 0.6, 0.5];
/// The most that a hand counts as pushing, as the sine of its angle under the shoulder.
const MAX_PUSH: f32 = 0.3;
/// A knee's pole on a wall, as parts toward it and up. On a top it points less far outward, by the third, and on a ladder
/// only by the last.
const KNEE: [f32; 4] = [0.7, 0.4, 0.6, 0.35];
/// How far the toes turn out for each unit ahead: on a top, and more on a wall.
const TOE_OUT: [f32; 2] = [0.1, 0.3];
/// How far down the toes of a foot that has left a wall point, for each unit ahead.
const POINTED: f32 = 0.9;
/// In strides: how far a limb's aim drifts before it steps again, and how far the body goes during the step.
const DUE_AFTER: f32 = 0.3;
const MOVE_LENGTH: f32 = 0.29;
/// A hand, the opposite foot, the other hand and the other foot. Each sets off when the last is this far through its move, so
/// that three hold on, and all four fit in a stride.
const ORDER: [usize; 4] = [0, 3, 1, 2];
const HANDS_OVER: f32 = 0.85;
/// How far over its shoulder a hand is as it begins to pull, in arm reaches.
const PULLS_FROM: f32 = 0.55;
/// How far a foot comes back from a ladder, in lifts.
const PAST_RUNGS: f32 = 2.0;
/// The half-life of a free limb's settling, as a share of the fade time.
const SETTLING: f32 = 0.2;
/// How far back from a lip a hand is kept, for each unit that it is still under the top.
const RISES_FIRST: f32 = 4.0;
/// The most of its move that a limb counts as made, while its hold is too far to get to in time.
const LATE_PROGRESS: f32 = 0.5;
/// How far a limb at rest may be from where a clip has it, in strides.
const MISPLACED: f32 = 0.3;
/// The progress at which a limb that was waiting for its hold joins its move: on the way down.
const ALREADY_OUT: f32 = 0.85;

/// Left hand, right hand, left foot, right foot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Limbs {
    pub limbs: [LimbState; 4],
    /// The place in [`ORDER`] of the one that moved last.
    pub turn: u8,
}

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

impl Carried for Limbs {
    fn carry(&mut self, motion: &Motion) {
        for limb in &mut self.limbs {
            (limb.position, limb.aimed_at) = (motion.point(limb.position), motion.point(limb.aimed_at));
            [limb.normal, limb.pointing, limb.bend, limb.arc] =
                [limb.normal, limb.pointing, limb.bend, limb.arc].map(|way| motion.vector(way));
        }
    }
}

impl Limbs {
    pub(super) fn follow(&mut self, poser: &Poser, carriage: &Carriage, dt: f32) {
        let trunk = Trunk::new(poser, carriage);
        let places: [LimbPlace; 4] = core::array::from_fn(|index| place(poser, &trunk, index));

        // Only the limb whose turn it is blocks the next step. Otherwise feet that step out of turn would starve the hands.
        let in_turn = |ahead: u8| usize::from(self.turn.wrapping_add(ahead) % 4);
        let is_busy = matches!(self.limbs[ORDER[in_turn(0)]].action, Action::Moving(progress) if progress < HANDS_OVER);
        let is_due = |index: usize| {
            let is_gripping = |limb: usize| self.limbs[limb].action == Action::Gripping;
            let is_last_hand =
                index < 2 && is_gripping(index) && matches!(self.limbs[index ^ 1].action, Action::Moving(_));
            !is_last_hand
                && matches!(places[index].hold, Some(Hold::Wall | Hold::Lip(_)))
                && self.limbs[index].aimed_at.distance(places[index].aim) > DUE_AFTER * poser.stride()
        };
        // On the way up, a hand sets off as the higher one begins its pull. So they keep apart, and neither sinks to the chest.
        let has_pulled = |hand: usize| {
            let height =
                |hand: usize| (self.limbs[hand].position - places[hand].joint).dot(trunk.up) / places[hand].reach;
            let both_grip = self.limbs[..2].iter().all(|limb| limb.action == Action::Gripping);
            both_grip
                && poser.on_wall.y > poser.on_wall.x.abs()
                && (height(hand)..PULLS_FROM).contains(&height(hand ^ 1))
        };
        let early = (0..4).find(|&turn| ORDER[turn] < 2 && has_pulled(ORDER[turn]) && is_due(ORDER[turn]));
        let starting = early.or_else(|| (1..=4).map(in_turn).find(|&turn| !is_busy && is_due(ORDER[turn])));
        self.turn = starting.map_or(self.turn, |turn| turn as u8);

        for (index, (limb, place)) in self.limbs.iter_mut().zip(&places).enumerate() {
            let share = if limb.weight == 0.0 { 1.0 } else { decay(SETTLING * poser.sizes.fade_time, dt) };
            move_limb(poser, limb, place, starting.is_some_and(|turn| ORDER[turn] == index), dt);
            let [pointing, bend] = ways_of(poser, &trunk, index, limb);
            limb.pointing = limb.pointing.lerp(pointing, share).normalize_or(pointing);
            limb.bend = limb.bend.lerp(bend, share).normalize_or(bend);
        }
    }

    /// Steps when and where a clip does.
    pub(super) fn follow_cues(&mut self, poser: &Poser, carriage: &Carriage, cues: &[Cue; 4], dt: f32) {
        let trunk = Trunk::new(poser, carriage);
        for (index, (limb, cue)) in self.limbs.iter_mut().zip(cues).enumerate() {
            let (place, share) = (place(poser, &trunk, index), decay(SETTLING * poser.sizes.fade_time, dt));
            let (Cue::Free(mark) | Cue::Hold(mark) | Cue::Swing { mark, .. }) = *cue;
            let can_hold = matches!(place.hold, Some(Hold::Wall | Hold::Lip(_)));
            match *cue {
                Cue::Hold(_) if can_hold => {
                    let place = place.cued(mark.position, Vec3::ZERO);
                    let is_misplaced = limb.aimed_at.distance(place.aim) > MISPLACED * poser.stride();
                    if let Action::Moving(progress) = &mut limb.action {
                        *progress = progress.max(ALREADY_OUT * f32::from(!is_misplaced));
                    }
                    move_limb(poser, limb, &place, is_misplaced && poser.velocity == Vec3::ZERO, dt);
                }
                Cue::Swing { travel, progress, arc, .. } if can_hold && limb.weight > 0.0 => {
                    let place = place.cued(mark.position, travel);
                    let before = if let Action::Moving(before) = limb.action { before.min(progress) } else { 0.0 };
                    let hold = find_hold(poser, &place).unwrap_or((place.aim, limb.normal));
                    // Whatever the clip does, it clears the wall.
                    let forward = poser.basis.forward;
                    let arc =
                        arc + forward * (lifted(poser, limb, place.is_hand, progress) - arc).dot(forward).min(0.0);
                    swing(poser, limb, &place, hold, [before, progress], arc, dt);
                    limb.aimed_at = place.aim;
                    limb.weight = approach(limb.weight, 1.0, dt / poser.sizes.fade_time);
                }
                _ => {
                    let free = Some(Hold::Air(mark.normal));
                    move_limb(poser, limb, &place.aimed(mark.position, free), false, dt);
                }
            }
            let is_laid = index < 2 && limb.action != Action::Loose;
            let pointing = if is_laid { mark.pointing_on(limb.normal, trunk.up, trunk.forward) } else { mark.pointing };
            limb.pointing = limb.pointing.lerp(pointing, share).normalize_or(pointing);
            limb.bend = limb.bend.lerp(mark.bend, share).normalize_or(mark.bend);
        }
    }

    /// Goes to a key pose's `marks`, as far as each limb reaches.
    pub(super) fn take(&mut self, poser: &Poser, carriage: &Carriage, marks: &[Mark; 4]) {
        let trunk = Trunk::new(poser, carriage);
        for (index, (limb, &Mark { position, normal, pointing, bend, is_held })) in
            self.limbs.iter_mut().zip(marks).enumerate()
        {
            let (joint, reach) = trunk.joint(poser, index);
            // A grip stays where it is, or lets go to move.
            let was_gripping = limb.action == Action::Gripping;
            let stays = is_held && was_gripping && limb.position.distance(position) < 2.0 * poser.fist();
            let position = if stays { limb.position } else { position };
            let within = joint + (position - joint).clamp_length_max(reach);
            let action = if is_held && stays == was_gripping && within.distance(position) < 1e-3 * reach {
                Action::Gripping
            } else {
                Action::Moving(ALREADY_OUT)
            };
            let position = if action == Action::Gripping { position } else { within };
            *limb = LimbState {
                position,
                normal,
                pointing,
                bend,
                aimed_at: position,
                arc: Vec3::ZERO,
                weight: 1.0,
                action,
            };
        }
    }

    pub fn are_loose(&self) -> bool {
        self.limbs.iter().all(|limb| limb.weight == 0.0)
    }

    pub(super) fn targets(&self) -> [LimbTarget; 4] {
        self.limbs.map(|LimbState { position, normal, pointing, bend, weight, action, .. }| LimbTarget {
            position,
            normal,
            pointing,
            bend,
            weight: ease(weight),
            gripping: action == Action::Gripping,
        })
    }
}

/// The ways that a limb's end and its middle joint should point. Elbows drop under a hand that pulls, and go back behind one
/// that pushes. Knees splay to clear a wall.
fn ways_of(
    poser: &Poser,
    trunk: &Trunk,
    index: usize,
    &LimbState { position, normal, action, .. }: &LimbState,
) -> [Vec3; 2] {
    let Trunk { up, forward, right, .. } = *trunk;
    let (outward, on_top) = (right * side_of(index), normal.dot(up).max(0.0));
    let (bend, pointing) = if index < 2 {
        let pulls = (position - trunk.shoulders).normalize_or_zero().dot(up).max(-MAX_PUSH);
        (
            outward * ELBOW[0] - forward * (ELBOW[1] - ELBOW[3] * pulls) - up * ELBOW[2],
            heading(up + forward * on_top, normal),
        )
    } else {
        let toward = heading(forward * on_top - normal * (1.0 - on_top), up).unwrap_or(forward);
        let pointed = POINTED * f32::from(action == Action::Loose) * (1.0 - on_top);
        let splayed = toward + outward * (TOE_OUT[0] + TOE_OUT[1] * (1.0 - on_top));
        (
            toward * (KNEE[0] + on_top)
                + outward * if poser.is_on_a_ladder { KNEE[3] } else { 1.0 - KNEE[2] * on_top }
                + up * KNEE[1],
            heading(splayed, up.lerp(normal, on_top).normalize_or(up)).map(|level| (level - up * pointed).normalize()),
        )
    };
    [pointing.unwrap_or(forward), bend.normalize_or(outward)]
}

fn move_limb(poser: &Poser, limb: &mut LimbState, place: &LimbPlace, has_its_turn: bool, dt: f32) {
    if limb.weight == 0.0 {
        let normal = match place.hold {
            Some(Hold::Lip(lip)) => lip.normal,
            Some(Hold::Air(normal) | Hold::PushOff(normal)) => normal,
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
        Some(Hold::Air(normal) | Hold::PushOff(normal)) => Some(normal),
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
fn lifted(poser: &Poser, limb: &LimbState, is_hand: bool, progress: f32) -> Vec3 {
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
fn swing(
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
