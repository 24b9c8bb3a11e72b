//! Walks of the scene tree.

use godot::prelude::*;

/// A node and its descendants.
pub fn family(node: Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    let mut open = vec![node];
    std::iter::from_fn(move || open.pop().inspect(|node| open.extend(node.get_children().iter_shared())))
}

/// A node and its ancestors.
pub fn lineage(node: Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(Some(node), |node| node.get_parent())
}
