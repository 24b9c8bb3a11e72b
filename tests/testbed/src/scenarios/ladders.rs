//! Ladders, marked and not, and drainpipes.

use super::{always, ever, range, wander};
use crate::generated::pillar;
use crate::rig::modes;
use crate::town::ladder;
use crate::{Level, Piece, Rig, Setup, assert_near};
use clamber::Mode::{Air, Climb, Ground, Ladder, Mantle};
use clamber::{Allows, Vec3};

/// A block 5 high that can be got onto but not climbed, and `piece` in front of it.
fn at_bare_wall(setup: Setup, piece: Piece, feet: [f32; 3]) -> Rig {
    let wall = Piece::wall(5.0, 6.0).allowing(Allows::EVERYTHING.without(Allows::CLIMB));
    setup.spawn(Level::on_floor([piece, wall]), feet)
}

/// With its front at z = -0.825.
fn marked(height: f32) -> Piece {
    ladder(height).shifted([0.0, 0.0, -0.85]).marked_ladder()
}

fn is_on_top(frame: &crate::Sample) -> bool {
    frame.mode == Ground && frame.feet.y > 4.99
}

pub fn a_marked_ladder_holds_the_body_on_its_line_and_tops_out(setup: Setup) {
    for (hz, x, height) in [(60.0, 0.0, 5.0), (20.0, 0.25, 4.8), (144.0, -0.3, 6.0)] {
        let mut rig = at_bare_wall(setup.at(hz), marked(height), [x, 0.0, 1.0]);
        rig.until_mode("1:w", Ladder);
        rig.play("0.5:w");
        let frames = rig.play("0.5:w 0.5:d 0.5:wa");
        assert!(always(&frames, Ladder) && frames.iter().all(|frame| frame.feet.x.abs() < 2e-3));
        assert_near!(rig.now.feet.z, -0.825 + 0.35, 2e-3);
        assert_near!(range(&frames, |frame| frame.velocity.y).1, 1.6, 0.01);
        assert!(!ever(&rig.until("6:w", is_on_top), Air));
    }
}

pub fn a_marked_ladder_is_the_way_up_and_down_a_building_that_allows_only_standing(setup: Setup) {
    let level = Level::on_floor([marked(5.0), Piece::wall(5.0, 4.0).allowing(Allows::STAND)]);
    let mut rig = setup.spawn(level, [0.0, 0.0, 1.0]);
    rig.until("8:w", is_on_top);
    rig.teleport([0.0, 5.0, -1.5], Vec3::NEG_Z);
    rig.until_mode("2:c", Ladder);
}

pub fn a_marked_ladder_is_got_onto_from_above_the_air_and_the_side(setup: Setup) {
    let mut rig = at_bare_wall(setup, marked(5.0), [0.1, 5.0, -1.5]);
    rig.until_mode("2:c", Ladder);
    assert_eq!(modes(&rig.until("4:s", |frame| frame.mode == Ground && frame.feet.y < 0.01))[0], Ladder);

    let mut rig = at_bare_wall(setup, marked(5.0), [0.1, 3.0, 0.0]);
    assert_eq!(modes(&rig.play("1:w"))[..2], [Air, Ladder]);

    let mut rig = at_bare_wall(setup, marked(5.0), [2.0, 0.0, -0.65]);
    rig.until_mode("1.5:a", Ladder);
    assert_near!(rig.play("0.6:w").last().unwrap().feet.distance(Vec3::new(0.0, rig.now.feet.y, -0.475)), 0.0, 2e-3);

    let mut rig = setup.spawn(Level::on_floor([marked(9.0), Piece::wall(9.0, 2.0)]), [-2.0, 0.0, 0.0]);
    rig.play("2:w");
    rig.until_mode("3:d", Ladder);
    assert!(always(&rig.play("1:d 0.1:-"), Ladder));
    assert!(!ever(&rig.until("3:d", |frame| frame.mode == Climb && frame.feet.x > 1.0), Air));
}

pub fn a_marked_ladder_may_lean_move_or_end_beside_its_deck(setup: Setup) {
    let leaning = ladder(5.3).turned(Vec3::ZERO, Vec3::X, -15.0).shifted([0.0, 0.0, 0.4]).marked_ladder();
    assert_eq!(modes(&at_bare_wall(setup, leaning, [0.1, 0.0, 2.0]).until("7:w", is_on_top))[..2], [Ground, Ladder]);

    let mut rig = setup.spawn(Level::on_floor([marked(9.0).moving([0.3, 0.0, 0.0])]), Vec3::ZERO);
    rig.play("3:w");
    assert_near!(rig.now.feet.x, 0.9, 2e-3);

    for deck in [Piece::block([0.5, 4.8, -2.0], [4.0, 5.0, 2.0]), Piece::block([-2.0, 4.8, 0.1], [2.0, 5.0, 4.0])] {
        let shaft = Piece::wall(12.0, 2.0).allowing(Allows::STAND);
        let mut rig = setup.spawn(Level::on_floor([marked(5.2), shaft, deck]), Vec3::ZERO);
        assert_eq!(modes(&rig.until("6:w", is_on_top)), [Ground, Ladder, Mantle, Ground]);
    }
}

pub fn a_ladder_that_leads_nowhere_holds_the_body_still_at_little_cost(setup: Setup) {
    // The body's axis is at z = -0.475. Its head meets the edge of one roof, and the gap to the other is too narrow.
    let roofs = [[-3.0, -0.6], [-0.2, 3.0]].map(|[back, front]| Piece::block([-4.0, 4.0, back], [4.0, 4.3, front]));
    for (pieces, top) in [(roofs.to_vec(), 4.1), (Vec::new(), 6.0)] {
        let mut rig = setup.spawn(Level::on_floor(pieces.into_iter().chain([marked(5.0)])), Vec3::ZERO);
        rig.play("7:w");
        let start = rig.now;
        let frames = [vec![start], rig.play("2:w")].concat();
        assert!(always(&frames, Ladder) && start.feet.y + 1.8 < top, "{start:?}");
        assert!(wander(&frames) < 1e-3);
        let refusal = start.output.climb.refusal;
        assert!(refusal.is_some() && frames.iter().all(|frame| frame.output.climb.refusal == refusal));
        // Twice a second it looks again.
        assert!(frames.iter().filter(|frame| frame.queries > 12).count() <= 5);
        rig.until_mode("4:s", Ground);
    }
}

pub fn bare_rails_and_rungs_or_a_drainpipe_are_climbed_straight_up(setup: Setup) {
    let (rungs, pipe) =
        (|height| ladder(height).shifted([0.0, 0.0, -0.85]), pillar(0.06, 5.0, 12).shifted([0.0, 0.0, -0.9]));
    for (piece, x) in [(rungs(5.0), 0.1), (rungs(5.0), -0.18), (rungs(5.9), 0.1), (pipe.clone(), 0.15), (pipe, -0.05)] {
        let mut rig = at_bare_wall(setup, piece, [x, 0.0, 1.0]);
        let frames = rig.until("9:w", is_on_top);
        assert!(ever(&frames, Climb) && !ever(&frames, Air), "{x}: {:?}", modes(&frames));
        assert!(frames.iter().all(|frame| frame.feet.x.abs() < 0.3), "{x}: {:?}", range(&frames, |frame| frame.feet.x));
    }
    // With nothing behind it, a pole that the middle of the body would miss is still met.
    let mut rig = setup.spawn(Level::on_floor([pillar(0.06, 9.0, 12).shifted([0.0, 0.0, -0.9])]), [0.15, 0.0, 1.0]);
    rig.until("5:w", |frame| frame.feet.y > 3.0);
}
