//! One clip as it plays, warped to the body's speed and direction.

use crate::animation::track::Track;
use crate::animation::warp::Warp;
use crate::animation::{AnimationSet, BodyPose, Playhead, Role};
use crate::figure::formula::{SWIM_SPEED, TOP_CADENCE};
use crate::figure::limbs::mark::ClipTime;
use crate::figure::one_shot::OneShot;
use glam::Vec3;

/// Within this many frames, a one-shot is where it was expected, and has not been started again or rolled back.
const SAME_MOMENT: f32 = 1.5;
/// A stroke that goes slower than this, in leg lengths a second, is in place, and is taken to be for a swimmer's usual speed.
const IN_PLACE: f32 = 0.2;
/// The slowest and the fastest that a clip which advances by distance is played.
const RATES: [f32; 2] = [0.4, 2.0];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Player {
    pub playhead: Playhead,
    /// The part of a frame past the playhead.
    pub part: f32,
    pub warp: Warp,
    /// For a one-shot, which is not warped: what its rate is multiplied by.
    pub speed: Option<f32>,
    /// Whether it is a move's clip. Then the move keeps its time, and carries its hips and trunk.
    pub is_carried: bool,
    /// For a stroke or a wall run, which advance by distance: how much faster it plays than it was made, less one.
    haste: f32,
}

impl Player {
    /// `velocity` is the body's, in body space.
    pub fn start(set: &AnimationSet, playhead: Playhead, velocity: Vec3) -> Option<Self> {
        let track = set.track(&playhead)?;
        let warp = if is_matched(&track) { Warp::between(track.velocity(0.0), velocity) } else { Warp::default() };
        Some(Self { playhead, warp, ..Self::default() })
    }

    pub fn of_one_shot(set: &AnimationSet, one_shot: &OneShot) -> Option<Self> {
        let track = one_shot.track(set)?;
        let (playhead, part) = track.advanced(one_shot.time * track.clip.rate);
        Some(Self { playhead, part, speed: Some(one_shot.speed), ..Self::default() })
    }

    pub fn of_move(set: &AnimationSet, time: ClipTime) -> Option<Self> {
        let track = set.track(&time.playhead)?;
        let (playhead, part) = track.advanced(time.frame);
        Some(Self { playhead, part, speed: Some(time.rate / track.clip.rate), is_carried: true, ..Self::default() })
    }

    /// Whether this is a one-shot that has gone on to about where `other` is, with no jump.
    pub fn leads_to(&self, other: &Self) -> bool {
        let [here, there] = [self, other].map(|player| player.playhead.frame as f32 + player.part);
        Playhead { frame: other.playhead.frame, ..self.playhead } == other.playhead
            && self.speed.and(other.speed).is_some()
            && (here - there).abs() < SAME_MOMENT
    }

    pub fn is_warped(&self, track: &Track) -> bool {
        self.speed.is_none() && is_matched(track)
    }

    /// `scale` is what the foot solver scales the stride by, which the rate makes up for.
    pub fn advance(&mut self, track: &Track, velocity: Vec3, scale: f32, dt: f32) {
        if self.is_warped(track) {
            self.warp.follow(track.velocity(self.part), velocity.with_y(0.0), dt);
        }
        if matches!(track.clip.role, Role::Swim | Role::WallRun) {
            let made = Some(track.velocity(self.part).length()).filter(|speed| *speed > IN_PLACE).unwrap_or(SWIM_SPEED);
            self.haste = (velocity.length() / made).clamp(RATES[0], RATES[1]) - 1.0;
        }
        (self.playhead, self.part) = track.advanced(self.part.clamp(0.0, 1.0) + self.frame_rate(track, scale) * dt);
    }

    pub fn frame_rate(&self, track: &Track, scale: f32) -> f32 {
        track.clip.rate
            * if self.is_warped(track) { self.warp.rate() / scale } else { self.speed.unwrap_or(1.0 + self.haste) }
    }

    /// What to scale the stride by, for the foot solver's advice.
    pub fn stride_scale(&self, track: &Track, advised: f32) -> f32 {
        if self.speed.is_some() {
            return 1.0;
        }
        let speed = track.velocity(self.part).length() * self.warp.rate();
        let cadence = if track.stride() > 0.0 { speed / track.stride() } else { 0.0 };
        advised.max((cadence / TOP_CADENCE).min(1.0)).clamp(0.1, advised.max(1.0))
    }

    /// The pose `ago` seconds ago.
    pub fn pose(&self, track: &Track, scale: f32, ago: f32) -> BodyPose {
        let ahead = self.part - self.frame_rate(track, scale) * ago;
        let pose = if self.is_carried { track.pose(ahead).uprighted() } else { track.pose(ahead) };
        if self.is_warped(track) { self.warp.earlier(ago).apply(pose, track.velocity(ahead)) } else { pose }
    }
}

pub(super) fn is_matched(track: &Track) -> bool {
    matches!(track.clip.role, Role::Ground | Role::Crouch)
}
