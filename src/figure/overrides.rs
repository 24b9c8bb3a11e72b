//! The game's overrides: body parts that it animates itself, and hand IK targets that it sets.

use super::basis::Basis;
use super::frame::DrawnInput;
use super::io::{FigureInput, Fingers};
use super::joints::{Joint, Joints};
use super::rig::{FigureRig, sign_of};
use super::targets::LimbTarget;
use crate::animation::Bone;
use crate::frame::modes::Mode;
use crate::math::smoothing::Spring;
use crate::math::{heading, lerp};
use glam::Vec3;

/// The half-life of the weight blends, in seconds. A hand-over takes about a quarter of a second.
const HALF_LIFE: f32 = 0.07;
/// A weight this near its goal snaps to it, so that the work for it can be skipped.
const SNAP_TOLERANCE: f32 = 1e-3;
/// The elbow's pole vector for a hand target, as outward, up and forward.
const ELBOW_POLE: Vec3 = Vec3::new(0.4, -1.0, -0.3);
/// The blend weight of the finger pose on a move's hold.
const HOLD_FINGER_WEIGHT: f32 = 0.85;
/// Finger curl on a wall, and round a rung or a rope.
const CRIMP_CURL: f32 = 0.12;
const GRIP_CURL: f32 = 0.8;

/// Body part indices. 0 to 3 are the limbs: left arm, right arm, left leg, right leg.
pub(super) const SPINE: usize = 4;
pub(super) const HEAD: usize = 5;
const PARTS: [&[Joint]; 6] =
    [&Joint::ARMS[0], &Joint::ARMS[1], &Joint::LEGS[0], &Joint::LEGS[1], &[Joint::Chest], &[Joint::Head]];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Overrides {
    /// Per part: how far it is excluded from moves and foot IK, from 0 to 1.
    excluded: [Spring<f32>; 6],
    /// Per part: the weight of the game's own animation.
    game_weights: [Spring<f32>; 6],
    /// The weight of each hand's target, and its latest place in the root's space.
    hand_weights: [Spring<f32>; 2],
    hand_points: [Vec3; 2],
}

impl Overrides {
    /// `input` is at the capsule's root, not the drawn one.
    pub fn advance(&mut self, rig: &FigureRig, input: &FigureInput, dt: f32) {
        let weights = input.weights;
        let weights =
            [weights.left_arm, weights.right_arm, weights.left_leg, weights.right_leg, weights.spine, weights.head];
        for (part, weight) in weights.into_iter().enumerate() {
            let is_in_one_shot = input.one_shot.is_playing() && !(input.one_shot.upper_body && matches!(part, 2 | 3));
            let uses_game_pose =
                weight < 1.0 && !(is_in_one_shot && input.figure_drives_walk()) && is_animated(rig, input, part);
            fade(&mut self.excluded[part], 1.0 - weight, dt);
            fade(&mut self.game_weights[part], (1.0 - weight) * f32::from(uses_game_pose), dt);
        }
        for (side, target) in input.hand_targets.into_iter().enumerate() {
            fade(&mut self.hand_weights[side], f32::from(target.is_some()), dt);
            self.hand_points[side] = target.map_or(self.hand_points[side], |it| input.root.inverse_transform_point(it));
        }
    }

    /// The figure's IK weight on a part.
    pub fn figure_weight(&self, part: usize) -> f32 {
        1.0 - value(&self.excluded[part])
    }

    /// Whether a part takes no hold, and plays a one-shot.
    pub fn is_kept_for_a_clip(&self, input: &FigureInput, part: usize) -> bool {
        input.one_shot.is_playing() && self.figure_weight(part) == 0.0 && value(&self.game_weights[part]) == 0.0
    }

    /// The weight of the figure's pose over the game's animation, for a bone.
    pub fn bone_weight(&self, bone: Bone) -> f32 {
        let limb = Bone::ARMS.iter().chain(&Bone::LEGS).position(|limb| limb.contains(&bone));
        1.0 - value(
            &self.game_weights[limb.unwrap_or(if matches!(bone, Bone::Neck | Bone::Head) { HEAD } else { SPINE })],
        )
    }

    /// Whether a limb is blending to or from the game's animation, or has a hand target.
    pub fn is_driving(&self, limb: usize) -> bool {
        self.game_weights[limb].velocity != 0.0 || self.hand_weights.get(limb).is_some_and(|weight| weight.value > 0.0)
    }

    /// Blends a part toward the game's animation, by its override weight.
    pub fn blend_to_game(&self, joints: &mut Joints, rig: &FigureRig, input: &FigureInput, part: usize) {
        // A hand target takes priority over the game's animation.
        let game_weight =
            value(&self.game_weights[part]) * self.hand_weights.get(part).map_or(1.0, |weight| 1.0 - value(weight));
        let Some(animated) = input.animated.as_ref().filter(|_| game_weight > 0.0) else { return };
        let before = *joints;
        for &joint in PARTS[part].iter().filter(|&&joint| rig.has(joint)) {
            joints.orient(joint, before[joint].rotation.slerp(animated[joint].rotation, game_weight));
        }
    }

    /// Each limb's IK target: the move's, weighted, with the game's hand targets layered over it.
    pub fn targets(&self, rig: &FigureRig, input: &DrawnInput, capsule: &FigureInput) -> [LimbTarget; 4] {
        core::array::from_fn(|limb| {
            let held = [input.limbs.hands, input.limbs.feet][limb / 2][limb % 2];
            let held = LimbTarget { weight: held.weight * input.weights.holds * self.figure_weight(limb), ..held };
            let Some(weight) = self.hand_weights.get(limb).map(value).filter(|weight| *weight > 0.0) else {
                return held;
            };
            let (basis, position) =
                (Basis::new(&rig.axes, input.root.rotation), capsule.root.transform_point(self.hand_points[limb]));
            let shoulder = input.root.transform_point(rig.rest[Joint::ARMS[limb][0]].position);
            let outward = basis.right * sign_of(limb);
            let total = lerp(held.weight, 1.0, weight);
            let toward = |from: Vec3, to: Vec3| from.lerp(to, weight / total).normalize_or(to);
            let pointing = (position - shoulder).normalize_or(basis.forward);
            LimbTarget {
                position: held.position.lerp(position, weight / total),
                // The thumb is up, as on a rope or a door's edge.
                normal: toward(
                    held.normal,
                    heading(outward - basis.forward * pointing.dot(outward), pointing).unwrap_or(basis.up),
                ),
                pointing: toward(held.pointing, pointing),
                bend: toward(held.bend, basis.vector(ELBOW_POLE.with_x(ELBOW_POLE.x * sign_of(limb))).normalize()),
                weight: total,
                gripping: true,
            }
        })
    }

    /// `own` is the curl of the figure's own animation, if it has any.
    pub fn fingers(&self, input: &DrawnInput, side: usize, own: Option<f32>) -> Fingers {
        let animated =
            own.map(|curl| Fingers { curl: curl.clamp(0.0, 1.0), weight: 1.0 - value(&self.game_weights[side]) });
        let held = input.limbs.hands[side].weight * input.weights.holds * self.figure_weight(side);
        let hold_curl = if input.mode == Mode::Ladder { GRIP_CURL } else { CRIMP_CURL };
        animated
            .unwrap_or_default()
            .layered(hold_curl, HOLD_FINGER_WEIGHT * held)
            .layered(GRIP_CURL, value(&self.hand_weights[side]))
    }
}

fn value(weight: &Spring<f32>) -> f32 {
    weight.value.clamp(0.0, 1.0)
}

fn fade(weight: &mut Spring<f32>, goal: f32, dt: f32) {
    if (weight.value - goal).abs() < SNAP_TOLERANCE {
        *weight = Spring { value: goal, velocity: 0.0 };
    } else {
        weight.step(goal, HALF_LIFE, dt);
    }
}

/// Whether the game animates a part. A host passes its skeleton even if the game never touches it, and an overridden
/// arm must not be left in a T pose.
fn is_animated(rig: &FigureRig, input: &FigureInput, part: usize) -> bool {
    // The game may rotate any spine bone, which shows only in the joints above it.
    let joints = if part == SPINE { &[Joint::Chest, Joint::Head, Joint::LeftShoulder] } else { PARTS[part] };
    input.animates_any(rig, joints)
}
