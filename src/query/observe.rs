//! Reports every query to a callback, for debug drawing and counting.

use super::{
    Aabb, CapsuleSweep, DynamicBody, Hit, Ladder, Neighbor, Primitive, RayCast, Solid, SpatialQuery, Surface,
    SurfaceId, Sweep, Water,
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
    /// A [gather](SpatialQuery::gather), made by a [`Nearby`](crate::Nearby) that wraps this world.
    Gather(Aabb),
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

    fn gather(&self, bounds: Aabb, visit: &mut dyn FnMut(&Solid, Primitive)) -> bool {
        (self.sink)(Observation::Gather(bounds));
        self.world.gather(bounds, visit)
    }

    super::forward_the_rest!(self => self.world);
}
