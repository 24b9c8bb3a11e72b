//! Clip metadata, clip roles and the playhead.

use crate::config::names::names;
use crate::frame::modes::Move;

/// What a clip is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// Standing, walking, running and turning, by motion matching.
    Ground,
    /// Crouched locomotion, by motion matching.
    Crouch,
    /// From the take-off of a jump.
    Jump,
    /// In the air after that.
    Fall,
    /// A landing on the spot.
    Land,
    /// A swimming stroke.
    Swim,
    /// Treading water.
    Tread,
    /// None of those. It plays only as a [`OneShot`](crate::OneShot).
    Other,
    /// Over a fence. This and those that follow replace the built-in poses of the [`Move`] of the same name.
    Vault,
    /// Onto a low top.
    LowMantle,
    /// Onto a high top. Its later part also serves as a top-out.
    HighMantle,
    /// From a wall or a hang onto the top.
    TopOut,
    /// From a top, down onto its face.
    ClimbDown,
    /// From the air to a hang.
    Catch,
    /// From the ground or the air onto a wall.
    Attach,
    /// Round a sill or an eave.
    Reach,
    /// To a hold that is out of reach.
    AimedLeap,
    /// Over a thin wall, to its far face.
    Cross,
    /// Through an opening.
    Tuck,
    /// A cycle on a wall, in any direction, or an idle there.
    Climb,
    /// The same on a ladder.
    Ladder,
    /// The same under a ledge: a shimmy, or a hang.
    Hang,
    /// A lunge up or along a wall.
    Leap,
    /// A run along a wall, on either side.
    WallRun,
    /// A slide down one.
    WallSlide,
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
        Vault = "vault",
        LowMantle = "low_mantle",
        HighMantle = "high_mantle",
        TopOut = "top_out",
        ClimbDown = "climb_down",
        Catch = "catch",
        Attach = "attach",
        Reach = "reach",
        AimedLeap = "aimed_leap",
        Cross = "cross",
        Tuck = "tuck",
        Climb = "climb",
        Ladder = "ladder",
        Hang = "hang",
        Leap = "leap",
        WallRun = "wall_run",
        WallSlide = "wall_slide",
    }
}

impl Role {
    /// Whether its clips are motion-warped to a move's start, lip and landing.
    pub fn is_timed(self) -> bool {
        (Self::Vault as u8..=Self::Tuck as u8).contains(&(self as u8))
    }

    /// Whether its clips are played on the holds of a wall, a ladder or a ledge.
    pub fn is_on_holds(self) -> bool {
        matches!(self, Self::Climb | Self::Ladder | Self::Hang | Self::Leap)
    }

    /// Whether it is timed or on holds. The move then picks the clip, not motion matching.
    pub fn is_for_a_move(self) -> bool {
        self.is_timed() || self.is_on_holds()
    }

    pub(crate) fn of(action: Move) -> Option<Self> {
        Self::ALL.iter().copied().find(|role| role.name() == action.name())
    }
}

/// A clip's metadata.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clip<'a> {
    /// The name in the source file. Clips cut from one long take share a name.
    pub name: &'a str,
    /// What it is used for.
    pub role: Role,
    /// Whether its first frame follows its last.
    pub loops: bool,
    /// Frames a second.
    pub rate: f32,
    /// How many frames it has.
    pub frames: u32,
    /// For a [timed](Role::is_timed) move: the first and last frames with a hand on the lip. If no hand touches it,
    /// both are the frame where the hips pass it.
    pub hold: [u32; 2],
}

impl Clip<'_> {
    /// In seconds.
    pub fn duration(&self) -> f32 {
        self.frames.saturating_sub(u32::from(!self.loops)) as f32 / self.rate
    }
}

/// A frame of a clip in a set, with its playback flags.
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
