//! Pose targets: an [`EffectorPose`] for one hand or foot, and a [`BodyKey`] for the whole body.

use crate::animation::Playhead;
use crate::animation::track::Track;
use crate::figure::basis::Basis;
use crate::figure::io::FigureInput;
use crate::figure::joints::Joints;
use crate::figure::limb::{axis_of, hinge_of};
use crate::figure::rig::FigureRig;
use crate::frame::modes::Mode;
use crate::math::{asin, atan2, flatten, heading};
use glam::{Quat, Vec3};

/// The weight of a clip's finger direction, relative to the default direction on a surface.
const CLIP_FINGER_WEIGHT: f32 = 0.8;

/// A hand's or foot's pose. Its fields mean the same as a [`LimbTarget`](crate::LimbTarget)'s.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct EffectorPose {
    pub position: Vec3,
    pub normal: Vec3,
    pub pointing: Vec3,
    pub bend: Vec3,
    pub is_held: bool,
}

impl EffectorPose {
    /// Limbs are numbered left hand, right hand, left foot, right foot.
    pub fn of(rig: &FigureRig, joints: &Joints, index: usize, is_held: bool) -> Self {
        let limb = [&rig.arms, &rig.legs][index / 2][index % 2];
        let rotation = joints[limb.joints[2]].rotation;
        Self {
            position: limb.contact_in(joints),
            normal: rotation * limb.back,
            pointing: rotation * limb.pointing,
            bend: axis_of(joints, &limb).cross(hinge_of(joints, &limb)),
            is_held,
        }
    }

    /// Transforms it to another space.
    pub fn mapped(&self, point: impl Fn(Vec3) -> Vec3, vector: impl Fn(Vec3) -> Vec3) -> Self {
        let [normal, pointing, bend] = [self.normal, self.pointing, self.bend].map(vector);
        Self { position: point(self.position), normal, pointing, bend, ..*self }
    }

    /// A clip's finger direction, projected onto a real surface. Fingers point inward over a top, and never down a
    /// wall.
    pub fn pointing_on(&self, normal: Vec3, up: Vec3, forward: Vec3) -> Vec3 {
        let natural = up + forward * normal.dot(up).max(0.0);
        heading(self.pointing * CLIP_FINGER_WEIGHT + flatten(natural, normal), normal).unwrap_or(self.pointing)
    }

    pub fn turned_toward(&self, other: &Self, t: f32) -> Self {
        let toward = |from: Vec3, to: Vec3| from.lerp(to, t).normalize_or(to);
        Self {
            normal: toward(self.normal, other.normal),
            pointing: toward(self.pointing, other.pointing),
            bend: toward(self.bend, other.bend),
            ..*self
        }
    }
}

/// A keyframe of the whole body. Vectors are right (x), up (y) and forward (z), until transformed to world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct BodyKey {
    /// A move's progress from 0 to 1, or a clip's frame.
    pub time: f32,
    pub hips: Vec3,
    /// The trunk's pitch, yaw and roll, in radians.
    pub angles: Vec3,
    pub limbs: [EffectorPose; 4],
}

impl BodyKey {
    /// A clip's frame retargeted to this rig, relative to the clip's root, or for a timed move to its lip.
    pub fn sampled(rig: &FigureRig, track: &Track, frame: f32) -> Self {
        let (pose, basis) = (track.pose(frame), Basis::new(&rig.axes, Quat::IDENTITY));
        let ((joints, _), root) = (rig.retarget(&pose), track.lip_to_root(frame) * rig.leg_length());
        let place = |point: Vec3| root + basis.to_local(point);
        let effector = |limb: usize| {
            EffectorPose::of(rig, &joints, limb, track.holds(limb, libm::roundf(frame) as i32))
                .mapped(place, |vector| basis.to_local(vector))
        };
        Self {
            time: frame,
            hips: place(joints.hips()),
            angles: angles_of(pose.trunk_rotation()),
            limbs: [0, 1, 2, 3].map(effector),
        }
    }

    /// The side of the foot that has the weight, if only one is down.
    pub fn standing_foot(&self) -> Option<usize> {
        (0..2).find(|side| self.limbs[2 + side].is_held && !self.limbs[3 - side].is_held)
    }

    pub fn shifted(&self, offset: Vec3) -> Self {
        let limbs = self.limbs.map(|effector| EffectorPose { position: effector.position + offset, ..effector });
        Self { hips: self.hips + offset, limbs, ..*self }
    }
}

/// The pitch, yaw and roll of a rotation in body space.
pub(super) fn angles_of(rotation: Quat) -> Vec3 {
    let (up, row) = (rotation * Vec3::Y, rotation.conjugate() * Vec3::X);
    Vec3::new(atan2(up.z, up.y), atan2(row.z, row.x), asin(up.x.clamp(-1.0, 1.0)))
}

pub(super) fn rotation_of(angles: Vec3) -> Quat {
    Quat::from_rotation_x(angles.x) * Quat::from_rotation_z(-angles.z) * Quat::from_rotation_y(angles.y)
}

/// A playback position in a clip of the animation set.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct ClipTime {
    /// The clip's start.
    pub playhead: Playhead,
    pub frame: f32,
    /// In frames a second.
    pub rate: f32,
}

/// The last drawn pose, which a move starts from. Positions are relative to the capsule's root, along the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Stance {
    pub hips: Vec3,
    pub velocity: Vec3,
    pub limbs: [EffectorPose; 4],
    pub is_grounded: bool,
}

impl Stance {
    pub fn of(rig: &FigureRig, joints: &Joints, root: Vec3, drawn: &FigureInput, held: [bool; 4]) -> Self {
        let effector = |index: usize| {
            EffectorPose::of(rig, joints, index, held[index]).mapped(|point| point - root, |vector| vector)
        };
        let (velocity, is_grounded) = (drawn.velocity, drawn.mode == Mode::Ground);
        Self { hips: joints.hips() - root, velocity, limbs: [0, 1, 2, 3].map(effector), is_grounded }
    }
}
