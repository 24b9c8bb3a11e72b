//! Signal processing on per-frame values.

use std::ops::{Add, Mul, Range, Sub};

pub(super) trait Value: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self> {}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Value for T {}

/// The value that `fraction` of them are under, or zero if there are none.
pub(super) fn quantile(values: impl Iterator<Item = f32>, fraction: f32) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let index = (values.len() as f32 * fraction) as usize;
    if index < values.len() { *values.select_nth_unstable_by(index, f32::total_cmp).1 } else { 0.0 }
}

/// A Gaussian filter, with standard deviation `deviation` in frames. The ends are padded by point reflection, which
/// keeps their slope.
pub(super) fn smoothed<T: Value>(values: &[T], deviation: f32) -> Vec<T> {
    let last = values.len() - 1;
    let weights: Vec<f32> = (1..=last.min((3.0 * deviation) as usize))
        .map(|step| (-0.5 * (step as f32 / deviation).powi(2)).exp())
        .collect();
    let total = 1.0 + 2.0 * weights.iter().sum::<f32>();
    let smooth = |frame: usize| {
        weights.iter().zip(1..).fold(values[frame], |sum, (weight, step): (_, usize)| {
            let before =
                frame.checked_sub(step).map_or_else(|| values[0] * 2.0 - values[step - frame], |at| values[at]);
            let after = values
                .get(frame + step)
                .copied()
                .unwrap_or_else(|| values[last] * 2.0 - values[2 * last - frame - step]);
            sum + (before - values[frame] + (after - values[frame])) * (weight / total)
        })
    };
    (0..=last).map(smooth).collect()
}

/// By central differences, at `rate` frames a second.
pub(super) fn derivative<T: Value>(values: &[T], rate: f32) -> Vec<T> {
    let slope = |frame: usize| {
        let (from, to) = (frame.saturating_sub(1), (frame + 1).min(values.len() - 1));
        (values[to] - values[from]) * (rate / (to - from).max(1) as f32)
    };
    (0..values.len()).map(slope).collect()
}

/// Each run of consecutive frames that satisfy `predicate`.
pub(super) fn runs(frames: usize, predicate: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for frame in (0..frames).filter(|&frame| predicate(frame)) {
        match runs.last_mut() {
            Some(run) if run.end == frame => run.end += 1,
            _ => runs.push(frame..frame + 1),
        }
    }
    runs
}
