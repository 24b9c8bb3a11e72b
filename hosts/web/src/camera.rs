//! The follow camera. `js/camera.ts` is the other end.

use crate::character::RawCharacter;
use crate::config::RawConfig;
use crate::error::{attempt, succeeds};
use crate::message::{messages, receive, schema, send};
use crate::world::RawWorld;
use clamber::{CameraOutput, FollowCamera, Pose, Vec2, Vec3};
use wasm_bindgen::prelude::*;

messages! {
    #[derive(Default)]
    struct FollowCall {
        dt: f32,
        orbit: Vec2,
        zoom: f32,
        is_aiming: bool,
        restarts: bool,
    }

    #[derive(Default)]
    struct FollowResult {
        pose: Pose,
        forward: Vec3,
        fade: f32,
        is_cut: bool,
    }
}

#[wasm_bindgen]
pub fn camera_schema() -> String {
    schema(&mut [&mut FollowCall::default()], &mut [&mut FollowResult::default()])
}

#[wasm_bindgen]
#[derive(Debug)]
pub struct RawCamera(FollowCamera);

#[wasm_bindgen]
impl RawCamera {
    pub fn create(character: &RawCharacter, config: &RawConfig) -> Option<Self> {
        attempt(|| Ok(Self(FollowCamera::new(character.core.config().body.axes, config.camera)?)))
    }

    pub fn config(&self) -> RawConfig {
        RawConfig { camera: *self.0.config(), ..RawConfig::default() }
    }

    pub fn set_config(&mut self, config: &RawConfig) -> bool {
        succeeds(|| Ok(self.0.set_config(config.camera)?))
    }

    pub fn update(&mut self, world: &RawWorld, character: &RawCharacter) -> bool {
        succeeds(|| {
            let FollowCall { dt, orbit, zoom, is_aiming, restarts } = receive()?;
            let input = character.core.camera_input().with_orbit(orbit).with_zoom(zoom).with_aiming(is_aiming);
            // The camera's casts are long, and would evict the solids near the body from the cache.
            let query_context = character.query_context.without_cache();
            let CameraOutput { pose, forward, fade, is_cut, .. } =
                world.transact(&query_context, false, &mut self.0, |camera, world| {
                    if restarts {
                        camera.reset();
                    }
                    Ok(camera.update(world, &input, dt)?)
                })?;
            send(FollowResult { pose, forward, fade, is_cut });
            Ok(())
        })
    }
}
