//! Leg: two-bone IK to the placed foot, and moving the foot when it is out of reach.

use super::foot::Foot;
use super::reach::Reach;
use super::rig::LegRig;
use super::tiptoe::raise_heel;
use crate::math::{flatten, inverse_lerp_clamped, lerp, signed_angle, sqrt};
use crate::two_bone::{Goal, Limb, Solution, solve_unchecked};
use glam::{Quat, Vec3};

/// Between these cosines of the angle from the animated ankle to its target, the pre-rotation in [`solve`] blends in.
const FAR_SWING: [f32; 2] = [0.8, 0.4];
/// The width of the soft limit on reach, in leg lengths, so that the knee does not pop as it straightens.
const EASING: f32 = 0.03;

/// The ankle offset and foot rotation that bring an unreachable target within reach. `change` is what IK has added to
/// the ankle-to-hip vector, and `sole` runs from the ankle to heel and toe.
///
/// A foot on its toe raises its heel. Any other moves straight up or down, so that it neither slides nor cuts a riser.
pub(super) fn give(reach: &Reach, rig: &LegRig, foot: &Foot, up: Vec3, change: Vec3, sole: [Vec3; 2]) -> (Vec3, Quat) {
    // With nothing changed there is nothing to ease into.
    let easing = (EASING * rig.length).min(0.5 * change.length());
    let soft = |excess: f32| {
        if excess.abs() < easing { (excess + easing) * (excess + easing) / (4.0 * easing) } else { excess.max(0.0) }
    };
    let too_far = soft(-reach.room_up(change));
    if too_far == 0.0 {
        let drop = soft(reach.overfolded(change));
        return (
            up * -(drop * foot.spare / sqrt(drop * drop + foot.spare * foot.spare).max(f32::MIN_POSITIVE)),
            Quat::IDENTITY,
        );
    }
    let (heel_rise, pitch) = raise_heel(up, sole, too_far.min(foot.tiptoe) * (1.0 - foot.aloft));
    let lift =
        lerp(-reach.room_when_taut(change - heel_rise).min(0.0), (too_far - heel_rise.dot(up)).max(0.0), foot.aloft);
    (heel_rise + up * lift, pitch)
}

/// For a far target the leg is first rotated about the knee's hinge axis: the shortest arc would twist the knee out of
/// its plane.
pub(super) fn solve(limb: &Limb, goal: &Goal) -> Solution {
    let (from, to) = (limb.end - limb.root, goal.target - limb.root);
    let share = inverse_lerp_clamped(FAR_SWING[0], FAR_SWING[1], from.normalize_or_zero().dot(to.normalize_or_zero()));
    let Some(hinge) = (share > 0.0).then(|| limb.hinge.try_normalize()).flatten() else {
        return solve_unchecked(limb, goal);
    };
    let turn = Quat::from_axis_angle(hinge, share * signed_angle(flatten(from, hinge), flatten(to, hinge), hinge));
    let turned = Limb { mid: limb.root + turn * (limb.mid - limb.root), end: limb.root + turn * from, ..*limb };
    let solved = solve_unchecked(&turned, goal);
    Solution { upper: solved.upper * turn, lower: solved.lower * turn, ..solved }
}
