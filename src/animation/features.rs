//! What motion matching compares: the feet now, and the root's trajectory ahead.

use super::track::Track;
use crate::math::smoothing::ease;
use crate::math::{inverse_lerp_clamped, sqrt};
use glam::{Quat, Vec3};

/// The times ahead at which trajectories are compared, in seconds. A game's character has settled by the last.
pub(crate) const HORIZONS: [f32; 3] = [0.2, 0.4, 0.7];
/// The step that a clip's turn is integrated by. It divides each horizon.
const TURN_STEP: f32 = 0.1;

// Weights, as the steps of a feature for one unit. They are fixed, and not normalised by a set's variance, which four loops
// would not give. Each makes a difference that is plain to see cost about 15 steps.
/// For a quarter of a leg.
const FOOT_POSITION: f32 = 60.0;
/// For a walker's foot that swings, against one that stands.
const FOOT_VELOCITY: f32 = 10.0;
const CONTACT: f32 = 18.0;
/// For 25 degrees at a walk. The present velocity counts for less, as warping makes up for it.
const FUTURE_VELOCITY: f32 = 30.0;
const PRESENT_VELOCITY: f32 = 20.0;
/// For half a radian.
const FACING: f32 = 30.0;
/// These outweigh any pose: warping can't make a walk of a stand, a run of a walk, or either of a crouch.
const GAIT: f32 = 90.0;
const CROUCH: f32 = 127.0;
/// A clip that was made going backward wins over one that is played backward.
const REVERSED: f32 = 20.0;

/// The speeds, in leg lengths a second, over which a stand becomes a walk, and a walk a run (at a Froude number of a half).
const STARTS_WALKING: [f32; 2] = [0.1, 0.5];
const STARTS_RUNNING: [f32; 2] = [2.0, 2.7];
/// The mean count of feet on the ground in a brisk walk and in a slow jog, and the frames of a step to take it over.
const FEET_DOWN: [f32; 2] = [1.15, 1.0];
const STEP_FRAMES: u8 = 18;
/// Velocities are compared by about their square roots, as warping scales them. Under this speed that turns linear.
const LINEAR_BELOW: f32 = 0.5;

/// A frame or a query, as weighted features of a byte each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features(pub [u8; Self::COUNT]);

impl Features {
    /// How many there are, with the padding that fills two SIMD registers.
    pub const COUNT: usize = 32;
    /// How many of them, from the first, are the feet's. The rest are the trajectory's.
    pub const OF_FEET: usize = 14;

    pub(crate) fn new(feet: &[FootState; 2], trajectory: &Trajectory, reversed: bool) -> Self {
        let compressed = |velocity: Vec3| velocity / sqrt(velocity.length() + LINEAR_BELOW);
        let level = |velocity: Vec3, weight: f32| [velocity.x * weight, velocity.z * weight];
        let feet = feet.iter().flat_map(|foot| {
            let [position, velocity] = [foot.position * FOOT_POSITION, compressed(foot.velocity) * FOOT_VELOCITY];
            position.to_array().into_iter().chain(velocity.to_array()).chain([f32::from(foot.planted) * CONTACT])
        });
        let speed = trajectory.velocities[1].length();
        let gait = [STARTS_WALKING, STARTS_RUNNING].map(|[from, to]| ease(inverse_lerp_clamped(from, to, speed)));
        let crouch = if trajectory.crouched { CROUCH } else { -CROUCH };
        let values = feet
            .chain(level(compressed(trajectory.velocity), PRESENT_VELOCITY))
            .chain(trajectory.velocities.into_iter().flat_map(|later| level(compressed(later), FUTURE_VELOCITY)))
            .chain(trajectory.facings.map(|facing| facing * FACING))
            .chain([
                gait[0] * GAIT,
                gait[1].max(gait[0] * trajectory.bounce) * GAIT,
                crouch,
                f32::from(reversed) * REVERSED,
            ]);
        let mut features = [0; Self::COUNT];
        features.iter_mut().zip(values).for_each(|(feature, value)| *feature = (value + 128.5) as u8);
        Self(features)
    }

    /// The sum of the squares of the differences.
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

/// Where a root is going. Each velocity is in the root's own directions at that time, so a turn leaves it as it is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Trajectory {
    pub velocity: Vec3,
    /// At each of the [`HORIZONS`].
    pub velocities: [Vec3; 3],
    /// How far it has turned to the right by then.
    pub facings: [f32; 3],
    pub crouched: bool,
    /// From 0, a gait with both feet down between steps, to 1, one with neither. A jog can be as slow as a walk.
    pub bounce: f32,
}

impl Trajectory {
    /// Past the end of a clip, its last velocity goes on.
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
        // An authored walk often has only a moment with both feet down, and is at a walk's speed anyway.
        let bounce = if track.clip.loops { 0.0 } else { inverse_lerp_clamped(FEET_DOWN[0], FEET_DOWN[1], mean_down) };
        Self { velocity: track.velocity(0.0), velocities, facings, crouched: track.is_crouched(), bounce }
    }

    /// The same facings, with the travel turned to the right by `angle`.
    pub fn with_travel_turned(&self, angle: f32) -> Self {
        let yaw = Quat::from_rotation_y(angle);
        Self { velocity: yaw * self.velocity, velocities: self.velocities.map(|velocity| yaw * velocity), ..*self }
    }
}
