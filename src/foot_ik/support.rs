//! Support: the heights that one leg allows the pelvis, now and at its next landing or push-off.

use super::extension::ExtensionLimits;
use super::foot::{Foot, FootResult};
use super::frame::FootFrame;
use super::io::LegInput;
use super::rig::LegRig;
use crate::math::inverse_lerp_clamped;
use glam::Vec3;

/// The shortest planning horizon for the pelvis, in seconds. Acceleration goes as 1 / t², so a shorter one blows up.
pub(super) const MIN_HORIZON: f32 = 0.05;
/// How long before its clip lifts it a foot may leave the ground, in seconds, as a runner bounds uphill.
const EARLY_LIFT_OFF: f32 = 0.11;
/// A margin for landings that IK has shifted: ceiling = soft limit - this × the shift's horizontal length.
const LANDING_MARGIN: f32 = 0.15;

/// One leg, once its foot has been placed.
pub(super) struct Support<'a> {
    pub rig: &'a LegRig,
    pub input: &'a LegInput,
    pub foot: &'a Foot,
    pub result: FootResult,
}

/// The range of pelvis heights that one leg allows, as offsets from the animation.
#[derive(Clone, Copy)]
pub(super) struct HeightLimits {
    /// The height that keeps the clip's knee angle.
    pub neutral: f32,
    /// The height at which the leg gets to its soft extension limit.
    pub soft_limit: f32,
    /// The least height at which the knee is not in a squat.
    pub upright: f32,
    /// The hard limits: the leg fully folded, and straight on tiptoe.
    pub lowest: f32,
    pub highest: f32,
    pub is_planted: bool,
    /// Whether it has weight on it, or may have again at any moment.
    pub is_bearing: bool,
    pub next: Option<Deadline>,
}

/// The next landing or push-off. Heights are pelvis offsets, relative to where the root is now.
#[derive(Clone, Copy)]
pub(super) struct Deadline {
    pub time_left: f32,
    pub neutral: f32,
    pub ceiling: f32,
}

impl HeightLimits {
    /// Without the limits that keep its foot down.
    pub fn released(self) -> Self {
        Self { soft_limit: f32::MAX, highest: f32::MAX, next: None, is_bearing: false, ..self }
    }
}

impl Support<'_> {
    /// Whether it is planted, and its clip says that it is about to lift.
    pub fn is_pushing_off(&self) -> bool {
        self.foot.planted && self.input.forecast.is_some_and(|next| next.time_left < EARLY_LIFT_OFF)
    }

    /// The horizontal distance by which the hip is too far from a planted foot, even with the pelvis lowered into a
    /// lunge.
    pub fn overextension(&self, frame: &FootFrame, hip_offset: Vec3) -> Vec3 {
        let Self { rig, input, foot, .. } = self;
        if !foot.planted {
            return Vec3::ZERO;
        }
        ExtensionLimits::of(rig, &input.pose, frame.up, frame.config, 0.0)
            .horizontal_excess(hip_offset - foot.placement.offset())
            * input.weight
    }

    /// `hip_offset` is how far the pelvis's slide and tilt move the hip. `None` if the leg is not being solved.
    pub fn height_limits(&self, frame: &FootFrame, hip_offset: Vec3, flex: f32) -> Option<HeightLimits> {
        let Self { rig, input, foot, result } = self;
        let extension = ExtensionLimits::of(rig, &input.pose, frame.up, frame.config, flex);
        let next = result.ending.map(|(ending, offset)| {
            let expected = input.pose.hip - frame.root.position - ending.ankle;
            // With no forecast, blend from the predicted push-off pose to the current one as it nears.
            let is_guess = foot.planted && input.forecast.is_none();
            let trust =
                if is_guess { inverse_lerp_clamped(MIN_HORIZON, 4.0 * MIN_HORIZON, ending.time_left) } else { 1.0 };
            let extension = extension.with_span((input.pose.hip - input.pose.ankle).lerp(expected, trust));
            let change = hip_offset - offset * input.weight;
            let margin = if foot.planted { 0.0 } else { LANDING_MARGIN * frame.horizontal(change).length() };
            Deadline {
                time_left: ending.time_left,
                neutral: extension.room_to_animated(change),
                ceiling: extension.room_to_soft_limit(change) - margin,
            }
        });
        let change = hip_offset - foot.placement.offset() * input.weight;
        (input.weight > 0.0).then(|| HeightLimits {
            neutral: extension.room_to_animated(change),
            upright: extension.room_to_stand(change),
            soft_limit: extension.room_to_soft_limit(change),
            lowest: -extension.room_down(change) - foot.spare,
            highest: extension.room_to_hard_limit(change) + foot.tiptoe * (1.0 - foot.swing_weight),
            is_planted: foot.planted,
            is_bearing: foot.planted || result.ending.is_none() || result.may_skid,
            next,
        })
    }
}
