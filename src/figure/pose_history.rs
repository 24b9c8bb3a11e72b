//! Bone velocities, by finite difference of the last two poses.

use super::joints::{Joint, Joints};
use super::tracker::rotation_between;
use crate::animation::Bones;
use crate::body::space::Pose;
use glam::Vec3;

/// One bone's state, in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BoneMotion {
    /// The pose at the joint that the bone starts from.
    pub pose: Pose,
    /// That joint's velocity.
    pub linear_velocity: Vec3,
    /// Its axis of rotation times its rate, in radians a second.
    pub angular_velocity: Vec3,
}

impl BoneMotion {
    /// The velocity of a point of the bone, such as its rigid body's centre of mass.
    pub fn velocity_at(&self, point: impl Into<Vec3>) -> Vec3 {
        self.linear_velocity + self.angular_velocity.cross(point.into() - self.pose.position)
    }
}

/// The last two poses.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct PoseHistory {
    now: [Pose; Joint::COUNT],
    before: [Pose; Joint::COUNT],
    interval: f32,
    /// Capsule velocity - drawn root velocity: what the lagging joints do not show yet.
    velocity_lag: Vec3,
}

impl PoseHistory {
    pub fn record(history: &mut Option<Self>, joints: &Joints, velocity_lag: Vec3, dt: f32) {
        let before = history.as_ref().map_or(joints.0, |it| it.now);
        *history = Some(Self { now: joints.0, before, interval: dt, velocity_lag });
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.now.iter_mut().chain(&mut self.before).for_each(|pose| pose.position += offset);
    }

    pub fn motions(&self, bones_of: impl Fn(&Joints) -> Bones) -> Bones<BoneMotion> {
        let [now, before] = [self.now, self.before].map(|joints| bones_of(&Joints(joints)));
        Bones::from_fn(|bone| BoneMotion {
            pose: now[bone],
            linear_velocity: (now[bone].position - before[bone].position) / self.interval + self.velocity_lag,
            angular_velocity: rotation_between(before[bone].rotation, now[bone].rotation) / self.interval,
        })
    }
}
