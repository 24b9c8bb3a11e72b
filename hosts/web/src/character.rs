//! The character. `js/character.ts` is the other end.

use crate::animations::SharedSet;
use crate::config::RawConfig;
use crate::error::{Outcome, attempt, succeeds};
use crate::message::{messages, receive, schema, send};
use crate::moves::{ScriptedMove, read_behavior};
use crate::tape::{Tape, id_of};
use crate::world::{QueryContext, RawWorld};
use clamber::moves::scripted::ScriptState;
use clamber::moves::{AnyMove, CustomMove};
use clamber::stored::Load;
use clamber::{Behavior, BehaviorTable, BodyContact, BodyContacts};
use clamber::{Character, CharacterConfig, CharacterInput, CharacterOutput, CharacterState, Drive, Event, Events};
use clamber::{FigureRig, OneShot, Pose, SpatialQuery, Vec2, Vec3, WallStick};
use clamber_web_wire as wire;
use wasm_bindgen::prelude::*;

messages! {
    #[derive(Default)]
    struct UpdateCall {
        dt: f32,
        // `jump`, `jump_away` and `let_go` are held states here. `update` detects the presses.
        input: CharacterInput,
        has_clip_progress: bool,
        clip_progress: f32,
    }

    #[derive(Default)]
    struct SteerCall {
        stick: Vec2,
        camera_forward: Vec3,
    }

    #[derive(Default)]
    struct SteerResult {
        movement: Vec3,
        wall_movement: Vec2,
        look: Vec3,
    }

    #[derive(Default)]
    struct TeleportCall {
        feet: Vec3,
        // Zero keeps the current heading.
        facing: Vec3,
    }

    #[derive(Default)]
    struct ResumeCall {
        root: Pose,
        velocity: Vec3,
    }
}

#[wasm_bindgen]
pub fn character_schema() -> Option<String> {
    let mut output = attempt(|| Ok(Character::new(CharacterConfig::DEFAULT, Vec3::ZERO)?.output()))?;
    Some(schema(
        &mut [
            &mut UpdateCall::default(),
            &mut SteerCall::default(),
            &mut TeleportCall::default(),
            &mut ResumeCall::default(),
        ],
        &mut [&mut output, &mut SteerResult::default(), &mut Event::Jumped, &mut BodyContact::default()],
    ))
}

#[wasm_bindgen]
#[derive(Debug)]
pub struct RawCharacter {
    pub(crate) core: Character,
    pub(crate) last_output: CharacterOutput,
    /// From the last update. Copied, as an event handler that turns or teleports the character replaces `last_output`.
    events: Events,
    contacts: BodyContacts,
    pub(crate) query_context: QueryContext,
    wall_stick: WallStick,
    /// Whether jump, jump away and let go were down in the last update.
    held: [bool; 3],
    /// The clip that a figure plays. It lives here because its root motion moves the body, and it is saved with that.
    pub(crate) one_shot: OneShot,
    /// That figure's animation set and rig.
    pub(crate) animations: Option<(SharedSet, FigureRig)>,
    /// The one-shot clip that ended in the last update.
    finished: Option<u32>,
    custom: CustomMoves,
    /// Incremented by `set_config`, so that a navigator knows when to refresh its copy.
    pub config_revision: u32,
}

#[derive(Debug, Default)]
struct CustomMoves {
    moves: Vec<CustomMove<ScriptedMove>>,
    /// The running move's state. It is stored apart, so that a save can be loaded before the moves are set.
    state: Option<ScriptState>,
    behaviors: Vec<Behavior>,
    /// Staging for `add_behavior`, until `set_behaviors` validates and commits it.
    next_behaviors: Vec<Behavior>,
}

#[wasm_bindgen]
impl RawCharacter {
    /// Tape in: the position of the soles.
    pub fn create(config: &RawConfig) -> Option<Self> {
        let core = attempt(|| Ok(Character::new(config.character, Tape::default().vector())?))?;
        let last_output = core.output();
        let (events, contacts, query_context, wall_stick, held, one_shot, animations, finished, custom) =
            Default::default();
        let config_revision = 0;
        let mut new = Self {
            core,
            last_output,
            events,
            contacts,
            query_context,
            wall_stick,
            held,
            one_shot,
            animations,
            finished,
            custom,
            config_revision,
        };
        new.publish(last_output);
        Some(new)
    }

    pub fn config(&self) -> RawConfig {
        RawConfig { character: self.core.config(), ..RawConfig::default() }
    }

    pub fn set_config(&mut self, config: &RawConfig) -> bool {
        self.config_revision = self.config_revision.wrapping_add(1);
        succeeds(|| Ok(self.core.set_config(config.character)?))
    }

    /// For the planner's module.
    pub fn config_bytes(&self) -> Vec<u8> {
        wire::character::write_config(&self.core.config())
    }

    /// Runs a world query for the planner's module, ignoring this character's own collider.
    pub fn relay(&self, world: &RawWorld, question: &[u8]) -> Vec<u8> {
        let response =
            world.transact(&self.query_context, false, &mut (), |(), world| Ok(wire::queries::serve(world, question)));
        response.ok().flatten().unwrap_or_default()
    }

    /// `keeps_running` means that the running move has the same index in the new list, and so keeps its state.
    pub fn set_moves(&mut self, count: u32, keeps_running: bool) {
        self.custom.moves = (0..count).map(|index| CustomMove::new(ScriptedMove(index))).collect();
        (self.custom.state, self.query_context.has_scripted_moves) =
            (self.custom.state.filter(|_| keeps_running), count > 0);
    }

    /// Tape in: the behaviour to stage at this index.
    pub fn add_behavior(&mut self, index: usize) {
        self.custom.next_behaviors.truncate(index);
        self.custom.next_behaviors.push(read_behavior(&mut Tape::default()));
    }

    pub fn set_behaviors(&mut self, count: usize) -> bool {
        self.custom.next_behaviors.truncate(count);
        succeeds(|| {
            Ok(BehaviorTable::new(&self.custom.next_behaviors)
                .map(|it| self.custom.behaviors = it.as_slice().into())?)
        })
    }

    pub fn steer(&mut self) -> bool {
        succeeds(|| {
            let SteerCall { stick, camera_forward } = receive()?;
            let input = self.wall_stick.steer(stick, camera_forward, &self.core)?;
            send(SteerResult { movement: input.movement, wall_movement: input.wall_movement, look: camera_forward });
            Ok(())
        })
    }

    /// `piloted` is a navigator's input, which replaces the sticks and the buttons.
    pub fn update(&mut self, world: &RawWorld, is_probed: bool, piloted: Option<Vec<u8>>) -> bool {
        succeeds(|| {
            let UpdateCall { dt, mut input, has_clip_progress, clip_progress } = receive()?;
            let held = [input.jump, input.jump_away, input.let_go];
            [input.jump, input.jump_away, input.let_go] = [0, 1, 2].map(|button| held[button] && !self.held[button]);
            input.jump_held = held[0];
            input = piloted.map_or(Ok(input), |bytes| wire::character::read_input(&bytes, input))?;
            input.drive = if has_clip_progress { Drive::Progress(clip_progress) } else { Drive::Time };
            let (mut one_shot, last) = (self.one_shot, &self.last_output);
            let played =
                self.animations.as_ref().map(|(set, rig)| one_shot.update(&set.get(), rig, &last.root, last.mode, dt));
            let played = played.transpose()?.unwrap_or_default();
            let input = input.with_one_shot(played);
            let CustomMoves { moves, state, behaviors, .. } = &mut self.custom;
            let running = self.last_output.climb.custom;
            moves.iter_mut().enumerate().for_each(|(at, it)| it.set_state(state.filter(|_| running == Some(at))));
            let mut dyn_moves: Vec<&mut dyn AnyMove> = moves.iter_mut().map(|it| it as _).collect();
            let output = world.transact(&self.query_context, is_probed, &mut self.core, |core, world| {
                Ok(core.update_with_moves(world, &BehaviorTable::new(behaviors)?, &mut dyn_moves, &input, dt)?)
            })?;
            *state = output.climb.custom.and_then(|at| moves.get(at)?.state());
            (self.one_shot, self.finished) = (one_shot, played.finished);
            // A paused update (dt = 0) must not consume a press.
            self.held = if dt > 0.0 { held } else { self.held };
            (self.events, self.contacts) = (output.events, output.contacts);
            self.publish(output);
            Ok(())
        })
    }

    pub fn teleport(&mut self, world: &RawWorld) -> bool {
        let heading = self.last_output.turn.forward;
        self.place(world, |core, world| {
            let TeleportCall { feet, facing } = receive()?;
            Ok(core.teleport(world, feet, if facing == Vec3::ZERO { heading } else { facing })?)
        })
    }

    pub fn suspend(&mut self) {
        self.core.suspend();
        self.publish(self.core.output());
    }

    pub fn resume(&mut self, world: &RawWorld) -> bool {
        self.place(world, |core, world| {
            let ResumeCall { root, velocity } = receive()?;
            Ok(core.resume(world, root, velocity)?)
        })
    }

    pub fn follow(&mut self) -> bool {
        succeeds(|| {
            let ResumeCall { root, velocity } = receive()?;
            Ok(self.core.follow(root, velocity).map(|output| self.publish(output))?)
        })
    }

    pub fn join(&mut self, world: &mut RawWorld, surface: f64) -> Option<f64> {
        world.add_character(&self.core, surface).inspect(|&own| self.query_context.own_collider = Some(id_of(own)))
    }

    pub fn leave(&mut self) {
        self.query_context.own_collider = None;
    }

    /// Tape in: `dt`.
    pub fn move_collider(&self, world: &mut RawWorld) -> bool {
        succeeds(|| {
            self.query_context
                .own_collider
                .map_or(Ok(()), |own| world.move_character(own, &self.core, Tape::default().number()))
        })
    }

    /// Tape in: the direction to face.
    pub fn set_heading(&mut self) -> bool {
        succeeds(|| {
            self.core.set_heading(Tape::default().vector())?;
            self.publish(self.core.output());
            Ok(())
        })
    }

    /// Tape in: the direction opposite to gravity.
    pub fn set_up(&mut self) -> bool {
        succeeds(|| Ok(self.core.set_up(Tape::default().vector())?))
    }

    pub fn set_stamina(&mut self, stamina: f32) -> bool {
        succeeds(|| Ok(self.core.set_stamina(stamina)?))
    }

    pub fn save(&self) -> Option<Vec<u8>> {
        let extras = (self.one_shot.clip.map(|_| self.one_shot), self.custom.state);
        let saved = (self.core.state(), self.wall_stick, self.held, extras);
        attempt(|| Ok(postcard::to_allocvec(&saved).map_err(save_error)?))
    }

    pub fn load(&mut self, bytes: &[u8]) -> bool {
        succeeds(|| {
            let mut bytes = postcard::Deserializer::from_bytes(bytes);
            let state = CharacterState::load(&mut bytes).map_err(save_error)?;
            let (buttons, rest) = bytes.finalize().and_then(postcard::take_from_bytes).map_err(save_error)?;
            // A save of 0.2 ends here.
            let (one_shot, move_state): (Option<OneShot>, _) =
                if rest.is_empty() { (None, None) } else { postcard::from_bytes(rest).map_err(save_error)? };
            ((self.wall_stick, self.held), self.one_shot) = (buttons, one_shot.unwrap_or_default());
            self.core.set_state(state);
            self.custom.state = move_state;
            self.publish(self.core.output());
            Ok(())
        })
    }

    /// The index of the clip that is playing, or -1.
    pub fn playing(&self) -> i32 {
        self.one_shot.clip.map_or(-1, |clip| clip as i32)
    }

    /// The index of the clip that ended in the last update, or -1.
    pub fn finished(&self) -> i32 {
        self.finished.map_or(-1, |clip| clip as i32)
    }

    pub fn play(&mut self, name: &str, upper_body: bool, looping: bool, speed: f32) -> bool {
        succeeds(|| {
            let (set, _) =
                self.animations.as_ref().ok_or("`animations` must be given to a figure before it plays a clip")?;
            let started =
                OneShot::new(&set.get(), name)?.with_upper_body(upper_body).with_looping(looping).with_speed(speed);
            Ok(started.validate().map(|()| self.one_shot = started)?)
        })
    }

    pub fn stop_playing(&mut self) {
        self.one_shot = OneShot::DEFAULT;
    }

    /// Tape out: one of the last update's contacts. Returns false if `index` is out of range.
    pub fn contact(&self, index: usize) -> bool {
        self.contacts.get(index).copied().map(send).is_some()
    }

    /// Tape out: one of the last update's events. Returns false if `index` is out of range.
    pub fn event(&self, index: usize) -> bool {
        self.events.get(index).copied().map(send).is_some()
    }
}

impl RawCharacter {
    pub(crate) fn forward_axis(&self) -> Vec3 {
        self.core.config().body.axes.forward()
    }

    fn place(
        &mut self,
        world: &RawWorld,
        work: impl FnOnce(&mut Character, &dyn SpatialQuery) -> Outcome<CharacterOutput>,
    ) -> bool {
        succeeds(|| {
            let output = world.transact(&self.query_context, false, &mut self.core, work)?;
            // Otherwise a held stick would keep its mapping from the previous wall.
            self.wall_stick = WallStick::default();
            self.publish(output);
            Ok(())
        })
    }

    fn publish(&mut self, output: CharacterOutput) {
        self.last_output = output;
        send(output);
    }
}

fn save_error(error: impl std::fmt::Display) -> String {
    format!("`bytes` must be a character's save: {error}")
}
