//! The trunk and the head: lean, a move's posture, the twist toward the limbs, and the look ahead.

use super::basis::Basis;
use super::clearance::{depenetration, is_trunk_clear, smallest_clear};
use super::frame::{DrawnInput, FigureFrame};
use super::joints::{Joint, Joints};
use super::rig::FigureRig;
use super::targets::LimbTarget;
use crate::frame::modes::Mode;
use crate::math::smoothing::{Spring, decay};
use crate::math::{asin, atan2, degrees};
use glam::{Quat, Vec3};

/// The half-life of the trunk's and the head's turning, in seconds. The trunk is heavier, and so slower than a limb.
const HALF_LIFE: f32 = 0.07;
/// Pelvis roll = this × the slope angle between the feet. Chest roll = this × that between the hands.
const LIMB_ROLL_GAIN: f32 = 0.22;
/// Sideways hip shift = gain × mean x of the gripping limbs, clamped to the maximum (leg lengths).
const WEIGHT_SHIFT_GAIN: f32 = 0.9;
const MAX_WEIGHT_SHIFT: f32 = 0.08;
/// Forward lean = gain × the drawn root's forward velocity lag (body sizes a second), clamped to the maximum.
const ACCELERATION_LEAN_GAIN: f32 = degrees(11.0);
const MAX_ACCELERATION_LEAN: f32 = degrees(20.0);
const ACCELERATION_LEAN_HALF_LIFE: f32 = 0.05;
/// The fraction of a posture's pitch that moves from the pelvis to the spine, to round the back.
const SPINE_CURL_FRACTION: f32 = 0.25;
/// Chest pitch per radian taken from the pelvis, which keeps the shoulders in place.
const CHEST_COMPENSATION: f32 = 1.45;
/// The trunk's depenetration speed, in body sizes a second.
const DEPENETRATION_SPEED: f32 = 1.5;
/// The head's limits, relative to the chest.
const MAX_HEAD_YAW: f32 = degrees(55.0);
const MAX_HEAD_PITCH: f32 = degrees(38.0);
/// The climbing speed at which the head has turned to its limit, in leg lengths a second.
const FULL_LOOK_SPEED: f32 = 1.0;

/// The state of the procedural trunk and head motion.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Sway {
    /// To the right, in leg lengths.
    pub hip_shift: Spring<f32>,
    /// To the right, in radians.
    pub pelvis_roll: Spring<f32>,
    pub chest_roll: Spring<f32>,
    /// From the root's forward, in radians.
    pub head_pitch: Spring<f32>,
    pub head_yaw: Spring<f32>,
    /// How far the head's pitch overrides the animation's, from 0 to 1.
    pub head_pitch_weight: Spring<f32>,
    /// The fraction of the move's posture that is removed, to keep the trunk out of the level.
    pub straightened: f32,
    /// The trunk's depenetration offset, in world space.
    pub push_out: Vec3,
    /// The pitch into an acceleration.
    pub acceleration_lean: Spring<f32>,
}

impl Sway {
    /// `velocity_lag` is capsule velocity - drawn root velocity, or zero for no lean into acceleration.
    pub fn advance(&mut self, rig: &FigureRig, input: &DrawnInput, velocity_lag: Vec3, dt: f32) {
        let (basis, length) = (Basis::new(&rig.axes, input.root.rotation), rig.leg_length());
        let acceleration_lean = velocity_lag.dot(basis.forward) * ACCELERATION_LEAN_GAIN / rig.body_size();
        self.acceleration_lean.step(
            acceleration_lean.clamp(-MAX_ACCELERATION_LEAN, MAX_ACCELERATION_LEAN),
            ACCELERATION_LEAN_HALF_LIFE,
            dt,
        );
        let hips = input.root.transform_point(rig.rest.hips()) + input.limbs.posture.offset;
        let from_hips = |target: &LimbTarget| basis.to_local(target.position - hips) / length;
        let roll_of = |[left, right]: &[LimbTarget; 2]| {
            let across = from_hips(right) - from_hips(left);
            LIMB_ROLL_GAIN * left.weight * right.weight * atan2(-across.y, across.x.abs() + 0.5)
        };
        let is_climbing = matches!(input.mode, Mode::Climb | Mode::Hang | Mode::Ladder);
        let grips = input.limbs.hands.iter().chain(&input.limbs.feet).filter(|limb| limb.gripping && is_climbing);
        let (sum, count) = grips.fold((0.0, 0.0), |(sum, count), limb| (sum + from_hips(limb).x, count + 1.0f32));
        let shift = (WEIGHT_SHIFT_GAIN * sum / count.max(1.0)).clamp(-MAX_WEIGHT_SHIFT, MAX_WEIGHT_SHIFT);
        let [shift, pelvis_roll, chest_roll] = [shift, roll_of(&input.limbs.feet), roll_of(&input.limbs.hands)]
            .map(|goal| goal * (1.0 - input.keyed_hips_weight));

        let local_velocity = (basis.to_local(input.velocity) / (FULL_LOOK_SPEED * length)).clamp_length_max(1.0);
        let (head_pitch, head_yaw, head_pitch_weight) = match input.mode {
            Mode::Climb | Mode::Hang | Mode::Reach | Mode::Ladder => {
                (-local_velocity.y * MAX_HEAD_PITCH, local_velocity.x * MAX_HEAD_YAW, 1.0)
            }
            Mode::Ground | Mode::Air => {
                let is_held_level = input.figure_drives_walk() && !input.one_shot.is_playing();
                (0.0, input.remaining_angle.clamp(-MAX_HEAD_YAW, MAX_HEAD_YAW), f32::from(is_held_level))
            }
            Mode::Host => (0.0, 0.0, 0.0),
            _ => (0.0, 0.0, 1.0),
        };
        let goals = [
            (&mut self.hip_shift, shift),
            (&mut self.pelvis_roll, pelvis_roll),
            (&mut self.chest_roll, chest_roll),
            (&mut self.head_pitch, head_pitch),
            (&mut self.head_yaw, head_yaw),
            (&mut self.head_pitch_weight, head_pitch_weight),
        ];
        Spring::step_all(goals.map(|(spring, goal)| (spring, goal * input.procedural_trunk_weight)), HALF_LIFE, dt);
    }

    /// Leans the trunk into a turn, and applies a move's posture as far as there is room.
    pub(super) fn apply(&mut self, joints: &mut Joints, frame: &FigureFrame) {
        let &FigureFrame { rig, input, queries, dt } = frame;
        let posed = |straightened: f32| {
            let mut posed = *joints;
            self.apply_scaled(&mut posed, rig, input, 1.0 - straightened);
            posed
        };
        let mut straightened = self.straightened * (1.0 - decay(HALF_LIFE, dt));
        if input.limbs.posture.weight > 0.0 && frame.may_query() {
            straightened = smallest_clear(|fraction| is_trunk_clear(queries, &posed(fraction)), straightened);
        }
        *joints = posed(straightened);
        self.straightened = straightened;
        // Push out quickly and decay slowly, so that the trunk does not bob over each bump.
        let needed = if input.limbs.posture.weight > 0.0 && frame.may_query() {
            depenetration(frame, joints)
        } else {
            Vec3::ZERO
        };
        let (decayed, (direction, length)) =
            (self.push_out * (1.0 - decay(HALF_LIFE, dt)), needed.normalize_and_length());
        self.push_out = decayed
            + direction * (length - decayed.dot(direction)).clamp(0.0, DEPENETRATION_SPEED * rig.body_size() * dt);
        joints.shift(self.push_out * input.weights.holds);
    }

    fn apply_scaled(&self, joints: &mut Joints, rig: &FigureRig, input: &DrawnInput, posture_scale: f32) {
        let (basis, weight) = (Basis::new(&rig.axes, input.root.rotation), input.weights.holds);
        let [shift, pelvis_roll, chest_roll] =
            [self.hip_shift, self.pelvis_roll, self.chest_roll].map(|spring| spring.value * (weight * posture_scale));
        let (posture, shoulders) = (input.limbs.posture, joints.shoulders() - joints.hips());
        if posture.weight > 0.0 {
            joints.turn(Joint::Pelvis, Quat::IDENTITY.lerp(posture.rotation.normalize(), weight * posture_scale));
            joints.shift(posture.offset * weight);
            joints.shift((input.keyed_hips - joints.hips()) * (input.keyed_hips_weight * weight));
        }
        if !rig.has(Joint::Chest) {
            return;
        }
        // Round the back as it bends. The chest compensates for the pelvis, so the shoulders stay where they were.
        let folded = basis.to_local(posture.rotation.normalize() * basis.up);
        let curl = SPINE_CURL_FRACTION
            * atan2(folded.z, folded.y).max(0.0)
            * weight
            * posture_scale
            * input.procedural_trunk_weight;
        joints.turn(Joint::Pelvis, basis.pitch(-curl));
        joints.turn(Joint::Chest, basis.pitch(curl * CHEST_COMPENSATION));
        // Swing the hips and keep the shoulders still, as the hand targets were chosen from them.
        let (shoulders_before, shift) = (joints.shoulders(), shift * rig.leg_length());
        let upright = joints[Joint::Chest].rotation;
        joints.turn(Joint::Pelvis, basis.roll(pelvis_roll - asin((shift / shoulders.length()).clamp(-0.5, 0.5))));
        joints.orient(Joint::Chest, basis.roll(chest_roll) * upright);
        joints.shift(
            basis.right * basis.to_local(shoulders_before - joints.shoulders()).x * 0.5 + basis.right * (0.5 * shift),
        );
        let acceleration_lean = self.acceleration_lean.value * input.weights.lean;
        joints.turn(Joint::Chest, basis.roll(input.lean * input.weights.lean) * basis.pitch(acceleration_lean));
    }

    /// Turns the head to where the body is going, as far as the neck allows.
    pub fn look(&self, joints: &mut Joints, rig: &FigureRig, input: &DrawnInput) {
        let [pitch, yaw, pitch_weight] = [self.head_pitch.value, self.head_yaw.value, self.head_pitch_weight.value];
        if !rig.has(Joint::Head) {
            return;
        }
        let facing =
            |joint: Joint| Basis::new(&rig.axes, joints[joint].rotation * rig.rest[joint].rotation.conjugate());
        let (head, up) = (facing(Joint::Head), input.root.rotation * rig.axes.up());
        let pitched = atan2(-head.forward.dot(up), head.up.dot(up));
        let nod = (pitch - pitched).clamp(-MAX_HEAD_PITCH, MAX_HEAD_PITCH) * pitch_weight;
        joints.turn(Joint::Head, head.yaw(yaw * input.weights.look) * head.pitch(nod * input.weights.look));
    }
}
