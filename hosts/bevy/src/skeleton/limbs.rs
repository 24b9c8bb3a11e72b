//! A move's limb targets, in Bevy's types.

use crate::convert::ToBevy;
use bevy::prelude::*;
use clamber::figure::LimbTargets;

/// Where a move puts a [`ClamberSkeleton`](super::ClamberSkeleton)'s limbs and trunk in this frame. A game with its own IK sets
/// that one's `weights.holds` to 0, and reads these.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClamberLimbs {
    /// Where the left and right hands go.
    pub hands: [LimbTarget; 2],
    /// Where the left and right feet go.
    pub feet: [LimbTarget; 2],
    /// How the hips and trunk are carried.
    pub posture: Posture,
}

/// Where one hand or foot goes while climbing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LimbTarget {
    /// The place for the palm or the tip of the toe.
    pub position: Vec3,
    /// The surface's normal there.
    pub normal: Vec3,
    /// The way that the fingers or toes point.
    pub pointing: Vec3,
    /// The way that the elbow or knee points.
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
    /// What is added to the pelvis.
    pub offset: Vec3,
    /// How the pelvis is turned, about the middle of the hips.
    pub rotation: Quat,
    /// How far the trunk is first blended out of its animation.
    pub weight: f32,
    /// The share of its standing height that the body has given up.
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
