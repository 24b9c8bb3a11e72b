//! The character component.

use crate::messages::ErrorLatches;
use crate::write_state::{BodyPose, Easing, Writes};
use crate::{ClamberConfig, ClamberInput, ClamberOutput, Unclimbable};
use avian3d::prelude::TransformInterpolation;
use bevy::prelude::*;
use clamber::{Behavior, Character, Error, Events, Nearby, Neighbor};

/// A character. Its `Transform` is at its soles and faces -Z; change its position to teleport it, or its rotation alone
/// to turn it. Its `CollisionLayers` choose what blocks it. Its own colliders, its descendants' and sensors never do.
#[derive(Component, Clone, Debug, Default)]
#[require(ClamberConfig, ClamberInput, ClamberOutput, Transform, TransformInterpolation, Unclimbable)]
#[require(Easing, BodyPose, NeighborSnapshot)]
pub struct Clamber {
    pub(crate) character: Option<Character>,
    /// The config last passed to `character`, valid or not. Change ticks would miss one set while the entity was
    /// `Disabled`.
    pub(crate) last_config: Option<ClamberConfig>,
    pub(crate) writes: Writes,
    /// The output of the step before the latest, to interpolate from.
    pub(crate) previous: Option<ClamberOutput>,
    /// Teleport counter. A change resets the figure and the camera.
    pub(crate) teleports: u32,
    is_suspended: bool,
    pub(crate) resume_with: Option<Vec3>,
    pub(crate) events: Events,
    /// Whether the impulses of the output's contacts are yet to be applied.
    pub(crate) has_new_contacts: bool,
    pub(crate) errors: ErrorLatches,
    pub(crate) nearby: Box<Nearby>,
}

/// A snapshot of a character for its neighbours. They can't read its [`Clamber`], which is mutably borrowed while all
/// step in parallel.
#[derive(Component, Default)]
pub(crate) struct NeighborSnapshot(pub Option<Neighbor>);

/// A character's own behaviours, such as a dash or a double jump. See [`clamber::Behavior`].
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct ClamberBehaviors(pub Vec<Behavior>);

impl Clamber {
    /// Hands control of the `Transform` to the game, for a vehicle, a ragdoll or a cut-scene.
    pub fn suspend(&mut self) {
        (self.is_suspended, self.resume_with) = (true, None);
    }

    /// Resumes from wherever the `Transform` is, at this velocity.
    pub fn resume(&mut self, velocity: Vec3) {
        (self.is_suspended, self.resume_with) = (false, Some(velocity));
    }

    /// The core's controller, once there has been a step.
    pub fn character(&self) -> Option<&Character> {
        self.character.as_ref()
    }

    /// The core's controller, to set its state, stamina or up axis. The `Transform` follows at the next step.
    pub fn character_mut(&mut self) -> Option<&mut Character> {
        self.character.as_mut()
    }

    /// Whether the game controls the `Transform`.
    pub(crate) fn is_suspended(&self) -> bool {
        self.is_suspended
    }

    /// Whether it is suspended, or is about to resume from the game's `Transform`.
    pub(crate) fn is_placed_by_game(&self) -> bool {
        self.is_suspended || self.resume_with.is_some()
    }

    pub(crate) fn configure(&mut self, config: ClamberConfig) -> Result<(), Error> {
        self.last_config = Some(config);
        match &mut self.character {
            Some(character) => character.set_config(config.into()),
            None => Character::new(config.into(), clamber::Vec3::ZERO).map(|new| self.character = Some(new)),
        }
    }
}
