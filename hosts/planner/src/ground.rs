//! The walkable polygons of every tile, and where a point is on them. Everything here is in the grid's frame.

use crate::grid::{Grid, LAYER, RADIUS, TileKey, TileRange};
use clamber::reexports::glam::{IVec3, Vec2, Vec3Swizzles};
use clamber::{BodyConfig, Vec3};
use std::collections::BTreeMap;

/// Tolerance in voxels, so that a point on a polygon's outline counts as inside despite rounding.
pub(crate) const EDGE_TOLERANCE: f32 = 0.05;

/// How a polygon is crossed. Format v2 stores an "is low" `bool` here, which encodes as `Open` or `Low`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Area {
    Open,
    /// Crouching.
    Low,
    /// Swimming. It lies where a floating body's soles are, and only links join it to other ground.
    Water,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Polygon {
    /// A convex outline, in voxels and layers.
    pub corners: Vec<IVec3>,
    /// The detail mesh: triangles that follow the ground's height inside the outline.
    pub surface: Vec<[Vec3; 3]>,
    pub area: Area,
}

pub(crate) fn corner_point(corner: IVec3) -> Vec3 {
    corner.as_vec3() * Vec3::new(1.0, LAYER, 1.0)
}

/// The point of `triangles` that is nearest to `at`, seen from above.
fn nearest_on(triangles: impl IntoIterator<Item = [Vec3; 3]>, at: Vec2) -> Option<Vec3> {
    let mut nearest = None::<Vec3>;
    for [a, b, c] in triangles {
        let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| (from.xz() - at).perp_dot(to.xz() - at));
        let area: f32 = weights.iter().sum();
        if area != 0.0 && weights.iter().all(|weight| weight * area >= 0.0) {
            return Some(Vec3::new(at.x, (a.y * weights[0] + b.y * weights[1] + c.y * weights[2]) / area, at.y));
        }
        let on_edges = [(a, b), (b, c), (c, a)].map(|(from, to)| nearest_on_edge(from, to, at));
        let distance = |point: &Vec3| point.xz().distance_squared(at);
        nearest = on_edges.into_iter().chain(nearest).min_by(|one, other| distance(one).total_cmp(&distance(other)));
    }
    nearest
}

pub(crate) fn nearest_on_edge(from: Vec3, to: Vec3, at: Vec2) -> Vec3 {
    let edge = (to - from).xz();
    from.lerp(to, ((at - from.xz()).dot(edge) / edge.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0))
}

impl Polygon {
    pub fn nearest(&self, at: Vec2) -> Option<Vec3> {
        nearest_on(self.surface.iter().copied(), at)
    }
}

/// A tile, and an index among its polygons.
pub(crate) type PolygonKey = (TileKey, usize);

/// A point on the navmesh, and the polygon that it is on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub point: Vec3,
    pub polygon: PolygonKey,
}

/// Broad phase: the AABBs of one tile's polygons, sorted by their bottoms so that a query skips other storeys.
#[derive(Clone, Debug)]
struct Boxes {
    boxes: Vec<([Vec3; 2], usize)>,
    tallest: f32,
}

impl Boxes {
    fn new(polygons: &[Polygon]) -> Self {
        let around = |polygon: &Polygon| {
            let points = polygon.surface.as_flattened().iter();
            points.fold([Vec3::MAX, Vec3::MIN], |[min, max], &point| [min.min(point), max.max(point)])
        };
        let mut boxes: Vec<_> = polygons.iter().map(around).zip(0..).collect();
        boxes.sort_by(|one, other| one.0[0].y.total_cmp(&other.0[0].y));
        Self { tallest: boxes.iter().map(|([min, max], _)| max.y - min.y).fold(0.0, f32::max), boxes }
    }

    fn touching(&self, [low, high]: [Vec3; 2]) -> impl Iterator<Item = usize> + '_ {
        let first = self.boxes.partition_point(|([min, _], _)| min.y < low.y - self.tallest);
        let level = self.boxes[first..].iter().take_while(move |([min, _], _)| min.y <= high.y);
        level.filter(move |([min, max], _)| min.cmple(high).all() && max.cmpge(low).all()).map(|(_, index)| *index)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Ground {
    pub grid: Grid,
    /// The body's step height, in voxels.
    pub step: f32,
    /// The body's height, in voxels.
    pub height: f32,
    pub tiles: BTreeMap<TileKey, Vec<Polygon>>,
    boxes: BTreeMap<TileKey, Boxes>,
}

impl Ground {
    pub fn new(body: &BodyConfig, tiles: BTreeMap<TileKey, Vec<Polygon>>) -> Self {
        let grid = Grid::new(body);
        // However low the step, the surface is only known to a few layers.
        let step = (body.step_height / grid.voxel_size).max(RADIUS);
        let boxes = tiles.iter().map(|(&key, polygons)| (key, Boxes::new(polygons))).collect();
        Self { grid, step, height: body.capsule.height / grid.voxel_size, tiles, boxes }
    }

    pub fn polygons(&self, tile: TileKey) -> &[Polygon] {
        self.tiles.get(&tile).map_or(&[], Vec::as_slice)
    }

    pub fn polygon(&self, (tile, index): PolygonKey) -> &Polygon {
        &self.polygons(tile)[index]
    }

    /// The nearest place on each polygon that is within `across` of `point` horizontally, and from `low` to `high`
    /// above it.
    pub fn places_near(&self, point: Vec3, across: f32, [low, high]: [f32; 2]) -> impl Iterator<Item = Place> + '_ {
        let bounds = [point + Vec3::new(-across, low, -across), point + Vec3::new(across, high, across)];
        let tiles = TileRange::around([point], across).keys().filter_map(|tile| Some((tile, self.boxes.get(&tile)?)));
        let near = tiles.flat_map(move |(tile, boxes)| boxes.touching(bounds).map(move |index| (tile, index)));
        near.filter_map(move |polygon| {
            let nearest = self.polygon(polygon).nearest(point.xz())?;
            (nearest.xz().distance(point.xz()) <= across && (low..=high).contains(&(nearest.y - point.y)))
                .then_some(Place { point: nearest, polygon })
        })
    }

    /// As `places_near`, but only directly above or below `point`.
    pub fn places_over(&self, point: Vec3, heights: [f32; 2]) -> impl Iterator<Item = Place> + '_ {
        self.places_near(point, EDGE_TOLERANCE, heights)
    }

    /// The nearest place within `across` of `point`, and within a step of its height.
    fn locate(&self, point: Vec3, across: f32) -> Option<Place> {
        let distance = |place: &Place| place.point.distance_squared(point);
        let places = self.places_near(point, across, [-self.step, self.step]);
        places.min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }

    /// The place under a body whose soles are at `feet`, in the world. It may be perched a radius past the outline.
    pub fn under_feet(&self, feet: Vec3) -> Option<Place> {
        self.locate(self.grid.to_local(feet), RADIUS)
    }

    /// The place that is right above or below `point`, within a step.
    pub fn at(&self, point: Vec3) -> Option<Place> {
        self.locate(point, EDGE_TOLERANCE)
    }
}
