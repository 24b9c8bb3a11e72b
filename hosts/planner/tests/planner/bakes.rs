//! Baking, link pruning, saving and rebaking.

use crate::common::{bake, world_of};
use clamber::reexports::parry3d::shape::SharedShape;
use clamber::{Allows, Axes, CharacterConfig, ParryWorld, Pose, Vec3};
use clamber_planner::{Geometry, LoadError, NoRoute, Planner, PlannerConfig, PlannerError};
use std::sync::Mutex;
use testbed::{Level, Piece, Random, Setup, generated};

fn shed() -> Level {
    Level::new([Piece::floor(7.0), Piece::block([-2.0, 0.0, -2.0], [2.0, 3.0, 2.0])])
}

fn geometry_of(level: &Level) -> Geometry {
    Geometry::from(&world_of(&Setup::default(), level))
}

fn bake_world(config: PlannerConfig, world: &ParryWorld) -> Result<Planner, PlannerError> {
    Planner::bake(config, world, &world.into(), |_| {})
}

#[test]
fn progress_rises_to_one() {
    let (world, fractions) = (world_of(&Setup::default(), &shed()), Mutex::new(Vec::new()));
    Planner::bake(PlannerConfig::default(), &world, &(&world).into(), |fraction| {
        fractions.lock().unwrap().push(fraction)
    })
    .unwrap();
    let fractions = fractions.into_inner().unwrap();
    assert!(
        fractions.len() > 4 && fractions.is_sorted() && fractions[0] > 0.0 && fractions.last() == Some(&1.0),
        "{fractions:?}"
    );
}

#[test]
fn pruning_leaves_a_link_up_a_long_wall_every_few_metres() {
    let level = Level::new([Piece::floor(16.0), Piece::block([-16.0, 0.0, -16.0], [16.0, 3.0, 0.0])]);
    let planner = bake(&Setup::default(), &level);
    let mut ways_up: Vec<f32> =
        planner.links().iter().filter(|link| link.end.y > link.start.y + 2.0).map(|link| link.start.x).collect();
    ways_up.sort_by(f32::total_cmp);
    // A link is pruned if a detour by its neighbour takes under 1.5 s, which is 3 m each way at run speed. The wall's
    // four tiles are pruned separately.
    assert!(ways_up.windows(2).all(|pair| pair[1] - pair[0] < 7.0), "{ways_up:?}");
    assert!((5..=12).contains(&ways_up.len()), "{ways_up:?}");
}

#[test]
fn a_saved_bake_loads_whole_whatever_the_order_of_the_pieces() {
    let (mut level, planner) = (shed(), bake(&Setup::default(), &shed()));
    level.pieces.reverse();
    let loaded = Planner::load(&planner.save(), planner.config(), &geometry_of(&level)).unwrap();
    assert!(
        !planner.links().is_empty() && loaded.links() == planner.links() && loaded.polygons().eq(planner.polygons())
    );
    assert_eq!(loaded.path([5.0, 0.0, 4.0], [0.0, 3.0, 0.0]).unwrap().links().count(), 1);
}

/// The files are `shed`, as releases 0.2 and 0.3 baked it. They must load for ever.
#[test]
fn each_releases_bake_loads_and_finds_its_way_up() {
    for bytes in [&include_bytes!("../v2_shed.routes")[..], include_bytes!("../v3_shed.routes")] {
        let loaded = Planner::load(bytes, PlannerConfig::default(), &geometry_of(&shed())).unwrap();
        assert_eq!(loaded.path([5.0, 0.0, 4.0], [0.0, 3.0, 0.0]).unwrap().links().count(), 1);
    }
}

#[test]
fn a_file_for_another_level_or_character_is_refused_with_the_reason() {
    let (bytes, config) = (bake(&Setup::default(), &shed()).save(), PlannerConfig::default());
    let refusal = |config, level: &Level| Planner::load(&bytes, config, &geometry_of(level)).unwrap_err();
    let mut higher_jump = config;
    higher_jump.character.mover.jump_height = 1.5;
    assert_eq!(
        refusal(higher_jump, &shed()).to_string(),
        "the routes were baked with `character.mover.jump_height` = 1.0, and it is now 1.5"
    );
    let changes: [fn(Piece) -> Piece; 3] =
        [|shed| shed.shifted([0.0, 0.1, 0.0]), |shed| shed.allowing(Allows::STAND), |shed| shed.with_friction(0.1)];
    for change in changes {
        let level = Level::new([Piece::floor(7.0), change(shed().pieces[1].clone())]);
        assert!(matches!(refusal(config, &level), LoadError::OtherLevel { near } if near.length() < 6.0));
    }
}

#[test]
fn a_damaged_file_is_refused() {
    let (bytes, geometry) = (bake(&Setup::default(), &shed()).save(), geometry_of(&shed()));
    let load = |bytes: &[u8]| Planner::load(bytes, PlannerConfig::default(), &geometry).unwrap_err();
    let (magic, mut rng) = ("clamber routes".len(), fastrand::Rng::with_seed(1));
    assert_eq!([load(b""), load(b"v 0 0 0")], [LoadError::NotABake, LoadError::NotABake]);
    assert_eq!(load(&[&bytes[..magic], &[9], &bytes[magic + 1..]].concat()), LoadError::UnknownVersion(9));
    for _ in 0..200 {
        let (at, mut flipped) = (rng.usize(magic + 1..bytes.len()), bytes.clone());
        flipped[at] ^= 1 << rng.u8(..8);
        assert_eq!([load(&bytes[..at]), load(&flipped)], [LoadError::Damaged, LoadError::Damaged]);
    }
}

#[test]
fn a_rebake_touches_only_the_tiles_near_a_change() {
    let tower = |x: f32| Piece::block([x - 2.0, 0.0, 2.0], [x + 2.0, 5.0, 6.0]).allowing(Allows::STAND);
    let mut level = Level::new([Piece::block([-60.0, -1.0, -4.0], [60.0, 0.0, 12.0]), tower(-44.0), tower(44.0)]);
    let (setup, start, top) = (Setup::default(), Vec3::ZERO, Vec3::new(44.0, 5.0, 4.0));
    let (mut planner, far) = (bake(&setup, &level), |planner: &Planner| -> Vec<_> {
        planner.links().iter().copied().filter(|link| link.start.x < 0.0).collect()
    });
    let far_links = far(&planner);
    // Progress is reported for each tile's polygons, for each tile's links, and at the end.
    let rebake = |planner: &mut Planner, level: &Level| {
        let reports = Mutex::new(0);
        *planner =
            planner.rebake(&world_of(&setup, level), &geometry_of(level), |_| *reports.lock().unwrap() += 1).unwrap();
        reports.into_inner().unwrap() - 1
    };
    assert_eq!((rebake(&mut planner, &level), planner.path(start, top)), (0, Err(NoRoute::Unreachable)));

    level.pieces.push(Piece::block([43.0, 0.0, 1.95], [45.0, 5.0, 3.0]));
    // The floor covers 16 by 3 tiles, and a link depends on geometry up to about two tiles from its start.
    assert!((2..=2 + 5 * 3).contains(&rebake(&mut planner, &level)));
    assert!(planner.path(start, top).is_ok() && !far_links.is_empty() && far(&planner) == far_links);

    level.pieces.pop();
    rebake(&mut planner, &level);
    assert_eq!(planner.path(start, top), Err(NoRoute::Unreachable));
}

#[test]
fn every_kind_of_shape_is_ground() {
    let cube = SharedShape::cuboid(1.0, 1.0, 1.0);
    let shapes = [
        SharedShape::cylinder(1.0, 1.5),
        SharedShape::round_cuboid(0.9, 0.9, 0.9, 0.1),
        SharedShape::ball(1.0),
        SharedShape::compound(vec![(clamber::reexports::parry3d::math::Pose::IDENTITY, cube)]),
    ];
    for shape in shapes {
        let mut world = ParryWorld::new();
        world.add(SharedShape::halfspace(Vec3::Y), Pose::IDENTITY).unwrap();
        world.add(shape.clone(), Pose::at(Vec3::Y)).unwrap();
        let path = bake_world(PlannerConfig::default(), &world).unwrap().path([3.0, 0.0, 0.0], [0.0, 2.0, 0.0]);
        assert!(path.is_ok(), "{shape:?}: {path:?}");
    }
}

#[test]
fn rough_and_broken_geometry_bakes() {
    for seed in 0..3 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut level =
            Level::new([Piece::mesh(generated::terrain(12.0, 0.7, |x, z| (1.3 * x).sin() * (0.9 * z).cos()))]);
        level.pieces.extend((0..60).map(|_| {
            let (at, half) = (rng.direction() * rng.between(0.0, 5.0), rng.direction().abs() * rng.between(0.01, 1.5));
            Piece::block(at - half, at + half).turned(at, rng.direction(), rng.between(0.0, 60.0))
        }));
        let planner = bake(&Setup::default(), &level);
        assert!(!planner.links().is_empty());
        assert!(planner.links().iter().all(|link| planner.path(link.start, link.end).is_ok()));
    }
}

#[test]
fn bad_input_is_named() {
    let (config, world) = (PlannerConfig::default(), world_of(&Setup::default(), &shed()));
    let refusal = |config| bake_world(config, &world).unwrap_err().to_string();
    assert_eq!(refusal(config.with_detour(-1.0)), "`detour` must be from 0 to 3600");
    assert_eq!(refusal(config.with_bounds(Vec3::NAN, Vec3::ONE)), "`bounds` must be finite");
    assert!(refusal(config.with_links(config.links.with_max_drop(f32::NAN))).contains("links.max_drop"));
    assert!(refusal(PlannerConfig::new(CharacterConfig::default().scaled(1e-3))).contains("check the unit of length"));

    let mut geometry = Geometry::new();
    assert!(geometry.add_mesh(&[Vec3::ZERO], &[[0, 0, 1]], Pose::IDENTITY, Allows::EVERYTHING).is_err());
    geometry.add_mesh(&[Vec3::NAN], &[[0, 0, 0]], Pose::IDENTITY, Allows::EVERYTHING).unwrap();
    let planner = bake_world(config, &world).unwrap();
    assert_eq!(planner.rebake(&world, &geometry, |_| {}).unwrap_err().to_string(), "`geometry` must be finite");
    assert_eq!(planner.path(Vec3::NAN, [5.0, 0.0, 5.0]), Err(NoRoute::StartOffGround));
    assert_eq!(planner.path([5.0, 0.0, 5.0], Vec3::INFINITY), Err(NoRoute::GoalOffGround));

    let mut z_up = CharacterConfig::default();
    z_up.body.axes = Axes::Z_UP;
    assert_eq!(bake_world(PlannerConfig::new(z_up), &ParryWorld::new()).unwrap().polygons().count(), 0);
}
