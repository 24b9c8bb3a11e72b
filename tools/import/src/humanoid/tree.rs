//! A skeleton's hierarchy, with where each node is.

use crate::asset::{Node, children_of};
use clamber::Vec3;
use std::iter::successors;

pub(super) struct Tree<'a> {
    nodes: &'a [Node],
    pub positions: Vec<Vec3>,
    pub children: Vec<Vec<usize>>,
    /// The length of the longest path down from each node, and the child that it goes through.
    longest: Vec<(f32, Option<usize>)>,
}

impl<'a> Tree<'a> {
    /// `order` lists parents first.
    pub fn new(nodes: &'a [Node], order: &[usize], positions: Vec<Vec3>) -> Self {
        let mut longest = vec![(0.0, None); nodes.len()];
        for (node, parent) in order.iter().rev().filter_map(|&node| Some((node, nodes[node].parent?))) {
            let length = longest[node].0 + positions[node].distance(positions[parent]);
            if length > longest[parent].0 {
                longest[parent] = (length, Some(node));
            }
        }
        Self { nodes, positions, children: children_of(nodes), longest }
    }

    pub fn name(&self, node: usize) -> &str {
        &self.nodes[node].name
    }

    /// A node, its parent, and so on.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// The longest path down from a node, which it starts with.
    pub fn chain(&self, node: usize) -> impl Iterator<Item = usize> {
        successors(Some(node), |&node| self.longest[node].1)
    }

    pub fn chain_length(&self, node: usize) -> f32 {
        self.longest[node].0
    }

    /// Whether `node` is `root` or a descendant of it.
    pub fn subtree_contains(&self, root: usize, node: usize) -> bool {
        self.ancestors(node).any(|it| it == root)
    }

    /// The lowest common ancestor.
    pub fn common_ancestor(&self, one: usize, other: usize) -> Option<usize> {
        self.ancestors(one).find(|&above| self.subtree_contains(above, other))
    }
}
