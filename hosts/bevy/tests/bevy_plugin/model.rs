//! A skeleton to pose.

use bevy::prelude::*;
use bevy_clamber::prelude::*;

pub const ANKLE_HEIGHT: f32 = 0.1;
pub const MIXAMO: [&str; 7] = ["*UpLeg", "*Leg", "*Foot", "*ToeBase", "*Arm", "*ForeArm", "*Hand"];

/// A figure in a T-pose, as an exporter leaves it: facing +Z, in centimetres under a scaled node, with different local
/// axes on each bone. Nothing animates it.
pub fn figure(app: &mut App, at: Vec3, bones: [&str; 7], sides: [&str; 2]) -> Entity {
    let parts = (Clamber::default(), ClamberSkeleton::default(), Transform::from_translation(at));
    let character = app.world_mut().spawn(parts).id();
    add_bones(app.world_mut(), character, bones, sides);
    character
}

/// Spawns that skeleton under `character`, and returns the model's root. A `*` in `bones` stands for the side.
pub fn add_bones(world: &mut World, character: Entity, bones: [&str; 7], sides: [&str; 2]) -> Entity {
    let mut count = 0.0;
    let mut bone = |(parent, above): (Entity, GlobalTransform), name: &str, at: [f32; 3]| {
        count += 1.0;
        let rotation = Quat::from_euler(EulerRot::XYZ, count, 2.0 * count, 3.0 * count);
        let global = GlobalTransform::from(Transform { translation: at.into(), rotation, scale: Vec3::splat(0.01) });
        (world.spawn((Name::new(name.to_owned()), global.reparented_to(&above), ChildOf(parent))).id(), global)
    };
    let armature = bone((character, GlobalTransform::IDENTITY), "Armature", [0.0; 3]);
    let hips = bone(armature, "Hips", [0.0, 1.0, 0.0]);
    let chest = bone(hips, "Chest", [0.0, 1.2, 0.0]);
    for (side, x) in sides.into_iter().zip([1.0, -1.0]) {
        let leg = [[0.1 * x, 0.93, 0.0], [0.1 * x, 0.51, 0.05], [0.1 * x, ANKLE_HEIGHT, 0.0], [0.1 * x, 0.02, 0.14]];
        let arm = [0.19, 0.48, 0.74].map(|out| [out * x, 1.45, 0.0]);
        bones[..4].iter().zip(leg).fold(hips, |parent, (name, at)| bone(parent, &name.replace('*', side), at));
        bones[4..].iter().zip(arm).fold(chest, |parent, (name, at)| bone(parent, &name.replace('*', side), at));
    }
    armature.0
}

pub fn mixamo(app: &mut App, at: Vec3) -> Entity {
    figure(app, at, MIXAMO, ["mixamorig:Left", "mixamorig:Right"])
}

pub fn bone(app: &mut App, name: &str) -> Vec3 {
    let mut bones = app.world_mut().query::<(&Name, &GlobalTransform)>();
    bones.iter(app.world()).find(|(found, _)| found.ends_with(name)).unwrap().1.translation()
}

pub fn named(app: &mut App, name: &str) -> Entity {
    let mut bones = app.world_mut().query::<(Entity, &Name)>();
    bones.iter(app.world()).find(|(_, found)| found.ends_with(name)).unwrap().0
}
