//! A dynamic four-wide BVH over a world's pieces. No single change takes long, however many pieces there are.
//!
//! A piece is inserted where it adds the least surface area. That degrades the tree, so a node that has seen many
//! changes is rebuilt by the surface area heuristic (SAH): not from all its leaves, but from a treelet of its largest
//! subtrees.

use super::wide::{Bounds, Node, visit};
use crate::math::lanes::lanes_of;
use crate::sweep::Beam;
use glam::Vec3A;
use std::vec::Vec;

/// The most parts that a node is rebuilt from. This bounds the time of a change.
const TREELET: usize = 128;
/// A node is rebuilt after this many changes, plus a quarter of the pieces under it.
const MIN_CHANGES: u32 = 3;
/// Set in the low four bits of a child that is a piece, not a node.
const PIECE: u32 = 1;
const EMPTY: Bounds = [Vec3A::MAX, Vec3A::MIN];

/// One of a node's four child slots.
#[derive(Clone, Copy, Debug, Default)]
struct LaneIndex {
    node: u32,
    lane: u8,
}

/// Per-node data that queries do not need.
#[derive(Clone, Copy, Debug, Default)]
struct NodeInfo {
    /// Its slot in its parent.
    slot: LaneIndex,
    pieces: u32,
    changes: u32,
}

/// A piece, or a whole subtree.
#[derive(Clone, Copy, Debug)]
struct Part {
    child: u32,
    bounds: Bounds,
    pieces: u32,
}

/// Node 0 is the root, once there is one.
#[derive(Clone, Debug, Default)]
pub(super) struct PieceTree {
    nodes: Vec<Node>,
    info: Vec<NodeInfo>,
    free_nodes: Vec<u32>,
    /// Each piece's slot, by piece index.
    piece_slots: Vec<Option<LaneIndex>>,
}

impl PieceTree {
    /// Calls `piece` with each index whose bounds `beam` touches. `piece` returns the beam's new length.
    #[inline(always)]
    pub fn visit(&self, beam: Beam, mut piece: impl FnMut(u32) -> f32) {
        visit(&self.nodes, beam, |index, _| piece(index as u32));
    }

    /// The bounds that a piece was inserted with.
    pub fn bounds_of(&self, index: u32) -> Option<Bounds> {
        let slot = (*self.piece_slots.get(index as usize)?)?;
        Some(self.nodes[slot.node as usize].bounds_of(slot.lane.into()))
    }

    /// Inserts a piece, or moves it.
    pub fn insert(&mut self, index: u32, bounds: Bounds) {
        self.remove(index);
        self.piece_slots.resize(self.piece_slots.len().max(index as usize + 1), None);
        if self.nodes.is_empty() {
            self.new_node();
        }
        let piece = Part { child: index << 4 | PIECE, bounds, pieces: 1 };
        let is_large = area(bounds) > 0.25 * area(self.subtree(0).bounds);
        let (mut node, mut stale) = (0, None);
        loop {
            let info = &mut self.info[node as usize];
            (info.pieces, info.changes) = (info.pieces + 1, info.changes + 1);
            stale = stale.or((info.changes > MIN_CHANGES + info.pieces / 4).then_some(node));
            // A large piece, such as a floor, among small ones inflates every ancestor, which every query must then
            // open.
            if is_large && node != 0 && self.parts(node).all(|part| 2.0 * area(part.bounds) < area(bounds)) {
                stale = Some(0);
            }
            let (lane, other) = self.best_lane(node, bounds);
            let Some(other) = other else { break self.put(LaneIndex { node, lane }, piece) };
            let both = Part { bounds: union(other.bounds, bounds), ..other };
            if other.child & PIECE != 0 {
                let pair = self.build(&mut [other, piece]);
                break self.put(LaneIndex { node, lane }, pair);
            }
            self.put(LaneIndex { node, lane }, both);
            node = other.child >> 4;
        }
        stale.into_iter().for_each(|node| self.rebuild(node));
    }

    pub fn remove(&mut self, index: u32) {
        let Some(mut slot) = self.piece_slots.get_mut(index as usize).and_then(Option::take) else { return };
        self.nodes[slot.node as usize].present &= !(1 << slot.lane);
        loop {
            let (node, info) = (slot.node, &mut self.info[slot.node as usize]);
            (info.pieces, slot) = (info.pieces - 1, info.slot);
            if node == 0 {
                return;
            }
            // Each node but the root has two children or more.
            let only = self.parts(node).next().filter(|_| self.nodes[node as usize].present.count_ones() == 1);
            self.free_nodes.extend(only.map(|_| node));
            self.put(slot, only.unwrap_or_else(|| self.subtree(node)));
        }
    }

    /// The lane to descend into, and its content. An empty lane is best, unless the piece lies within a child node.
    fn best_lane(&self, node: u32, bounds: Bounds) -> (u8, Option<Part>) {
        let present = self.nodes[node as usize].present;
        let cost = |part: &Part| {
            let grown = area(union(part.bounds, bounds));
            (if part.child & PIECE != 0 { grown } else { grown - area(part.bounds) }, part.pieces)
        };
        let best = lanes_of(present).zip(self.parts(node)).map(|(lane, part)| (cost(&part), lane as u8, part));
        match best.reduce(|best, next| if next.0 < best.0 { next } else { best }) {
            Some(((cost, _), lane, part)) if present == 15 || (cost == 0.0 && part.child & PIECE == 0) => {
                (lane, Some(part))
            }
            _ => (present.trailing_ones() as u8, None),
        }
    }

    fn parts(&self, node: u32) -> impl Iterator<Item = Part> {
        let node = &self.nodes[node as usize];
        lanes_of(node.present).map(move |lane| {
            let child = node.children[lane];
            let pieces = if child & PIECE != 0 { 1 } else { self.info[child as usize >> 4].pieces };
            Part { child, bounds: node.bounds_of(lane), pieces }
        })
    }

    fn subtree(&self, node: u32) -> Part {
        let at = &self.nodes[node as usize];
        let bounds = lanes_of(at.present).map(|lane| at.bounds_of(lane)).fold(EMPTY, union);
        Part { child: node << 4, bounds, pieces: self.info[node as usize].pieces }
    }

    fn put(&mut self, slot: LaneIndex, part: Part) {
        self.nodes[slot.node as usize].set(slot.lane.into(), part.child, part.bounds);
        match part.child & PIECE {
            0 => self.info[part.child as usize >> 4].slot = slot,
            _ => self.piece_slots[part.child as usize >> 4] = Some(slot),
        }
    }

    fn new_node(&mut self) -> u32 {
        self.free_nodes.pop().unwrap_or_else(|| {
            self.nodes.push(Node::default());
            self.info.push(NodeInfo::default());
            self.nodes.len() as u32 - 1
        })
    }

    /// Expands the largest nodes under `node` into a treelet, and rebuilds `node` from its parts.
    fn rebuild(&mut self, node: u32) {
        let mut parts: Vec<Part> = Vec::with_capacity(TREELET + 3);
        let mut closed = std::collections::BinaryHeap::new();
        let mut opening = Some(node);
        while let Some(opened) = opening {
            for part in self.parts(opened) {
                match part.child & PIECE {
                    // Areas are not negative, so their bits are in the same order.
                    0 => closed.push((area(part.bounds).to_bits(), part.pieces, part.child >> 4)),
                    _ => parts.push(part),
                }
            }
            self.free_nodes.extend(Some(opened).filter(|&opened| opened != node));
            opening = (parts.len() + closed.len() < TREELET).then(|| closed.pop()).flatten().map(|(.., node)| node);
        }
        parts.extend(closed.into_iter().map(|(.., node)| self.subtree(node)));
        self.fill(node, &mut parts);
    }

    fn build(&mut self, parts: &mut [Part]) -> Part {
        if let [only] = parts {
            return *only;
        }
        let node = self.new_node();
        self.fill(node, parts);
        self.subtree(node)
    }

    /// Distributes `parts` over the lanes of `node`, by repeatedly splitting the group with the highest SAH cost.
    fn fill(&mut self, node: u32, parts: &mut [Part]) {
        let pieces = parts.iter().map(|part| part.pieces).sum();
        let (mut groups, mut count): ([&mut [Part]; 4], usize) = ([parts, &mut [], &mut [], &mut []], 1);
        while let Some(costliest) =
            (0..count).filter(|&group| count < 4 && groups[group].len() > 1).max_by(|&one, &other| {
                let cost = |group: usize| running_costs(groups[group].iter()).last().unwrap_or_default();
                cost(one).total_cmp(&cost(other)).then(groups[one].len().cmp(&groups[other].len()))
            })
        {
            let group = core::mem::take(&mut groups[costliest]);
            let at = split(group);
            (groups[costliest], groups[count]) = group.split_at_mut(at);
            count += 1;
        }
        self.nodes[node as usize].present = 0;
        self.info[node as usize] = NodeInfo { pieces, changes: 0, ..self.info[node as usize] };
        for (lane, group) in (0..).zip(groups).take(count) {
            let part = self.build(group);
            self.put(LaneIndex { node, lane }, part);
        }
    }
}

/// Sorts two or more parts, and returns the split index with the lowest SAH cost. The part with the largest area, such
/// as a floor, or with the most pieces may be split off alone.
fn split(parts: &mut [Part]) -> usize {
    let center = |part: &Part| part.bounds[0] + part.bounds[1];
    let [low, high] = parts.iter().map(|part| [center(part); 2]).fold(EMPTY, union);
    let axis = (high - low).max_position();
    parts.sort_unstable_by(|one, other| center(one)[axis].total_cmp(&center(other)[axis]));

    let mut after = [0.0; TREELET + 3];
    after[..parts.len()].iter_mut().rev().zip(running_costs(parts.iter().rev())).for_each(|(slot, cost)| *slot = cost);
    let (mut best, middle) = ((f32::INFINITY, usize::MAX, 1), parts.len() / 2);
    for (at, before) in (1..parts.len()).zip(running_costs(parts.iter())) {
        // Near ties, as among pooled pieces at one spot, go to the most balanced split.
        let next = (before + after[at], at.abs_diff(middle), at);
        let is_cheaper = next.0 < best.0 * (1.0 - 1e-4);
        best = if is_cheaper || (next.0 <= best.0 * (1.0 + 1e-4) && next.1 < best.1) { next } else { best };
    }
    let most = |size: fn(&Part) -> f32| {
        (0..parts.len()).max_by(|&one, &other| size(&parts[one]).total_cmp(&size(&parts[other])))
    };
    let alone =
        [most(|part| area(part.bounds)), most(|part| part.pieces as f32)].into_iter().flatten().map(|outlier| {
            let rest = running_costs(parts[..outlier].iter().chain(&parts[outlier + 1..])).last().unwrap_or_default();
            (rest + area(parts[outlier].bounds) * parts[outlier].pieces as f32, outlier)
        });
    match alone.min_by(|one, other| one.0.total_cmp(&other.0)).filter(|(cost, _)| *cost < 0.9 * best.0) {
        Some((_, outlier)) => parts.swap(0, outlier),
        None => return best.2,
    }
    1
}

/// The SAH cost, area × pieces, of each prefix of `parts`.
fn running_costs<'a>(parts: impl Iterator<Item = &'a Part>) -> impl Iterator<Item = f32> {
    parts.scan((EMPTY, 0), |(bounds, pieces), part| {
        (*bounds, *pieces) = (union(*bounds, part.bounds), *pieces + part.pieces);
        Some(area(*bounds) * *pieces as f32)
    })
}

fn union(one: Bounds, other: Bounds) -> Bounds {
    [one[0].min(other[0]), one[1].max(other[1])]
}

/// Half of a box's surface.
fn area([mins, maxs]: Bounds) -> f32 {
    let size = (maxs - mins).max(Vec3A::ZERO);
    size.x * size.y + size.y * size.z + size.z * size.x
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::query::RayCast;
    use glam::Vec3;

    fn depth(tree: &PieceTree, node: u32) -> u32 {
        1 + tree
            .parts(node)
            .filter(|part| part.child & PIECE == 0)
            .map(|part| depth(tree, part.child >> 4))
            .max()
            .unwrap_or(0)
    }

    #[test]
    fn after_any_changes_it_finds_what_a_list_does() {
        let (mut rng, mut tree) = (fastrand::Rng::with_seed(1), PieceTree::default());
        let mut list: Vec<Option<Bounds>> = std::vec![None; 700];
        for change in 0..20_000 {
            let mut point = || Vec3A::new(rng.f32(), rng.f32(), rng.f32()) * 40.0;
            let (at, size, from, to) = (point(), point(), point(), point());
            let (index, scale) = (rng.usize(..list.len()), [0.0, 0.05, 0.05, 0.1, 2.0][rng.usize(..5)]);
            // It fills and empties by turns.
            list[index] =
                (rng.u8(..20) < if change / 5000 % 2 == 0 { 18 } else { 1 }).then_some([at, at + size * scale]);
            match list[index] {
                Some(bounds) => tree.insert(index as u32, bounds),
                None => tree.remove(index as u32),
            }
            let beam = Beam::of_ray(&RayCast::new(from, Vec3::from(to - from).normalize(), 30.0));
            let mut found = Vec::new();
            tree.visit(beam, |index| {
                found.push(index as usize);
                30.0
            });
            let is_touched =
                |&index: &usize| list[index].is_some_and(|[mins, maxs]| beam.touches(mins.into(), maxs.into()));
            assert!(found.iter().all(|&index| list[index].is_some()));
            found.retain(is_touched);
            found.sort_unstable();
            assert_eq!(found, (0..list.len()).filter(is_touched).collect::<Vec<_>>());
        }
    }

    /// A full tree of 4,096 is 6 deep, and one that splits in two is 12.
    #[test]
    fn it_stays_shallow_in_a_pool_a_row_and_a_nest() {
        let layouts: [fn(f32) -> Bounds; 4] = [
            |_| [Vec3A::ZERO, Vec3A::ONE],
            |_| [Vec3A::ZERO; 2],
            |index| [Vec3A::X * index, Vec3A::X * index + 1.0],
            |index| [Vec3A::splat(-index), Vec3A::splat(index)],
        ];
        for (number, layout) in layouts.into_iter().enumerate() {
            let mut tree = PieceTree::default();
            (0..4096).for_each(|index| tree.insert(index, layout(index as f32)));
            assert!(depth(&tree, 0) <= 18, "layout {number}: {}", depth(&tree, 0));
        }
    }
}
