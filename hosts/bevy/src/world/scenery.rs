//! A copy of the static colliders that another thread can bake routes from.

use super::AvianWorld;
use crate::Clamber;
use crate::convert::{ToBevy, ToCore};
use avian3d::parry::shape::{Shape, TypedShape};
use avian3d::prelude::*;
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use clamber::reexports::parry3d::shape::SharedShape;
use clamber::{Error, ParryWorld, Pose, SpatialQuery};

type Solid = (Entity, Option<&'static ColliderOf>, Option<&'static CollisionLayers>, Has<Sensor>);
type Moved = Or<(Changed<Collider>, Changed<Position>, Changed<Rotation>, Changed<ColliderOf>)>;

#[derive(SystemParam)]
pub(crate) struct Scenery<'w, 's> {
    world: AvianWorld<'w, 's>,
    colliders: Query<'w, 's, Solid, With<Collider>>,
    moved: Query<'w, 's, Entity, (With<Collider>, Moved)>,
    characters: Query<'w, 's, (), With<Clamber>>,
    removed: RemovedComponents<'w, 's, Collider>,
}

impl Scenery<'_, '_> {
    fn includes(&self, entity: Entity, layers: CollisionLayers) -> bool {
        self.colliders.get(entity).is_ok_and(|(_, of, own_layers, is_sensor)| {
            let body = of.and_then(|of| self.world.motions.get(of.body).ok());
            body.is_none_or(|(body, ..)| body.is_static())
                && layers.interacts_with(own_layers.copied().unwrap_or_default())
                && (!is_sensor || self.world.waters.contains(entity))
                && !self.world.and_ancestors(entity).any(|entity| self.characters.contains(entity))
        })
    }

    pub fn has_changed(&self, layers: CollisionLayers) -> bool {
        self.moved.iter().any(|entity| self.includes(entity, layers))
    }

    pub fn removed(&mut self) -> Vec<Entity> {
        self.removed.read().collect()
    }

    pub fn snapshot(&self, layers: CollisionLayers) -> (ParryWorld, EntityHashSet) {
        let (mut copy, query) = (ParryWorld::new(), self.world.as_stepped(None, layers));
        let entities: EntityHashSet =
            self.colliders.iter().map(|(entity, ..)| entity).filter(|&entity| self.includes(entity, layers)).collect();
        for (entity, (collider, pose)) in entities.iter().filter_map(|&entity| Some((entity, query.placed(entity)?))) {
            for_each_part(&**collider.shape_scaled(), pose, &mut |shape, pose| {
                let added = (|| -> Result<(), Error> {
                    let id = copy.add(shape, pose)?;
                    copy.set_allows(id, self.world.allows(entity))?;
                    copy.set_friction(id, query.friction(entity.core(), 0))?;
                    copy.set_ladder(id, self.world.ladders.contains(entity))?;
                    copy.set_water(id, self.world.waters.get(entity).ok().map(|water| water.current.core()))
                })();
                added.unwrap_or_else(|error| warn!("{entity} is left out of the routes: {error}"));
            });
        }
        (copy, entities)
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
        TypedShape::ConvexPolyhedron(it) => SharedShape::convex_hull(&points(it.points())),
        // A rounded shape, as the hull of its extremes toward the points of a lattice.
        _ => shape.as_support_map().and_then(|convex| {
            let lattice =
                (0..125).map(|at| clamber::Vec3::from([at % 5, at / 5 % 5, at / 25].map(|at| at as f32 - 2.0)));
            let extreme = |direction: clamber::Vec3| convex.local_support_point(direction.bevy()).core();
            SharedShape::convex_hull(&lattice.filter_map(clamber::Vec3::try_normalize).map(extreme).collect::<Vec<_>>())
        }),
    };
    copy.into_iter().for_each(|copy| visit(copy, pose));
}
