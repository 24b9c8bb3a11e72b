//! The limb solve: two-bone IK to the placed foot, and moving the foot when the leg can't extend or fold that far.

use super::extension::ExtensionLimits;
use super::foot::Foot;
use super::rig::LegRig;
use super::tiptoe::raise_heel;
use crate::math::{flatten, inverse_lerp_clamped, lerp, signed_angle, sqrt};
use crate::two_bone::{Goal, Limb, Solution, solve_unchecked};
use glam::{Quat, Vec3};

/// Between these cosines of the angle at the hip, from the animated ankle to its target, the pre-rotation in [`solve`]
/// blends in.
const PRE_ROTATION_START_COS: f32 = 0.8;
const PRE_ROTATION_FULL_COS: f32 = 0.4;
/// The width of the soft limit on extension, in leg lengths, so that the knee does not pop as it straightens.
const SOFT_LIMIT_WIDTH: f32 = 0.03;

/// The ankle offset and foot rotation that bring a target within the leg's extension limits. `change` is what IK has
/// added to the ankle-to-hip vector, and `sole` runs from the ankle to heel and toe.
///
/// A foot on its toe raises its heel. Any other moves straight up or down, so that it neither slides nor cuts a riser.
pub(super) fn limit_extension(
    extension: &ExtensionLimits,
    rig: &LegRig,
    foot: &Foot,
    up: Vec3,
    change: Vec3,
    sole: [Vec3; 2],
) -> (Vec3, Quat) {
    // The soft zone shrinks with `change`, so that a pose which IK has not altered is left alone.
    let easing = (SOFT_LIMIT_WIDTH * rig.length).min(0.5 * change.length());
    let soft = |excess: f32| {
        if excess.abs() < easing { (excess + easing) * (excess + easing) / (4.0 * easing) } else { excess.max(0.0) }
    };
    let too_far = soft(-extension.room_to_soft_limit(change));
    if too_far == 0.0 {
        let drop = soft(extension.overfolded(change));
        return (
            up * -(drop * foot.spare / sqrt(drop * drop + foot.spare * foot.spare).max(f32::MIN_POSITIVE)),
            Quat::IDENTITY,
        );
    }
    let (heel_rise, pitch) = raise_heel(up, sole, too_far.min(foot.tiptoe) * (1.0 - foot.swing_weight));
    let lift = lerp(
        -extension.room_to_hard_limit(change - heel_rise).min(0.0),
        (too_far - heel_rise.dot(up)).max(0.0),
        foot.swing_weight,
    );
    (heel_rise + up * lift, pitch)
}

/// For a far target the leg is first rotated about the knee's hinge axis: the shortest arc would twist the knee out of
/// its plane.
pub(super) fn solve(limb: &Limb, goal: &Goal) -> Solution {
    let (from, to) = (limb.end - limb.root, goal.target - limb.root);
    let weight = inverse_lerp_clamped(
        PRE_ROTATION_START_COS,
        PRE_ROTATION_FULL_COS,
        from.normalize_or_zero().dot(to.normalize_or_zero()),
    );
    let Some(hinge) = (weight > 0.0).then(|| limb.hinge.try_normalize()).flatten() else {
        return solve_unchecked(limb, goal);
    };
    let turn = Quat::from_axis_angle(hinge, weight * signed_angle(flatten(from, hinge), flatten(to, hinge), hinge));
    let turned = Limb { mid: limb.root + turn * (limb.mid - limb.root), end: limb.root + turn * from, ..*limb };
    let solved = solve_unchecked(&turned, goal);
    Solution { upper: solved.upper * turn, lower: solved.lower * turn, ..solved }
}
