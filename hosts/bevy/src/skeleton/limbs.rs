//! A move's limb targets, in Bevy's types.

use crate::convert::ToBevy;
use bevy::prelude::*;
use clamber::figure::LimbTargets;

/// Where a move puts a [`ClamberSkeleton`](super::ClamberSkeleton)'s limbs and trunk in this frame, in world space. A
/// game with its own IK sets the skeleton's `weights.holds` to 0, and reads these.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClamberLimbs {
    /// Where the left and right hands go.
    pub hands: [LimbTarget; 2],
    /// Where the left and right feet go.
    pub feet: [LimbTarget; 2],
    /// How to place the hips and trunk.
    pub posture: Posture,
}

/// Where one hand or foot goes while climbing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LimbTarget {
    /// The position for the palm or the tip of the toe.
    pub position: Vec3,
    /// The surface's normal there.
    pub normal: Vec3,
    /// The direction of the fingers or toes: a unit vector.
    pub pointing: Vec3,
    /// The IK pole vector: the unit direction in which the elbow or knee points.
    pub bend: Vec3,
    /// How much IK should apply, from 0 to 1.
    pub weight: f32,
    /// Whether it is holding still on the surface.
    pub gripping: bool,
}

/// See [`clamber::Posture`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Posture {
    /// Add this to the pelvis of a figure that stands at the root.
    pub offset: Vec3,
    /// Rotate the pelvis by this, about the middle of the hips. It pre-multiplies the bone's world rotation.
    pub rotation: Quat,
    /// From 0 to 1: how far to blend the trunk out of its walking animation first.
    pub weight: f32,
    /// The crouch or tuck: 1 - height / standing height.
    pub crouch: f32,
}

impl ClamberLimbs {
    pub(super) fn new(&LimbTargets { hands, feet, posture, .. }: &LimbTargets) -> Self {
        let limb = |target: clamber::LimbTarget| LimbTarget {
            position: target.position.bevy(),
            normal: target.normal.bevy(),
            pointing: target.pointing.bevy(),
            bend: target.bend.bevy(),
            weight: target.weight,
            gripping: target.gripping,
        };
        let clamber::Posture { offset, rotation, weight, crouch, .. } = posture;
        let posture = Posture { offset: offset.bevy(), rotation: rotation.bevy(), weight, crouch };
        Self { hands: hands.map(limb), feet: feet.map(limb), posture }
    }
}
