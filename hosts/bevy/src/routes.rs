//! Bakes the level's routes in the background, and bakes them again when it changes.

use crate::convert::{ToBevy, ToCore};
use crate::world::{Edits, Scenery, SceneryPiece};
use crate::{ClamberConfig, ClamberError, Problem};
use avian3d::prelude::CollisionLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use clamber::{ClimbConfig, FigureRig};
use clamber_planner::{Geometry, Planner, PlannerConfig, PlannerError};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::JoinHandle;

/// A navmesh and its links, for one kind of character. Spawn one, and each [`ClamberGoal`](crate::ClamberGoal) uses it.
///
/// It is baked from the static colliders, on other threads. When one of those is added, changed or removed, that part
/// is baked again, and the old routes are used meanwhile. Its `CollisionLayers` choose the colliders, as a character's
/// do.
#[derive(Component, Debug)]
pub struct ClamberRoutes {
    config: PlannerConfig,
    /// The character whose figure the config is fitted to, and its rig.
    figure: Option<(Entity, FigureRig)>,
    planner: Option<Arc<Planner>>,
    /// A saved bake. It is kept until a figure is fitted, as it may have been baked with the fitted config.
    saved: Option<Arc<[u8]>>,
    job: Option<JoinHandle<Result<Planner, PlannerError>>>,
    /// The job's progress from 0 to 1, as the bits of an `f32`.
    progress: Arc<AtomicU32>,
    /// The colliders in the latest bake.
    baked: EntityHashMap<SceneryPiece>,
    layers: CollisionLayers,
    /// Whether `saved` is still to be tried with this config.
    tries_saved: bool,
    is_stale: bool,
}

impl Default for ClamberRoutes {
    fn default() -> Self {
        Self::new(ClamberConfig::default())
    }
}

impl From<PlannerConfig> for ClamberRoutes {
    fn from(config: PlannerConfig) -> Self {
        let (figure, planner, saved, job, progress, baked, layers) = default();
        Self { config, figure, planner, saved, job, progress, baked, layers, tries_saved: true, is_stale: true }
    }
}

impl ClamberRoutes {
    /// Routes for characters with this config. To limit what they try, make one `from` a [`PlannerConfig`].
    pub fn new(character: ClamberConfig) -> Self {
        PlannerConfig::new(character.into()).into()
    }

    /// Limits the bake to the horizontal extent of the box between two corners.
    #[must_use]
    pub fn within(self, corner: Vec3, opposite: Vec3) -> Self {
        Self { config: self.config.with_bounds(corner.core(), opposite.core()), ..self }
    }

    /// Loads a bake that [`Planner::save`] wrote, so spawn it after the level. If the bake does not match the level or
    /// the config, the reason is logged, and it bakes afresh.
    #[must_use]
    pub fn with_saved(self, bytes: Vec<u8>) -> Self {
        Self { saved: Some(bytes.into()), ..self }
    }

    /// The latest bake, once there is one.
    pub fn planner(&self) -> Option<&Planner> {
        self.planner.as_deref()
    }

    /// The progress of the running bake, from 0 to 1.
    pub fn progress(&self) -> Option<f32> {
        self.job.as_ref().map(|_| f32::from_bits(self.progress.load(Ordering::Relaxed)))
    }

    /// Checks the level for changes. This is needed only after one that bypasses change detection.
    pub fn refresh(&mut self) {
        self.is_stale = true;
    }

    /// Each link's start and end, for drawing.
    pub fn link_ends(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.planner().into_iter().flat_map(Planner::links).map(|link| [link.start.bevy(), link.end.bevy()])
    }

    /// Whether a bake is under way, or about to be.
    pub(crate) fn is_baking(&self) -> bool {
        self.is_stale || self.job.is_some()
    }

    pub(crate) fn figure(&self) -> Option<(Entity, FigureRig)> {
        self.figure
    }

    /// Fits the config to a character's rig, and bakes again if that changes it.
    pub(crate) fn set_figure(&mut self, figure: Option<(Entity, FigureRig)>) {
        let before = self.fitted_config();
        self.figure = figure;
        if self.fitted_config() != before {
            (self.is_stale, self.tries_saved) = (true, true);
        }
    }

    /// The config to bake with.
    fn fitted_config(&self) -> PlannerConfig {
        let (mut fitted, character) = (self.config, self.config.character);
        let fit =
            |(_, rig): &(Entity, FigureRig)| -> ClimbConfig { rig.fit(character.climb, character.body.capsule.height) };
        fitted.character.climb = self.figure.as_ref().map_or(character.climb, fit);
        if fitted.validate().is_ok() { fitted } else { self.config }
    }

    fn start_baking(&mut self, world: clamber::ParryWorld) {
        let (config, progress) = (self.fitted_config(), self.progress.clone());
        let last = self.planner.clone().filter(|last| last.config() == config);
        let saved = if self.figure.is_some() { self.saved.take() } else { self.saved.clone() };
        let saved = saved.filter(|_| std::mem::take(&mut self.tries_saved));
        progress.store(0, Ordering::Relaxed);
        // A thread, not a Bevy task: the planner has its own pool, and would block one of Bevy's threads while it
        // waited.
        self.job = Some(std::thread::spawn(move || {
            let (geometry, report) =
                (Geometry::from(&world), |fraction: f32| progress.store(fraction.to_bits(), Ordering::Relaxed));
            let load =
                |bytes: Arc<[u8]>| Planner::load(&bytes, config, &geometry).inspect_err(|error| warn!("{error}")).ok();
            match (saved.and_then(load), last) {
                (Some(loaded), _) => Ok(loaded),
                (None, Some(last)) => last.rebake(&world, &geometry, report),
                (None, None) => Planner::bake(config, &world, &geometry, report),
            }
        }));
    }
}

/// Marks routes stale when the scenery changes. It runs every frame as well as every step, so as to miss no removal.
pub(crate) fn watch_level(
    mut all_routes: Query<(&mut ClamberRoutes, Option<&CollisionLayers>), Allow<Disabled>>,
    scenery: Scenery,
    mut edits: Edits,
) {
    if all_routes.is_empty() {
        return;
    }
    let edited = edits.take(&scenery);
    for (mut routes, layers) in &mut all_routes {
        let layers = layers.copied().unwrap_or_default();
        let differs = |entity: &Entity| scenery.piece(*entity, layers).as_ref() != routes.baked.get(entity);
        if !routes.is_stale && (layers != routes.layers || edited.iter().any(differs)) {
            routes.is_stale = true;
        }
        routes.layers = layers;
    }
}

pub(crate) fn bake(
    mut all_routes: Query<(Entity, &mut ClamberRoutes)>,
    scenery: Scenery,
    mut errors: MessageWriter<ClamberError>,
) {
    for (entity, mut routes) in &mut all_routes {
        // A panic in the bake has already been printed.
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
            ((world, routes.baked), routes.is_stale) = (scenery.snapshot(routes.layers), false);
            routes.start_baking(world);
        }
    }
}
