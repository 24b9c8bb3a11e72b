//! Running along walls, and sliding down them.

use super::{ONLY_HOLDS, always, began, count, ever, range};
use crate::generated::pillar;
use crate::level::Mesh;
use crate::rig::modes;
use crate::{Level, Piece, Rig, Setup, assert_near};
use clamber::Mode::{Air, Climb, Ground, Mantle, WallRun};
use clamber::{Allows, CharacterInput, Event, Move, Vec3};

/// On the right of a body at the origin, 0.15 clear of it.
fn side_wall() -> Piece {
    Piece::block([0.45, 0.0, -40.0], [2.0, 8.0, 4.0])
}

fn runner(setup: Setup, pieces: impl IntoIterator<Item = Piece>) -> Rig {
    let mut rig = setup.with(|config| config.climb.wall_run.run = true).spawn(Level::on_floor(pieces), Vec3::Z * 3.0);
    rig.play("0.75:w");
    rig.until_mode("0.5:wj", WallRun);
    rig
}

pub fn a_wall_is_not_run_or_slid_unless_the_config_asks(setup: Setup) {
    let mut rig = setup.spawn(Level::on_floor([side_wall()]), Vec3::Z * 3.0);
    assert_eq!(modes(&rig.play("0.75:w 2:wj")), [Ground, Air, Ground]);
}

pub fn a_run_keeps_its_speed_for_the_set_time_and_only_once(setup: Setup) {
    for hz in [30.0, 60.0, 240.0] {
        let mut rig = runner(setup.with_figure().at(hz), [side_wall()]);
        let start = rig.now;
        let frames = rig.until_mode("2:w", Air);
        assert_near!((rig.now.time - start.time) as f32, 1.5, 1.1 / hz);
        assert_near!(start.feet.z - rig.now.feet.z, 4.0 * 1.5, 4.4 / hz);
        assert_near!(rig.now.feet.x, 0.45 - 0.35, 0.005);
        assert!(range(&frames, |frame| frame.feet.y).0 >= start.feet.y);
        let hand = frames[frames.len() / 2].limbs.hands[1];
        assert_near!(setup.space.scene_point(hand.position).x, 0.45, 0.005);
        assert_eq!(modes(&rig.play("1:w")), [Air, Ground]);
    }
}

pub fn a_run_follows_a_curved_wall(setup: Setup) {
    let tower = pillar(6.0, 8.0, 64).shifted([6.45, 0.0, -0.6]);
    let mut rig = runner(setup, [tower]);
    let outward = |rig: &Rig| (rig.now.feet - Vec3::new(6.45, 0.0, -0.6)).with_y(0.0);
    let start = outward(&rig);
    for _ in 0..(1.4 * setup.hz) as u32 {
        let along = Vec3::Y.cross(-outward(&rig)).normalize();
        assert_eq!(rig.step(&CharacterInput::default().with_movement(along)).mode, WallRun);
    }
    assert_near!(outward(&rig).length(), 6.35, 0.02);
    assert_near!(outward(&rig).angle_between(start), 1.4 * 4.0 / 6.35, 0.03);
}

pub fn a_jump_leaves_one_wall_for_the_one_opposite(setup: Setup) {
    let mut rig = runner(setup, [side_wall(), Piece::block([-3.0, 0.0, -40.0], [-1.8, 8.0, 4.0])]);
    rig.play("0.5:w");
    let (before, off) = (rig.now, rig.play("0.01:wj")[0]);
    assert_near!(off.velocity.distance(before.velocity + Vec3::new(-3.5, 5.0, 0.0)), 0.0, 0.05);
    rig.until("0.3:wa", |frame| frame.feet.x < -0.8);
    rig.until_mode("0.6:w", WallRun);
    assert_near!(rig.play("0.5:w").last().unwrap().feet.x, -1.8 + 0.35, 0.005);
}

pub fn a_run_leads_into_a_mantle_or_a_climb(setup: Setup) {
    let ahead = |height: f32| Piece::block([-3.0, 0.0, -9.0], [0.45, height, -4.0]);
    let beside = Piece::block([0.45, 0.0, -40.0], [6.0, 2.8, 4.0]);
    for (pieces, holds, next) in [
        (vec![side_wall(), ahead(2.6)], "1.2:w", Mantle),
        (vec![side_wall(), ahead(8.0)], "1.2:w", Climb),
        (vec![beside], "0.5:w 0.5:d", Mantle),
        (vec![side_wall()], "0.5:w 0.5:d", Climb),
    ] {
        assert_eq!(modes(&runner(setup, pieces).play(holds))[..2], [WallRun, next], "{holds}");
    }
}

pub fn a_run_goes_with_a_moving_wall_and_ends_with_it(setup: Setup) {
    let mut rig = runner(setup, [side_wall().moving([0.0, 0.5, 1.0])]);
    assert!(always(&rig.play("1:w"), WallRun));
    assert_near!(rig.now.velocity.z, -4.0, 0.02);

    let mut rig = runner(setup, [Piece::block([0.45, 0.0, -3.0], [2.0, 8.0, 4.0])]);
    rig.until_mode("1:w", Air);
    assert_near!(rig.now.feet.z, -3.0, 0.15);
    assert_near!(rig.now.velocity.z, -4.0, 0.02);
}

pub fn a_fall_against_a_wall_slides_at_a_steady_speed(setup: Setup) {
    let setup = setup.with(|config| config.climb.wall_run.slide = true);
    let wall = |allows: Allows| Level::on_floor([Piece::wall(20.0, 2.0).allowing(allows)]);
    let mut rig = setup.spawn(wall(ONLY_HOLDS), [0.0, 8.0, -0.6]);
    rig.until("0.2:w", began(Move::WallSlide));
    rig.play("1.5:w");
    assert_near!(rig.now.velocity.distance(Vec3::NEG_Y * 2.5), 0.0, 0.01);
    let frames = rig.play("3:w");
    assert_eq!((modes(&frames), count(&frames, Event::Began(Move::WallSlide))), (vec![WallRun, Ground], 0));

    assert!(!ever(&setup.spawn(wall(Allows::STAND), [0.0, 8.0, -0.6]).play("2:w"), WallRun));
}

pub fn a_run_goes_on_over_gaps_joints_and_panels(setup: Setup) {
    let panel = |x: f32, [far, near]: [f32; 2]| Piece::block([x, 0.0, far], [2.0, 8.0, near]);
    let bevelled = |[far, near]: [f32; 2]| {
        let outline = [[0.45, near - 0.05], [0.5, near], [2.0, near], [2.0, far], [0.5, far], [0.45, far + 0.05]];
        Piece::mesh(Mesh::prism(&outline.map(|[x, z]| Vec3::new(x, 0.0, z)), Vec3::Y * 8.0))
    };
    let spans =
        |gap: f32| (0..12).map(move |index| [3.0 - index as f32 * 0.97 - 0.97 + gap, 3.0 - index as f32 * 0.97]);
    let walls: [Vec<_>; 4] = [
        spans(0.02).map(|span| panel(0.45, span)).collect(),
        spans(0.2).map(|span| panel(0.45, span)).collect(),
        spans(0.0).map(bevelled).collect(),
        vec![side_wall(), panel(0.35, [-3.0, -2.0]), panel(0.35, [-5.0, -4.5])],
    ];
    for (pieces, hz) in walls.iter().flat_map(|pieces| [30.0, 144.0].map(|hz| (pieces, hz))) {
        let frames = runner(setup.at(hz), pieces.clone()).play("1.4:w");
        assert!(always(&frames, WallRun), "{hz} Hz: {:?}", modes(&frames));
        assert_near!(range(&frames, |frame| frame.velocity.z).1, -4.0, 0.05);
    }
}
