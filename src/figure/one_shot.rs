//! A clip that the game plays over the figure's own animation, on the simulation's clock.

use super::basis::Basis;
use super::rig::FigureRig;
use crate::animation::track::Track;
use crate::animation::{AnimationSet, Playhead};
use crate::body::space::Pose;
use crate::config::settings::{Any, Between, Nested, Rule, SECONDS};
use crate::error::Error;
use crate::frame::modes::Mode;
use crate::frame::time::Frame;
use crate::math::lerp;
use crate::reflect::reflected_record;
use glam::Vec3;

/// The longest sub-step for integrating root motion, in clip frames.
const MAX_SUB_STEP: f32 = 0.5;

reflected_record! {
    /// One clip of a set as it plays, such as a roll or a sword swing. The default is none. It is state: keep it beside
    /// the character, roll it back with that, and give it to the figure in
    /// [`FigureInput::one_shot`](super::FigureInput::one_shot). It needs no figure, so a server can run it for the root
    /// motion alone.
    pub struct OneShot in "one_shot" {
        /// The clip's index in its set.
        clip: Option<u32> = None, with_clip(impl Into<Option<u32>>), Any;
        /// How far into the clip it is, in seconds.
        time: f32 = 0.0, with_time(f32), SECONDS;
        /// The playback rate multiplier.
        speed: f32 = 1.0, with_speed(f32), Between(0.01, 100.0);
        /// Whether it plays only on the spine, head and arms, while the legs walk on. In a move it plays only on an arm
        /// that the game [controls](super::FigureWeights::left_arm).
        upper_body: bool = false, with_upper_body(bool), Any;
        /// Whether it repeats, as a pose that holds a weapon does.
        looping: bool = false, with_looping(bool), Any;
    }
}

/// One step of a [`OneShot`]. [`CharacterInput::with_one_shot`](crate::CharacterInput::with_one_shot) applies it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct OneShotOutput {
    /// The clip's root motion over this step, as a velocity in world space.
    pub velocity: Vec3,
    /// Whether a full-body clip is playing, so that the stick should not move the character.
    pub is_full_body: bool,
    /// The index of a clip that has just ended, by itself or because a move took the body.
    pub finished: Option<u32>,
}

impl OneShot {
    /// The clip of this name, at its start.
    pub fn new(set: &AnimationSet, name: &str) -> Result<Self, Error> {
        let clip = set.clips().position(|clip| clip.name == name);
        let clip = clip.ok_or(Error::Invalid { field: "name", expected: "the name of a clip of the set" })?;
        Ok(Self::DEFAULT.with_clip(clip as u32))
    }

    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_fields()
    }

    /// Whether a clip is playing.
    pub fn is_playing(&self) -> bool {
        self.clip.is_some()
    }

    /// Advances by `dt` seconds. Call it before the character's update, with that one's last `root` and `mode`.
    pub fn update(
        &mut self,
        set: &AnimationSet,
        rig: &FigureRig,
        root: &Pose,
        mode: Mode,
        dt: f32,
    ) -> Result<OneShotOutput, Error> {
        let frame = Frame::new(dt)?;
        Nested.check("root", root)?;
        self.check_fields()?;
        let (finished, is_full_body) = (self.clip, !self.upper_body);
        let Some(track) = self.track(set).filter(|_| !is_full_body || is_free(mode)) else {
            *self = Self::DEFAULT;
            return Ok(OneShotOutput { finished, ..OneShotOutput::default() });
        };
        let (from, duration) = (self.time, track.clip.duration());
        let to = from + if frame.is_paused() { 0.0 } else { self.speed * frame.dt };
        let root_motion = if is_full_body {
            root_motion(&track, from, if self.looping { to } else { to.min(duration) })
        } else {
            Vec3::ZERO
        };
        let displacement = Basis::new(&rig.axes, root.rotation.normalize()).vector(root_motion) * rig.leg_length();
        let velocity = if frame.is_paused() { Vec3::ZERO } else { displacement / frame.dt };
        self.time = if duration > 0.0 { to % duration } else { 0.0 };
        if to >= duration && !self.looping {
            *self = Self::DEFAULT;
        }
        Ok(OneShotOutput { velocity, is_full_body, finished: finished.filter(|_| !self.is_playing()) })
    }

    pub(super) fn track<'a>(&self, set: &AnimationSet<'a>) -> Option<Track<'a>> {
        set.track(&Playhead { clip: self.clip?, ..Playhead::default() })
    }

    pub(super) fn interpolated(&self, before: &Self, t: f32) -> Self {
        let is_continuous = self.clip == before.clip && before.time <= self.time;
        Self { time: lerp(if is_continuous { before.time } else { 0.0 }, self.time, t), ..*self }
    }
}

/// Whether no move is in control of the body.
pub(super) fn is_free(mode: Mode) -> bool {
    matches!(mode, Mode::Ground | Mode::Air | Mode::Host)
}

/// Integrates root motion between two clip times, in seconds, by the midpoint rule.
fn root_motion(track: &Track, from: f32, to: f32) -> Vec3 {
    let (rate, span) = (track.clip.rate, (to - from).max(0.0));
    let steps = libm::ceilf(span * rate / MAX_SUB_STEP).max(1.0);
    let middle = |step: u32| (from + span * (step as f32 + 0.5) / steps) * rate;
    (0..steps as u32).map(|step| track.velocity(middle(step))).sum::<Vec3>().with_y(0.0) * (span / steps)
}
