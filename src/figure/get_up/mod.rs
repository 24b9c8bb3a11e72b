//! Getting up: blends from a ragdoll's pose, through key poses, to the figure's animation.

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
use crate::math::smoothing::{decay, smoothstep};
use crate::math::{arc, flatten, heading, inverse_lerp_clamped, lerp};
use crate::query::{CheckedWorld, Probe};
use core::f32::consts::PI;
use floor::{depths, keep_over_floor, limbs_of};
use glam::{Quat, Vec3};
use keys::{COUNT, INTERVAL, Key};
use pose::{blend, local_rotation, pose_of};

const DURATION: f32 = INTERVAL * (COUNT - 1) as f32;
/// The blend time from the ragdoll's pose to the keys, in seconds: `[when they match, when half a turn apart]`.
const BLEND_IN_TIMES: [f32; 2] = [0.4, 1.1];
/// The blend time from the keys to the figure's animation, in seconds.
const BLEND_OUT_TIME: f32 = 0.4;
/// The time for the playback rate to ramp up from zero, in seconds. A slumped body joins the keys mid-motion, from
/// rest.
const RAMP_UP_TIME: f32 = 0.15;
/// The playback rate while the character is moving or off the ground, and the half-life of that change in seconds.
const HURRIED_RATE: f32 = 2.0;
const HURRY_HALF_LIFE: f32 = 0.1;
/// The joint speed limit, in leg lengths a second. The keys stay under it, but a limb swung clear of the floor may not,
/// so time slows for it, down to `MIN_TIME_SCALE`.
const TOP_SPEED: f32 = 6.0;
const MIN_TIME_SCALE: f32 = 0.25;
/// The largest change of floor height in a frame that counts as the root settling, in leg lengths. More is a step's
/// edge.
const MAX_SETTLING: f32 = 0.15;
/// The cosine of the steepest slope that the pose tilts to match.
const MIN_SLOPE_COS: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct GetUp {
    /// The fallen pelvis: in world space until the first frame, and then in the root's.
    pelvis: Pose,
    /// Each bone's local rotation from the first key to the ragdoll's pose, as axis × angle. Scaling these down, unlike
    /// a slerp, can never flip to the other arc.
    offsets: [Vec3; Joint::COUNT],
    minor: MinorRotations,
    /// Found in the first frame.
    floor: Option<Floor>,
    is_face_up: bool,
    /// Playback time in the keys, and time since the start, in seconds.
    time: f32,
    elapsed: f32,
    blend_in_time: f32,
    /// From 0 to 1: the blend to `HURRIED_RATE`.
    hurry: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
struct Floor {
    /// In the root's space.
    normal: Vec3,
    /// Under the hips, along the up axis from the root.
    height: f32,
    /// The initial penetration of each joint of each limb.
    initial_depths: [[f32; 3]; 4],
}

impl GetUp {
    /// Also returns the root that it will stand at.
    pub fn new(rig: &FigureRig, bones: &Bones, up: Vec3) -> (Self, Pose) {
        let (fallen, minor) = (Joints::from_fn(|joint| bones[joint.bone()]), minor_of(bones));
        let pelvis =
            Basis::new(&rig.axes, fallen[Joint::Pelvis].rotation * rig.rest[Joint::Pelvis].rotation.conjugate());
        let is_face_up = pelvis.forward.dot(up) > 0.0;
        // The heading to stand up in. Either term may be vertical, but they never cancel.
        let along = pelvis.up * if is_face_up { -1.0 } else { 1.0 } + pelvis.forward * pelvis.up.dot(up).max(0.0);
        let rotation = rig.axes.orient(heading(along, up).unwrap_or(pelvis.forward), up);
        let lowest = fallen.0.iter().map(|joint| joint.position.dot(up)).fold(f32::MAX, f32::min);
        let floor = lowest - keys::WRIST * rig.leg_length();
        let keys = keys::of(is_face_up);
        // A slumped or sitting body skips the keys whose shoulders are below its own.
        let is_below =
            |key: &&Key| pose_of(rig, key).shoulders().dot(rig.axes.up()) < fallen.shoulders().dot(up) - floor;
        let first = keys[1..COUNT - 1].iter().take_while(is_below).count();
        let keyed = pose_of(rig, &keys[first]);
        let offsets = Joint::ALL.map(|joint| match joint {
            Joint::Pelvis => Vec3::ZERO,
            _ => rotation_between(local_rotation(&keyed, joint), local_rotation(&fallen, joint)),
        });
        let roll = rotation_between(rotation * keyed[Joint::Pelvis].rotation, fallen[Joint::Pelvis].rotation);
        // Rotations along a limb add up at its end.
        let turn_of = |limb: &LimbRig| limb.joints[..2].iter().map(|&it| offsets[it as usize].length()).sum::<f32>();
        let most = roll.length() + limbs_of(rig).map(turn_of).into_iter().fold(0.0, f32::max);
        let blend_in_time = lerp(BLEND_IN_TIMES[0], BLEND_IN_TIMES[1], (most / PI).min(1.0));
        let (pelvis, time) = (fallen[Joint::Pelvis], first as f32 * INTERVAL);
        let getting_up =
            Self { pelvis, offsets, minor, floor: None, is_face_up, time, elapsed: 0.0, blend_in_time, hurry: 0.0 };
        let ahead = rotation * rig.axes.forward() * (-keys[first].hips.z * rig.leg_length());
        (getting_up, Pose::new(flatten(fallen.hips(), up) + up * floor + ahead, rotation))
    }

    /// The ragdoll pose's blend weight. It falls from 1 to 0 on a minimum-jerk curve, so it starts with no
    /// acceleration.
    pub fn ragdoll_weight(&self) -> f32 {
        let t = (self.elapsed / self.blend_in_time).min(1.0);
        1.0 - t * t * t * (10.0 + t * (6.0 * t - 15.0))
    }

    /// The minor bones' rotations, blended from the ragdoll's to the figure's `own`.
    pub(super) fn minor(&self, own: &MinorRotations) -> MinorRotations {
        core::array::from_fn(|bone| own[bone].slerp(self.minor[bone], self.ragdoll_weight()))
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.pelvis.position += offset * f32::from(self.floor.is_none());
    }

    /// Advances, and overrides the figure's own `joints`. Returns whether it is still playing.
    pub fn apply(
        &mut self,
        joints: &mut Joints,
        rig: &FigureRig,
        input: &FigureInput,
        queries: &CheckedWorld,
        dt: f32,
    ) -> bool {
        let (root, own) = (input.root, joints.transformed(&input.root.inverse()));
        let floor = self.find_floor(rig, &root, queries);
        let is_moving = input.mode != Mode::Ground || input.velocity.length() > 0.5 * rig.leg_length();
        self.hurry += (f32::from(is_moving) - self.hurry) * decay(HURRY_HALF_LIFE, dt);
        let (before, limit) = (self.pose(rig, &floor, &own), TOP_SPEED * rig.leg_length() * self.playback_rate() * dt);
        let ahead = self.advanced(dt).pose(rig, &floor, &own);
        let furthest = before.0.iter().zip(ahead.0).map(|(from, to)| from.position.distance(to.position));
        let furthest = furthest.fold(0.0, f32::max);
        *self = self.advanced(if furthest > limit { dt * (limit / furthest).max(MIN_TIME_SCALE) } else { dt });

        let posed = if furthest > limit { self.pose(rig, &floor, &own) } else { ahead };
        // Copy only rotations: the joints' offsets include the game's animation of the bones between them.
        for joint in Joint::ALL.into_iter().filter(|&joint| rig.has(joint)) {
            joints.orient(joint, root.rotation * posed[joint].rotation);
        }
        joints.shift(root.transform_point(posed[Joint::Pelvis].position) - joints[Joint::Pelvis].position);
        self.time < DURATION || self.elapsed < self.blend_in_time
    }

    fn playback_rate(&self) -> f32 {
        lerp(1.0, HURRIED_RATE, self.hurry)
    }

    fn advanced(&self, dt: f32) -> Self {
        let rate = self.playback_rate() * ((self.elapsed + 0.5 * dt) / RAMP_UP_TIME).min(1.0);
        Self { time: (self.time + dt * rate).min(DURATION), elapsed: self.elapsed + dt, ..*self }
    }

    /// In the root's space, as the figure's `own` joints are.
    fn pose(&self, rig: &FigureRig, &Floor { normal: floor, initial_depths, .. }: &Floor, own: &Joints) -> Joints {
        let standing = smoothstep(inverse_lerp_clamped(DURATION - BLEND_OUT_TIME, DURATION, self.time));
        let standing = standing * (1.0 - self.ragdoll_weight());
        let lying = 1.0 - smoothstep(inverse_lerp_clamped(DURATION - 2.0 * INTERVAL, DURATION, self.time));
        let tilt = Pose::new(Vec3::ZERO, Quat::IDENTITY.slerp(arc(rig.axes.up(), floor), lying));
        let mut posed = pose_of(rig, &keys::sample(self.is_face_up, self.time)).transformed(&tilt);
        blend(&mut posed, own, standing);
        posed = self.blend_ragdoll(posed);
        let allowed = initial_depths.map(|limb| limb.map(|depth| depth * self.ragdoll_weight()));
        keep_over_floor(&mut posed, rig, floor, allowed, 1.0 - standing);
        posed
    }

    /// The root is an estimate, which a host takes a few frames to settle on the ground. Tracking the floor's height
    /// meanwhile keeps the body where it lies.
    fn find_floor(&mut self, rig: &FigureRig, root: &Pose, queries: &CheckedWorld) -> Floor {
        if let Some(floor) = self.floor.filter(|_| self.elapsed > RAMP_UP_TIME) {
            return floor;
        }
        if self.floor.is_none() {
            self.pelvis = root.inverse() * self.pelvis;
        }
        let (up, half_leg) = (rig.axes.up(), 0.5 * rig.leg_length());
        let below = queries.ray(
            Probe::Foot,
            root.transform_point(self.pelvis.position + up * half_leg),
            root.rotation * -up,
            4.0 * half_leg,
        );
        let is_near =
            |height: &f32| (height - self.floor.map_or(0.0, |it| it.height)).abs() < MAX_SETTLING * rig.leg_length();
        let height = below.map(|hit| root.inverse_transform_point(hit.point).dot(up)).filter(is_near);
        let floor = self.floor.unwrap_or_else(|| {
            let normal =
                below.map(|hit| root.rotation.conjugate() * hit.normal).filter(|it| it.dot(up) > MIN_SLOPE_COS);
            let (normal, height) = (normal.unwrap_or(up), height.unwrap_or(0.0));
            let mut fallen = self.blend_ragdoll(pose_of(rig, &keys::sample(self.is_face_up, self.time)));
            fallen.shift(-up * height.max(0.0));
            Floor { normal, height, initial_depths: limbs_of(rig).map(|limb| depths(&fallen, rig, limb, normal)) }
        });
        let height = height.unwrap_or(floor.height);
        self.pelvis.position += up * (height - floor.height);
        *self.floor.insert(Floor { height, ..floor })
    }

    /// Blends the ragdoll's pose over `joints`, by its current weight.
    fn blend_ragdoll(&self, mut joints: Joints) -> Joints {
        let (own, weight) = (joints, self.ragdoll_weight());
        let pelvis = own[Joint::Pelvis].lerp(&self.pelvis, weight);
        joints.orient(Joint::Pelvis, pelvis.rotation);
        for (joint, parent) in Joint::ALL.into_iter().filter_map(|joint| Some((joint, joint.parent()?))) {
            let offset = Quat::from_scaled_axis(self.offsets[joint as usize] * weight);
            joints.orient(joint, joints[parent].rotation * offset * local_rotation(&own, joint));
        }
        joints.shift(pelvis.position - joints[Joint::Pelvis].position);
        joints
    }
}
