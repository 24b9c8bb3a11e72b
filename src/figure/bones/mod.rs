//! Finds a figure's bones among a skeleton's, by their names and their parents.

mod fingers;
mod names;

pub use fingers::Finger;
pub use names::{Naming, find_bone, is_finger, is_head};

use super::joints::{Joint, Joints};
use super::rig::FigureRig;
use crate::animation::{Bone, Bones};
use crate::body::space::{Axes, Pose};
use crate::error::Error;
use core::iter::successors;
use names::namespaces;

/// The assumed ankle-to-toe distance of a foot with no toe bone, in leg lengths.
const GUESSED_TOE: f32 = 0.17;

/// Maps a figure's bones to indices in a skeleton.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoneMap {
    /// Each bone of the humanoid that the skeleton has.
    pub bones: Bones<Option<usize>>,
    /// Each joint's bone, or its parent joint's if it has none.
    pub joints: Joints<usize>,
}

impl BoneMap {
    /// Finds the limbs by a [known naming](Naming::KNOWN), and the rest as [`from_limbs`](Self::from_limbs) does.
    /// `parents` has an entry for each name. The names may share a namespace, even one whose separator an importer has
    /// changed or dropped, as in `Character1LeftUpLeg`.
    pub fn find(names: &[impl AsRef<str>], parents: &[Option<usize>]) -> Result<Self, Error> {
        let within = |namespace: &str| {
            let all = names.iter().map(AsRef::as_ref).map(|name| name.strip_prefix(namespace).unwrap_or(name));
            Self::from_limbs(&find_limbs(all, parents)?, names, parents)
        };
        let mut others = names.iter().map(AsRef::as_ref).flat_map(namespaces);
        within("").or_else(|error| others.find_map(|one| within(one).ok()).ok_or(error))
    }

    /// From the bones of the legs and the arms, in which hands and toes may be missing. The pelvis is their lowest
    /// common ancestor, and the spine leads from there to the arms. The head is found by its name, unless it is given.
    pub fn from_limbs(
        limbs: &Bones<Option<usize>>,
        names: &[impl AsRef<str>],
        parents: &[Option<usize>],
    ) -> Result<Self, Error> {
        let invalid = |expected| Error::Invalid { field: "bones", expected };
        let is_needed = |bone: &Bone| {
            Bone::LEGS.iter().any(|leg| leg[..3].contains(bone))
                || Bone::ARMS.iter().any(|arm| arm[1..3].contains(bone))
        };
        if Bone::ALL.iter().filter(|bone| is_needed(bone)).any(|&bone| limbs[bone].is_none()) {
            return Err(invalid("a thigh, a shin, a foot, an upper arm and a forearm on each side"));
        }
        let [hips, shoulders] =
            [Joint::LEGS, Joint::ARMS].map(|pair| pair.map(|[first, ..]| limbs[first.bone()].unwrap_or(0)));
        let ancestors_of = |bone: usize| ancestors(parents, bone);
        let is_ancestor = |bone: usize, limb: &usize| ancestors_of(*limb).any(|above| above == bone);
        let pelvis =
            ancestors_of(hips[0]).find(|&bone| hips.iter().chain(&shoulders).all(|limb| is_ancestor(bone, limb)));
        let pelvis = pelvis.ok_or(invalid("limbs that all hang from one bone"))?;
        let fork = ancestors_of(shoulders[0]).find(|&bone| is_ancestor(bone, &shoulders[1])).unwrap_or(pelvis);
        // From the top down.
        let spine = || {
            core::iter::once(fork)
                .chain(ancestors_of(fork))
                .take_while(|&bone| !hips.iter().any(|hip| is_ancestor(bone, hip)))
        };
        let first_past_fork = |bone: usize| {
            ancestors_of(bone).take_while(|&above| above != fork).last().filter(|_| is_ancestor(fork, &bone))
        };

        let (mut bones, count) = (*limbs, spine().count());
        (bones[Bone::Hips], bones[Bone::Spine]) = (Some(pelvis), spine().last());
        bones[Bone::Chest] = spine().nth(count.saturating_sub(1) / 2).filter(|_| count > 2);
        bones[Bone::UpperChest] = (count > 1).then_some(fork);
        let is_the_head =
            |&bone: &usize| is_head(names[bone].as_ref()) && is_ancestor(spine().last().unwrap_or(pelvis), &bone);
        let head = limbs[Bone::Head].or_else(|| (0..names.len()).find(is_the_head));
        let neck = head.and_then(first_past_fork).filter(|&neck| !shoulders.iter().any(|arm| is_ancestor(neck, arm)));
        (bones[Bone::Head], bones[Bone::Neck]) = (head, neck);
        Bone::ARMS.iter().zip(shoulders).for_each(|(arm, shoulder)| bones[arm[0]] = first_past_fork(shoulder));

        let nearest = |joint: Joint| successors(Some(joint), |it| it.parent()).find_map(|it| bones[it.bone()]);
        Ok(Self { bones, joints: Joints::from_fn(|joint| nearest(joint).unwrap_or(pelvis)) })
    }

    /// The whole humanoid, from the `pose` of each of the skeleton's bones. A missing bone copies its parent, except
    /// for a hand, whose local position on the forearm copies the forearm's on the upper arm.
    pub fn posed(&self, pose: impl Fn(usize) -> Pose) -> Bones {
        let mut bones = Bones::<Pose>::default();
        for bone in Bone::ALL {
            bones[bone] = self.bones[bone].map_or(bones[bone.parent().unwrap_or(bone)], &pose);
        }
        for [_, upper, lower, hand] in Bone::ARMS.into_iter().filter(|[.., hand]| self.bones[*hand].is_none()) {
            bones[hand] = bones[lower] * Pose::at(bones[upper].inverse_transform_point(bones[lower].position));
        }
        bones
    }

    /// As [`posed`](Self::posed), but only the joints, for [`FigureInput::animated`](super::FigureInput::animated).
    pub fn posed_joints(&self, pose: impl Fn(usize) -> Pose) -> Joints {
        let bones = self.posed(pose);
        Joints::from_fn(|joint| bones[joint.bone()])
    }

    /// Whether a skeleton faces backward, as a glTF model does in an engine whose forward is -Z. If so, turn the model
    /// round. `rest` gives a bone's rest pose, in the root's space.
    pub fn faces_backward(&self, axes: &Axes, rest: impl Fn(usize) -> Pose) -> bool {
        let [left, right] = Joint::LEGS.map(|[hip, ..]| rest(self.joints[hip]).position);
        (right - left).dot(axes.right()) < 0.0
    }

    /// The rig of a skeleton that faces forward. A foot with no toe is given a usual length.
    pub fn rig(&self, axes: &Axes, rest: impl Fn(usize) -> Pose) -> Result<FigureRig, Error> {
        let bones = self.posed(rest);
        let toes = Bone::LEGS.map(|leg| {
            let [hip, knee, ankle, toes] = leg.map(|bone| bones[bone].position);
            let guessed = ankle + axes.forward() * GUESSED_TOE * (hip.distance(knee) + knee.distance(ankle));
            self.bones[leg[3]].map_or(guessed, |_| toes)
        });
        FigureRig::from_bones(axes, &bones, toes)
    }
}

fn find_limbs<'a>(
    all: impl Iterator<Item = &'a str> + Clone,
    parents: &[Option<usize>],
) -> Result<Bones<Option<usize>>, Error> {
    let (naming, mut bones) = (Naming::nearest_to(all.clone()), Bones::default());
    let limbs = naming.legs.iter().map(|leg| &leg[..3]).chain(naming.arms.iter().map(|arm| &arm[..]));
    for (limb, wanted) in Joint::LEGS.into_iter().chain(Joint::ARMS).zip(limbs) {
        let mut above = None;
        for (joint, &field) in limb.into_iter().zip(wanted) {
            let invalid = |expected| Error::Invalid { field, expected };
            let found = find_bone(all.clone(), field).ok_or(invalid("the name of a bone"))?;
            if above.replace(found).is_some_and(|above| ancestors(parents, found).all(|bone| bone != above)) {
                return Err(invalid("a descendant of the limb's bone before it"));
            }
            bones[joint.bone()] = Some(found);
        }
    }
    Bone::LEGS.iter().zip(naming.legs).for_each(|(leg, [.., toe])| bones[leg[3]] = find_bone(all.clone(), toe));
    Ok(bones)
}

/// A bone's ancestors, nearest first. It terminates even if `parents` has a cycle.
fn ancestors(parents: &[Option<usize>], bone: usize) -> impl Iterator<Item = usize> {
    successors(Some(bone), |&bone| *parents.get(bone)?).skip(1).take(parents.len())
}
