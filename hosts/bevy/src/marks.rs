//! Marker components for a game's colliders.
//!
//! Saved scenes name a component by its type path, so each `type_path` is pinned.

use avian3d::prelude::{Collider, Sensor};
use bevy::prelude::*;
use clamber::Allows;

/// On a collider or an ancestor of it: it blocks and can be stood on, but not climbed, hung from, mantled or vaulted.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
#[type_path = "bevy_clamber::world::marks"]
pub struct Unclimbable;

/// On a collider or an ancestor of it: exactly which moves it allows. The nearest of these or [`Unclimbable`] counts.
/// It can make a moving upright capsule climbable, and lets a character carry others.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SurfaceAllows(pub Allows);

/// On a collider or an ancestor of it: its friction underfoot. 1 is plain ground, 0.1 ice, and 2 mud, which halves the
/// top speed. Avian's own `Friction` is on another scale, and is not used.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[type_path = "bevy_clamber::world::marks"]
pub struct SurfaceFriction(pub f32);

/// On a collider: the velocity of its surface, in local space, while the collider itself stays still.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[type_path = "bevy_clamber::world::marks"]
pub struct Conveyor(pub Vec3);

/// On a collider: it is a ladder, which fills the collider's local bounding box.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
#[type_path = "bevy_clamber::world::marks"]
pub struct Ladder;

/// On a convex or compound collider: it is water, and a sensor. Its layers must interact with the character's, unless
/// they interact with none at all.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[type_path = "bevy_clamber::world::marks"]
#[require(Sensor)]
#[non_exhaustive]
pub struct WaterVolume {
    /// The velocity of its flow, in local space.
    pub current: Vec3,
}

impl WaterVolume {
    /// Water with a current.
    pub fn flowing(current: Vec3) -> Self {
        Self { current }
    }
}

/// A mesh has no inside for water to fill, so it would be a dry sensor with no word of why.
pub(crate) fn report_hollow_water(waters: Query<(NameOrEntity, Ref<Collider>, Ref<WaterVolume>)>) {
    for (name, collider, water) in &waters {
        if (collider.is_added() || water.is_added()) && collider.shape().as_trimesh().is_some() {
            error!("{name}: a `WaterVolume` needs a convex or compound collider, and not a mesh");
        }
    }
}
