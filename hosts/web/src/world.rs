//! The collision world: a built-in `ParryWorld`, or JavaScript's callbacks. `js/world.ts` is the other end.

use crate::callbacks::{CallbackWorld, has_thrown, read_allows, read_body, report_probe, write_hit};
use crate::error::{Outcome, attempt, succeeds};
use crate::tape::{Tape, id_of};
use clamber::parry::convex_hull;
use clamber::reexports::parry3d::{math, shape::SharedShape};
use clamber::{CapsuleSweep, Hit, Purpose, Surface, Sweep};
use clamber::{Character, Nearby, Neighbor, Observed, ParryWorld, Pose, RayCast, SpatialQuery, SurfaceId, Vec3};
use std::cell::RefCell;
use std::sync::atomic::{AtomicU32, Ordering};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Debug)]
pub struct RawWorld {
    /// `None` in a callback world.
    parry: Option<ParryWorld>,
    /// The characters added to a callback world. A `ParryWorld` tracks its own.
    characters: Vec<Neighbor>,
    /// An id unique to this world, if its callbacks have `gather`.
    gather_id: Option<u32>,
    last_id: f64,
}

/// Per-character data for world queries.
#[derive(Debug, Default)]
pub struct QueryContext {
    /// Its collider, in the one world that it has been added to.
    pub own_collider: Option<SurfaceId>,
    /// A cache of nearby solids, allocated on first use with `gather` callbacks. A `ParryWorld` is as fast without.
    nearby: RefCell<Option<Box<Nearby>>>,
    is_uncached: bool,
    /// Whether it has moves in JavaScript, which may throw.
    pub has_scripted_moves: bool,
}

impl QueryContext {
    pub fn without_cache(&self) -> Self {
        Self { own_collider: self.own_collider, is_uncached: true, ..Self::default() }
    }
}

#[wasm_bindgen]
impl RawWorld {
    #[wasm_bindgen(constructor)]
    pub fn new(is_scripted: bool, gathers: bool) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let gather_id = gathers.then(|| COUNT.fetch_add(1, Ordering::Relaxed));
        Self { parry: (!is_scripted).then(ParryWorld::new), characters: Vec::new(), gather_id, last_id: 0.0 }
    }

    /// Tape in: a pose, half extents, and the box's centre in local space.
    pub fn add_box(&mut self) -> Option<f64> {
        let tape = &mut Tape::default();
        let (pose, half, center) = (read_pose(tape), tape.vector(), tape.vector());
        self.add(|world| {
            if !is_in_range(center) {
                return Err("`center` must be finite".into());
            }
            let id = world.add_box(half, pose)?;
            if center != Vec3::ZERO {
                let part = (math::Pose::from_translation(center), SharedShape::cuboid(half.x, half.y, half.z));
                world.set_shape(id, SharedShape::compound(vec![part]))?;
            }
            Ok(id)
        })
    }

    /// Tape in: a pose. With no `indices`, each three vertices are a triangle.
    pub fn add_mesh(&mut self, vertices: &[f32], indices: Option<Vec<u32>>) -> Option<f64> {
        let pose = read_pose(&mut Tape::default());
        self.add(|world| {
            let vertices: Vec<Vec3> = triples("vertices", vertices)?.iter().copied().map(Vec3::from).collect();
            let indices = indices.unwrap_or_else(|| (0..vertices.len() as u32).collect());
            Ok(world.add_mesh(vertices, triples("indices", &indices)?.into(), pose)?)
        })
    }

    /// Tape in: a pose.
    pub fn add_hull(&mut self, points: &[f32]) -> Option<f64> {
        let pose = read_pose(&mut Tape::default());
        self.add(|world| {
            let points: Vec<Vec3> = triples("points", points)?.iter().copied().map(Vec3::from).collect();
            let hull = convex_hull(&points).filter(|_| points.len() > 3);
            Ok(world.add(hull.ok_or("`points` must be finite, and enclose a volume")?, pose)?)
        })
    }

    /// Tape in: all of the surface's marks, changed or not.
    pub fn mark(&mut self, id: f64) -> bool {
        let (tape, id) = (&mut Tape::default(), id_of(id));
        let (allows, friction, tag, is_ladder) = (read_allows(tape), tape.number(), tape.double(), tape.flag());
        let (is_water, current, conveyor) = (tape.flag(), tape.vector(), tape.vector());
        self.change(|world| {
            if f64::from(tag as u32) != tag {
                return Err("`tag` must be a whole number from 0 to 4294967295".into());
            }
            world.set_friction(id, friction)?;
            world.set_water(id, is_water.then_some(current))?;
            world.set_surface(id, world.surface(id).unwrap_or_default().with_conveyor_velocity(conveyor))?;
            Ok(world.set_allows(id, allows).and(world.set_tag(id, tag as u32)).and(world.set_ladder(id, is_ladder))?)
        })
    }

    /// Tape in: an id, a pose and `dt`.
    pub fn move_to(&mut self) -> bool {
        let tape = &mut Tape::default();
        self.change(|world| Ok(world.move_to(tape.id(), read_pose(tape), tape.number())?))
    }

    /// Tape in: an id, a pose, linear and angular velocity, and mass properties.
    pub fn set_body(&mut self) -> bool {
        let tape = &mut Tape::default();
        let (id, surface) = (tape.id(), Surface::new(read_pose(tape)).with_linear_velocity(tape.vector()));
        let (surface, body) = (surface.with_angular_velocity(tape.vector()), read_body(tape));
        self.change(|world| {
            let before = world.dynamic_body(id);
            world.set_dynamic_body(id, Some(body))?;
            Ok(world.set_surface(id, surface).inspect_err(|_| _ = world.set_dynamic_body(id, before))?)
        })
    }

    /// The static geometry, serialised for a route bake.
    pub fn level(&self) -> Option<Vec<u8>> {
        attempt(|| Ok(clamber_web_wire::level::write(self.parry.as_ref().ok_or("`world` must be a World")?)))
    }

    /// Tape in: centre, direction, max distance and radius. Tape out: the hit. Ignores characters.
    pub fn cast_sphere(&self) -> Option<bool> {
        let tape = &mut Tape::default();
        let (center, direction, length, radius) = (tape.vector(), tape.vector(), tape.number(), tape.number());
        attempt(|| {
            let direction = direction.try_normalize().ok_or("`direction` must be finite, and not zero")?;
            is_in_range(center).then_some(()).ok_or("`origin` must be finite")?;
            (length >= 0.0).then_some(()).ok_or("`maxDistance` must be 0 or more")?;
            (1e-6..=1e7).contains(&radius).then_some(()).ok_or("`radius` must be from 0.000001 to 10000000")?;
            let cast =
                CapsuleSweep::new(center, center, radius, direction, length.min(1e9)).with_purpose(Purpose::Camera);
            let hit = match self.parry.as_ref().ok_or("`world` must be a World")?.view().sweep_capsule(&cast) {
                Sweep::Overlap(it) => {
                    Some(Hit::new(0.0, center - it.normal * (radius - it.depth), it.normal, it.surface))
                }
                answer => answer.hit(),
            };
            Ok(hit.inspect(write_hit).is_some())
        })
    }

    pub fn remove(&mut self, id: f64) -> bool {
        self.characters.retain(|it| it.surface != id_of(id));
        self.parry.is_none() || self.change(|world| Ok(world.remove(id_of(id))?))
    }

    /// Tape in: origin, direction and max distance. Tape out: the hit. Returns false for a miss or an invalid ray.
    pub fn cast_ray(&self) -> bool {
        let tape = &mut Tape::default();
        let (origin, direction, length) = (tape.vector(), tape.vector().try_normalize(), tape.number().min(1e9));
        let cast = direction.filter(|_| origin.is_finite()).map(|direction| RayCast::new(origin, direction, length));
        cast.and_then(|cast| self.parry.as_ref()?.view().cast_ray(&cast)).inspect(write_hit).is_some()
    }
}

impl RawWorld {
    /// Returns its collider's id. In a callback world that is `surface`, which the game has already created.
    pub fn add_character(&mut self, character: &Character, surface: f64) -> Option<f64> {
        if self.parry.is_some() {
            return self.add(|world| Ok(world.add_character(character)?));
        }
        self.characters.push(character.as_neighbor(id_of(surface)));
        Some(surface)
    }

    pub fn move_character(&mut self, own: SurfaceId, character: &Character, dt: f32) -> Outcome {
        self.characters.iter_mut().filter(|it| it.surface == own).for_each(|it| *it = character.as_neighbor(own));
        Ok(self.parry.iter_mut().try_for_each(|world| world.move_character(own, character, dt))?)
    }

    /// Runs `work` on a copy of `state`, and commits the copy only if `work` succeeded and no callback threw.
    /// With `is_probed`, each cast is reported to `onProbe`.
    pub fn transact<S: Copy, T>(
        &self,
        &QueryContext { own_collider, ref nearby, is_uncached, has_scripted_moves }: &QueryContext,
        is_probed: bool,
        state: &mut S,
        work: impl FnOnce(&mut S, &dyn SpatialQuery) -> Outcome<T>,
    ) -> Outcome<T> {
        let view = self.parry.as_ref().map(|world| own_collider.map_or(world.view(), |own| world.view().ignoring(own)));
        let scripted = CallbackWorld { characters: &self.characters, own_collider, gather_id: self.gather_id };
        let mut nearby = self.gather_id.filter(|_| !is_uncached).and_then(|_| nearby.try_borrow_mut().ok());
        let cached = nearby.as_mut().map(|nearby| nearby.get_or_insert_default().over(scripted));
        let scripted = cached.as_ref().map_or::<&dyn SpatialQuery, _>(&scripted, |cached| cached);
        let (mut copy, world) = (*state, view.as_ref().map_or::<&dyn SpatialQuery, _>(scripted, |view| view));
        let observed = Observed::new(world, report_probe);
        let result = work(&mut copy, if is_probed { &observed } else { world })?;
        if (is_probed || has_scripted_moves || self.parry.is_none()) && has_thrown() {
            return Err("a callback threw".into());
        }
        *state = copy;
        Ok(result)
    }

    /// Ids count up from 1, so a level that is built in the same order has the same ones, and saves stay valid.
    fn add(&mut self, add: impl FnOnce(&mut ParryWorld) -> Outcome<SurfaceId>) -> Option<f64> {
        let id = self.last_id + 1.0;
        self.change(|world| add(world).and_then(|given| Ok(world.set_id(given, id_of(id))?)))
            .then(|| self.last_id = id)?;
        Some(id)
    }

    fn change(&mut self, work: impl FnOnce(&mut ParryWorld) -> Outcome) -> bool {
        succeeds(|| work(self.parry.as_mut().ok_or("`world` must be a World")?))
    }
}

/// Normalises the rotation: three.js's world quaternion is not of unit length under a non-uniformly scaled parent.
fn read_pose(tape: &mut Tape) -> Pose {
    let Pose { position, rotation } = tape.pose();
    Pose { position, rotation: rotation * rotation.length_recip() }
}

fn is_in_range(point: Vec3) -> bool {
    point.abs().cmplt(Vec3::splat(1e9)).all()
}

fn triples<'a, T>(name: &str, all: &'a [T]) -> Outcome<&'a [[T; 3]]> {
    match all.as_chunks() {
        (triples, []) => Ok(triples),
        _ => Err(format!("`{name}` has a length of {}, but it must be a multiple of 3", all.len()).into()),
    }
}
