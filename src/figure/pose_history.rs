//! Where each bone is and how it moves, from the last two poses.

use super::joints::{Joint, Joints};
use super::tracker::rotation_between;
use crate::animation::Bones;
use crate::body::space::Pose;
use glam::Vec3;

/// One bone's state, in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BoneMotion {
    /// At the joint that it starts from.
    pub pose: Pose,
    /// Of that joint.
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
    /// What of the latest step's change of velocity the joints have yet to show.
    unshown: Vec3,
}

impl PoseHistory {
    pub fn record(history: &mut Option<Self>, joints: &Joints, unshown: Vec3, dt: f32) {
        let before = history.as_ref().map_or(joints.0, |it| it.now);
        *history = Some(Self { now: joints.0, before, interval: dt, unshown });
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.now.iter_mut().chain(&mut self.before).for_each(|pose| pose.position += offset);
    }

    pub fn motions(&self, bones_of: impl Fn(&Joints) -> Bones) -> Bones<BoneMotion> {
        let [now, before] = [self.now, self.before].map(|joints| bones_of(&Joints(joints)));
        Bones::from_fn(|bone| BoneMotion {
            pose: now[bone],
            linear_velocity: (now[bone].position - before[bone].position) / self.interval + self.unshown,
            angular_velocity: rotation_between(before[bone].rotation, now[bone].rotation) / self.interval,
        })
    }
}
