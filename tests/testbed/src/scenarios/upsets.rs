//! Changes of gravity and of the level, roofs, and other places where the body must not get stuck.

use super::{always, began, count, ever};
use crate::audit::{check_flicker, check_jitter};
use crate::generated::{boulder, profile};
use crate::rig::modes;
use crate::town::extruded;
use crate::yard::corridor;
use crate::{Level, Piece, Setup, assert_near};
use clamber::Mode::{Air, Climb, Ground, Hang};
use clamber::{Allows, CharacterConfig, Event, Move, Quat, Vec3};

pub fn a_turn_of_gravity_leaves_the_body_inside_a_corridor(setup: Setup) {
    for (width, degrees) in [(1.2, 60.0), (1.2, 90.0), (0.8, 75.0), (0.7, -120.0), (1.2, 180.0)] {
        let mut rig = setup.spawn(Level::new([corridor(width, 2.2, 9.0)]), Vec3::ZERO);
        rig.play("0.1:-");
        rig.set_up(Quat::from_rotation_z(f32::to_radians(degrees)) * Vec3::Y);
        let frames = rig.play("1:- 0.5:w");
        assert!(
            frames.iter().all(|frame| frame.center().x.abs() < 0.5 * width && (0.0..2.2).contains(&frame.center().y))
        );
        assert!(count(&frames, Event::Crushed) == 0 && rig.now.feet.z < -0.3, "{width} at {degrees}: {rig:?}");
        rig.set_up(Vec3::Y);
        rig.play("1:-");
        assert!(rig.now.mode == Ground && !rig.now.output.crouched && rig.now.feet.y.abs() < 0.005, "{rig:?}");
    }
}

pub fn a_fast_gate_pushes_a_body_in_its_very_first_frame(setup: Setup) {
    let gate = Piece::block([-2.0, 0.0, -0.45], [2.0, 3.0, -0.33]).moving([0.0, 0.0, 18.0]);
    let mut rig = setup.at(24.0).load(Level::on_floor([gate]));
    rig.begin_at(Vec3::ZERO);
    assert_near!(rig.play("0.01:-")[0].feet.z, -0.33 + 0.75 + 0.32, 0.01);
}

pub fn a_floor_does_not_end_a_rise(setup: Setup) {
    let ramp = Piece::slope([0.0, 0.0, -1.0], 45.0, 9.0);
    for (piece, away) in
        [0.8, 0.9, 1.0, 1.1, 1.2].map(|away| (Piece::wall(0.8, 9.0), away)).into_iter().chain([(ramp, 0.7)])
    {
        let mut rig = setup.walking_only().spawn(Level::on_floor([piece]), Vec3::Z * 3.0);
        rig.until("2:w", |frame| frame.feet.z < away - 1.0);
        // The jump leaves at √(2 × 20 × 1) m/s.
        assert!(always(&rig.play("0.28:wj"), Air), "{away}");
        rig.until_mode("1:w", Ground);
    }
}

pub fn a_failed_search_goes_on_once_its_obstacle_is_gone(setup: Setup) {
    // The eave stops the body, and only the screen stops it getting round that.
    let screen = Piece::block([-9.0, 2.0, -0.2], [9.0, 9.0, 0.0]).allowing(Allows::STAND);
    let eave = Piece::block([-9.0, 4.0, -1.0], [9.0, 4.2, -0.5]);
    for (hz, wait) in [(20.0, "5:w"), (144.0, "5.3:w")] {
        let mut rig =
            setup.at(hz).spawn(Level::on_floor([screen.clone(), eave.clone(), Piece::wall(9.0, 2.0)]), Vec3::Z);
        rig.play(wait);
        let frames = rig.play("2:w");
        assert!(always(&frames, Climb) && frames.iter().all(|frame| frame.output.climb.refusal.is_some()));
        rig.remove(0);
        rig.until("2:w", began(Move::Reach));
    }
}

/// A house 4 high whose roof is piece 0, with its ridge over z = -4 and its eave `out` from the wall.
fn gabled(degrees: f32, out: f32, fascia: f32) -> Level {
    let (edge, ridge) = (4.0 + fascia, 4.0 + fascia + (3.0 + out) * degrees.to_radians().tan());
    let mut outline = vec![[-7.0 - out, 4.0], [-7.0 - out, edge], [-4.0, ridge], [out - 1.0, edge], [out - 1.0, 4.0]];
    outline.dedup();
    Level::on_floor([extruded(4.0, &outline), Piece::wall(4.0, 6.0)])
}

/// Arguments for [`gabled`].
const ROOFS: [[f32; 3]; 6] =
    [[20.0, 0.0, 0.0], [30.0, 0.5, 0.0], [45.0, 0.3, 0.0], [45.0, 0.0, 0.0], [25.0, 0.7, 0.15], [40.0, 0.4, 0.1]];

pub fn the_edge_of_a_pitched_roof_is_climbed_down(setup: Setup) {
    for ([degrees, out, fascia], back) in ROOFS.into_iter().flat_map(|roof| [0.2, 0.6].map(|back| (roof, back))) {
        for facing in [Vec3::Z, Vec3::NEG_Z] {
            let mut rig = setup.load(gabled(degrees, out, fascia));
            rig.teleport([0.0, 4.15 + fascia + back * degrees.to_radians().tan(), out - 1.0 - back], facing);
            let frames =
                [rig.until("0.3:c", began(Move::ClimbDown)), rig.until("7:s", |frame| frame.feet.y < 0.01)].concat();
            assert!(!ever(&frames, Air), "{degrees} degrees, {out} out, from {back}: {:?}", modes(&frames));
        }
    }
}

pub fn a_grab_on_the_way_up_hangs_from_the_eave_of_a_pitched_roof(setup: Setup) {
    for [degrees, out, fascia] in ROOFS {
        let mut rig = setup.spawn(gabled(degrees, out, fascia), Vec3::Z);
        rig.until("2:w", |frame| frame.feet.y > 0.5);
        rig.play("4:wg");
        assert_eq!(rig.now.mode, Hang, "{degrees} degrees, {out} out");
        assert_near!(rig.now.feet.y, 4.0 + fascia - 2.05, 0.1);
        rig.until("4:w", |frame| frame.mode == Ground && frame.feet.y > 4.0);
    }
}

pub fn a_body_that_climbs_out_of_a_crouch_stands_tall(setup: Setup) {
    let mut rig = setup.spawn(Level::on_floor([Piece::wall(9.0, 2.0)]), Vec3::ZERO);
    rig.until("3:wk", |frame| frame.feet.y > 1.0);
    assert!(rig.now.output.crouched);
    assert!(always(&rig.play("0.4:w"), Climb) && !rig.now.output.crouched);
}

pub fn a_climber_that_is_blocked_tucks_while_crouch_is_held(setup: Setup) {
    let roof = Piece::block([-9.0, 5.0, -9.0], [9.0, 6.0, 9.0]).allowing(Allows::STAND);
    let mut rig = setup.spawn(Level::on_floor([Piece::wall(9.0, 2.0), roof]), Vec3::ZERO);
    rig.play("5:w");
    assert!(rig.now.mode == Climb && !rig.now.output.crouched);
    assert!(always(&rig.play("2:wk"), Climb));
    let CharacterConfig { body, mover, .. } = setup.config;
    assert_near!(rig.now.center().y, 5.0 - body.skin - 0.5 * mover.crouch_height, 0.05);
    assert!(always(&rig.play("1:s"), Climb) && !rig.now.output.crouched);
}

pub fn a_slope_of_slivers_either_side_of_the_walkable_angle_does_not_flicker(setup: Setup) {
    for (hz, [gentle, steep], hold) in
        [(60.0, [0.15, 0.4], "3:s"), (30.0, [0.3, 0.3], "3:s"), (144.0, [0.2, 0.25], "3:sr"), (60.0, [0.1, 0.5], "3:-")]
    {
        let mut corner = [0.0, 0.0];
        let strips = (0..80).map(|index| {
            let (run, degrees): (f32, f32) = if index % 2 == 0 { (gentle, 28.0) } else { (steep, 37.0) };
            corner = [corner[0] - run, corner[1] + run * degrees.to_radians().tan()];
            corner
        });
        let outline: Vec<_> = strips.collect();
        let setup = setup.at(hz).walking_only().with(|config| config.body.walkable_angle = f32::to_radians(32.0));
        let [z, y] = outline[70];
        let mut rig = setup.spawn(Level::on_floor([profile(&outline)]), [0.0, y + 0.2, z]);
        let frames = rig.play(hold);
        rig.report(check_flicker(&frames, &setup.config.body));
    }
}

pub fn a_body_that_is_pushed_into_a_crease_of_rough_rock_keeps_still(setup: Setup) {
    for (seed, hz, degrees) in [(0, 20.0, 50.0), (17, 60.0, 50.0), (34, 60.0, 65.0)] {
        let mut shell = boulder(&mut fastrand::Rng::with_seed(seed), Vec3::new(2.5, 1.5, 2.5), 0.2);
        shell.triangles.iter_mut().for_each(|corners| corners.reverse());
        let setup = setup.at(hz).with(|config| config.body.walkable_angle = f32::to_radians(degrees));
        let mut rig = setup.spawn(Level::new([Piece::mesh(shell).allowing(Allows::STAND)]), [0.0, -0.9, 0.0]);
        for way in ["w", "wd", "d", "sd", "s", "sa", "a", "wa"] {
            let frames = rig.play(&format!("2:{way}"));
            rig.report(check_jitter(&frames));
        }
    }
}
