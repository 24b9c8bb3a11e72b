//! What the climber remembers between frames, and how the host sees it.

use super::built_in::{Activity, ClimbConfig};
use super::debounce::Debounce;
use super::holding::{Holding, Timeline};
use super::holds::Holds;
use super::output::{ClimbOutput, Control, Played, Traversal};
use super::plan::ExitState;
use super::situation::{Departure, EntryTimers};
use super::stall::Stall;
use super::status::Status;
use super::timed::TimedState;
use crate::body::space::{Axes, Capsule};
use crate::body::{Body, BodyConfig};
use crate::frame::modes::{Mode, Refusal};
use crate::motion::{Carried, Motion, Placement, Scene, SweptBody};
use crate::query::{Anchor, CapsuleSweep, Hit, RayCast, SpatialQuery, Sweep};
use crate::sense::Senses;
use glam::{Quat, Vec2, Vec3};

/// Everything about a [`ClimbController`](crate::ClimbController) that changes as it plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub struct ClimbState {
    pub(crate) mode: Activity,
    pub(crate) center: Vec3,
    /// The figure's rotation. The collider shares it unless it is kept upright.
    pub(crate) rotation: Quat,
    pub(crate) up: Vec3,
    pub(crate) capsule: Capsule,
    /// Relative to `carried_velocity`.
    pub(crate) velocity: Vec3,
    pub(crate) carried_velocity: Vec3,
    pub(crate) grounded: bool,
    pub(crate) anchor: Option<Anchor>,
    /// The blend-space direction on a wall, in radians: 0 is up, and positive is right.
    pub(crate) direction: f32,
    pub(crate) stamina: f32,
    /// What the game's own move holds. A built-in move's holds follow from its state.
    pub(crate) custom_holds: Holds,
    /// The last frame's refusal, repeated in the output of a paused frame.
    pub(crate) refusal: Option<Refusal>,
    /// The direction in which the body is pressed, while it is crushed.
    pub(crate) pinned: Option<Vec3>,
    /// See [`Placement`]. With `None` it is as the config says.
    pub(crate) uprightness: Option<f32>,
    /// The time left in the jump buffer, in seconds.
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
            mode: Activity::Off(EntryTimers::default()),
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
            custom_holds: Holds::None,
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

    /// The running move's status.
    #[inline]
    pub(super) fn status(&self, config: &ClimbConfig) -> Option<Status> {
        match self.mode {
            Activity::Off(_) => None,
            Activity::Custom { status, .. } => Some(status),
            mut other => other.with_running(config, |running| running.status()),
        }
    }

    pub(super) fn shift_origin(&mut self, offset: Vec3, config: &ClimbConfig) {
        let motion = Motion::translation(offset);
        self.center += offset;
        self.custom_holds.carry(&motion);
        self.debounce.iter_mut().for_each(|debounce| debounce.place += offset);
        self.mode.with_running(config, |running| running.carry(&motion));
        if let Activity::Custom { status, shift, .. } = &mut self.mode {
            status.carry(&motion);
            *shift += offset;
        }
        self.anchor.iter_mut().for_each(|anchor| anchor.shift(offset));
    }

    #[inline(never)]
    fn holding(
        &self,
        body: &BodyConfig,
        config: &ClimbConfig,
        wall_velocity: Vec2,
        traversal: Option<Traversal>,
    ) -> Holding {
        let Self { velocity, carried_velocity, grounded, anchor, up, capsule, center, mut mode, .. } = *self;
        let (scene, place) = (&Scene::new(&EmptyWorld, body, up), self.placement(config));
        let swept = SweptBody { scene, place, velocity, carried_velocity, grounded, anchor, has_set_velocity: false };
        let holds = mode.with_running(config, |running| running.holds(&swept)).unwrap_or(self.custom_holds);
        let exit_velocity = match mode {
            Activity::Transit(TimedState { exit: ExitState::Stand { velocity, .. }, .. }) => Some(velocity),
            _ => None,
        };
        let lip = if let Activity::Transit(timed) = mode { timed.lip } else { None };
        Holding {
            holds: if config.limbs.enabled { holds } else { Holds::None },
            timeline: traversal.and_then(|Traversal { progress, duration, landing, .. }| {
                Some(Timeline { progress, duration, landing: landing?.position, lip, exit_velocity })
            }),
            anchor,
            up,
            floor_cos: scene.floor_cos,
            capsule,
            center: place.root(body).inverse_transform_point(center),
            standing_height: body.capsule.height,
            wall_distance: Senses { scene, tuning: config.tuning(), capsule }.wall_distance(),
            on_wall: wall_velocity / wall_velocity.length().max(config.wall.speed).max(f32::EPSILON),
            max_speed: config.max_speed,
            limbs: config.limbs,
        }
    }

    #[inline(always)]
    pub(super) fn report(&self, body: &BodyConfig, config: &ClimbConfig, played: &Played) -> ClimbOutput {
        let Self { rotation, capsule, up, carried_velocity, grounded, .. } = *self;
        let (place, status) = (self.placement(config), self.status(config));
        let wall_velocity = wall_velocity(status, self.velocity, rotation, &body.axes);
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
            holding: status.map(|_| self.holding(body, config, wall_velocity, traversal)),
            crouch: body.crouch_of(capsule),
            stamina: self.stamina,
            water_depth: self.water_depth,
            jump_wanted_for: if played.is_handed_back { self.jump_wanted_for } else { 0.0 },
            refusal: self.refusal,
            events: played.events,
            dt_capped: played.dt_capped,
        }
    }
}

/// A stand-in world, for calls to a move that make no queries.
struct EmptyWorld;

impl SpatialQuery for EmptyWorld {
    fn cast_ray(&self, _: &RayCast) -> Option<Hit> {
        None
    }

    fn sweep_capsule(&self, _: &CapsuleSweep) -> Sweep {
        Sweep::Clear
    }
}

/// `velocity` along the figure's right (x) and up (y). Zero unless the move goes over a wall.
pub(super) fn wall_velocity(status: Option<Status>, velocity: Vec3, rotation: Quat, axes: &Axes) -> Vec2 {
    let along = |axis: Vec3| velocity.dot(rotation * axis);
    if status.is_some_and(|status| status.moves_over_wall) {
        Vec2::new(along(axes.right()), along(axes.up()))
    } else {
        Vec2::ZERO
    }
}
