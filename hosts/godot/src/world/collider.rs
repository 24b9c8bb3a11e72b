//! One body or area, as the physics server has it.

use super::marks::Marks;
use super::motion;
use super::placed::PlacedShape;
use super::shapes::{MAX_EXTENT, place, prepare};
use crate::convert::{ToCore, ToEngine, rigid_inverse};
use crate::log::muted;
use crate::tree::global_transform;
use clamber::{DynamicBody, Ladder, Surface, SurfaceId, Vec3};
use godot::classes::physics_server_3d::{AreaParameter, BodyMode, BodyState, ShapeType};
use godot::classes::{AnimatableBody3D, Area3D, CollisionObject3D, PhysicsServer3D, Shape3D, StaticBody3D};
use godot::prelude::*;
use std::cell::OnceCell;

/// The surface id shared by all bodies that were made through the server with no node. They count as fixed.
pub const NODELESS: SurfaceId = SurfaceId(0);
/// A greater surface speed is spurious, and is taken as zero. In m/s or rad/s.
const MAX_SPEED: f32 = 1e5;
/// Anything heavier is as good as immovable, in kilograms.
const MAX_MASS: f32 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Body,
    Area,
}

/// One result of a broad-phase query.
#[derive(Clone, Copy, Debug)]
pub struct FoundShape {
    pub rid: Rid,
    /// The instance id of whatever is attached to it.
    pub object: SurfaceId,
    pub shape: i32,
}

#[derive(Debug)]
pub struct Collider {
    /// `None` for a `GridMap` or a CSG node that was looked up by its id: the first has many bodies, and the second
    /// hides its one.
    pub rid: Option<Rid>,
    /// Its node's instance id, which is never reused.
    pub id: SurfaceId,
    pub node: Option<Gd<Node3D>>,
    /// The node, if it is the `CollisionObject3D` that owns `rid`.
    pub owner: Option<Gd<CollisionObject3D>>,
    pub kind: Kind,
    is_interpolated: bool,
    pub transform: Transform3D,
    surface: OnceCell<Surface>,
    marks: OnceCell<Marks>,
    dynamic_body: OnceCell<Option<DynamicBody>>,
    /// How many of its shapes the owner knows of. Any more were added through the server.
    owned_shapes: OnceCell<i32>,
}

impl Collider {
    /// A body with no RID.
    fn new(id: SurfaceId, node: Option<Gd<Node3D>>, transform: Transform3D, is_interpolated: bool) -> Self {
        let (surface, marks, dynamic_body, owned_shapes) = Default::default();
        Self {
            rid: None,
            id,
            node,
            owner: None,
            kind: Kind::Body,
            is_interpolated,
            transform,
            surface,
            marks,
            dynamic_body,
            owned_shapes,
        }
    }

    /// With `is_interpolated` it is where physics interpolation draws it. A soft body has no rigid shapes, and gives
    /// `None`.
    pub fn found(FoundShape { rid, object, .. }: FoundShape, kind: Kind, is_interpolated: bool) -> Option<Self> {
        let node = node_of(object);
        let owner = node.clone().and_then(|node| node.try_cast::<CollisionObject3D>().ok());
        let owner = owner.filter(|owner| owner.get_rid() == rid);
        let server = PhysicsServer3D::singleton();
        let of_body = || server.body_get_state(rid, BodyState::TRANSFORM).try_to().ok();
        let transform = match (node.clone(), &owner) {
            (Some(node), _) if node.is_class("SoftBody3D") => return None,
            (Some(node), Some(owner)) if is_interpolated || is_placed_by_node(owner) => {
                global_transform(node, is_interpolated)
            }
            (Some(node), None) if node.is_class("CSGShape3D") || node.is_class("GridMap") => {
                global_transform(node, is_interpolated)
            }
            _ if kind == Kind::Area => server.area_get_transform(rid),
            (_, Some(_)) => of_body()?,
            // It may be a soft body that was made through the server.
            (_, None) => muted(of_body)?,
        };
        let id = if node.is_some() { object } else { NODELESS };
        Some(Self { rid: Some(rid), owner, kind, ..Self::new(id, node, transform, is_interpolated) })
    }

    pub fn of_node(node: Gd<Node3D>, is_interpolated: bool) -> Option<Self> {
        let id = node.instance_id().core();
        if let Ok(owner) = node.clone().try_cast::<CollisionObject3D>() {
            let kind = if owner.clone().try_cast::<Area3D>().is_ok() { Kind::Area } else { Kind::Body };
            return Self::found(FoundShape { rid: owner.get_rid(), object: id, shape: 0 }, kind, is_interpolated);
        }
        Some(Self::new(id, Some(node.clone()), global_transform(node, is_interpolated), is_interpolated))
    }

    pub fn marks(&self) -> &Marks {
        self.marks.get_or_init(|| Marks::of(self.node.clone().map(Gd::upcast)))
    }

    fn ask<T: Default>(&self, of_body: fn(&PhysicsServer3D, Rid) -> T, of_area: fn(&PhysicsServer3D, Rid) -> T) -> T {
        let question = if self.kind == Kind::Area { of_area } else { of_body };
        self.rid.map(|rid| question(&PhysicsServer3D::singleton(), rid)).unwrap_or_default()
    }

    pub fn layers(&self) -> u32 {
        self.ask(PhysicsServer3D::body_get_collision_layer, PhysicsServer3D::area_get_collision_layer)
    }

    pub fn is_in(&self, space: Rid) -> bool {
        space
            == self
                .ask(|server, body| Some(server.body_get_space(body)), |server, area| Some(server.area_get_space(area)))
                .unwrap_or(Rid::Invalid)
    }

    pub fn shape_count(&self) -> i32 {
        self.ask(PhysicsServer3D::body_get_shape_count, PhysicsServer3D::area_get_shape_count)
    }

    fn shape_rid(&self, index: i32) -> Option<Rid> {
        let (server, rid) = (PhysicsServer3D::singleton(), self.rid?);
        let shape =
            if self.kind == Kind::Area { server.area_get_shape(rid, index) } else { server.body_get_shape(rid, index) };
        Some(shape).filter(Rid::is_valid)
    }

    pub fn shape(&self, index: i32) -> Option<PlacedShape> {
        self.shape_under(self.transform, index)
    }

    fn shape_under(&self, transform: Transform3D, index: i32) -> Option<PlacedShape> {
        let (server, rid, shape) = (PhysicsServer3D::singleton(), self.rid?, self.shape_rid(index)?);
        let local = match self.kind {
            Kind::Area => server.area_get_shape_transform(rid, index),
            Kind::Body => server.body_get_shape_transform(rid, index),
        };
        place(shape, transform * local, || self.resource(shape, index))
    }

    pub fn resource(&self, shape: Rid, index: i32) -> Option<Gd<Shape3D>> {
        let (owner, group) = self.shape_owner_of(index)?;
        let mut shapes =
            (0..owner.shape_owner_get_shape_count(group)).filter_map(|at| owner.shape_owner_get_shape(group, at));
        shapes.find(|resource| resource.get_rid() == shape)
    }

    /// The node, and the id of its shape owner that holds shape `index`.
    fn shape_owner_of(&self, index: i32) -> Option<(&Gd<CollisionObject3D>, u32)> {
        let owner = self.owner.as_ref()?;
        let count = || {
            owner
                .get_shape_owners()
                .as_slice()
                .iter()
                .map(|&group| owner.shape_owner_get_shape_count(group as u32))
                .sum()
        };
        (index < *self.owned_shapes.get_or_init(count)).then(|| (owner, owner.shape_find_owner(index)))
    }

    pub fn enabled_shapes(&self) -> impl Iterator<Item = i32> {
        (0..self.shape_count()).filter(|&index| {
            self.shape_owner_of(index).is_none_or(|(owner, group)| !owner.is_shape_owner_disabled(group))
        })
    }

    /// A body's enabled shapes, each with its index and its local transform.
    pub fn listed_shapes(&self) -> impl Iterator<Item = (i32, Rid, Transform3D)> {
        let (server, body) = (PhysicsServer3D::singleton(), self.rid.unwrap_or(Rid::Invalid));
        (self.enabled_shapes())
            .map(move |index| (index, server.body_get_shape(body, index), server.body_get_shape_transform(body, index)))
    }

    pub fn prepare_shapes(&self) {
        for (index, shape, local) in self.listed_shapes().filter(|(_, shape, _)| shape.is_valid()) {
            prepare(shape, self.transform * local, || self.resource(shape, index));
        }
    }

    /// Whether its node is in the tree, and has not been moved since this was made.
    pub fn is_unmoved(&self) -> bool {
        let node = self.node.as_ref().filter(|node| node.is_instance_valid() && node.is_inside_tree());
        node.is_some_and(|node| node.get_global_transform() == self.transform)
    }

    /// The indices of its `WorldBoundaryShape3D`s.
    pub fn boundaries(&self) -> impl Iterator<Item = i32> {
        let is_boundary = |shape| PhysicsServer3D::singleton().shape_get_type(shape) == ShapeType::WORLD_BOUNDARY;
        self.enabled_shapes().filter(move |&index| self.shape_rid(index).is_some_and(is_boundary))
    }

    /// Whether the engine moves it, and so knows its velocity.
    pub fn is_simulated(&self) -> bool {
        self.ask(|server, body| server.body_get_mode(body) != BodyMode::STATIC, |_, _| false)
    }

    pub fn origin(&self) -> Vector3 {
        self.transform.origin
    }

    /// `None` unless it is a rigid body that is not frozen.
    pub fn dynamic_body(&self) -> Option<DynamicBody> {
        *self.dynamic_body.get_or_init(|| {
            let (mut server, rid) =
                (PhysicsServer3D::singleton(), self.rid.filter(|_| self.owner.is_some() && self.kind == Kind::Body)?);
            let is_dynamic = [BodyMode::RIGID, BodyMode::RIGID_LINEAR].contains(&server.body_get_mode(rid));
            let space = is_dynamic.then(|| server.body_get_space(rid)).filter(Rid::is_valid)?;
            // Use the space's gravity. The body's own includes `gravity_scale`, which is often zero for a raft.
            let gravity = server.area_get_param(space, AreaParameter::GRAVITY).try_to::<f32>().ok()?.abs();
            let state = server.body_get_direct_state(rid)?;
            let (mass, center) =
                (state.get_inverse_mass().recip(), (self.transform.origin + state.get_center_of_mass()).core());
            let inverse_inertia = state.get_inverse_inertia_tensor();
            let columns = Vec3::AXES.map(|axis| (inverse_inertia * axis.engine()).core());
            let is_valid =
                mass < MAX_MASS && center.length() < MAX_EXTENT && columns.iter().all(|column| column.is_finite());
            is_valid.then(|| DynamicBody::new(mass, center, gravity).with_inverse_inertia(columns))
        })
    }

    /// Whether its shapes may be moving. A conveyor's are not.
    pub fn may_move(&self) -> bool {
        let is_animated = |node: &Gd<Node3D>| self.measured(node) != Surface::new(self.transform.core());
        self.node.as_ref().is_some_and(|node| self.is_simulated() || is_animated(node))
    }

    fn measured(&self, node: &Gd<Node3D>) -> Surface {
        motion::measure(node, self.transform.core(), self.is_interpolated)
    }

    pub fn surface(&self) -> Surface {
        *self.surface.get_or_init(|| self.read_surface())
    }

    fn read_surface(&self) -> Surface {
        let Some(node) = &self.node else { return Surface::FIXED };
        let conveyor = self.owner.clone().and_then(|owner| owner.try_cast::<StaticBody3D>().ok());
        let [conveyor_linear, conveyor_angular] = conveyor.map_or([Vec3::ZERO; 2], |conveyor| {
            [conveyor.get_constant_linear_velocity().core(), conveyor.get_constant_angular_velocity().core()]
        });
        let body = self.owner.as_ref().filter(|_| self.is_simulated()).map(|owner| owner.get_rid());
        let mut surface = match body.and_then(|body| PhysicsServer3D::singleton().body_get_direct_state(body)) {
            // The engine's point velocity includes the conveyor's. On Jolt its angular velocity does not, so take the
            // curl.
            Some(state) => {
                let at = |arm: Vec3| state.get_velocity_at_local_position(arm.engine()).core();
                let origin = at(Vec3::ZERO);
                let curl = || 0.5 * Vec3::AXES.into_iter().map(|axis| axis.cross(at(axis) - origin)).sum::<Vec3>();
                let spin = if conveyor_angular == Vec3::ZERO { state.get_angular_velocity().core() } else { curl() };
                Surface::new(self.transform.core())
                    .with_linear_velocity(origin - conveyor_linear)
                    .with_angular_velocity(spin)
            }
            None => {
                let measured = self.measured(node);
                measured.with_angular_velocity(measured.angular_velocity + conveyor_angular)
            }
        };
        surface.pose.rotation = motion::turntable(node, conveyor_angular, self.is_interpolated) * surface.pose.rotation;
        // The engine may divide by a zero time step, and a teleport can give any speed.
        let sanitize = |velocity: Vec3| if velocity.length() < MAX_SPEED { velocity } else { Vec3::ZERO };
        (surface.with_linear_velocity(sanitize(surface.linear_velocity)))
            .with_angular_velocity(sanitize(surface.angular_velocity))
            .with_conveyor_velocity(sanitize(conveyor_linear))
    }

    /// If it is marked as a ladder, the local-space bounding box of its shapes.
    pub fn ladder(&self) -> Option<Ladder> {
        if !self.marks().is_ladder {
            return None;
        }
        let pose = self.transform.core();
        let scale_only = rigid_inverse(pose.engine()) * self.transform;
        let shapes = self.enabled_shapes().filter_map(|index| self.shape_under(scale_only, index));
        let [min, max] = (shapes.filter_map(|placed| placed.bounds))
            .reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])])?;
        Some(Ladder::from_bounds(pose, min, max))
    }
}

/// Whether to read the transform from the node. The server learns of such a node's moves only at the end of the frame,
/// which would leave a rider a step behind.
fn is_placed_by_node(owner: &Gd<CollisionObject3D>) -> bool {
    owner.clone().try_cast::<Area3D>().is_ok()
        || owner.clone().try_cast::<StaticBody3D>().is_ok_and(|body| body.try_cast::<AnimatableBody3D>().is_err())
}

/// The node of a surface, while it is in the tree.
pub fn node_of(id: SurfaceId) -> Option<Gd<Node3D>> {
    let node = Gd::<Node3D>::try_from_instance_id(InstanceId::try_from_i64(id.0 as i64)?).ok()?;
    node.is_inside_tree().then_some(node)
}
