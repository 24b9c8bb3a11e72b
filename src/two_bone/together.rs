//! Four limbs at a time, in SIMD lanes. It is the same method as for one, without its special cases.

use super::limb::{Goal, Limb, Solution, solve};
use crate::config::settings::MAX_MAGNITUDE;
use crate::error::Error;
use crate::math::floats::sqrt_each;
use crate::math::lanes::Lanes;
use glam::{Quat, Vec3, Vec4};

/// Solves four limbs with SIMD, in about a quarter of the time. Results match [`solve`] except for rounding. A limb
/// with a pole, or with no hinge, falls back to [`solve`].
#[inline]
pub fn solve_together(limbs: &[Limb; 4], goals: &[Goal; 4]) -> Result<[Solution; 4], Error> {
    let of_limbs =
        |part: fn(&Limb) -> Vec3| Lanes::gather([part(&limbs[0]), part(&limbs[1]), part(&limbs[2]), part(&limbs[3])]);
    let of_goals =
        |part: fn(&Goal) -> f32| Vec4::new(part(&goals[0]), part(&goals[1]), part(&goals[2]), part(&goals[3]));
    let (root, mid, end, hinge) =
        (of_limbs(|it| it.root), of_limbs(|it| it.mid), of_limbs(|it| it.end), of_limbs(|it| it.hinge));
    let target = Lanes::gather([goals[0].target, goals[1].target, goals[2].target, goals[3].target]);
    let (weight, softness) = (of_goals(|it| it.weight), of_goals(|it| it.softness));
    let size = root.l1_norm() + mid.l1_norm() + end.l1_norm() + hinge.l1_norm() + target.l1_norm();
    let is_fraction = |value: Vec4| value.cmpge(Vec4::ZERO) & value.cmple(Vec4::ONE);
    let is_valid = size.cmple(Vec4::splat(MAX_MAGNITUDE)) & is_fraction(weight) & is_fraction(softness);

    let (upper_bone, lower_bone, span, shift) = (mid - root, end - mid, end - root, (target - end) * weight);
    let (length, hinge) = (upper_bone.length() + lower_bone.length(), hinge * hinge.length().recip());
    let gain = squared_gain(span, shift, length, softness);

    // The bend, with angles as the sines and cosines of their halves.
    let [upper, lower] = [upper_bone, lower_bone].map(|bone| bone - hinge * bone.dot(hinge));
    let lengths = upper.length() * lower.length();
    let (cos_before, before) = (Vec4::ONE + upper.dot(lower) / lengths, upper.cross(lower).dot(hinge) / lengths);
    let half_size = sqrt_each(cos_before * cos_before + before * before);
    let (cos_before, before) = (cos_before / half_size, before / half_size);
    let after = clamped_sqrt(before * before - gain / (4.0 * lengths)).min(Vec4::ONE);
    let cos_after = clamped_sqrt(Vec4::ONE - after * after);
    let bend = Quats(hinge * (after * cos_before - cos_after * before), cos_after * cos_before + after * before);

    let (from, to) = (upper_bone + lower_bone + bend.displacement(lower_bone), span + shift);
    let spans = sqrt_each(from.dot(from) * to.dot(to));
    let (axis, real) = (from.cross(to - from), spans + from.dot(to));
    let scale = sqrt_each(axis.dot(axis) + real * real).recip();
    let upper = Quats(axis * scale, real * scale);
    let lower =
        Quats(bend.0 * upper.1 + upper.0 * bend.1 + upper.0.cross(bend.0), upper.1 * bend.1 - upper.0.dot(bend.0));
    let mid_moves = upper.displacement(upper_bone);
    let (mid, end) = (mid + mid_moves, end + mid_moves + lower.displacement(lower_bone));
    let reached = (end - target).dot(end - target).cmple(1e-6 * length * length).bitmask();

    // Each test fails for a NaN.
    let is_bent = before.cmpge(Vec4::ZERO) & half_size.cmpgt(Vec4::splat(0.01)) & lengths.cmpgt(Vec4::splat(1e-12));
    let is_swung = real.cmpgt(0.1 * spans) & spans.cmpgt(Vec4::splat(1e-12)) & spans.cmplt(Vec4::splat(1e12));
    let has_hinge = (hinge.dot(hinge) - 1.0).abs().cmplt(Vec4::splat(1e-5));
    let fast_lanes = (is_valid & is_bent & is_swung & has_hinge & shift.l1_norm().cmpgt(Vec4::ZERO)).bitmask();
    let mut solutions = [0, 1, 2, 3].map(|lane| Solution {
        upper: upper.lane(lane),
        lower: lower.lane(lane),
        mid: mid.lane(lane),
        end: end.lane(lane),
        reached: reached >> lane & 1 != 0,
    });
    for lane in (0..4).filter(|&lane| fast_lanes >> lane & 1 == 0 || goals[lane].pole.is_some()) {
        solutions[lane] = solve(&limbs[lane], &goals[lane])?;
    }
    Ok(solutions)
}

/// Four unit quaternions: their vector parts, and their real parts.
#[derive(Clone, Copy)]
struct Quats(Lanes, Vec4);

impl Quats {
    /// How far each rotation moves the tip of its vector: 2 (w (u × v) + u × (u × v)).
    #[inline(always)]
    fn displacement(&self, vectors: Lanes) -> Lanes {
        let across = self.0.cross(vectors + vectors);
        across * self.1 + self.0.cross(across)
    }

    #[inline(always)]
    fn lane(&self, lane: usize) -> Quat {
        Quat::from_vec4(self.0.lane(lane).extend(self.1[lane]))
    }
}

#[inline(always)]
fn clamped_sqrt(squares: Vec4) -> Vec4 {
    sqrt_each(squares.max(Vec4::ZERO))
}

#[inline(always)]
fn squared_gain(span: Lanes, shift: Lanes, length: Vec4, softness: Vec4) -> Vec4 {
    let gain = shift.dot(span + span + shift);
    let may_ease = gain.cmpgt(Vec4::ZERO) & softness.cmpgt(Vec4::ZERO);
    if !may_ease.any() {
        return gain;
    }
    let (now, wanted) = (span.length(), (span + shift).length());
    let soft_from = now.max(length * (Vec4::ONE - softness));
    let (over, room) = (wanted - soft_from, (length - soft_from).max(Vec4::ZERO));
    let eased = soft_from + over * room / sqrt_each(room * room + over * over).max(Vec4::splat(f32::MIN_POSITIVE));
    Vec4::select(may_ease & over.cmpgt(Vec4::ZERO), (eased - now) * (eased + now), gain)
}
