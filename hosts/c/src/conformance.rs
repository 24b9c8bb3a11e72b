//! The conformance kit. Loop until it is done: carry out its orders, sync the engine's query structures, and check.

use crate::codes::{ClamberOrderKind, ClamberRole, axes_from};
use crate::memory::{Object, SizedStruct, Slot, change, create, load, not_null, size_for, write};
use crate::status::{ClamberStatus, guarded};
use crate::values::{ClamberBodyContact, ClamberPose, ClamberVec3};
use crate::world::{ClamberWorld, with_host_world};
use clamber::conformance::{Kit, KitConfig, Order, Role, Shape};
use std::ffi::c_char;

/// One run of the kit, in `clamber_kit_size()` bytes of the host's memory.
#[derive(Debug)]
pub struct ClamberKit;

impl Object for Kit {
    const TAG: [u8; 8] = *b"clmbKIT_";
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberKitConfig {
    pub size: u32,
    /// A `ClamberAxes`.
    pub axes: u32,
    pub units_per_metre: f32,
    /// Set these to skip what the adapter does not do.
    pub no_moving_surfaces: u16,
    pub no_unclimbable_surfaces: u16,
    /// Set to check the `friction` callback too.
    pub checks_friction: u16,
    /// Set to check `moving_surfaces`.
    pub checks_moving_list: u16,
    /// Set to check `water`.
    pub checks_water: u32,
    /// Set to check `dynamic_body`, `dynamic_surfaces`, sweep filters and impulses.
    pub checks_mass: u32,
}

/// Something to do in the engine, in its own axes and units.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberOrder {
    pub size: u32,
    /// A `ClamberOrderKind`.
    pub kind: u32,
    /// Which piece. They are numbered from 0 as they are added.
    pub number: u32,
    /// A `ClamberRole`.
    pub role: u32,
    /// Where to add it, or where it is at the end of its move.
    pub pose: ClamberPose,
    pub half_extents: ClamberVec3,
    /// A mesh's four corners, and its two triangles. The front is the side that `cross(b - a, c - a)` points to.
    pub vertices: [f32; 12],
    pub triangles: [u32; 6],
    /// With MOVE: the constant velocities, and the step's length in seconds.
    pub linear_velocity: ClamberVec3,
    pub angular_velocity: ClamberVec3,
    pub dt: f32,
    /// What the `friction` callback is to return for the piece.
    pub friction: f32,
    pub mass: f32,
    pub contact: ClamberBodyContact,
}

// SAFETY: plain numbers, with `size` first.
unsafe impl SizedStruct for ClamberKitConfig {}
unsafe impl SizedStruct for ClamberOrder {}

impl From<Order> for ClamberOrder {
    fn from(order: Order) -> Self {
        let of = |kind: ClamberOrderKind, number: u32| Self { kind: kind as u32, number, ..Self::zeroed() };
        let piece = match order {
            Order::Add(piece) => piece,
            Order::Remove { number } => return of(ClamberOrderKind::Remove, number),
            Order::SetFriction { number, friction } => {
                return Self { friction, ..of(ClamberOrderKind::SetFriction, number) };
            }
            Order::SetWater { number, current } => {
                return Self { linear_velocity: current.into(), ..of(ClamberOrderKind::SetWater, number) };
            }
            Order::Push { number, contact } => {
                return Self { contact: contact.into(), ..of(ClamberOrderKind::Push, number) };
            }
            Order::Move { number, to, dt } => {
                let (linear_velocity, angular_velocity) = (to.linear_velocity.into(), to.angular_velocity.into());
                return Self {
                    pose: to.pose.into(),
                    linear_velocity,
                    angular_velocity,
                    dt,
                    ..of(ClamberOrderKind::Move, number)
                };
            }
        };
        let role = match piece.role {
            Role::Fixed => ClamberRole::Fixed,
            Role::Unclimbable => ClamberRole::Unclimbable,
            Role::Kinematic => ClamberRole::Kinematic,
            Role::Sensor => ClamberRole::Sensor,
            Role::OwnCollider => ClamberRole::OwnCollider,
            Role::Dynamic => ClamberRole::Dynamic,
        };
        let add = |kind: ClamberOrderKind| Self {
            role: role as u32,
            pose: piece.pose.into(),
            mass: piece.mass,
            ..of(kind, piece.number)
        };
        match piece.shape {
            Shape::Box(half) => Self { half_extents: half.into(), ..add(ClamberOrderKind::AddBox) },
            Shape::Mesh { vertices, triangles } => Self {
                vertices: std::array::from_fn(|index| vertices[index / 3][index % 3]),
                triangles: std::array::from_fn(|index| triangles[index / 3][index % 3]),
                ..add(ClamberOrderKind::AddMesh)
            },
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn clamber_kit_size() -> u32 {
    size_for::<Kit>()
}

/// Sets up a run of the conformance kit, for an empty world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_kit_init(
    kit: *mut ClamberKit,
    size: u32,
    config: *const ClamberKitConfig,
) -> ClamberStatus {
    guarded(|| unsafe {
        let given = crate::memory::read("config", config)?;
        let config = KitConfig::default()
            .with_axes(axes_from(given.axes)?)
            .with_units_per_metre(given.units_per_metre)
            .with_moving_surfaces(given.no_moving_surfaces == 0)
            .with_unclimbable_surfaces(given.no_unclimbable_surfaces == 0)
            .with_friction(given.checks_friction != 0)
            .with_lists_moving(given.checks_moving_list != 0)
            .with_water(given.checks_water != 0)
            .with_mass(given.checks_mass != 0);
        create("kit", kit, size, Kit::new(config)?)
    })
}

/// This stage's order at `index`. Count up from 0 until its kind is NONE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_kit_order(
    kit: *const ClamberKit,
    index: u32,
    order: *mut ClamberOrder,
) -> ClamberStatus {
    guarded(|| unsafe {
        let kit: Kit = load("kit", kit)?;
        let next = kit.orders().map(ClamberOrder::from).nth(index as usize);
        Slot::new("order", order).map(|slot| slot.fill(next.unwrap_or(ClamberOrder::zeroed())))
    })
}

/// Runs this stage's queries against the adapter, and goes on to the next stage. `is_done` is set to 1 after the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_kit_check(
    kit: *mut ClamberKit,
    world: *const ClamberWorld,
    is_done: *mut u32,
) -> ClamberStatus {
    guarded(|| unsafe {
        not_null("is_done", is_done)?;
        let check = |kit: &mut Kit, world: &dyn clamber::SpatialQuery| {
            kit.check(world);
            Ok(kit.is_done())
        };
        write("is_done", is_done, change("kit", kit, |kit| with_host_world(world, |world| check(kit, world)))?.into())
    })
}

/// Sets `passed` to 1 or 0, and writes as much of the report as fits in `capacity` bytes. 16,384 bytes hold any report.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_kit_report(
    kit: *const ClamberKit,
    passed: *mut u32,
    text: *mut c_char,
    capacity: u32,
) -> ClamberStatus {
    guarded(|| unsafe {
        let kit: Kit = not_null("text", text).and_then(|()| load("kit", kit))?;
        write("passed", passed, kit.report().passed().into())?;
        if let Some(room) = (capacity as usize).checked_sub(1) {
            let report = kit.report().to_string();
            text.copy_from_nonoverlapping(report.as_ptr().cast(), report.len().min(room));
            text.add(report.len().min(room)).write(0);
        }
        Ok(())
    })
}
