//! A level that mixes ladders, water and openings.

use crate::Random;
use crate::level::{Level, Mesh, Piece};
use crate::town::{ladder, pierced};
use clamber::{Allows, Pose, Quat, Vec3};
use fastrand::Rng;

/// The distance between the middles of two plots.
const PLOT: f32 = 9.0;
const KINDS: i32 = 12;

/// A marked ladder 0.5 wide and 0.1 thick, on a wall at z = -1.
pub fn plank(foot: f32, top: f32) -> Piece {
    Piece::block([-0.25, foot, -1.0], [0.25, top, -0.9]).marked_ladder()
}

/// The same in flush pieces of about `length`.
pub fn planks(foot: f32, top: f32, length: f32) -> Vec<Piece> {
    let count = ((top - foot) / length).round().max(1.0);
    let height = |index: u32| foot + (top - foot) * index as f32 / count;
    (0..count as u32).map(|index| plank(height(index), height(index + 1))).collect()
}

/// A block `height` high round a square shaft, whose far wall is at z = -1.
pub fn shaft(side: f32, height: f32) -> Vec<Piece> {
    let (half, near) = (0.5 * side, side - 1.0);
    vec![
        Piece::block([-3.0, 0.0, -3.0], [3.0, height, -1.0]),
        Piece::block([-3.0, 0.0, near], [3.0, height, 3.0]),
        Piece::block([-3.0, 0.0, -1.0], [-half, height, near]),
        Piece::block([half, 0.0, -1.0], [3.0, height, near]),
    ]
}

/// A floor, two walls and a roof 0.2 thick as one mesh, round a passage that runs along Z.
pub fn corridor(width: f32, height: f32, half_length: f32) -> Piece {
    let (inner, outer) = (0.5 * width, 0.5 * width + 0.2);
    let parts = [[-outer, 0.0, -inner, height], [inner, 0.0, outer, height], [-outer, height, outer, height + 0.2]];
    let mut whole = Mesh::default();
    for [left, bottom, right, top] in parts.into_iter().chain([[-outer, -0.2, outer, 0.0]]) {
        let outline = [[left, bottom], [right, bottom], [right, top], [left, top]];
        let part = Mesh::prism(&outline.map(|[x, y]| Vec3::new(x, y, -half_length)), Vec3::Z * 2.0 * half_length);
        whole.append(&part);
    }
    Piece::mesh(whole)
}

/// Twelve plots. Half of the seeds have nothing that moves: the checks for flicker and trapping need a static level.
pub fn level(seed: u64) -> Level {
    plots(seed, seed % 4 >= 2)
}

/// The same with nothing that moves.
pub fn still_level(seed: u64) -> Level {
    plots(seed, false)
}

fn plots(seed: u64, may_move: bool) -> Level {
    let (mut rng, mut pieces) = (Rng::with_seed(seed), vec![Piece::floor(22.0)]);
    for kind in 0..KINDS {
        let spot = [((kind % 4) as f32 - 1.5) * PLOT, 0.0, (kind / 4 - 1) as f32 * PLOT];
        let place = Pose::new(spot, Quat::from_rotation_y(rng.between(0.0, std::f32::consts::TAU)));
        let allows = if rng.bool() { Allows::STAND } else { Allows::EVERYTHING };
        pieces.extend(fixture(kind, may_move, &mut rng).into_iter().map(|piece| {
            let piece = piece.transformed(place);
            if piece.is_ladder { piece } else { piece.allowing(allows) }
        }));
    }
    Level::new(pieces)
}

fn fixture(kind: i32, may_move: bool, rng: &mut Rng) -> Vec<Piece> {
    let top = rng.between(3.0, 6.0);
    let tower = |height: f32| Piece::block([-3.0, 0.0, -3.0], [3.0, height, -1.0]);
    let stub = rng.between(-0.6, 1.0).max(0.0);
    match kind {
        0 => [vec![tower(top)], planks(0.0, top + stub, rng.between(0.5, 2.0))].concat(),
        1 => vec![tower(top), plank(rng.between(0.3, 1.6), top + stub)],
        2 => {
            let lean = rng.between(5.0, 25.0);
            let rungs = ladder((top + stub) / lean.to_radians().cos()).turned(Vec3::ZERO, Vec3::X, -lean);
            vec![tower(top), rungs.shifted([0.0, 0.0, top * lean.to_radians().tan() - 0.95]).marked_ladder()]
        }
        3 => {
            let rolling = plank(0.0, top).moving([rng.between(1.0, 3.0) * f32::from(may_move), 0.0, 0.0]);
            let stop = Piece::block([0.7, 0.0, -0.8], [0.9, top + 1.0, 1.0]);
            vec![tower(top), if may_move { rolling.back_and_forth(6.0) } else { rolling }, stop]
        }
        4 => {
            let hole = [[-0.5, top], [0.5, top + rng.between(1.25, 2.0)]];
            [pierced([[-3.0, 0.0, -3.0], [3.0, top + 2.5, -1.0]], hole), vec![plank(0.0, top)]].concat()
        }
        5 => {
            let deck = Piece::block([rng.between(0.35, 0.7), top - 0.2, -1.0], [3.0, top, 1.0]);
            vec![tower(top + 3.0), plank(0.0, top + 3.0), deck]
        }
        6 => [shaft(rng.between(0.8, 1.5), top), vec![plank(0.0, top + stub)]].concat(),
        7 => [tank(rng.between(0.7, 1.5)), layers(rng.between(0.5, 1.38), 1)].concat(),
        8 => [tank(top), layers(top - rng.between(0.1, 1.2), rng.u8(1..=20)), tank_ladders(top)].concat(),
        9 => {
            // A swell: the top water box moves up and down, overlapping the static one below.
            let (depth, period) = (rng.between(2.5, 3.5), rng.between(3.0, 6.0));
            let swell = Piece::water([-3.0, depth - 1.0, -3.0], [3.0, depth, 3.0]);
            let heaving = swell.clone().moving([0.0, 0.5 * std::f32::consts::TAU / period, 0.0]).back_and_forth(period);
            let water = [layers(depth - 0.5, 1), vec![if may_move { heaving } else { swell }]].concat();
            [tank(depth + 0.6), water, tank_ladders(depth + 0.6)].concat()
        }
        10 => [tank(2.2), layers(rng.between(1.5, 2.1), 1)].concat(),
        _ => vec![
            corridor(rng.between(0.8, 1.5), rng.between(1.95, 2.4), 3.0).shifted([-2.0, 0.0, 0.0]),
            corridor(1.2, rng.between(1.2, 1.7), 1.5).shifted([0.0, 0.0, 1.5]),
            Piece::block([1.5, 0.0, -3.0], [3.5, rng.between(0.5, 0.95), 3.0]),
        ],
    }
}

/// Four walls round a square 6 across.
fn tank(height: f32) -> Vec<Piece> {
    let wall = |quarter: f32| Piece::block([-3.5, 0.0, -3.5], [3.0, height, -3.0]).turned(Vec3::ZERO, Vec3::Y, quarter);
    [0.0, 90.0, 180.0, 270.0].map(wall).to_vec()
}

/// One inside a tank, and one outside.
fn tank_ladders(height: f32) -> Vec<Piece> {
    vec![plank(0.0, height).shifted([0.0, 0.0, -2.0]), plank(0.0, height).shifted([0.0, 0.0, 4.5])]
}

/// A tank's water, as a stack of boxes.
fn layers(depth: f32, count: u8) -> Vec<Piece> {
    let height = |layer: u8| depth * f32::from(layer) / f32::from(count);
    (0..count).map(|layer| Piece::water([-3.0, height(layer), -3.0], [3.0, height(layer + 1), 3.0])).collect()
}
