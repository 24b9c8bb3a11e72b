//! The core's follow camera, as a component.

use crate::convert::{ToBevy, ToCore};
use crate::hierarchy::{ParentSpace, Parents, TransformsMut};
use crate::messages::ErrorLatches;
use crate::world::AvianWorld;
use crate::{CameraConfig, Clamber, ClamberError};
use avian3d::prelude::CollisionLayers;
use bevy::prelude::*;
use clamber::{Axes, CameraOutput, FollowCamera};

/// Makes a camera follow a [`Clamber`]. It swings or lifts to avoid walls, and comes round behind a climber. It uses
/// the character's `CollisionLayers`, unless it has its own.
#[derive(Component, Clone, Debug)]
#[require(CameraConfig, Transform)]
pub struct ClamberCamera {
    /// The character to follow.
    pub target: Entity,
    /// How far the player turns the view, in radians: x is to the right, and y is up. Add to it; the next frame
    /// consumes it.
    pub orbit: Vec2,
    /// What the distance is multiplied by.
    pub zoom: f32,
    /// Held while the player aims. The view then turns only by `orbit`, and has no lag.
    pub is_aiming: bool,
    core: Option<FollowCamera>,
    view: Option<CameraOutput>,
    /// The target and its count of teleports, as last seen.
    followed: Option<(Entity, u32)>,
    errors: ErrorLatches,
}

impl ClamberCamera {
    /// One that starts behind `target`.
    pub fn new(target: Entity) -> Self {
        let (orbit, is_aiming, core, view, followed, errors) = default();
        Self { target, orbit, zoom: 1.0, is_aiming, core, view, followed, errors }
    }

    /// The view direction, for [`ClamberInput::steer`](crate::ClamberInput::steer).
    pub fn forward(&self) -> Vec3 {
        self.view.map_or(Vec3::NEG_Z, |view| view.forward.bevy())
    }

    /// How far to fade the body out, from 0 to 1, as the eye comes too near it.
    pub fn fade(&self) -> f32 {
        self.view.map_or(0.0, |view| view.fade)
    }

    /// Whether the eye jumped in the last frame, so that motion blur and temporal filters should start again.
    pub fn is_cut(&self) -> bool {
        self.view.is_some_and(|view| view.is_cut)
    }

    /// Snaps it back behind the character, as a teleport does.
    pub fn reset(&mut self) {
        self.followed = None;
    }
}

pub(crate) fn follow(
    mut cameras: Query<(Entity, &mut ClamberCamera, &CameraConfig, Option<&CollisionLayers>)>,
    targets: Query<(&Clamber, Option<&CollisionLayers>)>,
    (world, time): (AvianWorld, Res<Time>),
    mut errors: MessageWriter<ClamberError>,
) {
    for (entity, camera, config, layers) in &mut cameras {
        let (camera, config) = (camera.into_inner(), clamber::CameraConfig::from(*config));
        let Ok((clamber, target_layers)) = targets.get(camera.target) else { continue };
        let Some((character, drawn)) = clamber.character().zip(world.global(camera.target)) else { continue };
        camera.core = camera.core.or_else(|| FollowCamera::new(Axes::Y_UP, default()).ok());
        let Some(core) = &mut camera.core else { continue };
        camera.errors.config.record(core.set_config(config));
        if camera.followed.replace((camera.target, clamber.teleports)) != Some((camera.target, clamber.teleports)) {
            core.reset();
        }
        let mut input = character.camera_input().with_zoom(camera.zoom).with_aiming(camera.is_aiming);
        input.orbit = std::mem::take(&mut camera.orbit).core();
        input.head += drawn.translation.core() - character.output().root.position;
        let query = world.as_drawn(Some(camera.target), layers.or(target_layers).copied().unwrap_or_default());
        camera.view = camera.errors.update.record(core.update(&query, &input, time.delta_secs())).or(camera.view);
        errors.write_batch(camera.errors.take_unreported(entity));
    }
}

/// Writes transforms. Separate from [`follow`], which has read access to every `Transform`.
pub(crate) fn place(cameras: Query<(Entity, &ClamberCamera)>, mut transforms: TransformsMut, parents: Parents) {
    for (entity, camera) in &cameras {
        let space = ParentSpace::of(entity, &parents, &transforms.as_readonly());
        if let Some(eye) = camera.view.and_then(|view| space.localize(view.pose.bevy()))
            && let Ok(mut transform) = transforms.get_mut(entity)
        {
            (transform.translation, transform.rotation) = (eye.translation, eye.rotation);
        }
    }
}
