//! How the figure holds itself inside its capsule: close to a wall, stretched under a lip, and crouched over one.

use super::climber::Climber;
use super::state::{Hang, Lip, Mode, Then, Transit};
use super::{ClimbConfig, ClimbState};
use crate::body::BodyConfig;
use crate::event::Move;
use crate::math::{arc, asin, cos, degrees, lerp, share_between, sin, sqrt};
use crate::smoothing::{Spring, approach, ease};
use crate::space::Pose;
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
pub(super) struct Figure {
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
}

impl ClimbState {
    /// The heights of the hips and shoulders, which a crouch lowers.
    fn joint_heights(&self, body: &BodyConfig, config: &ClimbConfig) -> [f32; 2] {
        [config.limbs.hip_height, config.limbs.shoulder_height]
            .map(|height| height * self.capsule.height / body.capsule.height)
    }

    pub(super) fn figure(&self, body: &BodyConfig, config: &ClimbConfig) -> Figure {
        let (root, [hip_height, shoulder_height]) = (self.root(body, config), self.joint_heights(body, config));
        let [up, forward, right] =
            [body.axes.up(), body.axes.forward(), body.axes.right()].map(|axis| root.rotation * axis);
        let bend = self.carriage.bend.value;
        let (offset, spine) = (forward * bend.x + up * bend.y, up * cos(bend.z) + forward * sin(bend.z));
        let hips = root.position + up * hip_height + offset;
        let posture = Posture { offset, rotation: arc(up, spine), weight: ease(self.carriage.weight) };
        Figure { root, up, forward, right, hips, shoulders: hips + spine * (shoulder_height - hip_height), posture }
    }
}

impl Climber<'_> {
    pub fn move_posture(&mut self, dt: f32) {
        let (goal, fade_time) = (self.posture_goal(), self.config.limbs.fade_time);
        let (slop, carriage) = (self.scene.slop, &mut self.state.carriage);
        if goal.is_none() && carriage.is_neutral() {
            return;
        }
        carriage.bend.step(goal.unwrap_or_default(), HALF_LIFE * fade_time, dt);
        // The weight lasts for as long as there is anything to apply.
        let is_bent = carriage.bend.value.truncate().length() > 0.1 * slop || carriage.bend.value.z.abs() > 1e-3;
        let least = if is_bent { f32::MIN_POSITIVE } else { 0.0 };
        carriage.weight = approach(carriage.weight, f32::from(goal.is_some()), dt / fade_time).max(least);
        if carriage.is_neutral() {
            *carriage = Carriage::default();
        }
    }

    fn posture_goal(&self) -> Option<Vec3> {
        match self.state.mode {
            _ if !self.config.limbs.enabled => None,
            Mode::Hang(Hang { lip, braced, .. }) => Some(self.under_lip(self.to_lip(&lip), braced)),
            Mode::Transit(Transit { lip: Some(lip), kind, .. }) => {
                let (to_lip, facing) = (self.to_lip(&lip), share_between(-0.5, 0.9, self.forward().dot(lip.inward)));
                Some(self.over_lip(to_lip, kind == Move::Vault) * ease(facing))
            }
            Mode::Wall(_) | Mode::Transit(Transit { then: Then::Wall(_), .. }) => {
                Some(self.against_wall(self.wall_distance(), CHEST_GAP[0], 1.0, true))
            }
            _ => None,
        }
    }

    /// From the root to a lip: inward (x) and up (y).
    pub fn to_lip(&self, lip: &Lip) -> Vec2 {
        let offset = lip.point - self.state.root(self.scene.body, self.config).position;
        Vec2::new(offset.dot(lip.inward), offset.dot(self.state.up))
    }

    /// The chest is brought in as far as the head has room. All that stands above the shoulders counts as head.
    fn against_wall(&self, distance: f32, chest_gap: f32, head_share: f32, is_braced: bool) -> Vec3 {
        let (limbs, radius) = (&self.config.limbs, self.state.capsule.radius);
        let [hip_height, shoulder_height] = self.state.joint_heights(self.scene.body, self.config);
        let trunk = (shoulder_height - hip_height).max(self.scene.slop);
        let head = 0.5 * head_share * (self.state.capsule.height - shoulder_height).max(0.0);
        let chest_gap = chest_gap * limbs.arm_reach;
        let hip_gap = if is_braced { HIP_GAP * limbs.leg_reach } else { chest_gap }.max(1.1 * limbs.hip_width);
        let shift = (distance - hip_gap).clamp(0.0, 0.6 * radius);
        let hip_gap = (distance - shift).min(self.wall_distance()).max(radius.min(hip_gap));
        let lean = ((hip_gap - chest_gap) / trunk).min((hip_gap - head) / (trunk + head));
        Vec3::new(shift, 0.0, asin(lean.clamp(-0.5, 0.5)))
    }

    /// The same, and raised until the hands reach.
    fn under_lip(&self, to_lip: Vec2, is_braced: bool) -> Vec3 {
        let [hip_height, shoulder_height] = self.state.joint_heights(self.scene.body, self.config);
        // What of the head is over the lip needs no room.
        let head_under_lip = share_between(shoulder_height, self.state.capsule.height, to_lip.y);
        let bend = self.against_wall(to_lip.x, CHEST_GAP[1], head_under_lip, is_braced);
        let shoulders =
            Vec2::new(bend.x, hip_height) + Vec2::new(sin(bend.z), cos(bend.z)) * (shoulder_height - hip_height);
        let (arm, to_hold) = (HANGING_ARM * self.config.limbs.arm_reach, to_lip + Vec2::X * self.fist() - shoulders);
        let rise = to_hold.y - sqrt(arm * arm - to_hold.x * to_hold.x).max(0.5 * arm);
        bend.with_y(rise.clamp(0.0, 0.25 * self.state.capsule.height))
    }

    /// The capsule passes over a lip at full height, and the figure folds up in the bottom of it.
    fn over_lip(&self, to_lip: Vec2, is_vault: bool) -> Vec3 {
        let [hip_height, _] = self.state.joint_heights(self.scene.body, self.config);
        let (hips_over_lip, kind) = (1.0 - to_lip.y / hip_height, usize::from(is_vault));
        let folded = Vec3::new(0.0, (CROUCH - hips_over_lip.min(1.0)).min(0.0) * hip_height, STOOP[kind]);
        let below = if is_vault { Vec3::ZERO } else { self.under_lip(to_lip, true) };
        let stood_up = share_between(0.0, STOOP_LENGTH[kind], -to_lip.x / hip_height);
        let pitch = ease(share_between(-0.45, CROUCH, hips_over_lip));
        Vec3::new(below.x * (1.0 - pitch), below.y + folded.y, lerp(below.z, folded.z, pitch)) * (1.0 - ease(stood_up))
    }
}
