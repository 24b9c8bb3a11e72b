//! Splits a tile's floors until rerecast can take each part.
//!
//! Disconnected groups of floors are built separately, which leaves no seam. A single connected piece, such as a spiral
//! stair, is cut into quarters, which are stitched as tiles are.

use crate::grid::{Grid, SMALLEST_PATCH};
use crate::ground::{Polygon, corner_point};
use crate::patch::Patch;
use crate::polygons::{self, Partition};
use crate::skipped::{Skipped, guarded};
use crate::voxels::Floor;
use clamber::reexports::glam::{IVec2, Vec3Swizzles};

/// Adds the patch's polygons to `built`, and any part that can't be built to `skipped`.
pub(crate) fn build(patch: Patch, grid: &Grid, built: &mut Vec<Polygon>, skipped: &mut Vec<Skipped>) {
    let is_inside = |floor: &&Floor| {
        let offset = floor.at.xz() - patch.corner;
        offset.min_element() >= 0 && offset.max_element() < patch.side
    };
    let Some(first) = patch.floors.iter().find(is_inside) else { return };
    let reason = match guarded(|| polygons::of(&patch, Partition::Watershed)) {
        Ok(polygons) => return built.extend(polygons),
        Err(reason) => reason,
    };
    let part = |corner, side, floors| Patch::new(corner, side, patch.limits, floors);
    let groups = groups(&patch);
    if groups.len() > 1 {
        groups.into_iter().for_each(|floors| build(part(patch.corner, patch.side, floors), grid, built, skipped));
    } else if patch.side > SMALLEST_PATCH {
        for quarter in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let half = patch.side / 2;
            build(part(patch.corner + quarter * half, half, patch.floors.clone()), grid, built, skipped);
        }
    } else {
        match guarded(|| polygons::of(&patch, Partition::Rows)) {
            Ok(polygons) => built.extend(polygons),
            Err(_) => skipped.push(Skipped::new(grid.to_world(corner_point(first.at)), reason)),
        }
    }
}

/// Splits the floors into groups of whole connected components. There is only one group if they are all connected.
fn groups(patch: &Patch) -> Vec<Vec<Floor>> {
    let most = (patch.floors.len() / 2).min(polygons::MAX_FLOORS);
    let (mut group_of, mut sizes) = (vec![0; patch.floors.len()], Vec::<usize>::new());
    let mut is_seen = vec![false; patch.floors.len()];
    for first in 0..patch.floors.len() {
        if is_seen[first] {
            continue;
        }
        let (mut piece, mut open) = (Vec::new(), vec![first]);
        while let Some(index) = open.pop() {
            if !std::mem::replace(&mut is_seen[index], true) {
                piece.push(index);
                open.extend(patch.neighbours(&patch.floors[index]).iter().flatten().map(|(start, up)| start + up));
            }
        }
        match sizes.last_mut() {
            Some(size) if *size + piece.len() <= most => *size += piece.len(),
            _ => sizes.push(piece.len()),
        }
        piece.into_iter().for_each(|index| group_of[index] = sizes.len() - 1);
    }
    let mut groups: Vec<_> = sizes.into_iter().map(Vec::with_capacity).collect();
    patch.floors.iter().zip(group_of).for_each(|(floor, group)| groups[group].push(*floor));
    groups
}
