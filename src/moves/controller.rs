//! The runner and the built-in moves, as one controller.

use super::built_in::measure::{Obstacle, measure};
use super::built_in::{Activity, ClimbConfig};
use super::custom::{AnyMove, checkpoint, roll_back};
use super::input::ClimbInput;
use super::output::{ClimbOutput, Played};
use super::runner::Runner;
use super::state::ClimbState;
use crate::body::{Body, BodyConfig};
use crate::config::settings::{FRACTION, Finite, Rule, ZERO_OR_MORE};
use crate::error::Error;
use crate::frame::time::Frame;
use crate::math::smoothing::turn_toward;
use crate::math::{angle_between, heading};
use crate::motion::{Placement, Scene, fit};
use crate::mover::Handover;
use crate::query::SpatialQuery;
use glam::Vec3;

/// The fastest depenetration of an upright collider as the up axis turns, as a fraction of `max_speed`.
const TURN_PUSH_FRACTION: f32 = 0.5;

/// Climbs, hangs, mantles, vaults, swims and runs the game's own moves, beside any walking controller.
///
/// Each frame, walk unless the climber has the body; then call [`update`](Self::update), and take its body unless it
/// leaves the [`Control`](crate::Control) with you.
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
        self.update_with_moves(world, &mut [], input, dt)
    }

    /// The same, with the game's own moves. They are asked in this order, before the built-in ones.
    pub fn update_with_moves<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        moves: &mut [&mut dyn AnyMove],
        input: &ClimbInput,
        dt: f32,
    ) -> Result<ClimbOutput, Error> {
        let frame = Frame::new(dt)?;
        input.check_fields()?;
        if frame.is_paused() {
            return Ok(self.output());
        }
        checkpoint(moves)?;
        let before = self.state;
        let played = self.advance(&world, moves, input, frame, true).inspect_err(|_| {
            self.state = before;
            roll_back(moves);
        })?;
        Ok(self.output_after(&played))
    }

    /// Runs a frame of validated input. After an error, the caller must restore the state and `moves`. Unless
    /// `may_start`, it does not take the body from the host.
    #[inline(always)]
    pub(crate) fn advance(
        &mut self,
        world: &dyn SpatialQuery,
        moves: &mut [&mut dyn AnyMove],
        input: &ClimbInput,
        frame: Frame,
        may_start: bool,
    ) -> Result<Played, Error> {
        let had_body = self.has_body();
        match (had_body, &input.body) {
            (true, _) => input.up.into_iter().try_for_each(|up| self.turn_up(world, up.normalize(), frame.dt))?,
            (false, Some(body)) => self.state.adopt(body),
            (false, None) => {
                return Err(Error::Invalid { field: "input.body", expected: "given, while the host has the body" });
            }
        }
        let scene = Scene::new(world, &self.body_config, self.state.up);
        let mut runner = Runner::new(&scene, &self.config, &mut self.state, moves, input, frame.dt);
        let events = runner.frame(frame, may_start)?;
        Ok(Played { events, is_handed_back: had_body && !self.has_body(), dt_capped: frame.capped })
    }

    #[inline(always)]
    pub(crate) fn output_after(&self, played: &Played) -> ClimbOutput {
        self.state.report(&self.body_config, &self.config, played)
    }

    /// Turns the up axis toward `wanted`. An upright collider turns with it, so the turn is skipped if that would not
    /// fit.
    fn turn_up(&mut self, world: &dyn SpatialQuery, wanted: Vec3, dt: f32) -> Result<(), Error> {
        let before = self.state.placement(&self.config);
        let place = Placement { up: self.turned_up(wanted, dt), ..before };
        if place.up == before.up || place.uprightness == 0.0 {
            self.state.up = place.up;
            return Ok(());
        }
        let scene = Scene::new(world, &self.body_config, place.up);
        let shape = scene.query_capsule(place.center, place.collider_axis(&self.body_config.axes), place.capsule);
        if let Some(fitted) = fit(&scene, shape, TURN_PUSH_FRACTION * self.config.max_speed * dt) {
            (self.state.up, self.state.center) = (place.up, fitted.center);
        }
        scene.queries.finish()
    }

    /// The up axis after one step toward `wanted`, limited to the body's turn rate.
    fn turned_up(&self, wanted: Vec3, dt: f32) -> Vec3 {
        let (up, max_angle) = (self.state.up, self.config.wall.turn_rate.min(self.config.max_turn_rate) * dt);
        if up == wanted || angle_between(up, wanted) <= max_angle {
            return wanted;
        }
        // For a 180° flip, rotate in the plane of the wall, so that the wall never becomes a floor.
        let forward = self.state.rotation * self.body_config.axes.forward();
        let axis = heading(forward, up).unwrap_or_else(|| up.any_orthonormal_vector());
        (turn_toward(up, wanted, 1.0, max_angle, axis) * up).normalize()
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
        let mut state = self.state;
        state.adopt(body);
        let Runner { body, now, .. } =
            Runner::new(&scene, &self.config, &mut state, &mut [], &ClimbInput::DEFAULT, 0.0);
        let obstacle = measure(&body, &now, direction, reach);
        scene.queries.finish().map(|()| obstacle)
    }

    /// The present pose, with no events.
    pub fn output(&self) -> ClimbOutput {
        self.output_after(&Played::default())
    }

    /// Whether the climber moves the body. While it does, skip your own walking.
    pub fn has_body(&self) -> bool {
        self.state.has_body()
    }

    /// The index of the game's own move that is running, as in the output.
    pub fn running_custom(&self) -> Option<usize> {
        self.state.mode.custom()
    }

    /// Drops whatever it was doing, at once and with no hand-back, as for a teleport. Stamina is kept.
    pub fn reset(&mut self) {
        self.state = ClimbState { stamina: self.state.stamina, ..ClimbState::new(self.state.up, self.state.capsule) };
    }

    /// Turns a swimmer about its own axis, which needs no room. Every other move decides its own facing.
    pub(crate) fn set_heading(&mut self, forward: Vec3) {
        if matches!(self.state.mode, Activity::Swim(_)) {
            let axes = self.body_config.axes;
            self.state.rotation = axes.orient(forward, self.state.rotation * axes.up());
        }
    }

    /// Sets stamina, from 0 to 1.
    pub fn set_stamina(&mut self, stamina: f32) -> Result<(), Error> {
        FRACTION.check("stamina", &stamina).map(|()| self.state.stamina = stamina)
    }

    /// Adds `offset` to every stored position, for a host that has moved its whole world by that much.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<(), Error> {
        let offset = offset.into();
        Finite.check("offset", &(self.state.center + offset))?;
        self.state.shift_origin(offset, &self.config);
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

    /// Its centre, and its velocity in the world.
    pub(crate) fn motion(&self) -> (Vec3, Vec3) {
        (self.state.center, self.state.velocity + self.state.carried_velocity)
    }

    pub(crate) fn handover(&self) -> Handover {
        let ClimbState { pinned, jump_wanted_for, knock_back, .. } = self.state;
        Handover { pinned, jump_wanted_for, knock_back, upset: None }
    }

    /// The walking speed multiplier for the present water depth.
    pub(crate) fn wading_speed_scale(&self) -> f32 {
        self.config.swim.wading_speed_scale(self.state.water_depth, self.body_config.capsule.height)
    }

    /// The depth of water past which the body swims.
    pub(crate) fn swim_depth(&self) -> Option<f32> {
        self.config.swim.swim_depth(self.body_config.capsule.height)
    }

    /// A copy of the state, for rollback.
    #[inline]
    pub fn state(&self) -> ClimbState {
        self.state
    }

    /// Goes back to a copied state.
    pub fn set_state(&mut self, state: ClimbState) {
        self.state = state;
    }
}
