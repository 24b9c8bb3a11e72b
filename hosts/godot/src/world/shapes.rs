//! Godot's collision shapes as parry's, for the core's exact casts.

use super::builder::LazyShape;
use super::placed::PlacedShape;
use crate::convert::{ToCore, number};
use clamber::parry::convex_hull;
use clamber::reexports::glam::Mat3;
use clamber::reexports::parry3d::shape::SharedShape;
use clamber::{Pose, Vec3};
use godot::classes::physics_server_3d::ShapeType;
use godot::classes::{ConcavePolygonShape3D, Engine, HeightMapShape3D, PhysicsServer3D, Shape3D};
use godot::prelude::*;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

/// The relative tolerance within which two stretch matrices are equal.
const STRETCH_TOLERANCE: f32 = 4e-6;
/// How many stretched copies of one shape are cached. A body whose scale is animated needs a new one each frame.
const KEPT_STRETCHES: usize = 256;
/// The core takes no greater length, in metres.
pub const MAX_EXTENT: f32 = 1e9;
/// A mesh with this many triangles takes about a millisecond to build.
const LARGE_MESH_TRIANGLES: usize = 2048;

/// The parry shapes built from one of Godot's, one for each stretch that it is used with. A stretch is the non-rigid
/// part of a basis: scale, shear and mirroring.
struct CachedShape {
    data: Variant,
    is_one_sided: bool,
    /// Changes whenever the data or the sidedness does.
    revision: u64,
    /// The physics frames in which its data was last read, and in which it was last used.
    last_checked: u64,
    last_used: u64,
    stretched: Vec<(Mat3, Option<(LazyShape, Pose)>)>,
}

thread_local! {
    static CACHE: RefCell<BTreeMap<Rid, CachedShape>> = RefCell::default();
    static REVISIONS: Cell<u64> = const { Cell::new(0) };
}

/// The shape at `transform`. `None` if that is singular, not finite or out of range, as when a solver blows up.
pub fn place(
    shape: Rid,
    transform: Transform3D,
    resource: impl FnOnce() -> Option<Gd<Shape3D>>,
) -> Option<PlacedShape> {
    let stretch = stretch_of(transform)?;
    with_cached(shape, resource, |cached| {
        let (lazy, local) = cached.stretched(shape, stretch)?;
        let (shape, pose) = (lazy.get().filter(has_valid_size)?, transform.core() * local);
        (pose.position.length() < 0.5 * MAX_EXTENT).then(|| PlacedShape::new(shape, pose, cached.is_one_sided))
    })
}

pub fn revision_of(shape: Rid, resource: impl FnOnce() -> Option<Gd<Shape3D>>) -> u64 {
    with_cached(shape, resource, |cached| cached.revision)
}

/// Starts building a large mesh or height map before a character comes near it, and keeps it from being evicted.
pub fn prepare(shape: Rid, transform: Transform3D, resource: impl FnOnce() -> Option<Gd<Shape3D>>) -> Option<()> {
    let frame = Engine::singleton().get_physics_frames();
    if CACHE.with_borrow_mut(|all| all.get_mut(&shape).map(|cached| cached.last_used = frame)).is_some() {
        return None;
    }
    let resource = resource()?;
    let triangles = match resource.clone().try_cast::<ConcavePolygonShape3D>() {
        Ok(mesh) => mesh.get_faces().len() / 3,
        Err(other) => 2 * other.try_cast::<HeightMapShape3D>().ok()?.get_map_data().len(),
    };
    let stretch = stretch_of(transform).filter(|_| triangles >= LARGE_MESH_TRIANGLES)?;
    with_cached(shape, || Some(resource), |cached| cached.stretched(shape, stretch)).map(|(lazy, _)| lazy.build_ahead())
}

fn stretch_of(transform: Transform3D) -> Option<Mat3> {
    (transform.is_finite() && transform.basis.core().determinant().is_normal()).then_some(())?;
    let stretch = Mat3::from_quat(transform.core().rotation.conjugate()) * transform.basis.core();
    Some(if is_same_stretch(Mat3::IDENTITY, stretch) { Mat3::IDENTITY } else { stretch })
}

fn is_same_stretch(one: Mat3, other: Mat3) -> bool {
    one.abs_diff_eq(other, STRETCH_TOLERANCE * other.y_axis.length())
}

fn with_cached<T>(
    shape: Rid,
    resource: impl FnOnce() -> Option<Gd<Shape3D>>,
    work: impl FnOnce(&mut CachedShape) -> T,
) -> T {
    let frame = Engine::singleton().get_physics_frames();
    CACHE.with_borrow_mut(|all| {
        let cached = all.entry(shape).or_insert_with(|| CachedShape {
            data: Variant::nil(),
            is_one_sided: false,
            revision: 0,
            last_checked: u64::MAX,
            last_used: frame,
            stretched: Vec::new(),
        });
        // Godot does not signal changes to a shape, so poll once a frame.
        if std::mem::replace(&mut cached.last_checked, frame) != frame {
            let (data, is_one_sided) = data_of(shape, resource).unwrap_or_default();
            let has_changed = !is_same(&data, &cached.data);
            if has_changed || cached.stretched.len() > KEPT_STRETCHES {
                cached.stretched.clear();
            }
            if has_changed || is_one_sided != cached.is_one_sided {
                cached.revision = REVISIONS.replace(REVISIONS.get() + 1) + 1;
            }
            (cached.data, cached.is_one_sided, cached.last_used) = (data, is_one_sided, frame);
        }
        work(cached)
    })
}

impl CachedShape {
    fn stretched(&mut self, shape: Rid, stretch: Mat3) -> Option<(LazyShape, Pose)> {
        let known = self.stretched.iter().find(|(other, _)| is_same_stretch(*other, stretch));
        known.map(|(_, known)| known.clone()).unwrap_or_else(|| {
            let new = build(PhysicsServer3D::singleton().shape_get_type(shape), &self.data, stretch);
            self.stretched.push((stretch, new.clone()));
            new
        })
    }
}

fn has_valid_size(shape: &SharedShape) -> bool {
    let is_sized = |extents: Vec3| extents.cmpge(Vec3::ZERO).all() && extents.cmplt(Vec3::splat(MAX_EXTENT)).all();
    shape.as_halfspace().is_some() || is_sized(shape.compute_local_aabb().extents())
}

pub fn forget_unused_since(frame: u64) {
    CACHE.with_borrow_mut(|all| all.retain(|_, cached| cached.last_used >= frame));
}

/// The shape's data, and whether it is a one-sided mesh. Faces come from the resource if possible: it shares its array,
/// whereas Godot Physics copies it.
fn data_of(shape: Rid, resource: impl FnOnce() -> Option<Gd<Shape3D>>) -> Option<(Variant, bool)> {
    let server = PhysicsServer3D::singleton();
    if server.shape_get_type(shape) != ShapeType::CONCAVE_POLYGON {
        return Some((server.shape_get_data(shape), false));
    }
    if let Some(mesh) = resource().and_then(|resource| resource.try_cast::<ConcavePolygonShape3D>().ok()) {
        return Some((mesh.get_faces().to_variant(), !mesh.is_backface_collision_enabled()));
    }
    let data = server.shape_get_data(shape).try_to::<VarDictionary>().ok()?;
    Some((data.get("faces")?, !data.get_or_nil("backface_collision").booleanize()))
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
            let [one, other] = [one, other].map(|data| data.try_to::<VarDictionary>().unwrap_or_default());
            one.iter_shared().all(|(key, value)| is_same(&value, &other.get_or_nil(&key)))
        }
        _ => one == other,
    }
}

/// The shape, and its pose in the collider's space. Round shapes are scaled as in Jolt, uniformly about their axis.
fn build(kind: ShapeType, data: &Variant, stretch: Mat3) -> Option<(LazyShape, Pose)> {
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
        ShapeType::CONVEX_POLYGON => convex_hull(&points()?)?,
        ShapeType::CONCAVE_POLYGON => {
            let corners = points()?;
            // A mirror would turn the faces inside out.
            let order = if stretch.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
            let triangles = (0..corners.len() as u32 / 3).map(move |face| order.map(|corner| 3 * face + corner));
            return Some((LazyShape::new(move || mesh(corners, triangles.collect())), Pose::IDENTITY));
        }
        ShapeType::HEIGHTMAP => {
            let [width, depth] = [field("width")?, field("depth")?].map(|count| count.try_to::<u32>().unwrap_or(0));
            let heights = field("heights")?.try_to::<PackedFloat32Array>().ok()?.to_vec();
            return Some((LazyShape::new(move || height_map(&heights, [width, depth], stretch)), Pose::IDENTITY));
        }
        ShapeType::WORLD_BOUNDARY => {
            let plane = data.try_to::<Plane>().ok()?;
            let (normal, length) = plane.normal.core().normalize_and_length();
            let point = stretch * normal * (plane.d / length);
            let normal = (stretch.inverse().transpose() * normal).try_normalize()?;
            return Some((LazyShape::new(move || Some(SharedShape::halfspace(normal))), Pose::at(point)));
        }
        _ => return None,
    };
    Some((LazyShape::new(move || Some(shape)), Pose::IDENTITY))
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
