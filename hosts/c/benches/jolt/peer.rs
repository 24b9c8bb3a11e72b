//! Jolt's side of the benchmark, from the library that `hosts/c/jolt/peer.cpp` builds.

use clamber::{BodyConfig, CapsuleSweep, Hit, Overlap, RayCast, SpatialQuery, Surface, SurfaceId, Sweep, Vec3};
use clamber_c::{ClamberAnswer, ClamberCast, ClamberHit, ClamberPose, ClamberSurface, ClamberVec3, ClamberWorld};
use libloading::Library;
use std::ffi::{OsStr, c_void};
use testbed::Level;
use testbed::crowd::{DT, SPEED, Start};
use testbed::level::Shape;

type Handle = *mut c_void;

/// A level in Jolt. It is also a world for clamber, through the adapter.
pub struct Peer {
    library: Library,
    handle: Handle,
    world: ClamberWorld,
}

/// Calls one of the library's functions, with the types that peer.cpp gives it.
macro_rules! call {
    ($library:expr, $name:literal($($argument:expr => $kind:ty),*) $(-> $result:ty)?) => {
        // SAFETY: the signature is the function's own, and each pointer is to as much as it reads or writes.
        unsafe { $library.get::<unsafe extern "C" fn($($kind),*) $(-> $result)?>($name).expect("exported")($($argument),*) }
    };
}

impl Peer {
    pub fn load(path: &OsStr, level: &Level, body: &BodyConfig) -> Result<Self, libloading::Error> {
        // SAFETY: it is our own library, and a `ClamberWorld` is numbers and nullable pointers.
        let (library, mut world) = unsafe { (Library::new(path)?, std::mem::zeroed()) };
        let BodyConfig { capsule, skin, step_height, snap_distance, walkable_angle, gravity, .. } = *body;
        let walking = [capsule.radius, capsule.height, skin, step_height, snap_distance, walkable_angle, gravity];
        let handle = call!(library, b"peer_new"(&walking => *const [f32; 7]) -> Handle);
        for piece in &level.pieces {
            let pose = ClamberPose::from(piece.pose);
            match &piece.shape {
                Shape::Box(half) => {
                    call!(library, b"peer_add_box"(handle => Handle, (*half).into() => ClamberVec3, pose => ClamberPose))
                }
                Shape::Mesh(mesh) => call!(library, b"peer_add_mesh"(
                    handle => Handle,
                    mesh.vertices.as_ptr() => *const Vec3,
                    mesh.triangles.as_ptr() => *const [u32; 3],
                    mesh.triangles.len() as u32 => u32,
                    pose => ClamberPose
                )),
            }
        }
        call!(library, b"peer_world"(handle => Handle, &raw mut world => *mut ClamberWorld));
        Ok(Self { library, handle, world })
    }

    /// Puts a new crowd at `starts`. What it gives takes them through a frame, and writes where their soles are.
    pub fn walk(&self, starts: &[Start]) -> impl FnMut(&mut [Vec3]) {
        let (starts, handle): (Vec<[Vec3; 2]>, _) =
            (starts.iter().map(|&(feet, way)| [feet, way * SPEED]).collect(), self.handle);
        call!(self.library, b"peer_place"(handle => Handle, starts.as_ptr() => *const [Vec3; 2], starts.len() as u32 => u32));
        move |soles| {
            assert_eq!(soles.len(), starts.len());
            call!(self.library, b"peer_step"(handle => Handle, DT => f32, soles.as_mut_ptr() => *mut Vec3));
        }
    }

    fn ask(&self, cast: &CapsuleSweep, is_ray: bool) -> Sweep {
        let CapsuleSweep { radius, max_distance, .. } = *cast;
        let [a, b, direction] = [cast.a, cast.b, cast.direction].map(ClamberVec3::from);
        let cast = ClamberCast {
            size: size_of::<ClamberCast>() as u32,
            purpose: 0,
            a,
            b,
            radius,
            direction,
            max_distance,
            ignored_mass: 0.0,
            is_for_one_surface: 0,
            only_surface: 0,
        };
        let callback = if is_ray { self.world.cast_ray } else { self.world.sweep_capsule }.expect("set");
        // SAFETY: a hit is plain numbers, and the adapter's callback takes these.
        let (answer, hit) = unsafe {
            let mut hit: ClamberHit = std::mem::zeroed();
            (callback(self.world.user, &cast, &mut hit), hit)
        };
        match answer {
            _ if answer == ClamberAnswer::Clear as u32 => Sweep::Clear,
            _ if answer == ClamberAnswer::Hit as u32 => {
                Sweep::Hit(Hit::new(hit.distance, hit.point, hit.normal, SurfaceId(hit.surface)))
            }
            _ => Sweep::Overlap(Overlap::new(hit.normal, hit.distance, SurfaceId(hit.surface))),
        }
    }
}

impl SpatialQuery for Peer {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        self.ask(&CapsuleSweep::new(cast.origin, cast.origin, 0.0, cast.direction, cast.max_distance), true).hit()
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        self.ask(cast, false)
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        // SAFETY: a surface is plain numbers, and the adapter's callback takes these.
        let (exists, found) = unsafe {
            let mut found: ClamberSurface = std::mem::zeroed();
            (self.world.surface?(self.world.user, id.0, &mut found), found)
        };
        (exists == 1).then(|| Surface::new(found.pose.into()))
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        call!(self.library, b"peer_free"(self.handle => Handle));
    }
}
