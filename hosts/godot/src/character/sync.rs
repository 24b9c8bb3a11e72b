//! Applies a script's edits of the node to the core's character.

use super::ClamberCharacter;
use super::snapshot::{Edit, NodeSnapshot};
use crate::convert::ToCore;
use crate::log::{Outcome, muted};
use crate::world::{GodotWorld, node_of, register_character};
use clamber::{Character, CharacterConfig, CharacterOutput, FigureRig, Mode, Vec3};
use godot::prelude::*;

impl ClamberCharacter {
    pub(super) fn config(&self) -> CharacterConfig {
        let config = self.settings.as_ref().map(|settings| settings.bind().character).unwrap_or_default();
        self.rig.map_or(config, |rig| config.with_climb(rig.fit(config.climb, config.body.capsule.height)))
    }

    /// Fits the climber's sizes, and its routes, to a figure.
    pub fn fit(&mut self, rig: Option<FigureRig>) {
        self.rig = rig;
        if let Some((mut routes, rig)) = self.routes_node.get().zip(rig) {
            routes.bind_mut().register_rig(rig);
        }
    }

    /// A copy of the core's character, with the node's settings.
    pub(super) fn configured_core(&mut self) -> Outcome<Character> {
        let (config, node) = (self.config(), self.base().instance_id());
        let mut core = self.core.map_or_else(|| Character::new(CharacterConfig::DEFAULT, Vec3::ZERO), Ok)?;
        let taken = if core.config() == config { Ok(()) } else { core.set_config(config) };
        self.settings_errors.log_once(node, taken);
        Ok(core)
    }

    /// The core's character, updated with any change in the node's settings, up direction, transform and velocity.
    pub(super) fn sync_from_node(&mut self, world: &GodotWorld) -> Outcome<&mut Character> {
        let mut core = self.configured_core()?;
        let (up, velocity) = (self.base().get_up_direction(), self.base().get_velocity());
        if up != self.written_up {
            core.set_up(up.core())?;
            (self.core, self.written_up) = (self.core.and(Some(core)), up);
        }
        if core.output().mode == Mode::Host {
            return Ok(self.core.insert(core));
        }
        let node = self.base().clone();
        let edit = self.snapshot.as_mut().filter(|_| self.core.is_some()).map_or(Edit::Moved, |it| it.edit(&node));
        if velocity != self.written_velocity {
            (self.pending_velocity, self.written_velocity) = (Some(velocity), velocity);
        }
        match edit {
            Edit::None => {}
            // This fails for a node that looks straight up, which has no heading.
            Edit::Turned(forward) => {
                self.is_turned_by_script |= core.set_heading(forward).is_ok();
                self.check_first_person();
            }
            Edit::Moved => self.teleport(&mut core, world)?,
        }
        self.take_snapshot();
        Ok(self.core.insert(core))
    }

    pub(super) fn take_snapshot(&mut self) {
        let displacements = self.snapshot.as_ref().map(|snapshot| snapshot.displacements).unwrap_or_default();
        self.snapshot = Some(NodeSnapshot::of(&self.base(), muted(|| node_of(self.surface_id()?)), displacements));
    }

    fn teleport(&mut self, core: &mut Character, world: &GodotWorld) -> Outcome {
        let root = self.base().get_global_transform().core();
        let CharacterOutput { body, mode, .. } = core.output();
        // Like any Godot body it keeps its velocity, less that of the surface that carried it.
        let velocity = if mode == Mode::Air { body.velocity } else { body.velocity - body.carried_velocity };
        let placed = core.teleport(world, root.position, root.rotation * Vec3::NEG_Z).and_then(|rested| {
            let (body, rise) = (rested.body, velocity.dot(rested.body.up));
            let is_grounded = body.grounded && (mode != Mode::Air || rise <= 0.0);
            let kept = if is_grounded { velocity - body.up * rise } else { velocity };
            let moving = body.with_velocity(body.velocity + kept).with_grounded(is_grounded);
            if velocity == Vec3::ZERO { Ok(rested) } else { core.place(world, moving) }
        });
        match placed {
            Ok(output) => {
                self.warning_log.record_teleport();
                self.teleports = self.teleports.wrapping_add(1);
                self.snap_to_output(output);
                self.base_mut().reset_physics_interpolation();
                Ok(())
            }
            Err(error) => {
                self.core.into_iter().for_each(|core| self.apply_output(core.output()));
                Err(format!("`position` is refused: {error}").into())
            }
        }
    }

    pub(super) fn enter_tree(&mut self) {
        let parent = self.base().get_parent_node_3d().filter(|_| !self.base().is_set_as_top_level());
        let parent = parent.map_or(Transform3D::IDENTITY, |parent| parent.get_global_transform());
        self.snapshot.iter_mut().for_each(|snapshot| snapshot.enter(parent));
        if self.core.is_none() {
            self.apply_standing_capsule();
        }
    }

    pub(super) fn exit_tree(&mut self) {
        let node = self.base().clone();
        self.snapshot.iter_mut().for_each(|snapshot| snapshot.leave(&node));
        register_character(node.instance_id(), None);
    }
}
