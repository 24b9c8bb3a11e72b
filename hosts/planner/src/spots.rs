//! Where on a tile's borders to look for links, and which way. Everything here is in the grid's frame.

use crate::features::narrow_ways;
use crate::grid::{RADIUS, TileKey, TileRange};
use crate::ground::{Ground, Place, nearest_on_edge};
use crate::mesh::{Border, Mesh};
use clamber::reexports::glam::Vec3Swizzles;
use clamber::{SpatialQuery, SurfaceId, Vec3};
use std::collections::BTreeMap;

/// The largest spacing of spots along a border: a little more than a body's width.
const SPACING: f32 = 2.5 * RADIUS;
/// The cosine of 30 degrees. Two spots that are close and turned by less would find the same link.
const SAME_DIRECTION_COS: f32 = 0.866;
/// The cosine of 70 degrees: the most that a jump is turned from straight off an edge.
const MIN_JUMP_COS: f32 = 0.342;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub place: Place,
    pub direction: Vec3,
}

/// The spot that is a radius back from `edge`, or as far as the ground goes.
fn back_from(ground: &Ground, border: &Border, edge: Vec3, direction: Vec3) -> Option<Spot> {
    let edge = ground.polygon(border.polygon).nearest(edge.xz())?;
    let has_room = |back: f32| ground.at(edge - direction * (back + 1.0)).and(ground.at(edge - direction * back));
    let place = [RADIUS, 0.5 * RADIUS, 0.5].into_iter().find_map(has_room).or_else(|| ground.at(edge))?;
    Some(Spot { place, direction })
}

/// Spots that face straight out from each border of `tile`, and the ladders there.
pub(crate) fn along_borders(
    world: &dyn SpatialQuery,
    ground: &Ground,
    mesh: &Mesh,
    tile: TileKey,
) -> (Vec<Spot>, Vec<SurfaceId>) {
    let is_baked_beyond = |border: &Border| {
        let beyond = border.ends[0].midpoint(border.ends[1]) + border.outward();
        TileRange::around([beyond], 0.0).keys().all(|key| ground.tiles.contains_key(&key))
    };
    let mut borders: Vec<Border> =
        mesh.borders().filter(|border| border.polygon.0 == tile && is_baked_beyond(border)).collect();
    // A long border has the truest direction, so it goes first.
    let length = |border: &Border| border.ends[0].xz().distance(border.ends[1].xz());
    borders.sort_by(|one, other| length(other).total_cmp(&length(one)));
    let (mut spots, mut ladders, mut storeys) = (Vec::new(), Vec::new(), BTreeMap::<i32, Vec<Spot>>::new());
    let mut add = |border: &Border, t: f32, apart: f32| {
        let spot = back_from(ground, border, border.ends[0].lerp(border.ends[1], t), border.outward());
        let Some(spot) = spot else { return };
        let is_same = |other: &Spot| {
            other.place.point.distance(spot.place.point) < apart
                && other.direction.dot(spot.direction) > SAME_DIRECTION_COS
        };
        let storey = (spot.place.point.y / SPACING).floor() as i32;
        if !storeys.range(storey - 1..=storey + 1).flat_map(|(_, spots)| spots).any(is_same) {
            storeys.entry(storey).or_default().push(spot);
            spots.push(spot);
        }
    };
    for border in &borders {
        narrow_ways(world, ground, border, 1.5 * SPACING, &mut ladders)
            .into_iter()
            .for_each(|t| add(border, t, 0.5 * RADIUS));
    }
    for border in &borders {
        let count = (length(border) / SPACING).ceil();
        (0..count as u32).for_each(|index| add(border, (index as f32 + 0.5) / count, 0.5 * SPACING));
    }
    (spots, ladders)
}

/// For each pair of an island in `tile` and another island, the spot with the shortest jump between them, and the place
/// that it aims at. The height difference must be within `rises`, and the gap under `jump_range(rise)`. These find the
/// jumps that are not perpendicular to any border.
pub(crate) fn toward_islands(
    ground: &Ground,
    mesh: &Mesh,
    tile: TileKey,
    rises: [f32; 2],
    jump_range: impl Fn(f32) -> f32,
) -> Vec<(Spot, Place)> {
    let islands = mesh.islands();
    let mut borders: Vec<_> =
        mesh.borders().map(|border| (border, islands[mesh.outline_of[&border.polygon]])).collect();
    let height = |border: &Border| border.ends[0].y.midpoint(border.ends[1].y);
    borders.sort_by(|one, other| height(&one.0).total_cmp(&height(&other.0)));
    let mut nearest = BTreeMap::<(usize, usize), (f32, [(&Border, Vec3); 2])>::new();
    for (near, island) in borders.iter().filter(|(border, _)| border.polygon.0 == tile) {
        let [first, last] = rises.map(|rise| borders.partition_point(|(far, _)| height(far) < height(near) + rise));
        for (far, other) in borders[first..last].iter().filter(|(_, other)| other != island) {
            let [from, to] = nearest_pair(near, far);
            let (gap, direction) = (from.xz().distance(to.xz()), (to - from).with_y(0.0).normalize_or_zero());
            let do_face = direction.dot(near.outward()) > MIN_JUMP_COS && direction.dot(far.outward()) < -MIN_JUMP_COS;
            let best = nearest.get(&(*island, *other)).map_or(f32::MAX, |(gap, _)| *gap);
            if do_face && gap < best.min(jump_range(to.y - from.y)) {
                nearest.insert((*island, *other), (gap, [(near, from), (far, to)]));
            }
        }
    }
    (nearest.into_values())
        .filter_map(|(_, [(near, from), (far, to)])| {
            // Not at the very corner, which a body would glance off.
            let target = back_from(ground, far, to, far.outward())?.place;
            let direction = (target.point - from).with_y(0.0).try_normalize()?;
            Some((back_from(ground, near, from, direction)?, target))
        })
        .collect()
}

/// The nearest points of two borders, seen from above, that are at least a radius from their ends.
fn nearest_pair(near: &Border, far: &Border) -> [Vec3; 2] {
    let trimmed =
        |border: &Border| border.ends.map(|end| end.move_towards(border.ends[0].midpoint(border.ends[1]), RADIUS));
    let ([a, b], [c, d]) = (trimmed(near), trimmed(far));
    let from = nearest_on_edge(a, b, nearest_on_edge(c, d, a.midpoint(b).xz()).xz());
    [from, nearest_on_edge(c, d, from.xz())]
}
