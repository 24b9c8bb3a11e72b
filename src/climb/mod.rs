//! Climbing: walls, ledges, mantles and vaults.

mod climb_down;
mod climber;
mod config;
mod entry;
mod grip;
mod hang;
pub(crate) mod headway;
mod holds;
mod io;
pub(crate) mod limbs;
mod lip;
mod mantle;
mod obstacle;
pub(crate) mod posture;
mod release;
mod report;
pub(crate) mod route;
pub(crate) mod state;
mod transit;
mod wall;

pub use config::{ClimbConfig, Entry, EntryConfig, LedgeConfig, LimbConfig, StaminaConfig, WallConfig};
pub use io::{ClimbInput, ClimbOutput, Control, Drive, Permissions, Phase, Refusal, Traversal};
pub use limbs::LimbTarget;
pub use obstacle::{Answer, Obstacle, Top};
pub use posture::Posture;
pub use state::ClimbState;

use crate::body::{Body, BodyConfig};
use crate::error::Error;
use crate::event::Events;
use crate::math::heading;
use crate::mover::Scene;
use crate::query::{Motion, SpatialQuery};
use crate::settings::{Finite, Rule, SHARE, ZERO_OR_MORE};
use crate::time::Frame;
use climber::Climber;
use glam::Vec3;

/// Climbs, hangs, mantles and vaults, beside any walking controller.
///
/// Each frame, walk unless the climber has the body; then call [`update`](Self::update), and take its body unless it
/// leaves the [`Control`] with you.
///
/// ```
/// use clamber::{Body, BodyConfig, ClimbConfig, ClimbController, ClimbInput, Control, ParryWorld, Pose, Vec2, Vec3};
///
/// let mut world = ParryWorld::new();
/// world.add_box([2.0, 2.0, 1.0], Pose::at([0.0, 2.0, -1.4]))?;
/// let config = BodyConfig::default();
/// let mut climber = ClimbController::new(config, ClimbConfig::default())?;
/// let mut body = Body::standing(&config, Vec3::ZERO, Vec3::NEG_Z);
///
/// for _ in 0..240 {
///     if !climber.has_body() {
///         // Your own walking moves `body` here.
///     }
///     let orders = ClimbInput::default().with_wanted_velocity([0.0, 0.0, -4.0]).with_wall_movement(Vec2::Y);
///     let output = climber.update(&world, &orders.with_body(body), 1.0 / 60.0)?;
///     if output.control != Control::Host {
///         body = output.body;
///     }
/// }
/// assert!(body.grounded && (body.root(&config).position.y - 4.0).abs() < 0.01);
/// # Ok::<(), clamber::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClimbController {
    body_config: BodyConfig,
    config: ClimbConfig,
    state: ClimbState,
}

impl ClimbController {
    /// A climber that leaves the body with the host until there is something to climb.
    pub fn new(body_config: BodyConfig, config: ClimbConfig) -> Result<Self, Error> {
        body_config.validate()?;
        config.validate()?;
        Ok(Self { body_config, config, state: ClimbState::new(body_config.axes.up(), body_config.capsule) })
    }

    /// Advances by `dt` seconds. On the frame that it takes the body it does not move it, as the host already has.
    pub fn update<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        input: &ClimbInput,
        dt: f32,
    ) -> Result<ClimbOutput, Error> {
        let frame = Frame::new(dt)?;
        input.check_fields()?;
        if frame.is_paused() {
            return Ok(self.output());
        }
        let had_body = self.has_body();
        let up = if had_body { Some(self.state.up) } else { input.body.map(|body| body.up.normalize()) };
        let up = up.ok_or(Error::Invalid { field: "input.body", expected: "given, while the host has the body" })?;
        let scene = Scene::new(&world, &self.body_config, up);
        let mut climber = self.climber(&scene, input, frame.dt);
        climber.frame(frame);
        scene.scout.finish()?;
        let Climber { state, events, refusal, .. } = climber;
        Finite.check("position", &state.center)?;
        Finite.check("velocity", &(state.velocity.abs() + state.carried_velocity.abs()))?;
        self.state = ClimbState { refusal, ..state };

        let output = self.output();
        let control = if had_body && !self.has_body() { Control::HandBack } else { output.control };
        Ok(ClimbOutput { control, events, dt_capped: frame.capped, ..output })
    }

    /// Measures what `body` would meet within `reach` along `direction`, and says what it would do about it.
    /// Nothing moves: this is for prompts and for planning.
    pub fn measure<W: SpatialQuery + ?Sized>(
        &self,
        world: &W,
        body: &Body,
        direction: impl Into<Vec3>,
        reach: f32,
    ) -> Result<Option<Obstacle>, Error> {
        let direction = direction.into();
        body.check_fields()?;
        Finite.check("direction", &direction)?;
        ZERO_OR_MORE.check("reach", &reach)?;
        let scene = Scene::new(&world, &self.body_config, body.up.normalize());
        let direction = heading(direction, scene.up);
        let direction =
            direction.ok_or(Error::Invalid { field: "direction", expected: "a direction across the up axis" })?;
        let mut climber = self.climber(&scene, &ClimbInput::DEFAULT, 0.0);
        climber.state.adopt(body);
        let obstacle = climber.measure(direction, reach);
        scene.scout.finish().map(|()| obstacle)
    }

    fn climber<'a>(&'a self, scene: &'a Scene<'a>, input: &ClimbInput, frame_dt: f32) -> Climber<'a> {
        let (config, state) = (&self.config, self.state);
        Climber { scene, config, input: *input, frame_dt, state, events: Events::default(), refusal: None }
    }

    /// The present pose and targets, with no events.
    pub fn output(&self) -> ClimbOutput {
        self.state.report(&self.body_config, &self.config)
    }

    /// Whether the climber moves the body. While it does, skip your own walking.
    pub fn has_body(&self) -> bool {
        self.state.has_body()
    }

    /// Drops whatever it was doing, at once and with no hand-back, as for a teleport. Stamina is kept.
    pub fn reset(&mut self) {
        self.state = ClimbState { stamina: self.state.stamina, ..ClimbState::new(self.state.up, self.state.capsule) };
    }

    /// Sets stamina, from 0 to 1.
    pub fn set_stamina(&mut self, stamina: f32) -> Result<(), Error> {
        SHARE.check("stamina", &stamina).map(|()| self.state.stamina = stamina)
    }

    /// Adds `offset` to every stored position, for a host that has moved its whole world by that much.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<(), Error> {
        let offset = offset.into();
        Finite.check("offset", &(self.state.center + offset))?;
        self.state.center += offset;
        self.state.carry(&Motion::translation(offset));
        self.state.anchor.iter_mut().for_each(|anchor| anchor.shift(offset));
        Ok(())
    }

    /// The settings shared with the walker.
    pub fn body_config(&self) -> &BodyConfig {
        &self.body_config
    }

    /// The climber's own settings.
    pub fn config(&self) -> &ClimbConfig {
        &self.config
    }

    /// Swaps the settings while playing.
    pub fn set_config(&mut self, body_config: BodyConfig, config: ClimbConfig) -> Result<(), Error> {
        body_config.validate()?;
        config.validate()?;
        (self.body_config, self.config) = (body_config, config);
        Ok(())
    }

    /// A copy of the state, for rollback.
    pub fn state(&self) -> ClimbState {
        self.state
    }

    /// Goes back to a copied state.
    pub fn set_state(&mut self, state: ClimbState) {
        self.state = state;
    }
}
