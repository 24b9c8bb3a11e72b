//! Procedural reactions: flinching from a hit, staggering under a shove, and leaning on a pushed object.

use super::basis::Basis;
use super::frame::FigureFrame;
use super::io::FigureInput;
use super::joints::{Joint, Joints};
use super::limb::solve_ik;
use super::rig::{FigureRig, sign_of};
use super::targets::LimbTarget;
use crate::body::space::Pose;
use crate::frame::modes::Mode;
use crate::math::smoothing::Spring;
use crate::math::{degrees, flatten, heading, inverse_lerp_clamped, lerp};
use crate::query::{CheckedWorld, Probe};
use glam::{Quat, Vec3};

// Lengths are in units of `FigureRig::build`, unless stated.
/// Half-lives, in seconds, of the flinch (trunk), the stagger (arms and knees) and the push pose.
const FLINCH_HALF_LIFE: f32 = 0.03;
const STAGGER_HALF_LIFE: f32 = 0.1;
const PUSH_HALF_LIFE: f32 = 0.09;
/// The speeds at which a flinch and a stagger reach half strength: strength = speed / (speed + this).
const FLINCH_HALF_SPEED: f32 = 1.5;
const STAGGER_HALF_SPEED: f32 = 1.0;
/// At full strength: the tilt of the pelvis and chest, the head's counter-tilt, and the hips' drop in leg lengths.
const PELVIS_TILT: f32 = degrees(12.0);
const CHEST_TILT: f32 = degrees(32.0);
const HEAD_LAG: f32 = degrees(30.0);
const STAGGER_SINK: f32 = 0.12;
/// A staggering hand's offset from its shoulder (outward, up, forward), and its lag behind the stagger, in arm lengths.
const BALANCE_HAND: Vec3 = Vec3::new(0.62, -0.3, 0.25);
const HAND_LAG: f32 = 0.4;
/// Pushing a `[low, tall]` object: hand height, trunk pitch, and the hips' drop in leg lengths.
const HAND_HEIGHTS: [f32; 2] = [0.65, 1.4];
const PUSH_PITCH: [f32; 2] = [degrees(62.0), degrees(26.0)];
const PUSH_SINK: [f32; 2] = [0.16, 0.07];
/// How far the drawn root moves back from the capsule, to make room for the lean.
const SETBACK: f32 = 0.45;
/// The length of the rays that look for the pushed face.
const PROBE_LENGTH: f32 = 0.75;
/// How far under that face's top edge a palm stays.
const EDGE_MARGIN: f32 = 0.08;
/// The fraction of the setback that the hips move forward again, so that the legs drive from behind them.
const HIP_DRIVE: f32 = 0.4;
/// How long the push pose outlasts the contact, which is intermittent, in seconds.
const PUSH_GRACE_TIME: f32 = 0.15;
/// A weight too small to see.
const MIN_WEIGHT: f32 = 1e-3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Reaction {
    /// Directions in world space, with lengths from 0 to 1.
    flinch: Spring<Vec3>,
    stagger: Spring<Vec3>,
    push: Option<Push>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
struct Push {
    weight: Spring<f32>,
    direction: Vec3,
    time_left: f32,
    /// World-space offsets from the capsule's root.
    palms: [Vec3; 2],
    /// From 0 for a low object to 1 for a tall one.
    tallness: Spring<f32>,
}

impl Reaction {
    /// `input` is at the capsule's root, not the drawn one.
    pub fn advance(&mut self, rig: &FigureRig, input: &FigureInput, queries: &CheckedWorld, dt: f32) {
        if *self == Self::default() && input.strain == Default::default() {
            return;
        }
        let (up, strain) = (input.root.rotation * rig.axes.up(), input.strain);
        let saturated = |velocity: Vec3, half: f32| {
            let horizontal = flatten(velocity, up) / rig.body_size();
            horizontal * (input.weights.lean / (horizontal.length() + half))
        };
        // Count a shove only as far as the body moves along it: being slowed by a crowd causes no stagger.
        let shove = strain.shove.normalize_or_zero();
        let shove = shove * input.velocity.dot(shove).clamp(0.0, strain.shove.length());
        let is_free = matches!(input.mode, Mode::Ground | Mode::Air);
        settle(&mut self.flinch, saturated(strain.knock, FLINCH_HALF_SPEED), FLINCH_HALF_LIFE, dt);
        let stagger = saturated(strain.knock + shove, STAGGER_HALF_SPEED) * f32::from(is_free);
        settle(&mut self.stagger, stagger, STAGGER_HALF_LIFE, dt);

        let faces_it = |direction: &Vec3| {
            input.mode == Mode::Ground && direction.dot(input.root.rotation * rig.axes.forward()) > 0.5
        };
        let pushing = heading(strain.pushing, up).filter(faces_it);
        let found = pushing.and_then(|direction| Some((direction, find_palms(rig, input, queries, direction)?)));
        let Some(push) = (if found.is_some() { Some(self.push.get_or_insert_default()) } else { self.push.as_mut() })
        else {
            return;
        };
        push.time_left -= dt;
        if let Some((direction, palms)) = found {
            (push.direction, push.palms, push.time_left) = (direction, palms, PUSH_GRACE_TIME);
        }
        let height = push.palms[0].midpoint(push.palms[1]).dot(up) / rig.body_size();
        let half_life = if push.weight.value > 0.0 { PUSH_HALF_LIFE } else { 0.0 };
        push.tallness.step(inverse_lerp_clamped(HAND_HEIGHTS[0], HAND_HEIGHTS[1], height), half_life, dt);
        push.weight.step(input.weights.lean * f32::from(push.time_left > 0.0), PUSH_HALF_LIFE, dt);
        self.push = self.push.filter(|push| push.time_left > 0.0 || push.weight.value > MIN_WEIGHT);
    }

    /// Whether it is moving the trunk and the arms.
    pub fn is_active(&self) -> bool {
        *self != Self::default()
    }

    /// The drawn root's offset from the capsule while pushing.
    pub fn setback(&self, rig: &FigureRig) -> Vec3 {
        self.push.map_or(Vec3::ZERO, |push| push.direction * (-SETBACK * rig.body_size() * push.weight.value))
    }

    /// `arm_weights` are the figure's weights on the left and right arm.
    pub(super) fn apply(&self, joints: &mut Joints, frame: &FigureFrame, arm_weights: [f32; 2]) {
        let (rig, up, flinch, stagger) = (frame.rig, frame.up(), self.flinch.value, self.stagger.value);
        let tilt = |toward: Vec3| Quat::from_scaled_axis(up.cross(toward));
        let (lean, sink) = self.push.map_or((Vec3::ZERO, 0.0), |Push { weight, direction, tallness, .. }| {
            let by_height = |[low, tall]: [f32; 2]| lerp(low, tall, tallness.value) * weight.value;
            // A game's own clips get no setback, which leaves half the room to lean.
            (
                direction * (by_height(PUSH_PITCH) * if frame.input.figure_drives_walk() { 1.0 } else { 0.5 }),
                by_height(PUSH_SINK),
            )
        });
        let swayed = flinch + 0.5 * stagger;
        joints.turn(Joint::Pelvis, tilt(swayed * PELVIS_TILT + lean * 0.75));
        let is_standing = frame.input.mode == Mode::Ground;
        joints.shift(up * (-(STAGGER_SINK * stagger.length() + sink) * rig.leg_length() * f32::from(is_standing)));
        joints.shift(self.setback(rig) * (-HIP_DRIVE * f32::from(frame.input.figure_drives_walk())));
        for (joint, toward) in [(Joint::Chest, swayed * CHEST_TILT + lean * 0.25), (Joint::Head, flinch * -HEAD_LAG)] {
            if rig.has(joint) {
                joints.turn(joint, tilt(toward));
            }
        }
        let basis = Basis::new(&rig.axes, frame.input.root.rotation);
        for (side, arm) in rig.arms.iter().enumerate().filter(|_| stagger != Vec3::ZERO) {
            let ([shoulder, _, wrist], strength) =
                (arm.joints.map(|it| joints[it].position), stagger.length() * arm_weights[side]);
            let out = basis.vector(BALANCE_HAND.with_x(BALANCE_HAND.x * sign_of(side))) - stagger * HAND_LAG;
            solve_ik(joints, arm, wrist.lerp(shoulder + out * arm.length(), (1.5 * strength).min(1.0)));
        }
    }

    /// The IK target for a pushing hand. `root` is the capsule's.
    pub fn palm(&self, rig: &FigureRig, root: &Pose, side: usize) -> Option<LimbTarget> {
        let (push, up) = (self.push?, root.rotation * rig.axes.up());
        let outward = rig.axes.right_of(push.direction, up) * sign_of(side);
        Some(LimbTarget {
            position: root.position + push.palms[side],
            normal: -push.direction,
            pointing: (up + outward * (1.0 - push.tallness.value)).normalize(),
            bend: (outward - up).normalize(),
            weight: push.weight.value.clamp(0.0, 1.0),
            gripping: push.time_left > 0.0,
        })
    }
}

fn settle(spring: &mut Spring<Vec3>, goal: Vec3, half_life: f32, dt: f32) {
    spring.step(goal, half_life, dt);
    if goal == Vec3::ZERO && spring.value.length() < MIN_WEIGHT {
        *spring = Spring::default();
    }
}

/// Palm positions on the face along `direction`, relative to the root, at a comfortable height. `None` for an object
/// under knee height.
fn find_palms(rig: &FigureRig, input: &FigureInput, queries: &CheckedWorld, direction: Vec3) -> Option<[Vec3; 2]> {
    let (root, up, size) = (input.root.position, input.root.rotation * rig.axes.up(), rig.body_size());
    let face_at = |place: Vec3| queries.ray(Probe::Hand, root + place, direction, PROBE_LENGTH * size);
    let (lowest, preferred) =
        (HAND_HEIGHTS[0] * size, (HAND_HEIGHTS[1] * size).min(0.85 * rig.rest.shoulders().dot(rig.axes.up())));
    let low = face_at(up * lowest)?;
    let height = match face_at(up * (preferred + EDGE_MARGIN * size)) {
        Some(_) => preferred,
        None => {
            let over = low.point + direction * (EDGE_MARGIN * size) + up * (preferred + EDGE_MARGIN * size - lowest);
            preferred
                - queries.ray(Probe::Hand, over, -up, preferred - lowest).map_or(preferred - lowest, |top| top.distance)
        }
    };
    let half_width = 0.5 * rig.rest[Joint::LeftShoulder].position.distance(rig.rest[Joint::RightShoulder].position);
    let palm = |side: usize| {
        let outward = rig.axes.right_of(direction, up) * (sign_of(side) * half_width);
        [1.0, 0.4, -0.2].into_iter().find_map(|spread| face_at(up * height + outward * spread))
    };
    Some([palm(0)?.point - root, palm(1)?.point - root])
}
