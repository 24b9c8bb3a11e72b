//! A character's animation set, and the one-shot that it is playing.

#[cfg(feature = "gltf")]
pub(crate) mod gltf;

use crate::{ClamberError, ClamberSkeleton, ClipFinished, Problem};
use bevy::prelude::*;
use clamber::animation::OwnedAnimationSet;
use clamber::{AnimationSet, Character, CharacterInput, Error, FigureRig, OneShot};
use std::sync::Arc;

type SharedSet = Arc<OwnedAnimationSet<Vec<u8>>>;

/// Clips that a [`ClamberSkeleton`] walks, runs, jumps and swims with, in place of an `AnimationPlayer`. They may be of any
/// humanoid. Clones share them.
#[derive(Component, Clone, Debug, Default)]
#[require(ClamberSkeleton)]
pub struct ClamberAnimations {
    #[cfg(feature = "gltf")]
    files: gltf::Files,
    set: Option<SharedSet>,
    /// The rig that root motion is scaled to, once the bones are found.
    pub(crate) rig: Option<FigureRig>,
    /// What `play` has asked for, until a step starts it.
    wanted: Option<(String, OneShot)>,
    /// The one-shot before and after the last step.
    pub(crate) steps: [OneShot; 2],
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

    /// The same, on the upper body, looping or at another speed, as `how` says.
    pub fn play_as(&mut self, name: impl Into<String>, how: OneShot) {
        self.wanted = Some((name.into(), how));
    }

    /// Ends that clip, with no message.
    pub fn stop(&mut self) {
        (self.wanted, self.steps[1]) = (None, OneShot::DEFAULT);
    }

    /// The name of that clip.
    pub fn playing(&self) -> Option<&str> {
        self.wanted.as_ref().map(|(name, _)| name.as_str()).or_else(|| self.name_of(self.steps[1].clip?))
    }

    fn name_of(&self, clip: u32) -> Option<&str> {
        self.set()?.clips().nth(clip as usize).map(|clip| clip.name)
    }

    /// Advances the one-shot, and applies it to a step's input.
    pub(crate) fn drive(&mut self, input: CharacterInput, character: &Character, dt: f32) -> CharacterInput {
        let Some((set, rig)) = self.set.as_deref().map(OwnedAnimationSet::get).zip(self.rig.as_ref()) else {
            return input;
        };
        self.steps[0] = self.steps[1];
        if let Some((name, how)) = self.wanted.take() {
            match OneShot::new(&set, &name).and_then(|named| how.validate().map(|()| how.with_clip(named.clip))) {
                Ok(started) => self.steps[1] = started,
                Err(error) => self.problem = Some(Problem::BadClips(format!("{name:?} is not played: {error}"))),
            }
        }
        if !self.steps[1].is_playing() {
            return input;
        }
        let last = character.output();
        let Ok(played) = self.steps[1].update(&set, rig, &last.root, last.mode, dt) else { return input };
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
