//! Spawns the scene that a glTF file asks to be shown.

use crate::fail;
use bevy::asset::{LoadState, RecursiveDependencyLoadState};
use bevy::gltf::Gltf;
use bevy::prelude::*;

/// Once this file has loaded, its default scene is spawned under the entity, or its first if it names none.
#[derive(Component)]
pub struct SceneFile(pub Handle<Gltf>);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (spawn, report_broken_parts));
}

fn spawn(
    waiting: Query<(Entity, &SceneFile), Without<WorldAssetRoot>>,
    assets: Res<AssetServer>,
    files: Res<Assets<Gltf>>,
    mut commands: Commands,
) {
    for (entity, SceneFile(file)) in &waiting {
        if let LoadState::Failed(error) = assets.load_state(file) {
            fail(&mut commands, error);
        }
        let Some(loaded) = files.get(file) else { continue };
        match loaded.default_scene.as_ref().or(loaded.scenes.first()) {
            Some(scene) => _ = commands.entity(entity).insert(WorldAssetRoot(scene.clone())),
            None => {
                let path = file.path().map(ToString::to_string).unwrap_or_default();
                fail(&mut commands, format_args!("{path}: the file has no scene"));
            }
        }
    }
}

fn report_broken_parts(scenes: Query<&WorldAssetRoot>, assets: Res<AssetServer>, mut commands: Commands) {
    for scene in &scenes {
        if let RecursiveDependencyLoadState::Failed(error) = assets.recursive_dependency_load_state(&scene.0) {
            fail(&mut commands, error);
        }
    }
}
