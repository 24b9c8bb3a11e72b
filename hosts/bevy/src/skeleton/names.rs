//! What bones are called.

use bevy::prelude::*;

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
/// prefix such as `mixamorig:` are ignored. The pelvis is the bone that all the limbs hang from.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BoneNames {
    /// Two or four, in pairs of left and right.
    pub legs: Vec<LimbNames>,
    /// Left and right. Without arms there is only foot IK.
    pub arms: Option<[LimbNames; 2]>,
}

/// Leg and arm bones, with `*` for the side, and the words for left and right.
const NAMINGS: [([&str; 7], [&str; 2]); 4] = [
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
        let names: Vec<String> = names.into_iter().map(plain).collect();
        let exists = |name: &String| names.contains(&plain(name));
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
        let score = |naming: &Self| naming.limbs().flat_map(LimbNames::all).filter(|name| exists(name)).count();
        others.into_iter().fold(first, |best, other| if score(&other) > score(&best) { other } else { best })
    }

    /// The legs, then the arms.
    pub(super) fn limbs(&self) -> impl Iterator<Item = &LimbNames> {
        self.legs.iter().chain(self.arms.iter().flatten())
    }
}

/// A name without what exporters change.
pub(super) fn plain(name: &str) -> String {
    let name = name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase();
    let name = name.strip_prefix("mixamorig").map_or(&*name, |rest| rest.trim_start_matches(char::is_numeric));
    name.chars().filter(|letter| letter.is_alphanumeric()).collect()
}
