//! A move whose whole path is known before it starts.

use super::profile::Profile;
use crate::frame::modes::{Move, ReleaseReason};
use crate::motion::Route;
use crate::query::SurfaceId;
use crate::sense::Lip;
use glam::{Quat, Vec3};

/// A path that has been checked for collisions, and the state that follows it. The body is still swept along it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// Its name, for events and clips.
    pub action: Move,
    /// The path of the body's centre, from its present position.
    pub route: Route,
    /// The figure's final rotation.
    pub rotation: Quat,
    /// In seconds. It is lengthened if it would exceed the config's `max_speed` or `max_turn_rate`.
    pub duration: f32,
    /// The edge that it passes or ends at.
    pub lip: Option<Lip>,
    /// The surface whose motion carries the plan.
    pub surface: SurfaceId,
    /// What follows.
    pub exit: ExitState,
    /// The capsule height to tuck to at the start. The route is then for that shorter capsule.
    pub tuck: Option<f32>,
    /// The hold that it starts from, if the player may reverse to it by pulling the stick back.
    pub(crate) origin: Option<Origin>,
    pub(crate) profile: Profile,
}

/// A hold that a [`Plan`] sets out from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum Origin {
    /// The wall that the body faces.
    Wall,
    /// A hang from this lip.
    Hang(Lip),
}

impl Plan {
    /// A plan that passes no lip, and ends at rest on the ground. Its easing, turn and hand placement are those of the
    /// built-in `action`: a vault, or any plan that exits running, keeps a constant speed, and the rest ease to a stop.
    /// [`Move::Climb`] means standing up from a wall, which emits no event and follows no clip.
    pub fn new(action: Move, route: Route, rotation: Quat, duration: f32, surface: SurfaceId) -> Self {
        let exit = ExitState::Stand { velocity: Vec3::ZERO, reason: ReleaseReason::Finished };
        Self {
            action,
            route,
            rotation,
            duration,
            lip: None,
            surface,
            exit,
            tuck: None,
            origin: None,
            profile: Profile::of(action),
        }
    }

    /// Whether it hands the body back moving.
    pub fn exits_running(&self) -> bool {
        matches!(self.exit, ExitState::Stand { velocity, .. } if velocity != Vec3::ZERO)
    }

    /// Sets [`lip`](Self::lip).
    #[must_use]
    pub fn with_lip(self, lip: Lip) -> Self {
        Self { lip: Some(lip), ..self }
    }

    /// Sets [`exit`](Self::exit).
    #[must_use]
    pub fn with_exit(self, exit: ExitState) -> Self {
        Self { exit, ..self }
    }
}

/// What follows a [`Plan`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
#[non_exhaustive]
pub enum ExitState {
    /// Climbing the wall with this normal.
    Wall(Vec3),
    /// Hanging from the plan's lip.
    Hang,
    /// Walking, or falling if there is no ground.
    Stand {
        /// Relative to the plan's surface.
        velocity: Vec3,
        /// For the event.
        reason: ReleaseReason,
    },
}
