//! The broad-phase results of one step, cached across its casts.

use super::broad_phase::{BroadPhase, ENGINE_CAP, Space};
use super::collider::{Collider, FoundShape, Kind, node_of};
use super::crowd;
use super::filter::Filter;
use super::fixed::{FixedBody, fixed_body};
use super::placed::PlacedShape;
use super::unlisted::unlisted;
use crate::log::muted;
use clamber::sweep::Beam;
use clamber::{SurfaceId, Vec3};
use godot::classes::Engine;
use godot::prelude::*;
use std::rc::Rc;

/// The most results per query. Godot allocates a dictionary for each.
const BATCH: usize = 24;
/// With more cached shapes than this in a query's bounds, the engine's cap may have truncated it.
const CROWDED: usize = ENGINE_CAP / 8;
/// A query is reused for casts that start this near its centre, in metres: about a step height. From further off, a
/// cast might hit the front of a mesh that the query culled as back-facing.
const REUSE_DISTANCE: f32 = 0.4;
/// The least radius within which fixed bodies are remembered for the next step, in metres. It covers a figure's limbs
/// and casts, measured from one foot.
const MIN_REMEMBERED_RADIUS: f32 = 3.0;

#[derive(Debug)]
pub struct StepCache<'a> {
    broad_phase: &'a BroadPhase,
    space: Space,
    filter: Filter,
    is_interpolated: bool,
    frame: u64,
    entries: Vec<Entry>,
    /// Colliders that were looked up by id.
    by_id: Vec<Rc<Collider>>,
    unlisted_water: Vec<Rc<Collider>>,
    /// The shapes of all but the fixed bodies.
    pieces: Vec<(Rc<Collider>, PlacedShape)>,
    fixed: Vec<Rc<FixedBody>>,
    /// The bodies that queries exclude: ignored, or cached with all their shapes.
    excluded: Vec<Rid>,
    /// The largest sphere that has been queried without risk of truncation.
    searched: Option<(Vec3, f32)>,
    /// A sphere at the first query's centre. The fixed bodies in it are remembered for the next step.
    remembered_sphere: Option<(Vec3, f32)>,
    /// The last sphere of `bodies_within`, and its result.
    listed: Option<(Vec3, f32, Vec<usize>)>,
}

#[derive(Debug)]
struct Entry {
    rid: Rid,
    /// `None` for a body that does not block.
    collider: Option<Rc<Collider>>,
    /// The indices of its shapes that are in `pieces`.
    shapes: Vec<i32>,
    is_excluded: bool,
    is_fixed: bool,
}

/// How many of `fixed` and of `pieces` a cast has already been tested against.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tested {
    fixed: usize,
    pieces: usize,
}

impl<'a> StepCache<'a> {
    pub fn new(broad_phase: &'a BroadPhase, space: Space, filter: Filter, is_interpolated: bool) -> Self {
        broad_phase.look_for(Kind::Body, filter.mask);
        let (water, bodies): (Vec<_>, _) =
            unlisted(space.rid, is_interpolated).into_iter().partition(|it| it.kind == Kind::Area);
        let (entries, by_id, pieces, fixed, searched, remembered_sphere, listed) = Default::default();
        let mut cache = Self {
            broad_phase,
            space,
            is_interpolated,
            frame: Engine::singleton().get_physics_frames(),
            entries,
            by_id,
            unlisted_water: water.into_iter().map(Rc::new).collect(),
            pieces,
            fixed,
            excluded: filter.ignored.clone(),
            searched,
            remembered_sphere,
            listed,
            filter,
        };
        for body in &bodies {
            let is_wanted = |rid: &Rid| body.layers() & cache.filter.mask != 0 && !cache.filter.ignored.contains(rid);
            let Some(rid) = body.rid.filter(is_wanted) else { continue };
            for shape in body.boundaries() {
                let at = cache.entry_index(FoundShape { rid, object: body.id, shape }, Kind::Body, Vec3::ZERO);
                cache.add_shape(at, shape);
            }
        }
        cache
    }

    /// Calls `narrow_phase` on each shape near `beam` that is not yet `tested`. That returns the cast's remaining
    /// length.
    pub fn visit(
        &self,
        tested: &mut Tested,
        beam: &mut Beam,
        mut narrow_phase: impl FnMut(&PlacedShape, &Collider) -> f32,
    ) {
        let Tested { fixed, pieces } =
            std::mem::replace(tested, Tested { fixed: self.fixed.len(), pieces: self.pieces.len() });
        let mut test = |beam: &mut Beam, placed: &PlacedShape, collider: &Collider| {
            if placed.is_near(beam) {
                beam.shorten(narrow_phase(placed, collider));
            }
        };
        for body in &self.fixed[fixed..] {
            if body.shapes.bounds.is_none_or(|[min, max]| beam.touches(min, max)) {
                body.shapes.placed.iter().for_each(|placed| test(beam, placed, &body.collider));
            }
        }
        self.pieces[pieces..].iter().for_each(|(collider, placed)| test(beam, placed, collider));
    }

    /// Before this step's first query, caches the fixed bodies that were near in the last step.
    fn add_remembered(&mut self, center: Vec3, radius: f32) {
        if self.remembered_sphere.is_some() {
            return;
        }
        self.remembered_sphere = Some((center, radius.max(MIN_REMEMBERED_RADIUS)));
        for found in self.broad_phase.remembered.take() {
            if !self.filter.ignored.contains(&found.rid) && self.entries.iter().all(|entry| entry.rid != found.rid) {
                self.add_fixed(found, center);
            }
        }
    }

    fn add_fixed(&mut self, found: FoundShape, seen_from: Vec3) -> Option<()> {
        let body = fixed_body(found, self.space.rid, self.is_interpolated, self.frame)?;
        let blocks =
            body.layers & self.filter.mask != 0 && self.filter.blocks(&body.collider, body.shapes.first()?, seen_from);
        let collider = blocks.then(|| body.collider.clone());
        self.entries.push(Entry { rid: found.rid, collider, shapes: Vec::new(), is_excluded: true, is_fixed: true });
        self.excluded.push(found.rid);
        self.fixed.extend(blocks.then_some(body));
        Some(())
    }

    /// The body's index in `entries`, where it is added if it is new.
    fn entry_index(&mut self, found: FoundShape, kind: Kind, seen_from: Vec3) -> usize {
        self.entries.iter().position(|entry| entry.rid == found.rid).unwrap_or_else(|| {
            if kind == Kind::Area
                || crowd::character(found.object).is_some()
                || self.add_fixed(found, seen_from).is_none()
            {
                let collider = Collider::found(found, kind, self.is_interpolated);
                let collider =
                    collider.filter(|it| kind == Kind::Area || self.filter.blocks(it, found.shape, seen_from));
                let (collider, shapes) = (collider.map(Rc::new), Vec::new());
                self.entries.push(Entry { rid: found.rid, collider, shapes, is_excluded: false, is_fixed: false });
            }
            self.entries.len() - 1
        })
    }

    fn add_shape(&mut self, at: usize, shape: i32) {
        let entry = &mut self.entries[at];
        if let Some(collider) = entry.collider.as_ref().filter(|_| !entry.is_excluded && !entry.shapes.contains(&shape))
        {
            entry.shapes.push(shape);
            self.pieces.extend(collider.shape(shape).map(|placed| (collider.clone(), placed)));
        }
    }

    fn add_all_shapes(&mut self, at: usize) {
        let entry = &mut self.entries[at];
        if std::mem::replace(&mut entry.is_excluded, true) {
            return;
        }
        if let Some(collider) = &entry.collider {
            let rest = collider.enabled_shapes().filter(|shape| !entry.shapes.contains(shape));
            self.pieces.extend(rest.filter_map(|shape| Some((collider.clone(), collider.shape(shape)?))));
        }
        self.excluded.push(entry.rid);
    }

    /// Adds a shape that a query found. A body with no other is then excluded from further queries.
    fn add_found(&mut self, at: usize, shape: i32) {
        let entry = &self.entries[at];
        match entry.is_excluded || entry.collider.as_ref().is_none_or(|it| it.shape_count() == 1) {
            true => self.add_all_shapes(at),
            false => self.add_shape(at, shape),
        }
    }

    /// Caches the shapes within a sphere. Returns whether they are so many that the engine may have left some out.
    pub fn query_sphere(&mut self, center: Vec3, radius: f32) -> bool {
        let gap = |(at, _): (Vec3, f32)| at.distance(center);
        if self.searched.is_some_and(|sphere| gap(sphere) <= REUSE_DISTANCE && gap(sphere) + radius <= sphere.1) {
            return false;
        }
        self.add_remembered(center, radius);
        loop {
            self.broad_phase.exclude(&self.excluded);
            let results = self.broad_phase.within(&self.space, center, radius, BATCH);
            let is_full = results.len() >= BATCH;
            for found in results {
                let at = self.entry_index(found, Kind::Body, center);
                // A full batch may hide more results, and a query can only exclude whole bodies.
                if is_full { self.add_all_shapes(at) } else { self.add_found(at, found.shape) }
            }
            if !is_full {
                return self.end_search(center, radius);
            }
        }
    }

    /// Records a finished query for reuse, unless its sphere is crowded. Returns whether it is.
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

    /// The indices in `entries` of the non-fixed bodies within a sphere, or within a cached one that contains it.
    fn bodies_within(&mut self, center: Vec3, radius: f32) -> Vec<usize> {
        if let Some((.., bodies)) =
            self.listed.as_ref().filter(|(at, listed_radius, _)| at.distance(center) + radius <= *listed_radius)
        {
            return bodies.clone();
        }
        self.add_remembered(center, radius);
        let fixed = self.entries.iter().filter(|entry| entry.is_fixed).map(|entry| entry.rid);
        let (mut seen, mut bodies): (Vec<Rid>, _) =
            (self.filter.ignored.iter().copied().chain(fixed).collect(), Vec::new());
        for batch in 0.. {
            self.broad_phase.exclude(&seen);
            let results = self.broad_phase.within(&self.space, center, radius, BATCH);
            let is_whole = batch == 0 && results.len() < BATCH;
            for &found in &results {
                let at = self.entry_index(found, Kind::Body, center);
                if !seen.contains(&found.rid) {
                    seen.push(found.rid);
                    bodies.extend(Some(at).filter(|&at| !self.entries[at].is_fixed));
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
            let Some(collider) = self.entries[at].collider.clone().filter(|it| it.may_move()) else { continue };
            // The engine may still have it where it was a frame ago.
            if !collider.is_simulated() {
                self.add_all_shapes(at);
            }
            moving.extend(Some(collider.id).filter(|id| !moving.contains(id)));
        }
        moving
    }

    /// The colliders within a sphere, except the fixed ones.
    pub fn colliders_within(&mut self, center: Vec3, radius: f32) -> Vec<Rc<Collider>> {
        self.bodies_within(center, radius).into_iter().filter_map(|at| self.entries[at].collider.clone()).collect()
    }

    /// Each shape of an area that `point` may be in.
    pub fn areas_at(&mut self, point: Vec3) -> Vec<(Rc<Collider>, i32)> {
        let unlisted =
            self.unlisted_water.iter().flat_map(|area| area.enabled_shapes().map(|shape| (area.clone(), shape)));
        let mut areas: Vec<_> = unlisted.collect();
        for found in self.broad_phase.areas_at(&self.space, point) {
            let at = self.entry_index(found, Kind::Area, point);
            areas.extend(self.entries[at].collider.clone().map(|area| (area, found.shape)));
        }
        areas
    }

    pub fn collider(&mut self, id: SurfaceId) -> Option<Rc<Collider>> {
        let mut cached = self.by_id.iter().chain(self.entries.iter().filter_map(|entry| entry.collider.as_ref()));
        cached.find(|collider| collider.id == id).cloned().or_else(|| {
            // The id may be from another run's save, and the engine would log it as corrupt.
            self.by_id.push(Collider::of_node(muted(|| node_of(id))?, self.is_interpolated)?.into());
            self.by_id.last().cloned()
        })
    }
}

impl Drop for StepCache<'_> {
    fn drop(&mut self) {
        if let Some((center, radius)) = self.remembered_sphere {
            let near = self.fixed.iter().filter(|body| body.is_within(center, radius + REUSE_DISTANCE));
            self.broad_phase.remembered.replace(near.map(|body| body.found).collect());
        }
    }
}
