//! Nothing allocates while playing, `ParryWorld`'s queries included.

use clamber::reexports::parry3d;
use clamber::reexports::parry3d::shape::SharedShape;
use clamber::{CapsuleSweep, FootIkConfig, ParryWorld, Pose, RayCast, SpatialQuery, Sweep, Vec3};
use testbed::bot::{Bot, Turn};
use testbed::gait::{self, Gait};
use testbed::{Random, Setup, course, generated, harbour, hazards};

fn allocations(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).count_total
}

#[test]
fn the_counter_counts() {
    assert_eq!(allocations(|| drop(std::hint::black_box(Box::new(1)))), 1);
}

#[test]
fn a_whole_roam_with_foot_ik_allocates_nothing() {
    let generators = [
        generated::boulder_field,
        generated::moving_blocks,
        hazards::fast_movers,
        harbour::level,
        testbed::town::street,
    ];
    for level in generators.map(|generate| generate(1)).into_iter().chain([course::level()]) {
        let (mut bot, mut rig) = (Bot::new(&level, 1), Setup::default().load(level));
        let (mut gait, mut feet, dt) = (Gait::default(), gait::solver(FootIkConfig::default()), 1.0 / 60.0);
        while rig.now.time < 120.0 {
            // The bot and the audit do allocate, so each frame is measured by replaying it on a copy.
            let mut copy = rig.character;
            let Turn::Played(input) = bot.play(&mut rig, dt).unwrap() else { continue };
            let count = rig.with_world(|world, original| {
                allocations(|| {
                    let output = copy.update(world, &input, dt).unwrap();
                    let legs = gait.step(output.speed, dt).map(|leg| leg.transformed(&output.root));
                    feet.update(world, &output.foot_ik_input(legs), dt).unwrap();
                    assert!(copy == *original);
                })
            });
            assert_eq!(count, 0, "{rig:?}");
        }
    }
}

#[test]
fn no_shape_allocates_even_when_overlapped() {
    let mut rng = fastrand::Rng::with_seed(1);
    let rock = generated::boulder(&mut rng, Vec3::ONE, 0.1);
    let shapes = [
        SharedShape::ball(1.0),
        SharedShape::cuboid(1.0, 1.0, 1.0),
        SharedShape::capsule_x(1.0, 0.5),
        SharedShape::cone(1.0, 1.0),
        SharedShape::round_cylinder(1.0, 1.0, 0.1),
        SharedShape::halfspace(Vec3::Y),
        SharedShape::convex_hull(&rock.vertices).unwrap(),
        SharedShape::voxels_from_points(Vec3::splat(0.3), &rock.vertices),
        SharedShape::polyline(rock.vertices.clone(), None),
        SharedShape::trimesh(rock.vertices, rock.triangles).unwrap(),
        SharedShape::heightfield(
            parry3d::utils::Array2::from_fn(9, 9, |row, column| (row * column) as f32 * 0.01),
            Vec3::splat(4.0),
        ),
        SharedShape::compound(vec![(parry3d::math::Pose::IDENTITY, SharedShape::cone(1.0, 1.0))]),
    ];
    let mut worlds: Vec<ParryWorld> = shapes
        .map(|shape| {
            let mut world = ParryWorld::new();
            world.add(shape, Pose::IDENTITY).map(|_| world).unwrap()
        })
        .into();
    // Nested boxes, added in order, make the deepest BVH.
    let mut nested = ParryWorld::new();
    for index in 1..3000 {
        nested.add_box(Vec3::splat(index as f32 * 5e-4), Pose::IDENTITY).unwrap();
    }
    worlds.push(nested);

    for (index, world) in worlds.iter().enumerate() {
        let mut overlaps = 0;
        let count = allocations(|| {
            for _ in 0..300 {
                let (start, direction) = (rng.direction() * rng.between(0.0, 3.0), rng.direction());
                overlaps += u32::from(matches!(
                    world.sweep_capsule(&CapsuleSweep::new(start, start + Vec3::Y, 0.3, direction, 4.0)),
                    Sweep::Overlap(_)
                ));
                std::hint::black_box(world.cast_ray(&RayCast::new(start, direction, 4.0)));
            }
        });
        assert!(count == 0 && overlaps > 0, "world {index}: {count} allocations, {overlaps} overlaps");
    }
}
