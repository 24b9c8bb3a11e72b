//! Baking a level, whole or in part.

use crate::geometry::{Bin, Geometry};
use crate::graph::{Graph, Site};
use crate::grid::{Grid, RADIUS, TileKey};
use crate::ground::{Ground, Polygon, corner_point};
use crate::landmarks::Landmarks;
use crate::linking::{TileLinks, link_tile};
use crate::mesh::Mesh;
use crate::patch::Patch;
use crate::reachability::Reachability;
use crate::skipped::Skipped;
use crate::voxels::{Voxeliser, WalkLimits};
use crate::work::Crowd;
use crate::{LoadError, PlannerConfig, PlannerError, file, subdivide};
use clamber::pilot::Link;
use clamber::{SpatialQuery, Vec3};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

/// Roughly the fraction of a bake's time spent on the navmesh, for reporting progress. The rest is links.
const NAVMESH_FRACTION: f32 = 0.15;
/// How far off the navmesh a goal may be, in voxels: a body that is sent to the foot of a wall stops this short of it.
const GOAL_SNAP_DISTANCE: f32 = 1.5 * RADIUS;

/// A level's navmesh and links, for one kind of character.
pub struct Planner {
    /// Unique to this planner, as a running search holds indices into its graph.
    pub(crate) id: u64,
    pub(crate) config: PlannerConfig,
    pub(crate) ground: Ground,
    fingerprints: BTreeMap<TileKey, u64>,
    links: BTreeMap<TileKey, TileLinks>,
    skipped: BTreeMap<TileKey, Vec<Skipped>>,
    pub(crate) graph: Graph,
    pub(crate) reachability: Reachability,
    pub(crate) landmarks: Landmarks,
    pub(crate) crowd: Crowd,
}

/// Accumulates progress from any thread, and reports it in increasing order.
struct BakeProgress<'a> {
    done: Mutex<f32>,
    report: &'a (dyn Fn(f32) + Sync),
}

impl BakeProgress<'_> {
    /// Runs `work` for each of `keys` on all cores. Together they are `fraction` of the whole bake.
    fn each<T: Send>(
        &self,
        keys: Vec<TileKey>,
        fraction: f32,
        work: impl Fn(TileKey) -> Result<T, PlannerError> + Sync,
    ) -> Result<Vec<(TileKey, T)>, PlannerError> {
        let one = |&key: &TileKey| {
            let result = work(key)?;
            if let Ok(mut done) = self.done.lock() {
                *done += fraction / keys.len() as f32;
                (self.report)(done.min(1.0));
            }
            Ok((key, result))
        };
        // One tile may take a hundred times as long as the next, so each is a task of its own.
        keys.par_iter().with_max_len(1).map(one).collect()
    }
}

impl Planner {
    /// Bakes a level on all cores. `progress` is called with the fraction done, which rises to 1.
    ///
    /// `geometry` is the triangles of `world`: `&Geometry::from(&world)` for a [`ParryWorld`](clamber::ParryWorld).
    /// Leave out of both whatever moves. A place where no navmesh can be built is [`skipped`](Self::skipped).
    pub fn bake<W: SpatialQuery + Sync + ?Sized>(
        config: PlannerConfig,
        world: &W,
        geometry: &Geometry,
        progress: impl Fn(f32) + Sync,
    ) -> Result<Self, PlannerError> {
        config.validate()?;
        let nothing = Ground::new(&config.character.body, BTreeMap::new());
        Self::assemble(config, BTreeMap::new(), nothing, BTreeMap::new(), BTreeMap::new())
            .rebake(world, geometry, progress)
    }

    /// A planner for the level as it is now. Only the tiles where `geometry` has changed are built again, and only the
    /// links that pass there are found again. This one can serve meanwhile.
    pub fn rebake<W: SpatialQuery + Sync + ?Sized>(
        &self,
        world: &W,
        geometry: &Geometry,
        progress: impl Fn(f32) + Sync,
    ) -> Result<Self, PlannerError> {
        let (config, grid) = (self.config, self.ground.grid);
        let bins = geometry.bins(&config, &grid)?;
        let (fingerprints, reporter) =
            (fingerprints_of(&bins), BakeProgress { done: Mutex::new(0.0), report: &progress });
        let changed = differences(&self.fingerprints, &fingerprints);

        let (mut polygons, mut skipped) = (self.ground.tiles.clone(), self.skipped.clone());
        polygons.retain(|key, _| !changed.contains(key));
        skipped.retain(|key, _| !changed.contains(key));
        let rebuilt = changed.iter().copied().filter(|key| bins.contains_key(key)).collect();
        let build = |key| Ok(build_tile(&world, &config, key, &bins[&key]));
        for (key, (built, left_out)) in reporter.each(rebuilt, NAVMESH_FRACTION, build)? {
            polygons.insert(key, built);
            skipped.extend((!left_out.is_empty()).then_some((key, left_out)));
        }
        let ground = Ground::new(&config.character.body, polygons);

        let mut links = self.links.clone();
        links.retain(|_, links| !changed.iter().any(|&key| links.seen.contains(key)));
        let stale: Vec<TileKey> = bins.keys().copied().filter(|key| !links.contains_key(key)).collect();
        links.extend(reporter.each(stale, 1.0 - NAVMESH_FRACTION, |key| link_tile(&world, &config, &ground, key))?);

        let planner = Self::assemble(config, fingerprints, ground, links, skipped);
        progress(1.0);
        Ok(planner)
    }

    fn assemble(
        config: PlannerConfig,
        fingerprints: BTreeMap<TileKey, u64>,
        ground: Ground,
        links: BTreeMap<TileKey, TileLinks>,
        skipped: BTreeMap<TileKey, Vec<Skipped>>,
    ) -> Self {
        static ASSEMBLED: AtomicU64 = AtomicU64::new(0);
        let mut graph = Graph::new(&ground, &config.character, Mesh::stitch(&ground, ground.tiles.keys().copied()));
        links.values().flat_map(|tile| &tile.links).for_each(|link| graph.add_link(&ground, *link));
        let reachability = Reachability::new(&graph);
        let (id, landmarks) =
            (ASSEMBLED.fetch_add(1, Ordering::Relaxed), Landmarks::new(&graph, reachability.main_cell));
        Self {
            id,
            config,
            ground,
            fingerprints,
            links,
            skipped,
            graph,
            reachability,
            landmarks,
            crowd: Crowd::default(),
        }
    }

    /// The site that is nearest to a goal which is not on the navmesh.
    pub(crate) fn site_near(&self, goal: Vec3) -> Option<Site> {
        self.graph.locate(&self.ground, goal, GOAL_SNAP_DISTANCE, self.ground.height)
    }

    /// Whether soles at `feet` are on the navmesh, which covers water too.
    pub fn is_ground(&self, feet: impl Into<Vec3>) -> bool {
        self.ground.under_feet(feet.into()).is_some()
    }

    /// Every link.
    pub fn links(&self) -> &[Link] {
        &self.graph.links
    }

    /// Each place where no navmesh could be built, as a [`PlannerError::Navmesh`]. The rest of the bake is whole.
    pub fn skipped(&self) -> impl Iterator<Item = PlannerError> + '_ {
        self.skipped.values().flatten().map(Skipped::to_error)
    }

    /// The outline of every polygon of the navmesh, for drawing.
    pub fn polygons(&self) -> impl Iterator<Item = Vec<Vec3>> + '_ {
        let in_world = |&corner| self.ground.grid.to_world(corner_point(corner));
        self.ground.tiles.values().flatten().map(move |polygon| polygon.corners.iter().map(in_world).collect())
    }

    /// What it was baked for.
    pub fn config(&self) -> PlannerConfig {
        self.config
    }

    /// The bake, as the bytes of a file.
    pub fn save(&self) -> Vec<u8> {
        file::write(&self.config, &self.fingerprints, &self.ground.tiles, &self.links, &self.skipped)
    }

    /// Reads what [`save`](Self::save) wrote, if it was baked with this config and geometry.
    pub fn load(bytes: &[u8], config: PlannerConfig, geometry: &Geometry) -> Result<Self, LoadError> {
        config.validate()?;
        let (saved, grid) = (file::read(bytes, &config)?, Grid::new(&config.character.body));
        let now = fingerprints_of(&geometry.bins(&config, &grid)?);
        match differences(&saved.fingerprints, &now).first() {
            Some(&key) => Err(LoadError::OtherLevel { near: grid.middle_of(key) }),
            None => {
                let ground = Ground::new(&config.character.body, saved.polygons);
                Ok(Self::assemble(config, now, ground, saved.links, saved.skipped))
            }
        }
    }
}

fn build_tile(
    world: &dyn SpatialQuery,
    config: &PlannerConfig,
    tile: TileKey,
    bin: &Bin,
) -> (Vec<Polygon>, Vec<Skipped>) {
    let (character, grid) = (&config.character, Grid::new(&config.character.body));
    let (limits, mut polygons, mut skipped) = (WalkLimits::new(character, &grid), Vec::new(), Vec::new());
    let floors = Voxeliser { world, character, grid, limits, tile }.floors(&bin.faces, &mut skipped);
    subdivide::build(Patch::of_tile(tile, limits, floors), &grid, &mut polygons, &mut skipped);
    (polygons, skipped)
}

fn fingerprints_of(bins: &BTreeMap<TileKey, Bin>) -> BTreeMap<TileKey, u64> {
    bins.iter().map(|(key, bin)| (*key, bin.fingerprint)).collect()
}

fn differences(old: &BTreeMap<TileKey, u64>, new: &BTreeMap<TileKey, u64>) -> BTreeSet<TileKey> {
    old.keys().chain(new.keys()).copied().filter(|key| old.get(key) != new.get(key)).collect()
}

impl std::fmt::Debug for Planner {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (polygons, links) = (self.graph.cells.len(), self.graph.links.len());
        formatter.debug_struct("Planner").field("polygons", &polygons).field("links", &links).finish_non_exhaustive()
    }
}
