//! `--model`: loads a skinned glTF humanoid, and fits it to the capsule.

use crate::options::Options;
use crate::scene::SceneFile;
use crate::{Loading, fail};
use bevy::gltf::Gltf;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use bevy_clamber::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, load);
}

fn load(
    mut commands: Commands,
    player: Single<Entity, With<crate::Player>>,
    options: Res<Options>,
    assets: Res<AssetServer>,
    mut loading: ResMut<Loading>,
) {
    if let Some(path) = &options.model {
        loading.model = true;
        let model =
            (SceneFile(assets.load(path.clone())), Transform::default(), Visibility::default(), ChildOf(*player));
        commands.spawn(model).observe(fit).observe(animate);
    }
}

fn fit(
    ready: On<WorldInstanceReady>,
    player: Single<(Entity, &ClamberConfig, &Transform), With<crate::Player>>,
    (children, names, placed): (Query<&Children>, Query<&Name>, TransformHelper),
    skins: Query<(&Mesh3d, &SkinnedMesh)>,
    (meshes, binds): (Res<Assets<Mesh>>, Res<Assets<SkinnedMeshInverseBindposes>>),
    mut commands: Commands,
) {
    let (player, config, root) = *player;
    let top_of = |(mesh, skin): (&Mesh3d, &SkinnedMesh)| {
        let to_world = placed.compute_global_transform(*skin.joints.first()?).ok()?.to_matrix()
            * *binds.get(&skin.inverse_bindposes)?.first()?;
        let vertices = meshes.get(mesh)?.attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3()?;
        vertices.iter().map(|&vertex| to_world.transform_point3(vertex.into()).y - root.translation.y).reduce(f32::max)
    };
    let parts = || children.iter_descendants(ready.entity);
    let Some(height) = skins.iter_many(parts()).filter_map(top_of).reduce(f32::max).filter(|&height| height > 0.0)
    else {
        return fail(&mut commands, "the model has no skinned mesh that stands above its origin");
    };
    commands.entity(ready.entity).insert(Transform::from_scale(Vec3::splat(config.body.capsule.height / height)));
    let mut skeleton = ClamberSkeleton::default();
    (skeleton.weights.look, skeleton.weights.walk) = (1.0, 1.0);
    commands.entity(player).insert(skeleton);
    // A climber needs its hands, so hide the props that it holds.
    for slot in parts().filter(|&part| names.get(part).is_ok_and(|name| name.starts_with("handslot"))) {
        commands.entity(slot).insert(Visibility::Hidden);
    }
}

fn animate(
    ready: On<WorldInstanceReady>,
    (models, player): (Query<&SceneFile>, Single<Entity, With<crate::Player>>),
    (files, mut loading): (Res<Assets<Gltf>>, ResMut<Loading>),
    mut commands: Commands,
) {
    loading.model = false;
    let has_clips = |file: &&SceneFile| files.get(&file.0).is_some_and(|file| !file.animations.is_empty());
    if let Some(SceneFile(file)) = models.get(ready.entity).ok().filter(has_clips) {
        commands.entity(*player).insert(ClamberAnimations::from_gltf(file.clone()));
    }
}
