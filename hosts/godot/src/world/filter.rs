//! Which bodies block a character: its mask, its own descendants, and collision exceptions on either side.

use super::collider::Collider;
use crate::convert::{ToCore, ToEngine};
use crate::log::muted;
use clamber::Vec3;
use godot::classes::{PhysicsBody3D, PhysicsServer3D, PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D};
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::HashMap;

/// The most contacts that the engine reports of one test.
const MAX_CONTACTS: i32 = 32;
/// How many times a test is repeated without the other bodies that it met.
const MAX_TESTS: usize = 8;
/// A test puts the body's centre this far to either side of a surface, in metres.
const TEST_OFFSET: f32 = 0.05;

type Exceptions = Vec<(InstanceId, Rid)>;

thread_local! {
    /// Each body's collision exceptions when last read, if it had any. `None` means that they can no longer be read.
    static EXCEPTIONS: RefCell<HashMap<InstanceId, Option<Exceptions>>> = RefCell::default();
    /// The exceptions that `yield_to` has added for each character. They are only for the solver: those bodies still
    /// block the character.
    static YIELDED_TO: RefCell<HashMap<InstanceId, Vec<InstanceId>>> = RefCell::default();
}

#[derive(Debug)]
pub struct Filter {
    pub mask: u32,
    /// Bodies that need not be looked at.
    pub ignored: Vec<Rid>,
    body: Option<Gd<PhysicsBody3D>>,
    /// Whether `ignored` has all of the body's own exceptions.
    has_all_exceptions: bool,
}

impl Filter {
    #[cfg(feature = "exam")]
    pub fn new(mask: u32, ignored: Array<Rid>) -> Self {
        Self { mask, ignored: ignored.iter_shared().collect(), body: None, has_all_exceptions: true }
    }

    pub fn of(body: Gd<PhysicsBody3D>) -> Self {
        let exceptions = exceptions_of(&body);
        let yielded_to = YIELDED_TO.with_borrow(|all| all.get(&body.instance_id()).cloned()).unwrap_or_default();
        let of_the_game = exceptions.iter().flatten().filter(|(id, _)| !yielded_to.contains(id));
        let ignored = of_the_game.map(|&(_, rid)| rid).chain([body.get_rid()]).collect();
        Self { mask: body.get_collision_mask(), ignored, has_all_exceptions: exceptions.is_some(), body: Some(body) }
    }

    /// Whether a collider blocks the body. `shape` is the one that a query centred at `seen_from` found.
    pub fn blocks(&self, collider: &Collider, shape: i32, seen_from: Vec3) -> bool {
        let Some(body) = &self.body else { return true };
        if collider.node.as_ref().is_some_and(|node| body.is_ancestor_of(node)) {
            return false;
        }
        let other = collider.owner.clone().and_then(|owner| owner.try_cast::<PhysicsBody3D>().ok());
        match other.map_or(Some(Vec::new()), |other| exceptions_of(&other)) {
            Some(theirs) if theirs.iter().any(|&(id, _)| id == body.instance_id()) => false,
            Some(_) if self.has_all_exceptions => true,
            _ => collides_in_engine(body, collider, shape, seen_from).unwrap_or(true),
        }
    }
}

/// Gives the character's body a collision exception with each of `others`, so that the solver does not stop them dead,
/// and removes its earlier ones. Returns each body whose exception was added (true) or removed (false).
pub fn yield_to(body: &Gd<PhysicsBody3D>, others: &[InstanceId]) -> Vec<(Gd<PhysicsBody3D>, bool)> {
    let before = YIELDED_TO.with_borrow_mut(|all| all.remove(&body.instance_id())).unwrap_or_default();
    let begun = others.iter().filter(|id| !before.contains(id)).map(|&id| (id, true));
    let changed = begun.chain(before.iter().filter(|id| !others.contains(id)).map(|&id| (id, false)));
    let changed: Vec<(Gd<PhysicsBody3D>, bool)> =
        changed.filter_map(|(id, has_begun)| Some((Gd::try_from_instance_id(id).ok()?, has_begun))).collect();
    for (other, has_begun) in &changed {
        let change = if *has_begun {
            PhysicsServer3D::body_add_collision_exception
        } else {
            PhysicsServer3D::body_remove_collision_exception
        };
        change(&mut PhysicsServer3D::singleton(), body.get_rid(), other.get_rid());
    }
    if !others.is_empty() {
        YIELDED_TO.with_borrow_mut(|all| all.insert(body.instance_id(), others.to_vec()));
        // Cache the list now, so that a body that is freed can be removed from it.
        exceptions_of(body);
    }
    changed
}

/// The engine keeps a freed body in the list, and logs an error whenever that is read. So freed bodies are removed by
/// their cached RIDs. One that was freed before it was cached can't be, and the list is then `None` for good.
fn exceptions_of(body: &Gd<PhysicsBody3D>) -> Option<Exceptions> {
    let before = EXCEPTIONS.with_borrow(|lists| lists.get(&body.instance_id()).cloned());
    for &(_, freed) in before.clone().unwrap_or(Some(Vec::new()))?.iter().filter(|(id, _)| !id.lookup_validity()) {
        PhysicsServer3D::singleton().body_remove_collision_exception(body.get_rid(), freed);
    }
    let listed = muted(|| body.get_collision_exceptions()).upcast_any_array();
    let others = listed.iter_shared().map(|other| other.try_to::<Gd<PhysicsBody3D>>().ok());
    let now: Option<Exceptions> =
        others.map(|other| other.map(|other| (other.instance_id(), other.get_rid()))).collect();
    if before.is_some() || !listed.is_empty() {
        EXCEPTIONS.with_borrow_mut(|lists| lists.insert(body.instance_id(), now.clone()));
    }
    now
}

/// Asks the engine's own filter whether the two collide, by a motion test that starts overlapping the collider.
fn collides_in_engine(body: &Gd<PhysicsBody3D>, other: &Collider, shape: i32, seen_from: Vec3) -> Option<bool> {
    let own = Collider::of_node(body.clone().upcast(), false)?;
    let middle = own.enabled_shapes().find_map(|index| own.shape(index))?.pose.position;
    let (point, rid) = (other.shape(shape)?.nearest_to(seen_from), other.rid?);
    let is_in_space = PhysicsServer3D::singleton().body_get_space(body.get_rid()).is_valid();
    let side = (seen_from - point).try_normalize().filter(|_| is_in_space && point.is_finite())? * TEST_OFFSET;
    let touches =
        |at: Vec3| touches(body.get_rid(), body.get_global_transform().translated((at - middle).engine()), rid);
    Some(touches(point + side) || touches(point - side))
}

fn touches(body: Rid, from: Transform3D, other: Rid) -> bool {
    let (mut test, result) = (PhysicsTestMotionParameters3D::new_gd(), PhysicsTestMotionResult3D::new_gd());
    test.set_from(from);
    test.set_max_collisions(MAX_CONTACTS);
    test.set_recovery_as_collision_enabled(true);
    let mut excluded = Array::new();
    for _ in 0..MAX_TESTS {
        test.set_exclude_bodies(&excluded);
        PhysicsServer3D::singleton().body_test_motion_ex(body, &test).result(&result).done();
        let hits = (0..result.get_collision_count()).map(|at| result.get_collider_rid_ex().collision_index(at).done());
        let hits: Vec<Rid> = hits.collect();
        if hits.is_empty() || hits.contains(&other) {
            return !hits.is_empty() || result.get_travel().core() != Vec3::ZERO;
        }
        excluded.extend(hits);
    }
    true
}

pub fn forget_freed() {
    YIELDED_TO.with_borrow_mut(|all| all.retain(|body, _| body.lookup_validity()));
    EXCEPTIONS.with_borrow_mut(|lists| lists.retain(|body, _| body.lookup_validity()));
}
