//! The town that every playground opens on, with a signposted course through each move. It runs along -Z.

mod scenery;
mod stations;

pub use stations::{Station, stations};

use crate::level::{Level, Piece};
use clamber::{Pose, Vec3};

/// In sRGB.
pub type Paint = [u8; 3];

/// Where the rope over the canal is tied, and how long it is.
pub const ROPE: (Vec3, f32) = (Vec3::new(3.5, 6.5, -32.5), 4.6);

#[derive(Clone, Debug)]
pub struct Part {
    pub piece: Piece,
    pub paint: Paint,
    /// False for what is only drawn, such as leaves and flags.
    pub collides: bool,
}

/// A box for the engine's own physics to move.
#[derive(Clone, Copy, Debug)]
pub struct Prop {
    pub half_extents: Vec3,
    pub pose: Pose,
    pub mass: f32,
    /// Whether it is on a hinge about its local X axis.
    pub is_hinged: bool,
    pub paint: Paint,
}

pub fn parts() -> Vec<Part> {
    [scenery::ground(), scenery::houses(), scenery::course(), scenery::decoration()].concat()
}

pub fn level() -> Level {
    Level::new(parts().into_iter().filter(|part| part.collides).map(|part| part.piece))
}

pub fn props() -> Vec<Prop> {
    let crate_at = |[x, y, z]: [f32; 3], half: f32, mass: f32| Prop {
        half_extents: Vec3::splat(half),
        pose: Pose::at([x, y + half, z]),
        mass,
        is_hinged: false,
        paint: [200, 150, 85],
    };
    let tipped = clamber::Quat::from_rotation_x(0.18);
    let plank = Prop {
        half_extents: Vec3::new(0.6, 0.05, 2.2),
        pose: Pose::new([2.5, 0.46, -25.0], tipped),
        mass: 70.0,
        is_hinged: true,
        paint: [215, 70, 55],
    };
    let stack = [[-2.9, 0.0, -27.0], [-2.2, 0.0, -27.0], [-2.55, 0.6, -27.0]].map(|at| crate_at(at, 0.3, 6.0));
    [crate_at([-2.5, 0.0, -24.0], 0.5, 25.0), plank].into_iter().chain(stack).collect()
}
