//! Jolt's side of the benchmark, from the library that `hosts/c/jolt/peer.cpp` builds.

use clamber::{BodyConfig, Vec3};
use clamber_c::{ClamberPose, ClamberVec3, ClamberWorld};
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
    pub world: ClamberWorld,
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

    /// Puts a new crowd at `starts`. The returned closure steps them by a frame, and writes where their soles are.
    pub fn walk(&self, starts: &[Start]) -> impl FnMut(&mut [Vec3]) {
        let (starts, handle): (Vec<[Vec3; 2]>, _) =
            (starts.iter().map(|&(feet, way)| [feet, way * SPEED]).collect(), self.handle);
        call!(self.library, b"peer_place"(handle => Handle, starts.as_ptr() => *const [Vec3; 2], starts.len() as u32 => u32));
        move |soles| {
            assert_eq!(soles.len(), starts.len());
            call!(self.library, b"peer_step"(handle => Handle, DT => f32, soles.as_mut_ptr() => *mut Vec3));
        }
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        call!(self.library, b"peer_free"(self.handle => Handle));
    }
}
