//! Puts the core's output on the node, as properties and signals.

use super::ClamberCharacter;
use super::written::WATERMARK;
use crate::convert::{ToEngine, inverse};
use crate::world::note_character;
use clamber::{
    CameraConfig, CameraInput, Character, CharacterConfig, CharacterOutput, Event, FigureInput, FootIkConfig, Mode,
    Quat, Vec3,
};
use godot::builtin::math::ApproxEq;
use godot::prelude::*;
use std::mem::{replace, take};

/// The names that the signals last gave.
#[derive(Debug)]
pub struct Announced {
    mode: StringName,
    action: StringName,
    refusal: StringName,
    navigation: StringName,
}

impl Default for Announced {
    fn default() -> Self {
        let (action, refusal) = Default::default();
        Self { mode: Mode::Ground.name().into(), action, refusal, navigation: "idle".into() }
    }
}

impl ClamberCharacter {
    /// The figure's input as it is drawn, `share` of the way through a step, and the settings of its feet.
    pub fn figure_input(&self, share: f32) -> Option<(FigureInput, FootIkConfig)> {
        let [before, now] = self.steps.as_ref()?;
        let feet = self.settings.as_ref().map(|settings| settings.bind().feet).unwrap_or_default();
        Some((now.interpolated(before, share), feet))
    }

    /// A camera's input as of the last step, where the node then was, the camera's settings, and the count of teleports.
    pub fn camera_input(&self) -> Option<(CameraInput, Vec3, CameraConfig, u32)> {
        let (core, config) = (self.core.as_ref()?, self.settings.as_ref().map(|settings| settings.bind().camera));
        Some((core.camera_input(), self.output?.root.position, config.unwrap_or_default(), self.teleports))
    }

    /// After a teleport or a load, when there is nothing to draw between.
    pub(super) fn show_afresh(&mut self, output: CharacterOutput) {
        (self.steps, self.placements) = (None, self.placements.wrapping_add(1));
        self.show(output);
    }

    pub(super) fn show(&mut self, output: CharacterOutput) {
        self.show_as(output, output.figure_input());
    }

    /// Puts an output on the node, which goes where `figure` is.
    pub(super) fn show_as(&mut self, output: CharacterOutput, figure: FigureInput) {
        let (climb, mut figure) = (&output.climb, figure.with_one_shot(self.performance.one_shot));
        figure.strain.knock *= f32::from(!self.is_driven_by_velocity);
        note_character(self.base().instance_id(), self.core.as_ref().filter(|_| self.base().is_inside_tree()));
        self.steps = Some([self.steps.map_or(figure, |[_, last]| last), figure]);
        // A `StringName` is looked up in a table, under a lock.
        let names = |it: &CharacterOutput| (it.mode, it.gait, it.climb.action, it.climb.refusal);
        if self.output.as_ref().map(names) != Some(names(&output)) {
            (self.mode, self.gait) = (output.mode.name().into(), output.gait.name().into());
            self.action = climb.action.map_or("", |action| action.name()).into();
            self.refusal = climb.refusal.map_or("", |refusal| refusal.name()).into();
        }
        self.output = Some(output);
        self.progress = climb.traversal.map_or(0.0, |traversal| traversal.progress);
        (self.speed, self.local_velocity, self.crouched) =
            (output.speed, output.local_velocity.engine(), output.crouched);
        self.wall_velocity = Vector2::new(climb.wall_velocity.x, climb.wall_velocity.y);
        (self.stamina, self.water_depth) = (climb.stamina, climb.water_depth);
        if (output.mode == Mode::Host && !self.is_puppet) || !self.base().is_inside_tree() {
            return;
        }
        let mut root = figure.root;
        if take(&mut self.is_turned_by_script) {
            // To alternate sides, so that a script's small turns add up to no more.
            root.rotation *=
                Quat::from_rotation_y(if self.timeline.tick.is_multiple_of(2) { WATERMARK } else { -WATERMARK });
        }
        self.put_at(root.engine());
        self.show_capsule(&output);
        if self.show_floor_to_base(&output) {
            self.put_at(root.engine());
        }
        let velocity = self.wanted_velocity.unwrap_or(output.body.velocity.engine());
        self.base().clone().set_velocity(velocity);
        self.written_velocity = velocity;
        self.note_written();
    }

    /// Keeps the node's scale.
    pub(super) fn put_at(&mut self, root: Transform3D) {
        if self.base().get_global_transform() == root {
            return;
        }
        let mut node = self.base_mut();
        if node.get_parent_node_3d().is_some_and(|parent| inverse(parent.get_global_transform()).is_none()) {
            return;
        }
        let scale = node.get_scale();
        node.set_global_transform(root);
        if scale.is_finite() && !scale.approx_eq(&node.get_scale()) {
            node.set_scale(scale);
        }
    }

    pub(super) fn show_standing_capsule(&mut self) {
        let core =
            Character::new(self.config(), Vec3::ZERO).or_else(|_| Character::new(CharacterConfig::DEFAULT, Vec3::ZERO));
        core.iter().for_each(|core| self.show_capsule(&core.output()));
    }

    fn show_capsule(&mut self, output: &CharacterOutput) {
        let Some(change) = self.capsule.change(&self.base(), output) else { return };
        let mut capsule = take(&mut self.capsule);
        capsule.show(&mut self.base_mut(), change);
        self.capsule = capsule;
    }

    pub(super) fn announce(&mut self, output: &CharacterOutput) {
        let (mode, action, refusal) = (self.mode.clone(), self.action.clone(), self.refusal.clone());
        let now = Announced {
            mode: mode.clone(),
            action: action.clone(),
            refusal: refusal.clone(),
            navigation: self.navigation.clone(),
        };
        let (navigation, before) = (now.navigation.clone(), replace(&mut self.announced, now));
        for event in &output.events {
            let argument = match *event {
                Event::Landed { speed: number, .. }
                | Event::Hit { impulse: number, .. }
                | Event::Pivoted { angle: number, .. }
                | Event::TurnedInPlace { angle: number, .. } => Some(number.to_variant()),
                Event::BehaviorEntered(index) | Event::BehaviorExited(index) => Some(index.to_variant()),
                Event::Began(action) => Some(StringName::from(action.name()).to_variant()),
                Event::Released(reason) => Some(StringName::from(reason.name()).to_variant()),
                _ => None,
            };
            self.base_mut().emit_signal(event.name(), argument.as_slice());
        }
        // A state holds no events.
        if self.is_puppet && action != before.action && !action.is_empty() {
            self.signals().began().emit(&action);
        }
        if mode != before.mode {
            self.signals().mode_changed().emit(&mode, &before.mode);
        }
        if refusal != before.refusal && !refusal.is_empty() {
            self.signals().refused().emit(&refusal);
        }
        if navigation != before.navigation {
            self.signals().navigation_changed().emit(&navigation);
        }
    }
}
