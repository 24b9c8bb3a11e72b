//! The velocities of colliders that the game moves by their `Transform`, which Avian takes to be at rest.
//!
//! Each is sampled on the clock that moves it, frame or step. One that is moved in `Update` would jitter if sampled per
//! step, as a step spans a varying number of frames.

use crate::clock::{StepLength, frame_length};
use crate::convert::{ToBevy, ToCore};
use crate::hierarchy::{Parents, self_and_ancestors};
use avian3d::prelude::*;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use clamber::{Pose, Surface};

/// A move faster than this, in m/s, is a teleport, as when the collider's animation loops.
const TELEPORT_SPEED: f32 = 100.0;

/// The colliders whose pose changed in the last frame or step.
#[derive(Resource, Default)]
pub(crate) struct AnimatedColliders(EntityHashMap<Track>);

#[derive(Clone, Copy, PartialEq)]
enum Clock {
    Frame,
    Step,
}

struct Track {
    pose: Pose,
    clock: Clock,
    /// Linear and angular. `None` until it has moved in two samples in a row, as a single move is a teleport.
    velocity: Option<[Vec3; 2]>,
}

impl AnimatedColliders {
    pub fn velocity(&self, collider: Entity) -> Option<[Vec3; 2]> {
        self.0.get(&collider)?.velocity
    }

    pub fn moving(&self) -> impl Iterator<Item = Entity> {
        self.0.iter().filter_map(|(&entity, track)| track.velocity.map(|_| entity))
    }
}

type Placed = (&'static GlobalTransform, Option<&'static ColliderOf>);
type Body = (&'static RigidBody, &'static LinearVelocity, &'static AngularVelocity, Has<RigidBodyDisabled>);
type Eased = Or<(
    With<TranslationInterpolation>,
    With<RotationInterpolation>,
    With<TranslationExtrapolation>,
    With<RotationExtrapolation>,
)>;

#[derive(SystemParam)]
pub(crate) struct Sampler<'w, 's> {
    tracks: ResMut<'w, AnimatedColliders>,
    changed: Query<'w, 's, Entity, (With<Collider>, Changed<GlobalTransform>)>,
    colliders: Query<'w, 's, Placed, With<Collider>>,
    bodies: Query<'w, 's, Body>,
    eased: Query<'w, 's, (), (Eased, Allow<Disabled>)>,
    parents: Parents<'w, 's>,
}

impl Sampler<'_, '_> {
    fn sample(&mut self, clock: Clock, dt: f32) {
        let Self { tracks, changed, colliders, bodies, eased, parents } = self;
        let is_simulated = |of: &ColliderOf| {
            bodies.get(of.body).is_ok_and(|(kind, linear, angular, is_disabled)| {
                let has_velocity = linear.0 != Vec3::ZERO || angular.0 != Vec3::ZERO;
                !is_disabled && (kind.is_dynamic() || kind.is_kinematic() && has_velocity)
            })
        };
        let pose_of = |entity: Entity| {
            let (global, _) = colliders.get(entity).ok().filter(|(_, of)| !of.is_some_and(is_simulated))?;
            Some(global.compute_transform()).filter(Transform::is_finite).map(ToCore::core)
        };
        // An interpolated collider is sampled only in steps: in a frame it is between two steps' poses.
        let is_sampled =
            |entity: Entity| clock == Clock::Step || !self_and_ancestors(entity, parents).any(|it| eased.contains(it));
        tracks.0.retain(|&entity, track| {
            let Some(pose) = pose_of(entity) else { return false };
            if pose == track.pose || !is_sampled(entity) {
                return track.clock != clock;
            }
            let moved = Surface::moved(track.pose, pose, dt);
            let velocity = Some([moved.linear_velocity, moved.angular_velocity].map(ToBevy::bevy));
            let velocity = velocity.filter(|[linear, _]| linear.length() <= TELEPORT_SPEED).or(track.velocity);
            *track = Track { pose, clock, velocity };
            true
        });
        for entity in changed.iter() {
            if let Some(pose) = pose_of(entity).filter(|_| is_sampled(entity)) {
                tracks.0.entry(entity).or_insert(Track { pose, clock, velocity: None });
            }
        }
    }
}

pub(crate) fn sample_step(mut sampler: Sampler, length: Res<StepLength>) {
    if length.0 > 0.0 {
        sampler.sample(Clock::Step, length.0);
    }
}

pub(crate) fn sample_frame(mut sampler: Sampler, time: Res<Time>, physics: Res<Time<Physics>>) {
    match frame_length(&time, &physics) {
        // Through a pause the velocities are kept, but not those of colliders that are gone.
        0.0 => sampler.tracks.0.retain(|&entity, _| sampler.colliders.contains(entity)),
        dt => sampler.sample(Clock::Frame, dt),
    }
}
