//! The figure's input and output.

use crate::animations::{ClamberAnimations, ClamberOneShot};
use crate::character::ClamberCharacterOutput;
use crate::climber::{ClamberClimberOutput, ClamberClimbing};
use crate::codes::{checked_mode, move_from};
use crate::memory::{SizedStruct, Slot, read, read_array};
use crate::pace::{ClamberForecast, ClamberPace, detail_from, striding_from};
use crate::status::{ClamberStatus, Outcome, bad_value, guarded};
use crate::values::{ClamberPose, ClamberQuat, ClamberStrain, ClamberVec3};
use clamber::figure::{Joints, LimbTargets};
use clamber::{Body, FigureInput, FigureWeights, LimbTarget};

/// One foot's animation curves, from the game's clips.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ClamberFootCurves {
    /// 1 - this foot's IK weight, so that zero is full IK.
    pub fade_out: f32,
    /// If `has_contact`, a contact curve from 0 to 1: planted at 0.5 and above. Otherwise the solver detects contact.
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
    /// The body's velocity, relative to the surface that carries it.
    pub velocity: ClamberVec3,
    /// How far to lean into a turn, in radians: positive to the right.
    pub lean: f32,
    /// How far the body still has to turn, in radians: positive to the right.
    pub remaining_angle: f32,
    pub strain: ClamberStrain,
    pub climb: ClamberClimbing,
    /// `CLAMBER_JOINT_COUNT` poses as the game's clips have them, in world space, with no IK applied. With null the
    /// figure animates itself.
    pub animated: *const ClamberPose,
    /// To interpolate between fixed steps: the previous step's input, or null.
    pub before: *const ClamberFigureInput,
    /// The lerp factor from `before` (0) to this input (1).
    pub alpha: f32,
    /// The blend weight of the procedural walk over the game's clips, from 0 to 1.
    pub walk_weight: f32,
    /// Each `fade_` is 1 - a layer's weight. Raise it where the game's clips already cover that layer. This one is the
    /// procedural poses for swimming, wall runs and limbs that hang free.
    pub fade_moves: f32,
    /// IK of hands and feet to their holds.
    pub fade_holds: f32,
    /// The trunk's lean into a turn, and its reactions to hits, shoves and pushing.
    pub fade_lean: f32,
    /// The head's turn toward where the body is going.
    pub fade_look: f32,
    /// Each `keep_` is 1 - the figure's weight on a body part. At 1 the game controls that part: it takes no hold, and
    /// plays the one-shot or else `animated`.
    pub keep_left_arm: f32,
    pub keep_right_arm: f32,
    pub keep_left_leg: f32,
    pub keep_right_leg: f32,
    pub keep_spine: f32,
    pub keep_head: f32,
    /// A set of clips that replaces the procedural walk, or null.
    pub animations: *const ClamberAnimations,
    pub one_shot: ClamberOneShot,
    /// A point for the head to turn to.
    pub look_at: ClamberTarget,
    /// A point for the spine to aim at. Ignored during a move.
    pub aim_at: ClamberTarget,
    /// Points for the hands to grip. They override a move's holds.
    pub left_hand_target: ClamberTarget,
    pub right_hand_target: ClamberTarget,
    pub left_foot: ClamberFootCurves,
    pub right_foot: ClamberFootCurves,
    /// A `ClamberStriding`, and with SCALED the stride scale, from 0.1 to 2.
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
    /// `pose.rotation` = correction * animated rotation or, with no animation, correction * root rotation * rest
    /// rotation.
    pub correction: ClamberQuat,
}

/// Where one hand or foot goes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ClamberLimbTarget {
    /// The position for the palm or the tip of the toe, and the surface's normal there.
    pub position: ClamberVec3,
    pub normal: ClamberVec3,
    /// The direction of the fingers or toes: a unit vector.
    pub pointing: ClamberVec3,
    /// The IK pole vector: the unit direction in which the elbow or knee points.
    pub bend: ClamberVec3,
    /// How much IK should apply, from 0 to 1.
    pub weight: f32,
    pub gripping: u32,
}

/// How to pose one hand's fingers.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberFingers {
    /// From 0 (rest pose) to 1 (a fist).
    pub curl: f32,
    /// The blend weight of that curl over the game's own animation, from 0 to 1.
    pub weight: f32,
}

/// A move's targets for the limbs and the trunk, for a game with its own IK. They are already applied to the bones.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberLimbTargets {
    pub left_hand: ClamberLimbTarget,
    pub right_hand: ClamberLimbTarget,
    pub left_foot: ClamberLimbTarget,
    pub right_foot: ClamberLimbTarget,
    /// Blend the trunk to its rest pose by the weight; then rotate the pelvis about the middle of the hips, and add the
    /// offset.
    pub posture_weight: f32,
    pub posture_rotation: ClamberQuat,
    pub posture_offset: ClamberVec3,
    /// The crouch or tuck: 1 - height / standing height. The hips are lowered by that fraction before the offset is
    /// added.
    pub posture_crouch: f32,
}

/// Shift the pelvis bone by `pelvis_offset`. Then, parents first, give each bone the world rotation in its
/// `ClamberBone`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberFigureOutput {
    pub size: u32,
    pub pelvis_offset: ClamberVec3,
    /// The palms' contact points, in world space.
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

// SAFETY: plain numbers and pointers, with `size` first.
unsafe impl SizedStruct for ClamberFigureInput {}
unsafe impl SizedStruct for ClamberBone {}
unsafe impl SizedStruct for ClamberFigureOutput {}

pub(crate) unsafe fn read_joints(name: &str, poses: *const ClamberPose) -> Outcome<Joints> {
    // SAFETY: the caller's array has a pose for each joint.
    Ok(Joints(unsafe { read_array(name, poses) }?.map(Into::into)))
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
    pub(crate) unsafe fn core_input(&self) -> Outcome<FigureInput> {
        let mut input = self.uninterpolated()?;
        // SAFETY: the caller's pointers are valid.
        unsafe {
            if !self.before.is_null() {
                if !(0.0..=1.0).contains(&self.alpha) {
                    return Err(bad_value(format_args!("`input.alpha` is {}, but must be from 0 to 1", self.alpha)));
                }
                input = input.interpolated(&read("input.before", self.before)?.uninterpolated()?, self.alpha);
            }
            let animated = (!self.animated.is_null()).then(|| read_joints("input.animated", self.animated));
            Ok(input.with_animated(animated.transpose()?))
        }
    }

    fn uninterpolated(&self) -> Outcome<FigureInput> {
        let (mut input, climb) = (FigureInput::new(self.root.into()).with_velocity(self.velocity), &self.climb);
        (input.mode, input.action) = (checked_mode("input.mode", self.mode)?, move_from(climb.action));
        (input.lean, input.remaining_angle, input.water_depth) = (self.lean, self.remaining_angle, climb.water_depth);
        (input.crouch, input.holding, input.one_shot) = (climb.crouch, climb.holding.unpacked()?, self.one_shot.into());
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

/// As `clamber_figure_follow_character`, from a climber's output. While your own walking has the body, set `root`,
/// `mode` and `velocity` from that afterward.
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
