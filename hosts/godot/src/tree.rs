//! Scene tree helpers.

use godot::prelude::*;

/// A node and its descendants.
pub fn subtree(node: Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    let mut open = vec![node];
    std::iter::from_fn(move || open.pop().inspect(|node| open.extend(node.get_children().iter_shared())))
}

/// A node and its ancestors.
pub fn self_and_ancestors(node: Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(Some(node), |node| node.get_parent())
}

pub fn global_transform(mut node: Gd<Node3D>, is_interpolated: bool) -> Transform3D {
    if is_interpolated { node.get_global_transform_interpolated() } else { node.get_global_transform() }
}
