//! The A* heuristic: lower bounds from the costs to and from a few landmarks, by the triangle inequality (Goldberg and
//! Harrelson's ALT). Straight-line distance ignores walls and climbs, so on its own it expands most of a town.

use crate::graph::{Graph, Site};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Enough for one to lie roughly behind any journey. Both costs for all of them fill one cache line.
const COUNT: usize = 8;
/// The cost of an unreachable gate. It is finite, so that the difference of two is zero rather than NaN.
const UNREACHABLE: f32 = 1e30;

/// The costs from each landmark, then the negated costs to each. Along any route, no entry rises by more than the
/// route's cost.
pub(crate) type Potentials = [f32; 2 * COUNT];

/// The potentials at each gate's exit point. If it is empty, every bound is zero.
#[derive(Debug, Default)]
pub(crate) struct Landmarks(Vec<Potentials>);

impl Landmarks {
    /// Picks landmarks by farthest-point sampling, among the gates that can be reached from `main_cell` and back.
    pub fn new(graph: &Graph, main_cell: Option<usize>) -> Self {
        let Some(&seed) = main_cell.and_then(|cell| graph.cells[cell].exits.first()) else { return Self::default() };
        let round_trips = |[out, back]: &[Vec<f32>; 2]| out.iter().zip(back).map(|(a, b)| a + b).collect::<Vec<_>>();
        let both_ways = |gate| [true, false].map(|is_outward| costs(graph, gate, is_outward));
        let (mut table, mut nearest) = (vec![[0.0; 2 * COUNT]; graph.gates.len()], round_trips(&both_ways(seed)));
        for landmark in 0..COUNT {
            let candidates = (0..).zip(&nearest).filter(|(_, trip)| **trip < UNREACHABLE);
            let furthest = candidates.max_by(|one, other| one.1.total_cmp(other.1)).map_or(seed, |(gate, _)| gate);
            let costs = both_ways(furthest);
            for (gate, trip) in round_trips(&costs).into_iter().enumerate() {
                (table[gate][landmark], table[gate][COUNT + landmark]) = (costs[0][gate], -costs[1][gate]);
                nearest[gate] = if landmark == 0 { trip } else { nearest[gate].min(trip) };
            }
        }
        Self(table)
    }

    /// The potentials at a site, by way of the gates of its cell.
    pub fn at(&self, graph: &Graph, site: Site) -> Potentials {
        let (cell, mut potentials) = (&graph.cells[site.cell], [UNREACHABLE; 2 * COUNT]);
        if self.0.is_empty() {
            return potentials;
        }
        potentials[COUNT..].fill(-UNREACHABLE);
        for &gate in &cell.entries {
            let cost = graph.gates[gate as usize].ends[1].distance(site.point) * cell.cost_per_length;
            let known = potentials.iter_mut().zip(&self.0[gate as usize]).take(COUNT);
            known.for_each(|(own, gate)| *own = own.min(gate + cost));
        }
        for &index in &cell.exits {
            let gate = &graph.gates[index as usize];
            let cost = gate.ends[0].distance(site.point) * cell.cost_per_length + gate.cost;
            let known = potentials.iter_mut().zip(&self.0[index as usize]).skip(COUNT);
            known.for_each(|(own, gate)| *own = own.max(gate - cost));
        }
        potentials
    }

    /// A lower bound on the cost from `gate` to the site whose potentials are `goal`. `None` if it is unreachable.
    pub fn bound(&self, gate: u32, goal: &Potentials) -> Option<f32> {
        let bound = self.0.get(gate as usize).map_or(0.0, |own| max_increase(own, goal));
        (bound < 0.5 * UNREACHABLE).then_some(bound)
    }

    /// A lower bound on the cost from one site to another.
    pub fn between(&self, graph: &Graph, from: Site, to: Site) -> f32 {
        max_increase(&self.at(graph, from), &self.at(graph, to)).max(from.point.distance(to.point))
    }
}

fn max_increase(from: &Potentials, to: &Potentials) -> f32 {
    from.iter().zip(to).map(|(from, to)| to - from).fold(0.0, f32::max)
}

/// Dijkstra's algorithm: the cost from `source` to each gate, or from each gate to it.
fn costs(graph: &Graph, source: u32, is_outward: bool) -> Vec<f32> {
    let mut costs = vec![UNREACHABLE; graph.gates.len()];
    costs[source as usize] = 0.0;
    // Non-negative floats sort in the same order as their bits.
    let mut open = BinaryHeap::from([Reverse((0, source))]);
    while let Some(Reverse((bits, index))) = open.pop() {
        let (gate, cost) = (&graph.gates[index as usize], f32::from_bits(bits));
        if cost > costs[index as usize] {
            continue;
        }
        for &cell in if is_outward { gate.targets() } else { gate.sources() } {
            let cell = &graph.cells[cell as usize];
            for &next in if is_outward { &cell.exits } else { &cell.entries } {
                let other = &graph.gates[next as usize];
                let (first, second) = if is_outward { (gate, other) } else { (other, gate) };
                let total = cost + first.ends[1].distance(second.ends[0]) * cell.cost_per_length + second.cost;
                if total < costs[next as usize] {
                    costs[next as usize] = total;
                    open.push(Reverse((total.to_bits(), next)));
                }
            }
        }
    }
    costs
}
