//! A character's frame, with the dynamic bodies and the other characters round it.

use super::wiring::{Company, Parts};
use super::{Character, CharacterInput, CharacterOutput, CharacterState};
use crate::BehaviorTable;
use crate::body::Body;
use crate::error::Error;
use crate::frame::modes::Mode;
use crate::frame::time::Frame;
use crate::mass::{BodyContacts, Crowd, MassState, Moved, Surroundings};
use crate::math::flatten;
use crate::motion::{Ground, Walls};
use crate::mover::MoverOutput;
use crate::moves::AnyMove;
use crate::moves::inner::{ClimbOutput, roll_back};
use crate::query::{Neighbor, SpatialQuery, SurfaceId};
use glam::Vec3;

/// How a frame began.
struct Begun<'a> {
    input: &'a CharacterInput,
    center_before: Vec3,
    velocity_before: Vec3,
    crowd: Option<&'a Crowd>,
    dt: f32,
}

impl Character {
    /// How other characters meet it, for a host's [`neighbors`](SpatialQuery::neighbors). `surface` is its collider.
    pub fn as_neighbor(&self, surface: SurfaceId) -> Neighbor {
        let (body, mass) = (self.footing().0, self.mover.body_config().mass);
        let is_free = !self.climber.has_body() && !self.is_suspended;
        let drive = if is_free { self.mover.drive() } else { body.velocity };
        let (Body { pose, capsule, velocity, .. }, forward) = (body, self.mover.body_config().axes.forward());
        let (center, forward) = (pose.position, pose.rotation * forward);
        Neighbor { surface, center, capsule, mass, velocity, drive, forward, is_free }
    }

    /// Plays a frame, and then shares momentum with whatever dynamic bodies are near. An error puts it back as it was `before`.
    pub(super) fn advance_among_bodies(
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
        let shove = |it: &mut Crowd| it.shove(world, config, &self.mover.output().body, self.mover.drive(), frame.dt);
        let shove = crowd.as_mut().map(shove).transpose()?.unwrap_or_default();
        let (pending, mut walls, mut contacts) = (self.mass.pending.take(), Walls::default(), BodyContacts::default());
        let velocity_before = velocity + input.impulse + pending.unwrap_or_default();
        let begun = Begun { input, center_before: center, velocity_before, crowd: crowd.as_ref(), dt: frame.dt };
        self.feel(input, shove, frame.dt);
        let company = Company { shove, bedding: surroundings.is_some().then_some(self.mass.bedding) };
        let mut advanced = if surroundings.is_some() || pending.is_some() {
            self.adjust(input, pending, surroundings.as_mut()).and_then(|input| {
                let world = surroundings.as_ref().map_or(world, |surroundings| surroundings);
                self.advance(world, table, moves, (&input, company), frame, &mut walls)
            })
        } else {
            self.advance(world, table, moves, (input, company), frame, &mut walls)
        };
        surroundings.iter_mut().for_each(|it| it.add_walls(&walls));
        // The output is large, so it is built once, in its place.
        let error = match &mut advanced {
            Ok(parts) => match self.touch(world, surroundings.as_ref(), &begun, &walls, parts, &mut contacts) {
                Ok(()) => return Ok(self.assemble(parts, &contacts)),
                Err(error) => error,
            },
            Err(error) => *error,
        };
        self.set_state(*before);
        roll_back(moves);
        Err(error)
    }

    /// An impulse is a hit as far as it is level and not along the stick, which would be a dash.
    #[inline]
    fn feel(&mut self, input: &CharacterInput, shove: Vec3, dt: f32) {
        let hard_hit = self.push.hard_hit * self.mover.body_config().capsule.height;
        self.strain = self.strain.faded(hard_hit, dt).with_shove(shove);
        if input.impulse != Vec3::ZERO {
            let (level, stick) = (flatten(input.impulse, self.up()), input.movement.normalize_or_zero());
            let knock = level - stick * level.dot(stick).max(0.0);
            self.strain.knock += knock * f32::from(knock.length() >= hard_hit);
        }
    }

    /// The input with a `pending` knock, and with no way on through anything that the sweeps are to ignore.
    fn adjust(
        &self,
        input: &CharacterInput,
        pending: Option<Vec3>,
        surroundings: Option<&mut Surroundings>,
    ) -> Result<CharacterInput, Error> {
        let input = input.with_impulse(input.impulse + pending.unwrap_or_default());
        let (Some(surroundings), (body, ground, held)) = (surroundings, self.footing()) else { return Ok(input) };
        surroundings.is_clambering = held.is_some() && matches!(self.climber.output().mode, Mode::Mantle | Mode::Vault);
        let support = ground.map(|it| it.surface).or(held);
        surroundings.ignore_intruders(self.mover.body_config(), &body, support, self.mass.ignored_mass)?;
        Ok(input.with_movement(surroundings.held_back(input.movement)))
    }

    /// Finds the contacts of a body that has moved, and takes their recoil.
    fn touch(
        &mut self,
        world: &dyn SpatialQuery,
        surroundings: Option<&Surroundings>,
        &Begun { input, center_before, velocity_before, crowd, dt }: &Begun,
        walls: &Walls,
        parts: &mut Parts,
        contacts: &mut BodyContacts,
    ) -> Result<(), Error> {
        if surroundings.is_none() {
            self.mass = MassState::default();
            if self.climber.has_body() {
                return Ok(());
            }
        }
        let (body, ground, held) =
            if self.climber.has_body() { self.footing() } else { (parts.walk.body, parts.walk.ground, None) };
        let walking = self.mover.config();
        let stick = flatten(input.movement, body.up).clamp_length_max(1.0) * f32::from(parts.behavior.allows_moving);
        let moved = Moved {
            config: self.mover.body_config(),
            push: &self.push,
            body,
            center_before,
            velocity_before,
            wanted: stick * walking.top_speed(input.sprint, parts.walk.crouched),
            acceleration: walking.acceleration,
            run_speed: walking.run_speed,
            ground,
            held,
            dt,
        };
        let exchange = |it: &Surroundings| moved.exchange(world, it, &mut self.mass, contacts, &mut parts.events);
        let recoil = surroundings.map(exchange).transpose()?;
        moved.note_fixed(walls, |id| recoil.is_some() && world.dynamic_body(id).is_some(), contacts);
        crowd.inspect(|crowd| crowd.note(&moved, contacts));
        if let Some(recoil) = recoil {
            (self.strain.knock, self.strain.pushing) = (self.strain.knock + recoil.knock, recoil.pushing);
        }
        match recoil {
            Some(recoil) if self.climber.has_body() => {
                self.mass.pending = Some(recoil.knock).filter(|it| *it != Vec3::ZERO)
            }
            Some(recoil) => {
                self.mover.recoil(recoil.knock, recoil.regained);
                parts.walk = self.mover.output();
            }
            None => {}
        }
        Ok(())
    }

    /// The body, and what it stands on or holds. Water bears no weight.
    fn footing(&self) -> (Body, Option<Ground>, Option<SurfaceId>) {
        if self.climber.has_body() {
            let ClimbOutput { body, surface, mode, .. } = self.climber.output();
            return (body, None, surface.filter(|_| mode != Mode::Swim));
        }
        let MoverOutput { body, ground, .. } = self.mover.output();
        (body, ground, None)
    }
}
