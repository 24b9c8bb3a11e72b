//! A level for swimming and for running along walls.

use crate::Random;
use crate::generated::{boulder, pillar};
use crate::level::{Level, Piece, stairs};
use clamber::{Allows, Vec3};
use fastrand::Rng;

const BASIN_HALF_WIDTH: f32 = 10.0;
/// Below the quay, which is at height zero.
const BASIN_DEPTH: f32 = 4.0;

/// A basin with beaches, steps, rocks, boats and a current, and long walls and towers on the quay.
pub fn level(seed: u64) -> Level {
    let (mut rng, half, depth) = (Rng::with_seed(seed), BASIN_HALF_WIDTH, BASIN_DEPTH);
    let surface = -rng.between(0.1, 1.2);
    let current = if rng.bool() { rng.direction().with_y(0.0) * rng.between(0.0, 1.5) } else { Vec3::ZERO };
    let mut pieces = vec![
        Piece::floor(half + 1.0).shifted([0.0, -depth, 0.0]),
        Piece::water([-half, -depth, -half], [half, surface, half]).flowing(current),
    ];
    for quarter in 0..4 {
        let quay = Piece::block([-22.0, -depth, -22.0], [half, 0.0, -half]);
        let mut side = vec![if quarter == 0 { quay.allowing(Allows::STAND) } else { quay }];
        let (x, angle) = (rng.between(-6.0, 6.0), rng.between(10.0, 65.0));
        let ramp = Piece::block([-2.0, -1.0, 0.0], [2.0, 0.0, 9.0]).turned(Vec3::ZERO, Vec3::X, angle);
        side.push(ramp.shifted([x, 0.0, -half]));
        let steps = stairs(8, 0.25, 0.35, 0.5).into_iter().filter(|_| quarter == 1);
        side.extend(steps.map(|step| step.shifted([-x.signum() * 7.0, -2.0, 4.3 - half])));
        let wall = Piece::block([-7.0, 0.0, -0.3], [7.0, rng.between(2.0, 6.0), 0.0]);
        let wall = wall.turned(Vec3::ZERO, Vec3::X, rng.between(-15.0, 15.0));
        let wall = wall.turned(Vec3::ZERO, Vec3::Y, rng.between(-30.0, 30.0)).shifted([-3.0, 0.0, -16.0]);
        side.push(if rng.bool() { wall.allowing(Allows::EVERYTHING.without(Allows::CLIMB)) } else { wall });
        side.push(pillar(rng.between(1.0, 4.0), 5.0, rng.u32(8..32)).shifted([-17.0, 0.0, -17.0]));
        let rock = Piece::mesh(boulder(&mut rng, Vec3::splat(1.5), 0.15));
        side.push(rock.shifted([rng.between(2.0, 7.0), rng.between(-3.5, -1.0), rng.between(-7.0, -2.0)]));
        pieces.extend(side.into_iter().map(|piece| piece.turned(Vec3::ZERO, Vec3::Y, 90.0 * quarter as f32)));
    }
    // Half of the seeds have nothing that moves: the checks for flicker and trapping need a static level.
    for z in [-2.5, 2.5].into_iter().filter(|_| seed % 4 >= 2) {
        let boat = Piece::block([-2.0, surface - 0.5, z - 0.9], [2.0, surface + rng.between(0.2, 1.0), z + 0.9]);
        pieces.push(boat.moving([rng.between(0.5, 3.0), 0.05, 0.0]).back_and_forth(rng.between(5.0, 9.0)));
    }
    Level::new(pieces)
}
