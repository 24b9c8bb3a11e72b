//! Where the figure and its collider are.

use crate::body::BodyConfig;
use crate::body::space::{Axes, Capsule, Pose};
use crate::math::arc;
use glam::{Quat, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub center: Vec3,
    /// The figure's rotation. The collider's differs by `uprightness`.
    pub rotation: Quat,
    pub up: Vec3,
    pub capsule: Capsule,
    /// How far the collider is turned from the figure's axis (0) to the up axis (1).
    pub uprightness: f32,
}

impl Placement {
    /// From the figure's rotation to the collider's.
    fn straightening(&self, axes: &Axes) -> Quat {
        let whole = arc(self.rotation * axes.up(), self.up);
        if self.uprightness == 1.0 { whole } else { Quat::IDENTITY.slerp(whole, self.uprightness).normalize() }
    }

    pub fn collider_axis(&self, axes: &Axes) -> Vec3 {
        match self.uprightness {
            0.0 => self.rotation * axes.up(),
            1.0 => self.up,
            _ => self.straightening(axes) * (self.rotation * axes.up()),
        }
    }

    pub fn collider(&self, axes: &Axes) -> Pose {
        let rotation = if self.uprightness == 0.0 { self.rotation } else { self.straightening(axes) * self.rotation };
        Pose::new(self.center, rotation)
    }

    /// The pose to draw the figure at, at its soles.
    #[inline]
    pub fn root(&self, body: &BodyConfig) -> Pose {
        let mut center = self.center;
        if self.uprightness > 0.0 {
            // An upright collider touches a leaning wall with one end, so shift the figure forward to lie against the
            // wall.
            let forward = self.rotation * body.axes.forward();
            center += forward * (self.capsule.half_segment() * forward.dot(self.collider_axis(&body.axes)).abs());
        }
        Pose::new(center - self.rotation * body.axes.up() * body.center_height(self.capsule), self.rotation)
    }
}
