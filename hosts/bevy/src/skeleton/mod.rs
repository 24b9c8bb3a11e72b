//! Foot IK and climbing limbs, on real bones.

mod cameras;
mod feet;
mod figure;
mod fit;
mod limbs;
mod names;
mod pose;
pub(crate) mod ragdoll;
mod rig;

pub use limbs::{ClamberLimbs, LimbTarget, Posture};
pub use names::{BoneNames, LimbNames};
pub use ragdoll::{BoneMotion, ClamberRagdoll};

use crate::clock::frame_length;
use crate::hierarchy::TransformsMut;
use crate::messages::Complaint;
use crate::probes::recording;
use crate::world::AvianWorld;
use crate::{Clamber, ClamberConfig, ClamberDebug, ClamberError, ClamberOutput, FootIkConfig, Footstep, Problem};
use crate::{ClamberAnimations, Detail, Mode, StepsAreFixed};
use avian3d::prelude::{CollisionLayers, Physics, TransformInterpolation};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use cameras::{Cameras, visibility};
use clamber::figure::{LevelOfDetail, Visibility};
use clamber::{Error, FigureWeights, Forecast, Nearby, Pace, Striding};
use feet::Feet;
use figure::Biped;
use fit::Fit;
use pose::Pose;
use rig::{Family, RestPoses, Rig, size_of};

/// How long, in seconds, a model may take to load before its absence is an error. It is still waited for.
const PATIENCE: f32 = 10.0;
/// The share by which a model's size may change before it is measured again. It moves a hand by about a centimetre.
const RESIZE: f32 = 0.005;

/// Puts foot IK and climbing limbs on the bones under this entity, after they have been animated.
///
/// The bones are found by their `Name`s as soon as they exist: Unreal's, Mixamo's, Rigify's, KayKit's, VRM's and
/// VRoid's are known. Any other humanoid is found by its shape, or by [`BoneNames`]. They must then stand in their rest pose, with their soles at this
/// entity's origin. A model that faces +Z, as glTF's do, is turned round. It works without a [`Clamber`] too, for foot
/// IK alone.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(FootIkConfig, ClamberLimbs, ClamberPace, Transform, Binding)]
#[non_exhaustive]
pub struct ClamberSkeleton {
    /// How much work to spend on the feet. Default: all.
    pub detail: Detail,
    /// Whether it is posed less often, and with fewer rays, while it is small on the screen or off it. Default: true.
    pub level_of_detail: bool,
    /// How much IK each foot gets, from 0 to 1. Default: 1.
    pub foot_weights: [f32; 4],
    /// Each foot's contact curve, from 0 to 1. Default: `None`, so it is detected.
    pub foot_contacts: [Option<f32>; 4],
    /// When each foot next lands or lifts. Default: `None`, so it is learnt from the last step.
    pub foot_forecasts: [Option<Forecast>; 4],
    /// How long the clip's steps are made. Default: as animated. See [`ClamberPace`].
    pub striding: Striding,
    /// Whether the body is on the ground, when there is no [`Clamber`] to say. Default: true.
    pub grounded: bool,
    /// How much of each kind of posing a biped gets. A `walk` of 1 animates a model that has no clips. Default: the
    /// core's, except that the head is left alone.
    pub weights: FigureWeights,
    /// A point for the head to turn to. Default: none.
    pub look_at: Option<Vec3>,
    /// A point for the spine to aim at. Default: none.
    pub aim_at: Option<Vec3>,
    /// Points for the left and right hands to close on, such as a rope. Default: none.
    pub hand_targets: [Option<Vec3>; 2],
    /// Whether finding the bones sets the config's `climb.limbs` to their sizes, and hangs the body higher under a ledge
    /// if the arms are too short for `climb.ledge.hang_height`. Default: true.
    pub fit_config: bool,
}

impl Default for ClamberSkeleton {
    fn default() -> Self {
        let (foot_weights, foot_contacts) = ([1.0; 4], [None; 4]);
        Self {
            detail: Detail::Full,
            level_of_detail: true,
            foot_weights,
            foot_contacts,
            foot_forecasts: [None; 4],
            striding: Striding::AsAnimated,
            grounded: true,
            weights: FigureWeights::DEFAULT.with_look(0.0),
            look_at: None,
            aim_at: None,
            hand_targets: [None; 2],
            fit_config: true,
        }
    }
}

/// Advice on how to play a walk or a run over the ground ahead, which a [`ClamberSkeleton`] gives each frame. To follow it,
/// multiply the clip's rate by `rate` and the character's speed by `speed`, and set `striding` to `AsAdvised`.
#[derive(Component, Clone, Copy, Debug, Default, Deref, PartialEq)]
pub struct ClamberPace(Pace);

#[derive(Component, Default)]
pub(crate) struct Binding {
    bound: Option<Bound>,
    /// What outlives a binding, for the next one.
    rest_poses: RestPoses,
    fit: Option<Fit>,
    waited: f32,
    reported: Option<Problem>,
}

impl Binding {
    /// The rig that the character's config is fitted to.
    #[cfg(feature = "planner")]
    pub fn fitted_rig(&self) -> Option<&clamber::FigureRig> {
        self.fit.as_ref().map(|fit| &fit.rig)
    }
}

struct Bound {
    rig: Rig,
    solver: Solver,
    /// What it was bound with.
    size: f32,
    names: Option<BoneNames>,
    /// The character's count of teleports, as last seen.
    teleports: u32,
    /// The config that `solver` was last offered. Change ticks would miss one set while there were no bones to solve.
    offered: Option<FootIkConfig>,
    /// Each joint's transform before and after IK, while IK is on it.
    animated: Vec<Transform>,
    posed: Vec<Transform>,
    /// The last pose that was solved, which stands until the next is due.
    held: Vec<Transform>,
    level: LevelOfDetail,
    nearby: Box<Nearby>,
    footsteps: Vec<Footstep>,
    complaints: [Complaint; 2],
}

enum Solver {
    Biped(Box<Biped>),
    Feet(Feet),
}

impl Solver {
    fn new(rig: &Rig, size: f32) -> Result<Self, Error> {
        let mut locals: Vec<Transform> = rig.joints.iter().map(|joint| joint.rest).collect();
        match Biped::new(
            rig,
            &Pose { joints: &rig.joints, locals: &mut locals, root: Transform::from_scale(Vec3::splat(size)) },
        )? {
            Some(biped) => Ok(Self::Biped(biped.into())),
            None => Feet::new(rig).map(Self::Feet),
        }
    }

    fn reset(&mut self) {
        match self {
            Self::Biped(biped) => biped.figure.reset(),
            Self::Feet(feet) => feet.reset(),
        }
    }
}

type Unbound = (
    Entity,
    &'static ClamberSkeleton,
    &'static mut Binding,
    Option<&'static BoneNames>,
    Option<&'static mut ClamberConfig>,
);

pub(crate) fn bind(
    mut skeletons: Query<Unbound>,
    mut family: Family,
    time: Res<Time<Real>>,
    mut errors: MessageWriter<ClamberError>,
) {
    for (entity, skeleton, mut binding, names, config) in &mut skeletons {
        let is_current = |bound: &Bound| {
            bound.rig.is_intact(entity, &family)
                && bound.names.as_ref() == names
                && (bound.rig.size(entity, &family) / bound.size - 1.0).abs() <= RESIZE
        };
        if binding.bound.as_ref().is_some_and(is_current) {
            continue;
        }
        binding.waited += time.delta_secs();
        let found = Rig::find(entity, names, &binding.rest_poses, &mut family)
            .and_then(|rig| rig.map(|rig| Ok((Solver::new(&rig, family.size(entity))?, rig))).transpose());
        match found {
            Ok(None) => binding.bound = None,
            Ok(Some((solver, rig))) => {
                let mut fit = None;
                if let (Solver::Biped(biped), Some(mut config)) = (&solver, config.filter(|_| skeleton.fit_config)) {
                    fit = Some(Fit::apply(*biped.figure.rig(), binding.fit.as_ref(), &mut config));
                }
                let (rest_poses, size, names) = (rig.rest_poses(entity), rig.size(entity, &family), names.cloned());
                let (teleports, offered, animated, posed, held, nearby, footsteps, complaints) = default();
                let level = LevelOfDetail::new(entity.index_u32());
                let bound = Bound {
                    rig,
                    solver,
                    size,
                    names,
                    teleports,
                    offered,
                    animated,
                    posed,
                    held,
                    level,
                    nearby,
                    footsteps,
                    complaints,
                };
                *binding = Binding { bound: Some(bound), rest_poses, fit, ..default() };
            }
            Err(problem) => {
                // A scene's bones all arrive at once, so a few names are not yet a model.
                let is_loading = matches!(&problem, Problem::MissingBones { existing, .. } if existing.len() < 6);
                binding.bound = None;
                if (!is_loading || binding.waited > PATIENCE) && binding.reported.as_ref() != Some(&problem) {
                    binding.reported = Some(problem.clone());
                    errors.write(ClamberError { entity, problem });
                }
            }
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Solved {
    entity: Entity,
    skeleton: &'static ClamberSkeleton,
    config: &'static FootIkConfig,
    binding: &'static mut Binding,
    pace: &'static mut ClamberPace,
    limbs: &'static mut ClamberLimbs,
    animations: Option<&'static mut ClamberAnimations>,
    character: Option<(&'static Clamber, &'static ClamberOutput, &'static ClamberConfig)>,
    ragdoll: Option<&'static mut ClamberRagdoll>,
    is_interpolated: Has<TransformInterpolation>,
    layers: Option<&'static CollisionLayers>,
    debug: Option<&'static mut ClamberDebug>,
}

pub(crate) fn solve(
    mut skeletons: Query<Solved>,
    world: AvianWorld,
    cameras: Cameras,
    (time, fixed, physics): (Res<Time>, Res<Time<Fixed>>, Res<Time<Physics>>),
    steps_are_fixed: Res<StepsAreFixed>,
) {
    let (dt, views) = (frame_length(&time, &physics), cameras.views());
    skeletons.par_iter_mut().for_each(|mut it| {
        let (Some(bound), Some(root)) = (&mut it.binding.bound, world.global(it.entity)) else { return };
        let Bound {
            rig, solver, teleports, offered, animated, posed, held, level, nearby, footsteps, complaints, ..
        } = bound;
        animated.clear();
        animated.extend(rig.joints.iter().map(|joint| world.local(joint.entity).unwrap_or(joint.rest)));
        posed.clone_from(animated);
        // Squash and stretch go on top of the pose.
        let root = root.with_scale(Vec3::splat(size_of(root.scale)));
        let mut pose = Pose { joints: &rig.joints, locals: posed, root };
        let latest = it.character.map_or(*teleports, |(clamber, ..)| clamber.teleports);
        let is_collapsed = pose.is_collapsed(rig.middles());
        let is_down = it.ragdoll.as_ref().is_some_and(|ragdoll| ragdoll.keeps_figure());
        if std::mem::replace(teleports, latest) != latest && !is_down || is_collapsed {
            solver.reset();
            level.wake();
        }
        if is_collapsed {
            return;
        }
        let mut skeleton = *it.skeleton;
        let seen = if skeleton.level_of_detail && !is_down { visibility(&views, &pose, rig) } else { Visibility::FULL };
        let Some(due) = level.advance(seen, dt).ok().flatten() else {
            return pose.locals.iter_mut().zip(&*held).for_each(|(local, held)| *local = *held);
        };
        skeleton.detail = if skeleton.detail == Detail::Full { due.detail } else { skeleton.detail };

        let share = if steps_are_fixed.0 && it.is_interpolated { fixed.overstep_fraction() } else { 1.0 };
        let character = it.character.map(|(clamber, output, _)| {
            let [before, now] = it.animations.as_ref().map(|animations| animations.steps).unwrap_or_default();
            let before = clamber.previous.unwrap_or(*output).figure_input().with_one_shot(before);
            output.figure_input().with_one_shot(now).interpolated(&before, share)
        });
        let grounded = character.map_or(it.skeleton.grounded, |character| character.mode == Mode::Ground);
        let poses_free_limbs = it.character.is_some_and(|(.., config)| config.climb.limbs.pose_free_limbs);
        if offered.as_ref() != Some(it.config) {
            *offered = Some(*it.config);
            complaints[0].note(match solver {
                Solver::Biped(biped) => biped.figure.set_config((*it.config).into()),
                Solver::Feet(feet) => feet.configure(it.config),
            });
        }
        let (avian, query) = (&world, world.as_drawn(Some(it.entity), it.layers.copied().unwrap_or_default()));
        let posed = recording(&nearby.over(query), it.debug.as_mut().map(|debug| &mut debug.of_feet), |world| {
            let (entity, skeleton) = (it.entity, &skeleton);
            let frame = feet::Frame { entity, rig, skeleton, world, grounded, poses_free_limbs, dt: due.dt };
            match solver {
                Solver::Biped(biped) => {
                    it.animations.iter_mut().for_each(|animations| animations.rig = Some(*biped.figure.rig()));
                    if let Some((ragdoll, character)) = it.ragdoll.as_mut().zip(character)
                        && ragdoll.pose(biped, &mut pose, avian, character.mode)?
                    {
                        return Ok(Pace::default());
                    }
                    let set = it.animations.as_ref().and_then(|animations| animations.set());
                    let (pace, limbs) = biped.pose(&mut pose, &frame, character, set, footsteps)?;
                    it.limbs.set_if_neq(limbs);
                    it.ragdoll.iter_mut().for_each(|ragdoll| ragdoll.note(biped));
                    Ok(pace)
                }
                Solver::Feet(feet) => {
                    // A centaur has no figure, and still leans.
                    if let Some((spine, character)) = rig.spine.zip(character) {
                        let lean = Quat::from_axis_angle(
                            pose.root.rotation * Vec3::NEG_Z,
                            character.lean * skeleton.weights.lean,
                        );
                        pose.set_rotation(spine, lean * pose.world(spine).rotation);
                    }
                    feet.place(&mut pose, &frame, footsteps)
                }
            }
        });
        match complaints[1].note(posed) {
            Some(pace) => _ = it.pace.set_if_neq(ClamberPace(pace)),
            None => pose.locals.clone_from_slice(animated),
        }
        pose.locals.clone_into(held);
    });
}

/// Apart from [`solve`], which reads the transforms of everything.
pub(crate) fn write(
    mut skeletons: Query<(Entity, &mut Binding), With<ClamberSkeleton>>,
    mut transforms: TransformsMut,
    mut footsteps: MessageWriter<Footstep>,
    mut errors: MessageWriter<ClamberError>,
) {
    for (entity, mut binding) in &mut skeletons {
        let Some(bound) = &mut binding.bound else { continue };
        for (joint, posed) in bound.rig.joints.iter().zip(&bound.posed) {
            if let Ok(mut bone) = transforms.get_mut(joint.entity) {
                bone.set_if_neq(*posed);
            }
        }
        footsteps.write_batch(bound.footsteps.drain(..));
        errors.write_batch(bound.complaints.iter_mut().filter_map(|complaint| complaint.news(entity)));
    }
}

/// A bone that no clip drives would otherwise gather IK on IK.
pub(crate) fn restore(mut skeletons: Query<&mut Binding, Allow<Disabled>>, mut transforms: TransformsMut) {
    for bound in skeletons.iter_mut().filter_map(|binding| binding.into_inner().bound.as_mut()) {
        for ((joint, animated), posed) in bound.rig.joints.iter().zip(&bound.animated).zip(bound.posed.drain(..)) {
            if let Some(mut bone) = transforms.get_mut(joint.entity).ok().filter(|bone| **bone == posed) {
                bone.set_if_neq(*animated);
            }
        }
    }
}
