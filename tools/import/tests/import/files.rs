//! Reading BVH and glTF files, both valid and broken.

use base64::Engine;
use clamber::reexports::glam::EulerRot;
use clamber_import::{Asset, ImportError};
use serde_json::json;
use std::fmt::Write;
use testbed::assert_near;
use testbed::walker::{LEG, PLAIN, bake};

fn load(name: &str, bytes: impl AsRef<[u8]>) -> Result<Asset, ImportError> {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, bytes).unwrap();
    Asset::load(path)
}

fn walker() -> Asset {
    PLAIN.asset(PLAIN.loops().into_iter().skip(1).take(1))
}

fn assert_is_the_walk(asset: &Asset) {
    let report = &bake(asset).reports[0];
    assert!(report.loops && report.name.to_lowercase().starts_with("walk"), "{report}");
    assert_near!(report.speed * LEG, 1.2, 0.01);
}

fn bvh(asset: &Asset) -> String {
    fn joint(asset: &Asset, node: usize, text: &mut String, order: &mut Vec<usize>) {
        let ([x, y, z], name) = (asset.nodes[node].rest.translation.to_array(), &asset.nodes[node].name);
        let channels = "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation";
        writeln!(text, "{} my {name}\n{{\nOFFSET {x} {y} {z}\n{channels}", if node == 0 { "ROOT" } else { "JOINT" })
            .unwrap();
        order.push(node);
        (0..asset.nodes.len())
            .filter(|&child| asset.nodes[child].parent == Some(node))
            .for_each(|child| joint(asset, child, text, order));
        text.push_str("}\n");
    }
    let (mut text, mut order, frames) = ("HIERARCHY\n".to_owned(), Vec::new(), &asset.clips[0].frames);
    joint(asset, 0, &mut text, &mut order);
    writeln!(text, "MOTION\nFrames: {}\nFrame Time: 0.0166667", frames.len()).unwrap();
    for frame in frames {
        for &node in &order {
            let ([x, y, z], angles) =
                (frame[node].translation.to_array(), frame[node].rotation.to_euler(EulerRot::ZXY));
            let [a, b, c] = <[f32; 3]>::from(angles).map(f32::to_degrees);
            write!(text, "{x} {y} {z} {a} {b} {c} ").unwrap();
        }
        text.push('\n');
    }
    text
}

#[test]
fn a_bvh_file_reads_as_any_editor_saves_it() {
    let text = bvh(&walker());
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        text.as_bytes(),
        windows.as_bytes(),
        &wide,
        text.replace(": ", ":").replace(' ', "\t").replace('\n', "\r").as_bytes(),
    ] {
        assert_is_the_walk(&load("Walk.BVH", bytes).unwrap());
    }
}

#[test]
fn a_bad_bvh_file_is_refused_with_its_cause() {
    let text = bvh(&walker());
    let cases = [
        (text[..text.len() / 2].to_owned(), "it ends where a frame's next number"),
        (text.replace("Frames: 61", "Frames: 60"), "the end, after 60 frames"),
        (text.replace("Frames: 61", "Frames: 999999999"), "at most 3600"),
        (text.replacen("0.92", "0,92", 1).replacen("0.9199", "0,9199", 1), "line 8: expected a number"),
        (text.replace("0.0166667", "-1"), "a frame time above zero"),
        (String::new(), "HIERARCHY"),
    ];
    for (text, cause) in cases {
        let message = load("bad.bvh", text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(load("walk.blend", text).unwrap_err().to_string().contains("gltf, glb"));
}

/// The JSON, and the buffer that it describes.
fn gltf(asset: &Asset) -> (serde_json::Value, Vec<u8>) {
    let (frames, mut floats, mut accessors) = (&asset.clips[0].frames, Vec::<f32>::new(), Vec::new());
    let mut add = |kind: &str, values: Vec<f32>| {
        accessors.push(json!({"bufferView": 0, "byteOffset": 4 * floats.len(), "componentType": 5126, "count": frames.len(), "type": kind}));
        floats.extend(values);
        accessors.len() - 1
    };
    let times = add("SCALAR", (0..frames.len()).map(|frame| 2.0 + frame as f32 / 60.0).collect());
    let (mut nodes, mut samplers, mut channels) = (Vec::new(), Vec::new(), Vec::new());
    for (index, node) in asset.nodes.iter().enumerate() {
        let children: Vec<usize> =
            (0..asset.nodes.len()).filter(|&child| asset.nodes[child].parent == Some(index)).collect();
        nodes.push(json!({"name": node.name, "translation": node.rest.translation, "rotation": node.rest.rotation, "children": children}));
        let moves = add("VEC3", frames.iter().flat_map(|frame| frame[index].translation.to_array()).collect());
        let turns = add("VEC4", frames.iter().flat_map(|frame| frame[index].rotation.to_array()).collect());
        for (path, output) in [("translation", moves), ("rotation", turns)] {
            channels.push(json!({"sampler": samplers.len(), "target": {"node": index, "path": path}}));
            samplers.push(json!({"input": times, "output": output}));
        }
    }
    let root = json!({
        "asset": {"version": "2.0"}, "extensionsRequired": ["KHR_draco_mesh_compression"], "nodes": nodes, "accessors": accessors,
        "animations": [{"name": "mixamo.com", "samplers": samplers, "channels": channels}],
        "bufferViews": [{"buffer": 0, "byteLength": 4 * floats.len()}], "buffers": [{"byteLength": 4 * floats.len()}],
    });
    (root, floats.into_iter().flat_map(f32::to_le_bytes).collect())
}

#[test]
fn a_gltf_file_reads_with_its_buffer_inside_or_beside_it() {
    let (mut root, buffer) = gltf(&walker());
    // Only writes the buffer beside the glTF file.
    load("my clips.bin", &buffer).unwrap_err();
    for uri in [
        "my%20clips.bin".to_owned(),
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&buffer)),
    ] {
        root["buffers"][0]["uri"] = uri.into();
        assert_is_the_walk(&load("Walking.gltf", format!("\u{feff}{root}")).unwrap());
    }
    root["buffers"][0]["uri"] = "lost.bin".into();
    assert!(load("lost.gltf", root.to_string()).unwrap_err().to_string().contains("its buffer `lost.bin`"));
}

#[test]
fn a_gltf_file_with_any_number_wrong_never_panics() {
    fn numbers<'a>(value: &'a mut serde_json::Value, all: &mut Vec<&'a mut serde_json::Value>) {
        match value {
            serde_json::Value::Array(items) => items.iter_mut().take(3).for_each(|item| numbers(item, all)),
            serde_json::Value::Object(fields) => fields.values_mut().for_each(|field| numbers(field, all)),
            number if number.is_u64() => all.push(number),
            _ => {}
        }
    }
    let (mut root, buffer) = gltf(&PLAIN.asset([PLAIN.clip("", 0.05, |_| testbed::walker::STANDING)]));
    root["buffers"][0]["uri"] = format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(buffer)).into();
    let (mut all, mut refused) = (Vec::new(), 0);
    numbers(&mut root, &mut all);
    for (index, wrong) in (0..all.len()).flat_map(|index| [0, 1, 5121, u32::MAX].map(|wrong| (index, wrong))) {
        let (mut changed, mut all) = (root.clone(), Vec::new());
        numbers(&mut changed, &mut all);
        *all[index] = wrong.into();
        refused += u32::from(load("wrong.gltf", changed.to_string()).is_err());
    }
    assert!(refused > 50, "{refused}");
    assert!(load("short.glb", b"glTF\x02\0\0\0\x01\0\0\0").unwrap_err().to_string().contains("GLB"));
    assert!(load("short.fbx", b"Kaydara FBX Binary  \0").unwrap_err().to_string().contains("FBX"));
}
