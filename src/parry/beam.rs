//! The broad phase: which parts of a tree or grid a cast can reach.

use crate::query::{CapsuleSweep, RayCast};
use glam::{Vec3, Vec3A};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, TraversalAction};
use parry3d::shape::HeightField;

/// A few steps of `f32` rounding, as a share of a coordinate's size.
pub(super) const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A box moving along a line.
#[derive(Clone, Copy)]
pub(super) struct Beam {
    low: Vec3A,
    high: Vec3A,
    direction: Vec3A,
    per_unit: Vec3A,
    length: f32,
}

impl Beam {
    pub fn of_ray(cast: &RayCast) -> Self {
        Self::new(cast.origin.into(), cast.origin.into(), 0.0, cast.direction.into(), cast.max_distance)
    }

    pub fn of_sweep(cast: &CapsuleSweep) -> Self {
        Self::new(cast.a.into(), cast.b.into(), cast.radius, cast.direction.into(), cast.max_distance)
    }

    fn new(a: Vec3A, b: Vec3A, radius: f32, direction: Vec3A, length: f32) -> Self {
        let margin = radius + ROUNDING * (a.abs().max_element() + radius + length.min(1e4));
        let level = direction.abs().cmplt(Vec3A::splat(1e-20));
        let per_unit = Vec3A::select(level, Vec3A::splat(1e20), direction.recip());
        Self { low: a.min(b) - margin, high: a.max(b) + margin, direction, per_unit, length }
    }

    /// The stretch of the beam that touches a box. It is empty when the start is past the end.
    #[inline(always)]
    fn stretch(&self, mins: Vec3, maxs: Vec3) -> (f32, f32) {
        let (one, other) =
            ((Vec3A::from(mins) - self.high) * self.per_unit, (Vec3A::from(maxs) - self.low) * self.per_unit);
        (one.min(other).max(Vec3A::ZERO).max_element(), one.max(other).min(Vec3A::splat(self.length)).min_element())
    }

    /// Calls `leaf` on each leaf in reach. It answers with how long the beam still has to be.
    #[inline]
    pub fn visit(mut self, tree: &Bvh, mut leaf: impl FnMut(u32) -> f32) {
        tree.traverse(|node| {
            let (enter, exit) = self.stretch(node.mins(), node.maxs());
            if enter > exit {
                return TraversalAction::Prune;
            }
            if let Some(index) = node.leaf_data() {
                self.length = leaf(index);
            }
            TraversalAction::Continue
        });
    }

    /// Calls `region` on boxes about `size` long that cover the beam inside `bounds`, from near to far.
    /// It answers with how long the beam still has to be.
    pub fn march(mut self, bounds: &Aabb, size: f32, mut region: impl FnMut(&Aabb) -> f32) {
        let pad = ROUNDING * bounds.extents().max_element();
        let (enter, exit) = self.stretch(bounds.mins - pad, bounds.maxs + pad);
        let pieces = (((exit - enter) / size) as u32).min(4096) + 1;
        let at = |piece: u32| enter + (exit - enter) * piece as f32 / pieces as f32;
        for piece in 0..pieces {
            if enter > exit || at(piece) > self.length {
                return;
            }
            let (from, to) = (self.direction * at(piece), self.direction * at(piece + 1));
            self.length =
                region(&Aabb::new((self.low + from.min(to) - pad).into(), (self.high + from.max(to) + pad).into()));
        }
    }

    /// [`visit`](Self::visit), for a heightfield's triangles.
    pub fn visit_field(self, field: &HeightField, mut triangle: impl FnMut([Vec3; 3]) -> f32) {
        let mut length = self.length;
        self.march(field.root_aabb(), 4.0 * field.cell_width().max(field.cell_height()), |region| {
            field.map_elements_in_local_aabb(region, &mut |_, found| length = triangle([found.a, found.b, found.c]));
            length
        });
    }
}
