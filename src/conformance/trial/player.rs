//! Plays frames of a trial, and checks what must hold on every one.

use super::verdict::Flaw;
use super::world::TrialWorld;
use crate::math::angle_between;
use crate::moves::{CustomMove, Maneuver};
use crate::{BehaviorTable, CapsuleSweep, Character, CharacterInput, CharacterOutput, Error, Event, Mode};
use crate::{RayCast, SpatialQuery, Sweep, Vec3};

pub(super) const DT: f32 = 1.0 / 60.0;
/// How much faster than the config's limit the body may tilt: the move and a change of up may both be turning it.
const TILT_MARGIN: f32 = 2.0;

/// All the mutable state of a trial. Copy it to branch a run.
#[derive(Clone, Copy)]
pub(super) struct Player<'a, State> {
    pub character: Character,
    pub state: Option<State>,
    pub world: TrialWorld<'a>,
    pub output: CharacterOutput,
    /// The number of frames played.
    pub frame: u32,
}

impl<'a, State> Player<'a, State> {
    pub fn new(character: Character, world: TrialWorld<'a>) -> Self {
        Self { character, state: None, world, output: character.output(), frame: 0 }
    }

    pub fn center(&self) -> Vec3 {
        self.output.body.pose.position
    }

    /// The body's centre in the space of the original, unmoved world.
    pub fn local_center(&self) -> Vec3 {
        self.world.pose.inverse_transform_point(self.center())
    }

    pub fn has(&self, event: Event) -> bool {
        self.output.events.contains(&event)
    }

    pub fn is_released(&self) -> bool {
        self.output.events.iter().any(|event| matches!(event, Event::Released(_)))
    }

    /// Sweeps the collider, inflated by `margin`, along `direction`.
    pub fn sweep(&self, margin: f32, direction: Vec3, length: f32) -> Sweep {
        let (body, axes) = (self.output.body, self.character.config().body.axes);
        let [a, b] = body.segment(&axes);
        self.world.sweep_capsule(&CapsuleSweep::new(a, b, body.capsule.radius + margin, direction, length))
    }

    fn check_frame(&self, before: &Self, dt: f32) -> Result<(), Flaw> {
        let (config, [from, to]) = (self.character.config(), [before, self].map(|player| player.output));
        let is_crushed = self.has(Event::Crushed) || before.has(Event::Crushed);
        Flaw::Inside.unless(is_crushed || self.sweep(-0.25 * config.body.skin, to.body.up, 0.0) == Sweep::Clear)?;

        let start = self.world.pose.transform_point(before.local_center());
        let (direction, distance) = (self.center() - start).normalize_and_length();
        // Over a hitch the body may have gone round a corner.
        if distance > 0.0 && dt <= DT && !is_crushed {
            Flaw::Tunnelled.unless(self.world.cast_ray(&RayCast::new(start, direction, distance)).is_none())?;
        }
        // Walking may take a step, or change its capsule, in one frame.
        if before.character.climber().has_body() && self.character.climber().has_body() {
            let shoved =
                self.world.velocity_at(start).length() + self.world.crusher.map_or(0.0, |crusher| crusher.speed);
            let speed = from.body.velocity.length().max(to.body.velocity.length()) + config.climb.max_speed + shoved;
            let last_step = if to.mode == Mode::Ground { config.body.step_height } else { 0.0 };
            Flaw::Popped.unless(distance <= speed * dt + last_step + config.body.skin)?;
        }
        let [was, is] = [from, to].map(|output| output.body.pose.rotation * config.body.axes.up());
        let most = TILT_MARGIN * config.climb.max_turn_rate * dt.max(DT);
        Flaw::Snapped.unless(!before.character.climber().has_body() || angle_between(was, is) <= most)
    }
}

pub(super) struct MoveTrial<'a, M: Maneuver> {
    pub custom: CustomMove<M>,
    pub script: &'a dyn Fn(u32) -> CharacterInput,
    pub is_running: &'a dyn Fn(&CharacterOutput) -> bool,
}

impl<M: Maneuver> MoveTrial<'_, M> {
    pub fn is_running(&self, player: &Player<M::State>) -> bool {
        (self.is_running)(&player.output)
    }

    /// The script's next input, turned with the world.
    pub fn input(&self, player: &Player<M::State>) -> CharacterInput {
        let (input, turn) = ((self.script)(player.frame), player.world.pose.rotation);
        input.with_movement(turn * input.movement).with_look(turn * input.look)
    }

    pub fn update(&mut self, player: &mut Player<M::State>, input: &CharacterInput, dt: f32) -> Result<(), Error> {
        player.world.advance(dt);
        self.custom.set_state(player.state);
        let moves = &mut [&mut self.custom as _];
        let output = player.character.update_with_moves(&player.world, &BehaviorTable::EMPTY, moves, input, dt);
        player.state = self.custom.state();
        output.map(|output| (player.output, player.frame) = (output, player.frame + 1))
    }

    /// One frame, checked.
    pub fn step(&mut self, player: &mut Player<M::State>, input: &CharacterInput, dt: f32) -> Result<(), Flaw> {
        let before = *player;
        self.update(player, input, dt).map_err(Flaw::Refused)?;
        player.check_frame(&before, dt)
    }

    /// One frame of the script, checked.
    pub fn play(&mut self, player: &mut Player<M::State>) -> Result<(), Flaw> {
        self.step(player, &self.input(player), DT)
    }

    pub fn play_for(&mut self, player: &mut Player<M::State>, frames: u32) -> Result<(), Flaw> {
        (0..frames).try_for_each(|_| self.play(player))
    }
}
