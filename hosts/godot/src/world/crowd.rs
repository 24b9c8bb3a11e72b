//! A registry of characters as [`Neighbor`]s. One can't borrow another's node, which may be further up the call stack.

use crate::convert::ToCore;
use clamber::{Character, Neighbor, SurfaceId};
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::BTreeMap;

thread_local! {
    static CHARACTERS: RefCell<BTreeMap<SurfaceId, Neighbor>> = RefCell::default();
}

/// `None` removes a character that has left the tree.
pub fn register_character(node: InstanceId, character: Option<&Character>) {
    let id = node.core();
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
