//! The host's callbacks, as the core's `SpatialQuery`.

use crate::codes::{ClamberAnswer, ClamberPurpose, ClamberShape};
use crate::gather::{ClamberGatherer, ClamberNearby, NearbyGuard};
use crate::memory::{SizedStruct, read};
use crate::neighbor::ClamberNeighbor;
use crate::status::{CallbackError, ClamberStatus, Failure, Outcome};
use crate::values::{ClamberPose, ClamberVec3, allows_from};
use clamber::gather::{self, Aabb, Primitive, Solid};
use clamber::{
    CapsuleSweep, DynamicBody, Hit, Ladder, Neighbor, Overlap, Purpose, RayCast, SpatialQuery, Surface, SurfaceId,
    Sweep, SweepFilter, Vec3, Water,
};
use std::ffi::c_void;

/// The capacity of the buffer that a listing callback fills.
const MAX_LISTED: usize = 64;

/// A ray or a moving capsule, in world space.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberCast {
    pub size: u32,
    /// A `ClamberPurpose`.
    pub purpose: u32,
    /// The centres of the capsule's end spheres at the start. It may have any orientation, or be a sphere. For a ray,
    /// both are the origin.
    pub a: ClamberVec3,
    pub b: ClamberVec3,
    /// Zero for a ray.
    pub radius: f32,
    /// A unit vector.
    pub direction: ClamberVec3,
    /// A sweep of length zero is an overlap test.
    pub max_distance: f32,
    /// For a host that has `dynamic_body`: a sweep passes through the dynamic bodies of this mass or less.
    pub ignored_mass: f32,
    /// For such a host: 1 if the sweep must ignore everything but `only_surface`.
    pub is_for_one_surface: u32,
    pub only_surface: u64,
}

/// A simulated rigid body, in world space. The library zeroes it, and the callback fills it in.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberDynamicBody {
    pub size: u32,
    /// In the unit of the setting `body.mass`.
    pub mass: f32,
    /// Its centre of mass.
    pub center: ClamberVec3,
    /// The columns of its world-space inverse inertia tensor. They are zero for a body that can't rotate.
    pub inverse_inertia_x: ClamberVec3,
    pub inverse_inertia_y: ClamberVec3,
    pub inverse_inertia_z: ClamberVec3,
    /// The magnitude of the engine's gravity, which sets a character's weight on the body.
    pub gravity: f32,
}

/// A cast's result. The library zeroes it, and the callback fills it in.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberHit {
    pub size: u32,
    /// For a hit, how far the cast went: a length, not a fraction. For an overlap, its depth.
    pub distance: f32,
    /// On the surface. An overlap needs none.
    pub point: ClamberVec3,
    /// A unit vector that points back at the caster.
    pub normal: ClamberVec3,
    /// The id of one rigid piece. It is stable, and never reused.
    pub surface: u64,
    /// `ClamberForbid` bits.
    pub forbids: u32,
    /// User data, such as a material. It comes back in outputs.
    pub tag: u32,
}

/// Where a surface is at the end of this step, and how it moves.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberSurface {
    pub size: u32,
    pub pose: ClamberPose,
    /// Of the pose's origin.
    pub linear_velocity: ClamberVec3,
    /// In radians a second, such that a point's velocity is `linear + cross(angular, point - origin)`.
    pub angular_velocity: ClamberVec3,
    /// The velocity of the surface's material while its pose stays put, as on a conveyor belt.
    pub conveyor_velocity: ClamberVec3,
}

/// The water at a point. The library zeroes it, and the callback fills it in.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberWater {
    pub size: u32,
    /// From the point up to the top of the volume that it is in.
    pub depth: f32,
    /// The volume. A swimmer rides it, so the `surface` callback must know it.
    pub surface: u64,
    /// How fast the water flows through that volume.
    pub current: ClamberVec3,
}

/// The box that a ladder fills. The library zeroes it, and the callback fills it in.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberLadder {
    pub size: u32,
    /// The box's centre and rotation.
    pub pose: ClamberPose,
    pub half_extents: ClamberVec3,
}

/// The host's collision world. The callbacks run only inside a function that was passed this world, on the caller's
/// thread.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberWorld {
    pub size: u32,
    /// Passed to each callback.
    pub user: *mut c_void,
    /// Returns a `ClamberAnswer`: CLEAR or HIT.
    pub cast_ray:
        Option<unsafe extern "C" fn(user: *mut c_void, cast: *const ClamberCast, hit: *mut ClamberHit) -> u32>,
    /// Returns a `ClamberAnswer`.
    pub sweep_capsule:
        Option<unsafe extern "C" fn(user: *mut c_void, cast: *const ClamberCast, hit: *mut ClamberHit) -> u32>,
    /// Returns 1, or 0 if the surface is gone. It may be null if nothing moves.
    pub surface: Option<unsafe extern "C" fn(user: *mut c_void, id: u64, surface: *mut ClamberSurface) -> u32>,
    /// Returns a surface's friction: 1 is plain ground, 0.1 ice, and 2 mud. Null is 1 everywhere.
    pub friction: Option<unsafe extern "C" fn(user: *mut c_void, id: u64, tag: u32) -> f32>,
    /// Lists the moving surfaces. With null, one that moves more than the body's width in a frame may tunnel through
    /// it.
    pub moving_surfaces: ClamberLister,
    /// Returns 1 if `point` is in water, whose depth is along the unit vector `up`, or else 0. With null there is none.
    pub water: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            point: *const ClamberVec3,
            up: *const ClamberVec3,
            water: *mut ClamberWater,
        ) -> u32,
    >,
    /// Returns 1 if a surface is marked as a ladder, or else 0. With null none is.
    pub ladder: Option<unsafe extern "C" fn(user: *mut c_void, id: u64, ladder: *mut ClamberLadder) -> u32>,
    /// Returns 0 for a surface that does not carry a body that stands on it, such as another character, or else 1. With
    /// null all do.
    pub carries: Option<unsafe extern "C" fn(user: *mut c_void, id: u64) -> u32>,
    /// Returns 1 if a surface is part of a dynamic body, or else 0. With null all are immovable. A host that has it
    /// obeys each cast's `ignored_mass` and `only_surface`, and applies the impulse of each contact before its next
    /// step.
    pub dynamic_body: Option<unsafe extern "C" fn(user: *mut c_void, id: u64, body: *mut ClamberDynamicBody) -> u32>,
    /// Lists the surfaces of dynamic bodies, asleep or not.
    pub dynamic_surfaces: ClamberLister,
    /// Writes up to `capacity` other characters that block this one and overlap a sphere, and returns how many. They
    /// push each other according to mass, unless `carries` is true of them, and pilots steer round them.
    pub neighbors: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            center: *const ClamberVec3,
            radius: f32,
            neighbors: *mut ClamberNeighbor,
            capacity: u32,
        ) -> u32,
    >,
    /// With this, the library casts against boxes, capsules, hulls and meshes by itself. `cast_ray` and `sweep_capsule`
    /// are then called only near a solid of another shape, and may be null if there is none.
    pub gather: ClamberGatherer,
    /// An optional cache. With it, `gather` is called about once per update, and not for each cast.
    pub nearby: *mut ClamberNearby,
}

/// Writes the ids of up to `capacity` surfaces that overlap a sphere, and returns how many.
pub type ClamberLister = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        center: *const ClamberVec3,
        radius: f32,
        ids: *mut u64,
        capacity: u32,
    ) -> u32,
>;

// SAFETY: plain numbers and pointers, with `size` first.
unsafe impl SizedStruct for ClamberHit {}
unsafe impl SizedStruct for ClamberSurface {}
unsafe impl SizedStruct for ClamberWater {}
unsafe impl SizedStruct for ClamberLadder {}
unsafe impl SizedStruct for ClamberDynamicBody {}
unsafe impl SizedStruct for ClamberWorld {}

struct Callbacks {
    world: ClamberWorld,
    error: CallbackError,
}

/// Runs `work` with the host's callbacks as a `SpatialQuery`. It fails if any of them gave an invalid result.
pub(crate) unsafe fn with_host_world<T>(
    world: *const ClamberWorld,
    work: impl FnOnce(&dyn SpatialQuery) -> Result<T, clamber::Error>,
) -> Outcome<T> {
    // SAFETY: the caller's pointers are valid.
    let world = unsafe { read("world", world)? };
    if world.gather.is_none() && (world.cast_ray.is_none() || world.sweep_capsule.is_none()) {
        let message = "`world.cast_ray` or `world.sweep_capsule` is null, and so is `world.gather`";
        return Err(Failure(ClamberStatus::NullPointer, message.into()));
    }
    let callbacks = Callbacks { world, error: CallbackError::default() };
    // SAFETY: the caller's pointers are valid.
    let result = match world.gather.and_then(|_| unsafe { NearbyGuard::try_lock(world.nearby) }) {
        Some(guard) => work(&guard.nearby.over(&callbacks)),
        None => work(&callbacks),
    };
    callbacks.error.check()?;
    Ok(result?)
}

/// For a host in Rust that has a `ClamberWorld`, such as a benchmark. The error is what `clamber_last_error` would say.
pub unsafe fn with_world<T>(
    world: &ClamberWorld,
    work: impl FnOnce(&dyn SpatialQuery) -> Result<T, clamber::Error>,
) -> Result<T, String> {
    // SAFETY: the caller's pointers are valid.
    unsafe { with_host_world(world, work) }.map_err(|failure| failure.1)
}

impl Callbacks {
    /// Returns `value`, and records an error unless it is 0 or 1.
    fn checked_flag(&self, name: &'static str, value: u32) -> u32 {
        if value > 1 {
            self.error.record(name, value);
        }
        value
    }

    fn list(
        &self,
        name: &'static str,
        callback: ClamberLister,
        center: Vec3,
        radius: f32,
        visit: &mut dyn FnMut(SurfaceId),
    ) {
        let Some(callback) = callback else { return };
        let mut ids = [0; MAX_LISTED];
        // SAFETY: the host's callback gets valid arguments, and writes no more ids than there is room for.
        let count = unsafe { callback(self.world.user, &center.into(), radius, ids.as_mut_ptr(), MAX_LISTED as u32) };
        match ids.get(..count as usize) {
            Some(listed) => listed.iter().for_each(|&id| visit(SurfaceId(id))),
            None => self.error.record(name, count),
        }
    }

    fn call_cast(&self, cast: &CapsuleSweep, is_ray: bool) -> Sweep {
        let purpose = match cast.purpose {
            Purpose::Foot => ClamberPurpose::Foot,
            Purpose::Hand => ClamberPurpose::Hand,
            Purpose::Camera => ClamberPurpose::Camera,
            _ => ClamberPurpose::Body,
        };
        let (ignored_mass, only) = match cast.filter {
            SweepFilter::All => (0.0, None),
            SweepFilter::HeavierThan(mass) => (mass, None),
            SweepFilter::Only(id) => (0.0, Some(id.0)),
        };
        let host_cast = ClamberCast {
            size: size_of::<ClamberCast>() as u32,
            purpose: purpose as u32,
            a: cast.a.into(),
            b: cast.b.into(),
            radius: cast.radius,
            direction: cast.direction.into(),
            max_distance: cast.max_distance,
            ignored_mass,
            is_for_one_surface: only.is_some().into(),
            only_surface: only.unwrap_or_default(),
        };
        let (name, callback) = if is_ray {
            ("world.cast_ray", self.world.cast_ray)
        } else {
            ("world.sweep_capsule", self.world.sweep_capsule)
        };
        let Some(callback) = callback else {
            self.error.record(
                "world.gather, with a null `cast_ray` or `sweep_capsule`: solid.shape",
                ClamberShape::Other as u32,
            );
            return Sweep::Clear;
        };
        let mut hit = ClamberHit::zeroed();
        // SAFETY: the host's callback gets valid arguments.
        match unsafe { callback(self.world.user, &host_cast, &mut hit) } {
            answer if answer == ClamberAnswer::Clear as u32 => Sweep::Clear,
            answer if answer == ClamberAnswer::Hit as u32 => {
                let found = Hit::new(hit.distance, hit.point, hit.normal, SurfaceId(hit.surface));
                Sweep::Hit(found.with_allows(allows_from(hit.forbids)).with_tag(hit.tag))
            }
            answer if answer == ClamberAnswer::Overlap as u32 && !is_ray => {
                Sweep::Overlap(Overlap::new(hit.normal, hit.distance, SurfaceId(hit.surface)))
            }
            answer => {
                self.error.record(name, answer);
                Sweep::Clear
            }
        }
    }
}

impl SpatialQuery for Callbacks {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        let ray_as_sweep = CapsuleSweep::new(cast.origin, cast.origin, 0.0, cast.direction, cast.max_distance);
        gather::cast_ray(self, cast, &|| self.call_cast(&ray_as_sweep.with_purpose(cast.purpose), true).hit())
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        gather::sweep_capsule(self, cast, &|| self.call_cast(cast, false))
    }

    fn gather(&self, bounds: Aabb, visit: &mut dyn FnMut(&Solid, Primitive)) -> bool {
        // SAFETY: it is the host's own callback and pointer.
        unsafe { crate::gather::gather(self.world.gather, self.world.user, bounds, visit, &self.error) }
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        let (Some(callback), mut found) = (self.world.surface, ClamberSurface::zeroed()) else {
            return Some(Surface::FIXED);
        };
        // SAFETY: the host's callback gets valid arguments.
        let exists = unsafe { callback(self.world.user, id.0, &mut found) };
        let surface = Surface::new(found.pose.into()).with_conveyor_velocity(found.conveyor_velocity);
        (self.checked_flag("world.surface", exists) == 1)
            .then(|| surface.with_linear_velocity(found.linear_velocity).with_angular_velocity(found.angular_velocity))
    }

    fn friction(&self, id: SurfaceId, tag: u32) -> f32 {
        // SAFETY: the host's callback gets valid arguments.
        self.world.friction.map_or(1.0, |callback| unsafe { callback(self.world.user, id.0, tag) })
    }

    fn moving_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.list("world.moving_surfaces", self.world.moving_surfaces, center, radius, visit);
    }

    fn dynamic_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.list("world.dynamic_surfaces", self.world.dynamic_surfaces, center, radius, visit);
    }

    fn neighbors(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(&Neighbor)) {
        let Some(callback) = self.world.neighbors else { return };
        let mut found = [ClamberNeighbor::default(); MAX_LISTED];
        // SAFETY: the host's callback gets valid arguments, and writes no more than there is room for.
        let count = unsafe { callback(self.world.user, &center.into(), radius, found.as_mut_ptr(), MAX_LISTED as u32) };
        match found.get(..count as usize) {
            Some(listed) => listed.iter().for_each(|&it| visit(&it.into())),
            None => self.error.record("world.neighbors", count),
        }
    }

    fn dynamic_body(&self, id: SurfaceId) -> Option<DynamicBody> {
        let (callback, mut found) = (self.world.dynamic_body?, ClamberDynamicBody::zeroed());
        // SAFETY: the host's callback gets valid arguments.
        let is_dynamic = unsafe { callback(self.world.user, id.0, &mut found) };
        let columns = [found.inverse_inertia_x, found.inverse_inertia_y, found.inverse_inertia_z];
        (self.checked_flag("world.dynamic_body", is_dynamic) == 1)
            .then(|| DynamicBody::new(found.mass, found.center, found.gravity).with_inverse_inertia(columns))
    }

    fn water(&self, point: Vec3, up: Vec3) -> Option<Water> {
        let (callback, mut found) = (self.world.water?, ClamberWater::zeroed());
        // SAFETY: the host's callback gets valid arguments.
        let is_wet = unsafe { callback(self.world.user, &point.into(), &up.into(), &mut found) };
        (self.checked_flag("world.water", is_wet) == 1)
            .then(|| Water::new(found.depth, SurfaceId(found.surface)).with_current(found.current))
    }

    fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        let (callback, mut found) = (self.world.ladder?, ClamberLadder::zeroed());
        // SAFETY: the host's callback gets valid arguments.
        let is_ladder = unsafe { callback(self.world.user, id.0, &mut found) };
        let half = Vec3::from(found.half_extents);
        (self.checked_flag("world.ladder", is_ladder) == 1).then(|| Ladder::from_bounds(found.pose.into(), -half, half))
    }

    fn carries(&self, id: SurfaceId) -> bool {
        // SAFETY: the host's callback gets valid arguments.
        let carries = self.world.carries.map_or(1, |callback| unsafe { callback(self.world.user, id.0) });
        self.checked_flag("world.carries", carries) != 0
    }
}
