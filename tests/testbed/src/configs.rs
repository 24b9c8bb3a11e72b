//! Random but realistic configs. `tests/suite/src/bad_input.rs` tests the extremes of each range.

use crate::Random;
use clamber::{Capsule, CharacterConfig, Entry, Travel};
use fastrand::Rng;

/// A valid config for a body 1.3 to 2.2 m tall. Its speeds, steps and turn rates are within what the audit allows.
pub fn random(seed: u64) -> CharacterConfig {
    let rng = &mut Rng::with_seed(seed);
    let size = rng.between(0.72, 1.22);
    let mut config = CharacterConfig::default().scaled(size);
    let CharacterConfig { body, mover, turn, climb, travel, .. } = &mut config;

    body.capsule = Capsule::new(body.capsule.radius * rng.between(0.8, 1.3), body.capsule.height);
    body.skin = body.capsule.radius * rng.between(0.03, 0.12);
    (body.gravity, body.walkable_angle) = (rng.between(9.0, 35.0), rng.between(0.55, 1.3));
    (body.step_height, body.snap_distance) = (rng.between(-0.05, 0.45).max(0.0), rng.between(0.15, 0.5));

    mover.run_speed = rng.between(2.0, 6.0);
    mover.sprint_speed = rng.between(mover.run_speed, 7.0);
    [mover.acceleration, mover.braking] = [(); 2].map(|()| rng.between(8.0, 80.0));
    (mover.air_acceleration, mover.jump_height) = (rng.between(0.0, 25.0), rng.between(0.6, 1.8));
    mover.jump_cut = rng.between(-0.5, 0.8).max(0.0);
    mover.slide_speed = rng.bool().then(|| rng.between(2.0, 12.0));
    *travel = if rng.bool() { Travel::AlongFacing } else { Travel::AlongInput };
    [turn.rate, turn.fast_rate, turn.air_rate] = [(); 3].map(|()| rng.between(250.0, 1000.0).to_radians());
    turn.half_life = rng.between(0.0, 0.1);

    climb.max_speed = rng.between(7.0, 9.0);
    climb.upright_collider = rng.u8(..4) == 0;
    (climb.entry.dwell, climb.entry.regrab_delay) = (rng.between(0.0, 0.3), rng.between(0.15, 0.6));
    climb.entry.hang = if rng.bool() { Entry::OnRequest } else { Entry::Automatic };
    // Keep enter_angle <= walkable_angle, as the settings' documentation asks.
    climb.wall.enter_angle =
        if rng.bool() { body.walkable_angle } else { body.walkable_angle.min(climb.wall.enter_angle) };
    climb.wall.leave_angle = climb.wall.enter_angle - rng.between(0.05, 0.15);
    (climb.wall.max_angle, climb.wall.speed) = (rng.between(110.0, 170.0).to_radians(), rng.between(0.8, 2.5));
    (climb.wall.standoff, climb.wall.bump_height) = (rng.between(0.02, 0.12), rng.between(0.05, 0.2));
    climb.wall.leap_distance *= rng.between(0.5, 1.3);
    climb.ledge.mantle_height *= rng.between(0.8, 1.15);
    climb.ledge.vault_depth *= rng.between(0.5, 1.8);
    climb.ledge.top_out_time = rng.between(0.4, 1.3);
    climb.stamina.enabled = rng.u8(..3) == 0;
    (climb.swim.float_share, climb.swim.drag_half_life) = (rng.between(0.6, 0.9), rng.between(0.08, 0.4));
    (climb.wall_run.run, climb.wall_run.slide) = (rng.u8(..4) > 0, rng.u8(..4) > 0);
    (climb.wall_run.duration, climb.wall_run.gravity_share) = (rng.between(0.5, 3.0), rng.between(0.0, 0.15));
    climb.wall_run.min_speed = rng.between(0.5, 0.9) * mover.run_speed;
    climb.wall_run.max_fall_speed = rng.between(3.0, 6.0);
    config
}

#[test]
fn every_draw_is_valid() {
    (0..1000).for_each(|seed| assert_eq!(random(seed).validate(), Ok(()), "seed {seed}"));
}
