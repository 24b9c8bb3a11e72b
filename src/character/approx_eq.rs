//! Approximate comparison of outputs: their lengths and rotations within a tolerance, and their modes exactly.

use crate::{
    Body, CharacterOutput, ClimbOutput, FootIkOutput, FootOutput, LimbTarget, MoverOutput, Pose, Posture, TurnOutput,
};
use approx::AbsDiffEq;

macro_rules! compare {
    ($type:ty $([$($generics:tt)*])?: near $($near:ident),* $(; each $($list:ident),*)? $(; equal $($equal:ident),*)? .) => {
        impl$(<$($generics)*>)? AbsDiffEq for $type {
            type Epsilon = f32;

            fn default_epsilon() -> f32 {
                f32::EPSILON
            }

            fn abs_diff_eq(&self, other: &Self, epsilon: f32) -> bool {
                $(AbsDiffEq::abs_diff_eq(&self.$near, &other.$near, epsilon))&&*
                    $($(&& self.$list[..].abs_diff_eq(&other.$list[..], epsilon))*)?
                    $($(&& self.$equal == other.$equal)*)?
            }
        }
    };
}

impl AbsDiffEq for Pose {
    type Epsilon = f32;

    fn default_epsilon() -> f32 {
        f32::EPSILON
    }

    /// A quaternion and its negative are the same rotation.
    fn abs_diff_eq(&self, other: &Self, epsilon: f32) -> bool {
        let same_turn =
            [other.rotation, -other.rotation].into_iter().any(|turn| self.rotation.abs_diff_eq(turn, epsilon));
        same_turn && self.position.abs_diff_eq(other.position, epsilon)
    }
}

compare!(Body: near pose, up, velocity, carried_velocity; equal capsule, grounded.);
compare!(MoverOutput: near body, root; equal crouched.);
compare!(TurnOutput: near forward, yaw_rate, remaining_angle, lean; equal turning_in_place.);
compare!(LimbTarget: near position, normal, pointing, bend, weight; equal gripping.);
compare!(Posture: near offset, rotation, weight, crouch.);
compare!(ClimbOutput: near body, root, crouch, wall_velocity, stamina; equal control, action, braced.);
compare!(CharacterOutput: near body, root, turn, climb; equal mode, gait, crouched.);
compare!(FootOutput: near offset, foot, weight, thigh, shin, knee, ankle; equal planted, locked.);
compare!(FootIkOutput<LEGS> [const LEGS: usize]: near pelvis_offset, pelvis_rotation; each feet.);
