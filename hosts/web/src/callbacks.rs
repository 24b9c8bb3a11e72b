//! A `SpatialQuery` implemented by JavaScript callbacks. `js/callbacks.ts` is the other end.

use crate::tape::Tape;
use clamber::gather::{self, Aabb, Primitive, Solid};
use clamber::{Allows, CapsuleSweep, Hit, Ladder, Observation, Overlap, RayCast, SpatialQuery, Surface, SurfaceId};
use clamber::{DynamicBody, Neighbor, Purpose, Sweep, SweepFilter, Vec3, Water};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../questions.js")]
extern "C" {
    /// Calls into JavaScript. Arguments and results are on the tape. Returns 0 for no result, or else a code whose
    /// meaning depends on the question.
    fn ask(question: u8) -> u8;
}

/// Which callback to run. The order matches `js/questions.ts`.
#[derive(Clone, Copy)]
pub enum Question {
    Ray,
    Sweep,
    Surface,
    Friction,
    Moving,
    NextListed,
    Water,
    Ladder,
    CarriesNothing,
    Probe,
    HasThrown,
    Dynamic,
    DynamicBody,
    Gather,
    NextSolid,
    Triangles,
    NextVectors,
    Propose,
    Step,
    Hands,
    Rules,
}

/// Runs a callback. Returns its non-zero code, and a cursor at the start of its results.
pub fn answer(question: Question) -> Option<(u8, Tape)> {
    Some((ask(question as u8), Tape::default())).filter(|(kind, _)| *kind != 0)
}

/// Whether a callback has thrown since the call began. JavaScript rethrows once the call has returned.
pub fn has_thrown() -> bool {
    answer(Question::HasThrown).is_some()
}

/// The order of the flags is that of `Allows` in `js/types.ts`.
const PERMISSIONS: [Allows; 4] = [Allows::CLIMB, Allows::HANG, Allows::MANTLE, Allows::STAND];

pub fn read_allows(tape: &mut Tape) -> Allows {
    PERMISSIONS
        .into_iter()
        .fold(Allows::EVERYTHING, |allows, one| if tape.flag() { allows } else { allows.without(one) })
}

pub fn read_body(tape: &mut Tape) -> DynamicBody {
    let body = DynamicBody::new(tape.number(), tape.vector(), tape.number());
    body.with_inverse_inertia([tape.vector(), tape.vector(), tape.vector()])
}

fn read_hit(tape: &mut Tape) -> Hit {
    let hit = Hit::new(tape.number(), tape.vector(), tape.vector(), tape.id());
    hit.with_tag(tape.double() as u32).with_allows(read_allows(tape))
}

pub fn write_hit(hit: &Hit) {
    let tape = &mut Tape::default();
    tape.put(hit.distance).put_vector(hit.point).put_vector(hit.normal).put_id(hit.surface).put(hit.tag);
    PERMISSIONS.into_iter().for_each(|one| _ = tape.put(hit.allows.contains(one)));
}

/// Reports a cast to `onProbe`, as a line from its start to where it stopped.
pub fn report_probe(observation: Observation) {
    let (start, direction, length, hit, radius) = match observation {
        Observation::Ray(cast, hit) => (cast.origin, cast.direction, cast.max_distance, hit, 0.0),
        Observation::Sweep(cast, sweep) => (cast.center(), cast.direction, cast.max_distance, sweep.hit(), cast.radius),
        _ => return,
    };
    let end = start + direction * hit.map_or(length, |hit| hit.distance);
    Tape::default().put_vector(start).put_vector(end).put(radius).put(hit.is_some());
    answer(Question::Probe);
}

fn visit_listed(question: Question, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
    Tape::default().put_vector(center).put(radius);
    let mut next = answer(question);
    while let Some((_, mut tape)) = next {
        visit(tape.id());
        next = answer(Question::NextListed);
    }
}

/// Reads the vectors that JavaScript has queued, in batches that fit on the tape.
fn read_vectors() -> Vec<Vec3> {
    let mut vectors = Vec::new();
    while let Some((count, mut tape)) = answer(Question::NextVectors) {
        vectors.extend((0..count).map(|_| tape.vector()));
    }
    vectors
}

fn list_triangles(bounds: Aabb, triangle: &mut dyn FnMut([Vec3; 3]) -> bool) {
    Tape::default().put_vector(bounds.min).put_vector(bounds.max);
    if answer(Question::Triangles).is_some() {
        _ = read_vectors().as_chunks().0.iter().all(|&corners| triangle(corners));
    }
}

/// `kind` is a `Shape` of `js/solids.ts`.
fn visit_solid(kind: u8, tape: &mut Tape, world: u32, visit: &mut dyn FnMut(&Solid, Primitive)) {
    let solid = Solid::new(tape.id(), tape.pose()).with_tag(tape.double() as u32).with_allows(read_allows(tape));
    match kind {
        1 => visit(&solid, Primitive::Cuboid(tape.vector())),
        2 => {
            let end = tape.vector();
            visit(&solid, Primitive::Capsule([-end, end], tape.number()));
        }
        3 => {
            let points = read_vectors();
            visit(&solid, Primitive::Hull { points: &|at| points.get(at).copied(), normals: &|_| None });
        }
        4 => {
            // Mix in the world's id: a character may take its cache to another world that has the same surface ids.
            let revision = tape.flag().then(|| tape.double().to_bits() ^ u64::from(world));
            visit(&solid, Primitive::Mesh { revision, triangles: &list_triangles });
        }
        _ => visit(&solid, Primitive::Other(Aabb::new(tape.vector(), tape.vector()))),
    }
}

#[derive(Clone, Copy, Debug)]
pub struct CallbackWorld<'a> {
    pub characters: &'a [Neighbor],
    /// The collider of the character that is querying.
    pub own_collider: Option<SurfaceId>,
    /// An id unique to this world, if the callbacks have `gather`.
    pub gather_id: Option<u32>,
}

impl CallbackWorld<'_> {
    fn ask_ray(cast: &RayCast) -> Option<Hit> {
        Tape::default()
            .put_vector(cast.origin)
            .put_vector(cast.direction)
            .put(cast.max_distance)
            .put(cast.purpose == Purpose::Camera);
        answer(Question::Ray).map(|(_, mut tape)| read_hit(&mut tape))
    }

    fn ask_sweep(cast: &CapsuleSweep) -> Sweep {
        let (ignored_mass, only) = match cast.filter {
            SweepFilter::All => (0.0, None),
            SweepFilter::HeavierThan(mass) => (mass, None),
            SweepFilter::Only(id) => (0.0, Some(id)),
        };
        Tape::default()
            .put_vector(cast.a)
            .put_vector(cast.b)
            .put(cast.radius)
            .put_vector(cast.direction)
            .put(cast.max_distance)
            .put(ignored_mass)
            .put_id(only)
            .put(cast.purpose == Purpose::Camera);
        match answer(Question::Sweep) {
            None => Sweep::Clear,
            Some((1, mut tape)) => Sweep::Hit(read_hit(&mut tape)),
            Some((_, mut tape)) => Sweep::Overlap(Overlap::new(tape.vector(), tape.number(), tape.id())),
        }
    }
}

impl SpatialQuery for CallbackWorld<'_> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        gather::cast_ray(self, cast, &|| Self::ask_ray(cast))
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        gather::sweep_capsule(self, cast, &|| Self::ask_sweep(cast))
    }

    fn gather(&self, bounds: Aabb, visit: &mut dyn FnMut(&Solid, Primitive)) -> bool {
        let Some(world) = self.gather_id else { return false };
        Tape::default().put_vector(bounds.min).put_vector(bounds.max).put_id(self.own_collider);
        let mut next = answer(Question::Gather);
        while let Some((kind, mut tape)) = next {
            visit_solid(kind, &mut tape, world, &mut |solid, primitive| {
                let is_character = self.characters.iter().any(|it| it.surface == solid.surface);
                visit(&if is_character { solid.hidden_from(Purpose::Camera) } else { *solid }, primitive);
            });
            next = answer(Question::NextSolid);
        }
        true
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        Tape::default().put_id(id);
        let (_, mut tape) = answer(Question::Surface)?;
        let surface = Surface::new(tape.pose()).with_linear_velocity(tape.vector());
        Some(surface.with_angular_velocity(tape.vector()).with_conveyor_velocity(tape.vector()))
    }

    fn friction(&self, id: SurfaceId, tag: u32) -> f32 {
        Tape::default().put_id(id).put(tag);
        answer(Question::Friction).map_or(1.0, |(_, mut tape)| tape.number())
    }

    fn moving_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        visit_listed(Question::Moving, center, radius, visit);
    }

    fn dynamic_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        visit_listed(Question::Dynamic, center, radius, visit);
    }

    fn dynamic_body(&self, id: SurfaceId) -> Option<DynamicBody> {
        Tape::default().put_id(id);
        answer(Question::DynamicBody).map(|(_, mut tape)| read_body(&mut tape))
    }

    fn neighbors(&self, _: Vec3, _: f32, visit: &mut dyn FnMut(&Neighbor)) {
        self.characters.iter().filter(|it| Some(it.surface) != self.own_collider).for_each(visit);
    }

    fn water(&self, point: Vec3, up: Vec3) -> Option<Water> {
        Tape::default().put_vector(point).put_vector(up);
        answer(Question::Water).map(|(_, mut tape)| Water::new(tape.number(), tape.id()).with_current(tape.vector()))
    }

    fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        Tape::default().put_id(id);
        let (_, mut tape) = answer(Question::Ladder)?;
        let (pose, half) = (tape.pose(), tape.vector());
        Some(Ladder::from_bounds(pose, -half, half))
    }

    fn carries(&self, id: SurfaceId) -> bool {
        Tape::default().put_id(id);
        answer(Question::CarriesNothing).is_none() && self.characters.iter().all(|it| it.surface != id)
    }
}
