//! Smoothing that gives the same result at any frame rate.

use crate::math::{angle_between, exp2};
use core::f32::consts::LN_2;
use core::ops::{Add, Mul, Sub};
use glam::{Quat, Vec3};

/// The lerp factor for exponential smoothing: `1 - 2^(-dt / half_life)`. A zero half-life gives 1.
pub(crate) fn decay(half_life: f32, dt: f32) -> f32 {
    if half_life > 0.0 { 1.0 - exp2(-dt.max(0.0) / half_life) } else { 1.0 }
}

/// Smoothstep, with `t` clamped to 0..=1.
pub(crate) fn smoothstep(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A cubic Hermite curve from (0, 0) to (1, 1), with tangents `start` and `end`: the speeds at its ends, as multiples
/// of the mean speed.
pub(crate) fn hermite(progress: f32, [start, end]: [f32; 2]) -> f32 {
    let remaining = 1.0 - progress;
    smoothstep(progress) + progress * remaining * (start * remaining - end * progress)
}

/// Moves `value` toward `goal` by at most `step`.
pub(crate) fn approach(value: f32, goal: f32, step: f32) -> f32 {
    if (goal - value).abs() <= step { goal } else { value + step.copysign(goal - value) }
}

/// Moves `velocity` toward `wanted` at the constant acceleration `rate`. Returns the new velocity and the exact
/// displacement.
pub(crate) fn accelerate(velocity: Vec3, wanted: Vec3, rate: f32, dt: f32) -> (Vec3, Vec3) {
    let gap = velocity.distance(wanted);
    if gap > rate * dt {
        let reached = velocity + (wanted - velocity) * (rate * dt / gap);
        return (reached, (velocity + reached) * (0.5 * dt));
    }
    let ramp_time = if gap > 0.0 { gap / rate } else { 0.0 };
    (wanted, wanted * dt + (velocity - wanted) * (0.5 * ramp_time))
}

/// The rotation that turns the unit vector `from` toward `to` by `fraction` of the angle, clamped to `max_angle`.
/// Opposite vectors turn about `fallback_axis`.
pub(crate) fn turn_toward(from: Vec3, to: Vec3, fraction: f32, max_angle: f32, fallback_axis: Vec3) -> Quat {
    let across = from.cross(to);
    let opposite = across.length_squared() < 1e-6 && from.dot(to) < 0.0;
    match if opposite { fallback_axis } else { across }.try_normalize() {
        Some(axis) => Quat::from_axis_angle(axis, (angle_between(from, to) * fraction).min(max_angle)),
        None => Quat::IDENTITY,
    }
}

/// A spring's rate times its half-life: the root of (1 + x) e^-x = 1/2.
const RATE_TIMES_HALF_LIFE: f32 = 1.678_347;

/// The steady-state lag of a [`Spring`] behind a goal at constant velocity, in seconds.
pub(crate) fn spring_lag(half_life: f32) -> f32 {
    2.0 * half_life / RATE_TIMES_HALF_LIFE
}

/// A critically damped spring, integrated exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Spring<T> {
    /// Where it is.
    pub value: T,
    /// How fast `value` is changing, per second.
    pub velocity: T,
}

impl<T: Copy + Default + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Spring<T> {
    /// Advances toward `goal`. From rest, half of the gap is closed after `half_life`.
    pub fn step(&mut self, goal: T, half_life: f32, dt: f32) {
        if half_life <= 1e-6 {
            *self = Self { value: goal, velocity: T::default() };
            return;
        }
        Self::step_all([(self, goal)], half_life, dt);
    }

    /// Steps each spring toward its own goal, evaluating the exponential once.
    pub(crate) fn step_all<'a>(springs: impl IntoIterator<Item = (&'a mut Self, T)>, half_life: f32, dt: f32)
    where
        T: 'a,
    {
        let rate = RATE_TIMES_HALF_LIFE / half_life;
        let damping = exp2(-rate * dt / LN_2);
        for (spring, goal) in springs {
            let gap = spring.value - goal;
            let drift = spring.velocity + gap * rate;
            spring.value = goal + (gap + drift * dt) * damping;
            spring.velocity = (spring.velocity - drift * (rate * dt)) * damping;
        }
    }

    /// Steps many springs toward zero, evaluating the exponential once.
    pub(crate) fn settle_all<'a>(springs: impl Iterator<Item = &'a mut Self>, half_life: f32, dt: f32)
    where
        T: 'a,
    {
        Self::step_all(springs.map(|spring| (spring, T::default())), half_life, dt);
    }
}
