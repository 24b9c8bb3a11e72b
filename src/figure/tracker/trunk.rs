//! The trunk's inertia: the hips' position, and the rotations of the pelvis and the chest.

use super::hips::HipTracker;
use super::limits::LimitScale;
use super::turn::TurnTracker;
use crate::figure::basis::Basis;
use crate::figure::frame::FigureFrame;
use crate::figure::joints::{Joint, Joints};
use crate::frame::modes::Mode;

/// The hips' normal downward lag in a stride, in leg lengths.
const STRIDE_DIP: f32 = 0.03;
/// The trunk's forward pitch for each leg length of lag past that, in radians.
const PITCH_PER_DIP: f32 = 3.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct TrunkTracker {
    pub hips: HipTracker,
    /// The pelvis's and the chest's.
    turns: [TurnTracker; 2],
}

impl TrunkTracker {
    /// Reads the goal from `joints`, and writes the result there. `limit_scales` are the pelvis's and the chest's. With
    /// `None` the trunk is the game's, and is left as it is.
    pub(in crate::figure) fn apply(
        &mut self,
        joints: &mut Joints,
        frame: &FigureFrame,
        limit_scales: Option<[LimitScale; 2]>,
        dt: f32,
    ) {
        let (rig, length) = (frame.rig, frame.scale());
        let is_on_ground = frame.input.mode == Mode::Ground;
        if dt > 0.0 {
            let is_landing = is_on_ground && self.hips.offset.dot(frame.up()) < 0.0;
            self.hips.advance(joints.hips(), limit_scales.is_some(), is_landing, length, dt);
        }
        joints.shift(self.hips.offset);
        // The trunk pitches forward as the knees absorb a landing.
        let dip = (-self.hips.offset.dot(frame.up()) / length - STRIDE_DIP).max(0.0) * f32::from(is_on_ground);
        joints.turn(Joint::Pelvis, Basis::new(&rig.axes, frame.input.root.rotation).pitch(PITCH_PER_DIP * dip));
        let goal = *joints;
        let Some(limit_scales) = limit_scales else {
            self.turns = Default::default();
            return;
        };
        let levers = Joint::ARMS.map(|[shoulder, ..]| (goal[shoulder].position - goal.hips()) / length);
        for (turn, joint) in
            self.turns.iter_mut().zip([Joint::Pelvis, Joint::Chest]).filter(|(_, joint)| rig.has(*joint))
        {
            if dt > 0.0 {
                turn.advance(goal[joint].rotation, levers, limit_scales[usize::from(joint == Joint::Chest)].jolt, dt);
            }
            let rotation = turn.offset() * goal[joint].rotation;
            if rotation != joints[joint].rotation {
                joints.orient(joint, rotation);
            }
        }
    }
}
