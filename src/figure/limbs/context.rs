//! The inputs to one frame of limb placement.

use crate::animation::AnimationSet;
use crate::body::space::{Axes, Pose};
use crate::config::climbing::LimbConfig;
use crate::figure::basis::Basis;
use crate::figure::io::FigureInput;
use crate::figure::rig::FigureRig;
use crate::foot_ik::stride_warping::GRAVITY_PER_LEG;
use crate::frame::modes::{Mode, Move};
use crate::math::lerp;
use crate::moves::{Holding, Holds};
use crate::query::{CheckedWorld, Probe};
use crate::sense::Lip;
use glam::{Vec2, Vec3};

/// The height of a stooping figure's head over a lip, in hip heights.
const STOOPED_HEAD: f32 = 0.65;
/// Multipliers for the config's stride: up a wall, across it, and on a ladder, where it is two rungs.
const STRIDE_UP: f32 = 1.25;
const STRIDE_ACROSS: f32 = 0.85;
const STRIDE_LADDER: f32 = 0.93;
/// A climber on its way down puts a foot out for a floor that is this near under its root, in leg reaches.
const STEP_DOWN: f32 = 0.35;
/// The radius of a fist, in the capsule's radii.
const FIST: f32 = 0.125;

/// It dereferences to the move's [`Holding`].
pub(super) struct LimbContext<'a> {
    holding: &'a Holding,
    pub queries: &'a CheckedWorld<'a>,
    pub axes: &'a Axes,
    pub rig: &'a FigureRig,
    pub set: Option<&'a AnimationSet<'a>>,
    pub action: Option<Move>,
    /// The rig's own sizes.
    pub sizes: LimbConfig,
    pub root: Pose,
    pub basis: Basis,
    /// The root's velocity, and its motion in this frame, relative to the held surface.
    pub velocity: Vec3,
    pub moved: Vec3,
    pub crouch: f32,
    pub is_on_a_ladder: bool,
    /// The distance from the body's axis to the first obstacle ahead of its head and hands.
    pub space_ahead: f32,
}

impl core::ops::Deref for LimbContext<'_> {
    type Target = Holding;

    fn deref(&self) -> &Holding {
        self.holding
    }
}

impl<'a> LimbContext<'a> {
    /// On a wall, `space_ahead` is the wall distance. A ray is only needed while passing a lip or a jut.
    pub fn new(
        rig: &'a FigureRig,
        set: Option<&'a AnimationSet<'a>>,
        input: &FigureInput,
        holding: &'a Holding,
        queries: &'a CheckedWorld<'a>,
        moved: Vec3,
    ) -> Self {
        let (&FigureInput { root, velocity, crouch, .. }, sizes) = (input, rig.sizes(holding.limbs));
        let (basis, center) = (Basis::new(&rig.axes, root.rotation), root.transform_point(holding.center));
        let (half, range) = (holding.capsule.half_segment(), holding.capsule.height);
        let cast_from =
            |origin: Vec3| queries.ray(Probe::Hand, origin, basis.forward, range).map_or(range, |hit| hit.distance);
        let space_ahead = match holding.holds {
            Holds::Crossing { lip, .. } => {
                let stooped_head = (lip.point - center).dot(holding.up) + STOOPED_HEAD * sizes.hip_height;
                cast_from(center + holding.up * stooped_head.min(half).max(0.0))
            }
            Holds::Wall { .. } if input.mode == Mode::Reach => {
                cast_from(center + basis.up * half).min(holding.wall_distance + sizes.arm_reach)
            }
            _ => holding.wall_distance,
        };
        Self {
            holding,
            queries,
            axes: &rig.axes,
            rig,
            set,
            action: input.action,
            sizes,
            root,
            basis,
            velocity,
            moved,
            crouch,
            is_on_a_ladder: input.mode == Mode::Ladder,
            space_ahead,
        }
    }

    /// From the root to a lip: inward (x) and up (y).
    pub fn to_lip(&self, lip: &Lip) -> Vec2 {
        let offset = lip.point - self.root.position;
        Vec2::new(offset.dot(lip.inward), offset.dot(self.up))
    }

    /// Whether it is climbing down, and about to reach a floor.
    pub fn is_stepping_down(&self) -> bool {
        let (start, range) = (self.root.transform_point(self.center), STEP_DOWN * self.sizes.leg_reach);
        self.holds == (Holds::Wall { leaping: false })
            && self.on_wall.y < -self.on_wall.x.abs()
            && self.queries.ray(Probe::Hand, start, -self.up, 0.5 * self.capsule.height + range).is_some()
    }

    /// How far the body goes while every limb moves once. A limb has more range up and down than it has across.
    pub fn stride(&self) -> f32 {
        let across = self.on_wall.normalize_or_zero().x;
        self.sizes.stride
            * if self.is_on_a_ladder { STRIDE_LADDER } else { lerp(STRIDE_UP, STRIDE_ACROSS, across * across) }
    }

    /// Gravity, scaled to the size of the rig.
    pub fn gravity(&self) -> f32 {
        GRAVITY_PER_LEG * self.rig.body_size()
    }

    pub fn fist_radius(&self) -> f32 {
        FIST * self.capsule.radius
    }
}
