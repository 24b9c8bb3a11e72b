//! Levels made to break a controller: things that are fast, and things that are thin.

use crate::Random;
use crate::generated::pillar;
use crate::level::{Level, Mesh, Piece, Shape};
use clamber::{Pose, Quat, Vec3};
use fastrand::Rng;
use std::f32::consts::TAU;

/// A single upright face, `width` by `height`, standing on the origin and facing +Z.
pub fn card(width: f32, height: f32) -> Piece {
    Piece::mesh(Mesh::grid(1, 1, |column, row| {
        Vec3::new(width * (column as f32 - 0.5), height * (1 - row) as f32, 0.0)
    }))
}

/// A tetrahedron whose front edge rises from z = -1 at `degrees`. Its base widens to ±`spread` over 3.7 m.
pub fn wedge(degrees: f32, spread: f32) -> Piece {
    let tip = Vec3::new(0.0, 4.0, -1.0 - 4.0 / degrees.to_radians().tan());
    let vertices = vec![Vec3::NEG_Z, tip, Vec3::new(spread, 0.0, -4.705), Vec3::new(-spread, 0.0, -4.705)];
    Piece::mesh(Mesh { vertices, triangles: vec![[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]] })
}

/// Cards, poles, rails and knife edges at every lean.
pub fn thin_things(seed: u64) -> Level {
    let mut rng = Rng::with_seed(seed);
    let pieces = (0..80).map(|index| {
        let piece = match index % 4 {
            0 => card(rng.between(0.05, 3.0), rng.between(0.3, 5.0)),
            1 => pillar(rng.between(0.01, 0.12), rng.between(0.3, 6.0), rng.u32(3..9)),
            2 => Piece::block([-2.0, 0.0, -0.01], [2.0, 0.03, 0.01]).shifted([0.0, rng.between(0.05, 2.5), 0.0]),
            _ => wedge(rng.between(52.0, 88.0), rng.between(0.05, 1.5)),
        };
        let lean = if index % 4 == 3 || rng.bool() { 0.0 } else { rng.between(0.0, 60.0) };
        (piece.turned(Vec3::ZERO, Vec3::X, lean).turned(Vec3::ZERO, Vec3::Y, rng.between(0.0, 360.0))).shifted([
            rng.between(-15.0, 15.0),
            0.0,
            rng.between(-15.0, 15.0),
        ])
    });
    Level::new(pieces.chain([Piece::floor(22.0)]))
}

/// Rams, swinging doors, closing walls, presses, and platforms that run under beams, among ice and mud.
pub fn fast_movers(seed: u64) -> Level {
    let mut rng = Rng::with_seed(seed);
    let mut pieces = vec![Piece::floor(30.0)];
    for index in 0..25 {
        let spot = [(index % 5 - 2) as f32 * 9.0, 0.0, (index / 5 - 2) as f32 * 9.0];
        let place = Pose::new(spot, Quat::from_rotation_y(rng.between(0.0, TAU)));
        pieces.extend(machine(index % 7, &mut rng).into_iter().map(|piece| piece.transformed(place)));
    }
    Level::new(pieces)
}

fn machine(kind: i32, rng: &mut Rng) -> Vec<Piece> {
    let (speed, thickness) = (rng.between(1.0, 25.0), rng.between(0.05, 0.6));
    // Oscillates with amplitude `stroke` and peak speed `speed`.
    let shuttling = |piece: Piece, direction: Vec3, speed: f32, stroke: f32| {
        piece.moving(direction * speed).back_and_forth(TAU * stroke / speed)
    };
    let wall = |z: f32| Piece::block([-2.0, 0.0, z], [2.0, 3.0, z + thickness]);
    match kind {
        0 => vec![shuttling(if rng.bool() { wall(0.0) } else { card(4.0, 3.0) }, Vec3::Z, speed, 3.0)],
        1 => {
            let door = Piece::new(Shape::Box(Vec3::new(3.0, 1.5, 0.5 * thickness)), Pose::at([0.0, 1.5, 0.0]));
            vec![door.spinning(speed / 4.0).back_and_forth(rng.between(1.0, 4.0))]
        }
        2 => {
            let closing = shuttling(wall(-1.5 - thickness), Vec3::Z, 0.3 * speed, 1.5);
            vec![closing, if rng.bool() { wall(0.0) } else { shuttling(wall(1.5), Vec3::NEG_Z, 0.3 * speed, 1.5) }]
        }
        3 => vec![shuttling(Piece::block([-2.5, 2.0, -2.5], [2.5, 2.0 + thickness, 2.5]), Vec3::Y, 0.3 * speed, 2.0)],
        4 => vec![
            shuttling(Piece::block([-1.5, 0.0, -2.0], [1.5, 0.3, 2.0]), Vec3::Z, speed, 2.5),
            Piece::block([-2.5, 1.5, 0.0], [2.5, 1.7, thickness]),
        ],
        5 => vec![
            shuttling(Piece::block([-2.0, 1.5, -2.0], [2.0, 1.5 + thickness, 2.0]), Vec3::Y, 0.4 * speed, 1.7),
            Piece::block([0.0, 4.0, -2.5], [2.5, 4.0 + thickness, 2.5]),
        ],
        _ => {
            let patch =
                Piece::block([-3.0, -0.5, -3.0], [3.0, 0.05, 3.0]).turned(Vec3::ZERO, Vec3::X, rng.between(0.0, 15.0));
            vec![patch.with_friction(if rng.bool() { rng.between(0.02, 0.5) } else { rng.between(1.5, 4.0) })]
        }
    }
}
