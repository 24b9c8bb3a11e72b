//! Writes the town that the Godot demo and the web playground open on, as binary glTF.
//!
//! Surface marks are glTF extras, as in Blender's export of custom properties. A `-col` name suffix makes Godot give a
//! mesh a collider. Props, stations and the rope are nodes with extras of their own.

use clamber::{Allows, Vec3};
use serde_json::{Value, json};
use testbed::Piece;
use testbed::level::Shape;
use testbed::showcase::{self, Paint, Part};

const WATER_OPACITY: f32 = 0.72;

#[derive(Default)]
struct Document {
    floats: Vec<f32>,
    accessors: Vec<Value>,
    meshes: Vec<Value>,
    nodes: Vec<Value>,
    /// One per material: its colour, and whether it is water.
    paints: Vec<(Paint, bool)>,
}

impl Document {
    fn add_vectors(&mut self, vectors: &[Vec3]) -> usize {
        let [min, max] = [Vec3::min, Vec3::max].map(|pick| vectors.iter().copied().reduce(pick));
        self.accessors.push(json!({
            "bufferView": 0, "byteOffset": 4 * self.floats.len(), "componentType": 5126, "type": "VEC3", "count": vectors.len(),
            "min": min, "max": max,
        }));
        self.floats.extend(vectors.iter().flat_map(Vec3::to_array));
        self.accessors.len() - 1
    }

    fn add_piece(&mut self, name: &str, piece: &Piece, paint: Paint, extras: Value) {
        let corners: Vec<Vec3> = piece.to_mesh().corners().flatten().collect();
        let normal = |face: &[Vec3]| [(face[1] - face[0]).cross(face[2] - face[0]).normalize_or(Vec3::Y); 3];
        let normals: Vec<Vec3> = corners.chunks(3).flat_map(normal).collect();
        let attributes = json!({ "POSITION": self.add_vectors(&corners), "NORMAL": self.add_vectors(&normals) });
        let paint = (paint, piece.water.is_some());
        let material = self.paints.iter().position(|&it| it == paint).unwrap_or_else(|| {
            self.paints.push(paint);
            self.paints.len() - 1
        });
        self.meshes.push(json!({ "primitives": [{ "attributes": attributes, "material": material }] }));
        let (name, mesh) = (name.replace('#', &self.nodes.len().to_string()), self.meshes.len() - 1);
        let (translation, rotation) = (piece.pose.position, piece.pose.rotation);
        self.nodes.push(
            json!({ "name": name, "mesh": mesh, "translation": translation, "rotation": rotation, "extras": extras }),
        );
    }

    fn add_part(&mut self, Part { piece, paint, collides }: &Part) {
        let marks = [
            ("clamber_ladder", piece.is_ladder),
            ("clamber_unclimbable", piece.allows == Allows::STAND),
            ("clamber_holds", piece.allows == Allows::EVERYTHING.without(Allows::CLIMB)),
            ("clamber_water", piece.water.is_some()),
        ];
        let marks = marks.into_iter().filter(|mark| mark.1).chain((!collides).then_some(("clamber_collides", false)));
        let name = if *collides && piece.water.is_none() { "piece#-col" } else { "piece#" };
        self.add_piece(name, piece, *paint, Value::from_iter(marks));
    }

    fn into_glb(self) -> serde_json::Result<Vec<u8>> {
        let material = |&(paint, is_water): &(Paint, bool)| {
            let [r, g, b] = paint.map(|byte| (f32::from(byte) / 255.0).powf(2.2));
            let (alpha, mode, roughness) = if is_water { (WATER_OPACITY, "BLEND", 0.3) } else { (1.0, "OPAQUE", 1.0) };
            let look =
                json!({ "baseColorFactor": [r, g, b, alpha], "metallicFactor": 0, "roughnessFactor": roughness });
            json!({ "pbrMetallicRoughness": look, "alphaMode": mode })
        };
        let length = 4 * self.floats.len();
        let mut text = serde_json::to_vec(&json!({
            "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "name": "Town", "nodes": Vec::from_iter(0..self.nodes.len()) }],
            "nodes": self.nodes, "meshes": self.meshes, "materials": Vec::from_iter(self.paints.iter().map(material)),
            "accessors": self.accessors, "bufferViews": [{ "buffer": 0, "byteLength": length, "byteStride": 12 }],
            "buffers": [{ "byteLength": length }],
        }))?;
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let bytes: Vec<u8> = self.floats.iter().flat_map(|float| float.to_le_bytes()).collect();
        let chunks = [&word(text.len())[..], b"JSON", &text, &word(length), b"BIN\0", &bytes].concat();
        Ok([&b"glTF"[..], &word(2), &word(12 + chunks.len()), &chunks].concat())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: write_town FILE.glb")?;
    let mut document = Document::default();
    showcase::parts().iter().for_each(|part| document.add_part(part));
    for prop in showcase::props() {
        let extras = json!({ "clamber_collides": false, "mass": prop.mass, "hinged": prop.is_hinged });
        document.add_piece("prop#", &Piece::new(Shape::Box(prop.half_extents), prop.pose), prop.paint, extras);
    }
    for (index, it) in showcase::stations().iter().enumerate() {
        let extras = json!({ "title": it.title, "hint": it.hint, "goal": it.goal });
        document.nodes.push(json!({ "name": format!("station{index}"), "translation": it.start, "extras": extras }));
    }
    let (hook, length) = showcase::ROPE;
    document.nodes.push(json!({ "name": "rope", "translation": hook, "extras": { "length": length } }));
    Ok(std::fs::write(path, document.into_glb()?)?)
}
