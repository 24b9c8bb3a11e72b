//! Colliders that the engine's queries miss: water on no layer, and a world boundary, which on Jolt ends after a
//! kilometre. The registry that finds them also starts building large meshes early.

use super::collider::{Collider, Kind};
use crate::tree::subtree;
use godot::classes::{Area3D, Engine, SceneTree, StaticBody3D};
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::{HashSet, VecDeque};

/// How many registered nodes are polled in a physics frame. Godot does not signal changes to layers, marks or shapes.
const CHECKS_A_FRAME: usize = 4;

/// The tree's areas and static bodies.
#[derive(Default)]
struct Registry {
    is_listening: bool,
    frame: u64,
    known: HashSet<InstanceId>,
    /// Nodes that have just entered the tree. They are checked later, as their shapes enter after them.
    fresh: Vec<InstanceId>,
    to_check: VecDeque<InstanceId>,
    /// The nodes that queries miss.
    missed: Vec<InstanceId>,
}

thread_local! {
    static REGISTRY: RefCell<Registry> = RefCell::default();
}

/// The colliders in `space` that queries miss.
pub fn unlisted(space: Rid, is_interpolated: bool) -> Vec<Collider> {
    if !REGISTRY.with_borrow_mut(|registry| std::mem::replace(&mut registry.is_listening, true)) {
        listen();
    }
    REGISTRY.with_borrow_mut(|registry| {
        registry.catch_up();
        registry.missed.iter().filter_map(|&id| collider_of(id, is_interpolated)).filter(|it| it.is_in(space)).collect()
    })
}

fn listen() -> Option<()> {
    let mut tree = Engine::singleton().get_main_loop()?.try_cast::<SceneTree>().ok()?;
    let on_added = |arguments: &[&Variant]| arguments.iter().filter_map(|node| node.try_to().ok()).for_each(register);
    tree.connect("node_added", &Callable::from_fn("clamber_census", on_added));
    subtree(tree.get_root()?.upcast()).for_each(register);
    Some(())
}

fn register(node: Gd<Node>) {
    let id = node.instance_id();
    if node.try_cast::<Area3D>().map(drop).or_else(|node| node.try_cast::<StaticBody3D>().map(drop)).is_ok() {
        REGISTRY.with_borrow_mut(|registry| registry.fresh.push(id));
    }
}

fn collider_of(id: InstanceId, is_interpolated: bool) -> Option<Collider> {
    Collider::of_node(
        Gd::<Node3D>::try_from_instance_id(id).ok().filter(|node| node.is_inside_tree())?,
        is_interpolated,
    )
}

impl Registry {
    fn catch_up(&mut self) {
        for id in std::mem::take(&mut self.fresh) {
            if self.check(id) && self.known.insert(id) {
                self.to_check.push_back(id);
            }
        }
        let frame = Engine::singleton().get_physics_frames();
        if std::mem::replace(&mut self.frame, frame) != frame {
            for _ in 0..CHECKS_A_FRAME.min(self.to_check.len()) {
                let Some(id) = self.to_check.pop_front() else { break };
                if self.check(id) { self.to_check.push_back(id) } else { _ = self.known.remove(&id) }
            }
        }
    }

    /// Updates a node's entry in `missed`, and prepares its shapes. Returns whether it is still in the tree.
    fn check(&mut self, id: InstanceId) -> bool {
        let collider = collider_of(id, false);
        let is_missed = |it: &Collider| match it.kind {
            Kind::Body => it.boundaries().next().is_some(),
            Kind::Area => (it.layers() == 0 || it.boundaries().next().is_some()) && it.marks().is_water,
        };
        collider.iter().filter(|it| it.kind == Kind::Body).for_each(Collider::prepare_shapes);
        self.missed.retain(|&other| other != id);
        self.missed.extend(collider.as_ref().is_some_and(is_missed).then_some(id));
        collider.is_some()
    }
}

pub fn forget_freed() {
    REGISTRY.with_borrow_mut(|registry| {
        registry.known.retain(|id| id.lookup_validity());
        registry.to_check.retain(|id| id.lookup_validity());
        registry.fresh.retain(|id| id.lookup_validity());
        registry.missed.retain(|id| id.lookup_validity());
    });
}
