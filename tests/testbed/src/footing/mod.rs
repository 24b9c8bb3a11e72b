//! Measures foot IK on the final pose, against the geometry.
//!
//! Nothing here trusts the solver's targets or contact flags: joints come from its bone corrections by forward
//! kinematics, heights from the oracle, and stance from the untouched clip.

mod clip;
mod gltf_clips;
mod grounds;
mod mocap;

pub use clip::{Clip, Frame};
pub use grounds::{Ground, built_in_grounds, grounds};

use crate::Setup;
use clamber::{
    Axes, CharacterInput, Facing, FootIkConfig, FootIkOutput, FootIkSolver, LegPose, LegRig, Pose, Quat, Vec3,
};
use std::path::Path;

pub type Failure = Box<dyn std::error::Error>;

const HZ: f32 = 60.0;
/// Each pass starts somewhere else on the ground, so that feet meet edges in every way.
const PASSES: u32 = 12;

/// The real clips in the data folder.
pub fn clips(data: &Path) -> Result<Vec<Clip>, Failure> {
    let mut clips = gltf_clips::load(data)?;
    for name in ["walk", "walk_stop", "walk_turn_left", "jog", "run_turn_left"] {
        clips.push(mocap::load(&data.join(format!("mocap/{name}.csv")), &format!("mocap_{name}"))?);
    }
    Ok(clips)
}

/// `off`, `als` and `default`.
pub fn solvers() -> [(&'static str, Option<FootIkConfig>); 3] {
    [("off", None), ("als", Some(FootIkConfig::als())), ("default", Some(FootIkConfig::default()))]
}

/// Hip, knee, ankle, heel and toe.
pub type Joints = [Vec3; 5];

/// One leg on one frame, in the ground's space.
#[derive(Clone, Copy, Debug)]
pub struct Posed {
    pub root: Vec3,
    pub animated: Joints,
    pub solved: Joints,
    /// Of heel and toe: their heights over the ground, and over the clip's own floor.
    pub gaps: [f32; 2],
    pub flat_gaps: [f32; 2],
    /// The point in stance: heel (0) or toe (1).
    pub stance: Option<usize>,
}

/// Foot IK quality metrics, in metres.
#[derive(Clone, Copy, Debug, Default)]
pub struct Figures {
    pub sink_p99: f32,
    pub float_p99: f32,
    pub slide_p99: f32,
    /// The largest per-frame change in the IK offset of ankle, knee and pelvis.
    pub added_step: [f32; 3],
    /// The largest second difference of each one's position, beyond what the clip has on a flat floor. A joint that IK
    /// moves steadily has a step and no jolt; one that pops with the capsule has a jolt and no step.
    pub jolt: [f32; 3],
    /// The furthest that IK moves any joint.
    pub most_moved: f32,
}

/// Applies a solver's corrections as a host with no IK node would.
pub fn forward_kinematics<const LEGS: usize>(
    rig: &LegRig,
    pose: &LegPose,
    output: &FootIkOutput<LEGS>,
    leg: usize,
) -> Joints {
    let foot = &output.feet[leg];
    let hip = output.pelvis_pivot + output.pelvis_rotation * (pose.hip - output.pelvis_pivot) + output.pelvis_offset;
    let knee = hip + foot.thigh * (pose.knee - pose.hip);
    let ankle = knee + foot.shin * (pose.ankle - pose.knee);
    let [heel, toe] = rig.sole().map(|point| ankle + foot.foot * pose.foot_rotation * point);
    [hip, knee, ankle, heel, toe]
}

/// Plays a clip over a ground. Gives a run of frames for each leg in each pass.
pub fn play(clip: &Clip, ground: &Ground, config: Option<FootIkConfig>) -> Vec<Vec<Posed>> {
    match clip.rigs.len() {
        4 => play_with::<4>(clip, ground, config),
        _ => play_with::<2>(clip, ground, config),
    }
}

fn play_with<const LEGS: usize>(clip: &Clip, ground: &Ground, config: Option<FootIkConfig>) -> Vec<Vec<Posed>> {
    let rigs: [LegRig; LEGS] = std::array::from_fn(|leg| clip.rigs[leg]);
    let mut solver = config.map(|config| FootIkSolver::new(Axes::Y_UP, config, rigs).expect("a valid config"));
    let mut rig =
        Setup::default().at(HZ).walking_only().with(|config| config.turn.snap = true).load(ground.level.clone());
    let stances = clip.stances();
    let mut runs = Vec::new();
    for pass in 0..=PASSES {
        let surface =
            |rig: &crate::Rig| rig.oracle.pose(0).filter(|_| rig.level.pieces[0].moves()).unwrap_or(Pose::IDENTITY);
        let (start, turn) = ground.start(pass, clip);
        let height =
            rig.oracle.height_over_ground(surface(&rig).transform_point(start), 30.0).expect("ground under the start");
        rig.teleport(
            surface(&rig).transform_point(start) + Vec3::Y * (0.3 - height),
            surface(&rig).rotation * turn * Vec3::NEG_Z,
        );
        let mut legs: [Vec<Posed>; LEGS] = std::array::from_fn(|_| Vec::new());

        for (index, frame) in clip.frames.iter().enumerate() {
            let next = rig.level.pieces[0].pose_at(rig.now.time + f64::from(1.0 / HZ));
            let heading = if rig.level.pieces[0].moves() { next.rotation } else { Quat::IDENTITY } * turn;
            let travel = frame.root.position - clip.frames[index.saturating_sub(1)].root.position;
            let look = heading * frame.root.rotation * Vec3::NEG_Z;
            let now = rig.step(
                &CharacterInput::default().with_displacement(heading * travel).with_facing(Facing::Aim).with_look(look),
            );

            let poses: [LegPose; LEGS] = std::array::from_fn(|leg| frame.legs[leg].transformed(&now.output.root));
            let input = now.output.foot_ik_input(poses);
            let output = solver
                .as_mut()
                .map(|solver| rig.with_world(|world, _| solver.update(world, &input, 1.0 / HZ)).expect("a valid pose"));
            for (leg, run) in legs.iter_mut().enumerate() {
                let [heel, toe] = rigs[leg].sole().map(|point| poses[leg].ankle + poses[leg].foot_rotation * point);
                let animated = [poses[leg].hip, poses[leg].knee, poses[leg].ankle, heel, toe];
                let solved =
                    output.map_or(animated, |output| forward_kinematics(&rigs[leg], &poses[leg], &output, leg));
                let gaps = [solved[3], solved[4]].map(|point| rig.oracle.height_over_ground(point, 1.5).unwrap_or(1.5));
                let local = |point: Vec3| surface(&rig).inverse_transform_point(point);
                let flat_gaps = [heel.y - now.feet.y, toe.y - now.feet.y];
                run.push(Posed {
                    root: local(now.feet),
                    animated: animated.map(local),
                    solved: solved.map(local),
                    gaps,
                    flat_gaps,
                    stance: stances[index][leg],
                });
            }
        }
        // Pass 0 is a warm-up in which the solver learns the gait, as it would in the first steps of a game.
        runs.extend(legs.into_iter().filter(|_| pass > 0));
    }
    runs
}

pub fn figures(runs: &[Vec<Posed>]) -> Figures {
    let (mut sinks, mut floats, mut slides, mut figures) = (Vec::new(), Vec::new(), Vec::new(), Figures::default());
    let nearer = |gaps: [f32; 2]| gaps[0].min(gaps[1]);
    for run in runs {
        for posed in run {
            sinks.push((0..2).map(|end| posed.flat_gaps[end].min(0.0) - posed.gaps[end]).fold(0.0, f32::max));
            floats.extend(posed.stance.map(|_| (nearer(posed.gaps) - nearer(posed.flat_gaps)).max(0.0)));
            figures.most_moved = (0..5)
                .map(|joint| posed.solved[joint].distance(posed.animated[joint]))
                .fold(figures.most_moved, f32::max);
        }
        for stance in run
            .chunk_by(|one, other| one.stance.is_some() == other.stance.is_some())
            .filter(|frames| frames[0].stance.is_some())
        {
            let travel = |pair: &[Posed]| {
                pair[1]
                    .stance
                    .map_or(0.0, |end| (pair[1].solved[3 + end] - pair[0].solved[3 + end]).with_y(0.0).length())
            };
            slides.push(stance.windows(2).map(travel).sum());
        }
        for pair in run.windows(2) {
            for (slot, joint) in [2, 1, 0].into_iter().enumerate() {
                let added = (pair[1].solved[joint] - pair[1].animated[joint])
                    - (pair[0].solved[joint] - pair[0].animated[joint]);
                figures.added_step[slot] = figures.added_step[slot].max(added.length());
            }
        }
        for frames in run.windows(3) {
            let jolt = |place: &dyn Fn(&Posed) -> Vec3| {
                (place(&frames[0]) + place(&frames[2]) - place(&frames[1]) * 2.0).length()
            };
            for (slot, joint) in [2, 1, 0].into_iter().enumerate() {
                let on_flat = jolt(&|posed| posed.animated[joint] - Vec3::Y * posed.root.y);
                figures.jolt[slot] = figures.jolt[slot].max(jolt(&|posed| posed.solved[joint]) - on_flat);
            }
        }
    }
    Figures { sink_p99: p99(sinks), float_p99: p99(floats), slide_p99: p99(slides), ..figures }
}

fn p99(mut values: Vec<f32>) -> f32 {
    assert!(!values.is_empty(), "the clip has no stance");
    values.sort_by(f32::total_cmp);
    values[(values.len() * 99).div_ceil(100) - 1]
}
