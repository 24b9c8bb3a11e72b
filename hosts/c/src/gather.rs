//! The `gather` callback's types, and the cache of what it lists.

use crate::codes::{ClamberPurpose, ClamberShape};
use crate::memory::{SizedStruct, read};
use crate::status::CallbackError;
use crate::values::{ClamberPose, ClamberVec3, allows_from};
use clamber::gather::{Aabb, Primitive, Solid};
use clamber::{Nearby, Pose, Purpose, SurfaceId, Vec3};
use std::ffi::c_void;
use std::sync::atomic::{AtomicU32, Ordering};

/// An axis-aligned box.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberBounds {
    pub min: ClamberVec3,
    pub max: ClamberVec3,
}

/// Receives `count` triangles, as three corners each. Returns 0 to stop the listing.
pub type ClamberTakeTriangles =
    unsafe extern "C" fn(context: *mut c_void, corners: *const ClamberVec3, count: u32) -> u32;

/// One rigid shape that blocks the character. Each part of a compound is its own solid, with the same surface id.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberSolid {
    pub size: u32,
    /// A `ClamberShape`.
    pub shape: u32,
    pub surface: u64,
    pub pose: ClamberPose,
    /// `ClamberForbid` bits, and a tag, as in a hit.
    pub forbids: u32,
    pub tag: u32,
    /// `1 << purpose` for each `ClamberPurpose` whose casts ignore it.
    pub hidden_from: u32,
    /// A box's half extents. A capsule's end spheres are centred at plus and minus this, in local space.
    pub half_extents: ClamberVec3,
    pub radius: f32,
    /// The corners of a hull.
    pub points: *const ClamberVec3,
    pub point_count: u32,
    /// The world-space bounds, for the shape OTHER.
    pub bounds: ClamberBounds,
    /// A mesh's triangles are cached while its surface id and this number stay the same. With zero they are read again
    /// in every call.
    pub revision: u64,
    /// Passed to `triangles`.
    pub mesh: *const c_void,
    /// Calls `take` with the triangles that overlap `bounds`, all in the local space of `pose`. Extra ones do no harm.
    pub triangles: Option<
        unsafe extern "C" fn(
            mesh: *const c_void,
            bounds: *const ClamberBounds,
            take: ClamberTakeTriangles,
            context: *mut c_void,
        ),
    >,
}

// SAFETY: plain numbers and pointers, with `size` first.
unsafe impl SizedStruct for ClamberSolid {}

/// Receives a solid. The pointer need only be valid during the call.
pub type ClamberTakeSolid = unsafe extern "C" fn(context: *mut c_void, solid: *const ClamberSolid);

/// Calls `take` with each blocking solid that overlaps `bounds`. Extra ones do no harm.
pub type ClamberGatherer = Option<
    unsafe extern "C" fn(user: *mut c_void, bounds: *const ClamberBounds, take: ClamberTakeSolid, context: *mut c_void),
>;

/// A cache of the collision geometry round one character. Zero it before first use, and again to clear it. It is not
/// simulation state, and sharing it, even between threads, costs only speed.
#[repr(C)]
#[derive(Debug)]
pub struct ClamberNearby {
    pub words: [u64; 4096],
}

/// The start of a `ClamberNearby`. The cache follows at the next aligned address.
#[repr(C)]
struct Header {
    is_locked: AtomicU32,
    /// The address at which the cache was initialised. After a copy or a move it differs, and the cache is reset.
    address: usize,
}

const _: () = assert!(size_of::<Header>() + align_of::<Nearby>() + size_of::<Nearby>() <= size_of::<ClamberNearby>());

/// Exclusive access to a host's cache. Dropping it unlocks that.
pub(crate) struct NearbyGuard<'a> {
    is_locked: &'a AtomicU32,
    pub nearby: &'a mut Nearby,
}

impl NearbyGuard<'_> {
    /// A try-lock. `None` if `memory` is null, misaligned or already locked.
    pub unsafe fn try_lock(memory: *mut ClamberNearby) -> Option<Self> {
        let header = Some(memory.cast::<Header>()).filter(|header| !header.is_null() && header.is_aligned())?;
        // SAFETY: the memory is zeroed or as a guard left it, it has room for the header and the cache, and the flag
        // excludes any other guard.
        unsafe {
            let is_locked = &(*header).is_locked;
            is_locked.compare_exchange(0, 1, Ordering::Acquire, Ordering::Relaxed).ok()?;
            let cache =
                header.add(1).map_addr(|address| address.next_multiple_of(align_of::<Nearby>())).cast::<Nearby>();
            if (*header).address != cache.addr() {
                cache.write(Nearby::new());
                (*header).address = cache.addr();
            }
            Some(Self { is_locked, nearby: &mut *cache })
        }
    }
}

impl Drop for NearbyGuard<'_> {
    fn drop(&mut self) {
        self.is_locked.store(0, Ordering::Release);
    }
}

struct GatherContext<'a> {
    visit: &'a mut dyn FnMut(&Solid, Primitive),
    error: &'a CallbackError,
}

struct TrianglesContext<'a> {
    visit: &'a mut dyn FnMut([Vec3; 3]) -> bool,
    error: &'a CallbackError,
}

/// Calls the host's `gather`, and returns whether it has one.
pub(crate) unsafe fn gather(
    callback: ClamberGatherer,
    user: *mut c_void,
    bounds: Aabb,
    visit: &mut dyn FnMut(&Solid, Primitive),
    error: &CallbackError,
) -> bool {
    let (Some(callback), mut gathering) = (callback, GatherContext { visit, error }) else { return false };
    // SAFETY: the host's callback gets valid arguments, and passes the context back.
    unsafe { callback(user, &bounds.into(), take_solid, (&raw mut gathering).cast()) };
    true
}

unsafe extern "C" fn take_solid(context: *mut c_void, solid: *const ClamberSolid) {
    // SAFETY: it is the context that `gather` gave, and the host's pointer is null or to a solid.
    unsafe {
        let gathering = &mut *context.cast::<GatherContext>();
        gathering.error.catching(|| visit_solid(gathering, solid));
    }
}

unsafe fn visit_solid(gathering: &mut GatherContext, solid: *const ClamberSolid) {
    // SAFETY: `read` checks the solid's size.
    let Ok(given) = (unsafe { read("solid", solid) }) else {
        // SAFETY: a solid starts with its size.
        let size = if solid.is_null() { 0 } else { unsafe { solid.cast::<u32>().read_unaligned() } };
        return gathering.error.record("world.gather: solid.size", size);
    };
    let error = gathering.error;
    let triangles = |bounds: Aabb, visit: &mut dyn FnMut([Vec3; 3]) -> bool| {
        let mut context = TrianglesContext { visit, error };
        // SAFETY: the host's callback gets valid arguments, and passes the context back.
        given
            .triangles
            .inspect(|list| unsafe { list(given.mesh, &bounds.into(), take_triangles, (&raw mut context).cast()) });
    };
    let (half, pose) = (Vec3::from(given.half_extents), Pose::from(given.pose));
    if !(half.is_finite() && given.radius.is_finite() && pose.position.is_finite() && pose.rotation.is_finite()) {
        return gathering
            .error
            .record("world.gather: a size or a pose that is not finite, in a solid of shape", given.shape);
    }
    let point = |at: usize| {
        // SAFETY: the host has that many points.
        (at < given.point_count as usize).then(|| unsafe { given.points.add(at).read_unaligned() }.into())
    };
    let primitive = match given.shape {
        shape if shape == ClamberShape::Box as u32 => Primitive::Cuboid(half),
        shape if shape == ClamberShape::Capsule as u32 => Primitive::Capsule([-half, half], given.radius),
        shape if shape == ClamberShape::Hull as u32 && !given.points.is_null() => {
            Primitive::Hull { points: &point, normals: &|_| None }
        }
        shape if shape == ClamberShape::Mesh as u32 && given.triangles.is_some() => {
            Primitive::Mesh { revision: Some(given.revision).filter(|&it| it != 0), triangles: &triangles }
        }
        shape if shape == ClamberShape::Other as u32 => Primitive::Other(Aabb::new(given.bounds.min, given.bounds.max)),
        shape => return gathering.error.record("world.gather: solid.shape", shape),
    };
    let mut solid =
        Solid::new(SurfaceId(given.surface), pose).with_allows(allows_from(given.forbids)).with_tag(given.tag);
    let purposes = [
        (ClamberPurpose::Body, Purpose::Body),
        (ClamberPurpose::Foot, Purpose::Foot),
        (ClamberPurpose::Hand, Purpose::Hand),
        (ClamberPurpose::Camera, Purpose::Camera),
    ];
    for (_, purpose) in purposes.into_iter().filter(|&(code, _)| given.hidden_from & 1 << code as u32 != 0) {
        solid = solid.hidden_from(purpose);
    }
    (gathering.visit)(&solid, primitive);
}

unsafe extern "C" fn take_triangles(context: *mut c_void, corners: *const ClamberVec3, count: u32) -> u32 {
    // SAFETY: it is the context that `visit_solid` gave, and the host has that many triangles.
    unsafe {
        let TrianglesContext { visit, error } = &mut *context.cast::<TrianglesContext>();
        let at = |index: usize| corners.cast::<[ClamberVec3; 3]>().add(index).read_unaligned().map(Vec3::from);
        error.catching(|| !corners.is_null() && (0..count as usize).all(|index| visit(at(index)))).into()
    }
}

impl From<Aabb> for ClamberBounds {
    fn from(bounds: Aabb) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }
}
