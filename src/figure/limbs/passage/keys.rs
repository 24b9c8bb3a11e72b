//! The language of a move's key poses. Each place is given from what it must meet, so that the move fits any obstacle and rig.
//!
//! Vectors are to the right (x), up (y) and forward (z). For a limb, x is outward.

use crate::math::degrees;
use glam::Vec3;

#[derive(Clone, Copy)]
pub(super) struct Key {
    /// The share of a plain move that it takes to get here, beside the time for the distance.
    pub beat: f32,
    pub body: Body,
    /// The trunk's pitch forward (x), yaw to the right (y) and roll to the right (z).
    pub angles: Vec3,
    /// The left and right hands, and then the feet.
    pub limbs: [Cue; 4],
}

impl Key {
    /// `angles` are in degrees.
    pub const fn new(beat: f32, body: Body, angles: [f32; 3], limbs: [Cue; 4]) -> Self {
        Self { beat, body, angles: Vec3::new(degrees(angles[0]), degrees(angles[1]), degrees(angles[2])), limbs }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Body {
    /// A stride from the face, at the height that it set out at. It is left out with no floor there.
    TakeOff,
    /// Where a body that flies at the obstacle meets it.
    Caught,
    /// Over a sloping face, this share of the way that is left up it or down it.
    Slope(f32),
    /// The shoulders are this far over the lip and past it, in arm reaches. It is left out if the body is already past that height.
    Shoulders(f32, f32),
    /// The hips are this far from the lip, in hip heights.
    Hips(Vec3),
    /// On a parabola, from -1 at the start to 0 over the lip and 1 at the landing, and to the right in hip heights.
    Flight(f32, f32),
    /// Just clear of the far side, and this far over the lip, in hip heights.
    Beyond(f32),
    /// The hips are this far over the landing and past it, in hip heights.
    Landed(f32, f32),
}

/// What one limb does at a key.
#[derive(Clone, Copy)]
pub(super) struct Cue {
    pub place: Place,
    /// The way that its elbow or knee points.
    pub pole: Vec3,
    /// How far a foot's toes point down.
    pub pitch: f32,
}

/// Lengths are in the limb's own reach, and x is from its own shoulder or hip.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// In the air, from its shoulder or hip.
    Free(Vec3),
    /// A contact on the top, outward and past the lip.
    Top(f32, f32),
    /// On the face, outward and over the hips.
    Face(f32, f32),
    /// On whatever is in reach this way from its shoulder or hip, in the trunk's own directions.
    Toward(Vec3),
    /// The same, unless it reaches the top.
    First(Vec3),
    /// On the floor that it leaves, ahead of the hips.
    Floor(f32),
    /// On the floor that it comes to, ahead of the landing.
    Landing(f32),
    /// The last contact goes on.
    Stay,
}

pub(super) const fn hand(place: Place, [x, y, z]: [f32; 3]) -> Cue {
    Cue { place, pole: Vec3::new(x, y, z), pitch: 0.0 }
}

/// `pitch` is in degrees.
pub(super) const fn foot(place: Place, pole: [f32; 3], pitch: f32) -> Cue {
    Cue { pitch: degrees(pitch), ..hand(place, pole) }
}

pub(super) const fn free(x: f32, y: f32, z: f32) -> Place {
    Place::Free(Vec3::new(x, y, z))
}

pub(super) const fn toward(x: f32, y: f32, z: f32) -> Place {
    Place::Toward(Vec3::new(x, y, z))
}

pub(super) const fn first(x: f32, y: f32, z: f32) -> Place {
    Place::First(Vec3::new(x, y, z))
}

pub(super) const fn hips(x: f32, y: f32, z: f32) -> Body {
    Body::Hips(Vec3::new(x, y, z))
}
