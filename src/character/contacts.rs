//! Wraps a character's frame with its contacts: dynamic bodies, and other characters.

use super::wiring::{ControllerOutputs, Interactions};
use super::{Character, CharacterInput, CharacterOutput, CharacterState};
use crate::BehaviorTable;
use crate::body::Body;
use crate::error::Error;
use crate::frame::modes::Mode;
use crate::frame::time::Frame;
use crate::mass::{BodyContacts, Crowd, MassState, MovedBody, Surroundings};
use crate::math::flatten;
use crate::motion::{Ground, Walls};
use crate::mover::MoverOutput;
use crate::moves::AnyMove;
use crate::moves::inner::{ClimbOutput, roll_back};
use crate::query::{Neighbor, SpatialQuery, SurfaceId};
use glam::Vec3;

/// What is known at the start of a frame.
struct FrameStart<'a> {
    input: &'a CharacterInput,
    center_before: Vec3,
    velocity_before: Vec3,
    crowd: Option<&'a Crowd>,
    dt: f32,
}

impl Character {
    /// This character as others see it, for a host's [`neighbors`](SpatialQuery::neighbors). `surface` is its collider.
    pub fn as_neighbor(&self, surface: SurfaceId) -> Neighbor {
        let (body, mass) = (self.body_and_support().0, self.mover.body_config().mass);
        let is_pushable = !self.climber.has_body() && !self.is_suspended;
        let desired_velocity = if is_pushable { self.mover.desired_velocity() } else { body.velocity };
        let (Body { pose, capsule, velocity, .. }, forward) = (body, self.mover.body_config().axes.forward());
        let (center, forward) = (pose.position, pose.rotation * forward);
        Neighbor { surface, center, capsule, mass, velocity, desired_velocity, forward, is_pushable }
    }

    /// Simulates a frame, and then exchanges momentum with nearby dynamic bodies. An error restores the state `before`.
    pub(super) fn advance_with_contacts(
        &mut self,
        world: &dyn SpatialQuery,
        table: &BehaviorTable,
        moves: &mut [&mut dyn AnyMove],
        input: &CharacterInput,
        frame: Frame,
        before: &CharacterState,
    ) -> Result<CharacterOutput, Error> {
        let (center, velocity) = if self.climber.has_body() { self.climber.motion() } else { self.mover.motion() };
        let config = self.mover.body_config();
        let mut surroundings = Surroundings::find(world, config, &self.push, (center, self.up()), frame.dt);
        let mut crowd = None;
        if !self.climber.has_body() {
            Crowd::find(&mut crowd, world, config, center)?;
        }
        let shove = |it: &mut Crowd| {
            it.shove(world, config, &self.mover.output().body, self.mover.desired_velocity(), frame.dt)
        };
        let shove = crowd.as_mut().map(shove).transpose()?.unwrap_or_default();
        let (pending, mut walls, mut contacts) = (self.mass.pending.take(), Walls::default(), BodyContacts::default());
        let velocity_before = velocity + input.impulse + pending.unwrap_or_default();
        let start = FrameStart { input, center_before: center, velocity_before, crowd: crowd.as_ref(), dt: frame.dt };
        self.update_strain(input, shove, frame.dt);
        let interactions =
            Interactions { shove, stacked_support: surroundings.is_some().then_some(self.mass.stacked_support) };
        let mut advanced = if surroundings.is_some() || pending.is_some() {
            self.adjusted_input(input, pending, surroundings.as_mut()).and_then(|input| {
                let world = surroundings.as_ref().map_or(world, |surroundings| surroundings);
                self.advance(world, table, moves, (&input, interactions), frame, &mut walls)
            })
        } else {
            self.advance(world, table, moves, (input, interactions), frame, &mut walls)
        };
        surroundings.iter_mut().for_each(|it| it.add_walls(&walls));
        // The output is large, so it is built once, in place.
        let error = match &mut advanced {
            Ok(outputs) => {
                match self.solve_contacts(world, surroundings.as_ref(), &start, &walls, outputs, &mut contacts) {
                    Ok(()) => return Ok(self.assemble(outputs, &contacts)),
                    Err(error) => error,
                }
            }
            Err(error) => *error,
        };
        self.set_state(*before);
        roll_back(moves);
        Err(error)
    }

    /// Only an impulse's horizontal part counts as a hit, less any part along the stick, which would be a dash.
    #[inline]
    fn update_strain(&mut self, input: &CharacterInput, shove: Vec3, dt: f32) {
        let hard_hit = self.push.hard_hit * self.mover.body_config().capsule.height;
        self.strain = self.strain.faded(hard_hit, dt).with_shove(shove);
        if input.impulse != Vec3::ZERO {
            let (level, stick) = (flatten(input.impulse, self.up()), input.movement.normalize_or_zero());
            let knock = level - stick * level.dot(stick).max(0.0);
            self.strain.knock += knock * f32::from(knock.length() >= hard_hit);
        }
    }

    /// Adds a `pending` knock-back to the input, sets the sweep filter, and clips the stick against what that ignores.
    fn adjusted_input(
        &self,
        input: &CharacterInput,
        pending: Option<Vec3>,
        surroundings: Option<&mut Surroundings>,
    ) -> Result<CharacterInput, Error> {
        let input = input.with_impulse(input.impulse + pending.unwrap_or_default());
        let (Some(surroundings), (body, ground, held)) = (surroundings, self.body_and_support()) else {
            return Ok(input);
        };
        surroundings.is_clambering = held.is_some() && matches!(self.climber.output().mode, Mode::Mantle | Mode::Vault);
        let support = ground.map(|it| it.surface).or(held);
        surroundings.ignore_intruders(self.mover.body_config(), &body, support, self.mass.ignored_mass)?;
        Ok(input.with_movement(surroundings.clip_movement(input.movement)))
    }

    /// Finds the contacts of a body that has moved, and applies their recoil.
    fn solve_contacts(
        &mut self,
        world: &dyn SpatialQuery,
        surroundings: Option<&Surroundings>,
        &FrameStart { input, center_before, velocity_before, crowd, dt }: &FrameStart,
        walls: &Walls,
        outputs: &mut ControllerOutputs,
        contacts: &mut BodyContacts,
    ) -> Result<(), Error> {
        if surroundings.is_none() {
            self.mass = MassState::default();
            if self.climber.has_body() {
                return Ok(());
            }
        }
        let (body, ground, held) = if self.climber.has_body() {
            self.body_and_support()
        } else {
            (outputs.walk.body, outputs.walk.ground, None)
        };
        let walking = self.mover.config();
        let stick = flatten(input.movement, body.up).clamp_length_max(1.0) * f32::from(outputs.behavior.allows_moving);
        let moved = MovedBody {
            config: self.mover.body_config(),
            push: &self.push,
            body,
            center_before,
            velocity_before,
            wanted: stick * walking.top_speed(input.sprint, outputs.walk.crouched),
            acceleration: walking.acceleration,
            run_speed: walking.run_speed,
            ground,
            held,
            dt,
        };
        let exchange =
            |it: &Surroundings| moved.exchange_momentum(world, it, &mut self.mass, contacts, &mut outputs.events);
        let recoil = surroundings.map(exchange).transpose()?;
        moved.add_static_contacts(walls, |id| recoil.is_some() && world.dynamic_body(id).is_some(), contacts);
        crowd.inspect(|crowd| crowd.add_contacts(&moved, contacts));
        if let Some(recoil) = recoil {
            (self.strain.knock, self.strain.pushing) = (self.strain.knock + recoil.knock, recoil.pushing);
        }
        match recoil {
            Some(recoil) if self.climber.has_body() => {
                self.mass.pending = Some(recoil.knock).filter(|it| *it != Vec3::ZERO)
            }
            Some(recoil) => {
                self.mover.add_velocity(recoil.knock, recoil.regained);
                outputs.walk = self.mover.output();
            }
            None => {}
        }
        Ok(())
    }

    /// The body, and what it stands on or holds. Water bears no weight.
    fn body_and_support(&self) -> (Body, Option<Ground>, Option<SurfaceId>) {
        if self.climber.has_body() {
            let ClimbOutput { body, surface, mode, .. } = self.climber.output();
            return (body, None, surface.filter(|_| mode != Mode::Swim));
        }
        let MoverOutput { body, ground, .. } = self.mover.output();
        (body, ground, None)
    }
}
