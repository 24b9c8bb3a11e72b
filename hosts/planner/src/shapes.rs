//! parry's shapes as triangles.

use clamber::reexports::parry3d::shape::{Cuboid, Shape, TypedShape};
use clamber::reexports::parry3d::transformation::try_convex_hull;
use clamber::{Pose, Vec3};
use std::f32::consts::{PI, TAU};

/// The meridians of a curved shape's hull. On a ball 10 m across they are off by a voxel's height.
const MERIDIANS: u8 = 32;

/// Visits each triangle of `shape` at `pose`. A half-space has none.
pub(crate) fn triangulate(shape: &dyn Shape, pose: Pose, visit: &mut dyn FnMut([Vec3; 3])) {
    let mut mesh = |(vertices, triangles): (Vec<Vec3>, Vec<[u32; 3]>)| {
        for triangle in triangles {
            visit(triangle.map(|index| pose.transform_point(vertices[index as usize])));
        }
    };
    match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => mesh(cuboid.to_trimesh()),
        TypedShape::ConvexPolyhedron(hull) => mesh(hull.to_trimesh()),
        TypedShape::HeightField(field) => mesh(field.to_trimesh()),
        TypedShape::Voxels(voxels) => mesh(voxels.to_trimesh()),
        TypedShape::TriMesh(source) => mesh((source.vertices().to_vec(), source.indices().to_vec())),
        TypedShape::Triangle(triangle) => mesh((triangle.vertices().to_vec(), vec![[0, 1, 2]])),
        TypedShape::Compound(compound) => {
            for (local, part) in compound.shapes() {
                triangulate(&**part, pose * Pose::new(local.translation, local.rotation), visit);
            }
        }
        TypedShape::HalfSpace(_) | TypedShape::Polyline(_) | TypedShape::Segment(_) => {}
        _ => match shape.as_support_map() {
            Some(convex) => {
                let outline: Vec<Vec3> = directions().map(|direction| convex.local_support_point(direction)).collect();
                mesh(try_convex_hull(&outline).unwrap_or_default());
            }
            // A custom shape with no support map falls back to its bounding box.
            None => {
                let bounds = shape.compute_local_aabb();
                triangulate(&Cuboid::new(bounds.half_extents()), pose * Pose::at(bounds.center()), visit);
            }
        },
    }
}

fn directions() -> impl Iterator<Item = Vec3> {
    (0..MERIDIANS / 2).flat_map(|parallel| {
        let (across, along) = ((f32::from(parallel) + 0.5) * PI / f32::from(MERIDIANS / 2)).sin_cos();
        (0..MERIDIANS).map(move |meridian| {
            let (sine, cosine) = (f32::from(meridian) * TAU / f32::from(MERIDIANS)).sin_cos();
            Vec3::new(across * cosine, along, across * sine)
        })
    })
}
