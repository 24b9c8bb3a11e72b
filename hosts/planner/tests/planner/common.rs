//! Bakes testbed levels, and plays journeys over them under the testbed's audit.

use clamber::{Allows, CharacterInput, ParryWorld, Vec3};
use clamber_planner::{Geometry, Navigation, Navigator, Planner, PlannerConfig};
use testbed::{Level, ParryHost, Piece, Rig, Sample, Setup};

/// Longer than any journey in these levels.
const MAX_SECONDS: f32 = 600.0;

/// A block that can be stood on but not climbed.
pub fn blank(min: [f32; 3], max: [f32; 3]) -> Piece {
    Piece::block(min, max).allowing(Allows::STAND)
}

/// `pieces` on an unclimbable floor.
pub fn yard(pieces: impl IntoIterator<Item = Piece>) -> Level {
    Level::new(pieces.into_iter().chain([Piece::floor(8.0).allowing(Allows::STAND)]))
}

/// Three coordinate systems, each at a different frame rate.
pub fn in_three_spaces() -> impl Iterator<Item = Setup> {
    Setup::default().in_every_space().zip([60.0, 30.0, 144.0]).map(|(setup, hz)| setup.at(hz))
}

pub fn world_of(setup: &Setup, level: &Level) -> ParryWorld {
    ParryHost::new(&Level::new(level.pieces.iter().map(|piece| setup.space.piece(piece)))).world
}

pub fn config_of(setup: &Setup) -> PlannerConfig {
    PlannerConfig::new(setup.space.config(setup.config))
}

pub fn bake_with(config: PlannerConfig, setup: &Setup, level: &Level) -> Planner {
    let world = world_of(setup, level);
    Planner::bake(config, &world, &Geometry::from(&world), |_| {}).unwrap()
}

pub fn bake(setup: &Setup, level: &Level) -> Planner {
    bake_with(config_of(setup), setup, level)
}

/// Puts the body at `feet`, crouching if there is no room to stand.
pub fn put(rig: &mut Rig, feet: Vec3, facing: Vec3) {
    rig.teleport(Vec3::Y * 1e3, facing);
    rig.step(&CharacterInput::default().with_crouch(true));
    rig.teleport(feet, facing);
    rig.step(&CharacterInput::default());
}

pub fn step_toward(rig: &mut Rig, planner: &Planner, navigator: &mut Navigator) -> Navigation {
    let dt = 1.0 / rig.setup.hz;
    let output = rig.with_world(|world, character| navigator.update(world, planner, character, dt)).unwrap();
    rig.step(&rig.setup.space.scene_input(output.input));
    output.status
}

/// Navigates until it arrives or gives up.
pub fn finish(rig: &mut Rig, planner: &Planner, navigator: &mut Navigator) -> (Navigation, Vec<Sample>) {
    let mut frames = Vec::new();
    while (frames.len() as f32) < MAX_SECONDS * rig.setup.hz {
        let status = step_toward(rig, planner, navigator);
        frames.push(rig.now);
        if matches!(status, Navigation::Arrived | Navigation::NoRoute(_)) {
            break;
        }
    }
    (navigator.status(), frames)
}

pub fn navigator_to(rig: &Rig, goal: impl Into<Vec3>) -> Navigator {
    let mut navigator = Navigator::default();
    navigator.set_goal(Some(rig.setup.space.point(goal.into()))).unwrap();
    navigator
}

pub fn go(rig: &mut Rig, planner: &Planner, goal: impl Into<Vec3>) -> (Navigation, Vec<Sample>) {
    finish(rig, planner, &mut navigator_to(rig, goal))
}
