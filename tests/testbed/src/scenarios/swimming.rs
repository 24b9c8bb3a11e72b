//! Wading, floating, diving and getting out. The default body floats with its soles 0.78 × 1.8 under the surface.

use super::{always, count, range};
use crate::level::stairs;
use crate::rig::modes;
use crate::yard::plank;
use crate::{Level, Piece, Setup, assert_near};
use clamber::Mode::{Air, Climb, Ground, Ladder, Mantle, Swim};
use clamber::{Allows, CharacterInput, Event, Move, Vec3};
use std::f32::consts::TAU;

const DRAUGHT: f32 = 1.404;

/// Water `depth` deep over the floor, as piece 0.
fn flooded(depth: f32, pieces: impl IntoIterator<Item = Piece>) -> Level {
    Level::on_floor([Piece::water([-30.0, 0.0, -30.0], [30.0, depth, 30.0])].into_iter().chain(pieces))
}

pub fn shallow_water_is_waded_more_slowly(setup: Setup) {
    for depth in [0.5, 1.3] {
        let mut rig = setup.spawn(flooded(depth, []), Vec3::ZERO);
        assert!(always(&rig.play("1:w"), Ground));
        assert_near!(-rig.now.velocity.z, 4.0 * (1.0 - 0.55 * depth / DRAUGHT), 0.01);
        assert_near!(rig.now.output.climb.water_depth / setup.space.scale, depth, 0.005);
    }
}

pub fn a_fall_into_water_comes_up_once_and_lies_still(setup: Setup) {
    for (hz, height) in [(20.0, 30.0), (60.0, 9.0), (240.0, 15.0)] {
        let mut rig = setup.at(hz).spawn(flooded(8.0, []), [0.0, height, 0.0]);
        let frames = rig.play("15:-");
        assert_eq!((modes(&frames), count(&frames, Event::Began(Move::Swim))), (vec![Air, Swim], 1));
        let lowest = range(&frames, |frame| frame.feet.y).0;
        let rising: Vec<_> = frames.iter().map(|frame| frame.feet.y).skip_while(|&y| y > lowest).collect();
        assert!(rising.windows(2).all(|pair| pair[1] > pair[0] - 1e-4), "it bobs");
        assert_near!(rig.now.feet.y, 8.0 - DRAUGHT, 0.005);
    }
}

pub fn a_swimmer_strokes_dives_and_floats_back_up(setup: Setup) {
    for hz in [30.0, 144.0] {
        let mut rig = setup.at(hz).spawn(flooded(6.0, []), [0.0, 4.5, 0.0]);
        rig.play("2:-");
        for (hold, velocity) in [
            ("2:w", [0.0, 0.0, -2.0]),
            ("2:dr", [3.0, 0.0, 0.0]),
            ("1.5:k", [0.0, -2.0, 0.0]),
            ("3:k", [0.0; 3]),
            ("2:-", [0.0, 0.8, 0.0]),
            ("5:j", [0.0; 3]),
        ] {
            assert!(always(&rig.play(hold), Swim), "{hold}");
            assert_near!(rig.now.velocity.distance(velocity.into()), 0.0, 0.02, "{hold}");
        }
        assert_near!(rig.now.feet.y, 6.0 - DRAUGHT, 0.01);
        assert_near!(rig.now.facing.x, 1.0, 1e-3);
    }
}

pub fn a_current_or_a_moving_pool_takes_a_swimmer_along(setup: Setup) {
    let water = || Piece::water([-30.0, 0.0, -30.0], [30.0, 4.0, 30.0]);
    for water in [water().flowing([1.5, 0.0, 0.0]), water().moving([1.5, 0.0, 0.0])] {
        let mut rig = setup.spawn(Level::on_floor([water]), [0.0, 2.5, 0.0]);
        rig.play("2:-");
        let start = rig.now.feet;
        assert_near!(rig.play("2:-").last().unwrap().feet.x - start.x, 3.0, 0.02);
        rig.play("2:a");
        assert_near!(rig.now.velocity.x, 1.5 - 2.0, 0.01);
    }
}

pub fn a_beach_or_steps_are_walked_into_water_and_out(setup: Setup) {
    let beach = |degrees: f32| vec![Piece::slope([0.0, 0.0, -1.0], degrees, 30.0)];
    for pieces in [beach(10.0), beach(40.0), stairs(20, 0.2, 0.3, 9.0)] {
        let mut rig = setup.spawn(flooded(3.0, pieces), [0.0, 1.5, 1.0]);
        rig.play("0.5:-");
        assert_eq!(modes(&rig.until("12:w", |frame| frame.feet.y > 3.2)), [Swim, Ground]);
        assert_eq!(modes(&rig.until("12:s", |frame| frame.feet.z > 0.0)), [Ground, Swim]);
    }
}

pub fn a_bank_a_boat_or_a_wall_is_a_way_out(setup: Setup) {
    let boat = Piece::block([-9.0, 3.5, -5.0], [9.0, 4.5, -1.0]).moving([1.0, 0.0, 0.0]);
    let ways: [(_, f32, &[_]); 3] = [
        (Piece::wall(4.4, 6.0), 4.4, &[Swim, Mantle, Ground]),
        (boat, 4.5, &[Swim, Mantle, Ground]),
        (Piece::wall(7.0, 6.0), 7.0, &[Swim, Climb, Mantle, Ground]),
    ];
    for (piece, top, expected) in ways {
        let mut rig = setup.spawn(flooded(4.0, [piece]), [0.0, 2.5, 1.0]);
        rig.play("0.5:-");
        assert_eq!(modes(&rig.until_mode("8:w", Ground)), expected);
        assert_near!(rig.now.feet.y, top, 0.005);
    }
}

pub fn a_climb_goes_down_into_water(setup: Setup) {
    let mut rig = setup.spawn(flooded(4.0, [Piece::wall(9.0, 6.0)]), [0.0, 2.5, 1.0]);
    rig.until("8:w", |frame| frame.feet.y > 4.0);
    assert_eq!(modes(&rig.play("4:s")), [Climb, Swim]);
}

pub fn a_bank_that_gives_no_hold_keeps_the_swimmer_still(setup: Setup) {
    for degrees in [55.0, 75.0, 90.0] {
        let bank = Piece::slope([0.0, 0.0, -1.0], degrees, 30.0).allowing(Allows::STAND);
        let mut rig = setup.spawn(flooded(4.0, [bank]), [0.0, 2.5, 1.0]);
        rig.play("4:w");
        let frames = rig.play("2:w");
        assert!(always(&frames, Swim) && super::wander(&frames) < 0.005, "{degrees}");
        assert_near!(rig.now.feet.y, 4.0 - DRAUGHT, 0.01);
    }
}

pub fn drained_water_drops_the_swimmer_and_with_swimming_off_the_bed_is_walked(setup: Setup) {
    let mut rig = setup.spawn(flooded(4.0, []), [0.0, 2.5, 0.0]);
    rig.play("1:-");
    rig.remove(0);
    assert_eq!(modes(&rig.play("1:-")), [Air, Ground]);

    let mut rig = setup.with(|config| config.climb.swim.enabled = false).spawn(flooded(4.0, []), Vec3::ZERO);
    assert!(always(&rig.play("1:w"), Ground));
    assert_near!(rig.now.velocity.z, -4.0, 0.01);
}

pub fn a_crouch_changes_nothing_about_where_the_body_swims(setup: Setup) {
    for depth in [0.9, 1.35] {
        let mut rig = setup.spawn(flooded(depth, []), Vec3::ZERO);
        assert!(always(&rig.play("0.2:- 0.3:k 0.1:-"), Ground) && !rig.now.output.crouched, "{depth}");
    }
    let mut rig = setup.spawn(flooded(4.0, [Piece::wall(4.2, 6.0)]), [0.0, 4.2, -1.5]);
    rig.until_mode("3:sk", Swim);
    assert!(always(&rig.play("6:-"), Swim) && !rig.now.output.crouched);
    assert_near!(rig.now.feet.y, 4.0 - DRAUGHT, 0.01);
}

pub fn a_swimmer_with_the_stick_down_keeps_off_a_ladder(setup: Setup) {
    let mut rig = setup.spawn(flooded(4.0, [Piece::wall(6.0, 6.0), plank(0.0, 6.0)]), [0.0, 3.5, -0.5]);
    rig.until_mode("0.3:w", Ladder);
    let toward_it = CharacterInput::default().with_movement(Vec3::NEG_Z).with_wall_movement([0.0, -1.0]);
    assert_eq!(modes(&rig.run(6.0, toward_it)), [Ladder, Swim]);
}

pub fn stacked_volumes_are_one_column_of_water(setup: Setup) {
    for count in [16, 100] {
        let height = |layer: u8| 4.0 * f32::from(layer) / f32::from(count);
        let layers = (0..count).map(|layer| Piece::water([-9.0, height(layer), -9.0], [9.0, height(layer + 1), 9.0]));
        let mut rig = setup.spawn(Level::on_floor(layers), Vec3::ZERO);
        assert_near!(rig.play("0.01:-")[0].output.climb.water_depth / setup.space.scale, 4.0, 0.025);
        assert!(always(&rig.play("6:-"), Swim));
        assert_near!(rig.now.feet.y, 4.0 - DRAUGHT, 0.025);
    }
}

pub fn a_swimmer_rides_a_swell(setup: Setup) {
    for (hz, period) in [(20.0, 3.0), (60.0, 3.0), (144.0, 1.5)] {
        // Only the top metre of the water moves, and the volume that the body rides is under that.
        let crest = Piece::water([-9.0, 3.0, -9.0], [9.0, 4.0, 9.0]);
        let crest = crest.moving([0.0, 0.5 * TAU / period, 0.0]).back_and_forth(period);
        let mut rig = setup.at(hz).spawn(flooded(3.5, [crest]), [0.0, 2.5, 0.0]);
        rig.play("3:-");
        let frames = rig.play("6:-");
        let (least, most) = range(&frames, |frame| 4.0 + 0.5 * (TAU * frame.time as f32 / period).sin() - frame.feet.y);
        assert!(always(&frames, Swim) && least > DRAUGHT - 0.15 && most < DRAUGHT + 0.15, "{least} to {most}");
    }
}

pub fn a_long_fall_meets_the_water_before_the_bed(setup: Setup) {
    for (index, hz) in [20.0, 30.0, 30.0, 60.0, 60.0, 144.0].into_iter().enumerate() {
        for depth in [1.5, 2.0] {
            let mut rig = setup.at(hz).spawn(flooded(depth, []), [0.0, 70.0 + 0.37 * index as f32, 0.0]);
            let frames = rig.until_mode("4:-", Swim);
            assert!(rig.now.feet.y > depth - DRAUGHT - 0.35);
            assert!(![frames, rig.play("1:-")].concat().iter().any(|frame| frame.has_landed()), "{hz} Hz");
        }
    }
}
