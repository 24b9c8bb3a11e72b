//! One clip as it plays, warped to the body's speed and direction.

use crate::animation::track::Track;
use crate::animation::warp::Warp;
use crate::animation::{AnimationSet, BodyPose, Playhead, Role};
use crate::figure::formula::TOP_CADENCE;
use glam::Vec3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Player {
    pub playhead: Playhead,
    /// The part of a frame past the playhead.
    pub part: f32,
    pub warp: Warp,
}

impl Player {
    /// `velocity` is the body's, in body space.
    pub fn start(set: &AnimationSet, playhead: Playhead, velocity: Vec3) -> Option<Self> {
        let track = set.track(&playhead)?;
        let warp = if is_matched(&track) { Warp::between(track.velocity(0.0), velocity) } else { Warp::default() };
        Some(Self { playhead, part: 0.0, warp })
    }

    /// `scale` is what the foot solver scales the stride by, which the rate makes up for.
    pub fn advance(&mut self, track: &Track, velocity: Vec3, scale: f32, dt: f32) {
        if is_matched(track) {
            self.warp.follow(track.velocity(self.part), velocity, dt);
        }
        (self.playhead, self.part) = track.advanced(self.part.clamp(0.0, 1.0) + self.frame_rate(track, scale) * dt);
    }

    pub fn frame_rate(&self, track: &Track, scale: f32) -> f32 {
        track.clip.rate * if is_matched(track) { self.warp.rate() / scale } else { 1.0 }
    }

    /// What to scale the stride by, for the foot solver's advice.
    pub fn stride_scale(&self, track: &Track, advised: f32) -> f32 {
        let speed = track.velocity(self.part).length() * self.warp.rate();
        let cadence = if track.stride() > 0.0 { speed / track.stride() } else { 0.0 };
        advised.max((cadence / TOP_CADENCE).min(1.0)).clamp(0.1, advised.max(1.0))
    }

    /// The pose `ago` seconds ago.
    pub fn pose(&self, track: &Track, scale: f32, ago: f32) -> BodyPose {
        let ahead = self.part - self.frame_rate(track, scale) * ago;
        let pose = track.pose(ahead);
        if is_matched(track) { self.warp.earlier(ago).apply(pose, track.velocity(ahead)) } else { pose }
    }
}

pub(super) fn is_matched(track: &Track) -> bool {
    matches!(track.clip.role, Role::Ground | Role::Crouch)
}
