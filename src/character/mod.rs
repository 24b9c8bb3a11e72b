//! Walking, turning, climbing and behaviours, wired together.

#[cfg(feature = "approx")]
mod approx_eq;
pub(crate) mod behavior;
mod contacts;
mod io;
mod placing;
mod sleep;
pub(crate) mod wall_stick;
mod wiring;

pub use io::{CharacterConfig, CharacterInput, CharacterOutput, Gait, Travel};

use crate::camera::CameraInput;
use crate::config::settings::{Finite, Rule};
use crate::frame::modes::Mode;
use crate::frame::time::Frame;
use crate::mass::{MassState, PushConfig, Strain};
use crate::moves::AnyMove;
use crate::moves::inner::checkpoint;
use crate::{Body, ClimbController, ClimbState, Error, Mover, MoverState, SpatialQuery, TurnSmoother, TurnState};
use behavior::{BehaviorMachine, BehaviorTable};
use glam::Vec3;
use sleep::{QueryRecorder, Sleep};

/// Everything about a [`Character`] that changes as it plays. Rollback is a copy.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub struct CharacterState {
    pub(crate) mover: MoverState,
    pub(crate) turn: TurnState,
    pub(crate) climb: ClimbState,
    pub(crate) behavior: BehaviorMachine,
    pub(crate) is_suspended: bool,
    pub(crate) gait: Gait,
    /// Whether the game has set the heading since the last update.
    pub(crate) holds_heading: bool,
    pub(crate) mass: MassState,
    pub(crate) strain: Strain,
}

/// A whole character. Each frame: move the world, call [`update`](Self::update), animate at the output's root, and then
/// run a [`FootIkSolver`](crate::FootIkSolver) on the animated legs.
///
/// ```
/// use clamber::{Character, CharacterConfig, CharacterInput, Mode, ParryWorld, Pose, Vec3};
///
/// let mut world = ParryWorld::new();
/// world.add_box([10.0, 0.5, 10.0], Pose::at([0.0, -0.5, 0.0]))?;
/// let mut character = Character::new(CharacterConfig::default(), Vec3::ZERO)?;
///
/// let output = character.update(&world, &CharacterInput::default().with_jump(true), 1.0 / 60.0)?;
/// assert_eq!(output.mode, Mode::Air);
/// # Ok::<(), clamber::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Character {
    mover: Mover,
    turn: TurnSmoother,
    climber: ClimbController,
    behavior: BehaviorMachine,
    mass: MassState,
    strain: Strain,
    push: PushConfig,
    travel: Travel,
    is_suspended: bool,
    gait: Gait,
    holds_heading: bool,
    sleep: Sleep,
}

impl Character {
    /// A character with its soles at `feet`, facing forward. It looks for its ground on the first update.
    pub fn new(config: CharacterConfig, feet: impl Into<Vec3>) -> Result<Self, Error> {
        let (feet, CharacterConfig { body, mover, turn, climb, push, travel }) = (feet.into(), config);
        config.validate()?;
        Finite.check("feet", &feet)?;
        Ok(Self {
            mover: Mover::new(body, mover, Body::standing(&body, feet, body.axes.forward()))?,
            turn: TurnSmoother::new(body.axes, turn, body.axes.forward())?,
            climber: ClimbController::new(body, climb)?,
            behavior: BehaviorMachine::default(),
            mass: MassState::default(),
            strain: Strain::DEFAULT,
            push,
            travel,
            is_suspended: false,
            gait: Gait::Idle,
            holds_heading: false,
            sleep: Sleep::default(),
        })
    }

    /// Advances by `dt` seconds.
    pub fn update<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        input: &CharacterInput,
        dt: f32,
    ) -> Result<CharacterOutput, Error> {
        self.update_with_behaviors(world, &BehaviorTable::EMPTY, input, dt)
    }

    /// Advances by `dt` seconds, with the game's own behaviours. Pass the same table every frame.
    pub fn update_with_behaviors<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        behaviors: &BehaviorTable,
        input: &CharacterInput,
        dt: f32,
    ) -> Result<CharacterOutput, Error> {
        self.update_with_moves(world, behaviors, &mut [], input, dt)
    }

    /// Advances by `dt` seconds, with the game's own behaviours and [moves](crate::moves). Pass the same ones every
    /// frame. The moves are asked in this order, before the built-in ones.
    pub fn update_with_moves<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        behaviors: &BehaviorTable,
        moves: &mut [&mut dyn AnyMove],
        input: &CharacterInput,
        dt: f32,
    ) -> Result<CharacterOutput, Error> {
        let frame = Frame::new(dt)?;
        input.check_fields()?;
        if frame.is_paused() || self.is_suspended {
            return Ok(CharacterOutput { behavior: self.behavior.output(behaviors), ..self.output() });
        }
        // Never sleep with a game's own moves or a running behaviour: they may depend on state that only the game has.
        let is_idle = moves.is_empty() && input.movement == Vec3::ZERO && input.triggers == 0;
        if is_idle && self.behavior.current.is_none() && world.allows_sleep() {
            return self.advance_idle(&world, input, frame, dt);
        }
        self.sleep.wake();
        checkpoint(moves)?;
        let before = self.state();
        self.advance_with_contacts(&world, behaviors, moves, input, frame, &before)
    }

    fn advance_idle(
        &mut self,
        world: &dyn SpatialQuery,
        input: &CharacterInput,
        frame: Frame,
        dt: f32,
    ) -> Result<CharacterOutput, Error> {
        let repeats = self.sleep.repeats(input, dt);
        if repeats && let Some(output) = self.sleep.cached_output(world) {
            return Ok(*output);
        }
        self.sleep.wake();
        let (before, recorder) = (self.state(), repeats.then(|| QueryRecorder::new(world)));
        let world = recorder.as_ref().map_or(world, |recorder| recorder);
        let output = self.advance_with_contacts(world, &BehaviorTable::EMPTY, &mut [], input, frame, &before)?;
        if output.body.velocity == Vec3::ZERO && self.state() == before {
            self.sleep.note_idle(input, dt);
            recorder.into_iter().for_each(|recorder| self.sleep.fall_asleep(recorder, &output));
        }
        Ok(output)
    }

    /// Whether it is at rest, so that an update only checks that nothing near has changed. Sleep never changes the
    /// output.
    pub fn is_asleep(&self) -> bool {
        self.sleep.is_asleep()
    }

    fn all_or_nothing<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        self.sleep.wake();
        let before = self.state();
        let result = work(self);
        if result.is_err() {
            self.set_state(before);
        }
        result
    }

    /// Turns it to face `forward` at once, for a game that turns it by script. Its velocity, a jump and the start of a
    /// climb are not affected. It keeps this heading through the next update, so setting it every frame strafes. A move
    /// that holds something keeps its own facing.
    pub fn set_heading(&mut self, forward: impl Into<Vec3>) -> Result<(), Error> {
        self.sleep.wake();
        self.turn.set_heading(forward.into(), self.mover.status().up)?;
        let forward = self.turn.output().forward;
        self.mover.set_heading(forward);
        self.climber.set_heading(forward);
        self.holds_heading = true;
        Ok(())
    }

    /// Changes the direction opposite to gravity. A move under way turns to it at the wall's `turn_rate`.
    pub fn set_up(&mut self, up: impl Into<Vec3>) -> Result<(), Error> {
        self.sleep.wake();
        self.mover.set_up(up)
    }

    /// The direction opposite to gravity, as last set. The output's may still be turning to it.
    pub fn up(&self) -> Vec3 {
        self.mover.up()
    }

    /// Sets stamina, from 0 to 1.
    pub fn set_stamina(&mut self, stamina: f32) -> Result<(), Error> {
        self.sleep.wake();
        self.climber.set_stamina(stamina)
    }

    /// Adds `offset` to every stored position, for a host that has moved its whole world by that much.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<(), Error> {
        let offset = offset.into();
        self.all_or_nothing(|character| {
            character.mover.shift_origin(offset).and_then(|()| character.climber.shift_origin(offset))
        })
    }

    /// The input for a [`FollowCamera`](crate::FollowCamera). If the body is drawn interpolated between two steps,
    /// offset `head` to match.
    pub fn camera_input(&self) -> CameraInput {
        let (CharacterOutput { body, mode, ground, climb, .. }, axes) = (self.output(), self.mover.body_config().axes);
        CameraInput {
            head: body.segment(&axes)[1],
            facing: body.pose.rotation * axes.forward(),
            up: Some(body.up),
            velocity: body.velocity,
            carried_velocity: body.carried_velocity,
            support: climb.surface.or(ground.map(|ground| ground.surface)),
            is_on_wall: matches!(mode, Mode::Climb | Mode::Reach | Mode::Hang | Mode::Ladder),
            ..CameraInput::DEFAULT
        }
    }

    /// The climber, to [measure](ClimbController::measure) obstacles with.
    pub fn climber(&self) -> &ClimbController {
        &self.climber
    }

    /// The settings.
    pub fn config(&self) -> CharacterConfig {
        let (body, mover) = (*self.mover.body_config(), *self.mover.config());
        CharacterConfig {
            body,
            mover,
            turn: *self.turn.config(),
            climb: *self.climber.config(),
            push: self.push,
            travel: self.travel,
        }
    }

    /// Swaps the settings while playing.
    pub fn set_config(&mut self, config: CharacterConfig) -> Result<(), Error> {
        config.validate()?;
        self.sleep.wake();
        self.mover.set_config(config.body, config.mover)?;
        self.turn.set_config(config.body.axes, config.turn)?;
        self.climber.set_config(config.body, config.climb)?;
        (self.push, self.travel) = (config.push, config.travel);
        Ok(())
    }

    /// A copy of the state, for rollback.
    #[inline(always)]
    pub fn state(&self) -> CharacterState {
        let (mover, turn, climb) = (self.mover.state(), self.turn.state(), self.climber.state());
        let Self { behavior, is_suspended, gait, holds_heading, mass, strain, .. } = *self;
        CharacterState { mover, turn, climb, behavior, is_suspended, gait, holds_heading, mass, strain }
    }

    /// Goes back to a copied state.
    pub fn set_state(&mut self, state: CharacterState) {
        self.sleep.wake();
        self.mover.set_state(state.mover);
        self.turn.set_state(state.turn);
        self.climber.set_state(state.climb);
        (self.behavior, self.is_suspended, self.gait) = (state.behavior, state.is_suspended, state.gait);
        (self.holds_heading, self.mass, self.strain) = (state.holds_heading, state.mass, state.strain);
    }
}
