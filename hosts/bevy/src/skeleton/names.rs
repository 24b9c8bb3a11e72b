//! What bones are called.

use bevy::prelude::*;
use std::cmp::Reverse;

/// One limb's bones, from the body outward. Others, such as twist bones, may lie between them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LimbNames {
    /// The thigh or upper arm.
    pub upper: String,
    /// The shin or forearm.
    pub lower: String,
    /// The foot or hand.
    pub end: String,
    /// A leg's toe. Without one the foot's length is guessed.
    pub toe: Option<String>,
}

impl LimbNames {
    /// A limb with no toe.
    pub fn new(upper: impl Into<String>, lower: impl Into<String>, end: impl Into<String>) -> Self {
        Self { upper: upper.into(), lower: lower.into(), end: end.into(), toe: None }
    }

    /// Sets [`toe`](Self::toe).
    #[must_use]
    pub fn with_toe(self, toe: impl Into<String>) -> Self {
        Self { toe: Some(toe.into()), ..self }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &String> {
        [&self.upper, &self.lower, &self.end].into_iter().chain(&self.toe)
    }
}

/// The bones of a [`ClamberSkeleton`](super::ClamberSkeleton) whose naming is not a known one. Case, punctuation and a
/// prefix such as `mixamorig:` are ignored, and so is an exporter's number such as `_055` when no bone has the name
/// without one. The pelvis is the bone that all the limbs hang from.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BoneNames {
    /// Two or four, in pairs of left and right.
    pub legs: Vec<LimbNames>,
    /// Left and right. Without arms there is only foot IK.
    pub arms: Option<[LimbNames; 2]>,
}

/// Leg and arm bones, with `*` for the side, and the words for left and right.
const NAMINGS: [([&str; 7], [&str; 2]); 6] = [
    // Unreal
    (["thigh_*", "calf_*", "foot_*", "ball_*", "upperarm_*", "lowerarm_*", "hand_*"], ["l", "r"]),
    // Mixamo
    (["*UpLeg", "*Leg", "*Foot", "*ToeBase", "*Arm", "*ForeArm", "*Hand"], ["Left", "Right"]),
    // Rigify
    (
        ["DEF-thigh.*", "DEF-shin.*", "DEF-foot.*", "DEF-toe.*", "DEF-upper_arm.*", "DEF-forearm.*", "DEF-hand.*"],
        ["L", "R"],
    ),
    // KayKit
    (["upperleg.*", "lowerleg.*", "foot.*", "toes.*", "upperarm.*", "lowerarm.*", "wrist.*"], ["l", "r"]),
    // VRM's humanoid
    (["*UpperLeg", "*LowerLeg", "*Foot", "*Toes", "*UpperArm", "*LowerArm", "*Hand"], ["left", "right"]),
    // VRoid
    (["*UpperLeg", "*LowerLeg", "*Foot", "*ToeBase", "*UpperArm", "*LowerArm", "*Hand"], ["J_Bip_L_", "J_Bip_R_"]),
];

impl BoneNames {
    /// Legs alone.
    pub fn new(legs: impl IntoIterator<Item = LimbNames>) -> Self {
        Self { legs: legs.into_iter().collect(), arms: None }
    }

    /// Sets [`arms`](Self::arms).
    #[must_use]
    pub fn with_arms(self, left: LimbNames, right: LimbNames) -> Self {
        Self { arms: Some([left, right]), ..self }
    }

    /// The known naming that the most of these names belong to.
    pub fn nearest_to<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let names: Vec<Spellings> = names.into_iter().map(Spellings::of).collect();
        let numbers_on = |name: &String| Spellings::nearest(&names, name).map(|(numbers, _)| numbers);
        let exists = |name: &String| numbers_on(name).is_some();
        let known = NAMINGS.map(|(bones, sides)| {
            let [left, right] = sides.map(|side| bones.map(|bone| bone.replace('*', side)));
            let leg = |bones: &[String; 7]| LimbNames {
                toe: Some(bones[3].clone()).filter(exists),
                ..LimbNames::new(&bones[0], &bones[1], &bones[2])
            };
            let arm = |bones: &[String; 7]| LimbNames::new(&bones[4], &bones[5], &bones[6]);
            Self::new([leg(&left), leg(&right)]).with_arms(arm(&left), arm(&right))
        });
        let [first, others @ ..] = known;
        let score = |naming: &Self| {
            let found: Vec<usize> = naming.limbs().flat_map(LimbNames::all).filter_map(numbers_on).collect();
            (found.len(), Reverse(found.iter().sum::<usize>()))
        };
        others.into_iter().fold(first, |best, other| if score(&other) > score(&best) { other } else { best })
    }

    /// The legs, then the arms.
    pub(super) fn limbs(&self) -> impl Iterator<Item = &LimbNames> {
        self.legs.iter().chain(self.arms.iter().flatten())
    }
}

/// A bone's [`plain`] name, and then the same with each number at its end taken off in turn. There can be several:
/// `DEF-thigh.L.001_12` is Rigify's twist bone, numbered again by an exporter.
pub(super) struct Spellings(Vec<String>);

impl Spellings {
    pub fn of(name: &str) -> Self {
        let shorter = std::iter::successors(Some(name), |name| {
            let numbered = name.trim_end_matches(|letter: char| !letter.is_alphanumeric());
            Some(numbered.trim_end_matches(char::is_numeric)).filter(|stem| stem.len() < numbered.len())
        });
        Self(shorter.map(plain).collect())
    }

    /// The fewest numbers to take off one of `bones` to leave `wanted`, and the index of the first such bone.
    pub fn nearest(bones: &[Self], wanted: &str) -> Option<(usize, usize)> {
        let wanted = plain(wanted);
        let numbers_on = |bone: &Self| bone.0.iter().position(|spelling| *spelling == wanted);
        bones.iter().enumerate().filter_map(|(index, bone)| Some((numbers_on(bone)?, index))).min()
    }
}

/// A name without what exporters change.
pub(super) fn plain(name: &str) -> String {
    let name = name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase();
    let name = name.strip_prefix("mixamorig").map_or(&*name, |rest| rest.trim_start_matches(char::is_numeric));
    name.chars().filter(|letter| letter.is_alphanumeric()).collect()
}
