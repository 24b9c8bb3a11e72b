//! The skinned triangles of a glTF model, for rendering a preview.

use super::file::read_file;
use super::gltf::{FLOATS, is_readable, open, split};
use clamber::reexports::glam::{Affine3A, Mat4, Vec3};
use gltf::accessor::DataType::{F32, U8, U16, U32};
use gltf::accessor::Dimensions;
use gltf::json::validation::Checked;
use gltf::mesh::{Mode, Semantic};
use std::path::Path;

/// More would take too long to draw.
const MAX_TRIANGLES: usize = 1_000_000;

/// Up to four influences: (node, weight, position in the node's space).
type Vertex = [(usize, f32, Vec3); 4];

/// A model's meshes, on the nodes of the [`Asset`](crate::Asset) that the same file gives.
#[derive(Clone, Debug)]
pub struct Skin(Vec<[Vertex; 3]>);

impl Skin {
    /// Loads a file's meshes. `None` if it is not glTF, has no mesh, or has one that is compressed or over a million
    /// triangles.
    pub fn load(path: impl AsRef<Path>) -> Option<Self> {
        let (mut root, blob) = split(&read_file(path.as_ref()).ok()?).ok()?;
        (root.materials, root.textures, root.images, root.animations, root.extensions_required) = Default::default();
        let accessors = root.accessors.len();
        for primitive in root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
            primitive.material = None;
            // The crate's validation reads the positions' accessor unchecked.
            primitive.attributes.get(&Checked::Valid(Semantic::Positions)).filter(|it| it.value() < accessors)?;
        }
        let (document, buffers) = open(root, blob, path.as_ref().parent()?).ok()?;
        let mut triangles = Vec::new();
        for (node, mesh) in document.nodes().filter_map(|node| node.mesh().map(|mesh| (node, mesh))) {
            for primitive in mesh.primitives().filter(|primitive| primitive.mode() == Mode::Triangles) {
                triangles.extend(read(&node, &primitive, &buffers, MAX_TRIANGLES - triangles.len())?);
            }
        }
        (!triangles.is_empty()).then_some(Self(triangles))
    }

    /// Each triangle's corners by linear blend skinning, and the node with the most weight on its first corner.
    pub fn posed<'a>(&'a self, nodes: &'a [Affine3A]) -> impl Iterator<Item = ([Vec3; 3], usize)> + 'a {
        let weighted =
            |&(node, weight, place): &(usize, f32, Vec3)| Some(nodes.get(node)?.transform_point3(place) * weight);
        self.0.iter().map(move |corners| {
            let heaviest = corners[0].iter().max_by(|one, other| one.1.total_cmp(&other.1)).map_or(0, |it| it.0);
            (corners.each_ref().map(|vertex| vertex.iter().filter_map(weighted).sum()), heaviest)
        })
    }
}

fn read(node: &gltf::Node, primitive: &gltf::Primitive, buffers: &[Vec<u8>], room: usize) -> Option<Vec<[Vertex; 3]>> {
    let check = |accessor: Option<gltf::Accessor>, shape, types: &[_]| {
        accessor.is_none_or(|it| is_readable(&it, buffers, shape, types) && it.count() <= 3 * room).then_some(())
    };
    check(primitive.get(&Semantic::Positions), Dimensions::Vec3, FLOATS)?;
    check(primitive.get(&Semantic::Joints(0)), Dimensions::Vec4, &[U8, U16])?;
    check(primitive.get(&Semantic::Weights(0)), Dimensions::Vec4, &[F32, U8, U16])?;
    check(primitive.indices(), Dimensions::Scalar, &[U8, U16, U32])?;
    check(node.skin().and_then(|skin| skin.inverse_bind_matrices()), Dimensions::Mat4, FLOATS)?;

    let data = |buffer: gltf::Buffer| buffers.get(buffer.index()).map(Vec::as_slice);
    let (reader, own) = (primitive.reader(data), node.index());
    let positions = reader.read_positions()?.map(Vec3::from);
    let vertices: Vec<Vertex> = match node.skin() {
        Some(skin) => {
            let binds = skin.reader(data).read_inverse_bind_matrices()?.map(|it| Mat4::from_cols_array_2d(&it));
            let joints: Vec<(usize, Mat4)> = skin.joints().map(|joint| joint.index()).zip(binds).collect();
            let influences = reader.read_joints(0)?.into_u16().zip(reader.read_weights(0)?.into_f32());
            let vertex = |(position, (indices, weights)): (Vec3, ([u16; 4], [f32; 4]))| {
                let joints =
                    indices.map(|index| joints.get(usize::from(index)).copied().unwrap_or((own, Mat4::IDENTITY)));
                [0, 1, 2, 3].map(|at| (joints[at].0, weights[at], (joints[at].1 * position.extend(1.0)).truncate()))
            };
            positions.zip(influences).map(vertex).collect()
        }
        None => positions.map(|position| [(own, 0.25, position); 4]).collect(),
    };
    let corners: Vec<Vertex> = match reader.read_indices() {
        Some(indices) => {
            indices.into_u32().map(|index| vertices.get(index as usize).copied()).collect::<Option<_>>()?
        }
        None => vertices,
    };
    Some(corners.as_chunks().0.to_vec())
}
