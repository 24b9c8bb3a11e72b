//! What a game marks its colliders with.

use avian3d::prelude::Sensor;
use bevy::prelude::*;
use clamber::Allows;

/// On a collider or an ancestor of it: it blocks and can be stood on, but not climbed, hung from, mantled or vaulted.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
pub struct Unclimbable;

/// On a collider or an ancestor of it: just what it allows. The nearest of these or [`Unclimbable`] counts.
/// It makes a handhold of an upright capsule that moves, and has a character carry others.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SurfaceAllows(pub Allows);

/// On a collider or an ancestor of it: how it grips underfoot. 1 is plain ground, 0.1 ice, and 2 mud, which halves the
/// top speed. Avian's own `Friction` is on another scale, and is not used.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
pub struct SurfaceFriction(pub f32);

/// On a collider: how fast its skin runs while it stays put, in its own space.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct Conveyor(pub Vec3);

/// On a collider: it is a ladder, which fills the collider's bounding box in its own space.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
pub struct Ladder;

/// On a convex or compound collider: it is water, and a sensor. Its layers must meet the character's, unless
/// they meet none at all.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[require(Sensor)]
#[non_exhaustive]
pub struct WaterVolume {
    /// How fast it flows, in its own space.
    pub current: Vec3,
}

impl WaterVolume {
    /// Water with a current.
    pub fn flowing(current: Vec3) -> Self {
        Self { current }
    }
}
