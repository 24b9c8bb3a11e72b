//! `SpatialQuery` over a Godot physics space.
//!
//! Godot's own shape casts bisect, and round edges by a margin. So Godot is only asked which shapes are near each cast,
//! and the core's exact routines are run on those. Godot Physics and Jolt then give the same answers.

mod collider;
mod drift;
mod dry_water;
mod marks;
mod shapes;

pub use collider::node_of;
pub use dry_water::report_dry_water;
pub use shapes::{drop_unused_shapes, forget_shapes};

use crate::convert::ToEngine;
use clamber::Error;
use clamber::parry::{cast_ray_on_shape, sweep_capsule_on_shape, water_depth_in_shape};
use clamber::sweep::Beam;
use clamber::{CapsuleSweep, Hit, Ladder, ParryWorld, RayCast, SpatialQuery, Surface, SurfaceId, Sweep, Vec3, Water};
use collider::{Collider, NAMELESS};
use godot::classes::{PhysicsDirectSpaceState3D, PhysicsPointQueryParameters3D, PhysicsShapeQueryParameters3D};
use godot::classes::{SphereShape3D, World3D};
use godot::prelude::*;
use shapes::Placed;
use std::cell::RefCell;
use std::rc::Rc;

/// The most results asked for at once. Jolt gives one for each triangle, and each is a dictionary.
const BATCH: i32 = 24;
/// The most areas that are looked at for water at one point.
const MAX_AREAS: i32 = 32;
/// How much of a cast is looked along first, in metres. Each next stretch is twice as long, so that a long ray that hits
/// something near never meets the rest of the level.
const FIRST_STRETCH: f32 = 1.5;
/// A search goes this much further than it must, as a factor and in metres: Jolt rounds a box's corners by up to 0.04.
const SEARCH_SLACK: [f32; 2] = [1.05, 0.05];

/// The objects that queries are made with. Keep one, and lend a world from it for each step.
#[derive(Debug)]
pub struct Searcher {
    ball: Gd<SphereShape3D>,
    bodies: Gd<PhysicsShapeQueryParameters3D>,
    areas: Gd<PhysicsPointQueryParameters3D>,
}

impl Default for Searcher {
    fn default() -> Self {
        let (ball, mut bodies, mut areas) =
            (SphereShape3D::new_gd(), PhysicsShapeQueryParameters3D::new_gd(), PhysicsPointQueryParameters3D::new_gd());
        bodies.set_shape(&ball);
        areas.set_collide_with_bodies(false);
        areas.set_collide_with_areas(true);
        Self { ball, bodies, areas }
    }
}

impl Searcher {
    /// The bodies in `mask`, but for `ignored`. Nothing may move while it is kept.
    pub fn world(
        &self,
        world: Option<Gd<World3D>>,
        mask: u32,
        ignored: Array<Rid>,
    ) -> Result<GodotWorld<'_>, &'static str> {
        let space = world.and_then(|world| world.get_direct_space_state());
        let space = space.ok_or("the physics space can't be read now: it must be in the tree, and not be stepping")?;
        self.bodies.clone().set_collision_mask(mask);
        let known = Known { excluded: ignored.duplicate_shallow(), is_exclusion_stale: true, ..Known::default() };
        Ok(GodotWorld { searcher: self, space, ignored, is_drawn: false, known: known.into() })
    }
}

#[derive(Debug)]
pub struct GodotWorld<'a> {
    searcher: &'a Searcher,
    space: Gd<PhysicsDirectSpaceState3D>,
    ignored: Array<Rid>,
    is_drawn: bool,
    known: RefCell<Known>,
}

/// What the searches have found so far.
#[derive(Debug, Default)]
struct Known {
    colliders: Vec<Rc<Collider>>,
    pieces: Vec<Piece>,
    /// The bodies that need not be found again, as all their shapes are known.
    excluded: Array<Rid>,
    is_exclusion_stale: bool,
}

#[derive(Debug)]
struct Piece {
    collider: Rc<Collider>,
    index: i32,
    placed: Option<Rc<Placed>>,
}

impl GodotWorld<'_> {
    /// With moving bodies where physics interpolation draws them.
    pub fn interpolated(self) -> Self {
        Self { is_drawn: true, ..self }
    }

    /// The fixed bodies within a ball, for a bake on another thread.
    pub fn fixed_part(&self, center: Vec3, radius: f32) -> Result<ParryWorld, Error> {
        // Both engines pass over a face that is seen from behind, and every face is seen from one of these.
        for corner in 0..8 {
            let side = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
            self.discover(center + side * radius, radius * (1.0 + side.length()));
        }
        let (mut world, known) = (ParryWorld::new(), self.known.borrow());
        for piece in known.pieces.iter().filter(|piece| !piece.collider.can_move()) {
            let (Some(placed), marks) = (&piece.placed, piece.collider.marks()) else { continue };
            let id = world.add(placed.shape.clone(), placed.pose)?;
            world.set_allows(id, marks.allows)?;
            world.set_friction(id, marks.friction)?;
            world.set_ladder(id, marks.is_ladder)?;
        }
        drop(known);
        let mut query = self.searcher.bodies.clone();
        query.set_collide_with_areas(true);
        query.set_collide_with_bodies(false);
        query.set_collision_mask(u32::MAX);
        let mut pools = Vec::new();
        self.visit_near(center, radius, |area| pools.extend(area.marks().is_water.then_some(area)));
        query.set_collide_with_areas(false);
        query.set_collide_with_bodies(true);
        for pool in pools {
            for placed in pool.enabled_shapes().filter_map(|index| pool.shape(index)).filter(|it| it.shape.is_convex())
            {
                let id = world.add(placed.shape.clone(), placed.pose)?;
                world.set_water(id, Some(pool.marks().current))?;
            }
        }
        Ok(world)
    }

    fn search(&self, center: Vec3, radius: f32) -> Vec<(Rc<Collider>, i32)> {
        let mut query = self.searcher.bodies.clone();
        self.searcher.ball.clone().set_radius(radius * SEARCH_SLACK[0] + SEARCH_SLACK[1]);
        query.set_transform(Transform3D::new(Basis::IDENTITY, center.engine()));
        self.read(&self.space.clone().intersect_shape_ex(&query).max_results(BATCH).done())
    }

    fn read(&self, results: &Array<VarDictionary>) -> Vec<(Rc<Collider>, i32)> {
        let read = |result: VarDictionary| {
            let (rid, colliders) = (result.get("rid")?.try_to().ok()?, &mut self.known.borrow_mut().colliders);
            let at = colliders.iter().position(|collider| collider.rid == Some(rid)).unwrap_or_else(|| {
                let id = SurfaceId(result.get_or_nil("collider_id").try_to::<i64>().unwrap_or(0) as u64);
                let id = if node_of(id).is_some() { id } else { NAMELESS };
                colliders.push(Collider::new(Some(rid), id, self.is_drawn).into());
                colliders.len() - 1
            });
            Some((colliders[at].clone(), result.get("shape")?.try_to().ok()?))
        };
        results.iter_shared().filter_map(read).collect()
    }

    /// Makes every shape within a ball known.
    fn discover(&self, center: Vec3, radius: f32) {
        loop {
            if std::mem::take(&mut self.known.borrow_mut().is_exclusion_stale) {
                self.searcher.bodies.clone().set_exclude(&self.known.borrow().excluded);
            }
            let found = self.search(center, radius);
            let (is_full, known) = (found.len() >= BATCH as usize, &mut *self.known.borrow_mut());
            for (collider, index) in found {
                let Some(rid) = collider.rid.filter(|rid| !known.excluded.contains(*rid)) else { continue };
                // A full batch may hide more, which only leaving out whole bodies can bring to light.
                if is_full || collider.shape_count() == 1 {
                    collider.enabled_shapes().for_each(|index| known.add(&collider, index));
                    known.excluded.push(rid);
                    known.is_exclusion_stale = true;
                } else {
                    known.add(&collider, index);
                }
            }
            if !is_full {
                return;
            }
        }
    }

    /// Calls `visit` once with each collider within a ball.
    fn visit_near(&self, center: Vec3, radius: f32, mut visit: impl FnMut(Rc<Collider>)) {
        let mut seen = self.ignored.duplicate_shallow();
        loop {
            self.searcher.bodies.clone().set_exclude(&seen);
            self.known.borrow_mut().is_exclusion_stale = true;
            let found = self.search(center, radius);
            let is_full = found.len() >= BATCH as usize;
            for (collider, _) in found {
                if let Some(rid) = collider.rid.filter(|rid| !seen.contains(*rid)) {
                    seen.push(rid);
                    visit(collider);
                }
            }
            if !is_full {
                return;
            }
        }
    }

    /// Shows `meet` each shape that a cast may touch, until it answers with a length that has been searched. Each search is
    /// centred on the cast, as both engines pass over a face whose back is to the centre.
    fn along(&self, path: &RayCast, girth: f32, mut beam: Beam, mut meet: impl FnMut(&Placed, &Collider) -> f32) {
        let (mut searched, mut stretch, mut length, mut tried) = (0.0, FIRST_STRETCH.max(girth), path.max_distance, 0);
        loop {
            let step = stretch.min(length - searched);
            self.discover(path.point_at(searched), girth + step);
            let known = self.known.borrow();
            for Piece { collider, placed, .. } in &known.pieces[tried..] {
                if let Some(placed) = placed.as_ref().filter(|it| beam.touches(it.bounds.mins, it.bounds.maxs)) {
                    length = meet(placed, collider);
                    beam.shorten(length);
                }
            }
            (searched, stretch, tried) = (searched + stretch, 2.0 * stretch, known.pieces.len());
            if searched >= length || length.is_nan() {
                return;
            }
        }
    }

    fn collider(&self, id: SurfaceId) -> Option<Rc<Collider>> {
        let colliders = &mut self.known.borrow_mut().colliders;
        colliders.iter().find(|collider| collider.id == id).cloned().or_else(|| {
            node_of(id)?;
            colliders.push(Collider::new(None, id, self.is_drawn).into());
            colliders.last().cloned()
        })
    }
}

impl Known {
    fn add(&mut self, collider: &Rc<Collider>, index: i32) {
        if !self.pieces.iter().any(|piece| piece.index == index && Rc::ptr_eq(&piece.collider, collider)) {
            self.pieces.push(Piece { collider: collider.clone(), index, placed: collider.shape(index) });
        }
    }
}

impl SpatialQuery for GodotWorld<'_> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        let (mut rest, mut best) = (*cast, None);
        self.along(cast, 0.0, Beam::of_ray(cast), |placed, collider| {
            if let Some(hit) = cast_ray_on_shape(&rest, &*placed.shape, &placed.pose, collider.id) {
                best = Some(hit.with_allows(collider.marks().allows).with_tag(collider.marks().tag));
                rest.max_distance = hit.distance;
            }
            rest.max_distance
        });
        best
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        let (mut rest, mut best) = (*cast, Sweep::Clear);
        let path = RayCast::new(cast.center(), cast.direction, cast.max_distance);
        self.along(&path, cast.radius + 0.5 * cast.a.distance(cast.b), Beam::of_sweep(cast), |placed, collider| {
            let answer = sweep_capsule_on_shape(&rest, &*placed.shape, &placed.pose, collider.id);
            if answer != Sweep::Clear {
                best = best.or_nearer(answer.with_allows(collider.marks().allows).with_tag(collider.marks().tag));
                rest.max_distance = best.free_distance(rest.max_distance);
            }
            rest.max_distance
        });
        best
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        if id == NAMELESS { Some(Surface::FIXED) } else { Some(self.collider(id)?.surface()) }
    }

    fn friction(&self, id: SurfaceId, _tag: u32) -> f32 {
        self.collider(id).map_or(1.0, |collider| collider.marks().friction)
    }

    fn moving_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.visit_near(center, radius, |collider| {
            if collider.can_move() {
                visit(collider.id);
            }
        });
    }

    fn water(&self, point: Vec3, up: Vec3) -> Option<Water> {
        let mut query = self.searcher.areas.clone();
        query.set_position(point.engine());
        let found = self.read(&self.space.clone().intersect_point_ex(&query).max_results(MAX_AREAS).done());
        let depth_in = |(area, index): (Rc<Collider>, i32)| {
            let placed = area.marks().is_water.then(|| area.shape(index))??;
            let depth = water_depth_in_shape(point, up, &*placed.shape, &placed.pose)?;
            Some(Water::new(depth, area.id).with_current(area.surface().pose.rotation * area.marks().current))
        };
        found.into_iter().filter_map(depth_in).reduce(Water::or_deeper)
    }

    fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        self.collider(id)?.ladder()
    }
}
