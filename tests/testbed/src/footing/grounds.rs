//! The grounds that clips are played over.

use super::{Clip, Failure};
use crate::generated::{pillar, terrain};
use crate::level::stairs;
use crate::{Level, Piece, obj};
use clamber::{Quat, Vec3};
use std::f32::consts::{FRAC_PI_2, PI};
use std::path::Path;

#[derive(Clone, Debug)]
pub struct Ground {
    pub name: &'static str,
    /// If its first piece moves, measurements are in that piece's local space.
    pub level: Level,
    start: Vec3,
    /// From -Z, about +Y.
    heading: f32,
}

impl Ground {
    /// A pass's start position, and the rotation that aligns the clip's net travel with the ground's heading.
    pub(super) fn start(&self, pass: u32, clip: &Clip) -> (Vec3, Quat) {
        let end = clip.frames[clip.frames.len() - 1].root.position;
        let along = Quat::from_rotation_y(self.heading);
        let offset = Vec3::new(0.061, 0.0, -0.043) * (pass as f32 - 6.0);
        (self.start + along * offset, along * Quat::from_rotation_y(end.x.atan2(-end.z)))
    }
}

/// The grounds that need no data files.
pub fn built_in_grounds() -> Vec<Ground> {
    let ground = |name, level: &Level, start: [f32; 3], heading| Ground {
        name,
        level: level.clone(),
        start: start.into(),
        heading,
    };
    let slope = Level::new([Piece::mesh(terrain(32.0, 4.0, |_, z| -z * 30f32.to_radians().tan()))]);
    let steps = Level::on_floor(stairs(56, 0.17, 0.28, 1.0));
    vec![
        ground("flat", &Level::on_floor([]), [0.0, 0.0, 6.0], 0.0),
        ground("slope_up", &slope, [0.0, 0.0, 6.0], 0.0),
        ground("slope_down", &slope, [0.0, 0.0, -6.0], PI),
        ground("slope_across", &slope, [6.0, 0.0, 0.0], FRAC_PI_2),
        ground("house_stairs_up", &steps, [0.0, 0.0, -2.5], 0.0),
        ground("house_stairs_down", &steps, [0.0, 0.0, -15.0], PI),
        ground("platform", &Level::new([pillar(9.0, 1.0, 32).spinning(0.6)]), [1.0, 0.0, 5.5], 0.0),
    ]
}

/// The built-in grounds, and tiled copies of the stairs and rubble meshes in `data`.
pub fn grounds(data: &Path) -> Result<Vec<Ground>, Failure> {
    let mut flight = obj::load(&data.join("levels/stairs.obj"))?.scaled(0.35);
    // Wide enough for the clips that turn. It rises 1.4 over 1.4, toward -Z.
    flight.vertices.iter_mut().for_each(|vertex| vertex.x *= 4.0);
    let flight = Piece::mesh(flight);
    let steps = Level::new((0..12).map(|index| flight.clone().shifted(Vec3::new(0.0, 1.4, -1.4) * index as f32)));

    // The pile is a wall 1.2 high at this scale, so it is pressed down to something that is walked over.
    let mut pile = obj::load(&data.join("levels/rubble_large.obj"))?.scaled(0.35);
    pile.vertices.iter_mut().for_each(|vertex| vertex.y *= 0.2);
    let pile = Piece::mesh(pile);
    let place = |index: i32| {
        pile.clone().shifted([
            (index % 3 - 1) as f32 * 2.2 + (index / 3 % 2) as f32 * 0.7,
            0.0,
            1.0 - 0.9 * (index / 3) as f32,
        ])
    };

    let mut grounds = built_in_grounds();
    grounds.extend([
        Ground { name: "stairs_up", level: steps.clone(), start: Vec3::new(0.0, 0.0, -0.5), heading: 0.0 },
        Ground { name: "stairs_down", level: steps, start: Vec3::new(0.0, 0.0, -13.5), heading: PI },
        Ground { name: "rubble", level: Level::on_floor((0..48).map(place)), start: Vec3::ZERO, heading: 0.0 },
    ]);
    Ok(grounds)
}
