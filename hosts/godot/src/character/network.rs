//! Saves, packets and remote puppets.

use super::ClamberCharacter;
use super::buttons::Presses;
use super::interpolation::Interpolation;
use super::packet::{Header, pack, unpack};
use crate::convert::{ToCore, ToEngine};
use crate::log::Outcome;
use crate::weak::Weak;
use clamber::stored::Load;
use clamber::{CharacterInput, CharacterState, FigureInput, Vec3};
use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::prelude::*;

/// A puppet snaps to a packet that is further away than this + 2 × speed × duration, in metres.
const SNAP_DISTANCE: f32 = 2.0;

/// What follows the state and the wall stick in a save: a header, the buttons' levels and presses, and a script's
/// `velocity`.
type Extras = (Header, [[bool; 3]; 2], Option<[f32; 3]>);

#[godot_api(secondary)]
impl ClamberCharacter {
    /// Its state, for a saved game or a rollback. It can be loaded in a later run, on the same level. A character
    /// that is limp is saved standing, where its ragdoll is.
    #[func]
    fn save_state(&mut self) -> PackedByteArray {
        if self.base().is_inside_tree() && !self.is_puppet {
            let result = self.with_world(|this, world| this.sync_from_node(world).map(drop));
            self.report(result);
        }
        let (mut core, mut header) = (self.core, self.header());
        // A ragdoll is in no save, so nothing would ever resume a body that was loaded limp.
        if let Some((core, root)) = core.as_mut().zip(header.1.take_if(|_| self.ragdoll.is_some())) {
            let hips = self.ragdoll.as_ref().and_then(Weak::get).filter(|hips| hips.is_inside_tree());
            let (soles, facing) =
                (hips.map_or(root.position, |it| it.get_global_position().core()), root.rotation * Vec3::NEG_Z);
            let result = self.with_world(|_, world| Ok(core.teleport(world, soles, facing).map(drop)?));
            self.report(result);
        }
        let buttons = [[self.jump, self.jump_away, self.let_go], self.presses.waiting()];
        let velocity = self.pending_velocity.map(|velocity| velocity.to_array());
        let extras: Extras = (header, buttons, velocity);
        let saved = core.map(|core| (core.state(), self.wall_stick, extras));
        saved.and_then(|saved| postcard::to_allocvec(&saved).ok()).unwrap_or_default().into()
    }

    /// Restores bytes from [method save_state]. If they are refused, it logs why and returns false. Steps that are then
    /// resimulated in the same frame emit no signals.
    #[func]
    fn load_state(&mut self, state: PackedByteArray) -> bool {
        let read = || -> Outcome<_> {
            let mut bytes = postcard::Deserializer::from_bytes(state.as_slice());
            let state = CharacterState::load(&mut bytes)?;
            let (wall_stick, rest) = postcard::take_from_bytes(bytes.finalize()?)?;
            // A save from version 0.2 has no extras.
            let default_extras: Extras = ((self.timeline.tick, None, None, None), [[false; 3]; 2], None);
            Ok((state, wall_stick, if rest.is_empty() { default_extras } else { postcard::from_bytes(rest)? }))
        };
        let read = read().map_err(|error| format!("`state` is refused: {error}").into());
        let result = read.and_then(|(state, wall_stick, (header, [levels, presses], velocity))| {
            self.restore(state, header, velocity.map(Vector3::from_array))?;
            [self.jump, self.jump_away, self.let_go] = levels;
            (self.wall_stick, self.presses) = (wall_stick, Presses::of(presses));
            Ok(())
        });
        self.report(result)
    }

    /// Rolls back to a server's [member packet], for a client that then replays its later inputs. If the packet is
    /// refused, it logs why and returns false.
    #[func]
    fn load_packet(&mut self, packet: PackedByteArray) -> bool {
        let result = unpack("packet", &packet).and_then(|(header, state)| self.restore(state, header, None));
        self.report(result)
    }

    /// The stick and the buttons for the next step, as a packet for [method play_input]. It uses up the presses.
    #[func]
    fn take_input(&mut self) -> PackedByteArray {
        let result = self.with_world(|this, world| {
            let core = *this.sync_from_node(world)?;
            pack(&this.timeline.tick.saturating_add(1), &this.own_input(&core)?)
        });
        let node = self.base().instance_id();
        self.input_packet_errors.log_once(node, result).unwrap_or_default()
    }

    /// Steps by `delta` seconds with a packet from [method take_input], unless its state already includes that input.
    /// Pushes and [member permissions] come from this node, so a client can't send them. Returns whether it stepped.
    #[func]
    fn play_input(&mut self, input: PackedByteArray, delta: f32) -> bool {
        let (node, read) = (self.base().instance_id(), unpack::<u32, CharacterInput>("input", &input));
        let Some((tick, input)) =
            self.input_packet_errors.log_once(node, read).filter(|(tick, _)| *tick > self.timeline.tick)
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
    pub(super) fn header(&self) -> Header {
        let is_placed = self.is_suspended() && self.base().is_inside_tree();
        let suspended_at = is_placed.then(|| self.base().get_global_transform().core());
        (self.timeline.tick, suspended_at, self.playback.packed(), self.move_state.map(|(_, state)| state))
    }

    pub(super) fn is_owned_over_network(&self) -> bool {
        let peer = self.base().get_multiplayer().and_then(|multiplayer| multiplayer.get_multiplayer_peer());
        let peer = peer.filter(|peer| !peer.is_class("OfflineMultiplayerPeer"));
        peer.is_some_and(|peer| peer.get_connection_status() == ConnectionStatus::CONNECTED)
            && self.base().is_multiplayer_authority()
    }

    fn restore(
        &mut self,
        state: CharacterState,
        (tick, suspended_at, one_shot, move_state): Header,
        velocity: Option<Vector3>,
    ) -> Outcome {
        if !self.base().is_inside_tree() {
            return Err("it must be in the tree to load a state".into());
        }
        if self.is_updating {
            return Err("a move's script may not load a state, while its character steps".into());
        }
        let mut core = self.configured_core()?;
        self.playback.unpack(one_shot)?;
        core.set_state(state);
        self.move_state = move_state.map(|state| (None, state));
        self.timeline.rewind(tick);
        (self.core, self.pending_velocity, self.interpolation) = (Some(core), velocity, None);
        self.target = None;
        self.apply_up(core.up());
        self.snap_to_output(core.output());
        suspended_at.into_iter().for_each(|root| self.set_root(root.engine()));
        Ok(())
    }

    pub(super) fn receive_packet(&mut self, packet: &PackedByteArray) -> Outcome {
        let ((tick, suspended_at, one_shot, move_state), state): (Header, _) = unpack("packet", packet)?;
        let mut core = self.configured_core()?;
        if self.is_puppet && suspended_at.is_none() && core.state() == state && tick == self.timeline.tick {
            return Ok(());
        }
        self.playback.unpack(one_shot)?;
        core.set_state(state);
        self.move_state = move_state.map(|state| (None, state));
        let gap = tick.saturating_sub(self.timeline.tick) as f32 * self.base().get_physics_process_delta_time() as f32;
        let duration = Interpolation::duration_after(self.interpolation, gap);
        // A puppet lags its packets, but the platform under it does not, so lead by the platform's motion.
        let mut ahead = core;
        ahead.shift_origin(core.output().body.carried_velocity * duration)?;
        let mut to = ahead.output().figure_input().with_one_shot(self.playback.one_shot);
        to.root = suspended_at.unwrap_or(to.root);
        let is_near = |from: &FigureInput| {
            from.root.position.distance(to.root.position)
                < SNAP_DISTANCE + 2.0 * duration * from.velocity.length().max(to.velocity.length())
        };
        self.interpolation =
            self.steps.map(|[_, now]| now).filter(is_near).map(|from| Interpolation::new(from, duration));
        (self.core, self.timeline.tick, self.pending_velocity) = (Some(core), tick, None);
        (self.target, self.is_puppet) = (Some(to), true);
        self.apply_up(core.up());
        if self.interpolation.is_none() {
            self.clear_steps();
            self.apply_output_at(core.output(), to);
            self.base_mut().reset_physics_interpolation();
        }
        Ok(())
    }

    pub(super) fn step_puppet(&mut self, delta: f32) {
        let Some(output) = self.core.map(|core| core.output()) else { return };
        let target = self.target.unwrap_or_else(|| output.figure_input());
        let figure = self.interpolation.as_mut().map_or(target, |interpolation| interpolation.advance(target, delta));
        self.playback.one_shot = figure.one_shot;
        self.apply_output_at(output, figure);
        self.emit_signals(&output);
    }
}
