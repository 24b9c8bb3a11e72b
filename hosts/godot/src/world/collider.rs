//! One body or area, as the physics server has it.

use super::drift;
use super::marks::Marks;
use super::shapes::{Placed, group_of, place};
use crate::convert::{ToCore, ToEngine};
use clamber::{Ladder, Surface, SurfaceId, Vec3};
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{Area3D, CollisionObject3D, PhysicsServer3D, StaticBody3D};
use godot::prelude::*;
use std::cell::OnceCell;
use std::rc::Rc;

/// The surface of every body that was made through the server with no object attached. It counts as fixed.
pub const NAMELESS: SurfaceId = SurfaceId(0);

#[derive(Debug)]
pub struct Collider {
    /// A `GridMap` has many bodies, and a CSG node hides its one, so a collider that was found by its id may have none.
    pub rid: Option<Rid>,
    /// Its node's instance id, which is never reused.
    pub id: SurfaceId,
    node: Option<Gd<Node3D>>,
    owner: Option<Gd<CollisionObject3D>>,
    is_area: bool,
    transform: Transform3D,
    marks: OnceCell<Marks>,
}

impl Collider {
    /// With `is_drawn` it is where physics interpolation shows it.
    pub fn new(rid: Option<Rid>, id: SurfaceId, is_drawn: bool) -> Self {
        let node = node_of(id);
        let owner = node.clone().and_then(|node| node.try_cast::<CollisionObject3D>().ok());
        let is_area = owner.clone().is_some_and(|owner| owner.try_cast::<Area3D>().is_ok());
        let rid = rid.or_else(|| Some(owner.as_ref()?.get_rid()));
        let transform = match (rid, node.clone()) {
            (_, Some(mut node)) if is_drawn && owner.is_some() => node.get_global_transform_interpolated(),
            (Some(rid), _) if !is_area => PhysicsServer3D::singleton().body_get_state(rid, BodyState::TRANSFORM).to(),
            (_, node) => node.map_or(Transform3D::IDENTITY, |node| node.get_global_transform()),
        };
        Self { rid, id, node, owner, is_area, transform, marks: OnceCell::new() }
    }

    pub fn marks(&self) -> &Marks {
        self.marks.get_or_init(|| Marks::of(self.node.clone().map(Gd::upcast)))
    }

    pub fn shape_count(&self) -> i32 {
        let server = PhysicsServer3D::singleton();
        self.rid.map_or(0, |rid| {
            if self.is_area { server.area_get_shape_count(rid) } else { server.body_get_shape_count(rid) }
        })
    }

    pub fn shape(&self, index: i32) -> Option<Rc<Placed>> {
        self.shape_under(self.transform, index)
    }

    fn shape_under(&self, transform: Transform3D, index: i32) -> Option<Rc<Placed>> {
        let (server, rid) = (PhysicsServer3D::singleton(), self.rid?);
        let (shape, local) = match self.is_area {
            true => (server.area_get_shape(rid, index), server.area_get_shape_transform(rid, index)),
            false => (server.body_get_shape(rid, index), server.body_get_shape_transform(rid, index)),
        };
        place(shape, transform * local, self.owner.as_ref(), index)
    }

    pub fn enabled_shapes(&self) -> impl Iterator<Item = i32> {
        let is_disabled = |owner: &Gd<CollisionObject3D>, index| {
            group_of(owner, index).is_some_and(|group| owner.is_shape_owner_disabled(group))
        };
        (0..self.shape_count()).filter(move |&index| !self.owner.as_ref().is_some_and(|it| is_disabled(it, index)))
    }

    pub fn can_move(&self) -> bool {
        !self.is_area && self.rid.is_some_and(|rid| PhysicsServer3D::singleton().body_get_mode(rid) != BodyMode::STATIC)
    }

    pub fn surface(&self) -> Surface {
        let Some(owner) = &self.owner else {
            return self.node.as_ref().map_or(Surface::FIXED, |node| Surface::new(node.get_global_transform().core()));
        };
        if self.is_area {
            return drift::measure(self.id, self.transform.core(), owner.get_physics_process_delta_time() as f32);
        }
        let belt = owner.clone().try_cast::<StaticBody3D>();
        let belt = belt.map_or(Vec3::ZERO, |body| body.get_constant_linear_velocity().core());
        let surface = Surface::new(self.transform.core()).with_conveyor_velocity(belt);
        let state = self.can_move().then(|| PhysicsServer3D::singleton().body_get_direct_state(owner.get_rid()));
        state.flatten().map_or(surface, |state| {
            // The engine's velocity includes the belt's.
            let origin = state.get_velocity_at_local_position(Vector3::ZERO).core() - belt;
            surface.with_linear_velocity(origin).with_angular_velocity(state.get_angular_velocity().core())
        })
    }

    /// The box round all its shapes, in its own axes.
    pub fn ladder(&self) -> Option<Ladder> {
        if !self.marks().is_ladder {
            return None;
        }
        let pose = self.transform.core();
        let unturned = pose.engine().affine_inverse() * self.transform;
        let bounds = self.enabled_shapes().filter_map(|index| self.shape_under(unturned, index));
        let [min, max] = (bounds.map(|placed| [placed.bounds.mins, placed.bounds.maxs]))
            .reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])])?;
        Some(Ladder::from_bounds(pose, min, max))
    }
}

/// The node of a surface, while it is in the tree.
pub fn node_of(id: SurfaceId) -> Option<Gd<Node3D>> {
    let node = Gd::<Node3D>::try_from_instance_id(InstanceId::try_from_i64(id.0 as i64)?).ok()?;
    node.is_inside_tree().then_some(node)
}
