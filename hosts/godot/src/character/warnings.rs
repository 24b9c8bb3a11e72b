//! Warns, once each, of uses of `CharacterBody3D` that have no effect here, and names the alternative.

use super::ClamberCharacter;
use crate::convert::uniform_scale;
use godot::classes::ClassDb;
use godot::prelude::*;

/// Steps between checks of the properties.
const CHECK_INTERVAL: u32 = 64;
/// Warn when the position is set on this many steps in a row, as that is not meant as a teleport.
const MAX_TELEPORTS: u32 = 16;

/// Each ignored property of the base class, and what to use instead.
const IGNORED_PROPERTIES: [(&str, &str); 16] = [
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

impl ClamberCharacter {
    pub(super) fn warn_once(&mut self, message: &str) {
        let node = self.base().instance_id();
        self.warning_log.warn_once(node, message);
    }

    /// A body that faces the stick, with its camera as a child, would spin as it chased its own view.
    pub(super) fn check_first_person(&mut self) {
        let is_descendant = |camera: Gd<Node3D>| {
            let mut above = std::iter::successors(Some(camera), |node| node.get_parent_node_3d());
            above.any(|node| node.instance_id() == self.base().instance_id())
        };
        if self.facing == 0 && self.view().is_some_and(is_descendant) {
            self.warn_once(
                "it turns to face the stick, and its camera with it. For mouse look on the body, set `facing` to Aim",
            );
        }
    }

    pub(super) fn check_misuse(&mut self) {
        let is_due = self.warning_log.count_step().is_multiple_of(CHECK_INTERVAL);
        if self.warning_log.teleports_in_a_row() == MAX_TELEPORTS {
            self.warn_once(
                "each write to its position is a teleport, which ends a climb. To move it use `displacement`, and over a network `packet`",
            );
        }
        if !is_due {
            return;
        }
        let classes = ClassDb::singleton();
        for (property, alternative) in IGNORED_PROPERTIES {
            // Not `get`, which would run a script's `_get` while this is borrowed.
            let value = classes.class_get_property(&*self.base(), property);
            if value != classes.class_get_property_default_value("CharacterBody3D", property) {
                self.warn_once(&format!("`{property}` has no effect. Use {alternative}"));
            }
        }
        if uniform_scale(self.base().get_global_basis()) != Some(1.0) {
            self.warn_once("its scale is only drawn. For its size set `settings.body_capsule_height` and `_radius`");
        }
        if self.base().get_shape_owners().len() > 1 {
            self.warn_once(
                "its `CollisionShape3D` does not shape its moves. Set `settings.body_capsule_height` and `_radius`",
            );
        }
    }
}
