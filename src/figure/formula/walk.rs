//! Standing, walking and running by formula. Lengths are in leg lengths, and speeds in leg lengths a second.

use super::key_pose::KeyPose;
use crate::figure::basis::Basis;
use crate::figure::rig::{FigureRig, sign_of};
use crate::foot_ik::pace::{PENDULUM, natural_stride};
use crate::foot_ik::{Forecast, LegInput};
use crate::math::smoothing::ease;
use crate::math::{atan2, cos, degrees, flatten, inverse_lerp_clamped, lerp, power, sin, sqrt};
use core::f32::consts::{FRAC_PI_2, PI, TAU};
use glam::{Quat, Vec3};

/// Under this speed the stride shrinks in proportion. Alexander's law would end it with a jerk.
const SHUFFLE: f32 = 0.6;
/// The share of a strafe's angle that the legs turn by, and how far past sideways they still go forward.
const STRAFE_TURN: f32 = 0.6;
const STRAFE_HYSTERESIS: f32 = degrees(15.0);
/// A sidestep is this much shorter, so that the legs do not cross.
const SIDESTEP: f32 = 0.55;
/// The Froude numbers between which a walk becomes a run. People change at about a half.
const BREAKS_INTO_RUN: [f32; 2] = [0.35, 0.9];
/// The share of a walk's stride that a foot is down for, and the furthest that the body goes over one foot.
const WALK_DUTY: f32 = 0.6;
const MAX_CONTACT: f32 = 1.0;
/// The phase at which a walker's left foot is under its hip.
pub(super) const MID_STANCE: f32 = WALK_DUTY * LANDS_AHEAD[0];
/// The stride at which the limbs swing fully.
const FULL_STRIDE: f32 = 1.3;
/// How straight a leg is as it lands: a knee bent by 14 degrees.
const LANDING_LEG: f32 = 0.992;
/// How far a runner's hips sink after a landing.
const RUN_SINK: f32 = 0.035;
/// How far the hips sway over the foot that carries them, at a walk.
const SWAY: f32 = 0.022;

// Each of these is for a walk and for a run.
/// The share of a stance for which the foot is ahead of the hip.
const LANDS_AHEAD: [f32; 2] = [0.42, 0.34];
/// How high a swinging foot is lifted, and how much sooner than midway.
const LIFT: [f32; 2] = [0.05, 0.26];
const EARLY_LIFT: f32 = 0.6;
/// How far the toes are up at heel strike, and down at toe-off.
const HEEL_STRIKE: [f32; 2] = [degrees(16.0), degrees(6.0)];
const TOE_OFF: [f32; 2] = [degrees(42.0), degrees(48.0)];
/// The trunk's lean into the travel, and the twist of the pelvis with the legs. The chest twists back twice as far.
const LEAN: [f32; 2] = [degrees(3.0), degrees(11.0)];
const TWIST: [f32; 2] = [degrees(5.0), degrees(8.0)];
/// An arm's span in arm lengths, which bends its elbow, and how far it swings from the vertical, about what angle.
const ARM_SPAN: [f32; 2] = [0.97, 0.68];
const ARM_SWING: [f32; 2] = [degrees(20.0), degrees(38.0)];
const ARM_CARRIAGE: [f32; 2] = [degrees(6.0), degrees(18.0)];
/// How far out from the shoulder a wrist is.
const ARM_OUT: [f32; 2] = [0.09, 0.0];

/// The power by which a swinging foot's speed over the ground dies away at each end. A higher one overshoots less, and
/// jerks more.
const RETRACTION: u32 = 4;
/// The shares of a stance by which the foot has come down flat, and from which its heel rises.
const FOOT_FLAT: [f32; 2] = [0.2, 0.5];

/// A gait at one speed.
#[derive(Clone, Copy)]
pub(super) struct GaitShape {
    /// The legs' turn to the right, and the travel as they have it.
    yaw: f32,
    direction: Vec3,
    /// From a foot's print to its next.
    length: f32,
    /// The share of the cycle that a foot is down for.
    duty: f32,
    /// From 0, a walk, to 1.
    running: f32,
    /// Cycles a second.
    pub cadence: f32,
}

impl GaitShape {
    /// `scale` shortens the stride, for stairs or a crouch, and the cadence makes up the speed.
    pub fn new(velocity: Vec3, scale: f32, running: f32, yaw: f32) -> Self {
        let (direction, speed) = (Quat::from_rotation_y(-yaw) * velocity.with_y(0.0)).normalize_and_length();
        let natural = natural_stride(speed.max(SHUFFLE)) * (speed / SHUFFLE).min(1.0);
        let length = natural * scale * lerp(1.0, SIDESTEP, direction.x * direction.x);
        let duty = WALK_DUTY.min(MAX_CONTACT / natural.max(MAX_CONTACT));
        Self { yaw, direction, length, duty, running, cadence: if length > 0.0 { speed / length } else { 0.0 } }
    }

    fn of(&self, [walk, run]: [f32; 2]) -> f32 {
        lerp(walk, run, self.running)
    }

    /// From 0, standing, to 1.
    fn vigour(&self) -> f32 {
        lerp(ease(self.length / FULL_STRIDE), 1.0, self.running)
    }

    /// The left foot lands at a `phase` of 0, and the right at a half.
    pub fn pose(&self, rig: &FigureRig, phase: f32) -> KeyPose {
        let (vigour, ahead) = (self.vigour(), self.direction.z);
        let [(left, left_toes), (right, right_toes)] = [0, 1].map(|side| self.foot(rig, side, phase_of(phase, side)));
        // 1 when the left leg is forward, and when it bears the weight.
        let [left_leads, left_bears] = [0.0, 0.5 * self.duty].map(|at| cos(TAU * (phase - at)) * vigour);
        let twist = self.of(TWIST) * left_leads * ahead;
        let wrists = [0, 1].map(|side| {
            let angle = self.of(ARM_CARRIAGE) + self.of(ARM_SWING) * sign_of(side) * left_leads * ahead;
            Vec3::new(self.of(ARM_OUT), -cos(angle), sin(angle)).normalize() * self.of(ARM_SPAN)
        });
        let lean = self.direction * (self.of(LEAN) * vigour);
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

    /// A walker vaults over a straight leg and is highest in mid-stance. A runner bounces, and is lowest there.
    fn bob(&self, rig: &FigureRig, phase: f32) -> f32 {
        let [hip, _, ankle] = rig.legs[0].joints.map(|joint| rig.rest[joint].position);
        let standing = (hip - ankle).dot(rig.axes.up()) / rig.leg_length();
        let ahead = self.of(LANDS_AHEAD) * self.length * self.duty;
        let at_landing = (sqrt(LANDING_LEG * LANDING_LEG - ahead * ahead) - standing).min(0.0);
        let at_mid_stance = self.of([0.0, at_landing - RUN_SINK]);
        let wave = |from_mid_stance: f32| 1.0 - cos(2.0 * TAU * from_mid_stance);
        let bounce = (wave(phase - 0.5 * self.duty) / wave(0.5 * self.duty).max(1.0)).min(2.0);
        lerp(at_mid_stance, at_landing, bounce)
    }

    /// The ankle's shift and the foot's pitch. On the ground the foot rolls from heel to toe, and does not slide.
    fn foot(&self, rig: &FigureRig, side: usize, phase: f32) -> (Vec3, f32) {
        let roll = self.vigour() * self.direction.z.max(0.0);
        let [heel_strike, toe_off] = [-self.of(HEEL_STRIKE), self.of(TOE_OFF)].map(|angle| angle * roll);
        let (stance, swing) = (phase / self.duty, inverse_lerp_clamped(self.duty, 1.0, phase));
        let heel_rise = inverse_lerp_clamped(FOOT_FLAT[1], 1.0, stance);
        // The heel is still rising as the toe leaves, so the pitch overshoots.
        let follow_through =
            2.0 * (1.0 - self.duty) / (self.duty * (1.0 - FOOT_FLAT[1])) * swing * power(1.0 - swing, 4);
        let pitch = match stance < 1.0 {
            true => heel_strike * (1.0 - ease(stance / FOOT_FLAT[0])) + toe_off * heel_rise * heel_rise,
            false => lerp(toe_off, heel_strike, ease(swing)) + toe_off * follow_through.min(1.0) * 0.5,
        };
        let lift = self.of(LIFT) * self.vigour() * power(sin(PI * swing * (1.0 + EARLY_LIFT * (1.0 - swing))), 2);
        // Under the body the foot swings from back to front, and at each end it still goes back with the ground.
        let retraction = (1.0 - swing) * power(swing, RETRACTION) - swing * power(1.0 - swing, RETRACTION);
        let under_body = self.duty * (self.of(LANDS_AHEAD) - stance.min(1.0) + ease(swing));
        let along = self.length * (under_body + (1.0 - self.duty) * retraction);
        (self.direction * along + Vec3::Y * lift + rolled(rig, side, pitch), pitch)
    }

    /// `leg` with its contact and its next step, when the cycle is played `1 / scale` times as fast.
    pub fn with_step(&self, rig: &FigureRig, leg: LegInput, side: usize, phase: f32, scale: f32) -> LegInput {
        let (phase, length) = (phase_of(phase, side), rig.leg_length());
        let (shift, _) = self.foot(rig, side, if phase < self.duty { self.duty } else { 0.0 });
        let basis = Basis::new(&rig.axes, Quat::IDENTITY);
        let ankle = basis.yaw(self.yaw) * (rig.rest[rig.legs[side].joints[2]].position + basis.vector(shift) * length);
        let forecast = Forecast::DEFAULT.with_ankle(ankle).with_stride_length(self.length * length);
        leg.with_forecast(forecast).with_phase(phase, self.duty, scale / self.cadence)
    }
}

/// From 0, a walk, to 1: the gait of a steady velocity.
pub(super) fn running_at(velocity: Vec3) -> f32 {
    let froude = velocity.with_y(0.0).length_squared() / PENDULUM;
    ease(inverse_lerp_clamped(BREAKS_INTO_RUN[0], BREAKS_INTO_RUN[1], froude))
}

/// How far to turn the legs for a velocity: toward it, or away from it to go backward. Sideways they keep the side they are on.
pub(super) fn strafe_angle(velocity: Vec3, now: f32) -> f32 {
    let forward = atan2(velocity.x, velocity.z);
    let backward = forward - PI.copysign(forward);
    let is_backward = forward.abs()
        > FRAC_PI_2 + STRAFE_HYSTERESIS * if now * backward > 0.0 && velocity.z < 0.0 { 0.0 } else { 1.0 };
    let moving = ease(velocity.with_y(0.0).length() / SHUFFLE);
    STRAFE_TURN * moving * if is_backward { backward } else { forward }
}

fn phase_of(phase: f32, side: usize) -> f32 {
    (phase + 0.5 * side as f32) % 1.0
}

/// How the ankle moves when the foot pitches about its lower end.
fn rolled(rig: &FigureRig, side: usize, pitch: f32) -> Vec3 {
    let (axes, foot) = (&rig.axes, rig.rest[rig.legs[side].joints[2]].rotation);
    let pivot = foot * rig.soles[side].sole()[usize::from(pitch > 0.0)] / rig.leg_length();
    let (ahead, height) = (-flatten(pivot, axes.up()).dot(axes.forward()), -pivot.dot(axes.up()));
    let (sine, cosine) = (sin(pitch), cos(pitch));
    Vec3::new(0.0, height * cosine - ahead * sine - height, ahead * cosine + height * sine - ahead)
}
