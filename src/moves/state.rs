//! What the climber remembers between frames, and how the host sees it.

use super::built_in::{Activity, ClimbConfig};
use super::debounce::Debounce;
use super::limbs::{Carriage, Limbs, Posture, Trunk};
use super::output::{ClimbOutput, Control, Played, Traversal};
use super::situation::{Departure, Watch};
use super::stall::Stall;
use super::status::Status;
use crate::body::space::{Axes, Capsule};
use crate::body::{Body, BodyConfig};
use crate::frame::modes::{Mode, Refusal};
use crate::motion::{Carried, Motion, Placement};
use crate::query::Anchor;
use glam::{Quat, Vec2, Vec3};

/// Everything about a [`ClimbController`](crate::ClimbController) that changes as it plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub struct ClimbState {
    pub(crate) mode: Activity,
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
    /// See [`Placement`]. With `None` it is as the config says.
    pub(crate) uprightness: Option<f32>,
    /// How long the last press of jump still counts.
    pub(crate) jump_wanted_for: f32,
    /// The part of `velocity` that is left from impulses since the last move.
    pub(crate) knock_back: Vec3,
    pub(crate) departure: Option<Departure>,
    pub(crate) water_depth: f32,
    pub(crate) stall: Stall,
    pub(crate) debounce: Option<Debounce>,
    /// An input latch, so that holding up crosses a thin top once and does not come straight back.
    pub(crate) has_crossed: bool,
}

impl ClimbState {
    pub(super) fn new(up: Vec3, capsule: Capsule) -> Self {
        Self {
            mode: Activity::Off(Watch::default()),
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
            uprightness: None,
            jump_wanted_for: 0.0,
            knock_back: Vec3::ZERO,
            departure: None,
            water_depth: 0.0,
            stall: Stall::default(),
            debounce: None,
            has_crossed: false,
        }
    }

    pub(super) fn has_body(&self) -> bool {
        !matches!(self.mode, Activity::Off(_))
    }

    pub(super) fn adopt(&mut self, body: &Body) {
        (self.center, self.rotation) = (body.pose.position, body.pose.rotation.normalize());
        (self.up, self.capsule, self.grounded) = (body.up.normalize(), body.capsule, body.grounded);
        (self.velocity, self.carried_velocity) = (body.own_velocity(), body.carried_velocity);
        (self.pinned, self.uprightness, self.jump_wanted_for, self.knock_back) = (None, None, 0.0, Vec3::ZERO);
    }

    pub(super) fn placement(&self, config: &ClimbConfig) -> Placement {
        let Self { center, rotation, up, capsule, .. } = *self;
        Placement {
            center,
            rotation,
            up,
            capsule,
            uprightness: self.uprightness.unwrap_or(config.upright_collider.into()),
        }
    }

    /// Of the move that is running.
    #[inline]
    pub(super) fn status(&self, config: &ClimbConfig) -> Option<Status> {
        match self.mode {
            Activity::Off(_) => None,
            Activity::Custom { status, .. } => Some(status),
            mut other => other.lend(config, |running| running.status()),
        }
    }

    pub(super) fn shift_origin(&mut self, offset: Vec3, config: &ClimbConfig) {
        let motion = Motion::translation(offset);
        self.center += offset;
        self.limbs.carry(&motion);
        self.debounce.iter_mut().for_each(|debounce| debounce.place += offset);
        self.mode.lend(config, |running| running.carry(&motion));
        if let Activity::Custom { status, shift, .. } = &mut self.mode {
            status.carry(&motion);
            *shift += offset;
        }
        self.anchor.iter_mut().for_each(|anchor| anchor.shift(offset));
    }

    #[inline(always)]
    pub(super) fn report(&self, body: &BodyConfig, config: &ClimbConfig, played: &Played) -> ClimbOutput {
        let Self { rotation, capsule, up, carried_velocity, grounded, .. } = *self;
        let (place, status) = (self.placement(config), self.status(config));
        let wall_velocity = wall_velocity(status, self.velocity, rotation, &body.axes);
        let is_posed = !self.carriage.is_neutral() || !self.limbs.are_loose();
        let trunk = is_posed.then(|| Trunk::new(&place, &self.carriage, body, &config.limbs));
        let [left_hand, right_hand, left_foot, right_foot] =
            trunk.map(|trunk| self.limbs.targets(&trunk)).unwrap_or_default();
        let traversal = status.and_then(|Status { action, timing, .. }| {
            timing.map(|timing| Traversal {
                action,
                phase: timing.phase,
                progress: timing.progress,
                duration: timing.duration,
                lip: timing.lip,
                landing: timing
                    .end
                    .map(|end| Placement { center: end.position, rotation: end.rotation, ..place }.root(body)),
            })
        });
        let mode = status.map_or(if grounded { Mode::Ground } else { Mode::Air }, |status| status.mode);
        let (pose, velocity) = (place.collider(&body.axes), self.velocity + carried_velocity);
        ClimbOutput {
            control: match (self.has_body(), played.is_handed_back) {
                (true, _) => Control::Climber,
                (false, true) => Control::HandBack,
                (false, false) => Control::Host,
            },
            body: Body { pose, capsule, up, velocity, carried_velocity, grounded },
            root: place.root(body),
            facing: rotation * body.axes.forward(),
            action: status.map(|status| status.action),
            mode,
            custom: self.mode.custom(),
            is_climbing: matches!(mode, Mode::Climb | Mode::Reach | Mode::Ladder),
            traversal,
            surface: self.anchor.map(|anchor| anchor.surface),
            wall_velocity,
            speed: wall_velocity.length(),
            direction_degrees: self.direction.to_degrees(),
            braced: status.is_some_and(|status| status.braced),
            hands: [left_hand, right_hand],
            feet: [left_foot, right_foot],
            posture: Posture {
                crouch: body.crouch_of(capsule),
                ..trunk.map(|trunk| trunk.posture).unwrap_or_default()
            },
            stamina: self.stamina,
            water_depth: self.water_depth,
            jump_wanted_for: if played.is_handed_back { self.jump_wanted_for } else { 0.0 },
            refusal: self.refusal,
            events: played.events,
            dt_capped: played.dt_capped,
        }
    }
}

/// To the figure's right (x) and up (y), for a move that goes over a wall.
pub(super) fn wall_velocity(status: Option<Status>, velocity: Vec3, rotation: Quat, axes: &Axes) -> Vec2 {
    let along = |axis: Vec3| velocity.dot(rotation * axis);
    if status.is_some_and(|status| status.moves_over_wall) {
        Vec2::new(along(axes.right()), along(axes.up()))
    } else {
        Vec2::ZERO
    }
}
