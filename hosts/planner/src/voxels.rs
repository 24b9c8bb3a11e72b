//! One tile's polygons, from rerecast.

use crate::geometry::Face;
use crate::grid::{EXTENT, Grid, LAYER, TILE, TileKey};
use crate::ground::Polygon;
use clamber::reexports::glam::IVec3;
use clamber::{CapsuleSweep, CharacterConfig, SpatialQuery, Sweep, Vec3};
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, CompactHeightfield, ContourSet, DetailNavmesh, HeightfieldBuilder,
    PolygonNavmesh,
};
use std::error::Error;

/// The voxels round a tile that are built with it, so that its edges agree with its neighbours'.
const BORDER: u16 = 4;
/// How far outside a tile a triangle can change it: the border, and the capsule's radius beyond that.
pub(crate) const MARGIN: f32 = 8.0;
/// Ground with room to crouch, but not to stand.
const LOW: AreaType = AreaType(1);
/// An island of fewer voxels is too small to stop on.
const MIN_REGION: u16 = 4;
/// Recast's usual values: the area below which a region joins a neighbour, and the corners of a polygon.
const MERGE_REGION: u16 = 400;
const MAX_CORNERS: u16 = 6;
/// How far an outline may stray from the voxels, and the detail from their heights. More than one voxel would cross
/// the strip that is kept clear along a ledge.
const MAX_ERROR: f32 = 1.0;
/// The spacing of height samples, which is Recast's usual.
const DETAIL_SPACING: f32 = 6.0;

pub(crate) fn build_tile(
    world: &dyn SpatialQuery,
    character: &CharacterConfig,
    grid: &Grid,
    (column, row): TileKey,
    faces: &[Face],
) -> Result<Vec<Polygon>, Box<dyn Error>> {
    let solid = || faces.iter().filter(|face| face.markings.is_solid);
    let heights = || solid().flat_map(|face| face.corners).map(|corner| corner.y);
    let Some(lowest) = heights().reduce(f32::min) else { return Ok(Vec::new()) };
    let span = heights().fold(lowest, f32::max) - lowest + 4.0;
    if span / LAYER > f32::from(u16::MAX / 2) || lowest.abs() > EXTENT {
        return Err(
            format!("the geometry there is more than {} high", f32::from(u16::MAX / 2) * LAYER * grid.cell).into()
        );
    }
    // Each tile is built about its own corner, so one far from the origin loses no precision.
    let origin = Vec3::new((column * TILE) as f32, lowest.floor() - 1.0, (row * TILE) as f32);
    let (near, far) = (-f32::from(BORDER), TILE as f32 + f32::from(BORDER));
    let aabb = Aabb3d { min: [near, 0.0, near].into(), max: [far, span, far].into() };
    let mut field = HeightfieldBuilder { aabb, cell_size: 1.0, cell_height: LAYER }.build()?;

    // As for the mover, a ramp that is built at exactly the walkable angle is walkable.
    let floor_cos = character.body.walkable_angle.cos() - 1e-4;
    for face in solid() {
        let [a, b, c] = face.corners.map(|corner| corner - origin);
        // Either side may be up: real meshes are wound both ways.
        let is_floor = face.markings.can_stand && (b - a).cross(c - a).normalize_or_zero().y.abs() >= floor_cos;
        let area = if is_floor { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
        field.rasterize_triangle([a, b, c].map(|corner| corner.to_array().into()), area, 1)?;
    }
    let layers = |height: f32| (height / grid.cell / LAYER).round().min(255.0) as u16;
    // Two heights that are rounded to layers may differ by one more than they do.
    let (headroom, climb) = (layers(lowest_height(character)), layers(character.body.step_height).max(2) - 1);
    field.filter_low_hanging_walkable_obstacles(climb);
    field.filter_ledge_spans(headroom, climb);
    field.filter_walkable_low_height_spans(headroom);

    let mut compact = field.into_compact(headroom, climb)?;
    fit_the_capsule(&mut compact, world, character, |voxel| grid.to_world(origin + voxel));
    compact.build_distance_field();
    compact.build_regions(BORDER, MIN_REGION, MERGE_REGION)?;
    let mesh = outline(&compact)?;
    let detail = DetailNavmesh::new(&mesh, &compact, DETAIL_SPACING, MAX_ERROR)?;
    Ok(polygons(&mesh, &detail, origin))
}

/// Simplifying can make a narrow region's outline cross itself, and rerecast then refuses the tile. Such a tile is
/// simplified less, and at the last loses only the regions that are at fault.
fn outline(compact: &CompactHeightfield) -> Result<PolygonNavmesh, Box<dyn Error>> {
    let contours = |max_error| compact.build_contours(max_error, 0, BuildContoursFlags::empty());
    let mut tries = [1.0, 0.7, 0.4].into_iter().map(|share| contours(share * MAX_ERROR).into_polygon_mesh(MAX_CORNERS));
    if let Some(mesh) = tries.find_map(Result::ok) {
        return Ok(mesh);
    }
    let mut set = contours(MAX_ERROR);
    let (mut regions, empty) = (std::mem::take(&mut set.contours), set.clone());
    regions.retain(|region| {
        ContourSet { contours: vec![region.clone()], ..empty.clone() }.into_polygon_mesh(MAX_CORNERS).is_ok()
    });
    Ok(ContourSet { contours: regions, ..set }.into_polygon_mesh(MAX_CORNERS)?)
}

fn lowest_height(character: &CharacterConfig) -> f32 {
    character.mover.crouch_height.min(character.body.capsule.height)
}

/// Stands the real capsule on each voxel, in place of Recast's erosion. Erosion also takes a radius off every ledge,
/// where a body can stand, and would leave nothing of a beam or a wall's top.
fn fit_the_capsule(
    compact: &mut CompactHeightfield,
    world: &dyn SpatialQuery,
    character: &CharacterConfig,
    to_world: impl Fn(Vec3) -> Vec3,
) {
    let (body, up) = (&character.body, character.body.axes.up());
    let radius = body.capsule.radius;
    // What is lower than a step is no obstacle.
    let fits = |feet: Vec3, height: f32| {
        let top = height - radius;
        let (a, b) = (feet + up * (body.step_height + radius).min(top), feet + up * top);
        !matches!(world.sweep_capsule(&CapsuleSweep::new(a, b, radius, up, 0.0)), Sweep::Overlap(_))
    };
    let wading_depth = character.climb.swim.float_share * body.capsule.height - body.step_height;
    let width = usize::from(compact.width);
    for (index, cell) in compact.cells.iter().enumerate() {
        let [x, z] = [index % width, index / width].map(|index| index as f32 + 0.5 - f32::from(BORDER));
        for span in cell.index_range() {
            let feet = to_world(Vec3::new(x, f32::from(compact.spans[span].y) * LAYER, z));
            if world.water(feet + up * body.skin, up).is_some_and(|water| water.depth > wading_depth) {
                compact.areas[span] = AreaType::NOT_WALKABLE;
            } else if !fits(feet, body.capsule.height) {
                compact.areas[span] = if fits(feet, lowest_height(character)) { LOW } else { AreaType::NOT_WALKABLE };
            }
        }
    }
}

fn polygons(mesh: &PolygonNavmesh, detail: &DetailNavmesh, origin: Vec3) -> Vec<Polygon> {
    let offset = (origin / Vec3::new(1.0, LAYER, 1.0)).as_ivec3();
    let outlines = mesh.polygons.chunks(usize::from(mesh.max_vertices_per_polygon));
    (outlines.zip(&mesh.areas).zip(&detail.meshes))
        .map(|((outline, area), part)| {
            let indices = outline.iter().take_while(|&&index| index != PolygonNavmesh::NO_INDEX);
            let corner = |&index: &u16| offset + IVec3::from(mesh.vertices[index as usize].to_array().map(i32::from));
            let vertex = |index: u8| detail.vertices[part.base_vertex_index as usize + usize::from(index)].to_array();
            let triangles = detail.triangles.iter().skip(part.base_triangle_index as usize);
            // Recast lifts the detail by a layer.
            let place = |index| origin + Vec3::from(vertex(index)) - Vec3::Y * LAYER;
            Polygon {
                corners: indices.map(corner).collect(),
                surface: triangles.take(part.triangle_count as usize).map(|triangle| triangle.map(place)).collect(),
                is_low: *area == LOW,
            }
        })
        .collect()
}
