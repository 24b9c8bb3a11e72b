//! A mesh's tree, laid out again with four children to a node and four triangles to a leaf, for SIMD.

use super::wide::{Node, visit, visit_box};
use crate::body::space::Pose;
use crate::math::lanes::{Lanes, lanes_of};
use crate::query::{Aabb, CapsuleSweep, Hit, RayCast, SurfaceId, Sweep};
use crate::sweep::{Quad, RayCaster, RaySieve, SweepSieve, Sweeper};
use glam::{Vec3, Vec4};
use parry3d::partitioning::{Bvh, BvhNode, BvhNodeIndex, TraversalAction};
use parry3d::shape::TriMesh;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::vec::Vec;

/// The most levels, which bounds a walk by recursion.
const MAX_DEPTH: usize = 20;

/// A leaf's bits say which of its quad's triangles there are.
#[derive(Clone, Debug, Default)]
pub(super) struct WideMesh {
    nodes: Vec<Node>,
    quads: Vec<Quad>,
    /// The median diagonal of a leaf.
    grain: f32,
    /// No other mesh has had it.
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
        wide.grain = *sizes.select_nth_unstable_by(middle, f32::total_cmp).1;
        wide.nodes.shrink_to_fit();
        wide.quads.shrink_to_fit();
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
                ..=4 => self.add_quad(mesh, at),
                _ if depth < MAX_DEPTH => (self.add_node(mesh, Some(at), depth + 1)?, 0),
                _ => return None,
            };
            self.nodes[index].children[lane] = child.checked_mul(16)? | triangles;
        }
        Some(index as u32)
    }

    fn add_quad(&mut self, mesh: &TriMesh, under: BvhNodeIndex) -> (u32, u32) {
        let (mut triangles, mut count) = ([[Vec3::ZERO; 3]; 4], 0);
        mesh.bvh().traverse_indexed(Some(under), |node, _| {
            if let Some((index, slot)) = node.leaf_data().zip(triangles.get_mut(count)) {
                *slot = mesh.indices()[index as usize].map(|corner| mesh.vertices()[corner as usize]);
                count += 1;
            }
            TraversalAction::Continue
        });
        self.quads.push(Quad::new(&triangles));
        (self.quads.len() as u32 - 1, (1 << count) - 1)
    }

    pub fn triangles(&self, bounds: Aabb, triangle: &mut dyn FnMut([Vec3; 3]) -> bool) {
        visit_box(&self.nodes, bounds, |quad, lanes| {
            lanes_of(lanes).all(|lane| triangle(self.quads[quad].triangle(lane)))
        });
    }

    pub fn cast_ray(&self, cast: &RayCast, pose: &Pose, id: SurfaceId) -> Option<Hit> {
        let mut ray = RayCaster::new(cast, pose);
        let sieve = RaySieve::new(&ray);
        visit(&self.nodes, ray.beam(), |quad, lanes| {
            sieve.sift(&mut ray, &self.quads[quad], lanes);
            ray.remaining().max_distance
        });
        ray.finish(id)
    }

    pub fn sweep_capsule(&self, cast: &CapsuleSweep, pose: &Pose, id: SurfaceId) -> Sweep {
        let mut sweeper = Sweeper::new(cast, pose);
        let mut sieve = SweepSieve::new(&sweeper);
        if self.grain < cast.radius {
            self.sweep_soonest_first(0, &mut sweeper, &mut sieve);
        } else {
            visit(&self.nodes, sweeper.beam(), |quad, lanes| {
                sieve.sift(&mut sweeper, &self.quads[quad], lanes);
                sweeper.remaining().max_distance
            });
        }
        sieve.finish(&mut sweeper);
        sweeper.finish(id)
    }

    /// On a scanned mesh the capsule's box holds thousands of triangles, so nodes are tested against its round shape.
    fn sweep_soonest_first<'a>(&'a self, node: usize, sweeper: &mut Sweeper, sieve: &mut SweepSieve<'a>) {
        let node = &self.nodes[node];
        let soonest = sieve.soonest_at(&node.mins, &node.maxs);
        let mut left = node.present & !soonest.cmpgt(Vec4::splat(sweeper.remaining().max_distance)).bitmask();
        while let Some(lane) =
            lanes_of(left).reduce(|best, next| if soonest[next] < soonest[best] { next } else { best })
        {
            let (child, is_too_late) = (node.children[lane], soonest[lane] > sweeper.remaining().max_distance);
            match child & 15 {
                _ if is_too_late => {}
                0 => self.sweep_soonest_first(child as usize >> 4, sweeper, sieve),
                lanes => sieve.sift(sweeper, &self.quads[child as usize >> 4], lanes),
            }
            left &= !(1 << lane);
        }
    }
}
