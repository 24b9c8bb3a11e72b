//! A two-bone limb in joint space, where it has no singularity: the upper bone's rotation, and the bend.

use crate::figure::joints::Joints;
use crate::figure::limb::hinge_of;
use crate::figure::rig::LimbRig;
use crate::math::{atan2, flatten, signed_angle};
use glam::{Mat4, Quat, Vec3, Vec4};

/// A change of a [`JointPose`], or its rate: a rotation vector in world space (xyz) and a bend angle (w), in radians.
pub(super) type JointDelta = Vec4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct JointPose {
    /// The upper bone's rotation, in world space.
    pub upper: Quat,
    /// The knee's or elbow's angle, in radians. Zero for a straight limb.
    pub bend: f32,
}

impl JointPose {
    pub(super) fn plus(&self, delta: JointDelta) -> Self {
        let upper = Quat::from_scaled_axis(delta.truncate()) * self.upper;
        Self { upper: upper.normalize(), bend: self.bend + delta.w }
    }

    /// The shortest change from `other` to this pose.
    pub(super) fn minus(&self, other: &Self) -> JointDelta {
        rotation_between(other.upper, self.upper).extend(self.bend - other.bend)
    }
}

/// The shortest rotation between two orientations, as a world-space rotation vector.
pub(in crate::figure) fn rotation_between(from: Quat, to: Quat) -> Vec3 {
    let turn = to * from.conjugate();
    let (axis, sine) = (turn.xyz() * turn.w.signum()).normalize_and_length();
    axis * (2.0 * atan2(sine, turn.w.abs()))
}

/// A pose with its bones as vectors, in world space.
#[derive(Clone, Copy)]
pub(super) struct Chain {
    pub pose: JointPose,
    pub upper: Vec3,
    pub lower: Vec3,
    hinge: Vec3,
}

impl Chain {
    pub fn of(joints: &Joints, limb: &LimbRig) -> Self {
        let ([root, mid, end], hinge) = (limb.joints.map(|joint| joints[joint]), hinge_of(joints, limb));
        let (upper, lower) = (mid.position - root.position, end.position - mid.position);
        let bend = signed_angle(flatten(upper, hinge), flatten(lower, hinge), hinge);
        Self { pose: JointPose { upper: root.rotation, bend }, upper, lower, hinge }
    }

    /// The rotation of the whole limb that gives `pose`, and then that of its lower bone.
    fn turns_to(&self, pose: &JointPose) -> [Quat; 2] {
        let whole = pose.upper * self.pose.upper.conjugate();
        [whole, Quat::from_axis_angle((whole * self.hinge).normalize(), pose.bend - self.pose.bend)]
    }

    /// Poses the limb in `joints`, which this chain was read from. The hand or foot rotates with the lower bone.
    pub fn write(&self, joints: &mut Joints, limb: &LimbRig, pose: &JointPose) {
        limb.joints.into_iter().zip(self.turns_to(pose)).for_each(|(joint, turn)| joints.turn(joint, turn));
    }

    pub fn at(&self, pose: JointPose) -> Self {
        let [whole, lower] = self.turns_to(&pose);
        Self { pose, upper: whole * self.upper, lower: lower * (whole * self.lower), hinge: whole * self.hinge }
    }

    /// From the limb's root to a point `along` it: 0 is the root, 1 the knee or elbow, and 2 the end.
    pub fn point(&self, along: f32) -> Vec3 {
        self.upper * along.min(1.0) + self.lower * (along - 1.0).max(0.0)
    }

    /// How far a small `delta` moves that point, to first order.
    pub fn motion(&self, along: f32, delta: JointDelta) -> Vec3 {
        delta.truncate().cross(self.point(along)) + self.hinge.cross(self.lower) * ((along - 1.0).max(0.0) * delta.w)
    }

    /// The Jacobian's row for that point's motion along `direction`.
    pub fn jacobian_row(&self, along: f32, direction: Vec3) -> Vec4 {
        let bending = self.hinge.cross(self.lower).dot(direction) * (along - 1.0).max(0.0);
        self.point(along).cross(direction).extend(bending)
    }

    /// The inverse mass matrix, for a unit mass at the middle joint, `end_mass` at the end, and `inertia` about every
    /// axis.
    pub fn inverse_mass(&self, end_mass: f32, inertia: f32) -> Mat4 {
        // In limb lengths, so that the determinant is in range in any units.
        let scale = 1.0 / (self.upper.length() + self.lower.length());
        let mut mass = Mat4::IDENTITY * inertia;
        for (along, weight) in [(1.0, 1.0), (2.0, end_mass)] {
            for row in Vec3::AXES.map(|axis| self.jacobian_row(along, axis * scale)) {
                let [x, y, z, w] = row.to_array().map(|part| row * (part * weight));
                mass += Mat4::from_cols(x, y, z, w);
            }
        }
        mass.inverse()
    }
}
