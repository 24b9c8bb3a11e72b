//! Where a hand or a foot is and how it is turned, and a whole body's.

use crate::figure::io::FigureInput;
use crate::figure::joints::Joints;
use crate::figure::limb::{axis_of, hinge_of};
use crate::figure::rig::FigureRig;
use crate::frame::modes::Mode;
use glam::Vec3;

/// As a [`LimbTarget`](crate::LimbTarget) has it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Mark {
    pub position: Vec3,
    pub normal: Vec3,
    pub pointing: Vec3,
    pub bend: Vec3,
    pub is_held: bool,
}

impl Mark {
    /// In another space.
    pub fn mapped(&self, point: impl Fn(Vec3) -> Vec3, vector: impl Fn(Vec3) -> Vec3) -> Self {
        let [normal, pointing, bend] = [self.normal, self.pointing, self.bend].map(vector);
        Self { position: point(self.position), normal, pointing, bend, ..*self }
    }

    pub fn turned_toward(&self, other: &Self, share: f32) -> Self {
        let toward = |from: Vec3, to: Vec3| from.lerp(to, share).normalize_or(to);
        Self {
            normal: toward(self.normal, other.normal),
            pointing: toward(self.pointing, other.pointing),
            bend: toward(self.bend, other.bend),
            ..*self
        }
    }
}

/// The body as it was last drawn, which a move sets out from. Positions are from the capsule's root, along the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Stance {
    pub hips: Vec3,
    pub velocity: Vec3,
    pub limbs: [Mark; 4],
    pub is_grounded: bool,
}

impl Stance {
    pub fn of(rig: &FigureRig, joints: &Joints, root: Vec3, drawn: &FigureInput, held: [bool; 4]) -> Self {
        let mark = |index: usize| {
            let limb = [&rig.arms, &rig.legs][index / 2][index % 2];
            let rotation = joints[limb.joints[2]].rotation;
            Mark {
                position: limb.contact_in(joints) - root,
                normal: rotation * limb.back,
                pointing: rotation * limb.pointing,
                bend: axis_of(joints, &limb).cross(hinge_of(joints, &limb)),
                is_held: held[index],
            }
        };
        let (velocity, is_grounded) = (drawn.velocity, drawn.mode == Mode::Ground);
        Self { hips: joints.hips() - root, velocity, limbs: [0, 1, 2, 3].map(mark), is_grounded }
    }
}
