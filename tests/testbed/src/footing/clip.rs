//! A clip as the measurement needs it: legs in the root's space, and the root's path.

use super::HZ;
use crate::gait::{self, Gait};
use clamber::{LegPose, LegRig, Pose, Vec3};

/// How near the clip's floor a point is in stance, in leg lengths.
const STANCE_HEIGHT: f32 = 0.04;
/// How slow it is, as a share of the clip's mean speed.
const STANCE_SPEED: f32 = 0.3;
/// How long a looping clip is played in each pass, in seconds, and how far at most, in metres.
const PASS: (f32, f32) = (5.0, 11.0);

#[derive(Clone, Debug)]
pub struct Frame {
    /// It starts at the origin, facing -Z.
    pub root: Pose,
    pub legs: Vec<LegPose>,
}

#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    pub rigs: Vec<LegRig>,
    pub frames: Vec<Frame>,
}

impl Clip {
    /// An in-place loop, moved forward at `speed`.
    pub fn looping(name: &str, rigs: Vec<LegRig>, speed: f32, mut legs_at: impl FnMut(f32) -> Vec<LegPose>) -> Self {
        let times = (0..(PASS.0.min(PASS.1 / speed) * HZ) as u32).map(|frame| frame as f32 / HZ);
        let frames =
            times.map(|time| Frame { root: Pose::at(Vec3::NEG_Z * speed * time), legs: legs_at(time) }).collect();
        Self { name: name.into(), rigs, frames }
    }

    /// The testbed's own legs.
    pub fn procedural(speed: f32) -> Self {
        let mut gait = Gait { phase: 0.0, speed };
        Self::looping(&format!("formula at {speed} m/s"), gait::rigs().to_vec(), speed, |_| {
            gait.step(speed, 1.0 / HZ).to_vec()
        })
    }

    pub fn mean_speed(&self) -> f32 {
        self.frames.windows(2).map(|pair| pair[0].root.position.distance(pair[1].root.position)).sum::<f32>() * HZ
            / self.frames.len() as f32
    }

    pub(super) fn sole(&self, frame: usize, leg: usize) -> [Vec3; 2] {
        let pose = self.frames[frame].legs[leg].transformed(&self.frames[frame].root);
        self.rigs[leg].sole().map(|point| pose.ankle + pose.foot_rotation * point)
    }

    /// For each frame and leg, whether the heel (0) or the toe (1) is stood on: the lower one, if it is low and slow.
    pub fn stances(&self) -> Vec<Vec<Option<usize>>> {
        let max_step = STANCE_SPEED * self.mean_speed() / HZ;
        let stance = |frame: usize, leg: usize| {
            let (before, now) = (self.sole(frame.checked_sub(1)?, leg), self.sole(frame, leg));
            let end = usize::from(now[1].y < now[0].y);
            (now[end].y <= STANCE_HEIGHT * self.rigs[leg].length()
                && (now[end] - before[end]).with_y(0.0).length() <= max_step)
                .then_some(end)
        };
        (0..self.frames.len()).map(|frame| (0..self.rigs.len()).map(|leg| stance(frame, leg)).collect()).collect()
    }
}
