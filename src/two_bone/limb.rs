//! The scalar two-bone IK solve.

use crate::config::settings::{FRACTION, Finite, record};
use crate::error::Error;
use crate::math::{arc, flatten, heading, inverse_lerp_clamped, signed_angle, sqrt};
use core::f32::consts::{FRAC_PI_2, PI};
use glam::{Quat, Vec2, Vec3};

/// The sine of half the bend angle past which the pose, and not the given hinge, decides which way the limb folds.
const CLEARLY_BENT: f32 = 0.13;

record! {
    /// A limb as the animation posed it.
    pub struct Limb in "limb" {
        /// The hip or shoulder.
        root: Vec3 = Vec3::ZERO, with_root(impl Into<Vec3>), Finite;
        /// The knee or elbow.
        mid: Vec3 = Vec3::ZERO, with_mid(impl Into<Vec3>), Finite;
        /// The ankle or wrist.
        end: Vec3 = Vec3::ZERO, with_end(impl Into<Vec3>), Finite;
        /// The axis that the middle joint folds about: `(mid - root) × (end - mid)` when it is bent. With zero it is
        /// taken from the pose, which a straight limb can't give.
        hinge: Vec3 = Vec3::ZERO, with_hinge(impl Into<Vec3>), Finite;
    }
}

impl Limb {
    /// A limb from its three joints.
    pub fn new(root: impl Into<Vec3>, mid: impl Into<Vec3>, end: impl Into<Vec3>) -> Self {
        Self { root: root.into(), mid: mid.into(), end: end.into(), hinge: Vec3::ZERO }
    }
}

record! {
    /// Where a limb should reach.
    pub struct Goal in "goal" {
        /// Where its end should be.
        target: Vec3 = Vec3::ZERO, with_target(impl Into<Vec3>), Finite;
        /// The pole target: a point for the middle joint to aim at. With `None` it keeps the animation's direction.
        pole: Option<Vec3> = None, with_pole(impl Into<Option<Vec3>>), Finite;
        /// Soft IK: the last fraction of the limb's length, over which it eases toward straight and does not snap. It
        /// never shortens a limb below its animated extension.
        softness: f32 = 0.0, with_softness(f32), FRACTION;
        /// The IK weight, from 0, which leaves the limb alone, to 1.
        weight: f32 = 1.0, with_weight(f32), FRACTION;
    }
}

impl Goal {
    /// A goal at `target`, with full weight, no pole and no softness.
    pub fn new(target: impl Into<Vec3>) -> Self {
        Self::DEFAULT.with_target(target)
    }
}

/// The solved limb.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// Multiply the upper bone's rotation by this, on the left.
    pub upper: Quat,
    /// Multiply the lower bone's original rotation by this, on the left. It includes `upper`.
    pub lower: Quat,
    /// Where the middle joint ends up.
    pub mid: Vec3,
    /// Where the end joint ends up.
    pub end: Vec3,
    /// Whether that is the target, within a thousandth of the limb's length.
    pub reached: bool,
}

/// Bends `limb` on its hinge and swings it to `goal`. Bone lengths never change.
#[inline]
pub fn solve(limb: &Limb, goal: &Goal) -> Result<Solution, Error> {
    limb.check_fields()?;
    goal.check_fields()?;
    Ok(solve_unchecked(limb, goal))
}

pub(crate) fn solve_unchecked(limb: &Limb, goal: &Goal) -> Solution {
    let (upper_bone, lower_bone) = (limb.mid - limb.root, limb.end - limb.mid);
    let length = upper_bone.length() + lower_bone.length();
    let (span, shift) = (limb.end - limb.root, (goal.target - limb.end) * goal.weight);
    let pole = goal.pole.map(|pole| pole - limb.root).filter(|_| goal.weight > 0.0);

    let (mut upper, mut lower) = (Quat::IDENTITY, Quat::IDENTITY);
    if shift != Vec3::ZERO || pole.is_some() {
        let mut hinge = (limb.hinge.try_normalize())
            .or_else(|| {
                heading(lower_bone, upper_bone.normalize_or_zero())
                    .and_then(|fold| upper_bone.cross(fold).try_normalize())
            })
            .or_else(|| pole?.cross(span).try_normalize())
            .unwrap_or_else(|| span.normalize_or(Vec3::Y).any_orthonormal_vector());
        let bend = bend(upper_bone, lower_bone, &mut hinge, squared_gain(span, shift, length, goal.softness));
        let (from, to) = (upper_bone + bend * lower_bone, span + shift);
        upper = pole.is_none().then(|| swing(from, to)).flatten().unwrap_or_else(|| {
            let rest = span.try_normalize().or(from.try_normalize()).unwrap_or(Vec3::Y);
            let (from, to) = (from.normalize_or(rest), to.normalize_or(rest));
            pole.map_or_else(|| arc(from, to), |pole| aim(hinge, [from, rest, to], pole, goal.weight))
        });
        lower = upper * bend;
    }
    let mid = limb.mid + (upper * upper_bone - upper_bone);
    let end = limb.end + (mid - limb.mid) + (lower * lower_bone - lower_bone);
    Solution { upper, lower, mid, end, reached: end.distance_squared(goal.target) <= 1e-6 * length * length }
}

/// The shortest arc between two vectors of any length. `None` near a half turn, where this formula is ill-conditioned.
#[inline(always)]
fn swing(from: Vec3, to: Vec3) -> Option<Quat> {
    let lengths = sqrt(from.length_squared() * to.length_squared());
    let turn = from.cross(to - from).extend(lengths + from.dot(to));
    (turn.w > 0.1 * lengths && (1e-12..1e12).contains(&lengths)).then(|| Quat::from_vec4(turn).normalize())
}

/// The change in the squared distance from root to end, after soft IK. As a difference it is exactly zero for no shift.
/// That matters near full extension, where the middle joint moves with its square root.
#[inline(always)]
fn squared_gain(span: Vec3, shift: Vec3, length: f32, softness: f32) -> f32 {
    let gain = shift.dot(span * 2.0 + shift);
    if gain <= 0.0 || softness == 0.0 {
        return gain;
    }
    let (now, wanted) = (span.length(), (span + shift).length());
    let soft_from = now.max(length * (1.0 - softness));
    let (over, room) = (wanted - soft_from, (length - soft_from).max(0.0));
    if over <= 0.0 {
        return gain;
    }
    let eased = soft_from + over * room / sqrt(room * room + over * over).max(f32::MIN_POSITIVE);
    (eased - now) * (eased + now)
}

/// The rotation about `hinge` that adds `gain` to the squared span. Angles are held as half-angle sines.
#[inline(always)]
fn bend(upper_bone: Vec3, lower_bone: Vec3, hinge: &mut Vec3, gain: f32) -> Quat {
    let (upper, lower) = (flatten(upper_bone, *hinge), flatten(lower_bone, *hinge));
    let lengths = upper.length() * lower.length();
    if lengths < 1e-20 {
        return Quat::IDENTITY;
    }
    let half_angle =
        (Vec2::new(lengths + upper.dot(lower), upper.cross(lower).dot(*hinge)) / lengths).normalize_or(Vec2::Y);
    let (cos_before, mut before) = (half_angle.x.max(0.0), half_angle.y);
    if before < -CLEARLY_BENT {
        (before, *hinge) = (-before, -*hinge);
    }
    let mut after = sqrt(before * before - gain / (4.0 * lengths)).min(1.0);
    if before < 0.0 {
        // Slightly hyperextended: pass through straight, and do not jump to the mirror pose.
        after = (2.0 * after + 3.0 * before).max(-after).min(after);
    }
    let cos_after = sqrt(1.0 - after * after);
    let turn = (*hinge * (after * cos_before - cos_after * before)).extend(cos_after * cos_before + after * before);
    Quat::from_vec4(turn)
}

/// Swings the limb from `from` to `to`, with its middle joint toward `pole`. The twist toward the pole is applied while
/// the limb still lies along `rest`, so a target that crosses the pole's line does not flip the joint.
#[inline(never)]
fn aim(hinge: Vec3, [from, rest, to]: [Vec3; 3], pole: Vec3, weight: f32) -> Quat {
    let twist_needed = |rotation: Quat, axis: Vec3| {
        heading(pole, axis).map_or(0.0, |pole| signed_angle(axis.cross(rotation * hinge), pole, axis))
    };
    let at_rest = arc(from, rest);
    let swung = arc(rest, to) * Quat::from_axis_angle(rest, twist_needed(at_rest, rest) * weight) * at_rest;
    let angle = twist_needed(swung, to);
    let trusted = if angle.abs() <= FRAC_PI_2 { angle } else { PI.copysign(angle) - angle };
    let off_line = inverse_lerp_clamped(0.0, 0.3, flatten(pole.normalize_or_zero(), to).length());
    (Quat::from_axis_angle(to, trusted * off_line * weight) * swung).normalize()
}
