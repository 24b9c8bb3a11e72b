//! Skips the frames of a body at rest.
//!
//! A frame is a pure function of the state, the input, `dt` and the host's answers. So once one has left the state as
//! it was, the next gives the same output for as long as the same queries get the same answers.

use super::{CharacterInput, CharacterOutput};
use crate::query::{
    CapsuleSweep, DynamicBody, Hit, Ladder, Neighbor, RayCast, SpatialQuery, Surface, SurfaceId, Sweep, Water,
};
use core::cell::RefCell;
use glam::Vec3;

/// Enough for standing on any ground, beside a wall or in shallow water. A frame with more distinct queries does not
/// sleep.
const MAX_QUERIES: usize = 10;

/// A query and its answer.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Query {
    Ray(RayCast, Option<Hit>),
    Sweep(CapsuleSweep, Sweep),
    Surface(SurfaceId, Option<Surface>),
    Friction(SurfaceId, u32, f32),
    Water([Vec3; 2], Option<Water>),
    Carries(SurfaceId, bool),
    Immovable(SurfaceId),
    /// A broad-phase query that found nothing: its kind, centre and radius.
    Empty(List, Vec3, f32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum List {
    Moving,
    Dynamic,
    Neighbors,
}

impl Query {
    fn is_unchanged(&self, world: &dyn SpatialQuery) -> bool {
        match *self {
            Self::Ray(ref cast, hit) => world.cast_ray(cast) == hit,
            Self::Sweep(ref cast, answer) => world.sweep_capsule(cast) == answer,
            Self::Surface(id, surface) => world.surface(id) == surface,
            Self::Friction(id, tag, friction) => world.friction(id, tag) == friction,
            Self::Water([point, up], water) => world.water(point, up) == water,
            Self::Carries(id, carries) => world.carries(id) == carries,
            Self::Immovable(id) => world.dynamic_body(id).is_none(),
            Self::Empty(list, center, radius) => {
                let mut is_empty = true;
                match list {
                    List::Moving => world.moving_surfaces(center, radius, &mut |_| is_empty = false),
                    List::Dynamic => world.dynamic_surfaces(center, radius, &mut |_| is_empty = false),
                    List::Neighbors => {
                        world.neighbors(center, radius, &mut |it| is_empty &= !it.is_within(center, radius));
                    }
                }
                is_empty
            }
        }
    }
}

type Queries = [Option<Query>; MAX_QUERIES];

/// A cache, and not part of the state: the output is the same with or without it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sleep {
    /// The input and `dt` of the last frame, if that left the state as it was.
    idle_frame: Option<(CharacterInput, f32)>,
    cached: Option<(Queries, CharacterOutput)>,
}

impl PartialEq for Sleep {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Sleep {
    #[inline]
    pub fn wake(&mut self) {
        (self.idle_frame, self.cached) = (None, None);
    }

    pub fn is_asleep(&self) -> bool {
        self.cached.is_some()
    }

    /// Whether the last frame changed nothing, and had this same input and `dt`.
    #[inline]
    pub fn repeats(&self, input: &CharacterInput, dt: f32) -> bool {
        self.idle_frame.as_ref().is_some_and(|idle| idle.1 == dt && idle.0 == *input)
    }

    pub fn note_idle(&mut self, input: &CharacterInput, dt: f32) {
        self.idle_frame = Some((*input, dt));
    }

    /// The output of a frame that [repeats](Self::repeats), if the world answers as it did.
    pub fn cached_output(&self, world: &dyn SpatialQuery) -> Option<&CharacterOutput> {
        let (queries, output) = self.cached.as_ref()?;
        queries.iter().map_while(Option::as_ref).all(|query| query.is_unchanged(world)).then_some(output)
    }

    /// Caches a frame that ran through `recorder`, and changed nothing.
    pub fn fall_asleep(&mut self, recorder: QueryRecorder, output: &CharacterOutput) {
        self.cached = recorder.queries.into_inner().map(|queries| (queries, *output));
    }
}

/// Wraps the world, and records a frame's queries and their answers.
pub(super) struct QueryRecorder<'a> {
    world: &'a dyn SpatialQuery,
    /// `None` once there are too many, or something is near that may move.
    queries: RefCell<Option<Queries>>,
}

impl<'a> QueryRecorder<'a> {
    pub fn new(world: &'a dyn SpatialQuery) -> Self {
        Self { world, queries: Some([None; _]).into() }
    }

    fn record(&self, query: Query) {
        let mut queries = self.queries.borrow_mut();
        match queries.iter_mut().flatten().find(|slot| slot.is_none_or(|recorded| recorded == query)) {
            Some(slot) => *slot = Some(query),
            None => *queries = None,
        }
    }

    fn stay_awake(&self) {
        self.queries.take();
    }
}

impl SpatialQuery for QueryRecorder<'_> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        let hit = self.world.cast_ray(cast);
        self.record(Query::Ray(*cast, hit));
        hit
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        let answer = self.world.sweep_capsule(cast);
        self.record(Query::Sweep(*cast, answer));
        answer
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        let surface = self.world.surface(id);
        self.record(Query::Surface(id, surface));
        surface
    }

    fn friction(&self, id: SurfaceId, tag: u32) -> f32 {
        let friction = self.world.friction(id, tag);
        self.record(Query::Friction(id, tag, friction));
        friction
    }

    fn water(&self, point: Vec3, up: Vec3) -> Option<Water> {
        let water = self.world.water(point, up);
        self.record(Query::Water([point, up], water));
        water
    }

    fn carries(&self, id: SurfaceId) -> bool {
        let carries = self.world.carries(id);
        self.record(Query::Carries(id, carries));
        carries
    }

    fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        self.stay_awake();
        self.world.ladder(id)
    }

    fn dynamic_body(&self, id: SurfaceId) -> Option<DynamicBody> {
        self.record(Query::Immovable(id));
        self.world.dynamic_body(id).inspect(|_| self.stay_awake())
    }

    fn moving_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.record(Query::Empty(List::Moving, center, radius));
        self.world.moving_surfaces(center, radius, &mut |id| {
            self.stay_awake();
            visit(id);
        });
    }

    fn dynamic_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.record(Query::Empty(List::Dynamic, center, radius));
        self.world.dynamic_surfaces(center, radius, &mut |id| {
            self.stay_awake();
            visit(id);
        });
    }

    fn neighbors(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(&Neighbor)) {
        self.record(Query::Empty(List::Neighbors, center, radius));
        self.world.neighbors(center, radius, &mut |neighbor| {
            if neighbor.is_within(center, radius) {
                self.stay_awake();
            }
            visit(neighbor);
        });
    }
}
