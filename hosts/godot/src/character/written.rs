//! Tells a script's writes to the node from its parent's motion and from rounding.

use crate::convert::{ToCore, inverse};
use crate::weak::Weak;
use clamber::Vec3;
use godot::prelude::*;

/// How far `look_at` and `reparent` round a position: in metres, and as a share of its distance from the origin.
const ROUNDING: [f32; 2] = [1e-4, 1e-6];
/// A parent or a floor that goes this much further than it did in the last step was put there, in metres. One that only moves
/// leaves the body to physics.
const LEAP: f32 = 0.5;
/// The least turn that is a script's, in radians. A trip through Euler angles rounds by less.
const LEAST_TURN: f32 = 5e-6;
/// How far off a heading that a script has set is written back, so that to set it again to the same value is seen.
pub const WATERMARK: f32 = 4.0 * LEAST_TURN;

/// The node as the last step left it.
#[derive(Debug)]
pub struct Written {
    local: Transform3D,
    global: Transform3D,
    /// What it stood on or held, and where that was.
    support: (Weak<Node3D>, Transform3D),
    /// How far its parent and its support took it before that step.
    pub strides: [f32; 2],
    is_moved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    None,
    /// To face this way.
    Turned(Vec3),
    Moved,
}

impl Written {
    pub fn of(node: &Node3D, support: Option<Gd<Node3D>>, strides: [f32; 2]) -> Self {
        let place = support.as_ref().map_or(Transform3D::IDENTITY, |support| support.get_global_transform());
        let (local, global) = (node.get_transform(), node.get_global_transform());
        Self { local, global, support: (Weak::to(support.as_ref()), place), strides, is_moved: false }
    }

    /// What has been done to the node since. It notes the strides.
    pub fn edit(&mut self, node: &Node3D) -> Edit {
        let (local, global) = (node.get_transform(), node.get_global_transform());
        let reach = self.local.origin.length().max(self.global.origin.length());
        let is_kept = |one: Transform3D, other: Transform3D| {
            one.origin.distance_to(other.origin) <= ROUNDING[0] + ROUNDING[1] * reach
        };
        // A parent that moves changes only the global transform, and a script's write changes both.
        let is_written = !is_kept(local, self.local) && !is_kept(global, self.global);
        let ends = [global.origin, self.carried().unwrap_or(self.global.origin)];
        let before = std::mem::replace(&mut self.strides, ends.map(|end| end.distance_to(self.global.origin)));
        let has_leapt = self.strides[0] > before[0] + LEAP || self.strides[1] > 2.0 * before[1] + 4.0 * LEAP;
        self.is_moved |= is_written || (has_leapt && ends[0].distance_to(ends[1]) > LEAP);
        if self.is_moved {
            self.strides = [0.0; 2];
            return Edit::Moved;
        }
        // By the parent as it was, since the core turns a rider with what it rides.
        let parent = inverse(self.local).filter(|_| local.basis != self.local.basis);
        let forward = |transform: Transform3D| (-transform.basis.col_c().core()).try_normalize();
        let turn = forward(self.global).zip(parent.and_then(|undone| forward(self.global * undone * local)));
        turn.filter(|(was, now)| was.distance(*now) > LEAST_TURN).map_or(Edit::None, |(_, now)| Edit::Turned(now))
    }

    /// Where its support would have taken it.
    fn carried(&self) -> Option<Vector3> {
        let (support, before) = &self.support;
        let now = support.get().filter(|support| support.is_inside_tree())?.get_global_transform();
        Some(now * (inverse(*before)? * self.global.origin))
    }

    /// As it leaves the tree. An edit that is still to be seen stays so.
    pub fn leave(&mut self, node: &Node3D) {
        if self.edit(node) == Edit::None {
            self.global = node.get_global_transform();
        }
    }

    /// As it enters under a parent, where `reparent` is about to keep its global transform. That may be moving already.
    pub fn enter(&mut self, parent: Transform3D) {
        self.local = inverse(parent).map_or(self.local, |parent| parent * self.global);
    }
}
