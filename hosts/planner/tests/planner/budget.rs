//! A navigator's work per update is bounded, and does not depend on wall-clock time.

use crate::common::{bake, bake_with, blank, config_of, finish, go, navigator_to, step_toward, yard};
use clamber::{Observation, Observed, Vec3};
use clamber_planner::{Navigation, Navigator, NoRoute, Planner};
use std::cell::Cell;
use testbed::{Level, Piece, Rig, Setup};

const START: Vec3 = Vec3::new(-7.0, 0.0, 0.0);
const END: Vec3 = Vec3::new(7.0, 0.0, 0.0);

/// Six walls, each with its gap at the other end from the last.
fn slalom() -> Level {
    let wall = |index: u8| {
        let (x, z) = (2.0 * f32::from(index) - 5.0, if index.is_multiple_of(2) { -8.0 } else { -5.0 });
        blank([x - 0.1, 0.0, z], [x + 0.1, 4.0, z + 13.0])
    };
    yard((0..6).map(wall))
}

fn navmesh_of(level: &Level) -> Planner {
    let (setup, config) = (Setup::default(), config_of(&Setup::default()));
    bake_with(config.with_links(config.links.with_max_seconds(0.01)), &setup, level)
}

/// Updates the navigator without moving the body. Returns the number of casts that it made.
fn update(rig: &mut Rig, planner: &Planner, navigator: &mut Navigator) -> u32 {
    let casts = Cell::new(0);
    let count = |seen: Observation| {
        casts.set(casts.get() + u32::from(matches!(seen, Observation::Ray(..) | Observation::Sweep(..))));
    };
    rig.with_world(|world, body| navigator.update(&Observed::new(world, count), planner, body, 1.0 / 60.0)).unwrap();
    casts.get()
}

#[test]
fn a_search_takes_updates_in_inverse_proportion_to_the_budget_and_finds_the_same_path() {
    let (planner, mut rig) = (navmesh_of(&slalom()), Setup::default().spawn(slalom(), START));
    let whole = planner.path(START, END).unwrap();
    // Five legs of 10 m between the walls' ends, and half a leg at each end.
    assert!((60.0..75.0).contains(&whole.cost), "{}", whole.cost);
    let [slow, quick, at_once] = [1, 10, 1_000_000].map(|steps| {
        let mut navigator = navigator_to(&rig, END);
        navigator.set_budget(steps).unwrap();
        let has_path = |_: &u32| {
            update(&mut rig, &planner, &mut navigator);
            !navigator.path().waypoints.is_empty()
        };
        let updates = (1..10_000).find(has_path).unwrap();
        assert!(navigator.path().waypoints.starts_with(&whole.waypoints));
        updates
    });
    assert!(at_once == 1 && quick > 10 && quick == slow.div_ceil(10), "{slow}, {quick}, {at_once}");
    assert_eq!(Navigator::default().set_budget(0).unwrap_err().to_string(), "`steps` must be from 1 to 1,000,000");
}

#[test]
fn navigators_share_one_search_budget_and_clones_do_not_count() {
    let (planner, mut rig) = (navmesh_of(&slalom()), Setup::default().spawn(slalom(), START));
    let mut updates_beside = |others: usize, clones: usize| {
        let mut idle = vec![Navigator::default(); others + 1];
        idle.iter_mut().for_each(|other| _ = update(&mut rig, &planner, other));
        let mut navigator = idle.pop().unwrap();
        idle.extend(vec![navigator.clone(); clones]);
        navigator.set_goal(Some(END)).unwrap();
        let has_path = |_: &u32| {
            update(&mut rig, &planner, &mut navigator);
            !navigator.path().waypoints.is_empty()
        };
        (1..10_000).find(has_path).unwrap()
    };
    assert!(updates_beside(499, 0) > 5);
    assert_eq!([updates_beside(0, 0), updates_beside(0, 499)], [1, 1]);
}

#[test]
fn a_goal_that_nothing_leads_to_is_refused_in_the_first_update_with_no_cast() {
    let level = yard([blank([-1.0, 0.0, -1.0], [1.0, 6.0, 1.0])]);
    let (planner, mut rig) = (bake(&Setup::default(), &level), Setup::default().spawn(level, START));
    // A drop link joins the tower to the floor, but in one direction only.
    assert!(planner.path(Vec3::Y * 6.0, START).is_ok());
    let mut navigator = navigator_to(&rig, [0.8, 6.0, 0.0]);
    navigator.set_budget(1).unwrap();
    assert_eq!(update(&mut rig, &planner, &mut navigator), 0);
    assert_eq!(navigator.status(), Navigation::NoRoute(NoRoute::Unreachable));
}

#[test]
fn the_search_for_a_link_to_a_perch_keeps_to_the_budget() {
    let level = yard([blank([-0.09, 0.0, -3.0], [0.09, 6.0, 3.0])]);
    let (planner, mut rig) = (bake(&Setup::default(), &level), Setup::default().spawn(level, START));
    assert!(!planner.is_ground(Vec3::Y * 6.0));
    let mut navigator = navigator_to(&rig, Vec3::Y * 6.0);
    navigator.set_budget(64).unwrap();
    let mut casts = Vec::new();
    while !matches!(navigator.status(), Navigation::NoRoute(_)) {
        casts.push(update(&mut rig, &planner, &mut navigator));
    }
    // A cast costs 6 of an update's 64 steps.
    let total = casts.iter().sum::<u32>() as usize;
    assert!(total > 1000 && 6 * total <= 64 * casts.len(), "{total} in {}", casts.len());
}

#[test]
fn a_search_that_is_under_way_rolls_back_and_survives_another_bake() {
    let (planner, mut rig) = (navmesh_of(&slalom()), Setup::default().spawn(slalom(), START));
    let mut navigator = navigator_to(&rig, END);
    navigator.set_budget(10).unwrap();
    (0..20).for_each(|_| _ = step_toward(&mut rig, &planner, &mut navigator));
    assert!(navigator.path().waypoints.is_empty());

    let replay = |planner: &Planner, level: Level| {
        let (status, frames) = finish(&mut Setup::default().spawn(level, START), planner, &mut navigator.clone());
        assert_eq!(status, Navigation::Arrived);
        frames.iter().map(|frame| frame.feet).collect::<Vec<_>>()
    };
    assert_eq!(replay(&planner, slalom()), replay(&planner, slalom()));
    assert!(replay(&navmesh_of(&yard([])), yard([])).iter().all(|feet| feet.z.abs() < 0.1));
}

#[test]
fn a_goal_straight_over_a_perch_gives_no_error_in_any_axes() {
    let level = yard([Piece::block([-3.0, 0.0, -0.09], [3.0, 1.6, 0.09]), blank([-1.0, 5.8, -1.0], [1.0, 6.0, 1.0])]);
    for setup in Setup::default().in_every_space() {
        let (planner, mut rig) = (bake(&setup, &level), setup.spawn(level.clone(), Vec3::Y * 1.6));
        let goal = rig.now.feet.with_y(6.0);
        assert!(matches!(go(&mut rig, &planner, goal).0, Navigation::NoRoute(_)));
    }
}
