//! One frame of each controller in turn, and the output that they make together.

use super::behavior::{BehaviorInput, BehaviorOutput, BehaviorTable};
use super::{Character, CharacterInput, CharacterOutput, Gait, Travel};
use crate::frame::time::Frame;
use crate::mass::BodyContacts;
use crate::math::flatten;
use crate::math::smoothing::approach;
use crate::motion::Walls;
use crate::mover::{Handover, MoverStatus, StackedSupport};
use crate::moves::AnyMove;
use crate::moves::inner::Played;
use crate::{Body, ClimbInput, ClimbOutput, Error, Event, Events, Facing, Mode, MoverInput, MoverOutput};
use crate::{Permissions, SpatialQuery, TurnInput, TurnOutput};
use glam::Vec3;

/// Each controller's output for a frame.
pub(super) struct ControllerOutputs {
    pub walk: MoverOutput,
    pub turn: TurnOutput,
    pub climb: Played,
    pub behavior: BehaviorOutput,
    pub events: Events,
}

/// How nearby characters and dynamic bodies affect a frame.
#[derive(Clone, Copy)]
pub(super) struct Interactions {
    /// The velocity that other characters add to its own.
    pub shove: Vec3,
    /// `None` with no dynamic body near.
    pub stacked_support: Option<StackedSupport>,
}

impl Character {
    /// The present pose, with no events.
    pub fn output(&self) -> CharacterOutput {
        self.assemble(
            &ControllerOutputs {
                walk: self.mover.output(),
                turn: self.turn.output(),
                climb: Played::default(),
                behavior: self.behavior.output(&BehaviorTable::EMPTY),
                events: Events::default(),
            },
            &BodyContacts::default(),
        )
    }

    pub(super) fn advance(
        &mut self,
        world: &dyn SpatialQuery,
        table: &BehaviorTable,
        moves: &mut [&mut dyn AnyMove],
        (input, Interactions { shove, stacked_support }): (&CharacterInput, Interactions),
        frame: Frame,
        walls: &mut Walls,
    ) -> Result<ControllerOutputs, Error> {
        let (dt, status) = (frame.dt, self.mover.status());
        let supported = if self.climber.has_body() { self.climber.output().action.is_some() } else { status.grounded };
        let behavior_input = BehaviorInput::DEFAULT
            .with_triggers(input.triggers)
            .with_stop(input.stop_behavior)
            .with_supported(supported);
        let behavior = self.behavior.update(table, &behavior_input, dt)?;
        let stick = flatten(input.movement, status.up).clamp_length_max(1.0);
        let wanted_velocity =
            stick * self.mover.config().top_speed(input.sprint, status.crouched) * f32::from(behavior.allows_moving);

        let (mut events, mut is_crushed) = (behavior.events, false);
        let had_body = self.climber.has_body();
        let mut turn = if had_body {
            self.turn.output()
        } else {
            let turn =
                self.turn.advance(world, &self.turn_input(input, &status, &behavior, wanted_velocity, dt), frame)?;
            let mut mover_input = self.mover_input(input, &status, &turn, &behavior, dt);
            mover_input.added_velocity += shove;
            let walked =
                self.mover.advance(world, &mover_input, frame, self.climber.swim_depth(), stacked_support, walls)?;
            events.extend(turn.events.iter().chain(&walked));
            is_crushed = walked.contains(&Event::Crushed);
            turn
        };
        let mut walk = self.mover.output();
        let climb_input = self.climb_input(input, walk.body, &behavior, wanted_velocity);
        // A move would start from wherever a crushed body fits, which may be the far side of the crusher.
        let climb = self.climber.advance(world, moves, &climb_input, frame, !is_crushed)?;
        events.extend(&climb.events);
        if climb.is_handed_back {
            events.extend(
                &self.take_over(world, self.climber.output().body, self.climber.handover(), stacked_support)?.events,
            );
            (walk, turn) = (self.mover.output(), self.turn.output());
        } else if !had_body && self.climber.has_body() {
            // Reset the mover and the turn smoother: a hand-back initialises both again.
            self.mover.park();
            self.turn.face(status.up.any_orthonormal_vector(), status.up)?;
        }
        let stick_length = if behavior.allows_moving { stick.length() } else { 0.0 };
        let is_walking = walk.body.grounded && !self.climber.has_body();
        self.gait = match stick_length {
            _ if stick_length == 0.0 || !is_walking => Gait::Idle,
            _ if stick_length < 0.5 || walk.crouched => Gait::Walk,
            _ if input.sprint => Gait::Sprint,
            _ => Gait::Run,
        };
        self.holds_heading = false;
        Ok(ControllerOutputs { walk, turn, climb, behavior, events })
    }

    fn turn_input(
        &self,
        input: &CharacterInput,
        status: &MoverStatus,
        behavior: &BehaviorOutput,
        wanted: Vec3,
        dt: f32,
    ) -> TurnInput {
        // The speed at the middle of the frame, so that the turn rate does not depend on the frame rate.
        let speed = flatten(status.velocity, status.up).length();
        let speed = approach(speed, wanted.length(), 0.5 * self.mover.config().acceleration * dt);
        TurnInput::DEFAULT
            .with_movement(input.movement)
            .with_look(input.look)
            .with_facing(input.facing)
            .with_may_turn(behavior.allows_turning && !self.holds_heading)
            .with_speed(speed)
            .with_grounded(status.grounded)
            .with_support(status.support)
            .with_up(status.up)
    }

    fn mover_input(
        &self,
        input: &CharacterInput,
        status: &MoverStatus,
        turn: &TurnOutput,
        behavior: &BehaviorOutput,
        dt: f32,
    ) -> MoverInput {
        let (axes, up) = (self.mover.body_config().axes, status.up);
        let faces_stick = input.facing == Facing::Movement && !self.holds_heading;
        let steer = self.travel == Travel::AlongFacing && faces_stick && status.grounded;
        let stick = flatten(input.movement, up) * f32::from(behavior.allows_moving);
        let (added, wading_scale) = (behavior.displacement / dt, self.climber.wading_speed_scale());
        let added = turn.rotation * (axes.right() * added.x + axes.up() * added.y + axes.forward() * added.z);
        let rising = if status.grounded { 0.0 } else { self.mover.rising_speed() };
        let movement = if steer { turn.forward * stick.length().min(1.0) } else { stick };
        MoverInput::DEFAULT
            .with_movement(if wading_scale < 1.0 { movement.clamp_length_max(1.0) * wading_scale } else { movement })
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
            .with_added_velocity(added + input.added_velocity)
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

    pub(super) fn take_over(
        &mut self,
        world: &dyn SpatialQuery,
        body: Body,
        handover: Handover,
        stacked_support: Option<StackedSupport>,
    ) -> Result<MoverOutput, Error> {
        let walk = self.mover.take_over(world, body, handover, stacked_support)?;
        self.turn.face(walk.root.rotation * self.mover.body_config().axes.forward(), walk.body.up)?;
        Ok(walk)
    }

    #[inline(always)]
    pub(super) fn assemble(&self, outputs: &ControllerOutputs, contacts: &BodyContacts) -> CharacterOutput {
        let (walk, axes) = (&outputs.walk, self.mover.body_config().axes);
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
            turn: outputs.turn,
            climb: self.climber.output_after(&outputs.climb),
            behavior: outputs.behavior,
            contacts: *contacts,
            strain: self.strain,
            events: outputs.events,
            dt_capped: outputs.climb.dt_capped,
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
}
