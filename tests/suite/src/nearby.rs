//! `Nearby` gives bit-identical answers, with fewer queries to the host.

use clamber::gather::{self, Aabb, Primitive, Solid};
use clamber::reexports::parry3d::shape::SharedShape;
use clamber::replay::Recording;
use clamber::{
    CapsuleSweep, Hit, Nearby, Observation, Observed, ParryWorld, Pose, Purpose, Quat, RayCast, SpatialQuery,
    SurfaceId, Sweep, Vec3,
};
use fastrand::Rng;
use std::cell::Cell;
use testbed::bot::{Bot, Turn};
use testbed::generated::{boulder, boulder_field, moving_blocks, terrain};
use testbed::{Random, Setup, Space, assert_near, course};

/// Counts the casts and gathers that reach it, and the times that a mesh is read.
#[derive(Default)]
struct Counted {
    world: ParryWorld,
    queries: Cell<u32>,
    reads: Cell<u32>,
}

impl SpatialQuery for Counted {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        self.queries.update(|it| it + 1);
        self.world.cast_ray(cast)
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        self.queries.update(|it| it + 1);
        self.world.sweep_capsule(cast)
    }

    fn gather(&self, bounds: Aabb, visit: &mut dyn FnMut(&Solid, Primitive)) -> bool {
        self.queries.update(|it| it + 1);
        self.world.gather(bounds, &mut |solid, primitive| {
            let Primitive::Mesh { revision, triangles } = primitive else { return visit(solid, primitive) };
            let triangles: gather::Triangles = &|bounds, triangle| {
                self.reads.update(|it| it + 1);
                triangles(bounds, triangle);
            };
            visit(solid, Primitive::Mesh { revision, triangles });
        })
    }
}

/// A random point. Half are snapped to a grid, where faces are flush and casts meet edges exactly.
fn place(rng: &mut Rng, spread: f32) -> Vec3 {
    let point = rng.direction() * (spread * rng.f32());
    if rng.bool() { (point * 4.0).round() / 4.0 } else { point }
}

fn pose(rng: &mut Rng) -> Pose {
    Pose::new(place(rng, 4.0), if rng.bool() { Quat::IDENTITY } else { Quat::from_scaled_axis(rng.direction() * 2.0) })
}

fn shape(rng: &mut Rng) -> SharedShape {
    let (bump, kind) = (rng.f32() * f32::from(rng.bool()), rng.u8(..18));
    let mesh = match kind {
        0..4 => return SharedShape::cuboid(1.0, 0.25, 0.5),
        4 => return SharedShape::ball(0.5),
        5 => return SharedShape::capsule_y(0.6, 0.3),
        6 => return SharedShape::cone(0.2, 0.2),
        // The 80-point hull is too large to fit in the cache beside another.
        14 | 15 => {
            let points: Vec<Vec3> = (0..if kind == 14 { 12 } else { 80 }).map(|_| rng.direction()).collect();
            return SharedShape::convex_hull(&points).unwrap();
        }
        16 | 17 => {
            let beside = |x| clamber::reexports::parry3d::math::Pose::from_translation(Vec3::X * x);
            return SharedShape::compound(
                [-1.0, 0.0, 1.0].map(|x| (beside(x), SharedShape::cuboid(0.5, 0.25, 0.5))).into(),
            );
        }
        7..9 => boulder(rng, Vec3::ONE, 0.1),
        // The finer terrain has too many triangles to fit in the cache.
        _ => {
            terrain(if kind < 13 { 8.0 } else { 2.0 }, if kind < 13 { 1.0 } else { 0.125 }, |x, z| bump * (x + z).sin())
        }
    };
    SharedShape::trimesh(mesh.vertices, mesh.triangles).unwrap()
}

#[test]
fn warm_cold_full_and_absent_give_the_same_bits_while_the_world_changes() {
    let (mut hits, mut casts, mut asked) = (0, 0, 0);
    for seed in 0..40 {
        let (mut rng, mut host, mut warm) = (Rng::with_seed(seed), Counted::default(), Nearby::new());
        let (mut ids, mut center) = (Vec::new(), Vec3::ZERO);
        for frame in 0..150 {
            let (world, chosen) = (&mut host.world, rng.usize(..ids.len().max(1)));
            match rng.u8(..24) {
                choice if choice == 0 || ids.len() < 6 => ids.push(world.add(shape(&mut rng), pose(&mut rng)).unwrap()),
                1 => world.remove(ids.swap_remove(chosen)).unwrap(),
                2 => world.move_to(ids[chosen], pose(&mut rng), 0.1).unwrap(),
                3 => world.set_shape(ids[chosen], shape(&mut rng)).unwrap(),
                4 => world.set_tag(ids[chosen], frame).unwrap(),
                5 => center = place(&mut rng, 3.0),
                _ => center += place(&mut rng, 0.15),
            }
            let (warm, world) = (warm.over(&host), &host.world);
            for _ in 0..8 {
                let direction = if rng.bool() { Vec3::AXES[rng.usize(..3)] * -1.0 } else { rng.direction() };
                let (start, length) = (center + place(&mut rng, 0.5), 0.25 * f32::from(rng.u8(..5)));
                let ray = RayCast::new(start, direction, length);
                let sweep = CapsuleSweep::new(start, start + Vec3::Y * f32::from(rng.bool()), 0.25, direction, length);
                let answers = |world: &dyn SpatialQuery| (world.cast_ray(&ray), world.sweep_capsule(&sweep));
                let streamed = (
                    gather::cast_ray(world, &ray, &|| world.cast_ray(&ray)),
                    gather::sweep_capsule(world, &sweep, &|| world.sweep_capsule(&sweep)),
                );
                let absent = answers(world);
                for other in [answers(&warm), answers(&Nearby::new().over(world)), streamed] {
                    assert_eq!(format!("{other:?}"), format!("{absent:?}"), "seed {seed}, {ray:?}, {sweep:?}");
                }
                (hits, casts) = (hits + u32::from(absent.0.is_some()) + u32::from(absent.1 != Sweep::Clear), casts + 2);
            }
        }
        asked += host.queries.get();
    }
    // The cache and the host must each have answered many of the casts.
    assert!(
        hits > casts / 10 && (casts / 4..3 * casts / 4).contains(&asked),
        "of {casts}, {hits} hit and {asked} were asked"
    );
}

#[test]
fn a_roam_is_the_same_through_the_cache_and_allocates_nothing() {
    let levels = [boulder_field(4), moving_blocks(4), testbed::town::street(4), course::level()];
    for (level, space) in levels.into_iter().zip([Space::SAME, Space::UNREAL, Space::random(4), Space::SAME]) {
        let (mut bot, mut rig) = (Bot::new(&level, 4), Setup { space, ..Setup::default() }.load(level));
        let (mut nearby, dt) = (Nearby::new(), 1.0 / 60.0);
        while rig.now.time < 60.0 {
            let Turn::Played(input) = bot.play(&mut rig, dt).unwrap() else { continue };
            let ([mut copy, mut plain], input) =
                ([rig.before.0; 2], input.with_movement(space.direction(input.movement)));
            rig.with_world(|world, _| {
                let compare = |seen| match seen {
                    Observation::Ray(cast, answer) => assert_eq!(answer, world.cast_ray(&cast), "{cast:?}"),
                    Observation::Sweep(cast, answer) => assert_eq!(answer, world.sweep_capsule(&cast), "{cast:?}"),
                    _ => {}
                };
                let watched = Observed::new(nearby.over(world), compare);
                let allocations = allocation_counter::measure(|| _ = copy.update(&watched, &input, dt));
                plain.update(world, &input, dt).unwrap();
                assert_eq!((copy == plain, allocations.count_total), (true, 0));
            });
        }
    }
}

#[test]
fn a_runner_asks_the_host_once_a_frame_and_reads_its_terrain_once_in_many() {
    let (mesh, mut host, mut nearby) =
        (terrain(64.0, 0.5, |x, z| 0.1 * (x + z).sin()), Counted::default(), Nearby::new());
    host.world.add_mesh(mesh.vertices, mesh.triangles, Pose::IDENTITY).unwrap();
    let mut runner = clamber::Character::new(Default::default(), Vec3::Y * 0.1).unwrap();
    let input = clamber::CharacterInput::DEFAULT.with_movement([0.6, 0.0, 0.8]);
    for _ in 0..300 {
        runner.update(&nearby.over(&host), &input, 1.0 / 60.0).unwrap();
    }
    assert!(runner.output().root.position.length() > 18.0);
    assert!(host.queries.get() < 345 && host.reads.get() < 45, "{:?}, {:?}", host.queries, host.reads);
}

#[test]
fn casts_that_are_far_apart_do_not_gather_what_lies_between() {
    let (widest, mut nearby) = (Cell::new(0.0f32), Nearby::new());
    let note = |seen| {
        if let Observation::Gather(bounds) = seen {
            widest.update(|it| it.max((bounds.max - bounds.min).max_element()));
        }
    };
    let world = nearby.over(Observed::new(ParryWorld::new(), note));
    for x in [0.0, 500.0, -500.0] {
        world.cast_ray(&RayCast::new([x, 0.0, 0.0], Vec3::Y, 1.0));
    }
    assert!((1.0..2.0).contains(&widest.get()), "{widest:?}");
}

#[test]
fn a_solid_is_hidden_from_one_purpose_and_a_capsule_is_round() {
    struct Post;
    impl SpatialQuery for Post {
        fn gather(&self, _: Aabb, visit: &mut dyn FnMut(&Solid, Primitive)) -> bool {
            let solid = Solid::new(SurfaceId(1), Pose::IDENTITY).hidden_from(Purpose::Foot);
            visit(&solid, Primitive::Capsule([Vec3::NEG_Y, Vec3::Y], 0.5));
            true
        }
        fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
            gather::cast_ray(self, cast, &|| None)
        }
        fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
            gather::sweep_capsule(self, cast, &|| Sweep::Clear)
        }
    }
    let mut nearby = Nearby::new();
    for world in [&Post as &dyn SpatialQuery, &nearby.over(&Post)] {
        // Each ray passes 0.3 from the capsule's segment, so hits sqrt(0.5² - 0.3²) = 0.4 before its closest approach.
        for (origin, direction) in
            [([2.0, 0.9, 0.3], Vec3::NEG_X), ([2.0, 1.3, 0.0], Vec3::NEG_X), ([0.3, -3.0, 0.0], Vec3::Y)]
        {
            let ray = RayCast::new(origin, direction, 5.0);
            let hit = world.cast_ray(&ray).unwrap();
            assert_near!(hit.distance, 1.6, 1e-5);
            assert_near!(hit.normal.dot(direction), -0.8, 1e-5);
            assert_eq!(world.cast_ray(&ray.with_purpose(Purpose::Foot)), None);
        }
        assert_eq!(world.cast_ray(&RayCast::new(Vec3::ZERO, Vec3::Y, 5.0)), None);
    }
}

#[test]
fn a_recording_through_the_cache_is_the_same_file_and_plays_with_no_world() {
    let mut world = clamber::ParryWorld::new();
    world.add_box([9.0, 0.5, 9.0], Pose::at([0.0, -0.5, 0.0])).unwrap();
    world.add_box([2.0, 1.5, 3.0], Pose::at([0.0, 1.5, -5.0])).unwrap();
    let input = clamber::CharacterInput::DEFAULT.with_movement(Vec3::NEG_Z).with_wall_movement([0.0, 1.0]);
    let [direct, cached] = [None, Some(Nearby::new())].map(|mut nearby| {
        let mut hero = clamber::Character::new(Default::default(), Vec3::ZERO).unwrap();
        let mut recording = Recording::new();
        for _ in 0..180 {
            match &mut nearby {
                Some(nearby) => recording.update(&mut hero, &nearby.over(&world), &input, 1.0 / 60.0).unwrap(),
                None => recording.update(&mut hero, &world, &input, 1.0 / 60.0).unwrap(),
            };
        }
        recording.to_bytes()
    });
    assert!(direct == cached);
    let last = Recording::from_bytes(&cached).unwrap().replay().last().unwrap().unwrap();
    assert_near!(last.root.position.y, 3.0, 0.01);
}
