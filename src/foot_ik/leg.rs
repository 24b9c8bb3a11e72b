//! Leg: bending it to its foot, and what gives when it can't.

use super::foot::Foot;
use super::reach::Reach;
use super::rig::LegRig;
use super::tiptoe::raise_heel;
use crate::math::{flatten, lerp, share_between, signed_angle, sqrt};
use crate::two_bone::{Goal, Limb, Solution, solve_unchecked};
use glam::{Quat, Vec3};

/// The cosines of the swings over which a leg comes to turn about its hinge first.
const FAR_SWING: [f32; 2] = [0.8, 0.4];
/// How far before a limit a foot starts to give way, in leg lengths, so that the knee eases into it.
const EASING: f32 = 0.03;

/// What is added to a foot that its leg can't serve: to the ankle, and to its rotation. `change` is what has been added
/// to the span from ankle to hip, and `sole` runs from the ankle to heel and toe.
///
/// A foot that is on its toe raises its heel. Any other gives way straight up or down, so that it neither slides nor
/// cuts a riser.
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

/// A leg that must swing far does so about its hinge, as the shortest way round would twist the knee out of its plane.
pub(super) fn solve(limb: &Limb, goal: &Goal) -> Solution {
    let (from, to) = (limb.end - limb.root, goal.target - limb.root);
    let share = share_between(FAR_SWING[0], FAR_SWING[1], from.normalize_or_zero().dot(to.normalize_or_zero()));
    let Some(hinge) = (share > 0.0).then(|| limb.hinge.try_normalize()).flatten() else {
        return solve_unchecked(limb, goal);
    };
    let turn = Quat::from_axis_angle(hinge, share * signed_angle(flatten(from, hinge), flatten(to, hinge), hinge));
    let turned = Limb { mid: limb.root + turn * (limb.mid - limb.root), end: limb.root + turn * from, ..*limb };
    let solved = solve_unchecked(&turned, goal);
    Solution { upper: solved.upper * turn, lower: solved.lower * turn, ..solved }
}
