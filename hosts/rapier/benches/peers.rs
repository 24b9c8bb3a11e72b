//! clamber beside rapier's character controller and parry's sweep, on the same geometry and inputs.
//!
//! In the walking groups an iteration is one step of one of 200 capsules, which are taken in turn.

#[path = "../tests/rapier/common.rs"]
mod common;

use clamber::{
    Body, BodyConfig, CapsuleSweep, Character, CharacterConfig, CharacterInput, FootIkConfig, FootIkSolver, LegPose,
    Mover, MoverConfig, MoverInput, ParryWorld, SpatialQuery, Vec3,
};
use clamber_rapier::RapierQuery;
use common::RapierHost;
use criterion::{Bencher, Criterion, Throughput, criterion_group, criterion_main};
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::parry::query::{ShapeCastOptions, cast_shapes};
use rapier3d::prelude::{Capsule, PhysicsWorld, Pose};
use rayon::prelude::*;
use std::hint::black_box;
use std::ops::Range;
use testbed::crowd::{CROWD, DT, FRAMES, SETTLING, SPEED, STEP_HEIGHT, Start, dropped_capsule, starts};
use testbed::gait::{self, Gait};
use testbed::generated::{rolling_terrain, scattered_boxes, terrain, terrain_height};
use testbed::{Level, ParryHost, Piece, assert_near};

/// `step` takes a walker through a frame, and says where its soles are.
fn walk<T: Copy>(mut crowd: Vec<T>, step: impl Fn(&mut T, usize) -> Vec3) -> impl FnMut(&mut Bencher) {
    let (mut settled, mut count) = (Vec::new(), 0);
    move |bencher| {
        if settled.is_empty() {
            let play = |walker: &mut T, frames: Range<usize>| frames.fold(Vec3::ZERO, |_, frame| step(walker, frame));
            let walked = |walker: &mut T| {
                play(walker, 0..SETTLING).distance(play(&mut { *walker }, SETTLING..SETTLING + FRAMES))
            };
            let mean = crowd.iter_mut().map(walked).sum::<f32>() / CROWD as f32;
            assert!(mean > 0.75 * SPEED * DT * FRAMES as f32, "the crowd must keep walking, but went only {mean} m");
            settled.clone_from(&crowd);
        }
        bencher.iter(|| {
            let (index, frame) = (count % CROWD, count / CROWD % FRAMES);
            count += 1;
            if frame == 0 {
                crowd[index] = settled[index];
            }
            step(&mut crowd[index], SETTLING + frame)
        });
    }
}

fn walk_mover(world: &impl SpatialQuery, starts: &[Start]) -> impl FnMut(&mut Bencher) {
    let (body, config) =
        (BodyConfig::default().with_step_height(STEP_HEIGHT), MoverConfig::default().with_run_speed(SPEED));
    let walker = |&(feet, way): &Start| {
        (
            Mover::new(body, config, Body::standing(&body, feet, way)).expect("valid"),
            MoverInput::default().with_movement(way),
        )
    };
    walk(starts.iter().map(walker).collect(), move |(mover, input), _| {
        black_box(mover.update(world, input, DT)).expect("valid").root.position
    })
}

fn walk_rapier(physics: &PhysicsWorld, starts: &[Start]) -> impl FnMut(&mut Bencher) {
    use CharacterLength::Absolute;
    let (body, capsule, queries) = (BodyConfig::default(), Capsule::new_y(0.6, 0.3), physics.query_pipeline());
    let controller = KinematicCharacterController {
        offset: Absolute(body.skin),
        autostep: Some(CharacterAutostep {
            max_height: Absolute(STEP_HEIGHT),
            min_width: Absolute(0.1),
            include_dynamic_bodies: false,
        }),
        snap_to_ground: Some(Absolute(body.snap_distance)),
        max_slope_climb_angle: body.walkable_angle,
        min_slope_slide_angle: body.walkable_angle,
        ..Default::default()
    };
    let crowd = starts.iter().map(|&(feet, way)| (feet + Vec3::Y * 0.92, way * SPEED)).collect();
    walk(crowd, move |(center, velocity), _| {
        velocity.y -= body.gravity * DT;
        let moved =
            controller.move_shape(DT, &queries, &capsule, &Pose::from_translation(*center), *velocity * DT, |_| {});
        velocity.y *= f32::from(!moved.grounded);
        *center += moved.translation;
        *center
    })
}

/// A default character and its feet.
#[derive(Clone, Copy)]
struct Figure(Character, FootIkSolver, CharacterInput);

impl Figure {
    fn new(&(feet, way): &Start) -> Self {
        let config = CharacterConfig::default();
        let input = CharacterInput::default().with_movement(way * SPEED / config.mover.run_speed);
        Self(Character::new(config, feet).expect("valid"), gait::solver(FootIkConfig::default()), input)
    }

    fn frame(&mut self, world: &ParryWorld, legs: [LegPose; 2]) -> Vec3 {
        let output = self.0.update(world, &self.2, DT).expect("valid");
        black_box(self.1.update(world, &output.foot_ik_input(legs.map(|leg| leg.transformed(&output.root))), DT))
            .expect("valid");
        output.root.position
    }
}

/// The legs on each frame. Animation is the host's work, so it is done beforehand.
fn clip() -> Vec<[LegPose; 2]> {
    let mut gait = Gait::default();
    (0..SETTLING + FRAMES).map(|_| gait.step(SPEED, DT)).collect()
}

fn walk_figures(world: &ParryWorld, starts: &[Start]) -> impl FnMut(&mut Bencher) {
    let clip = clip();
    walk(starts.iter().map(Figure::new).collect(), move |figure, frame| figure.frame(world, clip[frame]))
}

fn walking(criterion: &mut Criterion) {
    for (name, level) in [("terrain", rolling_terrain()), ("boxes", scattered_boxes())] {
        let (world, physics) = (ParryHost::new(&level).world, RapierHost::new(&level, 1.0).physics);
        let starts = starts(&world, CROWD, 55.0);
        let on_rapier = RapierQuery::new(physics.query_pipeline());
        criterion
            .benchmark_group(format!("walk_{name}"))
            .bench_function("clamber", walk_mover(&world, &starts))
            .bench_function("rapier", walk_rapier(&physics, &starts))
            .bench_function("clamber_on_rapier", walk_mover(&on_rapier, &starts));
        if name == "terrain" {
            let larger =
                ParryHost::new(&Level::new([Piece::mesh(terrain(128.0 * 10f32.sqrt(), 0.5, terrain_height))])).world;
            criterion
                .benchmark_group("frame_terrain")
                .bench_function("clamber", walk_figures(&world, &starts))
                .bench_function("rapier", walk_rapier(&physics, &starts))
                .bench_function(
                    "clamber_on_ten_times_the_triangles",
                    walk_figures(&larger, &self::starts(&larger, CROWD, 190.0)),
                );
        }
    }
}

fn sweeping(criterion: &mut Criterion) {
    let level = rolling_terrain();
    let (world, physics) = (ParryHost::new(&level).world, RapierHost::new(&level, 1.0).physics);
    let (capsule, (_, ground)) = (Capsule::new_y(0.6, 0.3), physics.colliders.iter().next().expect("the terrain"));
    let casts: Vec<_> =
        starts(&world, CROWD, 55.0).iter().map(|&(feet, _)| dropped_capsule(feet + Vec3::Y, 0.3)).collect();
    let ours = |cast: &CapsuleSweep| world.sweep_capsule(cast).hit().map(|hit| hit.distance);
    let parrys = |cast: &CapsuleSweep| {
        let (pose, options) =
            (Pose::from_translation(cast.center()), ShapeCastOptions::with_max_time_of_impact(cast.max_distance));
        let hit = cast_shapes(&pose, cast.direction, &capsule, ground.position(), Vec3::ZERO, ground.shape(), options);
        hit.expect("a supported pair").map(|hit| hit.time_of_impact)
    };
    let mut group = criterion.benchmark_group("sweep_terrain");
    for (name, sweep) in [("clamber", &ours as &dyn Fn(&CapsuleSweep) -> Option<f32>), ("parry", &parrys)] {
        casts.iter().for_each(|cast| assert_near!(sweep(cast).unwrap_or(0.0), 0.15, 0.01));
        let mut casts = casts.iter().cycle();
        group.bench_function(name, |bencher| bencher.iter(|| casts.next().map(sweep)));
    }
}

/// An iteration is one whole frame of all of them.
fn crowds(criterion: &mut Criterion) {
    let (world, clip) = (ParryHost::new(&rolling_terrain()).world, clip());
    let mut settled: Vec<Figure> = starts(&world, 10_000, 55.0).iter().map(Figure::new).collect();
    settled.par_iter_mut().for_each(|figure| clip[..SETTLING].iter().for_each(|&legs| _ = figure.frame(&world, legs)));
    let mut group = criterion.benchmark_group("ten_thousand");
    group.sample_size(20).throughput(Throughput::Elements(settled.len() as u64));
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads");
        let (mut crowd, mut frames) = (settled.clone(), (SETTLING..SETTLING + FRAMES).cycle());
        group.bench_function(format!("threads_{threads}"), |bencher| {
            bencher.iter(|| {
                let frame = frames.next().unwrap_or(SETTLING);
                if frame == SETTLING {
                    crowd.copy_from_slice(&settled);
                }
                pool.install(|| crowd.par_iter_mut().for_each(|figure| _ = figure.frame(&world, clip[frame])));
            });
        });
    }
    let sizes = [size_of::<clamber::CharacterState>(), size_of::<clamber::FootIkState>()];
    println!("State: {} bytes a character, and {} for its two feet.", sizes[0], sizes[1]);
}

criterion_group!(benches, walking, sweeping, crowds);
criterion_main!(benches);
