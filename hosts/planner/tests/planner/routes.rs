//! Journeys over small scenes, each of which has one way through.

use crate::common::{bake, bake_with, blank, config_of, finish, go, in_three_spaces, navigator_to, step_toward, yard};
use clamber::pilot::{LinkConfig, Technique};
use clamber::{CharacterInput, Mode, Move, Permissions, Vec3};
use clamber_planner::{Navigation, NoRoute, Path};
use testbed::{Level, Piece, Setup, town};

/// Makes the journey in three coordinate systems and frame rates. Returns each planned path.
fn travel(level: &Level, from: [f32; 3], to: [f32; 3]) -> Vec<Path> {
    let one = |setup: Setup| {
        let (planner, mut rig) = (bake(&setup, level), setup.spawn(level.clone(), from));
        assert_eq!(go(&mut rig, &planner, to).0, Navigation::Arrived, "at {} in {:?}", rig.now.feet, setup.space);
        assert!(rig.now.mode == Mode::Ground && rig.now.feet.distance(to.into()) < 0.15, "at {}", rig.now.feet);
        planner.path(setup.space.point(from.into()), setup.space.point(to.into())).unwrap()
    };
    in_three_spaces().map(one).collect()
}

fn all_use(paths: &[Path], action: Move) -> bool {
    paths.iter().all(|path| path.links().any(|link| link.moves.contains(action)))
}

#[test]
fn open_ground_is_crossed_in_a_straight_line_at_full_speed() {
    let (setup, level) = (Setup::default(), Level::new([Piece::floor(20.0)]));
    let (from, to) = (Vec3::new(-18.0, 0.0, -7.0), Vec3::new(17.0, 0.0, 12.0));
    let (status, frames) = go(&mut setup.spawn(level.clone(), from), &bake(&setup, &level), to);
    assert_eq!(status, Navigation::Arrived);
    assert!(frames.iter().all(|frame| (frame.feet - from).reject_from(to - from).length() < 0.1));
    // Starting and stopping each lose under a fifth of a second.
    assert!(frames.len() as f32 / setup.hz < from.distance(to) / setup.config.mover.run_speed + 0.6);
}

#[test]
fn a_short_walk_is_chosen_over_a_long_climb_and_a_quick_vault_over_a_long_walk() {
    let tower = yard([Piece::block([-2.0, 0.0, -2.0], [2.0, 6.0, 2.0])]);
    assert!(travel(&tower, [0.0, 0.0, 3.0], [0.0, 0.0, -3.0]).iter().all(|path| path.links().count() == 0));
    let fence = yard([Piece::block([-7.0, 0.0, -0.1], [7.0, 1.0, 0.1])]);
    assert!(all_use(&travel(&fence, [0.0, 0.0, 2.0], [0.0, 0.0, -2.0]), Move::Vault));
}

#[test]
fn a_roof_that_only_a_jump_reaches_is_found() {
    let level = yard([Piece::block([-2.0, 0.0, 0.0], [2.0, 4.0, 4.0]), blank([-2.0, 0.0, -6.5], [2.0, 4.0, -2.5])]);
    let paths = travel(&level, [6.0, 0.0, -4.0], [0.0, 4.0, -5.0]);
    assert!(paths.iter().all(|path| path.links().last().unwrap().technique == Technique::Jump));
}

#[test]
fn stepping_stones_that_are_not_in_line_are_jumped() {
    let stone = |x: f32, z: f32| blank([x - 0.6, -1.0, z - 0.6], [x + 0.6, 0.0, z + 0.6]);
    let level = Level::new([stone(0.0, 0.0), stone(2.4, 1.9), stone(0.7, 4.6)]);
    travel(&level, [0.0; 3], [0.7, 0.0, 4.6]);
}

#[test]
fn a_room_that_only_a_window_enters_is_found() {
    let mut room = town::pierced([[-3.0, 0.0, -1.25], [3.0, 6.0, -1.0]], [[0.6, 3.9], [1.7, 5.2]]);
    room.extend([
        blank([-3.0, 0.0, -5.0], [3.0, 3.0, -1.25]),
        blank([-3.25, 0.0, -5.0], [-3.0, 6.0, -1.0]),
        blank([3.0, 0.0, -5.0], [3.25, 6.0, -1.0]),
        blank([-3.25, 0.0, -5.25], [3.25, 6.0, -5.0]),
        blank([-3.25, 6.0, -5.25], [3.25, 6.2, -1.0]),
    ]);
    let level = yard(room);
    assert!(all_use(&travel(&level, [-5.0, 0.0, 3.0], [-2.0, 3.0, -4.0]), Move::Tuck));
    travel(&level, [-2.0, 3.0, -4.0], [-5.0, 0.0, 3.0]);
}

fn tower_with_one_climbable_side() -> Level {
    yard([blank([-2.0, 0.0, -2.0], [2.0, 9.0, 2.0]), Piece::block([-0.8, 0.0, -2.05], [0.8, 9.0, -1.0])])
}

#[test]
fn a_tower_is_climbed_by_its_one_climbable_side() {
    let paths = travel(&tower_with_one_climbable_side(), [0.0, 0.0, 5.0], [1.0, 9.0, 1.0]);
    let climbs: Vec<_> = paths[0].links().collect();
    assert!(matches!(climbs[..], [climb] if climb.start.z < -2.0 && climb.moves.contains(Move::Climb)), "{climbs:?}");
}

#[test]
fn a_marked_ladder_is_climbed() {
    let ladder = town::ladder(5.0).shifted([1.0, 0.0, 2.05]).marked_ladder();
    let level = yard([blank([-2.0, 0.0, -2.0], [2.0, 5.0, 2.0]), ladder]);
    assert!(all_use(&travel(&level, [-5.0, 0.0, -5.0], [-1.0, 5.0, -1.0]), Move::Ladder));
}

#[test]
fn a_river_is_swum() {
    let level = Level::new([
        Piece::block([-4.0, -4.0, 6.0], [4.0, 0.0, 10.0]),
        Piece::block([-4.0, -4.0, -10.0], [4.0, 0.0, -6.0]),
        Piece::block([-4.0, -5.0, -10.0], [4.0, -4.0, 10.0]),
        Piece::water([-4.0, -4.0, -6.0], [4.0, -0.4, 6.0]),
    ]);
    assert!(all_use(&travel(&level, [0.0, 0.0, 9.0], [1.0, 0.0, -9.0]), Move::Swim));
}

/// An unclimbable wall 9 m high, with climbable `[left, bottom, right, top]` patches.
fn wall_with_holds(patches: &[[f32; 4]]) -> Vec<Piece> {
    let holds = patches
        .iter()
        .map(|&[left, bottom, right, top]| Piece::block([left, bottom, -2.0], [right, top + 0.02, -0.98]));
    holds.chain([blank([-7.0, 0.0, -4.0], [7.0, 9.0, -1.0])]).collect()
}

#[test]
fn a_climb_that_needs_a_traverse_is_found() {
    let level = yard(wall_with_holds(&[[-4.0, 0.0, -2.0, 6.5], [-2.0, 4.2, 2.0, 6.5], [2.0, 4.2, 4.0, 9.0]]));
    let paths = travel(&level, [0.0, 0.0, 3.0], [0.0, 9.0, -3.0]);
    assert!(paths.iter().all(|path| path.links().any(|link| link.traverses[0].is_some())));
}

#[test]
fn a_climb_that_needs_a_leap_is_found() {
    let band = blank([-7.0, 4.0, -4.0], [7.0, 5.0, -1.0]);
    let faces = [(0.0, 4.0), (5.0, 9.0)].map(|(bottom, top)| Piece::block([-7.0, bottom, -4.0], [7.0, top, -1.0]));
    let level = yard(faces.into_iter().chain([band]));
    assert!(all_use(&travel(&level, [0.0, 0.0, 3.0], [0.0, 9.0, -3.0]), Move::AimedLeap));
}

#[test]
fn a_pit_too_wide_to_jump_is_passed_along_its_wall() {
    let level = Level::new([
        blank([-7.0, -1.0, -1.0], [-3.5, 0.0, 2.0]),
        blank([3.5, -1.0, -1.0], [7.0, 0.0, 2.0]),
        Piece::block([-7.0, 0.0, -2.0], [7.0, 3.5, -1.0]),
        blank([-7.0, 3.5, -2.0], [7.0, 12.0, -1.0]),
    ]);
    let paths = travel(&level, [-6.0, 0.0, 1.0], [6.0, 0.0, 1.0]);
    assert!(paths.iter().all(|path| path.links().any(|link| link.descends)));
}

#[test]
fn a_crawlway_is_crossed_crouching() {
    let level = Level::new([blank([-1.0, -1.0, -6.0], [1.0, 0.0, 6.0]), blank([-5.0, 1.3, -2.0], [5.0, 9.0, 2.0])]);
    assert!(travel(&level, [0.0, 0.0, 5.0], [0.0, 0.0, -5.0]).iter().all(|path| path.links().count() == 0));
}

#[test]
fn a_fall_that_is_too_long_is_climbed_down() {
    let (setup, level) = (Setup::default(), tower_with_one_climbable_side());
    let short_drops = config_of(&setup).with_links(LinkConfig::default().with_max_drop(3.0));
    let (status, frames) =
        go(&mut setup.spawn(level.clone(), [0.0, 9.0, 0.0]), &bake_with(short_drops, &setup, &level), [0.0, 0.0, 5.0]);
    assert_eq!(status, Navigation::Arrived);
    // A fall of h = 3 m ends at a speed of sqrt(2 g h).
    assert!(frames.iter().all(|frame| -frame.velocity.y < (2.0 * setup.config.body.gravity * 3.0).sqrt()));
}

#[test]
fn a_heavy_guard_gets_fewer_links_and_says_there_is_no_route_without_wandering() {
    let (setup, level, start) = (Setup::default(), tower_with_one_climbable_side(), Vec3::Z * 5.0);
    let heavy = LinkConfig::default().with_jumps(false).with_permissions(Permissions::default().with_climb(false));
    let guard = bake_with(config_of(&setup).with_links(heavy), &setup, &level);
    assert!(guard.links().len() < bake(&setup, &level).links().len());
    let (status, frames) = go(&mut setup.spawn(level, start), &guard, [0.0, 9.0, 0.0]);
    assert_eq!(status, Navigation::NoRoute(NoRoute::Unreachable));
    assert!(frames.iter().all(|frame| frame.feet.distance(start) < 0.01));
}

#[test]
fn a_goal_in_a_wall_or_in_the_sky_has_no_route() {
    let (setup, level) = (Setup::default(), tower_with_one_climbable_side());
    let (planner, mut rig) = (bake(&setup, &level), setup.spawn(level, Vec3::Z * 5.0));
    for goal in [[0.0, 4.0, 0.0], [5.0, 30.0, 5.0], [1e8, 0.0, 0.0]] {
        assert_eq!(go(&mut rig, &planner, goal).0, Navigation::NoRoute(NoRoute::GoalOffGround));
    }
}

#[test]
fn a_perch_with_no_polygon_is_reached_and_left() {
    let (setup, level) = (Setup::default(), yard([Piece::block([-3.0, 0.0, -0.09], [3.0, 1.6, 0.09])]));
    let (planner, perch) = (bake(&setup, &level), Vec3::Y * 1.6);
    assert!(!planner.is_ground(perch));
    let mut rig = setup.spawn(level, perch);
    assert_eq!(go(&mut rig, &planner, [2.0, 0.0, 5.0]).0, Navigation::Arrived);
    let (setup, level) = (
        setup,
        yard([Piece::block([-3.0, 0.0, -2.0], [3.0, 5.0, 0.0]), Piece::block([-3.0, 0.0, 0.0], [3.0, 1.5, 0.36])]),
    );
    let (planner, ledge) = (bake(&setup, &level), Vec3::new(0.0, 1.5, 0.33));
    assert!(!planner.is_ground(ledge));
    let mut rig = setup.spawn(level, Vec3::Z * 5.0);
    assert_eq!(go(&mut rig, &planner, ledge).0, Navigation::Arrived);
    assert!(rig.now.feet.distance(ledge) < 0.15, "at {}", rig.now.feet);
}

#[test]
fn a_floor_is_ground_right_up_to_a_wall_that_is_not_flat() {
    // The plinth juts out by one voxel, so contour simplification cuts across it.
    let level = yard([blank([-6.0, 0.0, 2.0], [6.0, 3.0, 3.0]), blank([2.5, 0.0, 1.9], [4.5, 3.0, 2.0])]);
    let planner = bake(&Setup::default(), &level);
    for x in (5..55).map(|tenths| 0.1 * tenths as f32) {
        let path = planner.path(Vec3::ZERO, [x, 0.0, 1.7]).unwrap();
        assert!(path.waypoints.last().unwrap().end().distance(Vec3::new(x, 0.0, 1.7)) < 0.25, "{path:?}");
    }
}

#[test]
fn a_goal_on_the_brink_of_a_drop_is_stopped_short_of() {
    // A capsule still rests on an edge 0.24 behind its axis, having sunk by 0.12: 0.24² + 0.18² = 0.3².
    let (level, brink) = (Level::new([Piece::floor(4.0)]), Vec3::new(3.0, -0.12, 4.24));
    for setup in in_three_spaces() {
        let (planner, mut rig) = (bake(&setup, &level), setup.spawn(level.clone(), [-3.0, 0.0, 3.0]));
        assert_eq!(go(&mut rig, &planner, brink).0, Navigation::Arrived);
        assert!(rig.now.feet.z < 4.1 && rig.now.feet.distance(brink) < 0.5, "at {}", rig.now.feet);
    }
}

#[test]
fn a_climber_that_is_knocked_off_climbs_again() {
    let (setup, level) = (Setup::default(), tower_with_one_climbable_side());
    let (planner, mut rig) = (bake(&setup, &level), setup.spawn(level, Vec3::Z * 5.0));
    let mut navigator = navigator_to(&rig, [0.0, 9.0, 0.0]);
    while rig.now.feet.y < 4.0 {
        assert_eq!(step_toward(&mut rig, &planner, &mut navigator), Navigation::Going);
    }
    rig.step(&CharacterInput::default().with_let_go(true).with_impulse([0.0, 0.0, -3.0]));
    let (status, frames) = finish(&mut rig, &planner, &mut navigator);
    assert!(status == Navigation::Arrived && frames.iter().any(|frame| frame.feet.y < 0.01));
}

#[test]
fn what_is_put_in_the_way_after_the_bake_is_climbed_over_or_given_up_on() {
    let (setup, bridge) = (Setup::default(), blank([-1.0, -1.0, -6.0], [1.0, 0.0, 6.0]));
    let planner = bake(&setup, &Level::new([bridge.clone()]));
    let with = |obstacle| {
        go(&mut setup.spawn(Level::new([bridge.clone(), obstacle]), Vec3::Z * 5.0), &planner, Vec3::Z * -5.0).0
    };
    assert_eq!(with(Piece::block([-1.0, 0.0, -0.5], [1.0, 1.5, 0.5])), Navigation::Arrived);
    assert_eq!(with(blank([-4.0, 0.0, -0.5], [4.0, 5.0, 0.5])), Navigation::NoRoute(NoRoute::Blocked));
}

#[test]
fn a_goal_that_moves_is_chased() {
    let (setup, level) = (Setup::default(), tower_with_one_climbable_side());
    let (planner, mut rig) = (bake(&setup, &level), setup.spawn(level, Vec3::Z * 5.0));
    let (mut navigator, mut gap) = (navigator_to(&rig, Vec3::ZERO), f32::MAX);
    // The target circles the tower at half the run speed.
    while rig.now.time < 30.0 {
        let (sine, cosine) = (rig.now.time as f32 * 0.4 + 3.0).sin_cos();
        let target = Vec3::new(sine, 0.0, cosine) * 5.0;
        navigator.set_goal(Some(target)).unwrap();
        step_toward(&mut rig, &planner, &mut navigator);
        gap = if rig.now.time < 10.0 { 0.0 } else { gap.max(rig.now.feet.distance(target)) };
    }
    // A plan is up to 0.5 s old. The target moves 1 m in that time, and the chaser has as far again to make up.
    assert!(gap < 2.0, "{gap}");
}
