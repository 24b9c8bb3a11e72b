//! A clip as the measurement needs it: legs in the root's space, and the root's path.

use super::HZ;
use crate::gait::{self, Gait};
use clamber::{LegPose, LegRig, Pose, Vec3};

/// A sole point is in stance if it is within this many leg lengths of the clip's floor,
const STANCE_HEIGHT: f32 = 0.04;
/// and no faster than this fraction of the clip's mean speed.
const STANCE_SPEED: f32 = 0.3;
/// A pass of a looping clip ends after this many seconds or metres, whichever comes first.
const MAX_PASS_TIME: f32 = 5.0;
const MAX_PASS_DISTANCE: f32 = 11.0;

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
        let times = (0..(MAX_PASS_TIME.min(MAX_PASS_DISTANCE / speed) * HZ) as u32).map(|frame| frame as f32 / HZ);
        let frames =
            times.map(|time| Frame { root: Pose::at(Vec3::NEG_Z * speed * time), legs: legs_at(time) }).collect();
        Self { name: name.into(), rigs, frames }
    }

    /// A clip of the procedural [`Gait`].
    pub fn procedural(speed: f32) -> Self {
        let mut gait = Gait { phase: 0.0, speed };
        Self::looping(&format!("procedural at {speed} m/s"), gait::rigs().to_vec(), speed, |_| {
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

    /// For each frame and leg, the point in stance, heel (0) or toe (1): the lower one, if it is low and slow enough.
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
