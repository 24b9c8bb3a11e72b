//! A bounding-volume tree with four children to a node, which are tested at once in SIMD lanes.

use crate::math::lanes::{Lanes, lanes_of};
use crate::query::Aabb;
use crate::sweep::Beam;
use glam::{Vec3, Vec3A};

/// The size of the traversal stack. On overflow the walk recurses.
const STACK: usize = 32;

/// The minimum and maximum corners of a box.
pub(super) type Bounds = [Vec3A; 2];

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(128))]
pub(super) struct Node {
    pub mins: Lanes,
    pub maxs: Lanes,
    /// `index << 4 | bits`. The bits are zero for an inner node; for a leaf they are non-zero, and the tree defines
    /// them.
    pub children: [u32; 4],
    /// A bit mask of the children in use.
    pub present: u32,
}

impl Node {
    pub fn bounds_of(&self, lane: usize) -> Bounds {
        [self.mins.lane(lane), self.maxs.lane(lane)].map(Vec3A::from)
    }

    pub fn set(&mut self, lane: usize, child: u32, [mins, maxs]: Bounds) {
        self.mins.set(lane, Vec3::from(mins));
        self.maxs.set(lane, Vec3::from(maxs));
        (self.children[lane], self.present) = (child, self.present | 1 << lane);
    }
}

/// Calls `leaf` with the index and the bits of each leaf that `beam` touches. `leaf` returns the beam's new length.
#[inline(always)]
pub(super) fn visit(nodes: &[Node], beam: Beam, mut leaf: impl FnMut(usize, u32) -> f32) {
    match beam.tight_bounds().map(|corners| corners.map(|corner| Lanes::splat(corner.into()))) {
        Some([low, high]) => walk(
            nodes,
            0,
            &mut (),
            &mut |(), node| node.mins.is_within(&high) & low.is_within(&node.maxs),
            &mut |(), index, bits| {
                leaf(index, bits);
            },
        ),
        None => walk(
            nodes,
            0,
            &mut beam.wide(),
            &mut |beam, node| beam.touches(&node.mins, &node.maxs),
            &mut |beam, index, bits| {
                beam.shorten(leaf(index, bits));
            },
        ),
    }
}

/// Calls `leaf` with each leaf that overlaps `bounds`, until it returns false.
#[inline(always)]
pub(super) fn visit_box(nodes: &[Node], bounds: Aabb, mut leaf: impl FnMut(usize, u32) -> bool) {
    let [low, high] = [bounds.min, bounds.max].map(Lanes::splat);
    walk(
        nodes,
        0,
        &mut true,
        &mut |&keep_going, node| if keep_going { node.mins.is_within(&high) & low.is_within(&node.maxs) } else { 0 },
        &mut |keep_going, index, bits| *keep_going = *keep_going && leaf(index, bits),
    );
}

#[inline(always)]
fn walk<Probe>(
    nodes: &[Node],
    mut next: u32,
    probe: &mut Probe,
    touches: &mut impl FnMut(&Probe, &Node) -> u32,
    leaf: &mut impl FnMut(&mut Probe, usize, u32),
) {
    let (mut stack, mut len) = ([0u32; STACK], 0);
    loop {
        if next & 15 != 0 {
            leaf(probe, next as usize >> 4, next & 15);
        } else if let Some(node) = nodes.get(next as usize >> 4) {
            let mut touched = lanes_of(touches(probe, node) & node.present);
            if let Some(first) = touched.next() {
                for other in touched {
                    match stack.get_mut(len) {
                        Some(slot) => (*slot, len) = (node.children[other], len + 1),
                        None => walk_deeper(nodes, node.children[other], probe, touches, leaf),
                    }
                }
                next = node.children[first];
                continue;
            }
        }
        let Some(top) = len.checked_sub(1) else { return };
        (next, len) = (stack[top % STACK], top);
    }
}

#[cold]
#[inline(never)]
fn walk_deeper<Probe>(
    nodes: &[Node],
    next: u32,
    probe: &mut Probe,
    touches: &mut impl FnMut(&Probe, &Node) -> u32,
    leaf: &mut impl FnMut(&mut Probe, usize, u32),
) {
    walk(nodes, next, probe, touches, leaf);
}
