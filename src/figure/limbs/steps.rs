//! Where hands and feet go. They move one after another, leading the body, and stay put while they grip.

use super::cycle::Cue;
use super::mark::Mark;
use super::places::{Hold, LimbPlace, find_hold, place, side_of};
use super::poser::Poser;
use super::posture::{Carriage, Trunk};
use super::swing::{ALREADY_OUT, Action, LimbState, SETTLING, lifted, move_limb, swing};
use crate::figure::targets::LimbTarget;
use crate::math::heading;
use crate::math::smoothing::{approach, decay, ease};
use crate::motion::{Carried, Motion};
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
/// How far a limb's aim drifts before it steps again, in strides.
const DUE_AFTER: f32 = 0.3;
/// A hand, the opposite foot, the other hand and the other foot. Each sets off when the last is this far through its move, so
/// that three hold on, and all four fit in a stride.
const ORDER: [usize; 4] = [0, 3, 1, 2];
const HANDS_OVER: f32 = 0.85;
/// How far over its shoulder a hand is as it begins to pull, in arm reaches.
const PULLS_FROM: f32 = 0.55;
/// How far a limb at rest may be from where a clip has it, in strides.
const MISPLACED: f32 = 0.3;

/// Left hand, right hand, left foot, right foot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Limbs {
    pub limbs: [LimbState; 4],
    /// The place in [`ORDER`] of the one that moved last.
    pub turn: u8,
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
            let is_last = is_gripping(index) && matches!(self.limbs[index ^ 1].action, Action::Moving(_));
            !is_last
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
        // The foot whose turn that passes over goes with it.
        let passed = early.map(|turn| (turn + 3) % 4).filter(|&turn| turn != in_turn(0) && is_due(ORDER[turn]));
        self.turn = starting.map_or(self.turn, |turn| turn as u8);

        for (index, (limb, place)) in self.limbs.iter_mut().zip(&places).enumerate() {
            let share = if limb.weight == 0.0 { 1.0 } else { decay(SETTLING * poser.sizes.fade_time, dt) };
            let has_its_turn = [starting, passed].into_iter().flatten().any(|turn| ORDER[turn] == index);
            move_limb(poser, limb, place, has_its_turn, dt);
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
