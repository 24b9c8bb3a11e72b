//! Climbing a wall: getting along it, and off it.

use super::{always, began, count, ever, range, released, wander};
use crate::generated::{boulder, profile};
use crate::rig::modes;
use crate::{Level, Piece, Rig, Setup, assert_near};
use clamber::{Allows, CharacterInput, Event, Mode, Move, Permissions, Refusal, ReleaseReason, Vec3};

/// Holding the first piece, just off the floor.
pub(super) fn on_wall(setup: Setup, pieces: impl IntoIterator<Item = Piece>) -> Rig {
    let mut rig = setup.spawn(Level::on_floor(pieces), Vec3::ZERO);
    rig.until("2:w", began(Move::Climb));
    rig
}

pub fn a_wall_takes_the_same_time_at_any_rate(setup: Setup) {
    let times = [30.0, 60.0, 144.0, 240.0].map(|hz| {
        let mut rig = setup.at(hz).spawn(Level::on_floor([Piece::wall(4.0, 3.0)]), [0.0, 0.0, 1.0]);
        let frames = rig.until("6:w", released(ReleaseReason::Finished));
        assert_eq!(modes(&frames), [Mode::Ground, Mode::Climb, Mode::Mantle, Mode::Ground]);
        assert_near!(rig.now.feet.distance(Vec3::new(0.0, 4.0, -1.5)), 0.0, 0.01);
        rig.now.time as f32
    });
    assert_near!(times.into_iter().fold(0.0, f32::max), times.into_iter().fold(f32::MAX, f32::min), 0.1);
}

pub fn the_stick_moves_the_body_its_own_way_at_the_set_speed(setup: Setup) {
    let mut rig = on_wall(setup, [Piece::wall(12.0, 1.0)]);
    rig.play("2:w");
    for (keys, direction, degrees) in [
        ("d", Vec3::X, 90.0),
        ("w", Vec3::Y, 0.0),
        ("a", Vec3::NEG_X, -90.0),
        ("sd", Vec3::new(1.0, -1.0, 0.0).normalize(), 135.0),
    ] {
        rig.play(&format!("0.3:{keys}"));
        let start = rig.now.feet;
        let frames = rig.play(&format!("1:{keys}"));
        assert_near!((rig.now.feet - start).distance(direction * 1.2), 0.0, 5e-3, "for {keys}");
        assert_near!(rig.now.feet.z, -0.65, 0.01);
        assert_near!(rig.now.output.climb.speed / setup.space.scale, 1.2, 0.01);
        assert!(frames.iter().all(|frame| frame.output.climb.is_climbing));

        let start = rig.now.feet;
        rig.play("0.3:-");
        assert_near!(rig.now.feet.distance(start), 1.2 * 1.2 / (2.0 * 20.48), 2e-3);
        assert_near!(rig.now.output.climb.direction_degrees, degrees, 2.0, "held at rest");
    }
}

/// The budget is the mover's sweeps and one look-ahead cast, plus a full obstacle measurement four times a second.
pub fn pushing_at_what_stops_the_body_takes_few_queries(setup: Setup) {
    let blank = |piece: Piece| Piece { allows: Allows::STAND, ..piece };
    let side = Piece::block([1.0, 0.0, -2.0], [2.0, 4.0, 4.0]);
    for (keys, most) in [("w", 6), ("wd", 9)] {
        let mut rig = setup.spawn(Level::on_floor([Piece::wall(4.0, 1.0), side.clone()].map(blank)), Vec3::ZERO);
        rig.play(&format!("2:{keys}"));
        let frames = rig.play(&format!("2:{keys}"));
        let costly: Vec<u32> = frames.iter().map(|frame| frame.queries).filter(|&queries| queries > most).collect();
        assert!(costly.len() <= 9, "{keys}: {costly:?}");
        assert!(keys == "wd" || frames.iter().all(|frame| frame.output.climb.refusal == Some(Refusal::Unclimbable)));
    }
}

pub fn steady_climbing_takes_at_most_eight_queries(setup: Setup) {
    let mut rig = on_wall(setup, [Piece::wall(12.0, 1.0)]);
    let frames = rig.play("2:w 1:d 1:wa 1:s 1:-");
    assert!(
        range(&frames, |frame| frame.queries as f32).1 <= 8.0,
        "{:?}",
        range(&frames, |frame| frame.queries as f32)
    );
}

pub fn a_wall_that_ends_in_mid_air_holds_the_body(setup: Setup) {
    let mut rig = setup.spawn(Level::on_floor([Piece::block([-4.0, 3.0, -3.0], [4.0, 9.0, -1.0])]), [0.0, 5.0, -0.6]);
    rig.until("1:w", began(Move::Climb));
    assert!(always(&rig.play("4:s"), Mode::Climb));
    assert_near!(rig.now.center().y, 3.0, 0.1);
    assert!(wander(&rig.play("1:s")) < 1e-3 && rig.now.facing.z < -0.95);
    rig.until("8:w", released(ReleaseReason::Finished));
    assert_near!(rig.now.feet.y, 9.0, 2e-3);
}

pub fn a_slight_lean_above_a_seam_is_passed_at_speed(setup: Setup) {
    let mut rig = on_wall(setup, [profile(&[[-1.0, 0.0], [-1.0, 3.0], [-1.0 + 7.0 * 3f32.to_radians().tan(), 10.0]])]);
    rig.play("0.2:w");
    let frames = rig.play("4:w");
    assert!(
        always(&frames, Mode::Climb) && range(&frames, |frame| frame.velocity.y).0 > 1.1,
        "{:?}",
        range(&frames, |frame| frame.velocity.y)
    );
}

pub fn climbing_down_ends_in_one_clean_exit(setup: Setup) {
    for degrees in [55.0, 70.0, 90.0, 120.0] {
        let mut rig =
            on_wall(setup, [Piece::slope([0.0, 0.0, if degrees > 90.0 { -2.0 } else { -1.0 }], degrees, 9.0)]);
        rig.play("1.5:w");
        let frames = rig.play("3:s");
        assert_eq!(modes(&frames), [Mode::Climb, Mode::Ground], "at {degrees}");
        assert_eq!(count(&frames, Event::Released(ReleaseReason::ReachedFloor)), 1, "at {degrees}");
    }
}

pub fn identical_walls_give_identical_climbs(setup: Setup) {
    let second = Piece::wall(4.0, 9.0).shifted([0.0, 4.0, -3.0]);
    let mut rig = setup.spawn(Level::on_floor([Piece::wall(4.0, 12.0), second]), [0.0, 0.0, 1.5]);
    let mut climb = || {
        rig.play("0.5:-");
        rig.until("6:w", released(ReleaseReason::Finished))
    };
    let (first, second) = (climb(), climb());
    assert_eq!(first.len(), second.len());
    for (one, other) in first.iter().zip(&second) {
        assert_near!((other.feet - one.feet).distance(Vec3::new(0.0, 4.0, -3.0)), 0.0, 5e-3);
    }
}

pub fn unclimbable_panes_and_bands_stop_the_climb(setup: Setup) {
    let pane = Piece::block([-4.0, 0.0, -0.98], [4.0, 6.0, -0.95]).allowing(Allows::STAND);
    let mut rig = setup.spawn(Level::on_floor([Piece::wall(6.0, 1.0), pane]), Vec3::ZERO);
    assert!(!ever(&rig.play("1:w 1:wj 0.5:wg"), Mode::Climb));
    assert_eq!(rig.now.output.climb.refusal, Some(Refusal::Unclimbable));

    let band = Piece::wall(0.5, 1.0).shifted([0.0, 4.0, 0.0]).allowing(Allows::STAND);
    let mut rig = on_wall(setup, [Piece::wall(4.0, 1.0), band, Piece::wall(4.0, 1.0).shifted([0.0, 4.5, 0.0])]);
    assert!(always(&rig.play("4:w"), Mode::Climb) && wander(&rig.play("1:w")) < 1e-3);
    assert_near!(rig.now.upper.y, 4.0, 0.1);
    assert_eq!(rig.now.output.climb.refusal, Some(Refusal::Unclimbable));
    rig.play("1:wd");
    assert!(rig.now.feet.x > 0.7, "it slides along the band: {rig:?}");
}

pub fn a_leap_covers_the_same_distance_at_any_rate(setup: Setup) {
    for (hz, keys, direction) in [30.0, 60.0, 120.0]
        .into_iter()
        .flat_map(|hz| [(hz, "j", Vec3::Y), (hz, "aj", Vec3::NEG_X), (hz, "sj", Vec3::NEG_Y)])
    {
        let mut rig = on_wall(setup.at(hz), [Piece::wall(12.0, 1.0)]);
        rig.play("2:w 0.5:-");
        let start = rig.now.feet;
        rig.play(&format!("0.01:{keys} 1:-"));
        assert_near!((rig.now.feet - start).distance(direction * 1.5), 0.0, 0.005, "at {hz} Hz");
    }
}

pub fn trim_and_cracks_are_passed_without_stalling(setup: Setup) {
    for size in [0.03, 0.08, 0.15] {
        let across = Piece::block([-4.0, 3.0, -1.0], [4.0, 3.0 + size, -1.0 + size]);
        let upright = Piece::block([1.0, 0.0, -1.0], [1.0 + size, 12.0, -1.0 + size]);
        let quarter = |x: f32, y: f32| {
            Piece::block([1.0 + x * size / 2.0, 3.0 + y * size / 2.0, -2.0], [1.0 + x * 5.0, 3.0 + y * 9.0, -1.0])
        };
        let cracked = vec![quarter(-1.0, -1.0), quarter(-1.0, 1.0), quarter(1.0, -1.0), quarter(1.0, 1.0)];
        for pieces in [vec![Piece::wall(12.0, 1.0), across, upright], cracked] {
            let mut rig = on_wall(setup, pieces);
            for (hold, direction) in [("3.5:w", Vec3::Y), ("2:d", Vec3::X), ("3:s", Vec3::NEG_Y)] {
                let start = rig.now;
                let frames = rig.play(hold);
                let speed = (rig.now.feet - start.feet).dot(direction) / (rig.now.time - start.time) as f32;
                assert!(always(&frames, Mode::Climb) && speed > 1.08, "{speed} m/s over {size} with {hold}: {rig:?}");
                assert!(range(&frames, |frame| -frame.facing.z).0 > 0.96, "wobbles over {size} with {hold}");
            }
        }
    }
}

pub fn a_stepped_wall_has_no_depth_that_stops_the_climb(setup: Setup) {
    for depth in [0.1, 0.2, 0.25, 0.3, 0.35, 0.45, 0.7] {
        let mut rig = on_wall(setup, [Piece::wall(3.5, 5.0), Piece::wall(8.0, 4.0).shifted([0.0, 0.0, -depth])]);
        println!("set back by {depth}");
        rig.until("12:w", |frame| frame.mode == Mode::Ground && frame.feet.y > 7.99);
    }
}

pub fn overhangs_are_climbed_up_to_the_maximum_angle(setup: Setup) {
    let overhang = |degrees: f32| {
        let lip = [-1.0 - 3.0 * degrees.to_radians().cos(), 3.0 + 3.0 * degrees.to_radians().sin()];
        (profile(&[[-1.0, 0.0], [-1.0, 3.0], lip, [lip[0], lip[1] + 3.0], [-9.0, lip[1] + 3.0]]), lip[1] + 3.0)
    };
    for (degrees, max_angle, upright) in
        [(110.0, 140.0f32, false), (138.0, 140.0, false), (130.0, 140.0, true), (180.0, 180.0, false)]
    {
        let setup = setup.with(|config| {
            (config.climb.wall.max_angle, config.climb.upright_collider) = (max_angle.to_radians(), upright)
        });
        let (piece, top) = overhang(degrees);
        let mut rig = on_wall(setup, [piece]);
        let frames = rig.until("10:w", released(ReleaseReason::Finished));
        assert_eq!(modes(&frames), [Mode::Climb, Mode::Mantle, Mode::Ground], "at {degrees}");
        assert_near!(rig.now.feet.y, top, 2e-3);
        assert_near!(range(&frames, |frame| frame.facing.y).1, -degrees.to_radians().cos(), 0.05, "at {degrees}");
        assert!(!upright || range(&frames, |frame| (frame.upper - frame.lower).y).0 > 1.199);
    }
    for degrees in [150.0, 180.0] {
        let mut rig = on_wall(setup, [overhang(degrees).0]);
        assert!(always(&rig.play("4:w"), Mode::Climb) && wander(&rig.play("2:w")) < 1e-3, "at {degrees}");
        assert_eq!(rig.now.output.climb.refusal, Some(Refusal::Overhang));
    }
}

pub fn a_dome_flattens_into_floor(setup: Setup) {
    for (radius, roughness, mantles) in [(3.0, 0.0, true), (7.0, 0.0, true), (7.0, 0.0, false), (4.0, 0.08, true)] {
        let dome = Piece::mesh(boulder(&mut fastrand::Rng::with_seed(3), Vec3::splat(radius), roughness)).shifted([
            0.0,
            0.0,
            -1.5 - radius,
        ]);
        let setup = setup.with(|config| {
            config.climb.entry.mantle = if mantles { clamber::Entry::Automatic } else { clamber::Entry::Off }
        });
        let frames = setup
            .spawn(Level::on_floor([dome]), Vec3::ZERO)
            .until("12:w", |frame| frame.mode == Mode::Ground && frame.feet.y > 0.9 * radius);
        assert!(
            !ever(&frames, Mode::Air) && (mantles || !ever(&frames, Mode::Mantle)),
            "{:?} on {radius}",
            modes(&frames)
        );
    }
}

pub fn letting_go_of_an_overhang_comes_upright_in_the_set_time(setup: Setup) {
    let mut rig = on_wall(setup, [Piece::slope([0.0, 0.0, -2.5], 125.0, 12.0)]);
    rig.play("4:w 0.3:-");
    assert_near!(rig.now.facing.y, 35f32.to_radians().sin(), 0.01);
    let frames = rig.until("1:c", |frame| frame.output.climb.control == clamber::Control::HandBack);
    assert!(always(&frames, Mode::Air));
    assert_near!((rig.now.time - frames[0].time) as f32, 0.2, 1.5 / setup.hz);
    assert_near!(rig.now.facing.distance(Vec3::NEG_Z), 0.0, 1e-3);
}

pub fn taking_away_permission_ends_a_climb(setup: Setup) {
    let mut rig = on_wall(setup, [Piece::wall(9.0, 1.0)]);
    let forbidden = CharacterInput::default().with_movement(Vec3::NEG_Z).with_permissions(Permissions::NONE);
    let frames = rig.run(2.0, forbidden);
    assert!(frames[0].has(Event::Released(ReleaseReason::NotPermitted)) && !ever(&frames, Mode::Climb));
}

pub fn stamina_drains_by_effort_and_steepness_and_recovers_on_the_ground(setup: Setup) {
    let setup = setup.with(|config| config.climb.stamina.enabled = true);
    let spent = |rig: &mut Rig, script: &str| {
        rig.now.output.climb.stamina - rig.play(script).last().map_or(0.0, |last| last.output.climb.stamina)
    };
    let mut leaning = on_wall(setup, [Piece::slope([0.0, 0.0, -1.0], 63.0, 12.0)]);
    assert_near!(spent(&mut leaning, "2:w"), 2.0 * 0.08 * 63.0 / 90.0, 2e-3);

    let mut rig = on_wall(setup, [Piece::wall(40.0, 1.0)]);
    assert_near!(spent(&mut rig, "2:w"), 2.0 * 0.08, 1e-3);
    assert_near!(spent(&mut rig, "2:-"), 2.0 * 0.02, 1e-3);
    assert_near!(spent(&mut rig, "1:j"), 0.15 + 0.02, 1e-3);
    rig.until("9:w", |frame| frame.has(Event::Exhausted) && frame.has(Event::Released(ReleaseReason::Exhausted)));
    assert_eq!(modes(&rig.until_mode("3:w", Mode::Ground)), [Mode::Air, Mode::Ground]);
    assert_near!(spent(&mut rig, "1:-"), -0.35, 1e-3);
}

pub fn a_steep_ridge_is_crossed_if_low_and_held_if_high(setup: Setup) {
    let setup = setup.with(|config| config.climb.reach.crosses_thin_tops = false);
    for degrees in [55.0f32, 65.0, 75.0] {
        let low = 2.0 / degrees.to_radians().tan();
        let mut rig = setup
            .spawn(Level::on_floor([profile(&[[-1.0, 0.0], [-1.0 - low, 2.0], [-1.0 - 2.0 * low, 0.0]])]), Vec3::ZERO);
        rig.until("5:w", |frame| frame.mode == Mode::Ground && frame.feet.z < -1.0 - 2.0 * low);

        let run = 5.0 / degrees.to_radians().tan();
        let mut rig = on_wall(setup, [profile(&[[-1.0, 0.0], [-1.0 - run, 5.0], [-1.0 - 2.0 * run, 0.0]])]);
        rig.play("6:w");
        assert!(
            wander(&rig.play("3:w")) < 1e-3 && rig.now.mode == Mode::Climb && rig.now.upper.y > 4.7,
            "at {degrees}: {rig:?}"
        );
        rig.until("7:s", released(ReleaseReason::ReachedFloor));
    }
}
