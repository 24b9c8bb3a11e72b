//! The drawn root: it trails the capsule on a spring, to smooth dead stops and snap turns.

use super::basis::Basis;
use super::io::FigureInput;
use super::rig::FigureRig;
use crate::body::space::Pose;
use crate::frame::modes::Mode;
use crate::math::smoothing::{Spring, approach, decay, spring_lag};
use crate::math::{degrees, flatten, signed_angle};
use glam::Vec3;

/// The half-lives of the position and of the heading, in seconds.
const HALF_LIFE: f32 = 0.05;
const TURN_HALF_LIFE: f32 = 0.07;
/// The largest lag at a steady speed, and the hard clamp (0.3 m on a person), in leg lengths.
const STEADY_LAG: f32 = 0.3;
const MAX_LAG: f32 = 0.35;
const MAX_TURN_LAG: f32 = degrees(120.0);
/// How long it takes to catch up when a move starts, in seconds.
const CATCH_UP_TIME: f32 = 0.25;
/// The half-life of the platform velocity estimate, in seconds.
const CARRIER_HALF_LIFE: f32 = 0.04;
/// A root that is this many leg lengths from its predicted position has teleported.
const TELEPORT_DISTANCE: f32 = 1.5;

/// Vectors are horizontal, in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct DrawnRoot {
    /// The capsule's root, and its velocity relative to its platform, on the last frame.
    pub last_root: Pose,
    pub last_velocity: Vec3,
    /// Estimated platform velocity: the root motion that the input velocity does not explain. It is followed with no
    /// lag.
    pub carrier: Vec3,
    /// The drawn root's offset from the capsule's, and its velocity relative to the platform.
    pub offset: Vec3,
    pub velocity: Vec3,
    /// Its yaw to the right of the capsule's heading, in radians, and its absolute yaw rate.
    pub angle: f32,
    pub turn_rate: f32,
    /// The ground's gradient, which keeps the lagging root on a slope's surface.
    pub grade: Vec3,
    /// The rate of change of the capsule's speed over the last frame.
    pub acceleration: f32,
    /// The weight of the lag: 1 on the ground and in the air, and 0 in a move, whose holds are placed for the capsule.
    pub trailing: f32,
}

impl DrawnRoot {
    pub fn new(rig: &FigureRig, input: &FigureInput) -> Self {
        let velocity = flatten(input.velocity, input.root.rotation * rig.axes.up());
        Self { last_root: input.root, last_velocity: velocity, velocity, ..Self::default() }
    }

    pub fn advance(&mut self, rig: &FigureRig, input: &FigureInput, grade: Vec3, dt: f32) {
        let (basis, length) = (Basis::new(&rig.axes, input.root.rotation), rig.leg_length());
        let velocity = flatten(input.velocity, basis.up);
        let moved = flatten(input.root.position - self.last_root.position, basis.up);
        let unexplained = moved - (self.carrier + velocity.midpoint(self.last_velocity)) * dt;
        if unexplained.length() > TELEPORT_DISTANCE * length {
            *self = Self::new(rig, input);
            return;
        }
        self.carrier += unexplained * (decay(CARRIER_HALF_LIFE, dt) / dt);
        self.grade = self.grade.lerp(grade, decay(HALF_LIFE, dt));
        self.trailing =
            approach(self.trailing, f32::from(matches!(input.mode, Mode::Ground | Mode::Air)), dt / CATCH_UP_TIME);

        let speed = velocity.length().max(self.velocity.length());
        let half_life = HALF_LIFE / (speed * spring_lag(HALF_LIFE) / (STEADY_LAG * length)).max(1.0);
        let offset = flatten(self.offset, basis.up);
        let (offset, drawn_velocity) = self.trail((offset, self.velocity), moved / dt - self.carrier, half_life, dt);
        (self.offset, self.velocity) = (offset.clamp_length_max(MAX_LAG * length), flatten(drawn_velocity, basis.up));

        let last_forward = flatten(self.last_root.rotation * rig.axes.forward(), basis.up);
        let turned = signed_angle(last_forward, basis.forward, basis.forward.cross(basis.right));
        let (angle, turn_rate) = self.trail((self.angle, self.turn_rate), turned / dt, TURN_HALF_LIFE, dt);
        (self.angle, self.turn_rate) = (angle.clamp(-MAX_TURN_LAG, MAX_TURN_LAG), turn_rate);
        self.acceleration = (velocity.length() - self.last_velocity.length()) / dt;
        (self.last_root, self.last_velocity) = (input.root, velocity);
    }

    /// One exact step of a spring whose goal moves at `goal_velocity`. The state is
    /// `(offset from the goal, absolute velocity)`.
    fn trail<T>(&self, (offset, velocity): (T, T), goal_velocity: T, half_life: f32, dt: f32) -> (T, T)
    where
        T: Copy + Default + core::ops::Add<Output = T> + core::ops::Sub<Output = T> + core::ops::Mul<f32, Output = T>,
    {
        let mut spring =
            Spring { value: offset, velocity: (velocity - goal_velocity) * f32::from(self.trailing > 0.0) };
        spring.step(goal_velocity * (-spring_lag(half_life) * self.trailing), half_life, dt);
        (spring.value, spring.velocity + goal_velocity)
    }

    /// `input`, moved to the drawn root.
    pub fn apply(&self, rig: &FigureRig, input: &FigureInput) -> FigureInput {
        let (root, basis) = (input.root, Basis::new(&rig.axes, input.root.rotation));
        FigureInput {
            root: Pose::new(
                root.position + self.offset + basis.up * self.grade.dot(self.offset),
                (basis.yaw(self.angle) * root.rotation).normalize(),
            ),
            velocity: self.velocity + basis.up * input.velocity.dot(basis.up),
            remaining_angle: input.remaining_angle - self.angle,
            ..*input
        }
    }
}
