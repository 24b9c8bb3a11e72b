//! One frame of each controller, at 60 Hz.

use clamber::two_bone::{Goal, Limb, solve, solve_together};
use clamber::*;
use criterion::{Criterion, criterion_group, criterion_main};
use std::hint::black_box;
use testbed::gait::{self, Gait};
use testbed::generated::{rolling_terrain, terrain_height};
use testbed::{Keys, Level, ParryHost, Piece};

const DT: f32 = 1.0 / 60.0;
/// A controller is reset after this many frames, so that it never leaves its scene.
const FRAMES: usize = 240;

fn replay<C: Copy, T>(criterion: &mut Criterion, name: &str, start: C, mut frame: impl FnMut(&mut C, usize) -> T) {
    let (mut controller, mut index) = (start, 0);
    criterion.bench_function(name, |bencher| {
        bencher.iter(|| {
            index = (index + 1) % FRAMES;
            if index == 0 {
                controller = start;
            }
            frame(&mut controller, index)
        });
    });
}

fn on_terrain(criterion: &mut Criterion) -> Result<(), Error> {
    let (world, config) = (ParryHost::new(&rolling_terrain()).world, CharacterConfig::default());
    let (feet, direction) = (Vec3::new(3.0, terrain_height(3.0, 5.0) + 0.1, 5.0), Vec3::new(0.6, 0.0, -0.8));

    let mover = Mover::new(config.body, config.mover, Body::standing(&config.body, feet, direction))?;
    replay(criterion, "mover", mover, |mover, _| {
        mover.update(&world, &MoverInput::default().with_movement(direction), DT)
    });

    let turn = TurnSmoother::new(Axes::Y_UP, config.turn, Vec3::X)?;
    let zigzag = |index: usize| TurnInput::default().with_movement([Vec3::Z, Vec3::X][index / 20 % 2]);
    replay(criterion, "turn", turn, |turn, index| turn.update(&world, &zigzag(index), DT));

    let (character, input) = (Character::new(config, feet)?, CharacterInput::default().with_movement(direction));
    replay(criterion, "character", character, |character, _| character.update(&world, &input, DT));

    let (mut walker, mut gait) = (character, Gait::default());
    let pose = |output: CharacterOutput, gait: &mut Gait| {
        output.foot_ik_input(gait.step(output.speed, DT).map(|leg| leg.transformed(&output.root)))
    };
    let poses = (0..FRAMES)
        .map(|_| Ok(pose(walker.update(&world, &input, DT)?, &mut gait)))
        .collect::<Result<Vec<_>, Error>>()?;
    for (name, config) in [("foot_ik", FootIkConfig::default()), ("foot_ik_als", FootIkConfig::als())] {
        replay(criterion, name, gait::solver(config), |solver, index| solver.update(&world, &poses[index], DT));
    }
    Ok(())
}

fn on_a_wall(criterion: &mut Criterion) -> Result<(), Error> {
    let world = ParryHost::new(&Level::on_floor([Piece::wall(20.0, 1.0)])).world;
    let mut character = Character::new(CharacterConfig::default(), Vec3::ZERO)?;
    for _ in 0..60 {
        character.update(&world, &Keys::default().with('w').input(false), DT)?;
    }
    let upward = ClimbInput::default().with_wall_movement(Vec2::Y);
    replay(criterion, "climb", *character.climber(), |climber, _| climber.update(&world, &upward, DT));
    Ok(())
}

fn controllers(criterion: &mut Criterion) {
    on_terrain(criterion).and_then(|()| on_a_wall(criterion)).expect("valid scenes");
    let (leg, goal) =
        (Limb::new([0.0, 1.0, 0.0], [0.0, 0.5, -0.1], Vec3::ZERO).with_hinge(Vec3::NEG_X), Goal::new([0.1, 0.3, -0.2]));
    criterion.bench_function("two_bone", |bencher| bencher.iter(|| solve(black_box(&leg), black_box(&goal))));
    let (legs, goals) = ([leg; 4], [goal; 4]);
    let four = || solve_together(black_box(&legs), black_box(&goals));
    criterion.bench_function("two_bone_four_together", |bencher| bencher.iter(four));
}

criterion_group!(benches, controllers);
criterion_main!(benches);
