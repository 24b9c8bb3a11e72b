//! Procedural levels and shapes.

use crate::Random;
use crate::level::{Level, Mesh, Piece, Shape};
use clamber::{Allows, Pose, Quat, Vec3};
use fastrand::Rng;
use std::f32::consts::{PI, TAU};

/// A lumpy ellipsoid. `roughness` is the height of its lumps, as a fraction of its radii.
pub fn boulder(rng: &mut Rng, radii: Vec3, roughness: f32) -> Mesh {
    let waves: [(Vec3, f32); 6] =
        std::array::from_fn(|_| (rng.direction() * rng.between(2.0, 9.0), rng.between(0.0, TAU)));
    let (around, down) = (rng.u32(8..24), rng.u32(6..16));
    Mesh::grid(around, down, |column, row| {
        let (longitude, latitude) = (-TAU * (column % around) as f32 / around as f32, PI * row as f32 / down as f32);
        let girth = if row == down { 0.0 } else { latitude.sin() };
        let direction = Vec3::new(girth * longitude.cos(), latitude.cos(), girth * longitude.sin());
        let lump: f32 = waves.iter().map(|(wave, phase)| (wave.dot(direction) + phase).sin()).sum();
        direction * radii * (1.0 + roughness * lump / 3.0)
    })
}

/// Rocks and tumbled slabs from knee height to a house's, crowded enough to make wedges, caves and overhangs.
pub fn boulder_field(seed: u64) -> Level {
    let mut rng = Rng::with_seed(seed);
    let rocks = (0..60).map(|index| {
        let size = rng.between(0.7, 2.0).powi(2);
        let radii = Vec3::from_array([(); 3].map(|()| size * rng.between(0.5, 1.2)));
        let pose = Pose::new(
            [rng.between(-18.0, 18.0), size * rng.between(-0.2, 0.6), rng.between(-18.0, 18.0)],
            rng.rotation(),
        );
        let roughness = rng.between(0.03, 0.22);
        let piece = if index % 4 == 0 {
            Piece::new(Shape::Box(radii * 0.7), pose)
        } else {
            Piece { pose, ..Piece::mesh(boulder(&mut rng, radii, roughness)) }
        };
        piece.allowing(if index % 13 == 0 { Allows::STAND } else { Allows::EVERYTHING })
    });
    Level::new(rocks.chain([Piece::floor(26.0)]))
}

/// Upright blocks of every height, a third of which slide, rise or turn.
pub fn moving_blocks(seed: u64) -> Level {
    let mut rng = Rng::with_seed(seed);
    let blocks = (0..36).map(|index| {
        let half = Vec3::new(rng.between(0.2, 2.5), rng.between(0.15, 2.8), rng.between(0.2, 2.5));
        let center = [rng.between(-16.0, 16.0), half.y, rng.between(-16.0, 16.0)];
        let block = Piece::new(Shape::Box(half), Pose::new(center, Quat::from_rotation_y(rng.between(0.0, TAU))));
        match index % 6 {
            0 => block.moving(rng.direction() * rng.between(0.5, 2.5)).back_and_forth(rng.between(4.0, 10.0)),
            1 => block.spinning(rng.between(-0.8, 0.8)),
            _ => block,
        }
    });
    Level::new(blocks.chain([Piece::floor(24.0)]))
}

pub fn terrain_height(x: f32, z: f32) -> f32 {
    1.5 * (0.2 * x).sin() * (0.17 * z).cos() + 0.15 * (1.3 * x).sin() * (1.1 * z).sin()
}

/// A square of ground `width` across, centred on the origin.
pub fn terrain(width: f32, cell: f32, height: impl Fn(f32, f32) -> f32) -> Mesh {
    let cells = (width / cell).round() as u32;
    Mesh::grid(cells, cells, |column, row| {
        let (x, z) = (column as f32 * cell - width / 2.0, row as f32 * cell - width / 2.0);
        Vec3::new(x, height(x, z), z)
    })
}

/// 128 m of rolling ground in cells of 0.5 m.
pub fn rolling_terrain() -> Level {
    Level::new([Piece::mesh(terrain(128.0, 0.5, terrain_height))])
}

/// A floor 128 m wide with 1,000 boxes on it, turned at random.
pub fn scattered_boxes() -> Level {
    let mut rng = Rng::with_seed(1);
    let boxes = (0..1000).map(|_| {
        let half = Vec3::new(rng.between(0.3, 1.3), rng.between(0.05, 1.55), rng.between(0.3, 1.3));
        let center = [rng.between(-62.0, 62.0), half.y, rng.between(-62.0, 62.0)];
        Piece::new(Shape::Box(half), Pose::new(center, Quat::from_rotation_y(rng.between(0.0, TAU))))
    });
    Level::new(boxes.chain([Piece::floor(64.0)]))
}

/// An upright prism with `sides` faces, standing on the floor at the origin.
pub fn pillar(radius: f32, height: f32, sides: u32) -> Piece {
    let corner = |index: u32| Quat::from_rotation_y(TAU * index as f32 / sides as f32) * Vec3::Z * radius;
    Piece::mesh(Mesh::prism(&(0..sides).map(corner).collect::<Vec<_>>(), Vec3::Y * height))
}

/// A wall 8 wide with this side view, as points of `[z, y]` going up its face and back over its top.
pub fn profile(points: &[[f32; 2]]) -> Piece {
    Piece::mesh(Mesh::grid(1, points.len() as u32 - 1, |column, row| {
        let [z, y] = points[row as usize];
        Vec3::new(4.0 - 8.0 * column as f32, y, z)
    }))
}

/// Two walls `height` high that meet at x = 2, z = -1. The first faces +Z; `degrees` is the open angle between them.
pub fn corner(degrees: f32, height: f32) -> Piece {
    let (start, joint) = (Vec3::new(-4.0, 0.0, -1.0), Vec3::new(2.0, 0.0, -1.0));
    let end = joint + Quat::from_rotation_y(degrees.to_radians()) * Vec3::NEG_X * 6.0;
    Piece::mesh(Mesh::grid(2, 1, |column, row| {
        [start, joint, end][column as usize] + Vec3::Y * height * (1 - row) as f32
    }))
}
