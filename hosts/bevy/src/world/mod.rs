//! Avian's colliders, as the core's [`SpatialQuery`].

#[cfg(feature = "planner")]
mod scenery;
mod shapes;

#[cfg(feature = "planner")]
pub(crate) use scenery::Scenery;

use crate::convert::{ToBevy, ToCore};
use avian3d::collider_tree::{ColliderTreeProxy, ColliderTrees};
use avian3d::prelude::{
    AngularVelocity, Collider, ColliderAabb, ColliderDisabled, ColliderOf, ColliderTransform, CollisionLayers,
    ComputedCenterOfMass, LinearVelocity, Position, RigidBody, RigidBodyDisabled, Rotation, Sensor, Sleeping,
};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use clamber::sweep::Beam;
use clamber::{Allows, CapsuleSweep, Hit, Pose, RayCast, SpatialQuery, Surface, SurfaceId, Sweep, Water};

/// The furthest, in metres, that a moving collider is drawn from where the last step left it.
const DRAWN_LAG: f32 = 0.5;

/// On a collider or an ancestor of it: it blocks and can be stood on, but not climbed, hung from, mantled or vaulted.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
pub struct Unclimbable;

/// On a collider or an ancestor of it: just what it allows. The nearest of these or [`Unclimbable`] counts.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SurfaceAllows(pub Allows);

/// On a collider or an ancestor of it: how it grips underfoot. 1 is plain ground, 0.1 ice, and 2 mud, which halves the
/// top speed. Avian's own `Friction` is on another scale, and is not used.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
pub struct SurfaceFriction(pub f32);

/// On a collider: how fast its skin runs while it stays put, in its own space.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct Conveyor(pub Vec3);

/// On a collider: it is a ladder, which fills the collider's bounding box in its own space.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
pub struct Ladder;

/// On a convex or compound collider: it is water, and a sensor. Its layers must meet the character's.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[require(Sensor)]
#[non_exhaustive]
pub struct WaterVolume {
    /// How fast it flows, in its own space.
    pub current: Vec3,
}

impl WaterVolume {
    /// Water with a current.
    pub fn flowing(current: Vec3) -> Self {
        Self { current }
    }
}

type Shape = (&'static Collider, Option<(&'static ColliderOf, &'static ColliderTransform)>, Option<&'static Conveyor>);
type Motion = (&'static RigidBody, &'static LinearVelocity, &'static AngularVelocity, &'static ComputedCenterOfMass);
type Halted = Or<(With<RigidBodyDisabled>, With<Sleeping>)>;

/// Lends Avian's world to the core's controllers. The plugin does this for you; it is public for a game that drives a
/// [`ClimbController`](clamber::ClimbController) itself. It uses Avian's broad phase, and the core's exact casts.
#[derive(SystemParam)]
pub struct AvianWorld<'w, 's> {
    trees: Res<'w, ColliderTrees>,
    shapes: Query<'w, 's, Shape, Without<ColliderDisabled>>,
    poses: Query<'w, 's, (&'static Position, &'static Rotation)>,
    motions: Query<'w, 's, Motion>,
    /// Bodies that keep their velocity components, but that Avian does not move by them.
    halted: Query<'w, 's, (), Halted>,
    rules: Query<'w, 's, (Option<&'static SurfaceAllows>, Has<Unclimbable>)>,
    frictions: Query<'w, 's, &'static SurfaceFriction>,
    ladders: Query<'w, 's, (), With<Ladder>>,
    waters: Query<'w, 's, &'static WaterVolume>,
    transforms: Query<'w, 's, &'static Transform>,
    parents: Query<'w, 's, &'static ChildOf>,
}

/// Avian's world as one character meets it. A surface's id is the bits of its collider's entity.
#[derive(Clone, Copy)]
pub struct AvianQuery<'a> {
    world: &'a AvianWorld<'a, 'a>,
    character: Option<Entity>,
    layers: CollisionLayers,
    is_drawn: bool,
}

impl AvianWorld<'_, '_> {
    /// The world as the last physics step left it, without `character` and its descendants.
    pub fn as_stepped(&self, character: Option<Entity>, layers: CollisionLayers) -> AvianQuery<'_> {
        AvianQuery { world: self, character, layers, is_drawn: false }
    }

    /// The same, with moving bodies where they are drawn between steps.
    pub fn as_drawn(&self, character: Option<Entity>, layers: CollisionLayers) -> AvianQuery<'_> {
        AvianQuery { is_drawn: true, ..self.as_stepped(character, layers) }
    }

    pub(crate) fn local(&self, entity: Entity) -> Option<Transform> {
        self.transforms.get(entity).ok().copied()
    }

    /// The local transform, and the global one that it would have if transforms were propagated now.
    pub(crate) fn transforms_of(&self, entity: Entity) -> Option<(Transform, Transform)> {
        let local = self.local(entity)?;
        let ancestors = self.parents.iter_ancestors(entity).map_while(|ancestor| self.local(ancestor));
        Some((local, ancestors.fold(local, |inner, outer| outer * inner)))
    }

    fn and_ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::once(entity).chain(self.parents.iter_ancestors(entity))
    }

    fn label(&self, hit: Hit) -> Hit {
        hit.with_allows(self.allows(hit.surface.bevy()))
    }

    fn allows(&self, collider: Entity) -> Allows {
        let allows = self.and_ancestors(collider).find_map(|entity| match self.rules.get(entity).ok()? {
            (Some(allows), _) => Some(allows.0),
            (None, is_unclimbable) => is_unclimbable.then_some(Allows::STAND),
        });
        allows.unwrap_or_default()
    }
}

impl AvianQuery<'_> {
    fn pose_of(&self, entity: Entity) -> Option<Pose> {
        let may_move = || self.world.motions.get(entity).is_ok_and(|(body, ..)| !body.is_static());
        if self.is_drawn && may_move() {
            return self.world.transforms_of(entity).map(|(_, global)| global.core());
        }
        self.world.poses.get(entity).ok().map(|(position, rotation)| Pose::new(position.core(), rotation.0.core()))
    }

    fn placed(&self, entity: Entity) -> Option<(&Collider, Pose)> {
        let pose = match self.world.shapes.get(entity).ok()? {
            // A child collider's own position is a step behind its body's.
            (collider, Some((of, offset)), _) if of.body != entity => {
                (collider, self.pose_of(of.body)? * Pose::new(offset.translation.core(), offset.rotation.0.core()))
            }
            (collider, ..) => (collider, self.pose_of(entity)?),
        };
        Some(pose)
    }

    fn blocks(&self, proxy: &ColliderTreeProxy) -> bool {
        let is_own = |character: Entity| self.world.and_ancestors(proxy.collider).any(|entity| entity == character);
        !proxy.is_sensor() && self.layers.interacts_with(proxy.layers) && !self.character.is_some_and(is_own)
    }

    fn for_each_near(&self, beam: Beam, mut visit: impl FnMut(&Collider, &Pose, SurfaceId)) {
        let ([low, high], trees) = (beam.bounds().map(ToBevy::bevy), &self.world.trees);
        for tree in trees.iter_trees() {
            let margin = if self.is_drawn && !std::ptr::eq(tree, &trees.static_tree) { DRAWN_LAG } else { 0.0 };
            tree.aabb_traverse(ColliderAabb::from_min_max(low - margin, high + margin).into(), |id| {
                if let Some(proxy) = tree.get_proxy(id).filter(|proxy| self.blocks(proxy))
                    && let Some((collider, pose)) = self.placed(proxy.collider)
                {
                    visit(collider, &pose, proxy.collider.core());
                }
                true
            });
        }
    }
}

impl SpatialQuery for AvianQuery<'_> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        let mut search = shapes::RaySearch::new(cast);
        self.for_each_near(Beam::of_ray(cast), |collider, pose, id| {
            search.try_shape(&**collider.shape_scaled(), pose, id)
        });
        search.best.map(|hit| self.world.label(hit))
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        let mut search = shapes::SweepSearch::new(cast);
        self.for_each_near(Beam::of_sweep(cast), |collider, pose, id| {
            search.try_shape(&**collider.shape_scaled(), pose, id)
        });
        search.best.hit().map_or(search.best, |hit| Sweep::Hit(self.world.label(hit)))
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        let ((_, pose), (_, body, conveyor)) = (self.placed(id.bevy())?, self.world.shapes.get(id.bevy()).ok()?);
        let belt = conveyor.map_or(clamber::Vec3::ZERO, |conveyor| pose.rotation * conveyor.0.core());
        let surface = Surface::new(pose).with_conveyor_velocity(belt);
        let body = body.filter(|(of, _)| !self.world.halted.contains(of.body));
        let body = body.and_then(|(of, _)| Some((self.pose_of(of.body)?, self.world.motions.get(of.body).ok()?)));
        Some(body.filter(|(_, (kind, ..))| !kind.is_static()).map_or(
            surface,
            |(body, (_, linear, angular, center))| {
                let arm = pose.position - body.transform_point(center.0.core());
                let (linear, angular) = (linear.0.core(), angular.0.core());
                surface.with_linear_velocity(linear + angular.cross(arm)).with_angular_velocity(angular)
            },
        ))
    }

    fn friction(&self, id: SurfaceId, _: u32) -> f32 {
        let nearest = self.world.and_ancestors(id.bevy()).find_map(|entity| self.world.frictions.get(entity).ok());
        nearest.map_or(1.0, |friction| friction.0)
    }

    fn moving_surfaces(&self, center: clamber::Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        let bounds = ColliderAabb::from_min_max(center.bevy() - radius, center.bevy() + radius);
        for tree in [&self.world.trees.kinematic_tree, &self.world.trees.dynamic_tree] {
            tree.aabb_traverse(bounds.into(), |id| {
                tree.get_proxy(id)
                    .into_iter()
                    .filter(|proxy| self.blocks(proxy))
                    .for_each(|proxy| visit(proxy.collider.core()));
                true
            });
        }
    }

    fn water(&self, point: clamber::Vec3, up: clamber::Vec3) -> Option<Water> {
        let water_in = |proxy: &ColliderTreeProxy| {
            let volume = self.world.waters.get(proxy.collider).ok()?;
            let (collider, pose) = self.placed(proxy.collider).filter(|_| self.layers.interacts_with(proxy.layers))?;
            let depth = shapes::depth_in(&**collider.shape_scaled(), &pose, point, up)?;
            Some(Water::new(depth, proxy.collider.core()).with_current(pose.rotation * volume.current.core()))
        };
        let (bounds, mut deepest) = (ColliderAabb::from_min_max(point.bevy(), point.bevy()), None);
        for tree in self.world.trees.iter_trees().filter(|_| !self.world.waters.is_empty()) {
            tree.aabb_traverse(bounds.into(), |id| {
                deepest = deepest.into_iter().chain(tree.get_proxy(id).and_then(water_in)).reduce(Water::or_deeper);
                true
            });
        }
        deepest
    }

    fn ladder(&self, id: SurfaceId) -> Option<clamber::Ladder> {
        let (collider, pose) = self.world.ladders.contains(id.bevy()).then(|| self.placed(id.bevy()))??;
        let bounds = collider.shape_scaled().compute_local_aabb();
        Some(clamber::Ladder::from_bounds(pose, bounds.mins.core(), bounds.maxs.core()))
    }
}

impl std::fmt::Debug for AvianWorld<'_, '_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("AvianWorld").finish_non_exhaustive()
    }
}

impl std::fmt::Debug for AvianQuery<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("AvianQuery").field("character", &self.character).finish_non_exhaustive()
    }
}
