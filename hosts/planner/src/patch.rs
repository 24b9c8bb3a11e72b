//! Splits a tile's floors until rerecast can take each part.
//!
//! Disconnected groups of floors are built separately, which leaves no seam. A single connected piece, such as a spiral
//! stair, is cut into quarters, which are stitched as tiles are.

use crate::grid::{Grid, SMALLEST_PATCH, TILE, TileKey};
use crate::ground::{Area, Polygon, corner_point};
use crate::polygons::{self, Partition};
use crate::skipped::{Skipped, guarded};
use crate::voxels::{BORDER, Floor, WalkLimits};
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

    fn new(corner: IVec2, side: i32, limits: WalkLimits, mut floors: Vec<Floor>) -> Self {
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

    /// Adds its polygons to `built`, and any part that can't be built to `skipped`.
    pub fn build(self, grid: &Grid, built: &mut Vec<Polygon>, skipped: &mut Vec<Skipped>) {
        let is_inside = |floor: &&Floor| {
            let offset = floor.at.xz() - self.corner;
            offset.min_element() >= 0 && offset.max_element() < self.side
        };
        let Some(first) = self.floors.iter().find(is_inside) else { return };
        let reason = match guarded(|| polygons::of(&self, Partition::Watershed)) {
            Ok(polygons) => return built.extend(polygons),
            Err(reason) => reason,
        };
        let part = |corner, side, floors| Self::new(corner, side, self.limits, floors);
        let groups = self.groups();
        if groups.len() > 1 {
            groups.into_iter().for_each(|floors| part(self.corner, self.side, floors).build(grid, built, skipped));
        } else if self.side > SMALLEST_PATCH {
            for quarter in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
                let half = self.side / 2;
                part(self.corner + quarter * half, half, self.floors.clone()).build(grid, built, skipped);
            }
        } else {
            match guarded(|| polygons::of(&self, Partition::Rows)) {
                Ok(polygons) => built.extend(polygons),
                Err(_) => skipped.push(Skipped::new(grid.to_world(corner_point(first.at)), reason)),
            }
        }
    }

    /// Splits the floors into groups of whole connected components. There is only one group if they are all connected.
    fn groups(&self) -> Vec<Vec<Floor>> {
        let most = (self.floors.len() / 2).min(polygons::MAX_FLOORS);
        let (mut group_of, mut sizes) = (vec![0; self.floors.len()], Vec::<usize>::new());
        let mut is_seen = vec![false; self.floors.len()];
        for first in 0..self.floors.len() {
            if is_seen[first] {
                continue;
            }
            let (mut piece, mut open) = (Vec::new(), vec![first]);
            while let Some(index) = open.pop() {
                if !std::mem::replace(&mut is_seen[index], true) {
                    piece.push(index);
                    open.extend(self.neighbours(&self.floors[index]).iter().flatten().map(|(start, up)| start + up));
                }
            }
            match sizes.last_mut() {
                Some(size) if *size + piece.len() <= most => *size += piece.len(),
                _ => sizes.push(piece.len()),
            }
            piece.into_iter().for_each(|index| group_of[index] = sizes.len() - 1);
        }
        let mut groups: Vec<_> = sizes.into_iter().map(Vec::with_capacity).collect();
        self.floors.iter().zip(group_of).for_each(|(floor, group)| groups[group].push(*floor));
        groups
    }
}
