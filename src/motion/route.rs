//! A path that is known in advance.

use super::carried::Carried;
use crate::frame::modes::{Phase, Refusal};
use crate::query::Motion;
use glam::Vec3;

/// A path for the body's centre: up to five straight segments, with the corners rounded.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub struct Route {
    pub(crate) points: [Vec3; 6],
    pub(crate) len: u8,
    /// The index of the point where the lip's crossing starts, or past the end if there is none.
    pub(crate) crossing: u8,
}

impl Route {
    /// A route with no segments yet.
    pub fn starting_at(start: Vec3) -> Self {
        Self { points: [start; 6], len: 1, crossing: u8::MAX }
    }

    /// Adds a segment. If the route is full, it is refused as [`Refusal::Blocked`].
    pub fn to(mut self, point: Vec3) -> Result<Self, Refusal> {
        *self.points.get_mut(usize::from(self.len)).ok_or(Refusal::Blocked)? = point;
        self.len += 1;
        Ok(self)
    }

    /// Adds the segment that passes over the lip.
    pub fn across_to(self, point: Vec3) -> Result<Self, Refusal> {
        Self { crossing: self.len - 1, ..self }.to(point)
    }

    /// Its last point.
    pub fn end(&self) -> Vec3 {
        self.points[usize::from(self.len - 1)]
    }

    fn segments(&self) -> impl Iterator<Item = Vec3> {
        self.points[..usize::from(self.len)].windows(2).map(|ends| ends[1] - ends[0])
    }

    /// The total length of its segments, before rounding.
    pub fn length(&self) -> f32 {
        self.segments().map(Vec3::length).sum()
    }

    /// The point at `fraction` of the length, averaged over the path within `rounding` either side (a box filter). With
    /// a rounding up to the body's radius, that still clears a square lip which the segments clear.
    pub fn point(&self, fraction: f32, rounding: f32) -> Vec3 {
        let length = self.length();
        let along = fraction * length;
        let window = rounding.min(along).min(length - along);
        let ramp = |past: f32| {
            if past.abs() < window { (past + window) * (past + window) / (4.0 * window) } else { past.max(0.0) }
        };
        let (mut offset, mut start) = (Vec3::ZERO, 0.0);
        for (direction, segment) in self.segments().map(Vec3::normalize_and_length) {
            offset += direction * (ramp(along - start) - ramp(along - start - segment));
            start += segment;
        }
        if fraction >= 1.0 { self.end() } else { self.points[0] + offset }
    }

    /// The phase at `fraction` of the length.
    pub fn phase(&self, fraction: f32) -> Phase {
        let after = |count: usize| self.segments().take(count).map(Vec3::length).sum::<f32>();
        match (fraction * self.length(), usize::from(self.crossing)) {
            (along, crossing) if along <= after(crossing) => Phase::Approach,
            (along, crossing) if along < after(crossing + 1) => Phase::Cross,
            _ => Phase::Land,
        }
    }
}

impl Carried for Route {
    fn carry(&mut self, motion: &Motion) {
        self.points = self.points.map(|point| motion.point(point));
    }
}

#[test]
fn a_point_too_many_is_refused_and_not_dropped() {
    let route =
        |count: u8| (1..count).try_fold(Route::starting_at(Vec3::ZERO), |route, x| route.to(Vec3::X * f32::from(x)));
    assert_eq!(route(6).map(|route| route.length()), Ok(5.0));
    assert_eq!(route(7), Err(Refusal::Blocked));
}
