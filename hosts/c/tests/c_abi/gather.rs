//! A host that only lists its solids.

use crate::common::*;
use clamber_c::ClamberStatus::{BadAnswer, Ok};
use clamber_c::*;
use std::cell::Cell;
use std::ffi::c_void;

/// A floor of one triangle, and one other solid.
struct Host {
    other: ClamberSolid,
    reads: Cell<u32>,
}

fn vector([x, y, z]: [f32; 3]) -> ClamberVec3 {
    ClamberVec3 { x, y, z }
}

unsafe extern "C" fn floor(
    host: *const c_void,
    _: *const ClamberBounds,
    take: ClamberTakeTriangles,
    context: *mut c_void,
) {
    let corners = [[-50.0, 0.0, 50.0], [50.0, 0.0, 50.0], [0.0, 0.0, -50.0]].map(vector);
    unsafe {
        (*host.cast::<Host>()).reads.update(|reads| reads + 1);
        take(context, corners.as_ptr(), 1);
    }
}

unsafe extern "C" fn gather(host: *mut c_void, _: *const ClamberBounds, take: ClamberTakeSolid, context: *mut c_void) {
    let mesh =
        ClamberSolid { shape: ClamberShape::Mesh as u32, revision: 1, mesh: host, triangles: Some(floor), ..sized() };
    unsafe {
        take(context, &mesh);
        take(context, &(*host.cast::<Host>()).other);
    }
}

/// It is 3 high, with its near face at z = -2.
fn block() -> ClamberSolid {
    let pose = ClamberPose { position: vector([0.0, 1.0, -22.0]), ..Default::default() };
    ClamberSolid { surface: 1, pose, half_extents: vector([5.0, 2.0, 20.0]), ..sized() }
}

/// Runs toward -Z for 4 s. Returns the root position, and how often the floor's triangles were read.
fn run(other: ClamberSolid, nearby: *mut ClamberNearby) -> Result<(ClamberVec3, u32), ClamberStatus> {
    let (mut host, mut character, mut output) = (Host { other, reads: Cell::new(0) }, character(), sized());
    let world = ClamberWorld { user: (&raw mut host).cast(), gather: Some(gather), nearby, ..sized() };
    let mut input = ClamberCharacterInput { movement: vector([0.0, 0.0, -1.0]), ..sized() };
    input.climb.wall_movement.y = 1.0;
    for _ in 0..240 {
        match unsafe { clamber_character_update(character.at(), &world, &input, 1.0 / 60.0, &mut output) } {
            Ok => {}
            status => return Err(status),
        }
    }
    Result::Ok((output.root.position, host.reads.get()))
}

#[test]
fn it_climbs_with_no_casts_of_the_hosts_and_the_same_with_a_cache() {
    let (soles, reads) = run(block(), std::ptr::null_mut()).unwrap();
    assert!((soles.y - 3.0).abs() < 0.01 && soles.z < -2.5, "{soles:?}");
    let (cached, cached_reads) = run(block(), &mut ClamberNearby { words: [0; _] }).unwrap();
    assert!(cached == soles && cached_reads < reads / 10, "{cached:?}, after {cached_reads} reads of {reads}");
}

#[test]
fn a_hull_of_a_boxs_corners_is_climbed_as_the_box_is() {
    let ClamberVec3 { x, y, z } = block().half_extents;
    let side = |corner: u32, axis: u32| if corner >> axis & 1 == 0 { 1.0 } else { -1.0 };
    let corners: Vec<_> = (0..8).map(|at| vector([x * side(at, 0), y * side(at, 1), z * side(at, 2)])).collect();
    let hull = ClamberSolid { shape: ClamberShape::Hull as u32, points: corners.as_ptr(), point_count: 8, ..block() };
    let [(on_hull, _), (on_box, _)] = [hull, block()].map(|solid| run(solid, std::ptr::null_mut()).unwrap());
    assert!(on_box.y > 1.0 && (on_hull.y - on_box.y).abs() + (on_hull.z - on_box.z).abs() < 0.05, "{on_hull:?}");
}

#[test]
fn the_body_goes_through_what_is_hidden_from_it() {
    let (soles, _) =
        run(ClamberSolid { hidden_from: 1 << ClamberPurpose::Body as u32, ..block() }, std::ptr::null_mut()).unwrap();
    assert!(soles.y.abs() < 0.01 && soles.z < -15.0, "{soles:?}");
}

#[test]
fn a_bad_solid_is_refused_by_its_field() {
    let bounds = ClamberBounds { min: vector([-5.0, 0.0, -9.0]), max: vector([5.0, 3.0, -2.0]) };
    let solids = [
        (ClamberSolid { size: 8, ..block() }, "solid.size"),
        (ClamberSolid { shape: 4, ..block() }, "solid.shape"),
        (ClamberSolid { shape: ClamberShape::Mesh as u32, ..block() }, "solid.shape"),
        (ClamberSolid { shape: ClamberShape::Hull as u32, ..block() }, "solid.shape"),
        (ClamberSolid { shape: ClamberShape::Other as u32, bounds, ..block() }, "null `cast_ray`"),
        (ClamberSolid { radius: f32::NAN, ..block() }, "not finite"),
    ];
    for (solid, field) in solids {
        assert_fails(run(solid, std::ptr::null_mut()).unwrap_err(), BadAnswer, field);
    }
}
