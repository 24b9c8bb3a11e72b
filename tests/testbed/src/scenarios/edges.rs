//! Walking at the limits: thin steep things, low kerbs, steep jumps and narrow ways.

use super::{always, count, range};
use crate::generated::pillar;
use crate::hazards::{card, wedge};
use crate::level::stairs;
use crate::{Level, Piece, Setup, assert_near};
use clamber::{CharacterInput, Event, Facing, Mode, Vec3};

pub fn thin_steep_things_give_no_height(setup: Setup) {
    let leaning = |piece: Piece, degrees: f32| piece.turned(Vec3::ZERO, Vec3::X, degrees - 90.0).shifted(Vec3::NEG_Z);
    for degrees in [60.0, 70.0, 80.0] {
        let edge_on = card(2.0, 6.0).turned(Vec3::ZERO, Vec3::Y, 90.0).shifted(Vec3::NEG_Z);
        let things = [
            wedge(degrees, 1.349),
            wedge(degrees, 0.1),
            leaning(pillar(0.02, 6.0, 6), degrees),
            leaning(edge_on, degrees),
        ];
        for (thing, x) in things.into_iter().flat_map(|thing| [0.0, 0.03, 0.1, 0.2].map(|x| (thing.clone(), x))) {
            for (hz, script) in [(30.0, "1:wr"), (60.0, "1.5:w"), (240.0, "1:w")] {
                let frames =
                    setup.walking_only().at(hz).spawn(Level::on_floor([thing.clone()]), [x, 0.0, 0.0]).play(script);
                assert_near!(range(&frames, |frame| frame.feet.y).1, 0.0, 2e-3, "at {degrees}, from {x}, at {hz} Hz");
            }
        }
    }
}

pub fn stairs_as_steep_as_a_ladder_are_not_walked(setup: Setup) {
    for (rise, tread, top) in [(0.38, 0.12, 0.38), (0.3, 0.13, 3.0)] {
        let mut rig = setup.walking_only().spawn(Level::on_floor(stairs(10, rise, tread, 9.0)), Vec3::ZERO);
        let highest = range(&rig.play("2:w"), |frame| frame.feet.y).1;
        assert!(highest < top + 2e-3 && (top < 3.0 || highest > top - 2e-3), "{highest} up {rise} by {tread}");
    }
    let (ramp, top) =
        (Piece::slope(Vec3::NEG_Z, 45.0, 2f32.sqrt()), Piece::block([-8.0, 0.0, -20.0], [8.0, 1.25, -2.0]));
    let mut rig = setup.walking_only().spawn(Level::on_floor([ramp, top]), Vec3::ZERO);
    rig.play("2:w");
    assert_near!(rig.now.feet.y, 1.25, 2e-3, "a ramp that ends in a riser is no ladder");
}

pub fn very_steep_ground_is_no_faster_than_steep_ground(setup: Setup) {
    let setup = setup.walking_only().with(|config| config.body.walkable_angle = 1.2);
    let mut rig = setup.spawn(Level::on_floor([Piece::slope(Vec3::NEG_Z, 68.0, 40.0)]), Vec3::ZERO);
    for script in ["2:wr", "0.9:sr"] {
        let frames = rig.play(script);
        let [.., before, now] = &frames[..] else { unreachable!() };
        for speed in [now.feet.distance(before.feet) * setup.hz, now.velocity.length()] {
            assert_near!(speed, 6.5 / 52f32.to_radians().cos(), 0.02, "with {script}");
        }
    }
}

pub fn a_low_thin_rail_is_still_stepped_over(setup: Setup) {
    for rail in [card(8.0, 0.3).shifted(Vec3::NEG_Z), Piece::block([-4.0, 0.27, -1.02], [4.0, 0.3, -1.0])] {
        let mut rig = setup.walking_only().spawn(Level::on_floor([rail]), Vec3::ZERO);
        rig.play("1.5:w");
        assert!(rig.now.feet.z < -4.0 && rig.now.mode == Mode::Ground, "{rig:?}");
    }
}

pub fn the_step_height_holds_even_when_it_is_low(setup: Setup) {
    for (step, kerb) in
        [0.0, 0.03, 0.07].into_iter().flat_map(|step| [0.0, 0.025, 0.04, 0.1].map(|more| (step, step + more)))
    {
        for (hz, script) in [(30.0, "1:wr"), (60.0, "1:wd"), (240.0, "1:w")] {
            let setup = setup.walking_only().at(hz).with(|config| config.body.step_height = step);
            let mut rig =
                setup.spawn(Level::on_floor([Piece::block([-9.0, -0.5, -9.0], [9.0, kerb, -1.0])]), Vec3::ZERO);
            assert!(always(&rig.play(script), Mode::Ground));
            assert_near!(rig.now.feet.y, if kerb > step { 0.0 } else { kerb }, 2e-3, "{kerb} with {step} at {hz} Hz");
        }
    }
    let mut rig = (setup.walking_only().with(|config| config.body.step_height = 0.0))
        .spawn(Level::on_floor([Piece::slope(Vec3::NEG_Z, 45.0, 9.0)]), Vec3::ZERO);
    rig.play("1:w");
    assert!(rig.now.feet.y > 2.5, "a slope is no step: {rig:?}");
}

pub fn a_jump_up_a_slope_clears_it_as_it_does_level_ground(setup: Setup) {
    for (degrees, hz) in [(10.0, 60.0), (30.0, 30.0), (44.0, 60.0), (49.0, 144.0)] {
        let mut rig = setup.at(hz).spawn(Level::on_floor([Piece::slope(Vec3::NEG_Z, degrees, 40.0)]), Vec3::ZERO);
        rig.play("1:wr");
        let over_slope = |frame: &crate::Sample| frame.feet.y + frame.feet.z * f32::tan(degrees.to_radians());
        let start = over_slope(&rig.now);
        assert_near!(range(&rig.play("1:wrj"), over_slope).1 - start, 1.0, 0.02, "at {degrees}");
    }
}

pub fn a_kerb_is_no_launch_ramp(setup: Setup) {
    for frames in 8..30 {
        let mut rig = setup.spawn(Level::on_floor(stairs(1, 0.1, 0.3, 20.0)), Vec3::ZERO);
        rig.run(frames as f32 / setup.hz, CharacterInput::default().with_movement(Vec3::NEG_Z).with_sprint(true));
        // At most the kerb's own height is gained in the time to the apex, which adds twice that to the jump.
        assert!(range(&rig.play("1:wrj"), |frame| frame.feet.y).1 < 1.31, "after {frames} frames");
    }
}

pub fn a_reversal_does_not_swing_the_body_off_a_beam(setup: Setup) {
    for (width, hz, run) in [(0.6, 60.0, ""), (0.6, 30.0, "r"), (0.2, 144.0, ""), (1.0, 60.0, "r")] {
        let beam = Piece::block([-0.5 * width, 2.8, -20.0], [0.5 * width, 3.0, 20.0]);
        let mut rig = setup.at(hz).spawn(Level::on_floor([beam]), [0.0, 3.0, 0.0]);
        let frames = rig.play(&format!("1:w{run} 1.5:s{run} 1:w{run} 1:s{run}"));
        assert!(always(&frames, Mode::Ground) && rig.now.velocity.z > 3.9, "{width} wide: {rig:?}");
        assert_near!(range(&frames, |frame| frame.feet.y).0, 3.0, 0.015, "{width} wide");
        assert_eq!(count(&rig.play("0.5:d"), Event::LeftGround), 1, "the player can still step off");
    }
}

pub fn a_turning_floor_gives_a_turn_in_place_each_time_the_camera_is_far_off(setup: Setup) {
    for (hz, rate) in [(60.0, 24.0f32), (30.0, -24.0), (144.0, 60.0)] {
        let disc = pillar(5.0, 1.0, 16).shifted(Vec3::NEG_Y).spinning(rate.to_radians());
        let looking = CharacterInput::default().with_facing(Facing::Camera).with_look(Vec3::NEG_Z);
        let frames = setup.at(hz).spawn(Level::new([disc]), Vec3::ZERO).run(15.0, looking);
        let turns: Vec<_> = frames
            .chunk_by(|one, other| one.output.turn.turning_in_place == other.output.turn.turning_in_place)
            .collect();
        let turns: Vec<_> = turns.into_iter().filter(|run| run[0].output.turn.turning_in_place).collect();
        // Each cycle is 60 degrees of drift, the delay of 0.25 s, and a turn of about half a second.
        assert_near!(turns.len() as f32, 15.0 / (60.0 / rate.abs() + 0.25 + 0.5), 1.0, "at {rate}");
        assert!(turns.iter().all(|turn| turn.len() as f32 / hz < 0.8));
    }
}
