//! The figure's input and output.

use crate::animations::{ClamberAnimations, ClamberOneShot};
use crate::character::ClamberCharacterOutput;
use crate::climber::{ClamberClimberOutput, ClamberClimbing};
use crate::codes::{mode_from, move_from};
use crate::memory::{SizedStruct, Slot, not_null, read};
use crate::pace::{ClamberForecast, ClamberPace, detail_from, striding_from};
use crate::status::{ClamberStatus, Outcome, bad_value, guarded};
use crate::values::{ClamberPose, ClamberQuat, ClamberStrain, ClamberVec3};
use clamber::figure::{Joint, Joints, LimbTargets};
use clamber::{Body, FigureInput, FigureWeights, LimbTarget};

/// What the game's clips say of one foot on the ground.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ClamberFootCurves {
    /// How much of this foot's IK to take away, from 0 to 1.
    pub fade_out: f32,
    /// If `has_contact`, a curve from 0 to 1: planted from a half up. Otherwise it is detected.
    pub contact: f32,
    pub has_contact: u32,
    pub forecast: ClamberForecast,
}

/// A point in world space, if `is_set`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ClamberTarget {
    pub position: ClamberVec3,
    pub is_set: u32,
}

/// One frame for a figure. `clamber_figure_follow_character` fills in the fields from `root` to `climb`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberFigureInput {
    pub size: u32,
    /// The visual root as it is drawn: at the soles.
    pub root: ClamberPose,
    /// A `ClamberMode`.
    pub mode: u32,
    /// Relative to what carries the body.
    pub velocity: ClamberVec3,
    /// How far to lean into a turn, and how far there is still to turn, in radians: positive to the right.
    pub lean: f32,
    pub remaining_angle: f32,
    pub strain: ClamberStrain,
    pub climb: ClamberClimbing,
    /// `CLAMBER_JOINT_COUNT` poses as the game's clips have them, in world space, with no IK applied. With null the
    /// figure moves by formula alone.
    pub animated: *const ClamberPose,
    /// To draw between fixed steps: the input of the step before, or null, and the share of the way from it to this.
    pub before: *const ClamberFigureInput,
    pub share: f32,
    /// How much of the formula's walk to blend over the clips, from 0 to 1.
    pub walk_weight: f32,
    /// How much to take away of what the game's clips already do, from 0 to 1: swimming, wall runs and free limbs; hands
    /// and feet on holds; the lean into a turn; and the head's look.
    pub fade_moves: f32,
    pub fade_holds: f32,
    pub fade_lean: f32,
    pub fade_look: f32,
    /// How far the game keeps each part for itself, from 0 to 1. It takes no hold, and is as the one-shot or `animated` has it.
    pub keep_left_arm: f32,
    pub keep_right_arm: f32,
    pub keep_left_leg: f32,
    pub keep_right_leg: f32,
    pub keep_spine: f32,
    pub keep_head: f32,
    /// A set of clips that takes the place of the formula's walk, or null.
    pub animations: *const ClamberAnimations,
    pub one_shot: ClamberOneShot,
    /// For the head to turn to, for the spine to aim at, and for each hand to close on.
    pub look_at: ClamberTarget,
    pub aim_at: ClamberTarget,
    pub left_hand_target: ClamberTarget,
    pub right_hand_target: ClamberTarget,
    pub left_foot: ClamberFootCurves,
    pub right_foot: ClamberFootCurves,
    /// A `ClamberStriding`, and with SCALED the scale, from 0.1 to 2.
    pub striding: u32,
    pub stride_scale: f32,
    /// A `ClamberDetail`.
    pub detail: u32,
}

/// One bone's result, in world space.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberBone {
    pub size: u32,
    /// Where its joint ends up, and its rotation.
    pub pose: ClamberPose,
    /// That rotation is this times the animated one, or with no animation, times the rest rotation at the root.
    pub correction: ClamberQuat,
}

/// Where one hand or foot goes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ClamberLimbTarget {
    /// The place for the palm or the tip of the toe, and the surface's normal there.
    pub position: ClamberVec3,
    pub normal: ClamberVec3,
    /// The ways that the fingers or toes, and the elbow or knee, point.
    pub pointing: ClamberVec3,
    pub bend: ClamberVec3,
    /// How much IK should apply, from 0 to 1.
    pub weight: f32,
    pub gripping: u32,
}

/// How to pose one hand's fingers.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberFingers {
    /// From 0, as at rest, to 1, a fist, and how far to blend to that from the game's own animation.
    pub curl: f32,
    pub weight: f32,
}

/// Where a move puts the limbs and the trunk, for a game with its own IK. The bones already have it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberLimbTargets {
    pub left_hand: ClamberLimbTarget,
    pub right_hand: ClamberLimbTarget,
    pub left_foot: ClamberLimbTarget,
    pub right_foot: ClamberLimbTarget,
    /// Blend the trunk to its rest pose by the weight; then turn the pelvis about the hips, and shift it.
    pub posture_weight: f32,
    pub posture_rotation: ClamberQuat,
    pub posture_offset: ClamberVec3,
    /// The share of its height that the hips are lowered by first.
    pub posture_crouch: f32,
}

/// Shift the pelvis bone by `pelvis_offset`. Then, parents first, give each bone the world rotation in its `ClamberBone`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberFigureOutput {
    pub size: u32,
    pub pelvis_offset: ClamberVec3,
    /// The points that touch a hold.
    pub left_palm: ClamberVec3,
    pub right_palm: ClamberVec3,
    pub left_fingers: ClamberFingers,
    pub right_fingers: ClamberFingers,
    pub limbs: ClamberLimbTargets,
    pub pace: ClamberPace,
    pub dt_capped: u32,
    /// Whether it is still getting up from a ragdoll's pose.
    pub is_getting_up: u32,
}

// SAFETY: plain numbers and pointers, after a size.
unsafe impl SizedStruct for ClamberFigureInput {}
unsafe impl SizedStruct for ClamberBone {}
unsafe impl SizedStruct for ClamberFigureOutput {}

pub(crate) unsafe fn read_joints(name: &str, poses: *const ClamberPose) -> Outcome<Joints> {
    not_null(name, poses)?;
    // SAFETY: the caller's array has a pose for each joint.
    Ok(Joints(unsafe { poses.cast::<[ClamberPose; Joint::COUNT]>().read_unaligned() }.map(Into::into)))
}

impl From<LimbTargets> for ClamberLimbTargets {
    fn from(LimbTargets { hands, feet, posture, .. }: LimbTargets) -> Self {
        let limb = |limb: LimbTarget| ClamberLimbTarget {
            position: limb.position.into(),
            normal: limb.normal.into(),
            pointing: limb.pointing.into(),
            bend: limb.bend.into(),
            weight: limb.weight,
            gripping: limb.gripping.into(),
        };
        Self {
            left_hand: limb(hands[0]),
            right_hand: limb(hands[1]),
            left_foot: limb(feet[0]),
            right_foot: limb(feet[1]),
            posture_weight: posture.weight,
            posture_rotation: posture.rotation.into(),
            posture_offset: posture.offset.into(),
            posture_crouch: posture.crouch,
        }
    }
}

impl ClamberFigureInput {
    pub(crate) unsafe fn converted(&self) -> Outcome<FigureInput> {
        let mut input = self.of_this_step()?;
        // SAFETY: the caller's promise.
        unsafe {
            if !self.before.is_null() {
                if !(0.0..=1.0).contains(&self.share) {
                    return Err(bad_value(format_args!("`input.share` is {}, but must be from 0 to 1", self.share)));
                }
                input = input.interpolated(&read("input.before", self.before)?.of_this_step()?, self.share);
            }
            let animated = (!self.animated.is_null()).then(|| read_joints("input.animated", self.animated));
            Ok(input.with_animated(animated.transpose()?))
        }
    }

    fn of_this_step(&self) -> Outcome<FigureInput> {
        let (mut input, climb) = (FigureInput::new(self.root.into()).with_velocity(self.velocity), &self.climb);
        let no_mode = || bad_value(format_args!("`input.mode` is {}, but must be a `ClamberMode`", self.mode));
        (input.mode, input.action) = (mode_from(self.mode).ok_or_else(no_mode)?, move_from(climb.action));
        (input.lean, input.remaining_angle, input.water_depth) = (self.lean, self.remaining_angle, climb.water_depth);
        (input.crouch, input.holding, input.one_shot) =
            (climb.crouch, climb.holding.converted()?, self.one_shot.into());
        let ClamberStrain { knock, shove, pushing } = self.strain;
        input.strain = input.strain.with_knock(knock).with_shove(shove).with_pushing(pushing);
        let point = |target: ClamberTarget| (target.is_set != 0).then(|| target.position.into());
        (input.look_at, input.aim_at) = (point(self.look_at), point(self.aim_at));
        input.hand_targets = [self.left_hand_target, self.right_hand_target].map(point);

        let feet = [self.left_foot, self.right_foot];
        input.foot_weights = feet.map(|foot| 1.0 - foot.fade_out);
        input.foot_contacts = feet.map(|foot| (foot.has_contact != 0).then_some(foot.contact));
        input.foot_forecasts = feet.map(|foot| foot.forecast.into());
        (input.striding, input.detail) = (striding_from(self.striding, self.stride_scale)?, detail_from(self.detail)?);
        Ok(input.with_weights(
            FigureWeights::default()
                .with_walk(self.walk_weight)
                .with_moves(1.0 - self.fade_moves)
                .with_holds(1.0 - self.fade_holds)
                .with_lean(1.0 - self.fade_lean)
                .with_look(1.0 - self.fade_look)
                .with_left_arm(1.0 - self.keep_left_arm)
                .with_right_arm(1.0 - self.keep_right_arm)
                .with_left_leg(1.0 - self.keep_left_leg)
                .with_right_leg(1.0 - self.keep_right_leg)
                .with_spine(1.0 - self.keep_spine)
                .with_head(1.0 - self.keep_head),
        ))
    }
}

/// Copies what the body is doing from a character's output into `input`, and leaves its other fields.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_figure_follow_character(
    input: *mut ClamberFigureInput,
    output: *const ClamberCharacterOutput,
) -> ClamberStatus {
    guarded(|| unsafe {
        let (given, slot) = (read("input", input)?, Slot::new("input", input)?);
        let ClamberCharacterOutput { root, mode, body, turn, strain, climb, .. } = read("output", output)?;
        let (velocity, lean, remaining_angle) =
            (Body::from(body).own_velocity().into(), turn.lean, turn.remaining_angle);
        slot.fill(ClamberFigureInput { root, mode, velocity, lean, remaining_angle, strain, climb, ..given });
        Ok(())
    })
}

/// The same from a climber's output. While your own walking has the body, then set `root`, `mode` and `velocity` from that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_figure_follow_climber(
    input: *mut ClamberFigureInput,
    output: *const ClamberClimberOutput,
) -> ClamberStatus {
    guarded(|| unsafe {
        let (given, slot) = (read("input", input)?, Slot::new("input", input)?);
        let ClamberClimberOutput { root, mode, body, climb, .. } = read("output", output)?;
        let velocity = Body::from(body).own_velocity().into();
        slot.fill(ClamberFigureInput { root, mode, velocity, climb, ..given });
        Ok(())
    })
}
