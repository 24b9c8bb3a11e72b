//! What the searches of one step have found so far.

use super::collider::{Collider, Found, Kind, node_of};
use super::crowd;
use super::filter::Filter;
use super::fixed::{FixedBody, fixed_body};
use super::placed::Placed;
use super::searcher::{ENGINE_CAP, Searcher, Space};
use super::unlisted::unlisted;
use crate::complaint::muted;
use clamber::sweep::Beam;
use clamber::{SurfaceId, Vec3};
use godot::classes::Engine;
use godot::prelude::*;
use std::rc::Rc;

/// The most results asked for at once. Each is a dictionary.
const BATCH: usize = 24;
/// With this many shapes known to be in a query, it may have met the engine's cap.
const CROWDED: usize = ENGINE_CAP / 8;
/// A search serves a cast that starts this near its centre, in metres: a step's height. From further off, that might see the front of a
/// mesh that had only its back to the search.
const SAME_VIEW: f32 = 0.4;
/// The least distance that fixed bodies are remembered within, in metres: as far as a figure's limbs and casts go from one foot.
const REMEMBERED_WITHIN: f32 = 3.0;

#[derive(Debug)]
pub struct Known<'a> {
    searcher: &'a Searcher,
    space: Space,
    filter: Filter,
    is_drawn: bool,
    frame: u64,
    met: Vec<Met>,
    /// Those that were asked for by their ids.
    named: Vec<Rc<Collider>>,
    unlisted_water: Vec<Rc<Collider>>,
    /// The shapes of all but the fixed bodies.
    pieces: Vec<(Rc<Collider>, Placed)>,
    fixed: Vec<Rc<FixedBody>>,
    /// The bodies that need not be found again.
    excluded: Vec<Rid>,
    /// The largest ball that has been searched, if that left nothing out, and the first, which the fixed bodies are remembered round.
    searched: Option<(Vec3, f32)>,
    around: Option<(Vec3, f32)>,
    /// The last ball that was listed, and the places in `met` of the bodies in it that are not fixed.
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
    is_fixed: bool,
}

/// How many of the fixed bodies, and of the other pieces, a cast has been tried on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tried([usize; 2]);

impl<'a> Known<'a> {
    pub fn new(searcher: &'a Searcher, space: Space, filter: Filter, is_drawn: bool) -> Self {
        searcher.look_for(Kind::Body, filter.mask);
        let (water, bodies): (Vec<_>, _) =
            unlisted(space.rid, is_drawn).into_iter().partition(|it| it.kind == Kind::Area);
        let (met, named, pieces, fixed, searched, around, listed) = Default::default();
        let mut known = Self {
            searcher,
            space,
            is_drawn,
            frame: Engine::singleton().get_physics_frames(),
            met,
            named,
            unlisted_water: water.into_iter().map(Rc::new).collect(),
            pieces,
            fixed,
            excluded: filter.ignored.clone(),
            searched,
            around,
            listed,
            filter,
        };
        for body in &bodies {
            let is_wanted = |rid: &Rid| body.layers() & known.filter.mask != 0 && !known.filter.ignored.contains(rid);
            let Some(rid) = body.rid.filter(is_wanted) else { continue };
            for shape in body.boundaries() {
                let at = known.meet(Found { rid, object: body.id, shape }, Kind::Body, Vec3::ZERO);
                known.add(at, shape);
            }
        }
        known
    }

    /// Shows `meet` each shape near `beam` that it has not been `tried` on. That gives the length that is left of the cast.
    pub fn visit(&self, tried: &mut Tried, beam: &mut Beam, mut meet: impl FnMut(&Placed, &Collider) -> f32) {
        let Tried([fixed, pieces]) = std::mem::replace(tried, Tried([self.fixed.len(), self.pieces.len()]));
        let mut try_on = |beam: &mut Beam, placed: &Placed, collider: &Collider| {
            if placed.is_near(beam) {
                beam.shorten(meet(placed, collider));
            }
        };
        for body in &self.fixed[fixed..] {
            if body.shapes.bounds.is_none_or(|[min, max]| beam.touches(min, max)) {
                body.shapes.placed.iter().for_each(|placed| try_on(beam, placed, &body.collider));
            }
        }
        self.pieces[pieces..].iter().for_each(|(collider, placed)| try_on(beam, placed, collider));
    }

    /// Takes up the fixed bodies that were near in the last step, ahead of this step's first search.
    fn recall(&mut self, center: Vec3, radius: f32) {
        if self.around.is_some() {
            return;
        }
        self.around = Some((center, radius.max(REMEMBERED_WITHIN)));
        for found in self.searcher.remembered.take() {
            if !self.filter.ignored.contains(&found.rid) && self.met.iter().all(|met| met.rid != found.rid) {
                self.meet_fixed(found, center);
            }
        }
    }

    fn meet_fixed(&mut self, found: Found, seen_from: Vec3) -> Option<()> {
        let body = fixed_body(found, self.space.rid, self.is_drawn, self.frame)?;
        let blocks =
            body.layers & self.filter.mask != 0 && self.filter.blocks(&body.collider, body.shapes.first()?, seen_from);
        let collider = blocks.then(|| body.collider.clone());
        self.met.push(Met { rid: found.rid, collider, shapes: Vec::new(), is_excluded: true, is_fixed: true });
        self.excluded.push(found.rid);
        self.fixed.extend(blocks.then_some(body));
        Some(())
    }

    /// Its place in `met`.
    fn meet(&mut self, found: Found, kind: Kind, seen_from: Vec3) -> usize {
        self.met.iter().position(|met| met.rid == found.rid).unwrap_or_else(|| {
            if kind == Kind::Area
                || crowd::character(found.object).is_some()
                || self.meet_fixed(found, seen_from).is_none()
            {
                let collider = Collider::found(found, kind, self.is_drawn);
                let collider =
                    collider.filter(|it| kind == Kind::Area || self.filter.blocks(it, found.shape, seen_from));
                let (collider, shapes) = (collider.map(Rc::new), Vec::new());
                self.met.push(Met { rid: found.rid, collider, shapes, is_excluded: false, is_fixed: false });
            }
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
    }

    /// A body of one shape is then whole.
    fn add_found(&mut self, at: usize, shape: i32) {
        let met = &self.met[at];
        match met.is_excluded || met.collider.as_ref().is_none_or(|it| it.shape_count() == 1) {
            true => self.add_whole(at),
            false => self.add(at, shape),
        }
    }

    /// Makes the shapes within a ball known. The answer is whether they are so many that the engine may have left some out.
    pub fn discover(&mut self, center: Vec3, radius: f32) -> bool {
        let gap = |(at, _): (Vec3, f32)| at.distance(center);
        if self.searched.is_some_and(|ball| gap(ball) <= SAME_VIEW && gap(ball) + radius <= ball.1) {
            return false;
        }
        self.recall(center, radius);
        loop {
            self.searcher.exclude(&self.excluded);
            let results = self.searcher.within(&self.space, center, radius, BATCH);
            let is_full = results.len() >= BATCH;
            for found in results {
                let at = self.meet(found, Kind::Body, center);
                // A full batch may hide more, which only leaving out whole bodies can bring to light.
                if is_full { self.add_whole(at) } else { self.add_found(at, found.shape) }
            }
            if !is_full {
                return self.end_search(center, radius);
            }
        }
    }

    /// Whether the ball is crowded.
    fn end_search(&mut self, center: Vec3, radius: f32) -> bool {
        let is_within = |[min, max]: [Vec3; 2]| (min - center).max(center - max).max_element() <= radius;
        let count = self.pieces.len() + self.fixed.iter().map(|body| body.shapes.placed.len()).sum::<usize>();
        let all = self.pieces.iter().map(|(_, it)| it).chain(self.fixed.iter().flat_map(|body| &body.shapes.placed));
        let is_crowded = count > CROWDED && all.filter(|it| it.bounds.is_none_or(is_within)).nth(CROWDED).is_some();
        if !is_crowded && self.searched.is_none_or(|(_, before)| radius > before) {
            self.searched = Some((center, radius));
        }
        is_crowded
    }

    /// The places in `met` of the bodies that are not fixed within a ball, or within a larger one that was listed before.
    fn bodies_within(&mut self, center: Vec3, radius: f32) -> Vec<usize> {
        if let Some((.., bodies)) = self.listed.as_ref().filter(|(at, reach, _)| at.distance(center) + radius <= *reach)
        {
            return bodies.clone();
        }
        self.recall(center, radius);
        let fixed = self.met.iter().filter(|met| met.is_fixed).map(|met| met.rid);
        let (mut seen, mut bodies): (Vec<Rid>, _) =
            (self.filter.ignored.iter().copied().chain(fixed).collect(), Vec::new());
        for batch in 0.. {
            self.searcher.exclude(&seen);
            let results = self.searcher.within(&self.space, center, radius, BATCH);
            let is_whole = batch == 0 && results.len() < BATCH;
            for &found in &results {
                let at = self.meet(found, Kind::Body, center);
                if !seen.contains(&found.rid) {
                    seen.push(found.rid);
                    bodies.extend(Some(at).filter(|&at| !self.met[at].is_fixed));
                }
                if is_whole {
                    self.add_found(at, found.shape);
                }
            }
            if is_whole {
                self.end_search(center, radius);
            }
            if results.len() < BATCH {
                break;
            }
        }
        self.listed.insert((center, radius, bodies)).2.clone()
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

    /// All but the fixed ones.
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

impl Drop for Known<'_> {
    fn drop(&mut self) {
        if let Some((center, radius)) = self.around {
            let near = self.fixed.iter().filter(|body| body.is_within(center, radius + SAME_VIEW));
            self.searcher.remembered.replace(near.map(|body| body.found).collect());
        }
    }
}
