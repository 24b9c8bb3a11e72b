//! Runs clamber's controllers on the rapier world that a game already has.
//!
//! It uses rapier's broad phase and filters, with clamber's exact casts. Step rapier, and then the characters:
//!
//! ```
//! use clamber::{Character, CharacterConfig, CharacterInput, Mode, Vec3};
//! use clamber_rapier::{RapierQuery, apply_output};
//! use rapier3d::prelude::*;
//!
//! let mut physics = PhysicsWorld::new();
//! physics.insert_collider(ColliderBuilder::cuboid(20.0, 0.5, 20.0).translation(Vec3::NEG_Y * 0.5), None);
//! physics.insert_collider(ColliderBuilder::cuboid(3.0, 4.0, 1.0).translation(Vec3::NEG_Z * 3.0), None);
//! let (own_body, _) = physics.insert(RigidBodyBuilder::kinematic_position_based(), ColliderBuilder::capsule_y(0.6, 0.3));
//! let mut character = Character::new(CharacterConfig::default(), Vec3::ZERO)?;
//! let input = CharacterInput::default().with_movement(Vec3::NEG_Z).with_wall_movement([0.0, 1.0]);
//!
//! for _ in 0..90 {
//!     physics.step();
//!     let world = RapierQuery::new(physics.query_pipeline_with_filter(QueryFilter::new().exclude_rigid_body(own_body)));
//!     let output = character.update(&world, &input, physics.integration_parameters.dt)?;
//!     apply_output(&output, own_body, &mut physics.bodies, &mut physics.colliders);
//! }
//! assert_eq!(character.output().mode, Mode::Climb);
//! # Ok::<(), clamber::Error>(())
//! ```
//!
//! rapier updates its broad phase as it steps, so a new or moved collider is found from the next step on. Before the
//! first step there is no broad phase, and each query tests every collider.
//!
//! Move a platform by its velocity or with `set_next_kinematic_position`. One that is moved with `set_translation` or
//! `set_position` carries riders, but rapier gives it no velocity, so a character that jumps off inherits none.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

pub use {clamber, rapier3d};

use clamber::gather::{Aabb, Primitive, Solid};
use clamber::parry::{cast_ray_on_shape, gather_shape, sweep_capsule_on_shape, visit_tree, water_depth_in_shape};
use clamber::sweep::Beam;
use clamber::{
    Allows, CapsuleSweep, Hit, Ladder, Pose, Purpose, RayCast, SpatialQuery, Surface, SurfaceId, Sweep, Vec3,
};
use clamber::{CharacterOutput, DynamicBody, Neighbor, Water};
use rapier3d::prelude::{
    Collider, ColliderHandle, ColliderSet, InteractionGroups, QueryPipeline, RigidBody, RigidBodyHandle, RigidBodySet,
};

/// rapier's default, in m/s².
const DEFAULT_GRAVITY: f32 = 9.81;

type AllowsHook<'a> = &'a dyn Fn(ColliderHandle, &Collider) -> Allows;
type FrictionHook<'a> = &'a dyn Fn(ColliderHandle, &Collider) -> f32;
type LadderHook<'a> = &'a dyn Fn(ColliderHandle, &Collider) -> bool;
type WaterHook<'a> = &'a dyn Fn(ColliderHandle, &Collider) -> Option<Vec3>;

/// A rapier world, filtered for one character. It is cheap, so make one for each character in each step.
///
/// Exclude the character's own body in the pipeline's filter. Sensors and disabled colliders are always skipped.
/// Kinematic and dynamic bodies are moving surfaces. To push dynamic ones, pass each output to [`apply_output`].
pub struct RapierQuery<'a> {
    pipeline: QueryPipeline<'a>,
    allows: Option<AllowsHook<'a>>,
    friction: Option<FrictionHook<'a>>,
    water: Option<WaterHook<'a>>,
    ladders: Option<LadderHook<'a>>,
    gravity: f32,
    characters: &'a [Neighbor],
}

impl<'a> RapierQuery<'a> {
    /// By default every surface allows everything, except a kinematic capsule. That is taken for another character,
    /// which can be stood on but carries nobody.
    pub fn new(pipeline: QueryPipeline<'a>) -> Self {
        Self {
            pipeline,
            allows: None,
            friction: None,
            water: None,
            ladders: None,
            gravity: DEFAULT_GRAVITY,
            characters: &[],
        }
    }

    /// Sets the hook that says what a collider allows. [`Allows::STAND`] alone makes it unclimbable.
    #[must_use]
    pub fn with_allows(self, allows: &'a dyn Fn(ColliderHandle, &Collider) -> Allows) -> Self {
        Self { allows: Some(allows), ..self }
    }

    /// Sets the hook that gives a collider's [friction](SpatialQuery::friction) underfoot, where 1 is plain ground.
    /// rapier's own coefficient is on another scale, and is not used.
    #[must_use]
    pub fn with_friction(self, friction: &'a dyn Fn(ColliderHandle, &Collider) -> f32) -> Self {
        Self { friction: Some(friction), ..self }
    }

    /// Sets the hook that says which sensors are water, by giving their current in world axes. The shape must be
    /// convex or a compound. The pipeline's filter does not apply to them.
    #[must_use]
    pub fn with_water(self, water: &'a dyn Fn(ColliderHandle, &Collider) -> Option<Vec3>) -> Self {
        Self { water: Some(water), ..self }
    }

    /// Sets the hook that says which colliders are ladders. Each fills its shape's local bounding box.
    #[must_use]
    pub fn with_ladders(self, is_ladder: &'a dyn Fn(ColliderHandle, &Collider) -> bool) -> Self {
        Self { ladders: Some(is_ladder), ..self }
    }

    /// Sets the world's gravity, which scales a character's weight on dynamic bodies. Default: rapier's, 9.81 m/s².
    #[must_use]
    pub fn with_gravity(self, gravity: Vec3) -> Self {
        Self { gravity: gravity.length(), ..self }
    }

    /// Lists the characters, so that they push each other aside and pilots steer round them. Once a step, make each
    /// with `character.as_neighbor(surface_id(its_collider))`. The pipeline's filter leaves out a character's own.
    #[must_use]
    pub fn with_characters(self, characters: &'a [Neighbor]) -> Self {
        Self { characters, ..self }
    }

    #[inline]
    fn body_of(&self, collider: &Collider) -> Option<&RigidBody> {
        self.pipeline.bodies.get(collider.parent()?)
    }

    #[inline]
    fn dynamic(&self, collider: &Collider) -> Option<&RigidBody> {
        self.body_of(collider).filter(|body| body.is_dynamic())
    }

    /// Calls `visit` with each blocking collider that may overlap the sphere and passes `is_wanted`.
    fn for_each_in_sphere(
        &self,
        center: Vec3,
        radius: f32,
        is_wanted: impl Fn(&Collider) -> bool,
        visit: &mut dyn FnMut(SurfaceId),
    ) {
        if self.pipeline.bodies.is_empty() {
            return;
        }
        self.visit_near(Beam::of_sweep(&CapsuleSweep::new(center, center, radius, Vec3::Y, 0.0)), |index| {
            if self.pipeline.colliders.get_unknown_gen(index).is_some_and(|(collider, _)| is_wanted(collider)) {
                self.blocker(index).into_iter().for_each(|(.., id)| visit(id));
            }
            0.0
        });
    }

    /// Calls `visit` with the index of each collider that `beam` may touch. `visit` returns the length to shorten the
    /// beam to.
    #[inline]
    fn visit_near(&self, beam: Beam, mut visit: impl FnMut(u32) -> f32) {
        if self.pipeline.bvh.is_empty() {
            self.visit_unstepped(beam, &mut visit);
        } else {
            visit_tree(beam, self.pipeline.bvh, visit);
        }
    }

    /// rapier's tree is empty until its first step, and a character would fall through the floor.
    #[cold]
    fn visit_unstepped(&self, beam: Beam, visit: &mut dyn FnMut(u32) -> f32) {
        for (handle, collider) in self.pipeline.colliders.iter_enabled() {
            // A disabled body's colliders are not disabled until a step either.
            let body = self.body_of(collider);
            let bounds = collider.compute_aabb();
            if body.is_none_or(|body| body.is_enabled()) && beam.touches(bounds.mins, bounds.maxs) {
                visit(handle.into_raw_parts().0);
            }
        }
    }

    #[inline]
    fn blocker(&self, index: u32) -> Option<(&Collider, Pose, SurfaceId)> {
        let QueryPipeline { bodies, colliders, filter, .. } = &self.pipeline;
        let (collider, handle) = colliders.get_unknown_gen(index)?;
        let blocks = !collider.is_sensor() && collider.is_enabled() && filter.test(bodies, handle, collider);
        blocks.then(|| (collider, pose_of(collider), surface_id(handle)))
    }

    /// Camera casts pass through characters.
    #[inline]
    fn is_seen_by(&self, purpose: Purpose, id: SurfaceId) -> bool {
        purpose != Purpose::Camera || self.carries(id)
    }

    fn add_allows(&self, hit: Hit) -> Hit {
        hit.with_allows(self.allows(hit.surface))
    }

    fn allows(&self, id: SurfaceId) -> Allows {
        let handle = collider_handle(id);
        let allows =
            |collider| self.allows.map_or_else(|| self.default_allows(collider), |allows| allows(handle, collider));
        self.pipeline.colliders.get(handle).map(allows).unwrap_or_default()
    }

    /// A kinematic capsule is taken for another character, which can't be climbed.
    fn default_allows(&self, collider: &Collider) -> Allows {
        let is_kinematic = || self.body_of(collider).is_some_and(|body| body.is_kinematic());
        if collider.shape().as_capsule().is_some() && is_kinematic() { Allows::STAND } else { Allows::EVERYTHING }
    }
}

/// Moves a character's own kinematic body to its output, and [applies the impulses](apply_impulses). Call it before the next step.
///
/// It takes that body's colliders out of every solver group, as the solver would push things a second time, with
/// infinite mass. Queries, sensors and collision events still find them.
pub fn apply_output(
    output: &CharacterOutput,
    own_body: RigidBodyHandle,
    bodies: &mut RigidBodySet,
    colliders: &mut ColliderSet,
) {
    if let Some(body) = bodies.get_mut(own_body) {
        let Pose { position, rotation } = output.body.pose;
        body.set_next_kinematic_position(rapier3d::prelude::Pose::from_parts(position, rotation));
        for &handle in body.colliders() {
            if colliders.get(handle).is_some_and(|collider| collider.solver_groups() != InteractionGroups::none()) {
                colliders[handle].set_solver_groups(InteractionGroups::none());
            }
        }
    }
    apply_impulses(output, bodies, colliders);
}

/// Applies a character's contact impulses to dynamic bodies. A character with no body of its own needs only this.
pub fn apply_impulses(output: &CharacterOutput, bodies: &mut RigidBodySet, colliders: &ColliderSet) {
    for contact in output.contacts.iter().filter(|contact| contact.impulse != Vec3::ZERO) {
        let parent = colliders.get(collider_handle(contact.surface)).and_then(Collider::parent);
        if let Some(handle) = parent.filter(|handle| bodies.get(*handle).is_some_and(RigidBody::is_dynamic)) {
            bodies[handle].apply_impulse_at_point(contact.impulse, contact.point, true);
        }
    }
}

/// The id that a collider has in clamber's outputs.
pub fn surface_id(collider: ColliderHandle) -> SurfaceId {
    let (index, generation) = collider.into_raw_parts();
    SurfaceId(u64::from(generation) << 32 | u64::from(index))
}

/// The collider that an id in clamber's outputs stands for.
pub fn collider_handle(id: SurfaceId) -> ColliderHandle {
    ColliderHandle::from_raw_parts(id.0 as u32, (id.0 >> 32) as u32)
}

fn pose_of(collider: &Collider) -> Pose {
    Pose::new(collider.position().translation, collider.position().rotation)
}

impl SpatialQuery for RapierQuery<'_> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        let mut best = None;
        self.visit_near(Beam::of_ray(cast), |index| {
            let blocker = self.blocker(index).filter(|&(.., id)| self.is_seen_by(cast.purpose, id));
            let hit = blocker.and_then(|(it, pose, id)| cast_ray_on_shape(cast, it.shape(), &pose, id));
            best = hit.map(|hit| hit.or_nearer(best)).or(best);
            best.map_or(cast.max_distance, |hit| hit.distance)
        });
        best.map(|hit| self.add_allows(hit))
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        let (mut rest, mut best) = (*cast, Sweep::Clear);
        self.visit_near(Beam::of_sweep(cast), |index| {
            if let Some((collider, pose, id)) = self.blocker(index)
                && self.is_seen_by(cast.purpose, id)
                && cast.filter.admits(id, || self.dynamic(collider).map(RigidBody::mass))
            {
                best.keep_nearer(sweep_capsule_on_shape(&rest, collider.shape(), &pose, id), &mut rest.max_distance);
            }
            rest.max_distance
        });
        best.hit().map_or(best, |hit| Sweep::Hit(self.add_allows(hit)))
    }

    fn gather(&self, bounds: Aabb, visit: &mut dyn FnMut(&Solid, Primitive)) -> bool {
        self.visit_near(Beam::of_box(bounds), |index| {
            if let Some((collider, pose, id)) = self.blocker(index) {
                let solid = Solid::new(id, pose).with_allows(self.allows(id));
                let solid = if self.carries(id) { solid } else { solid.hidden_from(Purpose::Camera) };
                gather_shape(collider.shape(), &solid, bounds, visit);
            }
            0.0
        });
        true
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        let collider = self.pipeline.colliders.get(collider_handle(id)).filter(|collider| collider.is_enabled())?;
        let surface = Surface::new(pose_of(collider));
        let body = self.body_of(collider).filter(|body| !body.is_fixed());
        Some(body.map_or(surface, |body| {
            surface
                .with_linear_velocity(body.velocity_at_point(surface.pose.position))
                .with_angular_velocity(body.angvel())
        }))
    }

    fn friction(&self, id: SurfaceId, _: u32) -> f32 {
        let handle = collider_handle(id);
        self.friction.and_then(|friction| Some(friction(handle, self.pipeline.colliders.get(handle)?))).unwrap_or(1.0)
    }

    fn moving_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        let moves =
            |collider: &Collider| self.body_of(collider).is_some_and(|body| !body.is_fixed() && body.is_moving());
        self.for_each_in_sphere(center, radius, moves, visit);
    }

    fn dynamic_body(&self, id: SurfaceId) -> Option<DynamicBody> {
        let body = self.dynamic(self.pipeline.colliders.get(collider_handle(id))?)?;
        let inverse_inertia = Vec3::AXES.map(|axis| body.mass_properties().effective_world_inv_inertia * axis);
        Some(DynamicBody::new(body.mass(), body.center_of_mass(), self.gravity).with_inverse_inertia(inverse_inertia))
    }

    fn dynamic_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.for_each_in_sphere(center, radius, |collider| self.dynamic(collider).is_some(), visit);
    }

    fn neighbors(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(&Neighbor)) {
        let blocks = |it: &&Neighbor| self.blocker(it.surface.0 as u32).is_some_and(|(.., id)| id == it.surface);
        self.characters.iter().filter(|it| it.is_within(center, radius)).filter(blocks).for_each(visit);
    }

    fn water(&self, point: Vec3, up: Vec3) -> Option<Water> {
        let (current_of, mut deepest) = (self.water?, None);
        let water_in = |index: u32| {
            let (collider, handle) = self.pipeline.colliders.get_unknown_gen(index)?;
            let current = (collider.is_sensor() && collider.is_enabled()).then(|| current_of(handle, collider))??;
            let depth = water_depth_in_shape(point, up, collider.shape(), &pose_of(collider))?;
            Some(Water::new(depth, surface_id(handle)).with_current(current))
        };
        self.visit_near(Beam::of_sweep(&CapsuleSweep::new(point, point, 0.0, up, 0.0)), |index| {
            deepest = deepest.into_iter().chain(water_in(index)).reduce(Water::or_deeper);
            0.0
        });
        deepest
    }

    fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        let (is_ladder, handle) = (self.ladders?, collider_handle(id));
        let collider = self.pipeline.colliders.get(handle).filter(|collider| is_ladder(handle, collider))?;
        let bounds = collider.shape().compute_local_aabb();
        Some(Ladder::from_bounds(pose_of(collider), bounds.mins, bounds.maxs))
    }

    fn carries(&self, id: SurfaceId) -> bool {
        let handle = collider_handle(id);
        if self.characters.iter().any(|it| it.surface == id) {
            return self.allows.is_some() && self.allows(id).contains(Allows::CLIMB);
        }
        self.allows.is_some()
            || self.pipeline.colliders.get(handle).is_none_or(|collider| self.default_allows(collider) != Allows::STAND)
    }
}

impl std::fmt::Debug for RapierQuery<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("RapierQuery").field("gravity", &self.gravity).finish_non_exhaustive()
    }
}
