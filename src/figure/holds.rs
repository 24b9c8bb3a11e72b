//! Limb IK: hands and feet go to a move's targets, and avoid the level on the way.

use super::clearance::{self, Dodge};
use super::frame::FigureFrame;
use super::joints::Joints;
use super::limb::{axis_of, hinge_of, reach, swivel, swivel_to};
use super::rig::LimbRig;
use crate::body::space::Pose;
use crate::frame::modes::Mode;
use crate::math::smoothing::decay;
use crate::math::{flatten, signed_angle};
use crate::moves::inner::LimbTarget;
use crate::query::Probe;
use glam::Vec3;

/// The half-life of a knee's or an elbow's swivel, and of an avoidance offset's decay, in seconds.
const HALF_LIFE: f32 = 0.05;
/// How far a toe on a wall is kept off it, in leg lengths: the thickness of a shoe's toe.
const TOE_GAP: f32 = 0.025;
/// A span, in limb lengths, at which a limb is well short of its tightest fold: a bend of 133 degrees.
const WELL_OPEN: f32 = 0.4;
/// A swivel in radians, and a dodge in limb lengths, that are too small to see.
const UNSEEN: f32 = 2e-3;

/// What is remembered of a limb that is not as its animation has it, in the root's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct LimbMemory {
    /// The axis that it folded about. Following this, and not a pole, is what keeps a knee from flipping.
    pub hinge: Option<Vec3>,
    /// How far its end was pushed out of the way, in limb lengths.
    pub push: Vec3,
    /// Whether the speed limit left it penetrating on the last frame.
    pub is_late: bool,
}

/// `grips` are the hands' and then the feet's. `stood` is each foot before the posture moved the trunk: a foot with no
/// target stays there while it can.
pub(super) fn take(frame: &FigureFrame, joints: &mut Joints, grips: &mut [LimbMemory; 4], stood: [Pose; 2]) {
    let (input, up) = (frame.input, frame.input.root.rotation * frame.rig.axes.up());
    let weighted = |target: LimbTarget| LimbTarget { weight: target.weight * input.weights.holds, ..target };
    for side in [0, 1] {
        let (arm, hand) = (&frame.rig.arms[side], weighted(input.hands[side]));
        put(frame, joints, arm, &mut grips[side], &hand, joints[arm.joints[2]], Probe::Hand);

        let (leg, foot) = (&frame.rig.legs[side], weighted(input.feet[side]));
        let on_top = foot.normal.dot(up).clamp(0.0, 1.0);
        let position = foot.position + foot.normal * (TOE_GAP * leg.length() * (1.0 - on_top * on_top));
        let foot = LimbTarget { position, normal: up.lerp(foot.normal, on_top * on_top), ..foot };
        put(frame, joints, leg, &mut grips[2 + side], &foot, stood[side], Probe::Foot);
    }
}

/// Takes a limb's end from `free` to its target, by the target's weight. The back of the hand or the top of the foot
/// faces along the target's normal.
fn put(
    frame: &FigureFrame,
    joints: &mut Joints,
    limb: &LimbRig,
    grip: &mut LimbMemory,
    target: &LimbTarget,
    free: Pose,
    probe: Probe,
) {
    let (axes, root, length) = (&frame.rig.axes, frame.input.root, limb.length());
    let is_posed = target.weight > 0.0 || *grip != LimbMemory::default() || free != joints[limb.joints[2]];
    // A game's own clips are left as they are, outside moves.
    let is_in_a_move = !matches!(frame.input.mode, Mode::Ground | Mode::Air | Mode::Host);
    if !(is_posed || frame.input.walks_itself() || (is_in_a_move && frame.input.weights.moves > 0.0)) {
        return;
    }
    // Most of the time a limb is free and in the clear, and needs no solving.
    frame.scout.begin_step();
    let is_open = joints[limb.joints[0]].position.distance(free.position) > WELL_OPEN * length;
    if !is_posed
        && is_open
        && (!frame.may_ask() || clearance::blocker(frame.scout, frame.rig, limb, joints, probe).is_none())
    {
        return;
    }
    let back = target.normal.normalize_or(root.rotation * axes.up());
    let held = axes.orient(target.pointing, back) * axes.orient(limb.pointing, limb.back).conjugate();
    let rotation = free.rotation.slerp(held, target.weight).normalize();
    let end = free.transform_point(limb.contact).lerp(target.position, target.weight) - rotation * limb.contact;

    let (share, animated_hinge) = (decay(HALF_LIFE, frame.dt), hinge_of(joints, limb));
    let push = root.rotation * grip.push * length;
    let axis = (end + push - joints[limb.joints[0]].position).normalize_or_zero();
    let before_hinge = flatten(grip.hinge.map_or(animated_hinge, |hinge| root.rotation * hinge), axis);
    // A pole vector that is nearly along the limb is unreliable, so the swivel is weighted by its length across it.
    let wanted = flatten(animated_hinge, axis).lerp(target.bend.cross(axis), target.weight);
    let turn = signed_angle(before_hinge, wanted, axis) * share * wanted.length().min(1.0);

    let pose = |dodge: &Dodge| {
        let mut posed = *joints;
        reach(&mut posed, limb, end + dodge.push);
        let angle = swivel_to(&posed, limb, before_hinge) + dodge.swivel;
        swivel(&mut posed, limb, angle);
        posed.orient(limb.joints[2], rotation);
        posed
    };
    // The offset relaxes toward the body's axis, so that the limb comes round the obstacle and is not stuck behind it.
    let inward = toward_the_body(frame, joints, end + push);
    let relaxed = Dodge { swivel: turn, push: push.lerp(inward * flatten(push, inward).length(), share) };
    let (dodge, is_late) = match frame.may_ask() {
        true => {
            let blocker = |dodge: &Dodge| clearance::blocker(frame.scout, frame.rig, limb, &pose(dodge), probe);
            let before = Dodge { swivel: 0.0, push };
            let at_ease = Dodge {
                swivel: signed_angle(before_hinge, flatten(animated_hinge, axis), axis),
                push: free.position - end,
            };
            let clear = clearance::least_dodge(blocker, [relaxed, before, at_ease], inward, length);
            // One frame of penetration hardly shows, so the speed limit applies once. On the next frame the limb snaps
            // clear.
            let dodge = if clear == relaxed || grip.is_late { clear } else { before.toward(&clear, length, frame.dt) };
            (dodge, dodge != clear)
        }
        false => (relaxed, false),
    };
    *joints = pose(&dodge);

    let is_dodging = dodge.push.length() > UNSEEN * length;
    let is_swivelled = swivel_to(joints, limb, animated_hinge).abs() > UNSEEN && axis_of(joints, limb) != Vec3::ZERO;
    let to_root = root.rotation.conjugate();
    *grip = LimbMemory {
        is_late,
        hinge: (target.weight > 0.0 || is_swivelled).then(|| to_root * hinge_of(joints, limb)),
        push: if is_dodging { (to_root * dodge.push / length).clamp_length_max(1.0) } else { Vec3::ZERO },
    };
}

/// The direction from `point` to the body's axis, which the capsule keeps clear.
fn toward_the_body(frame: &FigureFrame, joints: &Joints, point: Vec3) -> Vec3 {
    let (root, up) = (frame.input.root.position, frame.input.root.rotation * frame.rig.axes.up());
    let [lowest, highest] = [0.25 * frame.rig.leg_length(), (joints.shoulders() - root).dot(up)];
    (root + up * (point - root).dot(up).min(highest).max(lowest) - point).normalize_or(up)
}
