//! The foot solver alone.

use crate::config::{ClamberConfig, Config};
use crate::memory::{Object, SizedStruct, Slot, change, create, has_tag, item_at, read, size_for, try_from_fn};
use crate::pace::{ClamberForecast, ClamberPace, detail_from, striding_from};
use crate::saves::{restore, save};
use crate::status::{ClamberStatus, bad_value, guarded};
use crate::values::{ClamberPose, ClamberQuat, ClamberVec3};
use crate::world::{ClamberWorld, with_host_world};
use clamber::{FootIkInput, FootIkSolver, FootOutput, LegInput, LegPose, LegRig};

/// A foot solver, in `clamber_foot_ik_size(leg_count)` bytes of the host's memory.
#[derive(Debug)]
pub struct ClamberFootIk;

impl<const LEGS: usize> Object for FootIkSolver<LEGS> {
    const TAG: [u8; 8] = [b'c', b'l', b'm', b'b', b'L', b'E', b'G', LEGS as u8];
}

/// Dispatches to a const leg count: evaluates `$body` with the first `$legs` for which `$matches` is true, or else
/// `$otherwise`.
macro_rules! with_legs {
    ($legs:ident if $matches:expr => $body:expr, else $otherwise:expr) => {
        with_legs!(@ $legs, $matches, $body, $otherwise; 2 4 6 8)
    };
    (@ $legs:ident, $matches:expr, $body:expr, $otherwise:expr; $($count:literal)*) => {
        None$(.or_else(|| {
            const $legs: usize = $count;
            ($matches).then(|| $body)
        }))*.unwrap_or_else(|| $otherwise)
    };
}

/// Evaluates `$body` with `$legs` as the leg count of the solver at `$memory`.
macro_rules! with_solver_legs {
    ($memory:ident, $legs:ident => $body:expr) => {
        // No solver is there, so loading with any leg count gives the right error.
        with_legs!($legs if has_tag::<FootIkSolver<$legs>, _>($memory) => $body, else {
            crate::memory::load::<FootIkSolver<2>, _>("foot_ik", $memory).map(drop)
        })
    };
}

/// One leg's joints and bone rotations, all in one space. The bones' own axes may point any way.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberLeg {
    pub size: u32,
    pub thigh: ClamberPose,
    pub knee: ClamberVec3,
    pub foot: ClamberPose,
    /// The toe joint. Only the rest pose needs it.
    pub toe: ClamberVec3,
    /// 1 - this foot's IK weight, so that zero is full IK.
    pub fade_out: f32,
    /// If `has_contact`, a contact curve from 0 to 1: planted at 0.5 and above. Otherwise the solver detects contact.
    pub contact: f32,
    pub has_contact: u32,
    pub forecast: ClamberForecast,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberFootIkInput {
    pub size: u32,
    /// The visual root as it is drawn.
    pub root: ClamberPose,
    /// Off the ground, the offsets fade out.
    pub in_air: u32,
    /// A `ClamberDetail`.
    pub detail: u32,
    /// An array of the legs as animated, in world space, with no IK applied.
    pub legs: *const ClamberLeg,
    /// A `ClamberStriding`, and with SCALED the stride scale, from 0.1 to 2.
    pub striding: u32,
    pub stride_scale: f32,
    /// The body's velocity over the ground. Only the first frame uses it, to start in mid-stride.
    pub velocity: ClamberVec3,
}

/// One foot's result, in world space. Give an IK node the animated ankle plus `offset`; or pre-multiply the bones'
/// animated world rotations by `thigh`, `shin` and `foot`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberFoot {
    pub size: u32,
    pub offset: ClamberVec3,
    pub thigh: ClamberQuat,
    pub shin: ClamberQuat,
    pub foot: ClamberQuat,
    /// Where the joints end up.
    pub knee: ClamberVec3,
    pub ankle: ClamberVec3,
    pub reached: u8,
    pub planted: u8,
    pub locked: u8,
    /// Set on the frame that `planted` changes. The `step_` fields then describe the ground there.
    pub stepped: u8,
    pub step_point: ClamberVec3,
    pub step_normal: ClamberVec3,
    pub step_tag: u32,
    pub step_surface: u64,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberFootIkOutput {
    pub size: u32,
    /// Rotate the pelvis by the rotation about the pivot, and add the offset, before the legs are corrected.
    pub pelvis_rotation: ClamberQuat,
    pub pelvis_pivot: ClamberVec3,
    pub pelvis_offset: ClamberVec3,
    pub dt_capped: u32,
    pub pace: ClamberPace,
}

// SAFETY: plain numbers and pointers, with `size` first.
unsafe impl SizedStruct for ClamberLeg {}
unsafe impl SizedStruct for ClamberFootIkInput {}
unsafe impl SizedStruct for ClamberFoot {}
unsafe impl SizedStruct for ClamberFootIkOutput {}

impl ClamberLeg {
    fn pose(&self) -> LegPose {
        LegPose::new(self.thigh.into(), self.knee, self.foot.into())
    }
}

impl From<FootOutput> for ClamberFoot {
    fn from(foot: FootOutput) -> Self {
        let mut converted = Self {
            offset: foot.offset.into(),
            thigh: foot.thigh.into(),
            shin: foot.shin.into(),
            foot: foot.foot.into(),
            knee: foot.knee.into(),
            ankle: foot.ankle.into(),
            reached: foot.reached.into(),
            planted: foot.planted.into(),
            locked: foot.locked.into(),
            ..Self::zeroed()
        };
        if let Some(step) = foot.footstep {
            (converted.stepped, converted.step_tag, converted.step_surface) = (1, step.tag, step.surface.0);
            (converted.step_point, converted.step_normal) = (step.point.into(), step.normal.into());
        }
        converted
    }
}

/// Zero unless `leg_count` is 2, 4, 6 or 8.
#[unsafe(no_mangle)]
pub extern "C" fn clamber_foot_ik_size(leg_count: u32) -> u32 {
    with_legs!(LEGS if leg_count as usize == LEGS => size_for::<FootIkSolver<LEGS>>(), else 0)
}

/// Sets up a solver from an array of legs that stand flat on the floor, in the root's space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_foot_ik_init(
    foot_ik: *mut ClamberFootIk,
    size: u32,
    config: *const ClamberConfig,
    rest: *const ClamberLeg,
    leg_count: u32,
) -> ClamberStatus {
    guarded(|| unsafe {
        let Config { character, foot_ik: config, .. } = Config::at(config)?;
        let rig = |index: usize| {
            let leg = read("rest", item_at("rest", rest, index)?)?;
            Ok(LegRig::from_rest(&character.body.axes, &leg.pose(), leg.toe)?)
        };
        with_legs!(LEGS if leg_count as usize == LEGS => {
            create("foot_ik", foot_ik, size, FootIkSolver::<LEGS>::new(character.body.axes, config, try_from_fn(rig)?)?)
        }, else Err(bad_value(format_args!("`leg_count` is {leg_count}, but must be 2, 4, 6 or 8"))))
    })
}

/// Advances by `dt` seconds, and solves the legs. `feet` is an array with one for each leg.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_foot_ik_update(
    foot_ik: *mut ClamberFootIk,
    world: *const ClamberWorld,
    input: *const ClamberFootIkInput,
    dt: f32,
    output: *mut ClamberFootIkOutput,
    feet: *mut ClamberFoot,
) -> ClamberStatus {
    guarded(|| unsafe {
        let (input, slot) = (read("input", input)?, Slot::new("output", output)?);
        let (detail, striding) = (detail_from(input.detail)?, striding_from(input.striding, input.stride_scale)?);
        let leg = |index: usize| {
            let leg = read("input.legs", item_at("input.legs", input.legs, index)?)?;
            Ok(LegInput::from(leg.pose())
                .with_weight(1.0 - leg.fade_out)
                .with_contact((leg.has_contact != 0).then_some(leg.contact))
                .with_forecast(leg.forecast))
        };
        with_solver_legs!(foot_ik, LEGS => {
            let slots: [Slot<ClamberFoot>; LEGS] =
                try_from_fn(|index| Slot::new("feet", item_at("feet", feet, index)?))?;
            let solver_input = FootIkInput::<LEGS>::new(input.root.into(), try_from_fn(leg)?)
                .with_grounded(input.in_air == 0)
                .with_detail(detail)
                .with_striding(striding)
                .with_velocity(input.velocity);
            let output = change("foot_ik", foot_ik, |solver: &mut FootIkSolver<LEGS>| {
                with_host_world(world, |world| solver.update(world, &solver_input, dt))
            })?;
            slots.iter().zip(output.feet).for_each(|(slot, foot)| slot.fill(foot.into()));
            slot.fill(ClamberFootIkOutput {
                size: 0,
                pelvis_rotation: output.pelvis_rotation.into(),
                pelvis_pivot: output.pelvis_pivot.into(),
                pelvis_offset: output.pelvis_offset.into(),
                dt_capped: output.dt_capped.into(),
                pace: output.pace.into(),
            });
            Ok(())
        })
    })
}

/// Changes the settings at run time. The change blends in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_foot_ik_set_config(
    foot_ik: *mut ClamberFootIk,
    config: *const ClamberConfig,
) -> ClamberStatus {
    guarded(|| unsafe {
        let config = Config::at(config)?.foot_ik;
        with_solver_legs!(foot_ik, LEGS => {
            change("foot_ik", foot_ik, |solver: &mut FootIkSolver<LEGS>| solver.set_config(config))
        })
    })
}

/// Adds `offset` to every stored position, for a host that has moved its whole world by that much.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_foot_ik_shift_origin(
    foot_ik: *mut ClamberFootIk,
    offset: ClamberVec3,
) -> ClamberStatus {
    guarded(|| unsafe {
        with_solver_legs!(foot_ik, LEGS => {
            change("foot_ik", foot_ik, |solver: &mut FootIkSolver<LEGS>| solver.shift_origin(offset))
        })
    })
}

/// As `clamber_character_save`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_foot_ik_save(
    foot_ik: *const ClamberFootIk,
    bytes: *mut u8,
    capacity: u32,
    length: *mut u32,
) -> ClamberStatus {
    guarded(|| unsafe {
        with_solver_legs!(foot_ik, LEGS => save::<FootIkSolver<LEGS>, _>("foot_ik", foot_ik, bytes, capacity, length))
    })
}

/// As `clamber_character_load`. The solver must have as many legs as the saved one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_foot_ik_load(
    foot_ik: *mut ClamberFootIk,
    bytes: *const u8,
    length: u32,
) -> ClamberStatus {
    guarded(|| unsafe {
        with_solver_legs!(foot_ik, LEGS => restore::<FootIkSolver<LEGS>, _>("foot_ik", foot_ik, bytes, length))
    })
}
