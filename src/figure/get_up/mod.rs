//! From a ragdoll's fallen pose back to the figure's own.

mod keys;

use super::basis::Basis;
use super::io::FigureInput;
use super::joints::{Joint, Joints};
use super::limb::bend_to;
use super::retarget::{MinorRotations, minor_of};
use super::rig::{FigureRig, LimbRig, sign_of};
use super::tracker::rotation_between;
use crate::animation::Bones;
use crate::body::space::Pose;
use crate::frame::modes::Mode;
use crate::math::smoothing::{decay, ease};
use crate::math::{arc, degrees, flatten, heading, inverse_lerp_clamped, lerp, power};
use crate::query::{Probe, Scout};
use core::f32::consts::PI;
use glam::{Quat, Vec3};
use keys::{COUNT, INTERVAL, Key};

const DURATION: f32 = INTERVAL * (COUNT - 1) as f32;
/// How long the fallen pose takes to become the keys', if it is like them and if a bone is turned right round, and how long the keys take
/// to become the figure's own, in seconds.
const GATHERING: [f32; 2] = [0.4, 1.1];
const HANDING_BACK: f32 = 0.4;
/// The seconds in which the keys come up to speed. One that is slumped joins them in mid-swing, from rest.
const STIRRING: f32 = 0.15;
/// How many times as fast it gets up while the body is already going somewhere, and the half-life of that change in seconds.
const HURRIED: f32 = 2.0;
const HURRY_HALF_LIFE: f32 = 0.1;
/// The share of the trunk's pitch that the neck takes back, and the most.
const HEAD_LIFT: f32 = 0.45;
const MAX_HEAD_LIFT: f32 = degrees(30.0);
/// The most that the root is taken to settle by in a frame, in leg lengths. More is the edge of a step.
const MAX_SETTLING: f32 = 0.15;
/// The cosine of the steepest ground that it lies along.
const STEEPEST: f32 = 0.7;
/// How far over the floor a knee or an elbow is kept, in leg lengths.
const FLESH: f32 = 0.05;
/// A steeper bone is swung up no harder than one with this squared cosine of its slope, or it would whip sideways.
const MOST_UPRIGHT: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct GetUp {
    /// The fallen pelvis: in world space until the first frame, and then in the root's.
    pelvis: Pose,
    /// From the first key to the fallen pose, as each bone's turn on its parent. They decay, so none ever changes its way round.
    offsets: [Vec3; Joint::COUNT],
    minor: MinorRotations,
    /// Found in the first frame.
    floor: Option<Floor>,
    is_face_up: bool,
    /// In the keys, and since it began.
    time: f32,
    elapsed: f32,
    gathering: f32,
    hurry: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
struct Floor {
    /// In the root's space.
    normal: Vec3,
    /// Under the hips, along the up axis from the root.
    height: f32,
    /// How far each joint of each limb began under it.
    began_under: [[f32; 3]; 4],
}

impl GetUp {
    /// With the root that it will stand at.
    pub fn new(rig: &FigureRig, bones: &Bones, up: Vec3) -> (Self, Pose) {
        let (fallen, minor) = (Joints::from_fn(|joint| bones[joint.bone()]), minor_of(bones));
        let pelvis =
            Basis::new(&rig.axes, fallen[Joint::Pelvis].rotation * rig.rest[Joint::Pelvis].rotation.conjugate());
        let is_face_up = pelvis.forward.dot(up) > 0.0;
        // Either vector may be upright, but they never cancel.
        let along = pelvis.up * if is_face_up { -1.0 } else { 1.0 } + pelvis.forward * pelvis.up.dot(up).max(0.0);
        let rotation = rig.axes.orient(heading(along, up).unwrap_or(pelvis.forward), up);
        let lowest = fallen.0.iter().map(|joint| joint.position.dot(up)).fold(f32::MAX, f32::min);
        let floor = lowest - keys::WRIST * rig.leg_length();
        let keys = keys::of(is_face_up);
        // One that is slumped or sitting skips the keys that it is above.
        let is_below =
            |key: &&Key| pose_of(rig, key).shoulders().dot(rig.axes.up()) < fallen.shoulders().dot(up) - floor;
        let first = keys[1..COUNT - 1].iter().take_while(is_below).count();
        let keyed = pose_of(rig, &keys[first]);
        let offsets = Joint::ALL.map(|joint| match joint {
            Joint::Pelvis => Vec3::ZERO,
            _ => rotation_between(local(&keyed, joint), local(&fallen, joint)),
        });
        let roll = rotation_between(rotation * keyed[Joint::Pelvis].rotation, fallen[Joint::Pelvis].rotation);
        // The turns along a limb add up at its end.
        let turn_of = |limb: &LimbRig| limb.joints[..2].iter().map(|&it| offsets[it as usize].length()).sum::<f32>();
        let most = roll.length() + limbs_of(rig).map(turn_of).into_iter().fold(0.0, f32::max);
        let gathering = lerp(GATHERING[0], GATHERING[1], (most / PI).min(1.0));
        let (pelvis, time) = (fallen[Joint::Pelvis], first as f32 * INTERVAL);
        let getting_up =
            Self { pelvis, offsets, minor, floor: None, is_face_up, time, elapsed: 0.0, gathering, hurry: 0.0 };
        let ahead = rotation * rig.axes.forward() * (-keys[first].hips.z * rig.leg_length());
        (getting_up, Pose::new(flatten(fallen.hips(), up) + up * floor + ahead, rotation))
    }

    /// How much of the pose is still the fallen one. It leaves that with no acceleration, on a minimum-jerk curve.
    pub fn fallen_share(&self) -> f32 {
        let share = (self.elapsed / self.gathering).min(1.0);
        1.0 - share * share * share * (10.0 + share * (6.0 * share - 15.0))
    }

    /// On their way to the figure's `own`.
    pub(super) fn minor(&self, own: &MinorRotations) -> MinorRotations {
        core::array::from_fn(|bone| own[bone].slerp(self.minor[bone], self.fallen_share()))
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.pelvis.position += offset * f32::from(self.floor.is_none());
    }

    /// Poses it over the figure's own `joints`, and gives whether there is more to come.
    pub fn apply(&mut self, joints: &mut Joints, rig: &FigureRig, input: &FigureInput, scout: &Scout, dt: f32) -> bool {
        let (root, up) = (input.root, rig.axes.up());
        let Floor { normal: floor, began_under, .. } = self.find_floor(rig, &root, scout);
        let is_away = input.mode != Mode::Ground || input.velocity.length() > 0.5 * rig.leg_length();
        self.hurry += (f32::from(is_away) - self.hurry) * decay(HURRY_HALF_LIFE, dt);
        let rate = (1.0 + (HURRIED - 1.0) * self.hurry) * ((self.elapsed + 0.5 * dt) / STIRRING).min(1.0);
        self.time = (self.time + dt * rate).min(DURATION);
        self.elapsed += dt;

        let standing = ease(inverse_lerp_clamped(DURATION - HANDING_BACK, DURATION, self.time));
        let standing = standing * (1.0 - self.fallen_share());
        let lying = 1.0 - ease(inverse_lerp_clamped(DURATION - 2.0 * INTERVAL, DURATION, self.time));
        let tilt = Pose::new(Vec3::ZERO, Quat::IDENTITY.slerp(arc(up, floor), lying));
        let mut posed = pose_of(rig, &keys::sample(self.is_face_up, self.time)).transformed(&tilt);
        blend(&mut posed, &joints.transformed(&root.inverse()), standing);
        posed = self.slumped(posed);
        let excused = began_under.map(|limb| limb.map(|depth| depth * self.fallen_share()));
        keep_over_floor(&mut posed, rig, floor, excused, 1.0 - standing);
        // The figure's own bones have the game's animation between these joints.
        for joint in Joint::ALL.into_iter().filter(|&joint| rig.has(joint)) {
            joints.orient(joint, root.rotation * posed[joint].rotation);
        }
        joints.shift(root.transform_point(posed[Joint::Pelvis].position) - joints[Joint::Pelvis].position);
        self.time < DURATION || self.elapsed < self.gathering
    }

    /// The root is a guess, which a host takes a few frames to set down on the ground. Meanwhile the body stays where it lies.
    fn find_floor(&mut self, rig: &FigureRig, root: &Pose, scout: &Scout) -> Floor {
        if let Some(floor) = self.floor.filter(|_| self.elapsed > STIRRING) {
            return floor;
        }
        if self.floor.is_none() {
            self.pelvis = root.inverse() * self.pelvis;
        }
        let (up, reach) = (rig.axes.up(), 0.5 * rig.leg_length());
        let below = scout.ray(
            Probe::Foot,
            root.transform_point(self.pelvis.position + up * reach),
            root.rotation * -up,
            4.0 * reach,
        );
        let is_near =
            |height: &f32| (height - self.floor.map_or(0.0, |it| it.height)).abs() < MAX_SETTLING * rig.leg_length();
        let height = below.map(|hit| root.inverse_transform_point(hit.point).dot(up)).filter(is_near);
        let floor = self.floor.unwrap_or_else(|| {
            let normal = below.map(|hit| root.rotation.conjugate() * hit.normal).filter(|it| it.dot(up) > STEEPEST);
            let (normal, height) = (normal.unwrap_or(up), height.unwrap_or(0.0));
            let mut fallen = self.slumped(pose_of(rig, &keys::sample(self.is_face_up, self.time)));
            fallen.shift(-up * height.max(0.0));
            Floor { normal, height, began_under: limbs_of(rig).map(|limb| depths(&fallen, rig, limb, normal)) }
        });
        let height = height.unwrap_or(floor.height);
        self.pelvis.position += up * (height - floor.height);
        *self.floor.insert(Floor { height, ..floor })
    }

    /// With what is left of the fallen pose.
    fn slumped(&self, mut joints: Joints) -> Joints {
        let (own, share) = (joints, self.fallen_share());
        let pelvis = own[Joint::Pelvis].lerp(&self.pelvis, share);
        joints.orient(Joint::Pelvis, pelvis.rotation);
        for (joint, parent) in Joint::ALL.into_iter().filter_map(|joint| Some((joint, joint.parent()?))) {
            let offset = Quat::from_scaled_axis(self.offsets[joint as usize] * share);
            joints.orient(joint, joints[parent].rotation * offset * local(&own, joint));
        }
        joints.shift(pelvis.position - joints[Joint::Pelvis].position);
        joints
    }
}

fn limbs_of(rig: &FigureRig) -> [&LimbRig; 4] {
    [&rig.legs[0], &rig.legs[1], &rig.arms[0], &rig.arms[1]]
}

/// A bone's rotation on its parent.
fn local(joints: &Joints, joint: Joint) -> Quat {
    joint.parent().map_or(Quat::IDENTITY, |parent| joints[parent].rotation.conjugate()) * joints[joint].rotation
}

/// In the root's space.
fn pose_of(rig: &FigureRig, key: &Key) -> Joints {
    let (upright, length, mut joints) = (Basis::new(&rig.axes, Quat::IDENTITY), rig.leg_length(), rig.rest);
    let place = |parts: Vec3, side: usize| upright.vector(parts.with_x(parts.x * sign_of(side))) * length;
    joints.shift(place(key.hips, 1) - joints.hips());
    let pelvis = upright.turn(key.pelvis);
    joints.turn(Joint::Pelvis, pelvis);
    let curl = if rig.has(Joint::Chest) { upright.turned(pelvis).turn(key.chest) } else { Quat::IDENTITY };
    joints.turn(Joint::Chest, curl);
    let chest = upright.turned(curl * pelvis);
    if rig.has(Joint::Head) {
        let lift = (HEAD_LIFT * (key.pelvis.x + key.chest.x)).clamp(-MAX_HEAD_LIFT, MAX_HEAD_LIFT);
        joints.turn(Joint::Head, chest.pitch(-lift));
    }
    for side in [0, 1] {
        let (leg, arm, outward) = (&rig.legs[side], &rig.arms[side], upright.right * sign_of(side));
        let stood = rig.rest[leg.joints[2]];
        let ankle =
            place(key.ankles[side], side) + upright.up * (stood.position.dot(upright.up) - keys::ANKLE * length);
        let span = upright.parts(ankle - joints[leg.joints[0]].position).normalize_or_zero();
        bend_to(&mut joints, leg, ankle, upright.vector(Vec3::new(0.0, span.z, -span.y)) + 0.15 * outward);
        joints.orient(leg.joints[2], upright.turn(key.feet[side]) * stood.rotation);

        bend_to(&mut joints, arm, place(key.wrists[side], side), 0.8 * outward - chest.forward - 0.5 * chest.up);
        let flat = rig.axes.orient(upright.forward + 0.5 * outward, upright.up)
            * rig.axes.orient(arm.pointing, arm.back).conjugate();
        let planted = ease(inverse_lerp_clamped(8.0 * keys::WRIST, keys::WRIST, key.wrists[side].y));
        joints.orient(arm.joints[2], joints[arm.joints[2]].rotation.slerp(flat, planted));
    }
    joints
}

/// Each bone turns on its parent, so no limb is stretched or takes the long way round.
fn blend(joints: &mut Joints, other: &Joints, share: f32) {
    let own = *joints;
    for joint in Joint::ALL.into_iter().filter(|_| share > 0.0) {
        let parent = joint.parent().map_or(Quat::IDENTITY, |parent| joints[parent].rotation);
        joints.orient(joint, parent * local(&own, joint).slerp(local(other, joint), share));
    }
    joints
        .shift(own[Joint::Pelvis].position.lerp(other[Joint::Pelvis].position, share) - joints[Joint::Pelvis].position);
}

/// How far each of a limb's joints is too low, from its root down.
fn depths(joints: &Joints, rig: &FigureRig, limb: &LimbRig, normal: Vec3) -> [f32; 3] {
    let (least, [root, middle, end]) =
        (FLESH * rig.leg_length(), limb.joints.map(|it| joints[it].position.dot(normal)));
    [least - root, least - middle, (0.7 * least - end).max(-limb.contact_in(joints).dot(normal))]
        .map(|depth| depth.max(0.0))
}

/// A body that is on its way between two poses would cut through the floor. A ragdoll's may begin in it, by what is `excused`.
/// A level bone swings up, and an upright one props up the whole body. IK would flip a knee that the ragdoll bent backward.
fn keep_over_floor(joints: &mut Joints, rig: &FigureRig, normal: Vec3, excused: [[f32; 3]; 4], weight: f32) {
    let limbs = limbs_of(rig).into_iter().zip(excused);
    let lift = |joints: &Joints, (limb, excused): (&LimbRig, [f32; 3]), joint: usize| {
        (depths(joints, rig, limb, normal)[joint] - excused[joint]).max(0.0) * weight
    };
    let bone_to = |joints: &Joints, limb: &LimbRig, joint: usize| {
        joints[limb.joints[joint]].position - joints[limb.joints[joint - 1]].position
    };
    let raise_by = |joints: &mut Joints, joint: usize, share: &dyn Fn(&Joints, &LimbRig) -> f32| {
        let most = limbs.clone().map(|it| lift(joints, it, joint) * share(joints, it.0)).fold(0.0, f32::max);
        joints.shift(normal * most);
    };
    raise_by(joints, 0, &|_, _| 1.0);
    for joint in [1, 2] {
        raise_by(joints, joint, &|joints, limb| {
            power(bone_to(joints, limb, joint).normalize().dot(normal).min(0.0), 2)
        });
        for it @ (limb, _) in limbs.clone() {
            let (bone, end) = (bone_to(joints, limb, joint), joints[limb.joints[2]].rotation);
            let level = flatten(bone.normalize(), normal).length_squared().max(MOST_UPRIGHT);
            let raised = bone + normal * (lift(joints, it, joint) / level);
            joints.turn(limb.joints[joint - 1], arc(bone.normalize(), raised.normalize_or(normal)));
            joints.orient(limb.joints[2], end);
        }
    }
}
