//! Turns the node's properties into an update of the core's character.

use super::ClamberCharacter;
use super::buttons::Presses;
use crate::convert::ToCore;
use crate::log::{Outcome, log_error};
use crate::world::{Filter, GodotWorld, Space, push_bodies, report_stray_marks};
use clamber::{Character, CharacterInput, CharacterOutput, Drive, Event, Facing, Mode, Permissions, Quat, Vec2, Vec3};
use godot::prelude::*;
use std::mem::{replace, take};

/// Within this sine of vertical, a camera's forward has no heading, so the stick uses the top or bottom of its screen.
const VERTICAL_SINE: f32 = 0.01;
/// A script's `velocity` counts as braking if it removes more than this fraction of the horizontal speed.
const BRAKING_FRACTION: f32 = 0.1;

impl ClamberCharacter {
    pub(super) fn with_world<T>(&mut self, work: impl FnOnce(&mut Self, &GodotWorld) -> Outcome<T>) -> Outcome<T> {
        if self.is_updating {
            return Err("a move's script may only read its character, while that steps".into());
        }
        let (space, broad_phase) = (Space::of(&self.base())?, self.broad_phase.get_or_insert_default().clone());
        let filter = Filter::of(self.base().clone().upcast());
        work(self, &GodotWorld::new(&broad_phase, space, filter, false))
    }

    pub(super) fn report(&self, result: Outcome) -> bool {
        result.inspect_err(|error| log_error(self.base().instance_id(), error)).is_ok()
    }

    pub(super) fn step_by_itself(&mut self) {
        let delta = self.base().get_physics_process_delta_time() as f32;
        // A sub-thread group can't read the physics space, so defer to the main thread.
        if !godot::init::is_main_thread() {
            self.base_mut().call_deferred("_step_by_itself", &[]);
        // Skip the first step: CSG gets its collision a step late, and a character on it would fall and land.
        } else if replace(&mut self.has_skipped_first_step, true) {
            self.timeline.end_replay();
            self.play(None, delta);
        } else if self.base().is_inside_tree() {
            report_stray_marks(self.base().clone().upcast());
            // A `MultiplayerSpawner` gives the first packet to the owner too, which must not become a puppet.
            self.is_puppet &= !self.is_owned_over_network();
        }
    }

    /// One step, with the input `sent` in a packet or else the node's own. Returns false on an error.
    pub(super) fn play(&mut self, sent: Option<CharacterInput>, delta: f32) -> bool {
        if self.is_puppet {
            self.step_puppet(delta);
            return true;
        }
        self.target = None;
        let finished = self.playback.finished;
        let node = self.base().instance_id();
        let result = self.with_world(|this, world| {
            this.advance(world, sent, delta).map(|output| (output, world.pushes(&output.contacts)))
        });
        let Some((output, pushes)) = self.step_errors.log_once(node, result) else { return false };
        let is_replay = delta > 0.0 && self.timeline.advance();
        self.apply_output(output);
        if is_replay {
            self.playback.finished = finished;
        } else {
            let mass = self.core.as_ref().map_or(0.0, |core| core.config().body.mass);
            push_bodies(&self.base().clone().upcast(), mass, &pushes);
            if output.mode != Mode::Host {
                self.check_misuse();
            }
            self.emit_signals(&output);
        }
        true
    }

    fn advance(&mut self, world: &GodotWorld, sent: Option<CharacterInput>, delta: f32) -> Outcome<CharacterOutput> {
        let mut core = *self.sync_from_node(world)?;
        // While paused, presses and impulses stay pending.
        if delta == 0.0 {
            self.presses = Presses::of(self.presses.waiting());
            return Ok(core.output());
        }
        if self.is_suspended() {
            // A game may hide it by a scale of zero, which leaves no rotation to follow.
            _ = core.follow_over(self.base().get_global_transform().core(), delta);
        }
        let own = sent.map_or_else(|| self.own_input(&core), Ok);
        let (impulse, displacement) = (take(&mut self.impulse).core(), take(&mut self.displacement).core());
        let script_impulse = match self.pending_velocity.take() {
            Some(wanted) if !wanted.is_finite() => {
                self.apply_output(core.output());
                return Err(format!("`velocity` is {wanted}, but must be finite").into());
            }
            Some(wanted) => impulse_to(wanted.core(), &mut core, world)?,
            None => Vec3::ZERO,
        };
        let input = match self.piloted_input(world, &core, delta)? {
            Some(piloted) => {
                own.map_or(piloted, |own| piloted.with_triggers(own.triggers).with_stop_behavior(own.stop_behavior))
            }
            None => own?.with_permissions(self.permitted()),
        };
        let drive = if self.clip_progress < 0.0 { Drive::Time } else { Drive::Progress(self.clip_progress) };
        let input = input.with_impulse(impulse + script_impulse).with_displacement(displacement);
        let input = input.with_added_velocity(self.added_velocity.core());
        let input = self.playback.drive(input, &core, delta)?;
        let input = input.with_force(self.force.core()).with_drive(drive);
        let output = self.update_with_custom_moves(&mut core, world, &input, delta)?;
        let is_hit = impulse != Vec3::ZERO || output.events.iter().any(|event| matches!(event, Event::Hit { .. }));
        self.is_driven_by_velocity = !is_hit && (self.is_driven_by_velocity || script_impulse != Vec3::ZERO);
        self.core = Some(core);
        Ok(output)
    }

    fn permitted(&self) -> Permissions {
        let may = |bit: u32| self.permissions & bit != 0;
        Permissions::DEFAULT.with_climb(may(1)).with_hang(may(2)).with_mantle(may(4)).with_vault(may(8))
    }

    /// The camera that the stick is relative to.
    pub(super) fn view(&self) -> Option<Gd<Node3D>> {
        let camera = self.camera_node.get().filter(|camera| camera.is_inside_tree());
        camera.or_else(|| Some(self.base().get_viewport()?.get_camera_3d()?.upcast()))
    }

    /// The stick and the buttons. It uses up the presses.
    pub(super) fn own_input(&mut self, core: &Character) -> Outcome<CharacterInput> {
        let [jump, jump_away, let_go] = take(&mut self.presses).waiting();
        let view = self.view().map_or(Quat::IDENTITY, |camera| camera.get_global_transform().core().rotation);
        let (ahead, up) = (view * Vec3::NEG_Z, core.output().body.up);
        let look = if ahead.cross(up).length() < VERTICAL_SINE { view * Vec3::Y * -ahead.dot(up) } else { ahead };
        let mut input = self.wall_stick.steer([self.stick.x, -self.stick.y], look, core)?;
        if self.stick == Vector2::ZERO {
            (input.movement, input.wall_movement) =
                (self.movement.core(), Vec2::new(self.wall_movement.x, self.wall_movement.y));
        }
        let facing = Facing::ALL.get(self.facing as usize).ok_or("`facing` must be 0, 1 or 2")?;
        Ok(input
            .with_facing(*facing)
            .with_sprint(self.sprint)
            .with_crouch(self.crouch)
            .with_grab(self.grab)
            .with_request(self.request)
            .with_jump(jump)
            .with_jump_held(self.jump)
            .with_jump_away(jump_away)
            .with_let_go(let_go)
            .with_triggers(take(&mut self.triggers) as u64)
            .with_stop_behavior(take(&mut self.stop_behavior)))
    }
}

/// The impulse that gives `core` this velocity. A body that is to be slowed is stopped first, as steering would go on
/// turning the velocity that an impulse had only cancelled.
fn impulse_to(velocity: Vec3, core: &mut Character, world: &GodotWorld) -> Outcome<Vec3> {
    let CharacterOutput { body, mode, .. } = core.output();
    let horizontal = (body.velocity - body.carried_velocity).reject_from_normalized(body.up);
    if matches!(mode, Mode::Ground | Mode::Air)
        && (velocity - body.velocity).dot(horizontal) < -BRAKING_FRACTION * horizontal.length_squared()
    {
        core.place(world, body.with_velocity(body.velocity - horizontal))?;
    }
    Ok(velocity - core.output().body.velocity)
}
