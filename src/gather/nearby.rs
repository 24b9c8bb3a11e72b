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
/// For how many frames casts go to the host after a gather has failed, which on a scanned mesh every one would.
const FRAMES_OFF: u8 = 16;

/// Scratch space that holds what is round a character. Keep one for each, and update through [`over`](Self::over).
///
/// It is no part of the state. Answers are the same to the bit with it warm, cold, full or absent, so do not save it or roll it back.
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
    frames_off: u8,
    store: Store,
}

impl Nearby {
    /// An empty one.
    pub const fn new() -> Self {
        Self { region: Region::NONE, gathers: 0, frames_off: 0, store: Store::EMPTY }
    }

    /// `world`, with its casts answered from here. Make it anew in each frame, as it takes the world to stand still.
    #[inline]
    pub fn over<W: SpatialQuery>(&mut self, world: W) -> NearbyWorld<'_, W> {
        self.region.begin_frame();
        (self.gathers, self.frames_off) = (0, self.frames_off.saturating_sub(1));
        NearbyWorld { world, nearby: RefCell::new(self) }
    }

    /// Forgets every triangle. Call it for another world, or after changing a mesh in a way that its revision does not show.
    pub fn clear(&mut self) {
        self.region = Region::NONE;
        self.store.clear();
    }

    /// Whether all that is within `bounds` is in the store.
    #[inline]
    fn covers(&mut self, world: &dyn SpatialQuery, bounds: &Aabb) -> bool {
        let is_inside = self.frames_off == 0 && self.region.holds(bounds);
        (is_inside && self.gathers > 0) || self.gather(world, bounds, is_inside)
    }

    fn gather(&mut self, world: &dyn SpatialQuery, bounds: &Aabb, is_inside: bool) -> bool {
        if self.frames_off > 0 || self.gathers >= MAX_GATHERS {
            return false;
        }
        if !is_inside {
            self.region.follow();
        }
        self.gathers += 1;
        let region = self.region.bounds.filter(|it| it.holds(bounds) && (it.max - it.min).is_finite());
        let is_filled = region.is_some_and(|region| self.store.fill(world, region));
        if !is_filled {
            (self.region, self.frames_off) = (Region::NONE, FRAMES_OFF);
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

/// Whether the search is complete.
#[inline]
fn complete(search: &mut impl Search, nearby: &RefCell<&mut Nearby>, world: &dyn SpatialQuery) -> bool {
    let beam = search.beam();
    let bounds = bounds_of(beam);
    nearby
        .try_borrow_mut()
        .is_ok_and(|mut it| it.covers(world, &bounds) && it.store.search(world, &beam, &bounds, search))
}

// These two are not generic, so that they are built with this crate's optimisation, and not with the game's.
fn cast_ray(nearby: &RefCell<&mut Nearby>, world: &dyn SpatialQuery, cast: &RayCast) -> Option<Hit> {
    let mut search = RaySearch::new(cast);
    if complete(&mut search, nearby, world) { search.best } else { world.cast_ray(cast) }
}

fn sweep_capsule(nearby: &RefCell<&mut Nearby>, world: &dyn SpatialQuery, cast: &CapsuleSweep) -> Sweep {
    let mut search = SweepSearch::new(cast);
    if complete(&mut search, nearby, world) { search.best } else { world.sweep_capsule(cast) }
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
