//! Writes the town that the Godot demo and the web playground open on, as binary glTF.
//!
//! Marks are glTF extras, as Blender exports custom properties, and `-col` has Godot give a mesh a collider.

use clamber::{Allows, Vec3};
use serde_json::{Value, json};
use testbed::{Piece, town};

/// In linear RGB.
const COLOURS: [[f32; 3]; 5] =
    [[0.2, 0.26, 0.16], [0.62, 0.5, 0.36], [0.42, 0.12, 0.07], [0.16, 0.08, 0.03], [0.1, 0.2, 0.3]];

fn colour_of(piece: &Piece, corners: &[Vec3]) -> usize {
    let is_level = |corner: &Vec3| corner.y <= 0.0;
    match piece.shape {
        _ if corners.iter().all(is_level) => 0,
        _ if piece.allows == Allows::STAND => 4,
        testbed::level::Shape::Box(_) => 1,
        _ if corners.iter().any(is_level) => 3,
        _ => 2,
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: write_town FILE.glb")?;
    let (mut floats, mut accessors, mut meshes, mut nodes) = (Vec::<f32>::new(), vec![], vec![], vec![]);
    let mut add = |vectors: &[Vec3]| {
        let [min, max] = [Vec3::min, Vec3::max].map(|pick| vectors.iter().copied().reduce(pick));
        accessors.push(json!({
            "bufferView": 0, "byteOffset": 4 * floats.len(), "componentType": 5126, "type": "VEC3", "count": vectors.len(),
            "min": min, "max": max,
        }));
        floats.extend(vectors.iter().flat_map(Vec3::to_array));
        accessors.len() - 1
    };
    for (index, piece) in town::street(1).pieces.iter().enumerate() {
        let corners: Vec<Vec3> = piece.to_mesh().corners().flatten().collect();
        let placed: Vec<Vec3> = corners.iter().map(|&corner| piece.pose.transform_point(corner)).collect();
        let normal = |face: &[Vec3]| [(face[1] - face[0]).cross(face[2] - face[0]).normalize(); 3];
        let normals: Vec<Vec3> = corners.chunks(3).flat_map(normal).collect();
        let attributes = json!({ "POSITION": add(&corners), "NORMAL": add(&normals) });
        meshes.push(json!({ "primitives": [{ "attributes": attributes, "material": colour_of(piece, &placed) }] }));
        let marks = [("clamber_ladder", piece.is_ladder), ("clamber_unclimbable", piece.allows == Allows::STAND)];
        let extras = Value::from_iter(marks.into_iter().filter(|mark| mark.1));
        let (translation, rotation) = (piece.pose.position, piece.pose.rotation);
        nodes.push(json!({
            "name": format!("piece{index}-col"), "mesh": index, "translation": translation, "rotation": rotation, "extras": extras,
        }));
    }
    let material = |[r, g, b]: [f32; 3]| json!({ "pbrMetallicRoughness": { "baseColorFactor": [r, g, b, 1], "metallicFactor": 0 } });
    let length = 4 * floats.len();
    let mut text = serde_json::to_vec(&json!({
        "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "name": "Town", "nodes": Vec::from_iter(0..nodes.len()) }],
        "nodes": nodes, "meshes": meshes, "materials": COLOURS.map(material), "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": length, "byteStride": 12 }], "buffers": [{ "byteLength": length }],
    }))?;
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let bytes: Vec<u8> = floats.iter().flat_map(|float| float.to_le_bytes()).collect();
    let chunks = [&word(text.len())[..], b"JSON", &text, &word(length), b"BIN\0", &bytes].concat();
    Ok(std::fs::write(path, [&b"glTF"[..], &word(2), &word(12 + chunks.len()), &chunks].concat())?)
}
