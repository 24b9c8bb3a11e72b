//! One patch's polygons, from rerecast. A patch that is past any of its limits is refused before it gets there.

use crate::grid::LAYER;
use crate::ground::{Area, Polygon, corner_point};
use crate::patch::Patch;
use clamber::Vec3;
use clamber::reexports::glam::{IVec2, IVec3};
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, CompactCell, CompactHeightfield, CompactSpan, Contour, DetailNavmesh,
    PolygonNavmesh, RegionId, RegionVertexId,
};
use std::error::Error;

/// A region's id has 15 bits, and at worst each floor is a region. The border takes four more, and zero is none.
pub(crate) const MAX_FLOORS: usize = (1 << 15) - 6;
/// A neighbour's place in its column has 6 bits, and the last two values are not used.
const MAX_LAYERS: usize = 62;
/// Heights have 16 bits, and a byte of clearance is added to them.
const MAX_HEIGHT: i32 = u16::MAX as i32 - 256;
/// An edge's index has 16 bits, and there are up to three for each vertex. Past that, a list of them runs in a circle.
const MAX_VERTICES: usize = u16::MAX as usize / 3;

/// An island of fewer voxels is too small to stop on.
const MIN_REGION: u16 = 4;
/// Recast's usual values: the area below which a region joins a neighbour, and the corners of a polygon.
const MERGE_REGION: u16 = 400;
const MAX_CORNERS: u16 = 6;
/// The simplification error of an outline, and of the detail mesh's heights, in voxels. More than one would cross the
/// strip that is kept clear along a ledge.
const MAX_ERROR: f32 = 1.0;
/// Search radius for the height of an outline's point, in voxels: the simplification error, plus one for rounding.
/// rerecast allows only for the error, and gives the maximum height where it finds none.
const HEIGHT_SEARCH: f32 = MAX_ERROR + 1.0;
/// The spacing of height samples, which is Recast's usual.
const DETAIL_SPACING: f32 = 6.0;

fn require(holds: bool, otherwise: &str) -> Result<(), Box<dyn Error>> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

fn area_type(area: Area) -> AreaType {
    AreaType(area as u8 + 1)
}

/// How a patch's floor is divided into regions, each of which gets one outline.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Partition {
    /// Few, compact regions, but one can enclose a pillar or overlap itself.
    Watershed,
    /// A region for each row of voxels, which can do neither. It is for a patch that is too small to split.
    Rows,
}

pub(crate) fn of(patch: &Patch, partition: Partition) -> Result<Vec<Polygon>, Box<dyn Error>> {
    require(patch.floors.len() <= MAX_FLOORS, "there is too much floor")?;
    require(patch.columns().all(|column| column.len() <= MAX_LAYERS), "there are too many storeys")?;
    let heights = || patch.floors.iter().map(|floor| floor.at.y);
    let (lowest, highest) = (heights().min().unwrap_or(0), heights().max().unwrap_or(0));
    require(highest - lowest <= MAX_HEIGHT, "the floors are too far apart in height")?;

    let origin = IVec3::new(patch.corner.x, lowest, patch.corner.y);
    let mut field = compact(patch, lowest);
    field.build_distance_field();
    field.build_regions(patch.border as u16, MIN_REGION, MERGE_REGION)?;
    if partition == Partition::Rows {
        cut_into_rows(&mut field, patch);
    }
    require(!has_overlap(&field), "a region lies over itself")?;
    // Simplifying can make a narrow region's outline cross itself, and it is then simplified less.
    let outlines = |scale: f32| outlines(&field, if partition == Partition::Rows { 0.0 } else { scale * MAX_ERROR });
    let mut mesh = outlines(1.0).or_else(|_| outlines(0.7)).or_else(|_| outlines(0.4))?;
    mesh.max_edge_error = HEIGHT_SEARCH;
    let detail = DetailNavmesh::new(&mesh, &field, DETAIL_SPACING, MAX_ERROR)?;
    let is_measured = |height: f32| height < f32::from(u16::MAX) * LAYER;
    require(detail.vertices.iter().all(|vertex| is_measured(vertex.y)), "a polygon has no floor under it")?;
    Ok(read(&mesh, &detail, origin))
}

fn compact(patch: &Patch, lowest: i32) -> CompactHeightfield {
    let cells = patch.columns().map(|column| {
        let mut cell = CompactCell::default();
        cell.set_index(column.start as u32);
        cell.set_count(column.len() as u8);
        cell
    });
    let spans = patch.floors.iter().map(|floor| {
        let mut span = CompactSpan { y: (floor.at.y - lowest) as u16, ..CompactSpan::default() };
        span.set_height(floor.clearance);
        for (side, neighbour) in (0..).zip(patch.neighbours(floor)) {
            span.set_con(side, neighbour.map(|(_, layer)| layer as u8));
        }
        span
    });
    let (near, far) = (-patch.border as f32, (patch.side + patch.border) as f32);
    CompactHeightfield {
        width: patch.width() as u16,
        height: patch.width() as u16,
        walkable_height: patch.limits.headroom,
        walkable_climb: patch.limits.climb,
        aabb: Aabb3d { min: [near, 0.0, near].into(), max: [far, f32::from(u16::MAX) * LAYER, far].into() },
        cell_size: 1.0,
        cell_height: LAYER,
        cells: cells.collect(),
        spans: spans.collect(),
        areas: patch.floors.iter().map(|floor| area_type(floor.area)).collect(),
        ..CompactHeightfield::default()
    }
}

fn cut_into_rows(field: &mut CompactHeightfield, patch: &Patch) {
    let (before, mut count): (Vec<RegionId>, _) = (field.spans.iter().map(|span| span.region).collect(), 0);
    let is_inner = |index: &usize| (1..RegionId::BORDER_REGION.bits()).contains(&before[*index].bits());
    for index in (0..before.len()).filter(is_inner) {
        let [left, ..] = patch.neighbours(&patch.floors[index]);
        let joined = left.map(|(column, layer)| column + layer).filter(|&left| before[left] == before[index]);
        count += u16::from(joined.is_none());
        field.spans[index].region = joined.map_or(count.into(), |left| field.spans[left].region);
    }
    field.max_region = count.into();
}

/// The watershed can follow a narrow spiral right round, and no flat outline bounds that.
fn has_overlap(field: &CompactHeightfield) -> bool {
    field.cells.iter().any(|cell| {
        let regions = || field.spans[cell.index_range()].iter().map(|span| span.region);
        let mut inner = regions().filter(|region| (1..=field.max_region.bits()).contains(&region.bits()));
        inner.any(|region| regions().filter(|other| *other == region).count() > 1)
    })
}

/// Whether the contour has reversed winding. rerecast does not cut holes, and would fill it in.
fn is_hole(contour: &Contour) -> bool {
    let points = || contour.raw_vertices.iter().map(|(at, _)| IVec2::new(at.x.into(), at.z.into()));
    points().zip(points().cycle().skip(1)).map(|(from, to)| from.perp_dot(to)).sum::<i32>() > 0
}

fn outlines(field: &CompactHeightfield, max_error: f32) -> Result<PolygonNavmesh, Box<dyn Error>> {
    let mut set = field.build_contours(max_error, 0, BuildContoursFlags::empty());
    require(!set.contours.iter().any(is_hole), "a region has a hole")?;
    let vertices = set.contours.iter().map(|contour| contour.vertices.len()).sum::<usize>();
    require(vertices <= MAX_VERTICES, "there are too many corners")?;
    // Removing a vertex from a tile's side makes polygons of two regions, whose detail rerecast panics on.
    for (_, flags) in set.contours.iter_mut().flat_map(|contour| &mut contour.vertices) {
        *flags &= !RegionVertexId::BORDER_VERTEX.bits();
    }
    Ok(set.into_polygon_mesh(MAX_CORNERS)?)
}

fn read(mesh: &PolygonNavmesh, detail: &DetailNavmesh, origin: IVec3) -> Vec<Polygon> {
    let outlines = mesh.polygons.chunks(usize::from(mesh.max_vertices_per_polygon));
    (outlines.zip(&mesh.areas).zip(&detail.meshes))
        .map(|((outline, kind), part)| {
            let indices = outline.iter().take_while(|&&index| index != PolygonNavmesh::NO_INDEX);
            let corner = |&index: &u16| origin + IVec3::from(mesh.vertices[index as usize].to_array().map(i32::from));
            let vertex = |index: u8| detail.vertices[part.base_vertex_index as usize + usize::from(index)].to_array();
            let triangles = detail.triangles.iter().skip(part.base_triangle_index as usize);
            // Recast lifts the detail by a layer.
            let place = |index| corner_point(origin) + Vec3::from(vertex(index)) - Vec3::Y * LAYER;
            Polygon {
                corners: indices.map(corner).collect(),
                surface: triangles.take(part.triangle_count as usize).map(|triangle| triangle.map(place)).collect(),
                area: [Area::Low, Area::Water].into_iter().find(|&area| area_type(area) == *kind).unwrap_or(Area::Open),
            }
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::voxels::{Floor, WalkLimits};

    #[test]
    fn rows_cover_a_ring_of_floor_and_not_its_hole() {
        let places = (0..7).flat_map(|z| (0..7).map(move |x| IVec2::new(x, z)));
        let ring = places.filter(|place| (place - 3).abs().max_element() > 1);
        let floors =
            ring.map(|place| Floor { at: IVec3::new(place.x + 8, 0, place.y + 8), clearance: 99, area: Area::Open });
        let patch = Patch::of_tile([0, 0].into(), WalkLimits { headroom: 9, climb: 2 }, floors.collect());
        let twice_area = |polygon: &Polygon| {
            let corners = || polygon.corners.iter().map(|corner| IVec2::new(corner.x, corner.z));
            corners().zip(corners().cycle().skip(1)).map(|(from, to)| from.perp_dot(to)).sum::<i32>().abs()
        };
        assert_eq!(of(&patch, Partition::Rows).unwrap().iter().map(twice_area).sum::<i32>(), 2 * (7 * 7 - 3 * 3));
    }
}
