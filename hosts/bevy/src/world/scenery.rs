//! A copy of the static colliders that another thread can bake routes from.

use super::{AvianWorld, water_affects};
use crate::convert::{ToBevy, ToCore};
use crate::marks::{Ladder, SurfaceAllows, SurfaceFriction, Unclimbable, WaterVolume};
use avian3d::parry::shape::{Shape, TypedShape};
use avian3d::prelude::*;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use clamber::parry::convex_hull;
use clamber::reexports::parry3d::shape::SharedShape;
use clamber::{Allows, Error, ParryWorld, Pose, SpatialQuery};
use std::sync::Arc;

type Solid = (Entity, Option<&'static ColliderOf>, Option<&'static CollisionLayers>, Has<Sensor>);

#[derive(SystemParam)]
pub(crate) struct Scenery<'w, 's> {
    world: AvianWorld<'w, 's>,
    colliders: Query<'w, 's, Solid, With<Collider>>,
}

/// All that a bake knows of one collider.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SceneryPiece {
    shape: SameShape,
    pose: Pose,
    allows: Allows,
    friction: f32,
    is_ladder: bool,
    current: Option<Vec3>,
}

/// Compared by address: Avian makes a new shape for each change.
#[derive(Clone, Debug)]
struct SameShape(avian3d::parry::shape::SharedShape);

impl PartialEq for SameShape {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0.0, &other.0.0)
    }
}

impl Scenery<'_, '_> {
    /// `entity`, if it is a static collider that affects characters on `layers`.
    pub fn piece(&self, entity: Entity, layers: CollisionLayers) -> Option<SceneryPiece> {
        let (world, (_, of, own_layers, is_sensor)) = (&self.world, self.colliders.get(entity).ok()?);
        let (own_layers, water) = (own_layers.copied().unwrap_or_default(), world.waters.get(entity).ok());
        let interacts = match water {
            Some(_) => water_affects(own_layers, layers),
            None => !is_sensor && own_layers.interacts_with(layers),
        };
        let is_still = of.and_then(|of| world.motions.get(of.body).ok()).is_none_or(|(body, ..)| body.is_static())
            && world.animated_velocity(entity).is_none();
        if !interacts || !is_still || world.character_of(entity).is_some() {
            return None;
        }
        let query = world.as_stepped(None, layers);
        query.placed(entity).map(|(collider, pose)| SceneryPiece {
            shape: SameShape(collider.shape_scaled().clone()),
            pose,
            allows: world.allows(entity),
            friction: query.friction(entity.core(), 0),
            is_ladder: world.is_ladder(entity),
            current: water.map(|water| water.current),
        })
    }

    pub fn snapshot(&self, layers: CollisionLayers) -> (ParryWorld, EntityHashMap<SceneryPiece>) {
        let pieces = self.colliders.iter().filter_map(|(entity, ..)| Some((entity, self.piece(entity, layers)?)));
        let (mut copy, pieces) = (ParryWorld::new(), pieces.collect::<EntityHashMap<_>>());
        for (entity, piece) in &pieces {
            for_each_part(&*piece.shape.0, piece.pose, &mut |shape, pose| {
                // A mesh has no inside for water to fill, and must not be baked as a solid.
                if piece.current.is_some() && shape.as_trimesh().is_some() {
                    return;
                }
                let added = (|| -> Result<(), Error> {
                    let id = copy.add(shape, pose)?;
                    copy.set_allows(id, piece.allows)?;
                    copy.set_friction(id, piece.friction)?;
                    copy.set_ladder(id, piece.is_ladder)?;
                    copy.set_water(id, piece.current.map(ToCore::core))
                })();
                added.unwrap_or_else(|error| warn!("{entity} is left out of the routes: {error}"));
            });
        }
        (copy, pieces)
    }
}

/// Changes that concern one collider, and those that its descendants inherit.
type Own = Or<(Changed<Collider>, Changed<Position>, Changed<Rotation>, Changed<ColliderOf>, OwnMarks)>;
type OwnMarks =
    Or<(Changed<CollisionLayers>, Added<Sensor>, Added<ColliderDisabled>, Added<Ladder>, Changed<WaterVolume>)>;
type Inherited = Or<(Changed<RigidBody>, Changed<ChildOf>, Added<Disabled>, InheritedMarks)>;
type InheritedMarks = Or<(Added<Unclimbable>, Changed<SurfaceAllows>, Changed<SurfaceFriction>)>;

/// What may have changed in the scenery since a system last ran. Bevy keeps a removal for only two frames.
#[derive(SystemParam)]
pub(crate) struct Edits<'w, 's> {
    own: Query<'w, 's, Entity, (With<Collider>, Own)>,
    inherited: Query<'w, 's, Entity, (Inherited, Allow<Disabled>)>,
    removed: Removals<'w, 's>,
    /// The colliders that were being animated, whose stopping changes no component.
    moving: Local<'s, Vec<Entity>>,
}

macro_rules! removals {
    ($($field:ident: $component:ty,)*) => {
        #[derive(SystemParam)]
        struct Removals<'w, 's> {
            $($field: RemovedComponents<'w, 's, $component>,)*
        }

        impl Removals<'_, '_> {
            fn read(&mut self) -> impl Iterator<Item = Entity> {
                std::iter::empty()$(.chain(self.$field.read()))*
            }
        }
    };
}

removals! {
    collider: Collider, body: RigidBody, parent: ChildOf, disabled: Disabled, collider_disabled: ColliderDisabled,
    sensor: Sensor, layers: CollisionLayers, unclimbable: Unclimbable, allows: SurfaceAllows, friction: SurfaceFriction,
    ladder: Ladder, water: WaterVolume,
}

impl Edits<'_, '_> {
    /// The entities whose [`Scenery::piece`] may have changed.
    pub fn take(&mut self, Scenery { world, .. }: &Scenery) -> Vec<Entity> {
        let mut edited = std::mem::take(&mut *self.moving);
        self.moving.extend(world.animated.iter().flat_map(|animated| animated.moving()));
        edited.extend(self.own.iter().chain(self.moving.iter().copied()));
        for root in self.inherited.iter().chain(self.removed.read()) {
            edited.extend(std::iter::once(root).chain(world.children.iter_descendants(root)));
        }
        edited
    }
}

/// Visits `shape` as shapes of the core's version of parry.
fn for_each_part(shape: &dyn Shape, pose: Pose, visit: &mut dyn FnMut(SharedShape, Pose)) {
    let points = |points: &[Vec3]| points.iter().map(|point| point.core()).collect::<Vec<_>>();
    let mesh = |(vertices, triangles): (Vec<Vec3>, _)| SharedShape::trimesh(points(&vertices), triangles).ok();
    let copy = match shape.as_typed_shape() {
        TypedShape::Compound(compound) => {
            return compound.shapes().iter().for_each(|(local, part)| {
                for_each_part(&**part, pose * Pose::new(local.translation.core(), local.rotation.core()), visit);
            });
        }
        TypedShape::Cuboid(it) => Some(SharedShape::cuboid(it.half_extents.x, it.half_extents.y, it.half_extents.z)),
        TypedShape::Ball(it) => Some(SharedShape::ball(it.radius)),
        TypedShape::Capsule(it) => Some(SharedShape::capsule(it.segment.a.core(), it.segment.b.core(), it.radius)),
        TypedShape::Cylinder(it) => Some(SharedShape::cylinder(it.half_height, it.radius)),
        TypedShape::Cone(it) => Some(SharedShape::cone(it.half_height, it.radius)),
        TypedShape::HalfSpace(it) => Some(SharedShape::halfspace(it.normal.core())),
        TypedShape::Triangle(it) => mesh((it.vertices().to_vec(), vec![[0, 1, 2]])),
        TypedShape::TriMesh(it) => mesh((it.vertices().to_vec(), it.indices().to_vec())),
        TypedShape::HeightField(it) => mesh(it.to_trimesh()),
        TypedShape::Voxels(it) => mesh(it.to_trimesh()),
        TypedShape::ConvexPolyhedron(it) => convex_hull(&points(it.points())),
        // A rounded shape: approximated by the convex hull of its support points in the directions of a 5×5×5 lattice.
        _ => shape.as_support_map().and_then(|convex| {
            let lattice =
                (0..125).map(|at| clamber::Vec3::from([at % 5, at / 5 % 5, at / 25].map(|at| at as f32 - 2.0)));
            let extreme = |direction: clamber::Vec3| convex.local_support_point(direction.bevy()).core();
            convex_hull(&lattice.filter_map(clamber::Vec3::try_normalize).map(extreme).collect::<Vec<_>>())
        }),
    };
    copy.into_iter().for_each(|copy| visit(copy, pose));
}
