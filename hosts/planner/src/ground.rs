//! The walkable polygons of every tile, and where a point is on them. Everything here is in the grid's frame.

use crate::grid::{Grid, LAYER, RADIUS, TileKey, TileRange};
use clamber::reexports::glam::{IVec3, Vec2, Vec3Swizzles};
use clamber::{BodyConfig, Vec3};
use std::collections::BTreeMap;

/// A point on an outline is on the polygon, whatever the rounding.
const ON_THE_EDGE: f32 = 0.05;

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Polygon {
    /// A convex outline, in voxels and layers.
    pub corners: Vec<IVec3>,
    /// Triangles that follow the ground's height inside it.
    pub surface: Vec<[Vec3; 3]>,
    /// Whether the body must crouch.
    pub is_low: bool,
}

pub(crate) fn corner_point(corner: IVec3) -> Vec3 {
    corner.as_vec3() * Vec3::new(1.0, LAYER, 1.0)
}

/// The point of `triangles` that is nearest to `at`, seen from above.
pub(crate) fn nearest_on(triangles: impl IntoIterator<Item = [Vec3; 3]>, at: Vec2) -> Option<Vec3> {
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
    fn is_within(&self, at: Vec2, distance: f32) -> bool {
        let corners = self.corners.iter().map(|corner| corner.xz().as_vec2());
        let (min, max) = corners.fold((Vec2::MAX, Vec2::MIN), |(min, max), corner| (min.min(corner), max.max(corner)));
        at.cmpge(min - distance).all() && at.cmple(max + distance).all()
    }

    pub fn nearest(&self, at: Vec2) -> Option<Vec3> {
        nearest_on(self.surface.iter().copied(), at)
    }
}

/// A tile, and an index among its polygons.
pub(crate) type PolygonKey = (TileKey, usize);

/// A point on the ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub point: Vec3,
    pub polygon: PolygonKey,
}

#[derive(Clone, Debug)]
pub(crate) struct Ground {
    pub grid: Grid,
    /// The body's step and height.
    pub step: f32,
    pub height: f32,
    pub tiles: BTreeMap<TileKey, Vec<Polygon>>,
}

impl Ground {
    pub fn new(body: &BodyConfig, tiles: BTreeMap<TileKey, Vec<Polygon>>) -> Self {
        let grid = Grid::new(body);
        // However low the step, the surface is only known to a few layers.
        let step = (body.step_height / grid.cell).max(RADIUS);
        Self { grid, step, height: body.capsule.height / grid.cell, tiles }
    }

    pub fn polygons(&self, tile: TileKey) -> &[Polygon] {
        self.tiles.get(&tile).map_or(&[], Vec::as_slice)
    }

    pub fn polygon(&self, (tile, index): PolygonKey) -> &Polygon {
        &self.polygons(tile)[index]
    }

    /// The nearest place within `across` of `point`, and from a step above it to `depth` below it.
    pub fn locate(&self, point: Vec3, across: f32, depth: f32) -> Option<Place> {
        let near = TileRange::around([point], across).keys().flat_map(|tile| {
            let polygons = self.polygons(tile).iter().enumerate();
            polygons.filter(|(_, polygon)| polygon.is_within(point.xz(), across)).filter_map(move |(index, polygon)| {
                Some(Place { point: polygon.nearest(point.xz())?, polygon: (tile, index) })
            })
        });
        let is_in_range = |place: &Place| {
            place.point.xz().distance(point.xz()) <= across && (-depth..=self.step).contains(&(place.point.y - point.y))
        };
        let distance = |place: &Place| place.point.distance_squared(point);
        near.filter(is_in_range).min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }

    /// The place under a body whose soles are at `feet`, in the world. It may be perched a radius past the outline.
    pub fn under_feet(&self, feet: Vec3) -> Option<Place> {
        self.locate(self.grid.of_world(feet), RADIUS, self.step)
    }

    /// The place that is right above or below `point`, within a step.
    pub fn at(&self, point: Vec3) -> Option<Place> {
        self.locate(point, ON_THE_EDGE, self.step)
    }

    /// The ground right above and below `point`, on every storey.
    pub fn floors_at(&self, point: Vec3) -> impl Iterator<Item = Vec3> + '_ {
        let polygons = TileRange::around([point], 0.0).keys().flat_map(|tile| self.polygons(tile));
        let nearest = polygons.filter_map(move |polygon| polygon.nearest(point.xz()));
        nearest.filter(move |floor| floor.xz() == point.xz())
    }

    /// Whether there is unbroken ground, with room to stand, on the straight line between two points.
    pub fn is_straight(&self, from: Vec3, to: Vec3) -> bool {
        // Two surfaces that don't join are at least a voxel apart.
        let samples = (from.xz().distance(to.xz()) / 0.7).ceil().max(1.0);
        let height = (1..=samples as u32).try_fold(from.y, |height, sample| {
            let place = self.at(from.lerp(to, sample as f32 / samples).with_y(height))?;
            (!self.polygon(place.polygon).is_low).then_some(place.point.y)
        });
        height.is_some_and(|height| (height - to.y).abs() <= self.step)
    }
}
