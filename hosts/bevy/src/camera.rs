//! The core's follow camera, as a component.

use crate::convert::{ToBevy, ToCore};
use crate::hierarchy::{ParentSpace, Parents, TransformsMut};
use crate::messages::Complaint;
use crate::world::AvianWorld;
use crate::{CameraConfig, Clamber, ClamberError};
use avian3d::prelude::CollisionLayers;
use bevy::prelude::*;
use clamber::{Axes, CameraOutput, FollowCamera};

/// Put it on a camera, and that follows a [`Clamber`]. It swings or lifts before a wall would crowd it, and comes round behind a
/// climber. What blocks the character blocks it, unless it has `CollisionLayers` of its own.
#[derive(Component, Clone, Debug)]
#[require(CameraConfig, Transform)]
pub struct ClamberCamera {
    /// The character to follow.
    pub target: Entity,
    /// How far the player turns the view, in radians: x is to the right, and y is up. Add to it; the next frame uses it up.
    pub orbit: Vec2,
    /// What the distance is multiplied by.
    pub zoom: f32,
    /// Held while the player aims. The view then turns only by `orbit`, and has no lag.
    pub is_aiming: bool,
    core: Option<FollowCamera>,
    view: Option<CameraOutput>,
    /// The target and its count of teleports, as last seen.
    followed: Option<(Entity, u32)>,
    complaints: [Complaint; 2],
}

impl ClamberCamera {
    /// One that starts behind `target`.
    pub fn new(target: Entity) -> Self {
        let (orbit, is_aiming, core, view, followed, complaints) = default();
        Self { target, orbit, zoom: 1.0, is_aiming, core, view, followed, complaints }
    }

    /// The way that it looks, for [`ClamberInput::steer`](crate::ClamberInput::steer).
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

    /// Has it start behind the body again, as it does when that is teleported.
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
        camera.complaints[0].note(core.set_config(config));
        if camera.followed.replace((camera.target, clamber.teleports)) != Some((camera.target, clamber.teleports)) {
            core.reset();
        }
        let mut input = character.camera_input().with_zoom(camera.zoom).with_aiming(camera.is_aiming);
        input.orbit = std::mem::take(&mut camera.orbit).core();
        input.head += drawn.translation.core() - character.output().root.position;
        let query = world.as_drawn(Some(camera.target), layers.or(target_layers).copied().unwrap_or_default());
        camera.view = camera.complaints[1].note(core.update(&query, &input, time.delta_secs())).or(camera.view);
        errors.write_batch(camera.complaints.iter_mut().filter_map(|complaint| complaint.news(entity)));
    }
}

/// It is apart from [`follow`], which reads the transforms of everything.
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
