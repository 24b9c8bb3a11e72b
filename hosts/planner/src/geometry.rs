//! A level's triangles, and which tile each is in.

use crate::grid::{EXTENT, Grid, MARGIN, TILE, TileKey, TileRange};
use crate::{PlannerConfig, PlannerError, shapes};
use clamber::parry::ParryView;
use clamber::reexports::parry3d::shape::Shape;
use clamber::{Allows, ParryWorld, Pose, Vec3};
use std::collections::BTreeMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The most tiles in a bake: 4 km square for a person.
const MAX_TILES: u64 = 1 << 18;
/// The most triangles in a bake, each counted once for every tile that it is in. That many take 4 GB.
const MAX_FACES: u64 = 1 << 26;

/// The triangles that a level's navmesh is built from. Clearance and links are tested against the world itself.
#[derive(Clone, Debug, Default)]
pub struct Geometry {
    faces: Vec<Face>,
    /// Each half-space: a point on it, its normal, and its markings.
    planes: Vec<(Vec3, Vec3, Markings)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    pub corners: [Vec3; 3],
    pub markings: Markings,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Markings {
    pub is_solid: bool,
    pub can_stand: bool,
    /// Hash of every property of the surface that could change a link.
    hash: u64,
}

impl Markings {
    fn new(allows: Allows, friction: f32, water: Option<Vec3>, is_ladder: bool) -> Self {
        let [climb, hang, mantle, stand] =
            [Allows::CLIMB, Allows::HANG, Allows::MANTLE, Allows::STAND].map(|what| allows.contains(what));
        let flags = [climb, hang, mantle, stand, is_ladder, water.is_some()].map(f32::from);
        let numbers = flags.into_iter().chain([friction]).chain(water.unwrap_or_default().to_array());
        Self { is_solid: water.is_none(), can_stand: stand, hash: hash(numbers, 0) }
    }

    fn solid(allows: Allows) -> Self {
        Self::new(allows, 1.0, None, false)
    }
}

fn hash(numbers: impl IntoIterator<Item = f32>, seed: u64) -> u64 {
    numbers.into_iter().fold(seed, |hash, number| xxh3_64_with_seed(&number.to_le_bytes(), hash))
}

/// The faces in and near one tile, in the grid's frame.
#[derive(Default)]
pub(crate) struct Bin {
    pub faces: Vec<Face>,
    /// Hash of the faces. It is order-independent, as a game's loader may reorder them.
    pub fingerprint: u64,
}

impl Geometry {
    /// No triangles yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a mesh, at `pose`.
    pub fn add_mesh(
        &mut self,
        vertices: &[Vec3],
        triangles: &[[u32; 3]],
        pose: Pose,
        allows: Allows,
    ) -> Result<(), PlannerError> {
        if triangles.as_flattened().iter().any(|&index| index as usize >= vertices.len()) {
            return Err(PlannerError::Invalid { field: "triangles", expected: "indices into `vertices`" });
        }
        let corners = |triangle: &[u32; 3]| triangle.map(|index| pose.transform_point(vertices[index as usize]));
        let markings = Markings::solid(allows);
        self.faces.extend(triangles.iter().map(|triangle| Face { corners: corners(triangle), markings }));
        Ok(())
    }

    /// Adds any of parry's shapes, such as a rapier collider's, at `pose`.
    pub fn add_shape(&mut self, shape: &dyn Shape, pose: Pose, allows: Allows) {
        self.add_marked(shape, pose, Markings::solid(allows));
    }

    fn add_marked(&mut self, shape: &dyn Shape, pose: Pose, markings: Markings) {
        self.planes.extend(shape.as_halfspace().map(|half| (pose.position, pose.rotation * half.normal, markings)));
        shapes::triangulate(shape, pose, &mut |corners| self.faces.push(Face { corners, markings }));
    }

    pub(crate) fn bins(&self, config: &PlannerConfig, grid: &Grid) -> Result<BTreeMap<TileKey, Bin>, PlannerError> {
        if !self.faces.iter().flat_map(|face| face.corners).all(Vec3::is_finite) {
            return Err(PlannerError::Invalid { field: "geometry", expected: "finite" });
        }
        let in_grid = |face: &Face| Face { corners: face.corners.map(|corner| grid.to_local(corner)), ..*face };
        let range = match config.bounds {
            Some(bounds) => TileRange::around(corners_of(bounds).map(|corner| grid.to_local(corner)), 0.0),
            // The margin leaves ground to walk round on, where a half-space is the floor.
            None => TileRange::around(self.faces.iter().flat_map(|face| in_grid(face).corners), 4.0 * MARGIN),
        };
        if range.count() > MAX_TILES {
            return Err(PlannerError::TooLarge { tiles: range.count(), most: MAX_TILES });
        }
        let tiles_of = |face: &Face| TileRange::around(face.corners, MARGIN).intersection(range);
        let in_planes = 2 * self.planes.len() as u64 * range.count();
        if self.faces.iter().map(|face| tiles_of(&in_grid(face)).count()).sum::<u64>() + in_planes > MAX_FACES {
            let expected = "at most 67,108,864 triangles, counting each once for every tile that it is in";
            return Err(PlannerError::Invalid { field: "geometry", expected });
        }
        let mut bins = BTreeMap::<TileKey, Bin>::new();
        let mut add = |key, face: Face| {
            let bin = bins.entry(key).or_default();
            // Quantised to 1/16 voxel, so that rounding in a game's transforms seldom counts as a change. `+ 0.0` turns
            // -0 into 0.
            let numbers = face.corners.into_iter().flat_map(|corner| ((corner * 16.0).round() + 0.0).to_array());
            bin.fingerprint = bin.fingerprint.wrapping_add(hash(numbers, face.markings.hash));
            bin.faces.push(face);
        };
        for face in self.faces.iter().map(in_grid) {
            tiles_of(&face).keys().for_each(|key| add(key, face));
        }
        for &(point, normal, markings) in &self.planes {
            let (point, normal) = (grid.to_local(point), grid.to_local(normal).normalize_or_zero());
            for key in range.keys() {
                let halves = plane_in_tile(point, normal, grid.to_local(grid.middle_of(key)).round());
                halves.into_iter().flatten().for_each(|corners| add(key, Face { corners, markings }));
            }
        }
        Ok(bins)
    }
}

pub(crate) fn corners_of([one, other]: [Vec3; 2]) -> impl Iterator<Item = Vec3> {
    (0..8).map(move |bits| Vec3::select([bits & 1 > 0, bits & 2 > 0, bits & 4 > 0].into(), one, other))
}

/// Two triangles that cover the tile round `middle`, unless the plane is no floor there.
fn plane_in_tile(point: Vec3, normal: Vec3, middle: Vec3) -> Option<[[Vec3; 3]; 2]> {
    let [a, b, c, d] = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, z)| {
        let corner = middle + Vec3::new(x, 0.0, z) * TILE as f32;
        corner + Vec3::Y * (point - corner).dot(normal) / normal.y
    });
    (normal.y > 0.0 && [a, b, c, d].iter().all(|corner| corner.y.abs() < EXTENT)).then_some([[a, b, c], [a, c, d]])
}

impl From<ParryView<'_>> for Geometry {
    fn from(view: ParryView) -> Self {
        let mut geometry = Self::new();
        for piece in view.pieces() {
            let markings = Markings::new(piece.allows, piece.friction, piece.water, piece.is_ladder);
            geometry.add_marked(&**piece.shape, piece.surface.pose, markings);
        }
        geometry
    }
}

impl From<&ParryWorld> for Geometry {
    fn from(world: &ParryWorld) -> Self {
        world.view().into()
    }
}
