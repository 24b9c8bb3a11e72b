//! The plugin's camera, turned by the mouse, the arrows or a stick.

use crate::Player;
use crate::level::SKY;
use crate::options::Options;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll};
use bevy::prelude::*;
use bevy_clamber::prelude::*;

const RADIANS_PER_PIXEL: f32 = 0.005;
const RADIANS_PER_SECOND: f32 = 2.5;
const ZOOM_RANGE: [f32; 2] = [0.25, 7.5];

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (steer, hold_view, fade));
}

fn spawn(mut commands: Commands, player: Single<Entity, With<Player>>) {
    commands.spawn((
        Camera3d::default(),
        Tonemapping::KhronosPbrNeutral,
        DistanceFog { color: SKY, falloff: FogFalloff::Linear { start: 25.0, end: 140.0 }, ..default() },
        IsDefaultUiCamera,
        ClamberCamera::new(*player),
    ));
}

fn steer(
    mut camera: Single<&mut ClamberCamera>,
    (buttons, motion, scroll): (
        Res<ButtonInput<MouseButton>>,
        Res<AccumulatedMouseMotion>,
        Res<AccumulatedMouseScroll>,
    ),
    (keys, pads, time): (Res<ButtonInput<KeyCode>>, Query<&Gamepad>, Res<Time<Real>>),
) {
    let axis = |less: KeyCode, more: KeyCode| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let arrows = Vec2::new(axis(KeyCode::ArrowLeft, KeyCode::ArrowRight), axis(KeyCode::ArrowDown, KeyCode::ArrowUp));
    let stick = arrows + pads.iter().map(Gamepad::right_stick).filter(|stick| stick.length() > 0.15).sum::<Vec2>();
    let dragged = motion.delta * f32::from(buttons.any_pressed([MouseButton::Left, MouseButton::Right]));
    camera.orbit += stick * RADIANS_PER_SECOND * time.delta_secs() + dragged * Vec2::new(1.0, -1.0) * RADIANS_PER_PIXEL;
    camera.zoom = (camera.zoom * (1.0 - 0.1 * scroll.delta.y.clamp(-1.0, 1.0))).clamp(ZOOM_RANGE[0], ZOOM_RANGE[1]);
}

/// Keeps the camera at `--view` until the `--hold` script ends.
fn hold_view(
    camera: Single<(&mut ClamberCamera, &CameraConfig)>,
    options: Res<Options>,
    script: Res<crate::controls::Script>,
) {
    let (mut camera, config) = camera.into_inner();
    let is_held = options.screenshot.is_some() || script.is_playing();
    let view = options.view.filter(|_| is_held);
    camera.is_aiming = view.is_some();
    if let Some(view) = view {
        let forward = camera.forward();
        let (yaw, pitch) = (f32::atan2(-forward.x, -forward.z), -forward.y.asin());
        camera.orbit = Vec2::new(yaw - view.x.to_radians(), pitch - view.y.to_radians());
        camera.zoom = (view.z / config.distance).clamp(ZOOM_RANGE[0], ZOOM_RANGE[1]);
    }
}

fn fade(camera: Single<&ClamberCamera>, mut player: Single<&mut Visibility, With<Player>>) {
    player.set_if_neq(if camera.fade() > 0.5 { Visibility::Hidden } else { Visibility::Inherited });
}
