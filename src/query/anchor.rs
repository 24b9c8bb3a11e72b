//! Keeps things fixed to a surface that moves.

use super::{Scout, SurfaceId};
use crate::space::Pose;
use glam::{DQuat, DVec3, Quat, Vec3};

/// A surface and where it was last seen. Whatever is fixed to it is stored in world space, and carried by its
/// [`Motion`] once a frame; on still ground that costs nothing and rounds nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(crate) struct Anchor {
    pub surface: SurfaceId,
    pose: Pose,
    /// A host that gives no poses still answers with the identity after its origin has moved.
    poseless: bool,
}

impl Anchor {
    pub fn new(scout: &Scout, surface: SurfaceId) -> Self {
        Self::at(surface, scout.surface(surface).map_or(Pose::IDENTITY, |surface| surface.pose))
    }

    fn at(surface: SurfaceId, pose: Pose) -> Self {
        Self { surface, pose, poseless: pose == Pose::IDENTITY }
    }

    /// Anchors `slot` to `surface`, unless it already is.
    pub fn hold(slot: &mut Option<Self>, scout: &Scout, surface: SurfaceId) {
        if slot.is_none_or(|anchor| anchor.surface != surface) {
            *slot = Some(Self::new(scout, surface));
        }
    }

    /// How the surface has moved since the last call, `dt` ago, or `None` if it is gone.
    pub fn follow(&mut self, scout: &Scout, dt: f32) -> Option<Motion> {
        let surface = scout.surface(self.surface)?;
        let (before, now) = (*self, Self::at(self.surface, surface.pose));
        *self = now;
        let belt = (surface.conveyor_velocity * dt).as_dvec3();
        if before.pose == now.pose || (before.poseless && now.poseless) {
            return Some(Motion { to: belt, is_still: belt == DVec3::ZERO, ..Motion::STILL });
        }
        // In f64, so that a rider far from the axis does not spiral.
        let turn = (now.pose.rotation.as_dquat() * before.pose.rotation.as_dquat().conjugate()).normalize();
        let (from, to) = (before.pose.position.as_dvec3(), now.pose.position.as_dvec3() + belt);
        Some(Motion { from, to, turn, is_still: false })
    }

    pub fn shift(&mut self, offset: Vec3) {
        self.pose.position += offset;
    }
}

/// A rigid motion of the world's points.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    from: DVec3,
    to: DVec3,
    turn: DQuat,
    pub is_still: bool,
}

impl Motion {
    pub const STILL: Self = Self { from: DVec3::ZERO, to: DVec3::ZERO, turn: DQuat::IDENTITY, is_still: true };

    pub fn translation(offset: Vec3) -> Self {
        Self { to: offset.as_dvec3(), is_still: false, ..Self::STILL }
    }

    pub fn point(&self, point: Vec3) -> Vec3 {
        if self.is_still { point } else { (self.to + self.turn * (point.as_dvec3() - self.from)).as_vec3() }
    }

    pub fn vector(&self, vector: Vec3) -> Vec3 {
        if self.is_still { vector } else { (self.turn * vector.as_dvec3()).as_vec3() }
    }

    pub fn rotation(&self, rotation: Quat) -> Quat {
        if self.is_still { rotation } else { (self.turn * rotation.as_dquat()).normalize().as_quat() }
    }
}
