//! What each disturbance does, and what must follow from it. Lengths are in the body's heights, to suit any units.

use super::player::{DT, MoveTrial, Player};
use super::verdict::{Disturbance, Flaw};
use super::world::{Lie, Press};
use crate::math::{angle_between, degrees, heading};
use crate::moves::Maneuver;
use crate::{Capsule, Event, MAX_DT, Mode, Quat, Sweep, Vec3};

/// The frames that are played after a disturbance: enough to come upright, and to take hold again.
const AFTERMATH: u32 = 60;
/// About 8 m/s.
const IMPULSE: f32 = 4.5;
/// The share of an impulse that must be left after a frame of gravity and drag.
const IMPULSE_KEPT: f32 = 0.8;
/// The speed of the world, and of a wall that closes in: about 2 m/s.
const SPEED: f32 = 1.1;
/// The world's spin, in radians a second.
const SPIN: f32 = 0.7;
/// How far a carried body may stray from its path in a still world. A frame's difference in timing fits in it.
const STRAY: f32 = 0.08;
/// How far the origin is moved along each axis.
const SHIFT: Vec3 = Vec3::new(16.0, -8.0, 32.0);
const TILT: f32 = degrees(20.0);
const GROWTH: f32 = 1.15;
/// The shortest frame that is tried: 10,000 Hz.
const BLINK: f32 = 1e-4;

pub(super) fn disturb<M: Maneuver>(
    trial: &mut MoveTrial<M>,
    mut player: Player<M::State>,
    disturbance: Disturbance,
) -> Result<(), Flaw> {
    let (still, body, mut config) = (player, player.output.body, player.character.config());
    let (height, up) = (body.capsule.height, body.up);
    let forward = heading(player.output.climb.facing, up).unwrap_or(up.any_orthonormal_vector());
    let right = config.body.axes.right_of(forward, up);
    let is_held = player.output.climb.surface.is_some();
    match disturbance {
        Disturbance::Nothing => {}
        Disturbance::Impulse => knock_off(trial, &mut player, [-forward, right, -right, forward, up])?,
        Disturbance::BufferedPress => return press_jump(trial, player),
        Disturbance::SurfaceMoves => {
            player.stage.velocity = (right + 0.3 * (up - forward)) * (SPEED * height);
            keep_up(trial, &mut player, still, is_held)?;
        }
        Disturbance::SurfaceTurns => {
            (player.stage.spin, player.stage.pivot) = (up * SPIN, player.center() + forward * height);
            keep_up(trial, &mut player, still, is_held)?;
        }
        Disturbance::SurfaceVanishes => {
            player.stage.is_gone = true;
            trial.play(&mut player)?;
            Flaw::HeldNothing.unless(!is_held || player.is_released())?;
        }
        Disturbance::SurfaceClosesIn => {
            for normal in [forward, right, -forward] {
                let mut pressed = player;
                let point = player.center() - normal * (0.5 * height);
                pressed.stage.press = Some(Press { point, normal, speed: SPEED * height });
                trial.play_for(&mut pressed, AFTERMATH)?;
            }
        }
        Disturbance::UpChanges => {
            for axis in [right, -right, forward] {
                tilt(trial, player, Quat::from_axis_angle(axis, TILT) * up)?;
            }
        }
        Disturbance::CapsuleChanges => {
            config.body.capsule = Capsule::new(GROWTH * body.capsule.radius, GROWTH * height);
            config.climb.upright_collider ^= true;
            player.character.set_config(config).map_err(Flaw::Refused)?;
        }
        Disturbance::OriginShifts => {
            player.stage.pose.position = SHIFT * height;
            player.character.shift_origin(SHIFT * height).map_err(Flaw::Refused)?;
            player.output = player.character.output();
            keep_up(trial, &mut player, still, true)?;
        }
        Disturbance::Rollback => roll_back(trial, &mut player)?,
        Disturbance::Hitch => {
            [MAX_DT, BLINK, MAX_DT].into_iter().try_for_each(|dt| {
                let input = trial.input(&player);
                trial.step(&mut player, &input, dt)
            })?;
        }
        Disturbance::LyingHost => return lie(trial, player),
        Disturbance::StaminaRunsOut => {
            config.climb.stamina.enabled = true;
            player.character.set_config(config).and(player.character.set_stamina(0.0)).map_err(Flaw::Refused)?;
            exhaust(trial, &mut player)?;
        }
    }
    trial.play_for(&mut player, AFTERMATH)
}

/// An impulse that is withstood, and then one with `let_go`, along the first of `ways` that has room for it.
fn knock_off<M: Maneuver>(
    trial: &mut MoveTrial<M>,
    player: &mut Player<M::State>,
    ways: [Vec3; 5],
) -> Result<(), Flaw> {
    let (body, input) = (player.output.body, trial.input(player));
    let (speed, has_room) = (IMPULSE * body.capsule.height, |way: &Vec3| {
        player.sweep(0.0, *way, body.capsule.radius + IMPULSE * body.capsule.height * DT) == Sweep::Clear
    });
    let way = ways.into_iter().find(has_room);
    let (mut shaken, impulse) = (*player, way.unwrap_or(body.up) * speed);
    trial.step(&mut shaken, &input.with_impulse(impulse), DT)?;
    trial.play_for(&mut shaken, AFTERMATH)?;

    trial.step(player, &input.with_impulse(impulse).with_let_go(true), DT)?;
    let has_left =
        |way: Vec3| player.output.body.velocity.dot(way) >= IMPULSE_KEPT * speed + body.velocity.dot(way).min(0.0);
    Flaw::ImpulseLost.unless(player.is_released() && way.is_none_or(has_left))
}

/// A press that the move has no use for must give a jump, if the move ends on the ground while the buffer lasts.
fn press_jump<M: Maneuver>(trial: &mut MoveTrial<M>, mut player: Player<M::State>) -> Result<(), Flaw> {
    let (mut unpressed, mut is_owed, mut has_told) = (player, false, false);
    let buffered = (player.character.config().mover.jump_buffer / DT) as u32;
    for frame in 0..AFTERMATH {
        let input = trial.input(&player);
        trial.step(&mut player, &input.with_jump(input.jump || frame == 0), DT)?;
        trial.play(&mut unpressed)?;
        is_owed |= frame + 1 < buffered && unpressed.output.mode == Mode::Ground;
        has_told |= player.center() != unpressed.center() || player.has(Event::Jumped);
    }
    Flaw::PressLost.unless(has_told || !is_owed)
}

/// If it `must`, the move takes the same path through the world as it does where that is `still`.
fn keep_up<'a, M: Maneuver>(
    trial: &mut MoveTrial<M>,
    player: &mut Player<'a, M::State>,
    mut still: Player<'a, M::State>,
    must: bool,
) -> Result<(), Flaw> {
    let mut frames_apart = 0;
    for _ in 0..AFTERMATH {
        trial.play(player).and(trial.play(&mut still))?;
        if !must || !trial.is_running(&still) {
            break;
        }
        frames_apart += u32::from(!trial.is_running(player));
        let is_near = player.local_center().distance(still.center()) <= STRAY * still.output.body.capsule.height;
        Flaw::LeftBehind.unless(is_near && frames_apart <= 1)?;
    }
    Ok(())
}

/// Turns up, and lets go while the move is still turning to it.
fn tilt<M: Maneuver>(trial: &mut MoveTrial<M>, mut player: Player<M::State>, up: Vec3) -> Result<(), Flaw> {
    player.character.set_up(up).map_err(Flaw::Refused)?;
    trial.play(&mut player)?;
    let input = trial.input(&player).with_let_go(true);
    trial.step(&mut player, &input, DT)?;
    (0..AFTERMATH).try_for_each(|_| {
        trial.play(&mut player)?;
        let head = player.output.root.rotation * player.character.config().body.axes.up();
        Flaw::NotUpright.unless(player.character.climber().has_body() || angle_between(head, up) < degrees(1.0))
    })
}

/// Plays each frame and the next, goes back, and plays both again.
fn roll_back<M: Maneuver>(trial: &mut MoveTrial<M>, player: &mut Player<M::State>) -> Result<(), Flaw> {
    for _ in 0..AFTERMATH {
        let (mut first, mut second) = (*player, *player);
        trial.play_for(&mut first, 2).and(trial.play_for(&mut second, 2))?;
        Flaw::Diverged.unless(first.output == second.output && first.character == second.character)?;
        trial.play(player)?;
    }
    Ok(())
}

fn lie<M: Maneuver>(trial: &mut MoveTrial<M>, mut player: Player<M::State>) -> Result<(), Flaw> {
    let (mut fooled, input) = (player, trial.input(&player));
    fooled.stage.lie = Some(Lie::NotANumber);
    if trial.update(&mut fooled, &input, DT).is_err() {
        fooled.stage.lie = None;
        trial.play(&mut fooled).and(trial.play(&mut player))?;
        Flaw::Diverged.unless(fooled.output == player.output)?;
    }
    // Nothing can be expected of such a world, but that the frames end, and with numbers.
    fooled.stage.lie = Some(Lie::Nonsense);
    (0..AFTERMATH).try_for_each(|_| {
        let input = trial.input(&fooled);
        trial.update(&mut fooled, &input, DT).map_err(Flaw::Refused)
    })
}

/// A move that ends for want of stamina must not start again with none.
fn exhaust<M: Maneuver>(trial: &mut MoveTrial<M>, player: &mut Player<M::State>) -> Result<(), Flaw> {
    let mut is_spent = false;
    for _ in 0..AFTERMATH {
        trial.play(player)?;
        is_spent = (is_spent || player.has(Event::Exhausted)) && player.output.climb.stamina == 0.0;
        Flaw::Tireless.unless(!is_spent || !trial.is_running(player))?;
    }
    Ok(())
}
