//! One clip as it plays, warped to the body's speed and direction.

use crate::animation::track::Track;
use crate::animation::warp::Warp;
use crate::animation::{AnimationSet, BodyPose, Playhead, Role};
use crate::figure::limbs::effector::ClipTime;
use crate::figure::one_shot::OneShot;
use crate::figure::procedural::{SWIM_SPEED, TOP_CADENCE};
use glam::Vec3;

/// A one-shot that is more than this many frames from where it was expected has been restarted or rolled back.
const CONTINUITY_TOLERANCE: f32 = 1.5;
/// A clip with less root speed than this, in leg lengths a second, is in place, and is assumed to be for `SWIM_SPEED`.
const IN_PLACE_SPEED: f32 = 0.2;
/// The playback rate range of a distance-matched clip.
const RATE_RANGE: [f32; 2] = [0.4, 2.0];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Player {
    pub playhead: Playhead,
    /// The fraction of a frame past the playhead.
    pub fraction: f32,
    pub warp: Warp,
    /// The playback rate of a one-shot or a move's clip, neither of which is warped here.
    pub playback_rate: Option<f32>,
    /// Whether it is a move's clip. The move then sets its time, and places its hips and trunk.
    pub is_move_clip: bool,
    /// Playback rate - 1, for a distance-matched clip: a swim stroke or a wall run.
    extra_rate: f32,
}

impl Player {
    /// `velocity` is the body's, in body space.
    pub fn start(set: &AnimationSet, playhead: Playhead, velocity: Vec3) -> Option<Self> {
        let track = set.track(&playhead)?;
        let warp =
            if is_motion_matched(&track) { Warp::between(track.velocity(0.0), velocity) } else { Warp::default() };
        Some(Self { playhead, warp, ..Self::default() })
    }

    pub fn of_one_shot(set: &AnimationSet, one_shot: &OneShot) -> Option<Self> {
        let track = one_shot.track(set)?;
        let (playhead, fraction) = track.advanced(one_shot.time * track.clip.rate);
        Some(Self { playhead, fraction, playback_rate: Some(one_shot.speed), ..Self::default() })
    }

    pub fn of_move(set: &AnimationSet, time: ClipTime) -> Option<Self> {
        let track = set.track(&time.playhead)?;
        let (playhead, fraction) = track.advanced(time.frame);
        Some(Self {
            playhead,
            fraction,
            playback_rate: Some(time.rate / track.clip.rate),
            is_move_clip: true,
            ..Self::default()
        })
    }

    /// Whether both are the same one-shot or move clip at about the same frame, so that no transition is needed.
    pub fn continues_to(&self, other: &Self) -> bool {
        let [here, there] = [self, other].map(|player| player.playhead.frame as f32 + player.fraction);
        Playhead { frame: other.playhead.frame, ..self.playhead } == other.playhead
            && self.playback_rate.and(other.playback_rate).is_some()
            && (here - there).abs() < CONTINUITY_TOLERANCE
    }

    pub fn is_warped(&self, track: &Track) -> bool {
        self.playback_rate.is_none() && is_motion_matched(track)
    }

    /// `stride_scale` is foot IK's stride warp, which the playback rate makes up for.
    pub fn advance(&mut self, track: &Track, velocity: Vec3, stride_scale: f32, dt: f32) {
        if self.is_warped(track) {
            self.warp.follow(track.velocity(self.fraction), velocity.with_y(0.0), dt);
        }
        if matches!(track.clip.role, Role::Swim | Role::WallRun) {
            let clip_speed = Some(track.velocity(self.fraction).length())
                .filter(|speed| *speed > IN_PLACE_SPEED)
                .unwrap_or(SWIM_SPEED);
            self.extra_rate = (velocity.length() / clip_speed).clamp(RATE_RANGE[0], RATE_RANGE[1]) - 1.0;
        }
        (self.playhead, self.fraction) =
            track.advanced(self.fraction.clamp(0.0, 1.0) + self.frame_rate(track, stride_scale) * dt);
    }

    pub fn frame_rate(&self, track: &Track, stride_scale: f32) -> f32 {
        track.clip.rate
            * if self.is_warped(track) {
                self.warp.rate() / stride_scale
            } else {
                self.playback_rate.unwrap_or(1.0 + self.extra_rate)
            }
    }

    /// Foot IK's `suggested` stride scale, limited so that the cadence stays under `TOP_CADENCE`.
    pub fn stride_scale(&self, track: &Track, suggested: f32) -> f32 {
        if self.playback_rate.is_some() {
            return 1.0;
        }
        let speed = track.velocity(self.fraction).length() * self.warp.rate();
        let cadence = if track.stride() > 0.0 { speed / track.stride() } else { 0.0 };
        suggested.max((cadence / TOP_CADENCE).min(1.0)).clamp(0.1, suggested.max(1.0))
    }

    /// The pose `ago` seconds ago.
    pub fn pose(&self, track: &Track, stride_scale: f32, ago: f32) -> BodyPose {
        let ahead = self.fraction - self.frame_rate(track, stride_scale) * ago;
        let pose = if self.is_move_clip { track.pose(ahead).uprighted() } else { track.pose(ahead) };
        if self.is_warped(track) { self.warp.earlier(ago).apply(pose, track.velocity(ahead)) } else { pose }
    }
}

pub(super) fn is_motion_matched(track: &Track) -> bool {
    matches!(track.clip.role, Role::Ground | Role::Crouch)
}
