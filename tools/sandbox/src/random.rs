//! Helpers for seeded random numbers.

use clamber::Vec3;
use fastrand::Rng;

/// Random numbers in the shapes that scenes need.
pub trait Random {
    fn between(&mut self, low: f32, high: f32) -> f32;
    fn direction(&mut self) -> Vec3;
    fn rotation(&mut self) -> clamber::Quat {
        clamber::Quat::from_axis_angle(self.direction(), self.between(0.0, std::f32::consts::TAU))
    }
}

impl Random for Rng {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.f32()
    }

    fn direction(&mut self) -> Vec3 {
        let in_cube = std::iter::repeat_with(|| Vec3::from_array([(); 3].map(|()| self.between(-1.0, 1.0))));
        in_cube.filter(|point| (0.01..1.0).contains(&point.length_squared())).map(Vec3::normalize).next().unwrap()
    }
}
