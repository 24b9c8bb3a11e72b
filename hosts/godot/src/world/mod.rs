//! `SpatialQuery` over a Godot physics space.
//!
//! Godot's own shape casts bisect, and round edges by a margin. So Godot is only asked which shapes are near each cast,
//! and the core's exact routines are run on those. Godot Physics and Jolt then give the same answers.

mod builder;
mod collider;
mod crowd;
mod drift;
mod filter;
mod fixed;
mod known;
mod marks;
mod placed;
mod push;
mod scenery;
mod searcher;
mod shapes;
mod stray_marks;
mod unlisted;

pub use collider::node_of;
pub use crowd::note_character;
pub use filter::Filter;
pub use push::push_bodies;
pub use scenery::scenery;
pub use searcher::{Searcher, Space};
pub use stray_marks::report_stray_marks;

use clamber::parry::water_depth_in_shape;
use clamber::sweep::Beam;
use clamber::{
    Allows, CapsuleSweep, DynamicBody, Hit, Ladder, Neighbor, Purpose, RayCast, SpatialQuery, Surface, SurfaceId,
    Sweep, Vec3, Water,
};
use collider::{Collider, NAMELESS};
use godot::classes::Engine;
use godot::obj::Singleton;
use known::{Known, Tried};
use placed::Placed;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// How much of a cast is looked along first, in metres. Each next stretch is twice as long, so that a long ray that hits
/// something near never meets the rest of the level.
const FIRST_STRETCH: f32 = 1.5;
/// The longest stretch among many shapes. Its query then stays under the engine's cap, even in a solid grid of 1 m cells.
const CROWDED_STRETCH: f32 = 4.0;
/// How many physics frames what was learnt of a shape or a node is kept after its last use.
const KEPT_FRAMES: u64 = 3600;

#[derive(Debug)]
pub struct GodotWorld<'a>(RefCell<Known<'a>>);

impl<'a> GodotWorld<'a> {
    /// Nothing may move while it is kept. With `is_drawn`, bodies are where physics interpolation draws them.
    pub fn new(searcher: &'a Searcher, space: Space, filter: Filter, is_drawn: bool) -> Self {
        Self(Known::new(searcher, space, filter, is_drawn).into())
    }

    /// Shows `meet` each shape that a cast may touch, until it answers with a length that has been searched. Each search is
    /// centred on the cast, so that it sees the faces that the cast does.
    fn along(&self, path: &RayCast, girth: f32, mut beam: Beam, mut meet: impl FnMut(&Placed, &Collider) -> f32) {
        let (mut searched, mut stretch, mut length, mut tried) =
            (0.0, FIRST_STRETCH.max(girth), path.max_distance, Tried::default());
        let known = &mut *self.0.borrow_mut();
        loop {
            let step = stretch.min(length - searched);
            let is_crowded = known.discover(path.point_at(searched), girth + step);
            known.visit(&mut tried, &mut beam, |placed, collider| {
                length = meet(placed, collider);
                length
            });
            match is_crowded && step > CROWDED_STRETCH {
                true => stretch = (0.5 * step).max(CROWDED_STRETCH),
                false if is_crowded => (searched, stretch) = (searched + stretch, CROWDED_STRETCH),
                false => (searched, stretch) = (searched + stretch, 2.0 * stretch),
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
        self.along(cast, 0.0, Beam::of_ray(cast), |placed, collider| {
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
        self.along(&path, cast.radius + 0.5 * cast.a.distance(cast.b), Beam::of_sweep(cast), |placed, collider| {
            let is_wanted = is_seen_by(cast.purpose, collider)
                && cast.filter.admits(collider.id, || Some(collider.dynamic_body()?.mass));
            let answer = if is_wanted { placed.sweep_capsule(&rest, collider.id) } else { Sweep::Clear };
            if answer != Sweep::Clear {
                let marks = collider.marks();
                best.keep_nearer(answer.with_allows(marks.allows).with_tag(marks.tag), &mut rest.max_distance);
            }
            rest.max_distance
        });
        best
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        let surface = if id == NAMELESS { Surface::FIXED } else { self.collider(id)?.surface() };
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

/// What is kept holds Godot's arrays and objects, which must go before Godot does.
pub fn forget_shapes() {
    fixed::forget_unused_since(u64::MAX);
    shapes::forget_unused_since(u64::MAX);
    builder::stop();
}

/// Now and then, drops what has not been used since the time before.
pub fn tidy_up() {
    thread_local!(static LAST: Cell<u64> = const { Cell::new(0) });
    let frame = Engine::singleton().get_physics_frames();
    if frame >= LAST.get() + KEPT_FRAMES {
        let last = LAST.replace(frame);
        shapes::forget_unused_since(last);
        fixed::forget_unused_since(last);
        drift::forget_unseen_since(last);
        filter::forget_freed();
        marks::forget_freed();
        unlisted::forget_freed();
    }
}
