//! A leg's shape, learnt from its rest pose.

use crate::body::space::{Axes, Pose};
use crate::config::settings::{Finite, Nested, Rule, Unit, record};
use crate::error::{Error, require};
use crate::math::{flatten, heading};
use glam::{Quat, Vec3};

record! {
    /// A leg's joints and bone rotations, all in one space. The bones' own axes may point any way.
    pub struct LegPose in "leg" {
        /// The hip joint.
        hip: Vec3 = Vec3::ZERO, with_hip(impl Into<Vec3>), Finite;
        /// The knee joint.
        knee: Vec3 = Vec3::ZERO, with_knee(impl Into<Vec3>), Finite;
        /// The ankle joint.
        ankle: Vec3 = Vec3::ZERO, with_ankle(impl Into<Vec3>), Finite;
        /// The thigh bone's rotation, which carries the knee's hinge.
        thigh_rotation: Quat = Quat::IDENTITY, with_thigh_rotation(impl Into<Quat>), Unit;
        /// The foot bone's rotation, which carries heel and toe.
        foot_rotation: Quat = Quat::IDENTITY, with_foot_rotation(impl Into<Quat>), Unit;
    }
}

impl LegPose {
    /// From the poses of the thigh and foot bones, and the knee between them.
    pub fn new(thigh: Pose, knee: impl Into<Vec3>, foot: Pose) -> Self {
        let (thigh_rotation, foot_rotation) = (thigh.rotation, foot.rotation);
        Self { hip: thigh.position, knee: knee.into(), ankle: foot.position, thigh_rotation, foot_rotation }
    }

    /// Transforms a leg from the local space of `parent` to the space that `parent` is given in.
    #[must_use]
    pub fn transformed(&self, parent: &Pose) -> Self {
        let (thigh, foot) = (Pose::new(self.hip, self.thigh_rotation), Pose::new(self.ankle, self.foot_rotation));
        Self::new(*parent * thigh, parent.transform_point(self.knee), *parent * foot)
    }
}

impl Rule<LegPose> for Nested {
    fn check(&self, _: &'static str, pose: &LegPose) -> Result<(), Error> {
        pose.check_fields()
    }
}

/// What the solver needs to know about one leg.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LegRig {
    pub(super) length: f32,
    pub(super) ankle_height: f32,
    /// From the ankle to heel and toe, in the foot bone's space.
    pub(super) sole: [Vec3; 2],
    /// `up × forward` of the foot lying flat, in the foot bone's space. It stays level as the foot pitches.
    pub(super) across: Vec3,
    /// The knee's hinge axis, in the thigh bone's space.
    pub(super) hinge: Vec3,
}

impl LegRig {
    /// Learns a leg from a pose that stands flat on the floor, in the root's space, where the floor is at height zero.
    /// `toe` is the toe joint. The heel is put a little behind the ankle, and a straight knee is taken to bend the way
    /// that the toe points, so the rig may face any way.
    pub fn from_rest(axes: &Axes, rest: &LegPose, toe: impl Into<Vec3>) -> Result<Self, Error> {
        let (up, toe) = (axes.up(), toe.into());
        rest.check_fields()?;
        Finite.check("toe", &toe)?;
        let (thigh, shin) = (rest.knee - rest.hip, rest.ankle - rest.knee);
        require(thigh.length().min(shin.length()) > 1e-6, "leg", "three distinct joints")?;
        let forward = heading(toe - rest.ankle, up).unwrap_or(axes.forward());
        let (under_ankle, under_toe) = (flatten(rest.ankle, up), flatten(toe, up));
        let length = thigh.length() + shin.length();
        require(
            rest.ankle.dot(up).abs() <= length,
            "leg.ankle",
            "in the root's space, within a leg's length of the floor",
        )?;
        let heel = under_ankle - forward * (0.3 * under_toe.distance(under_ankle)).max(0.02 * length);

        let fold = thigh.normalize().cross(shin.normalize());
        let toward_toe = forward.cross(thigh + shin).normalize_or(up.cross(forward));
        // A slight bend says little about the hinge's direction, as legs also bow sideways.
        let bends_backward = fold.dot(toward_toe) < -0.1;
        let hinge = if fold.length() > 0.25 {
            fold.normalize()
        } else if bends_backward {
            -toward_toe
        } else {
            toward_toe
        };
        let in_foot = rest.foot_rotation.normalize().conjugate();
        Ok(Self {
            length,
            ankle_height: rest.ankle.dot(up).max(0.0),
            sole: [heel, under_toe].map(|point| in_foot * (point - rest.ankle)),
            across: in_foot * up.cross(forward),
            hinge: rest.thigh_rotation.normalize().conjugate() * hinge,
        })
    }

    /// Overrides heel and toe, as offsets from the ankle in the foot bone's space.
    pub fn with_sole(self, heel: impl Into<Vec3>, toe: impl Into<Vec3>) -> Result<Self, Error> {
        let sole = [heel.into(), toe.into()];
        Finite.check("heel", &sole[0])?;
        Finite.check("toe", &sole[1])?;
        Ok(Self { sole, ..self })
    }

    /// Overrides the knee's [hinge](crate::two_bone::Limb::hinge), in the thigh bone's space.
    pub fn with_hinge(self, hinge: impl Into<Vec3>) -> Result<Self, Error> {
        let hinge = hinge.into();
        Unit.check("hinge", &hinge).map(|()| Self { hinge, ..self })
    }

    /// Heel and toe, as offsets from the ankle in the foot bone's space.
    pub fn sole(&self) -> [Vec3; 2] {
        self.sole
    }

    /// From hip to ankle at full stretch.
    pub fn length(&self) -> f32 {
        self.length
    }

    pub(crate) fn hinge(&self) -> Vec3 {
        self.hinge
    }

    pub(crate) fn foot_length(&self) -> f32 {
        self.sole[0].distance(self.sole[1]).max(0.01 * self.length)
    }
}
