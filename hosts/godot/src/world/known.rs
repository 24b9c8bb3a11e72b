//! What the searches of one step have found so far.

use super::collider::{Collider, Found, Kind, node_of};
use super::filter::Filter;
use super::placed::Placed;
use super::searcher::{ENGINE_CAP, Searcher, Space};
use super::unlisted::unlisted;
use crate::complaint::muted;
use clamber::{SurfaceId, Vec3};
use godot::prelude::*;
use std::rc::Rc;

/// The most results asked for at once. Each is a dictionary.
const BATCH: usize = 24;
/// With this many shapes known to be in a query, it may have met the engine's cap.
const CROWDED: usize = ENGINE_CAP / 8;

#[derive(Debug)]
pub struct Known<'a> {
    searcher: &'a Searcher,
    space: Space,
    filter: Filter,
    is_drawn: bool,
    met: Vec<Met>,
    /// Those that were asked for by their ids.
    named: Vec<Rc<Collider>>,
    unlisted_water: Vec<Rc<Collider>>,
    pieces: Vec<(Rc<Collider>, Placed)>,
    /// The bodies that need not be found again.
    excluded: Array<Rid>,
    is_exclusion_stale: bool,
    /// The last ball that was listed, and the places in `met` of the bodies in it.
    listed: Option<(Vec3, f32, Vec<usize>)>,
}

#[derive(Debug)]
struct Met {
    rid: Rid,
    /// A body that does not block has none.
    collider: Option<Rc<Collider>>,
    /// Which of its shapes are among the pieces.
    shapes: Vec<i32>,
    is_excluded: bool,
}

impl<'a> Known<'a> {
    pub fn new(searcher: &'a Searcher, space: Space, filter: Filter, is_drawn: bool) -> Self {
        searcher.look_for(Kind::Body, filter.mask);
        let (water, bodies): (Vec<_>, _) =
            unlisted(space.rid, is_drawn).into_iter().partition(|it| it.kind == Kind::Area);
        let mut known = Self {
            searcher,
            space,
            is_drawn,
            met: Vec::new(),
            named: Vec::new(),
            unlisted_water: water.into_iter().map(Rc::new).collect(),
            pieces: Vec::new(),
            excluded: filter.ignored.duplicate_shallow(),
            is_exclusion_stale: true,
            listed: None,
            filter,
        };
        for body in &bodies {
            let is_wanted = |rid: &Rid| body.layers() & known.filter.mask != 0 && !known.filter.ignored.contains(*rid);
            let Some(rid) = body.rid.filter(is_wanted) else { continue };
            for shape in body.boundaries() {
                let at = known.meet(Found { rid, object: body.id, shape }, Kind::Body, Vec3::ZERO);
                known.add(at, shape);
            }
        }
        known
    }

    pub fn pieces(&self) -> &[(Rc<Collider>, Placed)] {
        &self.pieces
    }

    /// Its place in `met`.
    fn meet(&mut self, found: Found, kind: Kind, seen_from: Vec3) -> usize {
        self.met.iter().position(|met| met.rid == found.rid).unwrap_or_else(|| {
            let collider = Collider::found(found, kind, self.is_drawn);
            let collider = collider.filter(|it| kind == Kind::Area || self.filter.blocks(it, found.shape, seen_from));
            self.met.push(Met {
                rid: found.rid,
                collider: collider.map(Rc::new),
                shapes: Vec::new(),
                is_excluded: false,
            });
            self.met.len() - 1
        })
    }

    fn add(&mut self, at: usize, shape: i32) {
        let met = &mut self.met[at];
        if let Some(collider) = met.collider.as_ref().filter(|_| !met.is_excluded && !met.shapes.contains(&shape)) {
            met.shapes.push(shape);
            self.pieces.extend(collider.shape(shape).map(|placed| (collider.clone(), placed)));
        }
    }

    fn add_whole(&mut self, at: usize) {
        let met = &mut self.met[at];
        if std::mem::replace(&mut met.is_excluded, true) {
            return;
        }
        if let Some(collider) = &met.collider {
            let rest = collider.enabled_shapes().filter(|shape| !met.shapes.contains(shape));
            self.pieces.extend(rest.filter_map(|shape| Some((collider.clone(), collider.shape(shape)?))));
        }
        self.excluded.push(met.rid);
        self.is_exclusion_stale = true;
    }

    /// Makes the shapes within a ball known. The answer is whether they are so many that the engine may have left some out.
    pub fn discover(&mut self, center: Vec3, radius: f32) -> bool {
        loop {
            if std::mem::take(&mut self.is_exclusion_stale) {
                self.searcher.exclude(&self.excluded);
            }
            let results = self.searcher.within(&self.space, center, radius, BATCH);
            let is_full = results.len() >= BATCH;
            for found in results {
                let at = self.meet(found, Kind::Body, center);
                // A full batch may hide more, which only leaving out whole bodies can bring to light.
                match is_full || self.met[at].collider.as_ref().is_none_or(|it| it.shape_count() == 1) {
                    true => self.add_whole(at),
                    false => self.add(at, found.shape),
                }
            }
            if !is_full {
                let is_within = |[min, max]: [Vec3; 2]| (min - center).max(center - max).max_element() <= radius;
                return self.pieces.len() > CROWDED
                    && self.pieces.iter().filter(|(_, it)| it.bounds.is_none_or(is_within)).nth(CROWDED).is_some();
            }
        }
    }

    /// The places in `met` of the bodies within a ball, or within a larger one that was listed before.
    fn bodies_within(&mut self, center: Vec3, radius: f32) -> Vec<usize> {
        if let Some((.., bodies)) = self.listed.as_ref().filter(|(at, reach, _)| at.distance(center) + radius <= *reach)
        {
            return bodies.clone();
        }
        let (mut seen, mut bodies) = (self.filter.ignored.duplicate_shallow(), Vec::new());
        loop {
            self.searcher.exclude(&seen);
            self.is_exclusion_stale = true;
            let results = self.searcher.within(&self.space, center, radius, BATCH);
            for &found in &results {
                if !seen.contains(found.rid) {
                    seen.push(found.rid);
                    bodies.push(self.meet(found, Kind::Body, center));
                }
            }
            if results.len() < BATCH {
                return self.listed.insert((center, radius, bodies)).2.clone();
            }
        }
    }

    pub fn moving_within(&mut self, center: Vec3, radius: f32) -> Vec<SurfaceId> {
        let mut moving = Vec::new();
        for at in self.bodies_within(center, radius) {
            let Some(collider) = self.met[at].collider.clone().filter(|it| it.may_move()) else { continue };
            // The engine may still have it where it was a frame ago.
            if !collider.is_simulated() {
                self.add_whole(at);
            }
            moving.extend(Some(collider.id).filter(|id| !moving.contains(id)));
        }
        moving
    }

    pub fn colliders_within(&mut self, center: Vec3, radius: f32) -> Vec<Rc<Collider>> {
        self.bodies_within(center, radius).into_iter().filter_map(|at| self.met[at].collider.clone()).collect()
    }

    /// Each shape of an area that `point` may be in.
    pub fn areas_at(&mut self, point: Vec3) -> Vec<(Rc<Collider>, i32)> {
        let unlisted =
            self.unlisted_water.iter().flat_map(|area| area.enabled_shapes().map(|shape| (area.clone(), shape)));
        let mut areas: Vec<_> = unlisted.collect();
        for found in self.searcher.areas_at(&self.space, point) {
            let at = self.meet(found, Kind::Area, point);
            areas.extend(self.met[at].collider.clone().map(|area| (area, found.shape)));
        }
        areas
    }

    pub fn collider(&mut self, id: SurfaceId) -> Option<Rc<Collider>> {
        let mut known = self.named.iter().chain(self.met.iter().filter_map(|met| met.collider.as_ref()));
        known.find(|collider| collider.id == id).cloned().or_else(|| {
            // The id may be from a save of another run, which the engine takes for a corrupt one.
            self.named.push(Collider::of_node(muted(|| node_of(id))?, self.is_drawn)?.into());
            self.named.last().cloned()
        })
    }
}
