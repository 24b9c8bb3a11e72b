//! `FootIkSolver` under a moving body: on stairs, and beside walls and drops that a foot must ignore.

use clamber::*;
use testbed::footing::{Joints, forward_kinematics};
use testbed::gait::{self, Gait};
use testbed::level::stairs;
use testbed::oracle::Oracle;
use testbed::{Level, ParryHost, Piece, assert_near};

const RISER: f32 = 0.17;
const TREAD: f32 = 0.28;

struct Frame {
    is_standing: [bool; 2],
    solved: [Joints; 2],
    output: FootIkOutput,
}

/// Walks for `seconds` at `speed`. `path` gives the root after a distance.
fn walk(
    config: FootIkConfig,
    level: &Level,
    hz: f32,
    speed: f32,
    seconds: f32,
    path: impl Fn(f32) -> Pose,
) -> Vec<Frame> {
    let (world, dt) = (ParryHost::new(level).world, 1.0 / hz);
    let (mut solver, mut gait) = (gait::solver(config), Gait { phase: 0.0, speed });
    let frame = |index: u32| {
        let root = path(speed * index as f32 * dt);
        let animated = gait.step(speed, dt).map(|leg| leg.transformed(&root));
        let output = solver.update(&world, &FootIkInput::new(root, animated), dt).unwrap();
        let solved = [0, 1].map(|leg| forward_kinematics(&gait::rigs()[leg], &animated[leg], &output, leg));
        let is_standing = animated.map(|leg| leg.ankle.y - root.position.y < gait::ANKLE_HEIGHT + 1e-4);
        Frame { is_standing, solved, output }
    };
    (0..(seconds * hz) as u32).map(frame).collect()
}

/// A plane through the origin, rising toward -Z.
fn slope(grade: f32) -> Level {
    Level::new([Piece::mesh(testbed::generated::terrain(32.0, 8.0, |_, z| -z * grade))])
}

/// Foot locking is off, so that on a flat floor IK would change nothing.
fn run_straight(level: &Level, metres: f32) -> Vec<Frame> {
    let config = FootIkConfig::default().with_locking(false);
    walk(config, level, 60.0, 3.0, metres / 3.0, |distance| Pose::at(Vec3::NEG_Z * distance))
}

/// Three metres of floor, and then up or down house stairs.
fn take_stairs(is_up: bool, hz: f32) -> (Level, Vec<Frame>) {
    let level = Level::on_floor(stairs(30, RISER, TREAD, 9.0));
    let flight = 30.0 * TREAD;
    let frames = walk(FootIkConfig::default(), &level, hz, 1.2, 8.0, |distance| {
        let along = if is_up { distance - 3.0 } else { flight + 3.0 - distance };
        let height = (along + 0.5 * TREAD).clamp(0.0, flight) * RISER / TREAD;
        Pose::new([0.0, height, -1.0 - along], Quat::from_rotation_y(if is_up { 0.0 } else { core::f32::consts::PI }))
    });
    (level, frames)
}

#[test]
fn feet_clear_every_riser_and_rest_on_treads_at_any_rate() {
    for (is_up, hz) in [true, false].into_iter().flat_map(|is_up| [30.0, 60.0, 144.0, 240.0].map(|hz| (is_up, hz))) {
        let (level, frames) = take_stairs(is_up, hz);
        let mut oracle = Oracle::new(&level);
        for (index, frame) in frames.iter().enumerate() {
            for (leg, [.., heel, toe]) in frame.solved.into_iter().enumerate() {
                let gap = [heel, toe]
                    .map(|point| oracle.height_over_ground(point, 2.0).unwrap())
                    .into_iter()
                    .fold(9.0, f32::min);
                assert!(
                    gap > -0.01 && (gap < 0.02 || !frame.is_standing[leg]),
                    "{gap} at frame {index} of {hz} Hz, up: {is_up}"
                );
            }
        }
    }
}

/// A joint that jumped by a riser in a frame at 60 Hz would change its speed by 10 m/s. Hip and ankle may change by a
/// quarter of that, and the knee, which moves more than they do when it is near straight, by a half.
#[test]
fn no_joint_jumps_on_stairs() {
    for (is_up, hz) in [(true, 60.0), (false, 60.0), (true, 240.0), (false, 240.0)] {
        for (index, frames) in take_stairs(is_up, hz).1.windows(3).enumerate() {
            for (leg, joint) in [0, 1].into_iter().flat_map(|leg| (0..3).map(move |joint| (leg, joint))) {
                let [first, second, third] = [0, 1, 2].map(|frame| frames[frame].solved[leg][joint]);
                let change = (first + third - second * 2.0).length() * hz;
                assert!(
                    change < [0.25, 0.5, 0.25][joint] * RISER * 60.0,
                    "{change} m/s, joint {joint}, frame {index} of {hz} Hz, up: {is_up}"
                );
            }
        }
    }
}

fn assert_keeps_its_height(frames: &[Frame], what: &str) {
    for (index, frame) in frames.iter().enumerate() {
        for leg in 0..2 {
            assert_near!(frame.output.feet[leg].offset.y, 0.0, 0.05, "{what}, frame {index}");
        }
        assert_near!(frame.output.pelvis_offset.y, 0.0, 0.05, "{what}, frame {index}");
    }
}

#[test]
fn a_foot_over_a_ledge_does_not_reach_for_the_floor_below() {
    for drop in [0.6, 1.0, 1.5] {
        let level = Level::new([
            Piece::floor(30.0).shifted(Vec3::NEG_Y * drop),
            Piece::block([-3.0, -3.0, -20.0], [0.0, 0.0, 3.0]),
        ]);
        assert_keeps_its_height(&run_straight(&level, 12.0), &format!("along a drop of {drop}"));
    }
}

#[test]
fn a_foot_that_brushes_a_wall_is_not_put_on_top() {
    for height in [0.6, 1.0, 1.5] {
        let level = Level::on_floor([Piece::block([0.05, 0.0, -9.0], [3.0, height, -4.0])]);
        assert_keeps_its_height(&run_straight(&level, 12.0), &format!("along a wall of {height}"));
    }
}

#[test]
fn a_stride_that_would_end_on_a_wall_or_over_a_ledge_stays_level() {
    for (height, stop) in [0.6, 1.0, -0.6, -1.0].into_iter().flat_map(|height| (0..8).map(move |stop| (height, stop))) {
        let edge = -4.0 - 0.25 * stop as f32;
        let near = Piece::block([-3.0, -3.0, edge], [3.0, 0.0, 3.0]);
        let level = Level::new([near, Piece::block([-3.0, -3.0, -20.0], [3.0, height, edge])]);
        // Stop where a capsule would touch the edge.
        let frames = run_straight(&level, -edge - 0.3);
        assert_keeps_its_height(&frames, &format!("toward a step of {height} at {edge}"));
    }
}

#[test]
fn the_pelvis_keeps_up_with_a_slope_when_feet_do_not_look_ahead() {
    for grade in [0.3, -0.3] {
        let level = slope(grade);
        let mean_height = |config: FootIkConfig| {
            let frames = walk(config, &level, 60.0, 3.0, 4.0, |distance| Pose::at([0.0, distance * grade, -distance]));
            frames[120..].iter().map(|frame| frame.output.pelvis_offset.y).sum::<f32>() / 120.0
        };
        // A spring with no velocity feed-forward would lag by 0.9 m/s × 0.085 s = 77 mm.
        let config = FootIkConfig::default();
        assert_near!(mean_height(config.with_look_ahead(false)), mean_height(config), 0.04, "grade {grade}");
    }
}

#[test]
fn a_tiny_dt_does_not_throw_the_pelvis() {
    let world = ParryHost::new(&slope(0.5)).world;
    for short in 0..40 {
        let (mut solver, mut gait) = (gait::solver(FootIkConfig::default()), Gait { phase: 0.6, speed: 3.0 });
        for frame in 0..80 {
            let root = Pose::at(Vec3::new(0.0, 0.025, -0.05) * frame as f32);
            let input = FootIkInput::new(root, gait.step(3.0, 1.0 / 60.0).map(|leg| leg.transformed(&root)));
            let output = solver.update(&world, &input, if frame == short { 1e-5 } else { 1.0 / 60.0 }).unwrap();
            assert!(output.pelvis_offset.length() < gait::rigs()[0].length(), "frame {frame}, short frame {short}");
        }
    }
}

#[test]
fn the_pelvis_is_over_the_feet_again_when_the_body_stops_on_a_slope() {
    let grade = 0.5;
    let world = ParryHost::new(&slope(grade)).world;
    let (mut solver, mut gait, mut distance) = (gait::solver(FootIkConfig::default()), Gait::default(), 0.0);
    let mut go = |speed: f32| {
        let outputs = (0..180).map(|_| {
            distance += speed / 60.0;
            let root = Pose::at([0.0, distance * grade, -distance]);
            let legs = gait.step(speed, 1.0 / 60.0).map(|leg| leg.transformed(&root));
            solver.update(&world, &FootIkInput::new(root, legs), 1.0 / 60.0).unwrap()
        });
        outputs.last().unwrap().pelvis_offset.with_y(0.0)
    };
    assert!(go(1.2).z > 0.02, "it is carried downhill on the move");
    assert_near!(go(0.0).length(), 0.0, 1e-3);
}
