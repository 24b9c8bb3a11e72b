//! Baking a level, whole or in part.

use crate::geometry::{Bin, Geometry};
use crate::grid::{Grid, TileKey};
use crate::ground::{Ground, Polygon, corner_point};
use crate::linking::{TileLinks, link_tile};
use crate::mesh::Mesh;
use crate::path::Path;
use crate::search::Search;
use crate::{LoadError, NoRoute, PlannerConfig, PlannerError, file, voxels};
use clamber::pilot::Link;
use clamber::{SpatialQuery, Vec3};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

/// About the share of a bake's time that goes on the navmesh, for reporting progress. The rest is links.
const NAVMESH_SHARE: f32 = 0.15;

/// A level's navmesh and links, for one kind of character.
pub struct Planner {
    config: PlannerConfig,
    pub(crate) ground: Ground,
    fingerprints: BTreeMap<TileKey, u64>,
    links: BTreeMap<TileKey, TileLinks>,
    search: Search,
}

/// Counts finished tiles from any thread, and reports them in order.
struct Tally<'a> {
    share: Mutex<f32>,
    report: &'a (dyn Fn(f32) + Sync),
}

impl Tally<'_> {
    /// `work` for each of `keys` on all cores, as `share` of the whole.
    fn each<T: Send>(
        &self,
        keys: Vec<TileKey>,
        share: f32,
        work: impl Fn(TileKey) -> Result<T, PlannerError> + Sync,
    ) -> Result<Vec<(TileKey, T)>, PlannerError> {
        let one = |&key: &TileKey| {
            let result = work(key)?;
            if let Ok(mut done) = self.share.lock() {
                *done += share / keys.len() as f32;
                (self.report)(done.min(1.0));
            }
            Ok((key, result))
        };
        // One tile may take a hundred times as long as the next, so each is a task of its own.
        keys.par_iter().with_max_len(1).map(one).collect()
    }
}

impl Planner {
    /// Bakes a level on all cores. `progress` is told the share that is done, which rises to 1.
    ///
    /// `geometry` is the triangles of `world`: `&Geometry::from(&world)` for a [`ParryWorld`](clamber::ParryWorld).
    /// Leave out of both whatever moves.
    pub fn bake<W: SpatialQuery + Sync + ?Sized>(
        config: PlannerConfig,
        world: &W,
        geometry: &Geometry,
        progress: impl Fn(f32) + Sync,
    ) -> Result<Self, PlannerError> {
        config.validate()?;
        Self::assemble(config, BTreeMap::new(), BTreeMap::new(), BTreeMap::new())?.rebake(world, geometry, progress)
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
        let (fingerprints, tally) = (fingerprints_of(&bins), Tally { share: Mutex::new(0.0), report: &progress });
        let changed = differences(&self.fingerprints, &fingerprints);

        let mut ground = self.ground.clone();
        ground.tiles.retain(|key, _| bins.contains_key(key));
        let rebuilt = changed.iter().copied().filter(|key| bins.contains_key(key)).collect();
        ground.tiles.extend(tally.each(rebuilt, NAVMESH_SHARE, |key| {
            voxels::build_tile(&world, &config.character, &grid, key, &bins[&key].faces)
                .map_err(|error| PlannerError::Navmesh { near: grid.middle_of(key), reason: error.to_string() })
        })?);

        let mut links = self.links.clone();
        links.retain(|_, links| !changed.iter().any(|&key| links.seen.contains(key)));
        let stale: Vec<TileKey> = bins.keys().copied().filter(|key| !links.contains_key(key)).collect();
        links.extend(tally.each(stale, 1.0 - NAVMESH_SHARE, |key| link_tile(&world, &config, &ground, key))?);

        let planner = Self::assemble(config, fingerprints, ground.tiles, links)?;
        progress(1.0);
        Ok(planner)
    }

    fn assemble(
        config: PlannerConfig,
        fingerprints: BTreeMap<TileKey, u64>,
        polygons: BTreeMap<TileKey, Vec<Polygon>>,
        links: BTreeMap<TileKey, TileLinks>,
    ) -> Result<Self, PlannerError> {
        let ground = Ground::new(&config.character.body, polygons);
        let mesh = Mesh::stitch(&ground, ground.tiles.keys().copied());
        let mut search = Search::new(&ground, &config.character.mover, mesh)
            .map_err(|reason| PlannerError::Navmesh { near: Vec3::ZERO, reason })?;
        search.add_links(&ground, links.values().flat_map(|tile| tile.links.iter().copied()));
        Ok(Self { config, ground, fingerprints, links, search })
    }

    /// The quickest path between two points where a character's soles could be. A goal in the air is brought down to
    /// ground that is within a body's height.
    pub fn path(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Result<Path, NoRoute> {
        Path::find(&self.ground, &self.search, from.into(), to.into(), None)
    }

    /// The same, with only the links that `allows`: none that swims, say, or that needs more stamina than is left.
    pub fn path_with(
        &self,
        from: impl Into<Vec3>,
        to: impl Into<Vec3>,
        allows: impl Fn(&Link) -> bool,
    ) -> Result<Path, NoRoute> {
        Path::find(&self.ground, &self.search, from.into(), to.into(), Some(&allows))
    }

    /// Whether soles at `feet` are on the navmesh.
    pub fn is_ground(&self, feet: impl Into<Vec3>) -> bool {
        self.ground.under_feet(feet.into()).is_some()
    }

    /// Every link.
    pub fn links(&self) -> &[Link] {
        &self.search.links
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
        file::write(&self.config, &self.fingerprints, &self.ground.tiles, &self.links)
    }

    /// Reads what [`save`](Self::save) wrote, if it was baked with this config and geometry.
    pub fn load(bytes: &[u8], config: PlannerConfig, geometry: &Geometry) -> Result<Self, LoadError> {
        config.validate()?;
        let (saved, grid) = (file::read(bytes, &config)?, Grid::new(&config.character.body));
        let now = fingerprints_of(&geometry.bins(&config, &grid)?);
        match differences(&saved.fingerprints, &now).first() {
            Some(&key) => Err(LoadError::OtherLevel { near: grid.middle_of(key) }),
            None => Ok(Self::assemble(config, now, saved.polygons, saved.links)?),
        }
    }
}

fn fingerprints_of(bins: &BTreeMap<TileKey, Bin>) -> BTreeMap<TileKey, u64> {
    bins.iter().map(|(key, bin)| (*key, bin.fingerprint)).collect()
}

fn differences(old: &BTreeMap<TileKey, u64>, new: &BTreeMap<TileKey, u64>) -> BTreeSet<TileKey> {
    old.keys().chain(new.keys()).copied().filter(|key| old.get(key) != new.get(key)).collect()
}

impl std::fmt::Debug for Planner {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (polygons, links) = (self.search.mesh.outlines.len(), self.search.links.len());
        formatter.debug_struct("Planner").field("polygons", &polygons).field("links", &links).finish_non_exhaustive()
    }
}
