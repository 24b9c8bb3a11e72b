//! The camera boom: the line from the head to where the eye would be with nothing in the way.

use crate::math::{angle_between, cos, heading, sin};
use core::f32::consts::FRAC_PI_2;
use glam::{Quat, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Boom {
    pub up: Vec3,
    /// The horizontal direction of the view.
    pub heading: Vec3,
    /// Positive looks down.
    pub pitch: f32,
    pub length: f32,
    /// From the head to the look-at point: the lag plus the shoulder offset.
    pub offset: Vec3,
}

impl Boom {
    pub fn forward(&self) -> Vec3 {
        self.heading * cos(self.pitch) - self.up * sin(self.pitch)
    }

    pub fn vector(&self) -> Vec3 {
        self.offset - self.forward() * self.length
    }

    /// Turned by `yaw` about the up axis, and with this pitch.
    pub fn turned(&self, yaw: f32, pitch: f32) -> Self {
        let turned = Quat::from_axis_angle(self.up, yaw) * self.heading;
        Self { heading: heading(turned, self.up).unwrap_or(self.heading), pitch, ..*self }
    }

    /// Turned so that it runs along `direction`, as nearly as its range of pitch allows.
    pub fn along(&self, direction: Vec3, [min_pitch, max_pitch]: [f32; 2]) -> Self {
        let Some(direction) = direction.try_normalize() else { return *self };
        let forward = self.offset - direction * self.vector().length();
        let pitch = (angle_between(forward, self.up) - FRAC_PI_2).clamp(min_pitch, max_pitch);
        Self { heading: heading(forward, self.up).unwrap_or(self.heading), pitch, ..*self }
    }
}
