//! A right/up/forward frame, so that poses are written once for any axis convention and either handedness.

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

    /// Local to outer space. Local components are right (x), up (y) and forward (z).
    pub fn vector(&self, parts: Vec3) -> Vec3 {
        self.right * parts.x + self.up * parts.y + self.forward * parts.z
    }

    /// Outer to local space: the inverse of `vector`.
    pub fn to_local(self, vector: Vec3) -> Vec3 {
        Vec3::new(vector.dot(self.right), vector.dot(self.up), vector.dot(self.forward))
    }

    /// A local rotation in outer space. A basis of the other handedness reverses its sense.
    pub fn rotation(&self, parts: Quat) -> Quat {
        Quat::from_vec4((self.vector(parts.xyz()) * self.determinant()).extend(parts.w))
    }

    /// The inverse of `rotation`.
    pub fn rotation_parts(&self, rotation: Quat) -> Quat {
        Quat::from_vec4((self.to_local(rotation.xyz()) * self.determinant()).extend(rotation.w))
    }

    fn determinant(&self) -> f32 {
        self.right.dot(self.up.cross(self.forward)).signum()
    }

    /// From Euler angles, applied as pitch (x), then roll (z), then yaw (y).
    pub fn turn(&self, angles: Vec3) -> Quat {
        self.yaw(angles.y) * self.roll(angles.z) * self.pitch(angles.x)
    }

    /// Positive tips the up axis forward.
    pub fn pitch(&self, angle: f32) -> Quat {
        about(self.up.cross(self.forward), angle)
    }

    /// Positive tips the up axis to the right.
    pub fn roll(&self, angle: f32) -> Quat {
        about(self.up.cross(self.right), angle)
    }

    /// Positive turns to the right.
    pub fn yaw(&self, angle: f32) -> Quat {
        about(self.forward.cross(self.right), angle)
    }
}

fn about(axis: Vec3, angle: f32) -> Quat {
    if angle == 0.0 { Quat::IDENTITY } else { Quat::from_axis_angle(axis, angle) }
}
