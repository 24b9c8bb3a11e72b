//! The trunk's mass: its place, and the turns of its two parts.

use super::hips::HipTracker;
use super::limits::Effort;
use super::turn::TurnTracker;
use crate::figure::frame::FigureFrame;
use crate::figure::joints::{Joint, Joints};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct TrunkTracker {
    pub hips: HipTracker,
    /// The pelvis's and the chest's.
    turns: [TurnTracker; 2],
}

impl TrunkTracker {
    /// `joints` has the goal, and gets the result. `efforts` are the pelvis's and the chest's. With none the trunk is the game's, and is left as it is.
    pub(in crate::figure) fn apply(
        &mut self,
        joints: &mut Joints,
        frame: &FigureFrame,
        efforts: Option<[Effort; 2]>,
        dt: f32,
    ) {
        let (rig, length, goal) = (frame.rig, frame.scale(), *joints);
        if dt > 0.0 {
            self.hips.advance(goal.hips(), efforts.is_some(), length, dt);
        }
        joints.shift(self.hips.offset);
        let Some(efforts) = efforts else {
            self.turns = Default::default();
            return;
        };
        let levers = Joint::ARMS.map(|[shoulder, ..]| (goal[shoulder].position - goal.hips()) / length);
        for (turn, joint) in
            self.turns.iter_mut().zip([Joint::Pelvis, Joint::Chest]).filter(|(_, joint)| rig.has(*joint))
        {
            if dt > 0.0 {
                turn.advance(goal[joint].rotation, levers, efforts[usize::from(joint == Joint::Chest)].jolt, dt);
            }
            let rotation = turn.offset() * goal[joint].rotation;
            if rotation != joints[joint].rotation {
                joints.orient(joint, rotation);
            }
        }
    }
}
