//! Walking, turning, climbing and behaviours, wired together.

mod among_bodies;
#[cfg(feature = "approx")]
mod approximately;
pub(crate) mod behavior;
mod io;
pub(crate) mod wall_stick;

pub use io::{CharacterConfig, CharacterInput, CharacterOutput, Gait, Travel};

use crate::config::settings::{Finite, Nested, Rule};
use crate::frame::time::Frame;
use crate::mass::{BodyContacts, MassState, PushConfig};
use crate::math::flatten;
use crate::math::smoothing::approach;
use crate::motion::Walls;
use crate::mover::{Handover, Stance};
use crate::moves::AnyMove;
use crate::moves::inner::{Played, checkpoint, roll_back};
use crate::{Body, ClimbController, ClimbInput, ClimbOutput, ClimbState, Error, Event, Events, Facing, Mode, Mover};
use crate::{
    MoverInput, MoverOutput, MoverState, Permissions, SpatialQuery, TurnInput, TurnOutput, TurnSmoother, TurnState,
};
use behavior::{BehaviorInput, BehaviorMachine, BehaviorOutput, BehaviorTable};
use glam::Vec3;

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
    push: PushConfig,
    travel: Travel,
    is_suspended: bool,
    gait: Gait,
    holds_heading: bool,
}

/// What each controller said of a frame.
struct Parts {
    walk: MoverOutput,
    turn: TurnOutput,
    climb: Played,
    behavior: BehaviorOutput,
    events: Events,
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
            push,
            travel,
            is_suspended: false,
            gait: Gait::Idle,
            holds_heading: false,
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
        checkpoint(moves)?;
        let before = self.state();
        self.advance_among_bodies(&world, behaviors, moves, input, frame, &before)
    }

    fn all_or_nothing<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        let before = self.state();
        let result = work(self);
        if result.is_err() {
            self.set_state(before);
        }
        result
    }

    fn advance(
        &mut self,
        world: &dyn SpatialQuery,
        table: &BehaviorTable,
        moves: &mut [&mut dyn AnyMove],
        input: &CharacterInput,
        frame: Frame,
        walls: &mut Walls,
    ) -> Result<Parts, Error> {
        let (dt, stance) = (frame.dt, self.mover.stance());
        let supported = if self.climber.has_body() { self.climber.output().action.is_some() } else { stance.grounded };
        let orders = BehaviorInput::DEFAULT
            .with_triggers(input.triggers)
            .with_stop(input.stop_behavior)
            .with_supported(supported);
        let behavior = self.behavior.update(table, &orders, dt)?;
        let stick = flatten(input.movement, stance.up).clamp_length_max(1.0);
        let wanted_velocity =
            stick * self.mover.config().top_speed(input.sprint, stance.crouched) * f32::from(behavior.allows_moving);

        let (mut events, mut is_crushed) = (behavior.events, false);
        let had_body = self.climber.has_body();
        let mut turn = if had_body {
            self.turn.output()
        } else {
            let turn = self.turn.update(world, &self.turn_input(input, &stance, &behavior, wanted_velocity, dt), dt)?;
            let orders = self.mover_input(input, &stance, &turn, &behavior, dt);
            let walked = self.mover.advance(world, &orders, frame, self.climber.draught(), walls)?;
            events.extend(turn.events.iter().chain(&walked));
            is_crushed = walked.contains(&Event::Crushed);
            turn
        };
        let mut walk = self.mover.output();
        let climb_orders = self.climb_input(input, walk.body, &behavior, wanted_velocity);
        // A move would start from wherever a crushed body fits, which may be the far side of the crusher.
        let climb = self.climber.advance(world, moves, &climb_orders, frame, !is_crushed)?;
        events.extend(&climb.events);
        if climb.is_handed_back {
            events.extend(&self.take_over(world, self.climber.output().body, self.climber.handover())?.events);
            (walk, turn) = (self.mover.output(), self.turn.output());
        } else if !had_body && self.climber.has_body() {
            // A hand-back sets both afresh.
            self.mover.park();
            self.turn.face(stance.up.any_orthonormal_vector(), stance.up)?;
        }
        let effort = if behavior.allows_moving { stick.length() } else { 0.0 };
        let is_walking = walk.body.grounded && !self.climber.has_body();
        self.gait = match effort {
            _ if effort == 0.0 || !is_walking => Gait::Idle,
            _ if effort < 0.5 || walk.crouched => Gait::Walk,
            _ if input.sprint => Gait::Sprint,
            _ => Gait::Run,
        };
        self.holds_heading = false;
        Ok(Parts { walk, turn, climb, behavior, events })
    }

    fn turn_input(
        &self,
        input: &CharacterInput,
        stance: &Stance,
        behavior: &BehaviorOutput,
        wanted: Vec3,
        dt: f32,
    ) -> TurnInput {
        // The speed at the middle of the frame, so that the turn rate does not depend on the frame rate.
        let speed = flatten(stance.velocity, stance.up).length();
        let speed = approach(speed, wanted.length(), 0.5 * self.mover.config().acceleration * dt);
        TurnInput::DEFAULT
            .with_movement(input.movement)
            .with_look(input.look)
            .with_facing(input.facing)
            .with_may_turn(behavior.allows_turning && !self.holds_heading)
            .with_speed(speed)
            .with_grounded(stance.grounded)
            .with_support(stance.support)
            .with_up(stance.up)
    }

    fn mover_input(
        &self,
        input: &CharacterInput,
        stance: &Stance,
        turn: &TurnOutput,
        behavior: &BehaviorOutput,
        dt: f32,
    ) -> MoverInput {
        let (axes, up) = (self.mover.body_config().axes, stance.up);
        let faces_stick = input.facing == Facing::Movement && !self.holds_heading;
        let steer = self.travel == Travel::AlongFacing && faces_stick && stance.grounded;
        let stick = flatten(input.movement, up) * f32::from(behavior.allows_moving);
        let (added, pace) = (behavior.displacement / dt, self.climber.wading_pace());
        let added = turn.rotation * (axes.right() * added.x + axes.up() * added.y + axes.forward() * added.z);
        let rising = if stance.grounded { 0.0 } else { self.mover.rising_speed() };
        let movement = if steer { turn.forward * stick.length().min(1.0) } else { stick };
        MoverInput::DEFAULT
            .with_movement(if pace < 1.0 { movement.clamp_length_max(1.0) * pace } else { movement })
            .with_facing(turn.forward)
            .with_steer(steer && stick != Vec3::ZERO)
            .with_intent(stick)
            .with_sprint(input.sprint)
            .with_jump_held(input.jump_held)
            .with_force(input.force)
            .with_jump(input.jump && behavior.allows_moving)
            .with_crouch(input.crouch)
            .with_impulse(input.impulse + up * behavior.launch_speed.map_or(0.0, |speed| speed - rising))
            .with_displacement(input.displacement)
            .with_added_velocity(added)
    }

    fn climb_input(
        &self,
        input: &CharacterInput,
        body: Body,
        behavior: &BehaviorOutput,
        wanted_velocity: Vec3,
    ) -> ClimbInput {
        let (may_move, look) =
            (behavior.allows_moving, if input.facing == Facing::Movement { Vec3::ZERO } else { input.look });
        ClimbInput {
            body: Some(body),
            wanted_velocity,
            wall_movement: input.wall_movement * f32::from(may_move),
            request: input.request,
            grab: input.grab,
            jump: input.jump && may_move,
            jump_away: input.jump_away && may_move,
            let_go: input.let_go,
            permissions: if behavior.allows_climbing { input.permissions } else { Permissions::NONE },
            drive: input.drive,
            movement: input.movement * f32::from(may_move),
            look: if behavior.allows_turning && !self.holds_heading { look } else { self.climber.output().facing },
            sprint: input.sprint,
            crouch: input.crouch,
            jump_held: input.jump_held && may_move,
            jump_buffer: self.mover.config().jump_buffer,
            impulse: input.impulse,
            force: input.force,
            up: Some(body.up),
            triggers: input.triggers,
            tuck_height: Some(self.mover.config().crouch_height),
        }
    }

    fn take_over(&mut self, world: &dyn SpatialQuery, body: Body, handover: Handover) -> Result<MoverOutput, Error> {
        let walk = self.mover.take_over(world, body, handover)?;
        self.turn.face(walk.root.rotation * self.mover.body_config().axes.forward(), walk.body.up)?;
        Ok(walk)
    }

    #[inline(always)]
    fn assemble(&self, parts: &Parts, contacts: &BodyContacts) -> CharacterOutput {
        let (walk, axes) = (&parts.walk, self.mover.body_config().axes);
        let mut output = CharacterOutput {
            body: walk.body,
            root: walk.root,
            mode: if walk.body.grounded { Mode::Ground } else { Mode::Air },
            gait: self.gait,
            speed: 0.0,
            local_velocity: Vec3::ZERO,
            crouched: walk.crouched,
            ground: walk.ground,
            slide: walk.slide.filter(|_| !walk.body.grounded),
            turn: parts.turn,
            climb: self.climber.output_after(&parts.climb),
            behavior: parts.behavior,
            contacts: *contacts,
            events: parts.events,
            dt_capped: parts.climb.dt_capped,
        };
        if self.climber.has_body() {
            let (ClimbOutput { body, root, mode, facing, .. }, turn) = (output.climb, &mut output.turn);
            (turn.rotation, turn.forward) = (root.rotation, facing);
            (turn.yaw_rate, turn.remaining_angle, turn.lean) = (0.0, 0.0, 0.0);
            (output.body, output.root, output.mode, output.slide) = (body, root, mode, None);
            output.crouched = body.capsule.height < self.mover.body_config().capsule.height;
        }
        output.climb.crouch = self.mover.body_config().crouch_of(output.body.capsule);
        if self.is_suspended {
            (output.mode, output.slide) = (Mode::Host, None);
        }
        if output.mode != Mode::Ground {
            (output.gait, output.ground) = (Gait::Idle, None);
        }
        let (velocity, up) = (output.body.own_velocity(), output.body.up);
        let local = output.root.rotation.conjugate() * velocity;
        output.speed = flatten(velocity, up).length();
        output.local_velocity = Vec3::new(local.dot(axes.right()), local.dot(axes.up()), local.dot(axes.forward()));
        output
    }

    /// The present pose, with no events.
    pub fn output(&self) -> CharacterOutput {
        self.assemble(
            &Parts {
                walk: self.mover.output(),
                turn: self.turn.output(),
                climb: Played::default(),
                behavior: self.behavior.output(&BehaviorTable::EMPTY),
                events: Events::default(),
            },
            &BodyContacts::default(),
        )
    }

    /// Puts the character at rest with its soles at `feet`, clear of the world and on any ground that is near.
    pub fn teleport<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        feet: impl Into<Vec3>,
        facing: impl Into<Vec3>,
    ) -> Result<CharacterOutput, Error> {
        let (feet, facing) = (feet.into(), facing.into());
        Finite.check("feet", &feet)?;
        Finite.check("facing", &facing)?;
        self.place(world, self.upright_at(feet, facing).with_grounded(true))
    }

    /// Drops any climb, and carries on from `body`. This is how the game gives the body back after
    /// [`suspend`](Self::suspend), and how it changes the up axis.
    pub fn place<W: SpatialQuery + ?Sized>(&mut self, world: &W, body: Body) -> Result<CharacterOutput, Error> {
        let handover = Handover::placing(&self.output().body, &body);
        let events = self.all_or_nothing(|character| character.take_over(&world, body, handover))?.events;
        self.climber.reset();
        (self.is_suspended, self.gait, self.mass) = (false, Gait::Idle, MassState::default());
        Ok(CharacterOutput { events, ..self.output() })
    }

    /// [`place`](Self::place), for a game that has the visual root: the body stands upright on it, and is in the air.
    pub fn resume<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        root: crate::Pose,
        velocity: impl Into<Vec3>,
    ) -> Result<CharacterOutput, Error> {
        Nested.check("root", &root)?;
        let facing = root.rotation * self.mover.body_config().axes.forward();
        self.place(world, self.upright_at(root.position, facing).with_velocity(velocity))
    }

    fn upright_at(&self, feet: Vec3, facing: Vec3) -> Body {
        let (config, now) = (self.mover.body_config(), self.mover.output().body);
        let pose =
            crate::Pose::new(feet + now.up * config.center_height(now.capsule), config.axes.orient(facing, now.up));
        Body::DEFAULT.with_pose(pose).with_capsule(now.capsule).with_up(now.up)
    }

    /// Gives the body to the game. Updates do nothing until [`resume`](Self::resume), [`place`](Self::place) or
    /// [`teleport`](Self::teleport).
    pub fn suspend(&mut self) {
        self.is_suspended = true;
    }

    /// Turns it to face `forward` at once, for a game that turns it by script. Nothing else changes: its velocity, a jump
    /// and the start of a climb all go on. It keeps this heading through the next update, so one that is set every frame
    /// strafes. A move that holds something keeps its own facing.
    pub fn set_heading(&mut self, forward: impl Into<Vec3>) -> Result<(), Error> {
        self.turn.set_heading(forward.into(), self.mover.stance().up)?;
        let forward = self.turn.output().forward;
        self.mover.set_heading(forward);
        self.climber.set_heading(forward);
        self.holds_heading = true;
        Ok(())
    }

    /// Changes the direction opposite to gravity. A move under way turns to it at the wall's `turn_rate`.
    pub fn set_up(&mut self, up: impl Into<Vec3>) -> Result<(), Error> {
        self.mover.set_up(up)
    }

    /// The direction opposite to gravity, as last set. The output's may still be turning to it.
    pub fn up(&self) -> Vec3 {
        self.mover.up()
    }

    /// Sets stamina, from 0 to 1.
    pub fn set_stamina(&mut self, stamina: f32) -> Result<(), Error> {
        self.climber.set_stamina(stamina)
    }

    /// Adds `offset` to every stored position, for a host that has moved its whole world by that much.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<(), Error> {
        let offset = offset.into();
        self.all_or_nothing(|character| {
            character.mover.shift_origin(offset).and_then(|()| character.climber.shift_origin(offset))
        })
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
        let Self { behavior, is_suspended, gait, holds_heading, mass, .. } = *self;
        CharacterState { mover, turn, climb, behavior, is_suspended, gait, holds_heading, mass }
    }

    /// Goes back to a copied state.
    pub fn set_state(&mut self, state: CharacterState) {
        self.mover.set_state(state.mover);
        self.turn.set_state(state.turn);
        self.climber.set_state(state.climb);
        (self.behavior, self.is_suspended, self.gait) = (state.behavior, state.is_suspended, state.gait);
        (self.holds_heading, self.mass) = (state.holds_heading, state.mass);
    }
}
