//! Parts of the body that the game keeps for itself, and hands that it places.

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

/// The half-life of a hand-over, in seconds: an arm that changes its job in a quarter of a second.
const HALF_LIFE: f32 = 0.07;
/// A weight that is this near its goal has arrived, so that it then costs nothing.
const SETTLED: f32 = 1e-3;
/// An elbow's pole for a hand that the game places, as outward, up and forward.
const ELBOW: Vec3 = Vec3::new(0.4, -1.0, -0.3);
/// How far a hand on a move's hold leaves the game's animation, and its curl on a wall, and round a rung or a rope.
const OPENS: f32 = 0.85;
const CRIMP: f32 = 0.12;
const GRIP: f32 = 0.8;

/// The arms and then the legs, as limbs are numbered, and then these.
pub(super) const SPINE: usize = 4;
pub(super) const HEAD: usize = 5;
const PARTS: [&[Joint]; 6] =
    [&Joint::ARMS[0], &Joint::ARMS[1], &Joint::LEGS[0], &Joint::LEGS[1], &[Joint::Chest], &[Joint::Head]];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Kept {
    /// How far each part is left out of moves and foot IK.
    released: [Spring<f32>; 6],
    /// How far each is as the game's own animation has it.
    given: [Spring<f32>; 6],
    /// The weight of each hand's target, and its latest place in the root's space.
    hand_weights: [Spring<f32>; 2],
    hand_points: [Vec3; 2],
}

impl Kept {
    /// `input` is the capsule's.
    pub fn advance(&mut self, rig: &FigureRig, input: &FigureInput, dt: f32) {
        let weights = input.weights;
        let weights =
            [weights.left_arm, weights.right_arm, weights.left_leg, weights.right_leg, weights.spine, weights.head];
        for (part, weight) in weights.into_iter().enumerate() {
            let is_played = input.one_shot.is_playing() && !(input.one_shot.upper_body && matches!(part, 2 | 3));
            let is_given = weight < 1.0 && !(is_played && input.walks_itself()) && is_animated(rig, input, part);
            fade(&mut self.released[part], 1.0 - weight, dt);
            fade(&mut self.given[part], (1.0 - weight) * f32::from(is_given), dt);
        }
        for (side, target) in input.hand_targets.into_iter().enumerate() {
            fade(&mut self.hand_weights[side], f32::from(target.is_some()), dt);
            self.hand_points[side] = target.map_or(self.hand_points[side], |it| input.root.inverse_transform_point(it));
        }
    }

    /// How much of a part is still the figure's to place.
    pub fn share(&self, part: usize) -> f32 {
        1.0 - value(&self.released[part])
    }

    /// How much of a bone's pose is the figure's, and not the game's.
    pub fn own_share(&self, bone: Bone) -> f32 {
        let limb = Bone::ARMS.iter().chain(&Bone::LEGS).position(|limb| limb.contains(&bone));
        1.0 - value(&self.given[limb.unwrap_or(if matches!(bone, Bone::Neck | Bone::Head) { HEAD } else { SPINE })])
    }

    /// Whether a limb is changing hands, or is placed by the game.
    pub fn moves(&self, limb: usize) -> bool {
        self.given[limb].velocity != 0.0 || self.hand_weights.get(limb).is_some_and(|weight| weight.value > 0.0)
    }

    /// Gives a part back to the game's animation, as far as the game keeps it.
    pub fn give_back(&self, joints: &mut Joints, rig: &FigureRig, input: &FigureInput, part: usize) {
        // A target for the hand still has the arm.
        let share = value(&self.given[part]) * self.hand_weights.get(part).map_or(1.0, |weight| 1.0 - value(weight));
        let Some(animated) = input.animated.as_ref().filter(|_| share > 0.0) else { return };
        let before = *joints;
        for &joint in PARTS[part].iter().filter(|&&joint| rig.has(joint)) {
            joints.orient(joint, before[joint].rotation.slerp(animated[joint].rotation, share));
        }
    }

    /// What each limb is solved to: a move's targets by their weights, and the game's over those.
    pub fn targets(&self, rig: &FigureRig, input: &DrawnInput, capsule: &FigureInput) -> [LimbTarget; 4] {
        core::array::from_fn(|limb| {
            let held = [input.limbs.hands, input.limbs.feet][limb / 2][limb % 2];
            let held = LimbTarget { weight: held.weight * input.weights.holds * self.share(limb), ..held };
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
                bend: toward(held.bend, basis.vector(ELBOW.with_x(ELBOW.x * sign_of(limb))).normalize()),
                weight: total,
                gripping: true,
            }
        })
    }

    /// `own` is the curl of the figure's own animation, if it has any.
    pub fn fingers(&self, input: &DrawnInput, side: usize, own: Option<f32>) -> Fingers {
        let animated = own.map(|curl| Fingers { curl: curl.clamp(0.0, 1.0), weight: 1.0 - value(&self.given[side]) });
        let held = input.limbs.hands[side].weight * input.weights.holds * self.share(side);
        let holding = if input.mode == Mode::Ladder { GRIP } else { CRIMP };
        animated.unwrap_or_default().under(holding, OPENS * held).under(GRIP, value(&self.hand_weights[side]))
    }
}

fn value(weight: &Spring<f32>) -> f32 {
    weight.value.clamp(0.0, 1.0)
}

fn fade(weight: &mut Spring<f32>, goal: f32, dt: f32) {
    if (weight.value - goal).abs() < SETTLED {
        *weight = Spring { value: goal, velocity: 0.0 };
    } else {
        weight.step(goal, HALF_LIFE, dt);
    }
}

/// A host passes its skeleton on even if the game never touches it, and nobody wants an arm that is kept in a T pose.
fn is_animated(rig: &FigureRig, input: &FigureInput, part: usize) -> bool {
    // A game may turn the spine at any bone, which shows above it.
    let joints = if part == SPINE { &[Joint::Chest, Joint::Head, Joint::LeftShoulder] } else { PARTS[part] };
    input.turns_any(rig, joints)
}
