//! Keeps things fixed to a surface that moves.

use super::{CheckedWorld, Surface, SurfaceId};
use crate::body::space::Pose;
use crate::math::{angle_between_rotations, degrees};
use glam::{DQuat, DVec3, Quat, Vec3};

/// The most that a surface may rotate in a frame beyond its reported angular velocity without counting as teleported. A
/// platform moved by its transform reports none. This is 600 degrees a second at 60 Hz.
const MAX_UNREPORTED_TURN: f32 = degrees(10.0);

/// Set on an anchor that was loaded from a save and has not queried its surface since. It always compares equal, so a
/// loaded state equals the saved one.
#[derive(Clone, Copy)]
pub(crate) struct Loaded(pub bool);

impl PartialEq for Loaded {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl core::fmt::Debug for Loaded {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.write_str("_")
    }
}

/// A surface and its last known pose. Attached data is stored in world space and transformed by the surface's
/// [`Motion`] once a frame, so static ground costs nothing and adds no rounding error.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Anchor {
    pub surface: SurfaceId,
    pub pose: Pose,
    /// The host gave the identity pose. A host with no poses keeps doing so after an origin shift, which must not read
    /// as motion.
    pub poseless: bool,
    pub loaded: Loaded,
}

impl Anchor {
    pub fn new(queries: &CheckedWorld, surface: SurfaceId) -> Self {
        Self::at(surface, queries.surface(surface).map_or(Pose::IDENTITY, |surface| surface.pose))
    }

    fn at(surface: SurfaceId, pose: Pose) -> Self {
        Self { surface, pose, poseless: pose == Pose::IDENTITY, loaded: Loaded(false) }
    }

    /// Anchors `slot` to `surface`, unless it already is.
    pub fn hold(slot: &mut Option<Self>, queries: &CheckedWorld, surface: SurfaceId) {
        if slot.is_none_or(|anchor| anchor.surface != surface) {
            *slot = Some(Self::new(queries, surface));
        }
    }

    /// Updates the pose, and returns the surface's motion since the last call, `dt` ago. It counts as a teleport if the
    /// surface moved `slack` further than its velocity explains. `None` if the surface is gone, or is not where a save
    /// left it.
    #[inline]
    pub fn follow(&mut self, queries: &CheckedWorld, dt: f32, slack: f32) -> Option<Motion> {
        let surface = queries.surface(self.surface)?;
        let (before, now) = (*self, Self::at(self.surface, surface.pose));
        *self = now;
        let is_at_rest = before.pose == now.pose && surface == Surface::new(surface.pose);
        if !is_at_rest && !queries.carries(self.surface) {
            return Some(Motion { surface: Surface::new(surface.pose), ..Motion::STILL });
        }
        let mut motion = before.motion_to(&now, surface, dt);
        if before.has_pose_of(&now) {
            return Some(motion);
        }
        // Doubled, as the surface may have slowed during the frame.
        let [travel, spin] = [surface.linear_velocity, surface.angular_velocity].map(|rate| 2.0 * rate.length() * dt);
        motion.is_teleport = before.pose.position.distance(now.pose.position) > travel + slack
            || angle_between_rotations(before.pose.rotation, now.pose.rotation) > spin + MAX_UNREPORTED_TURN;
        (!(motion.is_teleport && before.loaded.0)).then_some(motion)
    }

    fn has_pose_of(&self, other: &Self) -> bool {
        self.pose == other.pose || (self.poseless && other.poseless)
    }

    /// The motion of `surface` from this anchor to a later one over `dt`, conveyor travel included.
    #[inline]
    pub fn motion_to(&self, now: &Self, surface: Surface, dt: f32) -> Motion {
        let conveyor_travel = (surface.conveyor_velocity * dt).as_dvec3();
        if self.has_pose_of(now) {
            return Motion { to: conveyor_travel, is_still: conveyor_travel == DVec3::ZERO, surface, ..Motion::STILL };
        }
        // In f64, so that a rider far from the axis does not spiral.
        let delta_rotation = (now.pose.rotation.as_dquat() * self.pose.rotation.as_dquat().conjugate()).normalize();
        let (from, to) = (self.pose.position.as_dvec3(), now.pose.position.as_dvec3() + conveyor_travel);
        Motion { from, to, delta_rotation, is_still: false, is_teleport: false, surface }
    }

    pub fn shift(&mut self, offset: Vec3) {
        self.pose.position += offset;
    }
}

/// A rigid motion: how a surface has moved since the last frame, or how the origin was shifted.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    from: DVec3,
    to: DVec3,
    delta_rotation: DQuat,
    pub(crate) is_still: bool,
    /// Whether the surface teleported.
    pub(crate) is_teleport: bool,
    /// The surface as it is now.
    pub(crate) surface: Surface,
}

impl Motion {
    pub(crate) const STILL: Self = Self {
        from: DVec3::ZERO,
        to: DVec3::ZERO,
        delta_rotation: DQuat::IDENTITY,
        is_still: true,
        is_teleport: false,
        surface: Surface::FIXED,
    };

    pub(crate) fn translation(offset: Vec3) -> Self {
        Self { to: offset.as_dvec3(), is_still: false, ..Self::STILL }
    }

    /// Transforms a world-space point.
    pub fn point(&self, point: Vec3) -> Vec3 {
        if self.is_still { point } else { (self.to + self.delta_rotation * (point.as_dvec3() - self.from)).as_vec3() }
    }

    /// Rotates a direction or a velocity.
    pub fn vector(&self, vector: Vec3) -> Vec3 {
        if self.is_still { vector } else { (self.delta_rotation * vector.as_dvec3()).as_vec3() }
    }

    /// Rotates an orientation.
    pub fn rotation(&self, rotation: Quat) -> Quat {
        if self.is_still { rotation } else { (self.delta_rotation * rotation.as_dquat()).normalize().as_quat() }
    }
}
