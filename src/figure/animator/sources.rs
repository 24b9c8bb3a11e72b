//! What a figure can play in a frame: a clip of its set, or the procedural pose.

use super::layer::Layer;
use super::player::Player;
use crate::animation::track::Track;
use crate::animation::{AnimationSet, BodyPose};
use crate::figure::basis::Basis;
use crate::figure::drawn_root::DrawnRoot;
use crate::figure::frame::DrawnInput;
use crate::figure::limbs::effector::ClipTime;
use crate::figure::procedural::ProceduralPose;
use crate::figure::rig::FigureRig;
use crate::foot_ik::{Forecast, LegInput};
use glam::Vec3;

/// One frame's context for sampling a source. A source is a `Player`, or `None` for the procedural pose.
pub(in crate::figure) struct Sources<'a> {
    pub rig: &'a FigureRig,
    pub set: Option<&'a AnimationSet<'a>>,
    pub drawn: &'a DrawnRoot,
    pub input: &'a DrawnInput,
    /// The procedural pose now, and a frame ago.
    pub procedural: &'a ProceduralPose,
    pub last_procedural: &'a ProceduralPose,
    /// Foot IK's stride warp.
    pub stride_scale: f32,
    pub move_clip: Option<ClipTime>,
}

impl Sources<'_> {
    pub(super) fn to_body_space(&self, vector: Vec3) -> Vec3 {
        Basis::new(&self.rig.axes, self.input.root.rotation).to_local(vector) / self.rig.leg_length()
    }

    /// The drawn root's velocity, in body space.
    pub(super) fn velocity(&self) -> Vec3 {
        self.to_body_space(self.input.velocity)
    }

    pub(super) fn track(&self, source: &Option<Player>) -> Option<(Player, Track<'_>)> {
        source.and_then(|player| Some((player, self.set?.track(&player.playhead)?)))
    }

    /// A source's pose `ago` seconds ago. For the procedural pose, any `ago` above zero means the last frame.
    pub(super) fn pose(&self, source: &Option<Player>, ago: f32) -> BodyPose {
        match self.track(source) {
            Some((player, track)) => player.pose(&track, self.stride_scale, ago),
            None => {
                let procedural = if ago > 0.0 { self.last_procedural } else { self.procedural };
                self.rig.capture_joints(&procedural.joints(self.rig, self.input))
            }
        }
    }

    /// As `pose`, with an upper-body one-shot layered on.
    pub(super) fn layered_pose(&self, source: &Option<Player>, layer: &Option<Layer>, ago: f32) -> BodyPose {
        let pose = self.pose(source, ago);
        layer.map_or(pose, |layer| layer.apply(pose, &self.pose(&Some(layer.player), ago)))
    }

    /// The root's velocity, with a one-shot's root motion.
    pub(super) fn root_velocity(&self, source: &Option<Player>) -> Vec3 {
        let root_motion = self.track(source).and_then(|(player, track)| {
            Some(track.velocity(player.fraction) * player.playback_rate.filter(|_| !player.is_move_clip)?)
        });
        self.velocity() + root_motion.unwrap_or_default()
    }

    /// A source's contact for a foot, and its forecast of the next step. `pose` is the source's.
    pub(super) fn step(&self, source: &Option<Player>, pose: &BodyPose, side: usize) -> LegInput {
        let Some((player, track)) = self.track(source) else {
            return self.procedural.leg_input(self.rig, side, self.stride_scale);
        };
        let forecast = track.next_contact_change(side, player.fraction).filter(|_| !player.is_move_clip).map(|at| {
            let ankle = self.rig.ankle_of(pose, side, player.warp.ankle(track.ankle(side, at), track.velocity(at)));
            let stride = track.stride() * player.warp.stride() * self.rig.leg_length();
            let time_left = ((at - player.fraction) / player.frame_rate(&track, self.stride_scale)).max(0.0);
            Forecast::DEFAULT
                .with_time_left(time_left)
                .with_ankle(ankle)
                .with_stride_length((stride > 0.0).then_some(stride))
        });
        LegInput::DEFAULT.with_contact(f32::from(track.contact(side, player.fraction) > 0.0)).with_forecast(forecast)
    }
}
