//! Procedural standing, walking and running. Lengths are in leg lengths, and speeds in leg lengths a second.

use super::key_pose::KeyPose;
use crate::figure::basis::Basis;
use crate::figure::rig::{FigureRig, sign_of};
use crate::foot_ik::stride_warping::{GRAVITY_PER_LEG, natural_stride};
use crate::foot_ik::{Forecast, LegInput};
use crate::math::smoothing::smoothstep;
use crate::math::{atan2, cos, degrees, flatten, inverse_lerp_clamped, lerp, power, sin, sqrt};
use core::f32::consts::{FRAC_PI_2, PI, TAU};
use glam::{Quat, Vec3};

/// Under this speed the stride shrinks in proportion. Alexander's law would end it with a jerk.
const SHUFFLE_SPEED: f32 = 0.6;
/// The fraction of a strafe's angle that the legs yaw by.
const STRAFE_YAW_FRACTION: f32 = 0.6;
/// How far past sideways the legs still walk forward rather than backward.
const STRAFE_HYSTERESIS: f32 = degrees(15.0);
/// A pure sidestep's stride scale, so that the legs do not cross.
const SIDESTEP_SCALE: f32 = 0.55;
/// The Froude numbers between which a walk becomes a run. People change at about a half.
const WALK_TO_RUN_FROUDE: [f32; 2] = [0.35, 0.9];
/// A walk's duty factor: the fraction of the cycle that a foot is planted for.
const WALK_DUTY: f32 = 0.6;
/// The furthest that the body travels in one stance phase.
const MAX_STANCE_LENGTH: f32 = 1.0;
/// The phase at which a walker's left foot is under its hip.
pub(super) const MID_STANCE: f32 = WALK_DUTY * LANDS_AHEAD[0];
/// The stride at which the limbs swing fully.
const FULL_STRIDE: f32 = 1.3;
/// Leg extension at landing: a knee bent by 14 degrees.
const LANDING_EXTENSION: f32 = 0.992;
/// How far a runner's hips sink after a landing.
const RUN_SINK: f32 = 0.035;
/// How far the hips sway over the foot that carries them, at a walk.
const SWAY: f32 = 0.022;

// Each pair is `[walk, run]`.
/// The fraction of the stance phase for which the foot is ahead of the hip.
const LANDS_AHEAD: [f32; 2] = [0.42, 0.34];
/// A swing foot's peak height.
const LIFT: [f32; 2] = [0.05, 0.26];
/// Skews that peak to before mid-swing.
const EARLY_LIFT: f32 = 0.6;
/// How far the toes are up at heel strike, and down at toe-off.
const HEEL_STRIKE: [f32; 2] = [degrees(16.0), degrees(6.0)];
const TOE_OFF: [f32; 2] = [degrees(42.0), degrees(48.0)];
/// The trunk's lean into the travel, and the twist of the pelvis with the legs. The chest twists back twice as far.
const LEAN: [f32; 2] = [degrees(3.0), degrees(11.0)];
const TWIST: [f32; 2] = [degrees(5.0), degrees(8.0)];
/// Shoulder-to-wrist distance in arm lengths, which sets the elbow's bend.
const ARM_SPAN: [f32; 2] = [0.97, 0.68];
/// The arm swing's amplitude, and its centre as an angle forward of straight down.
const ARM_SWING: [f32; 2] = [degrees(20.0), degrees(38.0)];
const ARM_SWING_CENTER: [f32; 2] = [degrees(6.0), degrees(18.0)];
/// How far out from the shoulder a wrist is.
const ARM_OUT: [f32; 2] = [0.09, 0.0];

/// Swing-leg retraction: the exponent with which a foot's ground speed falls to zero at each end of the swing. A higher
/// one overshoots less, and jerks more.
const RETRACTION: u32 = 4;
/// The fractions of the stance phase at which the foot is flat, and at which its heel starts to rise.
const FOOT_FLAT: f32 = 0.2;
const HEEL_OFF: f32 = 0.5;

/// A gait at one speed.
#[derive(Clone, Copy)]
pub(super) struct GaitShape {
    /// The legs' yaw to the right, and the direction of travel in that yawed frame.
    yaw: f32,
    direction: Vec3,
    /// Stride length: between two footprints of the same foot.
    length: f32,
    /// TrackSettings factor: the fraction of the cycle that a foot is planted for.
    duty: f32,
    /// From 0 (walk) to 1 (run).
    running: f32,
    /// Cycles a second.
    pub cadence: f32,
}

impl GaitShape {
    /// `scale` shortens the stride, for stairs or a crouch, and the cadence makes up the speed.
    pub fn new(velocity: Vec3, scale: f32, running: f32, yaw: f32) -> Self {
        let (direction, speed) = (Quat::from_rotation_y(-yaw) * velocity.with_y(0.0)).normalize_and_length();
        let natural = natural_stride(speed.max(SHUFFLE_SPEED)) * (speed / SHUFFLE_SPEED).min(1.0);
        let length = natural * scale * lerp(1.0, SIDESTEP_SCALE, direction.x * direction.x);
        let duty = WALK_DUTY.min(MAX_STANCE_LENGTH / natural.max(MAX_STANCE_LENGTH));
        Self { yaw, direction, length, duty, running, cadence: if length > 0.0 { speed / length } else { 0.0 } }
    }

    fn by_gait(&self, [walk, run]: [f32; 2]) -> f32 {
        lerp(walk, run, self.running)
    }

    /// Scales the limbs' motion, from 0 (standing) to 1.
    fn amplitude(&self) -> f32 {
        lerp(smoothstep(self.length / FULL_STRIDE), 1.0, self.running)
    }

    /// The left foot lands at a `phase` of 0, and the right at a half.
    pub fn pose(&self, rig: &FigureRig, phase: f32) -> KeyPose {
        let (amplitude, ahead) = (self.amplitude(), self.direction.z);
        let [(left, left_toes), (right, right_toes)] = [0, 1].map(|side| self.foot(rig, side, phase_of(phase, side)));
        // 1 when the left leg is forward, and when it bears the weight.
        let [left_leads, left_bears] = [0.0, 0.5 * self.duty].map(|at| cos(TAU * (phase - at)) * amplitude);
        let twist = self.by_gait(TWIST) * left_leads * ahead;
        let wrists = [0, 1].map(|side| {
            let angle = self.by_gait(ARM_SWING_CENTER) + self.by_gait(ARM_SWING) * sign_of(side) * left_leads * ahead;
            Vec3::new(self.by_gait(ARM_OUT), -cos(angle), sin(angle)).normalize() * self.by_gait(ARM_SPAN)
        });
        let lean = self.direction * (self.by_gait(LEAN) * amplitude);
        KeyPose {
            hips: Vec3::new(-SWAY * left_bears * (1.0 - self.running), self.bob(rig, phase), 0.0),
            body: Vec3::Y * self.yaw,
            pelvis: Vec3::new(0.5 * lean.z, twist, 0.0),
            chest: Vec3::new(0.5 * lean.z, -2.0 * twist - self.yaw, 0.5 * lean.x),
            ankles: [left, right],
            toes: [left_toes, right_toes],
            wrists,
        }
    }

    /// The hips' vertical offset. A walker vaults over a straight leg and is highest in mid-stance. A runner is lowest
    /// there.
    fn bob(&self, rig: &FigureRig, phase: f32) -> f32 {
        let [hip, _, ankle] = rig.legs[0].joints.map(|joint| rig.rest[joint].position);
        let standing = (hip - ankle).dot(rig.axes.up()) / rig.leg_length();
        let ahead = self.by_gait(LANDS_AHEAD) * self.length * self.duty;
        let at_landing = (sqrt(LANDING_EXTENSION * LANDING_EXTENSION - ahead * ahead) - standing).min(0.0);
        let at_mid_stance = self.by_gait([0.0, at_landing - RUN_SINK]);
        let wave = |from_mid_stance: f32| 1.0 - cos(2.0 * TAU * from_mid_stance);
        let bounce = (wave(phase - 0.5 * self.duty) / wave(0.5 * self.duty).max(1.0)).min(2.0);
        lerp(at_mid_stance, at_landing, bounce)
    }

    /// The ankle's shift and the foot's pitch. On the ground the foot rolls from heel to toe, and does not slide.
    fn foot(&self, rig: &FigureRig, side: usize, phase: f32) -> (Vec3, f32) {
        let roll = self.amplitude() * self.direction.z.max(0.0);
        let [heel_strike, toe_off] = [-self.by_gait(HEEL_STRIKE), self.by_gait(TOE_OFF)].map(|angle| angle * roll);
        let (stance, swing) = (phase / self.duty, inverse_lerp_clamped(self.duty, 1.0, phase));
        let heel_rise = inverse_lerp_clamped(HEEL_OFF, 1.0, stance);
        // The heel is still rising as the toe leaves, so the pitch overshoots.
        let follow_through = 2.0 * (1.0 - self.duty) / (self.duty * (1.0 - HEEL_OFF)) * swing * power(1.0 - swing, 4);
        let pitch = match stance < 1.0 {
            true => heel_strike * (1.0 - smoothstep(stance / FOOT_FLAT)) + toe_off * heel_rise * heel_rise,
            false => lerp(toe_off, heel_strike, smoothstep(swing)) + toe_off * follow_through.min(1.0) * 0.5,
        };
        let lift =
            self.by_gait(LIFT) * self.amplitude() * power(sin(PI * swing * (1.0 + EARLY_LIFT * (1.0 - swing))), 2);
        // Relative to the body the foot swings forward, but at each end of the swing it moves back with the ground.
        let retraction = (1.0 - swing) * power(swing, RETRACTION) - swing * power(1.0 - swing, RETRACTION);
        let under_body = self.duty * (self.by_gait(LANDS_AHEAD) - stance.min(1.0) + smoothstep(swing));
        let along = self.length * (under_body + (1.0 - self.duty) * retraction);
        (self.direction * along + Vec3::Y * lift + foot_roll_offset(rig, side, pitch), pitch)
    }

    /// A foot's contact and next step, when the cycle is played `1 / scale` times as fast.
    pub fn leg_input(&self, rig: &FigureRig, side: usize, phase: f32, scale: f32) -> LegInput {
        let (phase, length) = (phase_of(phase, side), rig.leg_length());
        let (shift, _) = self.foot(rig, side, if phase < self.duty { self.duty } else { 0.0 });
        let basis = Basis::new(&rig.axes, Quat::IDENTITY);
        let ankle = basis.yaw(self.yaw) * (rig.rest[rig.legs[side].joints[2]].position + basis.vector(shift) * length);
        let forecast = Forecast::DEFAULT.with_ankle(ankle).with_stride_length(self.length * length);
        LegInput::DEFAULT.with_forecast(forecast).with_phase(phase, self.duty, scale / self.cadence)
    }
}

/// The steady-state blend from walk (0) to run (1) at this velocity.
pub(super) fn run_weight_at(velocity: Vec3) -> f32 {
    let froude = velocity.with_y(0.0).length_squared() / GRAVITY_PER_LEG;
    smoothstep(inverse_lerp_clamped(WALK_TO_RUN_FROUDE[0], WALK_TO_RUN_FROUDE[1], froude))
}

/// The legs' yaw for a velocity: toward it, or away from it to walk backward. `now`, the current yaw, gives hysteresis
/// near sideways.
pub(super) fn strafe_angle(velocity: Vec3, now: f32) -> f32 {
    let forward = atan2(velocity.x, velocity.z);
    let backward = forward - PI.copysign(forward);
    let is_backward = forward.abs()
        > FRAC_PI_2 + STRAFE_HYSTERESIS * if now * backward > 0.0 && velocity.z < 0.0 { 0.0 } else { 1.0 };
    let moving = smoothstep(velocity.with_y(0.0).length() / SHUFFLE_SPEED);
    STRAFE_YAW_FRACTION * moving * if is_backward { backward } else { forward }
}

fn phase_of(phase: f32, side: usize) -> f32 {
    (phase + 0.5 * side as f32) % 1.0
}

/// How the ankle moves when the foot pitches about its lower end.
fn foot_roll_offset(rig: &FigureRig, side: usize, pitch: f32) -> Vec3 {
    let (axes, foot) = (&rig.axes, rig.rest[rig.legs[side].joints[2]].rotation);
    let pivot = foot * rig.soles[side].sole()[usize::from(pitch > 0.0)] / rig.leg_length();
    let (ahead, height) = (-flatten(pivot, axes.up()).dot(axes.forward()), -pivot.dot(axes.up()));
    let (sine, cosine) = (sin(pitch), cos(pitch));
    Vec3::new(0.0, height * cosine - ahead * sine - height, ahead * cosine + height * sine - ahead)
}
