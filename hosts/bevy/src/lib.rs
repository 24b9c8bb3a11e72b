//! Climbing, mantling, foot IK and turning for Bevy characters, on Avian physics.
//!
//! Add [`ClamberPlugin`], spawn a [`Clamber`], write its [`ClamberInput`], and read its [`ClamberOutput`] and the
//! [`ClamberEvent`] messages. Add a [`ClamberSkeleton`] to apply foot IK and climbing poses to its bones.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct CodeInTheManual;

mod camera;
mod character;
mod clock;
pub mod config;
mod convert;
mod easing;
#[cfg(feature = "gizmos")]
mod gizmos;
#[cfg(feature = "planner")]
mod goal;
mod hierarchy;
mod input;
mod marks;
mod mass;
mod messages;
mod moves;
mod output;
mod probes;
#[cfg(feature = "planner")]
mod routes;
mod schedule;
mod skeleton;
mod step;
mod world;
mod write_state;
mod writes;

pub use camera::ClamberCamera;
pub use character::{Clamber, ClamberBehaviors};
pub use clamber::animation::Bone;
pub use clamber::{
    self, Allows, Behavior, Detail, Facing, FigureWeights, Forecast, Gait, Mode, Move, OneShot, Permissions, Phase,
    Refusal, Striding,
};
pub use clamber_import::Tag;
pub use config::{CameraConfig, ClamberConfig, FootIkConfig};
#[cfg(feature = "gizmos")]
pub use gizmos::{ClamberDebugPlugin, ClamberGizmos};
pub use input::ClamberInput;
pub use marks::{Conveyor, Ladder, SurfaceAllows, SurfaceFriction, Unclimbable, WaterVolume};
pub use messages::{ClamberError, ClamberEvent, ClipFinished, Footstep, Problem};
pub use moves::ClamberMoves;
pub use output::{ClamberOutput, Contact, Ground, Slide, Traversal};
pub use probes::ClamberDebug;
pub use schedule::ClamberSystems;
pub use skeleton::{
    BoneMotion, BoneNames, ClamberAnimations, ClamberLimbs, ClamberPace, ClamberRagdoll, ClamberSkeleton, LimbNames,
    LimbTarget, Posture,
};
pub use world::{AvianQuery, AvianWorld};
#[cfg(feature = "planner")]
pub use {clamber_planner as planner, goal::ClamberGoal, routes::ClamberRoutes};

/// What most games need.
pub mod prelude {
    #[cfg(feature = "gizmos")]
    pub use crate::ClamberDebugPlugin;
    pub use crate::{
        BoneNames, CameraConfig, Clamber, ClamberAnimations, ClamberCamera, ClamberConfig, ClamberDebug, ClamberError,
        ClamberEvent, ClamberInput, ClamberOutput, ClamberPlugin, ClamberRagdoll, ClamberSkeleton, ClamberSystems,
        ClipFinished, FootIkConfig, Footstep, Mode, OneShot, Unclimbable,
    };
    #[cfg(feature = "planner")]
    pub use crate::{ClamberGoal, ClamberRoutes};
}

use avian3d::prelude::{PhysicsSystems, RigidBody};
use bevy::app::AnimationSystems;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use schedule::StepsAreFixed;

/// Moves every [`Clamber`], and poses every [`ClamberSkeleton`].
#[derive(Clone, Copy, Debug)]
pub struct ClamberPlugin {
    schedule: InternedScheduleLabel,
}

impl ClamberPlugin {
    /// Steps characters in `schedule`, which must be the one that Avian runs in.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for ClamberPlugin {
    /// In `FixedPostUpdate`, as Avian is by default.
    fn default() -> Self {
        Self::new(FixedPostUpdate)
    }
}

impl Plugin for ClamberPlugin {
    fn build(&self, app: &mut App) {
        let fixed = [FixedPreUpdate.intern(), FixedUpdate.intern(), FixedPostUpdate.intern()];
        easing::add_systems(app);
        app.insert_resource(StepsAreFixed(fixed.contains(&self.schedule)))
            .init_resource::<clock::StepLength>()
            .init_resource::<world::AnimatedColliders>()
            .register_type::<ClamberConfig>()
            .register_type::<FootIkConfig>()
            .register_type::<CameraConfig>()
            .register_type::<Unclimbable>()
            .register_type::<Conveyor>()
            .register_type::<SurfaceFriction>()
            .register_type::<WaterVolume>()
            .register_type::<Ladder>()
            .add_message::<ClamberEvent>()
            .add_message::<ClamberError>()
            .add_message::<Footstep>()
            .add_message::<ClipFinished>()
            .configure_sets(
                self.schedule,
                ClamberSystems::Step.after(PhysicsSystems::Writeback).before(PhysicsSystems::Last),
            )
            .configure_sets(
                PostUpdate,
                ClamberSystems::PoseBones
                    .after(AnimationSystems)
                    .after(ClamberSystems::Step)
                    .before(TransformSystems::Propagate),
            )
            .add_systems(
                self.schedule,
                (writes::follow_reparenting, writes::copy_body_writes, writes::detect::<()>)
                    .chain()
                    .after(PhysicsSystems::First)
                    .before(PhysicsSystems::Prepare),
            )
            .add_systems(
                self.schedule,
                (
                    (clock::measure, world::sample_step).chain(),
                    input::catch_presses,
                    // Catches writes by a game system that runs before this set, but after physics has begun.
                    writes::detect::<Without<RigidBody>>,
                    step::advance,
                    (mass::apply_impulses, mass::record_neighbors),
                    (step::publish, skeleton::animations::publish, writes::record_body_poses, easing::forget_writes),
                )
                    .chain()
                    .in_set(ClamberSystems::Step),
            )
            .add_systems(
                avian3d::prelude::PhysicsSchedule,
                mass::drop_own_contacts.in_set(avian3d::prelude::SolverSystems::PreSubstep).ambiguous_with_all(),
            )
            .add_systems(
                Last,
                (input::catch_presses, messages::log_errors, marks::report_hollow_water, world::sample_frame),
            )
            .configure_sets(
                PostUpdate,
                ClamberSystems::Follow.after(ClamberSystems::Step).before(ClamberSystems::PoseBones),
            )
            .add_systems(PostUpdate, (camera::follow, camera::place).chain().in_set(ClamberSystems::Follow))
            .add_systems(First, skeleton::restore.in_set(ClamberSystems::RestoreBones))
            .add_systems(PostUpdate, skeleton::bind.before(AnimationSystems).before(ClamberSystems::PoseBones))
            .add_systems(
                PostUpdate,
                (skeleton::solve, skeleton::write, skeleton::ragdoll::follow).chain().in_set(ClamberSystems::PoseBones),
            );
        #[cfg(feature = "gltf")]
        app.add_systems(PostUpdate, skeleton::animations::gltf::bake.before(ClamberSystems::PoseBones));
        #[cfg(feature = "planner")]
        app.add_systems(Last, routes::watch_level.after(world::sample_frame)).add_systems(
            self.schedule,
            (routes::watch_level, goal::fit_routes_to_figures, routes::bake, goal::navigate)
                .chain()
                .after(world::sample_step)
                .before(step::advance)
                .in_set(ClamberSystems::Step),
        );
    }
}
