//! The types that key poses are written in. Each position is relative to what it must meet, so that a move fits any
//! obstacle and rig.
//!
//! Vectors are to the right (x), up (y) and forward (z). For a limb, x is outward.

use crate::math::degrees;
use glam::Vec3;

#[derive(Clone, Copy)]
pub(super) struct Key {
    /// The fixed part of the time from the previous key, as a fraction of a typical move. Time for the distance is
    /// added.
    pub base_time: f32,
    pub body: Body,
    /// The trunk's pitch forward (x), yaw to the right (y) and roll to the right (z).
    pub angles: Vec3,
    /// The left and right hands, and then the feet.
    pub limbs: [LimbKey; 4],
}

impl Key {
    /// `angles` are in degrees.
    pub const fn new(base_time: f32, body: Body, angles: [f32; 3], limbs: [LimbKey; 4]) -> Self {
        Self { base_time, body, angles: Vec3::new(degrees(angles[0]), degrees(angles[1]), degrees(angles[2])), limbs }
    }
}

#[derive(Clone, Copy, PartialEq)]
/// Where a key puts the hips.
pub(super) enum Body {
    /// One stride from the face, near the starting height. The key is skipped if there is no floor there.
    TakeOff,
    /// Where an airborne body meets the obstacle.
    Caught,
    /// Over a sloping face, at this fraction of the remaining distance up or down it.
    Slope(f32),
    /// The shoulders are this far over the lip and past it, in arm reaches. The key is skipped if the body is already
    /// past that height.
    Shoulders(f32, f32),
    /// The hips are this far from the lip, in hip heights.
    Hips(Vec3),
    /// A position on a parabola, from -1 at the start to 0 over the lip and 1 at the landing, and an offset to the
    /// right in hip heights.
    Flight(f32, f32),
    /// Just clear of the far side, and this far over the lip, in hip heights.
    Beyond(f32),
    /// The hips are this far over the landing and past it, in hip heights.
    Landed(f32, f32),
}

/// What one limb does at a key.
#[derive(Clone, Copy)]
pub(super) struct LimbKey {
    pub place: Place,
    /// The pole vector of its elbow or knee.
    pub pole: Vec3,
    /// How far a foot's toes point down, in radians.
    pub pitch: f32,
}

/// Where a key puts a hand or foot. Lengths are in limb lengths, and x is from its own shoulder or hip.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// In the air, from its shoulder or hip.
    Free(Vec3),
    /// A contact on the top, outward and past the lip.
    Top(f32, f32),
    /// On the face, outward and over the hips.
    Face(f32, f32),
    /// On the first surface in this direction from its shoulder or hip, in the trunk's local space.
    Toward(Vec3),
    /// On the top if that is in range, and otherwise as [`Toward`](Self::Toward).
    First(Vec3),
    /// On the take-off floor, this far ahead of the hips.
    Floor(f32),
    /// On the landing floor, this far ahead of the landing.
    Landing(f32),
    /// Keeps the previous key's contact.
    Stay,
}

pub(super) const fn hand(place: Place, [x, y, z]: [f32; 3]) -> LimbKey {
    LimbKey { place, pole: Vec3::new(x, y, z), pitch: 0.0 }
}

/// `pitch` is in degrees.
pub(super) const fn foot(place: Place, pole: [f32; 3], pitch: f32) -> LimbKey {
    LimbKey { pitch: degrees(pitch), ..hand(place, pole) }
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
