//! Keyboard, gamepad and `--hold`, as the character's input and the playground's toggles.

use crate::Player;
use crate::level::Starts;
use crate::options::Options;
use bevy::prelude::*;
use bevy_clamber::prelude::*;
use std::collections::VecDeque;

pub const HZ: f32 = 60.0;
/// The steps that a character needs to find the ground and its bones.
pub const FIRST_STEP: usize = 3;
const SLOW_MOTION: f32 = 0.2;

/// The rest of the `--hold` script: one input per step.
#[derive(Resource)]
pub struct Script {
    inputs: VecDeque<clamber::CharacterInput>,
    pub steps_played: usize,
}

impl Script {
    /// True for the first few steps even with no script, while the character is placed.
    pub fn is_playing(&self) -> bool {
        !self.inputs.is_empty() || self.steps_played < FIRST_STEP
    }

    pub fn length(&self) -> usize {
        self.steps_played + self.inputs.len()
    }
}

pub fn plugin(app: &mut App) {
    let inputs = app.world().resource::<Options>().hold.iter().flat_map(|hold| hold.inputs(HZ)).collect();
    app.insert_resource(Script { inputs, steps_played: 0 })
        .add_systems(RunFixedMainLoop, read_devices.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop))
        .add_systems(FixedUpdate, play_script.run_if(crate::is_playing).run_if(has_routes))
        .add_systems(Update, (toggle, apply_toggles, respawn.run_if(crate::is_playing), log_mode_changes).chain());
}

fn read_devices(
    mut input: Single<&mut ClamberInput, With<Player>>,
    camera: Single<&ClamberCamera>,
    keys: Res<ButtonInput<KeyCode>>,
    pads: Query<&Gamepad>,
) {
    // On a slow frame a tap is both pressed and released.
    let key = |key: KeyCode| keys.pressed(key) || keys.just_pressed(key);
    let held = |code: KeyCode, button: GamepadButton| key(code) || pads.iter().any(|pad| pad.pressed(button));
    let axis = |less: KeyCode, more: KeyCode| f32::from(key(more)) - f32::from(key(less));
    let typed = Vec2::new(axis(KeyCode::KeyA, KeyCode::KeyD), axis(KeyCode::KeyS, KeyCode::KeyW)).normalize_or_zero();
    let tilted: Vec2 = pads.iter().map(Gamepad::left_stick).filter(|stick| stick.length() > 0.15).sum();
    input.steer(typed * if key(KeyCode::KeyZ) { 0.3 } else { 1.0 } + tilted, camera.forward());
    input.wall_stick.get_or_insert_default();
    input.sprint = held(KeyCode::ShiftLeft, GamepadButton::RightTrigger2) || key(KeyCode::KeyR);
    input.crouch = held(KeyCode::ControlLeft, GamepadButton::LeftThumb) || key(KeyCode::KeyK);
    input.grab = held(KeyCode::KeyG, GamepadButton::LeftTrigger2);
    input.request = held(KeyCode::KeyQ, GamepadButton::RightTrigger);
    input.jump = held(KeyCode::Space, GamepadButton::South) || key(KeyCode::KeyJ);
    input.jump_away = held(KeyCode::KeyX, GamepadButton::West);
    input.let_go = held(KeyCode::KeyC, GamepadButton::East);
}

/// The script waits for the first bake, so that a screenshot does not depend on how long that took.
fn has_routes(routes: Query<&ClamberRoutes>) -> bool {
    routes.iter().all(|routes| routes.planner().is_some() || routes.progress().is_none())
}

fn play_script(mut input: Single<&mut ClamberInput, With<Player>>, mut script: ResMut<Script>) {
    script.steps_played += 1;
    let Some(held) = script.inputs.pop_front() else { return };
    input.wall_stick = None;
    input.steer(held.wall_movement.to_array().into(), Vec3::NEG_Z);
    (input.sprint, input.grab, input.crouch) = (held.sprint, held.grab, held.crouch);
    (input.jump, input.jump_away, input.let_go) = (held.jump, held.jump_away, held.let_go);
}

fn toggle(
    keys: Res<ButtonInput<KeyCode>>,
    pads: Query<&Gamepad>,
    mut options: ResMut<Options>,
    mut config: Single<&mut ClamberConfig, With<Player>>,
    mut time: ResMut<Time<Virtual>>,
) {
    let tapped =
        |key: KeyCode, button: GamepadButton| keys.just_pressed(key) || pads.iter().any(|pad| pad.just_pressed(button));
    if tapped(KeyCode::Digit1, GamepadButton::DPadLeft) {
        options.feet = options.feet.next();
    }
    if tapped(KeyCode::Digit2, GamepadButton::DPadUp) {
        config.turn.snap ^= true;
    }
    if tapped(KeyCode::Digit3, GamepadButton::DPadRight) {
        options.gizmos ^= true;
    }
    if tapped(KeyCode::Digit4, GamepadButton::DPadDown) {
        let speed = if time.relative_speed() < 1.0 { 1.0 } else { SLOW_MOTION };
        time.set_relative_speed(speed);
    }
    if tapped(KeyCode::Digit5, GamepadButton::Select) {
        config.climb.stamina.enabled ^= true;
    }
    options.followers ^= keys.just_pressed(KeyCode::Digit6);
    options.links ^= keys.just_pressed(KeyCode::Digit7);
}

type Toggled = (Entity, &'static mut ClamberSkeleton, &'static mut FootIkConfig, Has<ClamberDebug>);

fn apply_toggles(player: Single<Toggled, With<Player>>, options: Res<Options>, mut commands: Commands) {
    let (entity, mut skeleton, mut feet, is_drawn) = player.into_inner();
    (skeleton.detail, *feet) = (options.feet.detail(), options.feet.config());
    match (is_drawn, options.gizmos) {
        (false, true) => _ = commands.entity(entity).insert(ClamberDebug::default()),
        (true, false) => _ = commands.entity(entity).remove::<ClamberDebug>(),
        _ => {}
    }
}

fn respawn(
    player: Single<(&mut Clamber, &mut Transform), With<Player>>,
    keys: Res<ButtonInput<KeyCode>>,
    pads: Query<&Gamepad>,
    mut starts: ResMut<Starts>,
    mut has_started: Local<bool>,
) {
    let (mut clamber, mut transform) = player.into_inner();
    let wants_next = keys.just_pressed(KeyCode::KeyN) || pads.iter().any(|pad| pad.just_pressed(GamepadButton::Start));
    if wants_next || !*has_started || transform.translation.y < starts.bottom {
        starts.current = (starts.current + usize::from(wants_next)) % starts.places.len();
        (*transform, *has_started) = (Transform::from_translation(starts.places[starts.current].1), true);
        clamber.resume(Vec3::ZERO);
    }
}

/// Prints each change of mode, so that a run can be followed without the picture.
fn log_mode_changes(output: Single<&ClamberOutput, With<Player>>, mut last: Local<Option<Mode>>) {
    let has_stepped = **output != ClamberOutput::default() && output.mode != Mode::Host;
    if has_stepped && last.replace(output.mode) != Some(output.mode) {
        info!("{:?} at {:.2}", output.mode, output.root.translation);
    }
}
