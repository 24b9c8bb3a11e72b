//! When a move starts, and which one.

use super::{always, began, ever, released};
use crate::level::stairs;
use crate::rig::modes;
use crate::{Keys, Level, Piece, Setup, assert_near};
use clamber::{Answer, CharacterInput, ClimbConfig, Entry, Mode, Move, Quat, Refusal, ReleaseReason, Vec3};

pub fn every_height_has_an_answer_and_the_body_gives_it(setup: Setup) {
    let heights =
        (1..=30).map(|tenths| 0.1 * tenths as f32 + 0.03).chain([0.39, 0.41, 1.24, 1.26, 1.29, 1.31, 2.24, 2.27]);
    for (height, depth) in heights.flat_map(|height| [(height, 0.4), (height, 6.0)]) {
        let expected = match height {
            ..0.4 => Answer::Step,
            ..1.3 if depth < 0.6 => Answer::Vault,
            ..1.25 => Answer::LowMantle,
            ..2.25 => Answer::HighMantle,
            _ => Answer::Climb,
        };
        let mut rig = setup.spawn(Level::on_floor([Piece::wall(height, depth)]), [0.0, 0.0, 1.0]);
        let obstacle = rig.measure(3.0).unwrap_or_else(|| panic!("nothing seen at {height}"));
        assert_eq!(obstacle.answer, Ok(expected), "at {height} by {depth}");
        if let Some(top) = obstacle.top {
            assert_near!(top.height / setup.space.scale, height, 0.01);
            let measured = top.depth.map_or(6.0, |depth| depth / setup.space.scale);
            assert!(expected == Answer::Step || (measured - depth).abs() < 0.01, "{measured} deep, not {depth}");
        }
        assert_eq!(obstacle.top.is_some(), expected != Answer::Climb, "at {height}");

        let frames = rig.until("4:w", |frame| frame.mode == Mode::Ground && frame.feet.z < -1.15);
        let passed: &[Mode] = match expected {
            Answer::Step => &[Mode::Ground],
            Answer::Vault => &[Mode::Ground, Mode::Vault, Mode::Ground],
            Answer::Climb => &[Mode::Ground, Mode::Climb, Mode::Mantle, Mode::Ground],
            _ => &[Mode::Ground, Mode::Mantle, Mode::Ground],
        };
        assert_eq!(modes(&frames), passed, "at {height} by {depth}");
    }
}

pub fn every_height_has_an_answer_from_the_air(setup: Setup) {
    for below_lip in (0..14).map(|index| 0.05 + 0.22 * index as f32) {
        let mut rig = setup.spawn(Level::on_floor([Piece::wall(8.0, 4.0)]), [0.0, 8.0 - below_lip, -0.6]);
        let frames = rig.until("4:w", |frame| frame.mode == Mode::Ground);
        assert!(
            frames[5].mode != Mode::Air && rig.now.feet.y > 7.99,
            "{below_lip} below the lip: {:?}",
            modes(&frames)
        );
    }
}

pub fn leaning_obstacles_of_every_height_are_got_over(setup: Setup) {
    for (degrees, height) in [52.0f32, 60.0, 75.0, 110.0]
        .into_iter()
        .flat_map(|degrees| [0.45, 0.8, 1.5, 2.2, 2.4, 3.5].map(|height| (degrees, height)))
    {
        let lip = -2.0 - height / degrees.to_radians().tan();
        let mut rig = setup.spawn(
            Level::on_floor([crate::generated::profile(&[[-2.0, 0.0], [lip, height], [-12.0, height]])]),
            Vec3::ZERO,
        );
        println!("{height} high at {degrees}");
        let frames = rig.until("5:w", |frame| frame.mode == Mode::Ground && frame.feet.y > height - 0.01);
        assert!(!ever(&frames, Mode::Air));
    }
}

pub fn a_measurement_gives_the_top_and_the_reason(setup: Setup) {
    let scale = setup.space.scale;
    let roof = Piece::block([-4.0, 2.5, -5.0], [4.0, 3.0, -0.9]);
    let mut rig = setup.spawn(Level::on_floor([Piece::wall(1.5, 4.0), roof]), Vec3::ZERO);
    let obstacle = rig.measure(2.0).expect("a block");
    assert_eq!(obstacle.answer, Err(Refusal::NoHeadroom));
    assert_near!(obstacle.distance / scale, 0.68, 0.01);
    assert_near!(obstacle.top.and_then(|top| top.headroom).unwrap_or(0.0) / scale, 1.0, 0.01);
    assert!(rig.measure(0.5).is_none());

    let level = Level::new([
        Piece::block([-4.0, -3.0, -1.3], [4.0, 1.0, -1.0]),
        Piece::block([-4.0, -1.0, -1.0], [4.0, 0.0, 3.0]),
        Piece::floor(9.0).shifted([0.0, -0.8, 0.0]),
    ]);
    let top = setup.spawn(level, Vec3::ZERO).measure(2.0).and_then(|obstacle| obstacle.top).expect("a top");
    assert_near!(top.far_drop.unwrap_or(0.0) / scale, 1.8, 0.01);
    assert_near!(setup.space.scene_point(top.lip).distance(Vec3::new(0.0, 1.0, -1.0)), 0.0, 0.01);
}

pub fn stairs_of_any_pitch_are_never_mantled(setup: Setup) {
    for (rise, tread) in [(0.12, 0.3), (0.175, 0.175), (0.21, 0.25), (0.25, 0.2), (0.39, 0.35)] {
        for script in ["3:w", "0.1:w 0.6:wjr 0.6:wjr 2:wr"] {
            let mut rig = setup.spawn(Level::on_floor(stairs(12, rise, tread, 20.0)), Vec3::ZERO);
            let frames = rig.play(script);
            assert!(
                frames.iter().all(|frame| matches!(frame.mode, Mode::Ground | Mode::Air)),
                "{rise} by {tread}, {script}: {:?}",
                modes(&frames)
            );
            assert_near!(rig.now.feet.y, 12.0 * rise, 2e-3);
        }
    }
}

pub fn brushing_tapping_and_creeping_do_not_start_a_climb(setup: Setup) {
    let at_wall =
        || setup.spawn(Level::on_floor([Piece::block([-30.0, 0.0, -2.0], [30.0, 6.0, -1.0])]), [0.0, 0.0, -0.68]);
    let go = |direction: Vec3| CharacterInput::default().with_movement(direction);
    assert!(
        always(&at_wall().run(2.0, go(Quat::from_rotation_y(60f32.to_radians()) * Vec3::NEG_Z)), Mode::Ground),
        "outside the cone"
    );
    assert!(always(&at_wall().play("0.1:w 0.2:- 0.1:w 0.2:-"), Mode::Ground), "under the dwell");
    assert!(always(&at_wall().run(2.0, go(Vec3::NEG_Z * 0.2)), Mode::Ground), "under the speed");
    let frames = at_wall().until("1:w", began(Move::Attach));
    assert_near!(frames.len() as f32 / setup.hz, 0.15, 1.1 / setup.hz, "already touching the wall");
}

pub fn entries_can_be_on_request_or_off(setup: Setup) {
    let request = Keys::default().with('w').input(false).with_request(true);
    for (height, depth, mode) in [(1.0, 0.3, Mode::Vault), (2.0, 3.0, Mode::Mantle), (6.0, 1.0, Mode::Climb)] {
        for entry in [Entry::OnRequest, Entry::Off] {
            let setup = setup.with(|config| {
                config.climb.entry = config.climb.entry.with_climb(entry).with_mantle(entry).with_vault(entry)
            });
            let mut rig = setup.spawn(Level::on_floor([Piece::wall(height, depth)]), Vec3::ZERO);
            assert!(always(&rig.play("1:w"), Mode::Ground));
            assert_eq!(rig.step(&request).mode, if entry == Entry::Off { Mode::Ground } else { mode });
        }
    }
}

pub fn the_classic_preset_starts_at_sixty_degrees_and_lets_go_under_a_blocked_top(setup: Setup) {
    let setup = setup.with(|config| config.climb = ClimbConfig::classic());
    for (degrees, climbs) in [(59.0, false), (61.0, true)] {
        let frames =
            setup.spawn(Level::on_floor([Piece::slope([0.0, 0.0, -1.0], degrees, 9.0)]), Vec3::ZERO).play("2:w");
        assert_eq!(frames[frames.len() - 1].mode == Mode::Climb, climbs, "at {degrees}");
    }
    setup.spawn(Level::on_floor([Piece::wall(4.0, 3.0)]), Vec3::ZERO).until("4:w", released(ReleaseReason::Finished));
    let low_roof = Piece::block([-4.0, 5.0, -5.0], [4.0, 6.0, 1.0]);
    setup
        .spawn(Level::on_floor([Piece::wall(4.0, 3.0), low_roof]), Vec3::ZERO)
        .until("4:w", released(ReleaseReason::Blocked));
}

pub fn a_shoulder_on_a_door_frame_slides_through(setup: Setup) {
    for (width, off_center) in [(0.9, 0.2), (0.9, 0.3), (0.9, 0.38), (0.7, 0.15)] {
        let jambs = [-1.0, 1.0].map(|side| Piece::block([side * width / 2.0, 0.0, -1.3], [side * 4.0, 4.0, -1.0]));
        let mut rig = setup.spawn(Level::on_floor(jambs), [off_center, 0.0, 1.0]);
        assert!(
            always(&rig.play("2:w"), Mode::Ground) && rig.now.feet.z < -3.0,
            "{off_center} off in {width}: {rig:?}"
        );
    }
}

pub fn slats_are_climbed_wherever_the_gaps_fall(setup: Setup) {
    for raised in [0.0, 0.05, 0.1, 0.15, 0.2] {
        let slat = |index: u32| Piece::wall(0.15, 0.05).shifted([0.0, raised + 0.25 * index as f32, 0.0]);
        setup.spawn(Level::on_floor((0..30).map(slat)), Vec3::ZERO).until("4:w", |frame| frame.feet.y > 3.0);
    }
}
