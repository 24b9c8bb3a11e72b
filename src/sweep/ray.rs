//! Rays against single shapes, with no leaks at seams.

use super::beam::{Beam, ROUNDING};
use super::separation::MAX_NEWTON_STEPS;
use super::triangle::area_normal;
use super::{convex, segment};
use crate::body::space::Pose;
use crate::math::sqrt64;
use crate::query::{Hit, RayCast, SurfaceId};
use glam::{DVec3, Quat, Vec3};

/// One ray, tried against any number of shapes that share a pose. It keeps the first hit. A ray that starts inside a
/// solid misses it.
#[derive(Clone, Copy, Debug)]
pub struct RayCaster {
    world: RayCast,
    rotation: Quat,
    origin: DVec3,
    direction: DVec3,
    length: f64,
    /// How far outside an edge still counts as a hit, so that rounding opens no crack between neighbours.
    seam_tolerance: f64,
    normal: Option<DVec3>,
}

impl RayCaster {
    /// Prepares `cast`, given in world space, for shapes given in the space of `pose`.
    #[inline]
    pub fn new(cast: &RayCast, pose: &Pose) -> Self {
        let (mut origin, mut direction) = (cast.origin - pose.position, cast.direction);
        if pose.rotation != Quat::IDENTITY {
            (origin, direction) = (pose.rotation.conjugate() * origin, pose.rotation.conjugate() * direction);
        }
        let size = cast.origin.abs().max(origin.abs()).max_element().max(cast.max_distance.min(1e2));
        Self {
            world: *cast,
            rotation: pose.rotation,
            origin: origin.as_dvec3(),
            direction: direction.as_dvec3(),
            length: f64::from(cast.max_distance),
            seam_tolerance: f64::from(ROUNDING * size),
            normal: None,
        }
    }

    /// Widens the edge tolerance for a shape whose vertices were each rounded at this magnitude, as a heightfield's
    /// are.
    #[must_use]
    pub fn with_seams_of(self, size: f32) -> Self {
        Self { seam_tolerance: self.seam_tolerance + f64::from(ROUNDING * size), ..self }
    }

    /// The ray in the shapes' space, no longer than the first hit so far.
    #[inline]
    pub fn remaining(&self) -> RayCast {
        RayCast {
            origin: self.origin.as_vec3(),
            direction: self.direction.as_vec3(),
            max_distance: self.length as f32,
            ..self.world
        }
    }

    pub(super) fn seam_tolerance(&self) -> f32 {
        self.seam_tolerance as f32
    }

    /// What a broad phase still has to cover, in the shapes' space.
    #[inline]
    pub fn beam(&self) -> Beam {
        let RayCast { origin, direction, max_distance, .. } = self.remaining();
        Beam::new(origin.into(), origin.into(), 2.0 * self.seam_tolerance(), direction.into(), max_distance)
    }

    /// A triangle, solid from both sides. One with no area is ignored.
    #[inline]
    pub fn triangle(&mut self, corners: [impl Into<Vec3>; 3]) {
        let corners = corners.map(|corner| corner.into().as_dvec3() - self.origin);
        if let Some(normal) = area_normal(corners) {
            let closing = normal.dot(self.direction);
            let distance = normal.dot(corners[0]) / closing;
            let point = self.direction * distance;
            let within = |edge: usize| {
                let along = corners[(edge + 1) % 3] - corners[edge];
                let inside = along.cross(point - corners[edge]).dot(normal);
                inside >= 0.0
                    || inside * inside
                        <= self.seam_tolerance * self.seam_tolerance * along.length_squared() * normal.length_squared()
            };
            // At a sharp corner the edge tolerances overlap far outside the triangle, where a hit would depend on the
            // broad phase.
            let is_in_bounds = || {
                let [p, q, r] = corners.map(|corner| corner - point);
                p.min(q).min(r).max(-p.max(q).max(r)).max_element() <= self.seam_tolerance
            };
            if distance >= 0.0 && distance <= self.length && (0..3).all(within) && is_in_bounds() {
                let (normal, bits) = (normal * -closing.signum(), |it: DVec3| it.to_array().map(f64::to_bits));
                // A tie is broken by the normal, so that the order of the triangles does not matter.
                if distance < self.length || self.normal.is_none_or(|best| bits(normal) > bits(best)) {
                    (self.length, self.normal) = (distance, Some(normal));
                }
            }
        }
    }

    /// A capsule, or a ball when the ends are equal.
    pub fn capsule(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, radius: f32) {
        let ([from, to], radius) = ([from.into(), to.into()].map(|end| end.as_dvec3()), f64::from(radius));
        let from_axis = |point: DVec3| point - segment::nearest(point, point, from, to).1;
        if from_axis(self.origin).length_squared() <= radius * radius {
            return;
        }
        // The entry distance into a sphere, or into an infinite cylinder if both vectors are projected off its axis.
        let entry = |offset: DVec3, direction: DVec3| {
            let (squared, closing) = (direction.length_squared(), -offset.dot(direction));
            let discriminant = closing * closing - squared * (offset.length_squared() - radius * radius);
            (closing > 0.0 && discriminant >= 0.0).then(|| (closing - sqrt64(discriminant)) / squared)
        };
        let (axis, offset) = (to - from, self.origin - from);
        let is_beside =
            |distance: &f64| (0.0..=axis.length_squared()).contains(&(offset + self.direction * *distance).dot(axis));
        let side = (from != to).then(|| entry(offset.reject_from(axis), self.direction.reject_from(axis))).flatten();
        let entries = [side.filter(is_beside), entry(offset, self.direction), entry(self.origin - to, self.direction)];
        if let Some(distance) =
            entries.into_iter().flatten().filter(|it| (0.0..=self.length).contains(it)).reduce(f64::min)
        {
            (self.length, self.normal) = (distance, Some(from_axis(self.origin + self.direction * distance)));
        }
    }

    /// A box centred on the origin.
    pub fn cuboid(&mut self, half_extents: impl Into<Vec3>) {
        let half = half_extents.into().as_dvec3();
        self.clip((0..3).flat_map(|axis| [(DVec3::AXES[axis], half[axis]), (-DVec3::AXES[axis], half[axis])]));
    }

    /// The convex solid behind all of these faces, each a point on it and its unit normal.
    pub fn faces(&mut self, faces: impl Iterator<Item = (Vec3, Vec3)>) {
        self.clip(faces.map(|(point, normal)| (normal.as_dvec3(), normal.as_dvec3().dot(point.as_dvec3()))));
    }

    /// Any convex solid, given by its support function. It needs no face normals, so it agrees with
    /// [`Sweeper::convex`](super::Sweeper::convex) on a hull whose faces an engine has merged or scaled.
    pub fn convex(&mut self, support: impl Fn(Vec3) -> Vec3) {
        let support = |direction: DVec3| support(direction.as_vec3()).as_dvec3();
        let (mut travel, mut entry) = (0.0, None);
        // Conservative advancement: the solid is wholly behind the plane through its nearest point, so the ray can go
        // as far as that plane. On the surface there is no gap to take a normal from, so the last plane's is kept.
        for _ in 0..MAX_NEWTON_STEPS {
            let point = self.origin + self.direction * travel;
            let Some(gap) = convex::separation(point, point, &support, self.seam_tolerance) else { break };
            let closing = -self.direction.dot(gap.normal);
            let is_reached = closing > 0.0 && gap.distance - self.seam_tolerance <= closing * (self.length - travel);
            if !is_reached {
                return;
            }
            (travel, entry) = ((travel + gap.distance / closing).min(self.length), Some(gap.normal));
        }
        if entry.is_some() {
            (self.length, self.normal) = (travel, entry);
        }
    }

    /// A hit on [`remaining`](Self::remaining) that the host found itself, as on a curved shape.
    pub fn offer(&mut self, distance: f32, normal: impl Into<Vec3>) {
        if distance > 0.0 && f64::from(distance) <= self.length {
            (self.length, self.normal) = (f64::from(distance), Some(normal.into().as_dvec3()));
        }
    }

    /// The answer, in world space.
    #[inline]
    pub fn finish(&self, surface: SurfaceId) -> Option<Hit> {
        let (normal, distance) = (self.normal?.try_normalize()?.as_vec3(), self.length as f32);
        let normal = if self.rotation == Quat::IDENTITY { normal } else { self.rotation * normal };
        Some(Hit::new(distance, self.world.point_at(distance), normal, surface))
    }

    /// The solid behind all of these planes, each a unit normal and an offset.
    #[inline]
    fn clip(&mut self, planes: impl Iterator<Item = (DVec3, f64)>) {
        let (mut enter, mut exit, mut entry) = (0.0, self.length, None);
        for (normal, offset) in planes {
            let (height, closing) = (normal.dot(self.origin) - offset, -normal.dot(self.direction));
            let reached = (height - self.seam_tolerance) / closing;
            if closing > 0.0 && reached > enter {
                (enter, entry) = (reached, Some((height / closing, normal)));
            } else if closing < 0.0 {
                exit = exit.min(reached);
            } else if closing == 0.0 && height > self.seam_tolerance {
                return;
            }
        }
        if let Some((distance, normal)) = entry.filter(|_| enter <= exit) {
            (self.length, self.normal) = (distance.min(exit), Some(normal));
        }
    }
}
