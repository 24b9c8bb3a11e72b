//! Tests an adapter against the [contract](crate::SpatialQuery), and says in plain words what is wrong with it.
//!
//! The kit works in stages. In each, carry out its orders in your engine, bring the engine's queries up to date, and
//! then let it check your adapter. Start with an empty world.
//!
//! ```
//! use clamber::conformance::{Kit, KitConfig, Order, Role, Shape};
//! use clamber::{Allows, ParryWorld, SurfaceId};
//!
//! let (mut kit, mut world) = (Kit::new(KitConfig::default())?, ParryWorld::new());
//! let mut ids = std::collections::HashMap::<u32, SurfaceId>::new();
//! while !kit.is_done() {
//!     for order in kit.orders() {
//!         match order {
//!             // This world holds only what blocks. An engine adds these too, for its adapter to skip.
//!             Order::Add(piece) if matches!(piece.role, Role::Sensor | Role::OwnCollider) => {}
//!             Order::Add(piece) => {
//!                 let id = match piece.shape {
//!                     Shape::Box(half_extents) => world.add_box(half_extents, piece.pose)?,
//!                     Shape::Mesh { vertices, triangles } => world.add_mesh(vertices.into(), triangles.into(), piece.pose)?,
//!                 };
//!                 world.set_allows(id, if piece.role == Role::Unclimbable { Allows::STAND } else { Allows::EVERYTHING })?;
//!                 ids.insert(piece.number, id);
//!             }
//!             Order::Move { number, to, dt } => world.move_to(ids[&number], to.pose, dt)?,
//!             Order::Remove { number } => world.remove(ids[&number])?,
//!         }
//!     }
//!     kit.check(&world);
//! }
//! assert!(kit.report().passed(), "{}", kit.report());
//! # Ok::<(), clamber::Error>(())
//! ```

mod casts;
mod examiner;
mod report;
mod scene;
mod surfaces;

pub use report::{Cause, Finding, Report};
pub use scene::{ExtraOrder, Order, Piece, Role, Shape};

use crate::settings::{Any, Between, record};
use crate::{Axes, Error, SpatialQuery};
use examiner::Examiner;
use scene::Stage;

record! {
    /// The engine that the kit is run in.
    pub struct KitConfig in "kit" {
        /// Its axes.
        axes: Axes = Axes::Y_UP, with_axes(Axes), Any;
        /// How many of its units make a metre.
        units_per_metre: f32 = 1.0, with_units_per_metre(f32), Between(1e-3, 1e4);
        /// Whether the adapter implements [`surface`](SpatialQuery::surface). If not, nothing is moved or removed.
        moving_surfaces: bool = true, with_moving_surfaces(bool), Any;
        /// Whether the adapter can mark a surface unclimbable.
        unclimbable_surfaces: bool = true, with_unclimbable_surfaces(bool), Any;
        /// Whether the adapter implements [`friction`](SpatialQuery::friction). It gives an [`ExtraOrder`].
        friction: bool = false, with_friction(bool), Any;
        /// Whether the adapter implements [`moving_surfaces`](SpatialQuery::moving_surfaces).
        lists_moving: bool = false, with_lists_moving(bool), Any;
    }
}

/// One run of the tests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kit {
    config: KitConfig,
    stage: Option<Stage>,
    memory: surfaces::Memory,
    report: Report,
}

impl Kit {
    /// A kit at its first stage.
    pub fn new(config: KitConfig) -> Result<Self, Error> {
        config.check_fields()?;
        Ok(Self { config, stage: Some(Stage::Built), memory: Default::default(), report: Report::new() })
    }

    /// Whether every stage has been checked.
    pub fn is_done(&self) -> bool {
        self.stage.is_none()
    }

    /// What to do in the engine before the next [`check`](Self::check), in its own axes and units.
    pub fn orders(&self) -> impl Iterator<Item = Order> + use<> {
        let config = self.config;
        self.stage.into_iter().flat_map(move |stage| scene::orders(stage, config))
    }

    /// What to do after those, for the checks that the config turned on. By default there is nothing.
    pub fn extra_orders(&self) -> impl Iterator<Item = ExtraOrder> + use<> {
        let is_due = self.config.friction && self.stage == Some(Stage::Built);
        is_due.then_some(ExtraOrder::SetFriction { number: scene::RAMP, friction: scene::RAMP_FRICTION }).into_iter()
    }

    /// Questions the adapter, as the character that owns the [`Role::OwnCollider`], and goes on to the next stage.
    pub fn check<W: SpatialQuery + ?Sized>(&mut self, world: &W) {
        let Some(stage) = self.stage else { return };
        let mut examiner = Examiner { world: &world, config: self.config, report: &mut self.report };
        if stage == Stage::Built {
            examiner.check_casts();
        }
        examiner.check_surfaces(stage, &mut self.memory);
        self.stage = stage.next(&self.config);
        self.report.is_whole = self.is_done();
    }

    /// What has been found so far. Print it.
    pub fn report(&self) -> &Report {
        &self.report
    }
}
