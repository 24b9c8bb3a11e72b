//! The follow camera.

use crate::character::ClamberCharacter;
use crate::config::{ClamberConfig, Config};
use crate::memory::{Object, SizedStruct, Slot, change, create, load, read, size_for};
use crate::status::{ClamberStatus, guarded};
use crate::values::{ClamberPose, ClamberVec2, ClamberVec3, nonzero_or};
use crate::world::{ClamberWorld, with_host_world};
use clamber::{CameraInput, Character, FollowCamera, SurfaceId, Vec3};

/// A third-person camera, in `clamber_camera_size()` bytes of the host's memory. Its settings are the config's `camera`
/// table.
#[derive(Debug)]
pub struct ClamberCamera;

impl Object for FollowCamera {
    const TAG: [u8; 8] = *b"clmbCAMR";
}

/// `clamber_character_camera_input` fills in all but the player's controls.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberCameraInput {
    pub size: u32,
    pub has_support: u32,
    /// What the body stands on or holds. The camera turns with it.
    pub support: u64,
    /// The point to keep in sight, at its rendered position. It must be outside the level's geometry.
    pub head: ClamberVec3,
    pub facing: ClamberVec3,
    /// Zero means the config's up.
    pub up: ClamberVec3,
    pub velocity: ClamberVec3,
    /// The part of the velocity that is inherited from a moving surface.
    pub carried_velocity: ClamberVec3,
    /// How far the player turns the view in this frame, in radians: x is to the right, and y is up.
    pub orbit: ClamberVec2,
    /// What the distance is multiplied by. Zero counts as 1.
    pub zoom: f32,
    pub is_on_wall: u32,
    /// Set while the player aims. The view then turns only by `orbit`.
    pub is_aiming: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberCameraOutput {
    pub size: u32,
    /// The camera's world pose. The axes' forward, rotated by it, is the view direction.
    pub pose: ClamberPose,
    pub forward: ClamberVec3,
    /// How far to fade the body out, from 0 to 1.
    pub fade: f32,
    /// Set on a camera cut, so that motion blur and temporal filters should start again.
    pub is_cut: u32,
}

// SAFETY: plain numbers, with `size` first.
unsafe impl SizedStruct for ClamberCameraInput {}
unsafe impl SizedStruct for ClamberCameraOutput {}

#[unsafe(no_mangle)]
pub extern "C" fn clamber_camera_size() -> u32 {
    size_for::<FollowCamera>()
}

/// Sets up a camera that will start behind the body. Call it again to reset it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_camera_init(
    camera: *mut ClamberCamera,
    size: u32,
    config: *const ClamberConfig,
) -> ClamberStatus {
    guarded(|| unsafe {
        let config = Config::at(config)?;
        create("camera", camera, size, FollowCamera::new(config.character.body.axes, config.camera)?)
    })
}

/// Fills in a camera's input for a character, with no orbit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_character_camera_input(
    character: *const ClamberCharacter,
    input: *mut ClamberCameraInput,
) -> ClamberStatus {
    guarded(|| unsafe {
        let (slot, it) = (Slot::new("input", input)?, load::<Character, _>("character", character)?.camera_input());
        slot.fill(ClamberCameraInput {
            size: 0,
            has_support: it.support.is_some().into(),
            support: it.support.unwrap_or_default().0,
            head: it.head.into(),
            facing: it.facing.into(),
            up: it.up.unwrap_or_default().into(),
            velocity: it.velocity.into(),
            carried_velocity: it.carried_velocity.into(),
            orbit: ClamberVec2 { x: 0.0, y: 0.0 },
            zoom: 1.0,
            is_on_wall: it.is_on_wall.into(),
            is_aiming: 0,
        });
        Ok(())
    })
}

/// Advances by `dt` seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_camera_update(
    camera: *mut ClamberCamera,
    world: *const ClamberWorld,
    input: *const ClamberCameraInput,
    dt: f32,
    output: *mut ClamberCameraOutput,
) -> ClamberStatus {
    guarded(|| unsafe {
        let (input, slot) = (read("input", input)?, Slot::new("output", output)?);
        let input = CameraInput::DEFAULT
            .with_head(input.head)
            .with_facing(input.facing)
            .with_up(Some(Vec3::from(input.up)).filter(|&up| up != Vec3::ZERO))
            .with_velocity(input.velocity)
            .with_carried_velocity(input.carried_velocity)
            .with_support((input.has_support != 0).then_some(SurfaceId(input.support)))
            .with_on_wall(input.is_on_wall != 0)
            .with_orbit(input.orbit)
            .with_zoom(nonzero_or(input.zoom, 1.0))
            .with_aiming(input.is_aiming != 0);
        let view = change("camera", camera, |it: &mut FollowCamera| {
            with_host_world(world, |world| it.update(world, &input, dt))
        })?;
        let (pose, forward) = (view.pose.into(), view.forward.into());
        slot.fill(ClamberCameraOutput { size: 0, pose, forward, fade: view.fade, is_cut: view.is_cut.into() });
        Ok(())
    })
}

/// Changes the settings at run time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_camera_set_config(
    camera: *mut ClamberCamera,
    config: *const ClamberConfig,
) -> ClamberStatus {
    guarded(|| unsafe {
        let config = Config::at(config)?.camera;
        change("camera", camera, |camera: &mut FollowCamera| camera.set_config(config))
    })
}

/// Adds `offset` to every stored position, for a host that has moved its whole world by that much.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_camera_shift_origin(camera: *mut ClamberCamera, offset: ClamberVec3) -> ClamberStatus {
    guarded(|| unsafe { change("camera", camera, |camera: &mut FollowCamera| camera.shift_origin(offset)) })
}
