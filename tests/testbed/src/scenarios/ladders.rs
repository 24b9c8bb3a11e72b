//! Ladders, marked and not, and drainpipes.

use super::{ONLY_HOLDS, always, began, ever, range, released, wander};
use crate::generated::pillar;
use crate::rig::modes;
use crate::town::{ladder, pierced};
use crate::yard::{plank, planks, shaft};
use crate::{Level, Piece, Rig, Setup, assert_near};
use clamber::Mode::{Air, Climb, Ground, Ladder, Mantle, Reach, Swim};
use clamber::{Allows, CharacterInput, Move, Refusal, ReleaseReason, Vec3};

/// A block 5 high that can be got onto but not climbed, and `piece` in front of it.
fn at_bare_wall(setup: Setup, piece: Piece, feet: [f32; 3]) -> Rig {
    let wall = Piece::wall(5.0, 6.0).allowing(ONLY_HOLDS);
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
        // It keeps searching for an exit, with no more queries than climbing a wall takes.
        let mean = frames.iter().map(|frame| frame.queries).sum::<u32>() / frames.len() as u32;
        assert!(mean <= 12, "{mean}");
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

fn unclimbable(pieces: impl IntoIterator<Item = Piece>) -> impl Iterator<Item = Piece> {
    pieces.into_iter().map(|piece| piece.allowing(Allows::STAND))
}

/// `ladders`, and an unclimbable block behind them.
fn on_unclimbable_wall(ladders: impl IntoIterator<Item = Piece>, height: f32) -> Level {
    Level::on_floor(ladders.into_iter().chain(unclimbable([Piece::wall(height, 6.0)])))
}

pub fn pieces_that_meet_are_one_ladder(setup: Setup) {
    let meshes = (0..5).map(|index| marked(1.2).shifted([0.0, 1.2 * index as f32, 0.0])).collect();
    for (hz, pieces) in [(60.0, planks(0.0, 6.0, 1.0)), (20.0, planks(0.0, 6.0, 0.55)), (144.0, meshes)] {
        let mut rig = setup.at(hz).spawn(on_unclimbable_wall(pieces, 6.0), [0.1, 0.0, 1.0]);
        let frames = rig.until("8:w", |frame| frame.mode == Ground && frame.feet.y > 5.99);
        assert_eq!(modes(&frames), [Ground, Ladder, Mantle, Ground]);
        let rungs: Vec<_> = frames.into_iter().filter(|frame| (0.5..4.3).contains(&frame.feet.y)).collect();
        assert_near!(range(&rungs, |frame| frame.velocity.y).0, 1.6, 0.02);
        assert_near!(range(&rungs, |frame| frame.velocity.y).1, 1.6, 0.02);
        rig.until_mode("2:c", Ladder);
        let frames = rig.until_mode("5:s", Ground);
        assert!(!ever(&frames, Air) && !ever(&frames, Reach) && rig.now.feet.y < 0.01, "{:?}", modes(&frames));
    }
}

pub fn a_ladder_that_rolls_out_of_reach_or_loses_a_piece_is_not_held(setup: Setup) {
    let stop = Piece::block([2.0, 0.0, -0.8], [2.2, 9.0, 1.0]);
    let rolling = plank(1.0, 9.0).moving([3.0, 0.0, 0.0]).shifted([-0.3, 0.0, 0.0]);
    let mut rig = setup.spawn(Level::on_floor(unclimbable([rolling, stop])), [0.0, 3.0, -0.5]);
    rig.until_mode("0.3:wg", Ladder);
    rig.until("1.5:-", released(ReleaseReason::NothingToHold));
    // The rail is then radius + max_reach + standoff from the body's axis, which is 0.35 in front of it.
    assert_near!(
        3.0 * rig.now.time as f32 - 0.3 - 0.25 - rig.now.feet.x,
        (0.818f32.powi(2) - 0.35 * 0.35).sqrt(),
        0.06
    );

    let mut rig = setup.spawn(on_unclimbable_wall(planks(0.0, 9.0, 3.0), 9.0), Vec3::ZERO);
    rig.remove(1);
    assert_eq!(modes(&rig.play("5:w")), [Ground, Ladder]);
    assert_near!(rig.now.upper.y, 3.0, 0.02);
}

pub fn a_raised_ladder_lets_the_body_down_onto_a_floor_or_into_water(setup: Setup) {
    for foot in [0.93, 1.2, 1.6] {
        let mut rig = setup.spawn(on_unclimbable_wall([plank(foot, 6.0)], 6.0), Vec3::ZERO);
        rig.until("3:w", |frame| frame.feet.y > 2.0);
        assert!(!ever(&rig.until_mode("2.5:s", Ground), Air), "{foot}");
    }
    let pool = Piece::water([-9.0, 0.0, -1.0], [9.0, 4.0, 9.0]);
    let mut rig = setup.spawn(on_unclimbable_wall([plank(4.0, 9.0), pool], 9.0), [0.0, 6.0, -0.5]);
    rig.until_mode("0.3:w", Ladder);
    assert_eq!(modes(&rig.play("4:s")), [Ladder, Air, Swim]);
}

pub fn a_ladder_that_stands_above_its_deck_is_climbed_down(setup: Setup) {
    let rails = || [-1.0, 1.0].map(|side: f32| Piece::block([0.25 * side, 5.0, -1.0], [3.0 * side, 6.0, -0.95]));
    for (stub, x, is_railed) in
        [(0.02, 0.0, false), (0.3, 0.2, false), (1.0, 0.0, false), (1.0, 0.0, true), (3.0, -0.1, false)]
    {
        let pieces = unclimbable(rails()).filter(|_| is_railed).chain([plank(0.0, 5.0 + stub)]);
        let mut rig = setup.spawn(on_unclimbable_wall(pieces, 5.0), [x, 5.0, -1.5]);
        let frames = [rig.until_mode("2.5:c", Ladder), rig.until_mode("5:s", Ground)].concat();
        assert!(!ever(&frames, Air) && rig.now.feet.y < 0.01, "{stub}: {:?}", modes(&frames));
    }
}

pub fn a_ladder_leads_into_an_opening_in_a_blank_wall(setup: Setup) {
    for height in [1.25, 1.6, 1.84] {
        let wall = pierced([[-4.0, 0.0, -4.0], [4.0, 9.0, -1.0]], [[-0.5, 4.0], [0.5, 4.0 + height]]);
        let mut rig = setup.spawn(Level::on_floor(unclimbable(wall).chain([plank(0.0, 4.0)])), Vec3::ZERO);
        let frames = rig.until("6:w", |frame| frame.mode == Ground && frame.feet.y > 3.99);
        assert!(frames.iter().any(began(Move::Tuck)) || height > 1.8, "{height}");
    }
}

pub fn a_ladder_that_passes_a_deck_is_left_and_taken_sideways(setup: Setup) {
    let beside = Piece::block([0.45, 2.8, -1.0], [4.0, 3.0, 2.0]);
    let behind_the_rungs = Piece::block([-4.0, 0.0, -4.0], [4.0, 3.0, -1.0]);
    let behind_the_body = Piece::block([-4.0, 2.8, -0.1], [4.0, 3.0, 3.0]);
    for (deck, soles) in
        [(&behind_the_body, 3.1), (&beside, 1.8), (&beside, 2.9), (&beside, 3.7), (&behind_the_rungs, 3.0)]
    {
        let mut rig = setup.spawn(Level::on_floor(unclimbable([deck.clone(), plank(0.0, 9.0)])), Vec3::ZERO);
        rig.until("4:w", |frame| frame.feet.y > soles);
        assert!(!ever(&rig.until_mode("2:d", Ground), Air));
        assert_near!(rig.now.feet.y, 3.0, 0.005);
        rig.play("0.2:-");
        rig.until_mode("2:c", Ladder);
    }
    let mut rig = setup.spawn(on_unclimbable_wall([plank(0.0, 9.0), beside], 9.0), Vec3::ZERO);
    rig.until("4:w", |frame| frame.feet.y > 3.0);
    assert!(always(&rig.play("0.5:a"), Ladder));
    assert_eq!(rig.now.output.climb.refusal, Some(Refusal::NothingToHold));
}

pub fn a_ladder_down_a_shaft_is_taken_from_every_rim(setup: Setup) {
    for (side, allows) in [(0.8, Allows::STAND), (1.1, Allows::EVERYTHING), (1.5, Allows::STAND)] {
        let (middle, rim) = (Vec3::new(0.0, 4.0, 0.5 * side - 1.0), 0.5 * side + 0.35);
        for way in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            let walls = shaft(side, 4.0).into_iter().map(|wall| wall.allowing(allows));
            let mut rig = setup.spawn(Level::on_floor(walls.chain([plank(0.0, 4.0)])), middle + way * rim);
            assert!(!ever(&rig.until_mode("2:c", Ladder), Air), "{side} from {way}");
            assert_near!(rig.now.feet.z, -0.9 + 0.35, 0.06);
        }
    }
}

pub fn a_body_on_a_ladder_turns_over_with_gravity(setup: Setup) {
    let mut rig = setup.spawn(on_unclimbable_wall(planks(0.0, 9.0, 3.0), 9.0), Vec3::ZERO);
    rig.until("4:w", |frame| frame.feet.y > 4.0);
    rig.set_up(Vec3::NEG_Y);
    assert!(always(&rig.play("1.5:- 1:w"), Ladder));
    assert_near!(rig.now.upper.y - rig.now.lower.y, -1.2, 0.01);
    assert_near!(rig.now.velocity.y, -1.6, 0.02);
}

pub fn a_body_with_no_room_to_turn_over_with_gravity_falls_off_its_ladder(setup: Setup) {
    let side = |x: f32| Piece::block([x - 0.1, 0.0, -2.0], [x + 0.1, 9.0, 2.0]).allowing(Allows::STAND);
    let pieces = planks(0.0, 9.0, 3.0).into_iter().chain([side(-0.55), side(0.55)]);
    let mut rig = setup.spawn(on_unclimbable_wall(pieces, 9.0), Vec3::ZERO);
    rig.until("4:w", |frame| frame.feet.y > 4.0);
    rig.set_up(Vec3::NEG_Y);
    rig.until("1:-", released(ReleaseReason::Blocked));
}

pub fn a_ladder_is_reached_for_overhead_and_left_over_its_open_rungs(setup: Setup) {
    let pool = Piece::water([-9.0, 0.0, -1.0], [9.0, 2.0, 9.0]);
    for (water, foot, stub) in [(None, 2.1, 0.55), (Some(pool), 2.6, 1.2)] {
        let rungs = marked(5.0 + stub - foot).shifted([0.0, foot, 0.0]);
        let mut rig = setup.spawn(on_unclimbable_wall(water.into_iter().chain([rungs]), 5.0), [0.0, 0.5, 1.0]);
        rig.play("2:-");
        assert!(!ever(&rig.until("8:w", is_on_top), Air), "{foot}");
    }
}

pub fn a_landing_between_two_ladders_offers_both(setup: Setup) {
    let upward = plank(4.0, 8.0).turned([0.0, 0.0, -1.0], Vec3::Y, -90.0).shifted([1.5, 0.0, 0.5]);
    let mut rig =
        setup.spawn(Level::on_floor(unclimbable(shaft(1.0, 4.0)).chain([plank(0.0, 4.0), upward])), [0.9, 4.0, -0.5]);
    rig.until_mode("2:c", Ladder);
    assert_near!(rig.now.feet.x, 0.0, 0.01);
    // A stick that is more to the side than up still tops out.
    let mut rig = setup.spawn(on_unclimbable_wall([plank(0.0, 4.0)], 4.0), Vec3::ZERO);
    rig.until("2:w", |frame| frame.feet.y > 1.0);
    assert!(
        rig.run(4.0, CharacterInput::default().with_wall_movement([0.8, 0.6])).iter().any(|frame| frame.mode == Ground)
    );
    assert_near!(rig.now.feet.y, 4.0, 0.005);
}
