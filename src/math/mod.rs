//! Vector helpers, and float functions that give the same bits on every platform.

pub(crate) mod best;
pub(crate) mod floats;
pub(crate) mod lanes;
pub(crate) mod smoothing;

use glam::{Quat, Vec3};
pub(crate) use libm::{asinf as asin, atan2f as atan2, exp2f as exp2};

#[inline]
pub(crate) fn sin(angle: f32) -> f32 {
    libm::sinf(angle)
}

#[inline]
pub(crate) fn cos(angle: f32) -> f32 {
    libm::cosf(angle)
}

#[inline]
pub(crate) fn sqrt(x: f32) -> f32 {
    #[cfg(feature = "std")]
    return x.max(0.0).sqrt();
    #[cfg(not(feature = "std"))]
    libm::sqrtf(x.max(0.0))
}

#[inline]
pub(crate) fn sqrt64(x: f64) -> f64 {
    #[cfg(feature = "std")]
    return x.sqrt();
    #[cfg(not(feature = "std"))]
    libm::sqrt(x)
}

#[inline]
pub(crate) fn power(base: f32, exponent: u32) -> f32 {
    (0..exponent).fold(1.0, |product, _| product * base)
}

/// Converts degrees to radians.
pub(crate) const fn degrees(angle: f32) -> f32 {
    angle.to_radians()
}

#[inline]
pub(crate) fn lerp(from: f32, to: f32, t: f32) -> f32 {
    from + (to - from) * t
}

/// Where `value` lies between `from` and `to`, from 0 to 1. Equal ends make a step.
#[inline]
pub(crate) fn inverse_lerp_clamped(from: f32, to: f32, value: f32) -> f32 {
    if from == to { f32::from(value >= to) } else { ((value - from) / (to - from)).clamp(0.0, 1.0) }
}

/// Projects `vector` onto the plane perpendicular to the unit vector `axis`.
#[inline]
pub(crate) fn flatten(vector: Vec3, axis: Vec3) -> Vec3 {
    vector - axis * vector.dot(axis)
}

/// [`flatten`], normalised. `None` if `vector` is nearly parallel to `axis`.
#[inline]
pub(crate) fn heading(vector: Vec3, axis: Vec3) -> Option<Vec3> {
    let flat = flatten(vector, axis);
    if flat.length_squared() > 1e-6 * vector.length_squared() { flat.try_normalize() } else { None }
}

/// The angle between two vectors. It is accurate for tiny ones too, where `acos` is not.
pub(crate) fn angle_between(a: Vec3, b: Vec3) -> f32 {
    atan2(a.cross(b).length(), a.dot(b))
}

/// The signed angle about `axis` from `from` to `to`, which are both perpendicular to it.
pub(crate) fn signed_angle(from: Vec3, to: Vec3, axis: Vec3) -> f32 {
    atan2(from.cross(to).dot(axis), from.dot(to))
}

/// The shortest rotation between two unit vectors. Unlike glam's, it keeps tiny angles.
#[inline]
pub(crate) fn arc(from: Vec3, to: Vec3) -> Quat {
    let halfway = from + to;
    if halfway.length_squared() < 1e-10 {
        return Quat::from_vec4(from.any_orthonormal_vector().extend(0.0));
    }
    Quat::from_vec4(from.cross(halfway).extend(0.5 * halfway.length_squared())).normalize()
}

/// The shortest rotation from the unit vector `up` to the direction of `up + tilt`.
#[inline]
pub(crate) fn tilt_rotation(up: Vec3, tilt: Vec3) -> Quat {
    if tilt == Vec3::ZERO {
        return Quat::IDENTITY;
    }
    Quat::from_vec4(up.cross(tilt).extend((up + tilt).length() + 1.0 + up.dot(tilt)).normalize_or(glam::Vec4::W))
}

/// The angle of the shortest turn from one rotation to another.
pub(crate) fn angle_between_rotations(a: Quat, b: Quat) -> f32 {
    let delta = b * a.conjugate();
    2.0 * atan2(delta.xyz().length(), delta.w.abs())
}
