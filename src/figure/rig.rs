//! A figure's proportions and joint axes, derived from its rest pose.

use super::joints::{Joint, Joints};
use super::skeleton::Skeleton;
use crate::animation::{Bone, Bones};
use crate::body::space::{Axes, Pose};
use crate::config::climbing::LimbConfig;
use crate::config::settings::{ABOVE_ZERO, Nested, Rule};
use crate::error::{Error, require};
use crate::foot_ik::{LegPose, LegRig};
use crate::math::{flatten, heading};
use crate::moves::inner::ClimbConfig;
use glam::{Quat, Vec3};

/// From the wrist to the middle of the palm, along the hand, in forearm lengths.
const PALM_LENGTH: f32 = 0.3;
/// From the hand's axis to the palm's surface, in forearm lengths.
const PALM_DEPTH: f32 = 0.09;
/// Horizontal distance from the ankle to the tip of the toe, as a multiple of that to the toe joint.
const TOE_TIP: f32 = 1.45;
/// The minimum sin(elbow bend) for taking the hinge axis from the rest pose. A straighter arm is assumed to fold
/// forward.
const MIN_ELBOW_BEND_SIN: f32 = 0.25;
/// The fractions of a hand and a foot that add to the limb's usable length. Each grips at an angle to its limb.
const HAND_LENGTH_FRACTION: f32 = 0.8;
const FOOT_LENGTH_FRACTION: f32 = 0.3;
/// Highest hanging hand = shoulder height + this × arm length + `HANG_RAISE_FRACTION` × body height.
const HANG_ARM_FRACTION: f32 = 0.7;
/// How far the posture can raise a hanging body, as a fraction of its height.
const HANG_RAISE_FRACTION: f32 = 0.15;

/// Head radius = this × height above the shoulders - `NECK_FRACTION` × body height.
const HEAD_RADIUS_FRACTION: f32 = 0.52;
const NECK_FRACTION: f32 = 0.045;

/// The smallest human ratios of leg length to foot length, and to trunk length.
const MIN_LEG_TO_FOOT: f32 = 3.0;
const MIN_LEG_TO_TRUNK: f32 = 1.4;

/// Joint positions of a person 1.8 tall, as right, up and forward: pelvis, chest and head, then the right leg and arm.
const HUMAN_HEIGHT: f32 = 1.8;
const HUMAN_TRUNK: [[f32; 3]; 3] = [[0.0, 0.92, 0.0], [0.0, 1.09, 0.0], [0.0, 1.55, 0.0]];
const HUMAN_LEG: [[f32; 3]; 3] = [[0.1, 0.92, 0.0], [0.1, 0.505, 0.04], [0.1, 0.09, 0.0]];
const HUMAN_ARM: [[f32; 3]; 3] = [[0.19, 1.45, 0.0], [0.19, 1.16, 0.0], [0.19, 0.89, 0.0]];
/// How far ahead of the ankle its heel and the tip of its toe are.
const HUMAN_SOLE: [f32; 2] = [-0.055, 0.19];

/// What a [`Figure`](super::Figure) needs to know about a skeleton.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FigureRig {
    pub(super) axes: Axes,
    pub(super) rest: Joints,
    pub(super) soles: [LegRig; 2],
    pub(super) legs: [LimbRig; 2],
    pub(super) arms: [LimbRig; 2],
    pub(super) skeleton: Skeleton,
}

/// An arm or a leg.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct LimbRig {
    pub joints: [Joint; 3],
    /// Of the upper and the lower bone.
    pub lengths: [f32; 2],
    /// The axis that it folds about, in the upper bone's space.
    pub hinge: Vec3,
    /// In the hand's or foot's local space: the direction of the fingers or toes, the normal of the back of the hand or
    /// top of the foot, and the position of the palm or toe tip.
    pub pointing: Vec3,
    pub back: Vec3,
    pub contact: Vec3,
}

impl LimbRig {
    /// The directions and `contact` are in the root's space.
    fn new(rest: &Joints, joints: [Joint; 3], [hinge, pointing, back, contact]: [Vec3; 4]) -> Self {
        let [upper, lower, last] = joints.map(|joint| rest[joint]);
        let [pointing, back, contact] = [pointing, back, contact].map(|vector| last.rotation.conjugate() * vector);
        let lengths = [upper.position.distance(lower.position), lower.position.distance(last.position)];
        Self { joints, lengths, hinge: upper.rotation.conjugate() * hinge, pointing, back, contact }
    }

    fn leg(axes: &Axes, rest: &Joints, joints: [Joint; 3], sole: &LegRig, toe_tip: f32) -> Self {
        let (up, toe) = (axes.up(), rest[joints[2]].rotation * sole.sole()[1]);
        let (pointing, tip) = (heading(toe, up).unwrap_or(axes.forward()), toe + flatten(toe, up) * (toe_tip - 1.0));
        Self::new(rest, joints, [rest[joints[0]].rotation * sole.hinge(), pointing, up, tip])
    }

    /// Assumes that a resting palm faces down or toward the body.
    fn arm(axes: &Axes, rest: &Joints, joints: [Joint; 3], outward: Vec3) -> Self {
        let [shoulder, elbow, wrist] = joints.map(|joint| rest[joint].position);
        let [upper, lower] = [elbow - shoulder, wrist - elbow].map(Vec3::normalize);
        let fold = if upper.cross(lower).length() > MIN_ELBOW_BEND_SIN { lower } else { axes.forward() };
        let back = heading(axes.up() + outward, lower).unwrap_or_else(|| lower.any_orthonormal_vector());
        let palm = (lower * PALM_LENGTH - back * PALM_DEPTH) * elbow.distance(wrist);
        Self::new(rest, joints, [upper.cross(fold).normalize_or(outward), lower, back, palm])
    }

    pub fn length(&self) -> f32 {
        self.lengths[0] + self.lengths[1]
    }

    pub fn is_leg(&self) -> bool {
        Joint::LEGS.contains(&self.joints)
    }

    /// Where the palm or the tip of the toe is.
    pub fn contact_in(&self, joints: &Joints) -> Vec3 {
        joints[self.joints[2]].transform_point(self.contact)
    }
}

impl FigureRig {
    /// Builds a rig from a root-space pose that stands flat on the floor and faces forward, with its arms out or down.
    /// `toes` are the left and right toe joints. Bones may have any local axes.
    pub fn from_rest(axes: &Axes, rest: &Joints, toes: [impl Into<Vec3>; 2]) -> Result<Self, Error> {
        rest.0.iter().try_for_each(|joint| Nested.check("rest", joint))?;
        let rest = Joints(rest.0.map(|joint| Pose::new(joint.position, joint.rotation.normalize())));
        let is_apart = |pair: &[Joint]| rest[pair[0]].position.distance(rest[pair[1]].position) > 1e-6;
        require(Joint::ARMS.iter().all(|arm| arm.windows(2).all(is_apart)), "rest", "three distinct joints in an arm")?;
        let across = rest[Joint::RightHip].position - rest[Joint::LeftHip].position;
        require(across.dot(axes.right()) >= 0.0, "rest", "facing forward, with its left hip on the left")?;
        require(rest.shoulders().distance(rest.hips()) > 1e-6, "rest", "a trunk between its hips and shoulders")?;

        let toes = toes.map(Into::into);
        let sole = |side: usize| LegRig::from_rest(axes, &leg_pose(&rest, side), toes[side]);
        let soles = [sole(0)?, sole(1)?];
        let legs = [0, 1].map(|side| LimbRig::leg(axes, &rest, Joint::LEGS[side], &soles[side], TOE_TIP));
        let arms = [0, 1].map(|side| LimbRig::arm(axes, &rest, Joint::ARMS[side], axes.right() * sign_of(side)));
        let mut bones = Bones::<Pose>::default();
        for bone in Bone::ALL {
            let joint = Joint::ALL.into_iter().find(|joint| joint.bone() == bone);
            bones[bone] = joint.map_or(bones[bone.parent().unwrap_or(bone)], |joint| rest[joint]);
        }
        let skeleton = Skeleton::new(&bones, &to_neutral(axes, &rest, &legs, &arms));
        Ok(Self { axes: *axes, rest, soles, legs, arms, skeleton })
    }

    /// As [`from_rest`](Self::from_rest), from the whole humanoid, whose spine, neck, collar bones and toes an
    /// animation set also moves. For a bone that the skeleton lacks, repeat its parent's pose.
    pub fn from_bones(axes: &Axes, rest: &Bones, toes: [impl Into<Vec3>; 2]) -> Result<Self, Error> {
        rest.0.iter().try_for_each(|bone| Nested.check("rest", bone))?;
        let rest = Bones(rest.0.map(|bone| Pose::new(bone.position, bone.rotation.normalize())));
        let rig = Self::from_rest(axes, &Joints::from_fn(|joint| rest[joint.bone()]), toes)?;
        Ok(Self { skeleton: Skeleton::new(&rest, &to_neutral(axes, &rig.rest, &rig.legs, &rig.arms)), ..rig })
    }

    /// A person of this height, for a game with no skeleton. At 1.8 it has the sizes of the default
    /// [`LimbConfig`]. Its bones have no rotation at rest, and its arms hang down.
    pub fn human(axes: &Axes, height: f32) -> Result<Self, Error> {
        ABOVE_ZERO.check("height", &height)?;
        Self::person(axes, [HUMAN_TRUNK, HUMAN_LEG, HUMAN_ARM], height / HUMAN_HEIGHT)
    }

    /// A person with these sizes, for a game that only wants [limb targets](super::FigureOutput::limbs) for its own IK.
    pub fn from_sizes(axes: &Axes, sizes: &LimbConfig) -> Result<Self, Error> {
        sizes.validate()?;
        require(sizes.shoulder_height > sizes.hip_height, "climb.limbs.shoulder_height", "over `hip_height`")?;
        let (defaults, scale) = (LimbConfig::DEFAULT, sizes.hip_height / LimbConfig::DEFAULT.hip_height);
        let shoulder = sizes.shoulder_height / scale;
        let stretch = (shoulder - defaults.hip_height) / (defaults.shoulder_height - defaults.hip_height);
        let trunk = HUMAN_TRUNK.map(|[x, y, z]| [x, defaults.hip_height + (y - defaults.hip_height) * stretch, z]);
        let leg = HUMAN_LEG.map(|[_, y, z]| [0.5 * sizes.hip_width / scale, y, z]);
        let under_shoulder = |y: f32| (defaults.shoulder_height - y) * sizes.arm_reach / (defaults.arm_reach * scale);
        let arm = HUMAN_ARM.map(|[_, y, z]| [0.5 * sizes.shoulder_width / scale, shoulder - under_shoulder(y), z]);
        Self::person(axes, [trunk, leg, arm], scale)
    }

    fn person(axes: &Axes, [spine, leg, arm]: [[[f32; 3]; 3]; 3], scale: f32) -> Result<Self, Error> {
        let place = |[right, up, forward]: [f32; 3], side: usize| {
            (axes.right() * (right * sign_of(side)) + axes.up() * up + axes.forward() * forward) * scale
        };
        let (mut rest, trunk) = (Joints::<Pose>::default(), [Joint::Pelvis, Joint::Chest, Joint::Head]);
        for (side, bone) in [0, 1].into_iter().flat_map(|side| (0..3).map(move |bone| (side, bone))) {
            rest[trunk[bone]] = Pose::at(place(spine[bone], side));
            rest[Joint::LEGS[side][bone]] = Pose::at(place(leg[bone], side));
            rest[Joint::ARMS[side][bone]] = Pose::at(place(arm[bone], side));
        }
        let [heel, toe] = HUMAN_SOLE.map(|ahead| place([0.0, -HUMAN_LEG[2][1], ahead], 0));
        let rig = Self::from_rest(axes, &rest, Joint::LEGS.map(|[.., ankle]| rest[ankle].position + toe))?;
        Ok(rig.with_legs([rig.soles[0].with_sole(heel, toe)?, rig.soles[1].with_sole(heel, toe)?]))
    }

    /// Overrides the left and right soles and knee hinges. Each sole's toe is then also its contact point on a wall.
    #[must_use]
    pub fn with_legs(self, soles: [LegRig; 2]) -> Self {
        let legs = [0, 1].map(|side| LimbRig::leg(&self.axes, &self.rest, Joint::LEGS[side], &soles[side], 1.0));
        Self { soles, legs, ..self }
    }

    /// The rest pose, in the root's space.
    pub fn rest(&self) -> &Joints {
        &self.rest
    }

    /// The left and right legs, as the foot solver has them.
    pub fn legs(&self) -> &[LegRig; 2] {
        &self.soles
    }

    /// Where the left and right palms of a pose are.
    pub fn palms(&self, joints: &Joints) -> [Vec3; 2] {
        self.arms.map(|arm| arm.contact_in(joints))
    }

    /// Where the heel and toe of its left and right soles are.
    pub fn soles(&self, joints: &Joints) -> [[Vec3; 2]; 2] {
        [0, 1].map(|side| self.soles[side].sole().map(|end| joints[Joint::LEGS[side][2]].transform_point(end)))
    }

    /// `climb` with this figure's sizes, in a capsule of `body_height`. Short arms hang the body higher under a ledge,
    /// and the highest ledge that can be caught stays the same, so a level is as playable with any model.
    #[must_use]
    pub fn fit(&self, mut climb: ClimbConfig, body_height: f32) -> ClimbConfig {
        climb.limbs = self.sizes(climb.limbs);
        let highest =
            climb.limbs.shoulder_height + HANG_ARM_FRACTION * climb.limbs.arm_reach + HANG_RAISE_FRACTION * body_height;
        let lost = (climb.ledge.hang_height - highest).max(0.0);
        climb.ledge.hang_height -= lost;
        climb.ledge.catch_height += lost;
        climb
    }

    /// `limbs`, scaled to this figure.
    pub(super) fn sizes(&self, mut limbs: LimbConfig) -> LimbConfig {
        let usable_length = |limb: &LimbRig, fraction: f32| limb.length() + fraction * limb.contact.length();
        let width =
            |[[left, ..], [right, ..]]: [[Joint; 3]; 2]| self.rest[left].position.distance(self.rest[right].position);
        let (arm_reach, leg_reach) =
            (usable_length(&self.arms[0], HAND_LENGTH_FRACTION), usable_length(&self.legs[0], FOOT_LENGTH_FRACTION));
        let (size, up) = ((arm_reach / limbs.arm_reach).min(leg_reach / limbs.leg_reach), self.axes.up());
        (limbs.stride, limbs.lift) = (limbs.stride * size, limbs.lift * size);
        (limbs.shoulder_height, limbs.shoulder_width) = (self.rest.shoulders().dot(up), width(Joint::ARMS));
        (limbs.hip_height, limbs.hip_width) = (self.rest.hips().dot(up), width(Joint::LEGS));
        (limbs.arm_reach, limbs.leg_reach) = (arm_reach, leg_reach);
        limbs
    }

    /// Whether the skeleton has a bone for `joint`, rather than a copy of its parent.
    pub(super) fn has(&self, joint: Joint) -> bool {
        joint.parent().is_none_or(|parent| self.rest[parent] != self.rest[joint])
    }

    /// Body size, as the leg length of a normally proportioned person. It exceeds `leg_length` for a cartoon whose legs
    /// are short for its feet or trunk.
    pub(super) fn body_size(&self) -> f32 {
        let trunk = self.rest.shoulders().distance(self.rest.hips());
        self.leg_length().max(MIN_LEG_TO_FOOT * self.soles[0].foot_length()).max(MIN_LEG_TO_TRUNK * trunk)
    }

    /// Estimated for a body of this height: everything above the shoulders is head, less a neck.
    pub(super) fn head_radius(&self, height: f32) -> f32 {
        (HEAD_RADIUS_FRACTION * (height - self.rest.shoulders().dot(self.axes.up())) - NECK_FRACTION * height).max(0.0)
    }

    pub(super) fn leg_length(&self) -> f32 {
        self.legs[0].length().min(self.legs[1].length())
    }
}

/// Each bone's rotation from its rest pose to the neutral one: limbs straight down, knees folding back, elbows folding
/// forward, and palms in.
fn to_neutral(axes: &Axes, rest: &Joints, legs: &[LimbRig; 2], arms: &[LimbRig; 2]) -> Bones<Quat> {
    let (down, mut turns) = (-axes.up(), Bones::<Quat>::default());
    let hang = |along: Vec3, across: Vec3, neutral: Vec3| {
        axes.orient(neutral, down) * axes.orient(across, along.normalize_or(down)).conjugate()
    };
    for (limbs, fold) in [(legs, -axes.forward()), (arms, axes.forward())] {
        for limb in limbs {
            let hinge = rest[limb.joints[0]].rotation * limb.hinge;
            for pair in limb.joints.windows(2) {
                turns[pair[0].bone()] = hang(rest[pair[1]].position - rest[pair[0]].position, hinge, down.cross(fold));
            }
        }
    }
    for (side, arm) in arms.iter().enumerate() {
        let [pointing, back] = [arm.pointing, arm.back].map(|axis| rest[arm.joints[2]].rotation * axis);
        turns[arm.joints[2].bone()] = hang(pointing, back, axes.right() * sign_of(side));
    }
    turns
}

/// -1 for the left side, and 1 for the right.
pub(super) fn sign_of(side: usize) -> f32 {
    if side == 0 { -1.0 } else { 1.0 }
}

pub(super) fn leg_pose(joints: &Joints, side: usize) -> LegPose {
    let [thigh, shin, foot] = Joint::LEGS[side].map(|joint| joints[joint]);
    LegPose::new(thigh, shin.position, foot)
}
