//! Godot's collision shapes as parry's, for the core's exact casts.

use crate::convert::{ToCore, number};
use clamber::reexports::glam::Mat3;
use clamber::reexports::parry3d::bounding_volume::Aabb;
use clamber::reexports::parry3d::shape::SharedShape;
use clamber::{Pose, Quat, Vec3};
use godot::classes::physics_server_3d::ShapeType;
use godot::classes::{CollisionObject3D, ConcavePolygonShape3D, Engine, PhysicsServer3D};
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

/// How many physics frames a shape is kept after its last use. A character that comes back later builds it again.
const KEPT_FRAMES: u64 = 3600;
/// Two stretches this near are the same but for rounding, as a share of their size.
const SAME_STRETCH: f32 = 4e-6;
/// How many stretches of one shape are kept. A body whose scale is animated has a new one each frame.
const KEPT_STRETCHES: usize = 256;
/// A `WorldBoundaryShape3D` becomes a slab of this half width. It is the size that Jolt gives one.
const BOUNDARY: f32 = 1000.0;

/// One shape of a body or an area, where it is.
#[derive(Clone, Debug)]
pub struct Placed {
    pub shape: SharedShape,
    pub pose: Pose,
    pub bounds: Aabb,
}

/// What was built from one of Godot's shapes, for each stretch (scale, shear and mirroring) that it was met with.
struct Built {
    data: Variant,
    checked: u64,
    stretched: Vec<(Mat3, Option<(SharedShape, Pose)>)>,
}

thread_local! {
    static BUILT: RefCell<HashMap<Rid, Built>> = RefCell::default();
}

/// The engine's shape at `transform`. `owner` and `index` lead to its resource, if it has one.
pub fn place(
    shape: Rid,
    transform: Transform3D,
    owner: Option<&Gd<CollisionObject3D>>,
    index: i32,
) -> Option<Rc<Placed>> {
    let (pose, frame) = (transform.core(), Engine::singleton().get_physics_frames());
    let stretch = Mat3::from_quat(pose.rotation.conjugate()) * transform.basis.core();
    let is_near = |other: Mat3| other.abs_diff_eq(stretch, SAME_STRETCH * stretch.y_axis.length());
    let stretch = if is_near(Mat3::IDENTITY) { Mat3::IDENTITY } else { stretch };
    let (shape, local) = BUILT.with_borrow_mut(|all| {
        let built =
            all.entry(shape).or_insert(Built { data: Variant::nil(), checked: u64::MAX, stretched: Vec::new() });
        // Nothing tells of a change in a shape, so it is looked at once a frame.
        if std::mem::replace(&mut built.checked, frame) != frame {
            let data = data_of(shape, owner, index);
            if !is_same(&data, &built.data) || built.stretched.len() > KEPT_STRETCHES {
                built.stretched.clear();
            }
            built.data = data;
        }
        if let Some((_, known)) = built.stretched.iter().find(|(other, _)| is_near(*other)) {
            return known.clone();
        }
        let new = build(PhysicsServer3D::singleton().shape_get_type(shape), &built.data, stretch);
        built.stretched.push((stretch, new.clone()));
        new
    })?;
    let pose = pose * local;
    let bounds = shape.compute_aabb(&clamber::reexports::parry3d::math::Pose::from_parts(pose.position, pose.rotation));
    Some(Rc::new(Placed { shape, pose, bounds }))
}

pub fn drop_unused_shapes() {
    thread_local!(static SWEPT: std::cell::Cell<u64> = const { std::cell::Cell::new(0) });
    let frame = Engine::singleton().get_physics_frames();
    if frame >= SWEPT.get() + KEPT_FRAMES {
        BUILT.with_borrow_mut(|all| all.retain(|_, built| built.checked >= SWEPT.get()));
        SWEPT.set(frame);
    }
}

/// They hold Godot's arrays, which must go before Godot does.
pub fn forget_shapes() {
    BUILT.take();
}

/// A mesh gives its faces alone. Godot Physics copies them to answer, where the resource shares its own.
fn data_of(shape: Rid, owner: Option<&Gd<CollisionObject3D>>, index: i32) -> Variant {
    let server = PhysicsServer3D::singleton();
    if server.shape_get_type(shape) != ShapeType::CONCAVE_POLYGON {
        return server.shape_get_data(shape);
    }
    let resource = owner.and_then(|owner| {
        let group = group_of(owner, index)?;
        let mut shapes =
            (0..owner.shape_owner_get_shape_count(group)).filter_map(|at| owner.shape_owner_get_shape(group, at));
        shapes.find(|resource| resource.get_rid() == shape)?.try_cast::<ConcavePolygonShape3D>().ok()
    });
    let from_server = || server.shape_get_data(shape).try_to::<VarDictionary>().ok()?.get("faces");
    resource.map(|mesh| mesh.get_faces().to_variant()).or_else(from_server).unwrap_or_default()
}

/// The shape owner that a node keeps a shape in. One that was added through the server has none.
pub fn group_of(owner: &Gd<CollisionObject3D>, index: i32) -> Option<u32> {
    (!owner.get_shape_owners().is_empty()).then(|| owner.shape_find_owner(index))
}

/// Packed arrays are copied on write, so one that still shares its memory is unchanged, however long it is.
fn is_same(one: &Variant, other: &Variant) -> bool {
    fn is_shared<T: godot::meta::PackedElement>(one: &Variant, other: &Variant) -> bool
    where
        PackedArray<T>: FromGodot,
    {
        let memory = |array: &Variant| Some(array.try_to::<PackedArray<T>>().ok()?.as_slice().as_ptr_range());
        memory(one).is_some_and(|range| Some(range) == memory(other))
    }
    match (one.get_type(), other.get_type()) {
        (VariantType::PACKED_VECTOR3_ARRAY, _) => is_shared::<Vector3>(one, other) || one == other,
        (VariantType::PACKED_FLOAT32_ARRAY, _) => is_shared::<f32>(one, other) || one == other,
        (VariantType::DICTIONARY, VariantType::DICTIONARY) => {
            let [one, other] = [one, other].map(Variant::to::<VarDictionary>);
            one.iter_shared().all(|(key, value)| is_same(&value, &other.get_or_nil(&key)))
        }
        _ => one == other,
    }
}

/// The shape, and its pose in the collider's space. Round shapes take a stretch as Jolt does, evenly about their axis.
fn build(kind: ShapeType, data: &Variant, stretch: Mat3) -> Option<(SharedShape, Pose)> {
    let scale = Vec3::from([stretch.x_axis, stretch.y_axis, stretch.z_axis].map(Vec3::length));
    let points = || -> Option<Vec<Vec3>> {
        let points = data.try_to::<PackedVector3Array>().ok()?;
        Some(points.as_slice().iter().map(|point| stretch * point.core()).collect())
    };
    let field = |name: &str| data.try_to::<VarDictionary>().ok()?.get(name);
    let round =
        || Some((number(&field("radius")?)? * scale.x.midpoint(scale.z), 0.5 * number(&field("height")?)? * scale.y));
    let shape = match kind {
        ShapeType::BOX => {
            let half = data.try_to::<Vector3>().ok()?.core() * scale;
            SharedShape::cuboid(half.x, half.y, half.z)
        }
        ShapeType::SPHERE => SharedShape::ball(number(data)? * scale.element_sum() / 3.0),
        ShapeType::CAPSULE => round().map(|(radius, half)| SharedShape::capsule_y((half - radius).max(0.0), radius))?,
        ShapeType::CYLINDER => round().map(|(radius, half)| SharedShape::cylinder(half, radius))?,
        ShapeType::CONVEX_POLYGON => hull(points()?)?,
        ShapeType::CONCAVE_POLYGON => {
            let corners = points()?;
            let triangles =
                (0..corners.len() as u32 / 3).map(|face| [0, 1, 2].map(|corner| 3 * face + corner)).collect();
            mesh(corners, triangles)?
        }
        ShapeType::HEIGHTMAP => {
            let [width, depth] = [field("width")?, field("depth")?].map(|count| count.try_to::<u32>().unwrap_or(0));
            height_map(field("heights")?.try_to::<PackedFloat32Array>().ok()?.as_slice(), [width, depth], stretch)?
        }
        ShapeType::WORLD_BOUNDARY => {
            let plane = data.try_to::<Plane>().ok()?;
            let normal = plane.normal.core().try_normalize()?;
            let pose = Pose::new(normal * (plane.d - 1.0), Quat::from_rotation_arc(Vec3::Y, normal));
            return Some((SharedShape::cuboid(BOUNDARY, 1.0, BOUNDARY), pose));
        }
        _ => return None,
    };
    Some((shape, Pose::IDENTITY))
}

fn hull(points: Vec<Vec3>) -> Option<SharedShape> {
    SharedShape::convex_hull(&points).filter(|_| points.iter().all(|point| point.is_finite()))
}

/// A face with a corner that is not finite is a hole.
fn mesh(corners: Vec<Vec3>, mut triangles: Vec<[u32; 3]>) -> Option<SharedShape> {
    triangles.retain(|triangle| triangle.iter().all(|&corner| corners[corner as usize].is_finite()));
    let corners = corners.into_iter().map(|corner| if corner.is_finite() { corner } else { Vec3::ZERO }).collect();
    SharedShape::trimesh(corners, triangles).ok()
}

/// Godot splits each cell from its +X corner to its +Z corner.
fn height_map(heights: &[f32], [width, depth]: [u32; 2], stretch: Mat3) -> Option<SharedShape> {
    if width < 2 || depth < 2 || heights.len() != width as usize * depth as usize {
        return None;
    }
    let middle = 0.5 * Vec3::new((width - 1) as f32, 0.0, (depth - 1) as f32);
    let corner =
        |at: u32| stretch * (Vec3::new((at % width) as f32, heights[at as usize], (at / width) as f32) - middle);
    let cells = (0..depth - 1).flat_map(|z| (0..width - 1).map(move |x| z * width + x));
    let halves = |at: u32| [[at, at + width, at + 1], [at + 1, at + width, at + width + 1]];
    mesh((0..width * depth).map(corner).collect(), cells.flat_map(halves).collect())
}
