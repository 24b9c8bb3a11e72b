//! Turns one curl for a hand into a rotation for each bone of its fingers.

use super::names::{contains, is_finger};
use super::{BoneMap, ancestors};
use crate::animation::Bone;
use crate::body::space::Pose;
use crate::figure::io::Fingers;
use crate::figure::rig::FigureRig;
use crate::math::degrees;
use glam::{Quat, Vec3};

/// How far each joint of a finger and of a thumb bends in a fist, from the hand outward.
const FINGER: [f32; 3] = [degrees(80.0), degrees(95.0), degrees(60.0)];
const THUMB: [f32; 3] = [degrees(15.0), degrees(30.0), degrees(40.0)];

/// A bone of a finger.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finger {
    /// Its index in the skeleton.
    pub bone: usize,
    /// 0 for the left hand, and 1 for the right.
    pub side: usize,
    /// Its rotation from rest to a fist, in its local space, as axis × angle.
    pub bend: Vec3,
}

impl Finger {
    /// Its local rotation, given its local rotations at `rest` and in the game's animation.
    pub fn rotation(&self, rest: Quat, animated: Quat, hands: &[Fingers; 2]) -> Quat {
        let Fingers { curl, weight } = hands[self.side % 2];
        animated.slerp(rest * Quat::from_scaled_axis(self.bend * curl), weight)
    }
}

impl BoneMap {
    /// The finger bones of the skeleton that this map was found in. `rig` is the result of [`rig`](Self::rig), and
    /// `rest` is as for that.
    pub fn fingers<'a>(
        &'a self,
        rig: &'a FigureRig,
        names: &'a [impl AsRef<str>],
        parents: &'a [Option<usize>],
        rest: impl Fn(usize) -> Pose + 'a,
    ) -> impl Iterator<Item = Finger> + 'a {
        let name = |bone: usize| names.get(bone).map_or("", AsRef::as_ref);
        // A finger's metacarpal lies in the palm. A thumb's moves.
        let is_joint = move |&bone: &usize| {
            is_finger(name(bone)) && (contains(name(bone), "thumb") || !contains(name(bone), "metacarpal"))
        };
        (0..names.len()).filter(is_joint).filter_map(move |bone| {
            let hands = Bone::ARMS.map(|[.., hand]| self.bones[hand]);
            let side = ancestors(parents, bone).find_map(|above| hands.iter().position(|&hand| hand == Some(above)))?;
            let depth =
                ancestors(parents, bone).take_while(|&above| Some(above) != hands[side]).filter(is_joint).count();
            let (arm, own) = (&rig.arms[side], rest(bone));
            let wrist = rig.rest[arm.joints[2]];
            let (angles, along) = match contains(name(bone), "thumb") {
                true => (THUMB, own.position - wrist.position),
                false => (FINGER, wrist.rotation * arm.pointing),
            };
            let axis = (wrist.rotation * arm.back).cross(along).try_normalize()?;
            Some(Finger { bone, side, bend: own.rotation.conjugate() * axis * *angles.get(depth)? })
        })
    }
}
