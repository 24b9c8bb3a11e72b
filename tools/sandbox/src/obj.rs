//! Levels as Wavefront OBJ files.

use crate::level::{Level, Mesh, Piece};
use crate::oracle::Oracle;
use clamber::{Allows, Pose, Vec3};
use std::cell::LazyCell;
use std::fmt::Write;
use std::path::Path;

/// Collinearity tolerance, relative to max(1, the face's largest coordinate). Exporters write six decimals, and an
/// `f32` keeps seven digits.
const COLLINEAR_TOLERANCE: f32 = 2e-6;

/// The library accepts up to 1e9, and a ladder's vertices must stay within that when transformed to its local space.
const MAX_COORDINATE: f32 = 1e8;

/// Object name suffixes for solids, and what each allows.
const SOLID_SUFFIXES: [(&str, Allows); 3] =
    [("", Allows::EVERYTHING), ("-holds", Allows::EVERYTHING.without(Allows::CLIMB)), ("-blank", Allows::STAND)];
/// Name suffix of an object whose bounding box is water.
const WATER_SUFFIX: &str = "-water";
/// A water mesh with height / width up to this is a flat sheet, even if it is double-sided.
const MAX_SHEET_RATIO: f32 = 1e-4;
/// How many rays are cast down to find the bed under a sheet of water, and their length in metres.
const DEPTH_RAYS: usize = 256;
const MAX_DEPTH: f32 = 1000.0;
/// Increments of the R2 low-discrepancy sequence, which spreads any number of points evenly.
const R2_STEPS: [f32; 2] = [0.754_877_7, 0.569_840_3];
/// In metres. Water smaller than this on every axis cannot hold a body, and is treated as a solid prop, such as
/// `bucket-water`.
const BODY_LENGTH: f32 = 1.8;
/// Small water with depth / width up to this is a puddle, and stays water.
const MAX_PUDDLE_RATIO: f32 = 0.1;
/// Water tiles within this many metres of each other are one pool.
const MAX_TILE_GAP: f32 = 0.01;
const LADDER_SUFFIX: &str = "-ladder";

#[derive(Debug, thiserror::Error)]
pub enum ObjError {
    #[error("{0}")]
    Unreadable(#[from] std::io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("line {line} is not valid OBJ ({cause}): {text}")]
    Broken { line: usize, text: String, cause: String },
    #[error(
        "the vertex {0} is out of range: each coordinate must be a finite number from -{MAX_COORDINATE:e} to {MAX_COORDINATE:e}"
    )]
    BadVertex(Vec3),
    #[error("the file has no faces; is it a Wavefront OBJ?")]
    NoFaces,
}

pub fn load(path: &Path) -> Result<Mesh, ObjError> {
    parse(&std::fs::read(path)?)
}

pub fn load_level(path: &Path) -> Result<Level, ObjError> {
    parse_level(&std::fs::read(path)?)
}

/// Every object's polygons, as one mesh of triangles, whatever its name.
pub fn parse(bytes: &[u8]) -> Result<Mesh, ObjError> {
    parse_objects(bytes).map(|objects| merge(&objects))
}

/// One merged mesh per solid name suffix, a box per body of water, and a mesh per ladder.
pub fn parse_level(bytes: &[u8]) -> Result<Level, ObjError> {
    let mut objects = parse_objects(bytes)?;
    for prop in props_named_water(&objects) {
        objects[prop].0 = "";
    }
    let with_suffix = |suffix: &'static str| objects.iter().filter(move |object| object.0 == suffix);
    let solids = SOLID_SUFFIXES.map(|(suffix, allows)| (merge(with_suffix(suffix)), allows));
    let solids = solids.into_iter().filter(|(mesh, _)| !mesh.triangles.is_empty());
    let beds = || Oracle::new(&Level::new(solids.clone().map(|(mesh, _)| Piece::mesh(mesh))));
    let (mut beds, waters) = (LazyCell::new(beds), with_suffix(WATER_SUFFIX));
    let waters: Vec<_> = waters.filter_map(|(_, mesh)| water(mesh, &mut beds)).collect();
    let ladders =
        with_suffix(LADDER_SUFFIX).filter(|(_, mesh)| !mesh.triangles.is_empty()).map(|(_, mesh)| ladder(mesh));
    Ok(Level::new(solids.map(|(mesh, allows)| Piece::mesh(mesh).allowing(allows)).chain(waters).chain(ladders)))
}

/// Indices of the water objects whose whole connected pool is too small to be water.
fn props_named_water(objects: &[(&'static str, Mesh)]) -> Vec<usize> {
    let waters = objects.iter().enumerate().filter(|(_, (suffix, _))| *suffix == WATER_SUFFIX);
    let mut left: Vec<_> = waters.filter_map(|(index, (_, mesh))| Some((index, bounds(mesh)?))).collect();
    let mut props = Vec::new();
    while let Some(first @ (_, [mut min, mut max])) = left.pop() {
        let (mut pool, mut next) = (vec![first], 0);
        while let Some(&(_, [low, high])) = pool.get(next) {
            pool.extend(
                left.extract_if(.., |(_, [from, to])| (*from - high).max(low - *to).max_element() <= MAX_TILE_GAP),
            );
            (min, max, next) = (min.min(low), max.max(high), next + 1);
        }
        let size = max - min;
        if size.max_element() < BODY_LENGTH && size.y > MAX_PUDDLE_RATIO * size.max_element() {
            props.extend(pool.iter().map(|&(index, _)| index));
        }
    }
    props
}

fn bounds(mesh: &Mesh) -> Option<[Vec3; 2]> {
    let corners = || mesh.vertices.iter().copied();
    Some([corners().reduce(Vec3::min)?, corners().reduce(Vec3::max)?])
}

/// The mesh's bounding box as water. A sheet has no underside, so it is extended down to the deepest point of `beds`
/// under it, or by its own width if there is none.
fn water(mesh: &Mesh, beds: &mut LazyCell<Oracle, impl FnOnce() -> Oracle>) -> Option<Piece> {
    let [min, max] = bounds(mesh)?;
    // For a closed mesh, the signed areas projected onto the ground sum to zero.
    let areas = || mesh.corners().map(|[a, b, c]| (b - a).cross(c - a).y);
    let size = max - min;
    if areas().sum::<f32>().abs() <= 0.5 * areas().map(f32::abs).sum::<f32>()
        && size.y > MAX_SHEET_RATIO * size.max_element()
    {
        return Some(Piece::water(min, max));
    }
    let triangles: Vec<_> = mesh.corners().collect();
    let tops = (0..DEPTH_RAYS).filter_map(|index| {
        let [a, b, c] = *triangles.get(index * triangles.len() / DEPTH_RAYS)?;
        let [u, v] = R2_STEPS.map(|step| (0.5 + step * index as f32).fract());
        Some(a.lerp(b.lerp(c, v), u.sqrt()).with_y(max.y))
    });
    let depths =
        tops.filter_map(|top| Some(beds.first_crossing(top, top - Vec3::Y * MAX_DEPTH, |_| true)? * MAX_DEPTH));
    let depth = depths.reduce(f32::max).unwrap_or(size.max_element());
    Some(Piece::water(min.with_y(min.y.min(max.y - depth)), max))
}

/// An exporter bakes a ladder's rotation into its vertices, so recover its local axes from their oriented bounding box.
fn ladder(mesh: &Mesh) -> Piece {
    let (axes, _) = clamber::reexports::parry3d::utils::obb(&mesh.vertices);
    let pose = Pose::new(axes.translation, axes.rotation.normalize());
    let vertices = mesh.vertices.iter().map(|&vertex| pose.inverse_transform_point(vertex)).collect();
    Piece { pose, ..Piece::mesh(Mesh { vertices, triangles: mesh.triangles.clone() }) }.marked_ladder()
}

fn merge<'a>(objects: impl IntoIterator<Item = &'a (&'static str, Mesh)>) -> Mesh {
    let mut whole = Mesh::default();
    objects.into_iter().for_each(|(_, part)| whole.append(part));
    whole
}

/// Each object's name suffix and triangles. Materials, normals and texture coordinates are ignored.
fn parse_objects(bytes: &[u8]) -> Result<Vec<(&'static str, Mesh)>, ObjError> {
    let text = crate::text::decode(bytes);
    if text.trim().is_empty() {
        return Err(ObjError::Empty);
    }
    let lines = geometry_lines(&text);
    let models = read(&lines).map_err(|cause| {
        // tobj gives no line number, so binary search for the shortest prefix that fails.
        let counts: Vec<usize> = (1..=lines.len()).collect();
        let (line, text) =
            lines[counts.partition_point(|&count| read(&lines[..count]).is_ok()).min(lines.len() - 1)].clone();
        ObjError::Broken { line, text: text.chars().take(60).collect(), cause: cause.to_string() }
    })?;

    let mut objects = Vec::new();
    for tobj::Model { mesh: part, name } in models {
        let mut mesh = Mesh::default();
        mesh.vertices.extend(part.positions.chunks_exact(3).map(Vec3::from_slice));
        if let Some(&vertex) =
            mesh.vertices.iter().find(|vertex| !vertex.abs().cmple(Vec3::splat(MAX_COORDINATE)).all())
        {
            return Err(ObjError::BadVertex(vertex));
        }
        // tobj lists no sizes when every face is a triangle.
        let (mut sizes, mut rest) = (part.face_arities.iter(), &part.indices[..]);
        while let Some(face) = rest.split_off(..sizes.next().map_or(3, |&size| size as usize)) {
            let outline: Vec<Vec3> = face.iter().map(|&index| mesh.vertices[index as usize]).collect();
            mesh.triangles.extend(triangulate(&outline).iter().map(|corners| corners.map(|at| face[at])));
        }
        let mut suffixes =
            [WATER_SUFFIX, LADDER_SUFFIX].into_iter().chain(SOLID_SUFFIXES.into_iter().rev().map(|(suffix, _)| suffix));
        objects.push((suffixes.find(|suffix| name.ends_with(suffix)).unwrap_or_default(), mesh));
    }
    if objects.iter().all(|(_, mesh)| mesh.triangles.is_empty()) { Err(ObjError::NoFaces) } else { Ok(objects) }
}

/// Triangulates a polygon, keeping its winding. Uses a fan from the first vertex, unless a concavity would flip one of
/// its triangles: then uses ear clipping.
fn triangulate(outline: &[Vec3]) -> Vec<[usize; 3]> {
    let fan: Vec<[usize; 3]> = (2..outline.len()).map(|last| [0, last - 1, last]).collect();
    let points: Vec<_> = outline.iter().map(|vertex| vertex.as_dvec3()).collect();
    let twice_area = |&[a, b, c]: &[usize; 3]| (points[b] - points[a]).cross(points[c] - points[a]);
    let Some(normal) = fan.iter().map(twice_area).reduce(|sum, area| sum + area).and_then(|sum| sum.try_normalize())
    else {
        return fan;
    };
    let tolerance =
        f64::from(COLLINEAR_TOLERANCE * outline.iter().map(|vertex| vertex.abs().max_element()).fold(1.0, f32::max));
    // 2 × area = base × height, so this tests for a flipped triangle higher than `tolerance`.
    let faces_backward = |corners @ &[a, b, c]: &[usize; 3]| {
        twice_area(corners).dot(normal) < -tolerance * points[a].distance(points[b]).max(points[a].distance(points[c]))
    };
    if !fan.iter().any(faces_backward) {
        return fan;
    }
    // Project by dropping an axis: that is exact, so collinear vertices stay collinear.
    let dropped = normal.abs().max_position();
    let flat = points.iter().map(|point| [point[(dropped + 1) % 3], point[(dropped + 2) % 3]]);
    let mut ears: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(flat, &[], &mut ears);
    let wound = |&[a, b, c]: &[usize; 3]| if twice_area(&[a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
    ears.as_chunks().0.iter().map(wound).collect()
}

/// The `o`, `v` and `f` statements with their line numbers, stripped of everything that a collider does not need, so
/// that errors in the rest can't stop the level from loading.
fn geometry_lines(text: &str) -> Vec<(usize, String)> {
    let (mut statements, mut pending) = (Vec::new(), String::new());
    for (index, line) in text.lines().enumerate() {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        pending.extend([" ", line.trim_end_matches('\\')]);
        if line.ends_with('\\') && matches!(pending.split_whitespace().next(), Some("v" | "f")) {
            continue;
        }
        let words = pending.split_whitespace().map(|word| word.split('/').next().unwrap_or_default());
        match pending.split_whitespace().next() {
            Some("v") => statements.push((index + 1, words.take(4).collect::<Vec<_>>().join(" "))),
            Some("f") => statements.push((index + 1, words.collect::<Vec<_>>().join(" "))),
            Some("o") => statements.push((index + 1, pending.split_whitespace().collect::<Vec<_>>().join(" "))),
            _ => {}
        }
        pending.clear();
    }
    statements
}

fn read(lines: &[(usize, String)]) -> Result<Vec<tobj::Model>, tobj::LoadError> {
    let text: String = lines.iter().flat_map(|(_, line)| [line, "\n"]).collect();
    let options = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let (models, _) = tobj::load_obj_buf(&mut text.as_bytes(), &options, |_| Ok(Default::default()))?;
    let has_empty_face = models.iter().any(|model| model.mesh.face_arities.contains(&0));
    if has_empty_face { Err(tobj::LoadError::InvalidPolygon) } else { Ok(models) }
}

/// The level's solid triangles at time zero, as OBJ text for other tools.
pub fn write(level: &Level) -> String {
    let mut text = String::new();
    for [a, b, c] in level.triangles() {
        let _ = writeln!(
            text,
            "v {} {} {}\nv {} {} {}\nv {} {} {}\nf -3 -2 -1",
            a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z
        );
    }
    text
}
