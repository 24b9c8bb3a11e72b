//! Collision of a limb with the level: constrains its step in joint space, and depenetrates hands and feet.

use super::chain::{Chain, JointDelta};
use super::contacts::{Constraints, Contact, LimbQuery, TIP_RADIUS};
use super::limits::NEGLIGIBLE;
use super::motor::{INERTIA, Motor};
use crate::figure::frame::FigureFrame;
use crate::figure::joints::Joints;
use crate::figure::limb::MAX_BEND;
use crate::figure::rig::LimbRig;
use crate::math::smoothing::decay;
use crate::math::{degrees, lerp, power};
use crate::query::Probe;
use glam::{Quat, Vec3, Vec4};

/// The speculative contact margin around a bone, in limb lengths.
const MARGIN: f32 = 0.12;
/// How far ahead a hand or foot is swept, in seconds of its motion.
const LOOK_AHEAD: f32 = 0.045;
/// The half-life of the gap as a limb approaches a surface, in seconds.
const APPROACH_HALF_LIFE: f32 = 0.01;
/// How many times contacts are collected again at the solved pose: a query gives one surface, and a corner has two.
const ITERATIONS: usize = 2;
/// The penetration that is tolerated then, in limb lengths.
const SLOP: f32 = 0.015;
/// The fastest that a bone is pushed out of the level, in leg lengths a second.
const DEPENETRATION_SPEED: f32 = 2.6;
/// The mass of a limb's end relative to its middle joint's, when it is free.
const FREE_END_MASS: f32 = 0.7;
/// The same when it is held in place. It is heavy, so that a knee gives way before a foot does.
const HELD_END_MASS: f32 = 20.0;
/// A contact's compliance (softness), in limb lengths squared per unit of that mass.
const SOFTNESS: f32 = 3e-4;
/// For a foot that penetrates the level: how fast the knee bends to lift the heel, in radians a second.
const HEEL_BEND_SPEED: f32 = degrees(150.0);
/// The compliance of that heel contact.
const HEEL_SOFTNESS: f32 = 0.02;
/// The most that the ankle rotates to clear the toe or the sole.
const MAX_ANKLE_TURN: f32 = degrees(50.0);
/// A wrist's depenetration peaks at this depth, in multiples of [`TIP_RADIUS`], and fades to zero at twice that.
const MAX_WRIST_DEPTH: f32 = 1.5;
/// The search for a pitch that clears a sole from an edge: the step, and the number of steps each way in a frame.
const SOLE_STEP: f32 = degrees(10.0);
const SOLE_STEPS: u8 = 4;
/// The half-life of the pitch that it finds, in seconds.
const SOLE_HALF_LIFE: f32 = 0.03;
/// Where [`along`](Chain::point) a leg the broad phase stops, as the floor is always near a foot.
const MID_SHIN: f32 = 1.4;

/// Returns `step`, constrained by contacts. They are collected at the last pose, which is outside the level, and then
/// again at the solved pose. `socket_motion` is how far the shoulder or hip has just moved, relative to the root.
pub(super) fn collide(
    joints: &Joints,
    frame: &FigureFrame,
    limb: &LimbRig,
    motor: &Motor,
    grip: f32,
    socket_motion: Vec3,
    step: JointDelta,
) -> JointDelta {
    let &Motor { chain, length, size, dt, .. } = motor;
    let (root, queries, tip) = (joints[limb.joints[0]].position, frame.queries, tip_of(joints, frame, limb));
    let (margin, max_push) = (MARGIN * length, DEPENETRATION_SPEED * size * dt);
    let carried = (frame.input.velocity * dt + socket_motion).clamp_length_max(2.0 * margin);
    let probe = if limb.is_leg() { Probe::Foot } else { Probe::Hand };
    let solve = |constraints: &Constraints, chain: &Chain| {
        let inverse_mass = || chain.inverse_mass(lerp(FREE_END_MASS, HELD_END_MASS, power(grip, 4)), INERTIA);
        constraints.solve(step, inverse_mass, SOFTNESS * length * length)
    };
    queries.begin_step();

    let before = LimbQuery { queries, probe, root: root - carried, chain, length };
    let is_near = before.is_near(if limb.is_leg() { MID_SHIN } else { 2.0 }, margin);
    if !is_near && !limb.is_leg() {
        return step;
    }
    let (mut constraints, gain) =
        (Constraints::with_bend_limits(motor.bend_range, length), decay(APPROACH_HALF_LIFE, dt));
    let mut approach = |contact: Contact, gain: f32| {
        let allowed =
            if contact.gap > 0.0 { (gain * contact.gap).min(motor.braking_step(contact.gap)) } else { contact.gap };
        constraints.add(&chain, Vec4::ZERO, &contact, -allowed.max(-max_push) - carried.dot(contact.normal));
    };
    // A bone that has already tunnelled would find the surface from behind, and be held there.
    let is_through = is_near && before.crossing([Vec3::ZERO; 2]).is_some();
    if !is_through {
        if is_near {
            before.bone_contacts(margin, |contact| approach(contact, gain));
        }
        // A hand or foot that is being placed on a surface must not brake short of it. Only in a timed move does one
        // approach its hold too fast to stop.
        let caution = if frame.input.holding.is_some_and(|it| it.timeline.is_some()) { 1.0 } else { 1.0 - grip };
        let sweep = (carried + chain.motion(2.0, step)) * ((LOOK_AHEAD / dt).max(1.0) * caution);
        before.sweep_tip(tip, sweep).into_iter().for_each(|contact| approach(contact, lerp(gain, 1.0, grip)));
    }

    let mut allowed = solve(&constraints, &chain);
    for _ in 0..ITERATIONS {
        let (after, known) =
            (LimbQuery { root, chain: chain.at(chain.pose.plus(allowed)), ..before }, constraints.count);
        let mut add = |contact: Contact| {
            let undone = -(carried + chain.motion(contact.along, allowed)).dot(contact.normal);
            constraints.add(&after.chain, allowed, &contact, (-contact.gap).min(undone + max_push));
        };
        match after.crossing(tip) {
            Some(contact) => add(contact),
            None if is_near => {
                after.bone_contacts(-SLOP * length, &mut add);
                after.overlap_tip(tip).into_iter().for_each(add);
            }
            None => after.overlap_tip(tip).into_iter().for_each(add),
        }
        if constraints.count == known {
            break;
        }
        // Depenetration from a wall must not push the foot through the floor.
        if let Some(floor) = limb.is_leg().then(|| after.under_heel(tip[0], margin)).flatten() {
            constraints.add(&after.chain, allowed, &floor, (-floor.gap).min(max_push));
        }
        allowed = solve(&constraints, &after.chain);
    }
    allowed
}

/// Depenetrates a foot, as the whole leg can't always stop in time. The ankle rotates to clear the toe, and if
/// `is_bracing` the knee bends a little to clear the heel.
pub(super) fn clear_foot(joints: &mut Joints, frame: &FigureFrame, leg: &LimbRig, is_bracing: bool) {
    let (ankle, radius) = (leg.joints[2], TIP_RADIUS * leg.length());
    let depenetration = |joints: &Joints, end: usize| {
        let to_end = tip_of(joints, frame, leg)[end] - joints[ankle].rotation * leg.back * (1.2 * radius);
        let (direction, length) = to_end.normalize_and_length();
        let hit = frame.queries.ray(Probe::Foot, joints[ankle].position, direction, length)?;
        Some((to_end, hit.normal * (hit.point - joints[ankle].position - to_end).dot(hit.normal)))
    };
    if let Some((_, out)) = is_bracing.then(|| depenetration(joints, 0)).flatten() {
        let (chain, foot, (normal, depth)) =
            (Chain::of(joints, leg), joints[ankle].rotation, out.normalize_and_length());
        let mut constraints =
            Constraints::with_bend_limits([0.0, HEEL_BEND_SPEED * frame.dt.min(1.0 / 60.0)], leg.length());
        constraints.add(&chain, Vec4::ZERO, &Contact { along: 2.0, normal, gap: 0.0 }, depth.min(radius));
        let delta =
            constraints.solve(Vec4::ZERO, || chain.inverse_mass(1.0, INERTIA), HEEL_SOFTNESS * power(leg.length(), 2));
        chain.write(joints, leg, &chain.pose.plus(delta));
        joints.orient(ankle, foot);
    }
    if let Some((to_toe, out)) = depenetration(joints, 1) {
        let (axis, lever) = to_toe.cross(out.normalize_or_zero()).normalize_and_length();
        joints.turn(ankle, Quat::from_scaled_axis(axis * (out.length() / lever).min(MAX_ANKLE_TURN)));
    }
}

/// Depenetrates a wrist that has just dipped into a surface. An arm can't always stop in time, and the wrist is only a
/// palm's thickness from what it holds.
pub(super) fn clear_wrist(joints: &mut Joints, frame: &FigureFrame, arm: &LimbRig) {
    let (chain, hand, radius) = (Chain::of(joints, arm), joints[arm.joints[2]], TIP_RADIUS * arm.length());
    let (direction, length) = chain.lower.normalize_and_length();
    let Some(hit) = frame.queries.ray(Probe::Hand, joints[arm.joints[1]].position, direction, length) else { return };
    let depth = (hit.point - hand.position).dot(hit.normal) + 0.1 * radius;
    // Fade the correction out with depth, as a large one would itself be a pop.
    let lift = depth.min(2.0 * MAX_WRIST_DEPTH * radius - depth).max(0.0);
    let mut constraints =
        Constraints::with_bend_limits([-chain.pose.bend.max(0.0), (MAX_BEND - chain.pose.bend).max(0.0)], arm.length());
    constraints.add(&chain, Vec4::ZERO, &Contact { along: 2.0, normal: hit.normal, gap: 0.0 }, lift);
    let delta = constraints.solve(Vec4::ZERO, || chain.inverse_mass(1.0, INERTIA), SOFTNESS * power(arm.length(), 2));
    chain.write(joints, arm, &chain.pose.plus(delta));
    joints.orient(arm.joints[2], hand.rotation);
}

/// Pitches the foot by the least angle that clears an edge between heel and toe, which their own rays miss. Returns
/// that pitch. `last` is the last frame's, which decays.
pub(super) fn clear_sole(joints: &mut Joints, frame: &FigureFrame, leg: &LimbRig, last: f32) -> f32 {
    let (ankle, tip) = (joints[leg.joints[2]], tip_of(joints, frame, leg));
    let axis = (ankle.rotation * leg.back.cross(leg.pointing)).normalize_or_zero();
    let is_clear = |pitch: f32| {
        let [heel, toe] = tip.map(|end| ankle.position + Quat::from_scaled_axis(axis * pitch) * end);
        let is_blocked = |from: Vec3, to: Vec3| {
            let (direction, length) = (to - from).normalize_and_length();
            frame.queries.ray(Probe::Foot, from, direction, length).is_some()
        };
        !is_blocked(heel, toe) && !is_blocked(ankle.position, heel)
    };
    let decayed = last * (1.0 - decay(SOLE_HALF_LIFE, frame.dt));
    let steps = (1..=SOLE_STEPS).flat_map(|step| [1.0, -1.0].map(|sign| decayed + sign * f32::from(step) * SOLE_STEP));
    let mut pitches = [decayed].into_iter().chain(steps).filter(|pitch| pitch.abs() <= MAX_ANKLE_TURN);
    let pitch = pitches.find(|pitch| is_clear(*pitch)).unwrap_or(decayed);
    joints.turn(leg.joints[2], Quat::from_scaled_axis(axis * pitch));
    if pitch.abs() > NEGLIGIBLE { pitch } else { 0.0 }
}

/// The segment of the hand's or sole's capsule, relative to the wrist or ankle. The capsule is just clear of a surface
/// that the palm or sole rests on.
fn tip_of(joints: &Joints, frame: &FigureFrame, limb: &LimbRig) -> [Vec3; 2] {
    let (end, radius) = (joints[limb.joints[2]], TIP_RADIUS * limb.length());
    let (back, pointing) = (end.rotation * limb.back, end.rotation * limb.pointing);
    match frame.rig.legs.iter().position(|leg| leg.joints == limb.joints) {
        Some(side) => {
            let [heel, toe] = frame.rig.soles(joints)[side].map(|point| point - end.position + back * (1.9 * radius));
            [heel + pointing * (0.5 * radius), toe - pointing * (0.5 * radius)]
        }
        None => [Vec3::ZERO, end.rotation * limb.contact + back * (1.5 * radius)],
    }
}
