//! Conversions between Godot's types and the core's.

use clamber::reexports::glam::{Mat3, Vec4};
use clamber::{Pose, Quat, SurfaceId, Vec3};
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

impl ToCore for Quaternion {
    type Core = Quat;

    fn core(self) -> Quat {
        Quat::from_xyzw(self.x, self.y, self.z, self.w)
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

impl ToCore for InstanceId {
    type Core = SurfaceId;

    /// A surface's id is its node's instance id.
    fn core(self) -> SurfaceId {
        SurfaceId(self.to_i64() as u64)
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
        let unit = Vec4::from(self).normalize_or(Vec4::W);
        Quaternion::new(unit.x, unit.y, unit.z, unit.w)
    }
}

impl ToEngine for Pose {
    type Engine = Transform3D;

    fn engine(self) -> Transform3D {
        Transform3D::new(Basis::from_quaternion(self.rotation.engine()), self.position.engine())
    }
}

/// `None` for a transform that is singular or not finite.
pub fn inverse(transform: Transform3D) -> Option<Transform3D> {
    let basis = Some(transform.basis.core()).filter(|basis| basis.determinant().is_normal())?.inverse();
    let turned = Basis::from_cols(basis.x_axis.engine(), basis.y_axis.engine(), basis.z_axis.engine());
    Some(Transform3D::new(turned, -(turned * transform.origin))).filter(Transform3D::is_finite)
}

/// The basis's scale, or `None` if it is non-uniform, mirrored or nearly zero.
pub fn uniform_scale(basis: Basis) -> Option<f32> {
    const TOLERANCE: f32 = 1e-4;
    let (basis, scale) = (basis.core(), basis.core().determinant().cbrt());
    let is_uniform = (basis.transpose() * basis).abs_diff_eq(Mat3::IDENTITY * scale * scale, TOLERANCE * scale * scale);
    (is_uniform && scale > TOLERANCE).then_some(if (scale - 1.0).abs() < TOLERANCE { 1.0 } else { scale })
}

/// The inverse of a transform with no scale.
pub fn rigid_inverse(transform: Transform3D) -> Transform3D {
    let turned = transform.basis.transposed();
    Transform3D::new(turned, -(turned * transform.origin))
}

/// Reads a float or an integer.
pub fn number(value: &Variant) -> Option<f32> {
    value.try_to::<f32>().ok().or_else(|| Some(value.try_to::<i64>().ok()? as f32))
}
