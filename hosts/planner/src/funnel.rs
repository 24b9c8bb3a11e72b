//! Pulls a route tight round its corners, one gate at a time: Mononen's simple funnel algorithm.

use crate::graph::{GateKind, Graph, Site};
use crate::search::Passage;
use clamber::reexports::glam::Vec3Swizzles;
use std::task::Poll;

/// A step of a route.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Corner(Site),
    /// An index into the graph's links, and the link's two ends.
    Link(usize, [Site; 2]),
    Goal(Site),
}

#[derive(Clone, Debug)]
pub(crate) struct Funnel {
    /// With the last gate first.
    route: Vec<Passage>,
    goal: Site,
    /// How many gates are yet to be looked at.
    left_over: usize,
    apex: Site,
    /// The right and the left side: where each ends, and how many gates come after that.
    sides: [(Site, usize); 2],
}

impl Funnel {
    pub fn new(from: Site, route: Vec<Passage>, goal: Site) -> Self {
        Self { left_over: route.len(), apex: from, sides: [(from, route.len()); 2], route, goal }
    }

    fn restart(&mut self, (apex, left_over): (Site, usize)) {
        (self.apex, self.left_over, self.sides) = (apex, left_over, [(apex, left_over); 2]);
    }

    /// Looks at one gate, which may settle the next step.
    pub fn step(&mut self, graph: &Graph) -> Poll<Step> {
        let after = self.left_over.saturating_sub(1);
        let (portal, end) = match self.route[..self.left_over].last() {
            None => ([self.goal; 2], Some(Step::Goal(self.goal))),
            Some(&(gate, cell)) => {
                let gate = &graph.gates[gate as usize];
                match gate.kind {
                    GateKind::Edge([right, left]) => {
                        let ends = if gate.cells[0] as usize == cell { [right, left] } else { [left, right] };
                        (ends.map(|point| Site { point, cell: gate.beyond(cell) }), None)
                    }
                    GateKind::Link(link) => {
                        let ends = [0, 1].map(|end| Site { point: gate.ends[end], cell: gate.cells[end] as usize });
                        ([ends[0]; 2], Some(Step::Link(link as usize, ends)))
                    }
                }
            }
        };
        let from_apex = |site: Site| (site.point - self.apex.point).xz();
        // An edge that the apex is on hides nothing, and has no right and left as seen from there.
        let [right, left] = portal.map(from_apex);
        let is_underfoot = end.is_none() && right.perp_dot(left) <= 0.0 && right.dot(left) <= 0.0;
        for (side, inward) in [(0, 1.0), (1, -1.0)].into_iter().filter(|_| !is_underfoot) {
            let turn_from = |(site, _): (Site, usize)| inward * from_apex(site).perp_dot(from_apex(portal[side]));
            let other = self.sides[1 - side];
            if turn_from(self.sides[side]) >= 0.0 {
                if turn_from(other) > 0.0 {
                    self.restart(other);
                    return Poll::Ready(Step::Corner(other.0));
                }
                self.sides[side] = (portal[side], after);
            }
        }
        self.left_over = after;
        if let Some(Step::Link(_, [_, landing])) = end {
            self.restart((landing, after));
        }
        end.map_or(Poll::Pending, Poll::Ready)
    }
}
