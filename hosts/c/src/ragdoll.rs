//! The hand-over to an engine's ragdoll, and back.

use crate::figure::ClamberFigure;
use crate::memory::{change, load, not_null, read_array, write};
use crate::status::{ClamberStatus, Outcome, bad_value, guarded};
use crate::values::{ClamberPose, ClamberVec3};
use clamber::animation::{Bone, Bones};
use clamber::figure::BoneMotion;
use clamber::{Figure, Pose};

/// One bone's state, in world space, at the joint that it starts from.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberBoneMotion {
    pub pose: ClamberPose,
    pub linear_velocity: ClamberVec3,
    pub angular_velocity: ClamberVec3,
}

unsafe fn read_bodies(bodies: *const ClamberPose, simulated: u32) -> Outcome<Bones<Option<Pose>>> {
    // SAFETY: the caller's array has a pose for each bone.
    let poses: [_; Bone::COUNT] = unsafe { read_array("bodies", bodies) }?;
    Ok(Bones::from_fn(|bone| (simulated >> bone as u32 & 1 == 1).then(|| poses[bone as usize].into())))
}

/// Gives `CLAMBER_HUMANOID_COUNT` bones as of the latest update, to start a ragdoll from.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_figure_get_ragdoll(
    figure: *const ClamberFigure,
    bones: *mut ClamberBoneMotion,
) -> ClamberStatus {
    guarded(|| unsafe {
        let motions = load::<Figure, _>("figure", figure)?.ragdoll();
        let motions = motions.ok_or_else(|| bad_value(format_args!("`figure` must have been updated")))?;
        let converted = |BoneMotion { pose, linear_velocity, angular_velocity, .. }| ClamberBoneMotion {
            pose: pose.into(),
            linear_velocity: linear_velocity.into(),
            angular_velocity: angular_velocity.into(),
        };
        write("bones", bones.cast(), motions.0.map(converted))
    })
}

/// Gives all `CLAMBER_HUMANOID_COUNT` `poses`, for drawing a ragdoll. `bodies` has as many, and bone `i` is read from
/// it if bit `i` of `simulated` is set. The hips must be simulated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_figure_limp(
    figure: *const ClamberFigure,
    bodies: *const ClamberPose,
    simulated: u32,
    poses: *mut ClamberPose,
) -> ClamberStatus {
    guarded(|| unsafe {
        let bones = load::<Figure, _>("figure", figure)?.limp(&read_bodies(bodies, simulated)?)?;
        write("poses", poses.cast(), bones.0.map(ClamberPose::from))
    })
}

/// Starts getting up from the ragdoll's pose, over the next updates. `bodies` and `simulated` are as for
/// `clamber_figure_limp`. Teleport the character to `root`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_figure_get_up(
    figure: *mut ClamberFigure,
    bodies: *const ClamberPose,
    simulated: u32,
    up: ClamberVec3,
    root: *mut ClamberPose,
) -> ClamberStatus {
    guarded(|| unsafe {
        let bodies = not_null("root", root).and_then(|()| read_bodies(bodies, simulated))?;
        write("root", root, change("figure", figure, |figure: &mut Figure| figure.get_up(&bodies, up))?.into())
    })
}
