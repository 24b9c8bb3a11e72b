//! The humanoid that clips are retargeted to.

use crate::body::space::Pose;
use core::ops::{Index, IndexMut};

macro_rules! bones {
    ($($(#[doc = $doc:literal])* $name:ident: $parent:expr,)*) => {
        /// A bone of the humanoid, as in VRM and Godot's profile. Parents come before their children.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Bone {
            $($(#[doc = $doc])* $name,)*
        }

        impl Bone {
            /// All of them, in order.
            pub const ALL: [Self; Self::COUNT] = [$(Self::$name),*];

            /// The parent bone.
            pub const fn parent(self) -> Option<Self> {
                use Bone::*;
                match self {
                    $($name => $parent,)*
                }
            }
        }
    };
}

bones! {
    /// The pelvis.
    Hips: None,
    /// The lowest bone of the spine.
    Spine: Some(Hips),
    /// The middle bone of the spine.
    Chest: Some(Spine),
    /// The highest bone of the spine.
    UpperChest: Some(Chest),
    /// The neck.
    Neck: Some(UpperChest),
    /// The head.
    Head: Some(Neck),
    /// The left collar bone.
    LeftCollar: Some(UpperChest),
    /// The left upper arm.
    LeftUpperArm: Some(LeftCollar),
    /// The left forearm.
    LeftLowerArm: Some(LeftUpperArm),
    /// The left hand.
    LeftHand: Some(LeftLowerArm),
    /// The right collar bone.
    RightCollar: Some(UpperChest),
    /// The right upper arm.
    RightUpperArm: Some(RightCollar),
    /// The right forearm.
    RightLowerArm: Some(RightUpperArm),
    /// The right hand.
    RightHand: Some(RightLowerArm),
    /// The left thigh.
    LeftUpperLeg: Some(Hips),
    /// The left shin.
    LeftLowerLeg: Some(LeftUpperLeg),
    /// The left foot.
    LeftFoot: Some(LeftLowerLeg),
    /// The left toes.
    LeftToes: Some(LeftFoot),
    /// The right thigh.
    RightUpperLeg: Some(Hips),
    /// The right shin.
    RightLowerLeg: Some(RightUpperLeg),
    /// The right foot.
    RightFoot: Some(RightLowerLeg),
    /// The right toes.
    RightToes: Some(RightFoot),
}

impl Bone {
    /// How many there are.
    pub const COUNT: usize = 22;
    /// The spine, from the bottom up.
    pub const SPINE: [Self; 3] = [Self::Spine, Self::Chest, Self::UpperChest];
    /// Collar bone, upper arm, forearm and hand, on the left and then on the right.
    pub const ARMS: [[Self; 4]; 2] = [
        [Self::LeftCollar, Self::LeftUpperArm, Self::LeftLowerArm, Self::LeftHand],
        [Self::RightCollar, Self::RightUpperArm, Self::RightLowerArm, Self::RightHand],
    ];
    /// Thigh, shin, foot and toes, likewise.
    pub const LEGS: [[Self; 4]; 2] = [
        [Self::LeftUpperLeg, Self::LeftLowerLeg, Self::LeftFoot, Self::LeftToes],
        [Self::RightUpperLeg, Self::RightLowerLeg, Self::RightFoot, Self::RightToes],
    ];
    /// The left and right feet.
    pub const FEET: [Self; 2] = [Self::LeftFoot, Self::RightFoot];
}

/// An array indexed by [`Bone`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bones<T = Pose>(pub [T; Bone::COUNT]);

impl<T> Bones<T> {
    /// Calls `value` for each bone, in order.
    pub fn from_fn(value: impl FnMut(Bone) -> T) -> Self {
        Self(Bone::ALL.map(value))
    }

    /// Exchanges left and right.
    pub(super) fn swap_sides(&mut self) {
        for [left, right] in [Bone::ARMS, Bone::LEGS] {
            left.into_iter().zip(right).for_each(|(left, right)| self.0.swap(left as usize, right as usize));
        }
    }
}

impl<T> Index<Bone> for Bones<T> {
    type Output = T;

    fn index(&self, bone: Bone) -> &T {
        &self.0[bone as usize]
    }
}

impl<T> IndexMut<Bone> for Bones<T> {
    fn index_mut(&mut self, bone: Bone) -> &mut T {
        &mut self.0[bone as usize]
    }
}
