//! Tells a script's writes to the node from its parent's motion and from rounding.

use crate::convert::{ToCore, inverse};
use clamber::Vec3;
use godot::prelude::*;

/// How far `look_at` and `reparent` round a position: in metres, and as a share of its distance from the origin.
const ROUNDING: [f32; 2] = [1e-4, 1e-6];
/// The least turn that is a script's, in radians. A trip through Euler angles rounds by less.
const LEAST_TURN: f32 = 5e-6;
/// How far off a heading that a script has set is written back, so that to set it again to the same value is seen.
pub const WATERMARK: f32 = 4.0 * LEAST_TURN;

/// The node as the last step left it.
#[derive(Clone, Copy, Debug)]
pub struct Written {
    local: Transform3D,
    global: Transform3D,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    None,
    /// To face this way.
    Turned(Vec3),
    Moved,
}

impl Written {
    pub fn of(node: &Node3D) -> Self {
        Self { local: node.get_transform(), global: node.get_global_transform() }
    }

    /// A parent that moves changes only the global transform, and a script's write changes both.
    pub fn edit_since(&self, before: &Self) -> Edit {
        let reach = before.local.origin.length().max(before.global.origin.length());
        let is_kept = |one: Transform3D, other: Transform3D| {
            one.origin.distance_to(other.origin) <= ROUNDING[0] + ROUNDING[1] * reach
        };
        if !is_kept(self.local, before.local) && !is_kept(self.global, before.global) {
            return Edit::Moved;
        }
        // By the parent as it was, since the core turns a rider with what it rides.
        let parent = inverse(before.local).filter(|_| self.local.basis != before.local.basis);
        let forward = |transform: Transform3D| (-transform.basis.col_c().core()).try_normalize();
        let [was, now] =
            [Some(before.global), parent.map(|local| before.global * local * self.local)].map(|it| forward(it?));
        was.zip(now)
            .filter(|(was, now)| was.distance(*now) > LEAST_TURN)
            .map_or(Edit::None, |(_, now)| Edit::Turned(now))
    }

    /// As it leaves the tree. An edit that is still to be seen stays so.
    pub fn leave(&mut self, now: &Self) {
        if now.edit_since(self) == Edit::None {
            self.global = now.global;
        }
    }

    /// As it enters under a parent, where `reparent` is about to keep its global transform.
    pub fn enter(&mut self, parent: Transform3D) {
        self.local = inverse(parent).map_or(self.local, |parent| parent * self.global);
    }
}
