//! Walking on a still level.

use super::{always, count, ever, range, wander};
use crate::generated::{corner, terrain};
use crate::level::{Mesh, stairs};
use crate::{Level, Piece, Setup, assert_near};
use clamber::{CharacterInput, Event, Mode, Quat, Travel, Vec3};
use std::f32::consts::PI;

fn go(direction: Vec3) -> CharacterInput {
    CharacterInput::default().with_movement(direction)
}

/// -Z, turned toward +X.
fn bearing(degrees: f32) -> Vec3 {
    Quat::from_rotation_y(-degrees.to_radians()) * Vec3::NEG_Z
}

fn plain(setup: Setup) -> Setup {
    setup.walking_only().with(|config| config.travel = Travel::AlongInput)
}

pub fn speed_along_a_wall_holds_and_the_fall_is_free(setup: Setup) {
    let level = Level::on_floor([Piece::block([-50.0, 0.0, -2.0], [50.0, 60.0, -1.0])]);
    for degrees in [10.0f32, 30.0, 45.0, 60.0, 80.0] {
        let (input, along) = (go(bearing(90.0 - degrees)), 4.0 * degrees.to_radians().cos());
        let mut rig = plain(setup).spawn(level.clone(), [0.0, 0.0, -0.68]);
        rig.run(1.0, input);
        let start = rig.now.feet.x;
        assert!(always(&rig.run(1.0, input), Mode::Ground));
        assert_near!(rig.now.feet.x - start, along, 0.02, "at {degrees}");

        rig.teleport([0.0, 50.0, -0.68], Vec3::NEG_Z);
        rig.step(&input.with_impulse(input.movement * 4.0));
        rig.run(1.0 - 1.0 / setup.hz, input);
        assert_near!(rig.now.feet.y, 50.0 - 0.5 * 20.0, 0.01, "at {degrees}");
        assert_near!(rig.now.feet.x, along, 0.05, "at {degrees}");
    }
}

pub fn seams_in_a_flat_floor_are_not_felt(setup: Setup) {
    let tile = |index: i32| {
        Piece::block([-1.0, -1.0, -1.0], [0.0, 0.0, 0.0]).shifted([(index % 14) as f32, 0.0, 1.0 - (index / 14) as f32])
    };
    let floors = [
        Level::on_floor([]),
        Level::new([Piece::mesh(terrain(48.0, 0.5, |_, _| 0.0))]),
        Level::new((0..14 * 20).map(tile)),
    ];
    let setup = plain(setup).at(30.0).with(|config| config.mover.run_speed = 9.0);
    let [first, others @ ..] = floors.map(|level| setup.spawn(level, Vec3::ZERO).run(2.0, go(bearing(30.0))));
    assert_near!(first[59].feet.length(), 9.0 * 2.0 - 9.0 * 9.0 / (2.0 * 30.0), 0.01);
    for frames in &others {
        assert!(always(frames, Mode::Ground));
        for (frame, expected) in frames.iter().zip(&first) {
            assert_near!(frame.feet.distance(expected.feet), 0.0, 1e-3);
            assert_near!(frame.feet.y, 0.0, 1e-3);
        }
    }
}

pub fn one_long_move_never_passes_through_a_box(setup: Setup) {
    let setup = plain(setup).with(|config| (config.body.gravity, config.mover.max_fall_speed) = (0.0, 1e3));
    for solid in [Piece::block([-1.0; 3], [1.0; 3]), Piece::mesh(Mesh::cuboid(Vec3::ONE))] {
        let mut rig = setup.load(Level::new([solid]));
        // The slide round the box is not the straight line that the audit looks along.
        rig.faults = Some(Vec::new());
        for index in (0..125).filter(|&index| index != 62) {
            let direction =
                Vec3::from_array([index % 5, index / 5 % 5, index / 25].map(|part| part as f32 - 2.0)).normalize();
            let idle = CharacterInput::default();
            for input in [idle.with_displacement(direction * 10.0), idle.with_impulse(direction * 600.0)] {
                rig.teleport(direction * -4.0 - Vec3::Y * 0.92, Vec3::NEG_Z);
                let now = rig.step(&input);
                assert!(rig.oracle.distance(now.lower, now.upper, 1.0) > 0.3, "inside, going {direction}");
                let off_line = now.center().reject_from(direction).length();
                assert!(now.center().dot(direction) < -1.0 || off_line > 1.0, "through, going {direction}: {rig:?}");
            }
        }
    }
}

pub fn standing_on_a_slope_does_not_drift(setup: Setup) {
    for degrees in [5.0f32, 15.0, 30.0, 45.0] {
        let feet = [0.0, 2.0 * degrees.to_radians().tan() + 0.2, -2.0];
        let frames = setup.spawn(Level::new([Piece::slope(Vec3::ZERO, degrees, 8.0)]), feet).play("10:-");
        assert!(always(&frames, Mode::Ground) && wander(&frames) < 1e-3, "at {degrees}: {}", wander(&frames));
    }
}

pub fn steep_slopes_give_no_height(setup: Setup) {
    for (degrees, keys) in
        [55.0, 60.0, 70.0, 80.0, 89.0].into_iter().flat_map(|degrees| [(degrees, "2:w"), (degrees, "1.5:wdr")])
    {
        for hz in [30.0, 240.0] {
            let level = Level::on_floor([Piece::slope([0.0, 0.0, -1.0], degrees, 8.0)]);
            let frames = setup.walking_only().at(hz).spawn(level, Vec3::ZERO).play(keys);
            assert!(always(&frames, Mode::Ground), "at {degrees}");
            assert_near!(range(&frames, |frame| frame.feet.y).1, 0.0, 2e-3, "at {degrees}");
        }
    }
}

pub fn stairs_are_walked_at_any_speed_and_rate(setup: Setup) {
    let side_wall = Piece::block([0.32, 0.0, -9.0], [1.0, 6.0, 1.0]);
    let level = Level::on_floor(stairs(10, 0.3, 0.3, 3.0).into_iter().chain([side_wall]));
    for (hz, stick, sprint) in
        [30.0, 60.0, 360.0].into_iter().flat_map(|hz| [(hz, 0.15, false), (hz, 1.0, false), (hz, 1.0, true)])
    {
        for (x, direction) in [(-1.0, Vec3::NEG_Z), (0.0, bearing(8.0))] {
            let mut rig = setup.at(hz).spawn(level.clone(), [x, 0.0, 0.0]);
            let seconds = 4.6 / (stick * if sprint { 6.5 } else { 4.0 }) + 0.15;
            let up = rig.run(seconds, go(direction * stick).with_sprint(sprint));
            assert!(always(&up, Mode::Ground), "up at {hz} Hz, {stick}: {rig:?}");
            assert_near!(rig.now.feet.y, 3.0, 2e-3, "at {hz} Hz, {stick}");
            assert_near!(rig.now.feet.x, x, 5e-3, "at {hz} Hz, {stick}");

            rig.teleport([-1.0, 3.0, -4.5], Vec3::Z);
            assert!(
                always(&rig.run(seconds, go(Vec3::Z * stick).with_sprint(sprint)), Mode::Ground),
                "down at {hz} Hz, {stick}"
            );
            assert_near!(rig.now.feet.y, 0.0, 2e-3);
        }
    }
}

pub fn a_chamfered_step_is_walked_but_a_ladder_of_ridges_is_not(setup: Setup) {
    let chamfer = crate::generated::profile(&[[-1.0, 0.0], [-1.2, 0.38], [-9.0, 0.38]]);
    for hz in [30.0, 240.0] {
        let mut rig = setup.walking_only().at(hz).spawn(Level::on_floor([chamfer.clone()]), Vec3::ZERO);
        assert!(always(&rig.play("1:w"), Mode::Ground));
        assert_near!(rig.now.feet.y, 0.38, 2e-3);

        let mut rig = setup.walking_only().at(hz).spawn(Level::on_floor(stairs(10, 0.35, 0.05, 3.0)), Vec3::ZERO);
        assert_near!(range(&rig.play("2:w"), |frame| frame.feet.y).1, 0.0, 2e-3);
    }
}

pub fn two_steps_that_meet_in_a_corner_are_taken_one_at_a_time(setup: Setup) {
    // The last pair is within one step of the floor, so neither may hold the body up.
    for (ahead, beside) in [(0.38, 0.76), (0.25, 0.55), (0.2, 0.28)] {
        let steps = [([-9.0, 0.0, -9.0], [9.0, ahead, -1.0]), ([1.0, 0.0, -9.0], [9.0, beside, 9.0])];
        let level = Level::on_floor(steps.map(|(min, max)| Piece::block(min, max)));
        // Past 45 degrees the taller side is the one met most squarely.
        for (hz, stick, degrees) in [(30.0, 1.0, 44.0), (60.0, 0.2, 44.0), (60.0, 1.0, 65.0), (240.0, 1.0, 46.0)] {
            let mut rig = plain(setup).at(hz).spawn(level.clone(), Vec3::ZERO);
            let frames = rig.run(1.5 / stick, go(bearing(degrees) * stick));
            let most = frames.windows(2).map(|pair| pair[1].feet.y - pair[0].feet.y).fold(0.0, f32::max);
            // A step's edge meets the round end no more than a step over the soles.
            assert!(most <= 0.4, "up by {most} in a frame at {hz} Hz");
            assert_near!(rig.now.feet.y, beside, 2e-3, "at {hz} Hz, {stick}, {degrees}");
        }
    }
}

pub fn a_teleport_under_a_low_ceiling_crouches(setup: Setup) {
    for (gap, thickness) in [(1.2, 0.05), (1.2, 3.0), (1.5, 0.2), (1.75, 0.2)] {
        let floor = Piece::block([-9.0, -0.05, -9.0], [9.0, 0.0, 9.0]);
        let level = Level::new([floor, Piece::block([-2.0, gap, -2.0], [2.0, gap + thickness, 2.0])]);
        let mut rig = plain(setup).spawn(level, Vec3::ZERO);
        assert!(
            rig.play("0.2:-").iter().all(|frame| frame.output.crouched && frame.feet.length() < 2e-3),
            "under {gap}"
        );
        assert!(!rig.play("2:w").last().unwrap().output.crouched);
    }
}

pub fn a_bevel_that_the_body_is_not_over_yet_is_no_foothold_for_a_second_step(setup: Setup) {
    // Each is too high for a step but for its bevel, which can be stood on.
    let ledge =
        |top: f32| crate::town::extruded(9.0, &[[-9.0, 0.0], [-9.0, top], [-1.1, top], [-1.0, top - 0.1], [-1.0, 0.0]]);
    for beside in [0.7, 0.8] {
        let level = Level::on_floor([ledge(0.495), ledge(beside).turned(Vec3::ZERO, Vec3::Y, -90.0)]);
        for (stick, degrees) in [0.3, 1.0].into_iter().flat_map(|stick| [35.0, 45.0, 60.0].map(|it| (stick, it))) {
            let frames =
                plain(setup).spawn(level.clone(), [0.6, 0.0, -0.5]).run(0.6 / stick, go(bearing(degrees) * stick));
            // The steepest stairs rise by 2.5 for each unit across. Over that, there is room for one step.
            let excess = frames.windows(2).scan(0.0, |excess: &mut f32, pair| {
                let moved = pair[1].feet - pair[0].feet;
                *excess = (*excess + moved.y - 2.5 * moved.with_y(0.0).length()).max(0.0);
                Some(*excess)
            });
            let most = excess.fold(0.0, f32::max);
            assert!(most <= 0.4, "up by {most} on the spot, at {stick} and {degrees} beside {beside}");
            assert!(frames.last().unwrap().feet.y > 0.49, "it stalls at {stick} and {degrees} beside {beside}");
        }
    }
}

pub fn running_down_a_slope_stays_grounded(setup: Setup) {
    for hz in [30.0, 60.0, 240.0] {
        let setup = setup.at(hz).with(|config| config.mover.run_speed = 10.0);
        let mut rig = setup.load(Level::on_floor([Piece::slope(Vec3::ZERO, 45.0, 30.0)]));
        rig.teleport([0.0, 18.2, -18.0], Vec3::Z);
        assert!(always(&rig.play("2.5:s"), Mode::Ground));
        assert_near!(rig.now.feet.y, 0.0, 1e-3);
    }
}

pub fn low_walls_never_speed_the_body_up(setup: Setup) {
    for (height, degrees) in
        [0.4, 0.42, 0.5, 0.6, 0.7].into_iter().flat_map(|height| [20.0, 50.0, 80.0].map(|degrees| (height, degrees)))
    {
        let level = Level::on_floor([Piece::block([-30.0, 0.0, -9.0], [30.0, height, -1.0])]);
        let frames = plain(setup).spawn(level, Vec3::ZERO).run(2.0, go(bearing(degrees)));
        for pair in frames.windows(2) {
            let speed = (pair[1].feet - pair[0].feet).with_y(0.0).length() * setup.hz;
            assert!(speed <= 4.02, "{speed} m/s along a wall {height} high at {degrees}");
        }
        assert_near!(frames[frames.len() - 1].feet.y, if height > 0.4 { 0.0 } else { height }, 2e-3);
    }
}

pub fn corners_and_gaps_hold_the_body_still_and_let_it_jump(setup: Setup) {
    let wedge = |degrees: f32| {
        let bisector = Quat::from_rotation_y(0.5 * degrees.to_radians()) * Vec3::NEG_X;
        (
            Level::on_floor([corner(degrees, 5.0)]),
            Vec3::new(2.0, 0.0, -1.0) + bisector * 3.0,
            Quat::from_rotation_y(0.1) * -bisector,
        )
    };
    let gap = Level::on_floor([-1.0, 1.0].map(|side| Piece::block([side * 0.285, 0.0, -3.0], [side * 3.0, 5.0, -1.0])));
    for (level, start, direction) in
        [30.0, 60.0, 90.0, 120.0].map(wedge).into_iter().chain([(gap, Vec3::X * 0.05, Vec3::NEG_Z)])
    {
        for hz in [30.0, 240.0] {
            let mut rig = setup.walking_only().at(hz).spawn(level.clone(), start);
            rig.run(2.5, go(direction));
            let settled = rig.run(1.0, go(direction));
            assert!(
                always(&settled, Mode::Ground) && wander(&settled) < 1e-3,
                "{} from {start} at {hz} Hz",
                wander(&settled)
            );
            rig.step(&go(direction).with_jump(true));
            assert_near!(range(&rig.run(1.0, go(direction)), |frame| frame.feet.y).1, 1.0, 0.01);
        }
    }
}

pub fn a_buried_body_gets_out_and_walks_away(setup: Setup) {
    let slab = |turn: f32| Piece::slope([0.0, 0.0, -0.45], 75.0, 4.0).turned(Vec3::ZERO, Vec3::Y, turn);
    let level = Level::on_floor([Piece::block([-0.6, 0.0, -0.5], [0.6, 1.5, 0.5]), slab(0.0), slab(180.0)]);
    let mut rig = setup.walking_only().spawn(level, Vec3::ZERO);
    let frames = rig.play("0.5:- 3:d");
    assert_eq!(count(&frames, Event::Crushed), 0);
    assert!(rig.now.feet.x > 9.0 && rig.now.mode == Mode::Ground, "{rig:?}");
}

pub fn a_finely_cut_half_pipe_is_walked_end_to_end(setup: Setup) {
    let pipe = Mesh::grid(768, 1, |segment, end| {
        let angle = PI * segment as f32 / 768.0;
        Vec3::new(-0.33 * angle.cos(), 0.33 * (1.0 - angle.sin()), 12.0 * end as f32 - 6.0)
    });
    let mut rig = plain(setup).spawn(Level::new([Piece::mesh(pipe)]), [0.005, 0.05, 0.0]);
    assert!(always(&rig.play("1.4:w"), Mode::Ground) && rig.now.feet.z < -5.0, "{rig:?}");
    assert!(always(&rig.play("2.9:s"), Mode::Ground) && rig.now.feet.z > 5.0, "{rig:?}");
}

pub fn a_ceiling_stops_the_rise_but_not_the_run(setup: Setup) {
    let mut rig = setup.spawn(Level::on_floor([Piece::block([-9.0, 2.0, -20.0], [9.0, 3.0, 9.0])]), Vec3::ZERO);
    let start = rig.play("0.5:w")[0].time;
    let frames = rig.play("0.5:wj");
    assert_near!(range(&frames, |frame| frame.feet.y).1, 2.0 - 1.84, 3e-3);
    assert_near!(rig.now.feet.z, -(4.0 * (rig.now.time - start) as f32 + 4.0 / setup.hz - 4.0 * 4.0 / 60.0), 0.015);
    assert_eq!(rig.now.mode, Mode::Ground);
}

pub fn a_v_of_steep_faces_is_ground(setup: Setup) {
    let face = |turn: f32| Piece::slope(Vec3::ZERO, 65.0, 5.0).turned(Vec3::ZERO, Vec3::Y, turn);
    let mut rig = setup.walking_only().spawn(Level::new([face(0.0), face(180.0)]), [0.0, 2.0, 0.1]);
    rig.play("1:-");
    let resting = rig.play("1:-");
    assert!(always(&resting, Mode::Ground) && wander(&resting) < 1e-3);
    assert!(always(&rig.play("1:d"), Mode::Ground) && rig.now.feet.x > 3.0, "{rig:?}");
    assert_eq!(count(&rig.play("0.2:j"), Event::Jumped), 1);
}

pub fn late_and_early_jumps_still_count(setup: Setup) {
    let level = Level::on_floor([Piece::block([-2.0, 0.0, -1.0], [2.0, 3.0, 2.0])]);
    for (wait, jumps) in [("0.08:w", 1), ("0.2:w", 0)] {
        let mut rig = setup.spawn(level.clone(), [0.0, 3.0, 0.0]);
        rig.until_mode("2:w", Mode::Air);
        rig.play(wait);
        assert_eq!(count(&rig.play("0.1:wj"), Event::Jumped), jumps, "coyote time after {wait}");
    }
    // A jump lasts 2 sqrt(2 / 20) = 0.632 s.
    for (script, jumps) in [("0.57:j 0.5:j", 2), ("0.4:j 0.5:j", 1)] {
        assert_eq!(count(&setup.spawn(Level::on_floor([]), Vec3::ZERO).play(script), Event::Jumped), jumps, "{script}");
    }
}

pub fn a_crouch_lasts_until_there_is_room(setup: Setup) {
    let mut rig =
        setup.walking_only().spawn(Level::on_floor([Piece::block([-4.0, 1.3, -3.0], [4.0, 3.0, -1.0])]), Vec3::ZERO);
    rig.play("1:w");
    assert_near!(rig.now.feet.z, -0.68, 0.01);
    rig.run(0.8, go(Vec3::NEG_Z).with_crouch(true));
    assert!(rig.play("0.3:-").iter().all(|frame| frame.output.crouched) && rig.now.feet.z < -1.5);
    assert_near!(rig.now.upper.y, 1.1 + 0.02 - 0.3, 2e-3);
    rig.play("1.5:w");
    assert_near!(rig.now.upper.y, 1.8 + 0.02 - 0.3, 2e-3);
}

pub fn knock_backs_and_root_motion_are_swept(setup: Setup) {
    let mut rig = setup.spawn(Level::on_floor([Piece::wall(4.0, 1.0)]), [0.0, 0.0, 2.0]);
    rig.step(&CharacterInput::default().with_impulse([6.0, 0.0, 0.0]));
    assert!(always(&rig.play("1:-"), Mode::Ground));
    assert_near!(rig.now.feet.x, 6.0 * 6.0 / (2.0 * 30.0), 2e-3);
    rig.run(1.0, CharacterInput::default().with_displacement([0.0, 0.0, -0.2]));
    assert_near!(rig.now.feet.z, -0.68, 0.01);
    rig.step(&CharacterInput::default().with_impulse([0.0, 10.0, 0.0]));
    let flight = rig.play("1.2:-");
    assert!(ever(&flight, Mode::Air) && rig.now.mode == Mode::Ground);
    assert_near!(range(&flight, |frame| frame.feet.y).1, 10.0 * 10.0 / (2.0 * 20.0), 0.01);
}

pub fn a_reversal_swings_round_in_an_arc(setup: Setup) {
    let mut rig = setup.spawn(Level::on_floor([]), Vec3::ZERO);
    let frames = rig.play("1:w 1:s");
    for frame in &frames {
        assert_near!(frame.velocity.cross(frame.facing).length(), 0.0, 0.01);
    }
    // Half a circle at 4 m/s and 800 degrees a second is 0.57 across, and the easing widens it.
    assert!((0.57..0.7).contains(&rig.now.feet.x), "{rig:?}");
    assert_eq!(
        frames
            .iter()
            .flat_map(|frame| frame.output.events.iter())
            .filter(|event| matches!(event, Event::Pivoted { .. }))
            .count(),
        1
    );

    let straight = plain(setup).spawn(Level::on_floor([]), Vec3::ZERO).play("1:w 1:s");
    assert_near!(range(&straight, |frame| frame.feet.x.abs()).1, 0.0, 1e-3);
}
