//! What the kit needs to know of an engine.

use crate::Axes;
use crate::config::settings::{Any, Between, record};

record! {
    /// The engine that the kit is run in.
    pub struct KitConfig in "kit" {
        /// Its axes.
        axes: Axes = Axes::Y_UP, with_axes(Axes), Any;
        /// How many of its units make a metre.
        units_per_metre: f32 = 1.0, with_units_per_metre(f32), Between(1e-3, 1e4);
        /// Whether the adapter implements [`surface`](crate::SpatialQuery::surface). If not, nothing is moved or
        /// removed.
        moving_surfaces: bool = true, with_moving_surfaces(bool), Any;
        /// Whether the adapter can mark a surface unclimbable.
        unclimbable_surfaces: bool = true, with_unclimbable_surfaces(bool), Any;
        /// Whether the adapter implements [`friction`](crate::SpatialQuery::friction). It gives an
        /// [`Order::SetFriction`](super::Order::SetFriction).
        friction: bool = false, with_friction(bool), Any;
        /// Whether the adapter implements [`moving_surfaces`](crate::SpatialQuery::moving_surfaces).
        lists_moving: bool = false, with_lists_moving(bool), Any;
        /// Whether the adapter implements [`water`](crate::SpatialQuery::water). It gives an
        /// [`Order::SetWater`](super::Order::SetWater).
        water: bool = false, with_water(bool), Any;
        /// Whether the adapter reports [dynamic bodies](crate::SpatialQuery::dynamic_body), and applies impulses to
        /// them. It gives a [`Role::Dynamic`](super::Role::Dynamic) piece and an [`Order::Push`](super::Order::Push),
        /// and needs `moving_surfaces`.
        mass: bool = false, with_mass(bool), Any;
    }
}
