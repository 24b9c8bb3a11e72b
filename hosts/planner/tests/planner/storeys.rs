//! Levels that are too tall or too dense for rerecast to bake in one piece.

use crate::common::{bake, bake_with, blank, config_of, go, world_of};
use clamber::{Allows, Pose, Vec3};
use clamber_planner::{Geometry, Navigation, Planner, PlannerConfig, PlannerError};
use testbed::{Level, Piece, Setup};

/// A config whose time limit rules out every link, so that only the navmesh is baked.
fn navmesh_only(setup: &Setup) -> PlannerConfig {
    let config = config_of(setup);
    config.with_links(config.links.with_max_seconds(0.01))
}

fn slab(height: f32) -> Piece {
    blank([1.0, height - 0.2, 1.0], [2.5, height, 2.5])
}

#[test]
fn each_of_300_storeys_has_its_floor() {
    let (setup, heights) = (Setup::default(), || (0..300).map(|storey| 3.0 * storey as f32 - 100.0));
    let planner = bake_with(navmesh_only(&setup), &setup, &Level::new(heights().map(slab)));
    assert_eq!(planner.skipped().count(), 0);
    for height in heights() {
        let path = planner.path([1.3, height, 1.3], [2.2, height, 2.2]).unwrap();
        assert!((path.cost - 0.9 * 2f32.sqrt()).abs() < 0.05, "{path:?}");
        assert!(planner.path([1.3, height, 1.3], [2.2, height + 3.0, 2.2]).is_err());
    }
}

#[test]
fn a_stair_of_70_turns_in_one_tile_is_walked_from_bottom_to_top() {
    // Round a square well: a landing at each corner, and three steps of 0.15 between, so a turn rises 2.4.
    let treads = [[-1.5, -0.6], [-0.6, -0.2], [-0.2, 0.2], [0.2, 0.6]];
    let step = |index: usize| {
        let ([near, far], top) = (treads[index % 4], 0.15 * index as f32);
        let quarter = (index / 4 % 4) as f32;
        blank([near, top - 0.15, 0.6], [far, top, 1.5])
            .turned(Vec3::ZERO, Vec3::Y, 90.0 * quarter)
            .shifted([4.0, 0.0, 4.0])
    };
    let (setup, level) = (Setup::default().at(30.0), Level::new((0..=70 * 16).map(step)));
    let planner = bake_with(navmesh_only(&setup), &setup, &level);
    assert_eq!(planner.skipped().count(), 0);
    let (bottom, top) = (Vec3::new(2.95, 0.0, 5.05), Vec3::new(2.95, 70.0 * 2.4, 5.05));
    let mut rig = setup.spawn(level, bottom);
    assert_eq!(go(&mut rig, &planner, top).0, Navigation::Arrived, "at {}", rig.now.feet);
    assert!(rig.now.feet.distance(top) < 0.15);
}

#[test]
fn floors_that_are_kilometres_apart_in_one_tile_both_bake() {
    let planner = bake(&Setup::default(), &Level::new([-4000.0, 0.0, 4000.0].map(slab)));
    assert!([-4000.0, 0.0, 4000.0].iter().all(|&height| planner.is_ground([2.0, height, 2.0])));
}

#[test]
fn a_place_that_cannot_be_baked_is_named_and_the_rest_is_whole() {
    let (setup, level) = (Setup::default(), Level::new([blank([0.0, -1.0, 1.0], [31.0, 0.0, 7.0])]));
    let (world, mut geometry) = (world_of(&setup, &level), Geometry::from(&world_of(&setup, &level)));
    let stray = [Vec3::new(2.0, 1e7, 2.0), Vec3::new(3.0, 1e7, 2.0), Vec3::new(2.0, 1e7, 3.0)];
    geometry.add_mesh(&stray, &[[0, 1, 2]], Pose::IDENTITY, Allows::EVERYTHING).unwrap();
    // Each covers 18 m² of the last tile's 64.
    let heap = [Vec3::new(25.0, 9.0, 1.0), Vec3::new(31.0, 9.0, 1.0), Vec3::new(25.0, 9.0, 7.0)];
    geometry.add_mesh(&heap, &vec![[0, 1, 2]; 60_000], Pose::IDENTITY, Allows::EVERYTHING).unwrap();

    let baked = Planner::bake(navmesh_only(&setup), &world, &geometry, |_| {}).unwrap();
    let loaded = Planner::load(&baked.save(), baked.config(), &geometry).unwrap();
    for planner in [&baked, &loaded] {
        let place = |error| if let PlannerError::Navmesh { near, .. } = error { near } else { Vec3::NAN };
        let places: Vec<Vec3> = planner.skipped().map(place).collect();
        assert!(matches!(places[..], [high, full] if high.distance(stray[0]) < 8.0 && full.x > 24.0), "{places:?}");
        assert!(planner.path([2.0, 0.0, 2.0], [22.0, 0.0, 6.0]).is_ok());
    }
    assert_eq!(loaded.rebake(&world, &Geometry::from(&world), |_| {}).unwrap().skipped().count(), 0);
}

#[test]
fn too_many_triangles_are_refused() {
    // Each is in 500 by 500 tiles.
    let (mut geometry, corners) = (Geometry::new(), [Vec3::ZERO, Vec3::X * 4e3, Vec3::Z * 4e3]);
    geometry.add_mesh(&corners, &[[0, 1, 2]; 300], Pose::IDENTITY, Allows::EVERYTHING).unwrap();
    let refusal = Planner::bake(PlannerConfig::default(), &clamber::ParryWorld::new(), &geometry, |_| {}).unwrap_err();
    assert!(refusal.to_string().starts_with("`geometry` must be at most 67,108,864 triangles"), "{refusal}");
}
