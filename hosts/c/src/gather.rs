//! Solids that a host lists, and the memory that they are kept in.

use crate::codes::{ClamberPurpose, ClamberShape};
use crate::memory::{SizedStruct, read};
use crate::values::{ClamberPose, ClamberVec3, allows};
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

/// Takes `count` triangles, as three corners each, and returns 0 if it wants no more.
pub type ClamberTakeTriangles =
    unsafe extern "C" fn(context: *mut c_void, corners: *const ClamberVec3, count: u32) -> u32;

/// One rigid shape that blocks the character. The parts of a compound are each one, with the same surface.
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
    /// `1 << purpose` for each `ClamberPurpose` whose casts go through it.
    pub hidden_from: u32,
    /// Of a box. A capsule's end spheres are at this and at its opposite.
    pub half_extents: ClamberVec3,
    pub radius: f32,
    /// The corners of a hull.
    pub points: *const ClamberVec3,
    pub point_count: u32,
    /// Of any other shape, in world space.
    pub bounds: ClamberBounds,
    /// A mesh's triangles are kept for as long as its surface and this stay the same. With zero they are asked for in every call.
    pub revision: u64,
    /// Passed to `triangles`.
    pub mesh: *const c_void,
    /// Gives `take` the triangles that reach into `bounds`, all in the space of `pose`. Giving more does no harm.
    pub triangles: Option<
        unsafe extern "C" fn(
            mesh: *const c_void,
            bounds: *const ClamberBounds,
            take: ClamberTakeTriangles,
            context: *mut c_void,
        ),
    >,
}

// SAFETY: plain numbers and pointers, after a size.
unsafe impl SizedStruct for ClamberSolid {}

/// Takes a solid. It keeps no pointer to that.
pub type ClamberTakeSolid = unsafe extern "C" fn(context: *mut c_void, solid: *const ClamberSolid);

/// Gives `take` each solid that blocks and reaches into `bounds`. Giving more does no harm.
pub type ClamberGatherer = Option<
    unsafe extern "C" fn(user: *mut c_void, bounds: *const ClamberBounds, take: ClamberTakeSolid, context: *mut c_void),
>;

/// Scratch space for what is round one character. Zero it to begin with, and again to have it forget all. It is no part of any state,
/// and sharing it, even between threads, costs only speed.
#[repr(C)]
#[derive(Debug)]
pub struct ClamberNearby {
    pub words: [u64; 4096],
}

/// How a `ClamberNearby` begins. The cache is at the first place after it that is aligned.
#[repr(C)]
struct Header {
    is_lent: AtomicU32,
    /// Where the cache was set up. A copy elsewhere is set up anew.
    address: usize,
}

const _: () = assert!(size_of::<Header>() + align_of::<Nearby>() + size_of::<Nearby>() <= size_of::<ClamberNearby>());

/// The sole use of a host's cache, until it is dropped.
pub(crate) struct Lease<'a> {
    is_lent: &'a AtomicU32,
    pub nearby: &'a mut Nearby,
}

impl Lease<'_> {
    /// `None` for null, and for one that is in use.
    pub unsafe fn take(memory: *mut ClamberNearby) -> Option<Self> {
        let header = Some(memory.cast::<Header>()).filter(|header| !header.is_null() && header.is_aligned())?;
        // SAFETY: the memory is zeroed or as a lease left it, it has room for both, and the flag keeps out any other lease.
        unsafe {
            let is_lent = &(*header).is_lent;
            is_lent.compare_exchange(0, 1, Ordering::Acquire, Ordering::Relaxed).ok()?;
            let cache =
                header.add(1).map_addr(|address| address.next_multiple_of(align_of::<Nearby>())).cast::<Nearby>();
            if (*header).address != cache.addr() {
                cache.write(Nearby::new());
                (*header).address = cache.addr();
            }
            Some(Self { is_lent, nearby: &mut *cache })
        }
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.is_lent.store(0, Ordering::Release);
    }
}

struct Gathering<'a> {
    visit: &'a mut dyn FnMut(&Solid, Primitive),
    /// The first field of a solid that had a value which it may not.
    fault: Option<(&'static str, u32)>,
}

impl Gathering<'_> {
    fn refuse(&mut self, field: &'static str, value: u32) {
        self.fault.get_or_insert((field, value));
    }
}

/// Whether the host gathers, or else what was wrong with a solid.
pub(crate) unsafe fn gather(
    callback: ClamberGatherer,
    user: *mut c_void,
    bounds: Aabb,
    visit: &mut dyn FnMut(&Solid, Primitive),
) -> Result<bool, (&'static str, u32)> {
    let (Some(callback), mut gathering) = (callback, Gathering { visit, fault: None }) else { return Ok(false) };
    // SAFETY: the host's callback takes these, and passes the context back.
    unsafe { callback(user, &bounds.into(), take_solid, (&raw mut gathering).cast()) };
    gathering.fault.map_or(Ok(true), Err)
}

unsafe extern "C" fn take_solid(context: *mut c_void, solid: *const ClamberSolid) {
    // SAFETY: it is the context that `gather` gave, and `read` checks the solid's size.
    let (gathering, given) = unsafe { (&mut *context.cast::<Gathering>(), read("solid", solid)) };
    let Ok(given) = given else {
        // SAFETY: a solid starts with its size.
        let size = if solid.is_null() { 0 } else { unsafe { solid.cast::<u32>().read_unaligned() } };
        return gathering.refuse("world.gather: solid.size", size);
    };
    let triangles = |bounds: Aabb, mut triangle: &mut dyn FnMut([Vec3; 3]) -> bool| {
        // SAFETY: the host's callback takes these, and passes the context back.
        given
            .triangles
            .inspect(|list| unsafe { list(given.mesh, &bounds.into(), take_triangles, (&raw mut triangle).cast()) });
    };
    let (half, pose) = (Vec3::from(given.half_extents), Pose::from(given.pose));
    if !(half.is_finite() && given.radius.is_finite() && pose.position.is_finite() && pose.rotation.is_finite()) {
        return gathering.refuse("world.gather: a size or a pose that is not finite, in a solid of shape", given.shape);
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
        shape => return gathering.refuse("world.gather: solid.shape", shape),
    };
    let mut solid = Solid::new(SurfaceId(given.surface), pose).with_allows(allows(given.forbids)).with_tag(given.tag);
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
    // SAFETY: it is the context that `take_solid` gave, and the host has that many triangles.
    unsafe {
        let triangle = &mut *context.cast::<&mut dyn FnMut([Vec3; 3]) -> bool>();
        let at = |index: usize| corners.cast::<[ClamberVec3; 3]>().add(index).read_unaligned().map(Vec3::from);
        (!corners.is_null() && (0..count as usize).all(|index| triangle(at(index)))).into()
    }
}

impl From<Aabb> for ClamberBounds {
    fn from(bounds: Aabb) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }
}
