//! The foot solver's input and output.

use super::rig::LegPose;
use crate::body::space::Pose;
use crate::config::names::names;
use crate::config::settings::{Between, FRACTION, Finite, Nested, Rule, SECONDS, ZERO_OR_MORE, record};
use crate::error::Error;
use crate::query::SurfaceId;
use crate::reflect::{reflect_enum, reflected, reflected_record};
use glam::{Quat, Vec3};

record! {
    /// One leg, as the animation has it this frame.
    pub struct LegInput in "leg" {
        /// In world space, with no IK applied.
        pose: LegPose = LegPose::DEFAULT, with_pose(LegPose), Nested;
        /// The IK weight of this foot, from 0 to 1. Zero also resets its state.
        weight: f32 = 1.0, with_weight(f32), FRACTION;
        /// A contact curve, from 0 to 1: planted at 0.5 and above. With `None` the solver detects contact.
        contact: Option<f32> = None, with_contact(impl Into<Option<f32>>), FRACTION;
        /// What the clip does next. With `None` the solver expects each step to be like the last.
        forecast: Option<Forecast> = None, with_forecast(impl Into<Option<Forecast>>), Nested;
    }
}

reflected_record! {
    /// What a host knows of a foot's next step. It makes the first step as good as the tenth, and goes with a
    /// [`contact`](LegInput::contact) curve.
    pub struct Forecast in "leg.forecast" {
        /// How long until the foot lands, or lifts if it is planted, in seconds at the rate that the clip is playing.
        time_left: f32 = 0.0, with_time_left(f32), SECONDS;
        /// The clip's ankle position at that time, in the root's space. With `None` it is predicted from the last step.
        ankle: Option<Vec3> = None, with_ankle(impl Into<Option<Vec3>>), Finite;
        /// How far the clip goes from one landing of this foot to the next. With `None` it is measured.
        stride_length: Option<f32> = None, with_stride_length(impl Into<Option<f32>>), ZERO_OR_MORE;
    }
}

impl Rule<Option<Forecast>> for Nested {
    fn check(&self, _: &'static str, forecast: &Option<Forecast>) -> Result<(), Error> {
        forecast.as_ref().map_or(Ok(()), Forecast::check_fields)
    }
}

impl LegInput {
    /// Sets the contact and the forecast from a looping clip's `phase`, which runs from 0 as this foot lands to 1 as it
    /// lands again, in `duration` seconds. The foot lifts at a phase of `lifts_at`.
    #[must_use]
    pub fn with_phase(self, phase: f32, lifts_at: f32, duration: f32) -> Self {
        let (planted, forecast) = (phase < lifts_at, self.forecast.unwrap_or_default());
        let time_left = (if planted { lifts_at } else { 1.0 } - phase) * duration;
        self.with_contact(f32::from(planted)).with_forecast(forecast.with_time_left(time_left))
    }
}

reflected! {
    /// Suggested stride warping for a walk or a run over the ground ahead. Each field is a multiple of the clip's own
    /// value, and is 1 on flat ground.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Pace {
        /// The length of a step.
        pub stride: f32,
        /// The clip's playback rate.
        pub rate: f32,
        /// The body's speed: `stride × rate`.
        pub speed: f32,
    }
}

impl Default for Pace {
    /// The values for flat ground: all 1.
    fn default() -> Self {
        Self { stride: 1.0, rate: 1.0, speed: 1.0 }
    }
}

/// The stride warping to apply. The body must move at clip speed × playback rate × stride scale, or the feet skate.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Striding {
    /// No stride warping.
    #[default]
    AsAnimated,
    /// The stride that the last output's [`Pace`] suggested. The host has set its playback rate and speed from that.
    AsAdvised,
    /// This many times the clip's stride, from 0.1 to 2, for a host that follows the suggestion only in part.
    Scaled(f32),
}

reflect_enum!(opaque Striding);

impl Striding {
    pub(crate) fn check(&self) -> Result<(), Error> {
        if let Self::Scaled(scale) = self { Between(0.1, 2.0).check("input.striding", scale) } else { Ok(()) }
    }
}

impl From<LegPose> for LegInput {
    fn from(pose: LegPose) -> Self {
        Self { pose, ..Self::DEFAULT }
    }
}

/// The level of detail of a character's foot IK. Changes blend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields, rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Detail {
    /// All that the config asks for.
    #[default]
    Full,
    /// One ray a foot.
    OneRay,
    /// No queries: the offsets fade out.
    Off,
}

names! { Detail { Full = "full", OneRay = "one_ray", Off = "off", } }
reflect_enum!(Detail);

/// One frame's pose for the [`FootIkSolver`](super::FootIkSolver).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FootIkInput<const LEGS: usize = 2> {
    /// The visual root as it is drawn: the origin on the clips' floor, with its up axis against gravity.
    pub root: Pose,
    /// The legs, in the order of their rigs.
    pub legs: [LegInput; LEGS],
    /// Whether the body is on the ground. Otherwise the offsets fade out. Default: true.
    pub grounded: bool,
    /// The level of detail. Default: full.
    pub detail: Detail,
    /// The stride warping to apply. Default: none.
    pub striding: Striding,
    /// The body's velocity over the ground. Only the first frame uses it, to start in mid-stride. Default: zero.
    pub velocity: Vec3,
}

impl<const LEGS: usize> FootIkInput<LEGS> {
    /// A grounded body at full detail. The legs are [`LegPose`]s or [`LegInput`]s.
    pub fn new(root: Pose, legs: [impl Into<LegInput>; LEGS]) -> Self {
        Self {
            root,
            legs: legs.map(Into::into),
            grounded: true,
            detail: Detail::Full,
            striding: Striding::AsAnimated,
            velocity: Vec3::ZERO,
        }
    }

    /// Sets [`grounded`](Self::grounded).
    #[must_use]
    pub fn with_grounded(self, grounded: bool) -> Self {
        Self { grounded, ..self }
    }

    /// Sets [`detail`](Self::detail).
    #[must_use]
    pub fn with_detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    /// Sets [`striding`](Self::striding).
    #[must_use]
    pub fn with_striding(self, striding: Striding) -> Self {
        Self { striding, ..self }
    }

    /// Sets [`velocity`](Self::velocity).
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        self.striding.check()?;
        Finite.check("input.velocity", &self.velocity)?;
        Nested.check("input.root", &self.root)?;
        self.legs.iter().try_for_each(LegInput::check_fields)
    }
}

reflected! {
    /// A foot coming down or going up, for sounds and decals.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Footstep {
        /// True as it is planted, false as it lifts.
        pub planted: bool,
        /// Where, on the ground.
        pub point: Vec3,
        /// The ground's normal there.
        pub normal: Vec3,
        /// Which surface.
        pub surface: SurfaceId,
        /// The host's tag.
        pub tag: u32,
    }
}

reflected! {
    /// One foot's result, in world space.
    ///
    /// A host with its own IK node gives it the animated ankle plus `offset`. One without multiplies each bone's
    /// animated world rotation by `thigh`, `shin` and `foot`, on the left. The weight is already applied to all of
    /// them.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    #[non_exhaustive]
    pub struct FootOutput {
        /// From the animated ankle to its target.
        pub offset: Vec3,
        /// The foot bone's correction.
        pub foot: Quat,
        /// The weight that was applied.
        pub weight: f32,
        /// The thigh bone's correction, the body's tilt included.
        pub thigh: Quat,
        /// The shin bone's correction, likewise.
        pub shin: Quat,
        /// Where the knee ends up.
        pub knee: Vec3,
        /// Where the ankle ends up.
        pub ankle: Vec3,
        /// Whether that is its target.
        pub reached: bool,
        /// Whether the foot is on the ground.
        pub planted: bool,
        /// Whether it is being held still.
        pub locked: bool,
        /// Set on the frame that `planted` changes.
        pub footstep: Option<Footstep>,
    }
}

reflected! {
    /// One frame's result from the [`FootIkSolver`](super::FootIkSolver), in world space.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct FootIkOutput<const LEGS: usize = 2> {
        /// The feet, in the order of their rigs.
        pub feet: [FootOutput; LEGS],
        /// Add this to the pelvis, before the legs are corrected.
        pub pelvis_offset: Vec3,
        /// Rotate the body by this about `pelvis_pivot`, before adding the offset. It is the identity for a biped.
        pub pelvis_rotation: Quat,
        /// The mean of the animated hips.
        pub pelvis_pivot: Vec3,
        /// The mean of the feet's weights, already applied.
        pub pelvis_weight: f32,
        /// The suggested stride, playback rate and speed for the next frames.
        pub pace: Pace,
        /// Whether `dt` was longer than [`MAX_DT`](crate::MAX_DT).
        pub dt_capped: bool,
    }
}
