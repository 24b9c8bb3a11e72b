//! A clip in a set, and a place in one.

use crate::config::names::names;

/// What a clip is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// Standing, walking, running and turning, by motion matching.
    Ground,
    /// The same, crouched.
    Crouch,
    /// From the take-off of a jump.
    Jump,
    /// In the air after that.
    Fall,
    /// A landing on the spot.
    Land,
    /// A stroke.
    Swim,
    /// Treading water.
    Tread,
    /// None of those. It plays only as a [`OneShot`](crate::OneShot).
    Other,
}

names! {
    Role {
        Ground = "ground",
        Crouch = "crouch",
        Jump = "jump",
        Fall = "fall",
        Land = "land",
        Swim = "swim",
        Tread = "tread",
        Other = "other",
    }
}

/// What is known of a clip, apart from its frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clip<'a> {
    /// As its file had it. The usable parts of one long take share a name.
    pub name: &'a str,
    /// What it is used for.
    pub role: Role,
    /// Whether its first frame follows its last.
    pub loops: bool,
    /// Frames a second.
    pub rate: f32,
    /// How many frames it has.
    pub frames: u32,
}

impl Clip<'_> {
    /// In seconds.
    pub fn duration(&self) -> f32 {
        self.frames.saturating_sub(u32::from(!self.loops)) as f32 / self.rate
    }
}

/// A frame of a set, and the way that it is played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub struct Playhead {
    /// The clip's index.
    pub clip: u32,
    /// Counted in the order of play, so from the end when `reversed`.
    pub frame: u32,
    /// Whether left and right are exchanged.
    pub mirrored: bool,
    /// Whether it plays backward.
    pub reversed: bool,
}
