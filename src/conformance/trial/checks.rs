//! Applies each disturbance, and checks the outcome. Lengths are in body heights, to suit any units.

use super::player::{DT, MoveTrial, Player};
use super::verdict::{Disturbance, Flaw};
use super::world::{Crusher, Lie};
use crate::math::{angle_between, degrees, heading};
use crate::moves::Maneuver;
use crate::{Capsule, Event, MAX_DT, Mode, Quat, Sweep, Vec3};

/// The frames that are played after a disturbance: enough to come upright, and to take hold again.
const FOLLOW_UP_FRAMES: u32 = 60;
/// In body heights a second: about 8 m/s.
const IMPULSE: f32 = 4.5;
/// The fraction of an impulse that must be left after a frame of gravity and drag.
const IMPULSE_KEPT: f32 = 0.8;
/// The speed of the world, and of a wall that closes in, in body heights a second: about 2 m/s.
const SPEED: f32 = 1.1;
/// The world's spin, in radians a second.
const SPIN: f32 = 0.7;
/// How far a carried body may drift from its path in a static world. It allows for one frame's difference in timing.
const MAX_DRIFT: f32 = 0.08;
/// How far the origin is moved along each axis.
const SHIFT: Vec3 = Vec3::new(16.0, -8.0, 32.0);
const TILT: f32 = degrees(20.0);
const GROWTH: f32 = 1.15;
/// The shortest frame that is tried: 10,000 Hz.
const SHORTEST_DT: f32 = 1e-4;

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
            player.world.velocity = (right + 0.3 * (up - forward)) * (SPEED * height);
            expect_same_path(trial, &mut player, still, is_held)?;
        }
        Disturbance::SurfaceTurns => {
            (player.world.spin, player.world.pivot) = (up * SPIN, player.center() + forward * height);
            expect_same_path(trial, &mut player, still, is_held)?;
        }
        Disturbance::SurfaceVanishes => {
            player.world.is_gone = true;
            trial.play(&mut player)?;
            Flaw::HeldNothing.unless(!is_held || player.is_released())?;
        }
        Disturbance::SurfaceClosesIn => {
            for normal in [forward, right, -forward] {
                let mut crushed = player;
                let point = player.center() - normal * (0.5 * height);
                crushed.world.crusher = Some(Crusher { point, normal, speed: SPEED * height });
                trial.play_for(&mut crushed, FOLLOW_UP_FRAMES)?;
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
            player.world.pose.position = SHIFT * height;
            player.character.shift_origin(SHIFT * height).map_err(Flaw::Refused)?;
            player.output = player.character.output();
            expect_same_path(trial, &mut player, still, true)?;
        }
        Disturbance::Rollback => roll_back(trial, &mut player)?,
        Disturbance::Hitch => {
            [MAX_DT, SHORTEST_DT, MAX_DT].into_iter().try_for_each(|dt| {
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
    trial.play_for(&mut player, FOLLOW_UP_FRAMES)
}

/// Applies an impulse alone, and then with `let_go`, along the first of `directions` that is unobstructed.
fn knock_off<M: Maneuver>(
    trial: &mut MoveTrial<M>,
    player: &mut Player<M::State>,
    directions: [Vec3; 5],
) -> Result<(), Flaw> {
    let (body, input) = (player.output.body, trial.input(player));
    let (speed, has_room) = (IMPULSE * body.capsule.height, |direction: &Vec3| {
        player.sweep(0.0, *direction, body.capsule.radius + IMPULSE * body.capsule.height * DT) == Sweep::Clear
    });
    let direction = directions.into_iter().find(has_room);
    let (mut shaken, impulse) = (*player, direction.unwrap_or(body.up) * speed);
    trial.step(&mut shaken, &input.with_impulse(impulse), DT)?;
    trial.play_for(&mut shaken, FOLLOW_UP_FRAMES)?;

    trial.step(player, &input.with_impulse(impulse).with_let_go(true), DT)?;
    let has_left = |direction: Vec3| {
        player.output.body.velocity.dot(direction) >= IMPULSE_KEPT * speed + body.velocity.dot(direction).min(0.0)
    };
    Flaw::ImpulseLost.unless(player.is_released() && direction.is_none_or(has_left))
}

/// A jump press that the move does not consume must give a jump, if the move ends on the ground within the jump buffer.
fn press_jump<M: Maneuver>(trial: &mut MoveTrial<M>, mut player: Player<M::State>) -> Result<(), Flaw> {
    let (mut unpressed, mut is_jump_expected, mut had_effect) = (player, false, false);
    let buffered = (player.character.config().mover.jump_buffer / DT) as u32;
    for frame in 0..FOLLOW_UP_FRAMES {
        let input = trial.input(&player);
        trial.step(&mut player, &input.with_jump(input.jump || frame == 0), DT)?;
        trial.play(&mut unpressed)?;
        is_jump_expected |= frame + 1 < buffered && unpressed.output.mode == Mode::Ground;
        had_effect |= player.center() != unpressed.center() || player.has(Event::Jumped);
    }
    Flaw::PressLost.unless(had_effect || !is_jump_expected)
}

/// If `must_match`, checks that the move follows the same path relative to the world as in the `still` run.
fn expect_same_path<'a, M: Maneuver>(
    trial: &mut MoveTrial<M>,
    player: &mut Player<'a, M::State>,
    mut still: Player<'a, M::State>,
    must_match: bool,
) -> Result<(), Flaw> {
    let mut frames_apart = 0;
    for _ in 0..FOLLOW_UP_FRAMES {
        trial.play(player).and(trial.play(&mut still))?;
        if !must_match || !trial.is_running(&still) {
            break;
        }
        frames_apart += u32::from(!trial.is_running(player));
        let is_near = player.local_center().distance(still.center()) <= MAX_DRIFT * still.output.body.capsule.height;
        Flaw::LeftBehind.unless(is_near && frames_apart <= 1)?;
    }
    Ok(())
}

/// Changes the up direction, and lets go while the move is still rotating to it.
fn tilt<M: Maneuver>(trial: &mut MoveTrial<M>, mut player: Player<M::State>, up: Vec3) -> Result<(), Flaw> {
    player.character.set_up(up).map_err(Flaw::Refused)?;
    trial.play(&mut player)?;
    let input = trial.input(&player).with_let_go(true);
    trial.step(&mut player, &input, DT)?;
    (0..FOLLOW_UP_FRAMES).try_for_each(|_| {
        trial.play(&mut player)?;
        let head = player.output.root.rotation * player.character.config().body.axes.up();
        Flaw::NotUpright.unless(player.character.climber().has_body() || angle_between(head, up) < degrees(1.0))
    })
}

/// Plays each frame and the next, goes back, and plays both again.
fn roll_back<M: Maneuver>(trial: &mut MoveTrial<M>, player: &mut Player<M::State>) -> Result<(), Flaw> {
    for _ in 0..FOLLOW_UP_FRAMES {
        let (mut first, mut second) = (*player, *player);
        trial.play_for(&mut first, 2).and(trial.play_for(&mut second, 2))?;
        Flaw::Diverged.unless(first.output == second.output && first.character == second.character)?;
        trial.play(player)?;
    }
    Ok(())
}

fn lie<M: Maneuver>(trial: &mut MoveTrial<M>, mut player: Player<M::State>) -> Result<(), Flaw> {
    let (mut fooled, input) = (player, trial.input(&player));
    fooled.world.lie = Some(Lie::NotANumber);
    if trial.update(&mut fooled, &input, DT).is_err() {
        fooled.world.lie = None;
        trial.play(&mut fooled).and(trial.play(&mut player))?;
        Flaw::Diverged.unless(fooled.output == player.output)?;
    }
    // In such a world, only require that each frame terminates with finite results.
    fooled.world.lie = Some(Lie::Nonsense);
    (0..FOLLOW_UP_FRAMES).try_for_each(|_| {
        let input = trial.input(&fooled);
        trial.update(&mut fooled, &input, DT).map_err(Flaw::Refused)
    })
}

/// A move that ends for want of stamina must not start again with none.
fn exhaust<M: Maneuver>(trial: &mut MoveTrial<M>, player: &mut Player<M::State>) -> Result<(), Flaw> {
    let mut is_spent = false;
    for _ in 0..FOLLOW_UP_FRAMES {
        trial.play(player)?;
        is_spent = (is_spent || player.has(Event::Exhausted)) && player.output.climb.stamina == 0.0;
        Flaw::Tireless.unless(!is_spent || !trial.is_running(player))?;
    }
    Ok(())
}
