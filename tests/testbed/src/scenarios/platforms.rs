//! Surfaces that move, turn and vanish.

use super::{always, began, count, range, released};
use crate::generated::pillar;
use crate::{Level, Piece, Setup, assert_near};
use clamber::{Event, Mode, Move, Quat, Refusal, ReleaseReason, Vec3};
use std::f32::consts::TAU;

pub fn an_advancing_wall_pushes_and_then_crushes(setup: Setup) {
    let back_wall = Piece::block([-4.0, 0.0, 3.0], [4.0, 4.0, 3.1]);
    let mut rig = setup.spawn(Level::on_floor([Piece::wall(4.0, 3.0).moving([0.0, 0.0, 2.0]), back_wall]), Vec3::ZERO);
    let pushed = rig.play("1.5:-");
    assert!(always(&pushed, Mode::Ground) && count(&pushed, Event::Crushed) == 0);
    assert_near!(rig.now.feet.z, -1.0 + 2.0 * 1.5 + 0.32, 0.01);
    rig.until("0.3:-", |frame| frame.has(Event::Crushed));
    assert!(rig.play("0.3:-").iter().all(|frame| frame.center().z < 3.0), "it must not be pushed through");
}

pub fn a_lift_keeps_a_constant_gap(setup: Setup) {
    for hz in [30.0, 144.0] {
        let lift = Piece::floor(2.0).moving([0.0, 2.0, 0.0]).back_and_forth(3.0);
        for frame in setup.at(hz).spawn(Level::new([lift.clone()]), Vec3::ZERO).play("6:-") {
            assert_eq!(frame.mode, Mode::Ground);
            assert_near!(frame.feet.y, lift.pose_at(frame.time).position.y + 0.5, 1e-3);
        }
    }
}

pub fn a_jump_leaves_a_descending_lift(setup: Setup) {
    let setup = setup.with(|config| config.mover.jump_height = 3.0 * 3.0 / (2.0 * 20.0));
    let frames = setup.spawn(Level::new([Piece::floor(2.0).moving([0.0, -3.0, 0.0])]), Vec3::ZERO).play("0.5:- 0.6:j");
    assert_near!(range(&frames, |frame| frame.feet.y + 3.0 * frame.time as f32).1, 0.225, 5e-3);
    assert_eq!(crate::rig::modes(&frames), [Mode::Ground, Mode::Air, Mode::Ground]);
}

pub fn a_disc_carries_the_body_round_its_circle(setup: Setup) {
    let disc = pillar(10.0, 1.0, 32).shifted([0.0, -1.0, 0.0]).spinning(TAU);
    for frame in setup.spawn(Level::new([disc]), [9.0, 0.0, 0.0]).play("5:-") {
        let turn = Quat::from_rotation_y(TAU * frame.time.fract() as f32);
        assert_near!(frame.feet.distance(turn * Vec3::X * 9.0), 0.0, 1e-3);
        assert_near!(frame.facing.distance(turn * Vec3::NEG_Z), 0.0, 1e-3);
    }
}

pub fn a_jump_inside_a_train_lands_where_it_began(setup: Setup) {
    let carriage = [Piece::floor(2.0), Piece::block([-0.6, 0.0, -2.0], [-0.4, 3.0, 2.0])];
    let mut rig = setup.spawn(Level::new(carriage.map(|piece| piece.moving([20.0, 0.0, 0.0]))), Vec3::ZERO);
    // Getting on at speed is not the point.
    rig.faults = Some(Vec::new());
    rig.play("0.2:-");
    rig.faults = None;
    rig.play("1:j");
    assert_near!(rig.now.feet.x - 20.0 * rig.now.time as f32, 0.0, 0.01);
    assert_eq!(rig.now.mode, Mode::Ground);
}

pub fn a_box_removed_in_mid_mantle_drops_the_body_where_it_is(setup: Setup) {
    let level = Level::new([Piece::wall(2.0, 3.0), Piece::floor(9.0)].map(|piece| piece.shifted([100.0, 0.0, 0.0])));
    let mut rig = setup.spawn(level, [100.0, 0.0, 0.0]);
    rig.until("2:w", |frame| frame.output.climb.traversal.is_some_and(|mantle| mantle.progress >= 0.5));
    let before = rig.now;
    rig.remove(0);
    rig.until("0.02:-", released(ReleaseReason::SurfaceGone));
    rig.until_mode("1:-", Mode::Ground);
    assert_near!(rig.now.feet.distance(before.feet.with_y(0.0)), 0.0, 0.01);
}

pub fn a_moving_box_is_mantled_at_the_same_point_unless_it_is_too_fast(setup: Setup) {
    let long_box =
        |speed: f32| Level::on_floor([Piece::block([-50.0, 0.0, -4.0], [9.0, 1.5, -1.0]).moving([speed, 0.0, 0.0])]);
    let mut rig = setup.spawn(long_box(1.0), Vec3::ZERO);
    rig.until_mode("1:w", Mode::Mantle);
    let started = rig.now.time;
    rig.until_mode("2:w", Mode::Ground);
    assert_near!(rig.now.feet.distance(Vec3::new((rig.now.time - started) as f32, 1.5, -1.5)), 0.0, 0.01);

    let mut rig = setup.spawn(long_box(20.0), Vec3::ZERO);
    assert!(always(&rig.play("1:w"), Mode::Ground));
    assert_eq!(rig.now.output.climb.refusal, Some(Refusal::TooFast));
}

pub fn a_turning_wall_carries_a_climb_and_throws_the_body_on_release(setup: Setup) {
    let tower = Piece::block([-1.0, 0.0, -3.0], [1.0, 9.0, -1.0]).spinning(0.5);
    let mut rig = setup.spawn(Level::on_floor([tower.clone()]), [0.0, 0.0, -0.3]);
    rig.play("3:w 0.5:-");
    let on_tower = |frame: &crate::Sample| tower.pose_at(frame.time).inverse_transform_point(frame.feet);
    let start = on_tower(&rig.now);
    for frame in rig.play("4:-") {
        assert_near!(on_tower(&frame).distance(start), 0.0, 2e-3);
    }
    rig.until("0.02:c", released(ReleaseReason::LetGo));
    let rim_velocity = (Vec3::Y * 0.5).cross(rig.now.center() - tower.pose.position);
    assert_near!(rig.now.velocity.distance(rim_velocity), 0.0, 0.02);
}

pub fn a_moving_ledge_carries_a_hang_and_a_moving_fence_a_vault(setup: Setup) {
    let slab = Piece::block([-9.0, 2.4, -3.0], [9.0, 2.6, -1.0]).moving([1.0, 0.2, 0.0]);
    let mut rig = setup.spawn(Level::on_floor([slab]), [0.0, 0.0, -0.5]);
    rig.until("1:gj", began(Move::Hang));
    let start = rig.now;
    assert!(always(&rig.play("2:-"), Mode::Hang));
    assert_near!((rig.now.feet - start.feet).distance(Vec3::new(2.0, 0.4, 0.0)), 0.0, 5e-3);

    let mut rig = setup.spawn(Level::on_floor([Piece::wall(1.0, 0.2).moving([1.0, 0.0, 0.0])]), [0.0, 0.0, 2.0]);
    rig.until_mode("2:w", Mode::Vault);
    let start = rig.now;
    rig.until_mode("2:w", Mode::Ground);
    assert_near!(rig.now.feet.x - start.feet.x, (rig.now.time - start.time) as f32, 0.01);
}

pub fn a_mantle_that_becomes_blocked_ends_safely(setup: Setup) {
    // The crate reaches the lip as the body does.
    let crate_on_top = Piece::block([-4.0, 2.0, -6.0], [4.0, 5.0, -2.2]).moving([0.0, 0.0, 1.9]).back_and_forth(4.0);
    let mut rig = setup.spawn(Level::on_floor([Piece::wall(2.0, 5.0), crate_on_top]), Vec3::ZERO);
    rig.until_mode("1:w", Mode::Mantle);
    rig.until("1.5:-", released(ReleaseReason::Blocked));
    rig.until_mode("1:-", Mode::Ground);
    assert_near!(rig.now.feet.y, 0.0, 2e-3);
}
