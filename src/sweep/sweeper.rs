//! A capsule against single shapes.

use super::beam::Beam;
use super::separation::{MAX_NEWTON_STEPS, Separation};
use super::{convex, cuboid, segment, triangle};
use crate::body::space::Pose;
use crate::math::sqrt64;
use crate::query::{CapsuleSweep, Hit, Overlap, SurfaceId, Sweep};
use glam::{DQuat, DVec3, Quat, Vec3};

/// One capsule sweep, tried against any number of shapes that share a pose. It keeps the first contact.
#[derive(Clone, Copy, Debug)]
pub struct Sweeper {
    a: DVec3,
    b: DVec3,
    direction: DVec3,
    radius: f64,
    border: f64,
    tolerance: f64,
    /// The sweep's length, shortened to the best contact so far.
    pub(super) limit: f64,
    /// The best contact. Its `distance` is the distance travelled, or minus the depth of an overlap.
    best: Option<Separation>,
    origin: DVec3,
    rotation: Option<DQuat>,
}

impl Sweeper {
    /// Prepares `cast`, given in world space, for shapes given in the space of `pose`.
    #[inline]
    pub fn new(cast: &CapsuleSweep, pose: &Pose) -> Self {
        let origin = pose.position.as_dvec3();
        let rotation = (pose.rotation != Quat::IDENTITY).then(|| pose.rotation.as_dquat().normalize());
        let local = |vector: DVec3| rotation.map_or(vector, |rotation| rotation.conjugate() * vector);
        Self {
            a: local(cast.a.as_dvec3() - origin),
            b: local(cast.b.as_dvec3() - origin),
            direction: local(cast.direction.as_dvec3()),
            radius: f64::from(cast.radius),
            border: 0.0,
            tolerance: 1e-5 * f64::from(cast.radius).max(1e-4),
            limit: f64::from(cast.max_distance),
            best: None,
            origin,
            rotation,
        }
    }

    /// Grows every shape by `border`, which rounds its edges.
    #[must_use]
    pub fn rounded(self, border: f32) -> Self {
        Self { radius: self.radius + f64::from(border), border: self.border + f64::from(border), ..self }
    }

    /// The sweep in the shapes' space, no longer than the first contact so far.
    #[inline]
    pub fn remaining(&self) -> CapsuleSweep {
        let (a, b, direction) = (self.a.as_vec3(), self.b.as_vec3(), self.direction.as_vec3());
        CapsuleSweep::new(a, b, self.radius as f32, direction, self.limit as f32)
    }

    /// [`remaining`](Self::remaining), for culling. Once it overlaps something, only a deeper overlap can change the
    /// answer, so the capsule is that much thinner.
    #[inline]
    pub(super) fn remaining_to_beat(&self) -> CapsuleSweep {
        let thinner = |depth: f64| ((self.radius - depth).max(0.0) + 2.0 * self.tolerance) as f32;
        let cast = self.remaining();
        CapsuleSweep { radius: self.depth().map_or(cast.radius, thinner), ..cast }
    }

    /// The penetration depth of the deepest overlap so far.
    #[inline]
    pub(super) fn depth(&self) -> Option<f64> {
        self.best.map(|best| -best.distance).filter(|&depth| depth > 0.0)
    }

    /// What a broad phase still has to cover, in the shapes' space.
    #[inline]
    pub fn beam(&self) -> Beam {
        Beam::of_sweep(&self.remaining())
    }

    /// A triangle, solid from both sides. One with no area is ignored.
    pub fn triangle(&mut self, corners: [impl Into<Vec3>; 3]) {
        self.sweep_triangle(corners.map(|corner| corner.into().as_dvec3()));
    }

    /// A box centred on the origin.
    #[inline]
    pub fn cuboid(&mut self, half_extents: impl Into<Vec3>) {
        let (half, tolerance) = (half_extents.into().as_dvec3().abs(), self.tolerance);
        self.advance(0.0, |a, b| cuboid::separation(a, b, half, tolerance));
    }

    /// A line segment. [Rounded](Self::rounded), it is a capsule, or a ball when the ends are equal.
    pub fn segment(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>) {
        let (from, to, tolerance) = (from.into(), to.into(), self.tolerance);
        self.advance(0.0, |a, b| segment::separation(a, b, from.as_dvec3(), to.as_dvec3(), tolerance));
    }

    /// Everything behind the plane through the origin with this unit normal.
    pub fn half_space(&mut self, normal: impl Into<Vec3>) {
        let normal = normal.into().as_dvec3();
        self.advance(0.0, |a, b| {
            let low = if a.dot(normal) <= b.dot(normal) { a } else { b };
            Separation { distance: low.dot(normal), normal, point: low - normal * low.dot(normal) }
        });
    }

    /// Any convex solid, given by its support function. When the capsule's axis is inside it, the depenetration
    /// direction is found by search; `face_normals` makes that exact for flat faces.
    pub fn convex(&mut self, support: impl Fn(Vec3) -> Vec3, face_normals: impl Iterator<Item = Vec3> + Clone) {
        let support = |direction: DVec3| support(direction.as_vec3()).as_dvec3();
        let tolerance = self.tolerance;
        self.advance(0.0, |a, b| {
            convex::separation(a, b, &support, tolerance).unwrap_or_else(|| {
                convex::penetration(a, b, &support, face_normals.clone().map(|normal| normal.as_dvec3()))
            })
        });
    }

    /// The answer, in world space.
    #[inline]
    pub fn finish(&self, surface: SurfaceId) -> Sweep {
        let Some(Separation { distance, normal, point }) = self.best else { return Sweep::Clear };
        let world = |vector: DVec3| self.rotation.map_or(vector, |rotation| rotation * vector);
        if distance < 0.0 {
            return Sweep::Overlap(Overlap::new(world(normal).as_vec3(), -distance as f32, surface));
        }
        let point = self.origin + world(point + normal * self.border);
        Sweep::Hit(Hit::new(distance as f32, point.as_vec3(), world(normal).as_vec3(), surface))
    }

    fn sweep_triangle(&mut self, corners: [DVec3; 3]) {
        let Some(normal) = triangle::area_normal(corners) else { return };
        let normal = normal * (1.0 / sqrt64(normal.length_squared()));
        let heights = [self.a, self.b].map(|end| (end - corners[0]).dot(normal));
        let side = if heights[0] + heights[1] >= 0.0 { 1.0 } else { -1.0 };
        let gap = (heights[0] * side).min(heights[1] * side) - self.radius;

        // The triangle can't be touched before its plane is.
        let mut travel = 0.0;
        if gap > self.tolerance {
            let closing = -self.direction.dot(normal) * side;
            travel = gap / closing;
            if closing <= 0.0 || travel > self.limit {
                return;
            }
        }
        let tolerance = self.tolerance;
        self.advance(travel, |a, b| triangle::separation(a, b, corners, normal, tolerance));
    }

    /// Newton's method from `travel`, before which there is known to be no contact.
    #[inline]
    fn advance(&mut self, mut travel: f64, separation: impl Fn(DVec3, DVec3) -> Separation) {
        for step in 1..=MAX_NEWTON_STEPS {
            let offset = self.direction * travel;
            let found = separation(self.a + offset, self.b + offset);
            let gap = found.distance - self.radius;
            if travel == 0.0 && gap < -self.tolerance {
                return self.record(Separation { distance: gap, ..found });
            }
            let closing = -self.direction.dot(found.normal);
            if closing <= 1e-9 && gap >= -self.tolerance {
                return;
            }
            if gap <= self.tolerance || step == MAX_NEWTON_STEPS {
                return self.record(Separation { distance: travel, ..found });
            }
            travel += gap / closing;
            if travel > self.limit || travel.is_nan() {
                return;
            }
        }
    }

    fn record(&mut self, contact: Separation) {
        // A tie is broken by the contact itself, so that the order of the shapes does not matter.
        let order =
            |it: &Separation| (it.distance, [it.normal, it.point].map(|part| part.to_array().map(f64::to_bits)));
        if self.best.is_none_or(|best| contact.distance < best.distance || order(&contact) < order(&best)) {
            self.limit = contact.distance.max(0.0);
            self.best = Some(contact);
        }
    }
}
