//! A street of houses, with the trim, windows and roofs that stop a plain climb.

use crate::Random;
use crate::level::{Level, Mesh, Piece};
use clamber::{Allows, Vec3};
use fastrand::Rng;

const STOREY_HEIGHT: f32 = 3.0;
const HOUSE_HALF_WIDTH: f32 = 3.0;
const HOUSE_DEPTH: f32 = 6.0;
const WALL_THICKNESS: f32 = 0.25;

/// Extrudes a convex outline of `[z, y]` points, clockwise with +Z to the right, from x = -half_width to +half_width.
pub fn extruded(half_width: f32, outline: &[[f32; 2]]) -> Piece {
    let outline: Vec<Vec3> = outline.iter().map(|&[z, y]| Vec3::new(-half_width, y, z)).collect();
    Piece::mesh(Mesh::prism(&outline, Vec3::X * 2.0 * half_width))
}

/// A wall from `min` to `max` with a hole through it along Z, from `low` to `high` in `[x, y]`, as up to four blocks.
pub fn pierced([min, max]: [[f32; 3]; 2], [low, high]: [[f32; 2]; 2]) -> Vec<Piece> {
    let parts = [
        [min[0], min[1], low[0], max[1]],
        [high[0], min[1], max[0], max[1]],
        [low[0], min[1], high[0], low[1]],
        [low[0], high[1], high[0], max[1]],
    ];
    let solid = parts.into_iter().filter(|[left, bottom, right, top]| right > left && top > bottom);
    solid.map(|[left, bottom, right, top]| Piece::block([left, bottom, min[2]], [right, top, max[2]])).collect()
}

/// Rails and rungs as one mesh, 0.45 wide and 0.05 deep, from the origin up.
pub fn ladder(height: f32) -> Piece {
    ladder_of_width(height, 0.45)
}

/// The same, of any width. Each rung's top is 0.005 under a multiple of 0.3.
pub fn ladder_of_width(height: f32, width: f32) -> Piece {
    let half = 0.5 * width - 0.025;
    let rails = [-half, half].map(|x| (Vec3::new(x, 0.5 * height, 0.0), Vec3::new(0.025, 0.5 * height, 0.025)));
    let rungs =
        (1..=(height / 0.3) as u32).map(|rung| (Vec3::Y * (0.3 * rung as f32 - 0.02), Vec3::new(half, 0.015, 0.015)));
    let mut whole = Mesh::default();
    for (center, half) in rails.into_iter().chain(rungs) {
        let mut part = Mesh::cuboid(half);
        part.vertices.iter_mut().for_each(|vertex| *vertex += center);
        whole.append(&part);
    }
    Piece::mesh(whole)
}

/// A floor `depth` out from a wall at z = -1, whose top is at `height`, with a rail on posts round its edge.
pub fn balcony(half_width: f32, height: f32, depth: f32) -> Vec<Piece> {
    let edge = depth - 1.0;
    let post = |x: f32| Piece::block([x - 0.03, height, edge - 0.06], [x + 0.03, height + 1.0, edge]);
    vec![
        Piece::block([-half_width, height - 0.15, -1.0], [half_width, height, edge]),
        Piece::block([-half_width, height + 0.95, edge - 0.06], [half_width, height + 1.0, edge]),
        post(0.03 - half_width),
        post(half_width - 0.03),
    ]
}

/// A random house whose front is at z = -1. Its last piece is a ladder.
pub fn house(rng: &mut Rng) -> Vec<Piece> {
    let (half, depth, storeys) = (HOUSE_HALF_WIDTH, HOUSE_DEPTH, rng.u8(2..=3));
    let (top, back) = (STOREY_HEIGHT * f32::from(storeys), -1.0 - depth);
    let mut pieces = vec![
        Piece::block([-half, 0.0, back], [half, top, back + WALL_THICKNESS]),
        Piece::block([-half, 0.0, back], [WALL_THICKNESS - half, top, -1.0 - WALL_THICKNESS]),
        Piece::block([half - WALL_THICKNESS, 0.0, back], [half, top, -1.0 - WALL_THICKNESS]),
    ];
    for floor in (0..storeys).map(|storey| STOREY_HEIGHT * f32::from(storey)) {
        let (x, sill, height) = (rng.between(-1.5, 1.5), floor + rng.between(0.7, 1.0), rng.between(1.25, 1.6));
        let front = [[-half, floor, -1.0 - WALL_THICKNESS], [half, floor + STOREY_HEIGHT, -1.0]];
        pieces.extend(pierced(front, [[x - 0.5, sill], [x + 0.5, sill + height]]));
        pieces.push(Piece::block([x - 0.6, sill - 0.08, -1.0], [x + 0.6, sill, rng.between(0.05, 0.3) - 1.0]));
        pieces.push(Piece::block(
            [-half, floor + STOREY_HEIGHT - 0.15, back],
            [half, floor + STOREY_HEIGHT, -1.0 - WALL_THICKNESS],
        ));
        let (out, level) = (rng.between(0.2, 0.75), floor + STOREY_HEIGHT);
        match rng.u8(..5) {
            _ if level >= top => {}
            0 => pieces.extend(balcony(1.2, level, 0.5 + out).into_iter().map(|part| part.shifted([x, 0.0, 0.0]))),
            1 => pieces.push(extruded(half, &[[-1.0, level], [out - 1.0, level - 0.4], [-1.0, level - 0.05]])),
            2 => pieces.push(Piece::block([-half, level - 0.3, -1.0], [half, level, -0.98]).allowing(Allows::STAND)),
            _ => {
                pieces.push(Piece::block([-half, level - rng.between(0.1, 0.5), back], [half, level, 0.5 * out - 1.0]))
            }
        }
    }
    let eave = rng.between(0.2, 0.75);
    if rng.u8(..3) == 0 {
        pieces.push(Piece::block([-half, top, back - eave], [half, top + 0.2, eave - 1.0]));
        pieces.push(Piece::block([-half, top, eave - 1.1], [half, top + rng.between(0.5, 1.2), eave - 1.0]));
    } else {
        let rise = (0.5 * depth + eave) * rng.between(25.0, 58.0).to_radians().tan();
        pieces.push(extruded(half + eave, &[[back - eave, top], [-1.0 - 0.5 * depth, top + rise], [eave - 1.0, top]]));
    }
    let rungs =
        ladder(top + rng.between(-0.2, 0.0)).turned(Vec3::ZERO, Vec3::Y, 90.0).shifted([half + 0.15, 0.0, -3.0]);
    pieces.push(if rng.bool() { rungs.marked_ladder() } else { rungs });
    pieces
}

/// Two rows of three houses, with alleys between them.
pub fn street(seed: u64) -> Level {
    let (mut rng, mut pieces) = (Rng::with_seed(seed), vec![Piece::floor(16.0)]);
    for (row, place) in [0.0, 180.0].into_iter().flat_map(|row| [-1.0, 0.0, 1.0].map(|place| (row, place))) {
        let offset = [place * (2.0 * HOUSE_HALF_WIDTH + rng.between(1.0, 2.2)), 0.0, -2.0];
        pieces.extend(house(&mut rng).into_iter().map(|piece| piece.shifted(offset).turned(Vec3::ZERO, Vec3::Y, row)));
    }
    Level::new(pieces)
}

/// Streets 4 m wide, lined on both sides with houses that have alleys between them, over a square of `side`.
pub fn town(seed: u64, side: f32) -> Level {
    let (mut rng, mut pieces) = (Rng::with_seed(seed), vec![Piece::floor(0.5 * side)]);
    let places = |pitch: f32| {
        let count = (side / pitch).floor();
        (0..count as u32).map(move |index| (index as f32 + 0.5 - 0.5 * count) * pitch)
    };
    for (z, x) in
        places(2.0 * HOUSE_DEPTH + 7.5).flat_map(|z| places(2.0 * HOUSE_HALF_WIDTH + 2.2).map(move |x| (z, x)))
    {
        for turn in [0.0, 180.0] {
            let offset = [rng.between(-0.5, 0.5), 0.0, -2.0];
            let place = |piece: Piece| piece.shifted(offset).turned(Vec3::ZERO, Vec3::Y, turn).shifted([x, 0.0, z]);
            pieces.extend(house(&mut rng).into_iter().map(place));
        }
    }
    Level::new(pieces)
}

/// A street on a base that sways and turns.
pub fn moving_street(seed: u64) -> Level {
    let sway = |piece: Piece| {
        // A piece spins about its origin, so bake its pose into its vertices: then all spin about the street's centre.
        let mesh = piece.to_mesh();
        let vertices = mesh.vertices.iter().map(|&vertex| piece.pose.transform_point(vertex)).collect();
        let baked = Piece::mesh(Mesh { vertices, triangles: mesh.triangles.clone() }).allowing(piece.allows);
        Piece { is_ladder: piece.is_ladder, ..baked }.moving([2.0, 0.4, 1.0]).spinning(0.15).back_and_forth(14.0)
    };
    Level::new(street(seed).pieces.into_iter().map(sway))
}
