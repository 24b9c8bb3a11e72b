//! Where a move puts the limbs and the trunk.

use crate::reflect::{reflect_fields, reflected};
use glam::{Quat, Vec3};

/// Where one hand or foot goes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LimbTarget {
    /// The position for the palm or the tip of the toe, always reachable from the [`Posture`](crate::Posture). While it
    /// grips, it is on the surface.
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

/// How to place the hips and trunk so that the limbs reach their targets. A game with climbing clips can ignore it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Posture {
    /// Add this to the pelvis of a figure that stands at the root.
    pub offset: Vec3,
    /// Rotate the pelvis by this, about the middle of the hips. It pre-multiplies the bone's world rotation.
    pub rotation: Quat,
    /// From 0 to 1: how far to blend the trunk out of its walking animation first. `offset` and `rotation` are already
    /// weighted.
    pub weight: f32,
    /// The crouch or tuck: 1 - height / standing height. The hips are lowered by that fraction before `offset` is
    /// added.
    pub crouch: f32,
}

reflected! {
    /// Where a move puts the limbs and the trunk, for a game with its own IK. The figure's joints already include it.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    #[non_exhaustive]
    pub struct LimbTargets {
        /// Where the left and right hands go.
        pub hands: [LimbTarget; 2],
        /// Where the left and right feet go, off the ground.
        pub feet: [LimbTarget; 2],
        /// Where the hips and trunk go.
        pub posture: Posture,
    }
}

reflect_fields!(LimbTarget { position, normal, pointing, bend, weight, gripping });
reflect_fields!(Posture { offset, rotation, weight, crouch });
