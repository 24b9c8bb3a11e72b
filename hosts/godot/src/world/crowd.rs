//! Each character as the others meet it. They can't borrow its node, which may be the one that called them.

use clamber::{Character, Neighbor, SurfaceId};
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::BTreeMap;

thread_local! {
    static CHARACTERS: RefCell<BTreeMap<SurfaceId, Neighbor>> = RefCell::default();
}

/// With `None` it has left the tree.
pub fn note_character(node: InstanceId, character: Option<&Character>) {
    let id = SurfaceId(node.to_i64() as u64);
    CHARACTERS.with_borrow_mut(|all| match character {
        Some(character) => all.insert(id, character.as_neighbor(id)),
        None => all.remove(&id),
    });
}

pub(super) fn has_several() -> bool {
    CHARACTERS.with_borrow(|all| all.len() > 1)
}

pub(super) fn character(id: SurfaceId) -> Option<Neighbor> {
    CHARACTERS.with_borrow(|all| all.get(&id).copied())
}
