//! A town full of characters that play clips, on one thread and on two. docs/performance.md explains the rows.

use clamber::figure::{LevelOfDetail, Visibility};
use clamber::reexports::glam::camera::rh::proj::directx::perspective;
use clamber::{AnimationSet, Character, CharacterConfig, CharacterInput, Figure, FigureRig, ParryWorld, Quat, Vec3};
use std::hint::black_box;
use std::time::Instant;
use testbed::crowd::{DT, SETTLING, median, starts};
use testbed::{ParryHost, acrobat, town};

const FRAMES: usize = 90;
/// In rad/s. Each character runs in a circle 16 m across, and climbs whatever it meets.
const TURN_RATE: f32 = 0.5;
/// The camera position, in the middle of the town. It looks along -Z.
const EYE: Vec3 = Vec3::new(0.0, 3.0, 0.0);

#[derive(Clone)]
struct Runner {
    character: Character,
    figure: Figure,
    lod: LevelOfDetail,
    direction: Vec3,
}

impl Runner {
    fn frame(&mut self, world: &ParryWorld, set: &AnimationSet, camera: Option<&[[f32; 4]; 4]>) {
        self.direction = Quat::from_rotation_y(TURN_RATE * DT) * self.direction;
        let input = CharacterInput::default().with_movement(self.direction).with_wall_movement([0.0, 1.0]);
        let output = self.character.update(world, &input, DT).expect("valid");
        let (center, height) = ((output.body.pose.position - EYE).into(), output.body.capsule.height);
        let visibility = camera.map_or(Visibility::FULL, |projection| Visibility::through(projection, center, height));
        if let Some(update) = self.lod.advance(visibility, DT).expect("valid") {
            let mut input = output.figure_input();
            input.detail = update.detail;
            black_box(self.figure.update_with_animations(world, set, &input, update.dt)).expect("valid");
        }
    }
}

/// The median frame, in milliseconds.
fn frame_time(world: &ParryWorld, count: usize, threads: usize, has_camera: bool) -> f64 {
    let (config, set) = (CharacterConfig::default(), acrobat::set());
    let rig = FigureRig::human(&config.body.axes, config.body.capsule.height).expect("valid");
    let figure = Figure::new(rig, Default::default()).expect("valid");
    let camera = has_camera.then(|| perspective(60f32.to_radians(), 16.0 / 9.0, 0.1, 200.0).to_cols_array_2d());
    let runner = |((feet, direction), seed)| Runner {
        character: Character::new(config, feet).expect("valid"),
        figure,
        lod: LevelOfDetail::new(seed),
        direction,
    };
    let mut crowd: Vec<Runner> = starts(world, count, 40.0).into_iter().zip(0..).map(runner).collect();
    let frame = |_| {
        let began = Instant::now();
        std::thread::scope(|scope| {
            for chunk in crowd.chunks_mut(count.div_ceil(threads)) {
                scope.spawn(|| chunk.iter_mut().for_each(|runner| runner.frame(world, &set, camera.as_ref())));
            }
        });
        began.elapsed().as_secs_f64() * 1e3
    };
    median((0..SETTLING + FRAMES).map(frame).collect::<Vec<_>>().into_iter().skip(SETTLING))
}

fn main() {
    let world = ParryHost::new(&town::town(1, 100.0)).world;
    let count = if std::env::args().any(|argument| argument == "--bench") { 1000 } else { 4 };
    let rows = [(count, 1, false), (count, 2, false), (10 * count, 1, false), (count, 1, true), (10 * count, 1, true)];
    let times = rows.map(|(count, threads, has_camera)| frame_time(&world, count, threads, has_camera));
    println!("characters,threads,camera,ms,ratio");
    for ((count, threads, has_camera), time) in rows.into_iter().zip(times) {
        println!("{count},{threads},{has_camera},{time:.1},{:.2}", time / times[0]);
    }
}
