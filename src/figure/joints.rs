//! The fifteen joints that a figure poses, and forward kinematics over them.

use crate::animation::Bone;
use crate::body::space::Pose;
use core::ops::{Index, IndexMut, Range};
use glam::{Quat, Vec3};

/// A bone that a [`Figure`](super::Figure) poses, by the joint that it starts at. Parents come before their children.
///
/// A skeleton may have any other bones between these. They keep their animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Joint {
    /// A bone that the legs and the spine hang from.
    Pelvis,
    /// The left thigh.
    LeftHip,
    /// The left shin.
    LeftKnee,
    /// The left foot.
    LeftAnkle,
    /// The right thigh.
    RightHip,
    /// The right shin.
    RightKnee,
    /// The right foot.
    RightAnkle,
    /// A spine bone that is an ancestor of the head and the arms. The trunk bends there, so a low one looks best. A
    /// skeleton with none repeats the pelvis, and its trunk stays straight.
    Chest,
    /// The head or the neck. A skeleton with neither repeats the chest.
    Head,
    /// The left upper arm.
    LeftShoulder,
    /// The left forearm.
    LeftElbow,
    /// The left hand.
    LeftWrist,
    /// The right upper arm.
    RightShoulder,
    /// The right forearm.
    RightElbow,
    /// The right hand.
    RightWrist,
}

impl Joint {
    /// How many there are.
    pub const COUNT: usize = 15;
    /// Hip, knee and ankle, on the left and then on the right.
    pub const LEGS: [[Self; 3]; 2] =
        [[Self::LeftHip, Self::LeftKnee, Self::LeftAnkle], [Self::RightHip, Self::RightKnee, Self::RightAnkle]];
    /// Shoulder, elbow and wrist, likewise.
    pub const ARMS: [[Self; 3]; 2] = [
        [Self::LeftShoulder, Self::LeftElbow, Self::LeftWrist],
        [Self::RightShoulder, Self::RightElbow, Self::RightWrist],
    ];
    /// All of them, in order.
    pub const ALL: [Self; Self::COUNT] = {
        let ([[a, b, c], [d, e, f]], [[g, h, i], [j, k, l]]) = (Self::LEGS, Self::ARMS);
        [Self::Pelvis, a, b, c, d, e, f, Self::Chest, Self::Head, g, h, i, j, k, l]
    };

    /// Its nearest ancestor among the joints.
    pub const fn parent(self) -> Option<Self> {
        match self {
            Self::Pelvis => None,
            Self::LeftHip | Self::RightHip | Self::Chest => Some(Self::Pelvis),
            Self::Head | Self::LeftShoulder | Self::RightShoulder => Some(Self::Chest),
            _ => Some(Self::ALL[self as usize - 1]),
        }
    }

    /// The bone of the whole humanoid that starts at it.
    pub const fn bone(self) -> Bone {
        match self {
            Self::Pelvis => Bone::Hips,
            Self::LeftHip => Bone::LeftUpperLeg,
            Self::LeftKnee => Bone::LeftLowerLeg,
            Self::LeftAnkle => Bone::LeftFoot,
            Self::RightHip => Bone::RightUpperLeg,
            Self::RightKnee => Bone::RightLowerLeg,
            Self::RightAnkle => Bone::RightFoot,
            Self::Chest => Bone::Spine,
            Self::Head => Bone::Head,
            Self::LeftShoulder => Bone::LeftUpperArm,
            Self::LeftElbow => Bone::LeftLowerArm,
            Self::LeftWrist => Bone::LeftHand,
            Self::RightShoulder => Bone::RightUpperArm,
            Self::RightElbow => Bone::RightLowerArm,
            Self::RightWrist => Bone::RightHand,
        }
    }

    /// The indices of it and its descendants.
    const fn subtree(self) -> Range<usize> {
        let last = match self {
            Self::LeftHip | Self::LeftKnee | Self::LeftAnkle => Self::LeftAnkle,
            Self::RightHip | Self::RightKnee | Self::RightAnkle => Self::RightAnkle,
            Self::Head => Self::Head,
            Self::LeftShoulder | Self::LeftElbow | Self::LeftWrist => Self::LeftWrist,
            Self::Pelvis | Self::Chest | Self::RightShoulder | Self::RightElbow | Self::RightWrist => Self::RightWrist,
        };
        self as usize..last as usize + 1
    }
}

/// An array indexed by [`Joint`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Joints<T = Pose>(pub [T; Joint::COUNT]);

impl<T> Joints<T> {
    /// Calls `value` for each joint, in order.
    pub fn from_fn(value: impl FnMut(Joint) -> T) -> Self {
        Self(Joint::ALL.map(value))
    }
}

impl<T> Index<Joint> for Joints<T> {
    type Output = T;

    fn index(&self, joint: Joint) -> &T {
        &self.0[joint as usize]
    }
}

impl<T> IndexMut<Joint> for Joints<T> {
    fn index_mut(&mut self, joint: Joint) -> &mut T {
        &mut self.0[joint as usize]
    }
}

impl Joints {
    /// These joints transformed by `parent`, as from root space to world space.
    #[must_use]
    pub fn transformed(&self, parent: &Pose) -> Self {
        Self(self.0.map(|joint| *parent * joint))
    }

    /// Forward kinematics: these joints with the pelvis shifted, and each bone's rotation multiplied on the left by its
    /// correction. It is what a host's skeleton does with a [`FigureOutput`](super::FigureOutput).
    #[must_use]
    pub fn corrected(&self, pelvis_offset: Vec3, corrections: &Joints<Quat>) -> Self {
        let mut posed = *self;
        for joint in Joint::ALL {
            let position = joint.parent().map_or(self[joint].position + pelvis_offset, |parent| {
                posed[parent].position + corrections[parent] * (self[joint].position - self[parent].position)
            });
            posed[joint] = Pose::new(position, corrections[joint] * self[joint].rotation);
        }
        posed
    }

    /// Midway between the hip joints.
    pub fn hips(&self) -> Vec3 {
        self[Joint::LeftHip].position.midpoint(self[Joint::RightHip].position)
    }

    /// Midway between the shoulder joints.
    pub fn shoulders(&self) -> Vec3 {
        self[Joint::LeftShoulder].position.midpoint(self[Joint::RightShoulder].position)
    }

    pub(super) fn shift(&mut self, offset: Vec3) {
        self.0.iter_mut().for_each(|joint| joint.position += offset);
    }

    /// Rotates a bone and its descendants about its joint. The pelvis pivots midway between the hip joints.
    pub(super) fn turn(&mut self, joint: Joint, rotation: Quat) {
        if rotation == Quat::IDENTITY {
            return;
        }
        let pivot = if joint == Joint::Pelvis { self.hips() } else { self[joint].position };
        for moved in &mut self.0[joint.subtree()] {
            *moved = Pose::new(pivot + rotation * (moved.position - pivot), rotation * moved.rotation);
        }
    }

    /// Sets a bone's absolute rotation, carrying its descendants along.
    pub(super) fn orient(&mut self, joint: Joint, rotation: Quat) {
        self.turn(joint, (rotation * self[joint].rotation.conjugate()).normalize());
    }
}
