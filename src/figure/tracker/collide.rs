//! One step of a limb, as the level allows it.

use super::chain::{Chain, Twist};
use super::contacts::{Constraints, Contact, Placed, THIN};
use super::limits::UNSEEN;
use super::motor::{INERTIA, Motor};
use crate::figure::frame::FigureFrame;
use crate::figure::joints::Joints;
use crate::figure::limb::MAX_BEND;
use crate::figure::rig::LimbRig;
use crate::math::smoothing::decay;
use crate::math::{degrees, lerp, power};
use crate::query::Probe;
use glam::{Quat, Vec3, Vec4};

/// How far ahead a bone feels a surface, in limb lengths, and a hand or a foot, in seconds of its motion.
const MARGIN: f32 = 0.12;
const LOOK_AHEAD: f32 = 0.045;
/// The half-life of their approach to it, in seconds.
const APPROACH_HALF_LIFE: f32 = 0.01;
/// How often it looks again where it ends up, as a query gives one surface and a corner has two, and how deep it may be then,
/// in limb lengths.
const LOOKS: usize = 2;
const SLOP: f32 = 0.015;
/// The fastest that a bone is pushed out of the level, in leg lengths a second.
const DEPENETRATION_SPEED: f32 = 2.6;
/// The mass of a limb's end beside its middle joint's, when it is free and when it holds on. A knee then gives way before a
/// foot does.
const END_MASS: [f32; 2] = [0.7, 20.0];
/// The softness of a contact, in those masses and limb lengths.
const GIVE: f32 = 3e-4;
/// For a foot that is in the level: how fast the knee bends to lift its heel, that contact's softness, and the most that the
/// ankle turns to lift its toe.
const HEEL_BEND_SPEED: f32 = degrees(150.0);
const HEEL_GIVE: f32 = 0.02;
const MAX_ANKLE_TURN: f32 = degrees(50.0);
/// The deepest that a wrist is lifted out from, in its radii.
const WRIST_DIP: f32 = 1.5;
/// The pitches that are tried in a frame for a sole on an edge, to each side, and the half-life of the one found, in seconds.
const SOLE_STEP: f32 = degrees(10.0);
const SOLE_STEPS: u8 = 4;
const SOLE_HALF_LIFE: f32 = 0.03;
/// How far along a leg the broad phase goes. The floor is always near a foot.
const MID_SHIN: f32 = 1.4;

/// Surfaces are found from where the limb was, as that is outside them, and then again where it ends up. `slip` is how far
/// its shoulder or hip has just moved, beside the root.
pub(super) fn collide(
    joints: &Joints,
    frame: &FigureFrame,
    limb: &LimbRig,
    motor: &Motor,
    grip: f32,
    slip: Vec3,
    step: Twist,
) -> Twist {
    let &Motor { chain, length, size, dt, .. } = motor;
    let (root, scout, tip) = (joints[limb.joints[0]].position, frame.scout, tip_of(joints, frame, limb));
    let (margin, way_out) = (MARGIN * length, DEPENETRATION_SPEED * size * dt);
    let carried = (frame.input.velocity * dt + slip).clamp_length_max(2.0 * margin);
    let probe = if limb.is_leg() { Probe::Foot } else { Probe::Hand };
    let solve = |constraints: &Constraints, chain: &Chain| {
        let compliance = || chain.compliance(lerp(END_MASS[0], END_MASS[1], power(grip, 4)), INERTIA);
        constraints.solve(step, compliance, GIVE * length * length)
    };
    scout.begin_step();

    let before = Placed { scout, probe, root: root - carried, chain, length };
    let is_near = before.is_near(if limb.is_leg() { MID_SHIN } else { 2.0 }, margin);
    if !is_near && !limb.is_leg() {
        return step;
    }
    let (mut constraints, share) = (Constraints::of_bend(motor.bend_room, length), decay(APPROACH_HALF_LIFE, dt));
    let mut approach = |contact: Contact, share: f32| {
        let allowed =
            if contact.gap > 0.0 { (share * contact.gap).min(motor.braking_step(contact.gap)) } else { contact.gap };
        constraints.add(&chain, Vec4::ZERO, &contact, -allowed.max(-way_out) - carried.dot(contact.normal));
    };
    // Bones that are already through a surface would feel it from behind, and be kept there.
    let is_through = is_near && before.crossing([Vec3::ZERO; 2]).is_some();
    if !is_through {
        if is_near {
            before.near_bones(margin, |contact| approach(contact, share));
        }
        // A hand or a foot that is put on a surface must not be braked short of it. Only a timed move throws one
        // at its hold too fast to stop.
        let caution = if frame.input.holding.is_some_and(|it| it.timeline.is_some()) { 1.0 } else { 1.0 - grip };
        let way = (carried + chain.motion(2.0, step)) * ((LOOK_AHEAD / dt).max(1.0) * caution);
        before.ahead_of_tip(tip, way).into_iter().for_each(|contact| approach(contact, lerp(share, 1.0, grip)));
    }

    let mut allowed = solve(&constraints, &chain);
    for _ in 0..LOOKS {
        let (after, known) = (Placed { root, chain: chain.at(chain.pose.plus(allowed)), ..before }, constraints.count);
        let mut add = |contact: Contact| {
            let undone = -(carried + chain.motion(contact.along, allowed)).dot(contact.normal);
            constraints.add(&after.chain, allowed, &contact, (-contact.gap).min(undone + way_out));
        };
        match after.crossing(tip) {
            Some(contact) => add(contact),
            None if is_near => {
                after.near_bones(-SLOP * length, &mut add);
                after.in_tip(tip).into_iter().for_each(add);
            }
            None => after.in_tip(tip).into_iter().for_each(add),
        }
        if constraints.count == known {
            break;
        }
        // The way out of a wall must not be through the floor.
        if let Some(floor) = limb.is_leg().then(|| after.under_heel(tip[0], margin)).flatten() {
            constraints.add(&after.chain, allowed, &floor, (-floor.gap).min(way_out));
        }
        allowed = solve(&constraints, &after.chain);
    }
    allowed
}

/// A leg can't always be stopped in time, but a foot is light. It turns at the ankle for the toe, and a leg that `is_bracing`
/// gives a little for the heel.
pub(super) fn clear_foot(joints: &mut Joints, frame: &FigureFrame, leg: &LimbRig, is_bracing: bool) {
    let (ankle, thin) = (leg.joints[2], THIN * leg.length());
    let way_out = |joints: &Joints, end: usize| {
        let to_end = tip_of(joints, frame, leg)[end] - joints[ankle].rotation * leg.back * (1.2 * thin);
        let (direction, length) = to_end.normalize_and_length();
        let hit = frame.scout.ray(Probe::Foot, joints[ankle].position, direction, length)?;
        Some((to_end, hit.normal * (hit.point - joints[ankle].position - to_end).dot(hit.normal)))
    };
    if let Some((_, out)) = is_bracing.then(|| way_out(joints, 0)).flatten() {
        let (chain, foot, (normal, depth)) =
            (Chain::of(joints, leg), joints[ankle].rotation, out.normalize_and_length());
        let mut constraints = Constraints::of_bend([0.0, HEEL_BEND_SPEED * frame.dt.min(1.0 / 60.0)], leg.length());
        constraints.add(&chain, Vec4::ZERO, &Contact { along: 2.0, normal, gap: 0.0 }, depth.min(thin));
        let twist =
            constraints.solve(Vec4::ZERO, || chain.compliance(1.0, INERTIA), HEEL_GIVE * power(leg.length(), 2));
        chain.write(joints, leg, &chain.pose.plus(twist));
        joints.orient(ankle, foot);
    }
    if let Some((to_toe, out)) = way_out(joints, 1) {
        let (axis, lever) = to_toe.cross(out.normalize_or_zero()).normalize_and_length();
        joints.turn(ankle, Quat::from_scaled_axis(axis * (out.length() / lever).min(MAX_ANKLE_TURN)));
    }
}

/// Nor can an arm, and a wrist is only a palm's thickness from what it holds. One that has just dipped in is lifted out.
pub(super) fn clear_wrist(joints: &mut Joints, frame: &FigureFrame, arm: &LimbRig) {
    let (chain, hand, thin) = (Chain::of(joints, arm), joints[arm.joints[2]], THIN * arm.length());
    let (direction, length) = chain.lower.normalize_and_length();
    let Some(hit) = frame.scout.ray(Probe::Hand, joints[arm.joints[1]].position, direction, length) else { return };
    let depth = (hit.point - hand.position).dot(hit.normal) + 0.1 * thin;
    // From deeper in, that would be a jolt of its own.
    let lift = depth.min(2.0 * WRIST_DIP * thin - depth).max(0.0);
    let mut constraints =
        Constraints::of_bend([-chain.pose.bend.max(0.0), (MAX_BEND - chain.pose.bend).max(0.0)], arm.length());
    constraints.add(&chain, Vec4::ZERO, &Contact { along: 2.0, normal: hit.normal, gap: 0.0 }, lift);
    let twist = constraints.solve(Vec4::ZERO, || chain.compliance(1.0, INERTIA), GIVE * power(arm.length(), 2));
    chain.write(joints, arm, &chain.pose.plus(twist));
    joints.orient(arm.joints[2], hand.rotation);
}

/// An edge can come up between the heel and the toe, where neither feels it. The foot then pitches by the least that clears it.
/// `last` is that pitch on the last frame, which wears off.
pub(super) fn clear_sole(joints: &mut Joints, frame: &FigureFrame, leg: &LimbRig, last: f32) -> f32 {
    let (ankle, tip) = (joints[leg.joints[2]], tip_of(joints, frame, leg));
    let axis = (ankle.rotation * leg.back.cross(leg.pointing)).normalize_or_zero();
    let is_clear = |pitch: f32| {
        let [heel, toe] = tip.map(|end| ankle.position + Quat::from_scaled_axis(axis * pitch) * end);
        let is_blocked = |from: Vec3, to: Vec3| {
            let (direction, length) = (to - from).normalize_and_length();
            frame.scout.ray(Probe::Foot, from, direction, length).is_some()
        };
        !is_blocked(heel, toe) && !is_blocked(ankle.position, heel)
    };
    let left = last * (1.0 - decay(SOLE_HALF_LIFE, frame.dt));
    let steps = (1..=SOLE_STEPS).flat_map(|step| [1.0, -1.0].map(|way| left + way * f32::from(step) * SOLE_STEP));
    let mut pitches = [left].into_iter().chain(steps).filter(|pitch| pitch.abs() <= MAX_ANKLE_TURN);
    let pitch = pitches.find(|pitch| is_clear(*pitch)).unwrap_or(left);
    joints.turn(leg.joints[2], Quat::from_scaled_axis(axis * pitch));
    if pitch.abs() > UNSEEN { pitch } else { 0.0 }
}

/// The core of the hand or the sole, from the wrist or ankle. It is just clear of a surface that the palm or the sole is on.
fn tip_of(joints: &Joints, frame: &FigureFrame, limb: &LimbRig) -> [Vec3; 2] {
    let (end, radius) = (joints[limb.joints[2]], THIN * limb.length());
    let (back, pointing) = (end.rotation * limb.back, end.rotation * limb.pointing);
    match frame.rig.legs.iter().position(|leg| leg.joints == limb.joints) {
        Some(side) => {
            let [heel, toe] = frame.rig.soles(joints)[side].map(|point| point - end.position + back * (1.9 * radius));
            [heel + pointing * (0.5 * radius), toe - pointing * (0.5 * radius)]
        }
        None => [Vec3::ZERO, end.rotation * limb.contact + back * (1.5 * radius)],
    }
}
