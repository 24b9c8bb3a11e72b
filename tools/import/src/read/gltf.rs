//! glTF and GLB, through the `gltf` crate.

use super::file::{MAX_FILE_SIZE, read_file};
use crate::asset::{
    Asset, MAX_SAMPLES, Node, SAMPLE_RATE, SampledClip, Transform, parents_first, sample_clip, world_matrices,
};
use crate::error::{ImportError, at_most, malformed};
use base64::Engine;
use clamber::reexports::glam::{BVec3, Mat4, Quat, Vec3, Vec4};
use gltf::accessor::{Accessor, DataType, Dimensions};
use gltf::animation::util::ReadOutputs;
use gltf::animation::{Animation, Channel, Interpolation, Property};
use gltf::json::{Root, mesh::Semantic, validation::Checked};
use gltf::{Document, Glb};
use std::path::Path;

/// Translation, rotation and scale.
const PROPERTIES: usize = 3;
pub(super) const FLOATS: &[DataType] = &[DataType::F32];

/// One property of one node over time. Vectors have a `w` of zero.
struct Curve {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    times: Vec<f32>,
    /// With a cubic spline, an in-tangent, a value and an out-tangent for each time.
    values: Vec<Vec4>,
}

pub(super) fn parse(bytes: &[u8], folder: &Path) -> Result<Asset, ImportError> {
    let (mut root, blob) = split(bytes)?;
    let boxes = skinned_boxes(&root);
    // Drop the rendering data: it is not needed, and may use any extension.
    (root.meshes, root.materials, root.textures, root.images, root.extensions_required) = Default::default();
    root.nodes.iter_mut().for_each(|node| node.mesh = None);
    for animation in &mut root.animations {
        let is_known = |channel: &gltf::json::animation::Channel| channel.target.path != Checked::Invalid;
        animation.channels.retain(|channel| is_known(channel) && channel.target.node.value() < root.nodes.len());
    }
    let (document, buffers) = open(root, blob, folder)?;
    // Channels may share their keys, so a small file can ask for any amount of work.
    let channels = || document.animations().flat_map(|animation| animation.channels());
    let keys = channels().fold(0, |keys: usize, channel| keys.saturating_add(channel.sampler().input().count()));
    at_most("the count of its keys", keys, PROPERTIES * MAX_SAMPLES)?;

    let mut nodes: Vec<Node> = document.nodes().map(|node| unparented(&node)).collect();
    for parent in document.nodes() {
        parent.children().for_each(|child| nodes[child.index()].parent = Some(parent.index()));
    }
    let world = world_matrices(&nodes, &parents_first(&nodes)?, |node| nodes[node].rest);
    let at_rest = |(skin, corner): (usize, Vec3)| {
        let skin = document.skins().nth(skin)?;
        skin.inverse_bind_matrices().filter(|matrices| is_readable(matrices, &buffers, Dimensions::Mat4, FLOATS))?;
        let inverse_bind = skin.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
        let inverse_bind = Mat4::from_cols_array_2d(&inverse_bind.read_inverse_bind_matrices()?.next()?);
        Some((world[skin.joints().next()?.index()] * inverse_bind * corner.extend(1.0)).truncate())
    };
    let (skin_bounds, mut samples) = (boxes.into_iter().filter_map(at_rest).collect(), 0);
    let clips = document.animations().map(|animation| clip(&animation, &nodes, &buffers, &mut samples));
    Ok(Asset { clips: clips.collect::<Result<_, _>>()?, nodes, skin_bounds })
}

pub(super) fn open(root: Root, blob: Option<Vec<u8>>, folder: &Path) -> Result<(Document, Vec<Vec<u8>>), ImportError> {
    let document = Document::from_json(root).map_err(|error| malformed(format_args!("{:.200}", error.to_string())))?;
    let (mut buffers, mut size) = (Vec::new(), 0);
    for buffer in document.buffers() {
        buffers.push(load_buffer(&buffer, blob.as_deref(), folder)?);
        size += buffers[buffer.index()].len();
        at_most("the size of its buffers in bytes", size, MAX_FILE_SIZE)?;
    }
    Ok((document, buffers))
}

pub(super) fn split(bytes: &[u8]) -> Result<(Root, Option<Vec<u8>>), ImportError> {
    /// A GLB's header: its magic, its version and its whole length.
    const HEADER: usize = 12;
    let (json, blob) = match bytes.strip_prefix(b"glTF") {
        Some(rest) => {
            // The `gltf` crate subtracts the header's size from this length unchecked.
            let length = rest.get(4..8).and_then(|field| field.try_into().ok()).map_or(0, u32::from_le_bytes);
            let glb = (length as usize >= HEADER).then(|| Glb::from_slice(bytes).ok()).flatten();
            glb.map(|glb| (glb.json, glb.bin)).ok_or_else(|| malformed("it is not a whole GLB file of version 2"))?
        }
        None => (bytes.into(), None),
    };
    let root = Root::from_str(&encoding_rs::UTF_8.decode(&json).0);
    Ok((root.map_err(|error| malformed(format_args!("it is not glTF: {error}")))?, blob.map(Into::into)))
}

/// The corners of each skinned mesh's bounding box, with the index of its skin.
fn skinned_boxes(root: &Root) -> Vec<(usize, Vec3)> {
    let meshes = root.nodes.iter().filter_map(|node| Some((node.skin?.value(), root.get(node.mesh?)?)));
    let primitives = meshes.flat_map(|(skin, mesh)| mesh.primitives.iter().map(move |primitive| (skin, primitive)));
    let boxes = primitives.filter_map(|(skin, primitive)| {
        let positions = root.get(*primitive.attributes.get(&Checked::Valid(Semantic::Positions))?)?;
        let [min, max] = [&positions.min, &positions.max]
            .map(|bound| gltf::json::deserialize::from_value::<[f32; 3]>(bound.clone()?).ok().map(Vec3::from));
        let (min, max) = (min?, max?);
        Some(
            (0..8)
                .map(move |bits| (skin, Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), min, max))),
        )
    });
    boxes.flatten().collect()
}

fn load_buffer(buffer: &gltf::Buffer, blob: Option<&[u8]>, folder: &Path) -> Result<Vec<u8>, ImportError> {
    match buffer.source() {
        // A compressed file has a buffer with no data, which is reported only if a clip is in it.
        gltf::buffer::Source::Bin => Ok(blob.filter(|_| buffer.index() == 0).unwrap_or_default().to_vec()),
        gltf::buffer::Source::Uri(uri) => match uri.strip_prefix("data:").and_then(|uri| uri.split_once(";base64,")) {
            Some((_, data)) => base64::prelude::BASE64_STANDARD.decode(data).map_err(malformed),
            None => {
                let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
                read_file(&folder.join(&*name)).map_err(|error| malformed(format_args!("its buffer `{name}`: {error}")))
            }
        },
    }
}

fn unparented(node: &gltf::Node) -> Node {
    let (translation, rotation, scale) = node.transform().decomposed();
    let rest = Transform { scale: scale.into(), ..Transform::new(translation, Quat::from_array(rotation)) };
    Node { name: node.name().unwrap_or_default().into(), parent: None, rest }
}

fn clip(
    animation: &Animation,
    nodes: &[Node],
    buffers: &[Vec<u8>],
    samples: &mut usize,
) -> Result<SampledClip, ImportError> {
    let name = animation.name().unwrap_or_default();
    let unreadable = || {
        malformed(format_args!(
            "`{name}` has keys that are cut short, out of order or compressed: export it with no compression"
        ))
    };
    let channels = animation.channels().filter(|channel| channel.target().property() != Property::MorphTargetWeights);
    let curves = channels.map(|channel| Curve::read(&channel, buffers).ok_or_else(unreadable));
    let curves = curves.collect::<Result<Vec<_>, _>>()?;
    let times = || curves.iter().flat_map(|curve| curve.times.iter().copied());
    let start = times().reduce(f32::min).unwrap_or(0.0);
    let duration = times().fold(start, f32::max) - start;
    sample_clip(name, duration, SAMPLE_RATE, nodes.len().max(curves.len() / PROPERTIES), samples, |time| {
        let mut frame: Vec<Transform> = nodes.iter().map(|node| node.rest).collect();
        for curve in &curves {
            let (transform, value) = (&mut frame[curve.node], curve.at(start + time));
            match curve.property {
                Property::Translation => transform.translation = value.truncate(),
                Property::Rotation => transform.rotation = Quat::from_vec4(value),
                _ => transform.scale = value.truncate(),
            }
        }
        frame
    })
}

/// The crate's readers assume that an accessor is of the right type, and lies within its buffer.
pub(super) fn is_readable(accessor: &Accessor, buffers: &[Vec<u8>], shape: Dimensions, types: &[DataType]) -> bool {
    let is_within = |view: gltf::buffer::View| {
        let stride = view.stride().unwrap_or(accessor.size());
        let last = accessor.count().checked_sub(1).and_then(|last| last.checked_mul(stride));
        let end =
            last.map_or(usize::MAX, |last| last.saturating_add(accessor.offset()).saturating_add(accessor.size()));
        let room = buffers[view.buffer().index()].len().saturating_sub(view.offset());
        stride >= accessor.size() && end <= view.length() && view.length() <= room
    };
    types.contains(&accessor.data_type())
        && accessor.dimensions() == shape
        && accessor.sparse().is_none()
        && accessor.view().is_some_and(is_within)
}

impl Curve {
    fn read(channel: &Channel, buffers: &[Vec<u8>]) -> Option<Self> {
        let (sampler, property) = (channel.sampler(), channel.target().property());
        let rotations = [DataType::F32, DataType::I16, DataType::U16, DataType::I8, DataType::U8];
        let (shape, types) = if property == Property::Rotation {
            (Dimensions::Vec4, &rotations[..])
        } else {
            (Dimensions::Vec3, FLOATS)
        };
        let is_whole = is_readable(&sampler.input(), buffers, Dimensions::Scalar, FLOATS)
            && is_readable(&sampler.output(), buffers, shape, types);
        let reader = is_whole.then(|| channel.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice)))?;
        let values: Vec<Vec4> = match reader.read_outputs()? {
            ReadOutputs::Translations(all) | ReadOutputs::Scales(all) => {
                all.map(|it| Vec3::from(it).extend(0.0)).collect()
            }
            ReadOutputs::Rotations(all) => all.into_f32().map(Vec4::from).collect(),
            ReadOutputs::MorphTargetWeights(_) => return None,
        };
        let (times, interpolation): (Vec<f32>, _) = (reader.read_inputs()?.collect(), sampler.interpolation());
        let per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let is_valid =
            values.len() == per_key * times.len() && times.is_sorted() && times.iter().all(|time| time.is_finite());
        is_valid.then_some(Self { node: channel.target().node().index(), property, interpolation, times, values })
    }

    fn at(&self, time: f32) -> Vec4 {
        let after = self.times.partition_point(|&key| key <= time);
        let (from, to) = (after.saturating_sub(1), after.min(self.times.len() - 1));
        let span = self.times[to] - self.times[from];
        let (t, values) = (if span > 0.0 { (time - self.times[from]) / span } else { 0.0 }, &self.values);
        match self.interpolation {
            Interpolation::Step => values[from],
            Interpolation::Linear if self.property == Property::Rotation => {
                values[from].lerp(values[to] * values[from].dot(values[to]).signum(), t)
            }
            Interpolation::Linear => values[from].lerp(values[to], t),
            // A cubic Hermite curve.
            Interpolation::CubicSpline => {
                let tangents = values[3 * from + 2] * (1.0 - t) - values[3 * to] * t;
                values[3 * from + 1].lerp(values[3 * to + 1], t * t * (3.0 - 2.0 * t))
                    + tangents * (span * t * (1.0 - t))
            }
        }
    }
}
