//! Tiles stitched into one mesh, in which neighbouring polygons share whole edges.

use crate::grid::{LAYER, SMALLEST_PATCH, TileKey};
use crate::ground::{Area, Ground, Polygon, PolygonKey, corner_point};
use clamber::Vec3;
use clamber::reexports::glam::{IVec3, Vec3Swizzles};
use std::collections::{BTreeMap, HashMap, HashSet};

#[derive(Debug, Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<IVec3>,
    /// Each polygon's vertices, anticlockwise in (x, z).
    pub outlines: Vec<(PolygonKey, Vec<usize>)>,
    pub outline_of: HashMap<PolygonKey, usize>,
    /// The outline that each directed edge belongs to.
    edges: HashMap<(usize, usize), usize>,
    /// The vertices at each (x, z). Water has its own, so that it shares no edge with a beach.
    columns: HashMap<(bool, i32, i32), Vec<usize>>,
}

/// An edge with ground on its left and none on its right.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Border {
    pub ends: [Vec3; 2],
    pub polygon: PolygonKey,
}

impl Border {
    pub fn outward(&self) -> Vec3 {
        let along = self.ends[1] - self.ends[0];
        Vec3::new(along.z, 0.0, -along.x).normalize_or_zero()
    }
}

/// The vertices on the lines where patches may meet, by (is water, axis, place of the line, place along it).
type Seams<'a> = BTreeMap<(bool, usize, i32, i32), &'a [usize]>;

pub(crate) fn edges_of<T: Copy>(outline: &[T]) -> impl Iterator<Item = (T, T)> + '_ {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

impl Mesh {
    pub fn stitch(ground: &Ground, tiles: impl IntoIterator<Item = TileKey>) -> Self {
        let (mut mesh, mut welded) = (Self::default(), Vec::new());
        for tile in tiles {
            for (index, polygon) in ground.polygons(tile).iter().enumerate() {
                let weld = |&at: &IVec3| mesh.weld(at, polygon.area == Area::Water, ground.step);
                // Recast winds its polygons the other way.
                welded.push(((tile, index), polygon.corners.iter().rev().map(weld).collect::<Vec<_>>()));
            }
        }
        let (columns, mut seams) = (std::mem::take(&mut mesh.columns), Seams::new());
        for (&(is_water, x, z), column) in &columns {
            for (axis, line, along) in [(0, x, z), (2, z, x)] {
                seams.extend((line % SMALLEST_PATCH == 0).then_some(((is_water, axis, line, along), &column[..])));
            }
        }
        let whole: HashSet<_> = welded.iter().flat_map(|(_, outline)| edges_of(outline)).collect();
        for (key, outline) in welded {
            let mut split = Vec::new();
            for (from, to) in edges_of(&outline) {
                split.push(from);
                if !whole.contains(&(to, from)) {
                    split.extend(mesh.junctions(&seams, (from, to), ground.polygon(key), ground.step));
                }
            }
            mesh.add(key, split);
        }
        mesh
    }

    fn weld(&mut self, at: IVec3, is_water: bool, tolerance: f32) -> usize {
        let column = self.columns.entry((is_water, at.x, at.z)).or_default();
        let is_level = |index: &&usize| (self.vertices[**index].y - at.y).abs() as f32 * LAYER <= tolerance;
        column.iter().find(is_level).copied().unwrap_or_else(|| {
            column.push(self.vertices.len());
            self.vertices.push(at);
            self.vertices.len() - 1
        })
    }

    /// The T-junctions on an edge along a patch's side, in order.
    fn junctions(&self, seams: &Seams, (from, to): (usize, usize), polygon: &Polygon, step: f32) -> Vec<usize> {
        let (a, b) = (self.vertices[from], self.vertices[to]);
        let Some(axis) = [0, 2].into_iter().find(|&axis| a[axis] == b[axis]) else { return Vec::new() };
        let (start, end) = (a[2 - axis], b[2 - axis]);
        let on_it = |column: &[usize]| {
            let surface = polygon.nearest(self.point(*column.first()?).xz())?;
            column.iter().copied().find(|&index| (surface.y - self.point(index).y).abs() <= step)
        };
        let key = |along| (polygon.area == Area::Water, axis, a[axis], along);
        let between = seams.range(key(start.min(end))..key(start.max(end))).filter(|(key, _)| key.3 != start.min(end));
        let mut junctions: Vec<_> = between.filter_map(|(_, column)| on_it(column)).collect();
        if start > end {
            junctions.reverse();
        }
        junctions
    }

    /// Adds an outline, unless it is a sliver that Recast folded over or duplicated: cells must be convex.
    fn add(&mut self, key: PolygonKey, outline: Vec<usize>) {
        let sides: Vec<_> = edges_of(&outline).map(|(a, b)| (self.vertices[b] - self.vertices[a]).xz()).collect();
        let is_convex = edges_of(&sides).all(|(side, next)| (side.perp_dot(next), side.dot(next)) > (0, 0));
        if outline.len() < 3 || !is_convex || edges_of(&outline).any(|edge| self.edges.contains_key(&edge)) {
            return;
        }
        self.edges.extend(edges_of(&outline).map(|edge| (edge, self.outlines.len())));
        self.outline_of.insert(key, self.outlines.len());
        self.outlines.push((key, outline));
    }

    pub fn point(&self, vertex: usize) -> Vec3 {
        corner_point(self.vertices[vertex])
    }

    /// The outline on the other side of an edge.
    pub fn beyond(&self, (from, to): (usize, usize)) -> Option<usize> {
        self.edges.get(&(to, from)).copied()
    }

    pub fn borders(&self) -> impl Iterator<Item = Border> + '_ {
        self.outlines.iter().flat_map(move |(polygon, outline)| {
            let open = edges_of(outline).filter(|&edge| self.beyond(edge).is_none());
            open.map(move |(from, to)| Border { ends: [self.point(from), self.point(to)], polygon: *polygon })
        })
    }

    /// Each outline's island (connected component), identified by its lowest outline index.
    pub fn islands(&self) -> Vec<usize> {
        let mut islands = vec![usize::MAX; self.outlines.len()];
        for first in 0..self.outlines.len() {
            let mut open = vec![first];
            while let Some(index) = open.pop() {
                if islands[index] == usize::MAX {
                    islands[index] = first;
                    open.extend(edges_of(&self.outlines[index].1).filter_map(|edge| self.beyond(edge)));
                }
            }
        }
        islands
    }
}
