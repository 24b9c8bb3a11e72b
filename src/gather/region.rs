//! Chooses the box to gather in, from where a character has been casting. It knows no units, so margins are shares of that.

use crate::query::Aabb;
use glam::Vec3;

/// The margins all round, and toward where the casts are drifting. More is gathered less often, but is more to cast against.
const MARGIN: f32 = 0.1;
const LEAD: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Region {
    pub bounds: Option<Aabb>,
    /// Round the casts of this frame, and those of the last.
    demand: Option<Aabb>,
    last_demand: Option<Aabb>,
    /// The middle of the casts that `bounds` was chosen for.
    center: Vec3,
}

impl Region {
    pub const NONE: Self = Self { bounds: None, demand: None, last_demand: None, center: Vec3::ZERO };

    #[inline]
    pub fn begin_frame(&mut self) {
        self.last_demand = self.demand.take();
    }

    /// Notes a cast, and gives whether it is inside.
    #[inline]
    pub fn holds(&mut self, cast: &Aabb) -> bool {
        let is_inside = self.bounds.is_some_and(|bounds| bounds.holds(cast));
        // One that is far from the others starts afresh, or the host would list all that lies between.
        let size = |it: &Aabb| (it.max - it.min).max_element();
        let is_near = |demand: &Aabb| is_inside || size(&demand.union(cast)) <= 2.0 * (size(demand) + size(cast));
        self.demand = Some(self.demand.filter(is_near).map_or(*cast, |demand| demand.union(cast)));
        is_inside
    }

    /// Goes to where the casts are now. After a teleport, the last frame's do not count.
    pub fn follow(&mut self) {
        let Some(demand) = self.demand else { return };
        let last = self.last_demand.filter(|last| last.touches(&demand));
        let Aabb { min, max } = last.map_or(demand, |last| last.union(&demand));
        let (size, center) = ((max - min).max_element(), min.midpoint(max));
        let lead = last.map_or(Vec3::ZERO, |_| (center - self.center).normalize_or_zero() * (LEAD * size));
        let margin = MARGIN * size;
        self.bounds = Some(Aabb { min: min + lead.min(Vec3::ZERO) - margin, max: max + lead.max(Vec3::ZERO) + margin });
        self.center = center;
    }
}
