//! Starts, stops and turns on the flat, and the limits that a figure is held to in them.

use super::{Measured, Posed, Puppet, measure};
use crate::{Level, Piece, Setup};
use clamber::{CharacterInput, Facing, Quat, Vec3};

/// A name, and a list of (seconds, stick direction in degrees to the right of forward). `None` is a centred stick.
pub type Maneuver = (&'static str, &'static [(f32, Option<f32>)]);

pub const MANEUVERS: [Maneuver; 7] = [
    ("start and stop", &[(0.5, None), (2.0, Some(0.0)), (1.5, None)]),
    ("start to the side", &[(0.7, None), (1.7, Some(90.0)), (1.0, None)]),
    ("start to the rear", &[(0.9, None), (1.85, Some(180.0)), (1.0, None)]),
    ("corners", &[(0.3, None), (1.3, Some(0.0)), (1.1, Some(-90.0)), (1.2, Some(-45.0)), (1.0, Some(45.0))]),
    ("pivots", &[(0.4, None), (1.5, Some(0.0)), (1.65, Some(180.0)), (1.3, Some(0.0))]),
    ("taps", &[(0.6, None), (0.25, Some(0.0)), (0.6, None), (0.4, Some(30.0)), (0.15, None), (0.8, Some(0.0))]),
    ("strafes", &[(0.5, None), (1.5, Some(90.0)), (1.4, Some(-90.0)), (1.5, Some(180.0)), (1.2, Some(45.0))]),
];
/// In m/s.
pub const SPEEDS: [f32; 3] = [1.2, 2.5, 4.0];
/// Frame rates, in Hz.
pub const RATES: [f32; 3] = [30.0, 60.0, 120.0];
pub const FIGURES: [&str; 5] = ["knee_speed_deg_s", "hip_jolt_m_s", "limb_jolt_m_s", "skate_mm_per_m", "hip_drop_pct"];
pub const LIMITS: [f32; 5] = [1100.0, 1.4, 5.5, 25.0, 22.0];

/// Plays a maneuver. In "strafes" the body keeps facing forward.
pub fn play(setup: Setup, mut puppet: Puppet, (name, holds): Maneuver, speed: f32) -> (Vec<Posed>, Measured) {
    let mut rig =
        setup.with(|config| config.mover.run_speed = speed).spawn(Level::new([Piece::floor(50.0)]), Vec3::ZERO);
    let facing = if name == "strafes" { Facing::Aim } else { Facing::Movement };
    let mut frames = Vec::new();
    for &(seconds, degrees) in holds {
        let stick = degrees.map_or(Vec3::ZERO, |degrees| Quat::from_rotation_y(-degrees.to_radians()) * Vec3::NEG_Z);
        for _ in 0..(seconds * setup.hz).round() as u32 {
            rig.step(&CharacterInput::default().with_movement(stick).with_facing(facing).with_look(Vec3::NEG_Z));
            frames.push(puppet.pose(&mut rig, frames.is_empty()).expect("a valid frame"));
        }
    }
    let measured = measure(&frames, &mut rig.oracle, |_| true);
    (frames, measured)
}

/// The metrics named in [`FIGURES`], for a puppet in scene space.
pub fn figures(setup: Setup, puppet: Puppet, maneuver: Maneuver, speed: f32) -> [f32; 5] {
    let (frames, found) = play(setup, puppet, maneuver, speed);
    let lowest =
        frames.iter().map(|posed| posed.hips().y).fold(f32::MAX, f32::min) / puppet.figure.rig().rest().hips().y;
    [found.knee_speed, found.hip_jolt, found.limb_jolt, 1000.0 * found.skate, 100.0 * (1.0 - lowest)]
}
