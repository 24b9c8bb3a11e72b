//! Bakes the level's routes in the background, and keeps them up with it.

use crate::convert::{ToBevy, ToCore};
use crate::world::Scenery;
use crate::{ClamberConfig, ClamberError, Problem};
use avian3d::prelude::CollisionLayers;
use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use clamber_planner::{Geometry, Planner, PlannerConfig, PlannerError};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::JoinHandle;

/// A navmesh and its links, for one kind of character. Spawn one, and each [`ClamberGoal`](crate::ClamberGoal) uses it.
///
/// It is baked from the static colliders, on other threads. When one of those is added, moved or removed, that part is
/// baked again, and the old routes serve meanwhile. Its `CollisionLayers` choose the colliders, as a character's do.
#[derive(Component, Debug)]
pub struct ClamberRoutes {
    config: PlannerConfig,
    planner: Option<Arc<Planner>>,
    saved: Option<Vec<u8>>,
    job: Option<JoinHandle<Result<Planner, PlannerError>>>,
    /// The bits of the share of the job that is done.
    progress: Arc<AtomicU32>,
    /// The colliders in the latest bake.
    baked: EntityHashSet,
    is_stale: bool,
}

impl Default for ClamberRoutes {
    fn default() -> Self {
        Self::new(ClamberConfig::default())
    }
}

impl From<PlannerConfig> for ClamberRoutes {
    fn from(config: PlannerConfig) -> Self {
        Self { config, planner: None, saved: None, job: None, progress: default(), baked: default(), is_stale: true }
    }
}

impl ClamberRoutes {
    /// Routes for characters with this config. To limit what they try, make one `from` a [`PlannerConfig`].
    pub fn new(character: ClamberConfig) -> Self {
        PlannerConfig::new(character.into()).into()
    }

    /// Only over the ground above and below the box between two corners.
    #[must_use]
    pub fn within(self, corner: Vec3, opposite: Vec3) -> Self {
        Self { config: self.config.with_bounds(corner.core(), opposite.core()), ..self }
    }

    /// Starts from what [`Planner::save`] wrote, so spawn it once the level is there. If that does not match the level or
    /// the config, the reason is logged, and it bakes.
    #[must_use]
    pub fn with_saved(self, bytes: Vec<u8>) -> Self {
        Self { saved: Some(bytes), ..self }
    }

    /// The latest bake, once there is one.
    pub fn planner(&self) -> Option<&Planner> {
        self.planner.as_deref()
    }

    /// The share that is done of a bake that is under way.
    pub fn progress(&self) -> Option<f32> {
        self.job.as_ref().map(|_| f32::from_bits(self.progress.load(Ordering::Relaxed)))
    }

    /// Looks for changes in the level. This is needed only after changing a collider's markings.
    pub fn refresh(&mut self) {
        self.is_stale = true;
    }

    /// Each link's start and end, for drawing.
    pub fn link_ends(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.planner().into_iter().flat_map(Planner::links).map(|link| [link.start.bevy(), link.end.bevy()])
    }

    fn start_baking(&mut self, world: clamber::ParryWorld) {
        let (config, last, saved, progress) =
            (self.config, self.planner.clone(), self.saved.take(), self.progress.clone());
        progress.store(0, Ordering::Relaxed);
        // Not a task: the planner has a pool of its own, and would hold one of Bevy's threads while it waited.
        self.job = Some(std::thread::spawn(move || {
            let (geometry, report) =
                (Geometry::from(&world), |share: f32| progress.store(share.to_bits(), Ordering::Relaxed));
            let load =
                |bytes: Vec<u8>| Planner::load(&bytes, config, &geometry).inspect_err(|error| warn!("{error}")).ok();
            match (saved.and_then(load), last) {
                (Some(loaded), _) => Ok(loaded),
                (None, Some(last)) => last.rebake(&world, &geometry, report),
                (None, None) => Planner::bake(config, &world, &geometry, report),
            }
        }));
    }
}

pub(crate) fn bake(
    mut all_routes: Query<(Entity, &mut ClamberRoutes, Option<&CollisionLayers>)>,
    mut scenery: Scenery,
    mut errors: MessageWriter<ClamberError>,
) {
    let removed = scenery.removed();
    for (entity, mut routes, layers) in &mut all_routes {
        let layers = layers.copied().unwrap_or_default();
        routes.is_stale |= scenery.has_changed(layers) || removed.iter().any(|gone| routes.baked.contains(gone));
        // A bake that panicked has said so itself.
        match routes.job.take_if(|job| job.is_finished()).and_then(|job| job.join().ok()) {
            Some(Ok(planner)) => {
                for error in planner.skipped() {
                    errors.write(ClamberError { entity, problem: Problem::Planner(error) });
                }
                routes.planner = Some(Arc::new(planner));
            }
            Some(Err(error)) => _ = errors.write(ClamberError { entity, problem: Problem::Planner(error) }),
            None => {}
        }
        if routes.is_stale && routes.job.is_none() {
            let world;
            ((world, routes.baked), routes.is_stale) = (scenery.snapshot(layers), false);
            routes.start_baking(world);
        }
    }
}
