//! A mesh's triangles are culled in `f32` before the exact tests. Culling must never change an answer.

use clamber::parry::sweep_capsule_on_shape;
use clamber::reexports::parry3d::shape::TriMesh;
use clamber::sweep::{RayCaster, Sweeper};
use clamber::{CapsuleSweep, ParryWorld, Pose, RayCast, SpatialQuery, Sweep, Vec3};
use fastrand::Rng;
use testbed::Random;

/// Triangles of every size and shape near `center`: slivers, points, walls and floors, and ones a kilometre wide.
fn soup(rng: &mut Rng, center: Vec3) -> Vec<[Vec3; 3]> {
    let count = [1, 2, 5, 60, 300][rng.usize(..5)];
    let triangle = |_| {
        let (first, size) =
            (center + rng.direction() * rng.between(0.0, 4.0), [0.0, 0.01, 0.5, 0.5, 3.0, 1000.0][rng.usize(..6)]);
        let flat = [Vec3::ONE, Vec3::ONE, Vec3::new(1.0, 0.0, 1.0), Vec3::new(0.0, 1.0, 1.0)][rng.usize(..4)];
        let (one, other) = (rng.direction() * flat * size, rng.direction() * flat * size);
        [first - one, first + one, first + other * [1.0, 1.0, 1e-4][rng.usize(..3)]]
    };
    (0..count).map(triangle).collect()
}

/// The distance travelled (99 if clear), or minus the penetration depth.
fn signed_distance(answer: Sweep) -> f32 {
    if let Sweep::Overlap(overlap) = answer { -overlap.depth } else { answer.free_distance(99.0) }
}

#[test]
fn culled_casts_agree_with_trying_every_triangle() {
    let mut counts = [0; 3];
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let center = rng.direction() * [0.0, 50.0, 5000.0][rng.usize(..3)];
        let (triangles, pose) = (
            soup(&mut rng, center),
            if rng.bool() { Pose::IDENTITY } else { Pose::new(rng.direction(), rng.rotation()) },
        );
        let indices: Vec<[u32; 3]> =
            (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
        let (mut world, shape) = (ParryWorld::new(), TriMesh::new(triangles.concat(), indices.clone()).unwrap());
        let id = world.add_mesh(triangles.concat(), indices, pose).unwrap();
        let pose = world.surface(id).unwrap().pose;
        for _ in 0..200 {
            let from = pose.transform_point(center + rng.direction() * rng.between(0.0, 6.0));
            let corner = pose.transform_point(triangles[rng.usize(..triangles.len())][2]);
            let direction = [Vec3::NEG_Y, rng.direction(), (corner - from).normalize_or(Vec3::X)][rng.usize(..3)];
            let axis = [Vec3::ZERO, Vec3::Y * 1.2, rng.direction()][rng.usize(..3)];
            let cast = CapsuleSweep::new(
                from,
                from + axis,
                [0.008, 0.3][rng.usize(..2)],
                direction,
                [0.0, 0.3, 8.0][rng.usize(..3)],
            );
            let ray = RayCast::new(from, direction, 8.0);

            let (mut sweeper, mut caster) = (Sweeper::new(&cast, &pose), RayCaster::new(&ray, &pose));
            for &triangle in &triangles {
                sweeper.triangle(triangle);
                caster.triangle(triangle);
            }
            let expected = signed_distance(sweeper.finish(id));
            for answer in [world.sweep_capsule(&cast), sweep_capsule_on_shape(&cast, &shape, &pose, id)] {
                assert!(
                    (signed_distance(answer) - expected).abs() < 1e-4,
                    "seed {seed}: {answer:?} for {cast:?}, not {expected}"
                );
            }
            let [found, brute] = [world.cast_ray(&ray), caster.finish(id)].map(|hit| hit.map(|hit| hit.distance));
            assert_eq!(found, brute, "seed {seed}: {ray:?}");
            counts[usize::from(expected >= 0.0) + usize::from(expected == 99.0)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 2000), "overlaps, hits and misses: {counts:?}");
}

/// A mesh whose triangles are much smaller than the capsule uses a different BVH traversal.
#[test]
fn on_a_scanned_mesh_sweeps_agree_with_trying_every_triangle() {
    let (mut rng, mut hits) = (Rng::with_seed(1), 0);
    let mesh = testbed::generated::terrain(2.0, 0.04, |x, z| 0.3 * (3.0 * x).sin() + 0.02 * (40.0 * z).sin());
    let (mut world, pose) = (ParryWorld::new(), Pose::new([30.0, 2.0, -7.0], rng.rotation()));
    let id = world.add_mesh(mesh.vertices.clone(), mesh.triangles.clone(), pose).unwrap();
    for _ in 0..300 {
        let (center, half) = (pose.position + rng.direction() * 1.3, rng.direction() * rng.between(0.0, 0.6));
        let toward = (pose.position + rng.direction() - center).normalize();
        let cast =
            CapsuleSweep::new(center - half, center + half, rng.between(0.2, 0.4), toward, rng.between(0.0, 2.0));
        let mut sweeper = Sweeper::new(&cast, &pose);
        mesh.corners().for_each(|corners| sweeper.triangle(corners));
        let (found, expected) = (world.sweep_capsule(&cast), sweeper.finish(id));
        assert!(
            found == expected || (signed_distance(found) - signed_distance(expected)).abs() < 1e-4,
            "{found:?} {expected:?}"
        );
        hits += u32::from(expected.hit().is_some());
    }
    assert!(hits > 60, "{hits}");
}
