//! Warns once of each habit from `CharacterBody3D` that has no effect here, and names what has.

use super::ClamberCharacter;
use crate::complaint::warn;
use crate::convert::even_scale;
use godot::classes::ClassDb;
use godot::prelude::*;
use std::collections::HashSet;

/// How many steps go by between looks at the properties.
const STEPS_BETWEEN_LOOKS: u32 = 64;
/// A position that is set on this many steps in a row is not meant as a teleport.
const MAX_TELEPORTS: u32 = 16;

/// Each of the base class's properties that is not read, and its twin.
const TWINS: [(&str, &str); 16] = [
    ("floor_max_angle", "`settings.body_walkable_angle`"),
    ("floor_snap_length", "`settings.body_snap_distance`"),
    ("safe_margin", "`settings.body_skin`"),
    ("platform_on_leave", "`settings.body_max_inherited_speed`"),
    ("motion_mode", "`suspend()`, to fly it by your own code"),
    ("platform_floor_layers", "`collision_mask`, as all that blocks it carries it"),
    ("platform_wall_layers", "`collision_mask`, as all that it holds carries it"),
    ("floor_stop_on_slope", "the mark `clamber_friction`"),
    ("floor_constant_speed", "`settings.mover_run_speed`"),
    ("floor_block_on_wall", "`settings.body_walkable_angle`"),
    ("slide_on_ceiling", "`is_on_ceiling()` and `velocity`"),
    ("wall_min_slide_angle", "`is_on_wall()` and `movement`"),
    ("max_slides", "nothing: it slides along as many walls as it meets"),
    ("axis_lock_linear_x", "a `movement` in the plane, between two walls"),
    ("axis_lock_linear_y", "`suspend()`, to fly it by your own code"),
    ("axis_lock_linear_z", "a `movement` in the plane, between two walls"),
];

#[derive(Debug, Default)]
pub struct Habits {
    warned: HashSet<String>,
    steps: u32,
    is_teleported: bool,
    teleports_in_a_row: u32,
}

impl Habits {
    pub fn note_teleport(&mut self) {
        self.is_teleported = true;
    }
}

impl ClamberCharacter {
    pub(super) fn warn_of(&mut self, habit: &str) {
        if !self.habits.warned.contains(habit) {
            warn(self.base().instance_id(), habit);
            self.habits.warned.insert(habit.into());
        }
    }

    /// A body that faces the stick would chase its own camera round.
    pub(super) fn check_first_person(&mut self) {
        let is_aboard = |camera: Gd<Node3D>| {
            let mut above = std::iter::successors(Some(camera), |node| node.get_parent_node_3d());
            above.any(|node| node.instance_id() == self.base().instance_id())
        };
        if self.facing == 0 && self.view().is_some_and(is_aboard) {
            self.warn_of(
                "it turns to face the stick, and its camera with it. For mouse look on the body, set `facing` to Aim",
            );
        }
    }

    pub(super) fn check_habits(&mut self) {
        let habits = &mut self.habits;
        habits.teleports_in_a_row =
            if std::mem::take(&mut habits.is_teleported) { habits.teleports_in_a_row + 1 } else { 0 };
        let is_due = habits.steps.is_multiple_of(STEPS_BETWEEN_LOOKS);
        habits.steps = habits.steps.wrapping_add(1);
        if habits.teleports_in_a_row == MAX_TELEPORTS {
            self.warn_of(
                "each write to its position is a teleport, which ends a climb. To move it use `displacement`, and over a network `packet`",
            );
        }
        if !is_due {
            return;
        }
        let classes = ClassDb::singleton();
        for (property, twin) in TWINS {
            // Not `get`, which would run a script's `_get` while this is borrowed.
            let value = classes.class_get_property(&*self.base(), property);
            if value != classes.class_get_property_default_value("CharacterBody3D", property) {
                self.warn_of(&format!("`{property}` has no effect. Use {twin}"));
            }
        }
        if even_scale(self.base().get_global_basis()) != Some(1.0) {
            self.warn_of("its scale is only drawn. For its size set `settings.body_capsule_height` and `_radius`");
        }
        if self.base().get_shape_owners().len() > 1 {
            self.warn_of(
                "its `CollisionShape3D` does not shape its moves. Set `settings.body_capsule_height` and `_radius`",
            );
        }
    }
}
