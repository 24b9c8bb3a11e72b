//! What a host tells the feet of its clip, and the advice that it gets back.

use crate::status::{Outcome, choose};
use crate::values::ClamberVec3;
use clamber::{Detail, Forecast, Pace, Striding};

/// What a host knows of a foot's next step. It makes the first step as good as the tenth, and goes with a contact curve.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ClamberForecast {
    /// Without this, each step is expected to be like the last.
    pub is_known: u32,
    /// How long until the foot lands, or lifts if it is planted, in seconds at the rate that the clip is playing.
    pub time_left: f32,
    /// If `has_ankle`, where the clip has its ankle then, in the root's space.
    pub ankle: ClamberVec3,
    pub has_ankle: u32,
    /// How far the clip goes from one landing of this foot to the next. With zero it is measured.
    pub stride_length: f32,
}

/// How to play a walk or a run over the ground ahead. Each is a multiple of the clip's own, and is 1 on the flat.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ClamberPace {
    pub stride: f32,
    /// The clip's rate.
    pub rate: f32,
    /// The body's speed: `stride` times `rate`.
    pub speed: f32,
}

impl From<ClamberForecast> for Option<Forecast> {
    fn from(given: ClamberForecast) -> Self {
        let forecast = Forecast::default()
            .with_time_left(given.time_left)
            .with_ankle((given.has_ankle != 0).then(|| given.ankle.into()))
            .with_stride_length((given.stride_length != 0.0).then_some(given.stride_length));
        (given.is_known != 0).then_some(forecast)
    }
}

impl From<Pace> for ClamberPace {
    fn from(Pace { stride, rate, speed, .. }: Pace) -> Self {
        Self { stride, rate, speed }
    }
}

pub(crate) fn striding_from(code: u32, scale: f32) -> Outcome<Striding> {
    choose("input.striding", code, &[Striding::AsAnimated, Striding::AsAdvised, Striding::Scaled(scale)])
}

pub(crate) fn detail_from(code: u32) -> Outcome<Detail> {
    choose("input.detail", code, &[Detail::Full, Detail::OneRay, Detail::Off])
}
