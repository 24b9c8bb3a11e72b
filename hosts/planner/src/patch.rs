//! A square of a tile's floors, indexed by column: what rerecast is given at one time.

use crate::grid::{BORDER, SMALLEST_PATCH, TILE, TileKey};
use crate::ground::Area;
use crate::voxels::{Floor, WalkLimits};
use clamber::reexports::glam::{IVec2, Vec3Swizzles};
use std::ops::Range;

/// The step to each neighbour, in Recast's order.
const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::Y, IVec2::X, IVec2::NEG_Y];

/// Some of the floors in a square of voxels, and in a border round it.
pub(crate) struct Patch {
    pub corner: IVec2,
    pub side: i32,
    pub border: i32,
    pub limits: WalkLimits,
    /// Sorted by row, column and height.
    pub floors: Vec<Floor>,
    /// Where each column starts in `floors`, and where the last ends.
    starts: Vec<usize>,
}

impl Patch {
    pub fn of_tile(tile: TileKey, limits: WalkLimits, floors: Vec<Floor>) -> Self {
        Self::new(IVec2::from(tile) * TILE, TILE, limits, floors)
    }

    pub fn new(corner: IVec2, side: i32, limits: WalkLimits, mut floors: Vec<Floor>) -> Self {
        // A small patch has a narrow border, so that no turn of a stair fits in it.
        let border = BORDER.min(side / SMALLEST_PATCH);
        let mut patch = Self { corner, side, border, limits, floors: Vec::new(), starts: Vec::new() };
        floors.retain(|floor| patch.column_at(floor.at.xz()).is_some());
        let start = |column| floors.partition_point(|floor| patch.column_at(floor.at.xz()) < Some(column));
        patch.starts = (0..=patch.width().pow(2) as usize).map(start).collect();
        Self { floors, ..patch }
    }

    pub fn width(&self) -> i32 {
        self.side + 2 * self.border
    }

    fn column_at(&self, at: IVec2) -> Option<usize> {
        let offset = at - self.corner + self.border;
        (offset.min_element() >= 0 && offset.max_element() < self.width())
            .then(|| (offset.y * self.width() + offset.x) as usize)
    }

    pub fn columns(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        self.starts.windows(2).map(|pair| pair[0]..pair[1])
    }

    /// The connected floor on each side of `floor`, as (index of its column's first floor, index within the column).
    pub fn neighbours(&self, floor: &Floor) -> [Option<(usize, usize)>; 4] {
        let (climb, headroom) = (i32::from(self.limits.climb), i32::from(self.limits.headroom));
        let ceiling = |floor: &Floor| floor.at.y + i32::from(floor.clearance);
        let joins = |other: &Floor| {
            (other.area == Area::Water) == (floor.area == Area::Water)
                && ceiling(floor).min(ceiling(other)) - floor.at.y.max(other.at.y) >= headroom
        };
        SIDES.map(|side| {
            let column = self.column_at(floor.at.xz() + side)?;
            let others = &self.floors[self.starts[column]..self.starts[column + 1]];
            let lowest = others.partition_point(|other| other.at.y < floor.at.y - climb);
            let layer = others[lowest..].iter().take_while(|other| other.at.y <= floor.at.y + climb).position(joins)?;
            Some((self.starts[column], lowest + layer))
        })
    }
}
