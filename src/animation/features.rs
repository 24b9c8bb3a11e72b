//! What motion matching compares: the feet now, and the root's trajectory ahead.

use super::track::Track;
use crate::math::smoothing::smoothstep;
use crate::math::{inverse_lerp_clamped, sqrt};
use glam::{Quat, Vec3};

/// Trajectory sample times, in seconds ahead. A game's character has settled by the last.
pub(crate) const HORIZONS: [f32; 3] = [0.2, 0.4, 0.7];
/// Time step for integrating a clip's turn rate, in seconds. It divides each horizon.
const TURN_STEP: f32 = 0.1;

// Feature weights, in quantisation steps per unit. They are fixed rather than normalised by variance, which a set of
// four loops is too small to estimate. Each is tuned so that a clearly visible difference is about 15 steps.
/// Visible difference: a quarter of a leg length.
const FOOT_POSITION: f32 = 60.0;
/// Visible difference: a swing foot against a stance foot, at a walk.
const FOOT_VELOCITY: f32 = 10.0;
const CONTACT: f32 = 18.0;
/// Visible difference: 25 degrees at a walk. The present velocity weighs less, as warping corrects it.
const FUTURE_VELOCITY: f32 = 30.0;
const PRESENT_VELOCITY: f32 = 20.0;
/// Visible difference: half a radian.
const FACING: f32 = 30.0;
/// These outweigh any pose difference: warping can't convert between idle, walk, run and crouch.
const GAIT: f32 = 90.0;
const CROUCH: f32 = 127.0;
/// Penalty for reversed playback, so that an authored backward clip wins.
const REVERSED: f32 = 20.0;

/// Speed ranges of the idle-to-walk and walk-to-run (Froude number 0.5) blends, in leg lengths a second.
const STARTS_WALKING: [f32; 2] = [0.1, 0.5];
const STARTS_RUNNING: [f32; 2] = [2.0, 2.7];
/// Mean number of planted feet in a brisk walk and in a slow jog.
const FEET_DOWN: [f32; 2] = [1.15, 1.0];
/// The frames to average that over: about one step.
const STEP_FRAMES: u8 = 18;
/// Velocities are compressed to v / sqrt(|v| + this), as warping can scale them: linear when slow, a square root when
/// fast.
const LINEAR_BELOW: f32 = 0.5;

/// The weighted feature vector of a frame or a query, quantised to bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features(pub [u8; Self::COUNT]);

impl Features {
    /// How many there are, with the padding that fills two SIMD registers.
    pub const COUNT: usize = 32;
    /// How many of them, from the first, are the feet's. The rest are the trajectory's.
    pub const FOOT_FEATURES: usize = 14;

    pub(crate) fn new(feet: &[FootState; 2], trajectory: &Trajectory, reversed: bool) -> Self {
        let compressed = |velocity: Vec3| velocity / sqrt(velocity.length() + LINEAR_BELOW);
        let horizontal = |velocity: Vec3, weight: f32| [velocity.x * weight, velocity.z * weight];
        let feet = feet.iter().flat_map(|foot| {
            let [position, velocity] = [foot.position * FOOT_POSITION, compressed(foot.velocity) * FOOT_VELOCITY];
            position.to_array().into_iter().chain(velocity.to_array()).chain([f32::from(foot.planted) * CONTACT])
        });
        let speed = trajectory.velocities[1].length();
        let gait = [STARTS_WALKING, STARTS_RUNNING].map(|[from, to]| smoothstep(inverse_lerp_clamped(from, to, speed)));
        let crouch = if trajectory.crouched { CROUCH } else { -CROUCH };
        let values = feet
            .chain(horizontal(compressed(trajectory.velocity), PRESENT_VELOCITY))
            .chain(trajectory.velocities.into_iter().flat_map(|later| horizontal(compressed(later), FUTURE_VELOCITY)))
            .chain(trajectory.facings.map(|facing| facing * FACING))
            .chain([
                gait[0] * GAIT,
                gait[1].max(gait[0] * trajectory.flight_weight) * GAIT,
                crouch,
                f32::from(reversed) * REVERSED,
            ]);
        let mut features = [0; Self::COUNT];
        features.iter_mut().zip(values).for_each(|(feature, value)| *feature = (value + 128.5) as u8);
        Self(features)
    }

    /// Squared Euclidean distance.
    #[inline(always)]
    pub fn distance(&self, other: &Self) -> u32 {
        let difference = |axis: usize| i32::from(i16::from(self.0[axis]) - i16::from(other.0[axis]));
        (0..Self::COUNT).map(|axis| difference(axis).wrapping_mul(difference(axis))).fold(0, i32::wrapping_add) as u32
    }
}

/// An ankle, relative to the root.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FootState {
    pub position: Vec3,
    pub velocity: Vec3,
    pub planted: bool,
}

impl FootState {
    pub fn of(track: &Track) -> [Self; 2] {
        [0, 1].map(|side| Self {
            position: track.ankle(side, 0.0),
            velocity: (track.ankle(side, 1.0) - track.ankle(side, -1.0)) * (0.5 * track.clip.rate),
            planted: track.contact(side, 0.0) > 0.0,
        })
    }
}

/// The root's future trajectory. Each velocity is in the root's local space at that time, so turning does not change
/// it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Trajectory {
    pub velocity: Vec3,
    /// At each of the [`HORIZONS`].
    pub velocities: [Vec3; 3],
    /// Yaw to the right at each horizon, in radians.
    pub facings: [f32; 3],
    pub crouched: bool,
    /// 0 for a gait with double support, 1 for one with a flight phase. Speed alone can't tell a slow jog from a walk.
    pub flight_weight: f32,
}

impl Trajectory {
    /// Extrapolates past the end of a clip at its last velocity.
    pub fn of(track: &Track) -> Self {
        let (mut time, mut facing, rate) = (0.5 * TURN_STEP, 0.0, track.clip.rate);
        let facings = HORIZONS.map(|horizon| {
            while time < horizon {
                (time, facing) = (time + TURN_STEP, facing + track.turn_rate(time * rate) * TURN_STEP);
            }
            facing
        });
        let velocities = HORIZONS.map(|horizon| track.velocity(horizon * rate));
        let feet_down = |frame: u8| (0..2).filter(|&side| track.contact(side, frame.into()) > 0.0).count() as f32;
        let mean_down = (0..STEP_FRAMES).map(feet_down).sum::<f32>() / f32::from(STEP_FRAMES);
        // Skip loops: an authored walk often has almost no double support, and its speed identifies it anyway.
        let flight_weight =
            if track.clip.loops { 0.0 } else { inverse_lerp_clamped(FEET_DOWN[0], FEET_DOWN[1], mean_down) };
        Self { velocity: track.velocity(0.0), velocities, facings, crouched: track.is_crouched(), flight_weight }
    }

    /// Yaws the velocities to the right by `angle`, keeping the facings.
    pub fn with_velocities_yawed(&self, angle: f32) -> Self {
        let yaw = Quat::from_rotation_y(angle);
        Self { velocity: yaw * self.velocity, velocities: self.velocities.map(|velocity| yaw * velocity), ..*self }
    }
}
