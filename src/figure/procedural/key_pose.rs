//! A pose as a few numbers that fit any rig and blend linearly, and the joints that it makes.

use crate::figure::basis::Basis;
use crate::figure::joints::{Joint, Joints};
use crate::figure::limb::solve_ik_with_pole;
use crate::figure::rig::{FigureRig, sign_of};
use crate::math::lerp;
use glam::{Quat, Vec3};

/// The elbow's pole vector, as outward, up and forward.
const ELBOW_POLE: Vec3 = Vec3::new(0.3, -0.4, -1.0);
/// The outward part of the knee's pole vector.
const KNEE_SPLAY: f32 = 0.08;

/// Vectors are to the right (x), up (y) and forward (z). Angles are a pitch forward (x), a yaw to the right (y) and a
/// roll to the right (z).
#[derive(Clone, Copy, Debug)]
pub(super) struct KeyPose {
    /// The hips' shift from rest, in leg lengths.
    pub hips: Vec3,
    /// The rotation of the whole body about its hips, feet included.
    pub body: Vec3,
    /// The pelvis's rotation relative to that, and the chest's relative to the pelvis.
    pub pelvis: Vec3,
    pub chest: Vec3,
    /// Each ankle's shift from rest, in leg lengths, and how far its toes point down.
    pub ankles: [Vec3; 2],
    pub toes: [f32; 2],
    /// From each shoulder to its wrist in the chest's local space, in arm lengths. Here x is outward.
    pub wrists: [Vec3; 2],
}

impl KeyPose {
    pub const REST: Self = Self {
        hips: Vec3::ZERO,
        body: Vec3::ZERO,
        pelvis: Vec3::ZERO,
        chest: Vec3::ZERO,
        ankles: [Vec3::ZERO; 2],
        toes: [0.0; 2],
        wrists: [Vec3::NEG_Y; 2],
    };

    pub fn blend(&self, other: &Self, t: f32) -> Self {
        let pair = |one: [Vec3; 2], other: [Vec3; 2]| [0, 1].map(|side| one[side].lerp(other[side], t));
        Self {
            hips: self.hips.lerp(other.hips, t),
            body: self.body.lerp(other.body, t),
            pelvis: self.pelvis.lerp(other.pelvis, t),
            chest: self.chest.lerp(other.chest, t),
            ankles: pair(self.ankles, other.ankles),
            toes: [0, 1].map(|side| lerp(self.toes[side], other.toes[side], t)),
            wrists: pair(self.wrists, other.wrists),
        }
    }

    pub fn joints(&self, rig: &FigureRig) -> Joints {
        let (rest, length) = (&rig.rest, rig.leg_length());
        let upright = Basis::new(&rig.axes, Quat::IDENTITY);
        let mut joints = *rest;
        joints.shift(upright.vector(self.hips) * length);

        let pelvis = upright.turn(self.pelvis);
        joints.turn(Joint::Pelvis, pelvis);
        let mut chest = upright.turned(pelvis);
        if rig.has(Joint::Chest) {
            let turn = chest.turn(self.chest);
            joints.turn(Joint::Chest, turn);
            chest = chest.turned(turn);
        }
        for side in [0, 1] {
            let (leg, arm, mirror) = (&rig.legs[side], &rig.arms[side], Vec3::new(sign_of(side), 1.0, 1.0));
            let (rest_ankle, hip) = (rest[leg.joints[2]], joints[leg.joints[0]].position);
            let ankle = rest_ankle.position + upright.vector(self.ankles[side]) * length;
            // The knee stays in the plane of the stride, wherever in it the ankle is.
            let span = upright.to_local(ankle - hip).normalize_or_zero();
            solve_ik_with_pole(
                &mut joints,
                leg,
                ankle,
                upright.vector(Vec3::new(KNEE_SPLAY, span.z, -span.y) * mirror),
            );
            joints.orient(leg.joints[2], upright.pitch(self.toes[side]) * rest_ankle.rotation);

            let wrist = joints[arm.joints[0]].position + chest.vector(self.wrists[side] * mirror) * arm.length();
            solve_ik_with_pole(&mut joints, arm, wrist, chest.vector(ELBOW_POLE * mirror).normalize());
        }
        joints.turn(Joint::Pelvis, upright.turn(self.body));
        joints
    }
}
