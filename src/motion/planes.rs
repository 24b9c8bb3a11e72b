//! The plane solver.

use crate::math::flatten;
use glam::Vec3;

/// The half-space where `normal · x >= offset`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Plane {
    pub normal: Vec3,
    pub offset: f32,
}

impl Plane {
    pub fn through(point: Vec3, normal: Vec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// A ceiling at the height of `point`, or of the origin if that is higher.
    pub fn no_higher_than(point: Vec3, up: Vec3) -> Self {
        Self { normal: -up, offset: -point.dot(up).max(0.0) }
    }

    /// This wall as a constraint on horizontal motion (perpendicular to `axis`), for a body that stays on `floor`.
    /// `None` if the two are parallel.
    pub fn horizontal_limit(self, floor: Self, axis: Vec3) -> Option<Self> {
        let shear = self.normal.dot(axis) / floor.normal.dot(axis);
        let (normal, length) = (self.normal - floor.normal * shear).normalize_and_length();
        (length > 1e-3).then(|| Self { normal, offset: (self.offset - floor.offset * shear) / length })
    }

    /// Signed distance: negative behind the plane.
    pub fn gap(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Planes {
    list: [Plane; Self::CAPACITY],
    len: usize,
}

impl Planes {
    pub const CAPACITY: usize = 8;

    pub fn push(&mut self, plane: Plane) {
        if let Some(slot) = self.list.get_mut(self.len) {
            *slot = plane;
            self.len += 1;
        }
    }

    pub fn as_slice(&self) -> &[Plane] {
        &self.list[..self.len]
    }

    pub fn filter_map(&self, change: impl Fn(Plane) -> Option<Plane>) -> Self {
        let mut changed = Self::default();
        self.as_slice().iter().filter_map(|&plane| change(plane)).for_each(|plane| changed.push(plane));
        changed
    }

    /// The velocity nearest to `velocity` that points into none of the planes.
    pub fn clip(&self, velocity: Vec3) -> Vec3 {
        self.clip_within(velocity, Vec3::ZERO, None)
    }

    /// Clips one part of the velocity `part + rest`, keeping `part · n >= -max(rest · n, 0)` for each normal `n`. If
    /// each part were clipped alone, a headwind would bounce a runner off a wall.
    pub fn clip_part(&self, part: Vec3, rest: Vec3) -> Vec3 {
        self.clip_within(part, rest, None)
    }

    /// Like `clip_part`, but gains no upward speed, so that running at a steep face does not ramp up it.
    pub fn clip_fall(&self, part: Vec3, rest: Vec3, up: Vec3) -> Vec3 {
        self.clip_within(part, rest, Some(Plane::no_higher_than(part, up)))
    }

    fn clip_within(&self, velocity: Vec3, rest: Vec3, extra: Option<Plane>) -> Vec3 {
        if self.len == 0 {
            return velocity;
        }
        let mut cone = self.filter_map(|plane| Some(Plane { offset: -rest.dot(plane.normal).max(0.0), ..plane }));
        extra.into_iter().for_each(|plane| cone.push(plane));
        cone.nearest(velocity, 1e-5 * velocity.length()).unwrap_or(Vec3::ZERO)
    }

    /// The point nearest to `target` that is in front of every plane, if there is one.
    ///
    /// When the solution so far violates the next plane, the new solution lies on that plane. The same holds within the
    /// plane, and then along the crease of two, so three nested passes are exact.
    pub fn nearest(&self, target: Vec3, tolerance: f32) -> Option<Vec3> {
        let planes = self.as_slice();
        let violates = |plane: &Plane, point: Vec3| plane.gap(point) < -tolerance;
        let mut point = target;
        for (first_index, first) in planes.iter().enumerate() {
            if !violates(first, point) {
                continue;
            }
            let on_first = target - first.normal * first.gap(target);
            point = on_first;
            for (second_index, second) in planes[..first_index].iter().enumerate() {
                if !violates(second, point) {
                    continue;
                }
                let across = flatten(second.normal, first.normal);
                if across.length_squared() < 1e-7 {
                    return None;
                }
                point = on_first - across * (second.gap(on_first) / across.length_squared());
                let crease = first.normal.cross(second.normal).normalize();
                for third in &planes[..second_index] {
                    if violates(third, point) {
                        let closing = third.normal.dot(crease);
                        if closing.abs() < 1e-4 {
                            return None;
                        }
                        point -= crease * (third.gap(point) / closing);
                    }
                }
            }
        }
        planes.iter().all(|plane| plane.gap(point) >= -8.0 * tolerance).then_some(point)
    }
}
