//! A cache of stationary bodies, shared by all characters. A character's queries exclude those that it has already
//! found.
//!
//! Godot does not signal changes to a body, so each that is near a character is read again once per physics frame.

use super::collider::{Collider, FoundShape, Kind};
use super::placed::PlacedShape;
use super::shapes::revision_of;
use crate::log::muted;
use clamber::Vec3;
use godot::classes::{Engine, PhysicsServer3D};
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// With more shapes than this, reading them all costs more than querying for the near ones. One layer of a `GridMap`'s
/// octant has 64.
const MAX_SHAPES: i32 = 192;

#[derive(Debug)]
pub struct FixedBody {
    pub found: FoundShape,
    pub collider: Rc<Collider>,
    pub layers: u32,
    pub shapes: Rc<Shapes>,
    space: Rid,
    frame: u64,
}

#[derive(Debug)]
pub struct Shapes {
    pub placed: Vec<PlacedShape>,
    /// The world-space bounding box of them all. `None` if one is a half-space.
    pub bounds: Option<[Vec3; 2]>,
    /// The cache key, with the next two fields: the body's transform, its enabled shapes, and an index and revision for
    /// each distinct shape.
    transform: Transform3D,
    listed: Vec<(i32, Rid, Transform3D)>,
    revisions: Vec<(i32, Rid, u64)>,
}

thread_local! {
    /// Keyed by `(body, is_interpolated)`.
    static BODIES: RefCell<BTreeMap<(Rid, bool), Rc<FixedBody>>> = RefCell::default();
}

/// The cached form of a found body, if it is still in `space`, is stationary, and has a node and at most `MAX_SHAPES`.
pub fn fixed_body(found: FoundShape, space: Rid, is_interpolated: bool, frame: u64) -> Option<Rc<FixedBody>> {
    let key = (found.rid, is_interpolated);
    let before = BODIES.with_borrow(|all| all.get(&key).cloned());
    if let Some(body) = before.as_ref().filter(|it| it.frame == frame && it.space == space && it.is_unmoved()) {
        return Some(body.clone());
    }
    let body = FixedBody::read(found, space, is_interpolated, before.map(|it| it.shapes.clone())).map(Rc::new);
    BODIES.with_borrow_mut(|all| match &body {
        Some(body) => all.insert(key, body.clone()),
        None => all.remove(&key),
    });
    body
}

pub fn forget_unused_since(frame: u64) {
    BODIES.with_borrow_mut(|all| all.retain(|_, body| body.frame >= frame));
}

impl FixedBody {
    fn read(found: FoundShape, space: Rid, is_interpolated: bool, before: Option<Rc<Shapes>>) -> Option<Self> {
        // It may have been freed.
        muted(|| PhysicsServer3D::singleton().body_get_space(found.rid) == space).then_some(())?;
        let collider = Collider::found(found, Kind::Body, is_interpolated)?;
        (collider.node.is_some() && !collider.may_move() && collider.shape_count() <= MAX_SHAPES).then_some(())?;
        let shapes = before.filter(|it| it.are_of(&collider)).unwrap_or_else(|| Shapes::of(&collider).into());
        let (layers, frame) = (collider.layers(), Engine::singleton().get_physics_frames());
        Some(Self { found, collider: collider.into(), layers, shapes, space, frame })
    }

    /// A script may move it, free it or take it off its layers between two characters' steps.
    fn is_unmoved(&self) -> bool {
        self.collider.is_unmoved()
            && self.collider.owner.as_ref().is_none_or(|it| it.get_collision_layer() == self.layers)
    }

    pub fn is_within(&self, center: Vec3, radius: f32) -> bool {
        self.shapes.bounds.is_none_or(|[min, max]| center.clamp(min, max).distance(center) <= radius)
    }
}

impl Shapes {
    /// The index of the first enabled shape.
    pub fn first(&self) -> Option<i32> {
        Some(self.listed.first()?.0)
    }

    fn of(collider: &Collider) -> Self {
        let listed: Vec<_> = collider.listed_shapes().collect();
        let placed: Vec<PlacedShape> = listed.iter().filter_map(|&(index, ..)| collider.shape(index)).collect();
        let nothing = [Vec3::MAX, Vec3::MIN];
        let bounds =
            placed.iter().try_fold(nothing, |[min, max], it| it.bounds.map(|it| [min.min(it[0]), max.max(it[1])]));
        let distinct: BTreeMap<Rid, i32> = listed.iter().map(|&(index, shape, _)| (shape, index)).collect();
        let revise = |(shape, index)| (index, shape, revision_of(shape, || collider.resource(shape, index)));
        let revisions = distinct.into_iter().map(revise).collect();
        Self { placed, bounds: bounds.filter(|it| *it != nothing), transform: collider.transform, listed, revisions }
    }

    fn are_of(&self, collider: &Collider) -> bool {
        let is_current = |&(index, shape, revision)| revision_of(shape, || collider.resource(shape, index)) == revision;
        self.transform == collider.transform
            && collider.listed_shapes().eq(self.listed.iter().copied())
            && self.revisions.iter().all(is_current)
    }
}
