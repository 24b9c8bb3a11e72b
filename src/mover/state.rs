//! What the mover remembers between frames.

use super::steep::SteepContact;
use crate::body::space::Capsule;
use crate::body::{Body, BodyConfig};
use crate::config::settings::{Finite, Rule};
use crate::error::Error;
use crate::math::heading;
use crate::motion::Ground;
use crate::query::Anchor;
use glam::Vec3;

/// Up axes within this angle are the same: cos 2.5 degrees.
const SAME_UP: f32 = 0.999;

/// Everything about a [`Mover`](super::Mover) that changes as it plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub struct MoverState {
    pub(crate) center: Vec3,
    pub(crate) facing: Vec3,
    pub(crate) up: Vec3,
    pub(crate) capsule: Capsule,
    /// Relative to `carried_velocity`; horizontal while on the ground.
    pub(crate) velocity: Vec3,
    pub(crate) carried_velocity: Vec3,
    pub(crate) footing: Footing,
    /// The time left on the jump buffer, in seconds.
    pub(crate) jump_wanted_for: f32,
    /// The part of `velocity` that is left from impulses, which steering does not turn.
    pub(crate) knock_back: Vec3,
    /// The horizontal velocity built up by sustained forces. It is added to `velocity`.
    pub(crate) forced_velocity: Vec3,
    /// The last frame's added velocity, clipped by collisions. It is also added to `velocity`.
    pub(crate) added_velocity: Vec3,
    /// Whether the body is rising from a jump that can still be cut short.
    pub(crate) is_jumping: bool,
    pub(crate) steep_contact: Option<SteepContact>,
    /// The direction in which it is being pressed, while it is crushed.
    pub(crate) pinned: Option<Vec3>,
    pub(crate) upset: Option<PendingPlacement>,
}

/// A change made between updates with no collision check, which the next update must resolve.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum PendingPlacement {
    Spawned,
    /// A change of up axis has moved the capsule's ends further than a slide can depenetrate.
    Turned,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum Footing {
    Ground(Ground, Anchor),
    Air {
        coyote_left: f32,
    },
    /// Just placed: the next update looks for the ground.
    Unknown,
}

/// The state that the mover takes over from a move, besides the body's pose and velocity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Handover {
    pub pinned: Option<Vec3>,
    pub jump_wanted_for: f32,
    pub knock_back: Vec3,
    /// `None` for a body that came here by sweeping.
    pub upset: Option<PendingPlacement>,
}

impl Handover {
    /// For a game that replaces `before` with `body`. A new up axis at about the same centre is a turn; anything else
    /// is a spawn.
    pub fn placing(before: &Body, body: &Body) -> Self {
        let is_turn = before.up.dot(body.up) < SAME_UP
            && before.pose.position.distance(body.pose.position) < before.capsule.radius;
        let upset = Some(if is_turn { PendingPlacement::Turned } else { PendingPlacement::Spawned });
        Self { pinned: None, jump_wanted_for: 0.0, knock_back: Vec3::ZERO, upset }
    }
}

/// The part of the mover's output that the next frame's input depends on. It is far cheaper to build.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MoverStatus {
    pub up: Vec3,
    /// Relative to what carries the body.
    pub velocity: Vec3,
    pub support: Option<crate::query::SurfaceId>,
    pub grounded: bool,
    pub crouched: bool,
}

impl MoverState {
    pub(super) fn of(config: &BodyConfig, body: &Body) -> Self {
        let up = body.up.normalize();
        let facing = heading(body.pose.rotation * config.axes.forward(), up).unwrap_or(up.any_orthonormal_vector());
        Self {
            center: body.pose.position,
            facing,
            up,
            capsule: body.capsule,
            velocity: body.own_velocity(),
            carried_velocity: body.carried_velocity,
            footing: if body.grounded { Footing::Unknown } else { Footing::Air { coyote_left: 0.0 } },
            jump_wanted_for: 0.0,
            knock_back: Vec3::ZERO,
            forced_velocity: Vec3::ZERO,
            added_velocity: Vec3::ZERO,
            is_jumping: false,
            steep_contact: None,
            pinned: None,
            upset: Some(PendingPlacement::Spawned),
        }
    }

    pub(super) fn ground(&self) -> Option<Ground> {
        if let Footing::Ground(ground, _) = self.footing { Some(ground) } else { None }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        Finite.check("position", &self.center)?;
        Finite.check(
            "velocity",
            &(self.velocity.abs()
                + self.carried_velocity.abs()
                + self.forced_velocity.abs()
                + self.added_velocity.abs()),
        )
    }
}
