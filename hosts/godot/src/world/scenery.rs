//! A copy of the fixed bodies and the water in a region, for a bake on another thread.

use super::broad_phase::{BroadPhase, ENGINE_CAP, Space};
use super::collider::{Collider, Kind};
use super::placed::PlacedShape;
use super::unlisted::unlisted;
use clamber::reexports::parry3d::shape::SharedShape;
use clamber::{Error, ParryWorld, Pose, Quat, Vec3};
use godot::prelude::*;
use std::collections::HashSet;

/// The most results asked for at once.
const BATCH: usize = 256;
/// A cell is split once more shapes than this are in its query's bounds. It is under the cap, as the engine counts some
/// that it never returns.
const CROWDED: usize = ENGINE_CAP / 2;
/// The half width of a cell that is not split, however crowded, in metres.
const SMALLEST_CELL: f32 = 0.5;
/// The planner needs triangles, so a world boundary becomes a slab of these half extents, or more if the region needs
/// it.
const SLAB_HALF_EXTENTS: Vec3 = Vec3::new(1000.0, 1.0, 1000.0);

struct Survey<'a> {
    space: &'a Space,
    broad_phase: BroadPhase,
    seen: HashSet<Rid>,
    found: Vec<(Collider, Vec<PlacedShape>)>,
}

/// The static bodies in `mask`, and the water, in and around a box.
pub fn scenery(space: &Space, mask: u32, center: Vec3, half_extents: Vec3) -> Result<ParryWorld, Error> {
    let radius = Vec3::splat(half_extents.max_element()).length();
    let mut survey = Survey { space, broad_phase: BroadPhase::default(), seen: HashSet::new(), found: Vec::new() };
    unlisted(space.rid, false).into_iter().for_each(|collider| survey.take(collider));
    survey.cover(center, radius);
    let mut world = ParryWorld::new();
    for (collider, shapes) in &survey.found {
        let (is_water, marks) = (collider.kind == Kind::Area, collider.marks());
        let is_solid = || collider.layers() & mask != 0 && !collider.is_simulated() && !marks.is_actor;
        if !(if is_water { marks.is_water } else { is_solid() }) {
            continue;
        }
        for placed in shapes.iter().filter(|placed| !is_water || placed.shape.is_convex()) {
            let (shape, pose) =
                slab_of(placed, center, radius, is_water).unwrap_or((placed.shape.clone(), placed.pose));
            let id = world.add(shape, pose)?;
            world.set_allows(id, marks.allows)?;
            world.set_friction(id, marks.friction)?;
            world.set_ladder(id, marks.is_ladder && !is_water)?;
            world.set_water(id, is_water.then_some(marks.current))?;
        }
    }
    Ok(world)
}

fn slab_of(placed: &PlacedShape, center: Vec3, radius: f32, is_deep: bool) -> Option<(SharedShape, Pose)> {
    let plane =
        placed.pose * Pose::new(Vec3::ZERO, Quat::from_rotation_arc(Vec3::Y, placed.shape.as_halfspace()?.normal));
    let under_center = plane.inverse_transform_point(center).with_y(0.0);
    let middle =
        if under_center.abs().max_element() + radius <= SLAB_HALF_EXTENTS.x { Vec3::ZERO } else { under_center };
    let half = SLAB_HALF_EXTENTS.max(Vec3::new(radius, if is_deep { SLAB_HALF_EXTENTS.x } else { 0.0 }, radius));
    Some((SharedShape::cuboid(half.x, half.y, half.z), plane * Pose::at(middle.with_y(-half.y))))
}

impl Survey<'_> {
    /// Finds everything in the cube inscribed in a sphere, subdividing as an octree to keep each query under the
    /// engine's cap.
    fn cover(&mut self, center: Vec3, radius: f32) {
        self.search(center, radius);
        let half = radius / 3f32.sqrt();
        let is_within = |[min, max]: [Vec3; 2]| center.clamp(min.min(max), max.max(min)).abs_diff_eq(center, radius);
        let shapes = self.found.iter().flat_map(|(_, shapes)| shapes);
        let is_crowded = shapes.filter(|placed| placed.bounds.is_none_or(is_within)).nth(CROWDED).is_some();
        for corner in 0..8 {
            let side = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
            if is_crowded && half > SMALLEST_CELL {
                self.cover(center + side * 0.5 * half, 0.5 * radius);
            } else {
                // Queries cull back faces, but at least one of the cube's corners is in front of each face.
                self.search(center + side * half, 2.0 * radius);
            }
        }
    }

    /// Queries every layer, as all count toward the cap.
    fn search(&mut self, center: Vec3, radius: f32) {
        for kind in [Kind::Body, Kind::Area] {
            self.broad_phase.look_for(kind, u32::MAX);
            loop {
                let (results, before) = (self.broad_phase.within(self.space, center, radius, BATCH), self.seen.len());
                for &found in &results {
                    if !self.seen.contains(&found.rid) {
                        Collider::found(found, kind, false).into_iter().for_each(|collider| self.take(collider));
                        self.seen.insert(found.rid);
                    }
                }
                if self.seen.len() > before {
                    self.broad_phase.exclude(&self.seen.iter().copied().collect::<Vec<_>>());
                }
                if results.len() < BATCH {
                    break;
                }
            }
        }
    }

    fn take(&mut self, collider: Collider) {
        self.seen.extend(collider.rid);
        let shapes = collider.enabled_shapes().filter_map(|index| collider.shape(index)).collect();
        self.found.push((collider, shapes));
    }
}
