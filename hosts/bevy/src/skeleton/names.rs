//! Bone names.

use bevy::prelude::*;
use clamber::figure::bones::{Naming, find_bone};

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

/// The bone names of a [`ClamberSkeleton`](super::ClamberSkeleton) that follows no known naming convention. Case,
/// punctuation and a prefix such as `mixamorig:` are ignored, and so is an exporter's number such as `_055` when no
/// bone has the name without one. The pelvis is the limbs' nearest common ancestor.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BoneNames {
    /// Two or four, in pairs of left and right.
    pub legs: Vec<LimbNames>,
    /// Left and right. Without arms there is only foot IK.
    pub arms: Option<[LimbNames; 2]>,
}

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

    /// The known naming convention that matches the most of these names.
    pub fn nearest_to<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let names: Vec<&str> = names.into_iter().collect();
        let naming = Naming::nearest_to(names.iter().copied());
        let legs = naming.legs.map(|[upper, lower, end, toe]| LimbNames {
            toe: find_bone(names.iter().copied(), toe).map(|_| toe.into()),
            ..LimbNames::new(upper, lower, end)
        });
        let [left, right] = naming.arms.map(|[upper, lower, end]| LimbNames::new(upper, lower, end));
        Self::new(legs).with_arms(left, right)
    }

    /// The legs, then the arms.
    pub(super) fn limbs(&self) -> impl Iterator<Item = &LimbNames> {
        self.legs.iter().chain(self.arms.iter().flatten())
    }
}
