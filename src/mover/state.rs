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

/// The cosine within which two up axes are the same, but for rounding: 2.5 degrees.
const SAME_UP: f32 = 0.999;

/// Everything about a [`Mover`](super::Mover) that changes as it plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub struct MoverState {
    pub(crate) center: Vec3,
    pub(crate) facing: Vec3,
    pub(crate) up: Vec3,
    pub(crate) capsule: Capsule,
    /// Relative to `carried_velocity`; level while on the ground.
    pub(crate) velocity: Vec3,
    pub(crate) carried_velocity: Vec3,
    pub(crate) footing: Footing,
    /// How long the last press of jump still counts.
    pub(crate) jump_wanted_for: f32,
    /// The part of `velocity` that is left from impulses, which steering does not turn.
    pub(crate) knock_back: Vec3,
    /// What sustained forces have built up across the up axis. It is on top of `velocity`.
    pub(crate) forced_velocity: Vec3,
    /// What the world left of the last frame's added velocity. It is on top of `velocity` too.
    pub(crate) added_velocity: Vec3,
    /// Whether the body is rising from a jump that can still be cut short.
    pub(crate) is_jumping: bool,
    pub(crate) steep_contact: Option<SteepContact>,
    /// The way that it is being pressed, while it is crushed.
    pub(crate) pinned: Option<Vec3>,
    pub(crate) upset: Option<Upset>,
}

/// What has been done to the body between updates, with no look at the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum Upset {
    Spawned,
    /// The up axis has swung the capsule's ends further than a slide gets them clear of.
    Turned,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum Footing {
    Ground(Ground, Anchor),
    Air {
        coyote_left: f32,
    },
    /// Put somewhere without a look at the world.
    Unknown,
}

/// What a body brings with it from a move, beside its pose and velocity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Handover {
    pub pinned: Option<Vec3>,
    pub jump_wanted_for: f32,
    pub knock_back: Vec3,
    /// `None` for a body that came here by sweeping.
    pub upset: Option<Upset>,
}

impl Handover {
    /// For a game that puts `body` in the place of `before`. To turn it about its centre is no spawn.
    pub fn placing(before: &Body, body: &Body) -> Self {
        let is_turn = before.up.dot(body.up) < SAME_UP
            && before.pose.position.distance(body.pose.position) < before.capsule.radius;
        let upset = Some(if is_turn { Upset::Turned } else { Upset::Spawned });
        Self { pinned: None, jump_wanted_for: 0.0, knock_back: Vec3::ZERO, upset }
    }
}

/// What the next frame's orders depend on. It costs far less than an output.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stance {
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
            upset: Some(Upset::Spawned),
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
