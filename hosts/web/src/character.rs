//! The character. `js/character.ts` writes its input and reads its output in the same order.

use crate::config::RawConfig;
use crate::refusal::{Outcome, attempt, succeeds};
use crate::tape::Tape;
use crate::world::RawWorld;
use clamber::stored::Load;
use clamber::{Character, CharacterInput, CharacterOutput, CharacterState, Drive, Event, Facing, Gait, Mode, Move};
use clamber::{Permissions, Pose, Refusal, ReleaseReason, SpatialQuery, Vec2, Vec3, WallStick};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Debug)]
pub struct RawCharacter {
    core: Character,
    pub(crate) last: CharacterOutput,
    wall_stick: WallStick,
    /// Whether jump, jump away and let go were down in the last update.
    held: [bool; 3],
}

#[wasm_bindgen]
impl RawCharacter {
    /// The tape has where its soles are.
    pub fn create(config: &RawConfig) -> Option<Self> {
        let core = attempt(|| Ok(Character::new(config.character, Tape::default().vector())?))?;
        let mut new = Self { core, last: core.output(), wall_stick: WallStick::default(), held: [false; 3] };
        new.show(core.output());
        Some(new)
    }

    pub fn config(&self) -> RawConfig {
        RawConfig { character: self.core.config(), ..RawConfig::default() }
    }

    pub fn set_config(&mut self, config: &RawConfig) -> bool {
        succeeds(|| Ok(self.core.set_config(config.character)?))
    }

    /// The tape has a stick and a camera's forward, and then the movement and the wall movement that they mean.
    pub fn steer(&mut self) -> bool {
        let tape = &mut Tape::default();
        succeeds(|| {
            let input = self.wall_stick.steer([tape.number(), tape.number()], tape.vector(), &self.core)?;
            Tape::default().put_vector(input.movement).put(input.wall_movement.x).put(input.wall_movement.y);
            Ok(())
        })
    }

    /// The tape has `dt` and the input, and then the output.
    pub fn update(&mut self, world: &RawWorld, is_watched: bool) -> bool {
        let tape = &mut Tape::default();
        succeeds(|| {
            let (dt, held) = (tape.number(), [tape.flag(), tape.flag(), tape.flag()]);
            let input = read_input(tape, held, self.held)?;
            let output = world.step(is_watched, &mut self.core, |core, world| Ok(core.update(world, &input, dt)?))?;
            // A press waits out a pause.
            self.held = if dt > 0.0 { held } else { self.held };
            self.show(output);
            Ok(())
        })
    }

    /// The tape has where the soles go, and which way to face, or zero for the same way.
    pub fn teleport(&mut self, world: &RawWorld) -> bool {
        let tape = &mut Tape::default();
        let (feet, facing) = (tape.vector(), tape.vector());
        let facing = if facing == Vec3::ZERO { self.last.turn.forward } else { facing };
        self.put(world, |core, world| Ok(core.teleport(world, feet, facing)?))
    }

    pub fn suspend(&mut self) {
        self.core.suspend();
        self.show(self.core.output());
    }

    /// The tape has the root's pose and its velocity.
    pub fn resume(&mut self, world: &RawWorld) -> bool {
        let tape = &mut Tape::default();
        let (root, velocity): (Pose, _) = (tape.pose(), tape.vector());
        self.put(world, |core, world| Ok(core.resume(world, root, velocity)?))
    }

    /// The tape has the direction opposite to gravity.
    pub fn set_up(&mut self) -> bool {
        succeeds(|| Ok(self.core.set_up(Tape::default().vector())?))
    }

    pub fn set_stamina(&mut self, stamina: f32) -> bool {
        succeeds(|| Ok(self.core.set_stamina(stamina)?))
    }

    pub fn save(&self) -> Option<Vec<u8>> {
        attempt(|| Ok(postcard::to_allocvec(&(self.core.state(), self.wall_stick, self.held)).map_err(text_of)?))
    }

    pub fn load(&mut self, bytes: &[u8]) -> bool {
        succeeds(|| {
            let mut bytes = postcard::Deserializer::from_bytes(bytes);
            let state = CharacterState::load(&mut bytes).map_err(text_of)?;
            (self.wall_stick, self.held) = bytes.finalize().and_then(postcard::from_bytes).map_err(text_of)?;
            self.core.set_state(state);
            self.show(self.core.output());
            Ok(())
        })
    }

    /// Writes one of the last update's events on the tape: its kind, its number, its move and its reason.
    pub fn event(&self, index: usize) -> bool {
        let (kind, number, action, reason) = match self.last.events.get(index) {
            Some(Event::Jumped) => (0, 0.0, None, None),
            Some(Event::LeftGround) => (1, 0.0, None, None),
            Some(&Event::Landed { speed, .. }) => (2, speed, None, None),
            Some(Event::Crushed) => (3, 0.0, None, None),
            Some(&Event::Pivoted { angle, .. }) => (4, angle, None, None),
            Some(&Event::TurnedInPlace { angle, .. }) => (5, angle, None, None),
            Some(&Event::Began(action)) => (6, 0.0, Some(action), None),
            Some(&Event::Released(reason)) => (7, 0.0, None, Some(reason)),
            Some(Event::Exhausted) => (8, 0.0, None, None),
            _ => return false,
        };
        Tape::default().put(kind).put(number).put_index(Move::ALL, action).put_index(ReleaseReason::ALL, reason);
        true
    }
}

impl RawCharacter {
    fn put(
        &mut self,
        world: &RawWorld,
        work: impl FnOnce(&mut Character, &dyn SpatialQuery) -> Outcome<CharacterOutput>,
    ) -> bool {
        succeeds(|| world.step(false, &mut self.core, work).map(|output| self.show(output)))
    }

    fn show(&mut self, output: CharacterOutput) {
        self.last = output;
        let (tape, CharacterOutput { body, climb, .. }) = (&mut Tape::default(), &output);
        tape.put_pose(output.root).put_vector(body.velocity).put_vector(output.local_velocity).put(output.speed);
        tape.put_pose(body.pose).put(body.capsule.radius).put(body.capsule.height).put(output.crouched);
        tape.put_index(Mode::ALL, output.mode).put_index(Move::ALL, climb.action).put_index(Gait::ALL, output.gait);
        tape.put_index(Refusal::ALL, climb.refusal).put(climb.traversal.map_or(0.0, |traversal| traversal.progress));
        tape.put(climb.wall_velocity.x).put(climb.wall_velocity.y).put(climb.stamina).put(climb.water_depth);
        tape.put_id(climb.surface.or(output.ground.map(|ground| ground.surface)));
        tape.put(output.events.len() as u32);
    }
}

fn text_of(error: impl std::fmt::Display) -> String {
    format!("`bytes` must be a character's save: {error}")
}

fn read_input(tape: &mut Tape, held: [bool; 3], before: [bool; 3]) -> Outcome<CharacterInput> {
    let [jump, jump_away, let_go] = [0, 1, 2].map(|button| held[button] && !before[button]);
    let presses =
        CharacterInput::DEFAULT.with_jump(jump).with_jump_held(held[0]).with_jump_away(jump_away).with_let_go(let_go);
    let facing = usize::try_from(tape.double() as i32).ok().and_then(|index| Facing::ALL.get(index));
    let facing = *facing.ok_or_else(|| format!("`input.facing` must be one of {:?}", Facing::NAMES))?;
    let input = (presses.with_facing(facing).with_movement(tape.vector()))
        .with_wall_movement(Vec2::new(tape.number(), tape.number()))
        .with_look(tape.vector())
        .with_sprint(tape.flag())
        .with_crouch(tape.flag())
        .with_grab(tape.flag())
        .with_request(tape.flag())
        .with_impulse(tape.vector())
        .with_displacement(tape.vector())
        .with_force(tape.vector());
    let climbing = Permissions::DEFAULT.with_climb(tape.flag()).with_hang(tape.flag());
    let input = input.with_permissions(climbing.with_mantle(tape.flag()).with_vault(tape.flag()));
    Ok(input.with_drive(if tape.flag() { Drive::Progress(tape.number()) } else { Drive::Time }))
}
