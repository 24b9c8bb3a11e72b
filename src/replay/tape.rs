//! A host's query results, in order.

use super::ReplayError;
use crate::{
    CapsuleSweep, DynamicBody, Hit, Ladder, Neighbor, RayCast, SpatialQuery, Surface, SurfaceId, Sweep, Vec3, Water,
};
use core::cell::{Cell, RefCell};
use std::vec::Vec;

/// A host's answers, for any controller. It is serialisable.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Tape(Vec<TapedAnswer>);

/// One result, with a key to match its query by: the cast's end point, the query point or the id. Add new variants at
/// the end. A result that equals the trait's default is not recorded, so older tapes, which lack that variant, still
/// play.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
enum TapedAnswer {
    Ray(Vec3, Option<Hit>),
    Sweep(Vec3, Sweep),
    Surface(SurfaceId, Option<Surface>),
    /// In older tapes, which did not record the tag.
    Friction(SurfaceId, f32),
    Moving(SurfaceId),
    Water(Vec3, Water),
    Ladder(SurfaceId, Ladder),
    CarriesNothing(SurfaceId),
    Body(SurfaceId, DynamicBody),
    Dynamic(SurfaceId),
    Neighbor(Vec3, Neighbor),
    TaggedFriction(SurfaceId, u32, f32),
}

impl TapedAnswer {
    /// An earlier release may have made extra `surface` queries, which have no effect.
    fn may_be_skipped(&self) -> bool {
        matches!(self, Self::Surface(..))
    }
}

/// A world that adds its answers to a [`Tape`].
#[derive(Debug)]
struct Recorder<'a, W: ?Sized> {
    answers: RefCell<&'a mut Vec<TapedAnswer>>,
    world: &'a W,
}

/// A world that answers from a [`Tape`]. After a query that does not match the tape, it acts as an empty world.
#[derive(Debug)]
pub struct Playback<'a> {
    left: Cell<Option<&'a [TapedAnswer]>>,
}

impl Tape {
    /// An empty tape.
    pub fn new() -> Self {
        Self::default()
    }

    /// Pass this to a controller in place of `world`.
    pub fn record<'a, W: SpatialQuery + ?Sized>(&'a mut self, world: &'a W) -> impl SpatialQuery {
        Recorder { answers: RefCell::new(&mut self.0), world }
    }

    /// Pass this to a controller that is in the state it was in, with the inputs it had.
    pub fn play(&self) -> Playback<'_> {
        Playback { left: Cell::new(Some(&self.0)) }
    }
}

fn end_of(cast: &CapsuleSweep) -> Vec3 {
    cast.a + cast.direction * cast.max_distance
}

impl<W: SpatialQuery + ?Sized> SpatialQuery for Recorder<'_, W> {
    fn allows_sleep(&self) -> bool {
        false
    }

    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        let answer = self.world.cast_ray(cast);
        self.answers.borrow_mut().push(TapedAnswer::Ray(cast.point_at(cast.max_distance), answer));
        answer
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        let answer = self.world.sweep_capsule(cast);
        self.answers.borrow_mut().push(TapedAnswer::Sweep(end_of(cast), answer));
        answer
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        let answer = self.world.surface(id);
        self.answers.borrow_mut().push(TapedAnswer::Surface(id, answer));
        answer
    }

    fn friction(&self, id: SurfaceId, tag: u32) -> f32 {
        let answer = self.world.friction(id, tag);
        self.answers.borrow_mut().extend((answer != 1.0).then_some(TapedAnswer::TaggedFriction(id, tag, answer)));
        answer
    }

    fn moving_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.world.moving_surfaces(center, radius, &mut |id| {
            self.answers.borrow_mut().push(TapedAnswer::Moving(id));
            visit(id);
        });
    }

    fn water(&self, point: Vec3, up: Vec3) -> Option<Water> {
        self.world.water(point, up).inspect(|&water| self.answers.borrow_mut().push(TapedAnswer::Water(point, water)))
    }

    fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        self.world.ladder(id).inspect(|&ladder| self.answers.borrow_mut().push(TapedAnswer::Ladder(id, ladder)))
    }

    fn carries(&self, id: SurfaceId) -> bool {
        let answer = self.world.carries(id);
        self.answers.borrow_mut().extend((!answer).then_some(TapedAnswer::CarriesNothing(id)));
        answer
    }

    fn dynamic_body(&self, id: SurfaceId) -> Option<DynamicBody> {
        self.world.dynamic_body(id).inspect(|&body| self.answers.borrow_mut().push(TapedAnswer::Body(id, body)))
    }

    fn dynamic_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.world.dynamic_surfaces(center, radius, &mut |id| {
            self.answers.borrow_mut().push(TapedAnswer::Dynamic(id));
            visit(id);
        });
    }

    fn neighbors(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(&Neighbor)) {
        self.world.neighbors(center, radius, &mut |neighbor| {
            self.answers.borrow_mut().push(TapedAnswer::Neighbor(center, *neighbor));
            visit(neighbor);
        });
    }
}

impl Playback<'_> {
    /// Checks that the queries matched the tape, and used all of it.
    pub fn finish(self) -> Result<(), ReplayError> {
        self.finish_frame(false)
    }

    /// During a move, leftover casts are allowed: recordings up to 0.2 end such frames with casts for the hands and
    /// feet, which never moved the body.
    pub(super) fn finish_frame(self, is_in_a_move: bool) -> Result<(), ReplayError> {
        let is_for_a_limb =
            |answer: &TapedAnswer| is_in_a_move && matches!(answer, TapedAnswer::Ray(..) | TapedAnswer::Sweep(..));
        let is_whole =
            self.left.get().is_some_and(|left| left.iter().all(|it| it.may_be_skipped() || is_for_a_limb(it)));
        if is_whole { Ok(()) } else { Err(ReplayError::Diverged) }
    }

    /// Takes the next result. A mismatch marks the playback as diverged.
    fn next<T>(&self, fits: impl Fn(TapedAnswer) -> Option<T>) -> Option<T> {
        self.next_if(fits).or_else(|| self.left.take().and(None))
    }

    /// Takes the next result only if it matches, for queries whose default results are not recorded.
    fn next_if<T>(&self, fits: impl Fn(TapedAnswer) -> Option<T>) -> Option<T> {
        let left = self.left.get()?;
        let mut next =
            left.iter().enumerate().take(left.iter().take_while(|answer| answer.may_be_skipped()).count() + 1);
        next.find_map(|(index, answer)| fits(*answer).inspect(|_| self.left.set(Some(&left[index + 1..]))))
    }
}

/// Builds without the `deterministic` feature round differently from one machine to another.
fn is_same_place(recorded: Vec3, asked: Vec3) -> bool {
    recorded.abs_diff_eq(asked, 1e-4 * (1.0 + asked.abs().max_element()))
}

impl SpatialQuery for Playback<'_> {
    fn allows_sleep(&self) -> bool {
        false
    }

    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        self.next(|answer| match answer {
            TapedAnswer::Ray(end, hit) if is_same_place(end, cast.point_at(cast.max_distance)) => Some(hit),
            _ => None,
        })?
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        let answer = self.next(|answer| match answer {
            TapedAnswer::Sweep(end, sweep) if is_same_place(end, end_of(cast)) => Some(sweep),
            _ => None,
        });
        answer.unwrap_or(Sweep::Clear)
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        self.next(|answer| match answer {
            TapedAnswer::Surface(recorded, surface) if recorded == id => Some(surface),
            _ => None,
        })?
    }

    fn friction(&self, id: SurfaceId, tag: u32) -> f32 {
        let answer = self.next_if(|answer| match answer {
            TapedAnswer::Friction(recorded, friction) if recorded == id => Some(friction),
            TapedAnswer::TaggedFriction(recorded, its_tag, friction) if (recorded, its_tag) == (id, tag) => {
                Some(friction)
            }
            _ => None,
        });
        answer.unwrap_or(1.0)
    }

    fn moving_surfaces(&self, _: Vec3, _: f32, visit: &mut dyn FnMut(SurfaceId)) {
        while let Some(id) = self.next_if(|answer| if let TapedAnswer::Moving(id) = answer { Some(id) } else { None }) {
            visit(id);
        }
    }

    fn water(&self, point: Vec3, _: Vec3) -> Option<Water> {
        self.next_if(|answer| match answer {
            TapedAnswer::Water(recorded, water) if is_same_place(recorded, point) => Some(water),
            _ => None,
        })
    }

    fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        self.next_if(|answer| match answer {
            TapedAnswer::Ladder(recorded, ladder) if recorded == id => Some(ladder),
            _ => None,
        })
    }

    fn carries(&self, id: SurfaceId) -> bool {
        self.next_if(|answer| (answer == TapedAnswer::CarriesNothing(id)).then_some(())).is_none()
    }

    fn dynamic_body(&self, id: SurfaceId) -> Option<DynamicBody> {
        self.next_if(|answer| match answer {
            TapedAnswer::Body(recorded, body) if recorded == id => Some(body),
            _ => None,
        })
    }

    fn dynamic_surfaces(&self, _: Vec3, _: f32, visit: &mut dyn FnMut(SurfaceId)) {
        while let Some(id) = self.next_if(|answer| if let TapedAnswer::Dynamic(id) = answer { Some(id) } else { None })
        {
            visit(id);
        }
    }

    fn neighbors(&self, center: Vec3, _: f32, visit: &mut dyn FnMut(&Neighbor)) {
        let fits = |answer| match answer {
            TapedAnswer::Neighbor(recorded, neighbor) if is_same_place(recorded, center) => Some(neighbor),
            _ => None,
        };
        core::iter::from_fn(|| self.next_if(fits)).for_each(|neighbor| visit(&neighbor));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One mesh, whose triangles with tag 1 are ice.
    struct Icy;

    impl SpatialQuery for Icy {
        fn cast_ray(&self, _: &RayCast) -> Option<Hit> {
            None
        }

        fn sweep_capsule(&self, _: &CapsuleSweep) -> Sweep {
            Sweep::Clear
        }

        fn friction(&self, _: SurfaceId, tag: u32) -> f32 {
            if tag == 1 { 0.1 } else { 1.0 }
        }
    }

    #[test]
    fn friction_plays_back_for_the_tag_that_had_it() {
        let ask = |world: &dyn SpatialQuery| [0, 1].map(|tag| world.friction(SurfaceId(7), tag));
        let mut tape = Tape::new();
        ask(&tape.record(&Icy));
        assert_eq!(ask(&tape.play()), [1.0, 0.1]);
    }
}
