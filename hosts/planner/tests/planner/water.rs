//! Routes that wade through water, end in it or start from it.

use crate::common::{bake, blank, finish, go, in_three_spaces, navigator_to, step_toward, yard};
use clamber::{CharacterInput, Mode, Move, Vec3};
use clamber_planner::{Navigation, NoRoute};
use testbed::{Level, Piece, Setup};

const SURFACE: f32 = -0.4;

/// Where the soles of a floating body are.
fn afloat(x: f32, z: f32) -> Vec3 {
    let config = Setup::default().config;
    Vec3::new(x, SURFACE - config.climb.swim.float_share * config.body.capsule.height, z)
}

/// A pool with a bank at each end, and a pier that hides one half from the other.
fn pool(water: impl IntoIterator<Item = Piece>) -> Level {
    let solids = [
        Piece::block([-3.0, -5.0, 3.0], [3.0, 0.0, 5.0]),
        Piece::block([-3.0, -5.0, -5.0], [3.0, 0.0, -3.0]),
        Piece::block([-3.0, -6.0, -5.0], [3.0, -5.0, 5.0]),
        blank([-3.0, -5.0, -0.2], [1.0, 4.0, 0.2]),
    ];
    Level::new(solids.into_iter().chain(water))
}

fn water(bottom: f32, top: f32) -> Piece {
    Piece::water([-3.0, bottom, -3.0], [3.0, top, 3.0])
}

#[test]
fn a_floor_that_is_waded_has_polygons_and_is_crossed() {
    for (setup, depth) in in_three_spaces().zip([1.1, 1.25, 1.35]) {
        let level = Level::new([Piece::floor(3.0), Piece::water([-3.0, -1.0, -3.0], [3.0, depth, 3.0])]);
        let (planner, goal) = (bake(&setup, &level), Vec3::new(2.0, 0.0, -2.0));
        assert!(planner.is_ground(setup.space.point(goal)), "under {depth}");
        let mut rig = setup.spawn(level, -goal);
        let (status, frames) = go(&mut rig, &planner, goal);
        assert!(status == Navigation::Arrived && rig.now.feet.distance(goal) < 0.15, "{status:?} under {depth}");
        assert!(frames.iter().all(|frame| frame.mode == Mode::Ground));
    }
}

#[test]
fn a_swimmer_is_swum_to_and_sets_off_again_round_a_pier_and_up_a_bank() {
    let stacked = vec![water(-5.0, -2.5), water(-2.5, -1.0), water(-1.0, SURFACE)];
    let waters = [vec![water(-5.0, SURFACE)], stacked, vec![water(-5.0, SURFACE).flowing([0.6, 0.0, 0.3])]];
    for (setup, waters) in in_three_spaces().zip(waters) {
        let level = pool(waters);
        let (planner, mut rig) = (bake(&setup, &level), setup.spawn(level, [-2.0, 0.0, 4.0]));
        let bank = Vec3::new(-2.0, 0.0, 4.0);
        for (goal, mode) in [(afloat(-2.0, 1.5), Mode::Swim), (afloat(-2.0, -1.5), Mode::Swim), (bank, Mode::Ground)] {
            let status = go(&mut rig, &planner, goal).0;
            assert_eq!((status, rig.now.mode), (Navigation::Arrived, mode), "at {} for {goal}", rig.now.feet);
            assert!(rig.now.feet.distance(goal) < 0.2, "at {} for {goal}", rig.now.feet);
        }
    }
}

#[test]
fn a_diver_is_dived_to_and_a_goal_under_the_bed_is_not() {
    let (setup, level) = (Setup::default(), pool([water(-5.0, -2.5), water(-2.5, SURFACE)]));
    let (planner, mut rig) = (bake(&setup, &level), setup.spawn(level, afloat(2.0, 2.0)));
    for goal in [Vec3::new(-1.0, -4.5, -2.0), Vec3::new(0.0, 0.0, -4.0)] {
        assert_eq!(go(&mut rig, &planner, goal).0, Navigation::Arrived, "at {}", rig.now.feet);
        assert!(rig.now.feet.distance(goal) < 0.2, "at {} for {goal}", rig.now.feet);
    }
    assert_eq!(go(&mut rig, &planner, [0.0, -9.0, 2.0]).0, Navigation::NoRoute(NoRoute::GoalOffGround));
}

#[test]
fn a_stop_distance_counts_the_depth_of_a_dive() {
    let (setup, level, goal) = (Setup::default(), pool([water(-5.0, SURFACE)]), Vec3::new(-1.0, -4.8, -2.0));
    let (planner, mut rig) = (bake(&setup, &level), setup.spawn(level, afloat(2.0, 2.0)));
    let mut navigator = navigator_to(&rig, goal);
    navigator.set_config(clamber::pilot::PilotConfig::DEFAULT.with_stop_distance(1.0)).unwrap();
    assert_eq!(finish(&mut rig, &planner, &mut navigator).0, Navigation::Arrived);
    assert!((0.7..1.2).contains(&rig.now.feet.distance(goal)), "at {}", rig.now.feet);
}

#[test]
fn a_beach_is_waded_down_and_up_and_water_with_no_bed_is_swum() {
    let beach = Piece::block([-2.0, -1.0, -7.0], [2.0, 0.0, 3.0]).turned(Vec3::ZERO, Vec3::X, -20.0);
    let level = Level::new([beach, Piece::water([-2.0, -30.0, -12.0], [2.0, SURFACE, 3.0])]);
    let (setup, sand) = (Setup::default(), Vec3::new(0.0, 20f32.to_radians().tan(), 1.0));
    let (planner, mut rig) = (bake(&setup, &level), setup.spawn(level, sand));
    for goal in [afloat(1.0, -10.0), sand] {
        assert_eq!(go(&mut rig, &planner, goal).0, Navigation::Arrived, "at {}", rig.now.feet);
        assert!(rig.now.feet.distance(goal) < 0.2, "at {} for {goal}", rig.now.feet);
    }
    let dry = planner.path_with(sand, afloat(1.0, -10.0), |link| !link.moves.contains(Move::Swim));
    assert_eq!(dry, Err(NoRoute::Unreachable));
}

#[test]
fn a_swimmer_that_has_arrived_holds_its_place_in_a_current() {
    let (setup, level) = (Setup::default(), pool([water(-5.0, SURFACE).flowing([1.0, 0.0, 0.0])]));
    let (planner, mut rig) = (bake(&setup, &level), setup.spawn(level, afloat(1.0, 2.0)));
    rig.step(&CharacterInput::default());
    let mut navigator = navigator_to(&rig, afloat(-1.0, 2.0));
    assert_eq!(finish(&mut rig, &planner, &mut navigator).0, Navigation::Arrived);
    assert!((0..180).all(|_| step_toward(&mut rig, &planner, &mut navigator) == Navigation::Arrived));
    assert!(rig.now.feet.distance(afloat(-1.0, 2.0)) < 0.2, "at {}", rig.now.feet);
}

#[test]
fn a_character_that_cannot_swim_walks_along_the_bed() {
    let setup = Setup::default().with(|config| config.climb.swim.enabled = false);
    let level = yard([Piece::water([-8.0, -1.0, -2.0], [8.0, 3.0, 2.0])]);
    let (planner, mut rig) = (bake(&setup, &level), setup.spawn(level, Vec3::Z * 4.0));
    assert_eq!(go(&mut rig, &planner, Vec3::ZERO).0, Navigation::Arrived);
    assert!(rig.now.feet.length() < 0.15);
}
