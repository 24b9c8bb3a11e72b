//! Takes up what a script has done to the node.

use super::written::{Edit, Written};
use super::{ClamberCharacter, Outcome};
use crate::convert::ToCore;
use crate::world::GodotWorld;
use clamber::{Character, CharacterConfig, FigureRig, Mode, Vec3};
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
            routes.bind_mut().serve(rig);
        }
    }

    /// A copy of the core's character, with the node's settings.
    pub(super) fn configured(&mut self) -> Outcome<Character> {
        let (config, node) = (self.config(), self.base().instance_id());
        let mut core = self.core.map_or_else(|| Character::new(CharacterConfig::DEFAULT, Vec3::ZERO), Ok)?;
        let taken = if core.config() == config { Ok(()) } else { core.set_config(config) };
        self.complaints[0].note(node, taken);
        Ok(core)
    }

    /// The core's character, after it has taken up any change in the node's settings, up direction, transform and velocity.
    pub(super) fn follow_node(&mut self, world: &GodotWorld) -> Outcome<&mut Character> {
        let mut core = self.configured()?;
        let (up, velocity) = (self.base().get_up_direction(), self.base().get_velocity());
        if up != self.written_up {
            core.set_up(up.core())?;
            (self.core, self.written_up) = (self.core.and(Some(core)), up);
        }
        let now = Written::of(&self.base());
        let edit = self.written.filter(|_| self.core.is_some()).map_or(Edit::Moved, |before| now.edit_since(&before));
        if core.output().mode == Mode::Host {
            return Ok(self.core.insert(core));
        }
        if velocity != self.written_velocity {
            (self.wanted_velocity, self.written_velocity) = (Some(velocity), velocity);
        }
        match edit {
            Edit::None => {}
            // One that looks straight up has no heading to take.
            Edit::Turned(forward) => self.is_turned_by_script |= core.set_heading(forward).is_ok(),
            Edit::Moved => self.teleport(&mut core, world)?,
        }
        self.written = Some(Written::of(&self.base()));
        Ok(self.core.insert(core))
    }

    fn teleport(&mut self, core: &mut Character, world: &GodotWorld) -> Outcome {
        let root = self.base().get_global_transform().core();
        match core.teleport(world, root.position, root.rotation * Vec3::NEG_Z) {
            Ok(output) => {
                self.habits.note_teleport();
                self.show_afresh(output);
                self.base_mut().reset_physics_interpolation();
                Ok(())
            }
            Err(error) => {
                self.core.into_iter().for_each(|core| self.show(core.output()));
                Err(format!("`position` is refused: {error}").into())
            }
        }
    }

    pub(super) fn enter_tree(&mut self) {
        let parent = self.base().get_parent_node_3d().filter(|_| !self.base().is_set_as_top_level());
        let parent = parent.map_or(Transform3D::IDENTITY, |parent| parent.get_global_transform());
        self.written.iter_mut().for_each(|written| written.enter(parent));
        if self.core.is_none() {
            self.show_standing_capsule();
        }
    }

    pub(super) fn exit_tree(&mut self) {
        let now = Written::of(&self.base());
        self.written.iter_mut().for_each(|written| written.leave(&now));
    }
}
