//! The narrow phase of one cast against gathered solids. The result does not depend on their order.

use crate::query::{Aabb, CapsuleSweep, Hit, Primitive, RayCast, Solid, SpatialQuery, Sweep, Triangles, Vectors};
use crate::sweep::{Beam, PacketGroup, RayCaster, RayCuller, SweepCuller, Sweeper, sweep_gathered};
use glam::Vec3;

/// Casts a ray against the solids that `world` gathers along it. If the ray is near a [`Primitive::Other`], or the
/// world does not gather, it also calls `own`, the host's own cast, and the nearer hit wins.
pub fn cast_ray(world: &dyn SpatialQuery, cast: &RayCast, own: &dyn Fn() -> Option<Hit>) -> Option<Hit> {
    let mut search = RaySearch::new(cast);
    let own = if gather_for(world, &mut search) { None } else { own() };
    own.map(|hit| hit.or_nearer(search.best)).or(search.best)
}

/// Sweeps a capsule against what `world` gathers along it. `own` is as for [`cast_ray`].
pub fn sweep_capsule(world: &dyn SpatialQuery, cast: &CapsuleSweep, own: &dyn Fn() -> Sweep) -> Sweep {
    let mut search = SweepSearch::new(cast);
    if gather_for(world, &mut search) { search.best } else { search.best.or_nearer(own()) }
}

/// Runs `search` on a fresh gather. False means that the host's own cast is needed too.
fn gather_for(world: &dyn SpatialQuery, search: &mut impl Search) -> bool {
    let (beam, mut is_complete) = (search.beam(), true);
    let has_gathered = world.gather(bounds_of(beam), &mut |solid, primitive| match primitive {
        _ if !search.passes_filter(world, solid) => {}
        Primitive::Hull { points, .. } if points(0).is_none() => {}
        Primitive::Cuboid(half) => search.cuboid(solid, half),
        Primitive::Capsule(ends, radius) => search.capsule(solid, ends, radius),
        Primitive::Hull { points, normals } => search.hull(solid, iter_vectors(points), iter_vectors(normals)),
        Primitive::Mesh { triangles, .. } => search.triangles(solid, triangles),
        Primitive::Other(bounds) => is_complete &= !beam.touches(bounds.min, bounds.max),
    });
    has_gathered && is_complete
}

pub(super) fn iter_vectors(vectors: Vectors<'_>) -> impl Iterator<Item = Vec3> + Clone {
    (0..).map_while(vectors)
}

/// The support point along `direction`. Ties go to the first point, as in parry.
fn support(points: impl Iterator<Item = Vec3>, direction: Vec3) -> Vec3 {
    let measured = points.map(|point| (point.dot(direction), point));
    measured.reduce(|best, next| if next.0 > best.0 { next } else { best }).map_or(Vec3::NAN, |(_, point)| point)
}

pub(super) trait VectorList: Iterator<Item = Vec3> + Clone {}
impl<T: Iterator<Item = Vec3> + Clone> VectorList for T {}

pub(super) trait Search {
    /// The broad-phase volume of the cast.
    fn beam(&self) -> Beam;
    fn passes_filter(&self, world: &dyn SpatialQuery, solid: &Solid) -> bool;
    fn cuboid(&mut self, solid: &Solid, half: Vec3);
    fn capsule(&mut self, solid: &Solid, ends: [Vec3; 2], radius: f32);
    fn hull(&mut self, solid: &Solid, points: impl VectorList, normals: impl VectorList);
    fn triangles(&mut self, solid: &Solid, triangles: Triangles);
    fn groups(&mut self, solid: &Solid, groups: &[PacketGroup]);
}

#[inline]
pub(super) fn bounds_of(beam: Beam) -> Aabb {
    let [min, max] = beam.bounds();
    Aabb { min, max }
}

pub(super) struct RaySearch<'a> {
    cast: &'a RayCast,
    pub best: Option<Hit>,
}

impl<'a> RaySearch<'a> {
    #[inline]
    pub fn new(cast: &'a RayCast) -> Self {
        Self { cast, best: None }
    }

    #[inline(always)]
    fn try_on(&mut self, solid: &Solid, shape: impl FnOnce(&mut RayCaster)) {
        let mut ray = RayCaster::new(self.cast, &solid.pose);
        shape(&mut ray);
        if let Some(hit) = ray.finish(solid.surface) {
            self.best = Some(hit.with_allows(solid.allows).with_tag(solid.tag).or_nearer(self.best));
        }
    }
}

impl Search for RaySearch<'_> {
    #[inline]
    fn beam(&self) -> Beam {
        Beam::of_ray(self.cast)
    }

    #[inline]
    fn passes_filter(&self, _: &dyn SpatialQuery, solid: &Solid) -> bool {
        solid.is_seen_by(self.cast.purpose)
    }

    fn cuboid(&mut self, solid: &Solid, half: Vec3) {
        self.try_on(solid, |ray| ray.cuboid(half));
    }

    fn capsule(&mut self, solid: &Solid, [from, to]: [Vec3; 2], radius: f32) {
        self.try_on(solid, |ray| ray.capsule(from, to, radius));
    }

    fn hull(&mut self, solid: &Solid, points: impl VectorList, _: impl VectorList) {
        self.try_on(solid, |ray| ray.convex(|direction| support(points.clone(), direction)));
    }

    fn triangles(&mut self, solid: &Solid, triangles: Triangles) {
        self.try_on(solid, |ray| {
            triangles(bounds_of(ray.beam()), &mut |corners| {
                ray.triangle(corners);
                true
            });
        });
    }

    #[inline]
    fn groups(&mut self, solid: &Solid, groups: &[PacketGroup]) {
        self.try_on(solid, |ray| {
            let culler = RayCuller::new(ray);
            PacketGroup::visit(groups, ray.beam(), |packet, lanes| culler.test(ray, packet, lanes));
        });
    }
}

pub(super) struct SweepSearch {
    /// The cast, shortened to just past the best contact so far.
    remaining: CapsuleSweep,
    pub best: Sweep,
}

impl SweepSearch {
    #[inline]
    pub fn new(cast: &CapsuleSweep) -> Self {
        Self { remaining: *cast, best: Sweep::Clear }
    }

    #[inline(always)]
    fn try_on(&mut self, solid: &Solid, shape: impl FnOnce(&mut Sweeper)) {
        let mut sweeper = Sweeper::new(&self.remaining, &solid.pose);
        shape(&mut sweeper);
        let answer = sweeper.finish(solid.surface).with_allows(solid.allows).with_tag(solid.tag);
        self.best.keep_nearer(answer, &mut self.remaining.max_distance);
    }
}

impl Search for SweepSearch {
    #[inline]
    fn beam(&self) -> Beam {
        Beam::of_sweep(&self.remaining)
    }

    #[inline]
    fn passes_filter(&self, world: &dyn SpatialQuery, solid: &Solid) -> bool {
        solid.is_seen_by(self.remaining.purpose)
            && self.remaining.filter.admits(solid.surface, || Some(world.dynamic_body(solid.surface)?.mass))
    }

    #[inline]
    fn cuboid(&mut self, solid: &Solid, half: Vec3) {
        self.try_on(solid, |sweeper| sweeper.cuboid(half));
    }

    fn capsule(&mut self, solid: &Solid, [from, to]: [Vec3; 2], radius: f32) {
        self.try_on(solid, |sweeper| {
            *sweeper = sweeper.rounded(radius);
            sweeper.segment(from, to);
        });
    }

    fn hull(&mut self, solid: &Solid, points: impl VectorList, normals: impl VectorList) {
        self.try_on(solid, |sweeper| sweeper.convex(|direction| support(points.clone(), direction), normals));
    }

    fn triangles(&mut self, solid: &Solid, triangles: Triangles) {
        self.try_on(solid, |sweeper| {
            sweep_gathered(sweeper, |beam, triangle| {
                triangles(bounds_of(beam), &mut |corners| {
                    triangle(corners);
                    true
                });
            });
        });
    }

    #[inline]
    fn groups(&mut self, solid: &Solid, groups: &[PacketGroup]) {
        self.try_on(solid, |sweeper| {
            let mut culler = SweepCuller::new(sweeper);
            PacketGroup::visit(groups, sweeper.beam(), |packet, lanes| culler.push(sweeper, packet, lanes));
            culler.flush(sweeper);
        });
    }
}
