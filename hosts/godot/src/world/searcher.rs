//! Asks a physics space which shapes are near.

use super::collider::{Found, Kind};
use crate::convert::ToEngine;
use clamber::{SurfaceId, Vec3};
use godot::classes::{PhysicsDirectSpaceState3D, PhysicsPointQueryParameters3D, PhysicsShapeQueryParameters3D};
use godot::classes::{SphereShape3D, World3D};
use godot::prelude::*;
use std::cell::RefCell;

/// Godot Physics looks at no more shapes than this in a query, counting those that it then leaves out.
pub const ENGINE_CAP: usize = 2048;
/// How many areas are asked for at one point, before asking again for all. The engine allocates for each.
const USUAL_AREAS: i32 = 32;
/// A search goes this much further than it must, as a factor and in metres: Jolt rounds a box's corners by up to 0.04.
const SLACK: [f32; 2] = [1.05, 0.05];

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

/// The objects that queries are made with. Keep one, and lend a world from it for each step.
#[derive(Debug)]
pub struct Searcher {
    ball: Gd<SphereShape3D>,
    in_ball: Gd<PhysicsShapeQueryParameters3D>,
    at_point: Gd<PhysicsPointQueryParameters3D>,
    /// Of a result's dictionary.
    keys: [Variant; 3],
    /// What `in_ball` leaves out. Each change rebuilds a set in the engine.
    excluded: RefCell<Vec<Rid>>,
    /// The fixed bodies that were near in the last step.
    pub(super) remembered: RefCell<Vec<Found>>,
}

impl Default for Searcher {
    fn default() -> Self {
        let (ball, mut in_ball, mut at_point) =
            (SphereShape3D::new_gd(), PhysicsShapeQueryParameters3D::new_gd(), PhysicsPointQueryParameters3D::new_gd());
        in_ball.set_shape(&ball);
        at_point.set_collide_with_bodies(false);
        at_point.set_collide_with_areas(true);
        let (keys, (excluded, remembered)) =
            (["collider_id", "rid", "shape"].map(|key| key.to_variant()), Default::default());
        Self { ball, in_ball, at_point, keys, excluded, remembered }
    }
}

impl Searcher {
    /// Chooses what [`within`](Self::within) looks for.
    pub(super) fn look_for(&self, kind: Kind, mask: u32) {
        let mut query = self.in_ball.clone();
        query.set_collide_with_areas(kind == Kind::Area);
        query.set_collide_with_bodies(kind == Kind::Body);
        query.set_collision_mask(mask);
    }

    pub(super) fn exclude(&self, excluded: &[Rid]) {
        if *self.excluded.borrow() != excluded {
            self.in_ball.clone().set_exclude(&Array::from(excluded));
            self.excluded.replace(excluded.to_vec());
        }
    }

    /// Up to `batch` shapes in a ball. Jolt gives one for each triangle. Both engines pass over a one-sided face whose back is to
    /// the centre.
    pub(super) fn within(&self, space: &Space, center: Vec3, radius: f32, batch: usize) -> Vec<Found> {
        let mut query = self.in_ball.clone();
        // A new radius has the engine build the shape again.
        let radius = radius * SLACK[0] + SLACK[1];
        if self.ball.get_radius() != radius {
            self.ball.clone().set_radius(radius);
        }
        query.set_transform(Transform3D::new(Basis::IDENTITY, center.engine()));
        self.read(&space.state.clone().intersect_shape_ex(&query).max_results(batch as i32).done())
    }

    pub(super) fn areas_at(&self, space: &Space, point: Vec3) -> Vec<Found> {
        let mut query = self.at_point.clone();
        query.set_position(point.engine());
        let ask = |most: i32| self.read(&space.state.clone().intersect_point_ex(&query).max_results(most).done());
        Some(ask(USUAL_AREAS))
            .filter(|found| found.len() < USUAL_AREAS as usize)
            .unwrap_or_else(|| ask(ENGINE_CAP as i32))
    }

    fn read(&self, results: &Array<VarDictionary>) -> Vec<Found> {
        let [object, rid, shape] = &self.keys;
        let read = |result: VarDictionary| {
            let object = SurfaceId(result.get_or_nil(object).try_to::<i64>().ok()? as u64);
            Some(Found {
                rid: result.get_or_nil(rid).try_to().ok()?,
                object,
                shape: result.get_or_nil(shape).try_to().ok()?,
            })
        };
        results.iter_shared().filter_map(read).collect()
    }
}
