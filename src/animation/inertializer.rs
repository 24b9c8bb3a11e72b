//! Inertialisation: a change of source leaves an offset in position and velocity, which decays.

use super::bone::Bone;
use super::pose::BodyPose;
use crate::math::smoothing::Spring;
use glam::{Quat, Vec3};

/// The half-life of the offsets, in seconds. Shorter shows each change as a twitch, and longer blurs a step.
const HALF_LIFE: f32 = 0.08;
/// The hips carry the body's mass, so their offset decays more slowly.
const HIPS_HALF_LIFE: f32 = 0.12;
/// Clamp on a rotation offset's velocity, in Rodrigues units (20 rad/s). The finite difference is meaningless near half
/// a turn, where the parameters flip.
const MAX_SPIN: f32 = 5.0;
/// Clamp on a position offset's velocity, in leg lengths a second.
const MAX_SPEED: f32 = 15.0;

/// The decaying offsets that are added to the source's pose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Inertializer {
    /// As modified Rodrigues parameters, axis × tan(angle / 4), which need no trigonometry.
    rotations: [Spring<Vec3>; Bone::COUNT],
    hips: Spring<Vec3>,
    pub ankles: [Spring<Vec3>; 2],
    curls: [Spring<f32>; 2],
}

impl Inertializer {
    pub fn decay(&mut self, dt: f32) {
        Spring::settle_all(self.rotations.iter_mut().chain(&mut self.ankles), HALF_LIFE, dt);
        Spring::settle_all(self.curls.iter_mut(), HALF_LIFE, dt);
        self.hips.step(Vec3::ZERO, HIPS_HALF_LIFE, dt);
    }

    /// `pose` with the offsets as they were `ago` seconds ago.
    pub fn apply(&self, mut pose: BodyPose, ago: f32) -> BodyPose {
        let offset = |spring: &Spring<Vec3>| spring.value - spring.velocity * ago;
        for (rotation, spring) in pose.rotations.0.iter_mut().zip(&self.rotations) {
            *rotation = from_rodrigues(offset(spring)) * *rotation;
        }
        pose.hips += offset(&self.hips);
        pose.ankles = [0, 1].map(|side| pose.ankles[side] + offset(&self.ankles[side]));
        pose.curls = [0, 1].map(|side| pose.curls[side] + self.curls[side].value);
        pose
    }

    /// Starts a transition: sets the offsets to `from - to`. Each source is `[pose now, pose ago seconds earlier]`.
    pub fn transition(&mut self, from: [BodyPose; 2], to: [BodyPose; 2], ago: f32) {
        let from = [self.apply(from[0], 0.0), self.apply(from[1], ago)];
        let spring = |difference: &dyn Fn(&BodyPose, &BodyPose) -> Vec3, limit: f32| {
            let [value, before] = [0, 1].map(|time| difference(&from[time], &to[time]));
            Spring { value, velocity: ((value - before) / ago).clamp_length_max(limit) }
        };
        self.rotations = Bone::ALL.map(|bone| {
            spring(&|from, to| to_rodrigues(from.rotations[bone] * to.rotations[bone].conjugate()), MAX_SPIN)
        });
        self.hips = spring(&|from, to| from.hips - to.hips, MAX_SPEED);
        self.ankles = [0, 1].map(|side| spring(&|from, to| from.ankles[side] - to.ankles[side], MAX_SPEED));
        self.curls = [0, 1].map(|side| Spring { value: from[0].curls[side] - to[0].curls[side], velocity: 0.0 });
    }
}

fn to_rodrigues(rotation: Quat) -> Vec3 {
    rotation.xyz() / (1.0 + rotation.w.abs()).copysign(rotation.w)
}

fn from_rodrigues(offset: Vec3) -> Quat {
    let square = offset.length_squared();
    Quat::from_vec4((2.0 * offset).extend(1.0 - square) / (1.0 + square))
}
