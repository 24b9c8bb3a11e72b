//! Many characters in one `ParryWorld`, in any space. The only checks are that none overlaps another or is crushed.

use crate::{Level, ParryHost, Setup};
use clamber::{Character, CharacterInput, CharacterOutput, Event, ParryWorld, SurfaceId, Vec3};

#[derive(Debug)]
pub struct Mob {
    pub setup: Setup,
    pub world: ParryWorld,
    pub members: Vec<(Character, SurfaceId)>,
}

impl Mob {
    pub fn new(setup: Setup, level: &Level) -> Self {
        let world = ParryHost::new(&Level::new(level.pieces.iter().map(|piece| setup.space.piece(piece)))).world;
        Self { setup, world, members: Vec::new() }
    }

    pub fn add(&mut self, feet: impl Into<Vec3>, facing: Vec3, mass: f32) {
        let (space, config) = (self.setup.space, self.setup.config);
        let config = space.config(config.with_body(config.body.with_mass(mass)));
        let mut character = Character::new(config, Vec3::ZERO).expect("a valid config");
        character.teleport(&self.world, space.point(feet.into()), space.direction(facing)).expect("a valid place");
        self.members.push((character, self.world.add_character(&character).expect("a valid capsule")));
    }

    /// In the scene's space.
    pub fn feet(&self, index: usize) -> Vec3 {
        self.setup.space.scene_point(self.members[index].0.output().root.position)
    }

    /// One frame of one member, with an input in the host's space.
    pub fn step(&mut self, index: usize, input: &CharacterInput) -> CharacterOutput {
        let (character, own) = &mut self.members[index];
        let output = self.world.update_character(*own, character, input, 1.0 / self.setup.hz).expect("a valid frame");
        assert!(!output.events.contains(&Event::Crushed), "{index} is crushed at {}", self.feet(index));
        let (here, radius) = (output.body.pose.position, output.body.capsule.radius);
        let is_apart = |(other, id): &(Character, SurfaceId)| {
            *id == self.members[index].1 || other.as_neighbor(*id).center.distance(here) > 1.98 * radius
        };
        assert!(self.members.iter().all(is_apart), "{index} is in another at {}", self.feet(index));
        output
    }

    /// Runs member `i` with the constant movement input `sticks[i]`, in scene space.
    pub fn run(&mut self, seconds: f32, sticks: &[Vec3]) {
        for _ in 0..(seconds * self.setup.hz).round() as u32 {
            for (index, &stick) in sticks.iter().enumerate() {
                self.step(index, &CharacterInput::DEFAULT.with_movement(self.setup.space.direction(stick)));
            }
        }
    }
}
