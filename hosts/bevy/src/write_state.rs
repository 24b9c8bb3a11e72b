//! Per-character state for detecting the game's writes to a `Transform`. The systems are in `writes` and `easing`.

use bevy::prelude::*;

/// A change of position beyond this, in metres, is a teleport. Avian's rounding of a body's position is smaller.
const TELEPORT_DISTANCE: f32 = 1e-3;
/// The most that normalising a rotation changes one of its components by. Anything more is a turn, however slow.
const ROTATION_EPSILON: f32 = 4.0 * f32::EPSILON;

pub(crate) fn is_moved(before: Vec3, now: Vec3) -> bool {
    let is_kept = before.distance(now) <= TELEPORT_DISTANCE + 1e-6 * before.length();
    !is_kept
}

pub(crate) fn is_turned(before: Quat, now: Quat) -> bool {
    !before.abs_diff_eq(now, ROTATION_EPSILON)
}

/// The game's writes since the last step, and the baseline that they are detected against.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Writes {
    /// The local transform that the plugin last wrote, and the character's parent at the time.
    pub written: Option<Transform>,
    pub parent: Option<Entity>,
    /// A pending teleport. It is in local space, so that it follows a parent that physics is about to move.
    pub moved_to: Option<Transform>,
    /// A pending turn: the forward direction, in world space.
    pub turned_to: Option<Vec3>,
    /// The local rotation that the game last wrote.
    pub last_turn: Option<Quat>,
}

impl Writes {
    /// `rotation` or `-rotation` (the same rotation), whichever is in the opposite hemisphere to the game's last write.
    /// Writing the same heading again then still changes the value, and is detected.
    pub fn with_distinct_sign(&self, rotation: Quat) -> Quat {
        if self.last_turn.is_some_and(|turn| turn.dot(rotation) > 0.0) { -rotation } else { rotation }
    }
}

/// The rigid body's pose after the last step. Separate from [`Clamber`](crate::Clamber), as a rollback need not restore
/// the body.
#[derive(Component, Default)]
pub(crate) struct BodyPose(pub Option<Transform>);

/// What is needed to tell the game's writes from transform interpolation's.
#[derive(Component, Default)]
pub(crate) struct Easing {
    /// The local transform before (`stepped`) and after (`drawn`) the latest interpolation.
    pub stepped: Transform,
    pub drawn: Option<Transform>,
    /// What the game has written since the last step.
    pub moved_to: Option<Vec3>,
    pub turned_to: Option<Quat>,
    /// Whether this frame has had a step.
    pub has_stepped: bool,
    /// Whether the frame's first step began with a rotation that the game wrote between steps.
    pub is_repeating_turn: bool,
    /// Whether the game turned the character before the latest frame's steps. Those steps all keep that heading, and it
    /// is drawn without interpolation: the game's next `rotate` would otherwise build on a lagging rotation.
    pub is_turned: bool,
    /// Whether the character was reparented, so that the interpolation's start pose is in the old parent's space.
    pub is_rebased: bool,
}

impl Easing {
    /// Whether the coming step must keep its heading. `is_turned`: the rotation has changed since the last step.
    pub fn holds_heading(&mut self, is_turned: bool) -> bool {
        self.is_turned |= std::mem::take(&mut self.is_repeating_turn) && is_turned;
        self.is_turned
    }

    /// Discards the poses that are in the old parent's space.
    pub fn restart_at(&mut self, local: Transform) {
        (self.stepped, self.drawn, self.is_rebased) = (local, Some(local), true);
        (self.moved_to, self.turned_to) = (Some(local.translation), Some(local.rotation));
    }
}
