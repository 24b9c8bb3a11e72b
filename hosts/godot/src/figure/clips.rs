//! Bakes an `AnimationLibrary`, or reads a set that is baked already.

use crate::character::SharedSet;
use crate::convert::ToCore;
use crate::log::Outcome;
use clamber::animation::layout::MAX_SIZE;
use clamber::animation::{OwnedAnimationSet, Role};
use clamber_import::{Asset, Baker, Node, Transform};
use godot::classes::animation::{LoopMode, TrackType};
use godot::classes::file_access::ModeFlags;
use godot::classes::{Animation, AnimationLibrary, FileAccess, Skeleton3D};
use godot::prelude::*;
use std::sync::{Arc, Mutex, PoisonError, Weak};

type WeakSet = Weak<OwnedAnimationSet<Vec<u8>>>;

/// What a set is made from. Figures with equal sources share one.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    File(String),
    Library { library: InstanceId, roles: Vec<(String, String)>, bones: Vec<Node> },
}

static SETS: Mutex<Vec<(Source, WeakSet)>> = Mutex::new(Vec::new());

impl Source {
    /// `name_of` gives a bone's name after any `bone_map`, by which the humanoid is recognised.
    pub fn of_library(
        library: &Gd<AnimationLibrary>,
        roles: &VarDictionary,
        skeleton: &Skeleton3D,
        name_of: impl Fn(i32) -> String,
    ) -> Self {
        let bone = |bone: i32| {
            let (rest, parent) = (skeleton.get_bone_rest(bone), skeleton.get_bone_parent(bone).try_into().ok());
            let (pose, scale) = (rest.core(), rest.basis.get_scale().core());
            Node {
                name: name_of(bone),
                parent,
                rest: Transform { scale, ..Transform::new(pose.position, pose.rotation) },
            }
        };
        Self::Library {
            library: library.instance_id(),
            roles: roles.iter_shared().map(|(clip, role)| (clip.to_string(), role.to_string())).collect(),
            bones: (0..skeleton.get_bone_count()).map(bone).collect(),
        }
    }

    pub fn load(self, skeleton: &Skeleton3D) -> Outcome<SharedSet> {
        let mut sets = SETS.lock().unwrap_or_else(PoisonError::into_inner);
        sets.retain(|(_, set)| set.strong_count() > 0);
        if let Some(set) = sets.iter().find(|(source, _)| *source == self).and_then(|(_, set)| set.upgrade()) {
            return Ok(set);
        }
        let set = Arc::new(OwnedAnimationSet::new(match &self {
            Self::File(path) => read(path)?,
            Self::Library { library, roles, bones } => {
                bake(&Gd::try_from_instance_id(*library)?, roles, bones, skeleton)?
            }
        })?);
        sets.push((self, Arc::downgrade(&set)));
        Ok(set)
    }
}

fn read(path: &str) -> Outcome<Vec<u8>> {
    let mut file = FileAccess::open(path, ModeFlags::READ).ok_or_else(|| format!("{path} can't be opened"))?;
    let length = file.get_length().min(MAX_SIZE as u64 + 1);
    Ok(file.get_buffer(length as i64).to_vec())
}

fn bake(
    library: &Gd<AnimationLibrary>,
    roles: &[(String, String)],
    bones: &[Node],
    skeleton: &Skeleton3D,
) -> Outcome<Vec<u8>> {
    let (mut asset, mut baker) = (Asset { nodes: bones.to_vec(), ..Asset::default() }, Baker::default());
    for name in library.get_animation_list().iter_shared() {
        let (Some(clip), name) = (library.get_animation(&name), name.to_string()) else { continue };
        // Godot's importer strips "loop" from a clip's name, and a looping jump is a fall.
        if clip.get_loop_mode() != LoopMode::NONE && name.eq_ignore_ascii_case("jump") {
            baker.tag(&name, Role::Fall);
        }
        let tracks = tracks_of(&clip, skeleton);
        if tracks.iter().flatten().any(Option::is_some) {
            let scale = skeleton.get_motion_scale();
            asset.add_clip(&name, clip.get_length(), |time, bone| {
                let ([position, rotation, size], rest, time) = (tracks[bone], bones[bone].rest, f64::from(time));
                Transform {
                    translation: position
                        .map_or(rest.translation, |it| clip.position_track_interpolate(it, time).core() * scale),
                    rotation: rotation.map_or(rest.rotation, |it| clip.rotation_track_interpolate(it, time).core()),
                    scale: size.map_or(rest.scale, |it| clip.scale_track_interpolate(it, time).core()),
                }
            })?;
        }
    }
    if asset.clips.is_empty() {
        return Err(
            "none of its clips moves a bone of this skeleton. For another skeleton's, use `baked_animations`".into()
        );
    }
    for (clip, role) in roles {
        baker.tag(clip, role.parse::<clamber_import::Tag>()?);
    }
    baker.add(&asset)?;
    Ok(baker.bake()?.bytes)
}

/// Each bone's track indices: `[position, rotation, scale]`.
fn tracks_of(clip: &Animation, skeleton: &Skeleton3D) -> Vec<[Option<i32>; 3]> {
    let mut tracks = vec![[None; 3]; skeleton.get_bone_count() as usize];
    let has_keys = |&track: &i32| {
        clip.track_is_enabled(track) && (clip.track_is_compressed(track) || clip.track_get_key_count(track) > 0)
    };
    for track in (0..clip.get_track_count()).filter(has_keys) {
        let kinds = [TrackType::POSITION_3D, TrackType::ROTATION_3D, TrackType::SCALE_3D];
        let bone = skeleton.find_bone(&GString::from(&clip.track_get_path(track).get_concatenated_subnames()));
        if let Some((bone, kind)) =
            usize::try_from(bone).ok().zip(kinds.iter().position(|&it| it == clip.track_get_type(track)))
        {
            tracks[bone][kind] = Some(track);
        }
    }
    tracks
}
