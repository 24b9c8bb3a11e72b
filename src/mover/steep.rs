//! Sliding down what is too steep to stand on.

use crate::math::smoothing::accelerate;
use crate::math::{flatten, heading};
use crate::query::{Hit, SurfaceId};
use crate::reflect::reflected;
use glam::Vec3;

/// The least `normal · up` of a slope: 5 degrees off upright. Anything steeper is a wall that the body falls past.
const MIN_LEAN: f32 = 0.087;
/// How long a contact lasts before it is a slide, in seconds. Rolling off an edge takes less.
const SETTLING_TIME: f32 = 0.15;
/// How long the body may be off the slope and still be sliding, in seconds: a skip over a bump.
const SKIP_TIME: f32 = 0.06;

reflected! {
    /// A slope that the body is sliding down.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
    #[non_exhaustive]
    pub struct Slide {
        /// The slope's normal.
        pub normal: Vec3,
        /// Which surface.
        pub surface: SurfaceId,
        /// The host's tag.
        pub tag: u32,
    }
}

/// The steep slope that a falling body last touched.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct SteepContact {
    pub slide: Slide,
    /// Seconds since the first touch, capped at `SETTLING_TIME`.
    pub lasted: f32,
    /// Seconds since the last touch.
    pub apart_for: f32,
}

impl SteepContact {
    /// The contact after a step of `dt` in which the body met `wall`.
    pub fn after(before: Option<Self>, wall: Option<Hit>, up: Vec3, dt: f32) -> Option<Self> {
        let lasted = before.map_or(0.0, |before| (before.lasted + dt).min(SETTLING_TIME));
        match wall.filter(|wall| wall.normal.dot(up) > MIN_LEAN) {
            Some(Hit { normal, surface, tag, .. }) => {
                Some(Self { slide: Slide { normal, surface, tag }, lasted, apart_for: 0.0 })
            }
            None => before
                .map(|before| Self { lasted, apart_for: before.apart_for + dt, ..before })
                .filter(|now| now.apart_for <= SKIP_TIME),
        }
    }

    pub fn as_slide(&self) -> Option<Slide> {
        (self.lasted >= SETTLING_TIME).then_some(self.slide)
    }
}

/// Motion in the plane of a slope: gravity down the fall line, and steering across it.
pub(super) struct Descent {
    pub gravity: f32,
    pub top_speed: f32,
    pub wanted: Vec3,
    pub steering: f32,
}

impl Descent {
    /// The new velocity and the displacement, or `None` on a level face, which has no fall line.
    pub fn step(&self, velocity: Vec3, normal: Vec3, up: Vec3, dt: f32) -> Option<(Vec3, Vec3)> {
        let downhill = heading(-up, normal)?;
        let across = downhill.cross(normal);
        let along = |axis: Vec3, goal: f32, rate: f32| accelerate(axis * velocity.dot(axis), axis * goal, rate, dt);
        let down = along(downhill, self.top_speed, self.gravity * flatten(up, normal).length());
        let sideways = along(across, self.wanted.dot(across), self.steering);
        Some((down.0 + sideways.0, down.1 + sideways.1))
    }
}
