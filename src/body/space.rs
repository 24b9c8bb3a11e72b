//! Axes, poses and the capsule.

use crate::config::settings::{ABOVE_ZERO, Finite, Nested, Rule, Unit};
use crate::error::{Error, require};
use crate::math::heading;
use glam::{Mat3, Quat, Vec3};

/// Which way is up, forward and right for an unrotated character. The three also fix the handedness.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes {
    up: Vec3,
    forward: Vec3,
    right: Vec3,
}

impl Axes {
    /// Right-handed, +Y up, -Z forward: Bevy, Godot and OpenGL.
    pub const Y_UP: Self = Self { up: Vec3::Y, forward: Vec3::NEG_Z, right: Vec3::X };
    /// Right-handed, +Y up, +Z forward: a glTF model as it comes.
    pub const GLTF: Self = Self { up: Vec3::Y, forward: Vec3::Z, right: Vec3::NEG_X };
    /// Right-handed, +Z up, +Y forward: Blender.
    pub const Z_UP: Self = Self { up: Vec3::Z, forward: Vec3::Y, right: Vec3::X };
    /// Left-handed, +Y up, +Z forward: Unity.
    pub const Y_UP_LEFT_HANDED: Self = Self { up: Vec3::Y, forward: Vec3::Z, right: Vec3::X };
    /// Left-handed, +Z up, +X forward: Unreal.
    pub const Z_UP_LEFT_HANDED: Self = Self { up: Vec3::Z, forward: Vec3::X, right: Vec3::Y };

    /// Any three unit vectors at right angles.
    pub fn new(up: impl Into<Vec3>, forward: impl Into<Vec3>, right: impl Into<Vec3>) -> Result<Self, Error> {
        let (up, forward, right) = (up.into(), forward.into(), right.into());
        Unit.check("axes.up", &up)?;
        Unit.check("axes.forward", &forward)?;
        Unit.check("axes.right", &right)?;
        let skew = up.dot(forward).abs() + up.dot(right).abs() + forward.dot(right).abs();
        require(skew < 1e-3, "axes", "three vectors at right angles")?;
        Ok(Self { up: up.normalize(), forward: forward.normalize(), right: right.normalize() })
    }

    /// The unrotated character's up.
    pub const fn up(&self) -> Vec3 {
        self.up
    }

    /// The unrotated character's forward.
    pub const fn forward(&self) -> Vec3 {
        self.forward
    }

    /// The unrotated character's right.
    pub const fn right(&self) -> Vec3 {
        self.right
    }

    /// The rotation of a character whose head points along the unit vector `up`, facing as near to `forward` as it can.
    #[inline]
    pub fn orient(&self, forward: impl Into<Vec3>, up: impl Into<Vec3>) -> Quat {
        let up = up.into();
        let forward = heading(forward.into(), up).unwrap_or_else(|| up.any_orthonormal_vector());
        let basis = |forward: Vec3, up: Vec3| Mat3::from_cols(forward, up, forward.cross(up));
        if up == self.up {
            // Fast path for the usual case: a pure yaw.
            let halfway = self.forward + forward;
            if halfway.length_squared() > 0.1 {
                return Quat::from_vec4(
                    (up * self.forward.cross(forward).dot(up)).extend(0.5 * halfway.length_squared()),
                )
                .normalize();
            }
        }
        Quat::from_mat3(&(basis(forward, up) * basis(self.forward, self.up).transpose())).normalize()
    }

    /// 1 when right-handed, -1 when left-handed.
    pub(crate) fn handedness(&self) -> f32 {
        self.forward.cross(self.up).dot(self.right).signum()
    }

    /// The right-hand side of a character facing `forward` with its head along `up`.
    pub fn right_of(&self, forward: Vec3, up: Vec3) -> Vec3 {
        forward.cross(up) * self.handedness()
    }
}

impl Default for Axes {
    fn default() -> Self {
        Self::Y_UP
    }
}

#[cfg(feature = "serde")]
crate::stored::by_name::by_name! {
    Axes in "axes", |axes: &Axes| Axes::new(axes.up, axes.forward, axes.right).map(drop);
    up forward right
}

/// A position and a rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Pose {
    /// Where the origin is.
    pub position: Vec3,
    /// How it is turned: a unit quaternion.
    pub rotation: Quat,
}

impl Pose {
    /// At the origin, unrotated.
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, rotation: Quat::IDENTITY };

    /// A pose from its parts.
    pub fn new(position: impl Into<Vec3>, rotation: impl Into<Quat>) -> Self {
        Self { position: position.into(), rotation: rotation.into() }
    }

    /// A pose from `[x, y, z]` and `[x, y, z, w]`, as any vector library can give them.
    pub const fn from_arrays(position: [f32; 3], rotation: [f32; 4]) -> Self {
        Self { position: Vec3::from_array(position), rotation: Quat::from_array(rotation) }
    }

    /// Unrotated, at `position`.
    pub fn at(position: impl Into<Vec3>) -> Self {
        Self::new(position, Quat::IDENTITY)
    }

    /// From local space to parent space.
    pub fn transform_point(&self, local: Vec3) -> Vec3 {
        self.position + self.rotation * local
    }

    /// The pose that undoes this one.
    #[must_use]
    pub fn inverse(&self) -> Self {
        Self { position: self.inverse_transform_point(Vec3::ZERO), rotation: self.rotation.conjugate() }
    }

    /// From parent space to local space.
    pub fn inverse_transform_point(&self, point: Vec3) -> Vec3 {
        self.rotation.conjugate() * (point - self.position)
    }

    pub(crate) fn lerp(&self, other: &Self, t: f32) -> Self {
        if self == other {
            return *self;
        }
        Self::new(self.position.lerp(other.position, t), self.rotation.lerp(other.rotation, t))
    }
}

impl core::ops::Mul for Pose {
    type Output = Self;

    /// Transforms `child` from this pose's local space to parent space.
    fn mul(self, child: Self) -> Self {
        Self { position: self.transform_point(child.position), rotation: self.rotation * child.rotation }
    }
}

impl Rule<Pose> for Nested {
    fn check(&self, field: &'static str, pose: &Pose) -> Result<(), Error> {
        Finite.check(field, &pose.position)?;
        Unit.check(field, &pose.rotation)
    }
}

/// The size of the body's collider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    /// The radius of both ends.
    pub radius: f32,
    /// From tip to tip: at least twice the radius.
    pub height: f32,
}

impl Capsule {
    /// A capsule `height` long from tip to tip.
    pub const fn new(radius: f32, height: f32) -> Self {
        Self { radius, height }
    }

    /// Half the distance between the centres of the end spheres.
    pub fn half_segment(&self) -> f32 {
        0.5 * self.height - self.radius
    }
}

#[cfg(feature = "serde")]
crate::stored::by_name::by_name! {
    Capsule in "capsule", |capsule: &Capsule| Nested.check("capsule", capsule);
    radius height
}

impl Rule<Capsule> for Nested {
    fn check(&self, _: &'static str, capsule: &Capsule) -> Result<(), Error> {
        ABOVE_ZERO.check("capsule.radius", &capsule.radius)?;
        crate::config::settings::Length(2.0 * capsule.radius).check("capsule.height", &capsule.height)
    }

    fn scale(&self, capsule: &mut Capsule, factor: f32) {
        *capsule = Capsule::new(capsule.radius * factor, capsule.height * factor);
    }
}
