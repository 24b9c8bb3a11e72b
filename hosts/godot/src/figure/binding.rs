//! A figure bound to one skeleton: measuring its rig, and writing poses to its bones.

use crate::convert::{ToCore, ToEngine, inverse, rigid_inverse};
use crate::log::Outcome;
use crate::tree::{self_and_ancestors, subtree};
use clamber::animation::Bone;
use clamber::figure::bones::{BoneMap, Finger};
use clamber::figure::{LevelOfDetail, Visibility};
use clamber::{Axes, BodyConfig, ClimbConfig, Figure, FigureOutput, FootIkConfig, Vec3};
use godot::classes::{Camera3D, Skeleton3D};
use godot::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering};

pub struct SkeletonBinding {
    pub figure: Figure,
    pub bones: BoneMap,
    fingers: Vec<Finger>,
    /// The skeleton's id and version when it was bound.
    pub skeleton: (InstanceId, u64),
    /// The skeleton's scale when it was bound.
    pub scale: f32,
    /// The character's `placements` and root position at the last update.
    pub last: Option<(u32, Vec3)>,
    pub lod: LevelOfDetail,
    /// The last pose as `(bone, local rotation, local position)`, held until the next update. Only the hips have a
    /// position.
    held: Vec<(i32, Quaternion, Option<Vector3>)>,
}

impl SkeletonBinding {
    /// Also turns round a model that faces backward.
    pub fn new(skeleton: &Gd<Skeleton3D>, names: &[String], character: &Gd<Node3D>, scale: f32) -> Outcome<Self> {
        let parents: Vec<_> =
            (0..skeleton.get_bone_count()).map(|bone| skeleton.get_bone_parent(bone).try_into().ok()).collect();
        let rest =
            |bone: usize| (in_root_space(skeleton, character) * skeleton.get_bone_global_rest(bone as i32)).core();
        let bones = clamber_import::find_bones(names, &parents, rest).map_err(|error| {
            format!("its limbs were not found ({error}). Give it a `bone_map`: the bones are {}", names.join(", "))
        })?;
        if bones.faces_backward(&Axes::Y_UP, rest) {
            let (mut model, root) = (model_of(skeleton, character), character.get_global_transform().core().engine());
            let turned = root * in_root_space(&model, character).rotated(Vector3::UP, std::f32::consts::PI);
            model.set_global_transform(turned);
            model.reset_physics_interpolation();
        }
        let rig = bones.rig(&Axes::Y_UP, rest).map_err(misplaced_model_error)?;
        rig.fit(ClimbConfig::DEFAULT, BodyConfig::DEFAULT.capsule.height).validate().map_err(misplaced_model_error)?;
        let (figure, fingers) = (
            Figure::new(rig, FootIkConfig::DEFAULT).map_err(misplaced_model_error)?,
            bones.fingers(&rig, names, &parents, rest).collect(),
        );
        static NEXT_LOD_SEED: AtomicU32 = AtomicU32::new(0);
        let lod = LevelOfDetail::new(NEXT_LOD_SEED.fetch_add(1, Ordering::Relaxed));
        Ok(Self { figure, bones, fingers, skeleton: version_of(skeleton), scale, last: None, lod, held: Vec::new() })
    }

    /// Writes the last pose again, as Godot resets the bones to the animated pose in every frame.
    pub fn apply_held_pose(&self, skeleton: &mut Gd<Skeleton3D>) {
        for &(bone, rotation, position) in &self.held {
            skeleton.set_bone_pose_rotation(bone, rotation);
            position.into_iter().for_each(|position| skeleton.set_bone_pose_position(bone, position));
        }
    }

    pub fn clear_held_pose(&mut self) {
        self.held.clear();
    }

    pub fn apply(&mut self, skeleton: &mut Gd<Skeleton3D>, origin: Transform3D, output: &FigureOutput) {
        let (posed, weights) = (self.figure.bones(&output.joints), self.figure.bone_weights());
        let turned = Bone::ALL.into_iter().filter(|&bone| weights[bone] > 0.0);
        for (bone, index) in turned.filter_map(|bone| Some((bone, self.bones.bones[bone]? as i32))) {
            let parent = skeleton.get_bone_parent(index);
            let parent_to_world = if parent < 0 { origin } else { origin * skeleton.get_bone_global_pose(parent) };
            let into_parent = (bone == Bone::Hips).then(|| inverse(parent_to_world)).flatten();
            let position = into_parent.map(|into_parent| into_parent * posed[bone].position.engine());
            position.into_iter().for_each(|position| skeleton.set_bone_pose_position(index, position));
            let mut rotation = parent_to_world.core().rotation.conjugate() * posed[bone].rotation;
            if weights[bone] < 1.0 {
                rotation = skeleton.get_bone_pose(index).core().rotation.lerp(rotation, weights[bone]);
            }
            skeleton.set_bone_pose_rotation(index, rotation.engine());
            self.held.push((index, rotation.engine(), position));
        }
        for finger in self.fingers.iter().filter(|finger| output.fingers[finger.side].weight > 0.0) {
            let bone = finger.bone as i32;
            let [rest, now] = [skeleton.get_bone_rest(bone), skeleton.get_bone_pose(bone)].map(|it| it.core().rotation);
            let rotation = finger.rotation(rest, now, &output.fingers).engine();
            skeleton.set_bone_pose_rotation(bone, rotation);
            self.held.push((bone, rotation, None));
        }
    }
}

/// The visibility of a character of this height to its viewport's camera. With no camera it is full, as a server may
/// read the bones.
pub fn visibility(character: &Node3D, height: f32) -> Visibility {
    let Some(camera) = character.get_viewport().and_then(|viewport| viewport.get_camera_3d()) else {
        return Visibility::FULL;
    };
    let root = character.get_global_transform().core();
    let center =
        camera.get_camera_transform().core().inverse_transform_point(root.transform_point(Vec3::Y * (0.5 * height)));
    Visibility::through(&camera.get_camera_projection().cols.map(|column| column.to_array()), center.into(), height)
}

pub fn misplaced_model_error(error: clamber::Error) -> String {
    format!("its model must stand upright, with its soles at the character's origin: {error}")
}

/// `node`'s transform relative to the character's root. It includes the character's scale.
pub fn in_root_space(node: &Node3D, character: &Node3D) -> Transform3D {
    rigid_inverse(character.get_global_transform().core().engine()) * node.get_global_transform()
}

/// The model's root: the skeleton's highest ancestor under the character that has no camera below it, or that is the
/// root of its imported scene.
fn model_of(skeleton: &Gd<Skeleton3D>, character: &Gd<Node3D>) -> Gd<Node3D> {
    let has_camera = |node: &Gd<Node>| subtree(node.clone()).any(|node| node.try_cast::<Camera3D>().is_ok());
    let under = self_and_ancestors(skeleton.clone().upcast()).take_while(|node| character.is_ancestor_of(node));
    let parts = under.filter(|node| skeleton.get_owner().as_ref() == Some(node) || !has_camera(node));
    parts.filter_map(|node| node.try_cast().ok()).last().unwrap_or_else(|| skeleton.clone().upcast())
}

pub fn version_of(skeleton: &Gd<Skeleton3D>) -> (InstanceId, u64) {
    (skeleton.instance_id(), skeleton.get_version())
}
