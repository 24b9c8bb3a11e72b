//! A world that runs into the body, or carries it into things.

use super::{always, count, range};
use crate::hazards::card;
use crate::level::{Mesh, Shape};
use crate::{Level, Piece, Sample, Setup, assert_near};
use clamber::{CharacterInput, Event, Mode, Pose, Vec3};
use std::f32::consts::PI;

/// Pairs of speed and `dt` that move from a third of the body's width to four widths per frame.
const SPEEDS_AND_DTS: [(f32, f32); 6] =
    [(12.0, 1.0 / 60.0), (2.0, 0.25), (15.0, 1.0 / 30.0), (45.0, 1.0 / 60.0), (35.0, 1.0 / 30.0), (10.0, 0.25)];

fn idle(rig: &mut crate::Rig, frames: u32, dt: f32) -> Vec<Sample> {
    (0..frames).map(|_| rig.step_by(&CharacterInput::default(), dt)).collect()
}

/// Each has its front at z = 0, facing +Z.
fn thin_walls() -> [Piece; 4] {
    let mesh = Piece::mesh(Mesh::cuboid(Vec3::new(4.0, 2.0, 0.1))).shifted([0.0, 2.0, -0.1]);
    let bar = Piece::block([-4.0, 1.2, -0.1], [4.0, 1.3, 0.0]);
    [Piece::block([-4.0, 0.0, -0.2], [4.0, 4.0, 0.0]), mesh, card(8.0, 4.0), bar]
}

pub fn a_fast_thin_wall_pushes_the_body_ahead(setup: Setup) {
    for (wall, (speed, dt)) in thin_walls().into_iter().flat_map(|wall| SPEEDS_AND_DTS.map(|case| (wall.clone(), case)))
    {
        for phase in [0.05, 0.35, 0.65, 0.95] {
            let start = -0.32 - phase * speed * dt;
            let wall = wall.clone().shifted([0.0, 0.0, start]).moving(Vec3::Z * speed);
            for frame in idle(&mut setup.spawn(Level::on_floor([wall]), Vec3::ZERO), 5, dt) {
                assert!(frame.mode == Mode::Ground && !frame.has(Event::Crushed), "{speed} m/s in {dt} s");
                assert_near!(frame.feet.z, start + speed * frame.time as f32 + 0.32, 0.01, "{speed} m/s in {dt} s");
            }
        }
    }
}

pub fn a_fast_wall_that_misses_leaves_the_body_alone(setup: Setup) {
    for (speed, dt) in SPEEDS_AND_DTS {
        let passing = Piece::block([0.33, 0.0, -1.2], [4.0, 4.0, -1.0]).moving(Vec3::Z * speed);
        let leaving = Piece::block([-4.0, 0.0, -0.5], [0.3, 4.0, -0.33]).moving(Vec3::NEG_Z * speed);
        let frames = idle(&mut setup.spawn(Level::on_floor([passing, leaving]), Vec3::ZERO), 12, dt);
        assert_near!(range(&frames, |frame| frame.feet.length()).1, 0.0, 2e-3, "{speed} m/s in {dt} s");
    }
}

pub fn a_swinging_door_sweeps_the_body_before_it(setup: Setup) {
    // It turns about the origin, and its +X half comes toward -Z, where the body stands 2 out.
    for (rate, dt) in [(1.0, 0.25), (7.5, 1.0 / 30.0), (15.0, 1.0 / 30.0)] {
        let door = Piece::new(Shape::Box(Vec3::new(9.0, 2.0, 0.05)), Pose::at(Vec3::Y * 2.0)).spinning(rate);
        for frame in idle(&mut setup.spawn(Level::on_floor([door.clone()]), [2.0, 0.0, -0.4]), 5, dt) {
            let on_door = door.pose_at(frame.time).inverse_transform_point(frame.feet);
            assert_near!(on_door.z, -0.37, 0.01, "{rate} rad/s in {dt} s");
        }
    }
}

pub fn a_spinning_piece_that_is_out_of_reach_leaves_the_body_alone(setup: Setup) {
    // In a hitch it makes about half a turn, so the chord of the body's relative motion passes through it.
    for (half_turns, distance) in [(0.9, 2.0), (1.0, 3.0), (1.05, 5.0), (3.0, 2.5)] {
        let fan = Piece::new(Shape::Box(Vec3::new(0.6, 1.0, 0.3)), Pose::at(Vec3::Y)).spinning(half_turns * PI / 0.25);
        let frames = idle(&mut setup.spawn(Level::on_floor([fan]), Vec3::X * distance), 6, 0.25);
        let moved = range(&frames, |frame| frame.feet.distance(Vec3::X * distance)).1;
        assert_near!(moved, 0.0, 2e-3, "{half_turns} half turns, {distance} m away");
    }
}

pub fn a_fast_wall_knocks_a_climber_along_or_off(setup: Setup) {
    for (speed, dt) in SPEEDS_AND_DTS {
        // It arrives along the wall after 1.5 s.
        let start = -0.6 - 1.5 * speed;
        let ram = Piece::block([start - 0.1, 0.0, -0.95], [start, 9.0, 3.0]).moving(Vec3::X * speed);
        let mut rig =
            setup.spawn(Level::on_floor([Piece::block([-4.0, 0.0, -3.0], [40.0, 9.0, -1.0]), ram]), Vec3::ZERO);
        assert_eq!(rig.play("1.2:w 0.3:-").last().map(|frame| frame.mode), Some(Mode::Climb));
        for frame in idle(&mut rig, 6, dt) {
            assert!(frame.center().x > start + speed * frame.time as f32 + 0.3, "{speed} m/s in {dt} s: {rig:?}");
        }
    }
}

pub fn a_rider_is_stopped_by_a_fixed_beam(setup: Setup) {
    for ((speed, dt), rise) in SPEEDS_AND_DTS.into_iter().flat_map(|case| [(case, 0.0), (case, 0.04)]) {
        for obstacle in [Piece::block([-4.0, 1.3, -0.1], [4.0, 1.4, 0.0]), card(8.0, 4.0).shifted(Vec3::Y * 0.8)] {
            let at = -0.32 - 1.6 * speed * dt;
            let platform = Piece::floor(20.0).moving(Vec3::new(0.0, rise, -1.0) * speed);
            let mut rig = setup.spawn(Level::new([platform, obstacle.shifted([0.0, 0.0, at])]), Vec3::ZERO);
            let frames = idle(&mut rig, 4, dt);
            assert!(always(&frames, Mode::Ground) && count(&frames, Event::Crushed) == 0, "{speed} m/s in {dt} s");
            assert_near!(rig.now.feet.z, at + 0.32, 0.01, "{speed} m/s in {dt} s");
        }
    }
}

pub fn a_beam_that_only_the_head_meets_stops_a_rider_too(setup: Setup) {
    for (speed, dt) in SPEEDS_AND_DTS {
        let level = Level::new([
            Piece::floor(20.0).moving(Vec3::NEG_Z * speed),
            Piece::block([-4.0, 1.62, -1.1], [4.0, 1.7, -1.0]),
        ]);
        let frames = idle(&mut setup.spawn(level, Vec3::ZERO), 8, dt);
        // The head's centre is 0.1 under the beam, so it rests sqrt(0.32² - 0.1²) from it.
        assert_near!(frames[7].feet.z, -1.0 + 0.304, 0.02, "{speed} m/s in {dt} s");
        assert_eq!(count(&frames, Event::Crushed), 0);
    }
}

pub fn a_press_crushes_the_body_where_it_stands(setup: Setup) {
    let slabs =
        [Piece::block([-4.0, -0.5, -4.0], [4.0, 0.5, 4.0]), Piece::mesh(Mesh::cuboid(Vec3::new(4.0, 0.5, 4.0)))];
    for (slab, (speed, dt)) in slabs
        .into_iter()
        .flat_map(|slab| [(1.0, 1.0 / 60.0), (2.0, 0.25), (15.0, 1.0 / 30.0)].map(|case| (slab.clone(), case)))
    {
        // One goes on into the floor. The other slows to a stop on it, and goes up again.
        let slab = slab.shifted([1.0, 2.5, 0.0]).moving(Vec3::NEG_Y * speed);
        for slab in [slab.clone(), slab.back_and_forth(4.0 * PI / speed)] {
            let frames = idle(&mut setup.spawn(Level::on_floor([slab]), Vec3::ZERO), (7.0 / (speed * dt)) as u32, dt);
            assert!(count(&frames, Event::Crushed) > 0 && !frames[frames.len() - 1].has(Event::Crushed));
            assert_near!(range(&frames, |frame| frame.feet.length()).1, 0.0, 0.05, "{speed} m/s in {dt} s");
        }
    }
}

pub fn a_crusher_that_stops_at_the_ankles_lets_the_body_go(setup: Setup) {
    let press = Piece::block([-4.0, 2.0, -4.0], [4.0, 2.1, 4.0]).moving(Vec3::NEG_Y * 2.0);
    let mut rig = setup.spawn(Level::on_floor([press.clone()]), Vec3::ZERO);
    assert!(count(&idle(&mut rig, 60, 1.0 / 60.0), Event::Crushed) > 0);
    // It must still count as a moving piece, for the host to be told that it has stopped.
    rig.level.pieces[0] = Piece::new(press.shape.clone(), press.pose_at(1.0)).moving(Vec3::Y * f32::MIN_POSITIVE);
    let frames = idle(&mut rig, 60, 1.0 / 60.0);
    assert!(!frames[59].has(Event::Crushed));
    assert_near!(rig.now.feet.y, 0.1, 0.01);
}

pub fn a_climber_who_is_crushed_as_it_lets_go_stays_out_of_the_fixed_wall(mut setup: Setup) {
    setup.config.climb.upright_collider = true;
    for speed in [1.25, 1.5, 1.75, 2.0, 2.5, 3.0, 4.0] {
        // It climbs the closing wall, which takes it backward, and lets go just before it meets the fixed one.
        // The wall leans, so the body is crushed while it comes upright, and handed back to walking after that.
        let closing = Piece::block([-4.0, 0.0, -0.6], [4.0, 4.0, -0.4]).turned(Vec3::ZERO, Vec3::X, 2.0);
        let closing = closing.moving(Vec3::Z * speed);
        let face = 1.5 * speed;
        let fixed = Piece::block([-4.0, 0.0, face], [4.0, 9.0, face + 0.3]);
        let mut rig = setup.spawn(Level::on_floor([closing, fixed]), Vec3::ZERO);
        rig.until("2:w", |frame| frame.center().z > face - 0.42);
        assert_eq!(rig.now.mode, Mode::Climb);
        let frames = rig.play("0.05:c 2:-");
        assert!(count(&frames, Event::Crushed) > 0 && !rig.now.has(Event::Crushed), "{speed} m/s");
        assert!(range(&frames, |frame| frame.center().z).1 < face - 0.295, "{speed} m/s");
    }
}

pub fn a_lift_does_not_take_the_body_through_a_ceiling(setup: Setup) {
    for (speed, dt) in [(1.0, 1.0 / 60.0), (2.0, 0.25), (15.0, 1.0 / 30.0)] {
        let level =
            Level::new([Piece::floor(4.0).moving(Vec3::Y * speed), Piece::block([-4.0, 2.5, -4.0], [4.0, 2.6, 4.0])]);
        let frames = idle(&mut setup.spawn(level, Vec3::ZERO), (5.0 / (speed * dt)) as u32, dt);
        assert!(count(&frames, Event::Crushed) > 0);
        assert!(
            range(&frames, |frame| frame.upper.y + frame.radius).1 < 2.5 + crate::audit::MAX_OVERLAP,
            "{speed} m/s in {dt} s"
        );
    }
}

pub fn a_body_crushed_on_a_ship_stays_on_its_deck(setup: Setup) {
    let ship =
        [Piece::floor(4.0), Piece::block([0.4, 0.0, -2.0], [0.5, 3.0, 2.0])].map(|piece| piece.moving(Vec3::Z * 6.0));
    let door = Piece::block([-1.0, 0.0, -2.0], [-0.6, 3.0, 2.0]).moving([1.0, 0.0, 6.0]);
    let frames = setup.spawn(Level::new(ship.into_iter().chain([door])), Vec3::ZERO).play("2:-");
    assert!(always(&frames, Mode::Ground) && count(&frames, Event::Crushed) > 30);
    assert_near!(range(&frames, |frame| (frame.feet - Vec3::Z * 6.0 * frame.time as f32).length()).1, 0.0, 0.11);
}

pub fn a_body_pressed_to_a_wall_is_never_pushed_through_it(setup: Setup) {
    for (wall, (speed, dt)) in thin_walls().into_iter().flat_map(|wall| SPEEDS_AND_DTS.map(|case| (wall.clone(), case)))
    {
        let back = Piece::mesh(Mesh::cuboid(Vec3::new(4.0, 2.0, 0.15))).shifted([0.0, 2.0, 1.15]);
        let level = Level::on_floor([wall.shifted([0.0, 0.0, -0.4]).moving(Vec3::Z * speed), back]);
        let frames = idle(&mut setup.spawn(level, Vec3::ZERO), 20, dt);
        assert!(range(&frames, |frame| frame.feet.z).1 < 0.705, "{speed} m/s in {dt} s");
    }
}
