//! Saves, packets and remote puppets.

use super::buttons::Presses;
use super::{ClamberCharacter, Outcome, performance};
use crate::convert::{ToCore, ToEngine};
use clamber::moves::scripted::ScriptState;
use clamber::packet::Pack;
use clamber::stored::Load;
use clamber::{CharacterInput, CharacterState, FigureInput, Pose};
use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

/// The furthest that a puppet is behind its last packet, in seconds.
const MAX_DELAY: f32 = 0.25;
/// The share of an unfinished glide's time that the next one keeps. Some evens out jitter, and all would let the delay grow.
const KEPT_DELAY: f32 = 0.5;
/// A puppet that is this much further from its packet than twice its speed explains has been teleported, in metres.
const TELEPORT: f32 = 2.0;

/// What comes before a state in its packet: its tick, where the game has put it if it is suspended, the clip that it plays, and the
/// state of a scripted move.
type Heading = (u32, Option<Pose>, performance::Packed, Option<ScriptState>);
/// What follows a state and its wall stick in a save: a heading, the buttons' levels and presses, and a script's `velocity`.
type Extras = (Heading, [[bool; 3]; 2], Option<[f32; 3]>);

/// A puppet's way from where it was drawn to its last packet.
#[derive(Clone, Copy, Debug)]
pub struct Glide {
    from: FigureInput,
    duration: f32,
    left: f32,
}

#[godot_api(secondary)]
impl ClamberCharacter {
    /// Its state, for a saved game or a rollback. It opens in a later run, on the same level.
    #[func]
    fn save_state(&mut self) -> PackedByteArray {
        if self.base().is_inside_tree() && !self.is_puppet {
            let result = self.with_world(|this, world| this.follow_node(world).map(drop));
            self.report(result);
        }
        let buttons = [[self.jump, self.jump_away, self.let_go], self.presses.waiting()];
        let velocity = self.wanted_velocity.map(|velocity| velocity.to_array());
        let extras: Extras = (self.heading(), buttons, velocity);
        let saved = self.core.map(|core| (core.state(), self.wall_stick, extras));
        saved.and_then(|saved| postcard::to_allocvec(&saved).ok()).unwrap_or_default().into()
    }

    /// Goes back to what [method save_state] gave. If that is refused, the log says why, and the answer is false. Steps that are then
    /// played again in the same frame emit no signals.
    #[func]
    fn load_state(&mut self, state: PackedByteArray) -> bool {
        let read = || -> Outcome<_> {
            let mut bytes = postcard::Deserializer::from_bytes(state.as_slice());
            let state = CharacterState::load(&mut bytes)?;
            let (wall_stick, rest) = postcard::take_from_bytes(bytes.finalize()?)?;
            // A save of 0.2 ends here.
            let unsaved: Extras = ((self.timeline.tick, None, None, None), [[false; 3]; 2], None);
            Ok((state, wall_stick, if rest.is_empty() { unsaved } else { postcard::from_bytes(rest)? }))
        };
        let read = read().map_err(|error| format!("`state` is refused: {error}").into());
        let result = read.and_then(|(state, wall_stick, (heading, [levels, presses], velocity))| {
            self.go_back_to(state, heading, velocity.map(Vector3::from_array))?;
            [self.jump, self.jump_away, self.let_go] = levels;
            (self.wall_stick, self.presses) = (wall_stick, Presses::of(presses));
            Ok(())
        });
        self.report(result)
    }

    /// Goes back to a server's [member packet], for a client that then plays its later inputs again. If it is refused, the log says
    /// why, and the answer is false.
    #[func]
    fn load_packet(&mut self, packet: PackedByteArray) -> bool {
        let result = unpack("packet", &packet).and_then(|(heading, state)| self.go_back_to(state, heading, None));
        self.report(result)
    }

    /// The stick and the buttons for the next step, as a packet for [method play_input]. It uses up the presses.
    #[func]
    fn take_input(&mut self) -> PackedByteArray {
        let result = self.with_world(|this, world| {
            let core = *this.follow_node(world)?;
            pack(&this.timeline.tick.saturating_add(1), &this.own_input(&core)?)
        });
        let node = self.base().instance_id();
        self.complaints[2].note(node, result).unwrap_or_default()
    }

    /// Steps by `delta` seconds with a packet from [method take_input], unless its state has that input already. Pushes and
    /// [member permissions] are this node's own, so a client can't send them. The answer is whether it stepped.
    #[func]
    fn play_input(&mut self, input: PackedByteArray, delta: f32) -> bool {
        let (node, read) = (self.base().instance_id(), unpack::<u32, CharacterInput>("input", &input));
        let Some((tick, input)) = self.complaints[2].note(node, read).filter(|(tick, _)| *tick > self.timeline.tick)
        else {
            return false;
        };
        let before = std::mem::replace(&mut self.timeline.tick, tick - 1);
        let has_stepped = self.play(Some(input), delta) && delta > 0.0;
        if !has_stepped {
            self.timeline.tick = before;
        }
        has_stepped
    }
}

impl ClamberCharacter {
    pub(super) fn heading(&self) -> Heading {
        let is_placed = self.is_suspended() && self.base().is_inside_tree();
        let suspended_at = is_placed.then(|| self.base().get_global_transform().core());
        (self.timeline.tick, suspended_at, self.performance.packed(), self.move_state.map(|(_, state)| state))
    }

    pub(super) fn is_owned_over_network(&self) -> bool {
        let peer = self.base().get_multiplayer().and_then(|multiplayer| multiplayer.get_multiplayer_peer());
        let peer = peer.filter(|peer| !peer.is_class("OfflineMultiplayerPeer"));
        peer.is_some_and(|peer| peer.get_connection_status() == ConnectionStatus::CONNECTED)
            && self.base().is_multiplayer_authority()
    }

    fn go_back_to(
        &mut self,
        state: CharacterState,
        (tick, suspended_at, one_shot, move_state): Heading,
        velocity: Option<Vector3>,
    ) -> Outcome {
        if !self.base().is_inside_tree() {
            return Err("it must be in the tree to load a state".into());
        }
        if self.is_in_a_script {
            return Err("a move's script may not load a state, while its character steps".into());
        }
        let mut core = self.configured()?;
        self.performance.unpack(one_shot)?;
        core.set_state(state);
        self.move_state = move_state.map(|state| (None, state));
        self.timeline.rewind(tick);
        (self.core, self.wanted_velocity, self.glide) = (Some(core), velocity, None);
        self.target = None;
        self.show_up(core.up());
        self.show_afresh(core.output());
        suspended_at.into_iter().for_each(|root| self.put_at(root.engine()));
        Ok(())
    }

    pub(super) fn follow_packet(&mut self, packet: &PackedByteArray) -> Outcome {
        let ((tick, suspended_at, one_shot, move_state), state): (Heading, _) = unpack("packet", packet)?;
        let mut core = self.configured()?;
        if self.is_puppet && suspended_at.is_none() && core.state() == state && tick == self.timeline.tick {
            return Ok(());
        }
        self.performance.unpack(one_shot)?;
        core.set_state(state);
        self.move_state = move_state.map(|state| (None, state));
        let gap = tick.saturating_sub(self.timeline.tick) as f32 * self.base().get_physics_process_delta_time() as f32;
        let duration = (gap + self.glide.map_or(0.0, |glide| KEPT_DELAY * glide.left)).min(MAX_DELAY);
        // It is drawn behind its packets, but what carries it is not.
        let mut ahead = core;
        ahead.shift_origin(core.output().body.carried_velocity * duration)?;
        let mut to = ahead.output().figure_input().with_one_shot(self.performance.one_shot);
        to.root = suspended_at.unwrap_or(to.root);
        let is_near = |from: &FigureInput| {
            from.root.position.distance(to.root.position)
                < TELEPORT + 2.0 * duration * from.velocity.length().max(to.velocity.length())
        };
        self.glide =
            self.steps.map(|[_, now]| now).filter(is_near).map(|from| Glide { from, duration, left: duration });
        (self.core, self.timeline.tick, self.wanted_velocity) = (Some(core), tick, None);
        (self.target, self.is_puppet) = (Some(to), true);
        self.show_up(core.up());
        if self.glide.is_none() {
            (self.steps, self.placements) = (None, self.placements.wrapping_add(1));
            self.show_as(core.output(), to);
            self.base_mut().reset_physics_interpolation();
        }
        Ok(())
    }

    pub(super) fn glide(&mut self, delta: f32) {
        let Some(output) = self.core.map(|core| core.output()) else { return };
        let mut figure = self.target.unwrap_or_else(|| output.figure_input());
        if let Some(glide) = &mut self.glide {
            glide.left = (glide.left - delta.max(0.0)).max(0.0);
            if glide.left > 0.0 {
                figure = figure.interpolated(&glide.from, 1.0 - glide.left / glide.duration);
            }
        }
        self.performance.one_shot = figure.one_shot;
        self.show_as(output, figure);
        self.announce(&output);
    }
}

/// A heading, and then one of the core's packets.
pub(super) fn pack<T: Pack>(heading: &impl Serialize, value: &T) -> Outcome<PackedByteArray> {
    let mut bytes = postcard::to_allocvec(heading)?;
    bytes.extend(value.pack(&mut vec![0; T::MAX_PACKED])?);
    Ok(bytes.into())
}

fn unpack<H: DeserializeOwned, T: Pack>(name: &str, bytes: &PackedByteArray) -> Outcome<(H, T)> {
    let read = || -> Outcome<_> {
        let (heading, mut rest) = postcard::take_from_bytes(bytes.as_slice())?;
        Ok((heading, T::unpack(&mut rest)?))
    };
    read().map_err(|error| format!("`{name}` is refused: {error}").into())
}
