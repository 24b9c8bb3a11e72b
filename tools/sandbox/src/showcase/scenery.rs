//! The town's pieces, and their paint.

use super::{Paint, Part, ROPE};
use crate::Random;
use crate::generated::boulder;
use crate::level::{Mesh, Piece, Shape};
use crate::town::{house, ladder, pierced};
use clamber::{Allows, Vec3};
use fastrand::Rng;
use std::f32::consts::TAU;

const GRASS: Paint = [126, 168, 96];
const PAVING: Paint = [206, 194, 170];
const STONE: Paint = [226, 212, 184];
/// Whatever can't be climbed has this colour.
const SLATE: Paint = [104, 116, 140];
const WOOD: Paint = [122, 82, 52];
const TILES: Paint = [190, 84, 58];
const TRIM: Paint = [248, 242, 228];
const WATER: Paint = [58, 148, 196];
const BLUE: Paint = [70, 128, 190];
const LEAVES: [Paint; 2] = [[76, 136, 70], [108, 156, 66]];
const WALLS: [Paint; 5] = [[240, 200, 120], [232, 152, 124], [168, 204, 196], [244, 224, 190], [196, 176, 216]];
const FLAGS: [Paint; 4] = [[226, 72, 62], [250, 206, 72], [66, 148, 214], [250, 250, 244]];

/// The town wall's half width.
const HALF_WIDTH: f32 = 17.0;
/// The z of the town wall's near and far ends.
const ENDS: [f32; 2] = [9.0, -64.0];
/// The z of the canal's near and far banks.
const BANKS: [f32; 2] = [-31.0, -36.0];
/// The y of the canal's bed.
const BED: f32 = -3.0;

fn solid(piece: Piece, paint: Paint) -> Part {
    Part { piece, paint, collides: true }
}

fn drawn(piece: Piece, paint: Paint) -> Part {
    Part { piece, paint, collides: false }
}

fn unclimbable(min: [f32; 3], max: [f32; 3]) -> Part {
    solid(Piece::block(min, max).allowing(Allows::STAND), SLATE)
}

fn cone(foot: [f32; 3], radius: f32, height: f32, sides: u32) -> Piece {
    let rim = (0..sides).map(|side| TAU * (side as f32 + 0.5) / sides as f32);
    let vertices = rim.map(|angle| Vec3::new(angle.sin(), 0.0, angle.cos()) * radius).chain([Vec3::Y * height]);
    let slopes = (0..sides).map(|side| [side, (side + 1) % sides, sides]);
    let triangles = slopes.chain((1..sides - 1).map(|side| [0, side + 1, side])).collect();
    Piece::mesh(Mesh { vertices: vertices.collect(), triangles }).shifted(foot)
}

pub fn ground() -> Vec<Part> {
    let ([near, far], [bank, other_bank]) = (ENDS, BANKS);
    let mut parts = vec![
        solid(Piece::block([-HALF_WIDTH, BED - 1.0, other_bank], [HALF_WIDTH, BED, bank]), PAVING),
        solid(Piece::water([-HALF_WIDTH, BED, other_bank], [HALF_WIDTH, -0.4, bank]), WATER),
        solid(Piece::block([-13.0, -0.25, other_bank], [-10.0, 0.0, bank]), WOOD),
        unclimbable([-HALF_WIDTH, BED, near], [HALF_WIDTH, 5.0, near + 1.0]),
        unclimbable([-HALF_WIDTH, BED, far - 1.0], [HALF_WIDTH, 5.0, far]),
        solid(Piece::block([-HALF_WIDTH, BED, far], [HALF_WIDTH, 0.0, other_bank]), PAVING),
        solid(Piece::block([-6.5, BED, bank], [6.5, 0.0, near]), PAVING),
    ];
    for side in [-1.0, 1.0] {
        parts.push(solid(Piece::block([6.5 * side, BED, bank], [HALF_WIDTH * side, 0.0, near]), GRASS));
        parts.push(unclimbable([HALF_WIDTH * side, BED, far - 1.0], [(HALF_WIDTH + 1.0) * side, 5.0, near + 1.0]));
    }
    parts
}

pub fn houses() -> Vec<Part> {
    let (mut rng, mut parts) = (Rng::with_seed(3), Vec::new());
    let plots = [-3.0, -11.0, -19.0].into_iter().flat_map(|z| [(-1.0, z), (1.0, z - 1.0)]);
    for ((side, z), wall) in plots.zip(WALLS.into_iter().cycle()) {
        let mut pieces = house(&mut rng);
        let rungs = pieces.pop().map(|rungs| solid(rungs.marked_ladder(), WOOD));
        let paint = |piece: &Piece| match piece.shape {
            _ if piece.allows == Allows::STAND => SLATE,
            Shape::Box(half) if half.y > 0.26 && half.x.max(half.z) > 0.1 => wall,
            Shape::Box(_) => TRIM,
            Shape::Mesh(_) => TILES,
        };
        for part in pieces.into_iter().map(|piece| solid(piece.clone(), paint(&piece))).chain(rungs) {
            let piece = part.piece.turned(Vec3::ZERO, Vec3::Y, -90.0 * side).shifted([5.5 * side, 0.0, z]);
            parts.push(Part { piece, ..part });
        }
    }
    parts
}

pub fn course() -> Vec<Part> {
    let (hook, _) = ROPE;
    let window = pierced([[-12.5, 0.0, -45.25], [-7.9, 3.2, -45.0]], [[-10.5, 0.9], [-9.5, 2.2]]);
    let ledge =
        Piece::block([-7.6, 0.0, -48.0], [-3.6, 2.8, -45.5]).allowing(Allows::EVERYTHING.without(Allows::CLIMB));
    let mut parts = vec![
        solid(Piece::block([-2.5, 0.0, -5.0], [2.5, 1.0, -4.75]), WOOD),
        solid(Piece::block([-2.5, 0.0, -13.5], [2.5, 1.8, -10.0]), STONE),
        unclimbable([-2.0, 1.35, -18.8], [2.0, 2.4, -18.0]),
        unclimbable([-2.5, 0.0, -18.9], [-2.0, 2.7, -17.9]),
        unclimbable([2.0, 0.0, -18.9], [2.5, 2.7, -17.9]),
        solid(cone([2.5, 0.0, -25.0], 0.4, 0.36, 4), SLATE),
        solid(Piece::block([-5.8, BED, -38.0], [-5.0, 4.5, -26.0]), WALLS[1]),
        solid(Piece::block([6.5, BED, hook.z - 0.2], [6.9, hook.y + 0.3, hook.z + 0.2]), WOOD),
        solid(Piece::block([hook.x - 0.4, hook.y, hook.z - 0.15], [6.5, hook.y + 0.3, hook.z + 0.15]), WOOD),
        solid(ledge, BLUE),
        solid(Piece::block([9.5, 0.0, -48.0], [12.5, 1.5, -46.0]), STONE),
        unclimbable([4.5, 0.0, -49.0], [7.5, 6.0, -46.0]),
        solid(ladder(6.0).shifted([6.0, 0.0, -45.85]).marked_ladder(), WOOD),
        // The keep, and the bell tower behind it.
        solid(Piece::block([-3.0, 0.0, -52.5], [3.0, 7.0, -46.0]), STONE),
        solid(Piece::block([-3.3, 7.0, -52.5], [3.3, 7.2, -45.55]), TILES),
        solid(Piece::block([-2.2, 0.0, -61.0], [2.2, 17.0, -56.6]), WALLS[0]),
        solid(cone([0.0, 20.0, -58.8], 3.8, 5.5, 4), TILES),
    ];
    parts.extend(window.into_iter().map(|piece| solid(piece, WALLS[2])));
    parts.extend([6.0, 11.5, 16.8].map(|y| solid(Piece::block([-2.45, y, -61.25], [2.45, y + 0.25, -56.35]), TRIM)));
    for (x, z) in [(-2.2, -61.0), (1.6, -61.0), (-2.2, -57.2), (1.6, -57.2)] {
        parts.push(solid(Piece::block([x, 17.05, z], [x + 0.6, 20.0, z + 0.6]), WALLS[0]));
    }
    parts
}

pub fn decoration() -> Vec<Part> {
    let (mut rng, mut parts) = (Rng::with_seed(1), Vec::new());
    let trees = [
        (-9.0, 4.5),
        (9.5, 4.0),
        (-9.5, -27.0),
        (10.5, -27.5),
        (14.5, -40.0),
        (-14.5, -41.0),
        (-9.0, -56.0),
        (9.0, -56.0),
    ];
    for ((x, z), leaves) in trees.into_iter().zip(LEAVES.into_iter().cycle()) {
        let (height, radius) = (rng.between(3.6, 4.6), rng.between(1.5, 2.0));
        parts.push(solid(Piece::block([x - 0.18, 0.0, z - 0.18], [x + 0.18, height, z + 0.18]), WOOD));
        parts.push(drawn(
            Piece::mesh(boulder(&mut rng, Vec3::splat(radius), 0.1)).shifted([x, height + 1.0, z]),
            leaves,
        ));
    }
    for (z, height) in [(-3.5, 5.2), (-11.5, 5.5), (-19.5, 5.2)] {
        for (flag, paint) in (0..17).zip(FLAGS.into_iter().cycle()) {
            let x = 0.75 * (flag - 8) as f32;
            let outline = [[-0.22, 0.0], [0.0, -0.5], [0.22, 0.0]].map(|[x, y]| Vec3::new(x, y, 0.0));
            let sag = 0.9 * (1.0 - (x / 6.5).powi(2));
            parts.push(drawn(Piece::mesh(Mesh::prism(&outline, Vec3::Z * 0.01)).shifted([x, height - sag, z]), paint));
        }
    }
    parts.push(drawn(Piece::block([-300.0, BED - 3.0, -300.0], [300.0, BED - 1.5, 300.0]), GRASS));
    for hill in 0..14 {
        let (angle, distance) = (TAU * hill as f32 / 14.0, rng.between(150.0, 210.0));
        let foot = [distance * angle.sin(), BED - 2.0, distance * angle.cos() - 30.0];
        parts.push(drawn(cone(foot, rng.between(60.0, 90.0), rng.between(25.0, 55.0), 7), LEAVES[hill % 2]));
    }
    parts
}
