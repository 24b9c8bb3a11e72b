//! The body shows its mass: it flinches along a hit, staggers under a shove, and leans on what it pushes.

use super::basis::Basis;
use super::frame::FigureFrame;
use super::io::FigureInput;
use super::joints::{Joint, Joints};
use super::limb::reach;
use super::rig::{FigureRig, sign_of};
use super::targets::LimbTarget;
use crate::body::space::Pose;
use crate::frame::modes::Mode;
use crate::math::smoothing::Spring;
use crate::math::{degrees, flatten, heading, inverse_lerp_clamped, lerp};
use crate::query::{Probe, Scout};
use glam::{Quat, Vec3};

// Lengths are in leg lengths of the build.
/// The half-lives of the trunk's answer to a knock, of the arms' and the knees' after it, and of a lean on a crate, in seconds.
const FLINCH_HALF_LIFE: f32 = 0.03;
const STAGGER_HALF_LIFE: f32 = 0.1;
const PUSH_HALF_LIFE: f32 = 0.09;
/// The speeds a second at which a flinch and a stagger are half of their most.
const HALF_FLINCH: f32 = 1.5;
const HALF_STAGGER: f32 = 1.0;
/// That most: how far the pelvis and the chest tip, how far the head is left behind, and how far the knees give.
const PELVIS_TIP: f32 = degrees(12.0);
const CHEST_TIP: f32 = degrees(32.0);
const HEAD_LAG: f32 = degrees(30.0);
const KNEES_GIVE: f32 = 0.12;
/// Where a staggering hand goes from its shoulder, as outward, up and forward, and how far it trails the stagger, in arm lengths.
const BALANCING: Vec3 = Vec3::new(0.62, -0.3, 0.25);
const TRAILING: f32 = 0.4;
/// The heights of the hands on a low thing and on a tall one, and for each how far the trunk pitches and the hips sink.
const HAND_HEIGHTS: [f32; 2] = [0.65, 1.4];
const PUSH_PITCH: [f32; 2] = [degrees(62.0), degrees(26.0)];
const PUSH_SINK: [f32; 2] = [0.16, 0.07];
/// How far behind the capsule the legs walk to make room for that, how far off a face may be, and how far under its top edge a palm is.
const SETBACK: f32 = 0.45;
const REACH: f32 = 0.75;
const UNDER_EDGE: f32 = 0.08;
/// The share of the setback that the hips take back, so that the legs drive from behind them.
const DRIVE: f32 = 0.4;
/// How long a push outlasts its contact, which comes and goes, in seconds.
const PUSH_LINGERS: f32 = 0.15;
/// A share too small to see.
const UNSEEN: f32 = 1e-3;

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
    way: Vec3,
    time_left: f32,
    /// From the capsule's root.
    palms: [Vec3; 2],
    /// From 0 for a low thing to 1 for a tall one.
    tallness: Spring<f32>,
}

impl Reaction {
    /// `input` is the capsule's.
    pub fn advance(&mut self, rig: &FigureRig, input: &FigureInput, scout: &Scout, dt: f32) {
        if *self == Self::default() && input.strain == Default::default() {
            return;
        }
        let (up, strain) = (input.root.rotation * rig.axes.up(), input.strain);
        let saturated = |velocity: Vec3, half: f32| {
            let level = flatten(velocity, up) / rig.build();
            level * (input.weights.lean / (level.length() + half))
        };
        // To be slowed by a crowd is no shove.
        let shove = strain.shove.normalize_or_zero();
        let shove = shove * input.velocity.dot(shove).clamp(0.0, strain.shove.length());
        let is_free = matches!(input.mode, Mode::Ground | Mode::Air);
        settle(&mut self.flinch, saturated(strain.knock, HALF_FLINCH), FLINCH_HALF_LIFE, dt);
        let stagger = saturated(strain.knock + shove, HALF_STAGGER) * f32::from(is_free);
        settle(&mut self.stagger, stagger, STAGGER_HALF_LIFE, dt);

        let faces_it =
            |way: &Vec3| input.mode == Mode::Ground && way.dot(input.root.rotation * rig.axes.forward()) > 0.5;
        let pushing = heading(strain.pushing, up).filter(faces_it);
        let found = pushing.and_then(|way| Some((way, find_palms(rig, input, scout, way)?)));
        let Some(push) = (if found.is_some() { Some(self.push.get_or_insert_default()) } else { self.push.as_mut() })
        else {
            return;
        };
        push.time_left -= dt;
        if let Some((way, palms)) = found {
            (push.way, push.palms, push.time_left) = (way, palms, PUSH_LINGERS);
        }
        let height = push.palms[0].midpoint(push.palms[1]).dot(up) / rig.build();
        let half_life = if push.weight.value > 0.0 { PUSH_HALF_LIFE } else { 0.0 };
        push.tallness.step(inverse_lerp_clamped(HAND_HEIGHTS[0], HAND_HEIGHTS[1], height), half_life, dt);
        push.weight.step(input.weights.lean * f32::from(push.time_left > 0.0), PUSH_HALF_LIFE, dt);
        self.push = self.push.filter(|push| push.time_left > 0.0 || push.weight.value > UNSEEN);
    }

    /// Whether it is moving the trunk and the arms.
    pub fn is_active(&self) -> bool {
        *self != Self::default()
    }

    /// Where the legs walk, from the capsule.
    pub fn setback(&self, rig: &FigureRig) -> Vec3 {
        self.push.map_or(Vec3::ZERO, |push| push.way * (-SETBACK * rig.build() * push.weight.value))
    }

    /// `shares` are how much of each arm is the figure's.
    pub(super) fn bend(&self, joints: &mut Joints, frame: &FigureFrame, shares: [f32; 2]) {
        let (rig, up, flinch, stagger) = (frame.rig, frame.up(), self.flinch.value, self.stagger.value);
        let tip = |toward: Vec3| Quat::from_scaled_axis(up.cross(toward));
        let (lean, sink) = self.push.map_or((Vec3::ZERO, 0.0), |Push { weight, way, tallness, .. }| {
            let by_height = |[low, tall]: [f32; 2]| lerp(low, tall, tallness.value) * weight.value;
            // A game's own clips walk at the capsule, which leaves half the room.
            (way * (by_height(PUSH_PITCH) * if frame.input.walks_itself() { 1.0 } else { 0.5 }), by_height(PUSH_SINK))
        });
        let swayed = flinch + 0.5 * stagger;
        joints.turn(Joint::Pelvis, tip(swayed * PELVIS_TIP + lean * 0.75));
        let is_standing = frame.input.mode == Mode::Ground;
        joints.shift(up * (-(KNEES_GIVE * stagger.length() + sink) * rig.leg_length() * f32::from(is_standing)));
        joints.shift(self.setback(rig) * (-DRIVE * f32::from(frame.input.walks_itself())));
        for (joint, toward) in [(Joint::Chest, swayed * CHEST_TIP + lean * 0.25), (Joint::Head, flinch * -HEAD_LAG)] {
            if rig.has(joint) {
                joints.turn(joint, tip(toward));
            }
        }
        let basis = Basis::new(&rig.axes, frame.input.root.rotation);
        for (side, arm) in rig.arms.iter().enumerate().filter(|_| stagger != Vec3::ZERO) {
            let ([shoulder, _, wrist], share) =
                (arm.joints.map(|it| joints[it].position), stagger.length() * shares[side]);
            let out = basis.vector(BALANCING.with_x(BALANCING.x * sign_of(side))) - stagger * TRAILING;
            reach(joints, arm, wrist.lerp(shoulder + out * arm.length(), (1.5 * share).min(1.0)));
        }
    }

    /// The target for a hand that nothing else has. `root` is the capsule's.
    pub fn palm(&self, rig: &FigureRig, root: &Pose, side: usize) -> Option<LimbTarget> {
        let (push, up) = (self.push?, root.rotation * rig.axes.up());
        let outward = rig.axes.right_of(push.way, up) * sign_of(side);
        Some(LimbTarget {
            position: root.position + push.palms[side],
            normal: -push.way,
            pointing: (up + outward * (1.0 - push.tallness.value)).normalize(),
            bend: (outward - up).normalize(),
            weight: push.weight.value.clamp(0.0, 1.0),
            gripping: push.time_left > 0.0,
        })
    }
}

fn settle(spring: &mut Spring<Vec3>, goal: Vec3, half_life: f32, dt: f32) {
    spring.step(goal, half_life, dt);
    if goal == Vec3::ZERO && spring.value.length() < UNSEEN {
        *spring = Spring::default();
    }
}

/// From the root, on the face that is along `way`, as high as is easy. A thing that is under the knees has none.
fn find_palms(rig: &FigureRig, input: &FigureInput, scout: &Scout, way: Vec3) -> Option<[Vec3; 2]> {
    let (root, up, size) = (input.root.position, input.root.rotation * rig.axes.up(), rig.build());
    let face_at = |place: Vec3| scout.ray(Probe::Hand, root + place, way, REACH * size);
    let (lowest, easy) =
        (HAND_HEIGHTS[0] * size, (HAND_HEIGHTS[1] * size).min(0.85 * rig.rest.shoulders().dot(rig.axes.up())));
    let low = face_at(up * lowest)?;
    let height = match face_at(up * (easy + UNDER_EDGE * size)) {
        Some(_) => easy,
        None => {
            let over = low.point + way * (UNDER_EDGE * size) + up * (easy + UNDER_EDGE * size - lowest);
            easy - scout.ray(Probe::Hand, over, -up, easy - lowest).map_or(easy - lowest, |top| top.distance)
        }
    };
    let half_width = 0.5 * rig.rest[Joint::LeftShoulder].position.distance(rig.rest[Joint::RightShoulder].position);
    let palm = |side: usize| {
        let outward = rig.axes.right_of(way, up) * (sign_of(side) * half_width);
        [1.0, 0.4, -0.2].into_iter().find_map(|share| face_at(up * height + outward * share))
    };
    Some([palm(0)?.point - root, palm(1)?.point - root])
}
