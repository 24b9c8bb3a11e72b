//! One tile's links: found from its borders, pruned, and rehearsed.

use crate::geometry::corners_of;
use crate::grid::{TileKey, TileRange};
use crate::ground::{Ground, Place};
use crate::mesh::Mesh;
use crate::search::Search;
use crate::spots::{self, Spot};
use crate::voxels::MARGIN;
use crate::{PlannerConfig, PlannerError};
use clamber::pilot::{FinderStatus, Link, LinkFinder, Rehearsal};
use clamber::{Character, Observation, Observed, RayCast, SpatialQuery, Vec3};
use std::cell::Cell;
use std::collections::BTreeSet;

/// Each rehearsal: frames a second, and the start's offset along and across the link in radii. They span the usual
/// frame rates, and each comes up to the start from another side.
const REHEARSALS: [(f32, f32, f32); 3] = [(30.0, -0.4, 0.5), (60.0, 0.5, 0.3), (144.0, -0.2, -0.6)];

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct TileLinks {
    pub links: Vec<Link>,
    /// The tiles that finding them looked at. A change in any other leaves them as they are.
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
            Observation::Sweep(cast, met) => (cast.a, cast.direction * met.free_distance(cast.max_distance)),
            _ => return,
        };
        let [min, max] = bounds.get();
        bounds.set([min.min(from).min(from + way), max.max(from).max(from + way)]);
    });
    let linker = Linker { world: &world, config, ground, tile, character: Character::new(config.character, middle)? };
    let links = linker.links()?;
    let cast_in = corners_of(bounds.get()).map(|corner| ground.grid.of_world(corner));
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
        for spot in spots::along_borders(self.world, ground, &mesh, self.tile) {
            self.find(spot, &mut found)?;
        }
        let gaps = spots::toward_islands(ground, &mesh, self.tile, |rise| self.jump_range(rise));

        let ends = found.iter().filter_map(|link| ground.under_feet(link.end)).map(|end| end.polygon.0);
        let far_tiles = ends.filter(|&end| !neighbours.contains(end)).flat_map(|end| TileRange::neighbours(end).keys());
        let tiles: BTreeSet<TileKey> = neighbours.keys().chain(far_tiles).collect();
        let mesh = if tiles.len() as u64 > neighbours.count() { Mesh::stitch(ground, tiles) } else { mesh };
        let mut search = Search::new(ground, &self.config.character.mover, mesh)
            .map_err(|reason| PlannerError::Navmesh { near: ground.grid.middle_of(self.tile), reason })?;
        self.keep_useful(found, &mut search)?;

        for (spot, target) in gaps {
            let straight = spot.place.point.distance(target.point) * ground.grid.cell;
            if self.is_in_sight(&spot.place, &target) && !self.has_way(&search, &spot.place, &target, 2.0 * straight) {
                let mut found = Vec::new();
                self.find(spot, &mut found)?;
                self.keep_useful(found, &mut search)?;
            }
        }
        Ok(search.links)
    }

    fn find(&self, spot: Spot, found: &mut Vec<Link>) -> Result<(), PlannerError> {
        let [feet, direction] = [spot.place.point, spot.direction].map(|vector| self.ground.grid.to_world(vector));
        let mut finder = LinkFinder::new(self.config.links, &self.character, feet, direction.normalize())?;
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
        let (body, mover, cell) = (&self.config.character.body, &self.config.character.mover, self.ground.grid.cell);
        let fall_time = |height: f32| (2.0 * height.max(0.0) / body.gravity).sqrt();
        let fall = mover.jump_height + body.capsule.height - rise * cell;
        let seconds = if fall > 0.0 {
            fall_time(mover.jump_height) + fall_time(fall.min(2.0 * body.capsule.height))
        } else {
            0.0
        };
        seconds * mover.top_speed(self.config.links.sprints, false) / cell
    }

    /// Whether a body at `from` could see the waist of one at `to`.
    fn is_in_sight(&self, from: &Place, to: &Place) -> bool {
        let (body, grid) = (&self.config.character.body, self.ground.grid);
        let eye = grid.to_world(from.point) + grid.up() * body.capsule.height;
        let way = grid.to_world(to.point) + grid.up() * 0.5 * body.capsule.height - eye;
        way.try_normalize().is_some_and(|along| self.world.cast_ray(&RayCast::new(eye, along, way.length())).is_none())
    }

    /// Whether the ground and the links so far join two places for no more than `cost` and a detour.
    fn has_way(&self, search: &Search, from: &Place, to: &Place, cost: f32) -> bool {
        let limit = cost + self.config.detour * self.config.character.mover.run_speed;
        search.route(from, to, None).is_some_and(|route| search.cost(self.ground, from, &route) <= limit)
    }

    /// A greedy spanner: the cheapest link first, and each only if what is kept so far is not nearly as good.
    fn keep_useful(&self, mut found: Vec<Link>, search: &mut Search) -> Result<(), PlannerError> {
        found.sort_by(|one, other| one.cost.total_cmp(&other.cost));
        for link in found {
            let [Some(start), Some(end)] = [link.start, link.end].map(|feet| self.ground.under_feet(feet)) else {
                continue;
            };
            if !self.has_way(search, &start, &end, link.cost) && self.holds_up(&link)? {
                search.add_links(self.ground, [link]);
            }
        }
        Ok(())
    }

    fn holds_up(&self, link: &Link) -> Result<bool, PlannerError> {
        let radius = self.config.character.body.capsule.radius;
        for (rate, along, across) in REHEARSALS {
            let offset: Vec3 = (link.direction * along + link.direction.cross(self.ground.grid.up()) * across) * radius;
            let mut rehearsal = Rehearsal::new(self.world, &self.character, link, offset, 1.0 / rate)?;
            if rehearsal.advance(self.world, u32::MAX)? != Some(true) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
