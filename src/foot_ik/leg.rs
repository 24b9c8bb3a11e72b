//! Bending a leg to its foot.

use crate::math::{flatten, share_between, signed_angle};
use crate::two_bone::{Goal, Limb, Solution, solve_unchecked};
use glam::Quat;

/// The cosines of the swings over which a leg comes to turn about its hinge first.
const FAR_SWING: [f32; 2] = [0.8, 0.4];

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
