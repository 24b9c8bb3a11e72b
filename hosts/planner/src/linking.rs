//! One tile's links: found from its borders, pruned, and rehearsed.

use crate::funnel::{Funnel, Step};
use crate::geometry::corners_of;
use crate::graph::{Graph, Site};
use crate::grid::{MARGIN, TILE, TileKey, TileRange};
use crate::ground::{Ground, Place};
use crate::ladders::Rail;
use crate::landings::{self, Landing};
use crate::landmarks::Landmarks;
use crate::mesh::Mesh;
use crate::search::Search;
use crate::spots::{self, Spot};
use crate::{PlannerConfig, PlannerError};
use clamber::pilot::{FinderStatus, Link, LinkFinder, Rehearsal};
use clamber::{Character, Observation, Observed, RayCast, SpatialQuery, Vec3};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::task::Poll;

/// The conditions of one rehearsal.
struct RehearsalCase {
    frame_rate: f32,
    /// The start's offset along the link, in radii.
    along: f32,
    /// Its offset across the link, in radii.
    across: f32,
}

/// They span the usual frame rates, and each approaches the link's start from another side.
const REHEARSALS: [RehearsalCase; 3] = [
    RehearsalCase { frame_rate: 30.0, along: -0.4, across: 0.5 },
    RehearsalCase { frame_rate: 60.0, along: 0.5, across: 0.3 },
    RehearsalCase { frame_rate: 144.0, along: -0.2, across: -0.6 },
];
/// How many storeys along a ladder to try linking to, while the nearer ones fail.
const STOREYS_TRIED: usize = 3;

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct TileLinks {
    pub links: Vec<Link>,
    /// The tiles that were queried to find the links. A change in any other tile leaves them valid.
    pub seen: TileRange,
}

pub(crate) fn link_tile(
    world: &dyn SpatialQuery,
    config: &PlannerConfig,
    ground: &Ground,
    tile: TileKey,
) -> Result<TileLinks, PlannerError> {
    let middle = ground.grid.middle_of(tile);
    let bounds = Cell::new([middle; 2]);
    let world = Observed::new(world, |observation| {
        let (from, way) = match observation {
            Observation::Ray(cast, hit) => {
                (cast.origin, cast.direction * hit.map_or(cast.max_distance, |hit| hit.distance))
            }
            Observation::Sweep(cast, sweep) => (cast.a, cast.direction * sweep.free_distance(cast.max_distance)),
            _ => return,
        };
        let [min, max] = bounds.get();
        bounds.set([min.min(from).min(from + way), max.max(from).max(from + way)]);
    });
    let linker = Linker { world: &world, config, ground, tile, character: Character::new(config.character, middle)? };
    let links = linker.links()?;
    let cast_in = corners_of(bounds.get()).map(|corner| ground.grid.to_local(corner));
    Ok(TileLinks { links, seen: TileRange::around(cast_in, MARGIN).union(TileRange::neighbours(tile)) })
}

struct Linker<'a> {
    world: &'a dyn SpatialQuery,
    config: &'a PlannerConfig,
    ground: &'a Ground,
    tile: TileKey,
    character: Character,
}

impl Linker<'_> {
    fn links(&self) -> Result<Vec<Link>, PlannerError> {
        let (ground, neighbours) = (self.ground, TileRange::neighbours(self.tile));
        let mesh = Mesh::stitch(ground, neighbours.keys());
        let mut found = Vec::new();
        let (spots, ladders) = spots::along_borders(self.world, ground, &mesh, self.tile);
        for spot in spots {
            self.find(spot, &mut found)?;
        }
        let character = &self.config.character;
        let (drop, jump) =
            (self.config.links.max_drop / ground.grid.voxel_size, character.mover.jump_height / ground.grid.voxel_size);
        // A border's ends are higher and lower than its middle.
        let rises = [-drop - ground.height, jump + 2.0 * ground.height];
        let gaps = spots::toward_islands(ground, &mesh, self.tile, rises, |rise| self.jump_range(rise));
        let mut rails = Vec::<(Rail, Vec<Landing>)>::new();
        for face in ladders.into_iter().filter_map(|ladder| Rail::faces(self.world, self.config, ladder)).flatten() {
            if !rails.iter().any(|(rail, _)| rail.is_same(&face, character.body.capsule.radius)) {
                let rail = face.joined(self.world, self.config);
                rails.push((rail, self.landings(&rail)));
            }
        }

        let landings = rails.iter().flat_map(|(_, landings)| landings).map(|landing| landing.place);
        let ends = found.iter().filter_map(|link| ground.under_feet(link.end)).chain(landings).map(|end| end.polygon.0);
        let far_tiles = ends.filter(|&end| !neighbours.contains(end)).flat_map(|end| TileRange::neighbours(end).keys());
        let tiles: BTreeSet<TileKey> = neighbours.keys().chain(far_tiles).collect();
        let mesh = if tiles.len() as u64 > neighbours.count() { Mesh::stitch(ground, tiles) } else { mesh };
        let mut graph = Graph::new(ground, character, mesh);
        self.keep_useful(found, &mut graph)?;
        for (rail, landings) in &rails {
            self.link_landings(rail, landings, &mut graph)?;
        }

        for (spot, target) in gaps {
            let straight = spot.place.point.distance(target.point) * ground.grid.voxel_size;
            if self.is_in_sight(&spot.place, &target) && !self.has_route(&graph, [spot.place, target], 2.0 * straight) {
                let mut found = Vec::new();
                self.find(spot, &mut found)?;
                self.keep_useful(found, &mut graph)?;
            }
        }
        Ok(graph.links)
    }

    fn find(&self, spot: Spot, found: &mut Vec<Link>) -> Result<(), PlannerError> {
        let [feet, direction] = [spot.place.point, spot.direction].map(|vector| self.ground.grid.to_world(vector));
        let mut finder =
            LinkFinder::new(self.config.links, &self.character, feet, direction.normalize())?.ending_afloat();
        loop {
            match finder.advance(self.world, |feet| self.ground.under_feet(feet).is_some(), u32::MAX)? {
                FinderStatus::Link(link) => found.push(link),
                FinderStatus::Searching => {}
                _ => return Ok(()),
            }
        }
    }

    /// How far a sprinting jump carries to something that is `rise` higher, in voxels. Hands can catch a lip that is a
    /// body's height above the feet.
    fn jump_range(&self, rise: f32) -> f32 {
        let (body, mover, voxel_size) =
            (&self.config.character.body, &self.config.character.mover, self.ground.grid.voxel_size);
        let fall_time = |height: f32| (2.0 * height.max(0.0) / body.gravity).sqrt();
        let fall = mover.jump_height + body.capsule.height - rise * voxel_size;
        let seconds = if fall > 0.0 {
            fall_time(mover.jump_height) + fall_time(fall.min(2.0 * body.capsule.height))
        } else {
            0.0
        };
        seconds * mover.top_speed(self.config.links.sprints, false) / voxel_size
    }

    /// Whether a body at `from` could see the waist of one at `to`.
    fn is_in_sight(&self, from: &Place, to: &Place) -> bool {
        let (body, grid) = (&self.config.character.body, self.ground.grid);
        let eye = grid.to_world(from.point) + grid.up() * body.capsule.height;
        let way = grid.to_world(to.point) + grid.up() * 0.5 * body.capsule.height - eye;
        way.try_normalize().is_some_and(|along| self.world.cast_ray(&RayCast::new(eye, along, way.length())).is_none())
    }

    /// Whether the graph so far joins two places for at most `cost`, plus the config's detour allowance.
    fn has_route(&self, graph: &Graph, ends: [Place; 2], cost: f32) -> bool {
        let [Some(from), Some(to)] = ends.map(|end| graph.site(end)) else { return false };
        let limit = (cost + self.config.detour * self.config.character.mover.run_speed) / self.ground.grid.voxel_size;
        cost_between(graph, [from, to], self.ground.grid.voxel_size, limit).is_some_and(|cost| cost <= limit)
    }

    fn is_needed(&self, link: &Link, graph: &Graph) -> bool {
        let [start, end] = [link.start, link.end].map(|feet| self.ground.under_feet(feet));
        start.zip(end).is_some_and(|(start, end)| !self.has_route(graph, [start, end], link.cost))
    }

    /// A greedy spanner: takes the links cheapest first, and keeps each only if the graph so far has no route nearly as
    /// good.
    fn keep_useful(&self, mut found: Vec<Link>, graph: &mut Graph) -> Result<(), PlannerError> {
        found.sort_by(|one, other| one.cost.total_cmp(&other.cost));
        for link in found {
            if self.is_needed(&link, graph) && self.passes_rehearsals(&link)? {
                graph.add_link(self.ground, link);
            }
        }
        Ok(())
    }

    /// The landings of `rail`, lowest first.
    fn landings(&self, rail: &Rail) -> Vec<Landing> {
        let scan = |scan| rail.scan(self.world, self.config, self.ground, scan);
        let mut landings: Vec<_> = (0..rail.scans(self.config)).flat_map(scan).collect();
        landings.sort_by(|one, other| one.place.point.y.total_cmp(&other.place.point.y));
        landings
    }

    /// Links each landing to those of the next storey up and down. A trial from a border only finds a ladder's ends.
    fn link_landings(&self, rail: &Rail, landings: &[Landing], graph: &mut Graph) -> Result<(), PlannerError> {
        let is_level = |lower: &Landing, upper: &Landing| upper.place.point.y - lower.place.point.y <= self.ground.step;
        let mut storeys: Vec<&[Landing]> = landings.chunk_by(is_level).collect();
        for _up_then_down in 0..2 {
            for (index, from) in storeys.iter().enumerate().flat_map(|(at, on)| on.iter().map(move |from| (at, from))) {
                for storey in storeys.iter().skip(index + 1).take(STOREYS_TRIED) {
                    let mut is_joined = false;
                    for to in *storey {
                        is_joined |= self.join(rail, [from, to], graph)?;
                    }
                    if is_joined {
                        break;
                    }
                }
            }
            storeys.reverse();
        }
        Ok(())
    }

    /// Adds a link between two landings if one is needed and works. Returns whether they are now well connected.
    fn join(&self, rail: &Rail, [from, to]: [&Landing; 2], graph: &mut Graph) -> Result<bool, PlannerError> {
        for &technique in rail.mounts(self.config, from) {
            let Some(link) = rail.leaving(self.config, rail.mounting(self.config, from, technique), to) else { break };
            if !self.is_needed(&link, graph) {
                return Ok(true);
            }
            if let Some(link) = self.measured(link)?
                && self.passes_rehearsals(&link)?
            {
                graph.add_link(self.ground, link);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Simulates `link`, and fills in its time and stamina. `None` if it does not arrive.
    fn measured(&self, link: Link) -> Result<Option<Link>, PlannerError> {
        let (dt, mut stamina) = (1.0 / REHEARSALS[0].frame_rate, 0.0f32);
        let mut rehearsal = Rehearsal::new(self.world, &self.character, &link, Vec3::ZERO, dt)?;
        for frame in 1..=(self.config.links.max_seconds / dt) as u32 {
            if let Some(has_arrived) = rehearsal.advance(self.world, 1)? {
                let link = landings::timed(self.config, link, frame as f32 * dt).with_stamina(stamina);
                return Ok(has_arrived.then_some(link));
            }
            stamina = stamina.max(1.0 - rehearsal.character().output().climb.stamina);
        }
        Ok(None)
    }

    fn passes_rehearsals(&self, link: &Link) -> Result<bool, PlannerError> {
        let radius = self.config.character.body.capsule.radius;
        for RehearsalCase { frame_rate, along, across } in REHEARSALS {
            let offset: Vec3 = (link.direction * along + link.direction.cross(self.ground.grid.up()) * across) * radius;
            let mut rehearsal = Rehearsal::new(self.world, &self.character, link, offset, 1.0 / frame_rate)?;
            if rehearsal.advance(self.world, u32::MAX)? != Some(true) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The cost of the best route after string pulling, in voxels. `None` if there is none, or it is far over `limit`.
fn cost_between(graph: &Graph, [from, to]: [Site; 2], voxel_size: f32, limit: f32) -> Option<f32> {
    // A* measures between edge midpoints, which may be half a tile out of the way at each end, and zigzag in between.
    let (landmarks, slack) = (Landmarks::default(), 2.0 * limit + TILE as f32);
    let mut search = Search::new(graph, &landmarks, from, to, slack);
    let mut funnel = loop {
        if let Poll::Ready(route) = search.step(graph, &landmarks, &|_| true) {
            break Funnel::new(from, route?, to);
        }
    };
    let (mut at, mut cost) = (from, 0.0);
    loop {
        let Poll::Ready(step) = funnel.step(graph) else { continue };
        let (Step::Corner(next) | Step::Link(_, [next, _]) | Step::Goal(next)) = step;
        cost +=
            at.point.distance(next.point) * if graph.is_water(at) { graph.cells[at.cell].cost_per_length } else { 1.0 };
        at = match step {
            Step::Corner(corner) => corner,
            Step::Link(link, [_, end]) => {
                cost += graph.links[link].cost / voxel_size;
                end
            }
            Step::Goal(_) => return Some(cost),
        };
    }
}
