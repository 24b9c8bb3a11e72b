//! The skeleton's settings, and its stride warping output.

use super::binding::Binding;
use super::limbs::ClamberLimbs;
use crate::FootIkConfig;
use bevy::prelude::*;
use clamber::{Detail, FigureWeights, Forecast, Pace, Striding};

/// Applies foot IK and climbing poses to the bones under this entity, after they have been animated.
///
/// The bones are found by their `Name`s as soon as they exist: Unreal's, Mixamo's, Rigify's, KayKit's, VRM's and
/// VRoid's are known. Any other humanoid is found by its shape, or by [`BoneNames`](super::BoneNames). They must then
/// stand in their rest pose, with their soles at this entity's origin. A model that faces +Z, as glTF's do, is turned
/// round. It works without a [`Clamber`](crate::Clamber) too, for foot IK alone.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(FootIkConfig, ClamberLimbs, ClamberPace, Transform, Binding)]
#[non_exhaustive]
pub struct ClamberSkeleton {
    /// How many world queries to spend on the feet. Default: `Full`.
    pub detail: Detail,
    /// Whether it is posed less often, and with fewer rays, while it is small on the screen or off it. Default: true.
    pub level_of_detail: bool,
    /// Each foot's IK weight, from 0 to 1. Default: 1.
    pub foot_weights: [f32; 4],
    /// Each foot's contact curve, from 0 to 1. Default: `None`, so it is detected.
    pub foot_contacts: [Option<f32>; 4],
    /// When each foot next lands or lifts. Default: `None`, so it is learnt from the last step.
    pub foot_forecasts: [Option<Forecast>; 4],
    /// Stride warping for the game's clips. Default: none. See [`ClamberPace`].
    pub striding: Striding,
    /// Whether the body is on the ground. Used only without a [`Clamber`](crate::Clamber). Default: true.
    pub grounded: bool,
    /// A biped's blend weight for each kind of posing. A `walk` of 1 animates a model that has no clips. Default: the
    /// core's, but with a `look` of 0.
    pub weights: FigureWeights,
    /// A point for the head to turn to. Default: none.
    pub look_at: Option<Vec3>,
    /// A point for the spine to aim at. Default: none.
    pub aim_at: Option<Vec3>,
    /// Points for the left and right hands to grip, such as a rope. Default: none.
    pub hand_targets: [Option<Vec3>; 2],
    /// Whether finding the bones sets the config's `climb.limbs` to their sizes, and hangs the body higher under a ledge
    /// if the arms are too short for `climb.ledge.hang_height`. Default: true.
    pub fit_config: bool,
}

impl Default for ClamberSkeleton {
    fn default() -> Self {
        let (foot_weights, foot_contacts) = ([1.0; 4], [None; 4]);
        Self {
            detail: Detail::Full,
            level_of_detail: true,
            foot_weights,
            foot_contacts,
            foot_forecasts: [None; 4],
            striding: Striding::AsAnimated,
            grounded: true,
            weights: FigureWeights::DEFAULT.with_look(0.0),
            look_at: None,
            aim_at: None,
            hand_targets: [None; 2],
            fit_config: true,
        }
    }
}

/// Suggested stride warping for a walk or a run over the ground ahead, which a [`ClamberSkeleton`] updates each frame.
/// To follow it, multiply the clip's playback rate by `rate` and the character's speed by `speed`, and set `striding`
/// to `AsAdvised`.
#[derive(Component, Clone, Copy, Debug, Default, Deref, PartialEq)]
pub struct ClamberPace(pub(super) Pace);
