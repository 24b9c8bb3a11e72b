//! `ParryWorld` keeps the query contract, and its sweeps agree with a brute-force oracle.

use clamber::reexports::parry3d;
use clamber::reexports::parry3d::shape::SharedShape;
use clamber::reexports::parry3d::utils::Array2;
use clamber::{Allows, CapsuleSweep, Hit, ParryWorld, Pose, Quat, RayCast, SpatialQuery, Sweep, Vec3};
use fastrand::Rng;
use testbed::generated::{boulder, terrain};
use testbed::level::{Mesh, Shape};
use testbed::oracle::Oracle;
use testbed::{Level, ParryHost, Piece, Random, assert_near};

/// A sweep of a capsule of radius 0.3 and height 1.8, starting with its lowest point at `sole`.
fn body(sole: [f32; 3], direction: Vec3, length: f32) -> CapsuleSweep {
    CapsuleSweep::new(Vec3::from(sole) + Vec3::Y * 0.3, Vec3::from(sole) + Vec3::Y * 1.5, 0.3, direction, length)
}

fn world_of(shape: SharedShape, pose: Pose) -> ParryWorld {
    let mut world = ParryWorld::new();
    world.add(shape, pose).unwrap();
    world
}

/// The same box as a primitive, a mesh, a hull and a compound.
fn boxes(half: Vec3, pose: Pose) -> [ParryWorld; 4] {
    let (mesh, cuboid) = (Mesh::cuboid(half), SharedShape::cuboid(half.x, half.y, half.z));
    let hull = SharedShape::convex_hull(&mesh.vertices).unwrap();
    let compound = SharedShape::compound(vec![(parry3d::math::Pose::IDENTITY, cuboid.clone())]);
    [cuboid, SharedShape::trimesh(mesh.vertices, mesh.triangles).unwrap(), hull, compound]
        .map(|shape| world_of(shape, pose))
}

fn hit(world: &ParryWorld, cast: CapsuleSweep) -> Hit {
    world.sweep_capsule(&cast).hit().unwrap_or_else(|| panic!("{cast:?} gave {:?}", world.sweep_capsule(&cast)))
}

fn degrees(one: Vec3, other: Vec3) -> f32 {
    one.cross(other).length().atan2(one.dot(other)).to_degrees()
}

#[test]
fn a_drop_is_exact_on_a_box_of_any_size() {
    for half in [1.0, 10.0, 100.0, 1000.0] {
        for world in boxes(Vec3::splat(half), Pose::new(Vec3::NEG_Y * half, Quat::from_rotation_y(0.4))) {
            let found = hit(&world, body([0.37 * half, 0.25, -0.21 * half], Vec3::NEG_Y, 1.0));
            assert_near!(found.distance, 0.25, 5e-4, "on {half}");
            assert_near!(degrees(found.normal, Vec3::Y), 0.0, 0.1);
        }
    }
}

#[test]
fn seams_and_vertices_do_not_leak() {
    let height = |x: f32, z: f32| 0.2 * (x * 1.3).sin() * (z * 0.9).cos();
    let mesh = terrain(11.1, 0.3, height);
    let heights = Array2::from_fn(38, 38, |row, column| mesh.vertices[row * 38 + column].y);
    let shapes = [
        SharedShape::trimesh(mesh.vertices.clone(), mesh.triangles.clone()).unwrap(),
        SharedShape::heightfield(heights, Vec3::new(11.1, 1.0, 11.1)),
    ];
    for (shape, pose) in shapes.into_iter().flat_map(|shape| {
        [(shape.clone(), Pose::IDENTITY), (shape, Pose::new([700.0, 3.0, -90.0], Quat::from_rotation_y(1.0)))]
    }) {
        let world = world_of(shape, pose);
        let inner = mesh.corners().filter(|corners| corners.iter().all(|corner| corner.abs().max_element() < 5.5));
        for point in inner
            .flat_map(|[a, b, c]| [a, a.midpoint(b), b.midpoint(c), c.midpoint(a)])
            .map(|point| pose.transform_point(point))
        {
            for direction in [Vec3::NEG_Y, Vec3::new(0.6, -0.8, 0.0)] {
                let found = world
                    .cast_ray(&RayCast::new(point - direction, direction, 2.0))
                    .unwrap_or_else(|| panic!("a leak at {point}"));
                assert_near!(found.distance, 1.0, 1e-3);
            }
            assert_near!(hit(&world, body((point + Vec3::Y).into(), Vec3::NEG_Y, 2.0)).distance, 0.99, 0.011);
        }
    }
}

#[test]
fn a_start_inside_a_wall_is_an_overlap_whichever_way_it_goes() {
    for world in boxes(Vec3::new(1.0, 5.0, 5.0), Pose::at([1.25, 0.0, 0.0])) {
        for (direction, length) in [(Vec3::X, 1.0), (Vec3::NEG_X, 1.0), (Vec3::Z, 1.0), (Vec3::Y, 0.0)] {
            let Sweep::Overlap(overlap) = world.sweep_capsule(&body([0.0; 3], direction, length)) else {
                panic!("no overlap going {direction}")
            };
            assert_near!(overlap.depth, 0.05, 1e-5);
            assert_near!(degrees(overlap.normal, Vec3::NEG_X), 0.0, 0.01);
        }
    }
}

#[test]
fn a_capsule_wholly_inside_a_solid_is_shown_the_way_out() {
    let [cuboid, _, hull, compound] = boxes(Vec3::splat(3.0), Pose::IDENTITY);
    for world in [cuboid, hull, compound, world_of(SharedShape::cylinder(9.0, 3.0), Pose::IDENTITY)] {
        let Sweep::Overlap(overlap) = world.sweep_capsule(&body([2.0, -1.0, 0.0], Vec3::Z, 0.1)) else {
            panic!("no overlap")
        };
        assert_near!(overlap.normal.distance(Vec3::X), 0.0, 1e-3);
        assert_near!(overlap.depth, 1.3, 1e-3);
    }
}

#[test]
fn hovering_over_a_floor_is_clear_until_it_dips() {
    let dipping = Quat::from_rotation_z(-1f32.to_radians()) * Vec3::X;
    for world in boxes(Vec3::new(50.0, 1.0, 50.0), Pose::at(Vec3::NEG_Y)) {
        assert_eq!(world.sweep_capsule(&body([0.0, 0.01, 0.0], Vec3::X, 5.0)), Sweep::Clear);
        assert_near!(hit(&world, body([0.0, 0.01, 0.0], dipping, 5.0)).distance, 0.573, 1e-3);
    }
}

#[test]
fn a_drop_on_an_edge_gives_the_contact_normal() {
    for world in boxes(Vec3::ONE, Pose::at([-1.0, -1.0, 0.0])) {
        let found = hit(&world, body([0.15, 1.0, 0.0], Vec3::NEG_Y, 2.0));
        assert_near!(degrees(found.normal, Vec3::Y), 30.0, 0.01);
        assert_near!(found.point.length(), 0.0, 1e-4);
    }
}

#[test]
fn degenerate_triangles_change_nothing() {
    let mut clean = terrain(4.0, 1.0, |x, z| 0.2 * x * z);
    let first = clean.vertices.len() as u32;
    clean.vertices.extend(
        [[-2.0, 1.0, 0.0], [2.0, 1.0, 0.0], [0.0, 1.0, 1e-4], [-2.0, 1.5, 1.0], [0.0, 1.5, 1.0], [2.0, 1.5, 1.0]]
            .map(Vec3::from),
    );
    clean.triangles.push([first, first + 1, first + 2]);
    let mut messy = clean.clone();
    messy.triangles.extend([
        [first + 3, first + 4, first + 5],
        [first + 3; 3],
        [0, 0, first + 4],
        clean.triangles[3],
        clean.triangles[3],
    ]);
    let [clean, messy] = [clean, messy].map(|mesh| ParryHost::new(&Level::new([Piece::mesh(mesh)])).world);

    assert_near!(hit(&messy, body([0.5, 2.0, 0.0], Vec3::NEG_Y, 3.0)).distance, 1.0, 1e-4, "a sliver still blocks");
    let mut rng = Rng::with_seed(7);
    for _ in 0..2000 {
        let cast = body([rng.between(-2.0, 2.0), rng.between(0.0, 2.0), rng.between(-2.0, 2.0)], rng.direction(), 3.0);
        let ray = RayCast::new(cast.a, cast.direction, 3.0);
        assert_eq!(
            (clean.sweep_capsule(&cast), clean.cast_ray(&ray)),
            (messy.sweep_capsule(&cast), messy.cast_ray(&ray))
        );
    }
}

/// Checks random sweeps against `distance`, which measures from a segment to the shape.
fn assert_sweeps_agree(world: &ParryWorld, rng: &mut Rng, tolerance: f32, mut distance: impl FnMut(Vec3, Vec3) -> f32) {
    for _ in 0..60 {
        let (center, radius) = (rng.direction() * rng.between(0.5, 4.0), rng.between(0.05, 0.6));
        let half = [Vec3::ZERO, Vec3::Y * 0.6, rng.direction() * rng.f32()][rng.usize(..3)];
        let direction = (rng.direction() * 1.5 - center).normalize();
        let cast = CapsuleSweep::new(center - half, center + half, radius, direction, rng.between(0.0, 6.0));
        let mut gap = |offset: Vec3| distance(cast.a + offset, cast.b + offset) - radius;

        let answer = world.sweep_capsule(&cast);
        if let Sweep::Overlap(overlap) = answer {
            let found = gap(Vec3::ZERO);
            assert_near!(overlap.depth.min(radius), -found, tolerance, "{cast:?}");
            assert_near!(overlap.normal.length(), 1.0, 1e-4);
            continue;
        }
        // Conservative advancement: steps no longer than the gap cannot tunnel.
        let (end, mut travel) = (answer.hit().map_or(cast.max_distance, |hit| hit.distance), 0.0);
        while travel < end {
            let found = gap(direction * travel);
            assert!(found > -tolerance, "{cast:?} gave {answer:?}, but is {found} inside at {travel}");
            travel += found.max(2e-3);
        }
        if let Sweep::Hit(hit) = answer {
            assert_near!(gap(direction * hit.distance), 0.0, tolerance, "{cast:?}");
            assert_near!(distance(hit.point, hit.point), 0.0, 10.0 * tolerance, "{cast:?}");
            let [a, b, point] =
                [cast.a + direction * hit.distance, cast.b + direction * hit.distance, hit.point + hit.normal * radius]
                    .map(|point| point.as_dvec3());
            assert_near!(
                testbed::oracle::segment_to_segment(a, b, point, point) as f32,
                0.0,
                20.0 * tolerance,
                "{cast:?}"
            );
        }
    }
}

#[test]
fn sweeps_against_meshes_boxes_and_hulls_agree_with_the_oracle() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..40 {
        let pose = Pose::new(rng.direction() * 0.5, rng.rotation());
        let half = Vec3::from_array([(); 3].map(|()| rng.between(0.05, 2.0)));
        let [cuboid, _, hull, compound] = boxes(half, pose);
        let mut oracle = Oracle::new(&Level::new([Piece::new(Shape::Box(half), pose)]));
        for world in [cuboid, hull, compound] {
            assert_sweeps_agree(&world, &mut rng, 1e-4, |a, b| oracle.distance(a, b, 20.0));
        }
        let soup = Mesh {
            vertices: (0..30).map(|_| rng.direction() * rng.between(0.0, 2.5)).collect(),
            triangles: (0..10).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect(),
        };
        for mesh in [soup, boulder(&mut rng, half + 0.3, 0.2)] {
            let level = Level::new([Piece { pose, ..Piece::mesh(mesh) }]);
            let mut oracle = Oracle::new(&level);
            assert_sweeps_agree(&ParryHost::new(&level).world, &mut rng, 1e-4, |a, b| oracle.distance(a, b, 1.5));
        }
    }
}

/// The minimum of `distance` on a segment, by ternary search. Distance to a convex shape is convex along a segment.
fn min_along(a: Vec3, b: Vec3, distance: impl Fn(Vec3) -> f32) -> f32 {
    let narrow = |(a, b): (Vec3, Vec3), _| {
        let (near, far) = (a.lerp(b, 1.0 / 3.0), a.lerp(b, 2.0 / 3.0));
        if distance(near) < distance(far) { (a, far) } else { (near, b) }
    };
    distance((0..40).fold((a, b), narrow).0).max(0.0)
}

#[test]
fn sweeps_against_every_other_shape_agree_with_its_analytic_distance() {
    let cylinder =
        |point: Vec3| Vec3::new(point.with_y(0.0).length() - 0.8, point.y.abs() - 1.0, 0.0).max(Vec3::ZERO).length();
    let cuboid = |point: Vec3, half: Vec3| (point.abs() - half).max(Vec3::ZERO).length();
    let cells = [[0, 0, 0], [-1, 0, 0]].map(parry3d::math::IVector::from);
    let shapes: [(SharedShape, &dyn Fn(Vec3) -> f32); 8] = [
        (SharedShape::ball(1.1), &|point| point.length() - 1.1),
        (SharedShape::capsule_y(0.7, 0.4), &|point| point.distance(Vec3::Y * point.y.clamp(-0.7, 0.7)) - 0.4),
        (SharedShape::cylinder(1.0, 0.8), &cylinder),
        (SharedShape::round_cylinder(1.0, 0.8, 0.2), &|point| cylinder(point) - 0.2),
        (SharedShape::round_cuboid(1.0, 0.5, 0.7, 0.2), &|point| cuboid(point, Vec3::new(1.0, 0.5, 0.7)) - 0.2),
        (SharedShape::halfspace(Vec3::Y), &|point| point.y),
        (SharedShape::voxels(Vec3::ONE, &cells), &|point| {
            cuboid(point - Vec3::new(0.0, 0.5, 0.5), Vec3::new(1.0, 0.5, 0.5))
        }),
        (SharedShape::heightfield(Array2::from_fn(5, 5, |_, _| 0.0), Vec3::splat(3.0)), &|point| {
            cuboid(point, Vec3::new(1.5, 0.0, 1.5))
        }),
    ];
    let mut rng = Rng::with_seed(2);
    for (shape, analytic_distance) in shapes {
        println!("{:?}", shape.shape_type());
        for _ in 0..10 {
            let pose = Pose::new(rng.direction() * 0.5, rng.rotation());
            assert_sweeps_agree(&world_of(shape.clone(), pose), &mut rng, 5e-4, |a, b| {
                min_along(a, b, |point| analytic_distance(pose.inverse_transform_point(point)))
            });
        }
    }
}

#[test]
fn rays_agree_with_the_oracle() {
    let mut rng = Rng::with_seed(3);
    let level = testbed::generated::boulder_field(3);
    let (world, mut oracle) = (ParryHost::new(&level).world, Oracle::new(&level));
    for _ in 0..500 {
        let cast = RayCast::new(
            [rng.between(-20.0, 20.0), 9.0, rng.between(-20.0, 20.0)],
            (rng.direction() - Vec3::Y).normalize(),
            15.0,
        );
        let expected = oracle.first_crossing(cast.origin, cast.point_at(15.0), |_| true).map_or(-1.0, |t| 15.0 * t);
        let found = world.cast_ray(&cast);
        assert_near!(found.map_or(-1.0, |hit| hit.distance), expected, 1e-3);
        assert!(found.is_none_or(|hit| hit.normal.dot(cast.direction) < 0.0));
    }
}

/// The hull of `points`, scaled afterwards as an engine scales a collider.
fn stretched_hull(points: &[Vec3], scale: Vec3) -> SharedShape {
    SharedShape::new(parry3d::shape::ConvexPolyhedron::from_convex_hull(points).unwrap().scaled(scale).unwrap())
}

#[test]
fn a_ray_meets_a_stretched_hull_on_its_slope() {
    let wedge = [-1.0, 1.0].map(|x| [[x, 0.0, 0.0], [x, 0.0, 1.0], [x, 1.0, 1.0]].map(Vec3::from)).concat();
    let world = world_of(stretched_hull(&wedge, Vec3::new(1.0, 1.0, 3.0)), Pose::IDENTITY);
    for z in [0.1, 1.0, 2.0, 2.9] {
        let found = world.cast_ray(&RayCast::new([0.3, 5.0, z], Vec3::NEG_Y, 9.0)).unwrap();
        assert_near!(found.point.y, z / 3.0, 1e-5);
        assert_near!(degrees(found.normal, Vec3::new(0.0, 3.0, -1.0)), 0.0, 1e-3);
    }
}

#[test]
fn a_ray_meets_a_gently_domed_hull_at_its_height() {
    for sag in [1e-2, 1e-3, 1e-4] {
        // The corners of each cell lie in one plane, so the height at its middle is their mean.
        let height = |x: f32, z: f32| 3.0 - sag * (x * x + z * z);
        let mut points = terrain(20.0, 1.0, height).vertices;
        points.push(Vec3::NEG_Y);
        let world = world_of(SharedShape::convex_hull(&points).unwrap(), Pose::IDENTITY);
        for [x, z] in (-10..10).flat_map(|x| (-10..10).map(move |z| [x as f32, z as f32])) {
            let found = world.cast_ray(&RayCast::new([x + 0.5, 5.0, z + 0.5], Vec3::NEG_Y, 9.0));
            let expected = height(x, z).midpoint(height(x + 1.0, z + 1.0));
            assert_near!(found.map_or(-9.0, |hit| hit.point.y), expected, 1e-4, "at {x}, {z} with sag {sag}");
        }
    }
}

#[test]
fn rays_at_a_hull_answer_as_at_the_same_box() {
    let mut rng = Rng::with_seed(5);
    for size in [0.05, 1.0, 30.0, 1000.0] {
        let half = Vec3::new(size, 0.5, size * 0.7);
        // parry would treat the corners of so thin a box as coplanar, so the hull is a scaled cube.
        let shapes =
            [SharedShape::cuboid(half.x, half.y, half.z), stretched_hull(&Mesh::cuboid(Vec3::ONE).vertices, half)];
        let [cuboid, hull] = shapes.map(|shape| world_of(shape, Pose::IDENTITY));
        for _ in 0..5000 {
            // From inside, from on the top, and from just over it or well away.
            let over = Vec3::new(rng.between(-1.2, 1.2), 1.0, rng.between(-1.2, 1.2)) * half;
            let from = over + Vec3::Y * [-0.3, 0.0, 0.01, 2.0][rng.usize(..4)];
            let direction = [Vec3::NEG_Y, Vec3::X, rng.direction()][rng.usize(..3)];
            let cast = RayCast::new(from, direction, [0.0, 1.0, 5.0, 1e6][rng.usize(..4)]);
            let [expected, found] = [&cuboid, &hull].map(|world| world.cast_ray(&cast));
            assert_eq!(found.is_some(), expected.is_some(), "{cast:?} at {half}: {found:?}, not {expected:?}");
            if let Some((found, expected)) = found.zip(expected) {
                assert_near!(found.distance, expected.distance, 1e-4, "{cast:?} at {half}");
                assert_near!(degrees(found.normal, expected.normal), 0.0, 0.01, "{cast:?} at {half}");
            }
        }
    }
}

#[test]
fn rays_at_any_hull_agree_with_its_triangles_and_with_the_sweep() {
    const RADIUS: f32 = 1e-3;
    // Four ulps of `f32` at 100 m, the length of the longest of these rays.
    const SEAM: f32 = 4.0 * f32::EPSILON * 100.0;
    let mut counts = [0; 2];
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let points: Vec<Vec3> = (0..[4, 8, 30, 200][rng.usize(..4)]).map(|_| rng.direction()).collect();
        let scale = Vec3::from_array([(); 3].map(|()| [0.05, 1.0, 3.0, 20.0][rng.usize(..4)]));
        let pose = Pose::new(rng.direction() * 5.0, rng.rotation());
        let (corners, triangles) = parry3d::transformation::convex_hull(&points);
        let mesh = Mesh { vertices: corners.iter().map(|&corner| corner * scale).collect(), triangles };
        let shell = SharedShape::trimesh(mesh.vertices.clone(), mesh.triangles.clone()).unwrap();
        let to_an_edge = |point: Vec3| {
            let point = pose.inverse_transform_point(point).as_dvec3();
            let edges = mesh.corners().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
            let distances = edges.map(|[a, b]| testbed::oracle::segment_to_segment(a.into(), b.into(), point, point));
            distances.fold(f64::MAX, f64::min) as f32
        };
        let (hull, shell) = (world_of(stretched_hull(&points, scale), pose), world_of(shell, pose));
        for _ in 0..100 {
            let [from, to] =
                [rng.between(1.1, 3.0), rng.f32()].map(|out| pose.transform_point(rng.direction() * out * scale));
            let cast = RayCast::new(from, (to - from).normalize(), rng.between(0.5, 2.0) * from.distance(to));
            let [found, expected] = [&hull, &shell].map(|world| world.cast_ray(&cast));
            // Only a ray that skims an edge, or that ends on the surface, may hit one and miss the other.
            if let Some(lone) = found.xor(expected) {
                let left = (cast.max_distance - lone.distance) * lone.normal.dot(cast.direction).abs();
                let edge = to_an_edge(lone.point);
                assert!(edge.min(left) < SEAM, "seed {seed}: only {lone:?} for {cast:?}, {edge} from an edge");
            }
            counts[usize::from(found.is_some())] += 1;
            let Some((found, expected)) = found.zip(expected) else { continue };
            assert_near!((found.point - expected.point).dot(expected.normal), 0.0, 1e-4, "seed {seed}");
            // Beside an edge, a point within rounding of both faces may have any normal between theirs.
            let (off, edge) = (degrees(found.normal, expected.normal), to_an_edge(found.point));
            let apart = edge * off.min(90.0).to_radians().sin();
            assert!(off < 0.1 || apart < SEAM, "seed {seed}: {off} degrees off, {edge} from an edge, for {cast:?}");
            // A ball that comes down the normal touches the same point.
            let above = found.point + found.normal;
            let ball = hit(&hull, CapsuleSweep::new(above, above, RADIUS, -found.normal, 2.0));
            assert_near!(ball.distance, 1.0 - RADIUS, 1e-4, "seed {seed}");
        }
    }
    assert!(counts.iter().all(|&count| count > 4000), "misses and hits: {counts:?}");
}

#[test]
fn surfaces_are_moved_marked_and_removed_and_their_ids_are_not_reused() {
    let mut world = ParryWorld::new();
    let down = RayCast::new([5.0, 9.0, 0.0], Vec3::NEG_Y, 20.0);
    let id = world.add_box(Vec3::ONE, Pose::IDENTITY).unwrap();
    assert_eq!(world.cast_ray(&down), None);

    world.move_to(id, Pose::new([5.0, 0.0, 0.0], Quat::from_rotation_y(0.5)), 0.25).unwrap();
    world.set_allows(id, Allows::STAND).unwrap();
    world.set_tag(id, 7).unwrap();
    let (found, surface) = (world.cast_ray(&down).unwrap(), world.surface(id).unwrap());
    assert_eq!((found.surface, found.allows, found.tag), (id, Allows::STAND, 7));
    assert_near!(
        surface.linear_velocity.distance(Vec3::X * 20.0) + surface.angular_velocity.distance(Vec3::Y * 2.0),
        0.0,
        1e-4
    );

    world.remove(id).unwrap();
    assert_eq!((world.cast_ray(&down), world.surface(id)), (None, None));
    assert_ne!(world.add_box(Vec3::ONE, Pose::IDENTITY).unwrap(), id);
    assert_eq!(world.remove(id).unwrap_err().field(), "id");
}

#[test]
fn a_world_that_keeps_changing_answers_as_a_fresh_one_does() {
    let (mut rng, mut world, mut live) = (Rng::with_seed(4), ParryWorld::new(), Vec::new());
    for _ in 0..3000 {
        let pose = Pose::new(rng.direction() * rng.between(0.0, 12.0), rng.rotation());
        match rng.u8(..3) {
            0 if !live.is_empty() => world.remove(live.swap_remove(rng.usize(..live.len()))).unwrap(),
            1 if !live.is_empty() => world.move_to(live[rng.usize(..live.len())], pose, 0.1).unwrap(),
            _ => live.push(world.add_box(Vec3::ONE, pose).unwrap()),
        }
        let cast = RayCast::new(rng.direction() * 20.0, rng.direction(), 40.0);
        let each = live.iter().filter_map(|&id| {
            clamber::parry::cast_ray_on_shape(&cast, &*SharedShape::cuboid(1.0, 1.0, 1.0), &world.surface(id)?.pose, id)
        });
        assert_eq!(
            world.cast_ray(&cast).map(|hit| hit.surface),
            each.min_by(|one, other| one.distance.total_cmp(&other.distance)).map(|hit| hit.surface)
        );
    }
}

#[test]
fn bad_shapes_are_refused() {
    let mut world = ParryWorld::new();
    let fields = [
        world.add_box([1.0, -1.0, 1.0], Pose::IDENTITY),
        world.add_box(Vec3::ONE, Pose::at([f32::NAN, 0.0, 0.0])),
        world.add(SharedShape::ball(f32::NAN), Pose::IDENTITY),
        world.add_mesh(vec![Vec3::ZERO; 3], vec![[0, 1, 3]], Pose::IDENTITY),
        world.add_mesh(vec![Vec3::ZERO; 3], vec![], Pose::IDENTITY),
        world.add_mesh(vec![Vec3::INFINITY; 3], vec![[0, 1, 2]], Pose::IDENTITY),
    ];
    assert_eq!(
        fields.map(|result| result.unwrap_err().field()),
        ["half_extents", "pose", "shape", "triangles", "triangles", "vertices"]
    );
}

#[test]
fn culling_a_dense_mesh_changes_no_sweep_however_long_or_deep() {
    let mesh = terrain(1.2, 0.04, |x, z| 0.15 * (4.0 * x).sin() * (3.0 * z).cos());
    let whole = world_of(SharedShape::trimesh(mesh.vertices.clone(), mesh.triangles.clone()).unwrap(), Pose::IDENTITY);
    let mut rng = Rng::with_seed(5);
    let mut kinds = [0; 3];
    for _ in 0..150 {
        let (a, axis) = (rng.direction() * rng.between(0.0, 1.2), rng.direction());
        let direction = if rng.bool() { -axis } else { rng.direction() };
        let cast = CapsuleSweep::new(a, a + axis * 0.5, 0.25, direction, rng.between(0.0, 2.5));
        // Negative for an overlap.
        let distance_of = |sweep: Sweep| match sweep {
            Sweep::Overlap(overlap) => -overlap.depth,
            _ => sweep.hit().map_or(f32::MAX, |hit| hit.distance),
        };
        let alone = |[p, q, r]: [Vec3; 3]| {
            let triangle = parry3d::shape::Triangle::new(p, q, r);
            distance_of(clamber::parry::sweep_capsule_on_shape(
                &cast,
                &triangle,
                &Pose::IDENTITY,
                clamber::SurfaceId(0),
            ))
        };
        let expected = mesh.corners().map(alone).fold(f32::MAX, f32::min);
        assert_near!(distance_of(whole.sweep_capsule(&cast)), expected, 1e-5, "{cast:?}");
        kinds[usize::from(expected >= 0.0) + usize::from(expected == f32::MAX)] += 1;
    }
    assert!(kinds.iter().all(|&count| count >= 10), "overlaps, hits and misses: {kinds:?}");
}
