//! Bakes the clips of glTF files, once they have loaded.

use super::{ClamberAnimations, GltfFiles, SharedSet};
use crate::Problem;
use crate::convert::ToCore;
use bevy::animation::{AnimationTargetId, animated_field};
use bevy::asset::LoadState;
use bevy::gltf::{Gltf, GltfNode};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use clamber::animation::OwnedAnimationSet;
use clamber_import::{Asset, Baker, Node, Tag};
use std::sync::{Arc, Weak};

impl ClamberAnimations {
    /// From the clips of a glTF file. Characters with the same files share one bake.
    pub fn from_gltf(file: Handle<Gltf>) -> Self {
        Self::default().with_gltf(file)
    }

    /// Adds another file's clips, whatever its skeleton.
    #[must_use]
    pub fn with_gltf(mut self, file: Handle<Gltf>) -> Self {
        self.files.handles.push(file);
        self
    }

    /// Sets the `Role` or the whole [`Tag`] of a clip in those files, overriding what would be detected.
    #[must_use]
    pub fn with_role(mut self, clip: impl Into<String>, role: impl Into<Tag>) -> Self {
        self.files.roles.push((clip.into(), role.into()));
        self
    }
}

/// Cache of baked sets, keyed by their files and the `Debug` text of their tags.
type Bakes = HashMap<(Vec<AssetId<Gltf>>, String), Weak<OwnedAnimationSet<Vec<u8>>>>;

pub(crate) fn bake(
    mut characters: Query<&mut ClamberAnimations>,
    files: If<Res<Assets<Gltf>>>,
    nodes: If<Res<Assets<GltfNode>>>,
    clips: If<Res<Assets<AnimationClip>>>,
    server: Option<Res<AssetServer>>,
    mut bakes: Local<Bakes>,
) {
    let failure = |file: &Handle<Gltf>| match server.as_ref()?.load_state(file) {
        LoadState::Failed(error) => Some(error),
        _ => None,
    };
    for mut animations in characters.iter_mut().filter(|it| !it.files.handles.is_empty()) {
        if let Some(error) = animations.files.handles.iter().find_map(failure) {
            animations.files.handles.retain(|file| failure(file).is_none());
            animations.problem = Some(Problem::BadClips(error.to_string()));
            continue;
        }
        let Some(loaded) = animations.files.handles.iter().map(|file| files.get(file)).collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        let GltfFiles { handles, roles } = std::mem::take(&mut animations.files);
        let key = (handles.iter().map(Handle::id).collect(), format!("{roles:?}"));
        let bake = || -> Result<SharedSet, Box<dyn std::error::Error>> {
            let mut baker = Baker::default();
            roles.iter().for_each(|(clip, tag)| baker.tag(clip, tag.clone()));
            loaded.iter().try_for_each(|file| baker.add(&asset_of(file, &nodes, &clips)?))?;
            Ok(OwnedAnimationSet::new(baker.bake()?.bytes)?.into())
        };
        match bakes.get(&key).and_then(Weak::upgrade).map_or_else(bake, Ok) {
            Ok(set) => {
                bakes.retain(|_, set| set.strong_count() > 0);
                bakes.insert(key, Arc::downgrade(&set));
                animations.set = Some(set);
            }
            Err(error) => animations.problem = Some(Problem::BadClips(error.to_string())),
        }
    }
}

fn asset_of(
    file: &Gltf,
    all: &Assets<GltfNode>,
    clips: &Assets<AnimationClip>,
) -> Result<Asset, clamber_import::ImportError> {
    let found: Vec<(AssetId<GltfNode>, &GltfNode)> =
        file.nodes.iter().filter_map(|node| Some((node.id(), all.get(node)?))).collect();
    let children =
        found.iter().enumerate().flat_map(|(parent, (_, node))| node.children.iter().map(move |it| (it.id(), parent)));
    let parents: HashMap<AssetId<GltfNode>, usize> = children.collect();
    let node = |(id, node): &(_, &GltfNode)| Node {
        name: node.name.clone(),
        parent: parents.get(id).copied(),
        rest: core(node.transform),
    };
    let nodes: Vec<Node> = found.iter().map(node).collect();
    // A clip identifies a node by the path of names from its scene's root.
    let target = |node: usize| {
        let ancestry: Vec<usize> =
            std::iter::successors(Some(node), |&node| nodes[node].parent).take(nodes.len()).collect();
        ancestry.iter().rev().map(|&node| nodes[node].name.as_str()).collect::<AnimationTargetId>()
    };
    let targets: Vec<AnimationTargetId> = (0..nodes.len()).map(target).collect();

    let mut asset = Asset { nodes, ..default() };
    for handle in &file.animations {
        let name = file.named_animations.iter().find(|(_, named)| *named == handle).map_or("", |(name, _)| name);
        let Some(clip) = clips.get(handle) else { continue };
        asset.add_clip(name, clip.duration(), |time, node| {
            let (id, rest) = (targets[node], found[node].1.transform);
            core(Transform {
                translation: clip
                    .sample_clamped(animated_field!(Transform::translation), id, time)
                    .unwrap_or(rest.translation),
                rotation: clip.sample_clamped(animated_field!(Transform::rotation), id, time).unwrap_or(rest.rotation),
                scale: clip.sample_clamped(animated_field!(Transform::scale), id, time).unwrap_or(rest.scale),
            })
        })?;
    }
    Ok(asset)
}

fn core(transform: Transform) -> clamber_import::Transform {
    let Transform { translation, rotation, scale } = transform;
    clamber_import::Transform { translation: translation.core(), rotation: rotation.core(), scale: scale.core() }
}
