//! Tiles stitched into one mesh, in which neighbouring polygons share whole edges.

use crate::grid::{LAYER, TILE, TileKey};
use crate::ground::{Ground, Polygon, PolygonKey, corner_point};
use clamber::Vec3;
use clamber::reexports::glam::{IVec3, Vec3Swizzles};
use std::collections::{BTreeMap, HashMap};

#[derive(Debug, Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<IVec3>,
    /// Each polygon's vertices, anticlockwise in (x, z).
    pub outlines: Vec<(PolygonKey, Vec<usize>)>,
    pub outline_of: HashMap<PolygonKey, usize>,
    /// The outline that each directed edge belongs to.
    edges: HashMap<(usize, usize), usize>,
    columns: HashMap<(i32, i32), Vec<usize>>,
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

/// The vertices on the lines between tiles, by (axis, place of the line, place along it).
type Seams = BTreeMap<(usize, i32, i32), Vec<usize>>;

fn edges_of<T: Copy>(outline: &[T]) -> impl Iterator<Item = (T, T)> + '_ {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

impl Mesh {
    pub fn stitch(ground: &Ground, tiles: impl IntoIterator<Item = TileKey>) -> Self {
        let (mut mesh, mut welded) = (Self::default(), Vec::new());
        for tile in tiles {
            for (index, polygon) in ground.polygons(tile).iter().enumerate() {
                // Recast winds its polygons the other way.
                let outline: Vec<usize> = polygon.corners.iter().rev().map(|&at| mesh.weld(at, ground.step)).collect();
                welded.push(((tile, index), outline));
            }
        }
        let mut seams = Seams::new();
        for (index, vertex) in mesh.vertices.iter().enumerate() {
            for axis in [0, 2].into_iter().filter(|&axis| vertex[axis] % TILE == 0) {
                seams.entry((axis, vertex[axis], vertex[2 - axis])).or_default().push(index);
            }
        }
        for (key, outline) in welded {
            let with_junctions = |edge| [vec![edge], mesh.junctions(&seams, edge, ground.polygon(key), ground.step)];
            let outline = edges_of(&outline).flat_map(with_junctions).flatten().map(|(from, _)| from).collect();
            mesh.add(key, outline);
        }
        mesh
    }

    fn weld(&mut self, at: IVec3, tolerance: f32) -> usize {
        let column = self.columns.entry((at.x, at.z)).or_default();
        let is_level = |index: &&usize| (self.vertices[**index].y - at.y).abs() as f32 * LAYER <= tolerance;
        column.iter().find(is_level).copied().unwrap_or_else(|| {
            column.push(self.vertices.len());
            self.vertices.push(at);
            self.vertices.len() - 1
        })
    }

    /// The T-junctions on an edge along a tile's side, in order, each as the start of an edge.
    fn junctions(
        &self,
        seams: &Seams,
        (from, to): (usize, usize),
        polygon: &Polygon,
        step: f32,
    ) -> Vec<(usize, usize)> {
        let (a, b) = (self.vertices[from], self.vertices[to]);
        let Some(axis) = [0, 2].into_iter().find(|&axis| a[axis] == b[axis] && a[axis] % TILE == 0) else {
            return Vec::new();
        };
        let (start, end) = (a[2 - axis], b[2 - axis]);
        let is_on_it = |&&index: &&usize| {
            let point = corner_point(self.vertices[index]);
            polygon.nearest(point.xz()).is_some_and(|surface| (surface.y - point.y).abs() <= step)
        };
        let between = seams.range((axis, a[axis], start.min(end))..(axis, a[axis], start.max(end)));
        let mut junctions: Vec<_> = (between.filter(|(key, _)| key.2 != start.min(end)))
            .filter_map(|(_, column)| Some((*column.iter().find(is_on_it)?, to)))
            .collect();
        if start > end {
            junctions.reverse();
        }
        junctions
    }

    /// Leaves out a sliver that Recast folded over or doubled, which landmass would refuse the whole mesh for.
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

    pub fn borders(&self) -> impl Iterator<Item = Border> + '_ {
        self.outlines.iter().flat_map(move |(polygon, outline)| {
            let open = edges_of(outline).filter(|&(from, to)| !self.edges.contains_key(&(to, from)));
            open.map(move |(from, to)| Border { ends: [self.point(from), self.point(to)], polygon: *polygon })
        })
    }

    /// For each outline, the first outline that can be walked to from it.
    pub fn islands(&self) -> Vec<usize> {
        let mut islands = vec![usize::MAX; self.outlines.len()];
        for first in 0..self.outlines.len() {
            let mut open = vec![first];
            while let Some(index) = open.pop() {
                if islands[index] == usize::MAX {
                    islands[index] = first;
                    open.extend(edges_of(&self.outlines[index].1).filter_map(|(a, b)| self.edges.get(&(b, a))));
                }
            }
        }
        islands
    }
}
