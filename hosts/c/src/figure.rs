//! The whole figure.

use crate::animations::load_animation_set;
use crate::config::{ClamberConfig, Config};
use crate::figure_io::{ClamberBone, ClamberFigureInput, ClamberFigureOutput, ClamberFingers, read_joints};
use crate::foot_ik::ClamberFoot;
use crate::memory::{Object, Slot, change, create, item_at, load, read, read_array, size_for, try_from_fn, write};
use crate::saves::{restore, save};
use crate::status::{ClamberStatus, Outcome, guarded};
use crate::values::{ClamberPose, ClamberVec3};
use crate::world::{ClamberWorld, with_host_world};
use clamber::animation::{Bone, Bones};
use clamber::figure::{Joint, Joints};
use clamber::{Figure, FigureRig};

/// A figure, in `clamber_figure_size()` bytes of the host's memory.
#[derive(Debug)]
pub struct ClamberFigure;

impl Object for Figure {
    const TAG: [u8; 8] = *b"clmbFIGR";
}

#[unsafe(no_mangle)]
pub extern "C" fn clamber_figure_size() -> u32 {
    size_for::<Figure>()
}

/// Sets up a figure from `CLAMBER_JOINT_COUNT` poses in the root's space, and the toe joints. It must stand flat on the
/// floor and face forward, with its arms out or down. Bones may have any axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_figure_init(
    figure: *mut ClamberFigure,
    size: u32,
    config: *const ClamberConfig,
    rest: *const ClamberPose,
    left_toe: ClamberVec3,
    right_toe: ClamberVec3,
) -> ClamberStatus {
    guarded(|| unsafe {
        let Config { character, foot_ik, .. } = Config::at(config)?;
        let rig = FigureRig::from_rest(&character.body.axes, &read_joints("rest", rest)?, [left_toe, right_toe])?;
        create("figure", figure, size, Figure::new(rig, foot_ik)?)
    })
}

/// As `clamber_figure_init`, from `CLAMBER_HUMANOID_COUNT` poses, so that an animation set also moves the spine, neck,
/// collar bones and toes. For a bone that the skeleton lacks, repeat its parent. Read the result with
/// `clamber_figure_get_humanoid`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_figure_init_humanoid(
    figure: *mut ClamberFigure,
    size: u32,
    config: *const ClamberConfig,
    rest: *const ClamberPose,
    left_toe: ClamberVec3,
    right_toe: ClamberVec3,
) -> ClamberStatus {
    guarded(|| unsafe {
        let Config { character, foot_ik, .. } = Config::at(config)?;
        let rest = Bones(read_array("rest", rest)?.map(Into::into));
        let rig = FigureRig::from_bones(&character.body.axes, &rest, [left_toe, right_toe])?;
        create("figure", figure, size, Figure::new(rig, foot_ik)?)
    })
}

/// From the `bones` of the latest update, gives `CLAMBER_HUMANOID_COUNT` poses in world space. `weights` is null, or
/// gets each pose's blend weight over the game's own animation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_figure_get_humanoid(
    figure: *const ClamberFigure,
    bones: *const ClamberBone,
    poses: *mut ClamberPose,
    weights: *mut f32,
) -> ClamberStatus {
    guarded(|| unsafe {
        let figure: Figure = load("figure", figure)?;
        let joints = Joints(try_from_fn(|index| Ok(read("bones", item_at("bones", bones, index)?)?.pose.into()))?);
        write("poses", poses.cast::<[ClamberPose; Bone::COUNT]>(), figure.bones(&joints).0.map(Into::into))?;
        if weights.is_null() { Ok(()) } else { write("weights", weights.cast(), figure.bone_weights().0) }
    })
}

/// Sets up a default human rig as tall as the config's capsule, for a game with no skeleton.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_figure_init_human(
    figure: *mut ClamberFigure,
    size: u32,
    config: *const ClamberConfig,
) -> ClamberStatus {
    guarded(|| unsafe {
        let Config { character, foot_ik, .. } = Config::at(config)?;
        let rig = FigureRig::human(&character.body.axes, character.body.capsule.height)?;
        create("figure", figure, size, Figure::new(rig, foot_ik)?)
    })
}

/// Writes the figure's sizes into `config`, so that a character set up from it puts its holds within reach.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_figure_fit(figure: *const ClamberFigure, config: *mut ClamberConfig) -> ClamberStatus {
    guarded(|| unsafe {
        let figure: Figure = load("figure", figure)?;
        change("config", config, |Config { character, .. }: &mut Config| {
            character.climb = figure.rig().fit(character.climb, character.body.capsule.height);
            character.validate()
        })
    })
}

/// Advances by `dt` seconds, and poses the joints. `bones` is an array of `CLAMBER_JOINT_COUNT`. `feet` is null, or an
/// array of two for contacts and footsteps; its corrections are already in the bones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_figure_update(
    figure: *mut ClamberFigure,
    world: *const ClamberWorld,
    input: *const ClamberFigureInput,
    dt: f32,
    output: *mut ClamberFigureOutput,
    bones: *mut ClamberBone,
    feet: *mut ClamberFoot,
) -> ClamberStatus {
    guarded(|| unsafe {
        let (given, slot) = (read("input", input)?, Slot::new("output", output)?);
        let (input, set) = (
            given.core_input()?,
            (!given.animations.is_null()).then(|| load_animation_set(given.animations)).transpose()?,
        );
        let bones: [Slot<ClamberBone>; Joint::COUNT] =
            try_from_fn(|index| Slot::new("bones", item_at("bones", bones, index)?))?;
        let foot_slots = || try_from_fn::<_, 2>(|index| Slot::new("feet", item_at("feet", feet, index)?));
        let feet = (!feet.is_null()).then(foot_slots).transpose()?;
        let (posed, [left_palm, right_palm], is_getting_up) =
            change("figure", figure, |figure: &mut Figure| -> Outcome<_> {
                let posed = with_host_world(world, |world| match &set {
                    Some(set) => figure.update_with_animations(world, set, &input, dt),
                    None => figure.update(world, &input, dt),
                })?;
                Ok((posed, figure.rig().palms(&posed.joints).map(Into::into), figure.is_getting_up().into()))
            })?;

        for (slot, joint) in bones.iter().zip(Joint::ALL) {
            let (pose, correction) = (posed.joints[joint].into(), posed.corrections[joint].into());
            slot.fill(ClamberBone { size: 0, pose, correction });
        }
        feet.iter().flatten().zip(posed.feet.feet).for_each(|(slot, foot)| slot.fill(foot.into()));
        let [left_fingers, right_fingers] = posed.fingers.map(|it| ClamberFingers { curl: it.curl, weight: it.weight });
        slot.fill(ClamberFigureOutput {
            size: 0,
            pelvis_offset: posed.pelvis_offset.into(),
            left_palm,
            right_palm,
            left_fingers,
            right_fingers,
            limbs: posed.limbs.into(),
            pace: posed.feet.pace.into(),
            dt_capped: posed.feet.dt_capped.into(),
            is_getting_up,
        });
        Ok(())
    })
}

/// Changes the foot IK settings at run time. The change blends in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_figure_set_config(
    figure: *mut ClamberFigure,
    config: *const ClamberConfig,
) -> ClamberStatus {
    guarded(|| unsafe {
        let config = Config::at(config)?.foot_ik;
        change("figure", figure, |figure: &mut Figure| figure.set_config(config))
    })
}

/// Adds `offset` to every stored position, for a host that has moved its whole world by that much.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_figure_shift_origin(figure: *mut ClamberFigure, offset: ClamberVec3) -> ClamberStatus {
    guarded(|| unsafe { change("figure", figure, |figure: &mut Figure| figure.shift_origin(offset)) })
}

/// As `clamber_character_save`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_figure_save(
    figure: *const ClamberFigure,
    bytes: *mut u8,
    capacity: u32,
    length: *mut u32,
) -> ClamberStatus {
    guarded(|| unsafe { save::<Figure, _>("figure", figure, bytes, capacity, length) })
}

/// As `clamber_character_load`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_figure_load(
    figure: *mut ClamberFigure,
    bytes: *const u8,
    length: u32,
) -> ClamberStatus {
    guarded(|| unsafe { restore::<Figure, _>("figure", figure, bytes, length) })
}
