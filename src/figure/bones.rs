//! Finds a figure's joints among a skeleton's bones, by their names and their parents.

use super::joints::{Joint, Joints};
use super::rig::FigureRig;
use crate::body::space::{Axes, Pose};
use crate::error::Error;
use core::cmp::Reverse;
use core::iter::{once, successors};

/// From the ankle to a toe joint that has no bone, in leg lengths.
const GUESSED_TOE: f32 = 0.17;

/// What one tool calls the bones of the limbs: the left, and then the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Naming {
    /// Thigh, shin, foot and toe.
    pub legs: [[&'static str; 4]; 2],
    /// Upper arm, forearm and hand.
    pub arms: [[&'static str; 3]; 2],
}

/// A naming from what stands before and after a bone's name on each side.
macro_rules! naming {
    ([$left:literal, $left_end:literal], [$right:literal, $right_end:literal], $($leg:literal)*, $($arm:literal)*) => {
        Naming {
            legs: [[$(concat!($left, $leg, $left_end)),*], [$(concat!($right, $leg, $right_end)),*]],
            arms: [[$(concat!($left, $arm, $left_end)),*], [$(concat!($right, $arm, $right_end)),*]],
        }
    };
}

impl Naming {
    /// Unreal's, Mixamo's, Rigify's, KayKit's, VRM's (which is also Godot's humanoid profile) and VRoid's.
    pub const KNOWN: &[Self] = &[
        naming!(["", "_l"], ["", "_r"], "thigh" "calf" "foot" "ball", "upperarm" "lowerarm" "hand"),
        naming!(["Left", ""], ["Right", ""], "UpLeg" "Leg" "Foot" "ToeBase", "Arm" "ForeArm" "Hand"),
        naming!(["DEF-", ".L"], ["DEF-", ".R"], "thigh" "shin" "foot" "toe", "upper_arm" "forearm" "hand"),
        naming!(["", ".l"], ["", ".r"], "upperleg" "lowerleg" "foot" "toes", "upperarm" "lowerarm" "wrist"),
        naming!(["left", ""], ["right", ""], "UpperLeg" "LowerLeg" "Foot" "Toes", "UpperArm" "LowerArm" "Hand"),
        naming!(["J_Bip_L_", ""], ["J_Bip_R_", ""], "UpperLeg" "LowerLeg" "Foot" "ToeBase", "UpperArm" "LowerArm" "Hand"),
    ];

    /// The known naming that the most of these names belong to.
    pub fn nearest_to<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Self {
        let score = |naming: &&Self| {
            let wanted = naming.legs.as_flattened().iter().chain(naming.arms.as_flattened());
            let found = wanted.filter_map(|wanted| nearest(names.clone(), wanted));
            found.fold((Reverse(0), 0), |(Reverse(count), sum), (numbers, _)| (Reverse(count + 1), sum + numbers))
        };
        *Self::KNOWN.iter().min_by_key(score).unwrap_or(&Self::KNOWN[0])
    }
}

/// Which of `names` is `wanted`. Case, punctuation and a prefix such as `mixamorig:` are ignored, and so is an exporter's
/// number such as `_055` when no bone has the name without one. Among equals the first wins, so list parents first.
pub fn find_bone<'a>(names: impl Iterator<Item = &'a str> + Clone, wanted: &str) -> Option<usize> {
    names.clone().position(|name| name == wanted).or_else(|| Some(nearest(names, wanted)?.1))
}

/// Whether a bone under a wrist is a part of a finger, and not a socket for a weapon, say.
pub fn is_finger(name: &str) -> bool {
    let has =
        |word: &&str| (0..plain(name).count()).any(|start| plain(name).skip(start).take(word.len()).eq(word.chars()));
    ["thumb", "index", "middle", "ring", "pinky", "little", "finger"].iter().any(has)
}

/// Whether a bone on the spine is the head.
pub fn is_head(name: &str) -> bool {
    plain(name).rev().skip_while(|letter| letter.is_numeric()).take(4).eq("head".chars().rev())
}

/// The fewest numbers to take off the end of one of `names` to leave `wanted`, and the index of the first such name.
/// There can be several: `DEF-thigh.L.001_12` is Rigify's twist bone, numbered again by an exporter.
fn nearest<'a>(names: impl Iterator<Item = &'a str>, wanted: &str) -> Option<(usize, usize)> {
    let without_number = |name: &&'a str| {
        let numbered = name.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        Some(numbered.trim_end_matches(char::is_numeric)).filter(|stem| stem.len() < numbered.len())
    };
    let numbers_on = |name| successors(Some(name), without_number).position(|stem| plain(stem).eq(plain(wanted)));
    names.enumerate().filter_map(|(index, name)| Some((numbers_on(name)?, index))).min()
}

/// Each prefix of `name` that is followed by a known name for the left thigh.
fn namespaces(name: &str) -> impl Iterator<Item = &str> {
    let is_thigh = |rest| Naming::KNOWN.iter().any(|naming| nearest(once(rest), naming.legs[0][0]).is_some());
    let splits = name.char_indices().skip(1).filter_map(|(at, _)| name.split_at_checked(at));
    splits.filter(move |&(_, rest)| is_thigh(rest)).map(|(prefix, _)| prefix)
}

/// A name without what exporters change.
fn plain(name: &str) -> impl DoubleEndedIterator<Item = char> {
    const MIXAMO: &str = "mixamorig";
    let name = name.rsplit([':', '|']).next().unwrap_or(name);
    let name = match name.split_at_checked(MIXAMO.len()) {
        Some((prefix, rest)) if prefix.eq_ignore_ascii_case(MIXAMO) => rest.trim_start_matches(char::is_numeric),
        _ => name,
    };
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// Which of a skeleton's bones play a figure's joints, by index.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoneMap {
    /// The bone of each joint.
    pub joints: Joints<usize>,
    /// The left and right toes, if it has any.
    pub toes: [Option<usize>; 2],
}

impl BoneMap {
    /// Finds the limbs by a [known naming](Naming::KNOWN). The pelvis is the lowest bone that they all hang from, and
    /// the chest is the next toward the arms that the legs do not. `parents` has an entry for each name. The names may
    /// share a namespace, even one whose separator an importer has changed or dropped, as in `Character1LeftUpLeg`.
    pub fn find(names: &[impl AsRef<str>], parents: &[Option<usize>]) -> Result<Self, Error> {
        let names = names.iter().map(AsRef::as_ref);
        let within = |namespace: &str| {
            Self::find_among(names.clone().map(|name| name.strip_prefix(namespace).unwrap_or(name)), parents)
        };
        within("").or_else(|error| names.clone().flat_map(namespaces).find_map(|one| within(one).ok()).ok_or(error))
    }

    fn find_among<'a>(all: impl Iterator<Item = &'a str> + Clone, parents: &[Option<usize>]) -> Result<Self, Error> {
        let naming = Naming::nearest_to(all.clone());
        let line = |bone: usize| ancestors(parents, bone);
        let mut joints = Joints([0; Joint::COUNT]);
        let limbs = naming.legs.iter().map(|leg| &leg[..3]).chain(naming.arms.iter().map(|arm| &arm[..]));
        for (limb, wanted) in Joint::LEGS.into_iter().chain(Joint::ARMS).zip(limbs) {
            let mut above = None;
            for (joint, &field) in limb.into_iter().zip(wanted) {
                let refuse = |expected| Error::Invalid { field, expected };
                joints[joint] = find_bone(all.clone(), field).ok_or(refuse("the name of a bone"))?;
                if above.replace(joints[joint]).is_some_and(|above| line(joints[joint]).all(|bone| bone != above)) {
                    return Err(refuse("a descendant of the limb's bone before it"));
                }
            }
        }
        let [hips, shoulders] = [Joint::LEGS, Joint::ARMS].map(|limbs| limbs.map(|[first, ..]| joints[first]));
        let holds = |bone: usize, limb: &usize| line(*limb).any(|above| above == bone);
        let pelvis = line(hips[0]).find(|&bone| hips.iter().chain(&shoulders).all(|limb| holds(bone, limb)));
        let pelvis = pelvis.ok_or(Error::Invalid { field: "bones", expected: "limbs that all hang from one bone" })?;
        let spine = line(shoulders[0]).filter(|&bone| holds(bone, &shoulders[1]));
        let chest = spine.filter(|&bone| !hips.iter().any(|hip| holds(bone, hip))).last().unwrap_or(pelvis);
        let head = all.clone().enumerate().position(|(bone, name)| is_head(name) && holds(chest, &bone));
        (joints[Joint::Pelvis], joints[Joint::Chest], joints[Joint::Head]) = (pelvis, chest, head.unwrap_or(chest));
        Ok(Self { joints, toes: naming.legs.map(|[.., toe]| find_bone(all.clone(), toe)) })
    }

    /// The bones of the left (0) or right (1) hand's fingers, in the skeleton that it was found in.
    pub fn fingers(
        &self,
        side: usize,
        names: &[impl AsRef<str>],
        parents: &[Option<usize>],
    ) -> impl Iterator<Item = usize> {
        let wrist = Joint::ARMS.get(side).map(|&[.., wrist]| self.joints[wrist]);
        let is_on_hand = move |bone: usize| ancestors(parents, bone).any(|above| Some(above) == wrist);
        (0..names.len()).filter(move |&bone| is_on_hand(bone) && is_finger(names[bone].as_ref()))
    }

    /// Whether a skeleton faces backward, as a glTF model does in an engine whose forward is -Z. If so, turn the model
    /// round. `rest` gives a bone's rest pose, in the root's space.
    pub fn faces_backward(&self, axes: &Axes, rest: impl Fn(usize) -> Pose) -> bool {
        let [left, right] = Joint::LEGS.map(|[hip, ..]| rest(self.joints[hip]).position);
        (right - left).dot(axes.right()) < 0.0
    }

    /// The rig of a skeleton that faces forward. A foot with no toe is given a usual length.
    pub fn rig(&self, axes: &Axes, rest: impl Fn(usize) -> Pose) -> Result<FigureRig, Error> {
        let joints = Joints::from_fn(|joint| rest(self.joints[joint]));
        let toes = [0, 1].map(|side| {
            let [hip, knee, ankle] = Joint::LEGS[side].map(|joint| joints[joint].position);
            let guessed = ankle + axes.forward() * GUESSED_TOE * (hip.distance(knee) + knee.distance(ankle));
            self.toes[side].map_or(guessed, |toe| rest(toe).position)
        });
        FigureRig::from_rest(axes, &joints, toes)
    }
}

/// A bone's parent, its parent and so on. It ends even if they form a circle.
fn ancestors(parents: &[Option<usize>], bone: usize) -> impl Iterator<Item = usize> {
    successors(Some(bone), |&bone| *parents.get(bone)?).skip(1).take(parents.len())
}
