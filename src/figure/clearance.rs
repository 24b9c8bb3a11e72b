//! Collision avoidance for bones: the least change that keeps a limb or the trunk out of the level.

use super::joints::{Joint, Joints};
use super::rig::{FigureRig, LimbRig};
use crate::math::flatten;
use crate::query::{Hit, Probe, Scout};
use glam::Vec3;

/// How far a knee or an elbow stands out from its joint, in limb lengths.
const JOINT_RADIUS: f32 = 0.05;
/// How far above its underside a sole is tested, in leg lengths. The foot solver looks after what is under that.
const SOLE_LIFT: f32 = 0.022;
/// How far the flesh of the head and shoulders stands out from their joints, as a share of the way from the hips.
const TRUNK_MARGIN: f32 = 0.18;
/// The largest dodge, in limb lengths, and the shares of it that are tried in turn.
const LARGEST: f32 = 0.5;
const SHARES: [f32; 4] = [0.08, 0.24, 0.54, 1.0];
/// The swivel that moves a half-bent joint by a limb's length, in radians.
const SWIVEL_PER_LENGTH: f32 = 3.5;
/// The fastest that a dodge is made, in limb lengths a second: it has to keep up with a hand that snatches at a hold.
const TOP_SPEED: f32 = 10.0;
/// Halvings of the last step, so that a limb slides along an obstacle and does not hop.
const REFINEMENTS: usize = 3;

/// A change to a limb that avoids an obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Dodge {
    /// About its own axis, in radians.
    pub swivel: f32,
    /// The offset of its hand or foot.
    pub push: Vec3,
}

impl Dodge {
    /// Moves toward `other`, within [`TOP_SPEED`]. One frame of penetration shows less than a pop.
    pub fn toward(&self, other: &Self, length: f32, dt: f32) -> Self {
        let distance = (other.swivel - self.swivel).abs() / SWIVEL_PER_LENGTH + self.push.distance(other.push) / length;
        if distance <= TOP_SPEED * dt { *other } else { self.lerp(other, TOP_SPEED * dt / distance) }
    }

    fn lerp(&self, other: &Self, share: f32) -> Self {
        Self { swivel: crate::math::lerp(self.swivel, other.swivel, share), push: self.push.lerp(other.push, share) }
    }
}

/// The first thing that the limb passes through, going out from the body.
pub(super) fn blocker(scout: &Scout, rig: &FigureRig, limb: &LimbRig, joints: &Joints, probe: Probe) -> Option<Hit> {
    let [root, mid, end] = limb.joints.map(|joint| joints[joint].position);
    let outside = mid
        + flatten(mid - root, (end - root).normalize_or_zero()).normalize_or_zero() * (JOINT_RADIUS * limb.length());
    let between = |from: Vec3, to: Vec3| ray_between(scout, probe, from, to);
    let sole = || {
        let side = rig.legs.iter().position(|leg| leg.joints == limb.joints)?;
        let lift = joints[limb.joints[2]].rotation * limb.back * (SOLE_LIFT * limb.length());
        let [heel, toe] = rig.soles(joints)[side].map(|point| point + lift);
        between(end, heel).or_else(|| between(heel, toe))
    };
    between(root, mid).or_else(|| between(mid, outside)).or_else(|| between(mid, end)).or_else(sole)
}

fn ray_between(scout: &Scout, probe: Probe, from: Vec3, to: Vec3) -> Option<Hit> {
    let (direction, length) = (to - from).normalize_and_length();
    scout.ray(probe, from, direction, length)
}

/// Whether the head and shoulders are out of the level.
pub(super) fn is_trunk_clear(scout: &Scout, joints: &Joints) -> bool {
    let hips = joints.hips();
    let ends = [Joint::Head, Joint::LeftShoulder, Joint::RightShoulder].map(|joint| joints[joint].position);
    ends.into_iter().all(|end| ray_between(scout, Probe::Hand, hips, hips.lerp(end, 1.0 + TRUNK_MARGIN)).is_none())
}

/// The least value from `wanted` up to 1 that `is_clear`, by stepping and then bisection. With none it is `wanted`.
pub(super) fn least_share(is_clear: impl Fn(f32) -> bool, wanted: f32) -> f32 {
    if is_clear(wanted) {
        return wanted;
    }
    let mut blocked = wanted;
    for clear in SHARES.map(|share| (wanted + share).min(1.0)) {
        if is_clear(clear) {
            let halve = |(blocked, clear): (f32, f32), _| {
                let halfway = 0.5 * (blocked + clear);
                if is_clear(halfway) { (blocked, halfway) } else { (halfway, clear) }
            };
            return (0..REFINEMENTS).fold((blocked, clear), halve).1;
        }
        blocked = clear;
    }
    wanted
}

/// The clear dodge that is nearest to `wanted`. `before` is last frame's, `free` gives the limb back to its animation,
/// and `inward` is the way to the body. With none clear it heads for `free`, the most likely to be inside the capsule.
pub(super) fn least_dodge(
    blocker: impl Fn(&Dodge) -> Option<Hit>,
    [wanted, before, free]: [Dodge; 3],
    inward: Vec3,
    length: f32,
) -> Dodge {
    let Some(hit) = blocker(&wanted) else { return wanted };
    let refined = |mut blocked: Dodge, mut clear: Dodge| {
        for _ in 0..REFINEMENTS {
            let halfway = blocked.lerp(&clear, 0.5);
            *(if blocker(&halfway).is_some() { &mut blocked } else { &mut clear }) = halfway;
        }
        clear
    };
    let mut stays = [Dodge { swivel: before.swivel, ..wanted }, before].into_iter();
    if let Some(clear) = stays.find(|dodge| *dodge != wanted && blocker(dodge).is_none()) {
        return refined(wanted, clear);
    }
    let by = |swivel: f32, push: Vec3| Dodge {
        swivel: before.swivel + swivel * LARGEST * SWIVEL_PER_LENGTH,
        push: before.push + push * (LARGEST * length),
    };
    let ways = [by(1.0, Vec3::ZERO), by(-1.0, Vec3::ZERO), by(0.0, inward), by(0.0, hit.normal), free];
    let mut smaller = 0.0;
    for share in SHARES {
        if let Some(way) = ways.iter().find(|way| blocker(&before.lerp(way, share)).is_none()) {
            return refined(before.lerp(way, smaller), before.lerp(way, share));
        }
        smaller = share;
    }
    before.lerp(&free, 0.5)
}
