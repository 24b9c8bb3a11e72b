//! Chooses the box to cache, from a character's recent casts. Margins are fractions of the casts' extent, so they suit
//! any units.

use crate::query::Aabb;
use glam::Vec3;

/// Padding on every side. A larger box is refilled less often, but holds more to cast against.
const MARGIN: f32 = 0.1;
/// Extra padding in the direction that the casts are moving.
const LEAD: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Region {
    pub bounds: Option<Aabb>,
    /// The bounds of this frame's casts, and of the previous frame's.
    cast_bounds: Option<Aabb>,
    last_cast_bounds: Option<Aabb>,
    /// The middle of the casts that `bounds` was chosen for.
    center: Vec3,
}

impl Region {
    pub const NONE: Self = Self { bounds: None, cast_bounds: None, last_cast_bounds: None, center: Vec3::ZERO };

    #[inline]
    pub fn begin_frame(&mut self) {
        self.last_cast_bounds = self.cast_bounds.take();
    }

    /// Adds a cast to this frame's bounds, and returns whether it is inside the cached box.
    #[inline]
    pub fn note_cast(&mut self, cast: &Aabb) -> bool {
        let is_inside = self.bounds.is_some_and(|bounds| bounds.contains(cast));
        // A cast far from the others resets the bounds, or the host would list everything in between.
        let size = |it: &Aabb| (it.max - it.min).max_element();
        let is_near =
            |cast_bounds: &Aabb| is_inside || size(&cast_bounds.union(cast)) <= 2.0 * (size(cast_bounds) + size(cast));
        self.cast_bounds = Some(self.cast_bounds.filter(is_near).map_or(*cast, |cast_bounds| cast_bounds.union(cast)));
        is_inside
    }

    /// Refits the box round the recent casts. After a teleport, the previous frame's are ignored.
    pub fn refit(&mut self) {
        let Some(cast_bounds) = self.cast_bounds else { return };
        let last = self.last_cast_bounds.filter(|last| last.touches(&cast_bounds));
        let Aabb { min, max } = last.map_or(cast_bounds, |last| last.union(&cast_bounds));
        let (size, center) = ((max - min).max_element(), min.midpoint(max));
        let lead = last.map_or(Vec3::ZERO, |_| (center - self.center).normalize_or_zero() * (LEAD * size));
        let margin = MARGIN * size;
        self.bounds = Some(Aabb { min: min + lead.min(Vec3::ZERO) - margin, max: max + lead.max(Vec3::ZERO) + margin });
        self.center = center;
    }
}
