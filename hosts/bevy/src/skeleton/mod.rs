//! Applies foot IK and climbing poses to bone entities. Each frame runs [`restore`], [`bind`], [`solve`] and [`write()`].

pub(crate) mod animations;
mod binding;
mod cameras;
mod component;
mod feet;
mod figure;
mod fit;
mod limbs;
mod names;
mod pose;
pub(crate) mod ragdoll;
mod rig;
mod solver;

pub use animations::ClamberAnimations;
pub(crate) use binding::Binding;
pub use component::{ClamberPace, ClamberSkeleton};
pub use limbs::{ClamberLimbs, LimbTarget, Posture};
pub use names::{BoneNames, LimbNames};
pub use ragdoll::{BoneMotion, ClamberRagdoll};

use crate::clock::frame_length;
use crate::hierarchy::TransformsMut;
use crate::probes::recording;
use crate::schedule::StepsAreFixed;
use crate::world::AvianWorld;
use crate::{Clamber, ClamberConfig, ClamberDebug, ClamberError, ClamberOutput, FootIkConfig, Footstep, Problem};
use avian3d::prelude::{CollisionLayers, Physics, TransformInterpolation};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use binding::Bound;
use cameras::{Cameras, visibility};
use clamber::figure::{LevelOfDetail, Visibility};
use clamber::{Detail, Mode, Pace};
use feet::place_feet;
use figure::pose_biped;
use fit::Fit;
use pose::Pose;
use rig::{Hierarchy, Rig, uniform_scale};
use solver::Solver;

/// Seconds to wait for a model's bones before reporting them missing. The search continues afterwards.
const LOAD_TIMEOUT: f32 = 10.0;
/// The relative change in a model's scale beyond which it is measured again. It moves a hand by about a centimetre.
const RESCALE_TOLERANCE: f32 = 0.005;

type Unbound = (
    Entity,
    &'static ClamberSkeleton,
    &'static mut Binding,
    Option<&'static BoneNames>,
    Option<&'static mut ClamberConfig>,
);

pub(crate) fn bind(
    mut skeletons: Query<Unbound>,
    mut hierarchy: Hierarchy,
    time: Res<Time<Real>>,
    mut errors: MessageWriter<ClamberError>,
) {
    for (entity, skeleton, mut binding, names, config) in &mut skeletons {
        let is_current = |bound: &Bound| {
            bound.rig.is_intact(entity, &hierarchy)
                && bound.names.as_ref() == names
                && (bound.rig.scale(entity, &hierarchy) / bound.scale - 1.0).abs() <= RESCALE_TOLERANCE
        };
        if binding.bound.as_ref().is_some_and(is_current) {
            continue;
        }
        binding.waited += time.delta_secs();
        let found = Rig::find(entity, names, &binding.rest_poses, &mut hierarchy)
            .and_then(|rig| rig.map(|rig| Ok((Solver::new(&rig, hierarchy.scale(entity))?, rig))).transpose());
        match found {
            Ok(None) => binding.bound = None,
            Ok(Some((solver, rig))) => {
                let mut fit = None;
                if let (Solver::Biped(biped), Some(mut config)) = (&solver, config.filter(|_| skeleton.fit_config)) {
                    fit = Some(Fit::apply(*biped.figure.rig(), binding.fit.as_ref(), &mut config));
                }
                let (rest_poses, scale, names) =
                    (rig.rest_poses(entity), rig.scale(entity, &hierarchy), names.cloned());
                let (teleports, last_config, animated, posed, last_solved, nearby, footsteps, errors) = default();
                let lod = LevelOfDetail::new(entity.index_u32());
                let bound = Bound {
                    rig,
                    solver,
                    scale,
                    names,
                    teleports,
                    last_config,
                    animated,
                    posed,
                    last_solved,
                    lod,
                    nearby,
                    footsteps,
                    errors,
                };
                *binding = Binding { bound: Some(bound), rest_poses, fit, ..default() };
            }
            Err(problem) => {
                // A scene's bones all spawn at once, so only a few names means that the model is still loading.
                let is_loading = matches!(&problem, Problem::MissingBones { existing, .. } if existing.len() < 6);
                binding.bound = None;
                if (!is_loading || binding.waited > LOAD_TIMEOUT) && binding.reported.as_ref() != Some(&problem) {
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
            rig,
            solver,
            teleports,
            last_config,
            animated,
            posed,
            last_solved,
            lod,
            nearby,
            footsteps,
            errors,
            ..
        } = bound;
        animated.clear();
        animated.extend(rig.joints.iter().map(|joint| world.local(joint.entity).unwrap_or(joint.rest)));
        posed.clone_from(animated);
        // Solve at a uniform scale, so that squash and stretch apply on top of the pose.
        let root = root.with_scale(Vec3::splat(uniform_scale(root.scale)));
        let mut pose = Pose { joints: &rig.joints, locals: posed, root };
        let latest = it.character.map_or(*teleports, |(clamber, ..)| clamber.teleports);
        let is_collapsed = pose.is_collapsed(rig.mid_joints());
        let is_down = it.ragdoll.as_ref().is_some_and(|ragdoll| ragdoll.is_down());
        if std::mem::replace(teleports, latest) != latest && !is_down || is_collapsed {
            solver.reset();
            lod.wake();
        }
        if is_collapsed {
            return;
        }
        let mut skeleton = *it.skeleton;
        let seen = if skeleton.level_of_detail && !is_down { visibility(&views, &pose, rig) } else { Visibility::FULL };
        let Some(due) = lod.advance(seen, dt).ok().flatten() else {
            return pose.locals.iter_mut().zip(&*last_solved).for_each(|(local, solved)| *local = *solved);
        };
        skeleton.detail = if skeleton.detail == Detail::Full { due.detail } else { skeleton.detail };

        let alpha = if steps_are_fixed.0 && it.is_interpolated { fixed.overstep_fraction() } else { 1.0 };
        let character = it.character.map(|(clamber, output, _)| {
            let [before, now] =
                it.animations.as_ref().map(|it| [it.previous_one_shot, it.one_shot]).unwrap_or_default();
            let before = clamber.previous.unwrap_or(*output).figure_input().with_one_shot(before);
            output.figure_input().with_one_shot(now).interpolated(&before, alpha)
        });
        let grounded = character.map_or(it.skeleton.grounded, |character| character.mode == Mode::Ground);
        let poses_free_limbs = it.character.is_some_and(|(.., config)| config.climb.limbs.pose_free_limbs);
        if last_config.as_ref() != Some(it.config) {
            *last_config = Some(*it.config);
            errors.config.record(match solver {
                Solver::Biped(biped) => biped.figure.set_config((*it.config).into()),
                Solver::Feet(feet) => feet.configure(it.config),
            });
        }
        let (avian, query) = (&world, world.as_drawn(Some(it.entity), it.layers.copied().unwrap_or_default()));
        let posed = recording(&nearby.over(query), it.debug.as_mut().map(|debug| &mut debug.pose_casts), |world| {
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
                    let (pace, limbs) = pose_biped(biped, &mut pose, &frame, character, set, footsteps)?;
                    it.limbs.set_if_neq(limbs);
                    it.ragdoll.iter_mut().for_each(|ragdoll| ragdoll.record_motions(biped));
                    Ok(pace)
                }
                Solver::Feet(feet) => {
                    // A quadruped with arms has no figure, but its spine still leans into turns.
                    if let Some((spine, character)) = rig.spine.zip(character) {
                        let lean = Quat::from_axis_angle(
                            pose.root.rotation * Vec3::NEG_Z,
                            character.lean * skeleton.weights.lean,
                        );
                        pose.set_rotation(spine, lean * pose.world(spine).rotation);
                    }
                    place_feet(feet, &mut pose, &frame, footsteps)
                }
            }
        });
        match errors.update.record(posed) {
            Some(pace) => _ = it.pace.set_if_neq(ClamberPace(pace)),
            None => pose.locals.clone_from_slice(animated),
        }
        pose.locals.clone_into(last_solved);
    });
}

/// Writes the bones and messages. Separate from [`solve`], which has read access to every `Transform`.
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
        errors.write_batch(bound.errors.take_unreported(entity));
    }
}

/// Undoes the last frame's IK, which would otherwise accumulate on a bone that no clip drives.
pub(crate) fn restore(mut skeletons: Query<&mut Binding, Allow<Disabled>>, mut transforms: TransformsMut) {
    for bound in skeletons.iter_mut().filter_map(|binding| binding.into_inner().bound.as_mut()) {
        for ((joint, animated), posed) in bound.rig.joints.iter().zip(&bound.animated).zip(bound.posed.drain(..)) {
            if let Some(mut bone) = transforms.get_mut(joint.entity).ok().filter(|bone| **bone == posed) {
                bone.set_if_neq(*animated);
            }
        }
    }
}
