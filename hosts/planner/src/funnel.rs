//! String pulling, one gate at a time: Mononen's simple stupid funnel algorithm.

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
    remaining: usize,
    apex: Site,
    /// The right and the left side: where each ends, and how many gates come after that.
    sides: [(Site, usize); 2],
}

impl Funnel {
    pub fn new(from: Site, route: Vec<Passage>, goal: Site) -> Self {
        Self { remaining: route.len(), apex: from, sides: [(from, route.len()); 2], route, goal }
    }

    fn restart(&mut self, (apex, remaining): (Site, usize)) {
        (self.apex, self.remaining, self.sides) = (apex, remaining, [(apex, remaining); 2]);
    }

    /// Processes one gate, and gives the route's next step if that decides it.
    pub fn step(&mut self, graph: &Graph) -> Poll<Step> {
        let after = self.remaining.saturating_sub(1);
        let (portal, end) = match self.route[..self.remaining].last() {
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
        // Skip a portal that the apex lies on: it constrains nothing, and has no right or left from there.
        let [right, left] = portal.map(from_apex);
        let is_apex_on_portal = end.is_none() && right.perp_dot(left) <= 0.0 && right.dot(left) <= 0.0;
        for (side, inward) in [(0, 1.0), (1, -1.0)].into_iter().filter(|_| !is_apex_on_portal) {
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
        self.remaining = after;
        if let Some(Step::Link(_, [_, landing])) = end {
            self.restart((landing, after));
        }
        end.map_or(Poll::Pending, Poll::Ready)
    }
}
