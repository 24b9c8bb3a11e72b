//! A cache of the world round one character.

use super::region::Region;
use super::search::{RaySearch, Search, SweepSearch, bounds_of};
use super::store::Store;
use crate::query::{
    Aabb, CapsuleSweep, DynamicBody, Hit, Ladder, Neighbor, Primitive, RayCast, Solid, SpatialQuery, Surface,
    SurfaceId, Sweep, Water,
};
use core::cell::RefCell;
use glam::Vec3;

/// The most gathers in a frame. Casts that are still outside after them go to the host.
const MAX_GATHERS: u8 = 3;
/// After a gather fails, casts go straight to the host for this many frames. On a dense mesh every retry would overflow
/// the cache too.
const BACKOFF_FRAMES: u8 = 16;

/// A cache of the collision geometry round a character. Keep one per character, and update through
/// [`over`](Self::over).
///
/// It is not simulation state: results are bit-identical whether it is warm, cold, full or absent, so do not save it or
/// roll it back.
///
/// ```
/// # use clamber::*;
/// # let world = ParryWorld::new();
/// # let mut character = Character::new(CharacterConfig::default(), [0.0, 0.0, 0.0])?;
/// let mut nearby = Nearby::new();
/// // In each frame:
/// let world = nearby.over(&world);
/// character.update(&world, &CharacterInput::default(), 1.0 / 60.0)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Nearby {
    region: Region,
    /// How many times it has been filled in this frame.
    gathers: u8,
    backoff_frames: u8,
    store: Store,
}

impl Nearby {
    /// An empty one.
    pub const fn new() -> Self {
        Self { region: Region::NONE, gathers: 0, backoff_frames: 0, store: Store::EMPTY }
    }

    /// Wraps `world` so that its casts use this cache. Call it every frame: the wrapper assumes that nothing moves
    /// while it lives.
    #[inline]
    pub fn over<W: SpatialQuery>(&mut self, world: W) -> NearbyWorld<'_, W> {
        self.region.begin_frame();
        (self.gathers, self.backoff_frames) = (0, self.backoff_frames.saturating_sub(1));
        NearbyWorld { world, nearby: RefCell::new(self) }
    }

    /// Drops all cached triangles. Call it when switching worlds, or after editing a mesh without changing its
    /// revision.
    pub fn clear(&mut self) {
        self.region = Region::NONE;
        self.store.clear();
    }

    /// Whether the store has everything within `bounds`, after gathering again if need be.
    #[inline]
    fn covers(&mut self, world: &dyn SpatialQuery, bounds: &Aabb) -> bool {
        let is_inside = self.backoff_frames == 0 && self.region.note_cast(bounds);
        (is_inside && self.gathers > 0) || self.gather(world, bounds, is_inside)
    }

    fn gather(&mut self, world: &dyn SpatialQuery, bounds: &Aabb, is_inside: bool) -> bool {
        if self.backoff_frames > 0 || self.gathers >= MAX_GATHERS {
            return false;
        }
        if !is_inside {
            self.region.refit();
        }
        self.gathers += 1;
        let region = self.region.bounds.filter(|it| it.contains(bounds) && (it.max - it.min).is_finite());
        let is_filled = region.is_some_and(|region| self.store.fill(world, region));
        if !is_filled {
            (self.region, self.backoff_frames) = (Region::NONE, BACKOFF_FRAMES);
        }
        is_filled
    }
}

impl Default for Nearby {
    fn default() -> Self {
        Self::new()
    }
}

impl core::fmt::Debug for Nearby {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.debug_struct("Nearby").field("bounds", &self.region.bounds).finish_non_exhaustive()
    }
}

/// A world for one frame of one character, from [`Nearby::over`].
#[derive(Debug)]
pub struct NearbyWorld<'a, W> {
    world: W,
    nearby: RefCell<&'a mut Nearby>,
}

/// Runs `search` on the cache. False means that the host must answer the cast.
#[inline]
fn search_cache(search: &mut impl Search, nearby: &RefCell<&mut Nearby>, world: &dyn SpatialQuery) -> bool {
    let beam = search.beam();
    let bounds = bounds_of(beam);
    nearby
        .try_borrow_mut()
        .is_ok_and(|mut it| it.covers(world, &bounds) && it.store.search(world, &beam, &bounds, search))
}

// These two are not generic, so that they are built with this crate's optimisation, and not with the game's.
fn cast_ray(nearby: &RefCell<&mut Nearby>, world: &dyn SpatialQuery, cast: &RayCast) -> Option<Hit> {
    let mut search = RaySearch::new(cast);
    if search_cache(&mut search, nearby, world) { search.best } else { world.cast_ray(cast) }
}

fn sweep_capsule(nearby: &RefCell<&mut Nearby>, world: &dyn SpatialQuery, cast: &CapsuleSweep) -> Sweep {
    let mut search = SweepSearch::new(cast);
    if search_cache(&mut search, nearby, world) { search.best } else { world.sweep_capsule(cast) }
}

impl<W: SpatialQuery> SpatialQuery for NearbyWorld<'_, W> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        cast_ray(&self.nearby, &self.world, cast)
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        sweep_capsule(&self.nearby, &self.world, cast)
    }

    fn gather(&self, bounds: Aabb, visit: &mut dyn FnMut(&Solid, Primitive)) -> bool {
        self.world.gather(bounds, visit)
    }

    crate::query::forward_the_rest!(self => self.world);
}
