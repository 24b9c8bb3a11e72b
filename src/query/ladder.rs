//! The host's answer about ladders.

use crate::body::space::Pose;
use glam::Vec3;

/// A ladder's oriented box. It is climbed along whichever of the box's axes is closest to up, on the wider pair of side
/// faces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Ladder {
    /// The box's middle and rotation, in world space.
    pub pose: Pose,
    /// Half of its size along each of its own axes.
    pub half_extents: Vec3,
}

impl Ladder {
    /// The ladder between the corners `min` and `max`, which are in the space of a collider at `pose`.
    pub fn from_bounds(pose: Pose, min: impl Into<Vec3>, max: impl Into<Vec3>) -> Self {
        let (min, max) = (min.into(), max.into());
        Self { pose: pose * Pose::at(min.midpoint(max)), half_extents: (max - min).abs() * 0.5 }
    }
}
