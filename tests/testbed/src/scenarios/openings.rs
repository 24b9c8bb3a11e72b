//! Windows, crawlspaces and recesses.

use super::{began, ever, range};
use crate::town::pierced;
use crate::{Level, Piece, Rig, Setup, assert_near};
use clamber::Mode::{Air, Ground, Hang};
use clamber::{Move, Vec3};

/// A wall 8 high and `depth` thick, with a hole 1 wide at x = 0.
fn wall_with(sill: f32, height: f32, depth: f32) -> Vec<Piece> {
    pierced([[-4.0, 0.0, -1.0 - depth], [4.0, 8.0, -1.0]], [[-0.5, sill], [0.5, sill + height]])
}

fn height(rig: &Rig) -> f32 {
    rig.now.output.body.capsule.height / rig.setup.space.scale
}

pub fn a_window_is_gone_through_at_a_run(setup: Setup) {
    for (hz, hold, x, depth) in [(60.0, "3:w", 0.0, 0.25), (20.0, "3:wr", 0.1, 0.05), (144.0, "3:w", -0.3, 0.5)] {
        let mut rig = setup.at(hz).spawn(Level::on_floor(wall_with(0.9, 1.2, depth)), [x, 0.0, 3.0]);
        let frames = rig.until(hold, |frame| frame.feet.z < -3.5);
        assert!(frames.iter().any(began(Move::Tuck)) && rig.now.time < 2.4, "{rig:?}");
        assert_near!(height(&rig), 1.8, 1e-4);
        assert_near!(rig.now.feet.y, 0.0, 0.005);
    }
}

pub fn an_upstairs_window_is_left_by_whatever_the_depth_of_its_sill(setup: Setup) {
    for depth in [0.17, 0.21, 0.25, 0.29, 0.48, 0.73] {
        let room = Piece::block([-4.0, 0.0, -1.0], [4.0, 3.0, 4.0]);
        let mut rig =
            setup.spawn(Level::on_floor(wall_with(3.9, 1.3, depth).into_iter().chain([room])), [0.0, 3.0, 0.0]);
        let frames = rig.until("4:w", |frame| frame.mode == Ground && frame.feet.y < 0.01);
        assert!(frames.iter().any(began(Move::Tuck)), "{depth}");
    }
}

pub fn a_crawlspace_is_entered_with_no_crouch_held(setup: Setup) {
    for sill in [0.0, 0.25] {
        let mut rig = setup.spawn(Level::on_floor(wall_with(sill, 1.25, 3.0)), Vec3::Z * 2.0);
        rig.until("3:w", |frame| frame.feet.z < -2.5);
        assert!(rig.now.output.crouched && rig.now.mode == Ground);
        assert_near!(rig.now.feet.y, sill, 0.005);
        rig.until("3:w", |frame| frame.feet.z < -5.0);
        assert_near!(height(&rig), 1.8, 1e-4);
    }
}

pub fn an_opening_is_entered_from_the_wall_or_a_hang(setup: Setup) {
    for (opening, hangs_first) in [(1.4, false), (1.2, false), (1.4, true)] {
        let mut rig = setup.spawn(Level::on_floor(wall_with(4.0, opening, 4.0)), [0.1, 0.0, 0.0]);
        if hangs_first {
            rig.until_mode("5:wg", Hang);
            rig.play("0.5:-");
        }
        let frames = rig.until("6:w", |frame| frame.feet.z < -2.0);
        assert!(frames.iter().any(began(Move::Tuck)) && !ever(&frames, Air));
        assert_near!(rig.now.feet.y, 4.0, 0.005);
        assert_near!(height(&rig), 1.1, 1e-4);
    }
}

pub fn a_blind_recess_or_a_low_slot_is_climbed_past(setup: Setup) {
    let back = |depth: f32| Piece::block([-4.0, 0.0, -6.0], [4.0, 8.0, -1.0 - depth]);
    for (opening, depth) in [(1.4, 0.3), (1.4, 0.9), (1.0, 4.0)] {
        let level = Level::on_floor(wall_with(3.0, opening, depth).into_iter().chain([back(depth)]));
        let mut rig = setup.spawn(level, Vec3::ZERO);
        let frames = rig.until("10:w", |frame| frame.mode == Ground && frame.feet.y > 7.9);
        assert!(!frames.iter().any(began(Move::Tuck)) && !ever(&frames, Air));
    }
}

pub fn with_openings_off_a_window_stops_the_run(setup: Setup) {
    let setup = setup.with(|config| config.climb.reach = clamber::ReachConfig::OFF);
    let frames = setup.spawn(Level::on_floor(wall_with(0.9, 1.2, 0.25)), Vec3::Z * 3.0).play("3:w");
    assert_near!(range(&frames, |frame| frame.feet.z).0, -0.68, 0.005);
}
