//! Precomputed connectivity, to reject an unreachable goal without a search.
//!
//! Links are one-way, so the cells form strongly connected components. Each is labelled with which of the 64 largest it
//! can reach, and which can reach it. The answer is exact if either end is in one of those.

use crate::graph::{GateKind, Graph};
use crate::grid::RADIUS;

/// A perch is an island with less area than this, in square voxels: the body's own footprint.
const MAX_PERCH_AREA: f32 = 4.0 * RADIUS * RADIUS;

#[derive(Debug)]
pub(crate) struct Reachability {
    /// Each cell's component. A gate never leads to a lower number.
    component_of: Vec<u32>,
    /// For each component, a bit for each of the 64 largest.
    leads_to: Vec<u64>,
    reachable_from: Vec<u64>,
    /// For each cell.
    is_perch: Vec<bool>,
    /// A cell of the largest component.
    pub main_cell: Option<usize>,
}

impl Reachability {
    pub fn new(graph: &Graph) -> Self {
        let members = components(graph);
        let mut component_of = vec![0; graph.cells.len()];
        for (component, cells) in members.iter().enumerate() {
            cells.iter().for_each(|&cell| component_of[cell] = component as u32);
        }
        let mut by_size: Vec<usize> = (0..members.len()).collect();
        by_size.sort_by_key(|&component| std::cmp::Reverse(members[component].len()));
        let mut leads_to = vec![0; members.len()];
        by_size.iter().zip(0..u64::BITS).for_each(|(&component, bit)| leads_to[component] = 1 << bit);

        let mut reachable_from = leads_to.clone();
        let mut joins: Vec<_> =
            graph.gates.iter().map(|gate| gate.cells.map(|cell| component_of[cell as usize] as usize)).collect();
        joins.retain(|[from, to]| from != to);
        joins.sort_unstable();
        joins.iter().for_each(|&[from, to]| reachable_from[to] |= reachable_from[from]);
        joins.iter().rev().for_each(|&[from, to]| leads_to[from] |= leads_to[to]);
        Self {
            component_of,
            leads_to,
            reachable_from,
            is_perch: perches(graph),
            main_cell: by_size.first().map(|&largest| members[largest][0]),
        }
    }

    /// Whether `cell` is on a tiny island, such as a sill, which the bake's evenly spaced trials may all have missed.
    pub fn is_perch(&self, cell: usize) -> bool {
        self.is_perch[cell]
    }

    /// Whether it is certain that nothing leads from one cell to another.
    pub fn is_cut_off(&self, from: usize, to: usize) -> bool {
        let [from, to] = [from, to].map(|cell| self.component_of[cell] as usize);
        from > to
            || self.leads_to[to] & !self.leads_to[from] != 0
            || self.reachable_from[from] & !self.reachable_from[to] != 0
    }
}

fn perches(graph: &Graph) -> Vec<bool> {
    let (mut is_perch, mut is_seen) = (vec![false; graph.cells.len()], vec![false; graph.cells.len()]);
    for first in 0..graph.cells.len() {
        let (mut island, mut open) = (Vec::new(), vec![first]);
        while let Some(cell) = open.pop() {
            if !std::mem::replace(&mut is_seen[cell], true) {
                island.push(cell);
                let gates = graph.cells[cell].exits.iter().map(|&gate| &graph.gates[gate as usize]);
                open.extend(gates.filter(|gate| matches!(gate.kind, GateKind::Edge(_))).map(|gate| gate.beyond(cell)));
            }
        }
        let is_small = island.iter().map(|&cell| graph.cells[cell].size()).sum::<f32>() < MAX_PERCH_AREA;
        island.into_iter().for_each(|cell| is_perch[cell] = is_small);
    }
    is_perch
}

/// Kosaraju's algorithm, which gives the components in topological order.
fn components(graph: &Graph) -> Vec<Vec<usize>> {
    let (mut is_open, mut finished) = (vec![false; graph.cells.len()], Vec::new());
    for first in 0..graph.cells.len() {
        let mut stack = Vec::from_iter((!std::mem::replace(&mut is_open[first], true)).then_some((first, 0)));
        while let Some((cell, exit)) = stack.pop() {
            let Some(&gate) = graph.cells[cell].exits.get(exit) else {
                finished.push(cell);
                continue;
            };
            let beyond = graph.gates[gate as usize].beyond(cell);
            stack.push((cell, exit + 1));
            stack.extend((!std::mem::replace(&mut is_open[beyond], true)).then_some((beyond, 0)));
        }
    }
    let mut components = Vec::new();
    for first in finished.into_iter().rev() {
        let (mut members, mut stack) = (Vec::new(), vec![first]);
        while let Some(cell) = stack.pop() {
            if std::mem::take(&mut is_open[cell]) {
                members.push(cell);
                stack.extend(graph.cells[cell].entries.iter().map(|&gate| graph.gates[gate as usize].beyond(cell)));
            }
        }
        components.extend((!members.is_empty()).then_some(members));
    }
    components
}
