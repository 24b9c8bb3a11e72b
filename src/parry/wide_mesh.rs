//! A mesh's tree, laid out again with four children to a node and four triangles to a leaf, for SIMD.

use crate::query::{CapsuleSweep, Hit, RayCast, SurfaceId, Sweep};
use crate::space::Pose;
use crate::sweep::{Beam, Lanes, Packet, RayCaster, RaySieve, SweepSieve, Sweeper, lanes_of};
use glam::Vec3;
use parry3d::partitioning::{Bvh, BvhNode, BvhNodeIndex, TraversalAction};
use parry3d::shape::TriMesh;
use std::vec::Vec;

/// The most levels, which bounds the stack of a walk.
const MAX_DEPTH: usize = 20;
const STACK: usize = 3 * MAX_DEPTH + 4;

#[derive(Clone, Debug, Default)]
pub(super) struct WideMesh {
    nodes: Vec<Node>,
    packets: Vec<Packet>,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(128))]
struct Node {
    mins: Lanes,
    maxs: Lanes,
    /// An index, and under it a bit for each triangle. It is into the packets if there are any, and else the nodes.
    children: [u32; 4],
    /// A bit for each child that there is.
    present: u32,
}

struct Branch {
    node: BvhNode,
    at: BvhNodeIndex,
    leaves: usize,
}

/// The nodes right under `parent`, or at the top.
fn branches(tree: &Bvh, parent: Option<BvhNodeIndex>) -> Vec<Branch> {
    let mut found = Vec::new();
    tree.traverse_indexed(parent, |node, index| {
        if Some(index) == parent {
            return TraversalAction::Continue;
        }
        let mut leaves = 0;
        tree.traverse_indexed(Some(index), |node, _| {
            leaves += usize::from(node.is_leaf());
            TraversalAction::Continue
        });
        found.push(Branch { node: *node, at: index, leaves });
        TraversalAction::Prune
    });
    found
}

impl WideMesh {
    /// `None` for a tree that is too large or too lopsided.
    pub fn new(mesh: &TriMesh) -> Option<Self> {
        let mut wide = Self::default();
        wide.add_node(mesh, None, 1).map(|_| wide)
    }

    fn add_node(&mut self, mesh: &TriMesh, parent: Option<BvhNodeIndex>, depth: usize) -> Option<u32> {
        let mut children = branches(mesh.bvh(), parent);
        while let Some(fullest) = (0..children.len()).max_by_key(|&child| children[child].leaves)
            && children.len() < 4
            && children[fullest].leaves > 4
        {
            let opened = children.swap_remove(fullest).at;
            children.extend(branches(mesh.bvh(), Some(opened)));
        }
        let corners = |corner: fn(&BvhNode) -> Vec3| {
            Lanes::gather([0, 1, 2, 3].map(|lane| children.get(lane).map_or(Vec3::ZERO, |child| corner(&child.node))))
        };
        let (mins, maxs, index) = (corners(BvhNode::mins), corners(BvhNode::maxs), self.nodes.len());
        self.nodes.push(Node { mins, maxs, present: (1 << children.len()) - 1, ..Node::default() });
        for (lane, &Branch { at, leaves, .. }) in children.iter().enumerate() {
            let (child, triangles) = match leaves {
                ..=4 => self.add_packet(mesh, at),
                _ if depth < MAX_DEPTH => (self.add_node(mesh, Some(at), depth + 1)?, 0),
                _ => return None,
            };
            self.nodes[index].children[lane] = child.checked_mul(16)? | triangles;
        }
        Some(index as u32)
    }

    fn add_packet(&mut self, mesh: &TriMesh, under: BvhNodeIndex) -> (u32, u32) {
        let (mut triangles, mut count) = ([[Vec3::ZERO; 3]; 4], 0);
        mesh.bvh().traverse_indexed(Some(under), |node, _| {
            if let Some((index, slot)) = node.leaf_data().zip(triangles.get_mut(count)) {
                *slot = mesh.indices()[index as usize].map(|corner| mesh.vertices()[corner as usize]);
                count += 1;
            }
            TraversalAction::Continue
        });
        self.packets.push(Packet::new(&triangles));
        (self.packets.len() as u32 - 1, (1 << count) - 1)
    }

    /// `leaf` answers with how long the beam still has to be.
    #[inline(always)]
    fn visit<'a>(&'a self, beam: Beam, mut leaf: impl FnMut(&'a Packet, u32) -> f32) {
        let snug = beam.snug_bounds().map(|corners| corners.map(|corner| Lanes::splat(corner.into())));
        let (mut beam, mut stack, mut len, mut next) = (beam.wide(), [0u32; STACK], 0, 0);
        loop {
            let (index, triangles) = (next as usize >> 4, next & 15);
            if triangles != 0 {
                beam.shorten(leaf(&self.packets[index], triangles));
            } else {
                let node = &self.nodes[index];
                let touched = match &snug {
                    Some([low, high]) => node.mins.is_within(high) & low.is_within(&node.maxs),
                    None => beam.touches(&node.mins, &node.maxs),
                };
                let mut touched = lanes_of(touched & node.present);
                if let Some(first) = touched.next() {
                    for other in touched {
                        stack[len % STACK] = node.children[other];
                        len += 1;
                    }
                    next = node.children[first];
                    continue;
                }
            }
            let Some(top) = len.checked_sub(1) else { return };
            (next, len) = (stack[top % STACK], top);
        }
    }

    pub fn cast_ray(&self, cast: &RayCast, pose: &Pose, id: SurfaceId) -> Option<Hit> {
        let mut ray = RayCaster::new(cast, pose);
        let sieve = RaySieve::new(&ray);
        self.visit(ray.beam(), |packet, lanes| {
            sieve.sift(&mut ray, packet, lanes);
            ray.remaining().max_distance
        });
        ray.finish(id)
    }

    pub fn sweep_capsule(&self, cast: &CapsuleSweep, pose: &Pose, id: SurfaceId) -> Sweep {
        let mut sweeper = Sweeper::new(cast, pose);
        let mut sieve = SweepSieve::new(&sweeper);
        self.visit(sweeper.beam(), |packet, lanes| {
            sieve.sift(&mut sweeper, packet, lanes);
            sweeper.remaining().max_distance
        });
        sieve.finish(&mut sweeper);
        sweeper.finish(id)
    }
}
