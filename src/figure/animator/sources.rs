//! What a figure can play in a frame: a clip of its set, or the built-in pose.

use super::layer::Layer;
use super::player::Player;
use crate::animation::track::Track;
use crate::animation::{AnimationSet, BodyPose};
use crate::figure::basis::Basis;
use crate::figure::drawn_root::DrawnRoot;
use crate::figure::formula::Formula;
use crate::figure::frame::DrawnInput;
use crate::figure::limbs::mark::ClipTime;
use crate::figure::rig::FigureRig;
use crate::foot_ik::{Forecast, LegInput};
use glam::Vec3;

/// A source is a `Player`, or with `None` the built-in pose.
pub(in crate::figure) struct Sources<'a> {
    pub rig: &'a FigureRig,
    pub set: Option<&'a AnimationSet<'a>>,
    pub drawn: &'a DrawnRoot,
    /// As it is drawn.
    pub input: &'a DrawnInput,
    /// The built-in pose now, and a frame ago.
    pub formulas: [&'a Formula; 2],
    /// What the foot solver scales the stride by.
    pub scale: f32,
    pub move_clip: Option<ClipTime>,
}

impl Sources<'_> {
    /// From world space to body space.
    pub(super) fn local(&self, vector: Vec3) -> Vec3 {
        Basis::new(&self.rig.axes, self.input.root.rotation).parts(vector) / self.rig.leg_length()
    }

    /// The drawn root's, in body space.
    pub(super) fn velocity(&self) -> Vec3 {
        self.local(self.input.velocity)
    }

    pub(super) fn track(&self, source: &Option<Player>) -> Option<(Player, Track<'_>)> {
        source.and_then(|player| Some((player, self.set?.track(&player.playhead)?)))
    }

    /// A source's pose now, or with a time `ago`, a frame ago.
    pub(super) fn pose(&self, source: &Option<Player>, ago: f32) -> BodyPose {
        match self.track(source) {
            Some((player, track)) => player.pose(&track, self.scale, ago),
            None => self.rig.capture_joints(&self.formulas[usize::from(ago > 0.0)].joints(self.rig, self.input)),
        }
    }

    /// The same, under a one-shot on the upper body.
    pub(super) fn layered_pose(&self, source: &Option<Player>, layer: &Option<Layer>, ago: f32) -> BodyPose {
        let pose = self.pose(source, ago);
        layer.map_or(pose, |layer| layer.apply(pose, &self.pose(&Some(layer.player), ago)))
    }

    /// The root's velocity, with a one-shot's root motion.
    pub(super) fn travel(&self, source: &Option<Player>) -> Vec3 {
        let root_motion = self.track(source).and_then(|(player, track)| {
            Some(track.velocity(player.part) * player.speed.filter(|_| !player.is_carried)?)
        });
        self.velocity() + root_motion.unwrap_or_default()
    }

    /// A source's contact for a foot, and its forecast of the next step. `pose` is the source's.
    pub(super) fn step(&self, source: &Option<Player>, pose: &BodyPose, side: usize) -> LegInput {
        let Some((player, track)) = self.track(source) else {
            return self.formulas[0].with_step(self.rig, LegInput::DEFAULT, side, self.scale);
        };
        let forecast = track.next_contact_change(side, player.part).filter(|_| !player.is_carried).map(|at| {
            let ankle = self.rig.ankle_of(pose, side, player.warp.ankle(track.ankle(side, at), track.velocity(at)));
            let stride = track.stride() * player.warp.stride() * self.rig.leg_length();
            let time_left = ((at - player.part) / player.frame_rate(&track, self.scale)).max(0.0);
            Forecast::DEFAULT
                .with_time_left(time_left)
                .with_ankle(ankle)
                .with_stride_length((stride > 0.0).then_some(stride))
        });
        LegInput::DEFAULT.with_contact(f32::from(track.contact(side, player.part) > 0.0)).with_forecast(forecast)
    }
}
