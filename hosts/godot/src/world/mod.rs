//! `SpatialQuery` over a Godot physics space.
//!
//! Godot's own shape casts bisect, and round edges by a margin. So Godot serves only as the broad phase, and the core's
//! exact casts are the narrow phase. Godot Physics and Jolt then give the same results.

mod broad_phase;
mod builder;
mod collider;
mod crowd;
mod filter;
mod fixed;
mod marks;
mod motion;
mod placed;
mod push;
mod scenery;
mod shapes;
mod step_cache;
mod stray_marks;
mod unlisted;
mod walkers;

pub use broad_phase::{BroadPhase, Space};
pub use collider::node_of;
pub use crowd::register_character;
pub use filter::Filter;
pub use push::push_bodies;
pub use scenery::scenery;
pub use stray_marks::report_stray_marks;

use clamber::parry::water_depth_in_shape;
use clamber::sweep::Beam;
use clamber::{
    Allows, CapsuleSweep, DynamicBody, Hit, Ladder, Neighbor, Purpose, RayCast, SpatialQuery, Surface, SurfaceId,
    Sweep, Vec3, Water,
};
use collider::{Collider, NODELESS};
use godot::classes::Engine;
use godot::obj::Singleton;
use placed::PlacedShape;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use step_cache::{StepCache, Tested};

/// The length of a cast's first broad-phase segment, in metres. Each next one is twice as long, so that a long ray that
/// hits something near never queries the rest of the level.
const FIRST_SEGMENT: f32 = 1.5;
/// The longest segment where shapes are dense, in metres. Its query then stays under the engine's cap, even in a solid
/// grid of 1 m cells.
const CROWDED_SEGMENT: f32 = 4.0;
/// Physics frames between cache evictions. An entry lasts at least this long after its last use.
const EVICTION_FRAMES: u64 = 3600;

#[derive(Debug)]
pub struct GodotWorld<'a>(RefCell<StepCache<'a>>);

impl<'a> GodotWorld<'a> {
    /// Nothing may move while it exists. With `is_interpolated`, bodies are where physics interpolation draws them.
    pub fn new(broad_phase: &'a BroadPhase, space: Space, filter: Filter, is_interpolated: bool) -> Self {
        Self(StepCache::new(broad_phase, space, filter, is_interpolated).into())
    }

    /// Calls `narrow_phase` on each shape that a cast may touch, segment by segment. That returns the cast's remaining
    /// length, and the search ends once it has covered it. Each query is centred on the cast's path, so that it culls
    /// the same back faces.
    fn for_each_candidate(
        &self,
        path: &RayCast,
        bounding_radius: f32,
        mut beam: Beam,
        mut narrow_phase: impl FnMut(&PlacedShape, &Collider) -> f32,
    ) {
        let (mut searched, mut segment, mut length, mut tested) =
            (0.0, FIRST_SEGMENT.max(bounding_radius), path.max_distance, Tested::default());
        let cache = &mut *self.0.borrow_mut();
        loop {
            let step = segment.min(length - searched);
            let is_crowded = cache.query_sphere(path.point_at(searched), bounding_radius + step);
            cache.visit(&mut tested, &mut beam, |placed, collider| {
                length = narrow_phase(placed, collider);
                length
            });
            match is_crowded && step > CROWDED_SEGMENT {
                true => segment = (0.5 * step).max(CROWDED_SEGMENT),
                false if is_crowded => (searched, segment) = (searched + segment, CROWDED_SEGMENT),
                false => (searched, segment) = (searched + segment, 2.0 * segment),
            }
            if searched >= length || length.is_nan() {
                return;
            }
        }
    }

    fn collider(&self, id: SurfaceId) -> Option<Rc<Collider>> {
        self.0.borrow_mut().collider(id)
    }
}

/// A camera looks through actors, but not through a giant that is climbed.
fn is_seen_by(purpose: Purpose, collider: &Collider) -> bool {
    purpose != Purpose::Camera || !collider.marks().is_actor || collider.marks().allows.contains(Allows::CLIMB)
}

impl SpatialQuery for GodotWorld<'_> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        let mut best: Option<Hit> = None;
        self.for_each_candidate(cast, 0.0, Beam::of_ray(cast), |placed, collider| {
            if let Some(hit) = placed.cast_ray(cast, collider.id).filter(|_| is_seen_by(cast.purpose, collider)) {
                best = Some(hit.with_allows(collider.marks().allows).with_tag(collider.marks().tag).or_nearer(best));
            }
            best.map_or(cast.max_distance, |hit| hit.distance)
        });
        best
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        let (mut rest, mut best) = (*cast, Sweep::Clear);
        let path = RayCast::new(cast.center(), cast.direction, cast.max_distance);
        self.for_each_candidate(
            &path,
            cast.radius + 0.5 * cast.a.distance(cast.b),
            Beam::of_sweep(cast),
            |placed, collider| {
                let is_wanted = is_seen_by(cast.purpose, collider)
                    && cast.filter.admits(collider.id, || Some(collider.dynamic_body()?.mass));
                let mut answer = if is_wanted { placed.sweep_capsule(&rest, collider.id) } else { Sweep::Clear };
                if matches!(answer, Sweep::Overlap(_)) && collider.marks().is_walker() {
                    answer = walkers::without_push(answer, cast);
                }
                if answer != Sweep::Clear {
                    let marks = collider.marks();
                    best.keep_nearer(answer.with_allows(marks.allows).with_tag(marks.tag), &mut rest.max_distance);
                }
                rest.max_distance
            },
        );
        best
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        let surface = if id == NODELESS { Surface::FIXED } else { self.collider(id)?.surface() };
        (surface.pose.position.length() < shapes::MAX_EXTENT && surface.pose.rotation.is_normalized())
            .then_some(surface)
    }

    fn friction(&self, id: SurfaceId, _tag: u32) -> f32 {
        self.collider(id).map_or(1.0, |collider| collider.marks().friction)
    }

    fn moving_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        let moving = self.0.borrow_mut().moving_within(center, radius);
        moving.into_iter().for_each(visit);
    }

    fn dynamic_body(&self, id: SurfaceId) -> Option<DynamicBody> {
        self.collider(id)?.dynamic_body()
    }

    fn dynamic_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        let near = self.0.borrow_mut().colliders_within(center, radius);
        near.iter().filter(|it| it.dynamic_body().is_some()).for_each(|it| visit(it.id));
    }

    fn neighbors(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(&Neighbor)) {
        if crowd::has_several() {
            let near = self.0.borrow_mut().colliders_within(center, radius);
            near.iter().filter_map(|it| crowd::character(it.id)).for_each(|it| visit(&it));
        }
    }

    fn water(&self, point: Vec3, up: Vec3) -> Option<Water> {
        let depth_in = |(area, index): (Rc<Collider>, i32)| {
            let placed = area.marks().is_water.then(|| area.shape(index))??;
            let depth = water_depth_in_shape(point, up, &*placed.shape, &placed.pose)?;
            Some(Water::new(depth, area.id).with_current(area.surface().pose.rotation * area.marks().current))
        };
        let areas = self.0.borrow_mut().areas_at(point);
        areas.into_iter().filter_map(depth_in).reduce(Water::or_deeper)
    }

    fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        self.collider(id)?.ladder()
    }

    fn carries(&self, id: SurfaceId) -> bool {
        self.collider(id).is_none_or(|collider| collider.marks().carries)
    }
}

/// Empties the caches. They hold Godot's arrays and objects, which must be dropped before Godot shuts down.
pub fn clear_caches() {
    fixed::forget_unused_since(u64::MAX);
    shapes::forget_unused_since(u64::MAX);
    builder::stop();
}

/// Every `EVICTION_FRAMES`, drops the cache entries that have been unused since the last eviction.
pub fn evict_stale() {
    thread_local!(static LAST: Cell<u64> = const { Cell::new(0) });
    let frame = Engine::singleton().get_physics_frames();
    if frame >= LAST.get() + EVICTION_FRAMES {
        let last = LAST.replace(frame);
        shapes::forget_unused_since(last);
        fixed::forget_unused_since(last);
        motion::forget_unseen_since(last);
        filter::forget_freed();
        marks::forget_freed();
        unlisted::forget_freed();
    }
}
