//! Captured walks and runs over stairs, slopes and kerbs, and limits on their metrics that real people stay within.

use super::{Capture, Measured, Player, Posed, measure};
use crate::generated::terrain;
use crate::level::stairs;
use crate::{Level, Piece, Rig, Setup};
use clamber::{Quat, Vec3};

/// Each clip in `mocap/`, and whether it is a run.
pub const CLIPS: [(&str, bool); 5] =
    [("walk", false), ("walk_stop", false), ("jog", true), ("walk_second_person", false), ("run", true)];

/// A ground that rises toward -Z from z = -1, and is level beyond `length`.
#[derive(Clone, Debug)]
pub struct Course {
    pub name: &'static str,
    pub is_held_out: bool,
    pub level: Level,
    length: f32,
}

pub fn courses() -> Vec<Course> {
    let course = |name, is_held_out, length, pieces: Vec<Piece>| Course {
        name,
        is_held_out,
        level: Level::on_floor(pieces),
        length,
    };
    let flight = |name, is_held_out, rise, tread| course(name, is_held_out, 29.0 * tread, stairs(30, rise, tread, 9.0));
    let slope = |name, is_held_out, degrees: f32| {
        let height = |_: f32, z: f32| (-1.0 - z).clamp(0.0, 8.0) * degrees.to_radians().tan();
        course(name, is_held_out, 8.0, vec![Piece::mesh(terrain(40.0, 1.0, height))])
    };
    vec![
        flight("stairs_18_by_29", false, 0.18, 0.29),
        flight("stairs_15_by_33", false, 0.15, 0.33),
        flight("stairs_19_by_26", false, 0.19, 0.26),
        slope("slope_15", false, 15.0),
        slope("slope_30", false, 30.0),
        course("kerb_15", false, 0.0, vec![Piece::block([-9.0, 0.0, -12.0], [9.0, 0.15, -1.0])]),
        flight("stairs_165_by_30", true, 0.165, 0.3),
        slope("slope_22", true, 22.0),
    ]
}

/// One try at a course.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub is_up: bool,
    /// From straight on, in degrees.
    pub slant: f32,
    /// How far before the course it starts, in metres. A negative value starts on it.
    pub run_up: f32,
    pub hz: f32,
}

/// Up and down, straight and slantwise, at two rates, and from starts that meet the edges in different ways.
pub fn passes() -> impl Iterator<Item = Pass> {
    let starts = [(0.0, 0.62), (0.0, 0.95), (0.0, 1.3), (0.0, -1.1), (30.0, 0.8), (-30.0, -0.75)];
    let ways = [true, false].into_iter().flat_map(|is_up| [30.0, 120.0].map(|hz| (is_up, hz)));
    ways.flat_map(move |(is_up, hz)| starts.map(|(slant, run_up)| Pass { is_up, slant, run_up, hz }))
}

pub fn play(capture: &Capture, course: &Course, pass: Pass) -> (Vec<Posed>, Rig) {
    let mut rig = Setup::default().at(pass.hz).walking_only().load(course.level.clone());
    let (z, along) =
        if pass.is_up { (pass.run_up - 1.0, Vec3::NEG_Z) } else { (-1.0 - course.length - pass.run_up, Vec3::Z) };
    let heading = Quat::from_rotation_y(pass.slant.to_radians()) * along;
    let start = Vec3::new(-2.0 * heading.x, 0.0, z);
    let start = start.with_y(-rig.oracle.height_over_ground(start, 30.0).expect("ground under the start"));
    let (mut player, first) = Player::start(capture.clone(), &mut rig, start, heading).expect("a sound clip");
    let frames = [first]
        .into_iter()
        .chain(std::iter::from_fn(|| player.step(&mut rig).map(|posed| posed.expect("a sound clip"))));
    (frames.collect(), rig)
}

pub fn measure_pass(capture: &Capture, course: &Course, pass: Pass) -> [f32; 7] {
    let (frames, mut rig) = play(capture, course, pass);
    let Measured { knee_bend, squat, knee_speed, hip_jolt, limb_jolt, cutting, skate, .. } =
        measure(&frames, &mut rig.oracle, |_| true);
    [knee_bend, squat, knee_speed, hip_jolt, limb_jolt, 100.0 * cutting, 1000.0 * skate]
}

/// The names of the metrics that [`measure_pass`] returns.
pub const FIGURES: [&str; 7] = [
    "knee_bend_deg",
    "squat_deg",
    "knee_speed_deg_s",
    "hip_jolt_m_s",
    "limb_jolt_m_s",
    "cutting_pct",
    "skate_mm_per_m",
];

pub fn limits(is_run: bool) -> [f32; 7] {
    if is_run { [125.0, 65.0, 1100.0, 1.4, 4.0, 0.5, 25.0] } else { [115.0, 48.0, 750.0, 1.0, 3.0, 0.5, 25.0] }
}
