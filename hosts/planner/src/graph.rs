//! The search graph, in the grid's frame. A cell is a navmesh polygon. A gate leads from one cell to another: a portal
//! (a shared edge, crossed at its midpoint), or an off-mesh link.

use crate::grid::RADIUS;
use crate::ground::{Area, EDGE_TOLERANCE, Ground, Place, PolygonKey};
use crate::mesh::{Mesh, edges_of};
use clamber::pilot::Link;
use clamber::reexports::glam::{Vec2, Vec3Swizzles};
use clamber::{CharacterConfig, Vec3};
use std::collections::HashMap;

/// The most cells that a straight line is followed through, which bounds its work: about 100 m of open ground.
const MAX_CROSSED: usize = 32;
/// Cap on `cost_per_length`, so that a speed of zero still has a finite cost.
const MAX_COST_PER_LENGTH: f32 = 1e3;

/// A point on the navmesh, and the graph cell that it is in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub point: Vec3,
    pub cell: usize,
}

#[derive(Debug)]
pub(crate) struct Cell {
    polygon: PolygonKey,
    area: Area,
    /// Run speed / speed in this cell, and at least 1.
    pub cost_per_length: f32,
    /// Anticlockwise: where each side starts, and the cell beyond it.
    sides: Vec<(Vec2, Option<u32>)>,
    /// The gates that lead out, and in.
    pub exits: Vec<u32>,
    pub entries: Vec<u32>,
}

impl Cell {
    /// Its area, seen from above.
    pub fn size(&self) -> f32 {
        let first = self.sides[0].0;
        edges_of(&self.sides).map(|((a, _), (b, _))| 0.5 * (a - first).perp_dot(b - first)).sum()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Gate {
    /// The entry and exit points, and the cells there. An edge can be crossed either way.
    pub ends: [Vec3; 2],
    pub cells: [u32; 2],
    pub cost: f32,
    pub kind: GateKind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum GateKind {
    /// The edge's right and left ends, as seen when leaving the first cell.
    Edge([Vec3; 2]),
    Link(u32),
}

impl Gate {
    /// The cells that it may be entered from.
    pub fn sources(&self) -> &[u32] {
        if let GateKind::Edge(_) = self.kind { &self.cells } else { &self.cells[..1] }
    }

    /// The cells that it may be left into.
    pub fn targets(&self) -> &[u32] {
        if let GateKind::Edge(_) = self.kind { &self.cells } else { &self.cells[1..] }
    }

    /// The cell that it leads to from `cell`.
    pub fn beyond(&self, cell: usize) -> usize {
        self.cells[usize::from(self.cells[0] as usize == cell)] as usize
    }
}

#[derive(Debug)]
pub(crate) struct Graph {
    pub cells: Vec<Cell>,
    pub gates: Vec<Gate>,
    pub links: Vec<Link>,
    cell_of: HashMap<PolygonKey, usize>,
}

impl Graph {
    pub fn new(ground: &Ground, character: &CharacterConfig, mesh: Mesh) -> Self {
        let cost_at_speed = |speed: f32| (character.mover.run_speed / speed).clamp(1.0, MAX_COST_PER_LENGTH);
        let cells = mesh.outlines.iter().map(|(polygon, outline)| {
            let area = ground.polygon(*polygon).area;
            let cost_per_length = match area {
                Area::Open => 1.0,
                Area::Low => cost_at_speed(character.mover.crouch_speed),
                Area::Water => cost_at_speed(character.climb.swim.speed),
            };
            let side = |edge: (usize, usize)| (mesh.point(edge.0).xz(), mesh.beyond(edge).map(|cell| cell as u32));
            let sides = edges_of(outline).map(side).collect();
            Cell { polygon: *polygon, area, cost_per_length, sides, exits: Vec::new(), entries: Vec::new() }
        });
        let mut graph = Self { cells: cells.collect(), gates: Vec::new(), links: Vec::new(), cell_of: HashMap::new() };
        for (cell, (_, outline)) in mesh.outlines.iter().enumerate() {
            for edge in edges_of(outline) {
                let Some(other) = mesh.beyond(edge).filter(|&other| other > cell) else { continue };
                let (right, left) = (mesh.point(edge.0), mesh.point(edge.1));
                let (ends, cells) = ([right.midpoint(left); 2], [cell as u32, other as u32]);
                graph.add(Gate { ends, cells, cost: 0.0, kind: GateKind::Edge([right, left]) });
            }
        }
        Self { cell_of: mesh.outline_of, ..graph }
    }

    fn add(&mut self, gate: Gate) {
        let index = self.gates.len() as u32;
        gate.sources().iter().for_each(|&cell| self.cells[cell as usize].exits.push(index));
        gate.targets().iter().for_each(|&cell| self.cells[cell as usize].entries.push(index));
        self.gates.push(gate);
    }

    /// Adds `link`, if it begins and ends on this mesh.
    pub fn add_link(&mut self, ground: &Ground, link: Link) {
        let [Some(start), Some(end)] = [link.start, link.end].map(|feet| self.under_feet(ground, feet)) else { return };
        self.add(Gate {
            ends: [start.point, end.point],
            cells: [start.cell as u32, end.cell as u32],
            // A cost below zero, as from a file that was tampered with, would keep a search going for ever.
            cost: (link.cost / ground.grid.voxel_size).max(0.0),
            kind: GateKind::Link(self.links.len() as u32),
        });
        self.links.push(link);
    }

    pub fn site(&self, place: Place) -> Option<Site> {
        Some(Site { point: place.point, cell: *self.cell_of.get(&place.polygon)? })
    }

    /// The site under a body whose soles are at `feet`, in the world.
    pub fn under_feet(&self, ground: &Ground, feet: Vec3) -> Option<Site> {
        self.locate(ground, feet, RADIUS, ground.step)
    }

    /// The nearest site within `across` of `feet` (world space) horizontally, and from a step above to `depth` below,
    /// in voxels. Slivers have no cell, and are skipped.
    pub fn locate(&self, ground: &Ground, feet: Vec3, across: f32, depth: f32) -> Option<Site> {
        let point = ground.grid.to_local(feet);
        let sites = ground.places_near(point, across, [-depth, ground.step]).filter_map(|place| self.site(place));
        sites.min_by(|one, other| one.point.distance_squared(point).total_cmp(&other.point.distance_squared(point)))
    }

    pub fn is_water(&self, site: Site) -> bool {
        self.cells[site.cell].area == Area::Water
    }

    /// Navmesh raycast: the site at `to`, if there is unbroken ground with room to stand all the way from `from`. Adds
    /// the cells visited to `crossed`. It flood-fills the cells that the line touches, so running along an edge or
    /// through a vertex is no special case.
    pub fn raycast(&self, ground: &Ground, from: Site, to: Vec2, crossed: &mut u32) -> Option<Site> {
        let (start, mut reached, mut count) = (from.point.xz(), [from.cell as u32; MAX_CROSSED], 1);
        let (along, length) = ((to - start).normalize_or(Vec2::X), start.distance(to));
        let is_touched = |ends: [Vec2; 2]| {
            let [a, b] = ends.map(|end| Vec2::new(along.dot(end - start), along.perp_dot(end - start)));
            // The part of the side that is within the tolerance of the line.
            let at = |offset: f32| a.x + (b.x - a.x) * ((offset - a.y) / (b.y - a.y)).clamp(0.0, 1.0);
            let [one, other] = if a.y == b.y { [a.x, b.x] } else { [at(-EDGE_TOLERANCE), at(EDGE_TOLERANCE)] };
            a.y.min(b.y) <= EDGE_TOLERANCE
                && a.y.max(b.y) >= -EDGE_TOLERANCE
                && one.max(other) >= -EDGE_TOLERANCE
                && one.min(other) <= length + EDGE_TOLERANCE
        };
        for next in 0..MAX_CROSSED {
            let index = *reached[..count].get(next)? as usize;
            let (cell, mut is_inside) = (&self.cells[index], true);
            *crossed += 1;
            if cell.area == Area::Low {
                continue;
            }
            for ((a, beyond), (b, _)) in edges_of(&cell.sides) {
                is_inside &= (b - a).perp_dot(to - a) >= -EDGE_TOLERANCE * a.distance(b);
                let is_new = |beyond: &u32| count < MAX_CROSSED && !reached[..count].contains(beyond);
                if let Some(beyond) = beyond.filter(|beyond| is_new(beyond) && is_touched([a, b])) {
                    reached[count] = beyond;
                    count += 1;
                }
            }
            if is_inside {
                return Some(Site { point: ground.polygon(cell.polygon).nearest(to)?, cell: index });
            }
        }
        None
    }

    /// Whether a straight walk from `from` ends at `to`, rather than on another storey.
    pub fn is_straight(&self, ground: &Ground, from: Site, to: Vec3, crossed: &mut u32) -> bool {
        let end = self.raycast(ground, from, to.xz(), crossed);
        end.is_some_and(|end| (end.point.y - to.y).abs() <= ground.step)
    }
}
