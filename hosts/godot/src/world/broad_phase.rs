//! The broad phase: asks a physics space which shapes are near.

use super::collider::{FoundShape, Kind};
use crate::convert::ToEngine;
use clamber::{SurfaceId, Vec3};
use godot::classes::{PhysicsDirectSpaceState3D, PhysicsPointQueryParameters3D, PhysicsShapeQueryParameters3D};
use godot::classes::{SphereShape3D, World3D};
use godot::prelude::*;
use std::cell::RefCell;

/// Godot Physics considers at most this many shapes in a query, including those that it then filters out.
pub const ENGINE_CAP: usize = 2048;
/// The result limit of a point query's first try, as the engine allocates for each. A full result is asked for again.
const USUAL_AREAS: i32 = 32;
/// Query radius = radius × `RADIUS_SCALE` + `RADIUS_MARGIN` metres, as Jolt rounds a box's corners by up to 0.04.
const RADIUS_SCALE: f32 = 1.05;
const RADIUS_MARGIN: f32 = 0.05;

/// A physics space, while it can be read.
#[derive(Clone, Debug)]
pub struct Space {
    pub rid: Rid,
    state: Gd<PhysicsDirectSpaceState3D>,
}

impl Space {
    pub fn of(node: &Node3D) -> Result<Self, &'static str> {
        Self::in_world(node.is_inside_tree().then(|| node.get_world_3d()).flatten())
    }

    pub fn in_world(world: Option<Gd<World3D>>) -> Result<Self, &'static str> {
        if !godot::init::is_main_thread() {
            return Err("the physics space can only be read on the main thread");
        }
        let space =
            world.and_then(|world| Some(Self { rid: world.get_space(), state: world.get_direct_space_state()? }));
        space.ok_or("the physics space can't be read now: it must be in the tree, and not be stepping")
    }
}

/// Reusable query objects. Keep one, and lend it to each step's `GodotWorld`.
#[derive(Debug)]
pub struct BroadPhase {
    sphere: Gd<SphereShape3D>,
    sphere_query: Gd<PhysicsShapeQueryParameters3D>,
    point_query: Gd<PhysicsPointQueryParameters3D>,
    /// The keys of a result's dictionary.
    keys: [Variant; 3],
    /// What `sphere_query` excludes. Each change rebuilds a set in the engine.
    excluded: RefCell<Vec<Rid>>,
    /// The fixed bodies that were near in the last step.
    pub(super) remembered: RefCell<Vec<FoundShape>>,
}

impl Default for BroadPhase {
    fn default() -> Self {
        let (sphere, mut sphere_query, mut point_query) =
            (SphereShape3D::new_gd(), PhysicsShapeQueryParameters3D::new_gd(), PhysicsPointQueryParameters3D::new_gd());
        sphere_query.set_shape(&sphere);
        point_query.set_collide_with_bodies(false);
        point_query.set_collide_with_areas(true);
        let (keys, (excluded, remembered)) =
            (["collider_id", "rid", "shape"].map(|key| key.to_variant()), Default::default());
        Self { sphere, sphere_query, point_query, keys, excluded, remembered }
    }
}

impl BroadPhase {
    /// Chooses what [`within`](Self::within) looks for.
    pub(super) fn look_for(&self, kind: Kind, mask: u32) {
        let mut query = self.sphere_query.clone();
        query.set_collide_with_areas(kind == Kind::Area);
        query.set_collide_with_bodies(kind == Kind::Body);
        query.set_collision_mask(mask);
    }

    pub(super) fn exclude(&self, excluded: &[Rid]) {
        if *self.excluded.borrow() != excluded {
            self.sphere_query.clone().set_exclude(&Array::from(excluded));
            self.excluded.replace(excluded.to_vec());
        }
    }

    /// Up to `batch` shapes in a sphere. Jolt gives one result for each triangle. Both engines cull one-sided faces
    /// that face away from the centre.
    pub(super) fn within(&self, space: &Space, center: Vec3, radius: f32, batch: usize) -> Vec<FoundShape> {
        let mut query = self.sphere_query.clone();
        // Setting the radius rebuilds the shape.
        let radius = radius * RADIUS_SCALE + RADIUS_MARGIN;
        if self.sphere.get_radius() != radius {
            self.sphere.clone().set_radius(radius);
        }
        query.set_transform(Transform3D::new(Basis::IDENTITY, center.engine()));
        self.read(&space.state.clone().intersect_shape_ex(&query).max_results(batch as i32).done())
    }

    pub(super) fn areas_at(&self, space: &Space, point: Vec3) -> Vec<FoundShape> {
        let mut query = self.point_query.clone();
        query.set_position(point.engine());
        let ask = |most: i32| self.read(&space.state.clone().intersect_point_ex(&query).max_results(most).done());
        Some(ask(USUAL_AREAS))
            .filter(|found| found.len() < USUAL_AREAS as usize)
            .unwrap_or_else(|| ask(ENGINE_CAP as i32))
    }

    fn read(&self, results: &Array<VarDictionary>) -> Vec<FoundShape> {
        let [object, rid, shape] = &self.keys;
        let read = |result: VarDictionary| {
            let object = SurfaceId(result.get_or_nil(object).try_to::<i64>().ok()? as u64);
            Some(FoundShape {
                rid: result.get_or_nil(rid).try_to().ok()?,
                object,
                shape: result.get_or_nil(shape).try_to().ok()?,
            })
        };
        results.iter_shared().filter_map(read).collect()
    }
}
