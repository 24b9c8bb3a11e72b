//! Ice and mud, wind and impulses, and sliding down what is too steep.

use super::{always, count, range};
use crate::{Level, Piece, Setup, assert_near};
use clamber::{Allows, CharacterInput, Event, Mode, Vec3};
use std::f32::consts::LN_2;

fn floor_with(friction: f32) -> Level {
    Level::new([Piece::floor(60.0).with_friction(friction)])
}

pub fn ice_lengthens_a_stop_and_mud_slows_a_run(setup: Setup) {
    for hz in [30.0, 144.0] {
        let mut rig = setup.at(hz).spawn(floor_with(0.1), Vec3::ZERO);
        assert_near!(rig.play("1:w").last().unwrap().output.speed / setup.space.scale, 3.0, 0.01);
        rig.play("1:w");
        let start = rig.now.feet.z;
        rig.play("2:-");
        assert_near!(start - rig.now.feet.z, 4.0 * 4.0 / (2.0 * 3.0), 0.01);

        let mut rig = setup.at(hz).spawn(floor_with(2.0), Vec3::ZERO);
        rig.play("1:w");
        assert_near!(rig.now.velocity.z, -2.0, 0.01);
    }
}

pub fn ice_skids_in_a_turn_and_slips_down_a_slope(setup: Setup) {
    let mut rig = setup.spawn(floor_with(0.05), Vec3::ZERO);
    rig.play("3:w 0.4:d");
    assert!(rig.now.facing.x > 0.99 && rig.now.velocity.z < -3.0, "{}", rig.now.velocity);

    // The horizontal acceleration is g sin θ cos θ = 8.66 at 30 degrees, less what friction takes.
    for (friction, acceleration) in [(0.1, 8.66 * 0.9 - 3.0), (0.5, 0.0)] {
        let slope = Piece::slope(Vec3::ZERO, 30.0, 20.0).with_friction(friction);
        let mut rig = setup.spawn(Level::new([slope]), [0.0, 10.0 * 30f32.to_radians().tan() + 0.1, -10.0]);
        assert!(always(&rig.play("1:-"), Mode::Ground));
        assert_near!(rig.now.velocity.z, acceleration, 0.02);
    }
}

pub fn wind_drifts_the_body_whatever_the_stick_does(setup: Setup) {
    let (wind, drift) = (CharacterInput::default().with_force(Vec3::X * 10.0), 10.0 * 0.1 / LN_2);
    for (hz, movement) in [(30.0, Vec3::ZERO), (240.0, Vec3::ZERO), (60.0, Vec3::NEG_Z), (60.0, Vec3::NEG_X)] {
        let mut rig =
            setup.at(hz).spawn(Level::on_floor([Piece::block([9.0, 0.0, -1.0], [10.0, 3.0, 1.0])]), Vec3::ZERO);
        rig.run(2.0, wind.with_movement(movement));
        assert_near!(rig.now.velocity.distance(movement * 4.0 + Vec3::X * drift), 0.0, 0.01);
        if movement == Vec3::ZERO {
            assert_near!(rig.now.feet.x, drift * (2.0 - 0.1 / LN_2), 0.01);
            rig.run(6.0, wind);
            assert_near!(rig.now.feet.x - 8.68 + rig.now.velocity.length(), 0.0, 0.01);
        }
        rig.play("2:-");
        assert_near!(rig.now.velocity.length(), 0.0, 1e-3);
    }
}

pub fn a_run_and_a_wind_that_oppose_each_other_at_a_wall_do_not_bounce(setup: Setup) {
    let (stick, facing_away) = (CharacterInput::default().with_movement(Vec3::NEG_Z), Vec3::Z * 0.2);
    // The drift is force x 0.1 / ln 2 = 2.2 m/s: less than a run at the wall, and more than a stroll away from it.
    let inputs = [stick.with_force(Vec3::Z * 15.0), stick.with_movement(facing_away).with_force(Vec3::NEG_Z * 15.0)];
    for (hz, input) in [30.0, 60.0, 240.0].into_iter().flat_map(|hz| inputs.map(|input| (hz, input))) {
        let wall = Piece::wall(9.0, 2.0).allowing(Allows::STAND);
        let mut rig = setup.at(hz).spawn(Level::on_floor([wall]), Vec3::ZERO);
        rig.run(2.0, input);
        let frames = rig.run(1.0, input);
        let (nearest, furthest) = range(&frames, |frame| frame.feet.z);
        assert!(nearest > -0.685 && furthest < -0.678, "{hz} Hz: from {nearest} to {furthest}");
        // A step too short to touch the wall keeps what the wind gave it in that step.
        assert!(range(&frames, |frame| frame.velocity.length()).1 < if hz > 60.0 { 15.0 / hz } else { 0.01 });
    }
}

pub fn an_updraught_lifts_only_what_it_outweighs(setup: Setup) {
    for (force, height) in [(15.0, 0.0), (26.0, 0.5 * 6.0)] {
        let mut rig = setup.spawn(Level::on_floor([]), Vec3::ZERO);
        rig.run(1.0, CharacterInput::default().with_force(Vec3::Y * force));
        assert_near!(rig.now.feet.y, height, 0.01);
    }
}

pub fn steering_does_not_turn_a_knock_back(setup: Setup) {
    let stick = CharacterInput::default().with_movement(Vec3::X);
    for (hz, impulse) in [(30.0, Vec3::Z), (60.0, Vec3::Z), (144.0, Vec3::NEG_Z)] {
        let mut rig = setup.at(hz).spawn(Level::on_floor([]), Vec3::ZERO);
        rig.step(&stick.with_impulse(impulse * 10.0));
        let frames = rig.run(0.6, stick);
        assert!(range(&frames, |frame| frame.feet.x).0 >= -1e-3 && rig.now.feet.x > 1.2, "{rig:?}");
        // Braking alone takes 10² / (2 × 30) = 1.67, and the start of the run is toward -Z.
        assert!((1.4..2.1).contains(&rig.now.feet.dot(impulse)), "{rig:?}");
    }
}

pub fn a_released_jump_is_cut_short_only_if_the_config_says_so(setup: Setup) {
    // After 0.1 s it has risen 0.532, at 4.32 m/s, and half of that speed is a quarter of the rest.
    for (cut, script, apex) in [(0.0, "0.1:j 1:-", 1.0), (0.5, "1:j", 1.0), (0.5, "0.1:j 1:-", 0.532 + 0.468 / 4.0)] {
        for hz in [30.0, 240.0] {
            let mut rig =
                setup.at(hz).with(|config| config.mover.jump_cut = cut).spawn(Level::on_floor([]), Vec3::ZERO);
            assert_near!(range(&rig.play(script), |frame| frame.feet.y).1, apex, 0.005, "{script} at {hz} Hz");
        }
    }
    let mut rig = setup.with(|config| config.mover.jump_cut = 0.5).spawn(Level::on_floor([]), Vec3::ZERO);
    rig.step(&CharacterInput::default().with_impulse(Vec3::Y * 10.0));
    assert_near!(range(&rig.play("1:-"), |frame| frame.feet.y).1, 2.5, 0.01, "an impulse is no jump");
}

pub fn a_steep_slope_is_slid_down_and_steered_across(setup: Setup) {
    let (level, sine) = (Level::on_floor([Piece::slope(Vec3::ZERO, 60.0, 40.0)]), 60f32.to_radians().sin());
    let start = [0.0, 15.0 * 60f32.to_radians().tan() + 0.35, -15.0];
    for (hz, slide_speed) in [30.0, 240.0].into_iter().flat_map(|hz| [(hz, None), (hz, Some(5.0))]) {
        let setup = setup.walking_only().at(hz).with(|config| config.mover.slide_speed = slide_speed);
        let mut rig = setup.spawn(level.clone(), start);
        rig.play("0.4:-");
        assert!(rig.play("0.6:-").iter().all(|frame| frame.mode == Mode::Air && frame.output.slide.is_some()));
        assert_near!(rig.now.velocity.length(), slide_speed.unwrap_or(20.0 * sine), 0.1, "at {hz} Hz");
        let normal = setup.space.scene_direction(rig.now.output.slide.unwrap().normal);
        assert_near!(normal.distance(Vec3::new(0.0, 0.5, sine)), 0.0, 1e-3);

        rig.play("0.5:d");
        assert!(rig.now.velocity.x > 1.0 && rig.now.output.slide.is_some(), "{rig:?}");
        if slide_speed.is_some() {
            assert_near!(rig.now.velocity.x, 4.0, 0.01);
            rig.play("1:w");
            assert_near!(rig.now.velocity.y, -5.0 * sine, 0.01, "the stick does not hold it up");
        }
        rig.until_mode("9:-", Mode::Ground);
        assert_eq!(rig.now.output.slide, None);
    }
}

pub fn stepping_off_a_cliff_is_no_slide(setup: Setup) {
    for stick in [0.1, 0.3, 1.0] {
        let mut rig = setup.spawn(Level::on_floor([Piece::block([-2.0, 0.0, -0.2], [2.0, 3.0, 2.0])]), [0.0, 3.0, 0.0]);
        let frames = rig.run(2.5, CharacterInput::default().with_movement(Vec3::NEG_Z * stick));
        assert!(
            count(&frames, Event::LeftGround) == 1 && frames.iter().all(|frame| frame.output.slide.is_none()),
            "at {stick}"
        );
    }
}
