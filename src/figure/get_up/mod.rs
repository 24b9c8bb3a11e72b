//! From a ragdoll's fallen pose back to the figure's own.

mod floor;
mod keys;
mod pose;

use super::basis::Basis;
use super::io::FigureInput;
use super::joints::{Joint, Joints};
use super::retarget::{MinorRotations, minor_of};
use super::rig::{FigureRig, LimbRig};
use super::tracker::rotation_between;
use crate::animation::Bones;
use crate::body::space::Pose;
use crate::frame::modes::Mode;
use crate::math::smoothing::{decay, ease};
use crate::math::{arc, flatten, heading, inverse_lerp_clamped, lerp};
use crate::query::{Probe, Scout};
use core::f32::consts::PI;
use floor::{depths, keep_over_floor, limbs_of};
use glam::{Quat, Vec3};
use keys::{COUNT, INTERVAL, Key};
use pose::{blend, local, pose_of};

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
/// The keys move no joint faster, in leg lengths a second. A limb that is swung clear of the floor would, so time slows for it, to no less than this share.
const TOP_SPEED: f32 = 6.0;
const SLOWEST: f32 = 0.25;
/// The most that the root is taken to settle by in a frame, in leg lengths. More is the edge of a step.
const MAX_SETTLING: f32 = 0.15;
/// The cosine of the steepest ground that it lies along.
const STEEPEST: f32 = 0.7;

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
        let (root, own) = (input.root, joints.transformed(&input.root.inverse()));
        let floor = self.find_floor(rig, &root, scout);
        let is_away = input.mode != Mode::Ground || input.velocity.length() > 0.5 * rig.leg_length();
        self.hurry += (f32::from(is_away) - self.hurry) * decay(HURRY_HALF_LIFE, dt);
        let (before, limit) = (self.pose(rig, &floor, &own), TOP_SPEED * rig.leg_length() * self.haste() * dt);
        let ahead = self.advanced(dt).pose(rig, &floor, &own);
        let furthest = before.0.iter().zip(ahead.0).map(|(from, to)| from.position.distance(to.position));
        let furthest = furthest.fold(0.0, f32::max);
        *self = self.advanced(if furthest > limit { dt * (limit / furthest).max(SLOWEST) } else { dt });

        let posed = if furthest > limit { self.pose(rig, &floor, &own) } else { ahead };
        // The figure's own bones have the game's animation between these joints.
        for joint in Joint::ALL.into_iter().filter(|&joint| rig.has(joint)) {
            joints.orient(joint, root.rotation * posed[joint].rotation);
        }
        joints.shift(root.transform_point(posed[Joint::Pelvis].position) - joints[Joint::Pelvis].position);
        self.time < DURATION || self.elapsed < self.gathering
    }

    fn haste(&self) -> f32 {
        lerp(1.0, HURRIED, self.hurry)
    }

    fn advanced(&self, dt: f32) -> Self {
        let rate = self.haste() * ((self.elapsed + 0.5 * dt) / STIRRING).min(1.0);
        Self { time: (self.time + dt * rate).min(DURATION), elapsed: self.elapsed + dt, ..*self }
    }

    /// In the root's space, as the figure's `own` joints are.
    fn pose(&self, rig: &FigureRig, &Floor { normal: floor, began_under, .. }: &Floor, own: &Joints) -> Joints {
        let standing = ease(inverse_lerp_clamped(DURATION - HANDING_BACK, DURATION, self.time));
        let standing = standing * (1.0 - self.fallen_share());
        let lying = 1.0 - ease(inverse_lerp_clamped(DURATION - 2.0 * INTERVAL, DURATION, self.time));
        let tilt = Pose::new(Vec3::ZERO, Quat::IDENTITY.slerp(arc(rig.axes.up(), floor), lying));
        let mut posed = pose_of(rig, &keys::sample(self.is_face_up, self.time)).transformed(&tilt);
        blend(&mut posed, own, standing);
        posed = self.slumped(posed);
        let excused = began_under.map(|limb| limb.map(|depth| depth * self.fallen_share()));
        keep_over_floor(&mut posed, rig, floor, excused, 1.0 - standing);
        posed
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
