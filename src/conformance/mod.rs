//! Tests an adapter against the [contract](crate::SpatialQuery), and says in plain words what is wrong with it.
//! [`disturb_custom`] does the same for a game's own move.
//!
//! The kit works in stages. In each, carry out its orders in your engine, bring the engine's queries up to date, and
//! then let it check your adapter. Start with an empty world.
//!
//! ```
//! use clamber::conformance::{Kit, KitConfig, Order, Role, Shape};
//! use clamber::{Allows, ParryWorld, SurfaceId};
//!
//! let config = KitConfig::default().with_friction(true).with_water(true);
//! let (mut kit, mut world) = (Kit::new(config)?, ParryWorld::new());
//! let mut ids = std::collections::HashMap::<u32, SurfaceId>::new();
//! while !kit.is_done() {
//!     for order in kit.orders() {
//!         match order {
//!             // An engine adds this too, for its adapter to skip. The only sensor here becomes water.
//!             Order::Add(piece) if piece.role == Role::OwnCollider => {}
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
//!             Order::SetFriction { number, friction } => world.set_friction(ids[&number], friction)?,
//!             Order::SetWater { number, current } => world.set_water(ids[&number], Some(current))?,
//!             Order::Push { .. } => unreachable!("this world has no dynamic bodies"),
//!         }
//!     }
//!     kit.check(&world);
//! }
//! assert!(kit.report().passed(), "{}", kit.report());
//! # Ok::<(), clamber::Error>(())
//! ```

mod casts;
mod config;
mod examiner;
mod gathering;
mod mass;
mod report;
mod scene;
mod surfaces;
mod trial;

pub use config::KitConfig;
pub use report::{Cause, Finding, Report};
pub use scene::{Order, Piece, Role, Shape};
pub use trial::{Disturbance, Flaw, Verdict, disturb_built_in, disturb_custom};

use crate::{Error, SpatialQuery};
use casts::check_casts;
use examiner::Examiner;
use gathering::check_gathering;
use scene::KitStage;
use surfaces::check_surfaces;

/// One run of the tests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kit {
    config: KitConfig,
    stage: Option<KitStage>,
    memory: surfaces::Memory,
    report: Report,
}

impl Kit {
    /// A kit at its first stage.
    pub fn new(config: KitConfig) -> Result<Self, Error> {
        config.check_fields()?;
        Ok(Self { config, stage: Some(KitStage::Built), memory: Default::default(), report: Report::new() })
    }

    /// Whether every stage has been checked.
    pub fn is_done(&self) -> bool {
        self.stage.is_none()
    }

    /// What to do in the engine before the next [`check`](Self::check), in its own axes and units.
    pub fn orders(&self) -> impl Iterator<Item = Order> + use<> {
        let (config, pushed) = (self.config, self.memory.dynamic);
        self.stage.into_iter().flat_map(move |stage| scene::orders(stage, config, pushed))
    }

    /// Questions the adapter, as the character that owns the [`Role::OwnCollider`], and goes on to the next stage.
    pub fn check<W: SpatialQuery + ?Sized>(&mut self, world: &W) {
        let Some(stage) = self.stage else { return };
        let mut examiner = Examiner { world: &world, config: self.config, report: &mut self.report };
        if stage == KitStage::Built {
            check_casts(&mut examiner);
            check_gathering(&mut examiner);
        }
        check_surfaces(&mut examiner, stage, &mut self.memory);
        self.stage = stage.next(&self.config);
        self.report.is_whole = self.is_done();
    }

    /// What has been found so far. Print it.
    pub fn report(&self) -> &Report {
        &self.report
    }
}
