//! Foot IK's step forecasts, and the stride warping that it suggests.

use crate::status::{Outcome, from_code};
use crate::values::ClamberVec3;
use clamber::{Detail, Forecast, Pace, Striding};

/// What a host knows of a foot's next step. It saves the solver from learning the gait over several steps. Use it with
/// a contact curve.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ClamberForecast {
    /// Without this, each step is expected to be like the last.
    pub is_known: u32,
    /// How long until the foot lands, or lifts if it is planted, in seconds at the rate that the clip is playing.
    pub time_left: f32,
    /// If `has_ankle`, the clip's ankle position at that time, in the root's space.
    pub ankle: ClamberVec3,
    pub has_ankle: u32,
    /// How far the clip goes from one landing of this foot to the next. With zero it is measured.
    pub stride_length: f32,
}

/// Suggested stride warping for a walk or a run over the ground ahead. Each field is a multiple of the clip's own
/// value, and is 1 on flat ground.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ClamberPace {
    pub stride: f32,
    /// The clip's playback rate.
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
    from_code("input.striding", code, &[Striding::AsAnimated, Striding::AsAdvised, Striding::Scaled(scale)])
}

pub(crate) fn detail_from(code: u32) -> Outcome<Detail> {
    from_code("input.detail", code, &[Detail::Full, Detail::OneRay, Detail::Off])
}
