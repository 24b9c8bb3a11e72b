//! Avian's colliders, as the core's [`SpatialQuery`].

mod animated;
#[cfg(feature = "planner")]
mod scenery;
mod shapes;

pub(crate) use animated::{AnimatedColliders, sample_frame, sample_step};
#[cfg(feature = "planner")]
pub(crate) use scenery::{Edits, Scenery, SceneryPiece};

use crate::character::{Clamber, NeighborSnapshot};
use crate::convert::{ToBevy, ToCore};
use crate::hierarchy::{ParentSpace, Parents, Transforms, self_and_ancestors};
use crate::marks::{Conveyor, Ladder, SurfaceAllows, SurfaceFriction, Unclimbable, WaterVolume};
use avian3d::collider_tree::{ColliderTree, ColliderTreeProxy, ColliderTrees};
use avian3d::prelude::{
    AngularVelocity, Collider, ColliderAabb, ColliderDisabled, ColliderOf, ColliderTransform, CollisionLayers,
    ComputedAngularInertia, ComputedCenterOfMass, ComputedMass, Gravity, LayerMask, LinearVelocity, LockedAxes,
    Position, RigidBody, RigidBodyDisabled, Rotation, Sleeping,
};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use clamber::gather::{Aabb, Primitive, Solid};
use clamber::sweep::Beam;
use clamber::{
    Allows, CapsuleSweep, DynamicBody, Hit, Neighbor, Pose, Purpose, RayCast, SpatialQuery, Surface, SurfaceId, Sweep,
    Water,
};

/// Broad-phase margin, in metres: the furthest that interpolation draws a moving collider from its stepped pose.
const INTERPOLATION_MARGIN: f32 = 0.5;
/// cos 45°: the most that an actor's capsule tilts. One that lies flatter is taken for a prop, such as a log.
const MIN_UPRIGHT_COS: f32 = std::f32::consts::FRAC_1_SQRT_2;

type Shape = (&'static Collider, Option<(&'static ColliderOf, &'static ColliderTransform)>, Option<&'static Conveyor>);
type Motion = (&'static RigidBody, &'static LinearVelocity, &'static AngularVelocity, &'static ComputedCenterOfMass);
type Inertia = (&'static ComputedMass, &'static ComputedAngularInertia, Option<&'static LockedAxes>);
type Halted = Or<(With<RigidBodyDisabled>, With<Sleeping>, With<Disabled>)>;
type Rule = (Option<&'static SurfaceAllows>, Has<Unclimbable>, Has<Clamber>);

/// Adapts Avian's world for the core's controllers. The plugin does this for you; it is public for a game that drives a
/// [`ClimbController`](clamber::ClimbController) itself. It uses Avian's broad phase, and the core's exact casts.
#[derive(SystemParam)]
pub struct AvianWorld<'w, 's> {
    trees: Res<'w, ColliderTrees>,
    /// `None` without the plugin.
    animated: Option<Res<'w, AnimatedColliders>>,
    shapes: Query<'w, 's, Shape, Without<ColliderDisabled>>,
    edits: Query<'w, 's, Ref<'static, Collider>>,
    /// The colliders under a `Disabled` body still block.
    poses: Query<'w, 's, (&'static Position, &'static Rotation), Allow<Disabled>>,
    motions: Query<'w, 's, Motion, Allow<Disabled>>,
    inertias: Query<'w, 's, Inertia, Without<RigidBodyDisabled>>,
    gravity: Option<Res<'w, Gravity>>,
    /// Bodies that Avian does not integrate, though they keep their velocity components.
    halted: Query<'w, 's, (), (Halted, Allow<Disabled>)>,
    rules: Query<'w, 's, Rule, Allow<Disabled>>,
    snapshots: Query<'w, 's, &'static NeighborSnapshot>,
    frictions: Query<'w, 's, &'static SurfaceFriction, Allow<Disabled>>,
    ladders: Query<'w, 's, (), With<Ladder>>,
    waters: Query<'w, 's, &'static WaterVolume>,
    transforms: Transforms<'w, 's>,
    parents: Parents<'w, 's>,
    children: Query<'w, 's, &'static Children, Allow<Disabled>>,
}

/// Avian's world, filtered for one character. A surface's id is the bits of its collider's entity.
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

    /// The same, with moving bodies at their interpolated poses.
    pub fn as_drawn(&self, character: Option<Entity>, layers: CollisionLayers) -> AvianQuery<'_> {
        AvianQuery { is_drawn: true, ..self.as_stepped(character, layers) }
    }

    pub(crate) fn local(&self, entity: Entity) -> Option<Transform> {
        self.transforms.get(entity).ok().copied()
    }

    pub(crate) fn parent_space(&self, entity: Entity) -> ParentSpace {
        ParentSpace::of(entity, &self.parents, &self.transforms)
    }

    /// The global transform that it would have if transforms were propagated now.
    pub(crate) fn global(&self, entity: Entity) -> Option<Transform> {
        let global =
            self.and_ancestors(entity).map_while(|entity| self.local(entity)).reduce(|inner, outer| outer * inner)?;
        // Reparenting in place under an uneven scale leaves a rotation that is not of unit length.
        Some(global.with_rotation(global.rotation.normalize()))
    }

    fn and_ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self_and_ancestors(entity, &self.parents)
    }

    fn allows(&self, collider: Entity) -> Allows {
        let marked = self.and_ancestors(collider).find_map(|entity| match self.rules.get(entity).ok()? {
            (Some(allows), ..) => Some(allows.0),
            (None, is_unclimbable, _) => is_unclimbable.then_some(Allows::STAND),
        });
        marked.unwrap_or_else(|| if self.is_actor(collider) { Allows::STAND } else { Allows::EVERYTHING })
    }

    /// An upright capsule on a body that moves is taken for an enemy, or for another controller's character.
    fn is_actor(&self, entity: Entity) -> bool {
        let Ok((collider, Some((of, _)), _)) = self.shapes.get(entity) else { return false };
        let (Some(capsule), Ok((_, rotation))) = (collider.shape().as_capsule(), self.poses.get(entity)) else {
            return false;
        };
        let axis = (rotation.0 * capsule.segment.scaled_direction()).normalize_or(Vec3::Y);
        axis.y.abs() > MIN_UPRIGHT_COS
            && !self.ladders.contains(entity)
            && self.motions.get(of.body).is_ok_and(|(body, ..)| !body.is_static())
    }

    /// A half-space has no finite bounds, so it can't be a ladder.
    fn is_ladder(&self, entity: Entity) -> bool {
        let is_bounded = |(collider, ..): (&Collider, _, _)| collider.shape().as_halfspace().is_none();
        self.ladders.contains(entity) && self.shapes.get(entity).is_ok_and(is_bounded)
    }

    /// The character that `entity` is part of, and whether it is marked with [`SurfaceAllows`].
    fn character_of(&self, entity: Entity) -> Option<(Entity, bool)> {
        let mut is_marked = false;
        self.and_ancestors(entity).find_map(|entity| {
            let (allows, _, is_character) = self.rules.get(entity).ok()?;
            is_marked |= allows.is_some();
            is_character.then_some((entity, is_marked))
        })
    }

    /// The linear and angular velocity of a collider that the game moves by its `Transform`.
    fn animated_velocity(&self, collider: Entity) -> Option<[Vec3; 2]> {
        self.animated.as_ref()?.velocity(collider)
    }
}

impl AvianQuery<'_> {
    fn pose_of(&self, entity: Entity) -> Option<Pose> {
        let may_move = || self.world.motions.get(entity).is_ok_and(|(body, ..)| !body.is_static());
        if self.is_drawn && may_move() {
            return self.world.global(entity).map(ToCore::core);
        }
        self.world.poses.get(entity).ok().map(|(position, rotation)| pose_at(position.0, rotation))
    }

    fn placed(&self, entity: Entity) -> Option<(&Collider, Pose)> {
        let (collider, pose) = match self.world.shapes.get(entity).ok()? {
            // A child collider's own position is a step behind its body's.
            (collider, Some((of, offset)), _) if of.body != entity => {
                (collider, self.pose_of(of.body)? * pose_at(offset.translation, &offset.rotation))
            }
            (collider, ..) => (collider, self.pose_of(entity)?),
        };
        // A collider with two axes scaled to zero is invisible. Avian can't extract its rotation, and may store a NaN.
        let is_visible = collider.scale().cmpeq(Vec3::ZERO).bitmask().count_ones() < 2;
        (is_visible && pose.position.is_finite() && pose.rotation.is_finite()).then_some((collider, pose))
    }

    /// A surface that does not carry this character can't be climbed by it either.
    fn allows(&self, id: SurfaceId) -> Allows {
        let allows = self.world.allows(id.bevy());
        let footing = if allows.contains(Allows::STAND) { Allows::STAND } else { Allows::NOTHING };
        if allows == footing || self.carries(id) { allows } else { footing }
    }

    /// Camera casts pass through characters and enemies, unless they are climbable, as a giant is.
    fn is_seen_by(&self, purpose: Purpose, id: SurfaceId) -> bool {
        let is_body = || self.world.character_of(id.bevy()).is_some() || self.world.is_actor(id.bevy());
        purpose != Purpose::Camera || !is_body() || self.world.allows(id.bevy()).contains(Allows::CLIMB)
    }

    fn blocks(&self, proxy: &ColliderTreeProxy) -> bool {
        let is_own = |character: Entity| self.world.and_ancestors(proxy.collider).any(|entity| entity == character);
        !proxy.is_sensor() && self.layers.interacts_with(proxy.layers) && !self.character.is_some_and(is_own)
    }

    /// The linear and angular velocity of a collider at `pose`, if Avian integrates its body.
    fn body_velocity(&self, body: Entity, pose: &Pose) -> Option<[Vec3; 2]> {
        let (kind, linear, angular, center) = self.world.motions.get(body).ok()?;
        let arm = pose.position - self.pose_of(body)?.transform_point(center.0.core());
        let velocity = [linear.0 + angular.0.cross(arm.bevy()), angular.0];
        (!kind.is_static() && !self.world.halted.contains(body) && velocity[0].is_finite()).then_some(velocity)
    }

    /// Visits each blocking collider in `tree` whose bounds overlap those of the sphere.
    fn for_each_in_sphere(
        &self,
        tree: &ColliderTree,
        center: clamber::Vec3,
        radius: f32,
        mut visit: impl FnMut(Entity),
    ) {
        tree.aabb_traverse(ColliderAabb::from_min_max(center.bevy() - radius, center.bevy() + radius).into(), |id| {
            tree.get_proxy(id).filter(|proxy| self.blocks(proxy)).into_iter().for_each(|proxy| visit(proxy.collider));
            true
        });
    }

    fn for_each_near(&self, beam: Beam, mut visit: impl FnMut(&Collider, &Pose, SurfaceId)) {
        let ([low, high], trees) = (beam.bounds().map(ToBevy::bevy), &self.world.trees);
        for tree in trees.iter_trees() {
            let margin =
                if self.is_drawn && !std::ptr::eq(tree, &trees.static_tree) { INTERPOLATION_MARGIN } else { 0.0 };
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

/// Avian's rotation under a sheared transform is not of unit length.
fn pose_at(position: Vec3, rotation: &Rotation) -> Pose {
    Pose::new(position.core(), rotation.0.normalize().core())
}

/// Water with no layers is only being kept out of Avian's contacts, so it applies to every character.
fn water_affects(water: CollisionLayers, character: CollisionLayers) -> bool {
    water.interacts_with(character) || [water.memberships, water.filters].contains(&LayerMask::NONE)
}

impl SpatialQuery for AvianQuery<'_> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        let mut search = shapes::RaySearch::new(cast);
        self.for_each_near(Beam::of_ray(cast), |collider, pose, id| {
            if self.is_seen_by(cast.purpose, id) {
                search.try_shape(&**collider.shape_scaled(), pose, id);
            }
        });
        search.best.map(|hit| hit.with_allows(self.allows(hit.surface)))
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        let mut search = shapes::SweepSearch::new(cast);
        self.for_each_near(Beam::of_sweep(cast), |collider, pose, id| {
            if self.is_seen_by(cast.purpose, id) && cast.filter.admits(id, || Some(self.dynamic_body(id)?.mass)) {
                search.try_shape(&**collider.shape_scaled(), pose, id);
            }
        });
        search.best.hit().map_or(search.best, |hit| Sweep::Hit(hit.with_allows(self.allows(hit.surface))))
    }

    fn gather(&self, bounds: Aabb, visit: &mut dyn FnMut(&Solid, Primitive)) -> bool {
        self.for_each_near(Beam::of_box(bounds), |collider, pose, id| {
            let revision = self.world.edits.get(id.bevy()).map_or(0, |it| it.last_changed().get().into());
            let solid = Solid::new(id, *pose).with_allows(self.allows(id));
            let solid = if self.is_seen_by(Purpose::Camera, id) { solid } else { solid.hidden_from(Purpose::Camera) };
            shapes::gather(&**collider.shape_scaled(), &solid, (bounds, revision), visit);
        });
        true
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        let ((_, pose), (_, body, conveyor)) = (self.placed(id.bevy())?, self.world.shapes.get(id.bevy()).ok()?);
        let belt = conveyor.map_or(clamber::Vec3::ZERO, |conveyor| pose.rotation * conveyor.0.core());
        let velocity = self.world.animated_velocity(id.bevy()).or_else(|| self.body_velocity(body?.0.body, &pose));
        let [linear, angular] = velocity.unwrap_or_default().map(ToCore::core);
        Some(
            Surface::new(pose).with_conveyor_velocity(belt).with_linear_velocity(linear).with_angular_velocity(angular),
        )
    }

    fn carries(&self, id: SurfaceId) -> bool {
        let Some((carrier, is_marked)) = self.world.character_of(id.bevy()) else { return true };
        let rider = self.character.and_then(|rider| self.world.character_of(rider));
        let Some((rider, true)) = rider else { return is_marked };
        // Two that carry each other would fly off, so of two marked characters only the larger does.
        let volume =
            |entity| self.placed(entity).map_or(0.0, |(it, _)| it.shape_scaled().compute_local_aabb().volume());
        let largest = |character: Entity| {
            let parts = std::iter::once(character).chain(self.world.children.iter_descendants(character));
            (parts.map(volume).fold(0.0, f32::max), character)
        };
        is_marked && largest(carrier) > largest(rider)
    }

    fn friction(&self, id: SurfaceId, _: u32) -> f32 {
        let nearest = self.world.and_ancestors(id.bevy()).find_map(|entity| self.world.frictions.get(entity).ok());
        nearest.map_or(1.0, |friction| friction.0)
    }

    fn moving_surfaces(&self, center: clamber::Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        let (trees, animated) = (&self.world.trees, self.world.animated.as_deref());
        let has_animated = animated.is_some_and(|animated| animated.moving().next().is_some());
        let trees_and_whether_all_move = [
            (&trees.kinematic_tree, true),
            (&trees.dynamic_tree, true),
            (&trees.static_tree, false),
            (&trees.standalone_tree, false),
        ];
        for (tree, all_move) in trees_and_whether_all_move.into_iter().filter(|&(_, all_move)| all_move || has_animated)
        {
            self.for_each_in_sphere(tree, center, radius, |collider| {
                if all_move || self.world.animated_velocity(collider).is_some() {
                    visit(collider.core());
                }
            });
        }
    }

    fn dynamic_body(&self, id: SurfaceId) -> Option<DynamicBody> {
        let body = self.world.shapes.get(id.bevy()).ok()?.1?.0.body;
        let (.., center) = self.world.motions.get(body).ok().filter(|(kind, ..)| kind.is_dynamic())?;
        let ((mass, inertia, locked), pose) = (self.world.inertias.get(body).ok()?, self.pose_of(body)?);
        let locked = locked.copied().unwrap_or_default();
        let is_locked =
            BVec3::new(locked.is_rotation_x_locked(), locked.is_rotation_y_locked(), locked.is_rotation_z_locked());
        let (free, inverse) =
            (Vec3::select(is_locked, Vec3::ZERO, Vec3::ONE), inertia.rotated(pose.rotation.bevy()).inverse());
        let columns = Vec3::AXES.map(|axis| (inverse * (axis * free) * free).core());
        let (center, gravity) =
            (pose.transform_point(center.0.core()), self.world.gravity.as_ref().map_or(0.0, |it| it.0.length()));
        // Avian gives a flat collider no mass, and makes NaNs of it.
        let is_valid = mass.inverse() > 0.0 && center.is_finite() && columns.iter().all(|column| column.is_finite());
        is_valid.then(|| DynamicBody::new(mass.value(), center, gravity).with_inverse_inertia(columns))
    }

    fn dynamic_surfaces(&self, center: clamber::Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.for_each_in_sphere(&self.world.trees.dynamic_tree, center, radius, |collider| visit(collider.core()));
    }

    fn neighbors(&self, center: clamber::Vec3, radius: f32, visit: &mut dyn FnMut(&Neighbor)) {
        for tree in [&self.world.trees.kinematic_tree, &self.world.trees.standalone_tree] {
            self.for_each_in_sphere(tree, center, radius, |collider| {
                if let Some(mut it) =
                    self.world.and_ancestors(collider).find_map(|it| self.world.snapshots.get(it).ok()?.0)
                {
                    it.surface = collider.core();
                    visit(&it);
                }
            });
        }
    }

    fn water(&self, point: clamber::Vec3, up: clamber::Vec3) -> Option<Water> {
        let water_in = |proxy: &ColliderTreeProxy| {
            let volume = self.world.waters.get(proxy.collider).ok()?;
            let (collider, pose) = self.placed(proxy.collider).filter(|_| water_affects(proxy.layers, self.layers))?;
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
        let (collider, pose) = self.world.is_ladder(id.bevy()).then(|| self.placed(id.bevy()))??;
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
