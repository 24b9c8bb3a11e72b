//! Hosts with the worst inaccuracies that the `SpatialQuery` contract allows a real engine.

use crate::host::{Host, ParryHost};
use crate::level::{Level, Shape};
use clamber::sweep::{RayCaster, Sweeper};
use clamber::{CapsuleSweep, Hit, Overlap, Pose, RayCast, SpatialQuery, Surface, SurfaceId, Sweep, Vec3};

/// Maximum distance by which a sweep stops short, in metres.
const MAX_SHORTFALL: f32 = 0.008;

/// Combine with `|`.
pub mod flaw {
    /// A sweep stops up to 8 mm short, as one that bisects does.
    pub const EARLY_HITS: u8 = 1;
    /// With `EARLY_HITS`: the hit point is short by the same distance, and so is off the surface.
    pub const EARLY_POINTS: u8 = 2;
    /// Casts ignore back faces.
    pub const ONE_SIDED: u8 = 4;
    /// A ray that starts in a box hits it at distance zero. Without this it misses.
    pub const SOLID_INSIDES: u8 = 8;
    /// An overlap's depth is from half to one and a half times the true one.
    pub const ROUGH_DEPTH: u8 = 16;
    pub const ALL: u8 = 31;
}

#[derive(Debug)]
pub struct Imperfect<const FLAWS: u8> {
    exact: ParryHost,
    level: Level,
    units_per_metre: f32,
}

impl<const FLAWS: u8> Imperfect<FLAWS> {
    pub fn boxed(level: &Level, units_per_metre: f32) -> Box<dyn Host> {
        Box::new(Self { exact: ParryHost::new(level), level: level.clone(), units_per_metre })
    }

    fn pieces(&self) -> impl Iterator<Item = (&crate::Piece, SurfaceId, Pose)> {
        self.level.pieces.iter().enumerate().filter(|(_, piece)| piece.water.is_none()).filter_map(|(index, piece)| {
            let id = self.exact.surface_of(index);
            Some((piece, id, self.exact.world.surface(id)?.pose))
        })
    }

    fn ray_front_faces(&self, cast: &RayCast) -> Option<Hit> {
        let hits = self.pieces().filter_map(|(piece, id, pose)| {
            let mut ray = RayCaster::new(cast, &pose);
            let direction = ray.remaining().direction;
            match &piece.shape {
                Shape::Box(half) => ray.cuboid(*half),
                Shape::Mesh(mesh) => {
                    mesh.corners().filter(|&face| is_front_face(face, direction)).for_each(|face| ray.triangle(face))
                }
            }
            ray.finish(id).map(|hit| hit.with_allows(piece.allows))
        });
        hits.min_by(|one, other| one.distance.total_cmp(&other.distance))
    }

    /// Overlaps are found from either side, as in PhysX.
    fn sweep_front_faces(&self, cast: &CapsuleSweep) -> Sweep {
        let exact = self.exact.world.sweep_capsule(cast);
        if exact.hit().is_none() {
            return exact;
        }
        self.pieces().fold(Sweep::Clear, |best, (piece, id, pose)| {
            let mut sweeper = Sweeper::new(cast, &pose);
            let direction = sweeper.remaining().direction;
            match &piece.shape {
                Shape::Box(half) => sweeper.cuboid(*half),
                Shape::Mesh(mesh) => mesh
                    .corners()
                    .filter(|&face| is_front_face(face, direction))
                    .for_each(|face| sweeper.triangle(face)),
            }
            sweeper.finish(id).hit().map_or(best, |hit| best.or_nearer(Sweep::Hit(hit.with_allows(piece.allows))))
        })
    }
}

/// Whether a triangle faces the cast. An edge-on one counts, as its edges can be hit.
fn is_front_face([a, b, c]: [Vec3; 3], direction: Vec3) -> bool {
    (b - a).cross(c - a).normalize_or_zero().dot(direction) <= 1e-3
}

/// A hash of the cast, from 0 to 1.
fn noise(cast: &CapsuleSweep) -> f32 {
    let bits = (cast.a + cast.direction * cast.max_distance).to_array().map(f32::to_bits);
    fastrand::Rng::with_seed(bits.into_iter().fold(0, |seed: u64, part| seed.rotate_left(21) ^ u64::from(part))).f32()
}

impl<const FLAWS: u8> SpatialQuery for Imperfect<FLAWS> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        let contains_origin = |(piece, _, pose): &(&crate::Piece, SurfaceId, Pose)| match piece.shape {
            Shape::Box(half) => pose.inverse_transform_point(cast.origin).abs().cmplt(half).all(),
            Shape::Mesh(_) => false,
        };
        if FLAWS & flaw::SOLID_INSIDES != 0
            && let Some((piece, id, _)) = self.pieces().find(contains_origin)
        {
            return Some(Hit::new(0.0, cast.origin, -cast.direction, id).with_allows(piece.allows));
        }
        let exact = self.exact.world.cast_ray(cast);
        if FLAWS & flaw::ONE_SIDED != 0 { exact.and_then(|_| self.ray_front_faces(cast)) } else { exact }
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        match if FLAWS & flaw::ONE_SIDED != 0 {
            self.sweep_front_faces(cast)
        } else {
            self.exact.world.sweep_capsule(cast)
        } {
            Sweep::Hit(mut hit) if FLAWS & flaw::EARLY_HITS != 0 => {
                let early = (noise(cast) * MAX_SHORTFALL * self.units_per_metre).min(hit.distance);
                hit.distance -= early;
                hit.point -= cast.direction * if FLAWS & flaw::EARLY_POINTS != 0 { early } else { 0.0 };
                Sweep::Hit(hit)
            }
            Sweep::Overlap(overlap) if FLAWS & flaw::ROUGH_DEPTH != 0 => {
                Sweep::Overlap(Overlap::new(overlap.normal, overlap.depth * (0.5 + noise(cast)), overlap.surface))
            }
            answer => answer,
        }
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        self.exact.world.surface(id)
    }

    fn friction(&self, id: SurfaceId, tag: u32) -> f32 {
        self.exact.world.friction(id, tag)
    }

    fn moving_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.exact.world.moving_surfaces(center, radius, visit);
    }

    fn water(&self, point: Vec3, up: Vec3) -> Option<clamber::Water> {
        self.exact.world.water(point, up)
    }

    fn ladder(&self, id: SurfaceId) -> Option<clamber::Ladder> {
        self.exact.world.ladder(id)
    }

    fn carries(&self, id: SurfaceId) -> bool {
        self.exact.world.carries(id)
    }
}

impl<const FLAWS: u8> Host for Imperfect<FLAWS> {
    fn step(&mut self, moves: &[(usize, Pose)], dt: f32) {
        self.exact.step(moves, dt);
    }

    fn remove(&mut self, piece: usize) {
        self.exact.remove(piece);
    }

    fn surface_of(&self, piece: usize) -> SurfaceId {
        self.exact.surface_of(piece)
    }

    fn query(&mut self, ask: &mut dyn FnMut(&dyn SpatialQuery)) {
        ask(self);
    }
}
