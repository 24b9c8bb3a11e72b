//! `ParryWorld`'s queries. The sweep on terrain is in `hosts/rapier/benches/peers.rs`.

use clamber::reexports::parry3d;
use clamber::reexports::parry3d::query::{Ray, RayCast as _};
use clamber::reexports::parry3d::shape::TriMesh;
use clamber::{CapsuleSweep, RayCast, SpatialQuery, Vec3};
use criterion::{Criterion, criterion_group, criterion_main};
use testbed::crowd::dropped_capsule;
use testbed::generated::{rolling_terrain, scattered_boxes};
use testbed::{ParryHost, Random};

/// Downward sweeps of 0.3 m, each starting 0.15 m above its hit.
fn drops(world: &impl SpatialQuery) -> Vec<CapsuleSweep> {
    let mut rng = fastrand::Rng::with_seed(1);
    let drop = |_| {
        let sky = Vec3::new(rng.between(-60.0, 60.0), 10.0, rng.between(-60.0, 60.0));
        let fall = world.sweep_capsule(&dropped_capsule(sky, 20.0)).hit().expect("ground everywhere").distance;
        dropped_capsule(sky - Vec3::Y * (fall - 0.15), 0.3)
    };
    (0..200).map(drop).collect()
}

fn each<T>(casts: &[CapsuleSweep], query: impl Fn(&CapsuleSweep) -> T) -> impl FnMut(&mut criterion::Bencher) {
    move |bencher| {
        let mut casts = casts.iter().cycle();
        bencher.iter(|| casts.next().map(&query));
    }
}

fn terrain(criterion: &mut Criterion) {
    let level = rolling_terrain();
    let (world, mesh) = (ParryHost::new(&level).world, level.pieces[0].to_mesh());
    let mesh = TriMesh::new(mesh.vertices.clone(), mesh.triangles.clone()).expect("a valid mesh");
    let (casts, origin) = (drops(&world), parry3d::math::Pose::IDENTITY);

    let sunk: Vec<CapsuleSweep> = casts
        .iter()
        .map(|cast| CapsuleSweep::new(cast.a - Vec3::Y * 0.2, cast.b - Vec3::Y * 0.2, 0.3, Vec3::Y, 0.0))
        .collect();
    criterion.bench_function("overlap_terrain", each(&sunk, |cast| world.sweep_capsule(cast)));

    let mut group = criterion.benchmark_group("ray_terrain");
    group.bench_function("clamber", each(&casts, |cast| world.cast_ray(&RayCast::new(cast.a, cast.direction, 1.0))));
    group.bench_function(
        "parry",
        each(&casts, |cast| mesh.cast_ray_and_get_normal(&origin, &Ray::new(cast.a, cast.direction), 1.0, true)),
    );
    group.finish();
}

fn boxes(criterion: &mut Criterion) {
    let world = ParryHost::new(&scattered_boxes()).world;
    let casts = drops(&world);
    criterion.bench_function("sweep_boxes", each(&casts, |cast| world.sweep_capsule(cast)));
    criterion
        .bench_function("ray_boxes", each(&casts, |cast| world.cast_ray(&RayCast::new(cast.a, cast.direction, 1.0))));
}

criterion_group!(benches, terrain, boxes);
criterion_main!(benches);
