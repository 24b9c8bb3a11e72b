//! How a `ParryWorld` scales. Each row is a ratio of two measurements in this run; docs/performance.md explains them.

use clamber::reexports::parry3d::shape::SharedShape;
use clamber::{Body, BodyConfig, Mover, MoverConfig, MoverInput, ParryWorld, Pose, PreparedShape, Quat, Vec3};
use clamber::{Character, CharacterConfig, CharacterInput};
use std::hint::black_box;
use std::sync::mpsc::channel;
use std::time::Instant;
use testbed::Random;
use testbed::crowd::{self, CROWD, DT, median};
use testbed::generated::{terrain, terrain_height};
use testbed::level::Mesh;

/// Each frame's time is the minimum over this many identical runs, which filters out scheduling noise.
const RUNS: usize = 3;

fn microseconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64() * 1e6
}

/// Per-frame minimum times over [`RUNS`] runs, sorted ascending.
fn frame_times(run: impl Fn() -> Vec<f64>) -> Vec<f64> {
    let least =
        |one: Vec<f64>, other: Vec<f64>| one.into_iter().zip(other).map(|(one, other)| one.min(other)).collect();
    let mut times = (0..RUNS).map(|_| run()).reduce(least).unwrap_or_default();
    times.sort_by(f64::total_cmp);
    times
}

fn prepared(mesh: Mesh) -> PreparedShape {
    PreparedShape::mesh(mesh.vertices, mesh.triangles).expect("a valid mesh")
}

/// Spawns movers that run in circles, within ±`half_width` of the origin. Returns a closure that steps them one frame.
fn runners(world: &ParryWorld, count: usize, half_width: f32) -> impl FnMut(&ParryWorld) + use<> {
    let (body, config) = (BodyConfig::default(), MoverConfig::default().with_run_speed(crowd::SPEED));
    let runner = |(feet, direction)| {
        (Mover::new(body, config, Body::standing(&body, feet, direction)).expect("valid"), direction)
    };
    let mut crowd: Vec<(Mover, Vec3)> = crowd::starts(world, count, half_width).into_iter().map(runner).collect();
    move |world| {
        for (mover, direction) in &mut crowd {
            *direction = Quat::from_rotation_y(3.0 * DT) * *direction;
            black_box(mover.update(world, &MoverInput::default().with_movement(*direction), DT)).expect("valid");
        }
    }
}

/// Each frame moves 1% of the pieces at up to 10 m/s, then steps the crowd. Returns the p99 and median frame time.
fn many_pieces(count: usize) -> [f64; 2] {
    let times = frame_times(|| {
        let (mut world, mut rng, half_width) =
            (ParryWorld::new(), fastrand::Rng::with_seed(1), 2.0 * (count as f32).sqrt());
        world.add_box([half_width, 0.5, half_width], Pose::at([0.0, -0.5, 0.0])).expect("valid");
        let mut movers = Vec::new();
        for index in 0..count {
            let at = Vec3::new(rng.between(-half_width, half_width), 0.5, rng.between(-half_width, half_width));
            let id = world.add_box(Vec3::splat(0.5), Pose::at(at)).expect("valid");
            movers.extend((index % 100 == 0).then(|| (id, at, rng.direction().with_y(0.0) * 10.0)));
        }
        let mut crowd = runners(&world, CROWD, 0.9 * half_width);
        let frame = |_| {
            microseconds(|| {
                for (id, at, velocity) in &mut movers {
                    *at += *velocity * DT;
                    world.move_to(*id, Pose::at(*at), DT).expect("valid");
                }
                crowd(&world);
            })
        };
        (0..1200).map(frame).collect()
    });
    [times[times.len() * 99 / 100], times[times.len() / 2]]
}

fn pool(count: usize) -> f64 {
    let fill = |mut world: ParryWorld| {
        microseconds(|| (0..count).for_each(|_| _ = world.add_box(Vec3::ONE, Pose::IDENTITY).expect("valid")))
    };
    median((0..RUNS).map(|_| fill(ParryWorld::new())))
}

/// Memory used by `count` instances of one mesh, in kilobytes.
fn instances(count: usize) -> f64 {
    let (mesh, mut world) = (terrain(32.0, 0.5, terrain_height), ParryWorld::new());
    let memory = allocation_counter::measure(|| {
        let shape = SharedShape::trimesh(mesh.vertices.clone(), mesh.triangles.clone()).expect("valid");
        (0..count)
            .for_each(|index| _ = world.add(shape.clone(), Pose::at(Vec3::X * 32.0 * index as f32)).expect("valid"));
    });
    memory.bytes_current as f64 / 1e3
}

/// Each second one chunk of 32,768 triangles is added and another removed. A second thread builds and frees them.
/// Returns the worst and median frame time.
fn streaming() -> [f64; 2] {
    let chunk = || prepared(terrain(64.0, 0.5, terrain_height));
    let times = frame_times(|| {
        let (mut world, (to_loader, spent), (to_game, loaded)) = (ParryWorld::new(), channel(), channel());
        let loader = std::thread::spawn(move || {
            spent.into_iter().for_each(|_: Option<PreparedShape>| _ = to_game.send(chunk()))
        });
        world.add_prepared(&chunk(), Pose::IDENTITY).expect("valid");
        let (mut crowd, mut times, mut last) = (runners(&world, CROWD, 28.0), Vec::new(), None);
        to_loader.send(None).expect("running");
        for frame in 0..600 {
            // With no rendering, frames outrun the loader, so wait for it outside the timed part. A game would not
            // wait.
            let next = (frame % 60 == 30).then(|| loaded.recv().expect("running"));
            times.push(microseconds(|| {
                if let Some(next) = next {
                    let id = world.add_prepared(&next, Pose::at(Vec3::X * (64.0 + frame as f32))).expect("valid");
                    let old = last.replace((id, next)).inspect(|(id, _)| world.remove(*id).expect("there"));
                    to_loader.send(old.map(|(_, shape)| shape)).expect("running");
                }
                crowd(&world);
            }));
        }
        drop(to_loader);
        loader.join().expect("no panic");
        times
    });
    [times[times.len() - 1], times[times.len() / 2]]
}

/// The time of one mover update on the same terrain in cells of 1 cm and of 0.5 m. `roughness` is the amplitude of
/// per-vertex noise, in metres.
fn scanned(roughness: f32) -> [f64; 2] {
    let noise = |x: f32, z: f32| roughness * (x * 12_989.8 + z * 78_233.0).sin();
    [0.01, 0.5].map(|cell| {
        let mut world = ParryWorld::new();
        let ground = prepared(terrain(8.0, cell, |x, z| terrain_height(x, z) + noise(x, z)));
        world.add_prepared(&ground, Pose::IDENTITY).expect("valid");
        let mut crowd = runners(&world, CROWD, 1.2);
        median((0..150).map(|_| microseconds(|| crowd(&world))).skip(30)) / CROWD as f64
    })
}

/// A character runs at a rock face of 2 million triangles of 1 cm, 10 m high, and climbs it.
fn scanned_wall() -> [f64; 2] {
    let mut world = ParryWorld::new();
    let face = prepared(terrain(10.0, 0.01, |x, z| 0.3 * terrain_height(3.0 * x, 3.0 * z)));
    let upright = Pose::new([0.0, 5.0, -2.0], Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
    world.add_prepared(&face, upright).expect("valid");
    world.add_box([9.0, 0.5, 9.0], Pose::at([0.0, -0.5, 0.0])).expect("valid");
    let input = CharacterInput::default().with_movement(Vec3::NEG_Z).with_wall_movement([0.2, 1.0]);
    let times = frame_times(|| {
        let mut hero = Character::new(CharacterConfig::default(), Vec3::ZERO).expect("valid");
        let times = (0..600).map(|_| microseconds(|| _ = hero.update(&world, &input, DT).expect("valid"))).collect();
        assert!(hero.output().root.position.y > 5.0, "it got to {}", hero.output().root.position);
        times
    });
    [times[times.len() - 1], times[times.len() / 2]]
}

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    type Row = (&'static str, &'static str, fn() -> [f64; 2]);
    let rows: [Row; 7] = [
        ("moving_pieces", "us", || many_pieces(100_000)),
        ("pool", "us", || [20_000, 2_000].map(pool)),
        ("instances", "kB", || [100, 1].map(instances)),
        ("streaming", "us", streaming),
        ("scanned", "us", || scanned(0.0)),
        ("scanned_rough", "us", || scanned(0.001)),
        ("scanned_wall", "us", scanned_wall),
    ];
    println!("row,measured,against,unit,ratio");
    for (name, unit, measure) in rows.into_iter().filter(|(name, ..)| name.contains(&filter)) {
        let [measured, against] = measure();
        println!("{name},{measured:.1},{against:.1},{unit},{:.2}", measured / against);
    }
}
