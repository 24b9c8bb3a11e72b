//! Bone naming conventions, and fuzzy matching of names.

use core::cmp::Reverse;
use core::iter::{once, successors};

/// What one tool calls the bones of the limbs: the left, and then the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Naming {
    /// Thigh, shin, foot and toe.
    pub legs: [[&'static str; 4]; 2],
    /// Upper arm, forearm and hand.
    pub arms: [[&'static str; 3]; 2],
}

/// A naming from each side's `[prefix, suffix]` and the bones' base names.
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

/// Which of `names` is `wanted`. Case, punctuation and a prefix such as `mixamorig:` are ignored, and so is an
/// exporter's number such as `_055` when no bone has the name without one. Among equals the first wins, so list parents
/// first.
pub fn find_bone<'a>(names: impl Iterator<Item = &'a str> + Clone, wanted: &str) -> Option<usize> {
    names.clone().position(|name| name == wanted).or_else(|| Some(nearest(names, wanted)?.1))
}

/// Whether a bone under a wrist is a part of a finger, and not a socket for a weapon, say.
pub fn is_finger(name: &str) -> bool {
    ["thumb", "index", "middle", "ring", "pinky", "little", "finger"].iter().any(|word| contains(name, word))
}

pub(super) fn contains(name: &str, word: &str) -> bool {
    (0..normalized(name).count()).any(|start| normalized(name).skip(start).take(word.len()).eq(word.chars()))
}

/// Whether a bone on the spine is the head.
pub fn is_head(name: &str) -> bool {
    normalized(name).rev().skip_while(|letter| letter.is_numeric()).take(4).eq("head".chars().rev())
}

/// The best match for `wanted`, as `(numeric suffixes stripped, index)`: the fewest suffixes, then the first. A name
/// can have several: `DEF-thigh.L.001_12` is Rigify's twist bone, numbered again by an exporter.
fn nearest<'a>(names: impl Iterator<Item = &'a str>, wanted: &str) -> Option<(usize, usize)> {
    let without_number = |name: &&'a str| {
        let numbered = name.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        Some(numbered.trim_end_matches(char::is_numeric)).filter(|stem| stem.len() < numbered.len())
    };
    let suffix_count =
        |name| successors(Some(name), without_number).position(|stem| normalized(stem).eq(normalized(wanted)));
    names.enumerate().filter_map(|(index, name)| Some((suffix_count(name)?, index))).min()
}

/// Each prefix of `name` that is followed by a known name for the left thigh.
pub(super) fn namespaces(name: &str) -> impl Iterator<Item = &str> {
    let is_thigh = |rest| Naming::KNOWN.iter().any(|naming| nearest(once(rest), naming.legs[0][0]).is_some());
    let splits = name.char_indices().skip(1).filter_map(|(at, _)| name.split_at_checked(at));
    splits.filter(move |&(_, rest)| is_thigh(rest)).map(|(prefix, _)| prefix)
}

/// A name in lower case, without its namespace, Mixamo prefix or punctuation.
fn normalized(name: &str) -> impl DoubleEndedIterator<Item = char> {
    const MIXAMO: &str = "mixamorig";
    let name = name.rsplit([':', '|']).next().unwrap_or(name);
    let name = match name.split_at_checked(MIXAMO.len()) {
        Some((prefix, rest)) if prefix.eq_ignore_ascii_case(MIXAMO) => rest.trim_start_matches(char::is_numeric),
        _ => name,
    };
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
}
