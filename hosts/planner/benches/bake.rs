//! Bakes a town, and one of ten times the area, and times what a game then asks of the bake.
//! An argument sets the side of the first, in metres.

use clamber::Vec3;
use clamber_planner::{Geometry, Planner, PlannerConfig};
use std::time::Instant;
use testbed::{ParryHost, Piece, Random, town};

const PATHS: u32 = 200;

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

/// Prints a row, and gives the seconds that the bake took.
fn measure(side: f32) -> f64 {
    let (mut level, config) = (town::town(1, side), PlannerConfig::default());
    let world = ParryHost::new(&level).world;
    let geometry = Geometry::from(&world);
    let (planner, bake) = timed(|| Planner::bake(config, &world, &geometry, |_| {}).expect("a bake"));
    let (bytes, links) = (planner.save(), planner.links().len());
    let (_, load) = timed(|| Planner::load(&bytes, config, &geometry).expect("a load"));

    let mut rng = fastrand::Rng::with_seed(1);
    let ends: Vec<Vec3> = planner.links().iter().map(|link| link.end).collect();
    let mut end = || ends[rng.usize(..ends.len())];
    let (_, paths) = timed(|| (0..PATHS).filter(|_| planner.path(end(), end()).is_ok()).count());

    level.pieces.push(Piece::block([0.0, 0.0, -1.0], [rng.between(1.0, 2.0), 1.5, 1.0]));
    let world = ParryHost::new(&level).world;
    let (_, rebake) = timed(|| planner.rebake(&world, &Geometry::from(&world), |_| {}).expect("a rebake"));
    let (megabytes, path_ms) = (bytes.len() as f64 / 1e6, 1e3 * paths / f64::from(PATHS));
    println!("{side:.0},{},{links},{bake:.1},{rebake:.2},{megabytes:.1},{load:.2},{path_ms:.2}", level.pieces.len());
    bake
}

fn main() {
    let side = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(100.0);
    println!("side_m,pieces,links,bake_s,rebake_s,file_mb,load_s,path_ms");
    // The small one goes both before and after, as a shared machine's speed drifts over minutes.
    let [before, large, after] = [side, side * 10f32.sqrt(), side].map(measure);
    println!("ten times the area takes {:.1} times as long", large / before.midpoint(after));
}
