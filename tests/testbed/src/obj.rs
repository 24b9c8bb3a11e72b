//! Levels as Wavefront OBJ files.

use crate::level::{Level, Mesh};
use clamber::Vec3;
use std::fmt::Write;
use std::path::Path;

#[derive(Debug, thiserror::Error)]
pub enum ObjError {
    #[error("{0}")]
    Unreadable(#[from] std::io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("line {line} is not valid OBJ ({cause}): {text}")]
    Broken { line: usize, text: String, cause: String },
    #[error("a vertex is not a finite number within 1e9")]
    BadVertex,
    #[error("the file has no faces; is it a Wavefront OBJ?")]
    NoFaces,
}

pub fn load(path: &Path) -> Result<Mesh, ObjError> {
    parse(&std::fs::read(path)?)
}

/// Every object's polygons, fanned into one mesh. Materials, normals and texture coordinates are ignored.
pub fn parse(bytes: &[u8]) -> Result<Mesh, ObjError> {
    let text = crate::text::decode(bytes);
    if text.trim().is_empty() {
        return Err(ObjError::Empty);
    }
    let lines = geometry_lines(&text);
    let models = read(&lines).map_err(|cause| {
        let counts: Vec<usize> = (1..=lines.len()).collect();
        let (line, text) =
            lines[counts.partition_point(|&count| read(&lines[..count]).is_ok()).min(lines.len() - 1)].clone();
        ObjError::Broken { line, text: text.chars().take(60).collect(), cause: cause.to_string() }
    })?;

    let mut mesh = Mesh::default();
    for model in models {
        let first = mesh.vertices.len() as u32;
        mesh.vertices.extend(model.mesh.positions.chunks_exact(3).map(Vec3::from_slice));
        mesh.triangles.extend(
            model.mesh.indices.chunks_exact(3).map(|face| [face[0], face[1], face[2]].map(|index| first + index)),
        );
    }
    if !mesh.vertices.iter().all(|vertex| vertex.abs().cmple(Vec3::splat(1e9)).all()) {
        return Err(ObjError::BadVertex);
    }
    if mesh.triangles.is_empty() { Err(ObjError::NoFaces) } else { Ok(mesh) }
}

/// The vertex and face statements with their line numbers, stripped of all that a collider does not need, so that a
/// flaw in that can't stop the level from loading.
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
            _ => {}
        }
        pending.clear();
    }
    statements
}

fn read(lines: &[(usize, String)]) -> Result<Vec<tobj::Model>, tobj::LoadError> {
    let text: String = lines.iter().flat_map(|(_, line)| [line, "\n"]).collect();
    let options =
        tobj::LoadOptions { triangulate: true, ignore_points: true, ignore_lines: true, ..Default::default() };
    tobj::load_obj_buf(&mut text.as_bytes(), &options, |_| Ok(Default::default())).map(|(models, _)| models)
}

/// A level as it stands at the start, for other tools.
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
