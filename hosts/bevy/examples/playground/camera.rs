//! An orbit camera that stays out of walls.

use crate::level::SKY;
use crate::options::Options;
use avian3d::prelude::CollisionLayers;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll};
use bevy::prelude::*;
use bevy_clamber::AvianWorld;
use bevy_clamber::prelude::*;
use clamber::{CapsuleSweep, SpatialQuery, Sweep};

/// The ball kept clear round the lens, in metres. It is thinner than the character, so it can always leave the body.
const LENS_RADIUS: f32 = 0.2;
const MAX_PITCH: f32 = 1.45;
/// Nearer than this, in metres, the body fills the view.
const LEAST_ROOM: f32 = 1.5;
/// The changes of yaw and pitch that are tried for that room, least first, and how soon one is made, in seconds.
const SWINGS: [Vec2; 5] =
    [Vec2::ZERO, Vec2::new(0.0, 0.5), Vec2::new(0.8, 0.3), Vec2::new(1.5, 0.3), Vec2::new(2.2, 0.3)];
const SWING_HALF_LIFE: f32 = 0.2;

#[derive(Component)]
pub struct Orbit {
    /// Yaw and pitch, in radians.
    angles: Vec2,
    /// What is added to them, to get out from behind a wall.
    swing: Vec2,
    wanted_distance: f32,
    distance: f32,
    focus: Option<Vec3>,
}

impl Orbit {
    /// The way that the player has aimed it. A swing round a wall does not turn the stick.
    pub fn forward(&self) -> Vec3 {
        Quat::from_rotation_y(self.angles.x) * Vec3::NEG_Z
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (steer, follow.pipe(place)).chain());
}

fn spawn(mut commands: Commands, options: Res<Options>) {
    let (angles, distance) = (options.view.truncate().map(f32::to_radians), options.view.z.clamp(1.0, 30.0));
    commands.spawn((
        Camera3d::default(),
        Tonemapping::KhronosPbrNeutral,
        DistanceFog { color: SKY, falloff: FogFalloff::Linear { start: 25.0, end: 140.0 }, ..default() },
        IsDefaultUiCamera,
        Orbit { angles, swing: Vec2::ZERO, wanted_distance: distance, distance, focus: None },
    ));
}

fn steer(
    mut orbit: Single<&mut Orbit>,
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
    orbit.angles -= stick * 2.5 * time.delta_secs() + dragged * Vec2::new(0.005, -0.005);
    orbit.angles.y = orbit.angles.y.clamp(-1.2, MAX_PITCH);
    orbit.wanted_distance = (orbit.wanted_distance * (1.0 - 0.1 * scroll.delta.y.clamp(-1.0, 1.0))).clamp(1.0, 30.0);
}

fn follow(
    mut orbit: Single<&mut Orbit>,
    player: Single<(&Transform, &ClamberOutput), With<crate::Player>>,
    world: AvianWorld,
    time: Res<Time<Real>>,
) -> Transform {
    let (body, output) = *player;
    let chest = body.transform_point(Vec3::Y * if output.crouched { 0.7 } else { 1.1 });
    let clear = |from: Vec3, offset: Vec3| {
        let (direction, length) = offset.normalize_and_length();
        let cast = CapsuleSweep::new(from.to_array(), from.to_array(), LENS_RADIUS, direction.to_array(), length);
        match world.as_drawn(None, CollisionLayers::default()).sweep_capsule(&cast) {
            Sweep::Clear => length,
            Sweep::Hit(hit) => (hit.distance - 0.01).max(0.0),
            Sweep::Overlap(_) => 0.0,
        }
    };
    // The focus trails the body, to hide steps, but never through anything.
    let behind = orbit.focus.map(|focus| focus - chest).filter(|behind| behind.length() < 3.0).unwrap_or_default();
    let behind = behind * (1.0 - decay(0.05, time.delta_secs()));
    let focus = chest + behind.normalize_or_zero() * clear(chest, behind);

    // With a wall close behind, as after a window or a thin top, the camera swings round until it has room.
    let Orbit { angles, wanted_distance, .. } = **orbit;
    let turned =
        |swing: Vec2| Quat::from_euler(EulerRot::YXZ, angles.x + swing.x, -(angles.y + swing.y).min(MAX_PITCH), 0.0);
    let room_at = |swing: Vec2| clear(focus, turned(swing) * Vec3::Z * wanted_distance);
    let side = if orbit.swing.x < 0.0 { -1.0 } else { 1.0 };
    let mut swings = SWINGS.into_iter().flat_map(|swing| [swing * Vec2::new(side, 1.0), swing * Vec2::new(-side, 1.0)]);
    let is_roomy = |swing: &Vec2| room_at(*swing) > LEAST_ROOM.min(0.9 * wanted_distance);
    let (before, goal) = (orbit.swing, swings.find(is_roomy).unwrap_or_default());
    // It eases while it can. Sooner than look from inside the body, it cuts.
    let eased = before.lerp(goal, decay(SWING_HALF_LIFE, time.delta_secs()));
    orbit.swing = [eased, before, before.lerp(goal, 0.5)].into_iter().find(is_roomy).unwrap_or(goal);

    let (rotation, room) = (turned(orbit.swing), room_at(orbit.swing));
    let eased = orbit.distance.lerp(room, decay(0.15, time.delta_secs()));
    (orbit.focus, orbit.distance) = (Some(focus), eased.min(room));
    Transform::from_translation(focus + rotation * Vec3::Z * orbit.distance).with_rotation(rotation)
}

fn place(
    In(transform): In<Transform>,
    camera: Single<(&mut Transform, &Orbit)>,
    mut player: Single<&mut Visibility, With<crate::Player>>,
) {
    let (mut placed, orbit) = camera.into_inner();
    *placed = transform;
    // A camera that is pressed into the body sees through it.
    player.set_if_neq(if orbit.distance < 0.7 { Visibility::Hidden } else { Visibility::Inherited });
}

/// The fraction of a gap that closes in `dt`.
pub fn decay(half_life: f32, dt: f32) -> f32 {
    1.0 - (-dt / half_life).exp2()
}
