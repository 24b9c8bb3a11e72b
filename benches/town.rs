//! A town full of characters that play clips, on one thread and on two. docs/performance.md explains the rows.

use clamber::{AnimationSet, Character, CharacterConfig, CharacterInput, Figure, FigureRig, ParryWorld, Quat, Vec3};
use std::hint::black_box;
use std::time::Instant;
use testbed::crowd::{DT, SETTLING, median, starts};
use testbed::{ParryHost, acrobat, town};

const FRAMES: usize = 90;
/// In radians a second. Each runs in a ring 16 m across, and climbs whatever it meets.
const TURN_RATE: f32 = 0.5;

#[derive(Clone)]
struct Runner {
    character: Character,
    figure: Figure,
    way: Vec3,
}

impl Runner {
    fn frame(&mut self, world: &ParryWorld, set: &AnimationSet) {
        self.way = Quat::from_rotation_y(TURN_RATE * DT) * self.way;
        let input = CharacterInput::default().with_movement(self.way).with_wall_movement([0.0, 1.0]);
        let output = self.character.update(world, &input, DT).expect("valid");
        black_box(self.figure.update_with_animations(world, set, &output.figure_input(), DT)).expect("valid");
    }
}

/// The median frame, in milliseconds.
fn frame_time(world: &ParryWorld, count: usize, threads: usize) -> f64 {
    let (config, set) = (CharacterConfig::default(), acrobat::set());
    let rig = FigureRig::human(&config.body.axes, config.body.capsule.height).expect("valid");
    let figure = Figure::new(rig, Default::default()).expect("valid");
    let runner = |(feet, way)| Runner { character: Character::new(config, feet).expect("valid"), figure, way };
    let mut crowd: Vec<Runner> = starts(world, count, 40.0).into_iter().map(runner).collect();
    let frame = |_| {
        let began = Instant::now();
        std::thread::scope(|scope| {
            for share in crowd.chunks_mut(count.div_ceil(threads)) {
                scope.spawn(|| share.iter_mut().for_each(|runner| runner.frame(world, &set)));
            }
        });
        began.elapsed().as_secs_f64() * 1e3
    };
    median((0..SETTLING + FRAMES).map(frame).collect::<Vec<_>>().into_iter().skip(SETTLING))
}

fn main() {
    let world = ParryHost::new(&town::town(1, 100.0)).world;
    let count = if std::env::args().any(|argument| argument == "--bench") { 1000 } else { 4 };
    let rows = [(count, 1), (count, 2), (10 * count, 1)];
    let times = rows.map(|(count, threads)| frame_time(&world, count, threads));
    println!("characters,threads,ms,ratio");
    for ((count, threads), time) in rows.into_iter().zip(times) {
        println!("{count},{threads},{time:.1},{:.2}", time / times[0]);
    }
}
