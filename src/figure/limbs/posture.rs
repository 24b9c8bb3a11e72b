//! How the figure holds itself inside its capsule: close to a wall, stretched under a lip, and crouched over one.

use super::cycle::Cues;
use super::poser::Poser;
use super::support;
use crate::body::space::Pose;
use crate::figure::basis::Basis;
use crate::figure::rig::sign_of;
use crate::figure::targets::Posture;
use crate::frame::modes::Move;
use crate::math::smoothing::{Spring, approach, ease};
use crate::math::{asin, cos, degrees, inverse_lerp_clamped, lerp, power, sin, sqrt};
use crate::moves::Holds;
use crate::sense::Lip;
use core::f32::consts::FRAC_PI_2;
use glam::{Vec2, Vec3};

/// From the hips to a wall, in leg reaches: room for a bent knee.
const HIP_GAP: f32 = 0.36;
/// How much further back they are on a ladder, in leg reaches, as the knees point ahead.
const SITS_BACK: f32 = 0.05;
/// From the shoulders to a wall, to the face under a lip and to a ladder, in arm reaches.
const CHEST_GAP: [f32; 3] = [0.42, 0.3, 0.5];
/// How straight a hanging arm is, at rest and going hand over hand, which needs slack.
const HANGING_ARM: [f32; 2] = [0.92, 0.8];
/// How high the hips pass over a lip, in hip heights, and the furthest that they sink for that: until the knees are folded.
const CROUCH: f32 = 0.42;
const MAX_SINK: f32 = 0.62;
/// The range of distances to a lip, in hip heights, over which the crouch for it blends in.
const NEARING: [f32; 2] = [1.6, 0.7];
/// How far the trunk pitches over a lip, and how far past it the figure stands up again, in hip heights.
const STOOP: f32 = degrees(70.0);
const STOOP_LENGTH: f32 = 0.65;
/// The room ahead that a whole stoop needs, in lengths of the trunk and head.
const ROOMY: f32 = 1.15;
/// How far behind the capsule's axis the hips are as they pass over it, in hip heights, so the hands stay under the chest.
const HIPS_BACK: f32 = 0.14;
/// The posture's half-life, as a share of the limbs' fade time.
const HALF_LIFE: f32 = 0.22;
/// The same after a move, as the body straightens up in its own time.
const STRAIGHTENING: f32 = 0.45;
/// How far a critically damped spring is behind a steady goal, in half-lives.
const SPRING_LAG: f32 = 1.19;
/// A shift, in hip heights, and a pitch, in radians, that are too small to see.
const UNSEEN: [f32; 2] = [2e-4, 1e-3];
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

/// The posture in the root's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Carriage {
    /// The hips' shift forward (x) and up (y), and the trunk's forward pitch (z).
    pub bend: Spring<Vec3>,
    /// The trunk's roll to the right.
    pub roll: Spring<f32>,
    /// The hips' shift to the right (x), and the trunk's yaw to the right (y).
    pub aside: Spring<Vec3>,
    pub weight: f32,
    /// From 0 to 1: how far the hips are put just there, whatever the animation and the drawn root do.
    pub exactness: f32,
    /// From 0 to 1: how far the trunk is a game's clip's, which has its own curve and sway.
    pub played: f32,
}

/// The posed figure, in world space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trunk {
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

    /// Pitch, yaw and roll.
    pub fn angles(&self) -> Vec3 {
        Vec3::new(self.bend.value.z, self.aside.value.y, self.roll.value)
    }

    /// Goes to a key pose's `hips` and `angles`. It keeps their velocities, for when that ends.
    pub(super) fn take(&mut self, poser: &Poser, hips: Vec3, angles: Vec3, dt: f32) {
        let shift = poser.basis.parts(hips - poser.root.position) - Vec3::Y * joint_heights(poser)[0];
        let rate = if self.exactness == 1.0 { 1.0 / dt } else { 0.0 };
        let moved = |from: Spring<Vec3>, value: Vec3| Spring { value, velocity: (value - from.value) * rate };
        *self = Self {
            bend: moved(self.bend, Vec3::new(shift.z, shift.y, angles.x)),
            aside: moved(self.aside, Vec3::new(shift.x, angles.y, 0.0)),
            roll: Spring { value: angles.z, velocity: (angles.z - self.roll.value) * rate },
            weight: approach(self.weight, 1.0, dt / poser.sizes.fade_time).max(f32::MIN_POSITIVE),
            exactness: 1.0,
            ..*self
        };
    }

    /// Springs to a clip's `cues`, or else to the posture for what is held.
    pub(super) fn follow(&mut self, poser: &Poser, cues: Option<&Cues>, dt: f32) {
        let (shift, angles) = cues.map_or((Vec3::ZERO, Vec3::ZERO), |cues| (cues.shift, cues.angles));
        let furthest = MAX_HIP_SHIFT * poser.capsule.radius;
        let cued = cues.map(|_| Vec3::new(shift.z.clamp(-furthest, furthest), shift.y, angles.x));
        let (goal, fade_time) = (cued.or_else(|| goal(poser)), poser.sizes.fade_time);
        if goal.is_none() && self.is_neutral() {
            return;
        }
        let half_life = fade_time * if goal.is_some() { HALF_LIFE } else { STRAIGHTENING };
        let bend = goal.map(|bend| ducked(poser, bend)).unwrap_or_default();
        let posed = Trunk::new(poser, &Self { bend: Spring { value: bend, ..self.bend }, ..Self::default() });
        let support = poser.basis.parts(support::shift(poser, [posed.hips, posed.shoulders]));
        let shift = shift + support;
        self.bend.step(bend + Vec3::new(support.z, support.y, 0.0), half_life, dt);
        self.roll.step(angles.z, half_life, dt);
        self.aside.step(Vec3::new(shift.x, angles.y, 0.0), half_life, dt);
        self.exactness = approach(self.exactness, 0.0, dt / fade_time);
        // The weight lasts for as long as there is anything to apply.
        let bend = self.bend.value;
        let is_bent = bend.with_z(self.aside.value.x).length() > UNSEEN[0] * poser.sizes.hip_height
            || self.angles().length() > UNSEEN[1];
        let least = if is_bent { f32::MIN_POSITIVE } else { 0.0 };
        self.weight = approach(self.weight, f32::from(goal.is_some()), dt / fade_time).max(least);
        if self.is_neutral() {
            *self = Self::default();
        }
    }
}

impl Trunk {
    /// A limb's shoulder or hip, and its reach. Limbs are numbered left hand, right hand, left foot, right foot.
    pub fn joint(&self, poser: &Poser, limb: usize) -> (Vec3, f32) {
        let (spine, width, reach) = match limb < 2 {
            true => (self.shoulders, poser.sizes.shoulder_width, poser.sizes.arm_reach),
            false => (self.hips, poser.sizes.hip_width, poser.sizes.leg_reach),
        };
        (spine + self.posture.rotation * self.right * (sign_of(limb % 2) * 0.5 * width), reach)
    }

    pub fn new(poser: &Poser, carriage: &Carriage) -> Self {
        let (root, Basis { up, forward, right }) = (poser.root, poser.basis);
        let [hip_height, shoulder_height] = joint_heights(poser);
        let (bend, angles, basis) = (carriage.bend.value, carriage.angles(), poser.basis);
        let offset = forward * bend.x + up * bend.y + right * carriage.aside.value.x;
        let rotation = basis.pitch(angles.x) * basis.roll(angles.z) * basis.yaw(angles.y);
        let (hips, spine, trunk) =
            (root.position + up * hip_height + offset, rotation * up, shoulder_height - hip_height);
        let posture = Posture { offset, rotation, weight: ease(carriage.weight), crouch: poser.crouch };
        Self { root, up, forward, right, hips, shoulders: hips + spine * trunk, posture }
    }
}

/// The heights of the hips and shoulders, which a crouch lowers together.
fn joint_heights(poser: &Poser) -> [f32; 2] {
    let sizes = &poser.sizes;
    [sizes.hip_height, sizes.shoulder_height].map(|height| height - sizes.hip_height * poser.crouch)
}

fn goal(poser: &Poser) -> Option<Vec3> {
    match poser.holds {
        Holds::Ledge { lip, braced, .. } => Some(under_lip(poser, poser.to_lip(&lip), braced)),
        Holds::Crossing { lip, action } => {
            let facing = inverse_lerp_clamped(FACING_LIP[0], FACING_LIP[1], poser.basis.forward.dot(lip.inward));
            // A body that goes down the far side turns round on the top, and stays down while it does.
            let facing = if matches!(action, Move::Cross | Move::ClimbDown) { 1.0 } else { facing };
            Some(over_lip(poser, coming_to(poser, lip), action) * ease(facing))
        }
        Holds::Wall { .. } => {
            Some(against_wall(poser, poser.room, CHEST_GAP[2 * usize::from(poser.is_on_a_ladder)], 1.0, true))
        }
        Holds::None | Holds::At { .. } => None,
    }
}

/// A crouched or tucked body keeps its head in its capsule: by stooping where it has room, and else by sinking.
fn ducked(poser: &Poser, bend: Vec3) -> Vec3 {
    let (limbs, capsule) = (poser.sizes, poser.capsule);
    let (stature, trunk_and_head) = (1.0 - poser.crouch, poser.standing_height - limbs.hip_height);
    if stature == 1.0 {
        return bend;
    }
    let has_room = matches!(poser.holds, Holds::Crossing { .. }) && poser.room > trunk_and_head;
    let pitch = if has_room { bend.z.max(FRAC_PI_2 - asin(stature)) } else { bend.z };
    let headroom = capsule.height - limbs.hip_height * stature - trunk_and_head * cos(pitch);
    Vec3::new(bend.x, bend.y.min(headroom), pitch)
}

/// Lag compensation: the offset to the lip from where the body will be once the springs have caught up.
fn coming_to(poser: &Poser, lip: Lip) -> Vec2 {
    let lag = SPRING_LAG * HALF_LIFE * poser.sizes.fade_time;
    poser.to_lip(&Lip { point: lip.point - poser.velocity * lag, ..lip })
}

/// From 0 to 1, as a body comes to a lip and goes from it.
fn nearness(poser: &Poser, to_lip: Vec2) -> f32 {
    let ahead = to_lip.x / poser.sizes.hip_height;
    ease(inverse_lerp_clamped(NEARING[0], NEARING[1], ahead)) * ease(inverse_lerp_clamped(-STOOP_LENGTH, 0.0, ahead))
}

/// The chest is brought in as far as the head has room. All that stands above the shoulders counts as head.
fn against_wall(poser: &Poser, distance: f32, chest_gap: f32, head_share: f32, is_braced: bool) -> Vec3 {
    let (limbs, radius) = (poser.sizes, poser.capsule.radius);
    let [hip_height, shoulder_height] = joint_heights(poser);
    let trunk = (shoulder_height - hip_height).max(UNSEEN[0] * hip_height);
    let head = 0.5 * head_share * (poser.capsule.height - shoulder_height).max(0.0);
    let chest_gap = chest_gap * limbs.arm_reach;
    let hip_gap = if is_braced { HIP_GAP * limbs.leg_reach } else { chest_gap }.max(PELVIS_DEPTH * limbs.hip_width);
    let shift = (distance - hip_gap).clamp(0.0, MAX_HIP_SHIFT * radius);
    let back = (SITS_BACK * limbs.leg_reach).min(MAX_HIP_SHIFT * radius) * f32::from(poser.is_on_a_ladder);
    let (shift, hip_gap) = (shift - back, (distance - shift).min(poser.wall_distance).max(radius.min(hip_gap)) + back);
    let lean = ((hip_gap - chest_gap) / trunk).min((hip_gap - head) / (trunk + head));
    Vec3::new(shift, 0.0, asin(lean.clamp(-MAX_LEAN, MAX_LEAN)))
}

/// The same, and raised until the hands reach.
fn under_lip(poser: &Poser, to_lip: Vec2, is_braced: bool) -> Vec3 {
    let [hip_height, shoulder_height] = joint_heights(poser);
    // The part of the head that is above the lip needs no clearance.
    let head_under_lip = inverse_lerp_clamped(shoulder_height, poser.capsule.height, to_lip.y);
    let bend = against_wall(poser, to_lip.x, CHEST_GAP[1], head_under_lip, is_braced);
    let shoulders =
        Vec2::new(bend.x, hip_height) + Vec2::new(sin(bend.z), cos(bend.z)) * (shoulder_height - hip_height);
    let (arm, to_hold) = (
        lerp(HANGING_ARM[0], HANGING_ARM[1], poser.on_wall.x.abs()) * poser.sizes.arm_reach,
        to_lip + Vec2::X * poser.fist() - shoulders,
    );
    let rise = to_hold.y - sqrt(arm * arm - to_hold.x * to_hold.x).max(MIN_ARM_RISE * arm);
    // Under a lip that is overhead there is no room to rise.
    let is_beside = inverse_lerp_clamped(0.5, 1.0, to_lip.x / poser.capsule.radius);
    bend.with_y(rise.clamp(0.0, MAX_RAISE * poser.capsule.height) * is_beside)
}

/// The capsule passes over a lip at full height, and the trunk folds up in the bottom of it.
fn over_lip(poser: &Poser, to_lip: Vec2, action: Move) -> Vec3 {
    let [hip_height, _] = joint_heights(poser);
    let hips_over_lip = 1.0 - to_lip.y / hip_height;
    // With a wall ahead there is less room to fold into, and the figure comes up more upright.
    let limbs = poser.sizes;
    let trunk_and_head = poser.standing_height - limbs.hip_height;
    let room = poser.room + HIPS_BACK * hip_height - 0.5 * CHEST_GAP[1] * limbs.arm_reach;
    let stoop = STOOP * power(inverse_lerp_clamped(0.0, ROOMY * trunk_and_head, room), 2);
    // The capsule arcs well over a thin top, and the body must stay down for its hands to reach that.
    let arc = (hips_over_lip - 1.0).max(0.0) * f32::from(action == Move::Cross);
    let sink = (CROUCH - hips_over_lip).clamp(-MAX_SINK - arc, 0.0) * hip_height * sqrt(stoop / STOOP);
    let (folded, below) = (Vec3::new(-HIPS_BACK * hip_height, sink, stoop), under_lip(poser, to_lip, true));
    let near = if matches!(action, Move::Cross | Move::ClimbDown) { 1.0 } else { nearness(poser, to_lip) };
    let pitch = ease(inverse_lerp_clamped(PITCH_FROM, CROUCH, hips_over_lip));
    Vec3::new(lerp(below.x, folded.x, pitch), below.y + folded.y, lerp(below.z, folded.z, pitch)) * near
}
