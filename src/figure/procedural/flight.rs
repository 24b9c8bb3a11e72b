//! The two ends of a jump: the legs' push off the floor, and bracing for what is ahead. Lengths are in leg lengths.

use crate::figure::frame::{DrawnInput, FigureFrame};
use crate::figure::joints::Joints;
use crate::figure::rig::FigureRig;
use crate::frame::modes::Mode;
use crate::math::smoothing::{Spring, smoothstep};
use crate::math::{flatten, inverse_lerp_clamped, sqrt};
use crate::query::{CheckedWorld, Probe};
use glam::Vec3;

/// The range of root rise over which a foot is released from the floor: for the leading foot, then the push-off foot.
const RELEASE_HEIGHTS: [[f32; 2]; 2] = [[0.1, 0.6], [0.3, 1.0]];
/// The furthest that a foot in mid-swing drops to the floor to push off.
const MAX_FOOT_DROP: f32 = 0.12;
/// The largest leg extension in a push-off.
const MAX_EXTENSION: f32 = 0.99;
/// The bracing rays' length = max(forward speed × this time in seconds, `MIN_PROBE_LENGTH`).
const LOOK_AHEAD: f32 = 0.3;
const MIN_PROBE_LENGTH: f32 = 1.0;
/// The half-life of the bracing weight, in seconds.
const HALF_LIFE: f32 = 0.05;
/// The most `normal · up` of something to brace for. Anything flatter is landed on.
const MAX_WALL_NORMAL_UP: f32 = 0.7;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Flight {
    /// How far the root has risen since it left the floor. It is `None` once it falls, and after a move.
    risen: Option<f32>,
    bracing: Spring<f32>,
}

impl Flight {
    pub fn advance(&mut self, rig: &FigureRig, input: &DrawnInput, queries: &CheckedWorld, dt: f32) {
        let (up, is_in_the_air) = (input.root.rotation * rig.axes.up(), input.mode == Mode::Air);
        let rise = input.velocity.dot(up) * dt / rig.leg_length();
        self.risen = match input.mode {
            Mode::Ground => Some(0.0),
            _ => self.risen.filter(|_| is_in_the_air && rise > 0.0).map(|risen| risen + rise),
        };
        let forward = input.root.rotation * rig.axes.forward();
        let speed = flatten(input.velocity, up).dot(forward);
        let is_ahead = |height: f32| {
            let range = (MIN_PROBE_LENGTH * rig.leg_length()).max(speed * LOOK_AHEAD);
            let hit = queries.ray(Probe::Hand, input.root.position + up * height, forward, range);
            hit.is_some_and(|hit| hit.normal.dot(up) < MAX_WALL_NORMAL_UP)
        };
        let heights = [0.3 * rig.leg_length(), rig.rest.shoulders().dot(rig.axes.up())];
        let braces = is_in_the_air && speed >= 0.0 && heights.into_iter().any(is_ahead);
        self.bracing.step(f32::from(braces), HALF_LIFE, dt);
    }

    pub fn bracing(&self) -> f32 {
        self.bracing.value.clamp(0.0, 1.0)
    }

    /// How far to lower an `ankle` from its posed position, so that it stays on the floor as the leg straightens.
    pub(in crate::figure) fn push_off_drop(
        &self,
        frame: &FigureFrame,
        joints: &Joints,
        side: usize,
        ankle: Vec3,
        leading: f32,
    ) -> f32 {
        let (Some(risen), rig) = (self.risen, frame.rig) else { return 0.0 };
        let ([begins, ends], [hip, _, at_rest]) =
            (RELEASE_HEIGHTS[usize::from(leading != side as f32)], rig.legs[side].joints);
        let lift = (ankle - frame.input.root.position).dot(frame.up()) - rig.rest[at_rest].position.dot(rig.axes.up());
        let to_floor = risen.min(begins) * rig.leg_length() + lift.clamp(0.0, MAX_FOOT_DROP * rig.leg_length());
        // A smooth minimum of the two distances, as a knee that locks would snap.
        let slack = (MAX_EXTENSION * rig.leg_length() - ankle.distance(joints[hip].position)).max(0.0);
        slack * to_floor / sqrt(slack * slack + to_floor * to_floor).max(f32::EPSILON)
            * smoothstep(inverse_lerp_clamped(ends, begins, risen))
    }
}
