//! The trunk's procedural pose inside its capsule: close to a wall, stretched under a lip, or crouched over one.

use super::context::LimbContext;
use super::cycle::Cues;
use super::support;
use crate::body::space::Pose;
use crate::figure::basis::Basis;
use crate::figure::rig::sign_of;
use crate::figure::targets::Posture;
use crate::frame::modes::Move;
use crate::math::smoothing::{Spring, approach, smoothstep, spring_lag};
use crate::math::{asin, cos, degrees, inverse_lerp_clamped, lerp, power, sin, sqrt};
use crate::moves::Holds;
use crate::sense::Lip;
use core::f32::consts::FRAC_PI_2;
use glam::{Vec2, Vec3};

/// From the hips to a wall, in leg reaches: room for a bent knee.
const HIP_GAP: f32 = 0.36;
/// How much further back they are on a ladder, in leg reaches, as the knees point ahead.
const LADDER_SIT_BACK: f32 = 0.05;
/// From the shoulders to a wall, to the face under a lip, and to a ladder, in arm reaches.
const WALL_CHEST_GAP: f32 = 0.42;
const LEDGE_CHEST_GAP: f32 = 0.3;
const LADDER_CHEST_GAP: f32 = 0.5;
/// A hanging arm's extension: at rest, and going hand over hand, which needs slack.
const HANGING_ARM: [f32; 2] = [0.92, 0.8];
/// How high the hips pass over a lip, in hip heights.
const CROUCH: f32 = 0.42;
/// The furthest that they sink for that, in hip heights: until the knees are folded.
const MAX_SINK: f32 = 0.62;
/// The range of distances to a lip, in hip heights, over which the crouch for it blends in.
const CROUCH_BLEND_RANGE: [f32; 2] = [1.6, 0.7];
/// How far the trunk pitches over a lip.
const STOOP: f32 = degrees(70.0);
/// How far past the lip the figure is upright again, in hip heights.
const STOOP_LENGTH: f32 = 0.65;
/// The space ahead that a full stoop needs, in lengths of the trunk and head.
const STOOP_SPACE: f32 = 1.15;
/// How far behind the capsule's axis the hips are over a lip, in hip heights, so that the hands stay under the chest.
const HIPS_BACK: f32 = 0.14;
/// The posture's half-life, as a fraction of the limbs' fade time.
const HALF_LIFE: f32 = 0.22;
/// The same after a move, as the body straightens up more slowly.
const RELEASE_HALF_LIFE: f32 = 0.45;
/// A shift, in hip heights, and an angle, in radians, that are too small to see.
const NEGLIGIBLE_SHIFT: f32 = 2e-4;
const NEGLIGIBLE_ANGLE: f32 = 1e-3;
/// The cosines between which the posture blends in, as the body turns to face a lip: from 120 degrees to 26.
const FACING_LIP: [f32; 2] = [-0.5, 0.9];
/// The least gap from the hips to a wall, in hip widths: the depth of the pelvis.
const PELVIS_DEPTH: f32 = 1.1;
/// The most that the hips shift toward a wall, in capsule radii, so that they stay inside the collider.
const MAX_HIP_SHIFT: f32 = 0.6;
/// The sine of the most that the trunk leans to or from a wall: 30 degrees.
const MAX_LEAN: f32 = 0.5;
/// The least height of a hanging hand over its shoulder, in arm lengths.
const MIN_ARM_RISE: f32 = 0.5;
/// The most that the figure is raised toward its hands, in capsule heights.
const MAX_RAISE: f32 = 0.25;
/// The hips' height relative to a lip when the trunk starts to pitch over it, in hip heights: with the lip at the
/// chest.
const PITCH_FROM: f32 = -0.45;

/// The trunk's smoothed posture, in root space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct TrunkPosture {
    /// The hips' offset: right, up and forward.
    pub shift: Spring<Vec3>,
    /// The trunk's Euler angles: pitch forward, and yaw and roll to the right.
    pub angles: Spring<Vec3>,
    pub weight: f32,
    /// A blend weight: at 1 the hips go exactly to this pose, whatever the animation and the drawn root do.
    pub pin_weight: f32,
    /// A blend weight: at 1 the trunk comes from a game's clip, which has its own spine curve and sway.
    pub clip_weight: f32,
}

/// A goal for the posture, in the sagittal plane.
#[derive(Clone, Copy, Default)]
struct Bend {
    /// The hips' offset.
    forward: f32,
    up: f32,
    /// The trunk's forward pitch.
    pitch: f32,
}

impl Bend {
    fn scaled(self, weight: f32) -> Self {
        Self { forward: self.forward * weight, up: self.up * weight, pitch: self.pitch * weight }
    }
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

impl TrunkPosture {
    pub fn is_neutral(&self) -> bool {
        self.weight == 0.0
    }

    /// Snaps to a key pose's `hips` and `angles`. It records their velocities, for the springs to take over when that
    /// ends.
    pub(super) fn set_from_pose(&mut self, context: &LimbContext, hips: Vec3, angles: Vec3, dt: f32) {
        let shift = context.basis.to_local(hips - context.root.position) - Vec3::Y * joint_heights(context)[0];
        let rate = if self.pin_weight == 1.0 { 1.0 / dt } else { 0.0 };
        let moved = |from: Spring<Vec3>, value: Vec3| Spring { value, velocity: (value - from.value) * rate };
        *self = Self {
            shift: moved(self.shift, shift),
            angles: moved(self.angles, angles),
            weight: approach(self.weight, 1.0, dt / context.sizes.fade_time).max(f32::MIN_POSITIVE),
            pin_weight: 1.0,
            ..*self
        };
    }

    /// Springs to a clip's `cues`, or else to the posture for what is held.
    pub(super) fn follow(&mut self, context: &LimbContext, cues: Option<&Cues>, dt: f32) {
        let (shift, angles) = cues.map_or((Vec3::ZERO, Vec3::ZERO), |cues| (cues.shift, cues.angles));
        let furthest = MAX_HIP_SHIFT * context.capsule.radius;
        let cued = cues.map(|_| Bend { forward: shift.z.clamp(-furthest, furthest), up: shift.y, pitch: angles.x });
        let (goal, fade_time) = (cued.or_else(|| goal(context)), context.sizes.fade_time);
        if goal.is_none() && self.is_neutral() {
            return;
        }
        let half_life = fade_time * if goal.is_some() { HALF_LIFE } else { RELEASE_HALF_LIFE };
        let bend = goal.map(|bend| ducked(context, bend)).unwrap_or_default();
        let mut bent = Self::default();
        (bent.shift.value, bent.angles.value) = (Vec3::new(0.0, bend.up, bend.forward), Vec3::X * bend.pitch);
        let posed = Trunk::new(context, &bent);
        let support = context.basis.to_local(support::shift(context, [posed.hips, posed.shoulders]));
        self.shift.step(bent.shift.value.with_x(shift.x) + support, half_life, dt);
        self.angles.step(angles.with_x(bend.pitch), half_life, dt);
        self.pin_weight = approach(self.pin_weight, 0.0, dt / fade_time);
        // Keep the weight above zero for as long as there is anything to apply.
        let is_bent = self.shift.value.length() > NEGLIGIBLE_SHIFT * context.sizes.hip_height
            || self.angles.value.length() > NEGLIGIBLE_ANGLE;
        let least = if is_bent { f32::MIN_POSITIVE } else { 0.0 };
        self.weight = approach(self.weight, f32::from(goal.is_some()), dt / fade_time).max(least);
        if self.is_neutral() {
            *self = Self::default();
        }
    }
}

impl Trunk {
    /// A limb's shoulder or hip, and its length. Limbs are numbered left hand, right hand, left foot, right foot.
    pub fn joint(&self, context: &LimbContext, limb: usize) -> (Vec3, f32) {
        let (spine, width, length) = match limb < 2 {
            true => (self.shoulders, context.sizes.shoulder_width, context.sizes.arm_reach),
            false => (self.hips, context.sizes.hip_width, context.sizes.leg_reach),
        };
        (spine + self.posture.rotation * self.right * (sign_of(limb % 2) * 0.5 * width), length)
    }

    pub fn new(context: &LimbContext, smoothed: &TrunkPosture) -> Self {
        let (root, Basis { up, forward, right }) = (context.root, context.basis);
        let [hip_height, shoulder_height] = joint_heights(context);
        let (shift, angles, basis) = (smoothed.shift.value, smoothed.angles.value, context.basis);
        let offset = forward * shift.z + up * shift.y + right * shift.x;
        let rotation = basis.pitch(angles.x) * basis.roll(angles.z) * basis.yaw(angles.y);
        let (hips, spine, trunk) =
            (root.position + up * hip_height + offset, rotation * up, shoulder_height - hip_height);
        let posture = Posture { offset, rotation, weight: smoothstep(smoothed.weight), crouch: context.crouch };
        Self { root, up, forward, right, hips, shoulders: hips + spine * trunk, posture }
    }
}

/// The heights of the hips and shoulders, which a crouch lowers together.
fn joint_heights(context: &LimbContext) -> [f32; 2] {
    let sizes = &context.sizes;
    [sizes.hip_height, sizes.shoulder_height].map(|height| height - sizes.hip_height * context.crouch)
}

/// The procedural posture for what is held.
fn goal(context: &LimbContext) -> Option<Bend> {
    match context.holds {
        Holds::Ledge { lip, braced, .. } => Some(under_lip(context, context.to_lip(&lip), braced)),
        Holds::Crossing { lip, action } => {
            let facing = inverse_lerp_clamped(FACING_LIP[0], FACING_LIP[1], context.basis.forward.dot(lip.inward));
            // A body that goes down the far side turns round on the top, and stays down while it does.
            let facing = if matches!(action, Move::Cross | Move::ClimbDown) { 1.0 } else { facing };
            Some(over_lip(context, predicted_to_lip(context, lip), action).scaled(smoothstep(facing)))
        }
        Holds::Wall { .. } => {
            let chest_gap = if context.is_on_a_ladder { LADDER_CHEST_GAP } else { WALL_CHEST_GAP };
            Some(against_wall(context, context.space_ahead, chest_gap, 1.0, true))
        }
        Holds::None | Holds::At { .. } => None,
    }
}

/// A crouched or tucked body keeps its head in its capsule: by stooping where it has room, and else by sinking.
fn ducked(context: &LimbContext, bend: Bend) -> Bend {
    let (limbs, capsule) = (context.sizes, context.capsule);
    let (stature, trunk_and_head) = (1.0 - context.crouch, context.standing_height - limbs.hip_height);
    if stature == 1.0 {
        return bend;
    }
    let has_room = matches!(context.holds, Holds::Crossing { .. }) && context.space_ahead > trunk_and_head;
    let pitch = if has_room { bend.pitch.max(FRAC_PI_2 - asin(stature)) } else { bend.pitch };
    let headroom = capsule.height - limbs.hip_height * stature - trunk_and_head * cos(pitch);
    Bend { up: bend.up.min(headroom), pitch, ..bend }
}

/// Lag compensation: the offset to the lip from where the body will be once the springs have caught up.
fn predicted_to_lip(context: &LimbContext, lip: Lip) -> Vec2 {
    let lag = spring_lag(HALF_LIFE * context.sizes.fade_time);
    context.to_lip(&Lip { point: lip.point - context.velocity * lag, ..lip })
}

/// The crouch's blend weight: it rises to 1 as the body nears a lip, and falls to 0 past it.
fn nearness(context: &LimbContext, to_lip: Vec2) -> f32 {
    let ahead = to_lip.x / context.sizes.hip_height;
    smoothstep(inverse_lerp_clamped(CROUCH_BLEND_RANGE[0], CROUCH_BLEND_RANGE[1], ahead))
        * smoothstep(inverse_lerp_clamped(-STOOP_LENGTH, 0.0, ahead))
}

/// Leans the chest toward a wall, as far as the head has room. All of the capsule above the shoulders counts as head.
fn against_wall(context: &LimbContext, distance: f32, chest_gap: f32, head_fraction: f32, is_braced: bool) -> Bend {
    let (limbs, radius) = (context.sizes, context.capsule.radius);
    let [hip_height, shoulder_height] = joint_heights(context);
    let trunk = (shoulder_height - hip_height).max(NEGLIGIBLE_SHIFT * hip_height);
    let head = 0.5 * head_fraction * (context.capsule.height - shoulder_height).max(0.0);
    let chest_gap = chest_gap * limbs.arm_reach;
    let hip_gap = if is_braced { HIP_GAP * limbs.leg_reach } else { chest_gap }.max(PELVIS_DEPTH * limbs.hip_width);
    let shift = (distance - hip_gap).clamp(0.0, MAX_HIP_SHIFT * radius);
    let back = (LADDER_SIT_BACK * limbs.leg_reach).min(MAX_HIP_SHIFT * radius) * f32::from(context.is_on_a_ladder);
    let (shift, hip_gap) =
        (shift - back, (distance - shift).min(context.wall_distance).max(radius.min(hip_gap)) + back);
    let lean = ((hip_gap - chest_gap) / trunk).min((hip_gap - head) / (trunk + head));
    Bend { forward: shift, up: 0.0, pitch: asin(lean.clamp(-MAX_LEAN, MAX_LEAN)) }
}

/// [`against_wall`], raised until the hands reach the lip.
fn under_lip(context: &LimbContext, to_lip: Vec2, is_braced: bool) -> Bend {
    let [hip_height, shoulder_height] = joint_heights(context);
    // The part of the head that is above the lip needs no clearance.
    let head_under_lip = inverse_lerp_clamped(shoulder_height, context.capsule.height, to_lip.y);
    let bend = against_wall(context, to_lip.x, LEDGE_CHEST_GAP, head_under_lip, is_braced);
    let shoulders = Vec2::new(bend.forward, hip_height)
        + Vec2::new(sin(bend.pitch), cos(bend.pitch)) * (shoulder_height - hip_height);
    let (arm, to_hold) = (
        lerp(HANGING_ARM[0], HANGING_ARM[1], context.on_wall.x.abs()) * context.sizes.arm_reach,
        to_lip + Vec2::X * context.fist_radius() - shoulders,
    );
    let rise = to_hold.y - sqrt(arm * arm - to_hold.x * to_hold.x).max(MIN_ARM_RISE * arm);
    // Under a lip that is overhead there is no room to rise.
    let is_beside = inverse_lerp_clamped(0.5, 1.0, to_lip.x / context.capsule.radius);
    Bend { up: rise.clamp(0.0, MAX_RAISE * context.capsule.height) * is_beside, ..bend }
}

/// The capsule passes over a lip at full height, and the trunk folds up in the bottom of it.
fn over_lip(context: &LimbContext, to_lip: Vec2, action: Move) -> Bend {
    let [hip_height, _] = joint_heights(context);
    let hips_over_lip = 1.0 - to_lip.y / hip_height;
    // With a wall ahead there is less room to fold into, and the figure comes up more upright.
    let limbs = context.sizes;
    let trunk_and_head = context.standing_height - limbs.hip_height;
    let room = context.space_ahead + HIPS_BACK * hip_height - 0.5 * LEDGE_CHEST_GAP * limbs.arm_reach;
    let stoop = STOOP * power(inverse_lerp_clamped(0.0, STOOP_SPACE * trunk_and_head, room), 2);
    // The capsule arcs well over a thin top, and the body must stay down for its hands to reach that.
    let arc = (hips_over_lip - 1.0).max(0.0) * f32::from(action == Move::Cross);
    let sink = (CROUCH - hips_over_lip).clamp(-MAX_SINK - arc, 0.0) * hip_height * sqrt(stoop / STOOP);
    let below = under_lip(context, to_lip, true);
    let near = if matches!(action, Move::Cross | Move::ClimbDown) { 1.0 } else { nearness(context, to_lip) };
    let fold = smoothstep(inverse_lerp_clamped(PITCH_FROM, CROUCH, hips_over_lip));
    let forward = lerp(below.forward, -HIPS_BACK * hip_height, fold);
    Bend { forward, up: below.up + sink, pitch: lerp(below.pitch, stoop, fold) }.scaled(near)
}
