//! Tells a script's writes to the node's transform apart from its parent's motion and from rounding error.

use crate::convert::{ToCore, inverse};
use crate::weak::Weak;
use clamber::Vec3;
use godot::prelude::*;

/// `look_at` and `reparent` round a position by up to this many metres + `RELATIVE_TOLERANCE` × its distance from the
/// origin.
const ABSOLUTE_TOLERANCE: f32 = 1e-4;
const RELATIVE_TOLERANCE: f32 = 1e-6;
/// A parent that moves this much further than in the last step has been teleported, in metres. For a support the limit
/// is 2 × its last move + 4 × this. Steady motion is left to physics.
const TELEPORT_DISTANCE: f32 = 0.5;
/// The smallest rotation that counts as a script's, in radians. A round trip through Euler angles errs by less.
const MIN_TURN: f32 = 5e-6;
/// A heading that a script has set is written back off by this many radians, so that setting the same value again is
/// detected.
pub const HEADING_OFFSET: f32 = 4.0 * MIN_TURN;

/// The node's transforms as the last step left them.
#[derive(Debug)]
pub struct NodeSnapshot {
    local: Transform3D,
    global: Transform3D,
    /// The node that it stood on or held, and that node's global transform.
    support: (Weak<Node3D>, Transform3D),
    /// As last measured. They carry over between snapshots, to detect a sudden change.
    pub displacements: Displacements,
    is_moved: bool,
}

/// How far the node was moved between two steps, in metres.
#[derive(Clone, Copy, Debug, Default)]
pub struct Displacements {
    by_parent: f32,
    /// How far its support would have carried it.
    by_support: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    None,
    /// With its new forward direction, in world space.
    Turned(Vec3),
    Moved,
}

impl NodeSnapshot {
    pub fn of(node: &Node3D, support: Option<Gd<Node3D>>, displacements: Displacements) -> Self {
        let place = support.as_ref().map_or(Transform3D::IDENTITY, |support| support.get_global_transform());
        let (local, global) = (node.get_transform(), node.get_global_transform());
        Self { local, global, support: (Weak::to(support.as_ref()), place), displacements, is_moved: false }
    }

    /// Classifies what has been done to the node since the snapshot, and updates `displacements`.
    pub fn edit(&mut self, node: &Node3D) -> Edit {
        let (local, global) = (node.get_transform(), node.get_global_transform());
        let magnitude = self.local.origin.length().max(self.global.origin.length());
        let is_unmoved = |one: Transform3D, other: Transform3D| {
            one.origin.distance_to(other.origin) <= ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * magnitude
        };
        // A parent that moves changes only the global transform, and a script's write changes both.
        let is_written = !is_unmoved(local, self.local) && !is_unmoved(global, self.global);
        let carried = self.carried().unwrap_or(self.global.origin);
        let [by_parent, by_support] = [global.origin, carried].map(|end| end.distance_to(self.global.origin));
        let before = std::mem::replace(&mut self.displacements, Displacements { by_parent, by_support });
        let has_teleported = by_parent > before.by_parent + TELEPORT_DISTANCE
            || by_support > 2.0 * before.by_support + 4.0 * TELEPORT_DISTANCE;
        self.is_moved |= is_written || (has_teleported && global.origin.distance_to(carried) > TELEPORT_DISTANCE);
        if self.is_moved {
            self.displacements = Displacements::default();
            return Edit::Moved;
        }
        // Use the parent's old transform, since the core already turns a rider with its platform.
        let parent = inverse(self.local).filter(|_| local.basis != self.local.basis);
        let forward = |transform: Transform3D| (-transform.basis.col_c().core()).try_normalize();
        let turn =
            forward(self.global).zip(parent.and_then(|inverse_local| forward(self.global * inverse_local * local)));
        turn.filter(|(was, now)| was.distance(*now) > MIN_TURN).map_or(Edit::None, |(_, now)| Edit::Turned(now))
    }

    /// Where the support's motion since the snapshot would have carried it.
    fn carried(&self) -> Option<Vector3> {
        let (support, before) = &self.support;
        let now = support.get().filter(|support| support.is_inside_tree())?.get_global_transform();
        Some(now * (inverse(*before)? * self.global.origin))
    }

    /// Call as it leaves the tree. A pending edit stays pending.
    pub fn leave(&mut self, node: &Node3D) {
        if self.edit(node) == Edit::None {
            self.global = node.get_global_transform();
        }
    }

    /// Call as it enters the tree. Predicts the local transform that `reparent` is about to set to keep the global one.
    /// The new parent may already be moving.
    pub fn enter(&mut self, parent: Transform3D) {
        self.local = inverse(parent).map_or(self.local, |parent| parent * self.global);
    }
}
