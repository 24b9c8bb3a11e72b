//! Between Godot's vectors and the core's.

use clamber::reexports::glam::Mat3;
use clamber::{Pose, Quat, Vec3};
use godot::prelude::*;

pub trait ToCore {
    type Core;
    fn core(self) -> Self::Core;
}

pub trait ToEngine {
    type Engine;
    fn engine(self) -> Self::Engine;
}

impl ToCore for Vector3 {
    type Core = Vec3;

    fn core(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }
}

impl ToCore for Basis {
    type Core = Mat3;

    fn core(self) -> Mat3 {
        Mat3::from_cols(self.col_a().core(), self.col_b().core(), self.col_c().core())
    }
}

impl ToCore for Transform3D {
    type Core = Pose;

    /// Scale, shear and mirroring are left out.
    fn core(self) -> Pose {
        let basis = self.basis.core();
        let y = basis.y_axis.normalize_or(Vec3::Y);
        let z = basis.z_axis.reject_from_normalized(y).normalize_or(y.any_orthonormal_vector());
        Pose::new(self.origin.core(), Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z)).normalize())
    }
}

impl ToEngine for Vec3 {
    type Engine = Vector3;

    fn engine(self) -> Vector3 {
        Vector3::new(self.x, self.y, self.z)
    }
}

impl ToEngine for Quat {
    type Engine = Quaternion;

    fn engine(self) -> Quaternion {
        let unit = self.normalize();
        Quaternion::new(unit.x, unit.y, unit.z, unit.w)
    }
}

impl ToEngine for Pose {
    type Engine = Transform3D;

    fn engine(self) -> Transform3D {
        Transform3D::new(Basis::from_quaternion(self.rotation.engine()), self.position.engine())
    }
}

/// A float, or a whole number written for one.
pub fn number(value: &Variant) -> Option<f32> {
    value.try_to::<f32>().ok().or_else(|| Some(value.try_to::<i64>().ok()? as f32))
}
