//! Puts the core's output on the node, as properties and signals.

use super::ClamberCharacter;
use super::signalled::Signalled;
use super::snapshot::HEADING_OFFSET;
use crate::convert::{ToEngine, inverse};
use crate::weak::Weak;
use crate::world::register_character;
use clamber::{
    CameraConfig, CameraInput, Character, CharacterConfig, CharacterOutput, Event, FigureInput, FootIkConfig, Mode,
    OneShot, Quat, Vec3,
};
use godot::builtin::math::ApproxEq;
use godot::prelude::*;
use std::mem::{replace, take};

impl ClamberCharacter {
    /// The figure's input, interpolated by `t` from the previous step to the latest, and the foot IK settings.
    pub fn figure_input(&self, t: f32) -> Option<(FigureInput, FootIkConfig)> {
        let [before, now] = self.steps.as_ref()?;
        let feet = self.settings.as_ref().map(|settings| settings.bind().feet).unwrap_or_default();
        Some((now.interpolated(before, t), feet))
    }

    /// As of the last step: the camera's input, the root position, the camera's settings and the teleport count.
    pub fn camera_input(&self) -> Option<(CameraInput, Vec3, CameraConfig, u32)> {
        let (core, config) = (self.core.as_ref()?, self.settings.as_ref().map(|settings| settings.bind().camera));
        Some((core.camera_input(), self.output?.root.position, config.unwrap_or_default(), self.teleports))
    }

    /// Applies an output without interpolation, after a teleport or a load.
    pub(super) fn snap_to_output(&mut self, output: CharacterOutput) {
        self.clear_steps();
        self.apply_output(output);
    }

    /// Drops the steps that are interpolated between, and counts a placement.
    pub(super) fn clear_steps(&mut self) {
        (self.steps, self.placements) = (None, self.placements.wrapping_add(1));
    }

    pub(super) fn apply_output(&mut self, output: CharacterOutput) {
        if output.mode != Mode::Host {
            self.set_ragdoll(None);
        }
        self.apply_output_at(output, output.figure_input());
    }

    /// While a ragdoll has the body, the capsule is off, or it would block that and whatever flies over it.
    pub fn set_ragdoll(&mut self, hips: Option<Weak<Node3D>>) {
        let is_limp = hips.is_some();
        if std::mem::replace(&mut self.ragdoll, hips).is_some() != is_limp {
            self.capsule.set_disabled(is_limp);
            self.playback.one_shot = if is_limp { OneShot::DEFAULT } else { self.playback.one_shot };
        }
    }

    /// Applies an output to the node's properties, and moves the node to `figure.root`.
    pub(super) fn apply_output_at(&mut self, output: CharacterOutput, figure: FigureInput) {
        let (climb, mut figure) = (&output.climb, figure.with_one_shot(self.playback.one_shot));
        figure.strain.knock *= f32::from(!self.is_driven_by_velocity);
        register_character(self.base().instance_id(), self.core.as_ref().filter(|_| self.base().is_inside_tree()));
        self.steps = Some([self.steps.map_or(figure, |[_, last]| last), figure]);
        // Making a `StringName` is a table look-up under a lock, so do it only on a change.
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
            // Alternate the sign, so that the offsets cancel when a script turns it a little on every step.
            root.rotation *= Quat::from_rotation_y(if self.timeline.tick.is_multiple_of(2) {
                HEADING_OFFSET
            } else {
                -HEADING_OFFSET
            });
        }
        self.set_root(root.engine());
        self.apply_capsule(&output);
        if self.refresh_base_floor(&output) {
            self.set_root(root.engine());
        }
        let velocity = self.pending_velocity.unwrap_or(output.body.velocity.engine());
        self.base().clone().set_velocity(velocity);
        self.written_velocity = velocity;
        self.take_snapshot();
    }

    /// Sets the node's global transform, and keeps its scale.
    pub(super) fn set_root(&mut self, root: Transform3D) {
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

    pub(super) fn apply_standing_capsule(&mut self) {
        let core =
            Character::new(self.config(), Vec3::ZERO).or_else(|_| Character::new(CharacterConfig::DEFAULT, Vec3::ZERO));
        core.iter().for_each(|core| self.apply_capsule(&core.output()));
    }

    fn apply_capsule(&mut self, output: &CharacterOutput) {
        let Some(change) = self.capsule.pending_change(&self.base(), output) else { return };
        let mut capsule = take(&mut self.capsule);
        capsule.apply(&mut self.base_mut(), change);
        self.capsule = capsule;
    }

    pub(super) fn emit_signals(&mut self, output: &CharacterOutput) {
        let (mode, action, refusal) = (self.mode.clone(), self.action.clone(), self.refusal.clone());
        let now = Signalled {
            mode: mode.clone(),
            action: action.clone(),
            refusal: refusal.clone(),
            navigation: self.navigation.clone(),
        };
        let (navigation, before) = (now.navigation.clone(), replace(&mut self.signalled, now));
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
        // A packet has no events, so a puppet infers `began` from the change of action.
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
