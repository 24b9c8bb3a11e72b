//! A one-shot on the upper body, over whatever the legs play.

use super::player::Player;
use crate::animation::{AnimationSet, BodyPose, Bone};
use crate::figure::io::FigureInput;
use crate::figure::one_shot::is_free;

/// An arm whose figure weight is under this is controlled by the game.
const OVERRIDE_THRESHOLD: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Layer {
    pub player: Player,
    /// The bone mask: the spine and head, and each arm.
    has_trunk: bool,
    has_arms: [bool; 2],
}

impl Layer {
    /// In a move, the mask has only the arms that the game controls.
    pub(super) fn of(set: Option<&AnimationSet>, input: &FigureInput) -> Option<Self> {
        let player = Player::of_one_shot(set?, &input.one_shot).filter(|_| input.one_shot.upper_body)?;
        let (has_trunk, weights) = (is_free(input.mode), [input.weights.left_arm, input.weights.right_arm]);
        Some(Self { player, has_trunk, has_arms: weights.map(|weight| has_trunk || weight < OVERRIDE_THRESHOLD) })
    }

    pub fn continues_to(&self, other: &Self) -> bool {
        self.player.continues_to(&other.player) && (self.has_trunk, self.has_arms) == (other.has_trunk, other.has_arms)
    }

    /// The spine is blended in model space, so that the chest faces as the clip has it however the hips swing.
    pub fn apply(&self, mut pose: BodyPose, clip: &BodyPose) -> BodyPose {
        if self.has_trunk {
            let (under, over) = (pose.model_rotations(), clip.model_rotations());
            let mut below = under[Bone::Hips];
            for (bone, step) in Bone::SPINE.into_iter().zip(1u8..) {
                let model = under[bone].lerp(over[bone], f32::from(step) / Bone::SPINE.len() as f32);
                (pose.rotations[bone], below) = (below.conjugate() * model, model);
            }
            [Bone::Neck, Bone::Head].into_iter().for_each(|bone| pose.rotations[bone] = clip.rotations[bone]);
        }
        for side in (0..2).filter(|&side| self.has_arms[side]) {
            Bone::ARMS[side].into_iter().for_each(|bone| pose.rotations[bone] = clip.rotations[bone]);
            pose.curls[side] = clip.curls[side];
        }
        pose
    }
}
