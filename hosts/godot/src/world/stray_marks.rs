//! Reports marks that can have no effect. No query would ever find them, so the scene is searched.

use super::collider::Collider;
use super::marks::Marks;
use crate::log::log_error;
use crate::tree::{self_and_ancestors, subtree};
use godot::classes::Area3D;
use godot::prelude::*;
use std::cell::Cell;

thread_local! {
    static LAST_SEARCHED: Cell<Option<InstanceId>> = const { Cell::new(None) };
}

/// Searches the scene that `member` is in, unless another of its characters has.
pub fn report_stray_marks(member: Gd<Node>) {
    let below_root = self_and_ancestors(member).filter(|node| node.get_parent().is_some());
    let Some(scene) =
        below_root.last().filter(|scene| LAST_SEARCHED.replace(Some(scene.instance_id())) != Some(scene.instance_id()))
    else {
        return;
    };
    for node in subtree(scene.clone()).filter(is_marked_part) {
        log_error(node.instance_id(), "a mark on one part of a body is not read. Give that part a body of its own");
    }
    for node in subtree(scene).filter(is_marked_as_water).filter(|node| !subtree(node.clone()).any(holds_water)) {
        let message = "it is marked as water, but has no `Area3D` with a convex shape, such as a box down to the bed";
        log_error(node.instance_id(), message);
    }
}

fn is_marked_part(node: &Gd<Node>) -> bool {
    let is_csg = |node: &Gd<Node>| node.is_class("CSGShape3D");
    let is_part =
        node.is_class("CollisionShape3D") || (is_csg(node) && node.get_parent().is_some_and(|it| is_csg(&it)));
    let has_mark = |names: Array<StringName>| names.iter_shared().any(|name| name.begins_with("clamber_"));
    is_part && (has_mark(node.get_groups()) || has_mark(node.get_meta_list()))
}

fn is_marked_as_water(node: &Gd<Node>) -> bool {
    let may_be = node.is_in_group("clamber_water") || node.has_meta("clamber_water") || node.has_meta("extras");
    may_be && Marks::of(Some(node.clone())).is_water && !Marks::of(node.get_parent()).is_water
}

fn holds_water(node: Gd<Node>) -> bool {
    let area = node.try_cast::<Area3D>().ok().and_then(|area| Collider::of_node(area.upcast(), false));
    area.is_some_and(|area| {
        (0..area.shape_count()).filter_map(|index| area.shape(index)).any(|it| it.shape.is_convex())
    })
}
