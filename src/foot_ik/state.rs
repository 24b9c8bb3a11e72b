//! What the foot solver remembers between frames, and its stored form.

use super::Detail;
use super::foot::Foot;
use super::pelvis::Pelvis;

/// Everything about a [`FootIkSolver`](super::FootIkSolver) that changes as it plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FootIkState<const LEGS: usize = 2> {
    pub(super) feet: [Foot; LEGS],
    pub(super) pelvis: Pelvis,
    /// The detail in use, if there has been a frame, and how far it has blended in.
    pub(super) detail: Option<Detail>,
    pub(super) blend: f32,
}

impl<const LEGS: usize> FootIkState<LEGS> {
    pub(super) fn new() -> Self {
        Self { feet: [Foot::default(); LEGS], pelvis: Pelvis::default(), detail: None, blend: 1.0 }
    }
}

#[cfg(feature = "serde")]
const _: () = {
    use crate::settings::{Rule, SHARE};
    use crate::stored::{Exactly, Versioned, check_numbers};

    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Fields<const LEGS: usize> {
        feet: Exactly<Foot, LEGS>,
        pelvis: Pelvis,
        detail: Option<Detail>,
        blend: f32,
    }

    impl<const LEGS: usize> serde::Serialize for FootIkState<LEGS> {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let Self { feet, pelvis, detail, blend } = *self;
            Versioned::V1(Fields { feet: Exactly(feet), pelvis, detail, blend }).serialize(serializer)
        }
    }

    impl<'de, const LEGS: usize> serde::Deserialize<'de> for FootIkState<LEGS> {
        fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Versioned::V1(Fields { feet: Exactly(feet), pelvis, detail, blend }) =
                Versioned::deserialize(deserializer)?;
            let state = Self { feet, pelvis, detail, blend };
            let checked = check_numbers(&state).and_then(|()| SHARE.check("blend", &blend));
            checked.map(|()| state).map_err(serde::de::Error::custom)
        }
    }
};
