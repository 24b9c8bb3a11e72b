//! A body's own directions, so that poses are written once for any axes and either handedness.

use crate::body::space::Axes;
use glam::{Quat, Vec3};

#[derive(Clone, Copy)]
pub(super) struct Basis {
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
}

impl Basis {
    pub fn new(axes: &Axes, rotation: Quat) -> Self {
        Self { right: rotation * axes.right(), up: rotation * axes.up(), forward: rotation * axes.forward() }
    }

    pub fn turned(&self, rotation: Quat) -> Self {
        Self { right: rotation * self.right, up: rotation * self.up, forward: rotation * self.forward }
    }

    /// From parts to the right (x), up (y) and forward (z).
    pub fn vector(&self, parts: Vec3) -> Vec3 {
        self.right * parts.x + self.up * parts.y + self.forward * parts.z
    }

    pub fn parts(&self, vector: Vec3) -> Vec3 {
        Vec3::new(vector.dot(self.right), vector.dot(self.up), vector.dot(self.forward))
    }

    /// From a rotation of parts. A basis of the other handedness reverses its sense.
    pub fn rotation(&self, parts: Quat) -> Quat {
        Quat::from_vec4((self.vector(parts.xyz()) * self.determinant()).extend(parts.w))
    }

    pub fn rotation_parts(&self, rotation: Quat) -> Quat {
        Quat::from_vec4((self.parts(rotation.xyz()) * self.determinant()).extend(rotation.w))
    }

    fn determinant(&self) -> f32 {
        self.right.dot(self.up.cross(self.forward)).signum()
    }

    /// A pitch (x), then a roll (z), and then a yaw (y).
    pub fn turn(&self, angles: Vec3) -> Quat {
        self.yaw(angles.y) * self.roll(angles.z) * self.pitch(angles.x)
    }

    /// Tips the head forward.
    pub fn pitch(&self, angle: f32) -> Quat {
        about(self.up.cross(self.forward), angle)
    }

    /// Tips the head to the right.
    pub fn roll(&self, angle: f32) -> Quat {
        about(self.up.cross(self.right), angle)
    }

    /// Turns to the right.
    pub fn yaw(&self, angle: f32) -> Quat {
        about(self.forward.cross(self.right), angle)
    }
}

fn about(axis: Vec3, angle: f32) -> Quat {
    if angle == 0.0 { Quat::IDENTITY } else { Quat::from_axis_angle(axis, angle) }
}
