//! Puts the core's output on the node, as properties and signals.

use super::ClamberCharacter;
use crate::convert::ToEngine;
use clamber::{Character, CharacterConfig, CharacterOutput, Event, Mode, Vec3};
use godot::prelude::*;

impl ClamberCharacter {
    pub(super) fn names(&self) -> [StringName; 3] {
        [self.mode.clone(), self.refusal.clone(), self.navigation.clone()]
    }

    /// Puts an output on the node.
    pub(super) fn show(&mut self, output: CharacterOutput) {
        let climb = &output.climb;
        self.steps = Some([self.steps.map_or(output, |[_, last]| last), output]);
        (self.mode, self.gait) = (output.mode.name().into(), output.gait.name().into());
        self.action = climb.action.map_or("", |action| action.name()).into();
        self.refusal = climb.refusal.map_or("", |refusal| refusal.name()).into();
        self.progress = climb.traversal.map_or(0.0, |traversal| traversal.progress);
        (self.speed, self.local_velocity, self.crouched) =
            (output.speed, output.local_velocity.engine(), output.crouched);
        self.wall_velocity = Vector2::new(climb.wall_velocity.x, climb.wall_velocity.y);
        (self.stamina, self.water_depth) = (climb.stamina, climb.water_depth);
        if output.mode != Mode::Host {
            self.base_mut().set_global_transform(output.root.engine());
            self.base_mut().set_velocity(output.body.velocity.engine());
            self.written = Some(self.base().get_transform());
            self.show_capsule(&output);
        }
    }

    pub(super) fn show_standing_capsule(&mut self) {
        let core =
            Character::new(self.config(), Vec3::ZERO).or_else(|_| Character::new(CharacterConfig::DEFAULT, Vec3::ZERO));
        core.iter().for_each(|core| self.show_capsule(&core.output()));
    }

    fn show_capsule(&mut self, output: &CharacterOutput) {
        let Some(mut capsule) = self.capsule.clone() else { return };
        // The shape tells its body of each change.
        let _reentrant = self.base_mut();
        capsule.follow(output);
    }

    pub(super) fn announce(&mut self, output: &CharacterOutput, [mode, refusal, navigation]: [StringName; 3]) {
        let now = self.names();
        for event in &output.events {
            let argument = match *event {
                Event::Landed { speed: number, .. }
                | Event::Pivoted { angle: number, .. }
                | Event::TurnedInPlace { angle: number, .. } => Some(number.to_variant()),
                Event::Began(action) => Some(StringName::from(action.name()).to_variant()),
                Event::Released(reason) => Some(StringName::from(reason.name()).to_variant()),
                _ => None,
            };
            self.base_mut().emit_signal(event.name(), argument.as_slice());
        }
        if now[0] != mode {
            self.signals().mode_changed().emit(&now[0], &mode);
        }
        if now[1] != refusal && !now[1].is_empty() {
            self.signals().refused().emit(&now[1]);
        }
        if now[2] != navigation {
            self.signals().navigation_changed().emit(&now[2]);
        }
    }
}
