//! A character's animation set, and the one-shot that it is playing.

#[cfg(feature = "gltf")]
pub(crate) mod gltf;

use crate::{ClamberError, ClamberSkeleton, ClipFinished, Problem};
use bevy::prelude::*;
use clamber::animation::OwnedAnimationSet;
use clamber::{AnimationSet, Character, CharacterInput, Error, FigureRig, OneShot};
use std::sync::Arc;

type SharedSet = Arc<OwnedAnimationSet<Vec<u8>>>;

#[cfg(feature = "gltf")]
#[derive(Clone, Debug, Default)]
struct GltfFiles {
    /// The files that are still to be baked.
    handles: Vec<Handle<bevy::gltf::Gltf>>,
    roles: Vec<(String, clamber_import::Tag)>,
}

/// Clips that a [`ClamberSkeleton`] walks, runs, jumps and swims with, in place of an `AnimationPlayer`. They may be of any
/// humanoid. Clones share them.
#[derive(Component, Clone, Debug, Default)]
#[require(ClamberSkeleton)]
pub struct ClamberAnimations {
    #[cfg(feature = "gltf")]
    files: GltfFiles,
    set: Option<SharedSet>,
    /// The rig that root motion is scaled to, once the bones are found.
    pub(crate) rig: Option<FigureRig>,
    /// The clip requested by `play`, until a step starts it.
    requested: Option<(String, OneShot)>,
    /// The one-shot before and after the last step.
    pub(crate) previous_one_shot: OneShot,
    pub(crate) one_shot: OneShot,
    finished: Option<u32>,
    problem: Option<Problem>,
}

impl ClamberAnimations {
    /// From a set that `clamber animations` baked.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        Ok(Self { set: Some(OwnedAnimationSet::new(bytes.into())?.into()), ..default() })
    }

    /// The set, once it is loaded and baked.
    pub fn set(&self) -> Option<AnimationSet<'_>> {
        self.set.as_deref().map(OwnedAnimationSet::get)
    }

    /// Plays a clip once on the whole body, with its root motion. [`ClipFinished`] says when it ends.
    pub fn play(&mut self, name: impl Into<String>) {
        self.play_as(name, OneShot::DEFAULT);
    }

    /// Like [`play`](Self::play), with the options in `how`: upper body only, looping or playback speed.
    pub fn play_as(&mut self, name: impl Into<String>, how: OneShot) {
        self.requested = Some((name.into(), how));
    }

    /// Stops the clip that [`play`](Self::play) started, with no message.
    pub fn stop(&mut self) {
        (self.requested, self.one_shot) = (None, OneShot::DEFAULT);
    }

    /// The name of the clip that [`play`](Self::play) started, until it ends.
    pub fn playing(&self) -> Option<&str> {
        self.requested.as_ref().map(|(name, _)| name.as_str()).or_else(|| self.name_of(self.one_shot.clip?))
    }

    fn name_of(&self, clip: u32) -> Option<&str> {
        self.set()?.clips().nth(clip as usize).map(|clip| clip.name)
    }

    /// Advances the one-shot, and applies it to a step's input.
    pub(crate) fn drive(&mut self, input: CharacterInput, character: &Character, dt: f32) -> CharacterInput {
        let Some((set, rig)) = self.set.as_deref().map(OwnedAnimationSet::get).zip(self.rig.as_ref()) else {
            return input;
        };
        self.previous_one_shot = self.one_shot;
        if let Some((name, how)) = self.requested.take() {
            match OneShot::new(&set, &name).and_then(|named| how.validate().map(|()| how.with_clip(named.clip))) {
                Ok(started) => self.one_shot = started,
                Err(error) => self.problem = Some(Problem::BadClips(format!("{name:?} is not played: {error}"))),
            }
        }
        if !self.one_shot.is_playing() {
            return input;
        }
        let last = character.output();
        let Ok(played) = self.one_shot.update(&set, rig, &last.root, last.mode, dt) else { return input };
        self.finished = played.finished;
        input.with_one_shot(played)
    }
}

pub(crate) fn publish(
    mut characters: Query<(Entity, &mut ClamberAnimations)>,
    mut ends: MessageWriter<ClipFinished>,
    mut errors: MessageWriter<ClamberError>,
) {
    for (entity, mut animations) in &mut characters {
        let finished = animations.finished.take().and_then(|clip| animations.name_of(clip));
        ends.write_batch(finished.map(|name| ClipFinished { entity, name: name.into() }));
        errors.write_batch(animations.problem.take().map(|problem| ClamberError { entity, problem }));
    }
}
