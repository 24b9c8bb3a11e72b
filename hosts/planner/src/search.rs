//! A* over the gates of a graph, one edge at a time, so that it can be suspended at any point.

use crate::graph::{GateKind, Graph, Site};
use crate::landmarks::{Landmarks, Potentials};
use clamber::Vec3;
use clamber::pilot::Link;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::task::Poll;

/// Sentinel gate indices.
const START: u32 = u32::MAX;
const GOAL: u32 = u32::MAX - 1;
/// Weighted A*. A street grid has many routes of nearly equal cost, and proving which is best takes most of a search.
/// The route found costs at most this many times the best.
const HEURISTIC_WEIGHT: f32 = 1.1;

/// A gate of a route, and the cell that it is entered from.
pub(crate) type Passage = (u32, usize);

#[derive(Clone, Copy, Debug)]
struct Visit {
    cost: f32,
    parent: u32,
    from_cell: u32,
    is_closed: bool,
}

/// The cell being expanded, the gate that it was entered by, and how many of its exits have been tried.
#[derive(Clone, Copy, Debug)]
struct Expansion {
    gate: u32,
    from: Site,
    cost: f32,
    tried: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Search {
    goal: Site,
    potentials: Potentials,
    /// No route that costs more is looked for.
    limit: f32,
    /// A B-tree, as a hash table would stall a frame each time that it grew.
    visits: BTreeMap<u32, Visit>,
    /// (estimate's bits, gate). Non-negative floats sort in the same order as their bits.
    open: BinaryHeap<Reverse<(u32, u32)>>,
    expansion: Option<Expansion>,
    /// Once the goal is reached: the next gate back from it, and the route from there on, last first.
    unwinding: Option<(u32, Vec<Passage>)>,
}

impl Search {
    pub fn new(graph: &Graph, landmarks: &Landmarks, from: Site, goal: Site, limit: f32) -> Self {
        Self {
            goal,
            potentials: landmarks.at(graph, goal),
            limit,
            visits: BTreeMap::new(),
            open: BinaryHeap::new(),
            expansion: Some(Expansion { gate: START, from, cost: 0.0, tried: 0 }),
            unwinding: None,
        }
    }

    /// Runs one step. When ready, gives the route with the last gate first, or `None` if there is none.
    pub fn step(
        &mut self,
        graph: &Graph,
        landmarks: &Landmarks,
        allows: &dyn Fn(&Link) -> bool,
    ) -> Poll<Option<Vec<Passage>>> {
        if let Some((gate, route)) = &mut self.unwinding {
            let Some(visit) = self.visits.get(gate) else { return Poll::Ready(Some(std::mem::take(route))) };
            route.push((*gate, visit.from_cell as usize));
            *gate = visit.parent;
        } else if let Some(expansion) = self.expansion.take() {
            self.try_exit(expansion, graph, landmarks, allows);
        } else {
            let Some(Reverse((_, gate))) = self.open.pop() else { return Poll::Ready(None) };
            self.close(gate, graph);
        }
        Poll::Pending
    }

    fn close(&mut self, index: u32, graph: &Graph) {
        let Some(visit) = self.visits.get_mut(&index).filter(|visit| !visit.is_closed) else { return };
        visit.is_closed = true;
        if index == GOAL {
            self.unwinding = Some((visit.parent, Vec::new()));
        } else {
            let gate = &graph.gates[index as usize];
            let from = Site { point: gate.ends[1], cell: gate.beyond(visit.from_cell as usize) };
            self.expansion = Some(Expansion { gate: index, from, cost: visit.cost, tried: 0 });
        }
    }

    fn try_exit(&mut self, at: Expansion, graph: &Graph, landmarks: &Landmarks, allows: &dyn Fn(&Link) -> bool) {
        let cell = &graph.cells[at.from.cell];
        let cost_to = |point: Vec3| at.cost + at.from.point.distance(point) * cell.cost_per_length;
        if at.tried == 0 && at.from.cell == self.goal.cell {
            self.relax(GOAL, &at, cost_to(self.goal.point), 0.0);
        }
        let Some(&index) = cell.exits.get(at.tried) else { return };
        self.expansion = (at.tried + 1 < cell.exits.len()).then_some(Expansion { tried: at.tried + 1, ..at });
        let gate = &graph.gates[index as usize];
        let is_barred = matches!(gate.kind, GateKind::Link(link) if !allows(&graph.links[link as usize]));
        if let Some(bound) = landmarks.bound(index, &self.potentials).filter(|_| index != at.gate && !is_barred) {
            self.relax(
                index,
                &at,
                cost_to(gate.ends[0]) + gate.cost,
                bound.max(gate.ends[1].distance(self.goal.point)),
            );
        }
    }

    fn relax(&mut self, gate: u32, from: &Expansion, cost: f32, to_go: f32) {
        if cost + to_go > self.limit {
            return;
        }
        let offered = Visit { cost, parent: from.gate, from_cell: from.from.cell as u32, is_closed: false };
        let visit = self.visits.entry(gate).or_insert(Visit { cost: f32::INFINITY, ..offered });
        if !visit.is_closed && cost < visit.cost {
            *visit = offered;
            self.open.push(Reverse(((cost + HEURISTIC_WEIGHT * to_go).to_bits(), gate)));
        }
    }
}
