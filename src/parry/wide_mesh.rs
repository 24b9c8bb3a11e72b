//! A mesh's BVH, repacked for SIMD with four children to a node and four triangles to a leaf.

use super::broad::mesh_triangle;
use super::wide::{Node, visit, visit_box};
use crate::body::space::Pose;
use crate::math::lanes::{Lanes, lanes_of};
use crate::query::{Aabb, CapsuleSweep, Hit, RayCast, SurfaceId, Sweep};
use crate::sweep::{RayCaster, RayCuller, SweepCuller, Sweeper, TrianglePacket};
use glam::{Vec3, Vec4};
use parry3d::partitioning::{Bvh, BvhNode, BvhNodeIndex, TraversalAction};
use parry3d::shape::TriMesh;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::vec::Vec;

/// The depth limit, which bounds recursive traversal.
const MAX_DEPTH: usize = 20;

/// A leaf's four bits are the mask of the triangles in its packet.
#[derive(Clone, Debug, Default)]
pub(super) struct WideMesh {
    nodes: Vec<Node>,
    packets: Vec<TrianglePacket>,
    /// The median diagonal of a leaf.
    median_leaf_size: f32,
    /// Unique to this mesh. It is the revision that `gather` reports.
    pub serial: u64,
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
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let mut wide = Self { serial: MADE.fetch_add(1, Ordering::Relaxed) as u64, ..Self::default() };
        wide.add_node(mesh, None, 1)?;
        let leaves =
            |node: &Node| lanes_of(node.present).filter(|&lane| node.children[lane] & 15 != 0).collect::<Vec<_>>();
        let diagonal = |node: &Node, lane: usize| node.mins.lane(lane).distance(node.maxs.lane(lane));
        let mut sizes: Vec<f32> =
            wide.nodes.iter().flat_map(|node| leaves(node).into_iter().map(move |lane| diagonal(node, lane))).collect();
        let middle = sizes.len().checked_sub(1)? / 2;
        wide.median_leaf_size = *sizes.select_nth_unstable_by(middle, f32::total_cmp).1;
        wide.nodes.shrink_to_fit();
        wide.packets.shrink_to_fit();
        Some(wide)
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
                *slot = mesh_triangle(mesh, index);
                count += 1;
            }
            TraversalAction::Continue
        });
        self.packets.push(TrianglePacket::new(&triangles));
        (self.packets.len() as u32 - 1, (1 << count) - 1)
    }

    pub fn triangles(&self, bounds: Aabb, triangle: &mut dyn FnMut([Vec3; 3]) -> bool) {
        visit_box(&self.nodes, bounds, |packet, lanes| {
            lanes_of(lanes).all(|lane| triangle(self.packets[packet].triangle(lane)))
        });
    }

    pub fn cast_ray(&self, cast: &RayCast, pose: &Pose, id: SurfaceId) -> Option<Hit> {
        let mut ray = RayCaster::new(cast, pose);
        let culler = RayCuller::new(&ray);
        visit(&self.nodes, ray.beam(), |packet, lanes| {
            culler.test(&mut ray, &self.packets[packet], lanes);
            ray.remaining().max_distance
        });
        ray.finish(id)
    }

    pub fn sweep_capsule(&self, cast: &CapsuleSweep, pose: &Pose, id: SurfaceId) -> Sweep {
        let mut sweeper = Sweeper::new(cast, pose);
        let mut culler = SweepCuller::new(&sweeper);
        if self.median_leaf_size < cast.radius {
            self.sweep_nearest_first(0, &mut sweeper, &mut culler);
        } else {
            visit(&self.nodes, sweeper.beam(), |packet, lanes| {
                culler.push(&mut sweeper, &self.packets[packet], lanes);
                sweeper.remaining().max_distance
            });
        }
        culler.flush(&mut sweeper);
        sweeper.finish(id)
    }

    /// On a dense mesh the capsule's AABB holds thousands of triangles, so nodes are culled and ordered by their
    /// time-of-impact bounds instead.
    fn sweep_nearest_first<'a>(&'a self, node: usize, sweeper: &mut Sweeper, culler: &mut SweepCuller<'a>) {
        let node = &self.nodes[node];
        let [impact_bound, order] =
            culler.impact_bounds_of_boxes(&node.mins, &node.maxs, sweeper.remaining().max_distance);
        let mut left = node.present & !impact_bound.cmpgt(Vec4::splat(sweeper.remaining().max_distance)).bitmask();
        while let Some(lane) = lanes_of(left).reduce(|best, next| if order[next] < order[best] { next } else { best }) {
            let (child, is_too_late) = (node.children[lane], impact_bound[lane] > sweeper.remaining().max_distance);
            match child & 15 {
                _ if is_too_late => {}
                0 => self.sweep_nearest_first(child as usize >> 4, sweeper, culler),
                lanes => culler.push(sweeper, &self.packets[child as usize >> 4], lanes),
            }
            left &= !(1 << lane);
        }
    }
}
