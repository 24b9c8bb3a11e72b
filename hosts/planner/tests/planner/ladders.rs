//! Ladders as goals, and as routes to each floor that they pass.

use crate::common::{bake_with, blank, config_of, finish, go, in_three_spaces, navigator_to, step_toward};
use clamber::{Mode, Vec3};
use clamber_planner::{Navigation, Planner};
use testbed::{Level, Piece, Rig, Setup, town};

const GROUND: Vec3 = Vec3::new(-2.0, 0.0, 2.0);
const ROOF: Vec3 = Vec3::new(1.0, 8.0, -1.5);

/// An unclimbable tower 8 m high, with a ladder up the middle of its face at z = 0.
fn tower(more: impl IntoIterator<Item = Piece>) -> Level {
    let ladder = town::ladder(8.0).shifted([0.0, 0.0, 0.05]).marked_ladder();
    let pieces = [blank([-3.5, -1.0, -3.0], [3.5, 0.0, 3.0]), blank([-3.0, 0.0, -3.0], [3.0, 8.0, 0.0]), ladder];
    Level::new(pieces.into_iter().chain(more))
}

fn bake_with_short_drops(setup: &Setup, level: &Level) -> Planner {
    let config = config_of(setup);
    // The default is 100 m, so this is 2 m in any units.
    bake_with(config.with_links(config.links.with_max_drop(0.02 * config.links.max_drop)), setup, level)
}

/// The position of a climber's soles: one capsule radius from the rungs.
fn rung(height: f32) -> Vec3 {
    Vec3::new(0.0, height, 0.4)
}

fn assert_arrives(rig: &mut Rig, planner: &Planner, goal: Vec3, mode: Mode) {
    let (from, (status, frames)) = (rig.now.feet, go(rig, planner, goal));
    assert_eq!((status, rig.now.mode), (Navigation::Arrived, mode), "from {from} to {goal}, at {}", rig.now.feet);
    assert!(rig.now.feet.distance(goal) < 0.2, "from {from} to {goal}, at {}", rig.now.feet);
    // A fall of h = 2 m ends at a speed of sqrt(2 g h).
    let fall = frames.iter().find(|frame| -frame.velocity.y > (2.0 * rig.setup.config.body.gravity * 2.0).sqrt());
    assert_eq!(fall.map(|frame| frame.feet), None, "from {from} to {goal}");
}

#[test]
fn a_goal_on_a_ladder_is_climbed_to_from_either_end_and_set_off_from() {
    for setup in in_three_spaces() {
        let (planner, mut rig) = (bake_with_short_drops(&setup, &tower([])), setup.spawn(tower([]), GROUND));
        for goal in [rung(3.0), rung(5.5), rung(2.0), ROOF, rung(5.0), GROUND] {
            assert_arrives(&mut rig, &planner, goal, if goal.z == rung(0.0).z { Mode::Ladder } else { Mode::Ground });
        }
    }
}

#[test]
fn a_climber_that_has_arrived_keeps_its_hold() {
    let setup = Setup::default();
    let (planner, mut rig) = (bake_with_short_drops(&setup, &tower([])), setup.spawn(tower([]), GROUND));
    let mut navigator = navigator_to(&rig, rung(4.0));
    finish(&mut rig, &planner, &mut navigator);
    assert!((0..180).all(|_| step_toward(&mut rig, &planner, &mut navigator) == Navigation::Arrived));
    assert!(rig.now.mode == Mode::Ladder && rig.now.feet.distance(rung(4.0)) < 0.2, "at {}", rig.now.feet);
}

#[test]
fn a_ladder_in_pieces_is_one_ladder() {
    let setup = Setup::default();
    let piece = |index: u8| town::ladder(2.0).shifted([0.0, 2.0 * f32::from(index), 0.05]).marked_ladder();
    let mut level = tower((0..4).map(piece));
    level.pieces.remove(2);
    let (planner, mut rig) = (bake_with_short_drops(&setup, &level), setup.spawn(level, GROUND));
    for (goal, mode) in [(rung(4.0), Mode::Ladder), (ROOF, Mode::Ground), (rung(2.5), Mode::Ladder)] {
        assert_arrives(&mut rig, &planner, goal, mode);
    }
}

/// Travels both ways between each pair of floors: the ground, `middle` and the roof.
fn tour(setup: &Setup, level: Level, middle: Vec3) {
    let (planner, mut rig) = (bake_with_short_drops(setup, &level), setup.spawn(level, GROUND));
    for goal in [middle, ROOF, middle, GROUND, ROOF, GROUND] {
        assert_arrives(&mut rig, &planner, goal, Mode::Ground);
    }
}

#[test]
fn a_deck_beside_a_ladder_is_reached_from_each_floor_and_left_for_each() {
    for (setup, edge) in in_three_spaces().zip([0.45f32, -0.55, 0.6]) {
        let far = 3.0 * edge.signum();
        let deck = blank([edge.min(far), 3.8, 0.0], [edge.max(far), 4.0, 1.5]);
        tour(&setup, tower([deck]), Vec3::new(0.7 * far, 4.0, 0.8));
    }
}

#[test]
fn a_floor_that_a_ladder_goes_through_is_reached_from_each_floor_and_left_for_each() {
    let round_a_hatch = [([-3.0, 0.0], [-0.5, 2.5]), ([0.5, 0.0], [3.0, 2.5]), ([-0.5, 1.0], [0.5, 2.5])];
    let deck = round_a_hatch.map(|([left, near], [right, far])| blank([left, 3.8, near], [right, 4.0, far]));
    tour(&Setup::default(), tower(deck), Vec3::new(0.0, 4.0, 2.0));
}

#[test]
fn a_floor_whose_edge_a_ladder_passes_is_reached_from_each_floor_and_left_for_each() {
    let mut level = tower([blank([-3.0, 7.8, -3.0], [3.0, 8.0, 0.0])]);
    level.pieces[1] = blank([-3.0, 0.0, -3.0], [3.0, 4.0, 0.0]);
    tour(&Setup::default(), level, Vec3::new(0.0, 4.0, -2.0));
}

#[test]
fn a_goal_can_be_on_a_leaning_ladder_or_one_that_rises_out_of_water() {
    let (setup, lean) = (Setup::default(), 15f32.to_radians());
    let mut level = tower([]);
    level.pieces[2] = town::ladder(8.0 / lean.cos()).turned(Vec3::ZERO, Vec3::X, -15.0).marked_ladder();
    level.pieces[2] = level.pieces[2].clone().shifted([0.0, 0.0, 8.0 * lean.tan() + 0.05]);
    let (planner, mut rig) = (bake_with_short_drops(&setup, &level), setup.spawn(level, GROUND));
    let halfway = rung(4.0) + Vec3::Z * 4.0 * lean.tan();
    for (goal, mode) in [(halfway, Mode::Ladder), (ROOF, Mode::Ground), (halfway, Mode::Ladder), (GROUND, Mode::Ground)]
    {
        assert_arrives(&mut rig, &planner, goal, mode);
    }

    let level = tower([Piece::water([-3.5, 0.0, 0.0], [3.5, 3.0, 3.0])]);
    let afloat = GROUND.with_y(3.0 - setup.config.climb.swim.float_share * setup.config.body.capsule.height);
    let (planner, mut rig) = (bake_with_short_drops(&setup, &level), setup.spawn(level, afloat));
    for (goal, mode) in [(rung(5.0), Mode::Ladder), (afloat, Mode::Swim), (ROOF, Mode::Ground), (afloat, Mode::Swim)] {
        assert_arrives(&mut rig, &planner, goal, mode);
    }
}

#[test]
fn a_middle_floor_that_lies_only_behind_the_climber_is_reached() {
    tour(&Setup::default(), tower([blank([-3.0, 3.8, 0.9], [3.0, 4.0, 2.8])]), Vec3::new(1.0, 4.0, 2.0));
}
