//! A window on every query, for debug drawing and counting.

use super::{
    CapsuleSweep, DynamicBody, Hit, Ladder, Neighbor, RayCast, SpatialQuery, Surface, SurfaceId, Sweep, Water,
};
use glam::Vec3;

/// One query and its answer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Observation {
    /// A ray.
    Ray(RayCast, Option<Hit>),
    /// A capsule sweep.
    Sweep(CapsuleSweep, Sweep),
}

/// A world that tells a sink about each cast. Pass it to a controller in place of the world; without it, nothing is
/// spent on debugging.
///
/// ```
/// # use clamber::*;
/// # let world = ParryWorld::new();
/// # let mut character = Character::new(CharacterConfig::default(), [0.0, 0.0, 0.0])?;
/// let casts = std::cell::RefCell::new(Vec::new());
/// let watched = Observed::new(&world, |seen| casts.borrow_mut().push(seen));
/// character.update(&watched, &CharacterInput::default(), 1.0 / 60.0)?;
/// assert!(!casts.borrow().is_empty());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Observed<W, F> {
    world: W,
    sink: F,
}

impl<W: SpatialQuery, F: Fn(Observation)> Observed<W, F> {
    /// Wraps `world`.
    pub fn new(world: W, sink: F) -> Self {
        Self { world, sink }
    }
}

impl<W: SpatialQuery, F: Fn(Observation)> SpatialQuery for Observed<W, F> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        let answer = self.world.cast_ray(cast);
        (self.sink)(Observation::Ray(*cast, answer));
        answer
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        let answer = self.world.sweep_capsule(cast);
        (self.sink)(Observation::Sweep(*cast, answer));
        answer
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        self.world.surface(id)
    }

    fn friction(&self, id: SurfaceId, tag: u32) -> f32 {
        self.world.friction(id, tag)
    }

    fn moving_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.world.moving_surfaces(center, radius, visit);
    }

    fn water(&self, point: Vec3, up: Vec3) -> Option<Water> {
        self.world.water(point, up)
    }

    fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        self.world.ladder(id)
    }

    fn carries(&self, id: SurfaceId) -> bool {
        self.world.carries(id)
    }

    fn dynamic_body(&self, id: SurfaceId) -> Option<DynamicBody> {
        self.world.dynamic_body(id)
    }

    fn dynamic_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.world.dynamic_surfaces(center, radius, visit);
    }

    fn neighbors(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(&Neighbor)) {
        self.world.neighbors(center, radius, visit);
    }
}
