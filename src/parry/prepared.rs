//! A shape that is ready to go into a world.

use super::sweeps;
use super::wide_mesh::WideMesh;
use crate::config::settings::{Finite, Rule};
use crate::error::{Error, require};
use glam::Vec3;
use parry3d::shape::SharedShape;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};
use std::vec::Vec;

/// A shape that has been checked and laid out for speed, which takes a while for a large mesh. Make it on any thread:
/// [adding](crate::ParryWorld::add_prepared) it is then quick. Clones share its memory, which the last one frees.
///
/// ```
/// use clamber::{ParryWorld, Pose, PreparedShape, Vec3};
///
/// let loading = std::thread::spawn(|| PreparedShape::mesh(vec![Vec3::ZERO, Vec3::Z, Vec3::X], vec![[0, 1, 2]]));
/// let (mut world, chunk) = (ParryWorld::new(), loading.join().unwrap()?);
/// let id = world.add_prepared(&chunk, Pose::IDENTITY)?;
/// world.remove(id)?;
/// # Ok::<(), clamber::Error>(())
/// ```
#[derive(Clone)]
pub struct PreparedShape {
    /// A mesh's SIMD layout. It is declared first, so that it is dropped before the shape.
    pub(super) wide: Option<Arc<WideMesh>>,
    pub(super) shape: SharedShape,
}

impl PreparedShape {
    /// Any of parry's shapes.
    pub fn new(shape: SharedShape) -> Result<Self, Error> {
        let bounds = shape.compute_local_aabb();
        require(bounds.mins.cmple(bounds.maxs).all(), "shape", "of a size that is a number, and not negative")?;
        require(sweeps::is_supported(&*shape), "shape", "one of parry's own, convex, or made of such parts")?;
        Ok(Self { wide: shape.as_trimesh().and_then(WideMesh::new).map(Arc::new), shape })
    }

    /// A triangle mesh, solid from both sides. It need not be closed or tidy.
    pub fn mesh(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Result<Self, Error> {
        vertices.iter().try_for_each(|vertex| Finite.check("vertices", vertex))?;
        let in_bounds = triangles.iter().flatten().all(|&index| (index as usize) < vertices.len());
        require(in_bounds, "triangles", "indices below the number of vertices")?;
        let mesh = SharedShape::trimesh(vertices, triangles);
        Self::new(mesh.map_err(|_| Error::Invalid { field: "triangles", expected: "one triangle or more" })?)
    }
}

impl core::fmt::Debug for PreparedShape {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.debug_struct("PreparedShape").field("kind", &self.shape.shape_type()).finish_non_exhaustive()
    }
}

/// Prepared meshes by the address of their shape, so that instances share one layout. A live layout implies a live
/// shape, so its address can't have been reused.
#[derive(Clone, Default)]
pub(super) struct MeshCache {
    layouts: BTreeMap<usize, Weak<WideMesh>>,
    /// Dead entries are pruned when the map grows past this.
    prune_threshold: usize,
}

impl MeshCache {
    pub fn prepare(&mut self, shape: SharedShape) -> Result<PreparedShape, Error> {
        let address = Arc::as_ptr(&shape.0).cast::<()>().addr();
        if let Some(wide) = self.layouts.get(&address).and_then(Weak::upgrade) {
            return Ok(PreparedShape { shape, wide: Some(wide) });
        }
        let prepared = PreparedShape::new(shape)?;
        self.layouts.extend(prepared.wide.as_ref().map(|wide| (address, Arc::downgrade(wide))));
        if self.layouts.len() > self.prune_threshold {
            self.layouts.retain(|_, layout| layout.strong_count() > 0);
            self.prune_threshold = 2 * self.layouts.len();
        }
        Ok(prepared)
    }
}
