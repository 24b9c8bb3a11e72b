//! The two ends of a jump: the legs' push off the floor, and bracing for what is ahead. Lengths are in leg lengths.

use crate::figure::frame::{DrawnInput, FigureFrame};
use crate::figure::joints::Joints;
use crate::figure::rig::FigureRig;
use crate::frame::modes::Mode;
use crate::math::smoothing::{Spring, ease};
use crate::math::{flatten, inverse_lerp_clamped, sqrt};
use crate::query::{Probe, Scout};
use glam::Vec3;

/// The heights that the root has risen by as a foot begins to leave the floor, and as it has caught up: for the foot that
/// leads, and for the one that pushes.
const LEAVES: [[f32; 2]; 2] = [[0.1, 0.6], [0.3, 1.0]];
/// The furthest that a runner's foot comes down, to push off between two steps.
const MAX_STAMP: f32 = 0.12;
/// The straightest that a leg pushes to.
const STRAIGHT: f32 = 0.99;
/// It braces for what it would meet within this many seconds, or within this distance.
const LOOK_AHEAD: f32 = 0.3;
const ARMS_LENGTH: f32 = 1.0;
/// The half-life of that, in seconds.
const HALF_LIFE: f32 = 0.05;
/// The most `normal · up` of something to brace for. Anything flatter is landed on.
const STEEP: f32 = 0.7;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Flight {
    /// How far the root has risen since it left the floor. It is `None` once it falls, and after a move.
    risen: Option<f32>,
    bracing: Spring<f32>,
}

impl Flight {
    pub fn advance(&mut self, rig: &FigureRig, input: &DrawnInput, scout: &Scout, dt: f32) {
        let (up, is_in_the_air) = (input.root.rotation * rig.axes.up(), input.mode == Mode::Air);
        let rise = input.velocity.dot(up) * dt / rig.leg_length();
        self.risen = match input.mode {
            Mode::Ground => Some(0.0),
            _ => self.risen.filter(|_| is_in_the_air && rise > 0.0).map(|risen| risen + rise),
        };
        let forward = input.root.rotation * rig.axes.forward();
        let speed = flatten(input.velocity, up).dot(forward);
        let is_ahead = |height: f32| {
            let range = (ARMS_LENGTH * rig.leg_length()).max(speed * LOOK_AHEAD);
            let hit = scout.ray(Probe::Hand, input.root.position + up * height, forward, range);
            hit.is_some_and(|hit| hit.normal.dot(up) < STEEP)
        };
        let heights = [0.3 * rig.leg_length(), rig.rest.shoulders().dot(rig.axes.up())];
        let braces = is_in_the_air && speed >= 0.0 && heights.into_iter().any(is_ahead);
        self.bracing.step(f32::from(braces), HALF_LIFE, dt);
    }

    pub fn bracing(&self) -> f32 {
        self.bracing.value.clamp(0.0, 1.0)
    }

    /// How far under its place in the pose an `ankle` is left, to stay on the floor as the leg straightens.
    pub(in crate::figure) fn push(
        &self,
        frame: &FigureFrame,
        joints: &Joints,
        side: usize,
        ankle: Vec3,
        leading: f32,
    ) -> f32 {
        let (Some(risen), rig) = (self.risen, frame.rig) else { return 0.0 };
        let ([begins, ends], [hip, _, at_rest]) = (LEAVES[usize::from(leading != side as f32)], rig.legs[side].joints);
        let lift = (ankle - frame.input.root.position).dot(frame.up()) - rig.rest[at_rest].position.dot(rig.axes.up());
        let to_floor = risen.min(begins) * rig.leg_length() + lift.clamp(0.0, MAX_STAMP * rig.leg_length());
        // It eases into its last stretch, as a knee that locks would snap.
        let room = (STRAIGHT * rig.leg_length() - ankle.distance(joints[hip].position)).max(0.0);
        room * to_floor / sqrt(room * room + to_floor * to_floor).max(f32::EPSILON)
            * ease(inverse_lerp_clamped(ends, begins, risen))
    }
}
