//! One move over a plain obstacle, with its run-up and run-out.

use super::{Measured, Posed, Puppet, measure};
use crate::{Level, Piece, Rig, Setup};
use clamber::{CharacterInput, Mode, Quat, Vec3};

/// Seconds of standing before the run-up.
const IDLE_TIME: f32 = 0.3;
/// Seconds played after the move.
const RUN_OUT_TIME: f32 = 0.5;
/// The limit on the hips' jolt, in m/s.
pub const HIP_JOLT: f32 = 3.0;

#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    pub height: f32,
    pub depth: f32,
    /// From square on, in degrees.
    pub slant: f32,
    /// From the face, in metres.
    pub run_up: f32,
    pub sprints: bool,
    pub hz: f32,
}

/// Fences and blocks, square on and slantwise, from a stand, a run and a sprint, at two rates.
pub fn attempts() -> impl Iterator<Item = Attempt> {
    let fences = [0.5, 0.8, 1.0, 1.25].map(|height| (height, 0.2));
    let obstacles = fences.into_iter().chain([0.5, 0.8, 1.0, 1.25, 1.6, 2.0, 2.25].map(|height| (height, 12.0)));
    let ways = [(0.0, 0.35, false), (0.0, 3.6, false), (25.0, 4.0, false), (0.0, 6.3, true)];
    obstacles.flat_map(move |(height, depth)| {
        ways.into_iter().flat_map(move |(slant, run_up, sprints)| {
            [30.0, 120.0].map(|hz| Attempt { height, depth, slant, run_up, sprints, hz })
        })
    })
}

pub fn is_over_a_lip(posed: &Posed) -> bool {
    matches!(posed.mode, Mode::Vault | Mode::Mantle)
}

/// The config is fitted to the puppet, which is as tall as `setup`'s capsule.
pub fn play(setup: Setup, mut puppet: Puppet, attempt: Attempt) -> (Vec<Posed>, Rig) {
    let Attempt { height, depth, slant, run_up, sprints, hz } = attempt;
    let setup =
        setup.at(hz).with(|config| config.climb = puppet.figure.rig().fit(config.climb, config.body.capsule.height));
    let level = Level::on_floor([Piece::block([-15.0, 0.0, -depth], [15.0, height, 0.0])]);
    let (mut rig, mut frames) = (setup.spawn(level, Vec3::Z * run_up), Vec::<Posed>::new());
    let going = CharacterInput::default()
        .with_movement(Quat::from_rotation_y(slant.to_radians()) * Vec3::NEG_Z)
        .with_wall_movement([0.0, 1.0])
        .with_sprint(sprints);
    let mut time_left = 4.0;
    while time_left > 0.0 {
        rig.step(&if rig.now.time < f64::from(IDLE_TIME) { CharacterInput::default() } else { going });
        frames.push(puppet.pose(&mut rig, frames.is_empty()).expect("a valid frame"));
        time_left = if frames.last().is_some_and(is_over_a_lip) { RUN_OUT_TIME } else { time_left - 1.0 / hz };
    }
    (frames, rig)
}

/// Metrics of the whole attempt, and of its vault or mantle alone.
pub fn figures(setup: Setup, puppet: Puppet, attempt: Attempt) -> [Measured; 2] {
    let (frames, mut rig) = play(setup, puppet, attempt);
    [measure(&frames, &mut rig.oracle, |_| true), measure(&frames, &mut rig.oracle, is_over_a_lip)]
}
