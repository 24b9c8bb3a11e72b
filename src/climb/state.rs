//! What the climber remembers between frames.

use super::Refusal;
use super::headway::Headway;
use super::limbs::Limbs;
use super::posture::Carriage;
use super::route::Route;
use crate::body::Body;
use crate::event::{Move, ReleaseReason};
use crate::query::{Anchor, Motion};
use crate::space::{Axes, Capsule};
use glam::{Quat, Vec2, Vec3};

/// Everything about a [`ClimbController`](super::ClimbController) that changes as it plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClimbState {
    pub(crate) mode: Mode,
    pub(crate) center: Vec3,
    /// The figure's, which the collider shares unless it is kept upright.
    pub(crate) rotation: Quat,
    pub(crate) up: Vec3,
    pub(crate) capsule: Capsule,
    /// Relative to `carried_velocity`.
    pub(crate) velocity: Vec3,
    pub(crate) carried_velocity: Vec3,
    pub(crate) grounded: bool,
    pub(crate) anchor: Option<Anchor>,
    pub(crate) direction: f32,
    pub(crate) stamina: f32,
    pub(crate) limbs: Limbs,
    pub(crate) carriage: Carriage,
    /// The last frame's, for a frame that takes no time.
    pub(crate) refusal: Option<Refusal>,
    /// The way that the body is being pressed, while it is crushed.
    pub(crate) pinned: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mode {
    /// The host has the body.
    Off(Watch),
    Transit(Transit),
    Wall(Wall),
    Hang(Hang),
    /// Falling, and coming upright.
    Righting {
        from: Quat,
        elapsed: f32,
    },
}

/// Timers, in seconds, while the host has the body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Watch {
    /// How long the body has been heading for an obstacle.
    pub dwell: f32,
    pub regrab_in: f32,
    /// How long the last press of "let go" still counts.
    pub climb_down_for: f32,
}

/// A timed move along a route that was swept beforehand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transit {
    pub kind: Move,
    pub route: Route,
    pub turn: [Quat; 2],
    pub duration: f32,
    pub progress: f32,
    /// The speed at each end, as a multiple of the mean.
    pub end_paces: [f32; 2],
    pub lip: Option<Lip>,
    pub then: Then,
}

/// What follows a [`Transit`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Then {
    /// The wall with this normal.
    Wall(Vec3),
    Hang,
    Stand {
        velocity: Vec3,
        reason: ReleaseReason,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wall {
    /// The normal that the body is turning to face.
    pub normal: Vec3,
    /// A point at the height that sideways climbing keeps.
    pub level: Option<Vec3>,
    /// How much longer it turns into an inner corner before it feels the wall afresh.
    pub cornering_for: f32,
    pub headway: Headway,
    pub effort: Effort,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hang {
    pub lip: Lip,
    pub braced: bool,
    /// Whether the stick has been off "up" since the catch.
    pub up_was_released: bool,
    pub headway: Headway,
    pub effort: Effort,
}

/// How the body is trying to move on a wall or ledge: x is right and y is up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Effort {
    pub velocity: Vec2,
    pub leap: Option<Leap>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leap {
    pub direction: Vec2,
    pub progress: f32,
}

/// A point on the edge of a walkable top.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lip {
    pub point: Vec3,
    /// Level, from the drop toward the top.
    pub inward: Vec3,
    /// The top's.
    pub normal: Vec3,
}

impl Lip {
    fn carry(&mut self, motion: &Motion) {
        *self = Self {
            point: motion.point(self.point),
            inward: motion.vector(self.inward),
            normal: motion.vector(self.normal),
        };
    }
}

impl ClimbState {
    pub(super) fn new(up: Vec3, capsule: Capsule) -> Self {
        Self {
            mode: Mode::Off(Watch::default()),
            center: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            up,
            capsule,
            velocity: Vec3::ZERO,
            carried_velocity: Vec3::ZERO,
            grounded: false,
            anchor: None,
            direction: 0.0,
            stamina: 1.0,
            limbs: Limbs::default(),
            carriage: Carriage::default(),
            refusal: None,
            pinned: None,
        }
    }

    pub(super) fn has_body(&self) -> bool {
        !matches!(self.mode, Mode::Off(_))
    }

    pub(super) fn adopt(&mut self, body: &Body) {
        (self.center, self.rotation) = (body.pose.position, body.pose.rotation.normalize());
        (self.up, self.capsule, self.grounded) = (body.up.normalize(), body.capsule, body.grounded);
        (self.velocity, self.carried_velocity) = (body.own_velocity(), body.carried_velocity);
        self.pinned = None;
    }

    pub(super) fn action(&self) -> Option<Move> {
        match self.mode {
            Mode::Off(_) | Mode::Righting { .. } => None,
            Mode::Transit(transit) => Some(transit.kind),
            Mode::Wall(wall) => Some(if wall.effort.leap.is_some() { Move::Leap } else { Move::Climb }),
            Mode::Hang(hang) => Some(if hang.effort.leap.is_some() { Move::Leap } else { Move::Hang }),
        }
    }

    pub(super) fn wall_velocity(&self, axes: &Axes) -> Vec2 {
        let along = |axis: Vec3| self.velocity.dot(self.rotation * axis);
        let is_holding = matches!(self.mode, Mode::Wall(_) | Mode::Hang(_));
        if is_holding { Vec2::new(along(axes.right()), along(axes.up())) } else { Vec2::ZERO }
    }

    /// Moves everything but the body's own centre, which the caller moves with care.
    pub(super) fn carry(&mut self, motion: &Motion) {
        self.rotation = motion.rotation(self.rotation);
        self.limbs.carry(motion);
        match &mut self.mode {
            Mode::Off(_) | Mode::Righting { .. } => {}
            Mode::Transit(transit) => {
                transit.route.carry(motion);
                transit.turn = transit.turn.map(|rotation| motion.rotation(rotation));
                transit.lip.iter_mut().for_each(|lip| lip.carry(motion));
                if let Then::Stand { velocity: vector, .. } | Then::Wall(vector) = &mut transit.then {
                    *vector = motion.vector(*vector);
                }
            }
            Mode::Wall(wall) => {
                wall.headway.from = motion.point(wall.headway.from);
                (wall.normal, wall.level) = (motion.vector(wall.normal), wall.level.map(|point| motion.point(point)));
            }
            Mode::Hang(hang) => {
                hang.lip.carry(motion);
                hang.headway.from = motion.point(hang.headway.from);
            }
        }
    }
}
