//! How the figure holds itself inside its capsule: close to a wall, stretched under a lip, and crouched over one.

use super::poser::Poser;
use crate::body::BodyConfig;
use crate::math::{arc, asin, cos, degrees, lerp, share_between, sin, sqrt};
use crate::modes::Move;
use crate::motion::Placement;
use crate::moves::Holds;
use crate::smoothing::{Spring, approach, ease};
use crate::space::{Capsule, Pose};
use crate::tuning::LimbConfig;
use glam::{Quat, Vec2, Vec3};

/// From the hips to a wall, in leg reaches: room for a bent knee.
const HIP_GAP: f32 = 0.36;
/// From the shoulders to a wall and to the face under a lip, in arm reaches.
const CHEST_GAP: [f32; 2] = [0.42, 0.3];
/// How straight a hanging arm is.
const HANGING_ARM: f32 = 0.92;
/// How high the hips pass over a lip, in hip heights.
const CROUCH: f32 = 0.42;
/// How far the trunk pitches over a lip in a mantle and in a vault.
const STOOP: [f32; 2] = [degrees(62.0), degrees(48.0)];
/// How far past a lip the figure stands up again after a mantle and a vault, in hip heights.
const STOOP_LENGTH: [f32; 2] = [0.65, 1.0];
/// The posture's half-life, as a share of the limbs' fade time.
const HALF_LIFE: f32 = 0.22;
/// A shift, in slops, and a pitch, in radians, that are too small to see.
const UNSEEN: [f32; 2] = [0.1, 1e-3];
/// The cosines between which a body that turns to face a lip takes up its posture: from 120 degrees to 26.
const FACING_LIP: [f32; 2] = [-0.5, 0.9];
/// The least gap from the hips to a wall, in hip widths: the depth of the pelvis.
const PELVIS_DEPTH: f32 = 1.1;
/// The most that the hips go toward a wall, in radii, so that they stay inside the collider.
const MAX_HIP_SHIFT: f32 = 0.6;
/// The sine of the most that the trunk leans to or from a wall: 30 degrees.
const MAX_LEAN: f32 = 0.5;
/// The least height of a hanging hand over its shoulder, in arms, and the most that the figure is raised, in heights.
const MIN_ARM_RISE: f32 = 0.5;
const MAX_RAISE: f32 = 0.25;
/// How far the hips are under a lip when the trunk starts to pitch over it, in hip heights: with the lip at the chest.
const PITCH_FROM: f32 = -0.45;

/// How to carry the hips and trunk so that the limbs reach their targets. A game with climbing clips can ignore it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Posture {
    /// Add this to the pelvis of a figure that stands at the root.
    pub offset: Vec3,
    /// Turn the pelvis by this, about the middle of the hips. It multiplies the bone's world rotation on the left.
    pub rotation: Quat,
    /// From 0 to 1: how far to blend the trunk out of its walking animation first. The other two need no weighting.
    pub weight: f32,
}

/// The posture in the root's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Carriage {
    /// The hips' shift forward (x) and up (y), and the trunk's forward pitch (z).
    pub bend: Spring<Vec3>,
    pub weight: f32,
}

/// The posed figure, in world space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trunk {
    pub root: Pose,
    pub up: Vec3,
    pub forward: Vec3,
    pub right: Vec3,
    pub hips: Vec3,
    pub shoulders: Vec3,
    pub posture: Posture,
}

impl Carriage {
    pub fn is_neutral(&self) -> bool {
        self.weight == 0.0
    }

    pub fn follow(&mut self, poser: &Poser, dt: f32) {
        let (goal, fade_time) = (goal(poser), poser.senses.tuning.limbs.fade_time);
        if goal.is_none() && self.is_neutral() {
            return;
        }
        self.bend.step(goal.unwrap_or_default(), HALF_LIFE * fade_time, dt);
        // The weight lasts for as long as there is anything to apply.
        let bend = self.bend.value;
        let is_bent = bend.truncate().length() > UNSEEN[0] * poser.senses.slop || bend.z.abs() > UNSEEN[1];
        let least = if is_bent { f32::MIN_POSITIVE } else { 0.0 };
        self.weight = approach(self.weight, f32::from(goal.is_some()), dt / fade_time).max(least);
        if self.is_neutral() {
            *self = Self::default();
        }
    }
}

impl Trunk {
    pub fn new(place: &Placement, carriage: &Carriage, body: &BodyConfig, limbs: &LimbConfig) -> Self {
        let (root, [hip_height, shoulder_height]) = (place.root(body), joint_heights(place.capsule, body, limbs));
        let [up, forward, right] =
            [body.axes.up(), body.axes.forward(), body.axes.right()].map(|axis| root.rotation * axis);
        let bend = carriage.bend.value;
        let (offset, spine) = (forward * bend.x + up * bend.y, up * cos(bend.z) + forward * sin(bend.z));
        let hips = root.position + up * hip_height + offset;
        let posture = Posture { offset, rotation: arc(up, spine), weight: ease(carriage.weight) };
        Self { root, up, forward, right, hips, shoulders: hips + spine * (shoulder_height - hip_height), posture }
    }
}

/// The heights of the hips and shoulders, which a crouch lowers.
fn joint_heights(capsule: Capsule, body: &BodyConfig, limbs: &LimbConfig) -> [f32; 2] {
    [limbs.hip_height, limbs.shoulder_height].map(|height| height * capsule.height / body.capsule.height)
}

fn goal(poser: &Poser) -> Option<Vec3> {
    match poser.holds {
        Holds::Ledge { lip, braced, .. } => Some(under_lip(poser, poser.to_lip(&lip), braced)),
        Holds::Crossing { lip, action } => {
            let facing = share_between(FACING_LIP[0], FACING_LIP[1], poser.body.forward().dot(lip.inward));
            Some(over_lip(poser, poser.to_lip(&lip), action == Move::Vault) * ease(facing))
        }
        Holds::Wall { .. } => Some(against_wall(poser, poser.senses.wall_distance(), CHEST_GAP[0], 1.0, true)),
        Holds::None | Holds::At { .. } => None,
    }
}

/// The chest is brought in as far as the head has room. All that stands above the shoulders counts as head.
fn against_wall(poser: &Poser, distance: f32, chest_gap: f32, head_share: f32, is_braced: bool) -> Vec3 {
    let (limbs, radius) = (poser.senses.tuning.limbs, poser.senses.capsule.radius);
    let [hip_height, shoulder_height] =
        joint_heights(poser.senses.capsule, poser.senses.body, poser.senses.tuning.limbs);
    let trunk = (shoulder_height - hip_height).max(poser.senses.slop);
    let head = 0.5 * head_share * (poser.senses.capsule.height - shoulder_height).max(0.0);
    let chest_gap = chest_gap * limbs.arm_reach;
    let hip_gap = if is_braced { HIP_GAP * limbs.leg_reach } else { chest_gap }.max(PELVIS_DEPTH * limbs.hip_width);
    let shift = (distance - hip_gap).clamp(0.0, MAX_HIP_SHIFT * radius);
    let hip_gap = (distance - shift).min(poser.senses.wall_distance()).max(radius.min(hip_gap));
    let lean = ((hip_gap - chest_gap) / trunk).min((hip_gap - head) / (trunk + head));
    Vec3::new(shift, 0.0, asin(lean.clamp(-MAX_LEAN, MAX_LEAN)))
}

/// The same, and raised until the hands reach.
fn under_lip(poser: &Poser, to_lip: Vec2, is_braced: bool) -> Vec3 {
    let [hip_height, shoulder_height] =
        joint_heights(poser.senses.capsule, poser.senses.body, poser.senses.tuning.limbs);
    // What of the head is over the lip needs no room.
    let head_under_lip = share_between(shoulder_height, poser.senses.capsule.height, to_lip.y);
    let bend = against_wall(poser, to_lip.x, CHEST_GAP[1], head_under_lip, is_braced);
    let shoulders =
        Vec2::new(bend.x, hip_height) + Vec2::new(sin(bend.z), cos(bend.z)) * (shoulder_height - hip_height);
    let (arm, to_hold) =
        (HANGING_ARM * poser.senses.tuning.limbs.arm_reach, to_lip + Vec2::X * poser.senses.fist() - shoulders);
    let rise = to_hold.y - sqrt(arm * arm - to_hold.x * to_hold.x).max(MIN_ARM_RISE * arm);
    bend.with_y(rise.clamp(0.0, MAX_RAISE * poser.senses.capsule.height))
}

/// The capsule passes over a lip at full height, and the trunk folds up in the bottom of it.
fn over_lip(poser: &Poser, to_lip: Vec2, is_vault: bool) -> Vec3 {
    let [hip_height, _] = joint_heights(poser.senses.capsule, poser.senses.body, poser.senses.tuning.limbs);
    let (hips_over_lip, kind) = (1.0 - to_lip.y / hip_height, usize::from(is_vault));
    let folded = Vec3::new(0.0, (CROUCH - hips_over_lip.min(1.0)).min(0.0) * hip_height, STOOP[kind]);
    let below = if is_vault { Vec3::ZERO } else { under_lip(poser, to_lip, true) };
    let stood_up = share_between(0.0, STOOP_LENGTH[kind], -to_lip.x / hip_height);
    let pitch = ease(share_between(PITCH_FROM, CROUCH, hips_over_lip));
    Vec3::new(below.x * (1.0 - pitch), below.y + folded.y, lerp(below.z, folded.z, pitch)) * (1.0 - ease(stood_up))
}
