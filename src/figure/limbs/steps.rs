//! The climbing gait. Hands and feet move one after another, leading the body, and stay put while they grip.

use super::context::LimbContext;
use super::cycle::Cue;
use super::effector::EffectorPose;
use super::goals::{Hold, LimbGoal, find_hold, goal_for};
use super::posture::{Trunk, TrunkPosture};
use super::swing::{Action, LimbState, REJOIN_PROGRESS, SETTLE_HALF_LIFE, move_limb, swing, swing_arc};
use crate::figure::rig::sign_of;
use crate::figure::targets::LimbTarget;
use crate::math::heading;
use crate::math::smoothing::{approach, decay, smoothstep};
use crate::motion::{Carried, Motion};
use glam::Vec3;

/// An elbow's pole vector: its outward, backward and downward components.
const ELBOW_OUT: f32 = 0.7;
const ELBOW_BACK: f32 = 0.6;
const ELBOW_DOWN: f32 = 0.6;
/// Taken off the backward component as the hand pulls from overhead.
const ELBOW_PULL: f32 = 0.5;
/// The most that a hand counts as pushing, as the sine of its angle under the shoulder.
const MAX_PUSH: f32 = 0.3;
/// A knee's pole vector on a wall: its components toward the wall and up. The outward one is 1.
const KNEE_IN: f32 = 0.7;
const KNEE_UP: f32 = 0.4;
/// Taken off the outward component on a top.
const KNEE_TOP_NARROWING: f32 = 0.6;
/// The outward component on a ladder.
const KNEE_LADDER_OUT: f32 = 0.35;
/// How far the toes turn out, for each unit ahead.
const TOE_OUT: f32 = 0.1;
/// Added to that on a wall.
const WALL_TOE_OUT: f32 = 0.3;
/// How far down the toes of a foot that has left a wall point, for each unit ahead.
const TOE_DOWN: f32 = 0.9;
/// How far a limb's aim drifts before it steps again, in strides.
const STEP_DISTANCE: f32 = 0.3;
/// The stepping order: a hand, the opposite foot, the other hand and the other foot.
const ORDER: [usize; 4] = [0, 3, 1, 2];
/// Each limb starts when the last is this far through its swing, so that three hold on, and all four fit in a stride.
const NEXT_STEP_AT: f32 = 0.85;
/// How far over its shoulder a hand is as it begins to pull, in arm reaches.
const PULLS_FROM: f32 = 0.55;
/// How far a limb at rest may be from the clip's position before it steps there, in strides.
const MAX_REST_ERROR: f32 = 0.3;

/// Left hand, right hand, left foot, right foot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Limbs {
    pub limbs: [LimbState; 4],
    /// The index in [`ORDER`] of the limb that moved last.
    pub turn: u8,
}

impl Carried for Limbs {
    fn carry(&mut self, motion: &Motion) {
        for limb in &mut self.limbs {
            (limb.position, limb.aimed_at) = (motion.point(limb.position), motion.point(limb.aimed_at));
            [limb.normal, limb.pointing, limb.bend, limb.arc] =
                [limb.normal, limb.pointing, limb.bend, limb.arc].map(|vector| motion.vector(vector));
        }
    }
}

impl Limbs {
    pub(super) fn follow(&mut self, context: &LimbContext, trunk_posture: &TrunkPosture, dt: f32) {
        let trunk = Trunk::new(context, trunk_posture);
        let mut goals: [LimbGoal; 4] = core::array::from_fn(|index| goal_for(context, &trunk, index));
        if context.is_stepping_down() {
            // The left foot leaves the wall, so that it is on the floor as the hands let go.
            goals[2].hold = None;
        }

        // Only the limb whose turn it is blocks the next step. Otherwise feet that step out of turn would starve the
        // hands.
        let in_turn = |ahead: u8| usize::from(self.turn.wrapping_add(ahead) % 4);
        let is_busy =
            matches!(self.limbs[ORDER[in_turn(0)]].action, Action::Moving(progress) if progress < NEXT_STEP_AT);
        let is_due = |index: usize| {
            let is_gripping = |limb: usize| self.limbs[limb].action == Action::Gripping;
            let is_last = is_gripping(index) && matches!(self.limbs[index ^ 1].action, Action::Moving(_));
            !is_last
                && matches!(goals[index].hold, Some(Hold::Wall | Hold::Lip(_)))
                && self.limbs[index].aimed_at.distance(goals[index].aim) > STEP_DISTANCE * context.stride()
        };
        // On the way up, a hand sets off as the higher one begins its pull. So they keep apart, and neither sinks to
        // the chest.
        let has_pulled = |hand: usize| {
            let height =
                |hand: usize| (self.limbs[hand].position - goals[hand].joint).dot(trunk.up) / goals[hand].length;
            let both_grip = self.limbs[..2].iter().all(|limb| limb.action == Action::Gripping);
            both_grip
                && context.on_wall.y > context.on_wall.x.abs()
                && (height(hand)..PULLS_FROM).contains(&height(hand ^ 1))
        };
        let early = (0..4).find(|&turn| ORDER[turn] < 2 && has_pulled(ORDER[turn]) && is_due(ORDER[turn]));
        let starting = early.or_else(|| (1..=4).map(in_turn).find(|&turn| !is_busy && is_due(ORDER[turn])));
        // A foot whose turn that skips moves at the same time.
        let skipped = early.map(|turn| (turn + 3) % 4).filter(|&turn| turn != in_turn(0) && is_due(ORDER[turn]));
        self.turn = starting.map_or(self.turn, |turn| turn as u8);

        for (index, (limb, goal)) in self.limbs.iter_mut().zip(&goals).enumerate() {
            let t = if limb.weight == 0.0 { 1.0 } else { decay(SETTLE_HALF_LIFE * context.sizes.fade_time, dt) };
            let has_its_turn = [starting, skipped].into_iter().flatten().any(|turn| ORDER[turn] == index);
            move_limb(context, limb, goal, has_its_turn, dt);
            let [pointing, bend] = directions_of(context, &trunk, index, limb);
            limb.pointing = limb.pointing.lerp(pointing, t).normalize_or(pointing);
            limb.bend = limb.bend.lerp(bend, t).normalize_or(bend);
        }
    }

    /// Steps when and where a clip does.
    pub(super) fn follow_cues(
        &mut self,
        context: &LimbContext,
        trunk_posture: &TrunkPosture,
        cues: &[Cue; 4],
        dt: f32,
    ) {
        let trunk = Trunk::new(context, trunk_posture);
        for (index, (limb, cue)) in self.limbs.iter_mut().zip(cues).enumerate() {
            let (goal, t) = (goal_for(context, &trunk, index), decay(SETTLE_HALF_LIFE * context.sizes.fade_time, dt));
            let (Cue::Free(effector) | Cue::Hold(effector) | Cue::Swing { effector, .. }) = *cue;
            let can_hold = matches!(goal.hold, Some(Hold::Wall | Hold::Lip(_)));
            match *cue {
                Cue::Hold(_) if can_hold => {
                    let goal = goal.cued(effector.position, Vec3::ZERO);
                    let is_misplaced = limb.aimed_at.distance(goal.aim) > MAX_REST_ERROR * context.stride();
                    if let Action::Moving(progress) = &mut limb.action {
                        *progress = progress.max(REJOIN_PROGRESS * f32::from(!is_misplaced));
                    }
                    move_limb(context, limb, &goal, is_misplaced && context.velocity == Vec3::ZERO, dt);
                }
                Cue::Swing { travel, progress, arc, .. } if can_hold && limb.weight > 0.0 => {
                    let goal = goal.cued(effector.position, travel);
                    let before = if let Action::Moving(before) = limb.action { before.min(progress) } else { 0.0 };
                    let hold = find_hold(context, &goal).unwrap_or((goal.aim, limb.normal));
                    // Whatever the clip does, it clears the wall.
                    let forward = context.basis.forward;
                    let arc =
                        arc + forward * (swing_arc(context, limb, goal.is_hand, progress) - arc).dot(forward).min(0.0);
                    swing(context, limb, &goal, hold, [before, progress], arc, dt);
                    limb.aimed_at = goal.aim;
                    limb.weight = approach(limb.weight, 1.0, dt / context.sizes.fade_time);
                }
                _ => {
                    let free = Some(Hold::Air(effector.normal));
                    move_limb(context, limb, &goal.aimed(effector.position, free), false, dt);
                }
            }
            let is_laid = index < 2 && limb.action != Action::Loose;
            let pointing =
                if is_laid { effector.pointing_on(limb.normal, trunk.up, trunk.forward) } else { effector.pointing };
            limb.pointing = limb.pointing.lerp(pointing, t).normalize_or(pointing);
            limb.bend = limb.bend.lerp(effector.bend, t).normalize_or(effector.bend);
        }
    }

    /// Snaps to a key pose's `effectors`, clamped to each limb's length.
    pub(super) fn set_from_pose(
        &mut self,
        context: &LimbContext,
        trunk_posture: &TrunkPosture,
        effectors: &[EffectorPose; 4],
    ) {
        let trunk = Trunk::new(context, trunk_posture);
        for (index, (limb, &EffectorPose { position, normal, pointing, bend, is_held })) in
            self.limbs.iter_mut().zip(effectors).enumerate()
        {
            let (joint, length) = trunk.joint(context, index);
            // A gripping limb never slides: it stays where it is, or lets go to move.
            let was_gripping = limb.action == Action::Gripping;
            let stays = is_held && was_gripping && limb.position.distance(position) < 2.0 * context.fist_radius();
            let position = if stays { limb.position } else { position };
            let within = joint + (position - joint).clamp_length_max(length);
            let action = if is_held && stays == was_gripping && within.distance(position) < 1e-3 * length {
                Action::Gripping
            } else {
                Action::Moving(REJOIN_PROGRESS)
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
            weight: smoothstep(weight),
            gripping: action == Action::Gripping,
        })
    }
}

/// The direction of a limb's fingers or toes, and its pole vector. Elbows drop under a hand that pulls, and go back
/// behind one that pushes. Knees splay to clear a wall.
fn directions_of(
    context: &LimbContext,
    trunk: &Trunk,
    index: usize,
    &LimbState { position, normal, action, .. }: &LimbState,
) -> [Vec3; 2] {
    let Trunk { up, forward, right, .. } = *trunk;
    let (outward, on_top) = (right * sign_of(index % 2), normal.dot(up).max(0.0));
    let (bend, pointing) = if index < 2 {
        let pulls = (position - trunk.shoulders).normalize_or_zero().dot(up).max(-MAX_PUSH);
        (
            outward * ELBOW_OUT - forward * (ELBOW_BACK - ELBOW_PULL * pulls) - up * ELBOW_DOWN,
            heading(up + forward * on_top, normal),
        )
    } else {
        let toward = heading(forward * on_top - normal * (1.0 - on_top), up).unwrap_or(forward);
        let pointed = TOE_DOWN * f32::from(action == Action::Loose) * (1.0 - on_top);
        let splayed = toward + outward * (TOE_OUT + WALL_TOE_OUT * (1.0 - on_top));
        (
            toward * (KNEE_IN + on_top)
                + outward * if context.is_on_a_ladder { KNEE_LADDER_OUT } else { 1.0 - KNEE_TOP_NARROWING * on_top }
                + up * KNEE_UP,
            heading(splayed, up.lerp(normal, on_top).normalize_or(up)).map(|level| (level - up * pointed).normalize()),
        )
    };
    [pointing.unwrap_or(forward), bend.normalize_or(outward)]
}
