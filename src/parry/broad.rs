//! Broad-phase traversal of parry's trees and grids along a beam. Each visitor returns the beam's new length.

use crate::sweep::Beam;
use glam::{Vec3, Vec3A};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, TraversalAction};
use parry3d::shape::{HeightField, TriMesh};

/// Calls `leaf` with the index of each leaf of one of parry's trees that `beam` touches. `leaf` returns the beam's new
/// length, so that a hit prunes what lies beyond it.
#[inline]
pub fn visit_tree(mut beam: Beam, tree: &Bvh, mut leaf: impl FnMut(u32) -> f32) {
    let tight = beam.tight_bounds();
    tree.traverse(|node| {
        let is_near = match tight {
            Some([low, high]) => (Vec3A::from(node.mins()).cmple(high) & Vec3A::from(node.maxs()).cmpge(low)).all(),
            None => beam.touches(node.mins(), node.maxs()),
        };
        if !is_near {
            return TraversalAction::Prune;
        }
        if let Some(index) = node.leaf_data().filter(|_| beam.touches(node.mins(), node.maxs())) {
            beam.shorten(leaf(index));
        }
        TraversalAction::Continue
    });
}

#[inline]
pub(super) fn mesh_triangle(mesh: &TriMesh, index: u32) -> [Vec3; 3] {
    mesh.indices()[index as usize].map(|corner| mesh.vertices()[corner as usize])
}

pub(super) fn visit_field(beam: Beam, field: &HeightField, mut triangle: impl FnMut([Vec3; 3]) -> f32) {
    let (mut length, bounds) = (f32::MAX, field.root_aabb());
    beam.march([bounds.mins, bounds.maxs], 4.0 * field.cell_width().max(field.cell_height()), |[mins, maxs]| {
        let region = Aabb::new(mins, maxs);
        field.map_elements_in_local_aabb(&region, &mut |_, found| length = triangle([found.a, found.b, found.c]));
        length
    });
}
