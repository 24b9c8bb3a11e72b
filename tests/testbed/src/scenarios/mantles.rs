//! Mantles, top-outs and vaults.

use super::{always, began, ever, range, released, wander};
use crate::generated::profile;
use crate::rig::modes;
use crate::{Level, Piece, Setup, assert_near};
use clamber::{Entry, Mode, Move, Refusal, ReleaseReason, Vec3};

pub fn a_mantle_needs_a_slot_that_the_body_fits_through(setup: Setup) {
    for (slot, fits) in [(0.4, false), (0.9, true)] {
        let slab = Piece::block([-4.0, 1.9, -1.0 + slot], [4.0, 2.0, 3.0]);
        let frames = setup.spawn(Level::on_floor([Piece::wall(2.0, 9.0), slab]), [0.0, 0.0, 1.0]).play("2.5:w");
        assert_eq!(ever(&frames, Mode::Mantle), fits);
        assert_eq!(range(&frames, |frame| frame.feet.y).1 > 1.99, fits);
    }
}

pub fn a_tilted_top_is_stood_on_only_if_it_is_walkable(setup: Setup) {
    let tops = |degrees: f32| {
        let rise = degrees.to_radians().tan();
        let toward = |rise: f32| profile(&[[-1.0, 0.0], [-1.0, 1.2], [-4.0, 1.2 + 3.0 * rise]]);
        let sideways = |sign: f32| {
            Piece::block([-9.0, -9.0, -4.0], [9.0, 1.2, -1.0]).turned([0.0, 1.2, 0.0], Vec3::Z, sign * degrees)
        };
        [toward(rise), toward(-rise), sideways(1.0), sideways(-1.0)]
    };
    for (index, top) in tops(30.0).into_iter().enumerate() {
        let mut rig = setup.spawn(Level::on_floor([top]), Vec3::ZERO);
        println!("top {index}");
        assert!(ever(&rig.until("2:w", released(ReleaseReason::Finished)), Mode::Mantle));
        rig.play("0.15:-");
        let resting = rig.play("1:-");
        assert!(always(&resting, Mode::Ground) && wander(&resting) < 1e-3);
        assert_near!(
            setup.space.scene_direction(rig.now.output.ground.expect("ground").normal).y,
            30f32.to_radians().cos(),
            1e-3
        );
    }
    for (index, top) in tops(55.0).into_iter().enumerate() {
        for frame in setup.spawn(Level::on_floor([top]), Vec3::ZERO).play("1.2:w 1:-") {
            let is_on_a_ridge = (frame.feet.z + 1.0).abs() < 0.25 && index == 1;
            assert!(
                frame.mode != Mode::Ground || frame.feet.y < 0.01 || is_on_a_ridge,
                "stands on top {index} at {}",
                frame.feet
            );
        }
    }
}

pub fn a_corner_on_mantle_ends_supported(setup: Setup) {
    for offset in (-6..=6).map(|twentieths| 0.05 * twentieths as f32) {
        let diamond = Piece::block([0.0, 0.0, -3.0], [2.0, 1.5, -1.0]).turned([0.0, 0.0, -1.0], Vec3::Y, 45.0);
        let mut rig = setup.spawn(Level::on_floor([diamond]), [offset, 0.0, 0.5]);
        rig.until("2:w", released(ReleaseReason::Finished));
        assert!(always(&rig.play("0.5:-"), Mode::Ground));
        assert_near!(rig.oracle.height_over_ground(rig.now.feet, 0.5).unwrap_or(1.0), 0.0, 2e-3, "at {offset}");
    }
}

pub fn a_low_box_met_in_the_air_puts_no_target_under_the_floor(setup: Setup) {
    let mut rig = setup.with_figure().spawn(Level::on_floor([Piece::wall(0.6, 4.0)]), [0.0, 0.7, -0.6]);
    rig.until("1:-", |frame| frame.feet.y < 0.1);
    assert_eq!(rig.now.mode, Mode::Air);
    for frame in rig.until("1:w", released(ReleaseReason::Finished)) {
        let climb = frame.output.climb;
        let targets = frame
            .limbs
            .feet
            .into_iter()
            .chain(frame.limbs.hands)
            .filter(|limb| limb.weight > 0.0)
            .map(|limb| limb.position);
        let landing = climb.traversal.and_then(|mantle| mantle.landing).map(|landing| landing.position);
        assert!(targets.chain(landing).all(|point| setup.space.scene_point(point).y > -1e-3));
    }
    assert_near!(rig.now.feet.y, 0.6, 2e-3);
}

pub fn with_mantling_off_no_route_leads_to_one(setup: Setup) {
    let setup = setup.with(|config| config.climb.entry.mantle = Entry::Off);
    for script in ["5:w", "1:wg 1:g 3:w 1:wj"] {
        let frames =
            setup.spawn(Level::on_floor([Piece::wall(6.0, 4.0)]), [0.0, 6.6, -0.55]).play(&format!("0.3:- {script}"));
        assert!(
            !ever(&frames, Mode::Mantle) && !ever(&frames, Mode::Vault) && frames[frames.len() - 1].feet.y < 5.5,
            "{:?}",
            modes(&frames)
        );
    }
}

pub fn fences_are_vaulted_in_stride_with_hands_on_top(setup: Setup) {
    for (height, keys, speed) in
        [0.5, 0.8, 1.0, 1.3].into_iter().flat_map(|height| [(height, "3:w", 4.0), (height, "3:wr", 6.5)])
    {
        let mut rig = setup.with_figure().spawn(Level::on_floor([Piece::wall(height, 0.2)]), [0.0, 0.0, 3.0]);
        rig.until(keys, began(Move::Vault));
        assert_near!(rig.now.velocity.z, -speed, 0.01, "it takes off in stride");
        let lip = rig.now.output.climb.traversal.and_then(|vault| vault.lip).expect("a lip");
        assert_near!(setup.space.scene_point(lip).distance(Vec3::new(0.0, height, -1.0)), 0.0, 0.01);

        let frames = rig.until_mode(keys, Mode::Ground);
        assert_eq!(modes(&frames), [Mode::Vault, Mode::Ground]);
        assert!(range(&frames, |frame| -frame.velocity.z).0 > 0.5 * speed && rig.now.feet.z < -1.5);
        assert_near!(rig.now.velocity.z, -speed, 0.01, "it keeps its momentum");
        for hand in frames.iter().flat_map(|frame| frame.limbs.hands).filter(|hand| hand.gripping) {
            let point = setup.space.scene_point(hand.position);
            assert!((point.y - height).abs() < 0.01 && (-1.201..-0.999).contains(&point.z), "a hand at {point}");
        }
    }
}

pub fn a_mantle_onto_a_rounded_rock_keeps_close_to_it(setup: Setup) {
    let dome = crate::generated::boulder(&mut fastrand::Rng::with_seed(3), Vec3::splat(2.6), 0.0);
    let mut rig = setup.spawn(Level::on_floor([Piece::mesh(dome).shifted([0.0, 0.0, -4.0])]), Vec3::ZERO);
    for frame in rig.until("4:w", released(ReleaseReason::Finished)).iter().filter(|frame| frame.mode == Mode::Mantle) {
        let gap = rig.oracle.distance(frame.lower, frame.upper, 2.0) - frame.radius;
        assert!(gap < 0.6, "{gap} from the rock, which is further than a climber may be");
    }
}

pub fn a_parapet_over_a_cliff_is_not_vaulted(setup: Setup) {
    let level = Level::new([Piece::wall(1.0, 0.4), Piece::block([-4.0, -1.0, -1.4], [4.0, 0.0, 4.0])]);
    let mut rig = setup.spawn(level, [0.0, 0.0, 2.0]);
    assert_eq!(modes(&rig.until("2:w", released(ReleaseReason::Finished))), [Mode::Ground, Mode::Mantle, Mode::Ground]);
    assert_near!(rig.now.feet.distance(Vec3::new(0.0, 1.0, -1.2)), 0.0, 0.01);
}

pub fn a_thin_top_is_stood_on_crossed_or_held(setup: Setup) {
    let setup = setup.with(|config| config.climb.reach.crosses_thin_tops = false);
    let at_wall = |height: f32, depth: f32| setup.spawn(Level::on_floor([Piece::wall(height, depth)]), Vec3::ZERO);
    let mut rig = at_wall(4.0, 0.7);
    rig.until("5:w", released(ReleaseReason::Finished));
    assert!(always(&rig.play("1:-"), Mode::Ground));
    assert_near!(rig.now.feet.y, 4.0, 2e-3);

    let mut rig = at_wall(4.0, 0.1);
    rig.play("5:w");
    assert!(rig.now.mode == Mode::Climb && wander(&rig.play("1:w")) < 1e-3);
    assert_eq!(rig.now.output.climb.refusal, Some(Refusal::TooThin));
    rig.until("4:s", released(ReleaseReason::ReachedFloor));

    let mut rig = at_wall(2.0, 0.1);
    rig.until("3:w", released(ReleaseReason::Finished));
    assert!(rig.now.feet.z < -1.4 && rig.now.feet.y < 0.01, "{rig:?}");
}

pub fn a_top_out_needs_upward_intent_and_goes_round_a_cornice(setup: Setup) {
    for jut in [0.0, 0.12, 0.25] {
        let cornice = Piece::block([-4.0, 3.8, -2.0], [4.0, 4.0, -1.0 + jut]);
        let mut rig = setup.spawn(Level::on_floor([Piece::wall(4.0, 4.0), cornice]), Vec3::ZERO);
        rig.until("3:w", |frame| frame.feet.y > 1.8);
        assert!(always(&rig.play("1:- 1:d"), Mode::Climb));
        rig.until("3:w", released(ReleaseReason::Finished));
        assert_near!(rig.now.feet.y, 4.0, 2e-3, "with {jut}");
    }
}

pub fn open_rails_are_got_over_on_the_ground_and_on_a_ledge(setup: Setup) {
    let rails = |top: f32, z: f32| {
        [0.0, 0.5, 1.0].map(|down| Piece::block([-4.0, top - down - 0.05, z - 0.05], [4.0, top - down, z]))
    };
    for top in [1.1, 1.35, 1.5] {
        setup
            .spawn(Level::on_floor(rails(top, -1.0)), Vec3::ZERO)
            .until("4:w", |frame| frame.mode == Mode::Ground && frame.feet.z < -1.3);
    }
    for ((height, rail), set_back) in [(2.0, 1.0), (4.0, 1.1), (3.0, 1.25)]
        .into_iter()
        .flat_map(|heights| [0.0, 0.1, 0.2, 0.3, 0.5].map(|set_back| (heights, set_back)))
    {
        println!("{height} high, set back {set_back}");
        let level =
            Level::on_floor(rails(height + rail, -1.0 - set_back).into_iter().chain([Piece::wall(height, 9.0)]));
        setup
            .spawn(level, Vec3::ZERO)
            .until("7:w", |frame| frame.mode == Mode::Ground && frame.feet.z < -1.3 - set_back);
    }
}
