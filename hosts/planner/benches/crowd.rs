//! Gives 200 navigators in a town one goal on the same frame, and times their updates in each frame after that.
//! An argument sets the town's side, in metres.

use clamber::{Allows, Character, ParryWorld, Vec3};
use clamber_planner::{Geometry, Navigation, Navigator, Planner, PlannerConfig};
use std::time::Instant;
use testbed::{ParryHost, Piece, town};

const CROWD: usize = 200;
/// Long enough to take in a retry.
const FRAMES: usize = 480;
const DT: f32 = 1.0 / 60.0;
/// Every run does the same work in a frame, so the least of their times is the one that the machine disturbed least.
const RUNS: usize = 5;

/// Each frame's milliseconds, and the frames that each navigator waited for a path or a refusal.
fn run(world: &ParryWorld, planner: &Planner, starts: &[Vec3], goal: Vec3) -> (Vec<f64>, Vec<usize>) {
    let spawn = |&feet: &Vec3| {
        let mut character = Character::new(planner.config().character, feet).expect("a character");
        character.teleport(world, feet, Vec3::X).expect("a place");
        let mut navigator = Navigator::default();
        navigator.set_goal(Some(goal)).expect("a goal");
        (character, navigator)
    };
    let (mut crowd, mut waits): (Vec<_>, _) = (starts.iter().map(spawn).collect(), vec![FRAMES; starts.len()]);
    let mut inputs = Vec::with_capacity(starts.len());
    let play = |frame: usize| {
        let start = Instant::now();
        inputs.extend(crowd.iter_mut().map(|(body, navigator)| navigator.update(world, planner, body, DT)));
        let elapsed = start.elapsed().as_secs_f64();
        for (((character, navigator), output), wait) in crowd.iter_mut().zip(inputs.drain(..)).zip(&mut waits) {
            character.update(world, &output.expect("an input").input, DT).expect("a frame");
            if !navigator.path().waypoints.is_empty() || matches!(navigator.status(), Navigation::NoRoute(_)) {
                *wait = frame.min(*wait);
            }
        }
        1e3 * elapsed
    };
    ((0..FRAMES).map(play).collect(), waits)
}

fn main() {
    let side = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(100.0);
    let mut level = town::town(1, side);
    // Over the street: a slab that nothing reaches, and a rail that is too thin for a polygon.
    let [slab, rail] = [Vec3::new(0.0, 40.0, 0.0), Vec3::new(4.0, 40.0, 0.0)];
    level.pieces.push(Piece::block(slab - Vec3::ONE, slab + Vec3::new(1.0, 0.0, 1.0)).allowing(Allows::STAND));
    level.pieces.push(Piece::block(rail - Vec3::new(0.09, 1.0, 1.0), rail + Vec3::new(0.09, 0.0, 1.0)));
    let world = ParryHost::new(&level).world;
    let planner = Planner::bake(PlannerConfig::default(), &world, &Geometry::from(&world), |_| {}).expect("a bake");

    let mut rng = fastrand::Rng::with_seed(1);
    let ends: Vec<Vec3> = planner.links().iter().map(|link| link.end).collect();
    let corner = |end: &&Vec3| (end.x + end.z + 4.0 * end.y) as i32;
    let roof = *ends.iter().filter(|&&end| planner.path(Vec3::ZERO, end).is_ok()).max_by_key(corner).expect("a roof");
    let places = std::iter::repeat_with(|| ends[rng.usize(..ends.len())]);
    let starts: Vec<Vec3> = places.filter(|&start| planner.path(start, roof).is_ok()).take(CROWD).collect();

    println!("goal,first_frame_ms,mean_ms,worst_ms,worst_frame,median_wait_frames,longest_wait_frames");
    for (name, goal) in [("far roof", roof), ("unreachable", slab), ("unreachable perch", rail), ("sky", 2.0 * slab)] {
        let (mut times, mut waits) = run(&world, &planner, &starts, goal);
        for _ in 1..RUNS {
            times
                .iter_mut()
                .zip(run(&world, &planner, &starts, goal).0)
                .for_each(|(least, time)| *least = least.min(time));
        }
        waits.sort_unstable();
        let (frame, worst) = times.iter().enumerate().max_by(|one, other| one.1.total_cmp(other.1)).expect("a frame");
        let mean = times.iter().sum::<f64>() / FRAMES as f64;
        println!("{name},{:.2},{mean:.2},{worst:.2},{frame},{},{}", times[0], waits[CROWD / 2], waits[CROWD - 1]);
    }
}
