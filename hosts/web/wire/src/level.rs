//! A world's static geometry, serialised for a route bake.

use crate::{Outcome, decode, encode};
use clamber::parry::{PieceInfo, convex_hull};
use clamber::reexports::parry3d::{math, shape::SharedShape, shape::TypedShape};
use clamber::{Allows, ParryWorld, Pose, Surface, SurfaceId, Vec3};

/// The shapes that the package can add.
#[derive(serde::Serialize, serde::Deserialize)]
enum Shape {
    /// Half extents, and the centre.
    Box([Vec3; 2]),
    Hull(Vec<Vec3>),
    Mesh(Vec<Vec3>, Vec<[u32; 3]>),
}

/// The inner tuple is the friction, the current if it is water, and whether it is a ladder.
type Piece = (SurfaceId, Shape, Surface, Allows, (f32, Option<Vec3>, bool));

fn shape_of(shape: &SharedShape) -> Shape {
    match shape.as_typed_shape() {
        TypedShape::TriMesh(mesh) => Shape::Mesh(mesh.vertices().into(), mesh.indices().into()),
        TypedShape::ConvexPolyhedron(hull) => Shape::Hull(hull.points().into()),
        _ => Shape::Box([shape.compute_local_aabb().half_extents(), shape.compute_local_aabb().center()]),
    }
}

pub fn write(world: &ParryWorld) -> Vec<u8> {
    let is_still = |it: &PieceInfo| [it.surface.linear_velocity, it.surface.angular_velocity] == [Vec3::ZERO; 2];
    let pieces = world.view().pieces().filter(|it| !it.is_loose && is_still(it));
    let pieces =
        pieces.map(|it| (it.id, shape_of(it.shape), it.surface, it.allows, (it.friction, it.water, it.is_ladder)));
    encode(&pieces.collect::<Vec<Piece>>())
}

pub fn read(bytes: &[u8]) -> Outcome<ParryWorld> {
    let mut world = ParryWorld::new();
    for (id, shape, surface, allows, (friction, water, is_ladder)) in decode::<Vec<Piece>>(bytes)? {
        let added = match shape {
            Shape::Box([half, Vec3::ZERO]) => world.add_box(half, Pose::IDENTITY),
            Shape::Box([half, center]) => {
                let part = (math::Pose::from_translation(center), SharedShape::cuboid(half.x, half.y, half.z));
                world.add(SharedShape::compound(vec![part]), Pose::IDENTITY)
            }
            Shape::Hull(points) => world.add(convex_hull(&points).ok_or("a hull has no volume")?, Pose::IDENTITY),
            Shape::Mesh(vertices, triangles) => world.add_mesh(vertices, triangles, Pose::IDENTITY),
        };
        world.set_id(added?, id)?;
        world.set_surface(id, surface).and(world.set_allows(id, allows)).and(world.set_friction(id, friction))?;
        world.set_water(id, water).and(world.set_ladder(id, is_ladder))?;
    }
    Ok(world)
}
